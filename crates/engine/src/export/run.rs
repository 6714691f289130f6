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
    advice::effort,
    data_maps::{DataMap, to_bytes, to_words},
    film_frame::FilmState,
    paper::bleed_in_pixels,
    parts,
    series::{
        label,
        layout::Page,
        sheet::{Sheet, Slot, Strip},
    },
    splat::splat_weights,
    writers::bleed::Bleed,
};
use crate::{
    base::{
        error::{Error, Result},
        geometry::{Region, Size},
        memo::Memo,
        progress::{Abort, Progress},
    },
    model::{
        flow::{Marks, Shortfall},
        page::Crop,
    },
    plan::{Plan, Subject},
    render::{Alpha, OnEdit, Output, Pool, Renderer, Shortcuts},
    scene::{Map, Scene},
};

/// The number of pixels that go to an encoder at once.
const BAND_PIXELS: usize = 1 << 20;
/// The number of ink pixels that are held at once, at 16 bytes each. A larger flow is split into parts, and is replayed
/// for each part.
const INK_PIXELS: usize = if cfg!(test) { 1 << 19 } else { 24 << 20 };

/// A function that is given a picture's pixels, one band of full rows after another.
pub type Sink<'a, T> = &'a mut dyn FnMut(&[T]) -> Result<()>;

/// A renderer with its helpers.
#[derive(Default)]
pub struct Painters {
    /// The renderer is kept from frame to frame, so that a flow takes only the steps between them.
    renderer: Renderer,
    pool: Pool,
}

impl Painters {
    /// Fills `out` with `region` of the scene's picture, which must be prepared.
    fn fill(&mut self, scene: &Scene, region: Region, output: Output, out: &mut [u32], abort: Abort) {
        let painting = self.pool.begin(&self.renderer, || Subject::exported(scene), Shortcuts::NONE, region, output);
        painting.finish(&mut self.renderer, out, abort);
    }
}

/// The state of an export while it is being written.
pub struct Run<'a> {
    pub(super) painters: Painters,
    pub(super) film: FilmState,
    /// What a change of the scene from one picture to the next does to running particles.
    pub(super) on_edit: OnEdit,
    /// The page of the file that is being written.
    pub page: Page,
    /// A sheet to write instead of the scene's own picture.
    pub sheet: Option<&'a Sheet>,
    pub progress: &'a Progress,
    /// Says when a trial has seen enough frames.
    pub has_seen_enough: Abort<'a>,
    pub bytes_written: &'a AtomicU64,
    /// The estimated cost of all the pictures, in the unit of [`effort`].
    total_effort: f64,
    spent_effort: f64,
    /// The step of the ink that the renderer holds, if that ink covers the full picture.
    last_step: Option<i64>,
    /// One picture's share of the pixels of all the files.
    picture_weight: f64,
    /// The share of those pixels that has been written.
    written_weight: f64,
    /// The number of heights that were written as levels.
    pub heights: u64,
    /// The number of those heights that were out of range.
    pub clipped_heights: u64,
    /// How the ink of the pictures so far falls short of its plan, if it does.
    pub shortfall: Option<Shortfall>,
    has_laid_ink: bool,
    is_writing_frames: bool,
}

/// Splits `region` into runs of rows whose ink fits in memory at once.
fn ink_parts(plan: &Plan, region: Region) -> impl Iterator<Item = Region> {
    let size = region.size();
    let count = match plan.flow.as_ref().map(|flow| flow.marks) {
        Some(Marks::Trails(_)) => size.area().div_ceil(INK_PIXELS),
        // Lines need memory of their own, and are traced only once for all the parts.
        Some(Marks::Lines(_)) => size.area().div_ceil(INK_PIXELS / 2),
        None => 1,
    };
    let rows = size.height.div_ceil(count);
    (0..size.height).step_by(rows).map(move |top| region.rows(top, rows))
}

