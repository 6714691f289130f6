//! The buttons that add forces, the controls of one force, and the handles that edit the forces on the picture.

use std::f64::consts::TAU;

use egui::{Button, CursorIcon, Pos2, Rect, Sense, Ui, vec2};
use glam::DVec2;
use noisefield_engine::{
    base::hash::even_point,
    model::flow::{Force, ForceKind, MAX_FORCES},
    scene::{Scene, keys},
};

use crate::app::{
    actions::{
        action::Action,
        layer_edit::{LayerEdit, Selected},
    },
    canvas::live_view::Placement,
    widgets::{
        form::Form,
        marks::{self, Tone, on_screen, screen_from_uv, uv_from_screen},
        projector::{Projector, snapped_angle},
    },
};

/// The length of a wind's arrow, in canvas units.
const ARROW_LENGTH: f64 = 80.0;
/// The distance from a force's mark within which a click selects the force, in points.
const CLICK_RADIUS: f32 = 18.0;

/// Returns the name of a force, such as "Vortex 2".
pub fn force_name(scene: &Scene, index: usize) -> String {
    scene.item_label(&keys::forces::KIND.at(index)).unwrap_or_default()
}

/// Returns the action that adds a force at the uv position `at`.
fn add_at(kind: ForceKind, at: [f64; 2]) -> Action {
    let radius = if kind == ForceKind::Wind { 150.0 } else { 220.0 };
    let at = at.map(|coordinate| (coordinate * 1000.0).round() / 1000.0);
    Action::EditLayers(LayerEdit::AddForce(Force { kind, at, radius, ..Force::default() }))
}

pub fn has_room(scene: &Scene) -> bool {
    scene.takes_forces() && scene.forces.len() < MAX_FORCES
}

/// Returns the action that adds a force to `count` others. Positions come from an evenly spread sequence, so that it
/// covers none of them.
pub fn add(count: usize, kind: ForceKind) -> Action {
    let [x, y, _] = even_point(count).map(|fraction| 0.2 + 0.6 * fraction);
    add_at(kind, [x, y])
}

/// Draws one button for each kind of force. A button can be clicked, or dragged onto the picture.
pub fn buttons(form: &mut Form) {
    form.ui.horizontal(|ui| {
        let width = ((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0).floor();
        ui.spacing_mut().button_padding.x = 2.0;
        for &kind in ForceKind::ALL {
            let button =
                Button::new(format!("+ {}", kind.label())).sense(Sense::click_and_drag()).min_size(vec2(width, 0.0));
            let button = ui.add_enabled(has_room(form.scene), button);
            button.dnd_set_drag_payload(kind);
            if button.on_hover_text("Click to add this force to the flow, or drag it onto the picture").clicked() {
                form.actions.push(add(form.scene.forces.len(), kind));
            }
        }
    });
}

pub fn controls(form: &mut Form, index: usize) {
    form.control(&keys::forces::STRENGTH.at(index));
    form.control(&keys::forces::RADIUS.at(index));
    form.control_if(form.scene.forces[index].kind == ForceKind::Wind, &keys::forces::ANGLE.at(index));
    form.control(&keys::forces::AT.at(index));
    form.control(&keys::forces::KIND.at(index));
}

fn mark_position(rect: Rect, force: &Force) -> Pos2 {
    rect.clamp(screen_from_uv(rect, force.at.into()))
}

/// Returns the forces that steer the picture. A view without a flow has none.
pub fn in_use(scene: &Scene) -> &[Force] {
    if scene.has_forces() { &scene.forces } else { &[] }
}

/// Returns the force whose mark lies under a position on the screen. The picture fills `rect`.
pub fn force_at(rect: Rect, scene: &Scene, screen_pos: Pos2) -> Option<Selected> {
    let is_near = |force: &Force| mark_position(rect, force).distance(screen_pos) <= CLICK_RADIUS;
    in_use(scene).iter().rposition(is_near).map(Selected::Force)
}

/// Marks where the forces are, so that they can be clicked while they have no handles.
pub fn paint_marks(ui: &Ui, rect: Rect, scene: &Scene) {
    for force in in_use(scene) {
        marks::dot(&ui.painter_at(rect), mark_position(rect, force), 4.5);
    }
}

/// Returns the action that adds a force, if its button has just been dropped on the picture.
pub fn dropped(ui: &Ui, Placement { rect, response, .. }: &Placement) -> Option<Action> {
    let kind = response.dnd_release_payload::<ForceKind>()?;
    Some(add_at(*kind, uv_from_screen(*rect, ui.ctx().pointer_latest_pos()?).into()))
}

/// Draws the forces' handles on the picture, and returns the edits that were made with them.
pub fn handles(ui: &Ui, rect: Rect, scene: &Scene, selected: Selected) -> Vec<Action> {
    let mut actions = Vec::new();
    if !scene.takes_forces() {
        return actions;
    }
    let projector = Projector::new(rect, scene);
    for (index, force) in scene.forces.iter().enumerate() {
        let name = force_name(scene, index);
        let canvas_pos = DVec2::from(force.at) * projector.extent;
        let screen_pos = mark_position(rect, force);
        let heading = DVec2::from_angle(force.angle.to_radians());
        if force.kind == ForceKind::Wind {
            let arrow = on_screen(heading * ARROW_LENGTH / projector.extent.x) * rect.width();
            Tone::ON_PICTURE.arrow(&ui.painter_at(rect), screen_pos, arrow * 0.9, 2.5);
        }
        if selected == Selected::Force(index) {
            let edge = draw_boundary(ui, &projector, force, canvas_pos, heading);
            if let Some([_, drag_end]) = projector.handle(ui, "Resize the force", edge, CursorIcon::Grab) {
                let radius = if force.kind == ForceKind::Wind {
                    heading.perp_dot(drag_end - canvas_pos).abs()
                } else {
                    drag_end.distance(canvas_pos)
                };
                actions.push(Action::set(&keys::forces::RADIUS.at(index), radius.round().max(10.0)));
            }
            if force.kind == ForceKind::Wind
                && let Some([_, drag_end]) =
                    projector.handle(ui, "Turn the wind", canvas_pos + ARROW_LENGTH * heading, CursorIcon::Grab)
            {
                actions.push(Action::set(&keys::forces::ANGLE.at(index), snapped_angle(drag_end - canvas_pos)));
            }
        }
        let handle_name = format!("Move {name}");
        if let Some(drag) = projector.handle(ui, &handle_name, canvas_pos, CursorIcon::Move) {
            actions.push(Action::set(&keys::forces::AT.at(index), projector.moved(canvas_pos, drag)));
        }
        if Projector::is_pressed(ui, &handle_name) {
            actions.push(Action::EditLayers(LayerEdit::Select(Selected::Force(index))));
        }
        marks::handle_name(&ui.painter_at(rect), screen_pos, &name);
    }
    actions
}

/// Draws the boundary of a force: two lines for a wind, and a circle for any other kind.
///
/// Returns the point on the boundary, in canvas units, at which the resize handle goes.
fn draw_boundary(ui: &Ui, projector: &Projector, force: &Force, canvas_pos: DVec2, heading: DVec2) -> DVec2 {
    if force.kind != ForceKind::Wind {
        projector.curve(ui, |fraction| canvas_pos + force.radius * DVec2::from_angle(TAU * fraction));
        return canvas_pos + force.radius * DVec2::X;
    }
    let side_offset = heading.perp() * force.radius;
    for side in [side_offset, -side_offset] {
        projector
            .curve(ui, |fraction| canvas_pos + side + heading * (2.0 * fraction - 1.0) * projector.extent.length());
    }
    canvas_pos + side_offset
}
