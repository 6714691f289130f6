//! The fast kernel for scattered points. It serves planets, warps, and the bases that have no grid kernel.
//!
//! Each octave takes three steps, over a block of points at a time: locate the points on the lattice, hash the
//! corners of their cells, and blend those corners. [`crate::plain`] does the same for one point.

mod cells;
mod full_index;
mod runs;
mod worley;

use fearless_simd::f64x8;
use glam::{DVec3, dvec3};

use crate::{
    Algorithm, CornerRule, Fractal, Noise, Octave,
    plain::{SIMPLEX_FLIPS, SIMPLEX_SHIFTS},
    simd::{CoarseTable, LANES, Lanes, Portable, Simd, SimdBase, Words, load, splat, store, vectorized},
    wide::{self, Positions, WideLattice},
};
use cells::{corner_hashes, find_gradients, gradient_cell, simplex_sublattice, unit_gradient, value_cell};
use full_index::FullIndexKernel;
use worley::{table_neighbors, worley};

/// The number of vectors in a block.
const BLOCK_VECTORS: usize = 16;
/// The coordinates of a block's points, as `[axis][vector][lane]`.
type Coordinates = [[[f64; LANES]; BLOCK_VECTORS]; 3];
/// One f32 for each point of a block.
type Sums = [Lanes; BLOCK_VECTORS];

/// A block of 256 points: enough to pay for an octave's set-up, and few enough to stay in cache.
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

    /// Replaces the sixteen points of one vector by those of a vector of another block.
    #[inline(always)]
    pub fn copy_vector(&mut self, vector: usize, from: &Self, from_vector: usize) {
        for axis in 0..3 {
            self.0[axis][vector] = from.0[axis][from_vector];
        }
    }

    /// Replaces each of the first `count` points by `moved(number, point)`.
    #[inline(always)]
    pub fn map(&mut self, count: usize, moved: impl Fn(usize, DVec3) -> DVec3) {
        let [xs, ys, zs] = self.axes_mut();
        for number in 0..count.min(Self::CAPACITY) {
            [xs[number], ys[number], zs[number]] = moved(number, dvec3(xs[number], ys[number], zs[number])).into();
        }
    }

    /// Passes `points` to `fill` one block at a time, together with the matching part of `out`.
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

    /// Sets the coordinates along one axis to those of `from`, plus `strength` times `displacements`.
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

    /// Sums all the octaves at the block's points, with no warp and no shaping.
    pub(super) fn sum_octaves(&self, block: &PointBlock, out: &mut [f32]) {
        match self.settings.fractal {
            Fractal::Worn => self.sum_worn(block, out),
            fractal => self.sum_of(&self.octaves, fractal, block, out),
        }
    }

    /// Sums the given octaves at the block's points, each folded by `fractal`.
    pub(super) fn sum_of(&self, octaves: &[Octave], fractal: Fractal, block: &PointBlock, out: &mut [f32]) {
        if self.has_full_indices {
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

/// Writes the sum of `octaves` at the first `out.len()` points. This is the point kernel itself.
#[inline(always)]
fn sum_octaves<S: Simd, const FULL_INDICES: bool>(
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
    let doubled_gradients = [CoarseTable::new(simd, x), CoarseTable::new(simd, y), CoarseTable::new(simd, z)];
    let max_coordinate = max_magnitude(simd, points, vectors);
    let algorithm = noise.settings.basis.traits().algorithm;

    let mut sums: Sums = [Lanes::default(); BLOCK_VECTORS];
    let mut values = sums;
    let mut positions = [[Positions { cells: Words::splat(simd, 0), fraction: splat(simd, 0.0) }; 3]; BLOCK_VECTORS];
    let mut gradients = [Words::splat(simd, 0); BLOCK_VECTORS];
    let mut hashes = [[Words::splat(simd, 0); 2]; BLOCK_VECTORS];
    let positions = &mut positions[..vectors];
    let gradients = &mut gradients[..vectors];

    for octave in octaves {
        // Each loop is short and has one job, so its tables stay in registers and its iterations can overlap.
        if FULL_INDICES {
            FullIndexKernel { noise, lattice: &lattice, doubled_gradients: &doubled_gradients, points, max_coordinate }
                .fill(octave, positions, &mut hashes, &mut values);
        } else {
            // Simplex noise locates the points on its own two lattices.
            if algorithm != Algorithm::Simplex {
                locate(simd, octave, points, max_coordinate, positions);
            }
            match algorithm {
                Algorithm::Cell(CornerRule::Gradient) => {
                    find_gradients(&lattice, octave, 0, positions, gradients);
                    for ((position, value), &gradients) in positions.iter().zip(&mut values).zip(&*gradients) {
                        value.store(gradient_cell(&doubled_gradients, gradients, position));
                    }
                }
                Algorithm::Cell(CornerRule::UnitGradient) => {
                    for (position, value) in positions.iter().zip(&mut values) {
                        value.store(unit_gradient(&lattice, position));
                    }
                }
                Algorithm::Cell(CornerRule::Value) => {
                    for (position, value) in positions.iter().zip(&mut values) {
                        value.store(value_cell(corner_hashes(&lattice, position), position));
                    }
                }
                Algorithm::Simplex => {
                    for sublattice in 0..2 {
                        locate(simd, &octave.shifted(SIMPLEX_SHIFTS[sublattice]), points, max_coordinate, positions);
                        find_gradients(&lattice, octave, (SIMPLEX_FLIPS[sublattice] >> 24) as u8, positions, gradients);
                        for ((position, &gradients), value) in positions.iter().zip(&*gradients).zip(&mut values) {
                            let earlier = if sublattice == 0 { splat(simd, 0.0) } else { value.load(simd) };
                            value.store(earlier + simplex_sublattice(&doubled_gradients, gradients, position));
                        }
                    }
                }
                Algorithm::Worley => {
                    for (position, value) in positions.iter().zip(&mut values) {
                        let keys = table_neighbors(noise.lattice.salt, position);
                        value.store(worley(noise.lattice.salt, noise.settings.worley, &keys, position));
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

/// Returns the largest magnitude of any coordinate in the first `vectors` vectors.
#[inline(always)]
fn max_magnitude<S: Simd>(simd: S, points: &Coordinates, vectors: usize) -> f64 {
    let mut largest = f64x8::splat(simd, 0.0);
    for axis in points {
        for half in axis[..vectors].as_flattened().chunks_exact(8) {
            largest = largest.max(f64x8::from_slice(simd, half).abs());
        }
    }
    largest.reduce_max()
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
