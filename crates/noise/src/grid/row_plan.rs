//! Where each pixel row lies in each octave's lattice.

use alloc::{borrow::ToOwned, vec::Vec};

use super::Chunk;
use crate::{
    Noise, Octave,
    full_index::{self, Wrapping},
    geometry::Axis,
    plain::fade_slope,
    simd::{LANES, SimdBase, Words, vectorized},
    wide,
};

/// The largest number of pixel rows in a strip.
pub const MAX_STRIP_ROWS: usize = 8;

/// Where one pixel row lies in one octave's lattice.
#[derive(Debug, Clone, Copy, Default)]
struct Crossing {
    /// The number of the lattice row above the pixel row, counted from 1. The row below has the next number.
    above: usize,
    /// The pixel row's fraction of its cell, the fade of that fraction, and the product of the two.
    weights: [f32; 3],
}

/// The [`Crossing`]s of the rows of one strip with one octave, which all have the same lattice row above them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Step {
    pub above: usize,
    pub weights: [[f32; 3]; MAX_STRIP_ROWS],
}

/// The crossings and strips of a band. They are the same for every chunk of the band, so a plan is kept until its
/// rows or its octaves change.
#[derive(Default)]
pub struct RowPlan {
    /// What the plan was made for: the y axis, the top row, the height, whether indices are full, and the most rows in a strip.
    planned_for: Option<(Axis, isize, usize, bool, usize)>,
    octaves: Vec<Octave>,
    /// The indices of the lattice rows that the band needs, for each octave. [`Crossing::above`] numbers these rows
    /// consecutively, across all the octaves.
    pub lattice_rows: Vec<Vec<u32>>,
    pub lattice_row_count: usize,
    /// The crossing of every pixel row with every octave, octave by octave.
    crossings: Vec<Crossing>,
    /// The heights of the strips. Within a strip, no octave changes its cell.
    pub strips: Vec<usize>,
    /// The step of every strip with every octave, strip by strip.
    pub steps: Vec<Step>,
    /// The same steps with their weights' derivatives along y, or nothing until those are asked for.
    pub slope_steps: Vec<Step>,
}

impl RowPlan {
    /// Recomputes the plan, unless it already fits this noise and these rows.
    pub fn update(&mut self, noise: &Noise, chunk: &Chunk, max_rows: usize) {
        let wanted = Some((*chunk.y, chunk.region.top, chunk.region.height, noise.has_full_indices, max_rows));
        if self.planned_for != wanted || *self.octaves != *noise.octaves {
            self.planned_for = wanted;
            noise.octaves[..].clone_into(&mut self.octaves);
            self.find_crossings(chunk, noise.has_full_indices);
            self.find_strips(chunk.region.height, max_rows);
            self.slope_steps.clear();
        }
    }

    fn find_crossings(&mut self, chunk: &Chunk, has_full_indices: bool) {
        let count = self.octaves.len();
        self.crossings.resize(count * chunk.region.height, Crossing::default());
        self.lattice_rows.resize(count, Vec::new());
        let mut earlier_rows = 0;
        for (number, (octave, rows)) in self.octaves.iter().zip(&mut self.lattice_rows).enumerate() {
            rows.clear();
            for first in (0..chunk.region.height).step_by(LANES) {
                let ([aboves, belows], fractions, fades) = vectorized!(simd => {
                    let top = chunk.region.top + first as isize;
                    let mut ys = [0.0; LANES];
                    for lane in 0..LANES {
                        ys[lane] = chunk.y.at((top as i32 + lane as i32).into());
                    }
                    let (positions, indices) = if has_full_indices {
                        let positions = full_index::locate_untwisted(simd, &ys, &octave.scales[1], false);
                        let next = Wrapping::of(octave).add_wrapped(1, positions.cells, Words::splat(simd, 1));
                        (positions, [positions.cells, next])
                    } else {
                        let positions = wide::locate(simd, &ys, &octave.scales[1]);
                        (positions, [positions.cells & 255, (positions.cells >> 8) & 255])
                    };
                    (
                        [indices[0].to_array(), indices[1].to_array()],
                        positions.fraction.to_array(),
                        wide::fade(positions.fraction).to_array(),
                    )
                });
                for lane in 0..LANES.min(chunk.region.height - first) {
                    let [above, below] = [aboves[lane], belows[lane]];
                    if rows.last_chunk() != Some(&[above, below]) {
                        if rows.last() != Some(&above) {
                            rows.push(above);
                        }
                        rows.push(below);
                    }
                    let weights = [fractions[lane], fades[lane], fractions[lane] * fades[lane]];
                    self.crossings[number * chunk.region.height + first + lane] =
                        Crossing { above: earlier_rows + rows.len() - 1, weights };
                }
            }
            earlier_rows += rows.len();
        }
        self.lattice_row_count = earlier_rows;
    }

    fn find_strips(&mut self, height: usize, max_rows: usize) {
        self.strips.clear();
        self.steps.clear();
        let mut top = 0;
        while top < height {
            let mut rows = max_rows.min(height - top);
            for first in (top..self.crossings.len()).step_by(height) {
                let crossings = &self.crossings[first..first + rows];
                rows = crossings.iter().take_while(|crossing| crossing.above == crossings[0].above).count();
            }
            for first in (top..self.crossings.len()).step_by(height) {
                let crossings = &self.crossings[first..first + rows];
                let step = self.steps.push_mut(Step { above: crossings[0].above, ..Step::default() });
                for (weights, crossing) in step.weights.iter_mut().zip(crossings) {
                    *weights = crossing.weights;
                }
            }
            self.strips.push(rows);
            top += rows;
        }
    }

    /// Computes [`Self::slope_steps`], unless they are there already.
    pub fn find_slope_steps(&mut self) {
        if !self.slope_steps.is_empty() {
            return;
        }
        self.slope_steps.extend(self.steps.iter().zip(self.octaves.iter().cycle()).map(|(step, octave)| {
            let frequency = octave.scales[1].frequency as f32;
            let weights = step.weights.map(|[fraction, faded, _]| {
                let fading = fade_slope(fraction.into()) as f32;
                [frequency, fading * frequency, (faded + fraction * fading) * frequency]
            });
            Step { above: step.above, weights }
        }));
    }
}
