//! The one thing that gives values. Textures, flows, planets, plots and explanations see only this.

mod patch;
mod sea;
mod sites;

use std::{fmt::Debug, panic::RefUnwindSafe, sync::Arc};

pub use patch::{LayerValues, PaintValues, Patch, TileValues};
pub use sea::Sea;
pub use sites::{Draft, Points, Sites};

use serde::{Deserialize, Serialize};

use crate::{
    geometry::Grid,
    noise::{Noise, NoiseTrace, PointBlock},
};

/// A function of a point in noise space.
pub trait Source: Debug + Send + Sync + RefUnwindSafe {
    /// The definition, in f64. The `fill` methods give the same values fast.
    fn sample(&self, point: [f64; 3]) -> f64;

    /// How [`Self::sample`] comes by its value.
    fn trace(&self, point: [f64; 3]) -> Trace;

    /// The rows of `out` are `stride` apart.
    fn fill_grid(&self, grid: &Grid, out: &mut [f32], stride: usize);

    /// At the block's first `out.len()` points.
    fn fill_block(&self, block: &PointBlock, out: &mut [f32]);

    /// Fills whatever `values` does not hold already.
    fn fill_tile(&self, sites: &Sites, values: &mut TileValues);

    /// Places that cover it evenly, wherever it can differ.
    fn even_points(&self, count: usize) -> Vec<[f64; 3]>;

    /// This source as it is some seconds later, where it drifts or loops by itself.
    fn after(self: Arc<Self>, seconds: f64) -> Arc<dyn Source>;

    fn fill_points(&self, points: &[[f64; 3]], out: &mut [f32]) {
        PointBlock::for_each(points, out, |block, out| self.fill_block(block, out));
    }

    fn sample_evenly(&self, count: usize) -> Vec<f32> {
        let mut values = vec![0.0; count];
        self.fill_points(&self.even_points(count), &mut values);
        values
    }
}

/// How a value came about.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trace {
    /// Those that are in use, from the bottom up.
    pub layers: Vec<LayerTrace>,
    pub value: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LayerTrace {
    /// In the stack, where the scene's own noise is 0.
    pub place: usize,
    /// After its curve.
    pub value: f64,
    /// How much of it its mask and its alpha let through.
    pub gate: f64,
    /// By how much it changes the stack's value, if it is blended.
    pub share: Option<f64>,
    pub noise: Option<NoiseTrace>,
}

impl Trace {
    pub fn noise(&self, place: usize) -> Option<&NoiseTrace> {
        self.layers.iter().find(|layer| layer.place == place)?.noise.as_ref()
    }
}

impl Source for Noise {
    fn sample(&self, point: [f64; 3]) -> f64 {
        self.sample(point)
    }

    fn trace(&self, point: [f64; 3]) -> Trace {
        let noise = self.trace(point);
        let value = noise.value;
        Trace { layers: vec![LayerTrace { place: 0, value, gate: 1.0, share: Some(value), noise: Some(noise) }], value }
    }

    fn fill_grid(&self, grid: &Grid, out: &mut [f32], stride: usize) {
        self.fill_grid(grid, out, stride);
    }

    fn fill_block(&self, block: &PointBlock, out: &mut [f32]) {
        self.fill_block(block, out);
    }

    fn fill_tile(&self, sites: &Sites, values: &mut TileValues) {
        if let Some(rows) = values.heights.reset_unless_held(sites.region, sites.border) {
            sites.fill(self, rows);
        }
    }

    fn even_points(&self, count: usize) -> Vec<[f64; 3]> {
        self.domain().even_points(count)
    }

    fn after(self: Arc<Self>, seconds: f64) -> Arc<dyn Source> {
        if seconds == 0.0 { self } else { Arc::new(self.later(seconds)) }
    }
}
