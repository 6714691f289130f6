//! The sidebar's Layers section.

use egui::{Align, Button, Layout, Popup, Ui, vec2};
use noisefield_engine::{
    model::stack::{LayerId, MAX_LAYERS},
    scene::Scene,
    work::jobs::Jobs,
};

use super::{
    list::LayerList,
    properties::Properties,
    recipes::{BY_PURPOSE, PLAIN},
};
use crate::app::{
    actions::{action::Action, layer_edit::LayerEdit},
    document::layer_edits::Selection,
    widgets::{form::Form, icons::Icon, primary_button},
};

#[derive(Default)]
pub struct LayersPanel {
    list: LayerList,
    properties: Properties,
    /// The id of the layer that was selected in the previous frame.
    previous_layer_id: LayerId,
}

impl LayersPanel {
    /// Shows the section. It opens when a layer is selected from elsewhere, and clears the selection when it is closed.
    pub fn show(&mut self, form: &mut Form, selection: Selection, jobs: &Jobs) {
        let must_open = selection.layer_id != self.previous_layer_id && selection.layer_id != LayerId::NOISE;
        self.previous_layer_id = selection.layer_id;
        let is_open = form.section_that_opens("Layers", must_open, |form| {
            form.actions.extend(toolbar(form.ui, form.scene, selection));
            form.actions.extend(self.list.show(form.ui, form.scene, selection.layer_id, jobs));
            self.properties.show(form, selection.layer_id, jobs);
        });
        if !is_open && selection != Selection::default() {
            form.actions
                .extend([LayerEdit::Select(LayerId::NOISE), LayerEdit::ShowAlone(false)].map(Action::EditLayers));
        }
    }
}

/// Shows the Add button, and the buttons that act on the selected layer.
fn toolbar(ui: &mut Ui, scene: &Scene, Selection { layer_id, is_alone }: Selection) -> Vec<Action> {
    let layer_count = scene.layers.len();
    // The scene's own noise is no item of `[[layers]]`, and can't be deleted, copied or moved.
    let is_item = layer_id != LayerId::NOISE;
    let mut actions = Vec::new();
    ui.horizontal(|ui| {
        let add = ui.add_enabled(layer_count < MAX_LAYERS, primary_button("Add").min_size(vec2(64.0, 0.0)));
        let add = add.on_disabled_hover_text(format!("A scene can have {MAX_LAYERS} layers"));
        Popup::menu(&add).show(|ui| actions.extend(add_menu(ui)));
        if layer_count == 0 {
            ui.weak("Shapes, text, photos or noise");
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (icon, name, edit, is_enabled) in [
                (Icon::Bin, "Delete the layer", LayerEdit::Delete, is_item),
                (Icon::Copy, "Duplicate the layer", LayerEdit::Copy, is_item && layer_count < MAX_LAYERS),
                (Icon::Down, "Move the layer down", LayerEdit::Lower, layer_id > LayerId::of_item(0)),
                (Icon::Up, "Move the layer up", LayerEdit::Raise, is_item && layer_id < scene.top_layer_id()),
            ] {
                let button = ui.add_enabled_ui(is_enabled, |ui| icon.button(ui, name)).inner;
                if button.on_hover_text(name).clicked() {
                    actions.push(Action::EditLayers(edit));
                }
            }
            let alone =
                ui.add(Button::selectable(is_alone, "Alone")).on_hover_text("Show only the selected layer, in grays");
            if alone.clicked() {
                actions.push(Action::EditLayers(LayerEdit::ShowAlone(!is_alone)));
            }
        });
    });
    actions
}

fn add_menu(ui: &mut Ui) -> Vec<Action> {
    ui.set_max_width(200.0);
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut actions = Vec::new();
    let mut entry = |ui: &mut Ui, name: &str, help: &str, action| {
        if ui.button(name).on_hover_text(help).clicked() {
            actions.push(action);
            ui.close();
        }
    };
    for (recipe, name, help) in BY_PURPOSE {
        entry(ui, name, help, Action::EditLayers(LayerEdit::Add(recipe)));
    }
    entry(ui, "Photo or drawing…", "You can also drop or paste one", Action::AskForArtwork(None));
    ui.separator();
    for (recipe, name, help) in PLAIN {
        entry(ui, name, help, Action::EditLayers(LayerEdit::Add(recipe)));
    }
    actions
}
