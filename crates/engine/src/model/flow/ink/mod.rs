//! The float canvas that strokes are laid on. It holds the ink alone: paper and backdrop go beneath
//! it when a picture is painted.

pub mod bins;
pub mod fill;
pub mod stroke;

use rayon::prelude::*;

use super::{Bins, FlowPlan, Inks, Marks, Pen, Polygon};
use crate::base::{
    geometry::{Region, Size},
    progress::Abort,
    simd::{Floats, LANES, Select, Simd, SimdBase, saturate, splat, split_fours, vectorized},
};
use bins::{STRIP_ROWS, Target};
use fill::Filler;
use stroke::Strip;

/// The opacity at which ink counts as gone: a quarter of an 8-bit level. Ink fades to this fraction in `fade` steps.
const FADED_OUT: f32 = 1.0 / 1024.0;
/// The maximum number of strokes that wait to be drawn, counting each once for every strip that it touches.
const MAX_WAITING_STROKES: usize = 1 << 21;

/// The ink on one region of a picture.
#[derive(Default)]
pub struct InkLayer {
    target: Target,
    /// The pixels, as premultiplied RGBA times `gain`.
    pixels: Vec<[f32; 4]>,
    /// The weight of new ink. Fading raises it and leaves the old ink alone, which saves a pass over the pixels.
    gain: f32,
    /// The factor by which each step multiplies the gain.
    growth: f32,
    palette: Vec<[f32; 4]>,
    /// The most pixel rows that a typical stroke spans.
    stroke_height: f32,
    bins: Vec<Bins>,
    bins_in_use: usize,
    /// The number of steps since ink was last laid, or `None` if none has been.
    idle_steps: Option<u32>,
}

impl InkLayer {
    /// Resizes the layer to cover `region` of a picture. Call [`Self::wipe`] afterward to make it blank.
    pub fn cover(&mut self, region: Region) {
        self.target.region = region;
        let count = self.stride() * region.height;
        if (count..=4 * count).contains(&self.pixels.capacity()) {
            // A sketch and its drawing take turns, and share their memory.
            self.pixels.resize(count, [0.0; 4]);
        } else {
            // Free the old one first: they can be large.
            self.pixels = Vec::new();
            self.pixels = vec![[0.0; 4]; count];
        }
    }

    pub fn wipe(&mut self) {
        self.idle_steps = None;
        self.gain = 1.0;
        // Fresh pages are written too: a page that is read before it is written has to be mapped twice.
        self.pixels.par_chunks_mut(1 << 16).for_each(|pixels| pixels.fill([0.0; 4]));
    }

    /// Sets the pen, the scale, the fading and the wrapping from a flow's plan, for a picture of `size`.
    pub fn set_pen(&mut self, plan: &FlowPlan, size: Size) {
        let FlowPlan { field, marks, ink, .. } = plan;
        let pixels_per_unit = (size.as_vector() / field.viewport.canvas_extent()).as_vec2();
        let pen = Pen { width: ink.brush.widths.widest as f32 * pixels_per_unit.x, alpha: ink.alpha as f32 };
        self.stroke_height = pen.width + field.speed as f32 * pixels_per_unit.y;
        self.growth = match marks {
            Marks::Trails(trails) if trails.is_stream() => {
                f64::from(FADED_OUT).powf(-1.0 / f64::from(trails.fade)) as f32
            }
            _ => 1.0,
        };
        let wraps = field.wraps && matches!(marks, Marks::Trails(_));
        let wraps_at = wraps.then_some([size.width as i32, size.height as i32]);
        self.target = Target { pixels_per_unit: pixels_per_unit.into(), pen, wraps_at, ..self.target };
    }

    pub fn set_inks(&mut self, inks: &Inks) {
        // A channel that sank toward exactly 0 would end in slow subnormal numbers.
        let levels = inks.0.iter().map(|color| color.levels().map(|level| level.max(1e-6)));
        self.palette.clear();
        self.palette.extend(levels.map(|[r, g, b]| [r, g, b, 1.0]));
    }

    /// Returns whether no ink has been laid, or all of it has faded out.
    pub fn is_blank(&self) -> bool {
        self.idle_steps.is_none_or(|steps| self.growth.powf(steps as f32) * FADED_OUT > 1.0)
    }

    /// Returns the width of a pixel, in canvas units.
    pub fn pixel_size(&self) -> f64 {
        1.0 / f64::from(self.target.pixels_per_unit[0])
    }

