//! Simple marks over the picture: the caption, the cross-section's line, a flow's arrows and a tile's corners.

use egui::{Align2, CursorIcon, Painter, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use glam::DVec2;
use noisefield_engine::{base::geometry::CANVAS_WIDTH, work::live::Arrow};

use crate::app::widgets::marks::{self, Tone, on_screen, screen_from_uv, uv_from_drag};

/// Draws a caption in the top left corner of the picture, unless the text is empty.
pub fn caption(ui: &Ui, painter: &Painter, rect: Rect, text: &str) {
    if text.is_empty() {
        return;
    }
    let label_rect = marks::label(painter, rect.left_top() + vec2(8.0, 8.0), Align2::LEFT_TOP, text, 13.0);
    let for_screen_readers = ui.interact(label_rect, ui.make_persistent_id("caption"), Sense::hover());
    for_screen_readers.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
}

/// Draws the line of the cross-section, with handles that drag either end or both.
pub fn cut_line(ui: &Ui, painter: &Painter, rect: Rect, ends: &mut [DVec2; 2]) {
    let [start, end] = ends.map(|uv| screen_from_uv(rect, uv));
    marks::line(painter, vec![start, end], 1.5);
    for (name, screen_pos, moved_ends) in
        [("start", start, 0..1), ("end", end, 1..2), ("middle", start.lerp(end, 0.5), 0..2)]
    {
        let response = ui.interact(
            Rect::from_center_size(screen_pos, Vec2::splat(22.0)),
            ui.make_persistent_id(name),
            Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Cross-section {name}")));
        let drag = uv_from_drag(rect, response.on_hover_cursor(CursorIcon::Move).drag_delta());
        for uv in &mut ends[moved_ends] {
            *uv = (*uv + drag).clamp(DVec2::ZERO, DVec2::ONE);
        }
        marks::handle(painter, screen_pos);
    }
    marks::handle_name(painter, start, "A");
    marks::handle_name(painter, end, "B");
}

/// Draws the arrows of a flow's field. They are scaled so that the fastest nearly reaches its neighbor.
pub fn paint_arrows(painter: &Painter, rect: Rect, arrows: &[Arrow]) {
    let max_speed = arrows.iter().map(|arrow| arrow.velocity.length()).fold(1e-9, f64::max);
    let gap = (rect.area() / arrows.len().max(1) as f32).sqrt();
    for Arrow { canvas_pos, velocity } in arrows {
        let middle = rect.min + on_screen(canvas_pos / CANVAS_WIDTH) * rect.width();
        let vector = on_screen(velocity / max_speed) * gap * 0.75;
        Tone::ON_PICTURE.arrow(painter, middle - vector / 2.0, vector, 1.0);
    }
}

/// Draws an L-shaped mark in each corner of `rect`.
pub fn corners(painter: &Painter, rect: Rect) {
    for corner in [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()] {
        let inward = (rect.center() - corner) / 4.0;
        marks::line(painter, vec![corner + vec2(inward.x, 0.0), corner, corner + vec2(0.0, inward.y)], 2.0);
    }
}
