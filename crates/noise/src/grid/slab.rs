//! The profiles that all the slices between two layers of a lattice are mixed from.
//!
//! A slice's profiles are linear in its four [`LayerWeights`]. If many slices share a *slab*, it pays to build the
//! profiles for each of those weights once. The far layer of one slab is then the near layer of the next.

use alloc::vec::Vec;

use super::{
    box_rows::MAX_RUN,
    corners::{Corners, LayerWeights},
    profiles::{Builder, Terms},
};
use crate::simd::{Lanes, Portable, Simd, vectorized};

/// The fewest slices to a slab, and in a grid, for which that pays.
pub const MIN_SLICES: usize = 6;

#[derive(Default)]
pub struct Slab {
    /// The profiles of the near and the far layer. Each has those of the layer itself, and those of its gradients' z,
    /// which have levels only.
    layers: [[Vec<Terms>; 2]; 2],
    /// The number of the near layer, or `None` if the profiles belong to another chunk.
    pub near: Option<f64>,
}

impl Slab {
    /// Moves to the slab whose near layer the builder's hashes are of. A noise that has `levels_only` has no gradients.
    #[inline(never)]
    pub fn build(
        &mut self,
        builder: &Builder,
        near: Option<f64>,
        rows: usize,
        levels_only: bool,
        corners: &mut Corners,
    ) {
        let is_next = self.near.is_some_and(|old| Some(old + 1.0) == near);
        self.near = near;
        self.layers.swap(0, 1);
        for layer in usize::from(is_next)..2 {
            let alone = [[1.0, 0.0], [0.0, 1.0]][layer];
            let [of_layer, of_heights] = &mut self.layers[layer];
            for profiles in [&mut *of_layer, &mut *of_heights] {
                profiles.resize(profiles.len().max((rows + 1) * builder.length), Terms::default());
            }
            builder.build(
                rows,
                &LayerWeights { of_layers: alone, ..Default::default() },
                levels_only,
                corners,
                of_layer,
            );
            if !levels_only {
                builder.build(
                    rows,
                    &LayerWeights { of_heights: alone, ..Default::default() },
                    true,
                    corners,
                    of_heights,
                );
            }
        }
    }

    /// Writes the four terms of one vector of a profile, for each slice of a run. The `indices` are those of its halves.
    /// The two terms that are slopes along y are multiplied by `unit`.
    pub fn mix_run(
        &self,
        indices: [usize; 2],
        weights: &[LayerWeights; MAX_RUN],
        unit: f32,
        levels_only: bool,
        slices: &mut [[Lanes; 4]; MAX_RUN],
    ) {
        let [[near, near_heights], [far, far_heights]] = &self.layers;
        // The weights of the two layers add up to the same in every slice, which saves a multiplication in each.
        let total = weights[0].of_layers[0] + weights[0].of_layers[1];
        vectorized!(simd => for half in 0..2 {
            let index = indices[half];
            let [near, far] = [&near[index], &far[index]];
            // This term owes nothing to the gradients' z.
            let term = usize::from(!levels_only);
            let base = near[term].load(simd) * (total * unit);
            let change = (far[term].load(simd) - near[term].load(simd)) * unit;
            for (terms, weights) in slices.iter_mut().zip(weights) {
                terms[2 * half + term].store(change.fused(weights.of_layers[1], base));
            }
            if levels_only {
                continue;
            }
            let [base, change] = [near[0].load(simd) * total, far[0].load(simd) - near[0].load(simd)];
            let heights = [near_heights[index][0].load(simd), far_heights[index][0].load(simd)];
            for (terms, weights) in slices.iter_mut().zip(weights) {
                let sum = heights[0].fused(weights.of_heights[0], change.fused(weights.of_layers[1], base));
                terms[2 * half].store(heights[1].fused(weights.of_heights[1], sum));
            }
        });
    }

    /// Writes one slice's profiles. `first` is the length of the spare profile, which `profiles` leave out.
    #[inline(always)]
    pub fn mix<S: Simd, const LEVELS_ONLY: bool>(
        &self,
        simd: S,
        weights: &LayerWeights,
        first: usize,
        profiles: &mut [Terms],
    ) {
        let LayerWeights { of_layers, of_heights, .. } = *weights;
        let [[near, near_heights], [far, far_heights]] = &self.layers;
        let [near, near_heights, far, far_heights] =
            [near, near_heights, far, far_heights].map(|part| &part[first..first + profiles.len()]);
        for index in 0..profiles.len() {
            for term in 0..if LEVELS_ONLY { 1 } else { 2 } {
                let mut sum =
                    far[index][term].load(simd).fused(of_layers[1], near[index][term].load(simd) * of_layers[0]);
                if term == 0 && !LEVELS_ONLY {
                    sum = near_heights[index][term].load(simd).fused(of_heights[0], sum);
                    sum = far_heights[index][term].load(simd).fused(of_heights[1], sum);
                }
                profiles[index][term].store(sum);
            }
        }
    }
}
