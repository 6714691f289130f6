//! Opening a file, saving a scene, and importing a palette, a picture or a font.

use std::path::Path;

use egui::{ScrollArea, TextEdit, Ui};

use super::controls::{Overwrite, button_row};
use crate::{
    app::{
        action::Action,
        widgets::{path_field::PathField, primary_button},
    },
    color::{parse_colors, read_palette},
    error::Error,
    platform::{self, files, window},
    text_file::extension,
};

pub struct FileDialog {
    intent: Intent,
    field: PathField,
    /// Why the last try failed.
    pub error: Option<Error>,
}

enum Intent {
    Open,
    Save(Overwrite),
    SaveDeck(Overwrite),
    Import {
        key: String,
        pasted: String,
    },
    /// Each with the place of its layer.
    Artwork(Option<usize>),
    Font(usize),
}

impl FileDialog {
    pub fn open() -> Self {
        Self { intent: Intent::Open, field: PathField::for_opening(), error: None }
    }

    pub fn save(path: &Path) -> Self {
        let field = PathField::for_saving(path).focused();
        Self { intent: Intent::Save(Overwrite::default()), field, error: None }
    }

    pub fn save_deck(path: &Path) -> Self {
        Self { intent: Intent::SaveDeck(Overwrite::default()), ..Self::save(path) }
    }

    pub fn import(key: String) -> Self {
        Self { intent: Intent::Import { key, pasted: String::new() }, ..Self::open() }
    }

    pub fn artwork(place: Option<usize>) -> Self {
        Self { intent: Intent::Artwork(place), ..Self::open() }
    }

    pub fn font(place: usize) -> Self {
        Self { intent: Intent::Font(place), ..Self::open() }
    }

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
            Intent::Open => "A scene's or a deck's .toml, a PNG that noisefield exported, a palette or a photo.",
            Intent::Artwork(_) => "A PNG, JPEG, WebP, TIFF or SVG. It is copied into the scene.",
            Intent::Font(_) => {
                "A .ttf, .otf or .ttc file. The scene keeps the outlines of your text, and not the font."
            }
            Intent::Save(_) if platform::IS_PAGE => "It is downloaded, and this browser also keeps it in the gallery.",
            Intent::Save(_) => "Saved scenes appear in the gallery, wherever you put them.",
            Intent::SaveDeck(_) => "One text file holds all the slides, with their scenes and images.",
            Intent::Import { .. } => {
                "A .gpl, .ggr, .pal, .hex or Paint.NET .txt file. Its colors are copied into the scene."
            }
        });
        if matches!(self.intent, Intent::Open) && window::takes_drops() {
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
            ui.colored_label(ui.visuals().error_fg_color, error.to_string());
        }

        let is_asked = |ui: &mut Ui| {
            let open = |ui: &mut Ui| ui.add_enabled(has_path, primary_button("Open")).clicked();
            // On a page, choosing a file opens it.
            (!platform::IS_PAGE && button_row(ui, open) || is_entered) && has_path
        };
        let save = if matches!(self.intent, Intent::SaveDeck(_)) { Action::SaveDeck } else { Action::Save };
        match &mut self.intent {
            Intent::Open => is_asked(ui).then_some(Action::OpenFile(path)),
            Intent::Artwork(place) => is_asked(ui).then_some(Action::ImportArtwork(path, *place)),
            Intent::Font(place) => is_asked(ui).then_some(Action::ImportFont(path, *place)),
            Intent::Save(overwrite) | Intent::SaveDeck(overwrite) => {
                if extension(&path) != "toml" {
                    path.add_extension("toml");
                }
                let existing = || files::exists(&path).then(|| path.clone());
                button_row(ui, |ui| has_path && overwrite.confirm(ui, "Save", is_entered, &path, existing))
                    .then_some(save(path))
            }
            Intent::Import { key, pasted } => {
                (button_row(ui, |ui| ui.add(primary_button("Import")).clicked()) || is_entered).then(|| {
                    let palette = if has_path && pasted.trim().is_empty() {
                        read_palette(&path)
                    } else {
                        parse_colors(pasted).map_err(|error| error.at("The list"))
                    };
                    palette.map_or_else(Action::Complain, |palette| Action::TakePalette(key.clone(), palette))
                })
            }
        }
    }
}
