//! The fast kernel for a grid of samples at one z.
//!
//! At a fixed z, lattice row Y adds to the sample at (x, y) just
//! `weight(y) * (level[x] + slope[x] * (y - Y))`. The arrays `level` and `slope` are the row's *profile*. They are
//! built once for each lattice row ([`profiles`]), and the weights once for each pixel row ([`plan`]). A *strip* of a
//! few pixel rows is then a small matrix product, summed in registers and written once ([`product`]).
//!
//! A grid is cut into *bands* of rows, and each band into *chunks* of columns.
//!
//! A sample's bits do not depend on the region that it is computed in.

mod full_index;
mod product;
mod profiles;
mod row_plan;

use std::cell::RefCell;

use crate::{
    Noise, PointBlock,
    geometry::{Axis, Grid, Region},
    simd::{LANES, vectorized},
};
use product::Product;
use profiles::Profile;
use row_plan::RowPlan;

/// The number of columns in a chunk. It is small enough that their profiles stay in cache.
pub const CHUNK_WIDTH: usize = PointBlock::CAPACITY;
const CHUNK_VECTORS: usize = CHUNK_WIDTH / LANES;
/// The number of rows in a band, which is limited for the same reason as [`CHUNK_WIDTH`].
const BAND_ROWS: usize = 128;

/// Memory that one thread reuses from call to call.
#[derive(Default)]
struct GridScratch {
    /// One plan for the noise itself, and one for each noise that warps it.
    plans: [RowPlan; 4],
    profiles: Vec<Profile>,
    displacements: [Vec<f32>; 3],
    block: Box<PointBlock>,
}

/// The part of a grid that is computed at once: its region, and the coordinates of its samples.
struct Chunk<'a> {
    region: Region,
    columns: &'a [[f64; LANES]; CHUNK_VECTORS],
    y: &'a Axis,
    z: f64,
}

impl Noise {
    /// Writes the values at a grid's samples into `out`, whose rows are `stride` apart.
    pub fn fill_grid(&self, grid: &Grid, out: &mut [f32], stride: usize) {
        for_each_chunk(grid, out, stride, |chunk, out, scratch| self.fill_chunk(chunk, out, stride, scratch));
    }

    /// Writes only the sum of the octaves, with no warp and no shaping. The basis must be one that blends corners.
    pub(super) fn sum_grid(&self, grid: &Grid, out: &mut [f32], stride: usize) {
        for_each_chunk(grid, out, stride, |chunk, out, GridScratch { plans: [plan, ..], profiles, .. }| {
            self.sum_chunk(chunk, plan, profiles, out, stride);
        });
    }

    /// Writes the values of one chunk. If the grid kernel can't sum the octaves, each row goes to the point kernel.
    fn fill_chunk(&self, chunk: &Chunk, out: &mut [f32], stride: usize, scratch: &mut GridScratch) {
        let GridScratch { plans: [own_plan, warp_plans @ ..], profiles, displacements, block } = scratch;
        let has_grid_kernel = self.settings.has_grid_kernel();
        if has_grid_kernel {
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
            let load_row = |block: &mut PointBlock| {
                block.axis_mut(0).copy_from_slice(chunk.columns.as_flattened());
                block.axis_mut(1).fill(y);
            };
            if !has_grid_kernel {
                load_row(block);
                if self.warp_noises.len() == 3 {
                    block.axis_mut(2).fill(chunk.z);
                }
                vectorized!(_simd => for axis in 0..self.warp_noises.len() {
                    block.push(axis, self.settings.warp, &displacements[axis][row * CHUNK_WIDTH..][..out.len()]);
                });
                self.sum_octaves(block, out);
            }
            if self.is_shaped() {
                load_row(block);
                self.shape(block, out);
            }
        }
    }

    /// Writes the sum of the octaves over one chunk. This is the grid kernel itself.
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

/// Cuts a grid into chunks, and calls `fill` with each one and with `out` from that chunk's first sample on.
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
