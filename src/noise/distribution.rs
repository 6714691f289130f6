//! How a noise's values are spread, measured over its whole domain and never over one picture.

use super::{Domain, Noise};
use crate::{
    hash::even_point,
    simd::{Floats, Simd, SimdBase, SimdFloat, gather, lerp, words_from},
};

const SAMPLES: usize = 16_384;
const BINS: usize = 128;

/// The fraction of a noise's values that lie below any given one.
#[derive(Debug, Clone)]
pub struct Distribution {
    lowest: f32,
    bins_per_unit: f32,
    /// At the edges of the bins, and the last once more so that a neighbor always exists.
    edge_ranks: Vec<f32>,
}

impl Distribution {
    pub fn of(noise: &Noise) -> Self {
        let values = noise.survey(SAMPLES);
        let (lowest, highest) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
        let bins_per_unit = BINS as f32 / (highest - lowest).max(1e-6);
        let mut edge_ranks = vec![0.0; BINS + 2];
        for value in values {
            edge_ranks[(((value - lowest) * bins_per_unit) as usize).min(BINS - 1) + 1] += 1.0 / SAMPLES as f32;
        }
        for edge in 1..edge_ranks.len() {
            edge_ranks[edge] += edge_ranks[edge - 1];
        }
        Self { lowest, bins_per_unit, edge_ranks }
    }

    pub fn rank(&self, value: f64) -> f64 {
        let place = ((value - f64::from(self.lowest)) * f64::from(self.bins_per_unit)).clamp(0.0, BINS as f64);
        let low = self.edge_ranks[place as usize];
        let high = self.edge_ranks[place as usize + 1];
        f64::from(low) + f64::from(high - low) * place.fract()
    }

    #[inline(always)]
    pub fn ranks<S: Simd>(&self, values: Floats<S>) -> Floats<S> {
        let place = ((values - self.lowest) * self.bins_per_unit).max(0.0).min(BINS as f32);
        let bin = words_from(place);
        let low = Floats::load_array(values.simd, gather(&self.edge_ranks, bin));
        let high = Floats::load_array(values.simd, gather(&self.edge_ranks[1..], bin));
        lerp(low, high, place - place.floor())
    }
}

impl Noise {
    /// Its values at `count` places that cover its domain evenly.
    pub fn survey(&self, count: usize) -> Vec<f32> {
        let mut values = vec![0.0; count];
        match self.domain {
            Domain::Plane { periods, resting_z } => self.fill_points(&mut values, |index| {
                let unit = even_point(index);
                let [x, y, z] = [0, 1, 2].map(|axis| unit[axis] * periods[axis].unwrap_or(256.0));
                [x, y, resting_z.unwrap_or(z)]
            }),
            Domain::Sphere { radius } => {
                // A sunflower spiral: equal steps of height cut a sphere into equal areas, and
                // each point lies one golden angle round from the last.
                const GOLDEN_TURN: [f64; 2] = [-0.737_368_878_078_319_9, 0.675_490_294_261_523_6];
                let [mut cos, mut sin] = [1.0, 0.0];
                self.fill_points(&mut values, |index| {
                    [cos, sin] =
                        [cos * GOLDEN_TURN[0] - sin * GOLDEN_TURN[1], cos * GOLDEN_TURN[1] + sin * GOLDEN_TURN[0]];
                    let z = (2 * index + 1) as f64 / count as f64 - 1.0;
                    let ring = radius * (1.0 - z * z).sqrt();
                    [ring * cos, ring * sin, radius * z]
                });
            }
        }
        values
    }
}
