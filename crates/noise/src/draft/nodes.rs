//! The nodes of a piece, which lie every few pixels, and the cubics that interpolate between them.

use crate::{
    Fractal, PointBlock,
    geometry::Size,
    simd::{Floats, LANES, Lanes, Select, Simd, SimdBase, SimdFloat, Words, lane_numbers, pick, splat, vectorized},
    wide,
};

/// The largest number of columns in a piece.
pub const COLUMNS: usize = 64;
/// The largest number of rows in a piece.
pub const MAX_ROWS: usize = 52;
pub const ROWS_PER_BLOCK: usize = PointBlock::CAPACITY / COLUMNS;
/// The distances between nodes that are tried, in pixels, from the sparsest.
pub const STEPS: [usize; 4] = [8, 4, 3, 2];
const VECTORS: usize = COLUMNS / LANES;
/// The number of spare values after the last node, so that a vector can be loaded from any node.
const PADDING: usize = 2 * LANES;

/// The nodes along one side of a piece. The first and the last pixel are nodes, so no value is extrapolated.
struct Side {
    pixels: usize,
    step: usize,
    count: usize,
    /// The first of the four nodes that each pixel is interpolated from.
    first_nodes: [u32; COLUMNS],
    /// The weight of each of those four nodes, at each pixel.
    weights: [[f32; COLUMNS]; 4],
}

impl Default for Side {
    fn default() -> Self {
        Self { pixels: 0, step: 0, count: 0, first_nodes: [0; _], weights: [[0.0; _]; _] }
    }
}

impl Side {
    /// Returns the pixel that a node lies on.
    fn pixel_of(&self, number: usize) -> usize {
        (number * self.step).min(self.pixels - 1)
    }

    /// Returns how many of the nodes are evenly spaced. The last node may be closer to its neighbor than the others.
    fn evenly_spaced_count(&self) -> usize {
        (self.pixels - 1) / self.step + 1
    }

    /// Lays out a node every `step` pixels, and computes the Lagrange weights. It does nothing if they already fit.
    fn lay_out(&mut self, pixels: usize, step: usize) {
        if [self.pixels, self.step] == [pixels, step] {
            return;
        }
        *self = Self { pixels, step, count: (pixels - 1).div_ceil(step) + 1, ..Self::default() };
        for column in 0..COLUMNS {
            let pixel = column.min(pixels - 1);
            let first = (pixel / step).saturating_sub(1).min(self.count - 4);
            let positions = [0, 1, 2, 3].map(|node| self.pixel_of(first + node) as f32);
            self.first_nodes[column] = first as u32;
            for (weights, own) in self.weights.iter_mut().zip(positions) {
                let others = positions.into_iter().filter(|&other| other != own);
                weights[column] = others.map(|other| (pixel as f32 - other) / (own - other)).product();
            }
        }
    }
}

/// The nodes of a piece at one step, and the values at them.
#[derive(Default)]
pub struct Nodes {
    across: Side,
    down: Side,
    /// A spare layout for `across`. A sheet's last piece is narrower than the others, so two widths are kept.
    other_across: Side,
    /// The nodes' points, row by row. They are valid only if `has_points`.
    points: Vec<PointBlock>,
    has_points: bool,
    /// The values of the octave that was read last.
    values: Vec<f32>,
    /// The sum of the octaves that wait to be interpolated together. It is empty if there are none.
    sum: Vec<f32>,
}

impl Nodes {
    /// Returns whether a piece has room for five evenly spaced nodes along each side, as a fourth difference needs.
    pub fn fit(size: Size, step: usize) -> bool {
        size.width.min(size.height) > 4 * step
    }

    /// Marks the nodes' points as out of date, for a new piece.
    pub fn forget_points(&mut self) {
        self.has_points = false;
    }

    /// Samples an octave at the nodes with `fill`, and returns its roughness.
    pub fn read(
        &mut self,
        piece: &[PointBlock],
        size: Size,
        step: usize,
        fill: impl Fn(&PointBlock, &mut [f32]),
    ) -> f32 {
        if !self.has_points {
            if self.across.pixels != size.width {
                std::mem::swap(&mut self.across, &mut self.other_across);
            }
            self.across.lay_out(size.width, step);
            self.down.lay_out(size.height, step);
            self.pick_points(piece);
            self.has_points = true;
        }
        let count = self.across.count * self.down.count;
        self.values.resize(count + PADDING, 0.0);
        for (block, out) in self.points.iter().zip(self.values[..count].chunks_mut(PointBlock::CAPACITY)) {
            fill(block, out);
        }
        vectorized!(simd => self.roughness(simd))
    }

