//! Tests of the SIMD functions that the kernels are built from.

use std::f64::consts::TAU;

use fearless_simd::f64x8;
use noisefield_noise::internals::simd::{
    Portable, SimdBase,
    math::{angle, direction, power},
    scale_and_bias, splat, vectorized,
};

use crate::at_every_level;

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

/// Multiples of 2^-25 times 2.2 lie on rounding ties, or very close to them. MinGW's `mul_add` gets those wrong,
/// so the expected results are computed in integers and in f64, where they are exact.
#[test]
fn every_level_rounds_once() {
    at_every_level(|| {
        for step in -3000..3000 {
            let value = 0.25 + f64::from(step) / f64::from(1 << 25);
            let bias = 1.5 * f64::from(1 << 28);
            let (double, single) = vectorized!(simd => {
                let double = scale_and_bias(f64x8::splat(simd, value - 0.25), 2.2, bias)[0];
                let single = splat(simd, value as f32).fused(2.2, -0.55)[0];
                (double, single)
            });
            let exact = i128::from(step) * (2.2 * 2f64.powi(51)) as i128;
            let rounded = (exact + (1 << 51) - 1 + (exact >> 52 & 1)) >> 52;
            assert_eq!(double, bias + rounded as f64 / f64::from(1 << 24));
            assert_eq!(single, (value * f64::from(2.2_f32) - f64::from(0.55_f32)) as f32);
        }
    });
}
