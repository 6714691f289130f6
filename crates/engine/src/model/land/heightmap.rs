//! A grid of values, whose nodes run from edge to edge of the land.

use glam::{DVec2, dvec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::platform::wire;

/// The layout of a grid's nodes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Nodes {
    /// The number of cells across and down. An axis that wraps has as many nodes, and any other axis has one more.
    pub cells: [usize; 2],
    pub wraps: [bool; 2],
    /// The land's height over its width.
    pub height_over_width: f64,
}

impl Nodes {
    /// Lays out a grid with `across` cells in each row, which are as nearly square as possible.
    pub fn new(across: usize, height_over_width: f64, wraps: [bool; 2]) -> Self {
        Self {
            cells: [across, ((across as f64 * height_over_width).round() as usize).max(2)],
            wraps,
            height_over_width,
        }
    }

    /// Returns the number of nodes across and down.
    pub fn counts(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.cells[axis] + usize::from(!self.wraps[axis]))
    }

    pub fn count(&self) -> usize {
        self.counts().iter().product()
    }

    /// Returns the width and height of a cell, as fractions of the land's width.
    pub fn cell(&self) -> DVec2 {
        dvec2(1.0 / self.cells[0] as f64, self.height_over_width / self.cells[1] as f64)
    }

    pub fn uv(&self, column: usize, row: usize) -> DVec2 {
        dvec2(column as f64 / self.cells[0] as f64, row as f64 / self.cells[1] as f64)
    }

    /// Brings an index into the grid: wraps it if the axis wraps, and otherwise clamps it to the edge.
    #[inline]
    pub fn within(&self, axis: usize, index: isize) -> usize {
        let cells = self.cells[axis] as isize;
        match index {
            _ if (0..cells).contains(&index) => index as usize,
            _ if self.wraps[axis] => index.rem_euclid(cells) as usize,
            _ => index.clamp(0, cells) as usize,
        }
    }
}

/// One value for each node of a grid.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Heightmap {
    pub nodes: Nodes,
    /// The values, row by row.
    #[serde(with = "wire::block")]
    pub values: Vec<f32>,
}

impl Heightmap {
    /// Builds a map in parallel, by calling `value` with the column and the row of each node.
    pub fn from_fn(nodes: Nodes, value: impl Fn(usize, usize) -> f32 + Sync) -> Self {
        Self::from_rows(nodes, |row, values| {
            for (column, slot) in values.iter_mut().enumerate() {
                *slot = value(column, row);
            }
        })
    }

    /// Builds a map in parallel, by calling `fill` with the index and the values of each row, which start at 0.
    pub fn from_rows(nodes: Nodes, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut values = vec![0.0; nodes.count()];
        values.par_chunks_mut(nodes.counts()[0]).enumerate().for_each(|(row, values)| fill(row, values));
        Self { nodes, values }
    }

    /// Returns the values of a row. A row outside the grid is wrapped or clamped.
    pub fn row(&self, row: isize) -> &[f32] {
        let columns = self.nodes.counts()[0];
        &self.values[self.nodes.within(1, row) * columns..][..columns]
    }

    /// Fills `out` with the value at `offset` from each node of a row, as [`Self::get`] gives it.
    pub fn neighbors_of_row(&self, row: usize, [x, y]: [isize; 2], out: &mut [f32]) {
        let values = self.row(row as isize + y);
        let columns = values.len() as isize;
        let [first, end] = [-x, columns - x].map(|column| column.clamp(0, columns));
        if first < end {
            out[first as usize..end as usize].copy_from_slice(&values[(first + x) as usize..(end + x) as usize]);
        }
        for column in (0..first).chain(end..columns) {
            out[column as usize] = values[self.nodes.within(0, column + x)];
        }
    }

    /// Returns the value at a node. A column or a row outside the grid is wrapped or clamped.
    #[inline]
    pub fn get(&self, column: isize, row: isize) -> f32 {
        self.values[self.nodes.within(1, row) * self.nodes.counts()[0] + self.nodes.within(0, column)]
    }

    /// Subtracts another map, which must have the same nodes.
    pub fn less(mut self, other: &Self) -> Self {
        for (value, other) in self.values.iter_mut().zip(&other.values) {
            *value -= other;
        }
        self
    }

