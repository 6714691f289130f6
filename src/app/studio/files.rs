//! Opens and saves the studio's scenes, palettes and artwork.

use std::path::{Path, PathBuf};

use noisefield_engine::{
    base::{
        error::{Error, Result},
        platform::files,
    },
    model::stack::LayerId,
    scene::Scene,
    values::{
        color::{Palette, is_palette_file, read_palette},
        media::Imported,
        param::Key,
    },
};

use super::Studio;
use crate::app::{
    dialogs::{Dialog, FileDialog},
    document::{key_edits::RangeFit, origin::Origin},
    storage::numbered_path::{folder_beside, fresh_path, is_unfit_for_name},
};

/// Fails if a file is missing. A dialog checks this before a job reads the file, so that it can stay open with the error.
pub(super) fn must_find(path: &Path) -> Result<()> {
    files::find(path).map_err(|error| Error::from(error).in_file(path))?;
    Ok(())
}

impl Studio {
    pub(super) fn ask_where_to_save(&mut self) {
        let Origin { name, file, .. } = self.document.origin();
        let folder = folder_beside(file.as_deref()).unwrap_or_else(|| self.store.folders.scenes());
        // The name of a recent card can be any text.
        let stem = name.replace(is_unfit_for_name, "-");
        self.dialog = Some(Dialog::File(FileDialog::save(&fresh_path(&folder, &stem, "toml", &[]))));
    }

    /// Opens a dialog to save over a file that something else has changed, which asks before it replaces the file.
    pub(super) fn ask_to_replace(&mut self, mut dialog: FileDialog) {
        dialog.error = Some(Error::invalid(
            "This file was changed elsewhere since it was opened here. If you replace it, that version goes to Recent.",
        ));
        self.dialog = Some(Dialog::File(dialog));
    }

    /// Returns an unused, numbered path for a PNG file in the export folder.
    pub(super) fn fresh_picture_path(&self, stem: &str) -> PathBuf {
        fresh_path(&self.store.export_folder(), stem, "png", &self.file_jobs.reserved_paths())
    }

    /// Opens a scene as one undo step, and leaves the Learn view.
    pub(super) fn open(&mut self, scene: Scene, origin: Origin, should_play: bool) {
        self.observe_work();
        self.document.open(scene, origin, should_play);
        self.range_fit = RangeFit::default();
        self.is_learning = false;
    }

    /// Opens a file of any kind. A palette is applied at once, and anything else is read by a job.
    pub(super) fn open_file(&mut self, path: &Path) -> Result<()> {
        // A .txt file can hold a palette or a scene, so it counts as a palette only if it sets no key of a scene.
        if is_palette_file(path) && Scene::open(path).ok().is_none_or(|scene| scene == Scene::default()) {
            return self.apply_palette(self.document.scene.main_palette(), &read_palette(path)?);
        }
        must_find(path)?;
        self.file_jobs.open(path);
        self.close_dialog();
        Ok(())
    }

    /// Puts imported artwork into the layer `layer_id`, or into a new layer called `name`, and tells the user.
    pub(super) fn import_artwork(&mut self, imported: Imported, name: &str, layer_id: Option<LayerId>) -> Result<()> {
        self.document.end_gesture();
        let old_flow = self.document.scene.flow.clone();
        let note = imported.note.as_ref().map(|note| format!(". Note: {note}")).unwrap_or_default();
        self.document.import_artwork(imported, name, layer_id)?;
        if let Some(conflict) = self.document.revert_if_invalid() {
            return Err(conflict);
        }
        self.is_learning = false;
        self.sidebar.choose_layers(true);
        let scene = &self.document.scene;
        let covers_canvas = scene.layer(self.document.selection().layer_id()).is_some_and(|layer| !layer.has_frame());
        let restyled = if scene.flow.thickness != old_flow.thickness {
            ", and drawn as an engraving. Undo brings your own flow back"
        } else if layer_id.is_none() && covers_canvas {
            ", as its land, with no erosion. Undo brings your own back"
        } else {
            ""
        };
        self.notices.add_info(format!("\"{name}\" is now stored in the scene{restyled}{note}"));
        Ok(())
    }

    /// Gives imported colors to the palette with this key, and tells the user.
    pub(super) fn apply_palette(&mut self, key: &Key, palette: &Palette) -> Result<()> {
        let scene = &mut self.document.scene;
        let note = scene.import_palette(key, palette)?;
        let note = note.map(|note| scene.with_labels(&note));
        let (param, imported) = scene.param(key);
        let summary = format!("{} has {} new colors", param.label, palette.stops().len());
        // The key is set again through the document, so that an animated palette gets the colors as a stop.
        self.document.set(key, imported)?;
        self.notices.add_info(match note {
            Some(note) => format!("{summary}. Note: {note}"),
            None => summary,
        });
        self.is_learning = false;
        self.close_dialog();
        Ok(())
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        self.store.save(&self.document.scene.clone().into(), path)?;
        self.document.mark_saved(path);
        self.notices.add_info(format!("Saved {}", files::shown(path)));
        self.close_dialog();
        Ok(())
    }
}
