//! Draws outlines and draggable handles for things that lie on the canvas, such as layers and forces.

use egui::{CursorIcon, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    model::{planet::Place, source::Source, stack::POSITION},
    plan::{Plan, Surface, perspective::Perspective},
    scene::Scene,
};

use super::marks::{self, screen_from_uv, uv_from_screen};

/// The distance within which an angle snaps to a multiple of 45 degrees.
const SNAP_DEGREES: f64 = 2.5;

/// Returns a vector's angle in degrees, clockwise from the right. It is rounded to an integer, or to a nearby multiple
/// of 45.
pub fn snapped_angle(vector: DVec2) -> f64 {
    let degrees = vector.to_angle().to_degrees();
    let snapped = 45.0 * (degrees / 45.0).round();
    // Adding zero turns -0 into 0.
    0.0 + if (degrees - snapped).abs() < SNAP_DEGREES { snapped } else { degrees.round() }
}

/// The mapping between the screen and the canvas. On a planet the canvas is the planet's map, and on a terrain it is a
/// plane at sea level.
pub struct Projector<'a> {
    /// The picture's rectangle on the screen.
    rect: Rect,
    surface: Surface,
    perspective: Option<Perspective<'a>>,
    /// The size of the canvas, in canvas units.
    pub extent: DVec2,
}

impl<'a> Projector<'a> {
    pub fn new(rect: Rect, scene: &Scene) -> Self {
        Self::over_ground(rect, scene, None)
    }

    /// Returns a mapping in which a terrain's canvas lies on the heights that `ground` gives, if there is one.
    pub fn over_ground(rect: Rect, scene: &Scene, ground: Option<&'a dyn Source>) -> Self {
        Self {
            rect,
            surface: Plan::on_screen(scene).values.surface,
            extent: scene.canvas_extent(),
            perspective: Perspective::of(scene, ground),
        }
    }

    /// Draws a curve through the canvas positions that `point_at` returns for parameters from 0 to 1.
    pub fn curve(&self, ui: &Ui, point_at: impl Fn(f64) -> DVec2) {
        self.line(ui, (0..=72).map(|step| point_at(f64::from(step) / 72.0)));
    }

    /// Draws a line through some canvas positions.
    pub fn line(&self, ui: &Ui, positions: impl Iterator<Item = DVec2>) {
        let uvs = positions.map(|position| self.uv_from_canvas(position));
        marks::broken_line(&ui.painter_at(self.rect), self.rect, uvs, 1.0);
    }

    /// Returns the new position of `center` after a drag, in the form that a scene stores: as fractions of the canvas,
    /// with four decimals.
    pub fn moved(&self, center: DVec2, [from, to]: [DVec2; 2]) -> [f64; 2] {
        let uv = (center + self.offset(from, to)) / self.extent;
        uv.to_array().map(|part| (POSITION.clamp(part) * 1e4).round() / 1e4)
    }

    fn uv_from_canvas(&self, canvas_pos: DVec2) -> Option<DVec2> {
        let uv = canvas_pos / self.extent;
        if let Some(perspective) = &self.perspective {
            return perspective.picture_from_map(uv);
        }
        let Some(chart) = self.surface.chart() else { return Some(uv) };
        chart.uv_from_position(Place::new(0.0, (90.0 - 180.0 * uv.y).clamp(-90.0, 90.0)).turned(360.0 * uv.x - 180.0))
    }

    pub fn screen_from_canvas(&self, canvas_pos: DVec2) -> Option<Pos2> {
        Some(screen_from_uv(self.rect, self.uv_from_canvas(canvas_pos)?))
    }

    pub fn canvas_from_screen(&self, screen_pos: Pos2) -> Option<DVec2> {
        let uv = uv_from_screen(self.rect, screen_pos);
        let uv = self.perspective.as_ref().map_or(Some(uv), |perspective| perspective.map_from_picture(uv))?;
        let Some(chart) = self.surface.chart() else { return Some(uv * self.extent) };
        let Place { lon, lat } = chart.place_from_uv(uv)?;
        Some(dvec2(0.5 + lon / 360.0, 0.5 - lat / 180.0) * self.extent)
    }

    /// Returns the vector between two canvas positions. On a planet it takes the shorter direction around.
    pub fn offset(&self, from: DVec2, to: DVec2) -> DVec2 {
        let offset = to - from;
        let turns = if self.surface.chart().is_some() { (offset.x / self.extent.x).round() } else { 0.0 };
        offset - DVec2::X * turns * self.extent.x
    }

    /// Returns what the user has done to the handle with this name, if it is shown.
    pub fn response_of(ui: &Ui, name: &str) -> Option<Response> {
        ui.ctx().read_response(ui.make_persistent_id(name))
    }

    /// Returns whether the handle with this name has been pressed in this frame.
    pub fn is_pressed(ui: &Ui, name: &str) -> bool {
        let handle = Self::response_of(ui, name);
        handle.is_some_and(|handle| handle.contains_pointer()) && ui.input(|input| input.pointer.primary_pressed())
    }

    /// Shows a draggable handle. A handle that lies outside the picture is drawn at the picture's edge. During a drag,
    /// returns the pointer's previous and current canvas positions. A handle with a pointing hand takes clicks too.
    pub fn handle(&self, ui: &Ui, name: &str, canvas_pos: DVec2, cursor: CursorIcon) -> Option<[DVec2; 2]> {
        let center = self.rect.clamp(self.screen_from_canvas(canvas_pos)?);
        let sense = if cursor == CursorIcon::PointingHand { Sense::CLICK | Sense::DRAG } else { Sense::DRAG };
        let response =
            ui.interact(Rect::from_center_size(center, Vec2::splat(20.0)), ui.make_persistent_id(name), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        if cursor == CursorIcon::Move {
            marks::handle(ui.painter(), center);
        } else {
            marks::dot(ui.painter(), center, 5.5);
        }
        let response = response.on_hover_cursor(cursor);
        if response.drag_delta() == Vec2::ZERO {
            return None;
        }
        let pointer = response.interact_pointer_pos()?;
        Some([self.canvas_from_screen(pointer - response.drag_delta())?, self.canvas_from_screen(pointer)?])
    }
}
