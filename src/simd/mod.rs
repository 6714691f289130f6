//! Sixteen lanes at a time, on the best instruction set that the processor has.
//!
//! A kernel is a function that is generic over [`Simd`] and marked `#[inline(always)]`, entered
//! through [`vectorized!`]. Every level uses sixteen lanes and the same order of operations, so all
//! give the same values. Those that fuse their multiply-adds (AVX2, AVX-512, NEON) also give the same colors.

mod lookup;
pub mod math;
mod portable;

use std::cell::Cell;

pub use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16, u32x16};
pub use lookup::{ByteTable, CoarseTable, add_bytes, gather, look_up_nibbles, pick, prefetch, spread_bytes};
pub use portable::{Portable, scale_and_bias};

pub const LANES: usize = 16;
pub type Floats<S> = f32x16<S>;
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

thread_local! {
    static LEVEL: Cell<Level> = Cell::new(Level::new());
}

pub fn level() -> Level {
    LEVEL.get()
}

/// Runs `$kernel` with `$simd` bound to the instruction set in use.
macro_rules! vectorized {
    ($simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!($crate::simd::level(), $simd => $kernel)
    };
}
pub(crate) use vectorized;

/// Every level that this processor has, best first.
#[cfg(any(test, feature = "bench-internals"))]
pub fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("AVX-512", best.as_avx512().map(Level::Avx512)),
        ("AVX2", best.as_avx2().map(Level::Avx2)),
        ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("SSE2", best.as_sse2().map(Level::Sse2)),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [("native", Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// Holds this thread and rayon's own pool to a level.
///
/// # Panics
/// If that pool has been used already.
#[cfg(feature = "bench-internals")]
pub fn hold_to(level: Level) {
    LEVEL.set(level);
    rayon::ThreadPoolBuilder::new()
        .start_handler(move |_| LEVEL.set(level))
        .build_global()
        .expect("it is asked for first");
}

/// A pool whose threads run every kernel at `level`.
///
/// # Panics
/// If the system has no threads to give.
#[cfg(any(test, feature = "bench-internals"))]
#[must_use]
pub fn pool_at(level: Level, threads: usize) -> rayon::ThreadPool {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    builder.start_handler(move |_| LEVEL.set(level)).build().expect("threads can be started")
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

/// 0, 1, … 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Floats<S> {
    Floats::from_fn(simd, |lane| lane as f32)
}

/// Loads the first sixteen of `values`, or as many as there are.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32]) -> Floats<S> {
    if let Some(whole) = values.first_chunk() {
        return Floats::load_array_ref(simd, whole);
    }
    let mut padded = [0.0; LANES];
    padded[..values.len()].copy_from_slice(values);
    Floats::load_array(simd, padded)
}

/// From sixteen groups of four to a vector for each place in a group.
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
        Some(whole) => *whole = lanes,
        None => out.copy_from_slice(&lanes[..out.len()]),
    }
}

/// For words below 2^31. The signed conversion is one instruction at every level.
#[inline(always)]
pub fn floats_from<S: Simd>(words: Words<S>) -> Floats<S> {
    words.cast_signed().to_float()
}

/// Truncates floats in [0, 2^31).
#[inline(always)]
pub fn words_from<S: Simd>(floats: Floats<S>) -> Words<S> {
    floats.to_int::<i32x16<S>>().cast_unsigned()
}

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

/// [`crate::hash::mix`] in every lane.
#[inline(always)]
pub fn mix<S: Simd>(value: Words<S>) -> Words<S> {
    let value = (value ^ (value >> 16)) * crate::hash::MULTIPLIERS[0];
    let value = (value ^ (value >> 15)) * crate::hash::MULTIPLIERS[1];
    value ^ (value >> 16)
}

/// Whether one register holds all sixteen lanes.
#[inline(always)]
pub fn has_wide_registers<S: Simd>(_: S) -> bool {
    S::f32s::LEN == LANES
}

/// For each lane, how many of the bits up to its own are set.
#[inline(always)]
pub fn running_count<S: Simd>(simd: S, bits: u64) -> Words<S> {
    fearless_simd::SimdInt::count_ones(Words::from_fn(simd, |lane| (2 << lane) - 1) & bits as u32)
}
