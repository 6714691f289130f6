//! The fast kernel for scattered points. It serves planets, warps, and the bases that have no grid kernel.
//!
//! Each octave takes three steps, over a block of points at a time: locate the points on the lattice, hash the
//! corners of their cells, and blend those corners. [`crate::plain`] does the same for one point.
//!
//! The first two steps depend on the hash, and are in [`table`], [`full_index`] and [`quick`]. A constant `N` says
//! whether a function computes values alone (1) or their slopes along x, y and z too (4).

mod blend;
mod block;
mod border;
mod cells;
mod full_index;
mod nearest;
mod octave_sum;
mod quick;
mod runs;
mod table;
mod worley;

use crate::{
    Fractal, Hashing, Noise, Octave,
    simd::{CoarseTable, LANES, Portable, Simd, SimdBase, Words, load, splat, store, vectorized},
    wide::{Positions, WideLattice},
};
pub use block::PointBlock;
use block::{BLOCK_VECTORS, Coordinates};
use full_index::Kernel;
use octave_sum::vector_count;
use quick::Points;
pub use quick::{WORLEY_CELLS, WORLEY_GAP};

/// The place for some points' values and, if `N` is 4, for their slopes. All the slices are equally long.
pub type Outputs<'a, const N: usize> = [&'a mut [f32]; N];

/// Room for the outputs of one block.
#[repr(align(64))]
pub struct Buffer<const N: usize>(pub [[f32; PointBlock::CAPACITY]; N]);

impl<const N: usize> Default for Buffer<N> {
    fn default() -> Self {
        Self([[0.0; PointBlock::CAPACITY]; N])
    }
}

impl<const N: usize> Buffer<N> {
    pub fn outputs(&mut self, count: usize) -> Outputs<'_, N> {
        self.0.each_mut().map(|part| &mut part[..count])
    }
}

impl Noise {
    /// Fills `out` with the values at the block's first `out.len()` points.
    #[doc(hidden)]
    pub fn fill_block(&self, block: &PointBlock, out: &mut [f32]) {
        if self.warp_noises.is_empty() {
            self.sum_octaves(block, &mut [out]);
        } else {
            let mut pushes = <[Buffer<1>; 3]>::default();
            for (warp_noise, pushes) in self.warp_noises.iter().zip(&mut pushes) {
                warp_noise.sum_octaves(block, &mut pushes.outputs(out.len()));
            }
            self.sum_warped(block, &pushes, &mut PointBlock::default(), &mut [out]);
        }
        self.shape(block, &mut [out]);
    }

    /// Sums the octaves at the block's points, once `pushes` have displaced them. `warped` is scratch space.
    pub(crate) fn sum_warped<const N: usize>(
        &self,
        block: &PointBlock,
        pushes: &[Buffer<N>; 3],
        warped: &mut PointBlock,
        out: &mut Outputs<N>,
    ) {
        let pushes = &pushes[..self.warp_noises.len()];
        let count = vector_count(out) * LANES;
        vectorized!(_simd => for axis in 0..3 {
            match pushes.get(axis) {
                Some(pushes) => warped.take_pushed(block, axis, self.settings.warp, &pushes.0[0][..count]),
                None => warped.0[axis] = block.0[axis],
            }
        });
        self.sum_octaves(warped, out);
        if N > 1 {
            vectorized!(simd => add_slopes_of_warp(simd, self.settings.warp as f32, pushes, out));
        }
    }

    /// Sums all the octaves at the block's points, with no warp and no shaping.
    pub(crate) fn sum_octaves<const N: usize>(&self, block: &PointBlock, out: &mut Outputs<N>) {
        match self.settings.fractal {
            Fractal::Worn => self.sum_worn(block, out),
            fractal => self.sum_of(&self.octaves, fractal, block, out),
        }
    }

    /// Sums the given octaves at the block's points, each folded by `fractal`.
    pub(crate) fn sum_of<const N: usize>(
        &self,
        octaves: &[Octave],
        fractal: Fractal,
        block: &PointBlock,
        out: &mut Outputs<N>,
    ) {
        let bounds = vectorized!(simd => block.bounds(simd, vector_count(out)));
        let max_coordinate = bounds.as_flattened().iter().fold(0.0, |largest, bound| bound.abs().max(largest));
        let is_untwisted = self.octaves.iter().all(|octave| octave.twist == [0.0; 2]);
        if self.lattice.hashing == Hashing::Quick && is_untwisted && !self.settings.is_border() {
            self.sum_quickly(octaves, fractal, Points::Doubles(&block.0, bounds), out);
        } else if self.has_full_indices {
            vectorized!(simd => self.sum_by::<_, true, N>(simd, octaves, fractal, &block.0, max_coordinate, out));
        } else {
            vectorized!(simd => self.sum_by::<_, false, N>(simd, octaves, fractal, &block.0, max_coordinate, out));
        }
    }

