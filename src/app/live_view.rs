//! The live picture: keeps the playhead moving, trades scenes for frames with the worker, and shows them.

use egui::{Color32, Context, Rect, Response, Role, Sense, TextureHandle, TextureOptions, Ui, WidgetInfo, vec2};

use super::{
    action::Action,
    clock::Clock,
    gestures,
    pixels::Pixels,
    widgets::preview::{WHOLE_TEXTURE, fitted, paint_checkers, pixels_in},
};
use crate::{
    error::Error,
    geometry::Size,
    live::{Frame, FrameInfo, Request, Worker},
    plan::Solo,
    scene::{Mode, Scene},
    view::LAST_STEP,
};

/// How many steps the playhead may run ahead of a flow that has been drawn. A slow machine then
/// plays slower, and draws the same picture.
const MOST_STEPS_AHEAD: f64 = 4.0;
/// A frame's time is shown for this many seconds, so that it can be read.
const READING_TIME: f64 = 0.5;

/// What the tools ask of the picture.
#[derive(Clone, Copy)]
pub struct ViewOptions {
    pub solo: Option<Solo>,
    pub wants_arrows: bool,
    /// Shows it three by three.
    pub is_tiled: bool,
}

/// Where the picture is on the screen.
pub struct Placement {
    pub rect: Rect,
    /// Of all its copies.
    pub response: Response,
}

pub struct LiveView {
    worker: Worker<Pixels>,
    pub frame: Option<Frame<Pixels>>,
    texture: Option<TextureHandle>,
    failure: Option<Error>,
    clock: Clock,
    /// The room that the picture has, in pixels.
    pub room: Size,
    /// The frame whose time is on show, and since when.
    timed_frame: Option<(FrameInfo, f64)>,
}

impl LiveView {
    pub fn new(worker: Worker<Pixels>) -> Self {
        Self {
            worker,
            frame: None,
            texture: None,
            failure: None,
            clock: Clock::default(),
            room: Size::new(16, 9),
            timed_frame: None,
        }
    }

    pub fn start(ctx: &Context) -> Self {
        let ctx = ctx.clone();
        Self::new(Worker::start(move || ctx.request_repaint()))
    }

    pub fn info(&self) -> Option<&FrameInfo> {
        self.frame.as_ref().map(|frame| &frame.info)
    }

    pub fn timed_frame(&self) -> Option<&FrameInfo> {
        self.timed_frame.as_ref().map(|(info, _)| info)
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// Finds the picture's place, and what the hand does to the scene. `name` is for screen readers.
    pub fn interact(
        &mut self,
        ui: &mut Ui,
        room: Rect,
        scene: &Scene,
        options: ViewOptions,
        name: &str,
    ) -> (Placement, Vec<Action>) {
        self.receive(ui);
        self.room = pixels_in(ui, room);
        let copies = if options.is_tiled { 3.0 } else { 1.0 };
        let rect = fitted(ui, scene.canvas.size(), room.scale_from_center(1.0 / copies));
        let response =
            ui.interact(rect.scale_from_center(copies), ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));

        let actions = gestures::steer(ui, &response, rect, scene);

        (Placement { rect, response }, actions)
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        placement: &Placement,
        scene: &Scene,
        replays: u32,
        is_playing: bool,
        options: ViewOptions,
    ) {
        let rect = placement.rect;
        self.worker.post(Request {
            scene: scene.clone(),
            size: pixels_in(ui, rect),
            is_playing,
            replays,
            solo: options.solo,
            wants_arrows: options.wants_arrows,
        });

        let has_clear_ground = match scene.mode {
            Mode::Texture => scene.at_playhead().color.palette.has_alpha(),
            Mode::Flow => scene.export.transparent,
            Mode::Planet | Mode::Terrain => false,
        };
        if has_clear_ground {
            paint_checkers(ui, placement.response.rect);
        }
        let Some(texture) = &self.texture else { return };
        let reach = i8::from(options.is_tiled);
        for column in -reach..=reach {
            for row in -reach..=reach {
                let copy = rect.translate(vec2(column.into(), row.into()) * rect.size());
                ui.painter().image(texture.id(), copy, WHOLE_TEXTURE, Color32::WHITE);
            }
        }
    }

    fn receive(&mut self, ui: &Ui) {
        let frame = match self.worker.take_frame() {
            Some(Ok(frame)) => frame,
            Some(Err(error)) => return self.failure = Some(error),
            None => return,
        };
        match &mut self.texture {
            Some(texture) => texture.set(frame.buffer.0.clone(), TextureOptions::LINEAR),
            None => self.texture = Some(ui.ctx().load_texture("live", frame.buffer.0.clone(), TextureOptions::LINEAR)),
        }
        let now = ui.ctx().time();
        if self.timed_frame.as_ref().is_none_or(|(_, since)| now - since > READING_TIME) {
            self.timed_frame = Some((frame.info.clone(), now));
        }
        self.frame.replace(frame).into_iter().for_each(|old| self.worker.recycle(old.buffer));
    }

    /// The step that is due, if it plays.
    pub fn play(&mut self, ui: &Ui, scene: &Scene, is_playing: bool) -> Option<f64> {
        if !is_playing || !scene.can_advance() {
            self.clock.stop();
            return None;
        }
        let mut step = (scene.view.step + self.clock.tick(ui.ctx().time()) as f64).min(LAST_STEP);
        let drawn = self.info().filter(|info| info.is_complete).map(|info| info.request.scene.view.step);
        if scene.mode == Mode::Flow {
            step = step.min(drawn.map_or(0.0, |drawn| drawn + MOST_STEPS_AHEAD)).max(scene.view.step);
        }
        if scene.is_drawing() {
            step = step.min(scene.flow.steps.into());
        }
        // While a frame is on its way, its arrival wakes the window.
        if drawn == Some(step) {
            self.clock.wake_for_next_step(ui.ctx());
        }
        Some(step)
    }
}
