//! Draws the sidebar's Forces section, and the handles that edit the forces on the canvas.

use std::f64::consts::TAU;

use egui::{Align, Button, CursorIcon, Layout, Sense, Ui, vec2};
use glam::DVec2;
use noisefield_engine::{
    base::hash::even_point,
    model::flow::{Force, ForceKind, MAX_FORCES},
    scene::{Mode, Scene, keys},
};

use crate::app::{
    actions::action::Action,
    canvas::live_view::Placement,
    widgets::{
        form::Form,
        icons::Icon,
        marks::{self, Tone, on_screen, screen_from_uv, uv_from_screen},
        projector::{Projector, snapped_angle},
    },
};

/// The length of a wind's arrow, in canvas units.
const ARROW_LENGTH: f64 = 80.0;

/// The state of the Forces section.
#[derive(Default)]
pub struct ForcesPanel {
    /// The index of the selected force. An index past the end selects the last force.
    selected: usize,
    is_open: bool,
}

/// Returns the name of a force, such as "Vortex 2".
fn force_name(index: usize, force: &Force) -> String {
    format!("{} {}", force.kind.label(), index + 1)
}

fn supports_forces(scene: &Scene) -> bool {
    scene.mode == Mode::Flow && scene.flow.follows_field()
}

impl ForcesPanel {
    pub fn show(&mut self, form: &mut Form) {
        self.is_open = supports_forces(form.scene)
            && form.section_that_opens("Forces", false, |form| {
                self.toolbar(form);
                self.controls(form);
            });
    }

    /// Returns the action that adds a force at the uv position `at`, and selects the new force.
    fn add(&mut self, kind: ForceKind, at: [f64; 2]) -> Action {
        // The new force will be the last one, which any index past the end selects.
        self.selected = MAX_FORCES;
        let radius = if kind == ForceKind::Wind { 150.0 } else { 220.0 };
        Action::AddForce(Force {
            kind,
            at: at.map(|coordinate| (coordinate * 1000.0).round() / 1000.0),
            radius,
            ..Force::default()
        })
    }

    /// Draws one button for each kind of force. A button can be clicked, or dragged onto the picture.
    fn toolbar(&mut self, form: &mut Form) {
        let count = form.scene.forces.len();
        form.ui.horizontal(|ui| {
            let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
            for &kind in ForceKind::ALL {
                let button = Button::new(format!("+ {}", kind.label()))
                    .sense(Sense::click_and_drag())
                    .min_size(vec2(width, 0.0));
                let button =
                    ui.add_enabled(count < MAX_FORCES, button).on_hover_text("Click it, or drag it onto the picture");
                button.dnd_set_drag_payload(kind);
                if button.clicked() {
                    // Positions come from an evenly spread sequence, so that a new force does not cover an earlier one.
                    let [x, y, _] = even_point(count).map(|fraction| 0.2 + 0.6 * fraction);
                    form.actions.push(self.add(kind, [x, y]));
                }
            }
        });
    }

    /// Draws the list of forces, and the controls of the selected force.
    fn controls(&mut self, form: &mut Form) {
        let forces = &form.scene.forces;
        let Some(last) = forces.len().checked_sub(1) else { return };
        let selected = self.selected.min(last);
        form.ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let delete_button = Icon::Bin.button(ui, "Delete the force").on_hover_text("Delete the force");
                if delete_button.clicked() {
                    form.actions.push(Action::DeleteForce(selected));
                }
                ui.with_layout(Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
                    for (index, force) in forces.iter().enumerate() {
                        if ui.add(Button::selectable(index == selected, force_name(index, force))).clicked() {
                            self.selected = index;
                        }
                    }
                });
            });
        });
        form.control(&keys::forces::STRENGTH.at(selected));
        form.control(&keys::forces::RADIUS.at(selected));
        form.control_if(forces[selected].kind == ForceKind::Wind, &keys::forces::ANGLE.at(selected));
        form.control(&keys::forces::AT.at(selected));
    }

    /// Draws the forces' handles on the picture while the section is open, and returns the edits made with them.
    pub fn handles(&mut self, ui: &Ui, Placement { rect, response, .. }: &Placement, scene: &Scene) -> Vec<Action> {
        let mut actions = Vec::new();
        if !self.is_open || !supports_forces(scene) {
            return actions;
        }
        if let Some((kind, pointer)) = response.dnd_release_payload::<ForceKind>().zip(ui.ctx().pointer_latest_pos()) {
            actions.push(self.add(*kind, uv_from_screen(*rect, pointer).into()));
        }
        let projector = Projector::new(*rect, scene);
        for (index, force) in scene.forces.iter().enumerate() {
            let canvas_pos = DVec2::from(force.at) * projector.extent;
            let screen_pos = rect.clamp(screen_from_uv(*rect, force.at.into()));
            let heading = DVec2::from_angle(force.angle.to_radians());
            if force.kind == ForceKind::Wind {
                let arrow = on_screen(heading * ARROW_LENGTH / projector.extent.x) * rect.width();
                Tone::ON_PICTURE.arrow(&ui.painter_at(*rect), screen_pos, arrow * 0.9, 2.5);
            }
            if index == self.selected.min(scene.forces.len() - 1) {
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
            if let Some(drag) =
                projector.handle(ui, &format!("Move {}", force_name(index, force)), canvas_pos, CursorIcon::Move)
            {
                self.selected = index;
                actions.push(Action::set(&keys::forces::AT.at(index), projector.moved(canvas_pos, drag)));
            }
            marks::handle_name(&ui.painter_at(*rect), screen_pos, &force_name(index, force));
        }
        actions
    }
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
