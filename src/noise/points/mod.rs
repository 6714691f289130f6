//! The fast kernel for scattered points: planets, warps, and the bases that have no grid kernel.

mod cells;
mod runs;
mod whole_octave;
mod worley;

use fearless_simd::f64x8;
use glam::{DVec3, dvec3};

use super::{
    Basis, Fractal, Noise, Octave,
    plain::{SIMPLEX_FLIPS, SIMPLEX_SHIFTS},
    wide::{self, Places, WideLattice},
};
use crate::simd::{CoarseTable, LANES, Lanes, Portable, Simd, SimdBase, Words, load, splat, store, vectorized};
use cells::{corner_hashes, find_gradients, gradient_cell, simplex_layer, unit_gradient, value_cell};
use worley::{table_neighbors, worley};

use whole_octave::WholeOctave;

const BLOCK_VECTORS: usize = 16;
type Coordinates = [[[f64; LANES]; BLOCK_VECTORS]; 3];
type Sums = [Lanes; BLOCK_VECTORS];

/// A few hundred points: enough to pay for an octave's set-up, and few enough to stay in cache.
#[derive(Clone)]
#[repr(align(64))]
pub struct PointBlock(Coordinates);

impl Default for PointBlock {
    fn default() -> Self {
        Self([[[0.0; LANES]; BLOCK_VECTORS]; 3])
    }
}

impl PointBlock {
    pub const CAPACITY: usize = BLOCK_VECTORS * LANES;

    #[inline(always)]
    pub fn axis_mut(&mut self, axis: usize) -> &mut [f64] {
        self.0[axis].as_flattened_mut()
    }

    #[inline(always)]
    pub fn axes_mut(&mut self) -> [&mut [f64]; 3] {
        self.0.each_mut().map(|axis| axis.as_flattened_mut())
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.0[axis].as_flattened()[number])
    }

    #[inline(always)]
    pub fn set(&mut self, number: usize, point: [f64; 3]) {
        for axis in 0..3 {
            self.axis_mut(axis)[number] = point[axis];
        }
    }

    /// Moves the first `count` points. `moved` is given the number of each.
    #[inline(always)]
    pub fn map(&mut self, count: usize, moved: impl Fn(usize, DVec3) -> DVec3) {
        let [xs, ys, zs] = self.axes_mut();
        for number in 0..count.min(Self::CAPACITY) {
            [xs[number], ys[number], zs[number]] = moved(number, dvec3(xs[number], ys[number], zs[number])).into();
        }
    }

    /// Hands `points` to `fill` a block at a time, each with its part of `out`.
    pub fn for_each(points: &[[f64; 3]], out: &mut [f32], mut fill: impl FnMut(&Self, &mut [f32])) {
        let mut block = Self::default();
        for (points, out) in points.chunks(Self::CAPACITY).zip(out.chunks_mut(Self::CAPACITY)) {
            let [xs, ys, zs] = block.axes_mut();
            vectorized!(_simd => for (((point, x), y), z) in points.iter().zip(xs).zip(ys).zip(zs) {
                [*x, *y, *z] = *point;
            });
            fill(&block, out);
        }
    }

    /// Takes one axis from another block, moved by `strength` times `displacements`.
    #[inline(always)]
    pub fn take_pushed(&mut self, from: &Self, axis: usize, strength: f64, displacements: &[f32]) {
        for ((coordinate, from), &push) in
            self.axis_mut(axis).iter_mut().zip(from.0[axis].as_flattened()).zip(displacements)
        {
            *coordinate = from + strength * f64::from(push);
        }
    }

    /// Moves the points along one axis by `strength` times `displacements`.
    #[inline(always)]
    pub fn push(&mut self, axis: usize, strength: f64, displacements: &[f32]) {
        for (coordinate, &push) in self.axis_mut(axis).iter_mut().zip(displacements) {
            *coordinate += strength * f64::from(push);
        }
    }
}

impl Noise {
    /// Fills `out` with the values at the block's first `out.len()` points.
    pub fn fill_block(&self, block: &PointBlock, out: &mut [f32]) {
        if self.warp_noises.is_empty() {
            self.sum_octaves(block, out);
        } else {
            let mut warped = block.clone();
            for (axis, warp_noise) in self.warp_noises.iter().enumerate() {
                warp_noise.sum_octaves(block, out);
                warped.push(axis, self.settings.warp, out);
            }
            self.sum_octaves(&warped, out);
        }
        self.shape(block, out);
    }

    pub(super) fn sum_octaves(&self, block: &PointBlock, out: &mut [f32]) {
        match self.settings.fractal {
            Fractal::Worn => self.sum_worn(block, out),
            fractal => self.sum_of(&self.octaves, fractal, block, out),
        }
    }

    pub(super) fn sum_of(&self, octaves: &[Octave], fractal: Fractal, block: &PointBlock, out: &mut [f32]) {
        if self.has_whole_indices {
            vectorized!(simd => sum_octaves::<_, true>(simd, self, octaves, fractal, &block.0, out));
        } else {
            vectorized!(simd => sum_octaves::<_, false>(simd, self, octaves, fractal, &block.0, out));
        }
    }

