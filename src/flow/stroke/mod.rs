//! One step's stroke, and the exact share of each pixel that it covers.
//!
//! A stroke is a rectangle with butt ends, and blends ink in as `canvas = (1 - a) * canvas + a * ink`
//! with `a = alpha * coverage`. Two things keep the joints of a path from showing:
//!
//! - A stroke starts along the edge on which the one before it ended, so a turn opens no wedge.
//! - Where the path has already covered the share `behind` of a pixel, `a` is divided by
//!   `1 - alpha * behind`. Two strokes that share a pixel then ink it just as one would.

#[cfg(any(test, feature = "bench-internals"))]
pub mod plain;

use std::ops::Range;

use crate::simd::{Floats, LANES, Simd, SimdBase, SimdFloat, Words, lerp, one_minus, saturate, splat};

/// With `T` a vector, sixteen strokes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke<T = f32> {
    pub from: [T; 2],
    pub to: [T; 2],
    /// The direction of the stroke before it on the path. Zero where a path starts.
    pub before: [T; 2],
    /// Its own direction. Zero if it has no length.
    pub heading: [T; 2],
    /// Its place in the ink's palette, from 0 to 1.
    pub shade: T,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pen {
    /// In pixels.
    pub width: f32,
    pub alpha: f32,
}

/// A path that turns by more than this cosine starts afresh.
const SHARPEST_JOINT: f32 = 0.5;
/// Coverage below this is rounding error.
const LEAST_COVERAGE: f32 = 1e-6;
/// Pixels are inked in squares of this side: one vector of coverage, and one of color a row.
pub const BLOCK: usize = 4;

/// A stroke in pixels, ready to cover them.
struct Outline {
    corners: [[f32; 2]; 4],
    /// The direction across the edge on which it starts.
    entry: [f32; 2],
    /// The pen's alpha if the path runs on behind it, or else 0.
    alpha_behind: f32,
}

impl Outline {
    #[inline(always)]
    fn new(stroke: &Stroke, pen: Pen) -> Self {
        let Stroke { from, to, before, heading, .. } = *stroke;
        let is_joined = before[0] * heading[0] + before[1] * heading[1] > SHARPEST_JOINT;
        let entry = if is_joined { before } else { heading };
        let half = pen.width / 2.0;
        let (start, end) = ([-entry[1] * half, entry[0] * half], [-heading[1] * half, heading[0] * half]);
        let corners = [
            [from[0] + start[0], from[1] + start[1]],
            [from[0] - start[0], from[1] - start[1]],
            [to[0] - end[0], to[1] - end[1]],
            [to[0] + end[0], to[1] + end[1]],
        ];
        Self { corners, entry, alpha_behind: if is_joined { pen.alpha } else { 0.0 } }
    }

    /// The pixels along an axis that it may touch, within `limits`.
    #[inline(always)]
    fn reach(&self, axis: usize, limits: &Range<i32>) -> Range<i32> {
        let (mut low, mut high) = (self.corners[0][axis], self.corners[0][axis]);
        for corner in &self.corners[1..] {
            // Unlike `min` and `max`, which mind NaN, these are one instruction each.
            low = if corner[axis] < low { corner[axis] } else { low };
            high = if corner[axis] > high { corner[axis] } else { high };
        }
        (low as i32).max(limits.start)..(high as i32 + 1).min(limits.end)
    }
}

/// Some rows of an ink layer: premultiplied RGBA, with room for a block past the last column.
pub struct Strip<'a> {
    pub pixels: &'a mut [[f32; 4]],
    pub stride: usize,
    /// Which pixels of the whole picture these are.
    pub columns: Range<i32>,
    pub rows: Range<i32>,
}

