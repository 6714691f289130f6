//! The one thing that gives values. Textures, flows, planets, plots and explanations see only this.

use std::{fmt::Debug, panic::RefUnwindSafe, sync::Arc};

use crate::{
    geometry::Grid,
    noise::{Domain, Noise, NoiseSettings, Octave, PointBlock, Trace, octaves},
};

/// A function of a point in noise space.
pub trait Source: Debug + Send + Sync + RefUnwindSafe {
    fn domain(&self) -> Domain;

    /// The definition, in f64. The `fill` methods give the same values fast.
    fn sample(&self, point: [f64; 3]) -> f64;

    /// How [`Self::sample`] comes by its value.
    fn trace(&self, point: [f64; 3]) -> Trace;

    /// The rows of `out` are `stride` apart.
    fn fill_grid(&self, grid: &Grid, out: &mut [f32], stride: usize);

    /// At the block's first `out.len()` points.
    fn fill_block(&self, block: &PointBlock, out: &mut [f32]);

    fn fill_points(&self, points: &[[f64; 3]], out: &mut [f32]) {
        PointBlock::for_each(points, out, |block, out| self.fill_block(block, out));
    }

    /// Its values at `count` places that cover its domain evenly.
    fn sample_evenly(&self, count: usize) -> Vec<f32> {
        let mut values = vec![0.0; count];
        self.fill_points(&self.domain().even_points(count), &mut values);
        values
    }
}

impl Source for Noise {
    fn domain(&self) -> Domain {
        self.domain()
    }

    fn sample(&self, point: [f64; 3]) -> f64 {
        self.sample(point)
    }

    fn trace(&self, point: [f64; 3]) -> Trace {
        self.trace(point)
    }

    fn fill_grid(&self, grid: &Grid, out: &mut [f32], stride: usize) {
        self.fill_grid(grid, out, stride);
    }

    fn fill_block(&self, block: &PointBlock, out: &mut [f32]) {
        self.fill_block(block, out);
    }
}

/// All that a source is built from.
#[derive(Debug, Clone, PartialEq)]
pub struct SourcePlan {
    pub noise: NoiseSettings,
    pub domain: Domain,
    /// Takes this octave by itself, unshaped and at full strength.
    pub solo: Option<usize>,
}

impl SourcePlan {
    /// Equalizing measures the whole noise, which is too slow for the window's own thread.
    pub fn build(&self) -> Arc<dyn Source> {
        Arc::new(self.build_noise())
    }

    pub fn build_noise(&self) -> Noise {
        match self.solo {
            Some(octave) => Noise::solo(&self.noise, self.domain, octave),
            None => Noise::new(&self.noise, self.domain),
        }
    }

    /// All the noise's octaves, whichever is solo.
    pub fn octaves(&self) -> Vec<Octave> {
        octaves(&self.noise, &self.domain)
    }
}
