//! A quicker way to the same sums as [`super::product`], for a deep grid of octaves that are not folded.
//!
//! A row's fraction grows evenly within a strip. So the first two terms of all the octaves merge into one line, which
//! leaves two multiply-adds for each octave. Those terms stay in registers while the rows go by. The rounding depends
//! on where a strip starts, so a picture, whose tiles must agree to the bit, can't use this.

use super::{
    kernel::has_levels_only,
    product::{Product, copy_rows},
    profiles::{Terms, profile_length},
    row_plan::{MAX_STRIP_ROWS, Step},
};
use crate::simd::{Floats, LANES, Portable, Simd, SimdBase, SimdFloat, splat, vectorized};

/// The most octaves whose terms are held at once.
const GROUP: usize = 4;
static ROW_NUMBERS: [f32; MAX_STRIP_ROWS] = {
    let mut numbers = [0.0; _];
    let mut row = 0;
    while row < MAX_STRIP_ROWS {
        numbers[row] = row as f32;
        row += 1;
    }
    numbers
};

impl Product<'_> {
    /// Writes the product with its linear terms merged.
    pub fn write_merged(&self, out: &mut [f32]) {
        for first in (0..self.noise.octaves.len()).step_by(GROUP) {
            match (self.noise.octaves.len() - first, has_levels_only(self.noise)) {
                (1, false) => self.add_group::<1, false>(first, out),
                (2, false) => self.add_group::<2, false>(first, out),
                (3, false) => self.add_group::<3, false>(first, out),
                (_, false) => self.add_group::<GROUP, false>(first, out),
                (1, true) => self.add_group::<1, true>(first, out),
                (2, true) => self.add_group::<2, true>(first, out),
                (3, true) => self.add_group::<3, true>(first, out),
                (_, true) => self.add_group::<GROUP, true>(first, out),
            }
        }
    }

    /// Adds `OCTAVES` octaves, from the one numbered `first` on, to `out`. The first group overwrites it instead.
    fn add_group<const OCTAVES: usize, const LEVELS_ONLY: bool>(&self, first: usize, out: &mut [f32]) {
        vectorized!(simd => {
            let Self { profiles, width, stride, .. } = *self;
            let (mut steps, level_weight) = self.weights();
            let count = self.noise.octaves.len();
            let length = profile_length(width);
            let is_first = first == 0;
            let mut top = 0;
            for &height in &self.plan.strips {
                let group: &[Step; OCTAVES] = steps[first..].first_chunk().expect("the group has that many octaves");
                let rows: [&[Terms]; OCTAVES] = group.each_ref().map(|step| &profiles[step.above * length..][..length]);
                for vector in 0..(length / 2).min(width.div_ceil(LANES)) {
                    let tile = Tile::<_, OCTAVES, LEVELS_ONLY>::new(simd, group, rows.map(|row| [&row[vector], &row[length / 2 + vector]]), level_weight);
                    let out = &mut out[top * stride + vector * LANES..];
                    let columns = width - vector * LANES;
                    if columns >= LANES {
                        tile.write(height, is_first, out, stride);
                        continue;
                    }
                    let mut padded = [[0.0; LANES]; MAX_STRIP_ROWS];
                    let padded = padded[..height].as_flattened_mut();
                    if !is_first {
                        copy_rows(&out[..(height - 1) * stride + columns], stride, columns, padded, LANES);
                    }
                    tile.write(height, is_first, padded, LANES);
                    copy_rows(padded, LANES, columns, out, stride);
                }
                steps = &steps[count..];
                top += height;
            }
        });
    }
}

/// One vector of one strip, in a group of octaves.
struct Tile<'a, S: Simd, const OCTAVES: usize, const LEVELS_ONLY: bool> {
    steps: &'a [Step; OCTAVES],
    /// The sum of the linear terms in the strip's first row.
    start: Floats<S>,
    /// The growth of that sum from one row to the next.
    growth: Floats<S>,
    /// The last two terms of each octave.
    curves: [[Floats<S>; 2]; OCTAVES],
}

impl<'a, S: Simd, const OCTAVES: usize, const LEVELS_ONLY: bool> Tile<'a, S, OCTAVES, LEVELS_ONLY> {
    #[inline(always)]
    fn new(simd: S, steps: &'a [Step; OCTAVES], terms: [[&Terms; 2]; OCTAVES], level_weight: f32) -> Self {
        let zero = splat(simd, 0.0);
        let mut tile = Self { steps, start: zero, growth: zero, curves: [[zero; 2]; OCTAVES] };
        for octave in 0..OCTAVES {
            let [[level, slope], [first, second]] = terms[octave];
            tile.curves[octave] = [first.load(simd), second.load(simd)];
            tile.start = level.load(simd).mul_add(level_weight, tile.start);
            if !LEVELS_ONLY {
                tile.start = slope.load(simd).fused(steps[octave].weights[0][0], tile.start);
                tile.growth = slope.load(simd).fused(steps[octave].growth, tile.growth);
            }
        }
        tile
    }

    #[inline(always)]
    fn write(&self, height: usize, is_first: bool, out: &mut [f32], stride: usize) {
        for row in 0..height.min(MAX_STRIP_ROWS) {
            let mut sum = if LEVELS_ONLY { self.start } else { self.growth.fused(ROW_NUMBERS[row], self.start) };
            for octave in 0..OCTAVES {
                for term in 0..if LEVELS_ONLY { 1 } else { 2 } {
                    sum = self.curves[octave][term].fused(self.steps[octave].weights[row][1 + term], sum);
                }
            }
            let out = &mut out[row * stride..row * stride + LANES];
            if !is_first {
                sum += Floats::from_slice(sum.simd, out);
            }
            sum.store_slice(out);
        }
    }
}
