//! Dragging and zooming the picture. They are edits like any other.

use egui::{CursorIcon, Rect, Response, Ui};

use crate::{
    app::widgets::marks::uv_from_screen,
    planet::{Place, Projection, ZOOM},
    scene::{Mode, Scene},
    view::{COORDINATE, SPAN},
};

/// The wheel's points that zoom by a factor of e.
const WHEEL_POINTS: f32 = 350.0;

pub fn steer(ui: &Ui, response: &Response, rect: Rect, scene: &mut Scene) {
    let drag = response.drag_delta() / rect.size();
    let drag = [drag.x, drag.y].map(f64::from);
    let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / WHEEL_POINTS).exp());
    let zoom_at = response.hover_pos().filter(|_| zoom != 1.0).map(|pointer| uv_from_screen(rect, pointer));
    if response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }

    if scene.mode() == Mode::Planet {
        turn_planet(scene, drag);
        if zoom_at.is_some() && scene.planet.projection == Projection::Globe {
            scene.planet.zoom = ZOOM.clamp(scene.planet.zoom * f64::from(zoom));
        }
        return;
    }
    let before = scene.viewport();
    let mut shift = [0, 1].map(|axis| -drag[axis] * before.extent[axis]);
    if let Some(uv) = zoom_at {
        scene.view.span = SPAN.clamp(scene.view.span / f64::from(zoom));
        // The point under the pointer stays there.
        let was = before.plane_from_uv(uv);
        let is = scene.viewport().plane_from_uv(uv);
        shift = [0, 1].map(|axis| shift[axis] + was[axis] - is[axis]);
    }
    scene.view.center = [0, 1].map(|axis| COORDINATE.clamp(scene.view.center[axis] + shift[axis]));
}

/// The ground in the middle of the picture follows a drag, which is in fraction of the picture.
pub fn turn_planet(scene: &mut Scene, drag: [f64; 2]) {
    let window = scene.chart().window;
    let [lon, lat] = scene.planet.facing;
    let [right, up] = [0, 1].map(|axis| drag[axis] * window.extent[axis]);
    let (east, north) = match scene.planet.projection {
        // Near a pole a degree of longitude is short, but following it fully would whirl.
        Projection::Globe => (right.to_degrees() / lat.to_radians().cos().max(0.4), up.to_degrees()),
        _ => (180.0 * right, 0.0),
    };
    scene.planet.facing = [Place::new(lon, lat).turned(-east).lon, (lat - north).clamp(-90.0, 90.0)];
}
