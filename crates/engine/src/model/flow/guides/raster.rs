//! Values at the nodes of a fine grid.

use glam::DVec2;
use rayon::prelude::*;

use crate::{
    base::{geometry::PlaneGrid, progress::Abort},
    model::{flow::field::nodes::Nodes, source::Source},
};

/// The least number of rows that one task reads, and of nodes.
const BAND_ROWS: usize = 32;
const MIN_TASK_NODES: usize = 16_384;

/// A grid of nodes with one value at each.
#[derive(Debug, Clone)]
pub struct Raster {
    pub nodes: Nodes,
    pub values: Vec<f32>,
}

/// Returns the source's values on a grid, computed on all threads.
pub fn read_grid(source: &dyn Source, grid: &PlaneGrid) -> Vec<f32> {
    let mut values = vec![0.0; grid.region.size().area()];
    read_grid_into(source, grid, &mut values, &|| false);
    values
}

/// Does the same as [`read_grid`], into memory that has one value for each node. An `abort` leaves gaps.
pub fn read_grid_into(source: &dyn Source, grid: &PlaneGrid, values: &mut [f32], abort: Abort) {
    let width = grid.region.width;
    // A small grid is one task, because it is read at every step and forking would cost more than it saves.
    let rows = BAND_ROWS.max(MIN_TASK_NODES.div_ceil(width));
    values.par_chunks_mut(rows * width).enumerate().filter(|_| !abort()).for_each(|(band, out)| {
        source.fill_plane(&PlaneGrid { region: grid.region.rows(band * rows, rows), ..*grid }, out, width);
    });
}

impl Raster {
    pub fn from_fn(nodes: Nodes, value: impl FnMut(usize) -> f32) -> Self {
        Self { nodes, values: (0..nodes.count()).map(value).collect() }
    }

    pub fn at(&self, position: DVec2) -> f64 {
        self.nodes.bilinear(&self.values, position)
    }

    pub fn nearest(&self, position: DVec2) -> f32 {
        self.nodes.nearest(&self.values, position)
    }

    /// Maps a layer's values from -1..1 to fractions from 0 to 1, and clamps them.
    pub fn into_fractions(mut self) -> Self {
        self.values.iter_mut().for_each(|value| *value = (0.5 * *value + 0.5).clamp(0.0, 1.0));
        self
    }

    /// Returns a copy that is blurred by a tent filter, which reaches twice `radius` nodes along each axis.
    pub fn blurred(&self, radius: usize) -> Self {
        let [width, height] = [self.nodes.size.width, self.nodes.size.height];
        let down = box_blur_columns(&box_blur_columns(&self.values, width, radius), width, radius);
        let across = box_blur_columns(&box_blur_columns(&transposed(&down, width), height, radius), height, radius);
        Self { nodes: self.nodes, values: transposed(&across, height) }
    }
}

fn transposed(values: &[f32], width: usize) -> Vec<f32> {
    let mut columns = Vec::with_capacity(values.len());
    (0..width).for_each(|column| columns.extend(values[column..].iter().step_by(width)));
    columns
}

/// Returns the mean of each value and of `radius` more above and below it. The first and the last row repeat beyond the
/// edges.
fn box_blur_columns(values: &[f32], width: usize, radius: usize) -> Vec<f32> {
    let last = values.len() / width - 1;
    let row = |number: usize| &values[number.min(last) * width..][..width];
    let mut sums = vec![0.0; width];
    for number in 0..=2 * radius {
        sums.iter_mut().zip(row(number.saturating_sub(radius))).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    let weight = 1.0 / (2 * radius + 1) as f64;
    let mut means = Vec::with_capacity(values.len());
    for number in 0..=last {
        means.extend(sums.iter().map(|sum| (sum * weight) as f32));
        for ((sum, &entering), &leaving) in
            sums.iter_mut().zip(row(number + radius + 1)).zip(row(number.saturating_sub(radius)))
        {
            *sum += f64::from(entering) - f64::from(leaving);
        }
    }
    means
}
