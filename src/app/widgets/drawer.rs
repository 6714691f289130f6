//! A panel that slides in over the picture when the pointer moves, and out again when it rests.

use egui::{Area, Context, CursorIcon, Frame, Id, Order, Popup, Rect, Ui, vec2};

use super::touch;
use crate::app::actions::action::Action;

const WIDTH: f32 = 290.0;
const MARGIN: f32 = 12.0;
const SLIDE_SECONDS: f32 = 0.25;
/// The seconds for which the drawer stays after the pointer has stopped elsewhere, and after it has stopped on it.
const REST_SECONDS: [f32; 2] = [2.0, 6.0];

/// Shows `contents` at the top left of `area` while the user is active. Otherwise it hides the pointer over `area`.
pub fn show<R>(ctx: &Context, area: Rect, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let id = Id::unique("drawer");
    let pointer = ctx.input(|input| input.pointer.clone());
    let layer_at_pointer = pointer.latest_pos().and_then(|position| ctx.layer_id_at(position));
    let is_hovered = layer_at_pointer.is_some_and(|layer| layer.id == id);
    let idle_seconds = pointer.time_since_last_movement().min(pointer.time_since_last_click());
    let seconds_left = REST_SECONDS[usize::from(is_hovered)] - idle_seconds;
    let has_dialog = ctx.memory(|memory| memory.top_modal_layer().is_some());
    let is_in_use = pointer.any_down() || ctx.text_edit_focused() || Popup::is_any_open(ctx);
    let is_open = (seconds_left > 0.0 || is_in_use) && !has_dialog;
    if seconds_left > 0.0 {
        ctx.request_repaint_after_secs(seconds_left + 0.05);
    }
    let openness = ctx.animate_bool_with_time_and_easing(id, is_open, SLIDE_SECONDS, egui::emath::easing::cubic_out);
    if openness == 0.0 {
        if !has_dialog && pointer.latest_pos().is_none_or(|position| area.contains(position)) {
            ctx.set_cursor_icon(CursorIcon::None);
        }
        return None;
    }
    let size = vec2(WIDTH.min(area.width() - 4.0 * MARGIN), area.height() - 4.0 * MARGIN);
    let position = area.min + vec2(MARGIN - (1.0 - openness) * (size.x + 4.0 * MARGIN), MARGIN);
    let shown = Area::new(id).order(Order::Middle).constrain(false).fixed_pos(position).show(ctx, |ui| {
        let frame = Frame::popup(ui.style()).inner_margin(MARGIN).fill(ui.visuals().panel_fill.gamma_multiply(0.94));
        let shown = frame.show(ui, |ui| {
            ui.set_width(size.x);
            touch::scroll_area().max_height(size.y).min_scrolled_height(size.y).show(ui, contents).inner
        });
        shown.inner
    });
    Some(shown.inner)
}

/// Shows the button that brings the window back, for those who have no Escape key.
pub fn leave_button(ui: &mut Ui) -> Option<Action> {
    ui.button("Back to the window").on_hover_text("Escape does this too").clicked().then_some(Action::StopPresenting)
}
