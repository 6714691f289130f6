//! A draft of a warped texture, whose warp moves points only within their plane.
//!
//! The grid kernel samples the unwarped noise on a regular grid of nodes. Each pixel's value is then interpolated
//! from the sixteen nodes around its warped position.

use fearless_simd::f32x4;
use glam::{DVec2, Vec2, dvec2};

use super::Tolerance;
use crate::{
    Fractal, Noise, Octave, PointBlock,
    geometry::{Axis, PlaneGrid, Region},
    simd::{
        Floats, LANES, Simd, SimdBase, SimdFloat, lane_numbers, load, splat, split_fours, store, vectorized, words_from,
    },
};

/// The distance between rows in the arrays that hold a number for each pixel.
const ROW_STRIDE: usize = PointBlock::CAPACITY;
/// The number of nodes per pixel above which it is quicker to sample each pixel.
const MAX_NODES_PER_PIXEL: f64 = 6.0;
/// The gap between nodes, in cells of the finest octave, at which that octave's slopes are still about right.
const GAP_FOR_SLOPES: f64 = 0.33;

/// The largest gap between nodes, in pixels. Sparser nodes would save little, and a contour line shows even the
/// smallest error.
const MAX_GAP: f64 = 4.0;

/// Memory that one thread reuses.
#[derive(Default)]
pub struct SliceScratch {
    /// The x and the y of each pixel's warped position, in units of the gap between nodes, row by row.
    positions: [Vec<f32>; 2],
    nodes: Vec<f32>,
    row_scratch: Box<RowScratch>,
}

/// What is passed between the steps of [`Nodes::read_row`], for each pixel of a row.
struct RowScratch {
    /// The index of the top left of the pixel's sixteen nodes.
    first_nodes: [u32; ROW_STRIDE],
    /// The weights of the four rows of those nodes.
    weights: [[f32; ROW_STRIDE]; 4],
    /// The four columns of those nodes, once their rows are blended.
    blended: [[f32; 4]; ROW_STRIDE],
}

impl Default for RowScratch {
    fn default() -> Self {
        Self { first_nodes: [0; ROW_STRIDE], weights: [[0.0; ROW_STRIDE]; 4], blended: [[0.0; 4]; ROW_STRIDE] }
    }
}

/// The unwarped noise on a grid of nodes.
struct Nodes<'a> {
    values: &'a [f32],
    columns: usize,
    /// The position of the top left node.
    first: Vec2,
}

impl Noise {
    /// Returns the widest gap between nodes that meets the tolerance, in noise units. It is the same for every tile
    /// and every frame, so the errors don't shimmer.
    fn node_gap(&self, tolerance: Tolerance) -> DVec2 {
        let frequency = |octave: &Octave| dvec2(octave.scales[0].frequency, octave.scales[1].frequency);
        let finest = self.octaves.iter().map(frequency).fold(DVec2::ZERO, DVec2::max);
        // An octave's root-mean-square error, for nodes that are `cells` cells of the finest octave apart.
        let error_of = |octave: &Octave, cells: f64| {
            let cells = cells * (frequency(octave) / finest).max_element();
            let at_creases = if self.settings.fractal == Fractal::Fbm { 0.0 } else { 0.25 * cells.powf(1.5) };
            octave.amplitude * self.steepness_of_fold() * (1.2 * cells.powi(4)).max(at_creases).min(0.3)
        };
        let is_within_tolerance = |&cells: &f64| {
            let squares: f64 = self.octaves.iter().map(|octave| error_of(octave, cells).powi(2)).sum();
            squares.sqrt() < f64::from(tolerance.value / self.steepness_of_shaping())
        };
        let widest = if tolerance.keeps_slopes { GAP_FOR_SLOPES } else { 2.0 };
        let narrowing = std::iter::successors(Some(widest), |cells| Some(cells * 0.85));
        let cells = narrowing.take(60).find(is_within_tolerance).unwrap_or(0.0);
        cells / finest
    }

