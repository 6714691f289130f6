//! The dialog that asks for a path: to open a file, to save a scene or a deck, or to import a palette, artwork or font.

use std::path::Path;

use egui::{ScrollArea, TextEdit, Ui};
use noisefield_engine::{
    base::{
        error::Error,
        platform::{self, files},
        text_file::extension,
    },
    model::stack::LayerId,
    values::{
        color::{parse_colors, read_palette},
        param::Key,
    },
};

use super::common::{OverwritePrompt, button_row};
use crate::app::{
    actions::action::Action,
    widgets::{path_field::PathField, primary_button},
    window::system,
};

pub struct FileDialog {
    intent: Intent,
    field: PathField,
    /// The reason that the last attempt failed.
    pub error: Option<Error>,
}

/// The use that the dialog makes of the chosen path.
enum Intent {
    Open,
    Save(OverwritePrompt),
    SaveDeck(OverwritePrompt),
    /// Imports a palette into `key`, from a file or from a `pasted` list of colors.
    Import {
        key: Key,
        pasted: String,
    },
    /// Imports a photo or a drawing into the layer with this id, or into a new layer.
    Artwork(Option<LayerId>),
    /// Imports a font for the text layer with this id.
    Font(LayerId),
}

impl FileDialog {
    pub fn open() -> Self {
        Self { intent: Intent::Open, field: PathField::for_opening(), error: None }
    }

    pub fn save(path: &Path) -> Self {
        let field = PathField::for_saving(path).focused();
        Self { intent: Intent::Save(OverwritePrompt::default()), field, error: None }
    }

    pub fn save_deck(path: &Path) -> Self {
        Self { intent: Intent::SaveDeck(OverwritePrompt::default()), ..Self::save(path) }
    }

    /// Returns the dialog that imports a palette into `key`.
    pub fn import(key: Key) -> Self {
        Self { intent: Intent::Import { key, pasted: String::new() }, ..Self::open() }
    }

    /// Returns the dialog that imports a photo or a drawing into a layer, or into a new layer if none is given.
    pub fn artwork(layer_id: Option<LayerId>) -> Self {
        Self { intent: Intent::Artwork(layer_id), ..Self::open() }
    }

    pub fn font(layer_id: LayerId) -> Self {
        Self { intent: Intent::Font(layer_id), ..Self::open() }
    }

    /// Dismisses the question about replacing a file. Returns whether it was being shown.
    pub fn dismiss_question(&mut self) -> bool {
        if let Intent::Save(overwrite) | Intent::SaveDeck(overwrite) = &mut self.intent {
            overwrite.dismiss()
        } else {
            false
        }
    }

    pub fn title(&self) -> &'static str {
        match self.intent {
            Intent::Open => "Open a file",
            Intent::Save(_) => "Save the scene",
            Intent::SaveDeck(_) => "Save the deck",
            Intent::Import { .. } => "Import a palette",
            Intent::Artwork(_) => "Choose a photo or a drawing",
            Intent::Font(_) => "Choose a font",
        }
    }

    pub fn show(&mut self, ui: &mut Ui, is_confirmed: bool) -> Option<Action> {
        ui.weak(match self.intent {
            Intent::Open => {
                "A scene's or a deck's .toml, a PNG that noisefield exported, a palette, a photo or a height map."
            }
            Intent::Artwork(_) => {
                "A PNG, JPEG, WebP, TIFF or SVG, or heights in a RAW, R16, EXR or NPY. It is copied into the scene."
            }
            Intent::Font(_) => {
                "A .ttf, .otf or .ttc file. The scene keeps the outlines of your text, and not the font."
            }
            Intent::Save(_) | Intent::SaveDeck(_) if platform::IS_PAGE => {
                "It is downloaded, and this browser also keeps it in the gallery."
            }
            Intent::Save(_) => "Saved scenes appear in the gallery, wherever you put them.",
            Intent::SaveDeck(_) => "One text file holds all the slides, with their scenes and images.",
            Intent::Import { .. } => {
                "A .gpl, .ggr, .pal, .hex or Paint.NET .txt file. Its colors are copied into the scene."
            }
        });
        if matches!(self.intent, Intent::Open) && system::takes_drops() {
            ui.weak("You can also drop it on the window.");
        }
        let is_entered = self.field.show(ui) || is_confirmed;
        let mut path = self.field.path();
        let has_path = !self.field.is_empty();
        if let Intent::Import { pasted, .. } = &mut self.intent {
            ui.weak("Or paste a list of colors, or a link to coolors.co:");
            let list = TextEdit::multiline(pasted)
                .hint_text("#264653, #2a9d8f, #e9c46a")
                .desired_rows(3)
                .desired_width(f32::INFINITY);
            ScrollArea::vertical().max_height(120.0).show(ui, |ui| ui.add(list).accessible_name("Colors"));
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error.sentence());
        }

        // This closure returns whether the user has asked to open the path.
        let show_open_button = |ui: &mut Ui| {
            let open = |ui: &mut Ui| ui.add_enabled(has_path, primary_button("Open")).clicked();
            // A web browser gets no Open button, because choosing a file there opens it.
            let is_clicked = !platform::IS_PAGE && button_row(ui, open);
            (is_clicked || is_entered) && has_path
        };
        let save = if matches!(self.intent, Intent::SaveDeck(_)) { Action::SaveDeck } else { Action::Save };
        match &mut self.intent {
            Intent::Open => show_open_button(ui).then_some(Action::OpenFile(path)),
            Intent::Artwork(layer_id) => show_open_button(ui).then_some(Action::ImportArtwork(path, *layer_id)),
            Intent::Font(layer_id) => show_open_button(ui).then_some(Action::ImportFont(path, *layer_id)),
            Intent::Save(overwrite) | Intent::SaveDeck(overwrite) => {
                if extension(&path) != "toml" {
                    path.add_extension("toml");
                }
                let existing = || files::exists(&path).then(|| path.clone());
                let should_write =
                    button_row(ui, |ui| has_path && overwrite.confirm(ui, "Save", is_entered, &path, existing));
                should_write.then_some(save(path))
            }
            Intent::Import { key, pasted } => {
                let is_clicked = button_row(ui, |ui| ui.add(primary_button("Import")).clicked());
                if !is_clicked && !is_entered {
                    return None;
                }
                let palette = if has_path && pasted.trim().is_empty() {
                    read_palette(&path)
                } else {
                    parse_colors(pasted).map_err(|error| error.at("The list"))
                };
                Some(palette.map_or_else(Action::ShowError, |palette| Action::ApplyPalette(key.clone(), palette)))
            }
        }
    }
}
