//! The fast kernel for a grid of samples, one *slice* of equal z at a time.
//!
//! At a fixed z, lattice row Y adds to the sample at (x, y) just
//! `weight(y) * (level[x] + slope[x] * (y - Y))`. The arrays `level` and `slope` are the row's *profile*. They are
//! built once for each lattice row ([`profiles`]), and the weights once for each pixel row ([`row_plan`]). A *strip* of
//! a few pixel rows is then a small matrix product, summed in registers and written once ([`product`]).
//!
//! A grid is cut into *bands* of rows, and each band into *chunks* of columns. All the slices of a chunk share its
//! [`columns`] and its weights, and the slices between two layers of a lattice share their [`hashes`] and a [`slab`].
//!
//! In a grid of fewer than [`slab::MIN_SLICES`] slices, a sample's bits do not depend on the region that it is computed
//! in. A deeper grid saves work in ways that change the rounding, such as by computing [`boxes`] of samples.

mod box_rows;
mod boxes;
mod columns;
mod corners;
mod hashes;
mod kernel;
mod product;
mod profiles;
mod row_plan;
mod slab;

use alloc::{boxed::Box, vec::Vec};

use crate::{
    Noise, Octave, PointBlock,
    geometry::{Axis, PlaneGrid, Region},
    points::Buffer,
    simd::{LANES, vectorized},
};
use kernel::{Kernel, Workspace};

/// The number of columns in a chunk. It is small enough that their profiles stay in cache.
pub const CHUNK_WIDTH: usize = PointBlock::CAPACITY;
const CHUNK_VECTORS: usize = CHUNK_WIDTH / LANES;
/// The fewest and the most rows in a band. Each band has to locate its columns again.
const BAND_ROWS: [f64; 2] = [32.0, 128.0];
/// The number of lattice rows that a band should cross, so that their profiles stay in cache.
const BAND_LATTICE_ROWS: f64 = 200.0;

/// The slices of a grid, and how their samples are laid out in memory.
pub struct Volume {
    pub axes: [Axis; 3],
    /// The samples of each slice.
    pub region: Region,
    pub slices: usize,
    /// The distance in memory from one row to the next. Slices follow each other without a gap.
    pub stride: usize,
}

impl Volume {
    fn of_plane(&PlaneGrid { axes: [x, y], z, region }: &PlaneGrid, stride: usize) -> Self {
        Self { axes: [x, y, Axis::stepping(z, 0.0)], region, slices: 1, stride }
    }
}

/// Memory that one thread reuses from call to call.
#[derive(Default)]
struct Scratch {
    /// One kernel for the noise itself, and one for each noise that warps it.
    kernels: [Kernel; 4],
    workspace: Workspace,
    /// The values of each warping noise over one slice of a chunk, and then their slopes.
    pushes: [[Vec<f32>; 4]; 3],
    block: PointBlock,
    warped: PointBlock,
}

/// The part of a grid that is computed at once: its region in each slice, and the coordinates of its samples.
struct Chunk<'a> {
    region: Region,
    columns: &'a [[f64; LANES]],
    y: &'a Axis,
    slices: usize,
    z: &'a Axis,
}

impl Noise {
    /// Writes the values at a grid's samples into `out`, whose rows are `stride` apart.
    #[doc(hidden)]
    pub fn fill_plane(&self, grid: &PlaneGrid, out: &mut [f32], stride: usize) {
        self.fill_volume::<1>(&Volume::of_plane(grid, stride), &mut [out]);
    }

    /// Writes only the sum of the octaves, with no warp and no shaping. The basis must be one that blends corners.
    pub(crate) fn sum_grid(&self, grid: &PlaneGrid, out: &mut [f32], stride: usize) {
        self.for_each_chunk(&Volume::of_plane(grid, stride), |chunk, first, scratch| {
            let Scratch { kernels: [kernel, ..], workspace, .. } = scratch;
            kernel.prepare(self, chunk);
            kernel.write(self, grid.z, workspace, &mut [&mut out[first..]], 0, stride);
        });
    }

    /// Writes the values into `out[0]`. If `N` is 4, any further outputs get the slopes along x, y and z.
    pub(crate) fn fill_volume<const N: usize>(&self, volume: &Volume, out: &mut [&mut [f32]]) {
        let has_grid_kernel = self.settings.has_grid_kernel();
        self.for_each_chunk(volume, |chunk, first, scratch| {
            let [kernel, warp_kernels @ ..] = &mut scratch.kernels;
            let slice_stride = volume.region.height * volume.stride;
            let has_boxes = has_grid_kernel && boxes::suit(self, chunk);
            if has_boxes {
                kernel.write_boxes(self, chunk, &mut scratch.workspace, out, first, [volume.stride, slice_stride]);
            } else if has_grid_kernel {
                kernel.prepare(self, chunk);
            }
            for (warp_noise, kernel) in self.warp_noises.iter().zip(warp_kernels) {
                kernel.prepare(warp_noise, chunk);
            }
            for slice in 0..volume.slices {
                let z = volume.axes[2].at(slice as f64);
                let first = first + slice * slice_stride;
                if has_grid_kernel && !has_boxes {
                    scratch.kernels[0].write(self, z, &mut scratch.workspace, out, first, volume.stride);
                }
                if !has_grid_kernel || self.is_shaped() {
                    self.finish_as_points::<N>(chunk, z, scratch, out, first, volume.stride);
                }
            }
        });
    }