    /// Sums the octaves at up to a block of points, which must lie within [`Self::central_reach`]. The fractal must not
    /// be the worn one.
    pub(crate) fn sum_central(&self, axes: [&[f32]; 3], out: &mut [f32]) {
        self.sum_quickly(&self.octaves, self.settings.fractal, Points::Floats(axes), &mut [out]);
    }

    fn sum_quickly<const N: usize>(&self, octaves: &[Octave], fractal: Fractal, points: Points, out: &mut Outputs<N>) {
        vectorized!(simd => {
            let mut cells = quick::Cell::scratch(simd);
            octave_sum::sum(simd, octaves, fractal, out, #[inline(always)] |octave, values| {
                quick::fill(simd, self, octave, points, &mut cells, values);
            });
        });
    }

    /// Sums the octaves with the kernel for full indices, or with the one for the table's.
    #[inline(always)]
    fn sum_by<S: Simd, const FULL_INDICES: bool, const N: usize>(
        &self,
        simd: S,
        octaves: &[Octave],
        fractal: Fractal,
        points: &Coordinates,
        max_coordinate: f64,
        out: &mut Outputs<N>,
    ) {
        let [x, y, z] = &self.lattice.gradient_bytes;
        let doubled_gradients = &[CoarseTable::new(simd, x), CoarseTable::new(simd, y), CoarseTable::new(simd, z)];
        let lattice = &WideLattice::new(simd, &self.lattice);
        let kernel = Kernel { noise: self, lattice, doubled_gradients, points, max_coordinate };
        let none = Words::splat(simd, 0);
        let mut positions = [[Positions { cells: none, fraction: splat(simd, 0.0) }; 3]; BLOCK_VECTORS];
        let mut gradients = [none; BLOCK_VECTORS];
        let mut hashes = [[none; 2]; BLOCK_VECTORS];
        octave_sum::sum(
            simd,
            octaves,
            fractal,
            out,
            #[inline(always)]
            |octave, values| {
                let positions = &mut positions[..values.len()];
                if FULL_INDICES {
                    kernel.fill(octave, positions, &mut hashes, values);
                } else {
                    table::fill(&kernel, octave, positions, &mut gradients[..values.len()], values);
                }
            },
        );
    }

    /// Shapes the sums in `out`, which belong to the block's points.
    pub(crate) fn shape<const N: usize>(&self, block: &PointBlock, out: &mut Outputs<N>) {
        if !self.is_shaped() {
            return;
        }
        let of_veins = self.shaping.gradient_of_veins();
        vectorized!(simd => for vector in 0..vector_count(out) {
            let first = vector * LANES;
            let sums = load(simd, &out[0][first..]);
            let (values, slope) = self.shaping.apply_wide(sums, [&block.0[0][vector], &block.0[1][vector]]);
            store(values.to_array(), &mut out[0][first..]);
            for axis in 0..N - 1 {
                let slopes = &mut out[1 + axis][first..];
                store(((load(simd, slopes) + of_veins[axis] as f32) * slope).to_array(), slopes);
            }
        });
    }
}

/// Turns slopes along the warped axes into slopes along the original ones, by the chain rule.
#[inline(always)]
fn add_slopes_of_warp<S: Simd, const N: usize>(simd: S, strength: f32, pushes: &[Buffer<N>], out: &mut Outputs<N>) {
    for first in (0..out[0].len()).step_by(LANES) {
        let mut warped = [splat(simd, 0.0); 3];
        for axis in 0..N - 1 {
            warped[axis] = load(simd, &out[1 + axis][first..]);
        }
        for axis in 0..N - 1 {
            let mut slope = warped[axis];
            for (pushed, pushes) in warped.iter().zip(pushes) {
                slope = (*pushed * strength).fused(load(simd, &pushes.0[1 + axis][first..]), slope);
            }
            store(slope.to_array(), &mut out[1 + axis][first..]);
        }
    }
}
