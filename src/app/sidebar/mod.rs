//! The main sliders, and the folded sections below them.

mod flow;
mod main_sliders;
mod sections;
mod terrain;

use egui::{Frame, Margin, ScrollArea, Ui};

use super::{
    action::Action,
    focus,
    forces::ForcesPanel,
    layers::{LayersPanel, edits::Selection},
    screen,
    widgets::form::Form,
};
use crate::{geometry::Size, jobs::Jobs, scene::Scene};

pub struct Sidebar<'a> {
    pub scene: &'a Scene,
    pub selection: Selection,
    pub jobs: &'a Jobs,
    /// Shows the main sliders alone.
    pub is_brief: bool,
    /// The room that the canvas has.
    pub room: Size,
    /// How many octaves are coarser than a pixel.
    pub octaves_shown: usize,
    pub sea_level: Option<f64>,
}

impl Sidebar<'_> {
    pub fn show(&self, ui: &mut Ui, layers: &mut LayersPanel, forces: &mut ForcesPanel) -> Vec<Action> {
        let noise = self.selection.noise(self.scene);
        let margin = Margin { left: 14, right: 14, top: 10, bottom: 4 };
        let main_sliders =
            |ui: &mut Ui| Form::with_sweeps(ui, self.scene, |form| main_sliders::show(form, noise, self.octaves_shown));
        let mut sections = |ui: &mut Ui| {
            Form::with_sweeps(ui, self.scene, |form| {
                layers.show(form, self.selection, self.jobs);
                forces.show(form);
                sections::show(form, noise, self.room, self.sea_level);
            })
        };
        // The main sliders stay in sight, where there is room for more beneath them.
        let scrolls_whole = screen::is_narrow(ui.ctx());
        let mut actions = Vec::new();
        if !scrolls_whole {
            actions = Frame::new().inner_margin(margin).show(ui, main_sliders).inner;
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if scrolls_whole {
                actions = Frame::new().inner_margin(margin).show(ui, main_sliders).inner;
            }
            if !self.is_brief {
                actions.extend(Frame::new().inner_margin(Margin { top: 0, ..margin }).show(ui, &mut sections).inner);
            }
            focus::follow(ui);
        });
        actions
    }
}
