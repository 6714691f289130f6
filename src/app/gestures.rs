//! Dragging and zooming the picture. They are edits like any other.

use egui::{CursorIcon, Rect, Response, Ui};
use glam::DVec2;

use super::{
    action::Action,
    widgets::marks::{uv_from_drag, uv_from_screen},
};
use crate::{
    geometry::Viewport,
    land::{DISTANCE, ELEVATION, TerrainSettings},
    plan::{Plan, Surface},
    planet::{Chart, Place, Projection, ZOOM},
    scene::{Mode, Scene},
    view::{COORDINATE, SPAN},
};

/// The wheel's points that zoom by a factor of e.
const WHEEL_POINTS: f32 = 350.0;

#[derive(Clone, Copy)]
struct Zoom {
    factor: f64,
    uv: DVec2,
}

pub fn steer(ui: &Ui, response: &Response, rect: Rect, scene: &Scene) -> Vec<Action> {
    let drag = uv_from_drag(rect, response.drag_delta());
    let factor = f64::from(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / WHEEL_POINTS).exp()));
    let zoom = response
        .hover_pos()
        .filter(|_| factor != 1.0)
        .map(|pointer| Zoom { factor, uv: uv_from_screen(rect, pointer) });
    if response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
    if drag == DVec2::ZERO && zoom.is_none() {
        return Vec::new();
    }
    if scene.mode == Mode::Terrain {
        return orbit(
            &scene.terrain,
            drag,
            zoom,
            ui.input(|input| input.modifiers.shift || input.pointer.secondary_down()),
        );
    }
    match Plan::on_screen(scene).values.surface {
        Surface::Plane { viewport, .. } => pan(viewport, drag, zoom),
        Surface::Sphere { chart, .. } => {
            let turn = Action::set("planet.facing", turned(scene.planet.facing, &chart, drag));
            let zoom = zoom.filter(|_| chart.projection == Projection::Globe);
            let zoom = zoom.map(|zoom| Action::set("planet.zoom", ZOOM.clamp(scene.planet.zoom * zoom.factor)));
            [turn].into_iter().chain(zoom).collect()
        }
    }
}

/// The land follows the hand: it turns, or else it `slides`.
fn orbit(terrain: &TerrainSettings, drag: DVec2, zoom: Option<Zoom>, slides: bool) -> Vec<Action> {
    let rounded = |number: f64| (number * 1e4).round() / 1e4;
    let mut actions: Vec<_> = zoom
        .iter()
        .map(|zoom| Action::set("terrain.distance", DISTANCE.clamp(rounded(terrain.distance / zoom.factor))))
        .collect();
    if slides {
        let moved = DVec2::from(terrain.look_at)
            - DVec2::from_angle(terrain.heading.to_radians()).rotate(drag) * terrain.distance;
        actions.push(Action::set("terrain.look_at", moved.map(rounded).to_array()));
    } else if drag != DVec2::ZERO {
        actions.push(Action::set(
            "terrain.heading",
            rounded((terrain.heading + 200.0 * drag.x + 180.0).rem_euclid(360.0) - 180.0),
        ));
        actions.push(Action::set("terrain.elevation", ELEVATION.clamp(rounded(terrain.elevation + 100.0 * drag.y))));
    }
    actions
}

fn pan(before: Viewport, drag: DVec2, zoom: Option<Zoom>) -> Vec<Action> {
    let mut span = before.extent.x;
    let mut center = before.center - drag * before.extent;
    if let Some(Zoom { factor, uv }) = zoom {
        span = SPAN.clamp(span / factor);
        // The point under the pointer stays there.
        center += (uv - 0.5) * before.extent * (1.0 - span / before.extent.x);
    }
    vec![
        Action::set("view.span", span),
        Action::set("view.center", center.to_array().map(|part| COORDINATE.clamp(part))),
    ]
}

/// The facing after a drag, which the ground in the middle of the picture follows.
pub fn turned([lon, lat]: [f64; 2], chart: &Chart, drag: DVec2) -> [f64; 2] {
    let DVec2 { x: right, y: up } = drag * chart.window.extent;
    let (east, north) = match chart.projection {
        // Near a pole a degree of longitude is short, but following it fully would whirl.
        Projection::Globe => (right.to_degrees() / lat.to_radians().cos().max(0.4), up.to_degrees()),
        _ => (180.0 * right, 0.0),
    };
    [Place::new(lon, lat).turned(-east).lon, (lat - north).clamp(-90.0, 90.0)]
}
