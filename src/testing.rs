//! Helpers for the unit tests.

use rand::SeedableRng;

use crate::simd;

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
