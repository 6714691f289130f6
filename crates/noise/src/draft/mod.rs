//! Drafts: nearly exact values for a picture in motion, for much less work.
//!
//! Most octaves are smooth at the scale of a pixel, so they can be sampled at every few pixels, the *nodes*, and
//! interpolated in between. A picture is cut into small *pieces*. In each piece, an octave is sampled on the sparsest
//! nodes on which it proves smooth enough. Only the finest octaves are sampled at every pixel.
//!
//! An octave's *roughness* is its largest fourth difference over the nodes, from which the error of a cubic is
//! estimated.
//!
//! Most warped textures have an even quicker method, in [`warped_grid`].

mod nodes;
mod piece;
mod warped_grid;

use std::cell::Cell;

use glam::DVec3;

use crate::{
    Fractal, Noise, Octave, PointBlock, Shape,
    geometry::{PlaneGrid, Region, Size},
    simd::vectorized,
};
use nodes::{COLUMNS, MAX_ROWS, Nodes, ROWS_PER_BLOCK, STEPS};
use piece::Piece;
use warped_grid::SliceScratch;

/// The largest error of a cubic through four nodes, as a multiple of the values' fourth difference.
const CUBIC_ERROR: f32 = 3.0 / 128.0;
/// The roughness below which an octave's interpolated slopes are right to about a tenth.
const MAX_ROUGHNESS_FOR_SLOPES: f32 = 0.8;
/// The fewest samples across a cell at which an octave is still drawn as itself, and not as a false coarser pattern.
const MIN_SAMPLES_PER_CELL: f64 = 1.15;

/// How inexact a draft may be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    /// The largest error that one octave may add to a value.
    pub value: f32,
    /// Whether slopes must be about right too. Relief shows a fine octave as plainly as a coarse one, however faint.
    pub keeps_slopes: bool,
    /// Whether the values will be enlarged. An octave that is too fine for them is then left out, because it would only
    /// add errors.
    pub is_enlarged: bool,
}

/// A rectangle of pixels to draft, and the noise points that they show.
pub struct Sheet<'a> {
    /// The size in pixels. The width is at most [`PointBlock::CAPACITY`].
    pub size: Size,
    /// Puts the points of a row into a block.
    pub load_row: &'a dyn Fn(usize, &mut PointBlock),
    /// The same points as a grid, if they form one.
    pub grid: Option<PlaneGrid>,
    /// Says whether a region is needed. A region that is not may be given any values.
    pub is_needed: &'a dyn Fn(Region) -> bool,
}

/// The most values in a band.
const BAND_LENGTH: usize = MAX_ROWS * PointBlock::CAPACITY;

/// Memory that one thread reuses. A piece's blocks and values are in rows of [`COLUMNS`].
#[derive(Default)]
struct Scratch {
    /// The points of each piece of the current band.
    pieces: Vec<Vec<PointBlock>>,
    /// The points of the current piece, after the warp.
    warped: Vec<PointBlock>,
    /// The warp noise of each warped axis over the entire band, in rows of [`PointBlock::CAPACITY`]. Each axis
    /// takes [`BAND_LENGTH`] values. It is empty if the sheet is not a grid.
    band_pushes: Vec<f32>,
    values: Vec<f32>,
    nodes: [Nodes; STEPS.len()],
    slice: SliceScratch,
}

#[doc(hidden)]
impl Noise {
    /// Writes nearly what [`Self::fill_block`] would for each row of a sheet. The rows of `out` are `stride` apart.
    pub fn fill_draft(&self, sheet: &Sheet, tolerance: Tolerance, out: &mut [f32], stride: usize) {
        thread_local! {
            static SCRATCH: Cell<Option<Scratch>> = Cell::default();
        }
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let used_slice = match &sheet.grid {
            Some(grid) => self.draft_slice(grid, tolerance, &mut scratch.slice, out, stride),
            None => false,
        };
        if used_slice {
            self.shape_rows(sheet, out, stride);
        } else {
            self.draft_pieces(sheet, tolerance, &mut scratch, out, stride);
        }
        SCRATCH.set(Some(scratch));
    }

    /// Shapes the sums that are in `out`.
    fn shape_rows(&self, sheet: &Sheet, out: &mut [f32], stride: usize) {
        if !self.is_shaped() {
            return;
        }
        let mut block = PointBlock::default();
        for row in 0..sheet.size.height {
            (sheet.load_row)(row, &mut block);
            self.shape(&block, &mut [&mut out[row * stride..][..sheet.size.width]]);
        }
    }

