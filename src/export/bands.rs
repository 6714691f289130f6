//! Renders a picture from top to bottom, a band at a time, so that memory does not grow with it.

use super::Run;
use crate::{
    error::Result,
    geometry::Region,
    plan::Plan,
    render::{Alpha, Edits, Renderer},
    scene::Scene,
};

/// The pixels that go to an encoder at once.
const BAND_PIXELS: usize = 1 << 20;
/// The pixels of ink that are held at once, at 16 bytes each. A larger flow is replayed for each
/// such part of it.
const INK_PIXELS: usize = if cfg!(test) { 1 << 19 } else { 24 << 20 };

impl Run<'_> {
    pub(super) fn color_bands(
        &mut self,
        scene: &Scene,
        alpha: Alpha,
        mut sink: impl FnMut(&[[u8; 4]]) -> Result<()>,
    ) -> Result<()> {
        let progress = self.progress;
        let paint = |renderer: &mut Renderer, region, out: &mut [u32]| {
            renderer.paint(region, out, alpha, &|| progress.is_cancelled());
        };
        self.bands(scene, paint, |pixels| sink(bytemuck::cast_slice(pixels)))
    }

    /// Heights are NaN outside a planet's outline.
    pub(super) fn height_bands(&mut self, scene: &Scene, sink: impl FnMut(&[f32]) -> Result<()>) -> Result<()> {
        let progress = self.progress;
        self.bands(scene, |renderer, region, out| renderer.measure(region, out, &|| progress.is_cancelled()), sink)
    }

    fn bands<T: Copy + Default + Send>(
        &mut self,
        scene: &Scene,
        fill: impl Fn(&mut Renderer, Region, &mut [T]) + Sync,
        mut sink: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let size = scene.canvas.size();
        let progress = self.progress;
        let std::ops::Range { start, end } = self.part;
        let plan = Plan::of(scene);
        let has_ink = plan.flow.is_some();
        let part_rows = if has_ink { size.height.div_ceil(size.area().div_ceil(INK_PIXELS)) } else { size.height };
        let band_rows = (BAND_PIXELS / size.width).min(part_rows);
        let inking = if has_ink { 0.5 } else { 0.0 };
        let mut rendering = Vec::new();
        let mut finished = Vec::new();

        for top in (0..size.height).step_by(part_rows) {
            let part = size.whole().rows(top, part_rows);
            let report = |done: f64| {
                let rows_done = top as f64 + done * part.height as f64;
                progress.report(start + (end - start) * rows_done / size.height as f64);
                false
            };
            self.renderer.prepare(&plan, size, part, Edits::Replay);
            self.renderer.advance(&mut |done| report(done * inking), &|| progress.is_cancelled());
            for first in (0..part.height).step_by(band_rows) {
                let band = part.rows(first, band_rows);
                rendering.resize(band.size().area(), T::default());
                // This thread encodes one band while the others render the next.
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| fill(&mut self.renderer, band, &mut rendering));
                    sink(&finished)
                })?;
                self.progress.check()?;
                std::mem::swap(&mut rendering, &mut finished);
                report(inking + (1.0 - inking) * (first + band.height) as f64 / part.height as f64);
            }
        }
        sink(&finished)
    }
}
