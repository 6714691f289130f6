//! Values for a picture in motion: nearly the exact ones, for much less work.
//!
//! Most octaves are smooth at the scale of a pixel. A picture is cut into small pieces. In each, an octave is read on
//! the coarsest lattice of pixels that it proves smooth on, and interpolated. Only the finest are read at every pixel.
//! Most warped textures have a quicker way yet, in [`slice`].

mod nodes;
mod slice;

use std::cell::Cell;

use nodes::{COLUMNS, MOST_ROWS, Nodes, ROWS_PER_BLOCK, STEPS};
use slice::Slice;

use super::{Fractal, Noise, Octave, PointBlock, Shape};
use crate::{
    geometry::{Grid, Region, Size},
    simd::vectorized,
};

/// The largest error of a cubic through four nodes, over the values' fourth difference.
const CUBIC_ERROR: f32 = 3.0 / 128.0;
/// An octave whose fourth differences stay below this has its slopes right to about a twentieth.
const ROUGHEST_FOR_SLOPES: f32 = 0.13;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    /// How far one octave may put a value off, at worst.
    pub value: f32,
    /// Relief shows a fine octave as plainly as a coarse one, however faint it is.
    pub keeps_slopes: bool,
}

/// Pixels, and the points under them.
pub struct Sheet<'a> {
    /// At most a block wide.
    pub size: Size,
    /// Puts the points of a row into a block.
    pub load_row: &'a dyn Fn(usize, &mut PointBlock),
    /// The grid that those points are, if they are one.
    pub grid: Option<Grid>,
    /// The values of a part that is not needed may be anything.
    pub is_needed: &'a dyn Fn(Region) -> bool,
}

/// Memory that one thread reuses. A piece's blocks and values are in rows of [`COLUMNS`].
#[derive(Default)]
struct Scratch {
    pieces: Vec<Vec<PointBlock>>,
    warped: Vec<PointBlock>,
    /// For each warped axis, the pushes over a whole band of a grid, in rows of a block's length. Empty off a grid.
    band_pushes: Vec<Vec<f32>>,
    values: Vec<f32>,
    nodes: [Nodes; STEPS.len()],
    slice: Slice,
}

impl Noise {
    /// Nearly what [`Self::fill_block`] gives for each row. The rows of `out` are `stride` apart.
    pub fn fill_draft(&self, sheet: &Sheet, tolerance: Tolerance, out: &mut [f32], stride: usize) {
        thread_local! {
            static SCRATCH: Cell<Scratch> = Cell::default();
        }
        let mut scratch = SCRATCH.take();
        if sheet.grid.is_some_and(|grid| self.draft_slice(&grid, tolerance, &mut scratch.slice, out, stride)) {
            self.shape_rows(sheet, out, stride);
        } else {
            self.draft_pieces(sheet, tolerance, &mut scratch, out, stride);
        }
        SCRATCH.set(scratch);
    }

    fn shape_rows(&self, sheet: &Sheet, out: &mut [f32], stride: usize) {
        let mut block = PointBlock::default();
        for row in (0..sheet.size.height).filter(|_| self.is_shaped()) {
            (sheet.load_row)(row, &mut block);
            self.shape(&block, &mut out[row * stride..][..sheet.size.width]);
        }
    }

    fn draft_pieces(&self, sheet: &Sheet, tolerance: Tolerance, scratch: &mut Scratch, out: &mut [f32], stride: usize) {
        let whole = sheet.size.whole();
        let rows = whole.height.div_ceil(whole.height.div_ceil(MOST_ROWS));
        for band in (0..whole.height).step_by(rows).map(|top| whole.rows(top, rows)) {
            cut_into_pieces(sheet, band, &mut scratch.pieces);
            self.warp_band(sheet.grid, band, &mut scratch.band_pushes);
            for (number, left) in (0..band.width).step_by(COLUMNS).enumerate() {
                let piece = band.columns(left, COLUMNS);
                scratch.values.clear();
                scratch.values.resize(COLUMNS * piece.height, 0.0);
                if (sheet.is_needed)(piece) {
                    self.draft_piece(number, piece.size(), tolerance, scratch);
                }
                for (row, values) in (piece.top as usize..).zip(scratch.values.chunks(COLUMNS)) {
                    out[row * stride + left..][..piece.width].copy_from_slice(&values[..piece.width]);
                }
            }
        }
    }

