//! Elementary functions of our own, from their Taylor series. The platform's differ in the last
//! bit, and a particle's path would amplify that.
//!
//! Angles are in turns, which reduce exactly.

use std::f32::consts::{LN_2, LOG2_E, SQRT_2, TAU};

use super::{Floats, Portable, Simd, floats_from, splat, words_from};
use fearless_simd::prelude::*;

/// The coefficients run from the constant up.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: Floats<S>, coefficients: [f32; N]) -> Floats<S> {
    let mut sum = splat(x.simd, coefficients[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum.fused(x, coefficients[index]);
    }
    sum
}

/// For at most a quarter turn either way, where the series is good to 6e-8.
#[inline(always)]
fn sin_of_small<S: Simd>(turns: Floats<S>) -> Floats<S> {
    let x = turns * TAU;
    x * polynomial(x * x, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0])
}

/// The cosine and the sine.
#[inline(always)]
pub fn direction<S: Simd>(turns: Floats<S>) -> [Floats<S>; 2] {
    let reduced = turns - turns.round_ties_even();
    let size = reduced.abs();
    let folded = size.at_most(-size + 0.5).copysign(reduced);
    [sin_of_small(-size + 0.25), sin_of_small(folded)]
}

/// The angle of (x, y), from -0.5 to 0.5 turns; 0 for the origin.
#[inline(always)]
pub fn angle<S: Simd>([x, y]: [Floats<S>; 2]) -> Floats<S> {
    let short = x.abs().at_most(y.abs());
    let long = x.abs().at_least(y.abs()).at_least(f32::MIN_POSITIVE);
    // Past tan(1/16 turn) the series is slow, so measure from the diagonal.
    let near_diagonal = short.simd_gt(long * (SQRT_2 - 1.0));
    let slope = near_diagonal.select(short - long, short) / near_diagonal.select(short + long, long);
    let series = polynomial(slope * slope, [1.0, -1.0 / 3.0, 0.2, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0]);
    let turns = slope * series * (1.0 / TAU);
    let turns = near_diagonal.select(turns + 0.125, turns);
    let turns = y.abs().simd_gt(x.abs()).select(-turns + 0.25, turns);
    x.simd_lt(0.0).select(-turns + 0.5, turns).copysign(y)
}

/// For a base in [0, 1] and a positive exponent.
#[inline(always)]
pub fn power<S: Simd>(base: Floats<S>, exponent: f32) -> Floats<S> {
    // Split the base into 2^scale * mantissa, with the mantissa within a factor sqrt(2) of 1.
    let bits = base.at_least(f32::MIN_POSITIVE).to_bits();
    let biased_scale = (bits + (1f32.to_bits() - (SQRT_2 / 2.0).to_bits())) >> 23;
    let mantissa = Floats::from_bits(bits + 1f32.to_bits() - (biased_scale << 23));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let ln = ratio * polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0]);
    let log2 = (ln.fused(LOG2_E, floats_from(biased_scale) - 127.0) * exponent).at_least(-120.0);

    let whole = log2.round_ties_even();
    let series = [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0];
    polynomial((log2 - whole) * LN_2, series) * Floats::from_bits(words_from(whole + 127.0) << 23)
}

#[inline(always)]
pub fn smoothstep<S: Simd>(fraction: Floats<S>) -> Floats<S> {
    let t = super::saturate(fraction);
    t * t * t.fused(-2.0, 3.0)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::{simd::vectorized, testing::at_every_level};

    #[test]
    fn the_series_agree_with_the_standard_library() {
        at_every_level(|| {
            for index in 0..=2000 {
                let turns = index as f32 * 0.003 - 3.0;
                let base = index as f32 / 2000.0;
                let (sin, cos) = (f64::from(turns) * TAU).sin_cos();
                let ours = vectorized!(simd => {
                    let [x, y] = direction(splat(simd, turns));
                    [x[0], y[0], angle([x, y])[0], power(splat(simd, base), 2.3)[0]].map(f64::from)
                });
                let angle_error = ours[2] - f64::from(turns);
                assert!((ours[0] - cos).abs() < 3e-7 && (ours[1] - sin).abs() < 3e-7, "{turns}");
                assert!((angle_error - angle_error.round()).abs() < 3e-7, "{turns}");
                assert!((ours[3] - f64::from(base).powf(2.3)).abs() < 5e-7, "{base}");
            }
        });
    }
}
