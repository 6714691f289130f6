//! Opening, pasting and saving.

use std::path::{Path, PathBuf};

use super::Studio;
use crate::{
    app::{
        dialogs::{Dialog, FileDialog},
        editing::Fit,
        fresh_name::{folder_beside, fresh_path},
        origin::Origin,
    },
    color::{Palette, is_palette_file, parse_colors, read_palette},
    deck::Deck,
    error::{Error, Result},
    link::Link,
    media::Imported,
    platform::files,
    scene::Scene,
};

impl Studio {
    pub(super) fn ask_where_to_save(&mut self) {
        let Origin { name, file, .. } = self.document.origin();
        let folder = folder_beside(file.as_deref()).unwrap_or_else(|| self.store.folders.scenes());
        self.dialog = Some(Dialog::File(FileDialog::save(&fresh_path(&folder, &name, "toml", &[]))));
    }

    pub(super) fn fresh_picture_path(&self, stem: &str) -> PathBuf {
        fresh_path(&self.store.export_folder(), stem, "png", &self.file_jobs.promised())
    }

    pub(super) fn open(&mut self, scene: Scene, origin: Origin, plays: bool) {
        self.document.open(scene, origin, plays);
        self.fit = Fit::default();
        self.is_learning = false;
    }

    pub(super) fn open_file(&mut self, path: &Path) -> Result<()> {
        // A scene can be a .txt too.
        if is_palette_file(path) && Scene::open(path).ok().is_none_or(|scene| scene == Scene::default()) {
            return self.take_palette(self.document.scene.main_palette(), &read_palette(path)?);
        }
        files::find(path).map_err(|error| Error::from(error).in_file(path))?;
        self.file_jobs.open(path);
        self.close_dialog();
        Ok(())
    }

    pub(super) fn take_artwork(
        &mut self,
        Imported { artwork, note }: Imported,
        name: &str,
        place: Option<usize>,
    ) -> Result<()> {
        self.document.end_gesture();
        let flow = self.document.scene.flow.clone();
        self.document.take_artwork(artwork, name, place)?;
        self.document.refuse_conflicts().map_or(Ok(()), Err)?;
        self.is_learning = false;
        let note = note.map(|note| format!(". Note: {note}")).unwrap_or_default();
        let is_restyled = self.document.scene.flow.thickness != flow.thickness;
        let restyled = if is_restyled { ", and drawn as an engraving. Undo brings your own flow back" } else { "" };
        self.notices.say(format!("\"{name}\" is now stored in the scene{restyled}{note}"));
        Ok(())
    }

    pub(super) fn take_palette(&mut self, key: &str, palette: &Palette) -> Result<()> {
        let scene = &mut self.document.scene;
        let change = scene.import_palette(key, palette)?;
        let imported = scene.param(key).1;
        let taken = format!("{} has {} new colors", scene.param(key).0.label, palette.stops().len());
        // An animated palette takes them as a stop.
        self.document.set(key, imported)?;
        self.notices.say(change.map_or_else(|| taken.clone(), |change| format!("{taken}. Note: {change}")));
        self.is_learning = false;
        self.close_dialog();
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        if let Some(link) = Link::find_in(text) {
            self.open_link(link?);
            return Ok(());
        }
        if Deck::is_in(text) {
            self.open_deck(Deck::from_toml(text)?, None);
            return Ok(());
        }
        // Colors or comments would pass for a scene with no keys.
        let has_keys = text.lines().any(|line| line.split('#').next().is_some_and(|code| code.contains('=')));
        match parse_colors(text) {
            Ok(palette) => return self.take_palette(self.document.scene.main_palette(), &palette),
            Err(error) if !has_keys => return Err(error),
            Err(_) => {}
        }
        let scene = Scene::from_toml(text)?;
        scene.check()?;
        self.open(scene, Origin::untitled(), false);
        self.notices.say("Pasted the scene");
        Ok(())
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        self.store.save_scene(&self.document.scene, path)?;
        self.document.note_saved(path);
        self.notices.say(format!("Saved {}", files::shown(path)));
        self.close_dialog();
        Ok(())
    }
}
