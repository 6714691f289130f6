//! Sixteen lanes at a time, on the best instruction set that the processor has.
//!
//! A kernel is a function that is generic over [`Simd`] and marked `#[inline(always)]`, entered
//! through [`vectorized!`]. A level is an instruction set, such as AVX2. Every level uses sixteen lanes and the same
//! order of operations, so all give the same values. The levels that fuse their multiply-adds (AVX2, AVX-512, NEON)
//! also give the same colors.

mod lookup;
pub mod math;
mod portable;

use fearless_simd::{Level, f32x16, i32x16, u32x16};

pub use fearless_simd::prelude::*;
pub use lookup::{
    ByteTable, CoarseTable, GradientTable, Window, add_bytes, gather, look_up_nibbles, pick, pick_of_eight, prefetch,
    spread_bytes,
};
#[cfg(feature = "internals")]
pub use portable::Rounding;
pub use portable::{Portable, scale_and_bias};

const IS_WASM: bool = cfg!(target_family = "wasm");

/// The number of values in a vector, at every level.
pub const LANES: usize = 16;
/// A vector of sixteen `f32`.
pub type Floats<S> = f32x16<S>;
/// A vector of sixteen `u32`.
pub type Words<S> = u32x16<S>;

/// One vector's worth of floats in memory, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Floats<S> {
        Floats::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lanes: Floats<S>) {
        lanes.store_array(&mut self.0);
    }
}

#[cfg(feature = "std")]
thread_local! {
    static LEVEL: core::cell::Cell<Level> = Level::new().into();
}

/// Returns the instruction set that this thread's kernels use. Without `std`, the compiler's target chooses it.
#[inline]
pub fn level() -> Level {
    cfg_select! {
        feature = "std" => LEVEL.get(),
        _ => Level::baseline(),
    }
}

/// Makes this thread's kernels use one of the [`levels`]. Tests and benchmarks compare the levels in this way.
#[cfg(feature = "internals")]
pub fn set_level(level: Level) {
    LEVEL.set(level);
}

/// Lists every level that this processor has, with its name, best first.
#[cfg(feature = "internals")]
pub fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("AVX-512", best.as_avx512().map(Level::Avx512)),
        ("AVX2", best.as_avx2().map(Level::Avx2)),
        ("SSE2", best.as_sse2().map(Level::Sse2)),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [("native", Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// Runs `$kernel` with `$simd` bound to the instruction set in use.
///
/// On x86 it compiles three levels. A processor without AVX2 runs the SSE2 kernels: a level for SSE4.2 would add half
/// as much again to the kernels' build time.
#[doc(hidden)]
#[macro_export]
#[cfg(target_arch = "x86_64")]
macro_rules! vectorized {
    ($simd:ident => $kernel:expr) => {
        match $crate::internals::simd::level() {
            fearless_simd::Level::Avx512(token) => $crate::vectorized!(@with token, $simd => $kernel),
            fearless_simd::Level::Avx2(token) => $crate::vectorized!(@with token, $simd => $kernel),
            level => $crate::vectorized!(@with level.as_sse2().expect("x86-64 has SSE2"), $simd => $kernel),
        }
    };
    (@with $token:expr, $simd:ident => $kernel:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $kernel)
    }};
}

/// Runs `$kernel` with `$simd` bound to the instruction set in use.
#[doc(hidden)]
#[macro_export]
#[cfg(not(target_arch = "x86_64"))]
macro_rules! vectorized {
    ($simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!($crate::internals::simd::level(), $simd => $kernel)
    };
}
pub use vectorized;

/// Wraps the body of a function that kernels call often, so that SSE2 compiles it once and not at every call.
///
/// SSE2 takes four registers for a vector and emulates many operations, so its inlined code is the most of a build's
/// work. It is also the one level that needs no inlining to get its instructions. Every other level inlines the body.
#[doc(hidden)]
#[macro_export]
macro_rules! outlined {
    ($simd:expr, $body:block) => {
        $crate::internals::simd::run_outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub use outlined;

/// Does the work of [`outlined!`].
#[inline(always)]
pub fn run_outlined<S: Simd, T>(_: S, body: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn call<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
    if const { is_sse2::<S>() } { call(body) } else { body() }
}

/// Returns whether `S` is SSE2, which is the only level on x86 that has four floats to a register.
const fn is_sse2<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && S::f32s::LEN == 4
}

/// Returns a vector with `value` in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

/// Returns the vector 0, 1, … 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Floats<S> {
    Floats::from_fn(simd, |lane| lane as f32)
}

