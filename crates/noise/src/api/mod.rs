//! What a program calls: the builder, and the methods that sample a noise.

#![warn(missing_docs, clippy::must_use_candidate, clippy::return_self_not_must_use, clippy::missing_panics_doc)]

mod builder;
mod grid;
mod sampling;

pub use builder::{BuildError, NoiseBuilder};
pub use grid::Grid;

/// The greatest magnitude of a coordinate. A point beyond it gives NaN, as does one with a NaN or an infinity.
pub const MAX_COORDINATE: f64 = 1e15;

/// Returns whether every coordinate is a number within [`MAX_COORDINATE`].
#[inline(always)]
fn is_valid(point: [f64; 3]) -> bool {
    point.iter().fold(true, |is_valid, coordinate| is_valid & (coordinate.abs() <= MAX_COORDINATE))
}

/// Extends two coordinates to three. Any other number of dimensions fails to compile.
#[inline(always)]
fn in_3d<T: Copy, const D: usize>(coordinates: [T; D], third: T) -> [T; 3] {
    const { assert!(D == 2 || D == 3, "a noise has two or three dimensions") };
    [coordinates[0], coordinates[1], coordinates.get(2).copied().unwrap_or(third)]
}
