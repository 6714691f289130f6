//! A quicker way through a deep grid of coarse octaves that are not folded.
//!
//! A *run* is a few slices between which no octave changes its layers, and a *box* is one vector of one strip in all the
//! slices of a run. Boxes are taken from top to bottom. Whenever an octave enters a new cell, its terms are mixed from
//! its slab for the whole run. [`super::box_rows`] then turns the terms into samples.

use super::{
    Chunk,
    box_rows::{BoxRows, BoxTerms, GROUP, MAX_RUN},
    corners::LayerWeights,
    hashes::locate_slice,
    kernel::{Kernel, Workspace, has_levels_only, is_coarse},
    profiles::profile_length,
    row_plan::{MAX_STRIP_ROWS, Step},
    slab::MIN_SLICES,
};
use crate::{
    Fractal, MAX_OCTAVES, Noise, Octave,
    simd::{LANES, SimdBase, load, vectorized},
    wide,
};

/// Returns whether [`Kernel::write_boxes`] can write a chunk, and is the quicker way.
pub fn suit(noise: &Noise, chunk: &Chunk) -> bool {
    let has_large_cells = |Octave { scales: [_, y, z], .. }: &Octave| is_coarse(y, chunk.y) && is_coarse(z, chunk.z);
    chunk.slices >= MIN_SLICES
        && noise.settings.fractal == Fractal::Fbm
        && !noise.settings.basis.traits().is_flat
        && noise.octaves.iter().all(has_large_cells)
}

impl Kernel {
    /// Does what [`Self::prepare`] and [`Self::write`] do, for all the slices of a chunk. The `strides` are those of the
    /// rows and of the slices.
    pub fn write_boxes(
        &mut self,
        noise: &Noise,
        chunk: &Chunk,
        Workspace { corners, box_terms, run, .. }: &mut Workspace,
        out: &mut [&mut [f32]],
        first: usize,
        strides: [usize; 2],
    ) {
        self.prepare_strips(noise, chunk, MAX_STRIP_ROWS);
        let has_slopes = out.len() > 1;
        if has_slopes {
            self.plan.find_slope_steps();
        }
        let mut start = 0;
        while start < chunk.slices {
            vectorized!(simd => self.move_to(simd, noise, chunk.z.at(start as f64)));
            for octave in 0..noise.octaves.len() {
                self.move_slab(noise, octave, false, corners);
                if has_slopes {
                    self.move_slab(noise, octave, true, corners);
                }
            }
            for (part, out) in out.iter_mut().enumerate() {
                // The slopes along x and y have the values' weights.
                if part == 0 || part == 3 {
                    run.move_to(noise, chunk, start, part == 3);
                }
                let out = &mut out[first + start * strides[1]..];
                for first_octave in (0..noise.octaves.len()).step_by(GROUP) {
                    let group =
                        Group { kernel: self, noise, run, first_octave, part, row_step: chunk.y.step(), strides };
                    match noise.octaves.len() - first_octave {
                        1 => group.write::<1>(box_terms, out),
                        2 => group.write::<2>(box_terms, out),
                        3 => group.write::<3>(box_terms, out),
                        _ => group.write::<GROUP>(box_terms, out),
                    }
                }
            }
            start += run.slices;
        }
    }
}

/// The slices that the current boxes lie in.
#[derive(Default)]
pub struct Run {
    slices: usize,
    /// The weights of the layers in each slice, for each octave.
    weights: [[LayerWeights; MAX_RUN]; MAX_OCTAVES],
}

