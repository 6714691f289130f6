//! The sidebar's Layers section.

use egui::{Align, Button, Layout, Popup, Ui, vec2};

use super::{
    edits::Selection,
    list::LayerList,
    properties::Properties,
    recipes::{BY_PURPOSE, PLAIN},
};
use crate::{
    app::{
        action::Action,
        layer_edit::LayerEdit,
        widgets::{form::Form, icons::Icon, primary_button},
    },
    jobs::Jobs,
    scene::Scene,
    stack::MAX_LAYERS,
};

#[derive(Default)]
pub struct LayersPanel {
    list: LayerList,
    properties: Properties,
    last_place: usize,
}

impl LayersPanel {
    /// It opens when a layer is selected from elsewhere, and lets go of that layer when it is folded.
    pub fn show(&mut self, form: &mut Form, selection: Selection, jobs: &Jobs) {
        let must_open =
            std::mem::replace(&mut self.last_place, selection.place) != selection.place && selection.place > 0;
        let is_open = form.section_that_opens("Layers", must_open, |form| {
            form.actions.extend(toolbar(form.ui, form.scene, selection));
            form.actions.extend(self.list.show(form.ui, form.scene, selection.place, jobs));
            self.properties.show(form, selection.place, jobs);
        });
        if !is_open && selection != Selection::default() {
            form.actions.extend([LayerEdit::Select(0), LayerEdit::ShowAlone(false)].map(Action::EditLayers));
        }
    }
}

fn toolbar(ui: &mut Ui, scene: &Scene, Selection { place, is_alone }: Selection) -> Vec<Action> {
    let count = scene.layers.len();
    let mut actions = Vec::new();
    ui.horizontal(|ui| {
        let add = ui.add_enabled(count < MAX_LAYERS, primary_button("Add").min_size(vec2(64.0, 0.0)));
        let add = add.on_disabled_hover_text(format!("A scene can have {MAX_LAYERS} layers"));
        Popup::menu(&add).show(|ui| actions.extend(add_menu(ui)));
        if count == 0 {
            ui.weak("Shapes, text, photos or noise");
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (icon, name, edit, is_possible) in [
                (Icon::Bin, "Delete the layer", LayerEdit::Delete, place > 0),
                (Icon::Copy, "Duplicate the layer", LayerEdit::Copy, place > 0 && count < MAX_LAYERS),
                (Icon::Down, "Move the layer down", LayerEdit::Lower, place > 1),
                (Icon::Up, "Move the layer up", LayerEdit::Raise, (1..count).contains(&place)),
            ] {
                let button = ui.add_enabled_ui(is_possible, |ui| icon.button(ui, name)).inner;
                actions.extend(button.on_hover_text(name).clicked().then_some(Action::EditLayers(edit)));
            }
            let alone =
                ui.add(Button::selectable(is_alone, "Alone")).on_hover_text("Show only the selected layer, in grays");
            actions.extend(alone.clicked().then_some(Action::EditLayers(LayerEdit::ShowAlone(!is_alone))));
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
