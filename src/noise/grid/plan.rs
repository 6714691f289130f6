//! Which lattice rows reach which pixel rows, and with what weight.

use std::ops::Range;

use super::Tile;
use crate::{
    geometry::Axis,
    noise::{Fractal, Noise, Octave, wide},
    simd::{LANES, SimdBase, vectorized},
};

pub const STRIP_ROWS: usize = 4;

/// What one lattice row adds to one strip.
#[derive(Debug, Clone, Copy)]
pub struct Term {
    pub lattice_row: usize,
    /// For each pixel row, the weights of the profile's level and slope.
    pub weights: [[f32; 2]; STRIP_ROWS],
}

/// The same for every tile of a band, so it is kept until its rows or its noise change.
#[derive(Default)]
pub struct RowPlan {
    planned: Option<(Axis, isize, usize, Fractal)>,
    octaves: Vec<Octave>,
    /// For each octave, the table indices of its lattice rows. They are numbered straight through.
    pub lattice_rows: Vec<Vec<u8>>,
    /// Strip by strip, and within a strip octave by octave.
    terms: Vec<Term>,
    /// Where each such run of terms starts.
    starts: Vec<usize>,
    /// Octave by octave, and within an octave pixel row by pixel row.
    crossings: Vec<Crossing>,
}

/// Where a pixel row lies in one octave's lattice.
#[derive(Clone, Copy)]
struct Crossing {
    /// The lattice row above it. The one below is the next.
    above: usize,
    fraction: f32,
    faded: f32,
}

impl RowPlan {
    #[inline(always)]
    pub fn terms(&self, strip: usize, octaves: Range<usize>) -> &[Term] {
        let starts = &self.starts[strip * self.octaves.len()..];
        &self.terms[starts[octaves.start]..starts[octaves.end]]
    }

    pub fn update(&mut self, noise: &Noise, tile: &Tile) {
        let wanted = Some((*tile.y, tile.region.top, tile.region.height, noise.settings.fractal));
        if self.planned != wanted || self.octaves != noise.octaves {
            self.planned = wanted;
            self.octaves.clone_from(&noise.octaves);
            self.find_crossings(tile);
            self.weigh(tile.region.height, noise.settings.fractal);
        }
    }

    fn find_crossings(&mut self, tile: &Tile) {
        self.crossings.clear();
        self.lattice_rows.resize(self.octaves.len(), Vec::new());
        let mut earlier_rows = 0;
        for (octave, rows) in self.octaves.iter().zip(&mut self.lattice_rows) {
            rows.clear();
            for first in (0..tile.region.height).step_by(LANES) {
                let (cells, fractions, faded) = vectorized!(simd => {
                    let ys = std::array::from_fn(|lane| tile.y.at((tile.region.top + (first + lane) as isize) as f64));
                    let places = wide::locate(simd, &ys, &octave.scales[1]);
                    (places.cells.to_array(), places.fraction.to_array(), wide::fade(places.fraction).to_array())
                });
                for lane in 0..LANES.min(tile.region.height - first) {
                    let [above, below, ..] = cells[lane].to_le_bytes();
                    if !rows.ends_with(&[above, below]) {
                        if rows.last() != Some(&above) {
                            rows.push(above);
                        }
                        rows.push(below);
                    }
                    let above = earlier_rows + rows.len() - 2;
                    self.crossings.push(Crossing { above, fraction: fractions[lane], faded: faded[lane] });
                }
            }
            earlier_rows += rows.len();
        }
    }

    fn weigh(&mut self, height: usize, fractal: Fractal) {
        self.terms.clear();
        self.starts.clear();
        for top in (0..height).step_by(STRIP_ROWS) {
            for (octave, crossings) in self.octaves.iter().zip(self.crossings.chunks(height)) {
                // An octave that is folded gets its amplitude after the fold.
                let amplitude = if fractal == Fractal::Fbm { octave.amplitude as f32 } else { 1.0 };
                let crossings = &crossings[top..height.min(top + STRIP_ROWS)];
                let (first, last) = (crossings[0].above, crossings[crossings.len() - 1].above + 1);
                let start = self.terms.len();
                self.starts.push(start);
                self.terms
                    .extend((first..=last).map(|lattice_row| Term { lattice_row, weights: [[0.0; 2]; STRIP_ROWS] }));
                for (row, crossing) in crossings.iter().enumerate() {
                    let (above, below) = (amplitude * (1.0 - crossing.faded), amplitude * crossing.faded);
                    let terms = &mut self.terms[start + crossing.above - first..];
                    terms[0].weights[row] = [above, above * crossing.fraction];
                    terms[1].weights[row] = [below, below * (crossing.fraction - 1.0)];
                }
            }
        }
        self.starts.push(self.terms.len());
    }
}
