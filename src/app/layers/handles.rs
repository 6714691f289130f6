//! The handles that move, resize and turn the selected layer on the canvas.

use egui::{CursorIcon, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo};
use glam::{DVec2, dvec2};

use crate::{
    app::{
        action::Action,
        widgets::marks::{self, screen_from_uv, uv_from_screen},
    },
    plan::{Plan, Surface},
    planet::Place,
    scene::Scene,
    stack::{Layer, PLACE, SIZE},
};

const CORNERS: [(&str, DVec2); 4] = [
    ("top left", dvec2(-1.0, -1.0)),
    ("top right", dvec2(1.0, -1.0)),
    ("bottom right", dvec2(1.0, 1.0)),
    ("bottom left", dvec2(-1.0, 1.0)),
];
/// How far the handle that turns stands above the top edge, in canvas units.
const STALK: f64 = 28.0;
/// An angle this near to a multiple of 45 degrees takes that.
const SNAP: f64 = 2.5;

/// Between the screen and the canvas, which on a planet is its map.
struct Projector {
    rect: Rect,
    surface: Surface,
    extent: DVec2,
}

impl Projector {
    fn uv_from_canvas(&self, canvas_pos: DVec2) -> Option<DVec2> {
        let uv = canvas_pos / self.extent;
        let Some(chart) = self.surface.chart() else { return Some(uv) };
        chart.uv_from_place(Place::new(0.0, (90.0 - 180.0 * uv.y).clamp(-90.0, 90.0)).turned(360.0 * uv.x - 180.0))
    }

    fn canvas_from_screen(&self, screen_pos: Pos2) -> Option<DVec2> {
        let uv = uv_from_screen(self.rect, screen_pos);
        let Some(chart) = self.surface.chart() else { return Some(uv * self.extent) };
        let Place { lon, lat } = chart.place_from_uv(uv)?;
        Some(dvec2(0.5 + lon / 360.0, 0.5 - lat / 180.0) * self.extent)
    }

    /// The short way, round a planet.
    fn offset(&self, from: DVec2, to: DVec2) -> DVec2 {
        let offset = to - from;
        let turns = if self.surface.chart().is_some() { (offset.x / self.extent.x).round() } else { 0.0 };
        offset - DVec2::X * turns * self.extent.x
    }

    /// One that lies beyond the picture waits at its edge. Gives the pointer's last place and its new one.
    fn handle(&self, ui: &Ui, name: &str, canvas_pos: DVec2, cursor: CursorIcon) -> Option<[DVec2; 2]> {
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

pub fn show(ui: &Ui, rect: Rect, scene: &Scene, place: usize) -> Option<Action> {
    let &Layer { at, size, angle, .. } = scene.layer(place).filter(|layer| layer.kind.lies_on_canvas())?;
    let projector = Projector { rect, surface: Plan::on_screen(scene).values.surface, extent: scene.canvas_extent() };
    let middle = DVec2::from(at) * projector.extent;
    let half = DVec2::from(size) / 2.0;
    let turn = DVec2::from_angle(angle.to_radians());
    let canvas_from_own = |own: DVec2| middle + turn.rotate(own);
    let stalk = [0.0, STALK].map(|length| canvas_from_own(dvec2(0.0, -half.y - length)));

    let sides = (0..4).map(|side| [side, (side + 1) % 4].map(|corner| canvas_from_own(CORNERS[corner].1 * half)));
    for [from, to] in sides.chain([stalk]) {
        let uvs = (0..=24).map(|step| projector.uv_from_canvas(from.lerp(to, f64::from(step) / 24.0)));
        marks::broken_line(&ui.painter_at(rect), rect, uvs, 1.0);
    }

    let set = |name: &str, numbers: DVec2, decimals: i32| {
        Action::set(
            &format!("layers.{}.{name}", place - 1),
            ((numbers * 10f64.powi(decimals)).round() / 10f64.powi(decimals)).to_array(),
        )
    };
    let mut action = None;
    for (name, corner) in CORNERS {
        let cursor = if corner.x == corner.y { CursorIcon::ResizeNwSe } else { CursorIcon::ResizeNeSw };
        if let Some([from, to]) =
            projector.handle(ui, &format!("Resize by the {name}"), canvas_from_own(corner * half), cursor)
        {
            let growth = dvec2(turn.x, -turn.y).rotate(projector.offset(from, to)) * corner;
            action = Some(set("size", (2.0 * (half + growth)).map(|side| SIZE.clamp(side.max(1.0))), 1));
        }
    }
    if let Some([_, to]) = projector.handle(ui, "Turn the layer", stalk[1], CursorIcon::Grab) {
        let degrees = projector.offset(middle, to).perp().to_angle().to_degrees();
        let snapped = 45.0 * (degrees / 45.0).round();
        let angle = if (degrees - snapped).abs() < SNAP { snapped } else { degrees.round() };
        action = Some(Action::set(&format!("layers.{}.angle", place - 1), angle + 0.0));
    }
    if let Some([from, to]) = projector.handle(ui, "Move the layer", middle, CursorIcon::Move) {
        action = Some(set(
            "at",
            ((middle + projector.offset(from, to)) / projector.extent).map(|part| PLACE.clamp(part)),
            4,
        ));
    }
    action
}
