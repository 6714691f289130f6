//! Operations on which instruction sets disagree, in their result or in their cost.

use fearless_simd::{f64x8, prelude::*};

use super::{Floats, IS_WASM, is_sse2, outlined};

/// Arithmetic that gives the same result, at a fair cost, on every instruction set.
pub trait Portable<S: Simd> {
    /// Returns `self * factor + term`, rounded once at every level. A particle's path amplifies the smallest
    /// difference, so whatever a path depends on is computed with this, and not with `mul_add`.
    fn fused(self, factor: impl SimdInto<Floats<S>, S>, term: impl SimdInto<Floats<S>, S>) -> Self;

    /// Returns the larger of the two, like `max`. WebAssembly's own `max` takes many instructions, to pass on a NaN
    /// that we never have.
    fn at_least(self, minimum: impl SimdInto<Floats<S>, S>) -> Self;

    /// Returns the smaller of the two, like `min`, which is just as slow in WebAssembly.
    fn at_most(self, maximum: impl SimdInto<Floats<S>, S>) -> Self;
}

#[cfg(feature = "internals")]
thread_local! {
    static IS_RELAXED: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

/// Returns whether a multiply-add may round twice.
#[inline(always)]
fn is_relaxed() -> bool {
    cfg_select! {
        feature = "internals" => IS_WASM && IS_RELAXED.get(),
        _ => false,
    }
}

/// A guard that may let this thread's multiply-adds round twice, until it is dropped. Only WebAssembly heeds it: it has
/// no fused instruction, and emulating one takes most of a kernel's time.
#[cfg(feature = "internals")]
#[must_use]
pub struct Rounding {
    was_relaxed: bool,
}

#[cfg(feature = "internals")]
impl Rounding {
    pub fn relax_if(is_relaxed: bool) -> Self {
        Self { was_relaxed: IS_RELAXED.replace(is_relaxed) }
    }
}

#[cfg(feature = "internals")]
impl Drop for Rounding {
    fn drop(&mut self) {
        IS_RELAXED.set(self.was_relaxed);
    }
}

impl<S: Simd> Portable<S> for Floats<S> {
    #[inline(always)]
    fn fused(self, factor: impl SimdInto<Self, S>, term: impl SimdInto<Self, S>) -> Self {
        let factor = factor.simd_into(self.simd);
        let term = term.simd_into(self.simd);
        if const { has_fused_instruction::<S>() } || is_relaxed() {
            self.mul_add(factor, term)
        } else {
            emulate_fused(self, factor, term)
        }
    }

    #[inline(always)]
    fn at_least(self, minimum: impl SimdInto<Self, S>) -> Self {
        let minimum = minimum.simd_into(self.simd);
        if IS_WASM { minimum.simd_lt(self).select(self, minimum) } else { self.max(minimum) }
    }

    #[inline(always)]
    fn at_most(self, maximum: impl SimdInto<Self, S>) -> Self {
        let maximum = maximum.simd_into(self.simd);
        if IS_WASM { self.simd_lt(maximum).select(self, maximum) } else { self.min(maximum) }
    }
}

/// Returns `values * factor + bias`, rounded once at every level. The bias must be larger than any product.
#[inline(always)]
pub fn scale_and_bias<S: Simd>(values: f64x8<S>, factor: f64, bias: f64) -> f64x8<S> {
    if const { has_fused_instruction::<S>() } || is_relaxed() {
        values.mul_add(factor, bias)
    } else {
        emulate_scale_and_bias(values, factor, bias)
    }
}

#[inline(always)]
fn emulate_scale_and_bias<S: Simd>(values: f64x8<S>, factor: f64, bias: f64) -> f64x8<S> {
    outlined!(values.simd, {
        /// The factor, 2^27 + 1, that splits an f64 into two halves whose products are exact (Dekker, 1971).
        const SPLITTER: f64 = 134_217_729.0;
        let is_power_of_two = factor.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
        if is_power_of_two {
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
    })
}

/// Returns `value * factor + term` at a level that has no instruction for it. The product is exact in f64. Rounding the
/// sum twice changes about one result in 2^29.
#[inline(always)]
fn emulate_fused<S: Simd>(value: Floats<S>, factor: Floats<S>, term: Floats<S>) -> Floats<S> {
    outlined!(value.simd, {
        let (value, factor, term) = (value.widen(), factor.widen(), term.widen());
        (value.0 * factor.0 + term.0).narrow(value.1 * factor.1 + term.1)
    })
}

const fn has_fused_instruction<S: Simd>() -> bool {
    cfg!(target_arch = "aarch64") || cfg!(target_arch = "x86_64") && !is_sse2::<S>()
}
