//! Turns drags and zooms on the picture into edits of the scene's keys.

use egui::{CursorIcon, Rect, Response, Ui};
use glam::DVec2;
use noisefield_engine::{
    base::geometry::Viewport,
    model::{
        land::{DISTANCE, ELEVATION, TerrainSettings},
        planet::{Chart, Place, Projection, ZOOM},
        view::{COORDINATE, SPAN},
    },
    plan::{Plan, Surface, perspective::Perspective},
    scene::{Mode, Scene, keys},
};

use super::action::Action;
use crate::app::widgets::marks::{uv_from_drag, uv_from_screen};

/// The scroll distance, in points, that zooms by a factor of e.
const SCROLL_POINTS_PER_E_FOLD: f32 = 350.0;

/// A zoom by `factor` around the pointer, which is at `uv`.
#[derive(Clone, Copy)]
struct Zoom {
    factor: f64,
    uv: DVec2,
}

/// Returns the edits for this frame's drag and zoom on the picture, which fills `rect`.
pub fn drag_and_zoom(ui: &Ui, response: &Response, rect: Rect, scene: &Scene) -> Vec<Action> {
    let drag = uv_from_drag(rect, response.drag_delta());
    let factor = f64::from(ui.input(|input| {
        let scroll_factor = (input.smooth_scroll_delta().y / SCROLL_POINTS_PER_E_FOLD).exp();
        input.zoom_delta() * scroll_factor
    }));
    let zoom = match response.hover_pos() {
        Some(pointer) if factor != 1.0 => Some(Zoom { factor, uv: uv_from_screen(rect, pointer) }),
        _ => None,
    };
    if response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
    if drag == DVec2::ZERO && zoom.is_none() {
        return Vec::new();
    }
    if scene.terrain.overhead
        && let Some(perspective) = Perspective::of(scene, None)
    {
        let on_map = |uv: DVec2| perspective.map_from_picture(uv).unwrap_or(uv);
        let zoom = zoom.map(|zoom| Zoom { uv: on_map(zoom.uv), ..zoom });
        return pan(scene.viewport(), on_map(0.5 + drag) - on_map(DVec2::splat(0.5)), zoom);
    }
    if scene.mode == Mode::Terrain {
        let is_sliding = ui.input(|input| input.modifiers.shift || input.pointer.secondary_down());
        return orbit(&scene.terrain, drag, zoom, is_sliding);
    }
    match Plan::on_screen(scene).values.surface {
        Surface::Plane { viewport, .. } => pan(viewport, drag, zoom),
        Surface::Sphere { chart, .. } => {
            let facing = facing_after_drag(scene.planet.facing, &chart, drag);
            let mut actions = vec![Action::set(keys::planet::FACING, facing)];
            if chart.projection == Projection::Globe
                && let Some(zoom) = zoom
            {
                actions.push(Action::set(keys::planet::ZOOM, ZOOM.clamp(scene.planet.zoom * zoom.factor)));
            }
            actions
        }
    }
}

/// Moves a terrain's camera so that the land follows the drag. The land turns, or it slides if `is_sliding` is true.
fn orbit(terrain: &TerrainSettings, drag: DVec2, zoom: Option<Zoom>, is_sliding: bool) -> Vec<Action> {
    let rounded = |number: f64| (number * 1e4).round() / 1e4;
    let mut actions = Vec::new();
    if let Some(zoom) = zoom {
        actions.push(Action::set(keys::terrain::DISTANCE, DISTANCE.clamp(rounded(terrain.distance / zoom.factor))));
    }
    if is_sliding {
        let look_at = DVec2::from(terrain.look_at)
            - DVec2::from_angle(terrain.heading.to_radians()).rotate(drag) * terrain.distance;
        actions.push(Action::set(keys::terrain::LOOK_AT, look_at.map(rounded).to_array()));
    } else if drag != DVec2::ZERO {
        actions.push(Action::set(
            keys::terrain::HEADING,
            rounded((terrain.heading + 200.0 * drag.x + 180.0).rem_euclid(360.0) - 180.0),
        ));
        actions
            .push(Action::set(keys::terrain::ELEVATION, ELEVATION.clamp(rounded(terrain.elevation + 100.0 * drag.y))));
    }
    actions
}

/// Pans and zooms the view of a flat picture.
fn pan(viewport: Viewport, drag: DVec2, zoom: Option<Zoom>) -> Vec<Action> {
    let mut span = viewport.extent.x;
    let mut center = viewport.center - drag * viewport.extent;
    if let Some(Zoom { factor, uv }) = zoom {
        span = SPAN.clamp(span / factor);
        // The center shifts so that the point under the pointer stays under it.
        center += (uv - 0.5) * viewport.extent * (1.0 - span / viewport.extent.x);
    }
    vec![
        Action::set(keys::view::SPAN, span),
        Action::set(keys::view::CENTER, center.to_array().map(|coordinate| COORDINATE.clamp(coordinate))),
    ]
}

/// Returns the longitude and latitude that a planet faces after a drag. The ground in the middle of the picture follows
/// the drag.
pub fn facing_after_drag([lon, lat]: [f64; 2], chart: &Chart, drag: DVec2) -> [f64; 2] {
    let DVec2 { x: right, y: up } = drag * chart.window.extent;
    let (east, north) = match chart.projection {
        // A degree of longitude is short near a pole. The correction is limited, or the globe would spin wildly there.
        Projection::Globe => (right.to_degrees() / lat.to_radians().cos().max(0.4), up.to_degrees()),
        _ => (180.0 * right, 0.0),
    };
    [Place::new(lon, lat).turned(-east).lon, (lat - north).clamp(-90.0, 90.0)]
}
