//! Fills polygons, by the exact fraction of each pixel that they cover.
//!
//! Each edge records, in the pixels that it crosses, how the coverage changes from left to right. Summing those changes
//! along a row gives the coverage.

use glam::{DVec2, Vec2, vec2};

use crate::{
    base::geometry::{Region, bounds_of},
    values::color::Rgb,
};

/// A polygon of one color, in canvas units.
pub struct Polygon {
    corners: Vec<Vec2>,
    /// The least and the greatest y of the corners.
    y_range: [f32; 2],
    color: Rgb,
}

impl Polygon {
    pub fn new(corners: &[DVec2], color: Rgb) -> Self {
        let corners: Vec<_> = corners.iter().map(|corner| corner.as_vec2()).collect();
        let y_range = bounds_of(corners.iter().map(|corner| corner.y));
        Self { corners, y_range, color }
    }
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
    is_touched: bool,
}

impl Filler {
    /// Prepares to fill `region` of a picture. Rows are reused, so the region's width must be the same in every call.
    pub fn cover(&mut self, region: Region, pixels_per_unit: Vec2) {
        self.region = region;
        self.pixels_per_unit = pixels_per_unit;
        let columns = region.width + 2;
        let blank = || Row { changes: vec![0.0; columns], touched: vec![0; columns.div_ceil(64)], is_touched: false };
        self.rows.resize_with(region.height, blank);
    }

    /// Blends a polygon into premultiplied pixels, whose rows are `stride` apart.
    pub fn fill(&mut self, polygon: &Polygon, pixels: &mut [[f32; 4]], stride: usize) {
        let Region { left, top, width, height } = self.region;
        let misses_region = |[a, b]: [f32; 2]| a.max(b) <= 0.0 || a.min(b) >= height as f32;
        let scale = self.pixels_per_unit;
        if misses_region(polygon.y_range.map(|y| y * scale.y - top as f32)) {
            return;
        }
        let to_region_pixels = |corner: &Vec2| corner * scale - vec2(left as f32, top as f32);
        let mut from = polygon.corners.last().map(to_region_pixels).unwrap_or_default();
        for to in polygon.corners.iter().map(to_region_pixels) {
            if !misses_region([from.y, to.y]) && from.y != to.y {
                self.add_edge(from, to);
            }
            from = to;
        }
        let [r, g, b] = polygon.color.levels();
        for (row, pixels) in self.rows.iter_mut().zip(pixels.chunks_mut(stride)).filter(|(row, _)| row.is_touched) {
            row.paint(&mut pixels[..width], [r, g, b, 1.0]);
        }
    }

    /// Records an edge, given in the region's pixels, in each row that it crosses.
    fn add_edge(&mut self, from: Vec2, to: Vec2) {
        let (upper, lower, sign) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
        let x_at = |y: f32| upper.x + (y - upper.y) / (lower.y - upper.y) * (lower.x - upper.x);
        let rows = self.rows.iter_mut().enumerate().take(lower.y as usize + 1).skip(upper.y as usize);
        for (number, row) in rows {
            let top = upper.y.max(number as f32);
            let bottom = lower.y.min(number as f32 + 1.0);
            row.add_segment(x_at(top), x_at(bottom), sign * (bottom - top));
        }
    }
}

impl Row {
    /// Records the part of an edge that lies in this row. It runs from x = `start` to x = `end`, and its signed height
    /// is `delta_y`.
    fn add_segment(&mut self, start: f32, end: f32, delta_y: f32) {
        let width = (self.changes.len() - 2) as f32;
        let left = start.min(end);
        let right = start.max(end);
        self.is_touched = true;
        if right - left < 1e-3 {
            return self.add(left.clamp(0.0, width), delta_y);
        }
        let mut x = left;
        while x < right {
            // All that lies before the row or after it is one piece.
            let next = match x {
                ..0.0 => 0.0,
                _ if x >= width => right,
                _ => (x as u32 + 1) as f32,
            };
            let next = next.min(right);
            self.add(x.midpoint(next).clamp(0.0, width), delta_y * (next - x) / (right - left));
            x = next;
        }
    }

    /// Shares a change of coverage at `x` between that pixel and the next.
    fn add(&mut self, x: f32, delta_y: f32) {
        let column = x as usize;
        let next_column_share = delta_y * (x - column as f32);
        for (column, change) in [(column, delta_y - next_column_share), (column + 1, next_column_share)] {
            self.changes[column] += change;
            self.touched[column / 64] |= 1 << (column % 64);
        }
    }

    /// Blends `color` into the pixels by their coverage, and clears the row for the next polygon.
    fn paint(&mut self, pixels: &mut [[f32; 4]], color: [f32; 4]) {
        let mut winding = 0f32;
        let mut start = 0;
        self.is_touched = false;
        for (word, bits) in self.touched.iter_mut().enumerate() {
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
