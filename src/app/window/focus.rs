//! Shows which control has the keyboard focus, and scrolls it into view.

use egui::{Context, Response, Stroke, StrokeKind, Ui};

use super::theme;

fn focused_control(ctx: &Context) -> Option<Response> {
    ctx.read_response(ctx.memory(egui::Memory::focused)?)
}

/// Paints a ring around the focused control.
///
/// Every kind of control gets the same ring, because a change of fill would not show on one that is already filled.
pub fn paint_ring(ctx: &Context) {
    let Some(control) = focused_control(ctx).filter(|control| control.interact_rect.is_positive()) else { return };
    let ring = Stroke::new(2.0, ctx.global_style().visuals.strong_text_color());
    let rect = control.interact_rect.expand(1.0);
    ctx.layer_painter(control.layer_id).rect_stroke(rect, theme::RADIUS + 1, ring, StrokeKind::Outside);
}

/// Scrolls to a control that has just received the focus. Call it after the rest of a scroll area's content.
pub fn scroll_to_focused(ui: &Ui) {
    let control = focused_control(ui.ctx());
    let focused_id = control.as_ref().map(|control| control.id);
    let memory_key = ui.make_persistent_id("last focused");
    let previous_id = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(memory_key, None), focused_id));
    if focused_id != previous_id
        && let Some(control) = control
        && control.layer_id == ui.layer_id()
        && ui.min_rect().contains(control.rect.center())
    {
        ui.scroll_to_rect(control.rect.expand(8.0), None);
    }
}
