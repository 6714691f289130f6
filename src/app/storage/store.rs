//! Holds one window's copy of the saved state, and writes it in the background.

use std::path::{Path, PathBuf};

use noisefield_engine::{
    base::{
        error::{Error, Result},
        platform::{self, Spawned, files},
        text_file::extension,
    },
    scene::Scene,
};

use super::{
    numbered_path::fresh_path,
    saved_state::{self, Stamp, State},
};
use crate::app::{
    document::{Document, origin::Origin},
    window::Folders,
};

/// One window's copy of the saved state.
pub struct Store {
    pub folders: Folders,
    pub state: State,
    /// The scene that the state file held at startup, until the studio takes it.
    restored_scene: Option<Scene>,
    /// The scene that this window wrote last.
    written_scene: Option<Scene>,
    /// An error from reading or writing the state file, which the window has not shown yet.
    pub unreported_error: Option<Error>,
    /// The stamp that the state file had at startup.
    initial_stamp: Stamp,
    /// The background task of the latest write.
    writer: Option<Spawned<Result<()>>>,
    has_write_failed: bool,
}

impl Store {
    /// Reads the saved state, which never fails. A file that can't be read is renamed, so that it is not overwritten.
    pub fn open(folders: Folders) -> Self {
        let path = folders.state_file();
        let loaded = if files::exists(&path) { saved_state::read(&folders) } else { Ok(Default::default()) };
        let mut unreported_error = None;
        if let Err(error) = &loaded {
            let backup = fresh_path(&folders.data, "state-unreadable", "toml", &[]);
            _ = files::rename(folders.images(), backup.with_extension("images"));
            let renaming = files::rename(&path, &backup);
            let kept_at = if renaming.is_ok() { &backup } else { &path };
            let message = format!("The saved state could not be read ({error}). It is kept as {}", kept_at.display());
            unreported_error = Some(Error::invalid(message));
        }
        let (mut state, restored_scene) = loaded.unwrap_or_default();
        // The browser stores only scenes and decks between visits, so other recent files are gone.
        if platform::IS_PAGE {
            state.recent_files.retain(|file| files::exists(file.as_ref()));
        }
        let initial_stamp = state.stamp;
        state.stamp = Stamp { window: rand::random(), writes: 0 };
        Self {
            folders,
            state,
            restored_scene,
            written_scene: None,
            unreported_error,
            initial_stamp,
            writer: None,
            has_write_failed: false,
        }
    }

    /// Takes the scene that was open when the last window closed, with its origin.
    pub fn take_last_scene(&mut self) -> Option<(Scene, Origin)> {
        let scene = self.restored_scene.take()?;
        let State { name, file, is_saved, .. } = &self.state;
        let file = file.as_ref().map(PathBuf::from);
        let saved = match &file {
            // The file is read again, because it may have changed since the last run.
            Some(file) => Scene::open(file).ok(),
            None => is_saved.then(|| scene.clone()),
        };
        let origin = name.as_ref().map_or_else(Origin::untitled, |name| Origin::new(name, file, saved.as_ref()));
        Some((scene, origin))
    }

    pub fn is_writing(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    }

    /// Writes the state in the background.
    pub fn write(&mut self, document: &Document) {
        self.finish_writing();
        let scene = document.scene.clone();
        let last_scene = self.written_scene.replace(scene.clone());
        self.state.stamp.writes += 1;
        self.update_origin(document);
        let state = self.state.clone();
        let folders = self.folders.clone();
        let initial_stamp = self.initial_stamp;
        self.writer = Some(platform::spawn(move || {
            saved_state::write(&folders, state, initial_stamp, scene, last_scene.as_ref())
        }));
    }

    /// Copies the document's name, its file and whether it is saved into the state.
    pub fn update_origin(&mut self, document: &Document) {
        let Origin { name, file, .. } = document.origin();
        self.state.name = Some(name);
        self.state.file = file.map(|file| file.display().to_string());
        self.state.is_saved = document.is_saved();
    }

    /// Waits for the current write to finish. Only the first write that fails is reported.
    pub fn finish_writing(&mut self) {
        let Some(writer) = self.writer.take() else { return };
        let outcome = writer.join();
        if let Ok(Err(error)) = outcome
            && !self.has_write_failed
        {
            self.has_write_failed = true;
            self.unreported_error = Some(error.at("Your work can't be remembered"));
        }
    }

    /// Returns the folder of the last export if it still exists, and otherwise the user's pictures folder.
    pub fn export_folder(&self) -> PathBuf {
        let chosen = self.state.export_folder.as_ref().map(PathBuf::from).filter(|folder| folder.is_dir());
        chosen.unwrap_or_else(|| self.folders.pictures.clone())
    }

    /// Saves a scene and remembers its path, so that the gallery lists it whichever folder it is in.
    pub fn save_scene(&mut self, scene: &Scene, path: &Path) -> Result<()> {
        let gallery = self.folders.scenes();
        let is_in_gallery = path.parent() == Some(&gallery);
        if is_in_gallery {
            files::make_folder(&gallery).map_err(|error| Error::from(error).in_file(&gallery))?;
        }
        scene.save(path)?;
        self.state.add_recent_file(path);
        let name = path.display().to_string();
        if !is_in_gallery && !self.state.saved_scenes.contains(&name) {
            self.state.saved_scenes.push(name);
        }
        Ok(())
    }

    /// Returns the user's own scene files, sorted by file name.
    pub fn saved_scenes(&mut self) -> Vec<PathBuf> {
        self.state.merge_file_lists(&saved_state::peek(&self.folders));
        let in_gallery = files::list(&self.folders.scenes()).into_iter();
        let mut paths: Vec<_> = in_gallery.chain(self.state.saved_scenes.iter().map(PathBuf::from)).collect();
        paths.retain(|path| extension(path) == "toml" && files::exists(path));
        paths.sort_by(|a, b| (a.file_name(), a).cmp(&(b.file_name(), b)));
        paths.dedup();
        paths
    }
}
