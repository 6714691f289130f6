//! How a noise's values are distributed. This is measured over the entire domain, and never over one picture.

use alloc::{vec, vec::Vec};

#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::simd::{Floats, Select, Simd, SimdBase, SimdFloat, gather, lerp, splat, words_from};

const BINS: usize = 128;

/// A cumulative histogram of a noise's values. The *rank* of a value is the fraction of all values that lie below it.
#[derive(Debug, Clone)]
pub struct Distribution {
    pub lowest: f32,
    pub bins_per_unit: f32,
    /// The rank at each edge of the bins. The last is repeated, so that every edge has a next one to interpolate to.
    pub edge_ranks: Vec<f32>,
}

impl Distribution {
    /// The number of evenly spread points at which to measure a noise.
    pub const SAMPLES: usize = 16_384;

    pub fn of(values: &[f32]) -> Self {
        let lowest = values.iter().copied().fold(f32::MAX, f32::min);
        let highest = values.iter().copied().fold(f32::MIN, f32::max);
        let bins_per_unit = BINS as f32 / (highest - lowest).max(1e-6);
        let mut edge_ranks = vec![0.0; BINS + 2];
        for value in values {
            let bin = (((value - lowest) * bins_per_unit) as usize).min(BINS - 1);
            edge_ranks[bin + 1] += 1.0 / values.len() as f32;
        }
        for edge in 1..edge_ranks.len() {
            edge_ranks[edge] += edge_ranks[edge - 1];
        }
        Self { lowest, bins_per_unit, edge_ranks }
    }

    /// Returns the rank of a value, from 0 to 1, interpolated within its bin.
    pub fn rank(&self, value: f64) -> f64 {
        let position = ((value - f64::from(self.lowest)) * f64::from(self.bins_per_unit)).clamp(0.0, BINS as f64);
        let low = self.edge_ranks[position as usize];
        let high = self.edge_ranks[position as usize + 1];
        f64::from(low) + f64::from(high - low) * (position - position.floor())
    }

    /// Computes [`Self::rank`] in every lane.
    #[inline(always)]
    pub fn ranks<S: Simd>(&self, values: Floats<S>) -> Floats<S> {
        let position = ((values - self.lowest) * self.bins_per_unit).max(0.0).min(BINS as f32);
        let bin = words_from(position);
        let low = Floats::load_array(values.simd, gather(&self.edge_ranks, bin));
        let high = Floats::load_array(values.simd, gather(&self.edge_ranks[1..], bin));
        lerp(low, high, position - position.floor())
    }

    /// Returns the derivative of [`Self::rank`].
    pub fn density(&self, value: f64) -> f64 {
        let position = (value - f64::from(self.lowest)) * f64::from(self.bins_per_unit);
        if !(0.0..BINS as f64).contains(&position) {
            return 0.0;
        }
        f64::from((self.edge_ranks[position as usize + 1] - self.edge_ranks[position as usize]) * self.bins_per_unit)
    }

    /// Computes [`Self::density`] in every lane.
    #[inline(always)]
    pub fn densities<S: Simd>(&self, values: Floats<S>) -> Floats<S> {
        let position = (values - self.lowest) * self.bins_per_unit;
        let bin = words_from(position.max(0.0).min(BINS as f32));
        let low = Floats::load_array(values.simd, gather(&self.edge_ranks, bin));
        let high = Floats::load_array(values.simd, gather(&self.edge_ranks[1..], bin));
        position.simd_ge(0.0).select((high - low) * self.bins_per_unit, splat(values.simd, 0.0))
    }
}