/// Loads the first sixteen of `values`. If there are fewer, the remaining lanes are 0.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32]) -> Floats<S> {
    if let Some(full) = values.first_chunk() {
        return Floats::load_array_ref(simd, full);
    }
    let mut padded = [0.0; LANES];
    padded[..values.len()].copy_from_slice(values);
    Floats::load_array(simd, padded)
}

/// Splits sixteen groups of four floats into four vectors. Vector `n` holds member `n` of every group.
#[inline(always)]
pub fn split_fours<S: Simd>(simd: S, groups: &[f32]) -> [Floats<S>; 4] {
    let (early_even, early_odd) =
        Floats::from_slice(simd, &groups[..16]).deinterleave(Floats::from_slice(simd, &groups[16..32]));
    let (late_even, late_odd) =
        Floats::from_slice(simd, &groups[32..48]).deinterleave(Floats::from_slice(simd, &groups[48..64]));
    let (first, third) = early_even.deinterleave(late_even);
    let (second, fourth) = early_odd.deinterleave(late_odd);
    [first, second, third, fourth]
}

/// Stores as many of the lanes as `out` has room for.
#[inline(always)]
pub fn store<T: Copy>(lanes: [T; LANES], out: &mut [T]) {
    match out.first_chunk_mut() {
        Some(full) => *full = lanes,
        None => out.copy_from_slice(&lanes[..out.len()]),
    }
}

/// Converts words below 2^31 to floats. It uses the signed conversion, which is one instruction at every level.
#[inline(always)]
pub fn floats_from<S: Simd>(words: Words<S>) -> Floats<S> {
    words.cast_signed().to_float()
}

/// Converts floats in [0, 2^31) to words, dropping their fractions.
#[inline(always)]
pub fn words_from<S: Simd>(floats: Floats<S>) -> Words<S> {
    floats.to_int::<i32x16<S>>().cast_unsigned()
}

/// Interpolates linearly: returns `from` where `fraction` is 0, and `to` where it is 1.
#[inline(always)]
pub fn lerp<S: Simd>(from: Floats<S>, to: Floats<S>, fraction: Floats<S>) -> Floats<S> {
    (to - from).fused(fraction, from)
}

/// Clamps to [0, 1].
#[inline(always)]
pub fn saturate<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.at_least(0.0).at_most(1.0)
}

#[inline(always)]
pub fn one_minus<S: Simd>(value: Floats<S>) -> Floats<S> {
    splat(value.simd, 1.0) - value
}

#[inline(always)]
pub fn length<S: Simd>([x, y]: [Floats<S>; 2]) -> Floats<S> {
    x.fused(x, y * y).sqrt()
}

#[inline(always)]
pub fn dot<S: Simd>(a: [Floats<S>; 3], b: [Floats<S>; 3]) -> Floats<S> {
    a[0].fused(b[0], a[1].fused(b[1], a[2] * b[2]))
}

/// Computes [`crate::hash::mix`] in every lane.
#[inline(always)]
pub fn mix<S: Simd>(value: Words<S>) -> Words<S> {
    outlined!(value.simd, {
        let value = (value ^ (value >> 16)) * crate::hash::MULTIPLIERS[0];
        let value = (value ^ (value >> 15)) * crate::hash::MULTIPLIERS[1];
        value ^ (value >> 16)
    })
}

/// Returns whether one register holds all sixteen lanes.
#[inline(always)]
pub fn has_wide_registers<S: Simd>(_: S) -> bool {
    S::f32s::LEN == LANES
}

/// Returns, in each lane `n`, how many of the bits 0 to `n` of `bits` are set.
#[inline(always)]
pub fn running_count<S: Simd>(simd: S, bits: u64) -> Words<S> {
    fearless_simd::SimdInt::count_ones(Words::from_fn(simd, |lane| (2 << lane) - 1) & bits as u32)
}
