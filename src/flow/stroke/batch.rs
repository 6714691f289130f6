//! Inks strokes in blocks of four by four pixels.
//!
//! Sixteen blocks are worked out together, one in each lane, and then blended in their order.

use std::ops::Range;

use fearless_simd::f32x4;

use super::{Outlines, Pen};
use crate::simd::{
    Floats, LANES, Lanes, Portable, Select, Simd, SimdBase, SimdFloat, Words, floats_from, lerp, pick, prefetch,
    saturate, splat,
};

const BLOCK: usize = 4;
pub const WIDTH_STEPS: f32 = 32_768.0;

/// A stroke in pixels, waiting to be drawn.
#[derive(Debug, Clone, Copy)]
pub struct Placed {
    /// Pairs of x and y: its start, its travel, its entry and its heading.
    pub geometry: [f32; 8],
    /// The first and the last column that it touches, and likewise rows.
    pub columns: [u16; 2],
    pub rows: [u16; 2],
    /// Those at its start and at its end, in [`WIDTH_STEPS`] of the pen's, as the low and the high half.
    pub widths: u32,
    /// The number of its ink.
    pub shade: u16,
    pub is_joined: bool,
}

/// Some rows of an ink layer: premultiplied RGBA, with room for a block past the last column.
pub struct Strip<'a> {
    pub pixels: &'a mut [[f32; 4]],
    pub stride: usize,
    /// Which pixels of the whole picture these are.
    pub left: usize,
    pub rows: Range<usize>,
    pub pen: Pen,
    pub colors: &'a [[f32; 4]],
}

/// Blocks that wait for the rest of their sixteen.
#[derive(Default)]
struct Batch {
    geometry: [Lanes; 8],
    /// The block's top left pixel.
    corner: [Lanes; 2],
    /// The pen's alpha where the path runs on behind the stroke, or else 0.
    alpha_behind: Lanes,
    widths: [u32; LANES],
    /// Its first pixel in the strip, how many of its rows the stroke touches, and its shade.
    targets: [(usize, usize, u16); LANES],
    count: usize,
}

impl Strip<'_> {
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
            // The pixels arrive while their opacities are worked out.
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

    #[inline(always)]
    fn first_block<'s>(&self, stroke: &'s Placed) -> (&'s Placed, usize, usize) {
        (stroke, stroke.columns[0].into(), usize::from(stroke.rows[0]).max(self.rows.start))
    }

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
    /// The blend factor `a` of each pixel, row by row.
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
        let least = (outlines.travel[0].abs() + outlines.travel[1].abs() + (pen.width + 4.0)) * 1e-6;

        let mut opacities = [least; LANES];
        for row in 0..BLOCK {
            let areas = edges.areas_to_the_right(&lines[0], [lines[1][row], lines[1][row + 1]]);
            for column in 0..BLOCK {
                let coverage = (areas[column] - areas[column + 1]).abs();
                let behind = joint.covered_behind([lines[0][column] + 0.5, lines[1][row] + 0.5], outlines.widths[0]);
                let bare = (-behind).mul_add(self.alpha_behind.load(simd), 1.0).at_least(1e-4);
                let opacity = (coverage / bare).at_most(1.0) * pen.alpha;
                opacities[row * BLOCK + column] = coverage.simd_gt(least).select(opacity, splat(simd, 0.0));
            }
        }
        opacities
    }
}

struct Edges<S: Simd> {
    corners: [[Floats<S>; 4]; 2],
    /// dx/dy from each corner to the next.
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

    /// The outline's area between `top` and `bottom`, to the right of each of `lines`. By Green's
    /// theorem it is the sum over the edges of the area between each and the line, signed by whether
    /// the edge runs up or down.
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
    /// A pixel's shadow on the entry is a trapezoid. These are its reach, the length of its
    /// slanted sides, and two reciprocals.
    reach: Floats<S>,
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

    /// The fraction of the pixel around `center` that the path behind this edge covers.
    #[inline(always)]
    fn covered_behind(&self, [x, y]: [Floats<S>; 2], width: Floats<S>) -> Floats<S> {
        let ahead = x.mul_add(self.entry[0], y * self.entry[1]);
        let aside = x.mul_add(-self.entry[1], y * self.entry[0]);
        let on_path = saturate(-aside.abs() + (width * 0.5 + 0.5)).at_most(width);
        // The part across the edge from the center is a triangle at first, and then grows by a strip.
        let depth = (self.reach - ahead.abs()).at_least(0.0);
        let tip = depth.at_most(self.slant);
        let far_part = (tip * self.per_slant).mul_add(0.5, -1.0).mul_add(tip, depth) * self.per_length;
        on_path * (-(-far_part + 0.5).copysign(ahead) + 0.5)
    }
}

/// From a vector for each pixel to a vector for each block.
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