    /// On a grid the warp has a kernel of its own, which is quicker than any draft of it.
    fn warp_band(&self, grid: Option<Grid>, band: Region, pushes: &mut Vec<Vec<f32>>) {
        let Some(grid) = grid else { return pushes.clear() };
        let grid = Grid { region: grid.region.rows(band.top as usize, band.height), ..grid };
        pushes.resize_with(self.warp_noises.len(), || vec![0.0; MOST_ROWS * PointBlock::CAPACITY]);
        for (warp_noise, pushes) in self.warp_noises.iter().zip(pushes) {
            warp_noise.fill_grid(&grid, pushes, PointBlock::CAPACITY);
        }
    }

    fn draft_piece(&self, number: usize, size: Size, tolerance: Tolerance, scratch: &mut Scratch) {
        let Scratch { pieces, warped, band_pushes, values, nodes, .. } = scratch;
        let points = &pieces[number][..size.height.div_ceil(ROWS_PER_BLOCK)];
        let tolerance = Tolerance { value: tolerance.value / self.steepness_of_shaping(), ..tolerance };
        if self.warp_noises.is_empty() {
            self.draft_octaves(points, size, tolerance, nodes, values);
        } else {
            warped.resize_with(MOST_ROWS.div_ceil(ROWS_PER_BLOCK), PointBlock::default);
            let tolerance_of_warp =
                Tolerance { value: tolerance.value / self.steepness_of_warp(tolerance), keeps_slopes: false };
            for axis in 0..3 {
                match (self.warp_noises.get(axis), band_pushes.get(axis)) {
                    (_, Some(pushes)) => {
                        for (values, row) in values.chunks_mut(COLUMNS).zip(pushes.chunks(PointBlock::CAPACITY)) {
                            values.copy_from_slice(&row[number * COLUMNS..][..COLUMNS]);
                        }
                    }
                    (Some(warp_noise), None) => {
                        warp_noise.draft_octaves(points, size, tolerance_of_warp, nodes, values);
                    }
                    (None, None) => values.fill(0.0),
                }
                vectorized!(_simd => for ((block, from), pushes) in warped.iter_mut().zip(points).zip(values.chunks(PointBlock::CAPACITY)) {
                    block.take_pushed(from, axis, self.settings.warp, pushes);
                });
            }
            self.draft_octaves(warped, size, tolerance, nodes, values);
        }
        for (block, values) in points.iter().zip(values.chunks_mut(PointBlock::CAPACITY)) {
            self.shape(block, values);
        }
    }

    /// About how many times an error in the sum shows in the value.
    fn steepness_of_shaping(&self) -> f32 {
        let settings = &self.settings;
        let pattern = match settings.shape {
            Shape::None => 1.0,
            Shape::Marble | Shape::Wood => 5.0 * settings.repeats,
            Shape::Terraces => 3.0,
        };
        (pattern * if settings.equalize { 3.0 } else { 1.0 } * settings.power.max(1.0)) as f32
    }

    /// The same for an error in the warp.
    fn steepness_of_warp(&self, tolerance: Tolerance) -> f32 {
        let slope = |octave: &Octave| octave.amplitude * octave.scales[0].frequency.max(octave.scales[1].frequency);
        let together = self.octaves.iter().map(|octave| slope(octave).powi(2)).sum::<f64>().sqrt();
        (self.settings.warp * together * self.steepness_of_fold() * if tolerance.keeps_slopes { 4.0 } else { 1.0 })
            as f32
    }

