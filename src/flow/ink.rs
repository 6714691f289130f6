//! The float canvas that strokes are laid on. It holds the ink alone: paper and backdrop go beneath
//! it when a picture is painted.

use rayon::prelude::*;

use super::{
    Abort, Edges, FlowSetup, Pen, Stroke, Style,
    stroke::{BLOCK, Strip},
};
use crate::{
    geometry::{Region, Size},
    simd::{Floats, LANES, Select, Simd, SimdBase, SimdMask, saturate, splat, vectorized, words_from},
};

/// A strip this tall fits in a core's own cache at screen sizes.
const STRIP_ROWS: usize = 16;
const SHADES: usize = 256;
/// After `fade` steps ink is down to this share, a quarter of a level, and counts as gone.
const GONE: f32 = 1.0 / 1024.0;
/// The most strokes that wait to be drawn, counting each once for every strip that it touches.
const WAITING_STROKES: usize = 1 << 21;

pub struct InkLayer {
    target: Target,
    /// Premultiplied RGBA, times `gain`.
    pixels: Vec<[f32; 4]>,
    /// Fading makes new ink heavier and leaves the old alone, which spares a pass over the pixels.
    gain: f32,
    /// What one step multiplies the gain by.
    growth: f32,
    palette: Vec<[f32; 4]>,
    pen: Pen,
    /// The most pixel rows that a typical stroke spans.
    stroke_height: f32,
    bins: Vec<Bins>,
    bins_in_use: usize,
}

/// The pixels that strokes are sorted for.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Target {
    region: Region,
    pixels_per_unit: [f32; 2],
    half_width: f32,
    /// The picture's size, if strokes that cross an edge show on the far side too.
    wraps_at: Option<[f32; 2]>,
}

/// The strokes of one task, in pixels, sorted by the strips that they touch.
pub struct Bins {
    target: Target,
    strips: Vec<Vec<Stroke>>,
}

impl Default for InkLayer {
    fn default() -> Self {
        Self {
            target: Target {
                region: Size::new(0, 0).whole(),
                pixels_per_unit: [1.0; 2],
                half_width: 0.0,
                wraps_at: None,
            },
            pixels: Vec::new(),
            gain: 1.0,
            growth: 1.0,
            palette: Vec::new(),
            pen: Pen { width: 0.0, alpha: 0.0 },
            stroke_height: 0.0,
            bins: Vec::new(),
            bins_in_use: 0,
        }
    }
}

impl InkLayer {
    /// Becomes a blank layer for `region` of a picture.
    pub fn clear(&mut self, region: Region) {
        self.target.region = region;
        self.gain = 1.0;
        let count = self.stride() * region.height;
        if self.pixels.len() == count {
            self.pixels.par_chunks_mut(1 << 16).for_each(|pixels| pixels.fill([0.0; 4]));
        } else {
            // Free the old one first: they can be large.
            self.pixels = Vec::new();
            self.pixels = vec![[0.0; 4]; count];
        }
    }

    /// Takes up the pen and the palette of a flow, for a picture of `size`.
    pub fn dip(&mut self, setup: &FlowSetup, size: Size) {
        let (settings, canvas) = (&setup.settings, setup.viewport.canvas_extent());
        let (sides, is_trails) = ([size.width as f32, size.height as f32], settings.style == Style::Trails);
        let pixels_per_unit = [0, 1].map(|axis| (f64::from(sides[axis]) / canvas[axis]) as f32);
        self.pen = Pen {
            width: settings.width as f32 * pixels_per_unit[0],
            alpha: if is_trails { settings.alpha as f32 } else { 1.0 },
        };
        self.stroke_height = self.pen.width + settings.speed as f32 * pixels_per_unit[1];
        self.growth =
            if settings.is_stream() { f64::from(GONE).powf(-1.0 / f64::from(settings.fade)) as f32 } else { 1.0 };
        let wraps_at = (is_trails && settings.edges == Edges::Wrap).then_some(sides);
        self.target = Target { pixels_per_unit, half_width: self.pen.width / 2.0, wraps_at, ..self.target };
        let color = |shade: usize| {
            let position = if is_trails {
                shade as f64 / (SHADES - 1) as f64
            } else {
                super::lines::pen_position(shade as f64 / (SHADES - 1) as f64, settings.pens)
            };
            // A channel that sank toward exactly 0 would end in slow subnormal numbers.
            let [r, g, b] = settings.ink.color_at(position).levels().map(|level| level.max(1e-6));
            [r, g, b, 1.0]
        };
        self.palette = (0..SHADES).map(color).collect();
    }

