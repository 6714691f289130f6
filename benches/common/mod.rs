//! What both benchmarks use.

use std::time::Instant;

use fearless_simd::Level;
use noisefield::{Scene, bench_internals::levels};

pub fn is_held_to_avx2() -> bool {
    std::env::args().any(|word| word == "avx2")
}

/// With its name: the best, unless the command line says `avx2`.
pub fn level() -> (&'static str, Level) {
    levels().into_iter().find(|(name, _)| *name == "AVX2" || !is_held_to_avx2()).expect("this processor has AVX2")
}

/// A preset, or with no name the defaults, changed by `key=value` words.
pub fn scene(preset: &str, settings: &str) -> Scene {
    let mut scene = if preset.is_empty() { Scene::default() } else { Scene::preset(preset).unwrap() };
    for (key, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
        scene.set(key, value).unwrap();
    }
    scene
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// Whether the command line names `part`, or names none.
pub fn is_wanted(part: &str) -> bool {
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-') && word != "avx2").collect();
    names.is_empty() || names.iter().any(|name| name == part)
}
