//! The pen, which draws and edits the curve of the selected layer on the picture.
//!
//! It has no mode of its own. While an open curve is selected, a click adds a point to it.

use egui::{Align2, CursorIcon, Key, Pos2, Ui};
use noisefield_engine::{
    model::stack::{Fit, Kind, Layer, LayerId},
    scene::{Mode, Scene, keys},
    values::media::{MAX_PEN_POINTS, PenCurve},
};

use super::survey;
use crate::app::{
    actions::{
        action::Action,
        layer_edit::{LayerEdit, Selected},
    },
    canvas::live_view::Placement,
    widgets::{marks, projector::Projector},
};

/// The width of a curve that the pen starts, in canvas units.
pub const LINE_WIDTH: f64 = 16.0;
/// The distance within which a click hits a point or the curve, in points of the screen.
const REACH: f32 = 11.0;
/// The number of straight pieces in which the curve between two points is shown.
const PIECES: u32 = 16;

/// Returns a layer's curve, if the pen can edit it.
pub fn curve_of(layer: &Layer) -> Option<PenCurve> {
    if layer.kind == Kind::Path && layer.fit == Fit::Canvas { PenCurve::of(&layer.path) } else { None }
}

/// Returns the edits that give a layer a changed curve. A curve that is closed becomes a shape, and an opened one a line.
pub fn edits(layer_id: LayerId, layer: &Layer, curve: &PenCurve) -> Vec<Action> {
    let mut actions = Vec::from_iter(curve.outline().map(|path| Action::set(&layer_id.key(keys::layers::PATH), path)));
    if curve_of(layer).is_some_and(|old| old.is_closed != curve.is_closed) {
        let stroke = if curve.is_closed { 0.0 } else { LINE_WIDTH.max(layer.stroke) };
        actions.push(Action::set(&layer_id.key(keys::layers::STROKE), stroke));
    }
    actions
}

/// Shows a layer's curve and its points over the picture, and returns the edits that the user asks for.
pub fn show(ui: &Ui, placement: &Placement, scene: &Scene, layer_id: LayerId) -> Vec<Action> {
    let Some((layer, mut curve)) = scene.layer(layer_id).and_then(|layer| Some((layer, curve_of(layer)?))) else {
        return Vec::new();
    };
    // In perspective a point has to lie on the ground, or it would not be where it was clicked.
    let ground = (scene.mode == Mode::Terrain && !scene.terrain.overhead).then(|| survey::rough_ground(scene));
    let projector = Projector::over_ground(placement.rect, scene, ground.as_deref());
    let before = curve.clone();
    for segment in 0..curve.segment_count() {
        projector.line(ui, (0..=PIECES).map(|piece| curve.at(segment, f64::from(piece) / f64::from(PIECES))));
    }
    let mut removed = None;
    let mut closes = false;
    for (index, point) in curve.points.iter_mut().enumerate() {
        let name = format!("Point {}", index + 1);
        if let Some([from, to]) = projector.handle(ui, &name, *point, CursorIcon::PointingHand) {
            *point += projector.offset(from, to);
        }
        let Some(response) = Projector::response_of(ui, &name) else { continue };
        if response.double_clicked() || response.secondary_clicked() || response.long_touched() {
            removed = Some(index);
        }
        closes |= index == 0 && response.clicked();
    }
    paint_hint(ui, placement, &before);

    let mut is_finished = ui.input(|input| input.key_pressed(Key::Enter)) && !ui.ctx().egui_wants_keyboard_input();
    if let Some(index) = removed {
        curve.points.remove(index);
    } else if closes {
        curve.is_closed = true;
    } else if placement.response.clicked()
        && let Some(pointer) = placement.response.interact_pointer_pos()
    {
        is_finished |= !add_point(&mut curve, &projector, pointer);
    }
    curve.is_closed &= curve.points.len() >= 3;
    if is_finished {
        return vec![Action::EditLayers(LayerEdit::Select(Selected::Nothing))];
    }
    if curve == before { Vec::new() } else { edits(layer_id, layer, &curve) }
}

/// Adds a point where the user has clicked: on the curve, or else at its open end. Returns `false` if the click is
/// beside a closed curve, and so is not for the pen.
fn add_point(curve: &mut PenCurve, projector: &Projector, pointer: Pos2) -> bool {
    const TRIES: u32 = 4 * PIECES;
    let places = (0..curve.segment_count())
        .flat_map(|segment| (1..TRIES).map(move |step| (segment, f64::from(step) / f64::from(TRIES))));
    let distances = places.filter_map(|(segment, fraction)| {
        let position = curve.at(segment, fraction);
        Some((projector.screen_from_canvas(position)?.distance(pointer), segment, position))
    });
    let on_curve = distances.filter(|(distance, ..)| *distance < REACH).min_by(|a, b| a.0.total_cmp(&b.0));
    if on_curve.is_none() && curve.is_closed {
        return false;
    }
    if curve.points.len() >= MAX_PEN_POINTS {
        return true;
    }
    if let Some((_, segment, position)) = on_curve {
        curve.points.insert(segment + 1, position);
    } else if let Some(clicked) = projector.canvas_from_screen(pointer) {
        curve.points.push(curve.points.last().map_or(clicked, |&last| last + projector.offset(last, clicked)));
    }
    true
}

fn paint_hint(ui: &Ui, placement: &Placement, curve: &PenCurve) {
    let hint = match curve.points.len() {
        MAX_PEN_POINTS.. => "A curve can have no more points",
        _ if curve.is_closed => "Click the curve to add a point. Double-click one to remove it.",
        0..3 => "Click to add points",
        _ => "Click the first point to close it, or press Enter",
    };
    let anchor = placement.rect.center_top() + egui::vec2(0.0, 8.0);
    marks::label(&ui.painter_at(placement.rect), anchor, Align2::CENTER_TOP, hint, 12.0);
}