    /// Copies the nodes' points out of the piece's points.
    fn pick_points(&mut self, piece: &[PointBlock]) {
        let blocks = (self.across.count * self.down.count).div_ceil(PointBlock::CAPACITY);
        self.points.resize_with(blocks, PointBlock::default);
        let mut number = 0;
        for row in (0..self.down.count).map(|node| self.down.pixel_of(node)) {
            let block = &piece[row / ROWS_PER_BLOCK];
            for column in (0..self.across.count).map(|node| self.across.pixel_of(node)) {
                let point = block.get(row % ROWS_PER_BLOCK * COLUMNS + column);
                self.points[number / PointBlock::CAPACITY].set(number % PointBlock::CAPACITY, point);
                number += 1;
            }
        }
    }

    /// Returns the largest fourth difference of the values, along the rows or down the columns.
    #[inline(always)]
    fn roughness<S: Simd>(&self, simd: S) -> f32 {
        let width = self.across.count;
        let mut largest = splat(simd, 0.0);
        for (stride, columns, rows) in [
            (1, self.across.evenly_spaced_count() - 4, self.down.count),
            (width, width, self.down.evenly_spaced_count() - 4),
        ] {
            for row in 0..rows {
                for column in (0..columns).step_by(LANES) {
                    let mut difference = splat(simd, 0.0);
                    for (node, weight) in [1.0, -4.0, 6.0, -4.0, 1.0].into_iter().enumerate() {
                        let values =
                            Floats::from_slice(simd, &self.values[row * width + column + node * stride..][..LANES]);
                        difference = values.mul_add(weight, difference);
                    }
                    let is_node = lane_numbers(simd).simd_lt((columns - column) as f32);
                    largest = is_node.select(largest.max(difference.abs()), largest);
                }
            }
        }
        largest.reduce_max()
    }

    /// Adds the octave that was read last to the waiting sum.
    pub fn add_to_sum(&mut self, amplitude: f32) {
        self.sum.resize(self.values.len(), 0.0);
        vectorized!(_simd => self.sum.iter_mut().zip(&self.values).for_each(|(sum, value)| *sum += amplitude * value));
    }

    /// Interpolates the waiting sum, and adds it to a piece's sums.
    pub fn interpolate_sum(&mut self, sums: &mut [f32]) {
        if !self.sum.is_empty() {
            vectorized!(simd => self.interpolate(simd, &self.sum, Fractal::Fbm, 1.0, sums));
            self.sum.clear();
        }
    }

    /// Interpolates the octave that was read last, folds it, and adds it to a piece's sums.
    pub fn interpolate_values(&self, fractal: Fractal, amplitude: f32, sums: &mut [f32]) {
        vectorized!(simd => self.interpolate(simd, &self.values, fractal, amplitude, sums));
    }

    /// Interpolates `values` to every pixel, folds and scales them, and adds them to `sums`. It goes along the rows of
    /// nodes first, because they are few, and then down the columns.
    #[inline(always)]
    fn interpolate<S: Simd>(&self, simd: S, values: &[f32], fractal: Fractal, amplitude: f32, sums: &mut [f32]) {
        let mut rows = [Lanes::default(); MAX_ROWS / 2 + 1];
        for column in (0..VECTORS).map(|vector| vector * LANES) {
            let leftmost = self.across.first_nodes[column];
            let first_nodes = Words::from_slice(simd, &self.across.first_nodes[column..][..LANES]) - leftmost;
            for (row, interpolated) in rows[..self.down.count].iter_mut().enumerate() {
                let nodes = Floats::from_slice(simd, &values[row * self.across.count + leftmost as usize..][..LANES]);
                let mut value = splat(simd, 0.0);
                for (node, weights) in self.across.weights.iter().enumerate() {
                    value = pick(nodes, first_nodes + node as u32)
                        .mul_add(Floats::from_slice(simd, &weights[column..][..LANES]), value);
                }
                interpolated.store(value);
            }
            for (row, sums) in sums.as_chunks_mut::<COLUMNS>().0.iter_mut().enumerate() {
                let mut value = splat(simd, 0.0);
                for (nodes, weights) in rows[self.down.first_nodes[row] as usize..][..4].iter().zip(&self.down.weights)
                {
                    value = nodes.load(simd).mul_add(weights[row], value);
                }
                let sums = &mut sums[column..][..LANES];
                wide::fold(fractal, value).mul_add(amplitude, Floats::from_slice(simd, sums)).store_slice(sums);
            }
        }
    }
}
