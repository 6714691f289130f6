//! Blends the profiles of the lattice rows into rows of samples.
//!
//! Let `f` be a pixel row's fraction of its cell and `w` the fade of `f`. Between lattice rows 0 and 1, an octave is
//! `(1 - w) * (level0 + slope0 * f) + w * (level1 + slope1 * (f - 1))`. Grouping the terms gives
//! `level0 + slope0 * f + (level1 - slope1 - level0) * w + (slope1 - slope0) * w * f`. That is three multiply-adds
//! for each sample, and a constant that all the rows of a strip share.
//!
//! A slope along x or z is the same product of other profiles, and a slope along y that of other weights.

use super::{
    kernel::has_levels_only,
    profiles::{Terms, differences, profile_length, stores_differences},
    row_plan::{RowPlan, Step},
};
use crate::{
    Fractal, Noise,
    simd::{
        Floats, LANES, Portable, Simd, SimdBase, SimdFloat, has_wide_registers, prefetch, splat, store, vectorized,
    },
    wide,
};

/// The most rows whose sums fit in the registers.
pub const MAX_ROWS: usize = 4;

/// The matrix product for one slice of a chunk: the weights in `plan` times the `profiles`.
#[derive(Clone, Copy)]
pub struct Product<'a> {
    pub noise: &'a Noise,
    pub plan: &'a RowPlan,
    pub profiles: &'a [Terms],
    /// Whether the product is the slope along y of what the profiles hold.
    pub is_along_y: bool,
    /// Whether the grid has enough slices for slabs.
    pub is_deep: bool,
    pub width: usize,
    pub stride: usize,
}

impl<'a> Product<'a> {
    /// Writes the product. If it is a slope, `values` are the profiles of the values, on which a fold's slope depends.
    pub fn write(&self, values: Option<&[Terms]>, out: &mut [f32]) {
        match values {
            _ if has_levels_only(self.noise) => self.write_strips::<true, false>(out),
            _ if self.noise.settings.fractal == Fractal::Fbm => self.write_strips::<false, false>(out),
            None => self.write_strips::<false, true>(out),
            Some(values) => vectorized!(simd => self.write_folded_slopes(simd, values, out)),
        }
    }

    /// Returns the steps, and the weight of each octave's level. That is 0 or 1, so every instruction set rounds a
    /// `mul_add` with it alike.
    #[inline(always)]
    pub fn weights(&self) -> (&'a [Step], f32) {
        if self.is_along_y { (&self.plan.slope_steps, 0.0) } else { (&self.plan.steps, 1.0) }
    }

    fn write_strips<const LEVELS_ONLY: bool, const FOLDED: bool>(&self, out: &mut [f32]) {
        // Wide registers can hold the sums for two vectors side by side, and narrow ones for only one.
        vectorized!(simd => match (has_wide_registers(simd), stores_differences(simd, self.is_deep)) {
            (true, false) => self.strips::<_, 2, false, LEVELS_ONLY, FOLDED>(simd, out),
            _ => self.strips::<_, 1, true, LEVELS_ONLY, FOLDED>(simd, out),
        });
    }

    #[inline(always)]
    fn strips<
        S: Simd,
        const VECTORS: usize,
        const HAS_DIFFERENCES: bool,
        const LEVELS_ONLY: bool,
        const FOLDED: bool,
    >(
        self,
        simd: S,
        out: &mut [f32],
    ) {
        let (mut steps, level_weight) = self.weights();
        let count = self.noise.octaves.len();
        let mut first = 0;
        for &height in &self.plan.strips {
            let strip = Strip { product: self, steps: &steps[..count], level_weight, first };
            match height {
                1 => strip.write::<S, 1, VECTORS, HAS_DIFFERENCES, LEVELS_ONLY, FOLDED>(simd, out),
                2 => strip.write::<S, 2, VECTORS, HAS_DIFFERENCES, LEVELS_ONLY, FOLDED>(simd, out),
                3 => strip.write::<S, 3, VECTORS, HAS_DIFFERENCES, LEVELS_ONLY, FOLDED>(simd, out),
                _ => strip.write::<S, MAX_ROWS, VECTORS, HAS_DIFFERENCES, LEVELS_ONLY, FOLDED>(simd, out),
            }
            steps = &steps[count..];
            first += height * self.stride;
        }
    }

    /// Writes the slopes of a sum of folded octaves, by the chain rule.
    #[inline(always)]
    fn write_folded_slopes<S: Simd>(&self, simd: S, values: &[Terms], out: &mut [f32]) {
        let octaves = &*self.noise.octaves;
        let (steps, level_weight) = self.weights();
        let strips =
            self.plan.strips.iter().zip(self.plan.steps.chunks(octaves.len()).zip(steps.chunks(octaves.len())));
        let length = profile_length(self.width);
        let has_differences = stores_differences(simd, self.is_deep);
        let mut rows = out.chunks_mut(self.stride);
        for (&height, (value_steps, steps)) in strips {
            for (row, out) in (0..height).zip(&mut rows) {
                for (vector, out) in out[..self.width].chunks_mut(LANES).enumerate() {
                    let mut sum = splat(simd, 0.0);
                    for ((value_step, step), octave) in value_steps.iter().zip(steps).zip(octaves) {
                        let [of_value] =
                            terms::<S, 1, false>(simd, values, length, has_differences, value_step, vector);
                        let value = add_products(of_value[0], of_value, value_step.weights[row]);
                        let [terms] = terms::<S, 1, false>(simd, self.profiles, length, has_differences, step, vector);
                        let slope = add_products(terms[0] * level_weight, terms, step.weights[row]);
                        sum = (wide::fold_slope(self.noise.settings.fractal, value) * slope)
                            .fused(octave.amplitude as f32, sum);
                    }
                    store(sum.to_array(), out);
                }
            }
        }
    }
}

