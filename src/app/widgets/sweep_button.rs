//! The small wave button beside a control, which animates the control's key by sweeping it back and forth.

use egui::{Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use noisefield_engine::{scene::Scene, values::param::Key};

use super::icons::Icon;
use crate::app::window::theme;

/// The position of the button, which also decides when it is visible.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// The button follows the label, and is always visible.
    AfterLabel,
    /// The button lies in the left margin. It is visible only while its row is hovered or its key is animated.
    Margin,
}

/// Shows the button, and returns whether it was clicked. It takes no keyboard focus, which would double the number of
/// Tab stops in a form.
pub fn show(ui: &Ui, scene: &Scene, key: &Key, label: &Response, placement: Placement, is_animated: bool) -> bool {
    let id = label.id.with("sweep");
    let label = label.rect;
    let center = match placement {
        Placement::AfterLabel => label.right_center() + vec2(13.0, 0.0),
        Placement::Margin => label.left_center() - vec2(7.0, 0.0),
    };
    let rect = Rect::from_center_size(center, vec2(if placement == Placement::Margin { 14.0 } else { 22.0 }, 22.0));
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_animated, format!("Animate {key}")));

    let is_row_hovered = ui.rect_contains_pointer(rect.with_max_x(ui.max_rect().right()));
    if is_animated || is_row_hovered || placement == Placement::AfterLabel {
        let visuals = ui.visuals();
        let color = match scene.why_not_animated(key) {
            Some(_) => visuals.weak_text_color().gamma_multiply(0.35),
            None if is_animated => theme::accent_ink(visuals),
            None if response.hovered() => visuals.strong_text_color(),
            None => visuals.weak_text_color().gamma_multiply(if is_row_hovered { 1.0 } else { 0.6 }),
        };
        Icon::Wave.paint(ui.painter(), center, Stroke::new(if is_animated { 2.0 } else { 1.4 }, color));
    }
    let response = response.on_hover_ui(|ui| {
        ui.label(match scene.why_not_animated(key) {
            Some(reason) => format!("This can't be animated: {reason}."),
            None if is_animated => {
                "It is animated, and moving it sets a stop at the playhead. Click to take its track away.".into()
            }
            None => "Animate it: sweep it back and forth".into(),
        });
    });
    response.clicked()
}
