//! The handles that move, resize and turn the selected layer on the canvas.

use egui::{CursorIcon, Rect, Ui};
use glam::{DVec2, dvec2};

use crate::{
    app::{
        action::Action,
        widgets::projector::{Projector, snapped_angle},
    },
    scene::Scene,
    stack::{Layer, SIZE},
};

const CORNERS: [(&str, DVec2); 4] = [
    ("top left", dvec2(-1.0, -1.0)),
    ("top right", dvec2(1.0, -1.0)),
    ("bottom right", dvec2(1.0, 1.0)),
    ("bottom left", dvec2(-1.0, 1.0)),
];
/// How far the handle that turns stands above the top edge, in canvas units.
const STALK: f64 = 28.0;

pub fn show(ui: &Ui, rect: Rect, scene: &Scene, place: usize) -> Option<Action> {
    let &Layer { at, size, angle, .. } = scene.layer(place).filter(|layer| layer.kind.lies_on_canvas())?;
    let projector = Projector::new(rect, scene);
    let middle = DVec2::from(at) * projector.extent;
    let half = DVec2::from(size) / 2.0;
    let turn = DVec2::from_angle(angle.to_radians());
    let canvas_from_own = |own: DVec2| middle + turn.rotate(own);
    let stalk = [0.0, STALK].map(|length| canvas_from_own(dvec2(0.0, -half.y - length)));

    let sides = (0..4).map(|side| [side, (side + 1) % 4].map(|corner| canvas_from_own(CORNERS[corner].1 * half)));
    for [from, to] in sides.chain([stalk]) {
        projector.curve(ui, |fraction| from.lerp(to, fraction));
    }

    let key = |name: &str| format!("layers.{}.{name}", place - 1);
    let mut action = None;
    for (name, corner) in CORNERS {
        let cursor = if corner.x == corner.y { CursorIcon::ResizeNwSe } else { CursorIcon::ResizeNeSw };
        if let Some([from, to]) =
            projector.handle(ui, &format!("Resize by the {name}"), canvas_from_own(corner * half), cursor)
        {
            let growth = dvec2(turn.x, -turn.y).rotate(projector.offset(from, to)) * corner;
            let size = (2.0 * (half + growth)).map(|side| (SIZE.clamp(side.max(1.0)) * 10.0).round() / 10.0);
            action = Some(Action::set(&key("size"), size.to_array()));
        }
    }
    if let Some([_, to]) = projector.handle(ui, "Turn the layer", stalk[1], CursorIcon::Grab) {
        action = Some(Action::set(&key("angle"), snapped_angle(projector.offset(middle, to).perp())));
    }
    if let Some(drag) = projector.handle(ui, "Move the layer", middle, CursorIcon::Move) {
        action = Some(Action::set(&key("at"), projector.moved(middle, drag)));
    }
    action
}
