//! Helpers for the unit tests.

use rand::SeedableRng;

use crate::{Scene, simd};

/// Runs `test` once at each SIMD level that this machine has.
pub fn at_every_level(test: impl Fn() + Sync) {
    for (name, level) in simd::levels() {
        println!("at {name}");
        simd::pool_at(level, 1).install(&test);
    }
}

pub fn seeded(seed: u64) -> rand_pcg::Pcg64 {
    rand_pcg::Pcg64::seed_from_u64(seed)
}

/// The rows of a table of right answers, without its header.
pub fn rows(table: &str) -> Vec<Vec<&str>> {
    let rows: Vec<_> = table.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert!(!rows.is_empty());
    rows
}

pub fn number(text: &str) -> f64 {
    text.parse().unwrap()
}

#[track_caller]
pub fn assert_close(ours: impl Into<f64>, right: f64, tolerance: f64) {
    let ours = ours.into();
    assert!((ours - right).abs() <= tolerance, "{ours} is not within {tolerance} of {right}");
}

/// A preset, or with no name the defaults, changed by `key=value` words.
pub fn scene(preset: &str, settings: &str) -> Scene {
    let mut scene = if preset.is_empty() { Scene::default() } else { Scene::preset(preset).unwrap() };
    for (key, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
        scene.set(key, value).unwrap();
    }
    scene
}

pub fn with(mut scene: Scene, key: &str, value: impl std::fmt::Display) -> Scene {
    scene.set(key, &value.to_string()).unwrap();
    scene
}

pub fn pixels(scene: &Scene) -> Vec<[u8; 4]> {
    scene.render().unwrap().rgba().as_chunks().0.to_vec()
}

/// The mean and the largest difference between two pictures' color channels, in levels.
pub fn difference(a: &[[u8; 4]], b: &[[u8; 4]]) -> (f64, u8) {
    assert_eq!(a.len(), b.len());
    let gaps = || a.iter().zip(b).flat_map(|(a, b)| (0..3).map(|channel| a[channel].abs_diff(b[channel])));
    (gaps().map(f64::from).sum::<f64>() / (3 * a.len()) as f64, gaps().max().unwrap())
}

/// Asks until there is an answer. The limit only keeps a failing test from hanging.
#[track_caller]
pub fn wait_for<T>(mut answer: impl FnMut() -> Option<T>) -> T {
    for _ in 0..12_000 {
        if let Some(answer) = answer() {
            return answer;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    panic!("it never happened");
}
