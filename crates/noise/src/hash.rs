//! Random numbers that are a pure function of their keys, so that saved scenes never change.

/// Odd multipliers with well-mixed bits: the first 32 bits of the fractions of the golden ratio
/// and of the square root of 3.
pub const MULTIPLIERS: [u32; 2] = [0x9e37_79b9, 0xbb67_ae85];

/// Spreads every bit of `value` over the whole word.
#[inline(always)]
pub fn mix(value: u32) -> u32 {
    let value = (value ^ (value >> 16)).wrapping_mul(MULTIPLIERS[0]);
    let value = (value ^ (value >> 15)).wrapping_mul(MULTIPLIERS[1]);
    value ^ (value >> 16)
}

/// Hashes several keys into one word. The order of the keys matters.
#[inline(always)]
pub fn hash<const N: usize>(keys: [u32; N]) -> u32 {
    keys.into_iter().fold(0, |state, key| mix(state.wrapping_add(MULTIPLIERS[1]) ^ mix(key)))
}

/// Turns a hash into a number in [0, 1). It uses the top 24 bits, so an f32 holds the result exactly.
#[inline(always)]
pub fn unit(hash: u32) -> f64 {
    f64::from(hash >> 8) / f64::from(1 << 24)
}

/// Returns point `index` of a sequence that fills the unit cube more evenly than random points do. The
/// strides are powers of the inverse of the root of x^4 = x + 1.
pub fn even_point(index: usize) -> [f64; 3] {
    const STRIDES: [f64; 3] = [0.819_172_513_396_164, 0.671_043_606_703_789, 0.549_700_477_901_970];
    STRIDES.map(|stride| {
        let unwrapped = 0.5 + stride * index as f64;
        unwrapped - (unwrapped as u64) as f64
    })
}

/// The quick hash's step from one index's key to the next, along each axis.
///
/// They were found by search. With each, no shift within a [stretch](quick_salt) correlates the corners' values or
/// gradients by more than 0.05, and no shift below 2048 cells by more than 0.012.
pub const QUICK_STEPS: [u32; 3] = [0xcaa4_635d, 0xe952_d567, 0x51ad_a2eb];
/// The number of cells from the origin to either end of the quick hash's central stretch.
pub const QUICK_REACH: u32 = 1 << 15;

/// Returns the number that the quick hash adds to the keys of one *stretch* of 2^16 indices.
///
/// Within a stretch a key takes one multiplication, and the next key one addition. Each stretch has a well-mixed salt
/// of its own, so that places which lie far apart are unrelated.
#[inline(always)]
pub fn quick_salt(axis_salt: u32, index: u32) -> u32 {
    mix((index.wrapping_add(QUICK_REACH) >> 16).wrapping_add(axis_salt))
}
