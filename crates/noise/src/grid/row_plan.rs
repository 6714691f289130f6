//! Where each pixel row lies in each octave's lattice.

use super::Chunk;
use crate::{
    Noise, Octave,
    full_index::{self, Wrapping},
    geometry::Axis,
    simd::{LANES, SimdBase, Words, has_wide_registers, vectorized},
    wide,
};

/// The largest number of pixel rows in a strip.
pub const MAX_STRIP_ROWS: usize = 4;

/// Where one pixel row lies in one octave's lattice.
#[derive(Debug, Clone, Copy, Default)]
pub struct Crossing {
    /// The number of the lattice row above the pixel row. The lattice row below has the next number.
    pub above: usize,
    /// The pixel row's fraction of its cell, the fade of that fraction, and the product of the two.
    pub weights: [f32; 3],
}

/// The crossings and strips of a band. They are the same for every chunk of the band, so a plan is kept until its
/// rows or its octaves change.
#[derive(Default)]
pub struct RowPlan {
    /// What the plan was made for: the y axis, the top row, the height, and whether indices are full.
    planned_for: Option<(Axis, isize, usize, bool)>,
    octaves: Vec<Octave>,
    /// The indices of the lattice rows that the band needs, for each octave. [`Crossing::above`] numbers these rows
    /// consecutively, across all the octaves.
    pub lattice_rows: Vec<Vec<u32>>,
    /// The crossing of every pixel row with every octave, row by row.
    pub crossings: Vec<Crossing>,
    /// The heights of the strips. Within a strip, no octave changes its cell.
    pub strips: Vec<usize>,
}

impl RowPlan {
    /// Recomputes the plan, unless it already fits this noise and these rows.
    pub fn update(&mut self, noise: &Noise, chunk: &Chunk) {
        let wanted = Some((*chunk.y, chunk.region.top, chunk.region.height, noise.has_full_indices));
        if self.planned_for != wanted || self.octaves != noise.octaves {
            self.planned_for = wanted;
            self.octaves.clone_from(&noise.octaves);
            self.find_crossings(chunk, noise.has_full_indices);
            self.find_strips();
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
                    let ys = std::array::from_fn(|lane| chunk.y.at((top + lane as isize) as f64));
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
                    self.crossings[(first + lane) * count + number] =
                        Crossing { above: earlier_rows + rows.len() - 2, weights };
                }
            }
            earlier_rows += rows.len();
        }
    }

    fn find_strips(&mut self) {
        // With narrow registers, the sums of a full strip don't fit in the registers.
        let max_rows = if vectorized!(simd => has_wide_registers(simd)) { MAX_STRIP_ROWS } else { 2 };
        self.strips.clear();
        let mut previous_row: &[Crossing] = &[];
        for row in self.crossings.chunks(self.octaves.len()) {
            let has_same_cells = row.iter().zip(previous_row).all(|(a, b)| a.above == b.above);
            match self.strips.last_mut() {
                Some(height) if has_same_cells && *height < max_rows => *height += 1,
                _ => self.strips.push(1),
            }
            previous_row = row;
        }
    }
}
