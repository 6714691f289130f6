//! The corners of a batch of cells, once the near and the far layer of the lattice are blended along z.

use core::f32::consts::TAU;

use super::CHUNK_WIDTH;
use crate::{
    CornerRule, Fractal, Noise,
    plain::fade_slope,
    simd::{GradientTable, LANES, Portable, Simd, SimdBase, Window, Words, splat},
    wide,
};

/// The most cells whose corners are blended at once. They are few enough to stay in the nearest cache.
pub const BATCH_CELLS: usize = 2 * (CHUNK_WIDTH + LANES);

/// How much the near and the far layer of an octave's lattice count.
#[derive(Clone, Copy, Default)]
pub struct LayerWeights {
    /// The weights of the layers' values, and of their gradients' x and y.
    pub of_layers: [f32; 2],
    /// The weights of the gradients' z, which include the offset from each layer.
    pub of_heights: [f32; 2],
    /// The angle by which unit gradients are turned, in turns.
    pub turn: f32,
    /// The length of unit gradients.
    pub length: f32,
}

impl LayerWeights {
    /// Returns the weights of the layers at the fraction `z` or, given the `rate` at which that grows, their derivatives.
    #[inline(always)]
    pub fn at(amplitude: f32, z: f32, faded: f32, rate: Option<f64>) -> Self {
        let [near, far] = [(1.0 - faded) * amplitude, faded * amplitude];
        let Some(rate) = rate else {
            return Self {
                of_layers: [near, far],
                of_heights: [z * near, (z - 1.0) * far],
                turn: z,
                length: amplitude,
            };
        };
        let fading = (fade_slope(z.into()) * rate) as f32 * amplitude;
        let rate = rate as f32;
        Self {
            of_layers: [-fading, fading],
            of_heights: [near * rate - z * fading, far * rate + (z - 1.0) * fading],
            turn: z + 0.25,
            length: TAU * amplitude * rate,
        }
    }

    /// Returns the weights for [`GradientTable::blend`].
    #[inline(always)]
    pub fn of_doubled_gradients(&self) -> [[f32; 2]; 3] {
        [self.of_layers, self.of_layers, self.of_heights].map(|[near, far]| [near * 0.5, far * 0.5])
    }
}

/// The left and the right corner of each cell, as its x slope, its y slope and its height.
#[repr(align(64))]
pub struct Corners([[[f32; BATCH_CELLS + Window::MARGIN + LANES]; 3]; 2]);

impl Default for Corners {
    fn default() -> Self {
        Self([[[0.0; _]; _]; _])
    }
}

impl Corners {
    /// Returns the left and the right corners. If the cells `are_adjacent`, the right ones are the next left ones.
    #[inline(always)]
    pub fn sides(&self, are_adjacent: bool) -> [[&[f32; BATCH_CELLS + Window::MARGIN]; 3]; 2] {
        let from = |side: usize, first: usize| {
            self.0[side].each_ref().map(|part| part[first..].first_chunk().expect("there is a spare vector"))
        };
        [from(0, 0), if are_adjacent { from(0, 1) } else { from(1, 0) }]
    }

    /// Blends the corners whose hashes are `words` along z. If `sides` is 1, only the left corners are written.
    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, simd: S, noise: &Noise, weights: &LayerWeights, sides: usize, words: &[u32]) {
        let corners = &mut self.0;
        let LayerWeights { of_layers: [near_weight, far_weight], turn, length, .. } = *weights;
        let vectors =
            words.as_chunks().0.iter().enumerate().map(|(vector, words)| ((vector * LANES).min(BATCH_CELLS), words));
        match noise.settings.basis.corner_rule().expect("only a basis that blends corners has a grid kernel") {
            CornerRule::Gradient => {
                let table = GradientTable::new(simd, &noise.lattice.hashed_gradient_bytes);
                let weights = weights.of_doubled_gradients();
                for (first, words) in vectors {
                    let words = Words::load_array_ref(simd, words);
                    for side in 0..sides.min(2) {
                        let blended = table.blend(words, side as u32, weights);
                        for part in 0..3 {
                            blended[part].store_slice(&mut corners[side][part][first..][..LANES]);
                        }
                    }
                }
            }
            CornerRule::Value => {
                for (first, words) in vectors {
                    let words = Words::load_array_ref(simd, words);
                    for side in 0..sides.min(2) {
                        let near = wide::corner_values(words >> (8 * side as u32));
                        let far = wide::corner_values(words >> (8 * side as u32 + 16));
                        let height = near.fused(near_weight, far * far_weight);
                        height.store_slice(&mut corners[side][2][first..][..LANES]);
                    }
                }
                if noise.settings.fractal != Fractal::Fbm {
                    for [along_x, along_y, _] in corners {
                        along_x[..words.len()].fill(0.0);
                        along_y[..words.len()].fill(0.0);
                    }
                }
            }
            CornerRule::UnitGradient => {
                let turn = splat(simd, turn);
                for (first, words) in vectors {
                    let words = Words::load_array_ref(simd, words);
                    for side in 0..sides.min(2) {
                        let [x, y] =
                            wide::unit_gradients(&noise.lattice, words >> (8 * side as u32), words >> 16, turn);
                        let corner = [x * length, y * length, splat(simd, 0.0)];
                        for part in 0..3 {
                            corner[part].store_slice(&mut corners[side][part][first..][..LANES]);
                        }
                    }
                }
            }
        }
    }
}
