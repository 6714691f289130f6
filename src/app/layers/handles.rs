//! The handles that move, resize and rotate the selected layer on the canvas.

use egui::{CursorIcon, Rect, Ui};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    model::stack::{Layer, LayerId, SIZE},
    scene::{Scene, keys},
};

use crate::app::{
    actions::action::Action,
    widgets::projector::{Projector, snapped_angle},
};

/// The name of each corner, and its direction from the layer's center.
const CORNERS: [(&str, DVec2); 4] = [
    ("top left", dvec2(-1.0, -1.0)),
    ("top right", dvec2(1.0, -1.0)),
    ("bottom right", dvec2(1.0, 1.0)),
    ("bottom left", dvec2(-1.0, 1.0)),
];
/// The distance from the layer's top edge to the handle that rotates it, in canvas units.
const STALK_LENGTH: f64 = 28.0;

/// Shows a layer's outline and handles over the picture in `rect`. Returns the edit that a drag asks for.
pub fn show(ui: &Ui, rect: Rect, scene: &Scene, layer_id: LayerId) -> Option<Action> {
    let &Layer { at, size, angle, .. } = scene.layer(layer_id).filter(|layer| layer.has_frame())?;
    let projector = Projector::new(rect, scene);
    let center = DVec2::from(at) * projector.extent;
    let half_size = DVec2::from(size) / 2.0;
    let rotation = DVec2::from_angle(angle.to_radians());
    let canvas_from_layer = |layer_pos: DVec2| center + rotation.rotate(layer_pos);
    let stalk = [0.0, STALK_LENGTH].map(|length| canvas_from_layer(dvec2(0.0, -half_size.y - length)));

    let sides =
        (0..4).map(|side| [side, (side + 1) % 4].map(|corner| canvas_from_layer(CORNERS[corner].1 * half_size)));
    for [from, to] in sides.chain([stalk]) {
        projector.curve(ui, |fraction| from.lerp(to, fraction));
    }

    let mut action = None;
    for (name, corner) in CORNERS {
        let cursor = if corner.x == corner.y { CursorIcon::ResizeNwSe } else { CursorIcon::ResizeNeSw };
        if let Some([from, to]) =
            projector.handle(ui, &format!("Resize by the {name}"), canvas_from_layer(corner * half_size), cursor)
        {
            let inverse_rotation = dvec2(rotation.x, -rotation.y);
            let growth = inverse_rotation.rotate(projector.offset(from, to)) * corner;
            let size = (2.0 * (half_size + growth)).map(|side| (SIZE.clamp(side.max(1.0)) * 10.0).round() / 10.0);
            action = Some(Action::set(&layer_id.key(keys::layers::SIZE), size.to_array()));
        }
    }
    if let Some([_, to]) = projector.handle(ui, "Turn the layer", stalk[1], CursorIcon::Grab) {
        action =
            Some(Action::set(&layer_id.key(keys::layers::ANGLE), snapped_angle(projector.offset(center, to).perp())));
    }
    if let Some(drag) = projector.handle(ui, "Move the layer", center, CursorIcon::Move) {
        action = Some(Action::set(&layer_id.key(keys::layers::AT), projector.moved(center, drag)));
    }
    action
}
