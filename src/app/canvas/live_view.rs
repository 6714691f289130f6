//! Shows the live picture. It advances the playhead, sends scenes to the live worker, and paints the frames it returns.

use std::sync::Arc;

use egui::{
    Color32, ColorImage, Context, Rect, Response, Role, Sense, TextureHandle, TextureId, TextureOptions, Ui,
    WidgetInfo, vec2,
};
use noisefield_engine::{
    base::{error::Error, geometry::Size},
    model::view::LAST_STEP,
    plan::Solo,
    scene::{Map, Mode, Scene},
    work::live::{Frame, FrameInfo, LiveWorker, Request, TerrainFeed, Wanted},
};

use super::{clock::Clock, graphics_card::GraphicsCard, pixels::Pixels, second_window::SecondWindow};
use crate::app::{
    actions::{action::Action, gestures},
    widgets::{
        page::PageLayout,
        preview::{FULL_TEXTURE_UV, paint_checkers, pixels_in},
        staleness::Staleness,
    },
};

/// The maximum number of steps by which the playhead may run ahead of the last drawn frame of a flow. A slow machine
/// therefore plays more slowly, but draws the same picture.
const MAX_STEPS_AHEAD: f64 = 4.0;
/// How long the status bar keeps showing one frame's time, so that the user can read it.
const FRAME_TIME_DISPLAY_SECONDS: f64 = 0.5;

/// The options that the inspector's tools set for the picture.
#[derive(Clone, Copy)]
pub struct ViewOptions {
    /// The part of the scene to show alone, if any.
    pub solo: Option<Solo>,
    /// Whether frames should include arrows that show the flow's field.
    pub wants_arrows: bool,
    /// Whether the picture is repeated in a grid of three by three.
    pub is_tiled: bool,
}

/// The position of the picture on the screen, and the user's interaction with it.
pub struct Placement {
    /// The rectangle of the picture, or of the middle copy if the picture is tiled.
    pub rect: Rect,
    page: PageLayout,
    /// The response of the area that all copies cover.
    pub response: Response,
    /// Whether this frame's click has selected something, and so is not for the inspector.
    pub is_click_taken: bool,
}

/// A picture that a live worker keeps up to date with a scene.
pub struct LiveView {
    worker: LiveWorker<Pixels>,
    /// The newest frame that has arrived.
    pub frame: Option<Frame<Pixels>>,
    texture: Option<TextureHandle>,
    terrain_feed: TerrainFeed,
    /// The texture that the graphics card draws a moving terrain into.
    preview_texture: Option<TextureHandle>,
    failure: Option<Error>,
    clock: Clock,
    staleness: Staleness,
    /// The size of the area that is available to the picture, in pixels.
    pub available_size: Size,
    /// The frame whose computing time is displayed, and the time in seconds at which it was first displayed.
    timed_frame: Option<(FrameInfo, f64)>,
}

impl LiveView {
    pub fn new(worker: LiveWorker<Pixels>) -> Self {
        Self {
            worker,
            frame: None,
            texture: None,
            terrain_feed: TerrainFeed::default(),
            preview_texture: None,
            failure: None,
            clock: Clock::default(),
            staleness: Staleness::default(),
            available_size: Size::new(16, 9),
            timed_frame: None,
        }
    }

    /// Creates a view with a new worker, which requests a repaint whenever a frame is ready.
    pub fn start(ctx: &Context) -> Self {
        let ctx = ctx.clone();
        Self::new(LiveWorker::start(move || ctx.request_repaint()))
    }

    /// Returns the description of the newest frame.
    pub fn info(&self) -> Option<&FrameInfo> {
        self.frame.as_ref().map(|frame| &frame.info)
    }

    /// Returns the request that the picture on screen was made for.
    pub fn request_in_view(&self) -> Option<&Arc<Request>> {
        self.terrain_feed.request_in_view().or(self.info().map(|info| &info.request))
    }

    /// Returns the frame whose computing time is displayed.
    pub fn timed_frame(&self) -> Option<&FrameInfo> {
        self.timed_frame.as_ref().map(|(info, _)| info)
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// Fits the picture into `area`, and returns its placement with the edits that the user's gestures request.
    ///
    /// `name` is the picture's label for screen readers.
    pub fn interact(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        scene: &Scene,
        options: ViewOptions,
        name: &str,
    ) -> (Placement, Vec<Action>) {
        self.receive_frame(ui);
        if let Some(maps) = self.worker.take_maps() {
            self.terrain_feed.receive_maps(maps);
        }
        self.available_size = pixels_in(ui, area);
        let copies = if options.is_tiled { 3.0 } else { 1.0 };
        let page = PageLayout::fitted(ui, scene, area.scale_from_center(1.0 / copies));
        let rect = page.drawing;
        let response =
            ui.interact(rect.scale_from_center(copies), ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));

        let actions = gestures::drag_and_zoom(ui, &response, rect, scene);

        (Placement { rect, page, response, is_click_taken: false }, actions)
    }

