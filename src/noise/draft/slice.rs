//! A draft of a warped texture. Its warp stays in one plane, so the plain noise can come from the grid kernel, and
//! be read from that grid wherever the warp points.

use fearless_simd::f32x4;
use glam::{DVec2, Vec2, dvec2};

use super::Tolerance;
use crate::{
    geometry::{Axis, Grid, Region},
    noise::{Fractal, Noise, Octave, PointBlock},
    simd::{
        Floats, LANES, Simd, SimdBase, SimdFloat, lane_numbers, load, splat, split_fours, store, vectorized, words_from,
    },
};

const ROW: usize = PointBlock::CAPACITY;
/// With more nodes than this to a pixel, reading each pixel is quicker.
const MOST_NODES: f64 = 6.0;
/// The gap between nodes, in cells of the finest octave, at which its slopes are still about right.
const GAP_FOR_SLOPES: f64 = 0.33;

/// In pixels. Sparser nodes would spare little, and a contour line shows the least error.
const WIDEST_GAP: f64 = 4.0;

/// Memory that one thread reuses.
#[derive(Default)]
pub struct Slice {
    /// For each pixel its place among the nodes, row by row.
    places: [Vec<f32>; 2],
    nodes: Vec<f32>,
    room: Box<Room>,
}

/// For each pixel of a row: the first of its sixteen nodes, the weights of their rows, and their columns once those
/// rows are blended.
struct Room {
    corners: [u32; ROW],
    weights: [[f32; ROW]; 4],
    blended: [[f32; 4]; ROW],
}

impl Default for Room {
    fn default() -> Self {
        Self { corners: [0; ROW], weights: [[0.0; ROW]; 4], blended: [[0.0; 4]; ROW] }
    }
}

struct Nodes<'a> {
    values: &'a [f32],
    columns: usize,
    /// The place of the first.
    first: Vec2,
}

impl Noise {
    /// In noise units. It is the same for every tile and every frame, so nothing swims.
    fn node_gap(&self, tolerance: Tolerance) -> DVec2 {
        let frequency = |octave: &Octave| dvec2(octave.scales[0].frequency, octave.scales[1].frequency);
        let finest = self.octaves.iter().map(frequency).fold(DVec2::ZERO, DVec2::max);
        // Root mean squares, for nodes that are `cells` apart.
        let error_of = |octave: &Octave, cells: f64| {
            let cells = cells * (frequency(octave) / finest).max_element();
            let at_creases = if self.settings.fractal == Fractal::Fbm { 0.0 } else { 0.25 * cells.powf(1.5) };
            octave.amplitude * self.steepness_of_fold() * (1.2 * cells.powi(4)).max(at_creases).min(0.3)
        };
        let is_near = |&cells: &f64| {
            let squares: f64 = self.octaves.iter().map(|octave| error_of(octave, cells).powi(2)).sum();
            squares.sqrt() < f64::from(tolerance.value / self.steepness_of_shaping())
        };
        let widest = if tolerance.keeps_slopes { GAP_FOR_SLOPES } else { 2.0 };
        std::iter::successors(Some(widest), |cells| Some(cells * 0.85)).take(60).find(is_near).unwrap_or(0.0) / finest
    }

    /// The sums of the octaves, not yet shaped. Says whether this way suits the noise and the grid.
    pub(super) fn draft_slice(
        &self,
        grid: &Grid,
        tolerance: Tolerance,
        slice: &mut Slice,
        out: &mut [f32],
        stride: usize,
    ) -> bool {
        if self.warp_noises.len() != 2 || !self.settings.basis.blends_corners() {
            return false;
        }
        let Region { left, top, width, height } = grid.region;
        let pixel = DVec2::from(grid.axes.map(|axis| axis.step()));
        let gap = self.node_gap(tolerance).min(WIDEST_GAP * pixel);
        let most_nodes = MOST_NODES * (width * height) as f64;
        if (pixel / gap).element_product() > MOST_NODES {
            return false;
        }
        // Counted from a node near the tile, places are small enough for an f32.
        let corner = dvec2(grid.axes[0].at(left as f64), grid.axes[1].at(top as f64)) / gap;
        let mut bounds = [Vec2::ZERO; 2];
        for (axis, (warp_noise, places)) in self.warp_noises.iter().zip(&mut slice.places).enumerate() {
            places.resize(ROW * height, 0.0);
            let padded = Grid { region: Region { width: width.next_multiple_of(LANES), ..grid.region }, ..*grid };
            warp_noise.fill_grid(&padded, places, ROW);
            let start = (corner - corner.floor())[axis] as f32;
            let per_pixel = (pixel / gap * DVec2::AXES[axis]).as_vec2();
            let per_push = (self.settings.warp / gap[axis]) as f32;
            [bounds[0][axis], bounds[1][axis]] =
                vectorized!(simd => place_pixels(simd, places, width, start, per_pixel, per_push));
        }
        let first = bounds[0].floor() - 1.0;
        let counts = (bounds[1].floor() + 3.0 - first).as_dvec2();
        if counts.element_product() > most_nodes {
            return false;
        }

        let origin = corner.floor() + first.as_dvec2();
        let axes = [0, 1].map(|axis| Axis { center: 0.0, extent: gap[axis], middle: -origin[axis], steps: 1.0 });
        let [columns, rows] = counts.to_array().map(|count| count as usize);
        slice.nodes.resize(columns * rows, 0.0);
        self.sum_grid(
            &Grid { axes, z: grid.z, region: Region { left: 0, top: 0, width: columns, height: rows } },
            &mut slice.nodes,
            columns,
        );
        let [xs, ys] = slice.places.each_ref().map(|places| places.as_chunks::<ROW>().0);
        let nodes = Nodes { values: &slice.nodes, columns, first };
        for (row, (xs, ys)) in xs.iter().zip(ys).enumerate() {
            vectorized!(simd => nodes.read_row(simd, [xs, ys], &mut out[row * stride..][..width], &mut slice.room));
        }
        true
    }
}

