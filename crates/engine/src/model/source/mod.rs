//! The [`Source`] trait, through which textures, flows, planets, plots and explanations get all their values.

mod patch;
mod sea;
mod sites;

use std::{fmt::Debug, panic::RefUnwindSafe, sync::Arc};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::geometry::PlaneGrid,
    model::{
        noise::{Grid, Noise, NoiseTrace, PointBlock, Volume},
        stack::{GulliesTrace, LayerId},
    },
};

pub use patch::{LayerValues, PaintValues, Patch, TileValues};
pub use sea::Sea;
pub use sites::{Draft, Points, Sites};

/// A function of a point in noise space.
pub trait Source: Debug + Send + Sync + RefUnwindSafe {
    /// Returns the value at a point, in f64. This is the definition, and the `fill` methods give the same values fast.
    fn sample(&self, point: [f64; 3]) -> f64;

    /// Returns the steps by which [`Self::sample`] computes its value.
    fn trace(&self, point: [f64; 3]) -> Trace;

    /// Fills `out` with the values on a grid. The rows of `out` are `stride` apart.
    fn fill_plane(&self, grid: &PlaneGrid, out: &mut [f32], stride: usize);

    /// Fills `out` with the values at the block's first `out.len()` points.
    fn fill_block(&self, block: &PointBlock, out: &mut [f32]);

    /// Computes those values of a tile that `values` does not hold already.
    fn fill_tile(&self, sites: &Sites, values: &mut TileValues);

    /// Returns `count` points that evenly cover the region in which the source varies.
    fn even_points(&self, count: usize) -> Vec<[f64; 3]>;

    /// Returns this source as it is `seconds` later. It differs only if it drifts or loops by itself.
    fn after(self: Arc<Self>, seconds: f64) -> Arc<dyn Source>;

    fn fill_points(&self, points: &[[f64; 3]], out: &mut [f32]) {
        PointBlock::for_each(points, out, |block, out| self.fill_block(block, out));
    }

    /// Does what [`Noise::fill_grid`] does. `out` must have the grid's length.
    fn fill_grid(&self, grid: &Grid, out: &mut [f32]) {
        let Some(Volume { axes: [x, y, z], region, stride, .. }) = grid.volume() else { return out.fill(f32::NAN) };
        for (slice, out) in out.chunks_mut(region.size().area()).enumerate() {
            self.fill_plane(&PlaneGrid { axes: [x, y], z: z.at(slice as f64), region }, out, stride);
        }
    }

    /// Returns the values at [`Self::even_points`].
    fn sample_evenly(&self, count: usize) -> Vec<f32> {
        const POINTS_PER_TASK: usize = 8 * PointBlock::CAPACITY;
        let mut values = vec![0.0; count];
        let points = self.even_points(count);
        let tasks = points.par_chunks(POINTS_PER_TASK).zip(values.par_chunks_mut(POINTS_PER_TASK));
        tasks.for_each(|(points, values)| self.fill_points(points, values));
        values
    }
}

/// A record of how one value was computed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trace {
    /// The layers that are in use, from the bottom up.
    pub layers: Vec<LayerTrace>,
    pub value: f64,
}

/// One layer's part in a [`Trace`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LayerTrace {
    pub layer_id: LayerId,
    /// The layer's value after its curve.
    pub value: f64,
    /// The fraction of the layer that its mask and its alpha let through.
    pub gate: f64,
    /// The amount by which the layer changes the stack's value, or `None` if it is not blended.
    pub share: Option<f64>,
    pub noise: Option<NoiseTrace>,
    pub gullies: Option<GulliesTrace>,
}

impl Trace {
    pub fn noise(&self, layer_id: LayerId) -> Option<&NoiseTrace> {
        self.layers.iter().find(|layer| layer.layer_id == layer_id)?.noise.as_ref()
    }
}

impl Source for Noise {
    fn sample(&self, point: [f64; 3]) -> f64 {
        self.sample(point)
    }

    fn trace(&self, point: [f64; 3]) -> Trace {
        let noise = self.trace(point);
        let value = noise.value;
        let layer = LayerTrace {
            layer_id: LayerId::NOISE,
            value,
            gate: 1.0,
            share: Some(value),
            noise: Some(noise),
            gullies: None,
        };
        Trace { layers: vec![layer], value }
    }

    fn fill_plane(&self, grid: &PlaneGrid, out: &mut [f32], stride: usize) {
        self.fill_plane(grid, out, stride);
    }

    fn fill_block(&self, block: &PointBlock, out: &mut [f32]) {
        self.fill_block(block, out);
    }

    fn fill_grid(&self, grid: &Grid, out: &mut [f32]) {
        self.fill_grid(grid, out);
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