    fn stride(&self) -> usize {
        self.target.region.width + LANES.max(BLOCK)
    }

    /// Lets one step pass for the ink that is already there.
    pub fn age(&mut self) {
        self.gain *= self.growth;
        if self.gain > 1e24 {
            let (floor, scale) = (self.gain * GONE, 1.0 / self.gain);
            self.pixels.par_iter_mut().with_min_len(1 << 14).for_each(|pixel| {
                *pixel = if pixel[3] > floor { pixel.map(|channel| channel * scale) } else { [0.0; 4] };
            });
            self.gain = 1.0;
        }
    }

    pub(super) fn strokes_per_wave(&self) -> usize {
        let rows = (self.stroke_height as usize).min(self.target.region.height);
        WAITING_STROKES / (2 + rows / STRIP_ROWS)
    }

    /// One for each task that makes strokes. [`Self::draw_bins`] draws them in this order.
    pub fn empty_bins(&mut self, count: usize) -> &mut [Bins] {
        let target = self.target;
        self.bins_in_use = count;
        self.bins.resize_with(count.max(self.bins.len()), || Bins { target, strips: Vec::new() });
        for bins in &mut self.bins[..count] {
            bins.target = target;
            bins.strips.resize(target.region.height.div_ceil(STRIP_ROWS), Vec::new());
            bins.strips.iter_mut().for_each(Vec::clear);
        }
        &mut self.bins[..count]
    }

    pub fn draw_bins(&mut self, abort: Abort) {
        let (region, stride, pen) = (self.target.region, self.stride(), self.pen);
        let colors: [[f32; 4]; SHADES] =
            std::array::from_fn(|shade| self.palette[shade].map(|channel| channel * self.gain));
        // Large strokes are slow, so look up from them more often.
        let between_checks = (1e7 / (self.stroke_height + 4.0).powi(2)).max(1.0) as usize;
        let bins = &self.bins[..self.bins_in_use];
        self.pixels.par_chunks_mut(stride * STRIP_ROWS).enumerate().for_each(|(number, pixels)| {
            let Region { left, top, width, height } = region.rows(number * STRIP_ROWS, STRIP_ROWS);
            let (left, top) = (left as i32, top as i32);
            let mut strip =
                Strip { pixels, stride, columns: left..left + width as i32, rows: top..top + height as i32 };
            for strokes in bins.iter().flat_map(|bins| bins.strips[number].chunks(between_checks)) {
                if strokes.len() == between_checks && abort() {
                    return;
                }
                vectorized!(simd => for stroke in strokes {
                    strip.draw(simd, stroke, pen, &colors[usize::from((stroke.shade * 255.0 + 0.5) as u8)]);
                });
            }
        });
    }

    /// The premultiplied red, green, blue and alpha of sixteen pixels of the picture.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, left: isize, y: isize) -> [Floats<S>; 4] {
        let first = (y - self.target.region.top) as usize * self.stride() + (left - self.target.region.left) as usize;
        let pixels = self.pixels[first..][..LANES].as_flattened();
        let (rb0, ga0) =
            Floats::from_slice(simd, &pixels[..16]).deinterleave(Floats::from_slice(simd, &pixels[16..32]));
        let (rb1, ga1) =
            Floats::from_slice(simd, &pixels[32..48]).deinterleave(Floats::from_slice(simd, &pixels[48..]));
        let ((r, b), (g, a)) = (rb0.deinterleave(rb1), ga0.deinterleave(ga1));
        let scale = a.simd_gt(self.gain * GONE * 1.01).select(splat(simd, 1.0 / self.gain), splat(simd, 0.0));
        [r * scale, g * scale, b * scale, saturate(a * scale)]
    }
}