    fn steepness_of_fold(&self) -> f64 {
        match self.settings.fractal {
            Fractal::Fbm | Fractal::Worn => 1.0,
            Fractal::Billow => 2.0,
            Fractal::Ridged => 3.0,
        }
    }

    /// The sum of the octaves over a piece.
    fn draft_octaves(
        &self,
        points: &[PointBlock],
        size: Size,
        tolerance: Tolerance,
        nodes: &mut [Nodes],
        sums: &mut [f32],
    ) {
        sums.fill(0.0);
        let mut remaining = &self.octaves[..];
        // A guess at the next octave's roughness, on nodes one pixel apart.
        let mut expected = 0.0;
        let is_smooth = self.settings.basis.is_smooth();
        for (nodes, step) in nodes.iter_mut().zip(STEPS).filter(|(_, step)| is_smooth && Nodes::fit(size, *step)) {
            nodes.forget();
            let widening = (step as f32).powi(4);
            while let [octave, finer @ ..] = remaining {
                let roughest = self.roughest(octave, tolerance);
                if expected * widening > 1.5 * roughest {
                    break;
                }
                let alone = [Octave { amplitude: 1.0, ..*octave }];
                let roughness =
                    nodes.read(points, size, step, |block, out| self.sum_of(&alone, Fractal::Fbm, block, out));
                expected = roughness / widening;
                if roughness > roughest {
                    break;
                }
                self.add_octave(octave, nodes, sums);
                expected *= (self.settings.lacunarity as f32).powi(3);
                remaining = finer;
            }
            nodes.spread_sum(sums);
        }
        self.add_exactly(remaining, points, sums);
    }

    fn roughest(&self, octave: &Octave, tolerance: Tolerance) -> f32 {
        let for_values = tolerance.value / (CUBIC_ERROR * (octave.amplitude * self.steepness_of_fold()) as f32);
        // Beyond this, the nodes are too sparse to show how rough it is.
        for_values.min(if tolerance.keeps_slopes { ROUGHEST_FOR_SLOPES } else { 4.0 })
    }

    /// A fold has creases, and so comes after the interpolation.
    fn add_octave(&self, octave: &Octave, nodes: &mut Nodes, sums: &mut [f32]) {
        match self.settings.fractal {
            Fractal::Fbm => nodes.add_to_sum(octave.amplitude as f32),
            fractal => nodes.spread_values(fractal, octave.amplitude as f32, sums),
        }
    }

    fn add_exactly(&self, octaves: &[Octave], points: &[PointBlock], sums: &mut [f32]) {
        let mut values = [0.0; PointBlock::CAPACITY];
        for (block, sums) in points.iter().zip(sums.chunks_mut(PointBlock::CAPACITY)).filter(|_| !octaves.is_empty()) {
            self.sum_of(octaves, self.settings.fractal, block, &mut values[..sums.len()]);
            vectorized!(_simd => sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum += value));
        }
    }
}

/// Columns beyond the sheet repeat its last.
fn cut_into_pieces(sheet: &Sheet, band: Region, pieces: &mut Vec<Vec<PointBlock>>) {
    let count = band.width.div_ceil(COLUMNS);
    pieces.resize_with(pieces.len().max(count), || vec![PointBlock::default(); MOST_ROWS.div_ceil(ROWS_PER_BLOCK)]);
    let mut loaded = PointBlock::default();
    for row in 0..band.height {
        (sheet.load_row)(band.top as usize + row, &mut loaded);
        for (axis, coordinates) in loaded.axes_mut().into_iter().enumerate() {
            let last = coordinates[band.width - 1];
            coordinates[band.width..count * COLUMNS].fill(last);
            for (piece, coordinates) in pieces[..count].iter_mut().zip(coordinates.as_chunks::<COLUMNS>().0) {
                piece[row / ROWS_PER_BLOCK].axis_mut(axis).as_chunks_mut().0[row % ROWS_PER_BLOCK] = *coordinates;
            }
        }
    }
}
