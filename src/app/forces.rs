//! The sidebar's Forces section, and the forces' handles on the canvas.

use std::f64::consts::TAU;

use egui::{Align, Button, CursorIcon, Layout, Sense, Ui, vec2};
use glam::DVec2;

use super::{
    action::Action,
    live_view::Placement,
    widgets::{
        form::Form,
        icons::Icon,
        marks::{self, Tone, on_screen, screen_from_uv, uv_from_screen},
        projector::{Projector, snapped_angle},
    },
};
use crate::{
    flow::{Force, ForceKind, MAX_FORCES},
    hash::even_point,
    scene::{Mode, Scene},
};

/// The length of a wind's arrow, in canvas units.
const ARROW: f64 = 80.0;

#[derive(Default)]
pub struct ForcesPanel {
    /// Past the last force, it stands for that one.
    selected: usize,
    is_open: bool,
}

fn name(number: usize, force: &Force) -> String {
    format!("{} {}", force.kind.label(), number + 1)
}

fn has_forces(scene: &Scene) -> bool {
    scene.mode == Mode::Flow && scene.flow.follows_field()
}

impl ForcesPanel {
    pub fn show(&mut self, form: &mut Form) {
        self.is_open = has_forces(form.scene)
            && form.section_that_opens("Forces", false, |form| {
                self.toolbar(form);
                self.controls(form);
            });
    }

    fn add(&mut self, kind: ForceKind, at: [f64; 2]) -> Action {
        self.selected = MAX_FORCES;
        let radius = if kind == ForceKind::Wind { 150.0 } else { 220.0 };
        Action::AddForce(Force {
            kind,
            at: at.map(|part| (part * 1000.0).round() / 1000.0),
            radius,
            ..Force::default()
        })
    }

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
                    // Each lands clear of the ones before it.
                    let [x, y, _] = even_point(count).map(|fraction| 0.2 + 0.6 * fraction);
                    form.actions.push(self.add(kind, [x, y]));
                }
            }
        });
    }

    fn controls(&mut self, form: &mut Form) {
        let forces = &form.scene.forces;
        let Some(last) = forces.len().checked_sub(1) else { return };
        let selected = self.selected.min(last);
        form.ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let bin = Icon::Bin.button(ui, "Delete the force").on_hover_text("Delete the force");
                form.actions.extend(bin.clicked().then_some(Action::DeleteForce(selected)));
                ui.with_layout(Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
                    for (number, force) in forces.iter().enumerate() {
                        if ui.add(Button::selectable(number == selected, name(number, force))).clicked() {
                            self.selected = number;
                        }
                    }
                });
            });
        });
        for key in ["strength", "radius", "angle", "at"] {
            form.control_if(
                key != "angle" || forces[selected].kind == ForceKind::Wind,
                &format!("forces.{selected}.{key}"),
            );
        }
    }

    /// They show while the section is open.
    pub fn handles(&mut self, ui: &Ui, Placement { rect, response }: &Placement, scene: &Scene) -> Vec<Action> {
        let mut actions = Vec::new();
        if !self.is_open || !has_forces(scene) {
            return actions;
        }
        if let Some((kind, pointer)) = response.dnd_release_payload::<ForceKind>().zip(ui.ctx().pointer_latest_pos()) {
            actions.push(self.add(*kind, uv_from_screen(*rect, pointer).into()));
        }
        let projector = Projector::new(*rect, scene);
        for (number, force) in scene.forces.iter().enumerate() {
            let middle = DVec2::from(force.at) * projector.extent;
            let key = |name: &str| format!("forces.{number}.{name}");
            let center = rect.clamp(screen_from_uv(*rect, force.at.into()));
            let heading = DVec2::from_angle(force.angle.to_radians());
            if force.kind == ForceKind::Wind {
                let reach = on_screen(heading * ARROW / projector.extent.x) * rect.width();
                Tone::ON_PICTURE.arrow(&ui.painter_at(*rect), center, reach * 0.9, 2.5);
            }
            if number == self.selected.min(scene.forces.len() - 1) {
                let edge = show_reach(ui, &projector, force, middle, heading);
                if let Some([_, to]) = projector.handle(ui, "Resize the force", edge, CursorIcon::Grab) {
                    let radius = if force.kind == ForceKind::Wind {
                        heading.perp_dot(to - middle).abs()
                    } else {
                        to.distance(middle)
                    };
                    actions.push(Action::set(&key("radius"), radius.round().max(10.0)));
                }
                if force.kind == ForceKind::Wind
                    && let Some([_, to]) =
                        projector.handle(ui, "Turn the wind", middle + ARROW * heading, CursorIcon::Grab)
                {
                    actions.push(Action::set(&key("angle"), snapped_angle(to - middle)));
                }
            }
            if let Some(drag) = projector.handle(ui, &format!("Move {}", name(number, force)), middle, CursorIcon::Move)
            {
                self.selected = number;
                actions.push(Action::set(&key("at"), projector.moved(middle, drag)));
            }
            marks::handle_name(&ui.painter_at(*rect), center, &name(number, force));
        }
        actions
    }
}

/// Draws a wind's two sides, or another force's circle. Gives a place on them.
fn show_reach(ui: &Ui, projector: &Projector, force: &Force, middle: DVec2, heading: DVec2) -> DVec2 {
    if force.kind != ForceKind::Wind {
        projector.curve(ui, |fraction| middle + force.radius * DVec2::from_angle(TAU * fraction));
        return middle + force.radius * DVec2::X;
    }
    let aside = heading.perp() * force.radius;
    for side in [aside, -aside] {
        projector.curve(ui, |fraction| middle + side + heading * (2.0 * fraction - 1.0) * projector.extent.length());
    }
    middle + aside
}
