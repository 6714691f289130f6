//! The corners of a batch of cells, once the near and the far layer of the lattice are blended along z.

use super::CHUNK_WIDTH;
use crate::{
    CornerRule, Fractal, Noise,
    simd::{GradientTable, LANES, Portable, Simd, SimdBase, SimdFloat, Window, Words, splat},
    wide,
};

/// The most cells whose corners are blended at once. They are few enough to stay in the nearest cache.
pub const BATCH_CELLS: usize = 2 * CHUNK_WIDTH;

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

/// The left and the right corner of each cell, as its x slope, its y slope and its height.
#[repr(align(64))]
pub struct Corners(pub [[[f32; BATCH_CELLS + Window::MARGIN]; 3]; 2]);

impl Default for Corners {
    fn default() -> Self {
        Self([[[0.0; _]; _]; _])
    }
}

impl Corners {
    /// Blends the corners whose hashes are `words` along z.
    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, simd: S, noise: &Noise, weights: &LayerWeights, words: &[u32]) {
        let corners = &mut self.0;
        let LayerWeights { of_layers: [near_weight, far_weight], of_heights, turn, length } = *weights;
        let vectors =
            words.as_chunks().0.iter().enumerate().map(|(vector, words)| ((vector * LANES).min(BATCH_CELLS), words));
        match noise.settings.basis.corner_rule().expect("only a basis that blends corners has a grid kernel") {
            CornerRule::Gradient => {
                let table = GradientTable::new(simd, &noise.lattice.hashed_gradient_bytes);
                // The table's gradients are doubled. Their products are exact, so every level rounds the sums alike.
                let flat = [near_weight * 0.5, far_weight * 0.5];
                let weights = [flat, flat, [of_heights[0] * 0.5, of_heights[1] * 0.5]];
                for (first, words) in vectors {
                    let words = Words::load_array_ref(simd, words);
                    for side in 0..2 {
                        let near = table.look_up(words << (24 - 8 * side as u32));
                        let far = table.look_up(words << (8 - 8 * side as u32));
                        for part in 0..3 {
                            let blended = near[part].mul_add(weights[part][0], far[part] * weights[part][1]);
                            blended.store_slice(&mut corners[side][part][first..][..LANES]);
                        }
                    }
                }
            }
            CornerRule::Value => {
                for (first, words) in vectors {
                    let words = Words::load_array_ref(simd, words);
                    for side in 0..2 {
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
                    for side in 0..2 {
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