impl Run {
    /// Finds the run that begins with the slice `start`, and the weights of its values or of their slopes along z.
    fn move_to(&mut self, noise: &Noise, chunk: &Chunk, start: usize, is_along_z: bool) {
        self.slices = MAX_RUN.min(chunk.slices - start);
        let zs: [f64; MAX_RUN] = core::array::from_fn(|slice| chunk.z.at(start as f64 + slice as f64));
        vectorized!(simd => for (octave, weights) in noise.octaves.iter().zip(&mut self.weights) {
            let scale = &octave.scales[2];
            let mut layers = [0.0; MAX_RUN];
            let mut fractions = [0.0; LANES];
            for slice in 0..MAX_RUN {
                (layers[slice], fractions[slice]) = locate_slice(scale, zs[slice], noise.has_full_indices);
            }
            self.slices = self.slices.min(layers.iter().filter(|&&layer| layer == layers[0]).count());
            let fades = wide::fade(load(simd, &fractions)).to_array();
            let rate = is_along_z.then_some(scale.frequency);
            for slice in 0..MAX_RUN {
                weights[slice] = LayerWeights::at(octave.amplitude as f32, fractions[slice], fades[slice], rate);
            }
        });
    }
}

/// The boxes of one run, for as many octaves as fit in the registers.
struct Group<'a> {
    kernel: &'a Kernel,
    noise: &'a Noise,
    run: &'a Run,
    first_octave: usize,
    /// Which output is written: 0 for the values, and 1 to 3 for the slopes along x, y and z.
    part: usize,
    /// The distance from one row to the next, in noise units.
    row_step: f64,
    strides: [usize; 2],
}

impl Group<'_> {
    /// Returns the step from one row to the next, in the cells of one of the group's octaves. Fractions are divided by
    /// it, so a step that is too small to show is replaced by one that is not 0.
    fn cells_per_row(&self, octave: usize) -> f32 {
        const SMALLEST: f32 = 1e-12;
        let cells = (self.row_step * self.noise.octaves[self.first_octave + octave].scales[1].frequency) as f32;
        if cells.abs() < SMALLEST { SMALLEST } else { cells }
    }

    /// Adds the group's octaves to `out`. The first group overwrites it instead.
    fn write<const OCTAVES: usize>(&self, terms: &mut BoxTerms, out: &mut [f32]) {
        let Kernel { plan, width, .. } = self.kernel;
        let is_along_y = self.part == 2;
        let all_steps = &if is_along_y { &plan.slope_steps } else { &plan.steps }[self.first_octave..];
        let has_levels_only = has_levels_only(self.noise);
        // The terms are scaled so that a line grows by its slope from row to row. A slope along y has no such lines.
        let units: [f32; OCTAVES] = if is_along_y || has_levels_only {
            [1.0; _]
        } else {
            core::array::from_fn(|octave| self.cells_per_row(octave))
        };
        let per_unit = units.map(f32::recip);
        for vector in 0..width.div_ceil(LANES) {
            let mut mixed_rows = [0; OCTAVES];
            let mut top = 0;
            for (strip, &height) in plan.strips.iter().enumerate() {
                let steps: &[Step; OCTAVES] =
                    all_steps[strip * self.noise.octaves.len()..].first_chunk().expect("each octave has a step");
                for octave in 0..OCTAVES {
                    // A slab numbers its lattice rows from 1, and the first strip lies below the first of them.
                    let row = steps[octave].above - all_steps[octave].above + 1;
                    if mixed_rows[octave] != row {
                        mixed_rows[octave] = row;
                        let number = self.first_octave + octave;
                        let length = profile_length(*width);
                        let indices = [row * length + vector, row * length + length / 2 + vector];
                        let weights = &self.run.weights[number];
                        let slab = &self.kernel.octaves[number].slabs[usize::from(self.part == 1)];
                        slab.mix_run(indices, weights, units[octave], has_levels_only, &mut terms[octave]);
                    }
                }
                let rows = BoxRows {
                    terms,
                    steps,
                    starts: core::array::from_fn(|octave| steps[octave].weights[0][0] * per_unit[octave]),
                    height,
                    slices: self.run.slices,
                    has_levels_only,
                    is_along_y,
                    is_first: self.first_octave == 0,
                };
                let left = vector * LANES;
                rows.write(width - left, &mut out[top * self.strides[0] + left..], self.strides);
                top += height;
            }
        }
    }
}
