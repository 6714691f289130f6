//! Lines, arrows and labels that read on any picture: white, with a dark rim.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, Visuals, vec2};

use glam::{DVec2, dvec2};

use crate::app::theme;

const RIM: Color32 = Color32::from_black_alpha(190);

/// A `uv` is a place in `rect`: (0, 0) at the top left, and (1, 1) at the bottom right.
pub fn screen_from_uv(rect: Rect, uv: DVec2) -> Pos2 {
    rect.lerp_inside(uv.as_vec2().to_array())
}

pub fn uv_from_screen(rect: Rect, screen_pos: Pos2) -> DVec2 {
    uv_from_drag(rect, screen_pos - rect.min)
}

pub fn uv_from_drag(rect: Rect, drag: Vec2) -> DVec2 {
    let uv = drag / rect.size();
    dvec2(uv.x.into(), uv.y.into())
}

/// The same vector, for drawing.
pub fn on_screen(vector: DVec2) -> Vec2 {
    vector.as_vec2().to_array().into()
}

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

    /// For marks that also cross the bare page. On a light one, white would leave only their rim.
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

    pub fn arrow(self, painter: &Painter, from: Pos2, reach: Vec2, width: f32) {
        let tip = from + reach;
        let head = reach.normalized() * (2.5 * width + 3.0).min(reach.length() * 0.6);
        let barbs = vec![tip, tip - head + head.rot90() * 0.5, tip - head - head.rot90() * 0.5];
        painter.line_segment([from, tip - head], Stroke::new(width + 2.0, self.rim));
        painter.add(Shape::convex_polygon(barbs.clone(), self.rim, Stroke::new(2.0, self.rim)));
        painter.line_segment([from, tip - head * 0.8], Stroke::new(width, self.core));
        painter.add(Shape::convex_polygon(barbs, self.core, Stroke::NONE));
    }
}

pub fn dot(painter: &Painter, center: Pos2, radius: f32) {
    painter.circle(center, radius, Color32::WHITE, Stroke::new(1.5, RIM));
}

/// A dot that can be dragged.
pub fn handle(painter: &Painter, center: Pos2) {
    dot(painter, center, 8.0);
    painter.circle_filled(center, 5.0, theme::ACCENT);
}

/// The name of a handle, just above it.
pub fn handle_name(painter: &Painter, center: Pos2, name: &str) {
    label(painter, center - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, name, 12.0);
}

/// Gives the room that it took.
pub fn label(painter: &Painter, place: Pos2, anchor: Align2, text: impl Into<String>, size: f32) -> Rect {
    let galley = painter.layout(
        text.into(),
        FontId::proportional(size),
        Color32::WHITE,
        (painter.clip_rect().width() - 32.0).max(60.0),
    );
    let rect = anchor.anchor_size(place, galley.size() + vec2(14.0, 8.0));
    painter.rect_filled(rect, 5, Color32::from_black_alpha(205));
    painter.galley(rect.min + vec2(7.0, 4.0), galley, Color32::WHITE);
    rect
}

/// Draws a curve that may leave the picture or cross a map's edge, in as many pieces as it takes.
pub fn broken_line(painter: &Painter, rect: Rect, uvs: impl Iterator<Item = Option<DVec2>>, width: f32) {
    let uvs: Vec<_> = uvs.collect();
    let stays_on_its_side = |(a, b): (DVec2, DVec2)| (a.x - 0.5) * (b.x - 0.5) >= 0.0 || (a.x - b.x).abs() < 0.05;
    for piece in uvs.chunk_by(|a, b| a.zip(*b).is_some_and(stays_on_its_side)) {
        line(painter, piece.iter().flatten().map(|&uv| screen_from_uv(rect, uv)).collect(), width);
    }
}

/// The least of 1, 2, 5, 10 and so on that is no less than `rough`.
pub fn round_step(rough: f64) -> f64 {
    let unit = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * unit).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * unit)
}
