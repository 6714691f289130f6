//! Lines, arrows, dots and labels that are legible on any picture, because they are white with a dark rim.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, TextFormat, Vec2, Visuals, vec2};
use glam::{DVec2, dvec2};

use super::prose;
use crate::app::window::theme;

const RIM: Color32 = Color32::from_black_alpha(190);

/// Converts a `uv` to a screen position. A `uv` is (0, 0) at the top left of `rect`, and (1, 1) at the bottom right.
pub fn screen_from_uv(rect: Rect, uv: DVec2) -> Pos2 {
    rect.lerp_inside(uv.as_vec2().to_array())
}

pub fn uv_from_screen(rect: Rect, screen_pos: Pos2) -> DVec2 {
    uv_from_drag(rect, screen_pos - rect.min)
}

/// Converts a movement on the screen to a difference of `uv`s.
pub fn uv_from_drag(rect: Rect, drag: Vec2) -> DVec2 {
    let uv = drag / rect.size();
    dvec2(uv.x.into(), uv.y.into())
}

/// Converts a vector to egui's type, without scaling it.
pub fn on_screen(vector: DVec2) -> Vec2 {
    vector.as_vec2().to_array().into()
}

/// Draws a white line with a dark rim through the points.
pub fn line(painter: &Painter, points: Vec<Pos2>, width: f32) {
    painter.line(points.clone(), Stroke::new(width + 2.0, RIM));
    painter.line(points, Stroke::new(width, Color32::WHITE));
}

/// The two colors of an arrow or a dashed line.
#[derive(Clone, Copy)]
pub struct Tone {
    core: Color32,
    rim: Color32,
}

impl Tone {
    pub const ON_PICTURE: Self = Self { core: Color32::WHITE, rim: RIM };

    /// Returns the colors for marks that also cross the window's background. In the light theme, a white mark would
    /// show only its rim there.
    pub fn on_page(visuals: &Visuals) -> Self {
        if visuals.dark_mode {
            Self::ON_PICTURE
        } else {
            Self { core: visuals.strong_text_color(), rim: Color32::WHITE }
        }
    }

    pub fn dashed_line(self, painter: &Painter, ends: [Pos2; 2], width: f32) {
        for stroke in [Stroke::new(width + 2.0, self.rim), Stroke::new(width, self.core)] {
            painter.extend(Shape::dashed_line(&ends, stroke, 7.0, 6.0));
        }
    }

    pub fn arrow(self, painter: &Painter, from: Pos2, vector: Vec2, width: f32) {
        let tip = from + vector;
        let head = vector.normalized() * (2.5 * width + 3.0).min(vector.length() * 0.6);
        let head_corners = vec![tip, tip - head + head.rot90() * 0.5, tip - head - head.rot90() * 0.5];
        painter.line_segment([from, tip - head], Stroke::new(width + 2.0, self.rim));
        painter.add(Shape::convex_polygon(head_corners.clone(), self.rim, Stroke::new(2.0, self.rim)));
        painter.line_segment([from, tip - head * 0.8], Stroke::new(width, self.core));
        painter.add(Shape::convex_polygon(head_corners, self.core, Stroke::NONE));
    }
}

pub fn dot(painter: &Painter, center: Pos2, radius: f32) {
    painter.circle(center, radius, Color32::WHITE, Stroke::new(1.5, RIM));
}

/// Draws the dot that marks something draggable.
pub fn handle(painter: &Painter, center: Pos2) {
    dot(painter, center, 8.0);
    painter.circle_filled(center, 5.0, theme::ACCENT);
}

/// Draws the name of a handle just above the handle.
pub fn handle_name(painter: &Painter, center: Pos2, name: &str) {
    label(painter, center - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, name, 12.0);
}

/// Draws white text on a dark box. Returns the rectangle of the box.
pub fn label(painter: &Painter, position: Pos2, anchor: Align2, text: impl Into<String>, size: f32) -> Rect {
    let mut job = prose::job(&text.into(), None, &TextFormat::simple(FontId::proportional(size), Color32::WHITE));
    job.wrap.max_width = (painter.clip_rect().width() - 32.0).max(60.0);
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(position, galley.size() + vec2(14.0, 8.0));
    painter.rect_filled(rect, 5, Color32::from_black_alpha(205));
    painter.galley(rect.min + vec2(7.0, 4.0), galley, Color32::WHITE);
    rect
}

/// Draws a curve in separate pieces. It breaks where a point is `None`, because it has left the picture, and where the
/// curve wraps around a map's edge.
pub fn broken_line(painter: &Painter, rect: Rect, uvs: impl Iterator<Item = Option<DVec2>>, width: f32) {
    let uvs: Vec<_> = uvs.collect();
    let stays_on_its_side = |(a, b): (DVec2, DVec2)| (a.x - 0.5) * (b.x - 0.5) >= 0.0 || (a.x - b.x).abs() < 0.05;
    for piece in uvs.chunk_by(|a, b| a.zip(*b).is_some_and(stays_on_its_side)) {
        line(painter, piece.iter().flatten().map(|&uv| screen_from_uv(rect, uv)).collect(), width);
    }
}

/// Returns the smallest number in the sequence …, 0.5, 1, 2, 5, 10, … that is at least `min_step`.
pub fn round_step(min_step: f64) -> f64 {
    let power_of_ten = 10f64.powf(min_step.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power_of_ten)
        .into_iter()
        .find(|&step| step >= min_step)
        .unwrap_or(10.0 * power_of_ten)
}
