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