impl Strip<'_> {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, stroke: &Stroke, pen: Pen, color: &[f32; 4]) {
        let outline = Outline::new(stroke, pen);
        let (columns, rows) = (outline.reach(0, &self.columns), outline.reach(1, &self.rows));
        let color = Floats::block_splat(fearless_simd::f32x4::load_array_ref(simd, color));
        let lane_x = Floats::from_fn(simd, |lane| (lane % BLOCK) as f32);
        let lane_y = Floats::from_fn(simd, |lane| (lane / BLOCK) as f32);
        let mut top = rows.start;
        while top < rows.end {
            let mut left = columns.start;
            while left < columns.end {
                let opacity = opacity(&outline, stroke.from, pen, [lane_x + left as f32, lane_y + top as f32]);
                let first = (top - self.rows.start) as usize * self.stride + (left - self.columns.start) as usize;
                for row in 0..BLOCK.min((self.rows.end - top) as usize) {
                    let pixels = self.pixels[first + row * self.stride..][..BLOCK].as_flattened_mut();
                    let lanes = Words::from_fn(simd, |lane| (lane / 4) as u32) + (row * BLOCK) as u32;
                    let blended = lerp(Floats::from_slice(simd, pixels), color, crate::simd::pick(opacity, lanes));
                    blended.store_slice(pixels);
                }
                left += BLOCK as i32;
            }
            top += BLOCK as i32;
        }
    }
}

const _: () = assert!(BLOCK * BLOCK == LANES);

/// The blend factor `a` for the pixels with these top left corners.
#[inline(always)]
fn opacity<S: Simd>(outline: &Outline, from: [f32; 2], pen: Pen, [x, y]: [Floats<S>; 2]) -> Floats<S> {
    let coverage = coverage(&outline.corners, [x, y]);
    let ([dx, dy], [ex, ey]) = ([x - from[0] + 0.5, y - from[1] + 0.5], outline.entry);
    let (ahead, aside) = (dx.mul_add(ex, dy * ey), dy.mul_add(ex, dx * -ey));
    let on_path = saturate(-aside.abs() + (pen.width / 2.0 + 0.5)).min(pen.width);
    let behind = on_path * share_behind(ahead, outline.entry);
    (coverage * pen.alpha / behind.mul_add(-outline.alpha_behind, 1.0).max(1e-4)).min(pen.alpha)
}

/// Green's theorem: the area is the sum, over the edges, of the area between each and the pixel's
/// left side, signed by whether it runs up or down.
#[inline(always)]
fn coverage<S: Simd>(corners: &[[f32; 2]; 4], [x, y]: [Floats<S>; 2]) -> Floats<S> {
    let zero = splat(x.simd, 0.0);
    let mut area = zero;
    for index in 0..4 {
        let ([x0, y0], [x1, y1]) = (corners[index], corners[(index + 1) % 4]);
        let slope = if y1 == y0 { 0.0 } else { (x1 - x0) / (y1 - y0) };
        // The part of the edge that lies in the pixel's row.
        let (start_y, end_y) = (saturate(-y + y0), saturate(-y + y1));
        let rise = end_y - start_y;
        let start_x = (start_y - (-y + y0)).mul_add(slope, -x + x0);
        let end_x = rise.mul_add(slope, start_x);
        let (low, high) = (start_x.min(end_x), start_x.max(end_x));
        // How far along that part it enters the pixel's column, and leaves it.
        let per_unit = splat(x.simd, 1.0) / (high - low).max(1e-6);
        let (enters, leaves) = (saturate(-low * per_unit), saturate(one_minus(low) * per_unit));
        let mean_x = ((leaves - enters) * 0.5).mul_add(saturate(low) + saturate(high), one_minus(leaves));
        area = rise.mul_add(mean_x, area);
    }
    fearless_simd::Select::select(area.abs().simd_gt(LEAST_COVERAGE), area.abs(), zero)
}

/// The share of a pixel that lies behind a line, when its center is `ahead` of that line.
#[inline(always)]
fn share_behind<S: Simd>(ahead: Floats<S>, [x, y]: [f32; 2]) -> Floats<S> {
    let (long, short) = if x.abs() > y.abs() { (x.abs(), y.abs() + 1e-6) } else { (y.abs(), x.abs() + 1e-6) };
    // The far part of the pixel is a triangle at first, and then grows by a strip.
    let depth = (-ahead.abs() + f32::midpoint(long, short)).max(0.0);
    let tip = depth.min(short);
    let far_part = (tip * tip).mul_add(0.5 / short, depth - tip) * (1.0 / long);
    -(-far_part + 0.5).copysign(ahead) + 0.5
}
