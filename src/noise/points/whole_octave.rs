//! One octave at a block of points, on a lattice with [whole](crate::noise::whole) indices.

use fearless_simd::f64x8;

use super::{
    cells::{gradient_cell, have_same_cells, simplex_layer, value_cell},
    worley::{whole_neighbors, worley},
};
use crate::{
    noise::{
        Basis, Noise, Octave,
        plain::{SIMPLEX_FLIPS, SIMPLEX_SHIFTS},
        whole::{self, Wrapping},
        wide::{Places, WideLattice},
    },
    simd::{CoarseTable, LANES, Lanes, Simd, SimdBase, Words, look_up_nibbles, splat},
};

pub struct WholeOctave<'a, S: Simd, const VECTORS: usize> {
    pub noise: &'a Noise,
    pub lattice: &'a WideLattice<'a, S>,
    pub doubled: &'a [CoarseTable<S>; 3],
    pub points: &'a [[[f64; LANES]; VECTORS]; 3],
    /// The largest size of any coordinate.
    pub reach: f64,
}

impl<S: Simd, const VECTORS: usize> WholeOctave<'_, S, VECTORS> {
    /// `places` and `hashes` are room to work in, for as many vectors as are wanted.
    #[inline(always)]
    pub fn fill(
        &self,
        octave: &Octave,
        places: &mut [[Places<S>; 3]],
        hashes: &mut [[Words<S>; 2]],
        values: &mut [Lanes],
    ) {
        let simd = self.lattice.gradients[0].simd;
        let settings = &self.noise.settings;
        let wrapping = Wrapping::of(octave);
        let is_simplex = settings.basis == Basis::Simplex;
        for layer in 0..=usize::from(is_simplex) {
            self.locate(&if is_simplex { octave.shifted(SIMPLEX_SHIFTS[layer]) } else { *octave }, places);
            let each = places.iter().zip(&mut *values);
            if settings.basis == Basis::Worley {
                for (place, value) in each {
                    let keys = whole_neighbors(self.lattice.plain, wrapping.neighbors(self.lattice, place));
                    value.store(worley(self.lattice.plain.salt, settings.worley, &keys, place));
                }
            } else if settings.basis == Basis::Value {
                self.hash(&wrapping, 0, places, hashes);
                for ((place, value), &hashes) in each.zip(&*hashes) {
                    value.store(value_cell(hashes, place));
                }
            } else {
                let numbers = &self.lattice.plain.gradient_numbers;
                self.hash(&wrapping, SIMPLEX_FLIPS[layer], places, hashes);
                for ((place, value), &[near, far]) in each.zip(&*hashes) {
                    let gradients = look_up_nibbles(numbers, near) | look_up_nibbles(numbers, far) << 4;
                    let earlier = if layer == 0 { splat(simd, 0.0) } else { value.load(simd) };
                    value.store(if is_simplex {
                        earlier + simplex_layer(self.doubled, gradients, place)
                    } else {
                        gradient_cell(self.doubled, gradients, place)
                    });
                }
            }
        }
    }

    /// Of each cell's near and far layer. In a picture, a vector often has the cells of the one before it.
    #[inline(always)]
    fn hash(&self, wrapping: &Wrapping, flip: u32, places: &[[Places<S>; 3]], hashes: &mut [[Words<S>; 2]]) {
        let salts = wrapping.untwisted_salts(self.lattice.plain);
        for (vector, place) in places.iter().enumerate() {
            hashes[vector] = if vector > 0 && have_same_cells(place, &places[vector - 1]) {
                hashes[vector - 1]
            } else if let Some(salts) = salts {
                wrapping.untwisted_hashes(salts, place, flip)
            } else {
                wrapping.neighbors(self.lattice, place).corner_hashes(self.lattice, flip)
            };
        }
    }

    #[inline(always)]
    fn locate(&self, octave: &Octave, places: &mut [[Places<S>; 3]]) {
        let simd = self.lattice.gradients[0].simd;
        if octave.twist == [0.0; 2] {
            for (axis, scale) in octave.scales.iter().enumerate() {
                let is_near = whole::is_near(scale, self.reach);
                for (place, coordinates) in places.iter_mut().zip(&self.points[axis]) {
                    place[axis] = whole::locate_alone(simd, coordinates, scale, is_near);
                }
            }
            return;
        }
        for (vector, place) in places.iter_mut().enumerate() {
            let (z, rounds) = whole::locate(&self.points[2][vector], &octave.scales[2], [f64x8::splat(simd, 0.0); 2]);
            place[2] = z;
            for axis in 0..2 {
                let slide = [rounds[0] * octave.twist[axis], rounds[1] * octave.twist[axis]];
                place[axis] = whole::locate(&self.points[axis][vector], &octave.scales[axis], slide).0;
            }
        }
    }
}
