//! The live picture: keeps the playhead moving, trades scenes for frames with the worker, and shows them.

pub mod gestures;

use std::sync::Arc;

use egui::{Color32, ColorImage, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, WidgetInfo, vec2};

use super::{
    clock::Clock,
    document::{Document, in_color},
    inspect::Inspector,
    widgets::preview::{WHOLE_TEXTURE, fitted, pixels_in},
};
use crate::{
    error::Error,
    geometry::Size,
    scene::Mode,
    worker::{Chores, Frame, FrameFacts, Request, Surface, Worker},
};

/// How many steps the playhead may run ahead of a flow that has been drawn. A slow machine then
/// plays slower, and draws the same picture.
const MOST_STEPS_AHEAD: u64 = 4;
/// The frame time is shown for this many seconds, so that it can be read.
const READING_TIME: f64 = 0.5;

/// egui uploads straight from it, and lets go of it afterward.
pub type Pixels = Arc<ColorImage>;

impl Surface for Pixels {
    fn new(size: Size) -> Self {
        Arc::new(ColorImage::filled([size.width, size.height], Color32::TRANSPARENT))
    }

    fn pixels(&mut self, size: Size) -> Option<&mut [u32]> {
        let image = Arc::get_mut(self).filter(|image| image.resolution() == [size.width, size.height])?;
        Some(bytemuck::cast_slice_mut(image.pixels_mut()))
    }
}

pub struct Canvas {
    worker: Worker<Pixels>,
    pub frame: Option<Frame<Pixels>>,
    texture: Option<TextureHandle>,
    failure: Option<Error>,
    clock: Clock,
    /// The room that the picture has, in pixels.
    pub room: Size,
    /// The frame time on show, and since when.
    frame_time: (String, f64),
}

impl Canvas {
    pub fn new(worker: Worker<Pixels>) -> Self {
        Self {
            worker,
            frame: None,
            texture: None,
            failure: None,
            clock: Clock::default(),
            room: Size::new(16, 9),
            frame_time: Default::default(),
        }
    }

    fn facts(&self) -> Option<&FrameFacts> {
        self.frame.as_ref().map(|frame| &frame.facts)
    }

    pub fn sea_level(&self) -> Option<f64> {
        self.facts()?.sea_level
    }

    pub fn frame_time(&self) -> &str {
        &self.frame_time.0
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// Time stands still while `is_covered`, by a dialog that has work of its own.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        inspector: &mut Inspector,
        chores: &Chores,
        is_covered: bool,
    ) {
        self.receive(ui);
        self.play(ui, document, is_covered);

        let room = ui.available_rect_before_wrap();
        self.room = pixels_in(ui, room);
        let reach: i8 = inspector.shows_tiling(&document.scene).into();
        let rect = fitted(ui, document.scene.canvas.size(), room.scale_from_center(1.0 / f32::from(2 * reach + 1)));
        let whole = rect.scale_from_center(f32::from(2 * reach + 1));
        let response = ui.allocate_rect(whole, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The picture"));
        gestures::steer(ui, &response, rect, &mut document.scene);

        self.worker.post(Request {
            is_playing: document.is_playing && !is_covered,
            replays: document.replays,
            solo: inspector.solo(&document.scene),
            wants_arrows: inspector.shows_arrows,
            ..Request::new(in_color(&document.scene), pixels_in(ui, rect))
        });

        if document.scene.mode() == Mode::Flow && document.scene.export.transparent {
            paint_checkers(ui, whole);
        }
        if let Some(texture) = &self.texture {
            for (column, row) in (-reach..=reach).flat_map(|column| (-reach..=reach).map(move |row| (column, row))) {
                ui.painter().image(
                    texture.id(),
                    rect.translate(vec2(column.into(), row.into()) * rect.size()),
                    WHOLE_TEXTURE,
                    Color32::WHITE,
                );
            }
        }
        inspector.overlays(ui, &response, rect, &document.scene, self.facts(), chores);
    }

    fn receive(&mut self, ui: &Ui) {
        match self.worker.take_frame() {
            Some(Ok(frame)) => {
                match &mut self.texture {
                    Some(texture) => texture.set(frame.surface.clone(), TextureOptions::LINEAR),
                    None => {
                        self.texture =
                            Some(ui.ctx().load_texture("canvas", frame.surface.clone(), TextureOptions::LINEAR));
                    }
                }
                let now = ui.ctx().time();
                if now - self.frame_time.1 > READING_TIME || self.frame_time.0.is_empty() {
                    self.frame_time = (format!("{:>5.1} ms", frame.facts.took.as_secs_f64() * 1000.0), now);
                }
                self.frame.replace(frame).into_iter().for_each(|old| self.worker.recycle(old.surface));
            }
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
    }

    fn play(&mut self, ui: &Ui, document: &mut Document, is_covered: bool) {
        let is_hidden = ui.input(|input| input.viewport().visible() == Some(false));
        if !document.is_playing || !document.can_advance() || is_covered || is_hidden {
            return self.clock.stop();
        }
        let scene = &mut document.scene;
        let due = self.clock.tick(ui.ctx().time());
        let drawn = self.facts().filter(|facts| facts.is_complete).map(|facts| facts.request.scene.view.step);
        let mut step = scene.view.step + due;
        if scene.mode() == Mode::Flow {
            step = step.min(drawn.map_or(0, |drawn| drawn + MOST_STEPS_AHEAD)).max(scene.view.step);
        }
        scene.view.step = if scene.is_drawing() { step.min(scene.flow.steps.into()) } else { step };
        // While a frame is on its way, its arrival wakes the window.
        if drawn == Some(scene.view.step) {
            self.clock.wake_for_next_step(ui.ctx());
        }
    }
}

/// What shows through transparent paper.
pub fn paint_checkers(ui: &Ui, rect: Rect) {
    const SIDE: f32 = 16.0;
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0, Color32::from_gray(120));
    for row in 0..=(rect.height() / SIDE) as usize {
        for column in (row % 2..=(rect.width() / SIDE) as usize).step_by(2) {
            let corner = rect.min + vec2(column as f32, row as f32) * SIDE;
            painter.rect_filled(Rect::from_min_size(corner, vec2(SIDE, SIDE)), 0, Color32::from_gray(140));
        }
    }
}
