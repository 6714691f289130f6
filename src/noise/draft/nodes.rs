//! Every few pixels of a piece, and the cubics that fill in between them.

use crate::{
    geometry::Size,
    noise::{Fractal, PointBlock, wide},
    simd::{Floats, LANES, Lanes, Select, Simd, SimdBase, SimdFloat, Words, lane_numbers, pick, splat, vectorized},
};

/// The most that a piece has.
pub const COLUMNS: usize = 64;
pub const MOST_ROWS: usize = 52;
pub const ROWS_PER_BLOCK: usize = PointBlock::CAPACITY / COLUMNS;
/// The pixels from one node to the next, from the coarsest.
pub const STEPS: [usize; 4] = [8, 4, 3, 2];
const VECTORS: usize = COLUMNS / LANES;
/// Lets a vector be loaded from any node.
const PADDING: usize = 2 * LANES;

/// Along one side of a piece. Its first and its last pixel are nodes, so no value is extrapolated.
#[derive(Default)]
struct Side {
    pixels: usize,
    step: usize,
    count: usize,
    /// For each pixel, the first of its four nodes, and their weights.
    firsts: Vec<u32>,
    weights: [Vec<f32>; 4],
}

impl Side {
    fn node(&self, number: usize) -> usize {
        (number * self.step).min(self.pixels - 1)
    }

    /// How many of the nodes are evenly spaced.
    fn even_count(&self) -> usize {
        (self.pixels - 1) / self.step + 1
    }

    fn become_for(&mut self, pixels: usize, step: usize) {
        if [self.pixels, self.step] == [pixels, step] {
            return;
        }
        *self = Self { pixels, step, count: (pixels - 1).div_ceil(step) + 1, ..Self::default() };
        for pixel in (0..COLUMNS).map(|pixel| pixel.min(pixels - 1)) {
            let first = (pixel / step).saturating_sub(1).min(self.count - 4);
            let places = [0, 1, 2, 3].map(|node| self.node(first + node) as f32);
            self.firsts.push(first as u32);
            for (weights, own) in self.weights.iter_mut().zip(places) {
                let others = places.into_iter().filter(|&other| other != own);
                weights.push(others.map(|other| (pixel as f32 - other) / (own - other)).product());
            }
        }
    }
}

#[derive(Default)]
pub struct Nodes {
    across: Side,
    down: Side,
    /// A sheet's last piece is narrower than the others.
    other_across: Side,
    /// The nodes' points, row after row, once they have been picked out.
    points: Vec<PointBlock>,
    has_points: bool,
    /// Those of the last octave that was read.
    values: Vec<f32>,
    /// Of the octaves that wait to be spread together. Empty if there are none.
    sum: Vec<f32>,
}

impl Nodes {
    /// A fourth difference takes five.
    pub fn fit(size: Size, step: usize) -> bool {
        size.width.min(size.height) > 4 * step
    }

    pub fn forget(&mut self) {
        self.has_points = false;
    }

    /// Reads an octave at the nodes, and gives its largest fourth difference.
    pub fn read(
        &mut self,
        piece: &[PointBlock],
        size: Size,
        step: usize,
        fill: impl Fn(&PointBlock, &mut [f32]),
    ) -> f32 {
        if !std::mem::replace(&mut self.has_points, true) {
            if self.across.pixels != size.width {
                std::mem::swap(&mut self.across, &mut self.other_across);
            }
            self.across.become_for(size.width, step);
            self.down.become_for(size.height, step);
            self.pick_points(piece);
        }
        let count = self.across.count * self.down.count;
        self.values.resize(count + PADDING, 0.0);
        self.points
            .iter()
            .zip(self.values[..count].chunks_mut(PointBlock::CAPACITY))
            .for_each(|(block, out)| fill(block, out));
        vectorized!(simd => self.roughness(simd))
    }

    fn pick_points(&mut self, piece: &[PointBlock]) {
        let blocks = (self.across.count * self.down.count).div_ceil(PointBlock::CAPACITY);
        self.points.resize_with(blocks, PointBlock::default);
        let mut number = 0;
        for row in (0..self.down.count).map(|node| self.down.node(node)) {
            let block = &piece[row / ROWS_PER_BLOCK];
            for column in (0..self.across.count).map(|node| self.across.node(node)) {
                let point = block.get(row % ROWS_PER_BLOCK * COLUMNS + column);
                self.points[number / PointBlock::CAPACITY].set(number % PointBlock::CAPACITY, point);
                number += 1;
            }
        }
    }

    #[inline(always)]
    fn roughness<S: Simd>(&self, simd: S) -> f32 {
        let width = self.across.count;
        let mut largest = splat(simd, 0.0);
        for (stride, columns, rows) in
            [(1, self.across.even_count() - 4, self.down.count), (width, width, self.down.even_count() - 4)]
        {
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

    pub fn add_to_sum(&mut self, amplitude: f32) {
        self.sum.resize(self.values.len(), 0.0);
        vectorized!(_simd => self.sum.iter_mut().zip(&self.values).for_each(|(sum, value)| *sum += amplitude * value));
    }

    /// Adds the waiting octaves to a piece's sums.
    pub fn spread_sum(&mut self, sums: &mut [f32]) {
        if !self.sum.is_empty() {
            vectorized!(simd => self.spread(simd, &self.sum, Fractal::Fbm, 1.0, sums));
            self.sum.clear();
        }
    }

    /// Adds the last octave to a piece's sums, folded.
    pub fn spread_values(&self, fractal: Fractal, amplitude: f32, sums: &mut [f32]) {
        vectorized!(simd => self.spread(simd, &self.values, fractal, amplitude, sums));
    }

    /// Along the rows of nodes first, because they are few.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, values: &[f32], fractal: Fractal, amplitude: f32, sums: &mut [f32]) {
        let mut rows = [Lanes::default(); MOST_ROWS / 2 + 1];
        for column in (0..VECTORS).map(|vector| vector * LANES) {
            let leftmost = self.across.firsts[column];
            let firsts = Words::from_slice(simd, &self.across.firsts[column..][..LANES]) - leftmost;
            for (row, spread) in rows[..self.down.count].iter_mut().enumerate() {
                let nodes = Floats::from_slice(simd, &values[row * self.across.count + leftmost as usize..][..LANES]);
                let mut value = splat(simd, 0.0);
                for (node, weights) in self.across.weights.iter().enumerate() {
                    value = pick(nodes, firsts + node as u32)
                        .mul_add(Floats::from_slice(simd, &weights[column..][..LANES]), value);
                }
                spread.store(value);
            }
            for (row, sums) in sums.as_chunks_mut::<COLUMNS>().0.iter_mut().enumerate() {
                let mut value = splat(simd, 0.0);
                for (nodes, weights) in rows[self.down.firsts[row] as usize..][..4].iter().zip(&self.down.weights) {
                    value = nodes.load(simd).mul_add(weights[row], value);
                }
                let sums = &mut sums[column..][..LANES];
                wide::fold(fractal, value).mul_add(amplitude, Floats::from_slice(simd, sums)).store_slice(sums);
            }
        }
    }
}
