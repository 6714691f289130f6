//! Inks strokes in blocks of four by four pixels.
//!
//! The opacities of sixteen blocks are computed together, one block in each lane. The blocks are then blended in order.

use std::ops::Range;

use fearless_simd::f32x4;

use super::{Outlines, Pen};
use crate::base::simd::{
    Floats, LANES, Lanes, Portable, Select, Simd, SimdBase, SimdFloat, Words, floats_from, lerp, pick, prefetch,
    saturate, splat,
};

/// The side of a block, in pixels.
const BLOCK: usize = 4;
/// The fixed-point number that stands for the pen's full width.
pub const WIDTH_STEPS: f32 = 32_768.0;

/// A stroke in pixels, waiting to be drawn.
#[derive(Debug, Clone, Copy)]
pub struct Placed {
    /// Four pairs of x and y: the stroke's start, its travel, its entry and its heading. See [`Outlines`].
    pub geometry: [f32; 8],
    /// The first and the last column that the stroke touches.
    pub columns: [u16; 2],
    /// The first and the last row that the stroke touches.
    pub rows: [u16; 2],
    /// The widths at the start (low 16 bits) and at the end (high 16 bits). [`WIDTH_STEPS`] is the pen's full width.
    pub widths: u32,
    /// The index of the stroke's color.
    pub shade: u16,
    pub is_joined: bool,
}

/// A band of rows of an ink layer: premultiplied RGBA, with room for a block past the last column.
pub struct Strip<'a> {
    pub pixels: &'a mut [[f32; 4]],
    pub stride: usize,
    /// The strip's first column in the full picture.
    pub left: usize,
    /// The strip's rows in the full picture.
    pub rows: Range<usize>,
    pub pen: Pen,
    pub colors: &'a [[f32; 4]],
}

/// A group of up to sixteen blocks that are drawn together.
#[derive(Default)]
struct Batch {
    geometry: [Lanes; 8],
    /// The block's top left pixel.
    corner: [Lanes; 2],
    /// The pen's alpha where the path runs on behind the stroke, or else 0.
    alpha_behind: Lanes,
    widths: [u32; LANES],
    /// The index of each block's first pixel in the strip, the number of its rows that the stroke touches, and its
    /// shade.
    targets: [(usize, usize, u16); LANES],
    count: usize,
}

impl Strip<'_> {
    /// Cuts the strokes into blocks, and draws them sixteen blocks at a time.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, strokes: &[Placed]) {
        let mut batch = Batch::default();
        let mut strokes = strokes.iter();
        let mut next = strokes.next().map(|stroke| self.first_block(stroke));
        while next.is_some() {
            batch.count = 0;
            while let (Some((stroke, left, top)), lane @ 0..LANES) = (next, batch.count) {
                let bottom = (usize::from(stroke.rows[1]) + 1).min(self.rows.end);
                for (line, value) in batch.geometry.iter_mut().zip(stroke.geometry) {
                    line.0[lane] = value;
                }
                batch.corner[0].0[lane] = left as i32 as f32;
                batch.corner[1].0[lane] = top as i32 as f32;
                batch.alpha_behind.0[lane] = if stroke.is_joined { self.pen.alpha } else { 0.0 };
                batch.widths[lane] = stroke.widths;
                batch.targets[lane] =
                    ((top - self.rows.start) * self.stride + left - self.left, (bottom - top).min(BLOCK), stroke.shade);
                batch.count += 1;
                next = if left + BLOCK <= usize::from(stroke.columns[1]) {
                    Some((stroke, left + BLOCK, top))
                } else if top + BLOCK < bottom {
                    Some((stroke, stroke.columns[0].into(), top + BLOCK))
                } else {
                    strokes.next().map(|stroke| self.first_block(stroke))
                };
            }
            // Prefetch the pixels, so that they arrive while their opacities are computed.
            for &(first, rows, _) in &batch.targets {
                for row in 0..BLOCK {
                    let start = first + row.min(rows.wrapping_sub(1)) * self.stride;
                    prefetch(simd, self.pixels.as_ptr().wrapping_add(start));
                    prefetch(simd, self.pixels.as_ptr().wrapping_add(start + BLOCK - 1));
                }
            }
            self.blend(&batch, &transposed(batch.opacities(simd, self.pen)));
        }
    }

    /// Returns the stroke with the left column and the top row of its first block in this strip.
    #[inline(always)]
    fn first_block<'s>(&self, stroke: &'s Placed) -> (&'s Placed, usize, usize) {
        (stroke, stroke.columns[0].into(), usize::from(stroke.rows[0]).max(self.rows.start))
    }

    /// Blends each block's color into its pixels. `opacities` holds one vector for each block.
    #[inline(always)]
    fn blend<S: Simd>(&mut self, batch: &Batch, opacities: &[Floats<S>; LANES]) {
        let simd = opacities[0].simd;
        let last_row = self.pixels.len() - BLOCK;
        let pixel_of_lane = Words::from_fn(simd, |lane| (lane / 4) as u32);
        for (&(first, rows, shade), &opacity) in batch.targets[..batch.count].iter().zip(opacities) {
            let color = Floats::block_splat(f32x4::load_array_ref(simd, &self.colors[usize::from(shade)]));
            // A branch on the number of rows would be mispredicted. Spare rows go to the padding.
            for row in 0..BLOCK {
                let start = if row < rows { first + row * self.stride } else { last_row };
                let pixels = self.pixels[start..start + BLOCK].as_flattened_mut();
                lerp(Floats::from_slice(simd, pixels), color, pick(opacity, pixel_of_lane + (row * BLOCK) as u32))
                    .store_slice(pixels);
            }
        }
    }
}

