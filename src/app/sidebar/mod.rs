//! Draws the sidebar: the main sliders, and the collapsible sections below them.

mod flow;
pub mod forces;
mod main_sliders;
mod sections;
mod terrain;

use egui::{Frame, Margin, ScrollArea, Ui};
use noisefield_engine::{base::geometry::Size, scene::Scene, work::jobs::Jobs};

use super::{
    actions::action::Action,
    document::layer_edits::Selection,
    layers::LayersPanel,
    widgets::form::Form,
    window::{focus, screen},
};
use forces::ForcesPanel;

/// The state that the sidebar displays.
pub struct Sidebar<'a> {
    pub scene: &'a Scene,
    pub selection: Selection,
    pub jobs: &'a Jobs,
    /// Whether the sections are hidden, as they are while presenting.
    pub shows_only_main_sliders: bool,
    /// The size of the area that is available to the picture, in pixels.
    pub available_size: Size,
    /// The number of octaves of the selected noise that are wider than a pixel.
    pub visible_octaves: usize,
    /// The sea level of the last frame, if it had a sea.
    pub sea_level: Option<f64>,
}

impl Sidebar<'_> {
    pub fn show(&self, ui: &mut Ui, layers: &mut LayersPanel, forces: &mut ForcesPanel) -> Vec<Action> {
        let noise_layer_id = self.selection.noise_layer_id(self.scene);
        let margin = Margin { left: 14, right: 14, top: 10, bottom: 4 };
        let main_sliders = |ui: &mut Ui| {
            Form::with_sweeps(ui, self.scene, |form| main_sliders::show(form, noise_layer_id, self.visible_octaves))
        };
        let mut sections = |ui: &mut Ui| {
            Form::with_sweeps(ui, self.scene, |form| {
                layers.show(form, self.selection, self.jobs);
                forces.show(form);
                sections::show(form, noise_layer_id, self.available_size, self.sea_level);
            })
        };
        // The main sliders stay fixed at the top, except on a narrow screen, which has no space left beneath them.
        let scrolls_main_sliders = screen::is_narrow(ui.ctx());
        let mut actions = Vec::new();
        if !scrolls_main_sliders {
            actions = Frame::new().inner_margin(margin).show(ui, main_sliders).inner;
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if scrolls_main_sliders {
                actions = Frame::new().inner_margin(margin).show(ui, main_sliders).inner;
            }
            if !self.shows_only_main_sliders {
                actions.extend(Frame::new().inner_margin(Margin { top: 0, ..margin }).show(ui, &mut sections).inner);
            }
            focus::scroll_to_focused(ui);
        });
        actions
    }
}