    /// Interpolates the value at `uv` with Catmull-Rom cubics, so that the slope has no jumps.
    #[inline]
    pub fn at(&self, uv: DVec2) -> f32 {
        let [across, down] = [self.taps(0, uv.x), self.taps(1, uv.y)];
        down.sum(|row| self.along_row(row, &across))
    }

    /// Fills `out` with what [`Self::at`] gives at every pair of a u and a v. The rows of `out` are `stride` apart.
    pub fn fill_grid(&self, us: &[f64], vs: &[f64], out: &mut [f32], stride: usize) {
        let columns: Vec<Taps> = us.iter().map(|&u| self.taps(0, u)).collect();
        // Each of these holds a row of nodes, interpolated at every u. Neighboring rows of `out` share most of them.
        let mut lines: [(Option<usize>, Vec<f32>); 4] = Default::default();
        for (&v, out) in vs.iter().zip(out.chunks_mut(stride)) {
            let down = self.taps(1, v);
            for (tap, &row) in down.indices.iter().enumerate() {
                if let Some(known) = (tap..4).find(|&line| lines[line].0 == Some(row)) {
                    lines.swap(tap, known);
                    continue;
                }
                lines[tap].0 = Some(row);
                lines[tap].1.clear();
                lines[tap].1.extend(columns.iter().map(|across| self.along_row(row, across)));
            }
            let [a, b, c, d] = lines.each_ref().map(|(_, line)| &line[..us.len()]);
            for (column, value) in out[..us.len()].iter_mut().enumerate() {
                *value = down.weigh([a[column], b[column], c[column], d[column]]);
            }
        }
    }

    /// Returns the nodes around a fraction of the land's side, along one axis.
    #[inline]
    fn taps(&self, axis: usize, fraction: f64) -> Taps {
        let position = (fraction * self.nodes.cells[axis] as f64).clamp(-1e15, 1e15);
        let first = position.floor();
        Taps {
            indices: [-1, 0, 1, 2].map(|step| self.nodes.within(axis, first as isize + step)),
            weights: cubic_weights((position - first) as f32),
        }
    }

    /// Interpolates within one row of nodes.
    #[inline]
    fn along_row(&self, row: usize, across: &Taps) -> f32 {
        let values = &self.values[row * self.nodes.counts()[0]..];
        across.sum(|column| values[column])
    }

    /// Returns the change in value per width of the land, rightward and downward.
    #[inline]
    pub fn gradient(&self, column: isize, row: isize) -> DVec2 {
        let is_edge = |axis: usize, index: isize| {
            !self.nodes.wraps[axis] && (index == 0 || index == self.nodes.cells[axis] as isize)
        };
        let run = |axis, index| if is_edge(axis, index) { 1.0 } else { 2.0 };
        let rise = [
            self.get(column + 1, row) - self.get(column - 1, row),
            self.get(column, row + 1) - self.get(column, row - 1),
        ];
        DVec2::from(rise.map(f64::from)) / (dvec2(run(0, column), run(1, row)) * self.nodes.cell())
    }
}

/// The four nodes that a cubic reads along one axis, with their weights.
struct Taps {
    indices: [usize; 4],
    weights: [f32; 4],
}

impl Taps {
    /// Returns the weighted sum of one value for each node.
    #[inline(always)]
    fn weigh(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        a * self.weights[0] + b * self.weights[1] + c * self.weights[2] + d * self.weights[3]
    }

    /// Returns the weighted sum of what `value` gives for each node's index.
    #[inline(always)]
    fn sum(&self, value: impl Fn(usize) -> f32) -> f32 {
        let [a, b, c, d] = self.indices;
        self.weigh([value(a), value(b), value(c), value(d)])
    }
}

/// Returns the Catmull-Rom weights of four nodes, at a fraction `t` of the distance from the second to the third.
#[inline]
pub(super) fn cubic_weights(t: f32) -> [f32; 4] {
    [((2.0 - t) * t - 1.0) * t, (3.0 * t - 5.0) * t * t + 2.0, ((4.0 - 3.0 * t) * t + 1.0) * t, (t - 1.0) * t * t]
        .map(|weight| weight / 2.0)
}