/// Returns the cost of inking one part, and updates `last_step` to the step that the next picture can continue from.
fn inking_effort(plan: &Plan, size: Size, part: Region, last_step: &mut Option<i64>) -> f64 {
    let cost = effort::inking(plan, size, part, *last_step);
    *last_step = if part == size.full_region() { plan.flow.as_ref().map(|flow| flow.step) } else { None };
    cost
}

/// Reports the share of the total effort that is spent, unless there is no estimate of the total.
fn report_effort(progress: &Progress, spent: f64, total: f64) {
    if total > 0.0 {
        progress.report((spent / total).min(1.0));
    }
}

fn paper_pixel(scene: &Scene) -> u32 {
    u32::from_ne_bytes(scene.paper(scene.map()))
}

/// A data map that is kept from one band of a picture to the next.
type DataMapCache = Mutex<Memo<Scene, Option<DataMap>>>;

/// Fills one band of the scene's data map, which is built first if the cache does not hold it.
fn fill_data_map<T: Send>(
    data_map: &DataMapCache,
    scene: &Scene,
    region: Region,
    out: &mut [T],
    store: impl Fn([f32; 4]) -> T + Sync,
    abort: Abort,
) {
    let mut data_map = data_map.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(data_map) = data_map.get(scene, |scene| DataMap::of(scene, scene.canvas.drawing_size(), abort)) {
        data_map.fill(region, out, store, abort);
    }
}

impl<'a> Run<'a> {
    pub fn new(page: Page, progress: &'a Progress, bytes_written: &'a AtomicU64, has_seen_enough: Abort<'a>) -> Self {
        Self {
            painters: Painters::default(),
            film: FilmState::default(),
            on_edit: OnEdit::Replay,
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
            is_writing_frames: false,
        }
    }

    /// Adds the cost of these pictures to the total, so that progress can be reported. They must be in rendering order.
    pub fn expect_pictures(&mut self, scenes: impl Iterator<Item = Scene>) {
        let mut last_step = None;
        // Every picture is assumed to take as long to paint as the first.
        let mut painting = None;
        for scene in scenes {
            let uncut = scene.uncut();
            let Crop { drawing: size, shown: Some(region), .. } = uncut.canvas.crop(parts::tile_region(&scene)) else {
                continue;
            };
            let plan = Plan::of(&uncut);
            self.total_effort += *painting.get_or_insert_with(|| effort::painting(&plan, size, region));
            self.total_effort +=
                ink_parts(&plan, region).map(|part| inking_effort(&plan, size, part, &mut last_step)).sum::<f64>();
        }
    }

    /// Starts to count pictures as written. There will be `count` of them.
    pub fn begin_writing(&mut self, count: u32) {
        self.picture_weight = 1.0 / f64::from(count);
    }

    /// Starts to write `count` frames. Pictures that were rendered before, such as for a GIF's palette, don't count.
    pub fn begin_frames(&mut self, count: u32) {
        self.begin_writing(count);
        self.written_weight = 0.0;
        self.is_writing_frames = true;
    }

    /// Reports the expected size of all the files, extrapolated from what has been written.
    pub fn forecast_size(&self) {
        // The first few bytes are headers.
        let bytes = self.bytes_written.load(Relaxed);
        if self.written_weight > 0.0 && bytes > 4096 {
            self.progress.expect_bytes((bytes as f64 / self.written_weight) as u64);
        }
    }

    /// Renders the scene, the sheet or the frame in 8-bit RGBA, and passes bands of full rows to `sink`.
    pub fn color_bands(&mut self, scene: &Scene, alpha: Alpha, sink: Sink<[u8; 4]>) -> Result<()> {
        if self.film.needs_finishing() {
            sink(&self.finished_frame(scene, alpha)?)
        } else {
            self.picture_bands(scene, alpha, None, sink)
        }
    }

