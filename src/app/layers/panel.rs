//! The panel of the layers and the forces. In a narrow window it is a tab of the sidebar.

use egui::{Align, Button, Context, Layout, Ui, vec2};
use noisefield_engine::{
    model::stack::{LayerId, MAX_LAYERS},
    scene::Scene,
};

use super::{forces, list::LayerList, properties::Properties, recipes};
use crate::app::{
    actions::{
        action::Action,
        command::Command,
        layer_edit::{LayerEdit, Selected},
    },
    document::layer_edits::Selection,
    sidebar::{PanelInput, padded_form},
    widgets::{
        closable_title,
        form::Form,
        icons::Icon,
        menu, menu_button, primary_button,
        toolbar::{Entry, show_in_menu},
        touch,
    },
    window::{focus, theme},
};

/// The least width of a window that has room for this panel beside the sidebar and the picture.
const MIN_WINDOW_WIDTH: f32 = 1000.0;
/// The part of the panel's height that the list may take. The rest is for the controls of what is selected.
const LIST_FRACTION: f32 = 0.36;

#[derive(Default)]
pub struct LayersPanel {
    /// Whether the user has opened the panel. It is shown only in a window that it fits.
    pub is_open: bool,
    list: LayerList,
    properties: Properties,
}

impl LayersPanel {
    pub fn fits(ctx: &Context) -> bool {
        ctx.content_rect().width() >= MIN_WINDOW_WIDTH
    }

    pub fn is_shown(&self, ctx: &Context) -> bool {
        self.is_open && Self::fits(ctx)
    }

    /// Shows the list at the top of a panel, and the controls of what is selected in the rest of it.
    pub fn show(&mut self, ui: &mut Ui, input: PanelInput) -> Vec<Action> {
        let list_height = LIST_FRACTION * ui.available_height();
        let mut actions = padded_form(ui, input.scene, |form| {
            if closable_title(form.ui, theme::title("Layers", 14.0), "Close the layers") {
                form.actions.push(Action::Run(Command::Layers));
            }
            buttons(form, input.selection);
            let list = touch::scroll_area().id_salt(input.lineage).max_height(list_height);
            list.min_scrolled_height(list_height).show(form.ui, |ui| {
                form.actions.extend(self.list.show(ui, input));
                focus::scroll_to_focused(ui);
            });
        });
        ui.separator();
        touch::scroll_area().id_salt((input.lineage, input.selection.item)).auto_shrink(false).show(ui, |ui| {
            actions.extend(padded_form(ui, input.scene, |form| self.show_properties(form, input)));
            focus::scroll_to_focused(ui);
        });
        actions
    }

    /// Shows everything in one column. While something is selected, the list folds into a menu above its controls.
    pub fn show_as_tab(&mut self, form: &mut Form, input: PanelInput) {
        buttons(form, input.selection);
        let name = match input.selection.item {
            Selected::Nothing => None,
            Selected::Layer(layer_id) => Some(form.scene.name_of(layer_id)),
            Selected::Force(index) => Some(forces::force_name(form.scene, index)),
        };
        let Some(name) = name else {
            form.actions.extend(self.list.show(form.ui, input));
            return self.show_properties(form, input);
        };
        let width = form.ui.available_width();
        let button = menu_button(form.ui, "Choose a layer", theme::title(name, 13.0), width);
        menu(&button, |ui| {
            let actions = self.list.show(ui, input);
            if actions.iter().any(|action| matches!(action, Action::EditLayers(_))) {
                ui.close();
            }
            form.actions.extend(actions);
        });
        self.show_properties(form, input);
    }

    /// Shows the controls of the selected layer or force.
    pub fn show_properties(&mut self, form: &mut Form, input: PanelInput) {
        match input.selection.item {
            Selected::Layer(LayerId::NOISE) => {
                form.ui.weak("The scene's own noise lies beneath all layers. The Noise tab has its controls.");
            }
            Selected::Layer(layer_id) => self.properties.show(form, layer_id, input),
            Selected::Force(index) => forces::controls(form, index),
            Selected::Nothing if form.scene.layers.is_empty() => {
                form.ui.weak("Add a title, a shape, a photo or more noise. You can also drop a picture on the window.");
            }
            Selected::Nothing => _ = form.ui.weak("Choose a layer in the list, or click it in the picture."),
        }
    }
}

fn buttons(form: &mut Form, selection: Selection) {
    form.actions.extend(toolbar(form.ui, form.scene, selection));
    if form.scene.takes_forces() {
        forces::buttons(form);
    }
}

/// Shows the Add button, and the buttons that act on what is selected.
fn toolbar(ui: &mut Ui, scene: &Scene, selection: Selection) -> Vec<Action> {
    let Selection { item, is_alone } = selection;
    let layer_id = selection.layer_id();
    let layer_count = scene.layers.len();
    // The scene's own noise is no item of `[[layers]]`, and can't be deleted, copied or moved.
    let is_item = layer_id != LayerId::NOISE;
    let is_force = matches!(item, Selected::Force(_));
    let mut actions = Vec::new();
    ui.horizontal(|ui| {
        let add = ui.add_enabled(layer_count < MAX_LAYERS, primary_button("Add").min_size(vec2(64.0, 0.0)));
        let add = add.on_disabled_hover_text(format!("A scene can have {MAX_LAYERS} layers"));
        actions.extend(menu(&add, |ui| add_menu(ui, scene)).flatten());
        if item == Selected::Nothing {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (icon, name, edit, is_enabled) in [
                (
                    Icon::Bin,
                    if is_force { "Delete the force" } else { "Delete the layer" },
                    LayerEdit::Delete,
                    is_item || is_force,
                ),
                (Icon::Copy, "Duplicate the layer", LayerEdit::Copy, is_item && layer_count < MAX_LAYERS),
                (Icon::Down, "Move the layer down", LayerEdit::Lower, layer_id > LayerId::of_item(0)),
                (Icon::Up, "Move the layer up", LayerEdit::Raise, is_item && layer_id < scene.top_layer_id()),
            ] {
                let button = ui.add_enabled_ui(is_enabled, |ui| icon.button(ui, name)).inner;
                if button.on_hover_text(name).clicked() {
                    actions.push(Action::EditLayers(edit));
                }
            }
            let alone = ui
                .add_enabled(!is_force, Button::selectable(is_alone, "Alone"))
                .on_hover_text("Show only the selected layer, in grays");
            if alone.clicked() {
                actions.push(Action::EditLayers(LayerEdit::ShowAlone(!is_alone)));
            }
        });
    });
    actions
}

fn add_menu(ui: &mut Ui, scene: &Scene) -> Option<Action> {
    let [mut suited, other] = recipes::for_menu(scene).map(|recipes| {
        let entry = |recipe: recipes::Offer| {
            Entry::new(recipe.name, recipe.help, Action::EditLayers(LayerEdit::Add(recipe.recipe)))
        };
        recipes.into_iter().map(entry).collect::<Vec<_>>()
    });
    let help = "Adds a photo or an SVG drawing from a file. You can also drop or paste one.";
    suited.push(Entry::new("Photo or drawing…", help, Action::AskForArtwork(None)));
    suited.push(Entry::menu("More", other));
    show_in_menu(ui, suited)
}
