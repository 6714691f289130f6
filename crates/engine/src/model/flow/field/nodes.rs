//! A grid of nodes over the canvas, and the values between them.

use std::ops::{Add, Mul};

use glam::{DVec2, dvec2};

use crate::base::{
    geometry::{Axis, PlaneGrid, Size, Viewport},
    simd::{
        Floats, LANES, Portable, Simd, SimdBase, SimdFloat, Words, gather, lerp, one_minus, split_fours, words_from,
    },
};

/// The canvas area, in square units, above which the grids for layers get wider cells instead of more nodes.
const MAX_FULL_DETAIL_AREA: f64 = 1.5e6;

/// The positions of a grid's nodes. Their values are stored elsewhere, row by row from the top.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Nodes {
    viewport: Viewport,
    /// The gap between nodes along x and y, in canvas units.
    pub cell: DVec2,
    /// The number of nodes before the canvas's left and top edges.
    padding: DVec2,
    pub size: Size,
}

/// The cells that sixteen positions lie in: the top left node of each, and the fraction of a cell past that node.
struct Cells<S: Simd> {
    first_node: Words<S>,
    fraction: [Floats<S>; 2],
}

/// Returns `cell`, or a wider cell on a very tall canvas, so that the number of nodes stays bounded.
pub fn affordable_cell(cell: f64, viewport: Viewport) -> f64 {
    cell * (viewport.canvas_extent().element_product() / MAX_FULL_DETAIL_AREA).sqrt().max(1.0)
}

impl Nodes {
    /// Lays out nodes that cover the canvas and reach `margin` beyond each edge.
    pub fn new(viewport: Viewport, cell: f64, margin: f64, tiles: bool) -> Self {
        let canvas = viewport.canvas_extent();
        // A tiling field needs a node on each edge, or it would not repeat between the nodes.
        let cell = if tiles { canvas / (canvas / cell).round().max(DVec2::ONE) } else { DVec2::splat(cell) };
        let padding = (margin / cell).ceil().min(DVec2::splat(1000.0)) + 2.0;
        let [width, height] = ((canvas / cell).ceil() + 2.0 * padding).to_array().map(|cells| cells as usize + 1);
        Self { viewport, cell, padding, size: Size::new(width, height) }
    }

    pub fn count(&self) -> usize {
        self.size.area()
    }

    pub fn position(&self, node: usize) -> DVec2 {
        (dvec2((node % self.size.width) as f64, (node / self.size.width) as f64) - self.padding) * self.cell
    }

    /// Returns the nodes to the left, to the right, above and below. At an edge a node is its own neighbor.
    pub fn neighbors(&self, node: usize) -> [usize; 4] {
        let width = self.size.width;
        let column = node % width;
        [
            node - usize::from(column > 0),
            node + usize::from(column + 1 < width),
            node.checked_sub(width).unwrap_or(node),
            if node + width < self.count() { node + width } else { node },
        ]
    }

    /// Returns the gradient at a node, by central differences.
    pub fn slope_at_node(&self, values: &[f32], node: usize) -> DVec2 {
        let [left, right, above, below] = self.neighbors(node).map(|node| f64::from(values[node]));
        dvec2(right - left, below - above) / (2.0 * self.cell)
    }

    /// Returns the nodes' positions in the noise.
    pub fn grid(&self, z: f64) -> PlaneGrid {
        let Viewport { center, extent } = self.viewport;
        let steps = self.viewport.canvas_extent() / self.cell;
        let axes = [0, 1].map(|axis| Axis {
            center: center[axis],
            extent: extent[axis],
            middle: self.padding[axis] + steps[axis] / 2.0,
            steps: steps[axis],
        });
        PlaneGrid { axes, z, region: self.size.full_region() }
    }

    /// Returns the first of the nodes around a position, and the fraction of a cell by which the position is past it.
    /// `reach_back` counts the cells by which the interpolation reaches behind the position.
    fn locate(&self, position: DVec2, reach_back: f64) -> (usize, DVec2) {
        let on_grid =
            (position / self.cell + self.padding - reach_back).clamp(DVec2::ZERO, self.size.as_vector() - 3.0);
        // A conversion is quicker than `floor` on the processors that every build must run on.
        let node = on_grid.as_uvec2();
        (node.y as usize * self.size.width + node.x as usize, on_grid - node.as_dvec2())
    }

    pub fn nearest(&self, values: &[f32], position: DVec2) -> f32 {
        values[self.locate(position, -0.5).0]
    }

    pub fn bilinear(&self, values: &[f32], position: DVec2) -> f64 {
        self.blend(position, |node| f64::from(values[node]))
    }

    /// Interpolates bilinearly between the values that `at_node` gives.
    pub fn blend<T: Add<Output = T> + Mul<f64, Output = T>>(&self, position: DVec2, at_node: impl Fn(usize) -> T) -> T {
        let (first, DVec2 { x: u, y: v }) = self.locate(position, 0.0);
        let along_row = |first: usize| at_node(first) * (1.0 - u) + at_node(first + 1) * u;
        along_row(first) * (1.0 - v) + along_row(first + self.size.width) * v
    }

