//! The fast kernel for a grid of samples at one z.
//!
//! At a fixed z, lattice row Y adds to the sample at (x, y) just
//! `weight(y) * (level[x] + slope[x] * (y - Y))`. The arrays `level` and `slope` are built once for
//! each lattice row ([`profiles`]), and the weights once for each pixel row ([`plan`]). A strip of
//! pixel rows is then a small matrix product, summed in registers and written once ([`product`]).
//!
//! A sample's bits do not depend on the region that it is computed in.

mod layers;
mod plan;
mod product;
mod profiles;

use std::cell::RefCell;

use plan::RowPlan;
use product::Product;
use profiles::Profile;

use super::{Noise, PointBlock};
use crate::{
    geometry::{Axis, Grid, Region},
    simd::{LANES, vectorized},
};

/// Columns are taken this many at a time, so that their profiles stay in cache.
pub const CHUNK_WIDTH: usize = PointBlock::CAPACITY;
const CHUNK_VECTORS: usize = CHUNK_WIDTH / LANES;
/// Likewise for rows.
const BAND_ROWS: usize = 128;

/// Memory that one thread reuses from call to call.
#[derive(Default)]
struct GridScratch {
    /// For the noise itself, and for those that warp it.
    plans: [RowPlan; 4],
    profiles: Vec<Profile>,
    displacements: [Vec<f32>; 3],
    block: Box<PointBlock>,
}

/// Part of a grid: its rows, and the coordinates of its columns.
struct Chunk<'a> {
    region: Region,
    columns: &'a [[f64; LANES]; CHUNK_VECTORS],
    y: &'a Axis,
    z: f64,
}

impl Noise {
    /// Fills `out`, whose rows are `stride` apart.
    pub fn fill_grid(&self, grid: &Grid, out: &mut [f32], stride: usize) {
        for_each_chunk(grid, out, stride, |chunk, out, scratch| self.fill_chunk(chunk, out, stride, scratch));
    }

    /// The octaves alone, with no warp and no shaping. Its basis must blend corners.
    pub(super) fn sum_grid(&self, grid: &Grid, out: &mut [f32], stride: usize) {
        for_each_chunk(grid, out, stride, |chunk, out, GridScratch { plans: [plan, ..], profiles, .. }| {
            self.sum_chunk(chunk, plan, profiles, out, stride);
        });
    }

    fn fill_chunk(&self, chunk: &Chunk, out: &mut [f32], stride: usize, scratch: &mut GridScratch) {
        let GridScratch { plans: [own_plan, warp_plans @ ..], profiles, displacements, block } = scratch;
        let is_regular = self.settings.has_grid_kernel();
        if is_regular {
            self.sum_chunk(chunk, own_plan, profiles, out, stride);
            if !self.is_shaped() {
                return;
            }
        }
        for ((warp_noise, plan), displacements) in self.warp_noises.iter().zip(warp_plans).zip(&mut *displacements) {
            displacements.resize(CHUNK_WIDTH * chunk.region.height, 0.0);
            warp_noise.sum_chunk(chunk, plan, profiles, displacements, CHUNK_WIDTH);
        }

        block.axis_mut(2).fill(chunk.z);
        for row in 0..chunk.region.height {
            let out = &mut out[row * stride..][..chunk.region.width];
            let y = chunk.y.at((chunk.region.top + row as isize) as f64);
            let lay_out = |block: &mut PointBlock| {
                block.axis_mut(0).copy_from_slice(chunk.columns.as_flattened());
                block.axis_mut(1).fill(y);
            };
            if !is_regular {
                lay_out(block);
                if self.warp_noises.len() == 3 {
                    block.axis_mut(2).fill(chunk.z);
                }
                vectorized!(_simd => for axis in 0..self.warp_noises.len() {
                    block.push(axis, self.settings.warp, &displacements[axis][row * CHUNK_WIDTH..][..out.len()]);
                });
                self.sum_octaves(block, out);
            }
            if self.is_shaped() {
                lay_out(block);
                self.shape(block, out);
            }
        }
    }

    fn sum_chunk(
        &self,
        chunk: &Chunk,
        plan: &mut RowPlan,
        profiles: &mut Vec<Profile>,
        out: &mut [f32],
        stride: usize,
    ) {
        plan.update(self, chunk);
        profiles::build(self, chunk, plan, profiles);
        Product { noise: self, plan, profiles, width: chunk.region.width, stride }.write(out);
    }
}

fn for_each_chunk(grid: &Grid, out: &mut [f32], stride: usize, fill: impl Fn(&Chunk, &mut [f32], &mut GridScratch)) {
    thread_local! {
        static SCRATCH: RefCell<GridScratch> = RefCell::default();
    }
    let Grid { axes, z, region } = *grid;
    for top in (0..region.height).step_by(BAND_ROWS) {
        for left in (0..region.width).step_by(CHUNK_WIDTH) {
            let region = region.rows(top, BAND_ROWS).columns(left, CHUNK_WIDTH);
            let mut columns = [[0.0; LANES]; CHUNK_VECTORS];
            vectorized!(_simd => for (index, x) in columns.as_flattened_mut().iter_mut().enumerate() {
                *x = axes[0].at((region.left as i32 + index as i32).into());
            });
            let chunk = Chunk { region, columns: &columns, y: &axes[1], z };
            SCRATCH.with_borrow_mut(|scratch| fill(&chunk, &mut out[top * stride + left..], scratch));
        }
    }
}
