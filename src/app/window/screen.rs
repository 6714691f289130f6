//! Fits the window to its screen, and keeps its title, size and zoom up to date.

use egui::{Context, Panel, Pos2, Ui, Vec2, ViewportCommand, vec2};
use noisefield_engine::base::platform;

/// The smallest size of the window, in points.
const MIN_SIZE: Vec2 = vec2(360.0, 480.0);
/// The size in points that a monitor should offer. On a smaller one, everything shrinks.
const COMFORTABLE_SIZE: Vec2 = vec2(900.0, 560.0);
/// The size of the layout in points while presenting. The zoom is raised until this size fills the screen.
const PRESENTED_SIZE: Vec2 = vec2(800.0, 600.0);
/// The fraction of a screen's width and height that the title bar and the desktop's own bars leave free.
const USABLE_FRACTION: Vec2 = vec2(1.0, 0.9);

/// The width in points below which, as on a phone, the controls go beneath the picture and not beside it.
const NARROW_WIDTH: f32 = 640.0;

pub fn is_narrow(ctx: &Context) -> bool {
    ctx.content_rect().width() < NARROW_WIDTH
}

/// Returns a panel for controls, which is to the left of the picture, or beneath it on a narrow screen.
pub fn side_panel(ui: &Ui, name: &str, width: f32) -> Panel {
    let panel = if is_narrow(ui.ctx()) {
        Panel::bottom(egui::Id::unique((name, "below"))).exact_size((0.56 * ui.available_height()).round())
    } else {
        Panel::left(egui::Id::unique(name)).exact_size(width)
    };
    panel.resizable(false)
}

/// How much of the window shows around the picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// All the panels.
    Window,
    /// The main controls, enlarged for an audience.
    Presentation,
    /// Nothing but the picture.
    Alone,
}

/// The state of the window's title, zoom and presentation mode.
#[derive(Default)]
pub struct Screen {
    /// The zoom to restore when the presentation ends. It is `None` unless the user is presenting.
    zoom_before_presenting: Option<f32>,
    is_picture_alone: bool,
    has_fitted_to_monitor: bool,
    /// The monitor's size in the system's points. It is cached, because just after a change of zoom egui still reports
    /// it in the points of the previous zoom.
    monitor_size: Option<Vec2>,
    title: String,
}

impl Screen {
    pub fn setting(&self) -> Setting {
        match (self.is_picture_alone, self.zoom_before_presenting) {
            (true, _) => Setting::Alone,
            (false, Some(_)) => Setting::Presentation,
            (false, None) => Setting::Window,
        }
    }

    /// Returns whether an audience is looking, so that the window fills the screen and hides its tools for editing.
    pub fn is_presenting(&self) -> bool {
        self.setting() != Setting::Window
    }

    /// Shows the picture alone, or goes back to the window or the presentation that was there before.
    pub fn set_picture_alone(&mut self, ctx: &Context, is_alone: bool) {
        self.is_picture_alone = is_alone;
        ctx.send_viewport_cmd(ViewportCommand::Fullscreen(self.is_presenting()));
    }

    /// Goes back to the window, from the picture alone or from a presentation.
    pub fn stop_presenting(&mut self, ctx: &Context) {
        if let Some(zoom) = self.zoom_before_presenting.take() {
            ctx.set_zoom_factor(zoom);
        } else if !self.is_picture_alone {
            return;
        }
        self.set_picture_alone(ctx, false);
    }

    pub fn toggle_presenting(&mut self, ctx: &Context) {
        if self.setting() == Setting::Presentation {
            return self.stop_presenting(ctx);
        }
        self.zoom_before_presenting.get_or_insert(ctx.zoom_factor());
        self.set_picture_alone(ctx, false);
    }

    /// Updates the window's title and zoom. Call it once in each frame, with the name of the scene or the deck in view.
    pub fn update(&mut self, ctx: &Context, name: &str, is_saved: bool) {
        let title = format!("{name}{} – noisefield", if is_saved { "" } else { "*" });
        if self.title != title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if let Some(usual_zoom) = self.zoom_before_presenting {
            let screen = ctx.content_rect().size() * ctx.zoom_factor();
            let zoom = (screen / PRESENTED_SIZE).min_elem().max(usual_zoom.min(1.0));
            if (zoom - ctx.zoom_factor()).abs() > 0.02 {
                ctx.set_zoom_factor(zoom);
            }
        } else if platform::IS_PAGE {
            fit_to_page(ctx);
        } else if !self.has_fitted_to_monitor && !self.is_picture_alone {
            self.fit_to_monitor(ctx);
        }
    }

    /// Fits the window to its monitor. If the monitor is too small, one call reduces the zoom, and the call in the next
    /// frame sets the size.
    fn fit_to_monitor(&mut self, ctx: &Context) {
        let viewport = ctx.input(|input| input.viewport().clone());
        self.monitor_size = self.monitor_size.or(viewport.monitor_size.map(|size| size * ctx.zoom_factor()));
        let Some(monitor_size) = self.monitor_size.map(|size| size / ctx.zoom_factor()) else { return };
        let usable = monitor_size * USABLE_FRACTION;
        let shrink = (usable / COMFORTABLE_SIZE).min_elem();
        if shrink < 0.99 && ctx.zoom_factor() == 1.0 {
            ctx.set_zoom_factor(shrink);
            return;
        }
        self.has_fitted_to_monitor = true;
        ctx.send_viewport_cmd(ViewportCommand::MinInnerSize(MIN_SIZE.min(usable)));
        let size = ctx.viewport_rect().size();
        let is_zoomed_out = ctx.zoom_factor() < 1.0;
        if viewport.maximized != Some(true) && (size.x > monitor_size.x || size.y > monitor_size.y || is_zoomed_out) {
            ctx.send_viewport_cmd(ViewportCommand::InnerSize(if is_zoomed_out { usable } else { size.min(usable) }));
            ctx.send_viewport_cmd(ViewportCommand::OuterPosition(Pos2::ZERO));
        }
    }
}

/// Sets the zoom to suit the browser page, whose size we can't choose.
///
/// Everything shrinks a little on a phone that lies on its side. An upright one keeps its size when a keyboard opens.
fn fit_to_page(ctx: &Context) {
    let page = ctx.content_rect().size() * ctx.zoom_factor();
    let zoom = if page.x < NARROW_WIDTH { 1.0 } else { (page.y / MIN_SIZE.y).clamp(0.75, 1.0) };
    if (zoom - ctx.zoom_factor()).abs() > 0.01 {
        ctx.set_zoom_factor(zoom);
    }
}
