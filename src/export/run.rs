//! An export in progress. It renders each picture from top to bottom, a band at a time, so that
//! memory does not grow with it.

use std::{
    io::{self, Seek, SeekFrom, Write},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{
    bleed::Bleed,
    data_maps::{DataMap, splat_weights, to_bytes, to_words},
    effort, label,
    layout::Page,
    paper::bleed_in_pixels,
    sheet::{Sheet, Slot, Strip},
};
use crate::{
    error::{Error, Result},
    flow::{Marks, Shortfall},
    geometry::{Region, Size},
    memo::Memo,
    plan::Plan,
    progress::{Abort, Progress},
    render::{Alpha, Edits, Renderer},
    scene::{Map, Scene},
};

/// The pixels that go to an encoder at once.
const BAND_PIXELS: usize = 1 << 20;
/// The pixels of ink that are held at once, at 16 bytes each. A larger flow is replayed for each
/// such part of it.
const INK_PIXELS: usize = if cfg!(test) { 1 << 19 } else { 24 << 20 };

pub struct Run<'a> {
    /// Lives on from frame to frame, so a flow only takes the steps between them.
    renderer: Renderer,
    /// That of the file in hand.
    pub page: Page,
    /// Takes the place of the scene's own picture.
    pub sheet: Option<&'a Sheet>,
    pub progress: &'a Progress,
    /// Says when a trial has seen enough frames.
    pub has_seen_enough: Abort<'a>,
    pub bytes_written: &'a AtomicU64,
    total_effort: f64,
    spent_effort: f64,
    last_step: Option<i64>,
    /// The part of all the files' pixels that one picture is, and the part that has been written.
    picture_weight: f64,
    written_weight: f64,
    /// How many heights were written, and how many of them were out of range.
    pub heights: u64,
    pub clipped_heights: u64,
    /// What all the ink so far has fallen short in.
    pub shortfall: Option<Shortfall>,
    has_laid_ink: bool,
}

/// The runs of rows whose ink is held at once.
fn parts(plan: &Plan, region: Region) -> impl Iterator<Item = Region> {
    let size = region.size();
    let count = match plan.flow.as_ref().map(|flow| flow.marks) {
        Some(Marks::Trails(_)) => size.area().div_ceil(INK_PIXELS),
        // Lines take room of their own, and are traced only once for all the parts.
        Some(Marks::Lines(_)) => size.area().div_ceil(INK_PIXELS / 2),
        None => 1,
    };
    let rows = size.height.div_ceil(count);
    (0..size.height).step_by(rows).map(move |top| region.rows(top, rows))
}

fn inking_effort(plan: &Plan, size: Size, part: Region, last_step: &mut Option<i64>) -> f64 {
    let step = plan.flow.as_ref().filter(|_| part == size.whole()).map(|flow| flow.step);
    effort::inking(plan, size, part, std::mem::replace(last_step, step))
}

/// They last from one band of a picture to the next.
type DataMapInUse = Mutex<Memo<Scene, Option<DataMap>>>;

fn fill_data_map<T: Send>(
    data_map: &DataMapInUse,
    scene: &Scene,
    region: Region,
    out: &mut [T],
    store: impl Fn([f32; 4]) -> T + Sync,
    abort: Abort,
) {
    let mut data_map = data_map.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(data_map) = data_map.get(scene, |scene| DataMap::of(scene, scene.canvas.size(), abort)) {
        data_map.fill(region, out, store, abort);
    }
}

impl<'a> Run<'a> {
    pub fn new(page: Page, progress: &'a Progress, bytes_written: &'a AtomicU64, has_seen_enough: Abort<'a>) -> Self {
        Self {
            renderer: Renderer::default(),
            page,
            sheet: None,
            progress,
            has_seen_enough,
            bytes_written,
            total_effort: 0.0,
            spent_effort: 0.0,
            last_step: None,
            picture_weight: 0.0,
            written_weight: 0.0,
            heights: 0,
            clipped_heights: 0,
            shortfall: None,
            has_laid_ink: false,
        }
    }

