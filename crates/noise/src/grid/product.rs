//! Blends the profiles of the lattice rows into rows of samples.
//!
//! Let `f` be a pixel row's fraction of its cell and `w` the fade of `f`. Between lattice rows 0 and 1, an octave is
//! `(1 - w) * (level0 + slope0 * f) + w * (level1 + slope1 * (f - 1))`. Grouping the terms gives
//! `level0 + slope0 * f + (level1 - slope1 - level0) * w + (slope1 - slope0) * w * f`. That is three multiply-adds
//! for each sample, and a constant that all the rows of a strip share.

use super::{
    CHUNK_VECTORS,
    profiles::Profile,
    row_plan::{MAX_STRIP_ROWS, RowPlan},
};
use crate::{
    Fractal, Noise,
    simd::{Floats, LANES, Portable, Simd, SimdBase, has_wide_registers, splat, store, vectorized},
    wide,
};

/// The matrix product for one chunk: the weights in `plan` times the `profiles`.
pub struct Product<'a> {
    pub noise: &'a Noise,
    pub plan: &'a RowPlan,
    pub profiles: &'a [Profile],
    pub width: usize,
    pub stride: usize,
}

impl Product<'_> {
    pub fn write(&self, out: &mut [f32]) {
        // Wide registers can hold the sums for two vectors side by side, and narrow ones for only one.
        if self.noise.settings.fractal == Fractal::Fbm {
            vectorized!(simd => if has_wide_registers(simd) {
                self.strips::<_, 2, false>(simd, out);
            } else {
                self.strips::<_, 1, false>(simd, out);
            });
        } else {
            vectorized!(simd => if has_wide_registers(simd) {
                self.strips::<_, 2, true>(simd, out);
            } else {
                self.strips::<_, 1, true>(simd, out);
            });
        }
    }

    #[inline(always)]
    fn strips<S: Simd, const VECTORS: usize, const FOLDED: bool>(&self, simd: S, out: &mut [f32]) {
        let mut top = 0;
        for &height in &self.plan.strips {
            let out = &mut out[top * self.stride..];
            match height {
                1 => self.strip::<S, 1, VECTORS, FOLDED>(simd, top, out),
                2 => self.strip::<S, 2, VECTORS, FOLDED>(simd, top, out),
                3 => self.strip::<S, 3, VECTORS, FOLDED>(simd, top, out),
                _ => self.strip::<S, MAX_STRIP_ROWS, VECTORS, FOLDED>(simd, top, out),
            }
            top += height;
        }
    }

    /// Writes the strip of `ROWS` rows that starts at row `top`, `VECTORS` vectors at a time. If `FOLDED`, each octave
    /// is folded and weighted here. Otherwise its amplitude is already in its profiles.
    #[inline(always)]
    fn strip<S: Simd, const ROWS: usize, const VECTORS: usize, const FOLDED: bool>(
        &self,
        simd: S,
        top: usize,
        out: &mut [f32],
    ) {
        let count = self.noise.octaves.len();
        let crossings = &self.plan.crossings[top * count..][..ROWS * count];
        for group in 0..self.width.div_ceil(VECTORS * LANES).min(CHUNK_VECTORS / VECTORS) {
            let mut sums = [[splat(simd, 0.0); VECTORS]; ROWS];
            let mut shared = [splat(simd, 0.0); VECTORS];
            for (number, octave) in self.noise.octaves.iter().enumerate() {
                let lattice_rows = &self.profiles[crossings[number].above..][..2];
                let mut weights = [[0.0; 3]; ROWS];
                for row in 0..ROWS {
                    weights[row] = crossings[row * count + number].weights;
                }
                for vector in 0..VECTORS {
                    let [above, below] =
                        [&lattice_rows[0].0[group * VECTORS + vector], &lattice_rows[1].0[group * VECTORS + vector]];
                    let level = above[0].load(simd);
                    let slope = above[1].load(simd);
                    let slope_below = below[1].load(simd);
                    let factors = [slope, below[0].load(simd) - slope_below - level, slope_below - slope];
                    for row in 0..ROWS {
                        let sum = &mut sums[row][vector];
                        *sum = if FOLDED {
                            let value = add_products(level, factors, weights[row]);
                            wide::fold(self.noise.settings.fractal, value).fused(octave.amplitude as f32, *sum)
                        } else {
                            add_products(*sum, factors, weights[row])
                        };
                    }
                    if !FOLDED {
                        shared[vector] += level;
                    }
                }
            }

            let left = group * VECTORS * LANES;
            for row in 0..ROWS {
                let mut samples = [[0.0; LANES]; VECTORS];
                for vector in 0..VECTORS {
                    samples[vector] = (sums[row][vector] + shared[vector]).to_array();
                }
                let out = &mut out[row * self.stride..][left..self.width];
                match out.as_chunks_mut().0.first_chunk_mut() {
                    Some(full) => *full = samples,
                    None => out.chunks_mut(LANES).zip(samples).for_each(|(out, lanes)| store(lanes, out)),
                }
            }
        }
    }
}

/// Returns `sum` plus the dot product of `factors` and `weights`.
#[inline(always)]
fn add_products<S: Simd>(sum: Floats<S>, factors: [Floats<S>; 3], weights: [f32; 3]) -> Floats<S> {
    factors[2].fused(weights[2], factors[1].fused(weights[1], factors[0].fused(weights[0], sum)))
}
