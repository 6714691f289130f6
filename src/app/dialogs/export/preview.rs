//! The export dialog's preview of the file: a still picture, a series that plays, or a sheet.

use std::path::Path;

use egui::{Align, Color32, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use noisefield_engine::{
    base::{geometry::Size, progress::Abort},
    export::{Drawing, Series, data_maps::DataMap, height_level},
    model::planet::Projection,
    plan::{Plan, Subject},
    render::Renderer,
    scene::{Map, Scene},
    work::jobs::Jobs,
};

use super::{ExportDialog, engine_assets, purposes::Purpose};
use crate::app::{
    canvas::pixels::Pixels,
    widgets::{
        color32,
        page::PageLayout,
        preview::{fitted, paint_checkers, pixels_in, render_pixels},
    },
    window::theme,
};

/// Renders what the file will look like. Heights are shown as grays.
fn render_preview(scene: &Scene, size: Size, abort: Abort) -> Pixels {
    let scene = &scene.uncut();
    if scene.export.pen > 0.0
        && scene.is_lines()
        && let Ok(drawing) = Drawing::of(scene, abort)
    {
        return Pixels::from_colors(size, drawing.preview(scene.flow.paper, size).into_iter().map(color32).collect());
    }
    if DataMap::is_needed(scene) {
        let opaque = |[r, g, b, _]: [u8; 4]| Color32::from_rgb(r, g, b);
        return Pixels::from_colors(size, DataMap::picture(scene, size, abort).into_iter().map(opaque).collect());
    }
    let plan = Plan::of(scene);
    if scene.map() != Map::Height {
        return render_pixels(&plan, size, abort);
    }
    let gray = |height| Color32::from_gray((height_level(height, scene.export.range) >> 8) as u8);
    let heights = Renderer::values(&plan, size, abort);
    Pixels::from_colors(size, heights.into_iter().map(gray).collect())
}

impl ExportDialog {
    /// Shows a miniature of a sheet or of a comparison.
    fn show_sheet(&mut self, ui: &Ui, room: Rect, jobs: &Jobs) {
        let Ok(export) = self.export() else { return };
        let rect = fitted(ui, export.size(), room);
        if self.draft.is_translucent() {
            paint_checkers(ui, rect);
        }
        // Rendering at twice the size keeps small labels readable.
        let key = (export.order().in_folder(Path::new("")), pixels_in(ui, rect).scaled(2.0));
        self.sheet_preview.paint(ui, rect, jobs, &key, |(order, size), progress| {
            let (size, pixels) = order.miniature(*size, progress).unwrap_or((Size::new(1, 1), vec![[0; 4]]));
            Pixels::from_colors(size, bytemuck::pod_collect_to_vec(&pixels))
        });
    }

    /// Shows the slides of a deck's film one after another, as each lies in the frame.
    fn show_slides(&mut self, ui: &Ui, room: Rect, jobs: &Jobs) {
        const SECONDS_PER_SLIDE: f64 = 1.5;
        let Ok(export) = self.export() else { return };
        let Some(Series::Slides(reel)) = export.layout().series() else { return };
        let index = (ui.ctx().time() / SECONDS_PER_SLIDE) as usize % reel.slides().count();
        let Some(slide) = reel.slides().nth(index) else { return };
        ui.ctx().request_repaint_after_secs(SECONDS_PER_SLIDE as f32 / 3.0);
        let rect = fitted(ui, export.size(), room);
        let mut small = slide.clone();
        small.canvas.resize(pixels_in(ui, rect));
        self.preview.paint(ui, rect, jobs, &(small, pixels_in(ui, rect)), |(scene, size), progress| {
            let pixels = scene.canvas.page_pixels(Color32::BLACK, |drawing, region| {
                let picture = render_pixels(&Plan::of(scene), drawing, &progress.abort());
                let corner = [region.left, region.top].map(|start| start as usize);
                picture.0.region_by_pixels(corner, [region.width, region.height]).pixels().to_vec()
            });
            Pixels::from_colors(*size, pixels)
        });
    }

    /// Shows the preview of the file: a sheet, a series that plays, or a still picture.
    pub(super) fn show_preview(&mut self, ui: &mut Ui, mut room: Rect, jobs: &Jobs) {
        ui.painter().rect_filled(room, theme::RADIUS, theme::surround_fill(ui.visuals()));
        let engine_numbers =
            engine_assets::engine_numbers(&self.draft, self.choices.asset, self.choices.format.extension());
        if !engine_numbers.is_empty() && room.height() >= 200.0 {
            room.max.y -= 84.0;
            let numbers_rect =
                Rect::from_min_size(room.left_bottom(), vec2(room.width(), 84.0)).shrink2(vec2(10.0, 0.0));
            ui.new_child(UiBuilder::new().max_rect(numbers_rect).layout(Layout::top_down(Align::Min)))
                .add(Label::new(RichText::new(engine_numbers.join("\n")).size(12.0)).selectable(true));
        }
        if self.draft.check().is_err() {
            return;
        }
        if self.draft.export.sheet_grid().is_some() && self.draft.map() != Map::Height || self.pairing.is_some() {
            self.show_sheet(ui, room.shrink(10.0), jobs);
            return;
        }
        if self.deck.is_some() {
            self.show_slides(ui, room.shrink(10.0), jobs);
            return;
        }
        let page = PageLayout::fitted(ui, &self.draft.uncut(), room.shrink(10.0));
        page.paint_paper(ui, self.draft.paper(self.draft.map()));
        self.show_drawing(ui, page.drawing, jobs);
        page.dim_cropped(ui);
    }

    /// Shows the drawing in `rect`: a series that plays, or a still picture.
    fn show_drawing(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs) {
        if self.draft.is_translucent() {
            paint_checkers(ui, rect);
        }
        let size = pixels_in(ui, rect);
        if let Some(series) = Series::of(&self.draft).ok().filter(|series| {
            matches!(series, Series::Varied { .. }) || self.choices.purpose == Purpose::Animation && self.draft.moves()
        }) {
            let fps = if series.is_frames() || self.choices.format.abilities().is_animated {
                self.draft.export.fps
            } else {
                1.0
            };
            let mut frame = series.scene((ui.ctx().time() * fps % f64::from(series.count())) as u32);
            ui.ctx().request_repaint_after_secs((1.0 / fps) as f32);
            if frame.check().is_err() {
                return;
            }
            frame.canvas.samples = 1;
            self.moving_preview.paint(ui, rect, jobs, Subject::exported(&frame), size, size.full_region());
            return;
        }
        let mut shown = self.draft.clone();
        if shown.export.faces {
            shown.planet.projection = Projection::CubeFace;
        }
        let key = (shown, size);
        self.preview
            .paint(ui, rect, jobs, &key, |(scene, size), progress| render_preview(scene, *size, &progress.abort()));
    }
}
