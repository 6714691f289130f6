//! Leads the user to a control that a search has found: it is scrolled into view, focused and lit for a moment.

use egui::{Align, Context, Id, Rect, Ui};
use noisefield_engine::values::param::Key;

use crate::app::window::theme;

const LIT_SECONDS: f64 = 2.0;
/// The time in which a panel or a dialog reaches its size. The control is kept in view for that long.
const SETTLING_SECONDS: f64 = 0.25;

#[derive(Clone)]
struct Spotlight {
    key: Key,
    aimed_at: f64,
    /// The time at which the control was first drawn.
    since: Option<f64>,
}

fn id() -> Id {
    Id::unique("spotlight")
}

/// Turns the spotlight on the control of a key, if that is drawn within the next moments.
pub fn aim_at(ctx: &Context, key: Key) {
    let spotlight = Spotlight { key, aimed_at: ctx.time(), since: None };
    ctx.data_mut(|data| data.insert_temp(id(), spotlight));
}

/// Reports that the control of `key` has been drawn in `row`.
pub fn visit(ui: &Ui, key: &Key, row: Rect) {
    let Some(spotlight) = ui.data(|data| data.get_temp::<Spotlight>(id())) else { return };
    if spotlight.key != *key || !ui.is_visible() {
        return;
    }
    let now = ui.ctx().time();
    let since = spotlight.since.unwrap_or(now);
    if now - spotlight.since.unwrap_or(spotlight.aimed_at) > LIT_SECONDS {
        return ui.data_mut(|data| data.remove::<Spotlight>(id()));
    }
    ui.data_mut(|data| data.insert_temp(id(), Spotlight { since: Some(since), ..spotlight }));
    if now - since < SETTLING_SECONDS {
        ui.scroll_to_rect(row, Some(Align::Center));
        focus_first_control(ui, row);
    }
    let strength = 0.4 * (1.0 - (now - since) / LIT_SECONDS) as f32;
    ui.painter().rect_filled(row.expand(3.0), theme::RADIUS, theme::ACCENT.gamma_multiply(strength));
    ui.ctx().request_repaint();
}

fn focus_first_control(ui: &Ui, row: Rect) {
    let first = ui.ctx().viewport(|viewport| {
        let widgets = viewport.this_pass.widgets.get_layer(ui.layer_id());
        let in_row = widgets.filter(|widget| widget.sense.is_focusable() && row.contains(widget.rect.center()));
        in_row.min_by(|a, b| a.rect.left().total_cmp(&b.rect.left())).map(|widget| widget.id)
    });
    if let Some(first) = first {
        ui.memory_mut(|memory| memory.request_focus(first));
    }
}