    /// Renders the scene or the sheet in 8-bit RGBA, and passes bands of full rows to `sink`. `paper`
    /// replaces the scene's own color around its drawing.
    pub(super) fn picture_bands(
        &mut self,
        scene: &Scene,
        alpha: Alpha,
        paper: Option<[u8; 4]>,
        sink: Sink<[u8; 4]>,
    ) -> Result<()> {
        let progress = self.progress;
        let data_map = DataMapCache::default();
        let paint = |scene: &Scene, painters: &mut Painters, region, out: &mut [u32]| {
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
            painters.fill(scene, region, Output::Color(alpha), out, &abort);
            if scene.map() == Map::Splat {
                for pixel in out.iter_mut() {
                    *pixel = u32::from_ne_bytes(splat_weights(pixel.to_ne_bytes()));
                }
            }
        };
        let Some(sheet) = self.sheet else {
            let mut bleed = Bleed::new(scene.canvas.size(), bleed_in_pixels(scene));
            return self.bands(scene, paper.map_or(paper_pixel(scene), u32::from_ne_bytes), paint, &mut |pixels| {
                bleed.add_to_rows(bytemuck::cast_slice(pixels), &mut *sink)
            });
        };
        let blank = if sheet.has_paper(self.page.has_alpha) { label::PAPER } else { [0; 4] };
        let draw = |slot: &Slot, strip: &mut Strip<u32>| {
            if slot.label.size().area() > 0 {
                let label = label::pixels(&sheet.series.label(slot.number), slot.label.size());
                strip.paste(&bytemuck::pod_collect_to_vec(&label), slot.label, 0, slot.label);
            }
            self.render_slot(slot, paper_pixel(&slot.scene), paint, strip)
        };
        sheet.compose(u32::from_ne_bytes(blank), draw, |pixels| sink(bytemuck::cast_slice(pixels)))
    }

    /// Passes bands of heights to `sink`. Heights are NaN outside a planet's outline, and between a sheet's cells.
    pub fn height_bands(&mut self, scene: &Scene, sink: Sink<f32>) -> Result<()> {
        let progress = self.progress;
        let measure = |scene: &Scene, painters: &mut Painters, region, out: &mut [f32]| {
            painters.fill(scene, region, Output::Value, bytemuck::cast_slice_mut(out), &progress.abort());
        };
        self.unlabeled_bands(scene, f32::NAN, measure, sink)
    }

    /// Passes bands of 16-bit RGB or RGBA to `sink`, for a map that [is deep](crate::scene::ExportSettings::is_deep).
    pub fn deep_bands(&mut self, scene: &Scene, sink: Sink<u16>) -> Result<()> {
        let progress = self.progress;
        let data_map = DataMapCache::default();
        let fill = |scene: &Scene, _: &mut Painters, region, out: &mut [[u16; 4]]| {
            fill_data_map(&data_map, scene, region, out, to_words, &|| progress.is_cancelled());
        };
        let channels = if self.page.has_alpha { 4 } else { 3 };
        self.unlabeled_bands(scene, [0; 4], fill, &mut |pixels| {
            sink(&pixels.iter().flat_map(|pixel| &pixel[..channels]).copied().collect::<Vec<_>>())
        })
    }

    /// Renders the scene, or the sheet without its labels. `blank` fills the space between a sheet's cells, and around
    /// a drawing.
    fn unlabeled_bands<T: Copy + Default + Send>(
        &mut self,
        scene: &Scene,
        blank: T,
        fill: impl Fn(&Scene, &mut Painters, Region, &mut [T]) + Sync,
        sink: Sink<T>,
    ) -> Result<()> {
        match self.sheet {
            Some(sheet) => sheet.compose(blank, |slot, strip| self.render_slot(slot, blank, &fill, strip), sink),
            None => self.bands(scene, blank, fill, sink),
        }
    }

    /// Renders one picture of a sheet into its slot in `strip`.
    fn render_slot<T: Copy + Default + Send>(
        &mut self,
        slot: &Slot,
        paper: T,
        fill: impl Fn(&Scene, &mut Painters, Region, &mut [T]) + Sync,
        strip: &mut Strip<T>,
    ) -> Result<()> {
        let mut first_row = 0;
        self.bands(&slot.scene, paper, fill, &mut |band| {
            strip.paste(band, slot.picture, first_row, slot.shown);
            first_row += band.len() / slot.picture.width;
            Ok(())
        })
    }

