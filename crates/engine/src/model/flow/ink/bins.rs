//! Sorts strokes by the strips of the picture that they touch, so that threads can draw without locks.

use super::stroke::{Outlines, Placed, WIDTH_STEPS};
use crate::{
    base::{
        geometry::Region,
        simd::{
            Floats, LANES, Portable, Simd, SimdBase, SimdFloat, SimdMask, outlined, prefetch, saturate, splat,
            vectorized, words_from,
        },
    },
    model::flow::{Inks, Pen, Stroke},
};

/// The height of a strip, in pixels. A strip this tall fits in a core's own cache at screen sizes.
pub const STRIP_ROWS: usize = 16;

/// The part of a picture that strokes are sorted for, with the scale and the pen that they are drawn with.
#[derive(Debug, Clone, Copy, Default)]
pub struct Target {
    pub region: Region,
    pub pixels_per_unit: [f32; 2],
    pub pen: Pen,
    /// The picture's size, if strokes that cross an edge show on the far side too.
    pub wraps_at: Option<[i32; 2]>,
}

/// The strokes of one task, in one list for each strip.
#[derive(Default)]
pub struct Bins {
    target: Target,
    strips: Vec<Vec<Placed>>,
}

/// The first and the last pixel along x, and along y.
type Bounds = [[i32; 2]; 2];

impl Bins {
    /// Removes all strokes, and prepares one list for each strip of `target`.
    pub fn reset(&mut self, target: Target) {
        self.target = target;
        self.strips.resize(target.region.height.div_ceil(STRIP_ROWS), Vec::new());
        self.strips.iter_mut().for_each(Vec::clear);
    }

    pub fn is_empty(&self) -> bool {
        self.strips.iter().all(Vec::is_empty)
    }

    pub fn strip(&self, number: usize) -> &[Placed] {
        &self.strips[number]
    }

    /// Adds strokes that are in canvas units.
    pub fn add(&mut self, strokes: &[Stroke]) {
        vectorized!(simd => for strokes in strokes.chunks(LANES) {
            let zero = splat(simd, 0.0);
            let pair = [zero; 2];
            let mut wide = Stroke { from: pair, to: pair, before: pair, heading: pair, shade: zero, widths: pair };
            for (lane, stroke) in strokes.iter().enumerate() {
                for axis in 0..2 {
                    wide.from[axis][lane] = stroke.from[axis];
                    wide.to[axis][lane] = stroke.to[axis];
                    wide.before[axis][lane] = stroke.before[axis];
                    wide.heading[axis][lane] = stroke.heading[axis];
                    wide.widths[axis][lane] = stroke.widths[axis];
                }
                wide.shade[lane] = stroke.shade;
            }
            self.add_lanes(wide, (1 << strokes.len()) - 1, 0);
        });
    }

    /// Adds those of sixteen strokes, given in canvas units, whose bit is set in `shown`. A stroke whose bit is set in
    /// `outlining` gets the outline's ink.
    #[inline(always)]
    pub fn add_lanes<S: Simd>(&mut self, mut strokes: Stroke<Floats<S>>, shown: u64, outlining: u64) {
        outlined!(strokes.shade.simd, {
            for axis in 0..2 {
                strokes.from[axis] *= self.target.pixels_per_unit[axis];
                strokes.to[axis] *= self.target.pixels_per_unit[axis];
            }
            let (outlines @ Outlines { travel, entry, heading, .. }, joined) = Outlines::new(&strokes, self.target.pen);
            let corners = outlines.corners();
            let mut bounds = [[[0; LANES]; 2]; 2];
            for axis in 0..2 {
                let [a, b, c, d] = corners[axis];
                for (end, extreme) in
                    [a.at_most(b).at_most(c.at_most(d)), a.at_least(b).at_least(c.at_least(d))].into_iter().enumerate()
                {
                    bounds[axis][end] =
                        (extreme + strokes.from[axis]).floor().to_int::<fearless_simd::i32x16<S>>().to_array();
                }
            }
            let has_length = (heading[0].simd_ne(0.0) | heading[1].simd_ne(0.0)).to_bitmask();
            let shades = words_from(saturate(strokes.shade).mul_add(255.0, 0.5)).to_array();
            let widths = (words_from(strokes.widths[0] * WIDTH_STEPS)
                | words_from(strokes.widths[1] * WIDTH_STEPS) << 16)
                .to_array();
            let simd = travel[0].simd;
            let geometry = [strokes.from, travel, entry, heading];

            for lane in (0..LANES).filter(|lane| (has_length & shown) >> lane & 1 == 1) {
                // Built where it is stored: a copy would stall on the writes that had just made it.
                let stroke = |columns, rows| Placed {
                    geometry: std::array::from_fn(|part| geometry[part / 2][part % 2][lane]),
                    columns,
                    rows,
                    widths: widths[lane],
                    shade: if outlining >> lane & 1 == 1 { Inks::OUTLINE as u16 } else { shades[lane] as u16 },
                    is_joined: joined >> lane & 1 == 1,
                };
                let [[left, right], [top, bottom]] = &bounds;
                let bounds = [[left[lane], right[lane]], [top[lane], bottom[lane]]];
                match self.target.wraps_at {
                    Some(picture_size)
                        if (0..2).any(|axis| bounds[axis][0] < 0 || bounds[axis][1] >= picture_size[axis]) =>
                    {
                        self.insert_wrapped(simd, stroke([0; 2], [0; 2]), bounds, picture_size);
                    }
                    _ => self.insert(simd, stroke, bounds),
                }
            }
        });
    }

    /// Inserts a stroke that crosses an edge of a wrapping picture, and its eight copies in the neighboring repeats.
    #[cold]
    fn insert_wrapped<S: Simd>(&mut self, simd: S, stroke: Placed, bounds: Bounds, picture_size: [i32; 2]) {
        for copy in 0..9 {
            let shift = [(copy % 3 - 1) * picture_size[0], (copy / 3 - 1) * picture_size[1]];
            let mut stroke = stroke;
            stroke.geometry[0] += shift[0] as f32;
            stroke.geometry[1] += shift[1] as f32;
            let bounds = [0, 1].map(|axis| bounds[axis].map(|end| end.saturating_add(shift[axis])));
            self.insert(simd, |columns, rows| Placed { columns, rows, ..stroke }, bounds);
        }
    }

    /// Appends a stroke to each strip that it touches. `stroke` builds it from its clipped columns and rows.
    #[inline(always)]
    fn insert<S: Simd>(&mut self, simd: S, stroke: impl Fn([u16; 2], [u16; 2]) -> Placed, [columns, rows]: Bounds) {
        let Region { left, top, width, height } = self.target.region;
        let clip = |[first, last]: [i32; 2], start: isize, count: usize| {
            [first.max(start as i32), last.min(start as i32 + count as i32 - 1)]
        };
        let columns = clip(columns, left, width);
        let rows = clip(rows, top, height);
        if columns[0] <= columns[1] && rows[0] <= rows[1] {
            // `array::map` is not always inlined, and this runs for every stroke.
            let strip_of = |row: i32| (row - top as i32) as usize / STRIP_ROWS;
            let narrow = |[first, last]: [i32; 2]| [first as u16, last as u16];
            for strip in &mut self.strips[strip_of(rows[0])..=strip_of(rows[1])] {
                strip.extend(std::iter::once_with(|| stroke(narrow(columns), narrow(rows))));
                // The processor follows a few streams of writes by itself, but not one for each strip.
                prefetch(simd, strip.as_ptr_range().end.wrapping_add(4));
            }
        }
    }
}