/// Returns the four terms of some vectors of a step's profile, from the vector `first` on.
#[inline(always)]
fn terms<S: Simd, const VECTORS: usize, const LEVELS_ONLY: bool>(
    simd: S,
    profiles: &[Terms],
    length: usize,
    has_differences: bool,
    step: &Step,
    first: usize,
) -> [[Floats<S>; 4]; VECTORS] {
    let start = step.above * length + first;
    let gap = if has_differences { length / 2 } else { length };
    let both = &profiles[start..start + gap + VECTORS];
    let [above, others] = [&both[..VECTORS], &both[gap..]];
    let mut terms = [[splat(simd, 0.0); 4]; VECTORS];
    for vector in 0..VECTORS {
        let mut last = [others[vector][0].load(simd), others[vector][1].load(simd)];
        if !has_differences {
            last = differences::<S, LEVELS_ONLY>(&above[vector], last[0], last[1]);
        }
        terms[vector] = [above[vector][0].load(simd), above[vector][1].load(simd), last[0], last[1]];
    }
    terms
}

/// A few rows in which no octave changes its cell.
struct Strip<'a> {
    product: Product<'a>,
    steps: &'a [Step],
    level_weight: f32,
    /// The index of the strip's first sample.
    first: usize,
}

impl Strip<'_> {
    /// Writes `ROWS` rows, `VECTORS` vectors at a time. If `FOLDED`, each octave is folded and weighted here. Otherwise
    /// its amplitude is already in its profiles.
    #[inline(always)]
    fn write<
        S: Simd,
        const ROWS: usize,
        const VECTORS: usize,
        const HAS_DIFFERENCES: bool,
        const LEVELS_ONLY: bool,
        const FOLDED: bool,
    >(
        &self,
        simd: S,
        out: &mut [f32],
    ) {
        let Product { noise, profiles, width, stride, .. } = self.product;
        let length = profile_length(width);
        for left in (0..width).step_by(VECTORS * LANES) {
            let mut sums = [[splat(simd, 0.0); VECTORS]; ROWS];
            let mut levels = [splat(simd, 0.0); VECTORS];
            for (step, octave) in self.steps.iter().zip(&*noise.octaves) {
                let all_terms =
                    terms::<S, VECTORS, LEVELS_ONLY>(simd, profiles, length, HAS_DIFFERENCES, step, left / LANES);
                for vector in 0..VECTORS {
                    let terms = all_terms[vector];
                    if FOLDED {
                        for row in 0..ROWS {
                            let value = add_products(terms[0], terms, step.weights[row]);
                            let value = wide::fold(noise.settings.fractal, value);
                            sums[row][vector] = value.fused(octave.amplitude as f32, sums[row][vector]);
                        }
                        continue;
                    }
                    levels[vector] = terms[0].mul_add(self.level_weight, levels[vector]);
                    for term in if LEVELS_ONLY { 1..2 } else { 0..3 } {
                        for row in 0..ROWS {
                            sums[row][vector] = terms[1 + term].fused(step.weights[row][term], sums[row][vector]);
                        }
                    }
                }
            }

            let out = &mut out[self.first + left..];
            if width - left >= VECTORS * LANES {
                for row in 0..ROWS {
                    for vector in 0..VECTORS {
                        let first = row * stride + vector * LANES;
                        prefetch(simd, out.as_ptr().wrapping_add(first + 2 * MAX_ROWS * stride));
                        (sums[row][vector] + levels[vector]).store_slice(&mut out[first..][..LANES]);
                    }
                }
            } else {
                let mut samples = [[[0.0; LANES]; VECTORS]; ROWS];
                for row in 0..ROWS {
                    for vector in 0..VECTORS {
                        samples[row][vector] = (sums[row][vector] + levels[vector]).to_array();
                    }
                }
                copy_rows(samples.as_flattened().as_flattened(), VECTORS * LANES, width - left, out, stride);
            }
        }
    }
}

/// Copies the first `count` samples of each row. It is kept out of the kernel, whose registers a call would disturb.
#[inline(never)]
pub fn copy_rows(samples: &[f32], row_length: usize, count: usize, out: &mut [f32], stride: usize) {
    for (row, samples) in samples.chunks(row_length).enumerate() {
        out[row * stride..][..count].copy_from_slice(&samples[..count]);
    }
}

/// Returns `sum` plus the dot product of a profile's last three terms and `weights`.
#[inline(always)]
fn add_products<S: Simd>(mut sum: Floats<S>, terms: [Floats<S>; 4], weights: [f32; 3]) -> Floats<S> {
    for term in 0..3 {
        sum = terms[1 + term].fused(weights[term], sum);
    }
    sum
}