    /// Renders one page with `fill`, and passes its bands to `sink`. `paper` fills what the drawing does not.
    fn bands<T: Copy + Default + Send>(
        &mut self,
        scene: &Scene,
        paper: T,
        fill: impl Fn(&Scene, &mut Painters, Region, &mut [T]) + Sync,
        sink: Sink<T>,
    ) -> Result<()> {
        let uncut = scene.uncut();
        let crop = uncut.canvas.crop(parts::tile_region(scene));
        crop.write_paper_above(paper, &mut *sink)?;
        if let Some(region) = crop.shown {
            self.drawing_bands(&uncut, region, fill, &mut |rows| crop.write_rows(rows, paper, &mut *sink))?;
        }
        crop.write_paper_below(paper, sink)
    }

    /// Renders a region of a scene's drawing with `fill`, passes its bands to `sink`, and reports progress. The first
    /// band is empty.
    fn drawing_bands<T: Copy + Default + Send>(
        &mut self,
        scene: &Scene,
        region: Region,
        fill: impl Fn(&Scene, &mut Painters, Region, &mut [T]) + Sync,
        sink: Sink<T>,
    ) -> Result<()> {
        let size = scene.canvas.drawing_size();
        let plan = Plan::of(scene);
        let band_rows = BAND_PIXELS / if scene.canvas.fills_page() { region.width } else { scene.canvas.width };
        let weight_of_pixel = self.picture_weight / region.size().area() as f64;
        if !self.painters.renderer.bake(&plan, size, &|| self.progress.is_cancelled()) {
            return Err(Error::cancelled());
        }
        let mut rendering = Vec::new();
        let mut finished = Vec::new();
        for part in ink_parts(&plan, region) {
            self.lay_ink(&plan, size, part);
            for band in (0..part.height).step_by(band_rows).map(|first| part.rows(first, band_rows)) {
                rendering.resize(band.size().area(), T::default());
                // This thread encodes one band while the others render the next.
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| fill(scene, &mut self.painters, band, &mut rendering));
                    sink(&finished)
                })?;
                self.progress.check()?;
                if !finished.is_empty() {
                    self.written_weight += weight_of_pixel * finished.len() as f64;
                    // An animation's encoder writes nothing until it has a full frame, so `each_frame` forecasts.
                    if !self.is_writing_frames {
                        self.forecast_size();
                    }
                }
                std::mem::swap(&mut rendering, &mut finished);
                self.spent_effort += effort::painting(&plan, size, band);
                report_effort(self.progress, self.spent_effort, self.total_effort);
            }
        }
        self.written_weight += weight_of_pixel * finished.len() as f64;
        sink(&finished)
    }

    /// Prepares the renderer for one part of a picture, and lays all of that part's ink.
    fn lay_ink(&mut self, plan: &Plan, size: Size, part: Region) {
        let effort = inking_effort(plan, size, part, &mut self.last_step);
        let mut report = |done: f64| {
            report_effort(self.progress, self.spent_effort + done * effort, self.total_effort);
            false
        };
        self.painters.renderer.prepare(plan, size, part, self.on_edit);
        self.painters.renderer.advance(&mut report, &|| self.progress.is_cancelled());
        let shortfall = self.painters.renderer.shortfall();
        self.has_laid_ink |= self.painters.renderer.has_ink();
        // `TooIntricate` is kept once it has happened. `Blank` counts only if no picture so far has had any ink.
        if self.shortfall != Some(Shortfall::TooIntricate) {
            self.shortfall = match shortfall {
                Some(Shortfall::Blank) if self.has_laid_ink => None,
                other => other,
            };
        }
        self.spent_effort += effort;
    }
}

/// Anything that an export can be written to.
pub trait Destination: Write + Seek {}

impl<T: Write + Seek> Destination for T {}

/// A file whose bytes are counted. It hides the file's type, so that each encoder is compiled only once.
pub struct Counted<'a>(pub &'a mut dyn Destination, pub &'a AtomicU64);

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        self.1.fetch_add(count as u64, Relaxed);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Counted<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