impl Batch {
    /// Returns the blend factor `a` of each pixel of the blocks, row by row, with one block in each lane.
    #[inline(always)]
    fn opacities<S: Simd>(&self, simd: S, pen: Pen) -> [Floats<S>; LANES] {
        let [x, y, travel_x, travel_y, entry_x, entry_y, heading_x, heading_y] = &self.geometry;
        let widths = Words::load_array(simd, self.widths);
        let width_step = pen.width / WIDTH_STEPS;
        let outlines = Outlines {
            travel: [travel_x.load(simd), travel_y.load(simd)],
            entry: [entry_x.load(simd), entry_y.load(simd)],
            heading: [heading_x.load(simd), heading_y.load(simd)],
            widths: [floats_from(widths & 0xffff) * width_step, floats_from(widths >> 16) * width_step],
        };
        // The lines between the pixels, measured from the stroke's start.
        let mut lines = [[splat(simd, 0.0); BLOCK + 1]; 2];
        for line in 0..=BLOCK {
            lines[0][line] = self.corner[0].load(simd) + line as f32 - x.load(simd);
            lines[1][line] = self.corner[1].load(simd) + line as f32 - y.load(simd);
        }
        let edges = Edges::new(outlines.corners());
        let joint = Joint::new(outlines.entry);
        // Rounding error grows with the stroke's size. Coverage below it is none.
        let min_coverage = (outlines.travel[0].abs() + outlines.travel[1].abs() + (pen.width + 4.0)) * 1e-6;

        let mut opacities = [min_coverage; LANES];
        for row in 0..BLOCK {
            let areas = edges.areas_to_the_right(&lines[0], [lines[1][row], lines[1][row + 1]]);
            for column in 0..BLOCK {
                let coverage = (areas[column] - areas[column + 1]).abs();
                let behind = joint.covered_behind([lines[0][column] + 0.5, lines[1][row] + 0.5], outlines.widths[0]);
                let bare = (-behind).mul_add(self.alpha_behind.load(simd), 1.0).at_least(1e-4);
                let opacity = (coverage / bare).at_most(1.0) * pen.alpha;
                opacities[row * BLOCK + column] = coverage.simd_gt(min_coverage).select(opacity, splat(simd, 0.0));
            }
        }
        opacities
    }
}

/// The four edges of each of sixteen strokes.
struct Edges<S: Simd> {
    corners: [[Floats<S>; 4]; 2],
    /// The slope dx/dy from each corner to the next.
    slopes: [Floats<S>; 4],
}