    /// Tells it of pictures that it is going to render, in their order, so that it can say how far it is.
    pub fn expect(&mut self, scenes: impl Iterator<Item = Scene>) {
        let mut last_step = None;
        let mut painting = None;
        for scene in scenes {
            let (scene, region) = scene.uncut();
            let plan = Plan::of(&scene);
            let size = scene.canvas.size();
            self.total_effort += *painting.get_or_insert_with(|| effort::painting(&plan, size, region));
            self.total_effort +=
                parts(&plan, region).map(|part| inking_effort(&plan, size, part, &mut last_step)).sum::<f64>();
        }
    }

    /// From now on, each picture is one of `count` that are written.
    pub fn begin_writing(&mut self, count: u32) {
        self.picture_weight = 1.0 / f64::from(count);
    }

    /// Extrapolates from what has been written.
    pub fn forecast_size(&self) {
        // The first few bytes are headings.
        let bytes = self.bytes_written.load(Relaxed);
        if self.written_weight > 0.0 && bytes > 4096 {
            self.progress.expect_bytes((bytes as f64 / self.written_weight) as u64);
        }
    }

    pub fn color_bands(
        &mut self,
        scene: &Scene,
        alpha: Alpha,
        mut sink: impl FnMut(&[[u8; 4]]) -> Result<()>,
    ) -> Result<()> {
        let progress = self.progress;
        let data_map = DataMapInUse::default();
        let paint = |scene: &Scene, renderer: &mut Renderer, region, out: &mut [u32]| {
            let abort = || progress.is_cancelled();
            if DataMap::is_needed(scene) {
                return fill_data_map(
                    &data_map,
                    scene,
                    region,
                    out,
                    |levels| u32::from_ne_bytes(to_bytes(levels)),
                    &abort,
                );
            }
            renderer.paint(region, out, alpha, &abort);
            if scene.export.map() == Map::Splat {
                for pixel in out.iter_mut() {
                    *pixel = u32::from_ne_bytes(splat_weights(pixel.to_ne_bytes()));
                }
            }
        };
        let Some(sheet) = self.sheet else {
            let mut bleed = Bleed::new(scene.canvas.size(), bleed_in_pixels(scene));
            return self.bands(scene, paint, |pixels| bleed.pass(bytemuck::cast_slice(pixels), &mut sink));
        };
        let blank = if sheet.has_paper(self.page.has_alpha) { label::PAPER } else { [0; 4] };
        let draw = |slot: &Slot, strip: &mut Strip<u32>| {
            if slot.label.size().area() > 0 {
                let label = label::pixels(&sheet.series.label(slot.number), slot.label.size());
                strip.paste(&bytemuck::pod_collect_to_vec(&label), slot.label, 0, slot.label);
            }
            self.paste(slot, paint, strip)
        };
        sheet.compose(u32::from_ne_bytes(blank), draw, |pixels| sink(bytemuck::cast_slice(pixels)))
    }

    /// Heights are NaN outside a planet's outline, and between a sheet's cells.
    pub fn height_bands(&mut self, scene: &Scene, sink: impl FnMut(&[f32]) -> Result<()>) -> Result<()> {
        let progress = self.progress;
        let measure = |_: &Scene, renderer: &mut Renderer, region, out: &mut [f32]| {
            renderer.measure(region, out, &|| progress.is_cancelled());
        };
        self.unlabeled(scene, f32::NAN, measure, sink)
    }

    /// For a map that [is deep](crate::scene::ExportSettings::is_deep): red, green, blue and perhaps alpha.
    pub fn deep_bands(&mut self, scene: &Scene, mut sink: impl FnMut(&[u16]) -> Result<()>) -> Result<()> {
        let progress = self.progress;
        let data_map = DataMapInUse::default();
        let fill = |scene: &Scene, _: &mut Renderer, region, out: &mut [[u16; 4]]| {
            fill_data_map(&data_map, scene, region, out, to_words, &|| progress.is_cancelled());
        };
        let channels = if self.page.has_alpha { 4 } else { 3 };
        self.unlabeled(scene, [0; 4], fill, |pixels| {
            sink(&pixels.iter().flat_map(|pixel| &pixel[..channels]).copied().collect::<Vec<_>>())
        })
    }

