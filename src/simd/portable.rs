//! Operations on which instruction sets disagree, in their result or in their cost.

use fearless_simd::{f64x8, prelude::*};

use super::Floats;

pub trait Portable<S: Simd> {
    /// `self * factor + term`, rounded once at every level. A path amplifies the least difference, so whatever it
    /// depends on is computed with this, and not with `mul_add`.
    fn fused(self, factor: impl SimdInto<Floats<S>, S>, term: impl SimdInto<Floats<S>, S>) -> Self;

    /// As `max` and `min`. WebAssembly's own take many instructions, to pass on a NaN that we never have.
    fn at_least(self, least: impl SimdInto<Floats<S>, S>) -> Self;
    fn at_most(self, most: impl SimdInto<Floats<S>, S>) -> Self;
}

const IS_WASM: bool = cfg!(target_family = "wasm");

impl<S: Simd> Portable<S> for Floats<S> {
    #[inline(always)]
    fn fused(self, factor: impl SimdInto<Self, S>, term: impl SimdInto<Self, S>) -> Self {
        if has_fused_instruction(self.simd) {
            return self.mul_add(factor, term);
        }
        // The product is exact in f64. Rounding the sum twice changes about one result in 2^29.
        let own = self.widen();
        let factor = factor.simd_into(self.simd).widen();
        let term = term.simd_into(self.simd).widen();
        (own.0 * factor.0 + term.0).narrow(own.1 * factor.1 + term.1)
    }

    #[inline(always)]
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
        let least = least.simd_into(self.simd);
        if IS_WASM { least.simd_lt(self).select(self, least) } else { self.max(least) }
    }

    #[inline(always)]
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
        let most = most.simd_into(self.simd);
        if IS_WASM { self.simd_lt(most).select(self, most) } else { self.min(most) }
    }
}

/// `values * factor + bias`, rounded once at every level. The bias must be larger than any product.
#[inline(always)]
pub fn scale_and_bias<S: Simd>(values: f64x8<S>, factor: f64, bias: f64) -> f64x8<S> {
    /// Splits a double into two halves, whose products are exact (Dekker, 1971).
    const SPLITTER: f64 = 134_217_729.0;
    let is_power_of_two = factor.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    if has_fused_instruction(values.simd) || is_power_of_two {
        return values.mul_add(factor, bias);
    }
    let high = values * SPLITTER - (values * SPLITTER - values);
    let low = values - high;
    let factor_high = factor * SPLITTER - (factor * SPLITTER - factor);
    let factor_low = factor - factor_high;
    let product = values * factor;
    let lost_in_product = high * factor_high - product + high * factor_low + low * factor_high + low * factor_low;
    let sum = product + bias;
    let lost_in_sum = product - (sum - bias);
    sum + (lost_in_sum + lost_in_product)
}

#[inline(always)]
fn has_fused_instruction<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    return (simd, cfg!(target_arch = "aarch64")).1;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        simd::{splat, vectorized},
        testing::at_every_level,
    };

    /// Multiples of 2^-25 times 2.2 lie on ties, or a hair beside them. MinGW's `mul_add` gets those wrong, so
    /// the right answers are worked out in whole numbers, and in f64, where they are exact.
    #[test]
    fn every_level_rounds_once() {
        at_every_level(|| {
            for step in -3000..3000 {
                let value = 0.25 + f64::from(step) / f64::from(1 << 25);
                let bias = 1.5 * f64::from(1 << 28);
                let (double, single) = vectorized!(simd => {
                    (scale_and_bias(f64x8::splat(simd, value - 0.25), 2.2, bias)[0], splat(simd, value as f32).fused(2.2, -0.55)[0])
                });
                let exact = i128::from(step) * (2.2 * 2f64.powi(51)) as i128;
                let rounded = (exact + (1 << 51) - 1 + (exact >> 52 & 1)) >> 52;
                assert_eq!(double, bias + rounded as f64 / f64::from(1 << 24));
                assert_eq!(single, (value * f64::from(2.2_f32) - f64::from(0.55_f32)) as f32);
            }
        });
    }
}
