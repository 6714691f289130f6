//! Elementary functions, computed from their Taylor series. The system's own functions differ between platforms in
//! the last bit, and a particle's path would amplify that.
//!
//! Angles are in turns (1 turn = 360 degrees), because full turns can be subtracted with no rounding error.

use core::f32::consts::{LN_2, LOG2_E, SQRT_2, TAU};

use fearless_simd::prelude::*;

use super::{Floats, Portable, Simd, floats_from, outlined, splat, words_from};

/// Evaluates a polynomial by Horner's rule. The coefficients run from the constant term up.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: Floats<S>, coefficients: [f32; N]) -> Floats<S> {
    let mut sum = splat(x.simd, coefficients[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum.fused(x, coefficients[index]);
    }
    sum
}

/// Returns the sine of an angle of at most a quarter turn in either direction, where the series is good to 6e-8.
#[inline(always)]
fn sin_of_small<S: Simd>(turns: Floats<S>) -> Floats<S> {
    let x = turns * TAU;
    x * polynomial(x * x, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0])
}

/// Returns the unit vector at an angle: its cosine and its sine.
#[inline(always)]
pub fn direction<S: Simd>(turns: Floats<S>) -> [Floats<S>; 2] {
    outlined!(turns.simd, {
        let reduced = turns - turns.round_ties_even();
        let magnitude = reduced.abs();
        let folded = magnitude.at_most(-magnitude + 0.5).copysign(reduced);
        [sin_of_small(-magnitude + 0.25), sin_of_small(folded)]
    })
}

/// Returns the angle of (x, y), from -0.5 to 0.5 turns, or 0 for the origin.
#[inline(always)]
pub fn angle<S: Simd>([x, y]: [Floats<S>; 2]) -> Floats<S> {
    outlined!(x.simd, {
        let short = x.abs().at_most(y.abs());
        let long = x.abs().at_least(y.abs()).at_least(f32::MIN_POSITIVE);
        // Past tan(1/16 turn) the series converges slowly, so measure the angle from the diagonal.
        let near_diagonal = short.simd_gt(long * (SQRT_2 - 1.0));
        let slope = near_diagonal.select(short - long, short) / near_diagonal.select(short + long, long);
        let series = polynomial(slope * slope, [1.0, -1.0 / 3.0, 0.2, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0]);
        let turns = slope * series * (1.0 / TAU);
        let turns = near_diagonal.select(turns + 0.125, turns);
        let turns = y.abs().simd_gt(x.abs()).select(-turns + 0.25, turns);
        x.simd_lt(0.0).select(-turns + 0.5, turns).copysign(y)
    })
}

/// Raises a base in [0, 1] to a positive exponent.
#[inline(always)]
pub fn power<S: Simd>(base: Floats<S>, exponent: f32) -> Floats<S> {
    outlined!(base.simd, {
        // Split the base into 2^scale * mantissa, with the mantissa within a factor sqrt(2) of 1.
        let bits = base.at_least(f32::MIN_POSITIVE).to_bits();
        let biased_scale = (bits + (1f32.to_bits() - (SQRT_2 / 2.0).to_bits())) >> 23;
        let mantissa = Floats::from_bits(bits + 1f32.to_bits() - (biased_scale << 23));
        let ratio = (mantissa - 1.0) / (mantissa + 1.0);
        let ln = ratio * polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0]);
        let log2 = (ln.fused(LOG2_E, floats_from(biased_scale) - 127.0) * exponent).at_least(-120.0);

        // 2^log2 = 2^integer * e^(rest * ln 2), and 2^integer is written straight into a float's exponent bits.
        let integer = log2.round_ties_even();
        let series = [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0];
        polynomial((log2 - integer) * LN_2, series) * Floats::from_bits(words_from(integer + 127.0) << 23)
    })
}

/// Computes [`crate::geometry::smoothstep`] in every lane.
#[inline(always)]
pub fn smoothstep<S: Simd>(fraction: Floats<S>) -> Floats<S> {
    outlined!(fraction.simd, {
        let t = super::saturate(fraction);
        t * t * t.fused(-2.0, 3.0)
    })
}

/// Computes the derivative of [`smoothstep`].
#[inline(always)]
pub fn smoothstep_slope<S: Simd>(fraction: Floats<S>) -> Floats<S> {
    let t = super::saturate(fraction);
    t * super::one_minus(t) * 6.0
}
