//! Fills polygons, by the exact fraction of each pixel that they cover.
//!
//! Each edge records, in the pixels that it crosses, how the coverage changes from left to right. Summing those changes
//! along a row gives the coverage.

use glam::{DVec2, Vec2, vec2};

use crate::{
    base::geometry::{Region, bounds_of},
    values::color::Rgb,
};

/// The number of edges that are skipped together if they all miss a strip of rows.
const EDGES_PER_RUN: usize = 16;

/// A polygon of one color, in canvas units.
pub struct Polygon {
    /// The corners. The last one also comes first, so that each edge joins two neighbors.
    corners: Vec<Vec2>,
    /// The least and the greatest y of each run of edges. A long line crosses many strips, but each of its runs few.
    run_ranges: Vec<[f32; 2]>,
    /// The least and the greatest y of all corners.
    y_range: [f32; 2],
    color: Rgb,
}

impl Polygon {
    pub fn new(corners: &[DVec2], color: Rgb) -> Self {
        let corners: Vec<_> = corners.last().into_iter().chain(corners).map(|corner| corner.as_vec2()).collect();
        let run_ranges: Vec<_> = runs(&corners).map(|run| bounds_of(run.iter().map(|corner| corner.y))).collect();
        let y_range = bounds_of(run_ranges.iter().flatten().copied());
        Self { corners, run_ranges, y_range, color }
    }
}

/// Yields the corners of each run of edges.
fn runs(corners: &[Vec2]) -> impl Iterator<Item = &[Vec2]> {
    let firsts = (0..corners.len().saturating_sub(1)).step_by(EDGES_PER_RUN);
    firsts.map(|first| &corners[first..corners.len().min(first + EDGES_PER_RUN + 1)])
}

/// A rasterizer that fills polygons in a few rows of a picture.
#[derive(Default)]
pub struct Filler {
    region: Region,
    pixels_per_unit: Vec2,
    rows: Vec<Row>,
}

/// The changes of coverage along one row of pixels.
#[derive(Default, Clone)]
struct Row {
    changes: Vec<f32>,
    /// A bit for each change that may not be 0, so that a thin line costs no more than its length.
    touched: Vec<u64>,
    /// The least and the greatest column that have been touched, if any has.
    span: Option<[usize; 2]>,
}

impl Filler {
    /// Prepares to fill `region` of a picture. Rows are reused, so the region's width must be the same in every call.
    pub fn cover(&mut self, region: Region, pixels_per_unit: Vec2) {
        self.region = region;
        self.pixels_per_unit = pixels_per_unit;
        let columns = region.width + 2;
        let blank = || Row { changes: vec![0.0; columns], touched: vec![0; columns.div_ceil(64)], span: None };
        self.rows.resize_with(region.height, blank);
    }

    /// Blends a polygon into premultiplied pixels, whose rows are `stride` apart.
    pub fn fill(&mut self, polygon: &Polygon, pixels: &mut [[f32; 4]], stride: usize) {
        let Region { left, top, width, height } = self.region;
        let misses_region = |[a, b]: [f32; 2]| a.max(b) <= 0.0 || a.min(b) >= height as f32;
        let scale = self.pixels_per_unit;
        let misses_range =
            |range: [f32; 2]| misses_region([range[0] * scale.y - top as f32, range[1] * scale.y - top as f32]);
        if misses_range(polygon.y_range) {
            return;
        }
        let to_region_pixels = |corner: Vec2| corner * scale - vec2(left as f32, top as f32);
        for (run, _) in runs(&polygon.corners).zip(&polygon.run_ranges).filter(|(_, range)| !misses_range(**range)) {
            for &[from, to] in run.array_windows() {
                let [from, to] = [to_region_pixels(from), to_region_pixels(to)];
                if !misses_region([from.y, to.y]) && from.y != to.y {
                    self.add_edge(from, to);
                }
            }
        }
        let [r, g, b] = polygon.color.levels();
        for (row, pixels) in self.rows.iter_mut().zip(pixels.chunks_mut(stride)) {
            row.paint(&mut pixels[..width], [r, g, b, 1.0]);
        }
    }

    /// Records an edge, given in the region's pixels, in each row that it crosses.
    fn add_edge(&mut self, from: Vec2, to: Vec2) {
        let (upper, lower, sign) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
        let x_at = |y: f32| upper.x + (y - upper.y) / (lower.y - upper.y) * (lower.x - upper.x);
        let first = (upper.y as i32).max(0);
        let mut top = upper.y.max(first as f32);
        let mut top_x = x_at(top);
        for number in first..=(lower.y as i32).min(self.rows.len() as i32 - 1) {
            let bottom = lower.y.min(number as f32 + 1.0);
            let bottom_x = x_at(bottom);
            self.rows[number as usize].add_segment(top_x, bottom_x, sign * (bottom - top));
            [top, top_x] = [bottom, bottom_x];
        }
    }
}

impl Row {
    /// Records the part of an edge that lies in this row. It runs from x = `start` to x = `end`, and its signed height
    /// is `delta_y`.
    fn add_segment(&mut self, start: f32, end: f32, delta_y: f32) {
        let width = (self.changes.len() as i32 - 2) as f32;
        let [left, right] = if start < end { [start, end] } else { [end, start] };
        if right - left < 1e-3 {
            return self.add(left.clamp(0.0, width), delta_y);
        }
        let mut x = left;
        while x < right {
            // All that lies before the row or after it is one piece.
            let next = match x {
                ..0.0 => 0.0,
                _ if x >= width => right,
                _ => (x as i32 + 1) as f32,
            };
            let next = next.min(right);
            self.add(x.midpoint(next).clamp(0.0, width), delta_y * (next - x) / (right - left));
            x = next;
        }
    }

    /// Shares a change of coverage at `x` between that pixel and the next.
    fn add(&mut self, x: f32, delta_y: f32) {
        let next_column_share = delta_y * (x - x as i32 as f32);
        let column = x as i32 as usize;
        let [first, last] = self.span.unwrap_or([column; 2]);
        self.span = Some([first.min(column), last.max(column + 1)]);
        for (column, change) in [(column, delta_y - next_column_share), (column + 1, next_column_share)] {
            self.changes[column] += change;
            self.touched[column / 64] |= 1 << (column % 64);
        }
    }

    /// Blends `color` into the pixels by their coverage, and clears the row for the next polygon.
    fn paint(&mut self, pixels: &mut [[f32; 4]], color: [f32; 4]) {
        let Some([first, last]) = self.span.take() else { return };
        let mut winding = 0f32;
        let mut start = 0;
        for (word, bits) in (first / 64..).zip(&mut self.touched[first / 64..=last / 64]) {
            while *bits != 0 {
                let column = 64 * word + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                let end = column.min(pixels.len());
                let coverage = winding.abs().min(1.0);
                if coverage > 1e-3 {
                    for pixel in &mut pixels[start..end] {
                        *pixel = std::array::from_fn(|channel| {
                            pixel[channel] + (color[channel] - pixel[channel]) * coverage
                        });
                    }
                }
                winding += std::mem::take(&mut self.changes[column]);
                start = end;
            }
        }
    }
}