impl Bins {
    /// Adds the first `count` of sixteen strokes, which are in canvas units.
    #[inline(always)]
    pub fn add_lanes<S: Simd>(&mut self, mut strokes: Stroke<Floats<S>>, count: usize) {
        let (mut low, mut high) = (strokes.from, strokes.from);
        for axis in 0..2 {
            strokes.from[axis] *= self.target.pixels_per_unit[axis];
            strokes.to[axis] *= self.target.pixels_per_unit[axis];
            low[axis] = strokes.from[axis].min(strokes.to[axis]) - self.target.half_width;
            high[axis] = strokes.from[axis].max(strokes.to[axis]) + self.target.half_width;
        }
        let has_length = (strokes.heading[0].simd_ne(0.0) | strokes.heading[1].simd_ne(0.0)).to_bitmask();
        let lanes = has_length & ((1 << count) - 1);
        let shifts: &[f32] = if self.target.wraps_at.is_some() { &[0.0, -1.0, 1.0] } else { &[0.0] };
        let [width, height] = self.target.wraps_at.unwrap_or_default();
        // Lane by lane, with every copy of one stroke before the next stroke, keeps the order fixed.
        let mut copies = [([0.0; 2], 0, [[0; LANES]; 2]); 9];
        let mut copy_count = 0;
        for &down in shifts {
            for &across in shifts {
                let shift = [across * width, down * height];
                let (touching, strips) = self.strips_touched(low, high, shift);
                if touching & lanes != 0 {
                    copies[copy_count] = (shift, touching & lanes, strips);
                    copy_count += 1;
                }
            }
        }
        let Stroke { from, to, before, heading, shade } = strokes;
        for lane in 0..LANES {
            for ([dx, dy], touching, [first, last]) in &copies[..copy_count] {
                if touching >> lane & 1 == 1 {
                    let stroke = Stroke {
                        from: [from[0][lane] + dx, from[1][lane] + dy],
                        to: [to[0][lane] + dx, to[1][lane] + dy],
                        before: [before[0][lane], before[1][lane]],
                        heading: [heading[0][lane], heading[1][lane]],
                        shade: shade[lane],
                    };
                    for strip in first[lane]..=last[lane] {
                        self.strips[strip as usize].push(stroke);
                    }
                }
            }
        }
    }

    /// Which of sixteen boxes touch the region, and the first and the last strip that each does.
    #[inline(always)]
    fn strips_touched<S: Simd>(
        &self,
        low: [Floats<S>; 2],
        high: [Floats<S>; 2],
        shift: [f32; 2],
    ) -> (u64, [[u32; LANES]; 2]) {
        let Region { left, top, width, height } = self.target.region;
        let (left, top) = (left as f32 - shift[0], top as f32 - shift[1]);
        let (first, last) = (low[1] - top, high[1] - top);
        let touching = high[0].simd_ge(left)
            & low[0].simd_lt(left + width as f32)
            & last.simd_ge(0.0)
            & first.simd_lt(height as f32);
        let (first, last) = (words_from(first.max(0.0)), words_from(last.max(0.0).min((height - 1) as f32)));
        (touching.to_bitmask(), [(first >> STRIP_ROWS.ilog2()).to_array(), (last >> STRIP_ROWS.ilog2()).to_array()])
    }

    /// Adds strokes that are in canvas units.
    pub fn add(&mut self, strokes: &[Stroke]) {
        vectorized!(simd => for strokes in strokes.chunks(LANES) {
            let zero = splat(simd, 0.0);
            let mut wide = Stroke { from: [zero; 2], to: [zero; 2], before: [zero; 2], heading: [zero; 2], shade: zero };
            for (lane, stroke) in strokes.iter().enumerate() {
                for axis in 0..2 {
                    (wide.from[axis][lane], wide.to[axis][lane]) = (stroke.from[axis], stroke.to[axis]);
                    (wide.before[axis][lane], wide.heading[axis][lane]) = (stroke.before[axis], stroke.heading[axis]);
                }
                wide.shade[lane] = stroke.shade;
            }
            self.add_lanes(wide, strokes.len());
        });
    }
}
