//! The grid kernel's stages for one chunk, in their order.

use alloc::vec::Vec;

use super::{
    Chunk,
    box_rows::BoxTerms,
    boxes::Run,
    columns::Columns,
    corners::{Corners, LayerWeights},
    hashes::Hashes,
    product::{MAX_ROWS, Product},
    profiles::{Builder, Terms, profile_length},
    row_plan::RowPlan,
    slab::{MIN_SLICES, Slab},
};
use crate::{
    CornerRule, Fractal, MAX_OCTAVES, Noise, Scale,
    geometry::Axis,
    simd::{Simd, SimdBase, load, vectorized},
    wide::{self, WideLattice},
};

/// What all the slices of one chunk of one noise share.
#[derive(Default)]
pub struct Kernel {
    pub width: usize,
    /// Whether the grid has enough slices for slabs.
    is_deep: bool,
    pub plan: RowPlan,
    /// One entry for each octave. Any further entries are spare.
    pub octaves: Vec<OctaveState>,
    /// How far the slice is from each octave's near layer to its far one, and the fade of that.
    along_z: [[f32; MAX_OCTAVES]; 2],
}

#[derive(Default)]
pub struct OctaveState {
    columns: Columns,
    hashes: Hashes,
    uses_slabs: bool,
    /// The slab of the values, and that of the slopes along x.
    pub slabs: [Slab; 2],
}

/// Memory that is needed only while one slice or one box is written.
#[derive(Default)]
pub struct Workspace {
    pub corners: Corners,
    pub box_terms: BoxTerms,
    pub run: Run,
    values: Vec<Terms>,
    slopes: Vec<Terms>,
}

/// What a set of profiles holds. The slope along y needs none of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quantity {
    Value,
    SlopeAlongX,
    SlopeAlongZ,
}

/// Returns whether a noise's profiles have levels alone. Their slopes are then neither written nor read.
pub fn has_levels_only(noise: &Noise) -> bool {
    noise.settings.basis.corner_rule() == Some(CornerRule::Value) && noise.settings.fractal == Fractal::Fbm
}

/// Returns whether enough samples share a cell, along one axis, for the work that is done once for each cell to pay.
pub fn is_coarse(scale: &Scale, axis: &Axis) -> bool {
    axis.step().abs() * scale.frequency * MIN_SLICES as f64 <= 1.0
}

impl Kernel {
    /// Locates a chunk's rows and columns in every octave, for [`Self::write`].
    pub fn prepare(&mut self, noise: &Noise, chunk: &Chunk) {
        self.prepare_strips(noise, chunk, MAX_ROWS);
    }

    /// Does what [`Self::prepare`] does, with strips of at most `max_rows` rows.
    pub fn prepare_strips(&mut self, noise: &Noise, chunk: &Chunk, max_rows: usize) {
        self.width = chunk.region.width;
        self.is_deep = chunk.slices >= MIN_SLICES;
        self.plan.update(noise, chunk, max_rows);
        self.octaves.resize_with(self.octaves.len().max(noise.octaves.len()), Default::default);
        let may_use_slabs = self.is_deep && !noise.settings.basis.traits().is_flat;
        vectorized!(simd => for (octave, state) in noise.octaves.iter().zip(&mut self.octaves) {
            state.columns.locate(simd, chunk.columns, &octave.scales[0], noise.has_full_indices);
            state.hashes.layer = None;
            for slab in &mut state.slabs {
                slab.near = None;
            }
            state.uses_slabs = may_use_slabs && is_coarse(&octave.scales[2], chunk.z);
        });
    }

    /// Writes the sum of the octaves at one z into `out[0]`, from index `first` on. Any further outputs get its slopes
    /// along x, y and z.
    pub fn write(
        &mut self,
        noise: &Noise,
        z: f64,
        Workspace { corners, values, slopes, .. }: &mut Workspace,
        out: &mut [&mut [f32]],
        first: usize,
        stride: usize,
    ) {
        vectorized!(simd => self.move_to(simd, noise, z));
        self.build_profiles(noise, Quantity::Value, corners, values);
        for (part, out) in out.iter_mut().enumerate() {
            match part {
                0 => {}
                1 => self.build_profiles(noise, Quantity::SlopeAlongX, corners, slopes),
                2 => self.plan.find_slope_steps(),
                _ => self.build_profiles(noise, Quantity::SlopeAlongZ, corners, slopes),
            }
            let profiles = if part % 2 == 0 { &*values } else { &*slopes };
            let product = Product {
                noise,
                plan: &self.plan,
                profiles,
                is_along_y: part == 2,
                is_deep: self.is_deep,
                width: self.width,
                stride,
            };
            product.write(if part > 0 { Some(values) } else { None }, &mut out[first..]);
        }
    }