    /// Writes the sums of the octaves, not yet shaped. Returns false, and leaves `out` as it is, if this method does
    /// not suit the noise or the grid.
    pub(super) fn draft_slice(
        &self,
        grid: &PlaneGrid,
        tolerance: Tolerance,
        slice: &mut SliceScratch,
        out: &mut [f32],
        stride: usize,
    ) -> bool {
        if self.warp_noises.len() != 2 || self.settings.basis.corner_rule().is_none() {
            return false;
        }
        let Region { left, top, width, height } = grid.region;
        let pixel = DVec2::from(grid.axes.map(|axis| axis.step()));
        let gap = self.node_gap(tolerance).min(MAX_GAP * pixel);
        let max_nodes = MAX_NODES_PER_PIXEL * (width * height) as f64;
        if (pixel / gap).element_product() > MAX_NODES_PER_PIXEL {
            return false;
        }
        // Positions are counted from a node near the tile, which keeps them small enough for an f32.
        let corner = dvec2(grid.axes[0].at(left as f64), grid.axes[1].at(top as f64)) / gap;
        let mut bounds = [Vec2::ZERO; 2];
        for (axis, (warp_noise, positions)) in self.warp_noises.iter().zip(&mut slice.positions).enumerate() {
            positions.resize(ROW_STRIDE * height, 0.0);
            let padded = PlaneGrid { region: Region { width: width.next_multiple_of(LANES), ..grid.region }, ..*grid };
            warp_noise.fill_plane(&padded, positions, ROW_STRIDE);
            let start = (corner - corner.floor())[axis] as f32;
            let per_pixel = (pixel / gap * DVec2::AXES[axis]).as_vec2();
            let per_push = (self.settings.warp / gap[axis]) as f32;
            [bounds[0][axis], bounds[1][axis]] =
                vectorized!(simd => locate_pixels(simd, positions, width, start, per_pixel, per_push));
        }
        let first = bounds[0].floor() - 1.0;
        let counts = (bounds[1].floor() + 3.0 - first).as_dvec2();
        if counts.element_product() > max_nodes {
            return false;
        }

        let origin = corner.floor() + first.as_dvec2();
        let axes = [0, 1].map(|axis| Axis { center: 0.0, extent: gap[axis], middle: -origin[axis], steps: 1.0 });
        let [columns, rows] = counts.to_array().map(|count| count as usize);
        slice.nodes.resize(columns * rows, 0.0);
        self.sum_grid(
            &PlaneGrid { axes, z: grid.z, region: Region { left: 0, top: 0, width: columns, height: rows } },
            &mut slice.nodes,
            columns,
        );
        let [xs, ys] = slice.positions.each_ref().map(|positions| positions.as_chunks::<ROW_STRIDE>().0);
        let nodes = Nodes { values: &slice.nodes, columns, first };
        for (row, (xs, ys)) in xs.iter().zip(ys).enumerate() {
            vectorized!(simd => {
                nodes.read_row(simd, [xs, ys], &mut out[row * stride..][..width], &mut slice.row_scratch);
            });
        }
        true
    }
}

/// Replaces the warp's pushes along one axis by the pixels' warped positions. Returns the least and the greatest.
#[inline(always)]
fn locate_pixels<S: Simd>(
    simd: S,
    pushes: &mut [f32],
    width: usize,
    start: f32,
    per_pixel: Vec2,
    per_push: f32,
) -> [f32; 2] {
    let mut least = splat(simd, f32::MAX);
    let mut greatest = splat(simd, f32::MIN);
    for (row, pushes) in pushes.chunks_mut(ROW_STRIDE).enumerate() {
        for column in (0..width).step_by(LANES) {
            let pushes = &mut pushes[column..][..LANES];
            let unpushed = (lane_numbers(simd) + column as f32).mul_add(per_pixel.x, start + row as f32 * per_pixel.y);
            let positions = Floats::from_slice(simd, pushes).mul_add(per_push, unpushed);
            positions.store_slice(pushes);
            least = least.min(positions);
            greatest = greatest.max(positions);
        }
    }
    [least.reduce_min(), greatest.reduce_max()]
}

/// Returns the weights of four evenly spaced nodes in the cubic through them, at a fraction `t` of the way from the
/// second node to the third.
#[inline(always)]
fn cubic_weights<S: Simd>(t: Floats<S>) -> [Floats<S>; 4] {
    let inner = t * (t - 1.0) * (1.0 / 6.0);
    let outer = (t + 1.0) * (t - 2.0) * 0.5;
    [-inner * (t - 2.0), outer * (t - 1.0), -outer * t, inner * (t + 1.0)]
}

impl Nodes<'_> {
    /// Interpolates a row of pixels, by cubics along both axes. It has three loops, because in a single loop each step
    /// would wait for the stores of the step before.
    #[inline(always)]
    fn read_row<S: Simd>(
        &self,
        simd: S,
        [xs, ys]: [&[f32; ROW_STRIDE]; 2],
        out: &mut [f32],
        row_scratch: &mut RowScratch,
    ) {
        let Self { values, columns, first } = *self;
        let starts = (0..out.len().min(ROW_STRIDE)).step_by(LANES);
        for start in starts.clone() {
            let x = load(simd, &xs[start..]).floor() - (first.x + 1.0);
            let y = load(simd, &ys[start..]);
            store(
                words_from((y.floor() - (first.y + 1.0)).mul_add(columns as f32, x)).to_array(),
                &mut row_scratch.first_nodes[start..],
            );
            for (row, weights) in cubic_weights(y - y.floor()).into_iter().enumerate() {
                store(weights.to_array(), &mut row_scratch.weights[row][start..]);
            }
        }
        let count = values.len() - 3 * columns - 3;
        let rows = [0, 1, 2, 3].map(|row| &values[row * columns..][..count + 3]);
        for pixel in 0..out.len().min(ROW_STRIDE) {
            let first_node = (row_scratch.first_nodes[pixel] as usize).min(count - 1);
            let mut sum = f32x4::splat(simd, 0.0);
            for row in 0..4 {
                sum = f32x4::from_slice(simd, &rows[row][first_node..first_node + 4])
                    .mul_add(row_scratch.weights[row][pixel], sum);
            }
            row_scratch.blended[pixel] = sum.to_array();
        }
        for start in starts {
            let x = load(simd, &xs[start..]);
            let [a, b, c, d] = split_fours(simd, row_scratch.blended[start..].as_flattened());
            let across = cubic_weights(x - x.floor());
            let value = a.mul_add(across[0], b.mul_add(across[1], c.mul_add(across[2], d * across[3])));
            store(value.to_array(), &mut out[start..]);
        }
    }
}
