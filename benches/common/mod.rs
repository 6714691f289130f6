//! Functions that both benchmarks use.

#[allow(dead_code, reason = "each benchmark times some of them")]
pub mod stages;

use std::time::Instant;

use fearless_simd::Level;
use noisefield_engine::base::simd::levels;

pub fn is_held_to_avx2() -> bool {
    std::env::args().any(|word| word == "avx2")
}

/// Returns the best SIMD level and its name, or AVX2 if the command line says `avx2`.
pub fn level() -> (&'static str, Level) {
    levels().into_iter().find(|(name, _)| *name == "AVX2" || !is_held_to_avx2()).expect("this processor has AVX2")
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// Returns whether the command line names `part`, or names no part at all.
pub fn is_wanted(part: &str) -> bool {
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-') && word != "avx2").collect();
    names.is_empty() || names.iter().any(|name| name == part)
}