/// Turns pushes along one axis into places. Gives the least and the greatest.
#[inline(always)]
fn place_pixels<S: Simd>(
    simd: S,
    pushes: &mut [f32],
    width: usize,
    start: f32,
    per_pixel: Vec2,
    per_push: f32,
) -> [f32; 2] {
    let mut least = splat(simd, f32::MAX);
    let mut greatest = splat(simd, f32::MIN);
    for (row, pushes) in pushes.chunks_mut(ROW).enumerate() {
        for column in (0..width).step_by(LANES) {
            let pushes = &mut pushes[column..][..LANES];
            let unpushed = (lane_numbers(simd) + column as f32).mul_add(per_pixel.x, start + row as f32 * per_pixel.y);
            let places = Floats::from_slice(simd, pushes).mul_add(per_push, unpushed);
            places.store_slice(pushes);
            least = least.min(places);
            greatest = greatest.max(places);
        }
    }
    [least.reduce_min(), greatest.reduce_max()]
}

/// Those of the cubic through four nodes, at a fraction of the way from the second to the third.
#[inline(always)]
fn weights<S: Simd>(t: Floats<S>) -> [Floats<S>; 4] {
    let inner = t * (t - 1.0) * (1.0 / 6.0);
    let outer = (t + 1.0) * (t - 2.0) * 0.5;
    [-inner * (t - 2.0), outer * (t - 1.0), -outer * t, inner * (t + 1.0)]
}

impl Nodes<'_> {
    /// By cubics along both axes. In one loop, each step would wait for the stores of the one before.
    #[inline(always)]
    fn read_row<S: Simd>(&self, simd: S, [xs, ys]: [&[f32; ROW]; 2], out: &mut [f32], room: &mut Room) {
        let Self { values, columns, first } = *self;
        let starts = (0..out.len().min(ROW)).step_by(LANES);
        for start in starts.clone() {
            let x = load(simd, &xs[start..]).floor() - (first.x + 1.0);
            let y = load(simd, &ys[start..]);
            store(
                words_from((y.floor() - (first.y + 1.0)).mul_add(columns as f32, x)).to_array(),
                &mut room.corners[start..],
            );
            for (row, weights) in weights(y - y.floor()).into_iter().enumerate() {
                store(weights.to_array(), &mut room.weights[row][start..]);
            }
        }
        let count = values.len() - 3 * columns - 3;
        let rows = [0, 1, 2, 3].map(|row| &values[row * columns..][..count + 3]);
        for pixel in 0..out.len().min(ROW) {
            let corner = (room.corners[pixel] as usize).min(count - 1);
            let mut sum = f32x4::splat(simd, 0.0);
            for row in 0..4 {
                sum = f32x4::from_slice(simd, &rows[row][corner..corner + 4]).mul_add(room.weights[row][pixel], sum);
            }
            room.blended[pixel] = sum.to_array();
        }
        for start in starts {
            let x = load(simd, &xs[start..]);
            let [a, b, c, d] = split_fours(simd, room.blended[start..].as_flattened());
            let across = weights(x - x.floor());
            let value = a.mul_add(across[0], b.mul_add(across[1], c.mul_add(across[2], d * across[3])));
            store(value.to_array(), &mut out[start..]);
        }
    }
}