    /// Shapes the sums in `values`, which belong to the block's points.
    pub(super) fn shape(&self, block: &PointBlock, values: &mut [f32]) {
        if self.is_shaped() {
            vectorized!(simd => for (vector, values) in values.chunks_mut(LANES).enumerate() {
                let sums = load(simd, values);
                store(self.shaping.apply_wide(sums, [&block.0[0][vector], &block.0[1][vector]]).to_array(), values);
            });
        }
    }
}

#[inline(always)]
fn sum_octaves<S: Simd, const WHOLE: bool>(
    simd: S,
    noise: &Noise,
    octaves: &[Octave],
    fractal: Fractal,
    points: &Coordinates,
    out: &mut [f32],
) {
    let vectors = out.len().div_ceil(LANES).clamp(1, BLOCK_VECTORS);
    let lattice = WideLattice::new(simd, &noise.lattice);
    let [x, y, z] = &noise.lattice.gradient_bytes;
    let doubled = [CoarseTable::new(simd, x), CoarseTable::new(simd, y), CoarseTable::new(simd, z)];
    let reach = reach(simd, points, vectors);
    let basis = noise.settings.basis;

    let mut sums: Sums = [Lanes::default(); BLOCK_VECTORS];
    let mut values = sums;
    let mut places = [[Places { cells: Words::splat(simd, 0), fraction: splat(simd, 0.0) }; 3]; BLOCK_VECTORS];
    let mut gradients = [Words::splat(simd, 0); BLOCK_VECTORS];
    let mut hashes = [[Words::splat(simd, 0); 2]; BLOCK_VECTORS];
    let places = &mut places[..vectors];
    let gradients = &mut gradients[..vectors];

    for octave in octaves {
        // Short loops, each with one job, keep their tables in registers and their latencies hidden.
        if WHOLE {
            WholeOctave { noise, lattice: &lattice, doubled: &doubled, points, reach }.fill(
                octave,
                places,
                &mut hashes,
                &mut values,
            );
        } else if basis == Basis::Simplex {
            for layer in 0..2 {
                locate(simd, &octave.shifted(SIMPLEX_SHIFTS[layer]), points, reach, places);
                find_gradients(&lattice, octave, (SIMPLEX_FLIPS[layer] >> 24) as u8, places, gradients);
                for ((place, &gradients), value) in places.iter().zip(&*gradients).zip(&mut values) {
                    let earlier = if layer == 0 { splat(simd, 0.0) } else { value.load(simd) };
                    value.store(earlier + simplex_layer(&doubled, gradients, place));
                }
            }
        } else {
            locate(simd, octave, points, reach, places);
            let each = places.iter().zip(&mut values);
            match basis {
                Basis::Worley => {
                    for (place, value) in each {
                        let keys = table_neighbors(noise.lattice.salt, place);
                        value.store(worley(noise.lattice.salt, noise.settings.worley, &keys, place));
                    }
                }
                Basis::UnitGradient => {
                    for (place, value) in each {
                        value.store(unit_gradient(&lattice, place));
                    }
                }
                Basis::Value => {
                    for (place, value) in each {
                        value.store(value_cell(corner_hashes(&lattice, place), place));
                    }
                }
                _ => {
                    find_gradients(&lattice, octave, 0, places, gradients);
                    for ((place, value), &gradients) in each.zip(&*gradients) {
                        value.store(gradient_cell(&doubled, gradients, place));
                    }
                }
            }
        }
        for (sum, value) in sums[..vectors].iter_mut().zip(&values) {
            sum.store(wide::fold(fractal, value.load(simd)).fused(octave.amplitude as f32, sum.load(simd)));
        }
    }
    for (out, sum) in out.chunks_mut(LANES).zip(&sums) {
        store(sum.0, out);
    }
}

/// The largest size of any coordinate.
#[inline(always)]
fn reach<S: Simd>(simd: S, points: &Coordinates, vectors: usize) -> f64 {
    let mut largest = f64x8::splat(simd, 0.0);
    for axis in points {
        for half in axis[..vectors].as_flattened().chunks_exact(8) {
            largest = largest.max(f64x8::from_slice(simd, half).abs());
        }
    }
    largest.reduce_max()
}

#[inline(always)]
fn locate<S: Simd>(simd: S, octave: &Octave, points: &Coordinates, reach: f64, places: &mut [[Places<S>; 3]]) {
    for (axis, scale) in octave.scales.iter().enumerate() {
        if wide::is_near(scale, reach) {
            for (place, coordinates) in places.iter_mut().zip(&points[axis]) {
                place[axis] = wide::locate_near(simd, coordinates, scale);
            }
        } else {
            for (place, coordinates) in places.iter_mut().zip(&points[axis]) {
                place[axis] = wide::locate(simd, coordinates, scale);
            }
        }
    }
}
