//! The small wave beside a control, which animates it.

use egui::{Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use super::icons::Icon;
use crate::{app::theme, scene::Scene};

#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    /// Always in sight.
    AfterLabel,
    /// Only while its row is under the pointer, or while it is on.
    Margin,
}

/// Says whether it was clicked. The keyboard passes it by, so that it does not double the stops of Tab.
pub fn show(ui: &Ui, scene: &Scene, key: &str, label: &Response, spot: Spot, is_on: bool) -> bool {
    let id = label.id.with("sweep");
    let label = label.rect;
    let center = match spot {
        Spot::AfterLabel => label.right_center() + vec2(13.0, 0.0),
        Spot::Margin => label.left_center() - vec2(7.0, 0.0),
    };
    let rect = Rect::from_center_size(center, vec2(if spot == Spot::Margin { 14.0 } else { 22.0 }, 22.0));
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, format!("Animate {key}")));

    let is_pointed_at = ui.rect_contains_pointer(rect.with_max_x(ui.max_rect().right()));
    if is_on || is_pointed_at || spot == Spot::AfterLabel {
        let visuals = ui.visuals();
        let color = match scene.why_not_animated(key) {
            Some(_) => visuals.weak_text_color().gamma_multiply(0.35),
            None if is_on => theme::accent_ink(visuals),
            None if response.hovered() => visuals.strong_text_color(),
            None => visuals.weak_text_color().gamma_multiply(if is_pointed_at { 1.0 } else { 0.6 }),
        };
        Icon::Wave.paint(ui.painter(), center, Stroke::new(if is_on { 2.0 } else { 1.4 }, color));
    }
    let response = response.on_hover_ui(|ui| {
        ui.label(match scene.why_not_animated(key) {
            Some(why) => format!("This can't be animated: {why}."),
            None if is_on => {
                "It is animated, and moving it sets a stop at the playhead. Click to take its track away.".into()
            }
            None => "Animate it: sweep it back and forth".into(),
        });
    });
    response.clicked()
}