    /// Does whatever the grid kernel can't for one slice of a chunk, with as many rows as fit in each block of points.
    fn finish_as_points<const N: usize>(
        &self,
        &Chunk { region, columns, y, .. }: &Chunk,
        z: f64,
        Scratch { kernels: [_, warp_kernels @ ..], workspace, pushes, block, warped }: &mut Scratch,
        out: &mut [&mut [f32]],
        first: usize,
        stride: usize,
    ) {
        let Region { width, height, .. } = region;
        let pushes = &mut pushes[..self.warp_noises.len()];
        for ((warp_noise, kernel), pushes) in self.warp_noises.iter().zip(warp_kernels).zip(&mut *pushes) {
            for part in &mut pushes[..N] {
                part.resize(width * height, 0.0);
            }
            kernel.write(warp_noise, z, workspace, &mut pushes.each_mut().map(Vec::as_mut_slice)[..N], 0, width);
        }

        for row in block.axis_mut(0).chunks_mut(width) {
            row.copy_from_slice(&columns.as_flattened()[..row.len()]);
        }
        block.axis_mut(2).fill(z);
        let mut buffer = Buffer::<N>::default();
        let mut block_pushes = <[Buffer<N>; 3]>::default();
        let rows_per_block = PointBlock::CAPACITY / width;
        for top in (0..height).step_by(rows_per_block) {
            let rows = rows_per_block.min(height - top);
            vectorized!(_simd => for (row, ys) in block.axis_mut(1).chunks_mut(width).enumerate() {
                ys.fill(y.at((region.top + (top + row.min(rows - 1)) as isize) as f64));
            });
            let sums = &mut buffer.outputs(rows * width);
            let start_of = |row: usize| first + (top + row) * stride;
            if self.settings.has_grid_kernel() {
                for (sums, out) in sums.iter_mut().zip(&*out) {
                    for (row, sums) in sums.chunks_mut(width).enumerate() {
                        sums.copy_from_slice(&out[start_of(row)..][..width]);
                    }
                }
            } else if pushes.is_empty() {
                self.sum_octaves(block, sums);
            } else {
                for (buffer, pushes) in block_pushes.iter_mut().zip(&*pushes) {
                    for (buffer, pushes) in buffer.outputs(rows * width).into_iter().zip(pushes) {
                        buffer.copy_from_slice(&pushes[top * width..][..rows * width]);
                    }
                }
                self.sum_warped(block, &block_pushes, warped, sums);
            }
            self.shape(block, sums);
            for (values, out) in sums.iter().zip(&mut *out) {
                for (row, values) in values.chunks(width).enumerate() {
                    out[start_of(row)..][..width].copy_from_slice(values);
                }
            }
        }
    }

    /// Cuts a volume into chunks, and calls `fill` with each one and with the index of its first sample.
    fn for_each_chunk(&self, volume: &Volume, mut fill: impl FnMut(&Chunk, usize, &mut Scratch)) {
        let Volume { axes: [x, y, z], region, slices, stride } = volume;
        // A row of samples needs at most two lattice rows of its own in each octave.
        let lattice_rows = |octave: &Octave| (octave.scales[1].frequency * y.step().abs()).min(2.0);
        let per_row: f64 =
            if self.settings.has_grid_kernel() { self.octaves.iter().map(lattice_rows).sum() } else { 0.0 };
        let band_rows = (BAND_LATTICE_ROWS / per_row).clamp(BAND_ROWS[0], BAND_ROWS[1]) as usize;
        with_scratch(|scratch| {
            for top in (0..region.height).step_by(band_rows) {
                for left in (0..region.width).step_by(CHUNK_WIDTH) {
                    let region = region.rows(top, band_rows).columns(left, CHUNK_WIDTH);
                    let columns = &mut [[0.0; LANES]; CHUNK_VECTORS][..region.width.div_ceil(LANES)];
                    vectorized!(_simd => for (index, column) in columns.as_flattened_mut().iter_mut().enumerate() {
                        *column = x.at((region.left as i32 + index as i32).into());
                    });
                    fill(&Chunk { region, columns, y, slices: *slices, z }, top * stride + left, scratch);
                }
            }
        });
    }
}

/// Lends this thread's scratch memory to `work`. Without `std`, each call allocates its own.
fn with_scratch(work: impl FnOnce(&mut Scratch)) {
    cfg_select! {
        feature = "std" => {
            thread_local! {
                static SCRATCH: core::cell::RefCell<Box<Scratch>> = core::cell::RefCell::default();
            }
            SCRATCH.with_borrow_mut(|scratch| work(scratch));
        }
        _ => {
            work(&mut Box::default());
        }
    }
}
