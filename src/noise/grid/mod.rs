//! The fast kernel for a grid of samples at one z.
//!
//! At a fixed z, lattice row Y adds to the sample at (x, y) just
//! `weight(y) * (level[x] + slope[x] * (y - Y))`. The arrays `level` and `slope` are built once for
//! each lattice row ([`profiles`]), and the weights once for each pixel row ([`plan`]). A strip of
//! pixel rows is then a small matrix product, summed in registers and written once.
//!
//! A sample's bits do not depend on the region that it is computed in.

mod plan;
mod profiles;

use plan::{RowPlan, STRIP_ROWS};
use profiles::Profile;

use super::{Fractal, Noise, PointBlock, wide};
use crate::{
    geometry::{Axis, Region},
    simd::{Floats, LANES, Simd, SimdBase, SimdFloat, splat, store, vectorized},
};

/// Columns are taken this many at a time, so that their profiles stay in cache.
pub const TILE_WIDTH: usize = PointBlock::CAPACITY;
const TILE_VECTORS: usize = TILE_WIDTH / LANES;
/// Likewise for rows.
const BAND_ROWS: usize = 128;

/// Memory that one thread reuses from call to call.
#[derive(Default)]
pub struct GridScratch {
    /// For the noise itself, and for its two pushers.
    plans: [RowPlan; 3],
    profiles: Vec<Profile>,
    pushes: [Vec<f32>; 2],
    block: Box<PointBlock>,
}

/// Part of a grid: its rows, and the coordinates of its columns.
struct Tile<'a> {
    region: Region,
    columns: &'a [[f64; LANES]; TILE_VECTORS],
    y: &'a Axis,
    z: f64,
}

impl Noise {
    /// Fills `out`, whose rows are `stride` apart, with the samples of `region`.
    pub fn fill_grid(
        &self,
        axes: &[Axis; 2],
        z: f64,
        region: Region,
        out: &mut [f32],
        stride: usize,
        scratch: &mut GridScratch,
    ) {
        for top in (0..region.height).step_by(BAND_ROWS) {
            for left in (0..region.width).step_by(TILE_WIDTH) {
                let region = region.rows(top, BAND_ROWS).columns(left, TILE_WIDTH);
                let mut columns = [[0.0; LANES]; TILE_VECTORS];
                vectorized!(_simd => for (index, x) in columns.as_flattened_mut().iter_mut().enumerate() {
                    *x = axes[0].at((region.left as i32 + index as i32).into());
                });
                let tile = Tile { region, columns: &columns, y: &axes[1], z };
                self.fill_tile(&tile, &mut out[top * stride + left..], stride, scratch);
            }
        }
    }

    fn fill_tile(&self, tile: &Tile, out: &mut [f32], stride: usize, scratch: &mut GridScratch) {
        let GridScratch { plans: [own_plan, pusher_plans @ ..], profiles, pushes, block } = scratch;
        let is_regular = self.settings.basis.blends_corners() && self.pushers.is_empty();
        if is_regular {
            self.sum_tile(tile, own_plan, profiles, out, stride);
            if !self.is_shaped() {
                return;
            }
        }
        for ((pusher, plan), pushes) in self.pushers.iter().zip(pusher_plans).zip(&mut *pushes) {
            pushes.resize(TILE_WIDTH * tile.region.height, 0.0);
            pusher.sum_tile(tile, plan, profiles, pushes, TILE_WIDTH);
        }

        block.axis_mut(2).fill(tile.z);
        for row in 0..tile.region.height {
            let out = &mut out[row * stride..][..tile.region.width];
            let y = tile.y.at((tile.region.top + row as isize) as f64);
            let lay_out = |block: &mut PointBlock| {
                block.axis_mut(0).copy_from_slice(tile.columns.as_flattened());
                block.axis_mut(1).fill(y);
            };
            if !is_regular {
                lay_out(block);
                vectorized!(_simd => for axis in 0..self.pushers.len().min(2) {
                    block.push(axis, self.settings.warp, &pushes[axis][row * TILE_WIDTH..][..out.len()]);
                });
                self.sum_octaves(block, out);
            }
            if self.is_shaped() {
                lay_out(block);
                self.shape(block, out);
            }
        }
    }

