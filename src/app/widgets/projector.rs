//! Handles and outlines for what lies on the canvas.

use egui::{CursorIcon, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo};
use glam::{DVec2, dvec2};

use super::marks::{self, screen_from_uv, uv_from_screen};
use crate::{
    plan::{Plan, Surface, perspective::Perspective},
    planet::Place,
    scene::Scene,
    stack::PLACE,
};

/// An angle this near to a multiple of 45 degrees takes that.
const SNAP: f64 = 2.5;

/// In whole degrees, clockwise from the right.
pub fn snapped_angle(vector: DVec2) -> f64 {
    let degrees = vector.to_angle().to_degrees();
    let snapped = 45.0 * (degrees / 45.0).round();
    0.0 + if (degrees - snapped).abs() < SNAP { snapped } else { degrees.round() }
}

/// Between the screen and the canvas, which on a planet is its map, and on a terrain lies level with the sea.
pub struct Projector {
    rect: Rect,
    surface: Surface,
    perspective: Option<Perspective<'static>>,
    pub extent: DVec2,
}

impl Projector {
    pub fn new(rect: Rect, scene: &Scene) -> Self {
        Self {
            rect,
            surface: Plan::on_screen(scene).values.surface,
            extent: scene.canvas_extent(),
            perspective: Perspective::of(scene, None),
        }
    }

    /// Through the places that `along` gives from 0 to 1.
    pub fn curve(&self, ui: &Ui, along: impl Fn(f64) -> DVec2) {
        let uvs = (0..=72).map(|step| self.uv_from_canvas(along(f64::from(step) / 72.0)));
        marks::broken_line(&ui.painter_at(self.rect), self.rect, uvs, 1.0);
    }

    /// Where a drag takes something's middle, as the fractions that a scene stores.
    pub fn moved(&self, middle: DVec2, [from, to]: [DVec2; 2]) -> [f64; 2] {
        let uv = (middle + self.offset(from, to)) / self.extent;
        uv.to_array().map(|part| (PLACE.clamp(part) * 1e4).round() / 1e4)
    }

    fn uv_from_canvas(&self, canvas_pos: DVec2) -> Option<DVec2> {
        let uv = canvas_pos / self.extent;
        if let Some(perspective) = &self.perspective {
            return perspective.picture_from_map(uv);
        }
        let Some(chart) = self.surface.chart() else { return Some(uv) };
        chart.uv_from_place(Place::new(0.0, (90.0 - 180.0 * uv.y).clamp(-90.0, 90.0)).turned(360.0 * uv.x - 180.0))
    }

    fn canvas_from_screen(&self, screen_pos: Pos2) -> Option<DVec2> {
        let uv = uv_from_screen(self.rect, screen_pos);
        let uv = self.perspective.as_ref().map_or(Some(uv), |perspective| perspective.map_from_picture(uv))?;
        let Some(chart) = self.surface.chart() else { return Some(uv * self.extent) };
        let Place { lon, lat } = chart.place_from_uv(uv)?;
        Some(dvec2(0.5 + lon / 360.0, 0.5 - lat / 180.0) * self.extent)
    }

    /// The short way, round a planet.
    pub fn offset(&self, from: DVec2, to: DVec2) -> DVec2 {
        let offset = to - from;
        let turns = if self.surface.chart().is_some() { (offset.x / self.extent.x).round() } else { 0.0 };
        offset - DVec2::X * turns * self.extent.x
    }

    /// One that lies beyond the picture waits at its edge. Gives the pointer's last place and its new one.
    pub fn handle(&self, ui: &Ui, name: &str, canvas_pos: DVec2, cursor: CursorIcon) -> Option<[DVec2; 2]> {
        let center = self.rect.clamp(screen_from_uv(self.rect, self.uv_from_canvas(canvas_pos)?));
        let response: Response =
            ui.interact(Rect::from_center_size(center, Vec2::splat(20.0)), ui.make_persistent_id(name), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        if cursor == CursorIcon::Move {
            marks::handle(ui.painter(), center);
        } else {
            marks::dot(ui.painter(), center, 5.5);
        }
        let response = response.on_hover_cursor(cursor);
        let pointer = response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO)?;
        Some([self.canvas_from_screen(pointer - response.drag_delta())?, self.canvas_from_screen(pointer)?])
    }
}
