//! Opening a file, saving a scene, and importing a palette.

use std::{fs, path::Path};

use egui::{ScrollArea, TextEdit, Ui};

use super::{Overwrite, button_row};
use crate::{
    app::{
        fresh_name::fresh_path,
        saved_state::Store,
        studio::Studio,
        widgets::{path_field::PathField, primary_button},
    },
    color::{parse_colors, read_palette},
    error::{Error, Result},
    text_file::extension,
};

pub struct FileDialog {
    job: Job,
    field: PathField,
    error: Option<Error>,
}

enum Job {
    Open,
    Save(Overwrite),
    Import { key: &'static str, pasted: String },
}

impl FileDialog {
    pub fn open() -> Self {
        Self { job: Job::Open, field: PathField::for_opening(), error: None }
    }

    pub fn save(store: &Store) -> Self {
        let field = PathField::for_saving(&fresh_path(&store.folders.scenes(), "scene", "toml")).focused();
        Self { job: Job::Save(Overwrite::default()), field, error: None }
    }

    pub fn import(key: &'static str) -> Self {
        Self { job: Job::Import { key, pasted: String::new() }, ..Self::open() }
    }

    pub fn title(&self) -> &'static str {
        match self.job {
            Job::Open => "Open a file",
            Job::Save(_) => "Save the scene",
            Job::Import { .. } => "Import a palette",
        }
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.weak(match self.job {
            Job::Open => {
                "A scene's .toml, a PNG that noisefield exported, or a palette. You can also drop it on the window."
            }
            Job::Save(_) => "Saved scenes appear in the gallery, wherever you put them.",
            Job::Import { .. } => "A GIMP .gpl or a Lospec .hex file. Its colors are copied into the scene.",
        });
        let is_entered = self.field.show(ui);
        let mut path = self.field.path();
        let has_path = !self.field.is_empty();
        if let Job::Import { pasted, .. } = &mut self.job {
            ui.weak("Or paste a list of hex colors:");
            let list = TextEdit::multiline(pasted)
                .hint_text("#264653, #2a9d8f, #e9c46a")
                .desired_rows(3)
                .desired_width(f32::INFINITY);
            ScrollArea::vertical().max_height(120.0).show(ui, |ui| ui.add(list).accessible_name("Hex colors"));
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error.to_string());
        }

        let outcome = button_row(ui, |ui| match &mut self.job {
            Job::Open => {
                (ui.add_enabled(has_path, primary_button("Open")).clicked() || (is_entered && has_path)).then(|| {
                    fs::metadata(&path).map_err(|error| Error::from(error).in_file(&path))?;
                    studio.open_file(&path);
                    Ok(())
                })
            }
            Job::Save(overwrite) => {
                if extension(&path) != "toml" {
                    path.add_extension("toml");
                }
                (has_path && overwrite.confirm(ui, "Save", is_entered, &path, || path.exists().then(|| path.clone())))
                    .then(|| save(studio, &path))
            }
            Job::Import { key, pasted } => (ui.add(primary_button("Import")).clicked() || is_entered).then(|| {
                let palette = if has_path {
                    read_palette(&path)
                } else {
                    parse_colors(pasted).map_err(|error| error.at("The list"))
                };
                palette.map(|palette| studio.take_palette(key, &palette))
            }),
        });
        match outcome {
            Some(Ok(())) => ui.close(),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
    }
}

fn save(studio: &mut Studio, path: &Path) -> Result<()> {
    let gallery = studio.store.folders.scenes();
    let shown = path.display().to_string();
    let is_in_gallery = path.parent() == Some(&gallery);
    if is_in_gallery {
        fs::create_dir_all(&gallery).map_err(|error| Error::from(error).in_file(&gallery))?;
    }
    studio.document.scene.save(path)?;
    studio.notices.say(format!("Saved {shown}"));
    let elsewhere = &mut studio.store.state.saved_scenes;
    if !is_in_gallery && !elsewhere.contains(&shown) {
        elsewhere.push(shown);
    }
    Ok(())
}
