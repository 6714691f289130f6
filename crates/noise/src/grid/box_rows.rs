//! Computes the samples of one of the [`super::boxes`]. They are the sums of [`super::product`], rounded in another way.
//!
//! In a slice, an octave is `level + slope * f + w * (first + second * f)`, and a row's fraction `f` grows evenly. So the
//! first two terms of all the octaves merge into one line, and each bracket is a line too. A row then takes one
//! multiply-add for each octave, and one addition for each line. Many processors do the two kinds side by side.
//! `f` is counted in rows here, and `slope` and `second` are scaled to match, so they are what those additions add.
//!
//! The rounding depends on where a strip starts, so a picture, whose tiles must agree to the bit, can't use this.

use core::cell::Cell;

use super::{
    product::copy_rows,
    row_plan::{MAX_STRIP_ROWS, Step},
};
use crate::simd::{Floats, LANES, Lanes, Simd, SimdBase, SimdFloat, outlined, vectorized};

/// The most slices in a box.
pub const MAX_RUN: usize = 8;
/// The most octaves whose lines fit in the registers.
pub const GROUP: usize = 4;

/// The four terms of each octave of a group, in each slice of a box.
pub type BoxTerms = [[[Lanes; 4]; MAX_RUN]; GROUP];

/// One box, in a group of octaves.
pub struct BoxRows<'a, const OCTAVES: usize> {
    pub terms: &'a BoxTerms,
    pub steps: &'a [Step; OCTAVES],
    /// Each octave's `f` in the top row. For a slope along y it is the derivative of the fraction instead.
    pub starts: [f32; OCTAVES],
    pub height: usize,
    pub slices: usize,
    pub has_levels_only: bool,
    /// Whether the result is the slope along y of what the terms hold. The `steps` are then those of that slope.
    pub is_along_y: bool,
    /// Whether the group overwrites the output. Every later one adds to it.
    pub is_first: bool,
}

