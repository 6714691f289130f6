//! The small wave in the margin beside a control, which opens the menu that animates the control's key.

use egui::{Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use super::icons::Icon;
use crate::app::window::theme;

/// The width of the margin that the button needs to the left of a form.
pub const MARGIN: i8 = 22;

/// Shows the button to the left of a control's label. `name` says what it animates.
pub fn show(ui: &Ui, name: &str, label: &Response, is_animated: bool) -> Response {
    let width = f32::from(MARGIN) - 2.0;
    let rect = Rect::from_center_size(label.rect.left_center() - vec2(width / 2.0, 0.0), vec2(width, 22.0));
    let response = ui.interact(rect, label.id.with("wave"), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_animated, format!("Animate {name}")));

    let visuals = ui.visuals();
    let is_row_hovered = ui.rect_contains_pointer(rect.with_max_x(ui.max_rect().right()));
    let color = if is_animated {
        theme::accent_ink(visuals)
    } else if response.hovered() {
        visuals.strong_text_color()
    } else {
        visuals.weak_text_color().gamma_multiply(if is_row_hovered { 1.0 } else { 0.55 })
    };
    Icon::Wave.paint(ui.painter(), rect.center(), Stroke::new(if is_animated { 2.0 } else { 1.4 }, color));
    response.on_hover_text(if is_animated {
        format!("{name} is animated. Moving it sets a key at the playhead.")
    } else {
        format!("Animate {name}: sweep it back and forth, or set keys")
    })
}
