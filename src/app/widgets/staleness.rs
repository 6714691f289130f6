//! Dims a picture that no longer belongs to its label, until the right one is drawn.

use egui::{Rect, Role, Sense, Ui, WidgetInfo};

use crate::app::window::theme;

/// The seconds for which an old picture stays bright. Without them, every drag of a slider would flicker.
const GRACE_SECONDS: f64 = 0.12;

/// The time since which a picture has been out of date, if it is. Reset it when a newer picture arrives.
#[derive(Default)]
pub struct Staleness(Option<f64>);

impl Staleness {
    /// Lays a veil over the picture in `rect`, if it `is_stale` and has been for a moment.
    pub fn veil(&mut self, ui: &Ui, rect: Rect, is_stale: bool) {
        if !is_stale {
            self.0 = None;
            return;
        }
        let now = ui.ctx().time();
        let seconds_left = *self.0.get_or_insert(now) + GRACE_SECONDS - now;
        if seconds_left > 0.0 {
            ui.ctx().request_repaint_after_secs(seconds_left as f32);
            return;
        }
        ui.painter().rect_filled(rect, 0, theme::surround_fill(ui.visuals()).gamma_multiply(0.8));
        let id = ui.make_persistent_id(("stale", rect.min.x as i32, rect.min.y as i32));
        ui.interact(rect, id, Sense::empty()).widget_info(|| WidgetInfo::labeled(Role::Image, true, "Being redrawn"));
    }
}
