//! One octave at a block of points, on a lattice with [full indices](crate::full_index).

use fearless_simd::f64x8;

use super::{
    Coordinates,
    border::border,
    cells::{gradient_cell, have_same_cells, simplex_sublattice, value_cell},
    octave_sum::{Stored, add_to, store_sample},
    quick,
    worley::{full_index_neighbors, search_all, worley},
};
use crate::{
    Algorithm, CornerRule, Hashing, Noise, Octave,
    full_index::{self, Wrapping},
    plain::{SIMPLEX_FLIPS, SIMPLEX_SHIFTS},
    simd::{CoarseTable, Simd, SimdBase, Words, look_up_nibbles},
    wide::{Positions, WideLattice},
};

/// The inputs that all the octaves of a block share. [`super::table`] takes them too.
pub struct Kernel<'a, S: Simd> {
    pub noise: &'a Noise,
    pub lattice: &'a WideLattice<'a, S>,
    /// Twice the x, y and z components of the gradients, by gradient number.
    pub doubled_gradients: &'a [CoarseTable<S>; 3],
    pub points: &'a Coordinates,
    /// The largest magnitude of any coordinate.
    pub max_coordinate: f64,
}

impl<S: Simd> Kernel<'_, S> {
    /// Writes one octave into `values`. `positions` and `hashes` are scratch space, and the length of `positions`
    /// says how many vectors to compute.
    #[inline(always)]
    pub fn fill<const N: usize>(
        &self,
        octave: &Octave,
        positions: &mut [[Positions<S>; 3]],
        hashes: &mut [[Words<S>; 2]],
        values: &mut [Stored<N>],
    ) {
        let settings = &self.noise.settings;
        let wrapping = Wrapping::of(octave);
        let algorithm = settings.basis.traits().algorithm;
        let is_simplex = algorithm == Algorithm::Simplex;
        // Simplex noise adds up two cubic lattices. The other bases have one.
        for sublattice in 0..=usize::from(is_simplex) {
            self.locate(&if is_simplex { octave.shifted(SIMPLEX_SHIFTS[sublattice]) } else { *octave }, positions);
            let each = positions.iter().zip(&mut *values);
            match algorithm {
                Algorithm::Cell(CornerRule::Gradient) | Algorithm::Simplex => {
                    let numbers = &self.lattice.plain.gradient_numbers;
                    self.hash(&wrapping, SIMPLEX_FLIPS[sublattice], positions, hashes);
                    for ((position, value), &[near, far]) in each.zip(&*hashes) {
                        let gradients = look_up_nibbles(numbers, near) | look_up_nibbles(numbers, far) << 4;
                        if is_simplex {
                            add_to(value, simplex_sublattice(self.doubled_gradients, gradients, position), sublattice);
                        } else {
                            store_sample(value, gradient_cell(self.doubled_gradients, gradients, position));
                        }
                    }
                }
                Algorithm::Cell(CornerRule::Value) => {
                    self.hash(&wrapping, 0, positions, hashes);
                    for ((position, value), &hashes) in each.zip(&*hashes) {
                        store_sample(value, value_cell(hashes, position));
                    }
                }
                Algorithm::Cell(CornerRule::UnitGradient) => {
                    unreachable!("unit gradients take neither another hash nor a twisted loop")
                }
                Algorithm::Worley => {
                    for (position, value) in each {
                        let keys =
                            full_index_neighbors(self.lattice.plain, wrapping.neighbors(self.lattice.plain, position));
                        let sample = if settings.is_border() {
                            border(self.lattice.plain, &keys, position)
                        } else if self.lattice.plain.hashing == Hashing::Quick {
                            search_all::<S, N>(
                                &keys,
                                position,
                                #[inline(always)]
                                |x, y, z| quick::point_bits(x ^ y ^ z),
                            )
                            .sample(settings.worley)
                        } else {
                            worley(self.lattice.plain.salt, settings.worley, &keys, position)
                        };
                        store_sample(value, sample);
                    }
                }
            }
        }
    }

    /// Hashes the near and the far layer of each cell. In a picture, a vector often lies in the same cells as the
    /// one before it, and then reuses its hashes.
    #[inline(always)]
    fn hash(&self, wrapping: &Wrapping, flip: u32, positions: &[[Positions<S>; 3]], hashes: &mut [[Words<S>; 2]]) {
        let salts = wrapping.untwisted_salts(self.lattice.plain);
        for (vector, position) in positions.iter().enumerate() {
            hashes[vector] = if vector > 0 && have_same_cells(position, &positions[vector - 1]) {
                hashes[vector - 1]
            } else if let Some(salts) = salts {
                wrapping.untwisted_hashes(salts, position, flip)
            } else {
                wrapping.neighbors(self.lattice.plain, position).corner_hashes(self.lattice, flip)
            };
        }
    }

    /// Finds the cell and the fraction of every point. With a twist, x and y depend on how often z has wrapped around.
    #[inline(always)]
    fn locate(&self, octave: &Octave, positions: &mut [[Positions<S>; 3]]) {
        let simd = self.lattice.simd;
        if octave.twist == [0.0; 2] {
            for (axis, scale) in octave.scales.iter().enumerate() {
                let is_near = full_index::is_near(scale, self.max_coordinate);
                for (position, coordinates) in positions.iter_mut().zip(&self.points[axis]) {
                    position[axis] = full_index::locate_untwisted(simd, coordinates, scale, is_near);
                }
            }
            return;
        }
        for (vector, position) in positions.iter_mut().enumerate() {
            let (z, wraps) =
                full_index::locate(&self.points[2][vector], &octave.scales[2], [f64x8::splat(simd, 0.0); 2]);
            position[2] = z;
            for axis in 0..2 {
                let shift = [wraps[0] * octave.twist[axis], wraps[1] * octave.twist[axis]];
                position[axis] = full_index::locate(&self.points[axis][vector], &octave.scales[axis], shift).0;
            }
        }
    }
}