    /// Cuts a sheet into bands of about equal height, and each band into pieces, and drafts the pieces.
    fn draft_pieces(&self, sheet: &Sheet, tolerance: Tolerance, scratch: &mut Scratch, out: &mut [f32], stride: usize) {
        let full = sheet.size.full_region();
        let rows = full.height.div_ceil(full.height.div_ceil(MAX_ROWS));
        for band in (0..full.height).step_by(rows).map(|top| full.rows(top, rows)) {
            cut_into_pieces(sheet, band, &mut scratch.pieces);
            self.warp_band(sheet.grid, band, &mut scratch.band_pushes);
            for (number, left) in (0..band.width).step_by(COLUMNS).enumerate() {
                let piece = band.columns(left, COLUMNS);
                scratch.values.clear();
                scratch.values.resize(COLUMNS * piece.height, 0.0);
                if (sheet.is_needed)(piece) {
                    self.draft_piece(number, &Piece::new(piece, sheet.is_needed), tolerance, scratch);
                }
                for (row, values) in (piece.top as usize..).zip(scratch.values.chunks(COLUMNS)) {
                    out[row * stride + left..][..piece.width].copy_from_slice(&values[..piece.width]);
                }
            }
        }
    }

    /// Samples the warp noises over a band, if it is a grid. The grid kernel does that quicker than any draft.
    fn warp_band(&self, grid: Option<PlaneGrid>, band: Region, pushes: &mut Vec<f32>) {
        let Some(grid) = grid else {
            pushes.clear();
            return;
        };
        let grid = PlaneGrid { region: grid.region.rows(band.top as usize, band.height), ..grid };
        pushes.resize(self.warp_noises.len() * BAND_LENGTH, 0.0);
        for (warp_noise, pushes) in self.warp_noises.iter().zip(pushes.chunks_mut(BAND_LENGTH)) {
            warp_noise.fill_plane(&grid, pushes, PointBlock::CAPACITY);
        }
    }

    /// Drafts piece `number` of the current band into `scratch.values`: warps it, sums its octaves and shapes the sums.
    fn draft_piece(&self, number: usize, piece: &Piece, tolerance: Tolerance, scratch: &mut Scratch) {
        let Scratch { pieces, warped, band_pushes, values, nodes, .. } = scratch;
        let size = piece.size;
        let points = &pieces[number][..size.height.div_ceil(ROWS_PER_BLOCK)];
        let tolerance = Tolerance { value: tolerance.value / self.steepness_of_shaping(), ..tolerance };
        let octaves = if tolerance.is_enlarged { self.resolved_octaves(points, size) } else { &self.octaves };
        if self.warp_noises.is_empty() {
            self.draft_octaves(octaves, points, piece, tolerance, nodes, values);
        } else {
            warped.resize_with(MAX_ROWS.div_ceil(ROWS_PER_BLOCK), PointBlock::default);
            let tolerance_of_warp = Tolerance {
                value: tolerance.value / self.steepness_of_warp(tolerance),
                keeps_slopes: false,
                is_enlarged: false,
            };
            for axis in 0..3 {
                match (self.warp_noises.get(axis), band_pushes.chunks(BAND_LENGTH).nth(axis)) {
                    (_, Some(pushes)) => {
                        for (values, row) in values.chunks_mut(COLUMNS).zip(pushes.chunks(PointBlock::CAPACITY)) {
                            values.copy_from_slice(&row[number * COLUMNS..][..COLUMNS]);
                        }
                    }
                    (Some(warp_noise), None) => {
                        warp_noise.draft_octaves(&warp_noise.octaves, points, piece, tolerance_of_warp, nodes, values);
                    }
                    (None, None) => values.fill(0.0),
                }
                vectorized!(_simd => {
                    for ((block, from), pushes) in
                        warped.iter_mut().zip(points).zip(values.chunks(PointBlock::CAPACITY))
                    {
                        block.take_pushed(from, axis, self.settings.warp, pushes);
                    }
                });
            }
            self.draft_octaves(octaves, warped, piece, tolerance, nodes, values);
        }
        for (block, values) in points.iter().zip(values.chunks_mut(PointBlock::CAPACITY)) {
            self.shape(block, &mut [values]);
        }
    }

    /// Returns the octaves that the points of a piece are dense enough for. An octave can be left out only if its mean
    /// is 0, so a fractal that folds them keeps them all.
    fn resolved_octaves(&self, points: &[PointBlock], size: Size) -> &[Octave] {
        if self.settings.fractal != Fractal::Fbm || !self.settings.basis.traits().is_smooth || size.width < 2 {
            return &self.octaves;
        }
        let middle = size.width / 2;
        let [left, right] = [middle - 1, middle].map(|column| DVec3::from(points[points.len() / 2].get(column)));
        let is_resolved = |octave: &&Octave| {
            let cells_per_sample = (right - left) * DVec3::from(octave.scales.map(|scale| scale.frequency));
            cells_per_sample.length() * MIN_SAMPLES_PER_CELL <= 1.0
        };
        &self.octaves[..self.octaves.iter().take_while(is_resolved).count().max(1)]
    }

