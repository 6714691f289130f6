//! Stands in for quick-noise on the processors that it does not build for. It has no contestants.

use noisefield_noise::Basis;

use crate::race::Contestant;

pub fn batches(_: Basis, _: usize, _: &[[f64; 3]]) -> Vec<Contestant<'static>> {
    Vec::new()
}

pub fn chunks(_: Basis, _: f64, _: &[[f64; 3]]) -> Vec<Contestant<'static>> {
    Vec::new()
}

pub fn planes(_: crate::library::Picture) -> Vec<Contestant<'static>> {
    Vec::new()
}