    /// Locates a slice in every octave, and hashes the layers around it where they are new.
    #[inline(always)]
    pub fn move_to<S: Simd>(&mut self, simd: S, noise: &Noise, z: f64) {
        let [fractions, fades] = &mut self.along_z;
        let each = noise.octaves.iter().zip(&mut self.octaves).zip(&self.plan.lattice_rows);
        for (((octave, state), rows), fraction) in each.zip(&mut *fractions) {
            if state.hashes.move_to(&octave.scales[2], z, noise.has_full_indices) {
                state.hashes.compute(&WideLattice::new(simd, &noise.lattice), noise, octave, z, &state.columns, rows);
            }
            *fraction = state.hashes.fraction;
        }
        *fades = wide::fade(load(simd, fractions)).to_array();
    }

    /// Builds one octave's slab of values or of slopes along x, unless it is of the current layers already.
    #[inline(always)]
    pub fn move_slab(&mut self, noise: &Noise, octave: usize, is_along_x: bool, corners: &mut Corners) {
        let OctaveState { columns, hashes, slabs, .. } = &mut self.octaves[octave];
        let slab = &mut slabs[usize::from(is_along_x)];
        if slab.near != hashes.layer {
            let slope_frequency = is_along_x.then_some(noise.octaves[octave].scales[0].frequency as f32);
            let length = profile_length(self.width);
            let builder = Builder { noise, columns, length, is_deep: true, words: &hashes.words, slope_frequency };
            slab.build(&builder, hashes.layer, self.plan.lattice_rows[octave].len(), has_levels_only(noise), corners);
        }
    }

    /// Builds a profile for each of the plan's lattice rows, in the same order, after one spare profile.
    fn build_profiles(&mut self, noise: &Noise, quantity: Quantity, corners: &mut Corners, profiles: &mut Vec<Terms>) {
        let length = profile_length(self.width);
        profiles.resize(profiles.len().max((self.plan.lattice_row_count + 1) * length), Terms::default());
        let levels_only = has_levels_only(noise);
        let is_along_x = quantity == Quantity::SlopeAlongX;
        let mut first = 0;
        vectorized!(simd => for (number, octave) in noise.octaves.iter().enumerate() {
            let rows = self.plan.lattice_rows[number].len();
            let profiles = &mut profiles[first * length..];
            first += rows;
            // An octave that is folded gets its amplitude after the fold.
            let amplitude = if noise.settings.fractal == Fractal::Fbm { octave.amplitude as f32 } else { 1.0 };
            let [z, faded] = [self.along_z[0][number], self.along_z[1][number]];
            let rate = (quantity == Quantity::SlopeAlongZ).then_some(octave.scales[2].frequency);
            let weights = LayerWeights::at(amplitude, z, faded, rate);
            if self.octaves[number].uses_slabs {
                self.move_slab(noise, number, is_along_x, corners);
                let slab = &self.octaves[number].slabs[usize::from(is_along_x)];
                // No sample lies below the last row.
                let profiles = &mut profiles[length..rows * length];
                if levels_only {
                    slab.mix::<_, true>(simd, &weights, length, profiles);
                } else {
                    slab.mix::<_, false>(simd, &weights, length, profiles);
                }
            } else {
                let OctaveState { columns, hashes, .. } = &self.octaves[number];
                let slope_frequency = is_along_x.then_some(octave.scales[0].frequency as f32);
                let builder = Builder { noise, columns, length, is_deep: self.is_deep, words: &hashes.words, slope_frequency };
                builder.build(rows, &weights, levels_only, corners, profiles);
            }
        });
    }
}
