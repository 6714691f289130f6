//! The types of number that files of pixels hold.

use exr::prelude::f16;

/// The type of the numbers in a block of bytes. They are in this machine's byte order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SampleType {
    pub kind: Kind,
    pub bytes: usize,
}

/// The meaning of a number's bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

impl SampleType {
    /// Returns a function that reads one number from its bytes, or `None` if there is no such type.
    pub fn reader(self) -> Option<fn(&[u8]) -> f64> {
        macro_rules! read {
            ($type:ty) => {
                |bytes| bytemuck::pod_read_unaligned::<$type>(bytes) as f64
            };
        }
        Some(match (self.kind, self.bytes) {
            (Kind::Unsigned, 1) => read!(u8),
            (Kind::Unsigned, 2) => read!(u16),
            (Kind::Unsigned, 4) => read!(u32),
            (Kind::Unsigned, 8) => read!(u64),
            (Kind::Signed, 1) => read!(i8),
            (Kind::Signed, 2) => read!(i16),
            (Kind::Signed, 4) => read!(i32),
            (Kind::Signed, 8) => read!(i64),
            (Kind::Float, 2) => |bytes| f16::from_bits(bytemuck::pod_read_unaligned(bytes)).to_f64(),
            (Kind::Float, 4) => read!(f32),
            (Kind::Float, 8) => bytemuck::pod_read_unaligned,
            _ => return None,
        })
    }

    /// Returns whether numbers of this type are the levels of a picture. One channel of any other type holds heights.
    pub fn holds_levels(self) -> bool {
        self.kind == Kind::Unsigned && self.bytes <= 2
    }
}
