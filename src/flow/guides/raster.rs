//! Values at the nodes of a fine grid.

use glam::DVec2;
use rayon::prelude::*;

use crate::{flow::nodes::Nodes, geometry::Grid, source::Source};

const BAND_ROWS: usize = 32;

#[derive(Debug, Clone)]
pub struct Raster {
    pub nodes: Nodes,
    pub values: Vec<f32>,
}

/// On all threads.
pub fn read_grid(source: &dyn Source, grid: &Grid) -> Vec<f32> {
    let width = grid.region.width;
    let mut values = vec![0.0; grid.region.size().area()];
    values.par_chunks_mut(BAND_ROWS * width).enumerate().for_each(|(band, out)| {
        source.fill_grid(&Grid { region: grid.region.rows(band * BAND_ROWS, BAND_ROWS), ..*grid }, out, width);
    });
    values
}

impl Raster {
    pub fn from_fn(nodes: Nodes, value: impl FnMut(usize) -> f32) -> Self {
        Self { nodes, values: (0..nodes.count()).map(value).collect() }
    }

    pub fn at(&self, place: DVec2) -> f64 {
        self.nodes.bilinear(&self.values, place)
    }

    pub fn nearest(&self, place: DVec2) -> f32 {
        self.nodes.nearest(&self.values, place)
    }

    /// From a layer's values to fractions from 0 to 1.
    pub fn into_fractions(mut self) -> Self {
        self.values.iter_mut().for_each(|value| *value = (0.5 * *value + 0.5).clamp(0.0, 1.0));
        self
    }

    /// With weights that fall off evenly, to nothing at twice `radius` nodes along each axis.
    pub fn blurred(&self, radius: usize) -> Self {
        let [width, height] = [self.nodes.size.width, self.nodes.size.height];
        let down = mean_down(&mean_down(&self.values, width, radius), width, radius);
        let across = mean_down(&mean_down(&transposed(&down, width), height, radius), height, radius);
        Self { nodes: self.nodes, values: transposed(&across, height) }
    }
}

fn transposed(values: &[f32], width: usize) -> Vec<f32> {
    let mut columns = Vec::with_capacity(values.len());
    (0..width).for_each(|column| columns.extend(values[column..].iter().step_by(width)));
    columns
}

/// The mean of each value and of `radius` more above and below it. The first and the last row go on for ever.
fn mean_down(values: &[f32], width: usize, radius: usize) -> Vec<f32> {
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