impl<const OCTAVES: usize> BoxRows<'_, OCTAVES> {
    /// Writes at most `columns` columns. The `strides` are those of the rows and of the slices.
    pub fn write(&self, columns: usize, out: &mut [f32], strides: [usize; 2]) {
        if columns >= LANES {
            return self.write_vector(out, strides);
        }
        let [stride, slice_stride] = strides;
        let mut padded = [[0.0; LANES * MAX_STRIP_ROWS]; MAX_RUN];
        let padded = &mut padded[..self.slices];
        if !self.is_first {
            for (slice, padded) in padded.iter_mut().enumerate() {
                let rows = &out[slice * slice_stride..][..(self.height - 1) * stride + columns];
                copy_rows(rows, stride, columns, padded, LANES);
            }
        }
        self.write_vector(padded.as_flattened_mut(), [LANES, LANES * MAX_STRIP_ROWS]);
        for (slice, padded) in padded.iter().enumerate() {
            copy_rows(&padded[..self.height * LANES], LANES, columns, &mut out[slice * slice_stride..], stride);
        }
    }

    fn write_vector(&self, out: &mut [f32], strides: [usize; 2]) {
        // The kernels are compiled once more for the usual box, whose rows need no branches.
        let is_usual = self.is_first && self.height == MAX_STRIP_ROWS;
        match (self.has_levels_only, self.is_along_y) {
            (true, _) if is_usual => vectorized!(simd => self.write_levels::<_, true>(simd, out, strides)),
            (true, _) => vectorized!(simd => self.write_levels::<_, false>(simd, out, strides)),
            (false, true) => vectorized!(simd => self.write_lines::<_, true, false>(simd, out, strides)),
            (false, false) if is_usual => vectorized!(simd => self.write_lines::<_, false, true>(simd, out, strides)),
            (false, false) => vectorized!(simd => self.write_lines::<_, false, false>(simd, out, strides)),
        }
    }

    /// Writes a noise that has no slopes in its terms, so that each line is a constant.
    #[inline(always)]
    fn write_levels<S: Simd, const IS_USUAL: bool>(&self, simd: S, out: &mut [f32], strides: [usize; 2]) {
        let rows = self.rows(out, strides);
        let height = if IS_USUAL { MAX_STRIP_ROWS } else { self.height.min(MAX_STRIP_ROWS) };
        let level_weight = if self.is_along_y { 0.0 } else { 1.0 };
        for slice in 0..self.slices.min(MAX_RUN) {
            let mut level = self.terms[0][slice][0].load(simd);
            for octave in 1..OCTAVES {
                level += self.terms[octave][slice][0].load(simd);
            }
            let mut firsts: [Floats<S>; OCTAVES] = [level; _];
            for octave in 0..OCTAVES {
                firsts[octave] = self.terms[octave][slice][2].load(simd);
            }
            level *= level_weight;
            for row in 0..height {
                let mut sum = level;
                for octave in 0..OCTAVES {
                    sum = fused(simd, firsts[octave], self.steps[octave].weights[row][1], sum);
                }
                put(simd, sum, IS_USUAL || self.is_first, rows[row], slice * strides[1]);
            }
        }
    }

    /// Writes one register's width at a time, because the lines of a whole vector would not fit in the registers.
    #[inline(always)]
    fn write_lines<S: Simd, const IS_ALONG_Y: bool, const IS_USUAL: bool>(
        &self,
        simd: S,
        out: &mut [f32],
        strides: [usize; 2],
    ) {
        let rows = self.rows(out, strides);
        let height = if IS_USUAL { MAX_STRIP_ROWS } else { self.height.min(MAX_STRIP_ROWS) };
        let Self { terms: all_terms, steps, starts, is_first, .. } = *self;
        let zero = S::f32s::splat(simd, 0.0);
        for slice in 0..self.slices.min(MAX_RUN) {
            for lane in (0..LANES).step_by(S::f32s::LEN) {
                // A line is its value in the current row, and its growth from one row to the next. For a slope along y
                // nothing grows, and a bracket holds `first` and `second` as they are.
                let mut merged = [zero; 2];
                let mut brackets = [[zero; 2]; OCTAVES];
                for octave in 0..OCTAVES {
                    let mut terms = [zero; 4];
                    for (term, lanes) in terms.iter_mut().zip(&all_terms[octave][slice]) {
                        *term = S::f32s::from_slice(simd, &lanes.0[lane..][..S::f32s::LEN]);
                    }
                    let [level, slope, first, second] = terms;
                    let start = starts[octave];
                    let line;
                    (line, brackets[octave]) = if IS_ALONG_Y {
                        ([slope * start, zero], [first, second])
                    } else {
                        ([fused(simd, slope, start, level), slope], [fused(simd, second, start, first), second])
                    };
                    merged = if octave == 0 { line } else { [merged[0] + line[0], merged[1] + line[1]] };
                }
                for row in 0..height {
                    let mut sum = merged[0];
                    for (step, [bracket, growth]) in steps.iter().zip(&mut brackets) {
                        sum = fused(simd, *bracket, step.weights[row][1], sum);
                        if IS_ALONG_Y {
                            sum = fused(simd, *growth, step.weights[row][2], sum);
                        } else {
                            *bracket += *growth;
                        }
                    }
                    if !IS_ALONG_Y {
                        merged = [merged[0] + merged[1], merged[1]];
                    }
                    put(simd, sum, IS_USUAL || is_first, rows[row], slice * strides[1] + lane);
                }
            }
        }
    }

    /// Returns the output from the start of each row on. The results overlap, so they are cells. They are equally long,
    /// so one check of an index serves for all the rows.
    #[inline(always)]
    fn rows<'a>(&self, out: &'a mut [f32], [stride, slice_stride]: [usize; 2]) -> [&'a [Cell<f32>]; MAX_STRIP_ROWS] {
        let cells = Cell::from_mut(out).as_slice_of_cells();
        let mut rows = [cells; MAX_STRIP_ROWS];
        for row in 0..MAX_STRIP_ROWS {
            rows[row] = &cells[row.min(self.height - 1) * stride..][..(self.slices - 1) * slice_stride + LANES];
        }
        rows
    }
}

/// Returns `value * factor + term`, rounded once at every level, for a vector of any width.
#[inline(always)]
fn fused<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, value: V, factor: f32, term: V) -> V {
    outlined!(simd, { value.mul_add_precise(factor, term) })
}

/// Adds a vector to `row` from the index `start` on. If it `is_first`, it overwrites what is there.
#[inline(always)]
fn put<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, mut sum: V, is_first: bool, row: &[Cell<f32>], start: usize) {
    let cells = &row[start..start + V::LEN];
    if !is_first {
        sum += V::from_fn(simd, |lane| cells[lane].get());
    }
    for (cell, &value) in cells.iter().zip(sum.as_slice()) {
        cell.set(value);
    }
}
