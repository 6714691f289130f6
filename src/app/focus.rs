//! Shows where the keyboard is.

use egui::{Context, Response, Stroke, StrokeKind, Ui};

use super::theme;

fn focused(ctx: &Context) -> Option<Response> {
    ctx.read_response(ctx.memory(egui::Memory::focused)?)
}

/// One ring for every control. A change of fill can't show on those that are already filled.
pub fn paint_ring(ctx: &Context) {
    let Some(control) = focused(ctx).filter(|control| control.interact_rect.is_positive()) else { return };
    let ring = Stroke::new(2.0, ctx.global_style().visuals.strong_text_color());
    let rect = control.interact_rect.expand(1.0);
    ctx.layer_painter(control.layer_id).rect_stroke(rect, theme::RADIUS + 1, ring, StrokeKind::Outside);
}

/// Scrolls to a control that has just taken the keyboard. It is called last in a scroll area.
pub fn follow(ui: &Ui) {
    let control = focused(ui.ctx());
    let id = control.as_ref().map(|control| control.id);
    let key = ui.make_persistent_id("last focused");
    let last = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(key, None), id));
    if let Some(control) = control.filter(|_| id != last)
        && control.layer_id == ui.layer_id()
        && ui.min_rect().contains(control.rect.center())
    {
        ui.scroll_to_rect(control.rect.expand(8.0), None);
    }
}