    /// Estimates the factor by which shaping magnifies an error in the sum.
    fn steepness_of_shaping(&self) -> f32 {
        let settings = &self.settings;
        let pattern = match settings.shape {
            Shape::None => 1.0,
            Shape::Marble | Shape::Wood => 5.0 * settings.repeats,
            Shape::Terraces => 3.0,
        };
        let equalizing = if settings.equalize { 3.0 } else { 1.0 };
        (pattern * equalizing * settings.power.max(1.0)) as f32
    }

    /// Estimates the factor by which an error in a warp noise is magnified in the sum.
    fn steepness_of_warp(&self, tolerance: Tolerance) -> f32 {
        let slope = |octave: &Octave| octave.amplitude * octave.scales[0].frequency.max(octave.scales[1].frequency);
        let total_slope = self.octaves.iter().map(|octave| slope(octave).powi(2)).sum::<f64>().sqrt();
        let margin = if tolerance.keeps_slopes { 4.0 } else { 1.0 };
        (self.settings.warp * total_slope * self.steepness_of_fold() * margin) as f32
    }

    /// Estimates the factor by which the fractal's fold magnifies an error in an octave.
    fn steepness_of_fold(&self) -> f64 {
        match self.settings.fractal {
            Fractal::Fbm | Fractal::Worn => 1.0,
            Fractal::Billow => 2.0,
            Fractal::Ridged => 3.0,
        }
    }

    /// Writes the sum of `octaves` over a piece. It starts with the coarsest octave on the sparsest nodes, and moves
    /// to denser nodes whenever an octave is too rough.
    fn draft_octaves(
        &self,
        octaves: &[Octave],
        points: &[PointBlock],
        piece: &Piece,
        tolerance: Tolerance,
        nodes: &mut [Nodes],
        sums: &mut [f32],
    ) {
        let size = piece.size;
        sums.fill(0.0);
        let mut remaining = octaves;
        // An estimate of the next octave's roughness, on nodes one pixel apart.
        let mut expected_roughness = 0.0;
        let is_smooth = self.settings.basis.traits().is_smooth;
        for (nodes, step) in nodes.iter_mut().zip(STEPS).filter(|(_, step)| is_smooth && Nodes::fit(size, *step)) {
            nodes.forget_points();
            // A fourth difference grows with the fourth power of the step.
            let step_factor = (step as f32).powi(4);
            while let [octave, finer @ ..] = remaining {
                let max_roughness = self.max_roughness(octave, tolerance);
                if expected_roughness * step_factor > 1.5 * max_roughness {
                    break;
                }
                let alone = [Octave { amplitude: 1.0, ..*octave }];
                let roughness =
                    nodes.read(points, size, step, |block, out| self.sum_of(&alone, Fractal::Fbm, block, &mut [out]));
                expected_roughness = roughness / step_factor;
                if roughness > max_roughness {
                    break;
                }
                self.add_octave(octave, nodes, sums);
                expected_roughness *= (self.settings.lacunarity as f32).powi(3);
                remaining = finer;
            }
            nodes.interpolate_sum(sums);
        }
        if !remaining.is_empty() {
            piece.add_exactly(points, sums, |block, out| {
                self.sum_of(remaining, self.settings.fractal, block, &mut [out]);
            });
        }
    }

    /// Returns the largest roughness at which an octave may still be interpolated.
    fn max_roughness(&self, octave: &Octave, tolerance: Tolerance) -> f32 {
        let for_values = tolerance.value / (CUBIC_ERROR * (octave.amplitude * self.steepness_of_fold()) as f32);
        // Beyond a roughness of 4, the nodes are too sparse to show how rough the octave really is.
        for_values.min(if tolerance.keeps_slopes { MAX_ROUGHNESS_FOR_SLOPES } else { 4.0 })
    }

    /// Adds the octave that was just read. Plain octaves are summed at the nodes, to be interpolated together. A fold
    /// makes creases, so a folded octave is interpolated first and folded afterward.
    fn add_octave(&self, octave: &Octave, nodes: &mut Nodes, sums: &mut [f32]) {
        match self.settings.fractal {
            Fractal::Fbm => nodes.add_to_sum(octave.amplitude as f32),
            fractal => nodes.interpolate_values(fractal, octave.amplitude as f32, sums),
        }
    }
}

/// Loads a band's points into its pieces. Columns beyond the sheet's edge repeat its last column.
fn cut_into_pieces(sheet: &Sheet, band: Region, pieces: &mut Vec<Vec<PointBlock>>) {
    let count = band.width.div_ceil(COLUMNS);
    pieces.resize_with(pieces.len().max(count), || vec![PointBlock::default(); MAX_ROWS.div_ceil(ROWS_PER_BLOCK)]);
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