    /// Returns the gradient of the quadratic B-spline that has the values as its control points.
    pub fn gradient(&self, values: &[f32], position: DVec2) -> DVec2 {
        let (first, t) = self.locate(position, 0.5);
        let weights = [0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t];
        let slopes = [t - 1.0, 1.0 - 2.0 * t, t];
        let mut gradient = DVec2::ZERO;
        for (i, j) in (0..9).map(|node| (node % 3, node / 3)) {
            let value = f64::from(values[first + j * self.size.width + i]);
            gradient += dvec2(value * slopes[i].x * weights[j].y, value * weights[i].x * slopes[j].y) / self.cell;
        }
        gradient
    }
}

/// The SIMD versions, which take sixteen positions at a time.
impl Nodes {
    #[inline(always)]
    fn locate_wide<S: Simd>(&self, position: [Floats<S>; 2], reach_back: f64) -> Cells<S> {
        let mut cells = position;
        let mut fraction = position;
        for (axis, count) in [self.size.width, self.size.height].into_iter().enumerate() {
            let on_grid =
                position[axis].fused((1.0 / self.cell[axis]) as f32, (self.padding[axis] - reach_back) as f32);
            let on_grid = on_grid.at_least(0.0).at_most((count - 3) as f32);
            cells[axis] = on_grid.floor();
            fraction[axis] = on_grid - cells[axis];
        }
        Cells { first_node: words_from(cells[1]) * self.size.width as u32 + words_from(cells[0]), fraction }
    }

    /// Gathers the value of the node that lies `i` columns and `j` rows past each cell's first node.
    #[inline(always)]
    fn node<S: Simd>(&self, values: &[f32], cells: &Cells<S>, [i, j]: [usize; 2]) -> Floats<S> {
        Floats::load_array(cells.first_node.simd, gather(&values[j * self.size.width + i..], cells.first_node))
    }

    #[inline(always)]
    pub fn nearest_wide<S: Simd>(&self, values: &[f32], position: [Floats<S>; 2]) -> Floats<S> {
        self.node(values, &self.locate_wide(position, -0.5), [0, 0])
    }

    #[inline(always)]
    pub fn bilinear_wide<S: Simd>(&self, values: &[f32], position: [Floats<S>; 2]) -> Floats<S> {
        let cells = &self.locate_wide(position, 0.0);
        let top = lerp(self.node(values, cells, [0, 0]), self.node(values, cells, [1, 0]), cells.fraction[0]);
        let bottom = lerp(self.node(values, cells, [0, 1]), self.node(values, cells, [1, 1]), cells.fraction[0]);
        lerp(top, bottom, cells.fraction[1])
    }

    /// Interpolates bilinearly where each node has two values side by side. One load fetches the values of two nodes.
    #[inline(always)]
    pub fn bilinear_pairs<S: Simd>(&self, pairs: &[f32], position: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let Cells { first_node, fraction: [u, v] } = self.locate_wide(position, 0.0);
        let mut rows = [[[0.0; 4]; LANES]; 2];
        for (lane, first) in first_node.to_array().into_iter().enumerate() {
            for row in 0..2 {
                rows[row][lane].copy_from_slice(&pairs[2 * (first as usize + row * self.size.width)..][..4]);
            }
        }
        let top = split_fours(u.simd, rows[0].as_flattened());
        let bottom = split_fours(u.simd, rows[1].as_flattened());
        [
            lerp(lerp(top[0], top[2], u), lerp(bottom[0], bottom[2], u), v),
            lerp(lerp(top[1], top[3], u), lerp(bottom[1], bottom[3], u), v),
        ]
    }

    /// Returns the B-spline's value, and its derivatives along x and along y, per cell.
    #[inline(always)]
    pub fn spline_wide<S: Simd>(&self, values: &[f32], position: [Floats<S>; 2]) -> [Floats<S>; 3] {
        let cells = self.locate_wide(position, 0.5);
        let [u, v] = cells.fraction;
        let mut levels = [u; 3];
        let mut slopes = [u; 3];
        for j in 0..3 {
            let row = [
                self.node(values, &cells, [0, j]),
                self.node(values, &cells, [1, j]),
                self.node(values, &cells, [2, j]),
            ];
            [levels[j], slopes[j]] = spline(row, u);
        }
        let [value, down] = spline(levels, v);
        [value, spline(slopes, v)[0], down]
    }
}

/// Returns the value and the slope of the quadratic B-spline of three nodes.
#[inline(always)]
fn spline<S: Simd>([a, b, c]: [Floats<S>; 3], t: Floats<S>) -> [Floats<S>; 2] {
    let before = one_minus(t) * (b - a);
    let after = t * (c - b);
    [(after * t - before * one_minus(t)).fused(0.5, b), before + after]
}
