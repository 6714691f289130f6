//! The nodes that water runs over, and the neighbors of each.
//!
//! On a plane they are the nodes of a heightmap. A planet's map crowds its nodes together near the poles, so there each
//! row has only as many nodes as fit around its circle of latitude. Cells are then square everywhere, and a pole is one node.

use std::f64::consts::PI;

use glam::{DVec2, Vec2, dvec2, vec2};
use rayon::prelude::*;

use super::{Heightmap, Nodes, bend::Bend, heightmap::cubic_weights};

/// The steps to a node's neighbors. The first four are along the axes, and the others are diagonal.
const NEIGHBORS: [[isize; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// A layout of nodes in rows. Values on a mesh are a list, row by row.
pub struct Mesh {
    pub nodes: Nodes,
    /// The index of each row's first node, and then the number of all nodes.
    starts: Vec<usize>,
    /// The row of each node on a sphere. The list is empty on a plane, whose rows are equally long.
    sphere_rows: Vec<u16>,
    /// The distances to a node's neighbors on a straight plane.
    lengths: [f32; 8],
    /// The mesh's bend, if it has one, with the displacement of each node in cells.
    bend: Option<(Bend, Vec<Vec2>)>,
}

/// A node's neighbors, in the order of [`NEIGHBORS`].
pub struct Neighborhood {
    pub nodes: [usize; 8],
    /// The distance to each, as a fraction of the land's width.
    pub lengths: [f32; 8],
    /// Whether the node lies on an edge of the land, over which water can leave.
    pub is_edge: bool,
}

impl Mesh {
    pub fn new(nodes: Nodes, is_sphere: bool) -> Self {
        let [columns, rows] = nodes.counts();
        let mut starts = vec![0];
        let mut sphere_rows = Vec::new();
        for row in 0..rows {
            let around = (columns as f64 * (PI * nodes.uv(0, row).y).sin()).round().max(1.0) as usize;
            starts.push(starts[row] + if is_sphere { around } else { columns });
            if is_sphere {
                sphere_rows.resize(starts[row + 1], row as u16);
            }
        }
        let cell = nodes.cell().as_vec2();
        let lengths = NEIGHBORS.map(|[x, y]| (cell * vec2(x as f32, y as f32)).length());
        Self { nodes, starts, sphere_rows, lengths, bend: None }
    }

    /// Returns the mesh with its nodes displaced by a [`Bend`].
    pub fn bent(self) -> Self {
        let bend = Bend::new(self.nodes, self.is_sphere());
        let shifts = self.sample(|uv| bend.in_cells(uv).as_vec2());
        Self { bend: Some((bend, shifts)), ..self }
    }

    pub fn is_sphere(&self) -> bool {
        !self.sphere_rows.is_empty()
    }

    /// Returns whether the land has no edge.
    pub fn is_closed(&self) -> bool {
        self.is_sphere() || self.nodes.wraps == [true; 2]
    }

    /// Returns the side of a square cell of the same area as ours, as a fraction of the land's width.
    pub fn cell_side(&self) -> f32 {
        self.nodes.cell().element_product().sqrt() as f32
    }

    /// Returns the indices of a row's nodes. A row outside the mesh is wrapped or clamped.
    #[inline]
    fn row(&self, row: isize) -> std::ops::Range<usize> {
        let row = self.nodes.within(1, row);
        self.starts[row]..self.starts[row + 1]
    }

    /// Returns whether a node lies on an edge that doesn't wrap.
    pub fn is_edge(&self, node: usize) -> bool {
        let columns = self.starts[1] as u32;
        !self.is_closed() && self.is_edge_at((node as u32 % columns) as usize, (node as u32 / columns) as usize)
    }

    #[inline(always)]
    fn is_edge_at(&self, column: usize, row: usize) -> bool {
        let is_end = |axis: usize, index| !self.nodes.wraps[axis] && (index == 0 || index == self.nodes.cells[axis]);
        is_end(0, column) || is_end(1, row)
    }

    #[inline(always)]
    pub fn around(&self, node: usize) -> Neighborhood {
        let (nodes, offsets, is_edge) =
            if self.is_sphere() { self.around_on_sphere(node) } else { self.around_on_plane(node) };
        if !self.is_sphere() && self.bend.is_none() {
            return Neighborhood { nodes, lengths: self.lengths, is_edge };
        }
        // These are plain loops, because the compiler leaves the closure of `from_fn` as a call for each neighbor.
        let [mut along_x, mut along_y, mut lengths] = [[0.0; 8]; 3];
        for direction in 0..8 {
            let [x, y] = NEIGHBORS[direction];
            along_x[direction] = x as f32 + offsets[(y + 1) as usize];
            along_y[direction] = y as f32;
        }
        if let Some((_, shifts)) = &self.bend {
            for direction in 0..8 {
                along_x[direction] = along_x[direction] + shifts[nodes[direction]].x - shifts[node].x;
                along_y[direction] = along_y[direction] + shifts[nodes[direction]].y - shifts[node].y;
            }
        }
        let [width, height] = [self.lengths[0], self.lengths[1]];
        for direction in 0..8 {
            lengths[direction] =
                vec2(along_x[direction] * width, along_y[direction] * height).length().max(0.2 * width);
        }
        Neighborhood { nodes, lengths, is_edge }
    }

    /// Returns a node's neighbors, the offsets of their three rows along x in cells, and whether it lies on an edge.
    #[inline(always)]
    fn around_on_plane(&self, node: usize) -> ([usize; 8], [f32; 3], bool) {
        let columns = self.starts[1];
        let (row, column) = ((node as u32 / columns as u32) as usize, (node as u32 % columns as u32) as usize);
        let near_columns = [-1, 0, 1].map(|x| self.nodes.within(0, column as isize + x));
        let near_rows = [-1, 0, 1].map(|y| self.nodes.within(1, row as isize + y) * columns);
        let nodes = NEIGHBORS.map(|[x, y]| near_rows[(y + 1) as usize] + near_columns[(x + 1) as usize]);
        (nodes, [0.0; 3], self.is_edge_at(column, row))
    }

    /// Does what [`Self::around_on_plane`] does, with the three nearest nodes of each row. Being a neighbor is then not
    /// always mutual.
    #[inline(always)]
    fn around_on_sphere(&self, node: usize) -> ([usize; 8], [f32; 3], bool) {
        let row = self.sphere_rows[node] as isize;
        let own = self.row(row);
        let turns = (node - own.start) as f32 / own.len() as f32;
        let mut near = [[0; 3]; 3];
        let mut offsets = [0.0; 3];
        for index in 0..3 {
            let nodes = self.row(row + index as isize - 1);
            let position = turns * nodes.len() as f32;
            let nearest = (position + 0.5) as u32 as usize;
            offsets[index] = nearest as f32 - position;
            let middle = if nearest >= nodes.len() { nodes.start } else { nodes.start + nearest };
            let left = if middle == nodes.start { nodes.end } else { middle } - 1;
            near[index] = [left, middle, if middle + 1 == nodes.end { nodes.start } else { middle + 1 }];
        }
        let mut nodes = [0; 8];
        for (node, [x, y]) in nodes.iter_mut().zip(NEIGHBORS) {
            *node = near[(y + 1) as usize][(x + 1) as usize];
        }
        (nodes, offsets, false)
    }

    /// Makes a value for every node in parallel, by calling `fill` with the index and the values of each row.
    fn fill_rows<T: Clone + Default + Send>(&self, fill: impl Fn(usize, &mut [T]) + Sync) -> Vec<T> {
        let mut values = vec![T::default(); self.starts[self.starts.len() - 1]];
        let mut rest = &mut values[..];
        let rows: Vec<_> =
            self.starts.array_windows().filter_map(|[start, end]| rest.split_off_mut(..end - start)).collect();
        rows.into_par_iter().enumerate().for_each(|(row, values)| fill(row, values));
        values
    }

    /// Returns what `value` gives for the uv of each node.
    pub fn sample<T: Clone + Default + Send>(&self, value: impl Fn(DVec2) -> T + Sync) -> Vec<T> {
        self.fill_rows(|row, values| {
            let cells = if self.is_sphere() { values.len() } else { self.nodes.cells[0] };
            for (column, slot) in values.iter_mut().enumerate() {
                let uv = dvec2(column as f64 / cells as f64, self.nodes.uv(0, row).y);
                *slot = value(
                    self.bend
                        .as_ref()
                        .map_or(uv, |(bend, shifts)| bend.moved(uv, shifts[self.starts[row] + column].as_dvec2())),
                );
            }
        })
    }

    /// Moves a heightmap's values onto the mesh.
    pub fn values_of(&self, map: Heightmap) -> Vec<f32> {
        if self.bend.is_some() {
            return self.sample(|uv| map.at(uv));
        }
        if !self.is_sphere() {
            return map.values;
        }
        self.fill_rows(|row, values| resample_ring(map.row(row as isize), values))
    }

    /// Returns a function that interpolates values of the mesh at any uv.
    pub fn interpolator(&self, values: Vec<f32>) -> impl Fn(DVec2) -> f32 + Sync {
        let map = self.map_of(values);
        let inverse = self.bend.as_ref().map(|(bend, _)| bend.inverse(self.nodes));
        move |uv| map.at(inverse.as_ref().map_or(uv, |inverse| inverse(uv)))
    }

    /// Moves values of the mesh into a heightmap, and undoes the bend.
    pub fn straight_map_of(&self, values: Vec<f32>) -> Heightmap {
        let at = self.interpolator(values);
        Heightmap::from_fn(self.nodes, |column, row| at(self.nodes.uv(column, row)))
    }

    /// Moves values of the mesh into a heightmap. A bend is not undone.
    pub fn map_of(&self, values: Vec<f32>) -> Heightmap {
        if !self.is_sphere() {
            return Heightmap { nodes: self.nodes, values };
        }
        Heightmap::from_rows(self.nodes, |row, out| resample_ring(&values[self.row(row as isize)], out))
    }

    /// Returns the values after each node has taken from its four nearest neighbors. `inflow` gets the axis and the
    /// rise to one neighbor, and the sum of its results is multiplied by `rate`.
    pub fn diffuse(&self, values: &[f32], rate: f32, inflow: impl Fn(usize, f32) -> f32 + Sync) -> Vec<f32> {
        self.fill_rows(|row, inflows: &mut [f32]| {
            let own = &values[self.row(row as isize)];
            let mut others = vec![0.0; own.len()];
            for (axis, step) in [(0, 1), (0, -1), (1, 1), (1, -1)] {
                if axis == 0 {
                    self.shift_row(own, step, &mut others);
                } else {
                    resample_ring(&values[self.row(row as isize + step)], &mut others);
                }
                for ((sum, other), value) in inflows.iter_mut().zip(&others).zip(own) {
                    *sum += inflow(axis, other - value);
                }
            }
            for (sum, value) in inflows.iter_mut().zip(own) {
                *sum = value + rate * *sum;
            }
        })
    }

    /// Blurs values over about `sqrt(passes / 3)` cells in each direction. On a plane their sum stays the same.
    pub fn blur(&self, values: Vec<f32>, passes: usize) -> Vec<f32> {
        (0..passes).fold(values, |values, _| self.diffuse(&values, 1.0 / 6.0, |_, rise| rise))
    }

    /// Fills `out` with the value of each node's right neighbor if `step` is 1, or of its left one if it is -1.
    fn shift_row(&self, row: &[f32], step: isize, out: &mut [f32]) {
        let last = row.len() - 1;
        if step > 0 {
            out[..last].copy_from_slice(&row[1..]);
            out[last] = row[if self.nodes.wraps[0] { 0 } else { last }];
        } else {
            out[1..].copy_from_slice(&row[..last]);
            out[0] = row[if self.nodes.wraps[0] { last } else { 0 }];
        }
    }
}

/// Interpolates a ring of evenly spaced values at as many places as `out` has.
fn resample_ring(ring: &[f32], out: &mut [f32]) {
    if ring.len() == out.len() {
        return out.copy_from_slice(ring);
    }
    if let [pole] = ring {
        return out.fill(*pole);
    }
    let stride = ring.len() as f64 / out.len() as f64;
    for (column, value) in out.iter_mut().enumerate() {
        let position = column as f64 * stride;
        let second = position as usize;
        let [a, b, c, d] = match ring.get(second.wrapping_sub(1)..second + 3) {
            Some(&[a, b, c, d]) => [a, b, c, d],
            _ => [ring.len() - 1, 0, 1, 2].map(|step| ring[(second + step) % ring.len()]),
        };
        let weights = cubic_weights((position - second as f64) as f32);
        *value = a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3];
    }
}
