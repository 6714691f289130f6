//! The controls that choose a text's font and its weight.

use egui::{Button, TextEdit, Ui};
use noisefield_engine::{
    model::stack::{Layer, LayerId},
    scene::keys,
    values::media::Font,
    work::jobs::Latest,
};

use crate::app::{
    actions::action::Action,
    sidebar::PanelInput,
    widgets::{fields::row, form::Form, menu, menu_button},
};

const BUILTIN_LABEL: &str = "Inter SemiBold (built in)";
/// The most fonts that the menu lists at once. Typing a part of a name finds the others.
const MAX_LISTED: usize = 300;

#[derive(Default)]
pub struct FontPicker {
    installed_names: Latest<(), Vec<String>>,
    /// Whether the installed font of a name has several weights, or `None` if none is installed.
    installed_font: Latest<String, Option<bool>>,
    /// The text that the listed names must contain.
    filter: String,
}

/// What the user has chosen from the menu.
enum Choice {
    Name(String),
    File,
}

/// Returns whether some fonts of one name have more than one weight among them, or `None` if there are no fonts.
fn has_weights<'a>(fonts: impl Iterator<Item = &'a Font>) -> Option<bool> {
    let weights: Vec<_> = fonts.map(Font::fixed_weight).collect();
    let first = weights.first()?;
    Some(weights.iter().any(|weight| weight.is_none() || weight != first))
}

impl FontPicker {
    pub fn show(&mut self, form: &mut Form, layer_id: LayerId, input: PanelInput) {
        let Some(layer @ Layer { font: name, .. }) = form.scene.layer(layer_id) else { return };
        let installed = self.installed_font.get_fresh(input.jobs, name, |name, _| {
            let extremes = [1.0, 1000.0].map(|weight| Font::installed(name, weight));
            has_weights(extremes.iter().flatten())
        });
        let opened = has_weights(input.opened_fonts.iter().filter(|font| font.name() == *name));
        let is_missing = !name.is_empty() && opened.is_none() && installed == Some(&None);
        let has_weights = opened == Some(true) || installed == Some(&Some(true));

        let key = layer_id.key(keys::layers::FONT);
        let (label, choice) = row(form.ui, "Font", |ui| {
            let label = if name.is_empty() { BUILTIN_LABEL } else { name };
            let button = menu_button(ui, "Font", label, ui.available_width());
            let installed_names = self.installed_names.get(input.jobs, &(), |(), _| Font::installed_names());
            menu(&button, |ui| {
                let mut names: Vec<_> = input.opened_fonts.iter().map(Font::name).collect();
                names.extend(installed_names.into_iter().flatten().cloned());
                names.dedup();
                show_list(ui, &mut self.filter, &names, &layer.font)
            })
        });
        form.explain(&key, label, form.scene.param(&key).0.help);
        match choice.flatten() {
            Some(Choice::Name(name)) => form.set(&key, name),
            Some(Choice::File) => form.actions.push(Action::AskForFont(layer_id)),
            None => {}
        }
        if is_missing {
            form.ui.weak("This font is not installed here. To edit the text in it, choose its file.");
        }
        form.control_if(has_weights, &layer_id.key(keys::layers::WEIGHT));
    }
}

fn show_list(ui: &mut Ui, filter: &mut String, names: &[String], current: &str) -> Option<Choice> {
    let mut choice = ui.add(Button::selectable(false, "From a file…")).clicked().then_some(Choice::File);
    if names.len() > 10 {
        ui.add(TextEdit::singleline(filter).hint_text("Find a font").desired_width(f32::INFINITY))
            .accessible_name("Find a font");
    }
    let wanted = filter.trim().to_lowercase();
    let entries = [("", BUILTIN_LABEL)].into_iter().chain(names.iter().map(|name| (name.as_str(), name.as_str())));
    for (name, label) in entries.filter(|(_, label)| label.to_lowercase().contains(&wanted)).take(MAX_LISTED) {
        if ui.add(Button::selectable(name == current, label).truncate()).clicked() {
            choice = Some(Choice::Name(name.into()));
        }
    }
    if choice.is_some() {
        filter.clear();
        ui.close();
    }
    choice
}
