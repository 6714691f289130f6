//! One octave at a block of points, on a lattice whose indices are bytes of the permutation table.

use super::{
    Coordinates,
    border::border,
    cells::{corner_hashes, find_gradients, gradient_cell, simplex_sublattice, unit_gradient, value_cell},
    full_index::Kernel,
    octave_sum::{Stored, add_to, store_sample},
    worley::{table_neighbors, worley},
};
use crate::{
    Algorithm, CornerRule, Octave,
    plain::{SIMPLEX_FLIPS, SIMPLEX_SHIFTS},
    simd::{Simd, Words},
    wide::{self, Positions},
};

/// Writes one octave into `values`. `positions` and `gradients` are scratch space of the same length.
///
/// Each loop is short and has one job, so its tables stay in registers and its iterations can overlap.
#[inline(always)]
pub fn fill<S: Simd, const N: usize>(
    &Kernel { noise, lattice, doubled_gradients, points, max_coordinate }: &Kernel<S>,
    octave: &Octave,
    positions: &mut [[Positions<S>; 3]],
    gradients: &mut [Words<S>],
    values: &mut [Stored<N>],
) {
    let simd = lattice.simd;
    let algorithm = noise.settings.basis.traits().algorithm;
    // Simplex noise locates the points on its own two lattices.
    if algorithm != Algorithm::Simplex {
        locate(simd, octave, points, max_coordinate, positions);
    }
    match algorithm {
        Algorithm::Cell(CornerRule::Gradient) => {
            find_gradients(lattice, octave, 0, positions, gradients);
            for ((position, value), &gradients) in positions.iter().zip(values).zip(&*gradients) {
                store_sample(value, gradient_cell(doubled_gradients, gradients, position));
            }
        }
        Algorithm::Cell(CornerRule::UnitGradient) => {
            for (position, value) in positions.iter().zip(values) {
                store_sample(value, unit_gradient(lattice, position));
            }
        }
        Algorithm::Cell(CornerRule::Value) => {
            for (position, value) in positions.iter().zip(values) {
                store_sample(value, value_cell(corner_hashes(lattice, position), position));
            }
        }
        Algorithm::Simplex => {
            for sublattice in 0..2 {
                locate(simd, &octave.shifted(SIMPLEX_SHIFTS[sublattice]), points, max_coordinate, positions);
                find_gradients(lattice, octave, (SIMPLEX_FLIPS[sublattice] >> 24) as u8, positions, gradients);
                for ((position, &gradients), value) in positions.iter().zip(&*gradients).zip(&mut *values) {
                    add_to(value, simplex_sublattice(doubled_gradients, gradients, position), sublattice);
                }
            }
        }
        Algorithm::Worley => {
            for (position, value) in positions.iter().zip(values) {
                let keys = table_neighbors(noise.lattice.salt, position);
                let sample = if noise.settings.is_border() {
                    border(&noise.lattice, &keys, position)
                } else {
                    worley(noise.lattice.salt, noise.settings.worley, &keys, position)
                };
                store_sample(value, sample);
            }
        }
    }
}

/// Finds the cell and the fraction of every point, along all three axes of an octave's lattice.
#[inline(always)]
fn locate<S: Simd>(
    simd: S,
    octave: &Octave,
    points: &Coordinates,
    max_coordinate: f64,
    positions: &mut [[Positions<S>; 3]],
) {
    for (axis, scale) in octave.scales.iter().enumerate() {
        if wide::is_near(scale, max_coordinate) {
            for (position, coordinates) in positions.iter_mut().zip(&points[axis]) {
                position[axis] = wide::locate_near(simd, coordinates, scale);
            }
        } else {
            for (position, coordinates) in positions.iter_mut().zip(&points[axis]) {
                position[axis] = wide::locate(simd, coordinates, scale);
            }
        }
    }
}