    fn sum_tile(&self, tile: &Tile, plan: &mut RowPlan, profiles: &mut Vec<Profile>, out: &mut [f32], stride: usize) {
        plan.update(self, tile);
        profiles::build(self, tile, plan, profiles);
        let product = Product { noise: self, plan, profiles, region: tile.region, stride };
        vectorized!(simd => {
            // As many sums as fit in the registers. Folding octaves needs two sets of them.
            let has_wide_registers = crate::simd::has_wide_registers(simd);
            match (self.settings.fractal, has_wide_registers) {
                (Fractal::Fbm, true) => product.write::<_, 4, false>(simd, out),
                (Fractal::Fbm, false) => product.write::<_, 1, false>(simd, out),
                (_, true) => product.write::<_, 2, true>(simd, out),
                (_, false) => product.write::<_, 1, true>(simd, out),
            }
        });
    }
}

/// The product of a plan's weights and a tile's profiles.
struct Product<'a> {
    noise: &'a Noise,
    plan: &'a RowPlan,
    profiles: &'a [Profile],
    region: Region,
    stride: usize,
}

type Sums<S, const VECTORS: usize> = [[Floats<S>; VECTORS]; STRIP_ROWS];

impl Product<'_> {
    #[inline(always)]
    fn write<S: Simd, const VECTORS: usize, const FOLDED: bool>(&self, simd: S, out: &mut [f32]) {
        let Region { width, height, .. } = self.region;
        let zeros = [[splat(simd, 0.0); VECTORS]; STRIP_ROWS];
        for strip in 0..height.div_ceil(STRIP_ROWS) {
            for first in (0..width.div_ceil(LANES).min(TILE_VECTORS)).step_by(VECTORS) {
                let mut sums = zeros;
                if FOLDED {
                    for (number, octave) in self.noise.octaves.iter().enumerate() {
                        let values = self.add_terms(simd, self.plan.terms(strip, number..number + 1), first, zeros);
                        for row in 0..STRIP_ROWS {
                            for vector in 0..VECTORS {
                                let folded = wide::fold(self.noise.settings.fractal, values[row][vector]);
                                sums[row][vector] = folded.mul_add(octave.amplitude as f32, sums[row][vector]);
                            }
                        }
                    }
                } else {
                    sums = self.add_terms(simd, self.plan.terms(strip, 0..self.noise.octaves.len()), first, zeros);
                }
                self.store(&sums, strip * STRIP_ROWS, first * LANES, out);
            }
        }
    }

    #[inline(always)]
    fn add_terms<S: Simd, const VECTORS: usize>(
        &self,
        simd: S,
        terms: &[plan::Term],
        first: usize,
        mut sums: Sums<S, VECTORS>,
    ) -> Sums<S, VECTORS> {
        for term in terms {
            let profile = &self.profiles[term.lattice_row].0[first..first + VECTORS];
            for vector in 0..VECTORS {
                let (level, slope) = (profile[vector][0].load(simd), profile[vector][1].load(simd));
                for row in 0..STRIP_ROWS {
                    let [of_level, of_slope] = term.weights[row];
                    sums[row][vector] = slope.mul_add(of_slope, level.mul_add(of_level, sums[row][vector]));
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn store<S: Simd, const VECTORS: usize>(&self, sums: &Sums<S, VECTORS>, top: usize, left: usize, out: &mut [f32]) {
        let Region { width, height, .. } = self.region;
        for row in 0..STRIP_ROWS {
            if top + row < height {
                let out = &mut out[(top + row) * self.stride..][..width];
                for vector in 0..VECTORS {
                    if let Some(out) = out.get_mut(left + vector * LANES..) {
                        store(sums[row][vector].to_array(), out);
                    }
                }
            }
        }
    }
}