impl<S: Simd> Edges<S> {
    #[inline(always)]
    fn new(corners @ [xs, ys]: [[Floats<S>; 4]; 2]) -> Self {
        let mut slopes = xs;
        for edge in 0..4 {
            let rise = ys[(edge + 1) % 4] - ys[edge];
            slopes[edge] = (xs[(edge + 1) % 4] - xs[edge]) / rise.abs().at_least(1e-12).copysign(rise);
        }
        Self { corners, slopes }
    }

    /// Returns the outline's area between `top` and `bottom`, to the right of each of `lines`. By Green's theorem it is
    /// the sum over the edges of the area between the edge and the line, signed by whether the edge runs up or down.
    #[inline(always)]
    fn areas_to_the_right(
        &self,
        lines: &[Floats<S>; BLOCK + 1],
        [top, bottom]: [Floats<S>; 2],
    ) -> [Floats<S>; BLOCK + 1] {
        let [xs, ys] = self.corners;
        let mut areas = [splat(top.simd, 0.0); BLOCK + 1];
        for edge in 0..4 {
            // The part of the edge that lies in this row.
            let start_y = ys[edge].at_least(top).at_most(bottom);
            let end_y = ys[(edge + 1) % 4].at_least(top).at_most(bottom);
            let start_x = (start_y - ys[edge]).mul_add(self.slopes[edge], xs[edge]);
            let run = (end_y - start_y) * self.slopes[edge];
            let rightmost = start_x + run.at_least(0.0);
            let span = run.abs().at_least(1e-6);
            let rise_per_run = (end_y - start_y) / span;
            for line in 0..=BLOCK {
                let reach = rightmost - lines[line];
                let past = reach.at_least(0.0).at_most(span);
                areas[line] = (past * past.mul_add(-0.5, reach)).mul_add(rise_per_run, areas[line]);
            }
        }
        areas
    }
}

/// The edge on which a stroke starts.
struct Joint<S: Simd> {
    entry: [Floats<S>; 2],
    /// The half width of a pixel's projection onto `entry`. The pixel's area is spread over it as a trapezoid.
    reach: Floats<S>,
    /// The width of each slanted side of that trapezoid.
    slant: Floats<S>,
    per_slant: Floats<S>,
    per_length: Floats<S>,
}

impl<S: Simd> Joint<S> {
    #[inline(always)]
    fn new(entry @ [x, y]: [Floats<S>; 2]) -> Self {
        let long = x.abs().at_least(y.abs()).at_least(1e-6);
        let slant = x.abs().at_most(y.abs()) + 1e-6;
        let one = splat(x.simd, 1.0);
        Self { entry, reach: (long + slant) * 0.5, slant, per_slant: one / slant, per_length: one / long }
    }

    /// Returns the fraction of the pixel centered on `[x, y]` that the path behind this edge covers.
    #[inline(always)]
    fn covered_behind(&self, [x, y]: [Floats<S>; 2], width: Floats<S>) -> Floats<S> {
        let ahead = x.mul_add(self.entry[0], y * self.entry[1]);
        let sideways = x.mul_add(-self.entry[1], y * self.entry[0]);
        let on_path = saturate(-sideways.abs() + (width * 0.5 + 0.5)).at_most(width);
        // The part across the edge from the center is a triangle at first, and then grows by a strip.
        let depth = (self.reach - ahead.abs()).at_least(0.0);
        let tip = depth.at_most(self.slant);
        let far_part = (tip * self.per_slant).mul_add(0.5, -1.0).mul_add(tip, depth) * self.per_length;
        on_path * (-(-far_part + 0.5).copysign(ahead) + 0.5)
    }
}

/// Transposes one vector for each pixel into one vector for each block.
#[inline(always)]
fn transposed<S: Simd>(mut rows: [Floats<S>; LANES]) -> [Floats<S>; LANES] {
    for _ in 0..LANES.ilog2() {
        let before = rows;
        for pair in 0..LANES / 2 {
            (rows[2 * pair], rows[2 * pair + 1]) = before[pair].interleave(before[pair + LANES / 2]);
        }
    }
    rows
}
