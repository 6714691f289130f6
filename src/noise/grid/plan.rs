//! Where each pixel row lies in each octave's lattice.

use super::Chunk;
use crate::{
    geometry::Axis,
    noise::{
        Noise, Octave,
        whole::{self, Wrapping},
        wide,
    },
    simd::{LANES, SimdBase, Words, has_wide_registers, vectorized},
};

pub const MOST_STRIP_ROWS: usize = 4;

#[derive(Debug, Clone, Copy, Default)]
pub struct Crossing {
    /// The lattice row above it. The one below is the next.
    pub above: usize,
    /// Its fraction of the cell, that fraction's fade, and the product of the two.
    pub weights: [f32; 3],
}

/// The same for every chunk of a band, so it is kept until its rows or its octaves change.
#[derive(Default)]
pub struct RowPlan {
    planned: Option<(Axis, isize, usize, bool)>,
    octaves: Vec<Octave>,
    /// For each octave, the indices of its lattice rows. They are numbered straight through.
    pub lattice_rows: Vec<Vec<u32>>,
    /// For each pixel row, one for each octave.
    pub crossings: Vec<Crossing>,
    /// The heights of the strips. Within a strip, no octave changes its cell.
    pub strips: Vec<usize>,
}

impl RowPlan {
    pub fn update(&mut self, noise: &Noise, chunk: &Chunk) {
        let wanted = Some((*chunk.y, chunk.region.top, chunk.region.height, noise.has_whole_indices));
        if self.planned != wanted || self.octaves != noise.octaves {
            self.planned = wanted;
            self.octaves.clone_from(&noise.octaves);
            self.find_crossings(chunk, noise.has_whole_indices);
            self.find_strips();
        }
    }

    fn find_crossings(&mut self, chunk: &Chunk, has_whole_indices: bool) {
        let count = self.octaves.len();
        self.crossings.resize(count * chunk.region.height, Crossing::default());
        self.lattice_rows.resize(count, Vec::new());
        let mut earlier_rows = 0;
        for (number, (octave, rows)) in self.octaves.iter().zip(&mut self.lattice_rows).enumerate() {
            rows.clear();
            for first in (0..chunk.region.height).step_by(LANES) {
                let ([aboves, belows], fractions, fades) = vectorized!(simd => {
                    let ys = std::array::from_fn(|lane| chunk.y.at((chunk.region.top + (first + lane) as isize) as f64));
                    let (places, indices) = if has_whole_indices {
                        let places = whole::locate_alone(simd, &ys, &octave.scales[1], false);
                        (places, [places.cells, Wrapping::of(octave).advanced(1, places.cells, Words::splat(simd, 1))])
                    } else {
                        let places = wide::locate(simd, &ys, &octave.scales[1]);
                        (places, [places.cells & 255, (places.cells >> 8) & 255])
                    };
                    ([indices[0].to_array(), indices[1].to_array()],  places.fraction.to_array(), wide::fade(places.fraction).to_array())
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
        // Narrow registers are too few for the sums of a full strip.
        let most_rows = if vectorized!(simd => has_wide_registers(simd)) { MOST_STRIP_ROWS } else { 2 };
        self.strips.clear();
        let mut before: &[Crossing] = &[];
        for row in self.crossings.chunks(self.octaves.len()) {
            let has_same_cells = row.iter().zip(before).all(|(a, b)| a.above == b.above);
            match self.strips.last_mut() {
                Some(height) if has_same_cells && *height < most_rows => *height += 1,
                _ => self.strips.push(1),
            }
            before = row;
        }
    }
}