    fn unlabeled<T: Copy + Default + Send>(
        &mut self,
        scene: &Scene,
        blank: T,
        fill: impl Fn(&Scene, &mut Renderer, Region, &mut [T]) + Sync,
        sink: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        match self.sheet {
            Some(sheet) => sheet.compose(blank, |slot, strip| self.paste(slot, &fill, strip), sink),
            None => self.bands(scene, fill, sink),
        }
    }

    fn paste<T: Copy + Default + Send>(
        &mut self,
        slot: &Slot,
        fill: impl Fn(&Scene, &mut Renderer, Region, &mut [T]) + Sync,
        strip: &mut Strip<T>,
    ) -> Result<()> {
        let mut first_row = 0;
        self.bands(&slot.scene, fill, |band| {
            strip.paste(band, slot.picture, first_row, slot.shown);
            first_row += band.len() / slot.picture.width;
            Ok(())
        })
    }

    fn bands<T: Copy + Default + Send>(
        &mut self,
        scene: &Scene,
        fill: impl Fn(&Scene, &mut Renderer, Region, &mut [T]) + Sync,
        mut sink: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let (scene, region) = &scene.uncut();
        let size = scene.canvas.size();
        let plan = Plan::of(scene);
        let band_rows = BAND_PIXELS / region.width;
        let weight_of_pixel = self.picture_weight / region.size().area() as f64;
        if !self.renderer.bake(&plan, size, &|| self.progress.is_cancelled()) {
            return Err(Error::cancelled());
        }
        let mut rendering = Vec::new();
        let mut finished = Vec::new();
        for part in parts(&plan, *region) {
            self.lay_ink(&plan, size, part);
            for band in (0..part.height).step_by(band_rows).map(|first| part.rows(first, band_rows)) {
                rendering.resize(band.size().area(), T::default());
                // This thread encodes one band while the others render the next.
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| fill(scene, &mut self.renderer, band, &mut rendering));
                    sink(&finished)
                })?;
                self.progress.check()?;
                if !finished.is_empty() {
                    self.written_weight += weight_of_pixel * finished.len() as f64;
                    self.forecast_size();
                }
                std::mem::swap(&mut rendering, &mut finished);
                self.spent_effort += effort::painting(&plan, size, band);
                self.progress.report((self.spent_effort / self.total_effort).min(1.0));
            }
        }
        self.written_weight += weight_of_pixel * finished.len() as f64;
        sink(&finished)
    }

    fn lay_ink(&mut self, plan: &Plan, size: Size, part: Region) {
        let effort = inking_effort(plan, size, part, &mut self.last_step);
        let mut report = |done: f64| {
            self.progress.report(((self.spent_effort + done * effort) / self.total_effort).min(1.0));
            false
        };
        self.renderer.prepare(plan, size, part, Edits::Replay);
        self.renderer.advance(&mut report, &|| self.progress.is_cancelled());
        let shortfall = self.renderer.shortfall();
        self.has_laid_ink |= self.renderer.has_ink();
        if self.shortfall != Some(Shortfall::TooIntricate) {
            self.shortfall = shortfall.filter(|&shortfall| shortfall != Shortfall::Blank || !self.has_laid_ink);
        }
        self.spent_effort += effort;
    }
}

/// A file whose bytes are counted.
pub struct Counted<'a, W>(pub W, pub &'a AtomicU64);

impl<W: Write> Write for Counted<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| _ = self.1.fetch_add(count as u64, Relaxed))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<W: Seek> Seek for Counted<'_, W> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.0.seek(place)
    }
}
