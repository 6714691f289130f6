//! What the window remembers between runs, and where it keeps files.

use std::{
    fs,
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use serde::{Deserialize, Serialize};

use super::fresh_name::fresh_path;
use crate::{
    error::{Error, Result},
    scene::Scene,
    text_file::{extension, read_text, replace_file},
};

#[derive(Clone)]
pub struct Folders {
    pub data: PathBuf,
    /// Where pictures go until the user chooses another folder.
    pub pictures: PathBuf,
}

impl Folders {
    pub fn of_user() -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let data = dirs::data_dir().unwrap_or_else(|| here.clone()).join("noisefield");
        Self { data, pictures: dirs::picture_dir().filter(|folder| folder.is_dir()).unwrap_or(here) }
    }

    fn state_file(&self) -> PathBuf {
        self.data.join("state.toml")
    }

    /// The gallery shows every scene in it.
    pub fn scenes(&self) -> PathBuf {
        self.data.join("scenes")
    }
}

/// Every key is optional and unknown ones are ignored, so that keys can come and go.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// A scene file's text.
    pub scene: Option<String>,
    pub is_paused: bool,
    pub is_light: bool,
    pub shows_plots: bool,
    /// The lesson and its step, if the Learn view was open.
    pub lesson: Option<[usize; 2]>,
    pub export_folder: Option<String>,
    /// Scenes that were saved outside the gallery's own folder.
    pub saved_scenes: Vec<String>,
    pub window: Window,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub size: [f32; 2],
    pub position: Option<[f32; 2]>,
    pub is_maximized: bool,
}

impl Default for Window {
    fn default() -> Self {
        Self { size: [1360.0, 760.0], position: None, is_maximized: false }
    }
}

pub struct Store {
    pub folders: Folders,
    pub state: State,
    /// The scene that was open, and what was wrong with the file, until the window takes them.
    pub scene: Option<Scene>,
    pub complaint: Option<Error>,
    writer: Option<JoinHandle<Result<()>>>,
    has_failed: bool,
}

fn read(path: &Path) -> Result<(State, Option<Scene>)> {
    let mut state: State = toml::from_str(&read_text(path)?).map_err(|error| Error::invalid(error.message()))?;
    let scene = state.scene.as_deref().map(Scene::from_toml).transpose()?;
    scene.iter().try_for_each(Scene::check)?;
    let Window { size, position, .. } = state.window;
    if !size.iter().all(|side| (200.0..=8192.0).contains(side))
        || !position.iter().flatten().all(|part| part.abs() <= 16_384.0)
    {
        state.window = Window::default();
    }
    Ok((state, scene))
}

impl Store {
    /// Never fails. A file that can't be read is set aside, and not overwritten.
    pub fn open(folders: Folders) -> Self {
        let path = folders.state_file();
        let found = if path.exists() { read(&path) } else { Ok(Default::default()) };
        let complaint = found.as_ref().err().map(|error| {
            let aside = fresh_path(&folders.data, "state-unreadable", "toml", &[]);
            let kept = if fs::rename(&path, &aside).is_ok() { &aside } else { &path };
            Error::invalid(format!("The saved state could not be read ({error}). It is kept as {}", kept.display()))
        });
        let (state, scene) = found.unwrap_or_default();
        Self { folders, state, scene, complaint, writer: None, has_failed: false }
    }

    pub fn is_writing(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    }

    /// Writes the state in the background.
    pub fn write(&mut self, scene: &Scene) {
        self.finish_writing();
        self.state.scene = Some(scene.to_toml());
        let state = self.state.clone();
        let folders = self.folders.clone();
        self.writer = Some(thread::spawn(move || {
            fs::create_dir_all(&folders.data)?;
            let text = toml::to_string(&state).map_err(Error::system)?;
            replace_file(&folders.state_file(), text.as_bytes())
        }));
    }

    /// Complains of the first failure only.
    pub fn finish_writing(&mut self) {
        if let Some(Ok(Err(error))) = self.writer.take().map(JoinHandle::join)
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
            fs::create_dir_all(&gallery).map_err(|error| Error::from(error).in_file(&gallery))?;
        }
        scene.save(path)?;
        let name = path.display().to_string();
        if !is_in_gallery && !self.state.saved_scenes.contains(&name) {
            self.state.saved_scenes.push(name);
        }
        Ok(())
    }

    /// The user's own scene files, by name.
    pub fn saved_scenes(&self) -> Vec<PathBuf> {
        let in_gallery = fs::read_dir(self.folders.scenes()).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<_> = in_gallery.chain(self.state.saved_scenes.iter().map(PathBuf::from)).collect();
        paths.retain(|path| extension(path) == "toml" && path.is_file());
        paths.sort_by(|a, b| (a.file_name(), a).cmp(&(b.file_name(), b)));
        paths.dedup();
        paths
    }
}