    /// Requests a frame of `scene` from the worker, and paints the newest frame that has arrived.
    pub fn show(
        &mut self,
        ui: &Ui,
        placement: &Placement,
        scene: &Scene,
        replay_count: u32,
        is_playing: bool,
        options: ViewOptions,
    ) {
        let rect = placement.rect;
        let request = Request {
            scene: scene.clone(),
            size: SecondWindow::of(ui.ctx()).pixels_for(ui, rect),
            is_playing,
            replays: replay_count,
            solo: options.solo,
            wants_arrows: options.wants_arrows,
            wanted: Wanted::Frames,
        };
        let card = GraphicsCard::of(ui.ctx());
        let now = ui.ctx().time();
        self.worker.post(self.terrain_feed.request_for(request, card.can_preview(), now));
        if let Some(delay) = self.terrain_feed.time_until_rest(now) {
            ui.ctx().request_repaint_after(delay);
        }

        placement.page.paint_paper(ui, scene.paper(Map::Color));
        if scene.has_clear_colors() {
            paint_checkers(ui, placement.response.rect);
        }
        let Some(texture) = self.texture_to_show(ui, rect, &card) else { return };
        let copies_per_side = i8::from(options.is_tiled);
        for column in -copies_per_side..=copies_per_side {
            for row in -copies_per_side..=copies_per_side {
                let copy = rect.translate(vec2(column.into(), row.into()) * rect.size());
                ui.painter().image(texture, copy, FULL_TEXTURE_UV, Color32::WHITE);
            }
        }
        if !options.is_tiled {
            placement.page.dim_cropped(ui);
        }
        // A frame that lags behind a drag is the same picture still. One from before a replay may be another picture.
        let is_other_picture = self.request_in_view().is_some_and(|request| {
            request.replays != replay_count && request.scene.without_playhead() != scene.without_playhead()
        });
        self.staleness.veil(ui, placement.response.rect, is_other_picture);
    }

    /// Returns the texture of the newest frame or, while a terrain moves, one that the graphics card draws.
    fn texture_to_show(&mut self, ui: &Ui, rect: Rect, card: &GraphicsCard) -> Option<TextureId> {
        let Some(view) = self.terrain_feed.view() else { return self.texture.as_ref().map(TextureHandle::id) };
        let blank = || ColorImage::new([1, 1], vec![Color32::TRANSPARENT]);
        let texture = self
            .preview_texture
            .get_or_insert_with(|| ui.ctx().load_texture("preview", blank(), TextureOptions::LINEAR));
        card.draw(ui, rect, view.clone(), texture.id());
        Some(texture.id())
    }

    /// Takes the worker's newest frame, if there is one, and uploads it to the texture.
    fn receive_frame(&mut self, ui: &Ui) {
        let frame = match self.worker.take_frame() {
            Some(Ok(frame)) => frame,
            Some(Err(error)) => {
                self.failure = Some(error);
                return;
            }
            None => return,
        };
        match &mut self.texture {
            Some(texture) => texture.set(frame.buffer.0.clone(), TextureOptions::LINEAR),
            None => self.texture = Some(ui.ctx().load_texture("live", frame.buffer.0.clone(), TextureOptions::LINEAR)),
        }
        let now = ui.ctx().time();
        if self.timed_frame.as_ref().is_none_or(|(_, shown_since)| now - shown_since > FRAME_TIME_DISPLAY_SECONDS) {
            self.timed_frame = Some((frame.info.clone(), now));
        }
        self.staleness = Staleness::default();
        self.terrain_feed.receive_frame(&frame.info);
        let old_frame = self.frame.replace(frame);
        if let Some(old_frame) = old_frame {
            self.worker.recycle(old_frame.buffer);
        }
    }

    /// Advances the clock, and returns the step that the playhead should move to. Returns `None` if nothing is playing.
    pub fn advance_playhead(&mut self, ui: &Ui, scene: &Scene, is_playing: bool) -> Option<f64> {
        if !is_playing || !scene.can_advance() {
            self.clock.stop();
            return None;
        }
        let mut step = (scene.view.step + self.clock.tick(ui.ctx().time()) as f64).min(LAST_STEP);
        let drawn_step = self.info().filter(|info| info.is_complete).map(|info| info.request.scene.view.step);
        if scene.mode == Mode::Flow {
            step = step.min(drawn_step.map_or(0.0, |drawn_step| drawn_step + MAX_STEPS_AHEAD)).max(scene.view.step);
        }
        if scene.is_drawing() {
            step = step.min(scene.flow.steps.into());
        }
        // No timer is needed while a frame is being computed, because its arrival wakes the window.
        if drawn_step == Some(step) || self.terrain_feed.is_active() {
            self.clock.wake_for_next_step(ui.ctx());
        }
        Some(step)
    }
}
