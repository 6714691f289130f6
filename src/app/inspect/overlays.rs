//! Small marks over the picture.

use egui::{Align2, CursorIcon, Painter, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use glam::DVec2;

use crate::{
    app::widgets::marks::{self, Tone, on_screen, screen_from_uv, uv_from_drag},
    geometry::CANVAS_WIDTH,
    live::Arrow,
};

pub fn caption(ui: &Ui, painter: &Painter, rect: Rect, text: &str) {
    if text.is_empty() {
        return;
    }
    let place = marks::label(painter, rect.left_top() + vec2(8.0, 8.0), Align2::LEFT_TOP, text, 13.0);
    let for_screen_readers = ui.interact(place, ui.make_persistent_id("caption"), Sense::hover());
    for_screen_readers.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
}

/// The line of the cross-section, which can be dragged.
pub fn cut_line(ui: &Ui, painter: &Painter, rect: Rect, ends: &mut [DVec2; 2]) {
    let [start, end] = ends.map(|uv| screen_from_uv(rect, uv));
    marks::line(painter, vec![start, end], 1.5);
    for (name, place, moved) in [("start", start, 0..1), ("end", end, 1..2), ("middle", start.lerp(end, 0.5), 0..2)] {
        let grip =
            ui.interact(Rect::from_center_size(place, Vec2::splat(22.0)), ui.make_persistent_id(name), Sense::DRAG);
        grip.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Cross-section {name}")));
        let drag = uv_from_drag(rect, grip.on_hover_cursor(CursorIcon::Move).drag_delta());
        for uv in &mut ends[moved] {
            *uv = (*uv + drag).clamp(DVec2::ZERO, DVec2::ONE);
        }
        marks::handle(painter, place);
    }
    marks::handle_name(painter, start, "A");
    marks::handle_name(painter, end, "B");
}

/// The fastest arrow nearly fills its gap.
pub fn paint_arrows(painter: &Painter, rect: Rect, arrows: &[Arrow]) {
    let fastest = arrows.iter().map(|arrow| arrow.velocity.length()).fold(1e-9, f64::max);
    let gap = (rect.area() / arrows.len().max(1) as f32).sqrt();
    for Arrow { place, velocity } in arrows {
        let middle = rect.min + on_screen(place / CANVAS_WIDTH) * rect.width();
        let reach = on_screen(velocity / fastest) * gap * 0.75;
        Tone::ON_PICTURE.arrow(painter, middle - reach / 2.0, reach, 1.0);
    }
}

pub fn corners(painter: &Painter, rect: Rect) {
    for corner in [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()] {
        let inward = (rect.center() - corner) / 4.0;
        marks::line(painter, vec![corner + vec2(inward.x, 0.0), corner, corner + vec2(0.0, inward.y)], 2.0);
    }
}
