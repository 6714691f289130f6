//! The window on its screen: its title, its size and its zoom.

use egui::{Context, Panel, Pos2, ScrollArea, Ui, Vec2, ViewportCommand, vec2};

use super::document::Document;
use crate::platform;

/// The fewest points that everything fits in.
const SMALLEST: Vec2 = vec2(900.0, 560.0);
/// Presenting enlarges everything until this many points fill the screen.
const PRESENTED_SIZE: Vec2 = vec2(800.0, 600.0);
/// The part of a screen that is left beside the title bar and the desktop's own bars.
const USABLE: Vec2 = vec2(1.0, 0.9);

/// Below this many points, as on a phone, controls lie beneath the picture and not beside it.
const NARROW: f32 = 640.0;

pub fn is_narrow(ctx: &Context) -> bool {
    ctx.content_rect().width() < NARROW
}

/// To the left of a picture, or else beneath it.
pub fn side_panel(ui: &Ui, name: &str, width: f32) -> Panel {
    let panel = if is_narrow(ui.ctx()) {
        Panel::bottom(egui::Id::unique((name, "below"))).exact_size((0.55 * ui.available_height()).round())
    } else {
        Panel::left(egui::Id::unique(name)).exact_size(width)
    };
    panel.resizable(false)
}

/// For what can't be laid out narrower. On a phone it scrolls sideways.
pub fn at_least_wide<R>(ui: &mut Ui, name: &str, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    if !is_narrow(ui.ctx()) {
        return add(ui);
    }
    ScrollArea::horizontal()
        .id_salt(name)
        .show(ui, |ui| {
            ui.set_width(width);
            add(ui)
        })
        .inner
}

#[derive(Default)]
pub struct Screen {
    /// While presenting, the zoom to go back to.
    presenting: Option<f32>,
    has_fitted: bool,
    /// In the system's points. Just after a zoom, egui still reports it in those of the zoom before.
    monitor: Option<Vec2>,
    title: String,
}

impl Screen {
    pub fn is_presenting(&self) -> bool {
        self.presenting.is_some()
    }

    pub fn toggle_presenting(&mut self, ctx: &Context) {
        match self.presenting.take() {
            Some(zoom) => ctx.set_zoom_factor(zoom),
            None => self.presenting = Some(ctx.zoom_factor()),
        }
        ctx.send_viewport_cmd(ViewportCommand::Fullscreen(self.is_presenting()));
    }

    pub fn update(&mut self, ctx: &Context, document: &Document) {
        let title = format!("{}{} – noisefield", document.origin().name, if document.is_saved() { "" } else { "*" });
        if self.title != title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if let Some(usual_zoom) = self.presenting {
            let screen = ctx.content_rect().size() * ctx.zoom_factor();
            let zoom = (screen / PRESENTED_SIZE).min_elem().max(usual_zoom.min(1.0));
            if (zoom - ctx.zoom_factor()).abs() > 0.02 {
                ctx.set_zoom_factor(zoom);
            }
        } else if platform::IS_PAGE {
            fit_to_page(ctx);
        } else if !self.has_fitted {
            self.fit_to_monitor(ctx);
        }
    }

    /// First the zoom, if the monitor has too few points, and in the next frame the size.
    fn fit_to_monitor(&mut self, ctx: &Context) {
        let viewport = ctx.input(|input| input.viewport().clone());
        self.monitor = self.monitor.or(viewport.monitor_size.map(|size| size * ctx.zoom_factor()));
        let Some(monitor) = self.monitor.map(|size| size / ctx.zoom_factor()) else { return };
        let usable = monitor * USABLE;
        let shrink = (usable / SMALLEST).min_elem();
        if shrink < 0.99 && ctx.zoom_factor() == 1.0 {
            return ctx.set_zoom_factor(shrink);
        }
        self.has_fitted = true;
        ctx.send_viewport_cmd(ViewportCommand::MinInnerSize(SMALLEST.min(usable)));
        let size = ctx.viewport_rect().size();
        let is_zoomed_out = ctx.zoom_factor() < 1.0;
        if viewport.maximized != Some(true) && (size.x > monitor.x || size.y > monitor.y || is_zoomed_out) {
            ctx.send_viewport_cmd(ViewportCommand::InnerSize(if is_zoomed_out { usable } else { size.min(usable) }));
            ctx.send_viewport_cmd(ViewportCommand::OuterPosition(Pos2::ZERO));
        }
    }
}

/// A page can't choose its size. On a tablet everything shrinks a little, and a phone has a layout of its own.
fn fit_to_page(ctx: &Context) {
    let page = ctx.content_rect().size() * ctx.zoom_factor();
    let zoom = if page.x < NARROW { 1.0 } else { (page / SMALLEST).min_elem().clamp(0.6, 1.0) };
    if (zoom - ctx.zoom_factor()).abs() > 0.01 {
        ctx.set_zoom_factor(zoom);
    }
}