    fn stride(&self) -> usize {
        self.target.region.width + LANES
    }

    /// Fades the existing ink by one step. Rescales the pixels before the gain can overflow.
    pub fn age(&mut self) {
        self.idle_steps = self.idle_steps.map(|steps| steps.saturating_add(1));
        self.gain *= self.growth;
        if self.gain > 1e24 {
            let floor = self.gain * FADED_OUT;
            let scale = 1.0 / self.gain;
            self.pixels.par_iter_mut().with_min_len(1 << 14).for_each(|pixel| {
                *pixel = if pixel[3] > floor { pixel.map(|channel| channel * scale) } else { [0.0; 4] };
            });
            self.gain = 1.0;
        }
    }

    /// Returns how many strokes to collect before drawing them, which bounds the memory of the bins.
    pub(super) fn strokes_per_wave(&self) -> usize {
        let rows = (self.stroke_height as usize).min(self.target.region.height);
        MAX_WAITING_STROKES / (2 + rows / STRIP_ROWS)
    }

    /// Returns `count` empty bins, one for each task that makes strokes. [`Self::draw_bins`] draws them in order.
    pub fn empty_bins(&mut self, count: usize) -> &mut [Bins] {
        let target = self.target;
        self.bins_in_use = count;
        self.bins.resize_with(count.max(self.bins.len()), Bins::default);
        for bins in &mut self.bins[..count] {
            bins.reset(target);
        }
        &mut self.bins[..count]
    }

    /// Draws the strokes in the bins, with the strips in parallel.
    pub fn draw_bins(&mut self, abort: Abort) {
        let region = self.target.region;
        let stride = self.stride();
        let pen = self.target.pen;
        let colors: [[f32; 4]; Inks::OUTLINE + 1] =
            std::array::from_fn(|shade| self.palette[shade].map(|channel| channel * self.gain));
        // Large strokes are slow, so check for an abort after fewer of them.
        let strokes_per_check = (1e7 / (self.stroke_height + 4.0).powi(2)).max(1.0) as usize;
        let bins = &self.bins[..self.bins_in_use];
        if !bins.iter().all(Bins::is_empty) {
            self.idle_steps = Some(0);
        }
        self.pixels.par_chunks_mut(stride * STRIP_ROWS).enumerate().for_each(|(number, pixels)| {
            let Region { left, top, height, .. } = region.rows(number * STRIP_ROWS, STRIP_ROWS);
            let rows = top as usize..top as usize + height;
            let mut strip = Strip { pixels, stride, left: left as usize, rows, pen, colors: &colors };
            for strokes in bins.iter().flat_map(|bins| bins.strip(number).chunks(strokes_per_check)) {
                if strokes.len() == strokes_per_check && abort() {
                    return;
                }
                vectorized!(simd => strip.draw(simd, strokes));
            }
        });
    }

    /// Frees the bins' memory. Each wave of lines lies somewhere else, so the capacity kept for all of them would add
    /// up.
    pub fn free_bins(&mut self) {
        self.bins.clear();
        self.bins_in_use = 0;
    }

    /// Fills the polygons in order, so that later ones cover earlier ones.
    pub fn fill(&mut self, polygons: &[Polygon], abort: Abort) {
        const ROWS: usize = 32;
        let Target { region, pixels_per_unit, .. } = self.target;
        let stride = self.stride();
        if self.idle_steps.is_none() && !polygons.is_empty() {
            self.idle_steps = Some(0);
        }
        let strips = self.pixels.par_chunks_mut(stride * ROWS).enumerate();
        strips.for_each_init(Filler::default, |filler, (number, pixels)| {
            filler.cover(region.rows(number * ROWS, ROWS), pixels_per_unit.into());
            for polygon in polygons.chunks(64).take_while(|_| !abort()).flatten() {
                filler.fill(polygon, pixels, stride);
            }
        });
    }

    /// Returns the premultiplied red, green, blue and alpha of sixteen pixels in a row of the picture.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, left: isize, y: isize) -> [Floats<S>; 4] {
        let first = (y - self.target.region.top) as usize * self.stride() + (left - self.target.region.left) as usize;
        let [r, g, b, a] = split_fours(simd, self.pixels[first..][..LANES].as_flattened());
        let scale = a.simd_gt(self.gain * FADED_OUT * 1.01).select(splat(simd, 1.0 / self.gain), splat(simd, 0.0));
        [r * scale, g * scale, b * scale, saturate(a * scale)]
    }
}
