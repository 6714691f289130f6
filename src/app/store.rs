//! One window's hold on the saved state.

use std::path::{Path, PathBuf};

use super::{
    document::Document,
    fresh_name::fresh_path,
    origin::Origin,
    saved_state::{self, Stamp, State},
};
use crate::{
    error::{Error, Result},
    platform::{self, Folders, Spawned, files},
    scene::Scene,
    text_file::extension,
};

pub struct Store {
    pub folders: Folders,
    pub state: State,
    /// As it was found, and as it was last written.
    scene: Option<Scene>,
    written_scene: Option<Scene>,
    /// What has gone wrong with the file, until the window takes it.
    pub complaint: Option<Error>,
    first_stamp: Stamp,
    writer: Option<Spawned<Result<()>>>,
    has_failed: bool,
}

impl Store {
    /// Never fails. A file that can't be read is set aside, and not overwritten.
    pub fn open(folders: Folders) -> Self {
        let path = folders.state_file();
        let found = if files::exists(&path) { saved_state::read(&folders) } else { Ok(Default::default()) };
        let complaint = found.as_ref().err().map(|error| {
            let aside = fresh_path(&folders.data, "state-unreadable", "toml", &[]);
            _ = files::rename(folders.images(), aside.with_extension("images"));
            let kept = if files::rename(&path, &aside).is_ok() { &aside } else { &path };
            Error::invalid(format!("The saved state could not be read ({error}). It is kept as {}", kept.display()))
        });
        let (mut state, scene) = found.unwrap_or_default();
        // A page keeps scenes and decks, and no other files.
        state.recent_files.retain(|file| !platform::IS_PAGE || files::exists(file.as_ref()));
        let first_stamp = std::mem::replace(&mut state.stamp, Stamp { window: rand::random(), writes: 0 });
        Self { folders, state, scene, written_scene: None, complaint, first_stamp, writer: None, has_failed: false }
    }

    /// The scene that was open when the last window closed.
    pub fn take_last_scene(&mut self) -> Option<(Scene, Origin)> {
        let scene = self.scene.take()?;
        let State { name, file, is_saved, .. } = &self.state;
        let file = file.as_ref().map(PathBuf::from);
        // The file may have changed since.
        let saved = file.as_ref().map_or_else(|| is_saved.then(|| scene.clone()), |file| Scene::open(file).ok());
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
        self.note_origin(document);
        let state = self.state.clone();
        let folders = self.folders.clone();
        let first_stamp = self.first_stamp;
        self.writer =
            Some(platform::spawn(move || saved_state::write(&folders, state, first_stamp, scene, last_scene.as_ref())));
    }

    pub fn note_origin(&mut self, document: &Document) {
        let Origin { name, file, .. } = document.origin();
        self.state.name = Some(name);
        self.state.file = file.map(|file| file.display().to_string());
        self.state.is_saved = document.is_saved();
    }

    /// Complains of the first failure only.
    pub fn finish_writing(&mut self) {
        if let Some(Ok(Err(error))) = self.writer.take().map(Spawned::join)
            && !std::mem::replace(&mut self.has_failed, true)
        {
            self.complaint = Some(error.at("Your work can't be remembered"));
        }
    }

    pub fn export_folder(&self) -> PathBuf {
        let chosen = self.state.export_folder.as_ref().map(PathBuf::from).filter(|folder| folder.is_dir());
        chosen.unwrap_or_else(|| self.folders.pictures.clone())
    }

    /// So that the gallery finds it, wherever it is.
    pub fn save_scene(&mut self, scene: &Scene, path: &Path) -> Result<()> {
        let gallery = self.folders.scenes();
        let is_in_gallery = path.parent() == Some(&gallery);
        if is_in_gallery {
            files::make_folder(&gallery).map_err(|error| Error::from(error).in_file(&gallery))?;
        }
        scene.save(path)?;
        self.state.note_recent(path);
        let name = path.display().to_string();
        if !is_in_gallery && !self.state.saved_scenes.contains(&name) {
            self.state.saved_scenes.push(name);
        }
        Ok(())
    }

    /// The user's own scene files, by name.
    pub fn saved_scenes(&mut self) -> Vec<PathBuf> {
        self.state.learn_from(&saved_state::peek(&self.folders));
        let in_gallery = files::list(&self.folders.scenes()).into_iter();
        let mut paths: Vec<_> = in_gallery.chain(self.state.saved_scenes.iter().map(PathBuf::from)).collect();
        paths.retain(|path| extension(path) == "toml" && files::exists(path));
        paths.sort_by(|a, b| (a.file_name(), a).cmp(&(b.file_name(), b)));
        paths.dedup();
        paths
    }
}
