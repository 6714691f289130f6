//! Reads and writes the state that the window remembers between runs, and names the folders that hold its files.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use noisefield_engine::base::{
    error::{Error, Result},
    platform::{files, safe_write},
    text_file::read_text,
};
use serde::{Deserialize, Serialize};

use super::work::Packed;
use crate::app::window::Folders;

const MAX_RECENT_FILES: usize = 8;

impl Folders {
    pub fn state_file(&self) -> PathBuf {
        self.data.join("state.toml")
    }

    /// Returns the folder for the images of all kept work. Each image is written once, however much work holds it.
    pub fn images(&self) -> PathBuf {
        self.data.join("images")
    }

    pub fn recent(&self) -> PathBuf {
        self.data.join("recent")
    }

    /// Returns the folder in which earlier releases left unsaved decks. The gallery shows them as saved ones.
    pub fn decks(&self) -> PathBuf {
        self.data.join("decks")
    }

    /// Returns the gallery's folder. The gallery shows every scene and deck in it.
    pub fn scenes(&self) -> PathBuf {
        self.data.join("scenes")
    }
}

/// The content of the state file. Every key is optional and unknown keys are ignored, so keys can be added or removed.
///
/// The last window to write decides what the next one opens. The work in this file is in Recent too, so none is lost.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The scene as TOML, without its images.
    pub scene: Option<String>,
    /// The file name of each layer's image. It is empty for a layer with no image.
    pub images: Vec<String>,
    /// The scene's name.
    pub name: Option<String>,
    /// The file that the scene is saved to.
    pub file: Option<String>,
    /// Whether the scene is unchanged from its file or its preset.
    pub is_saved: bool,
    pub is_paused: bool,
    /// Whether the window uses the light theme.
    pub is_light: bool,
    pub shows_plots: bool,
    /// Whether the panel of the layers is open.
    pub shows_layers: bool,
    /// Whether the graphics card's preview of a moving terrain is turned off.
    pub is_preview_off: bool,
    /// The lesson and its step, if the Learn view was open.
    pub lesson: Option<[usize; 2]>,
    /// The file that holds the user's own deck, if it has no unsaved changes. It is read in preference to `own_deck`.
    pub deck: Option<String>,
    /// The file that the user's own deck is saved to.
    pub deck_file: Option<String>,
    /// Whether that deck came by a link, and is unchanged since.
    pub is_deck_from_link: bool,
    /// The keys of its exercises that came by a link.
    pub secret_exercises: Vec<String>,
    /// The current slide of the user's own deck, if that deck was in view.
    pub slide: Option<usize>,
    /// The folder of the last export.
    pub export_folder: Option<String>,
    /// The address at which the browser build is served, which shared links point to.
    pub site: Option<String>,
    /// The scenes and decks that were saved outside the gallery's folder.
    pub saved_scenes: Vec<String>,
    /// The files that were opened or saved recently, newest first.
    pub recent_files: Vec<String>,
    /// The position of the comparison's wipe.
    pub wipe: Option<f64>,
    pub pinned_name: Option<String>,
    /// The scene that is pinned for comparison.
    pub pinned: Option<Packed>,
    pub own_deck: Option<Packed>,
    /// A digest of the bytes that the window last read from `file` and from `deck_file`, or wrote to them.
    pub read_files: BTreeMap<String, String>,
    pub answers: Answers,
    pub window: Window,
}

/// A student's answers: for the key of each exercise, the controls that have been moved, as `key=value`.
pub type Answers = BTreeMap<String, Vec<String>>;

/// The size and position of the window, in the system's points.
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

/// Reads the state file. An implausible window size or position is reset to the default.
pub fn read(folders: &Folders) -> Result<State> {
    let mut state: State =
        toml::from_str(&read_text(&folders.state_file())?).map_err(|error| Error::invalid(error.message()))?;
    let Window { size, position, .. } = state.window;
    if !size.iter().all(|side| (200.0..=8192.0).contains(side))
        || !position.iter().flatten().all(|coordinate| coordinate.abs() <= 16_384.0)
    {
        state.window = Window::default();
    }
    Ok(state)
}

/// Returns the state on disk, which another window may have written. Returns the default state if it can't be read.
pub fn peek(folders: &Folders) -> State {
    read(folders).unwrap_or_default()
}

impl State {
    pub fn packed_scene(&self) -> Option<Packed> {
        Some(Packed { is_deck: false, text: self.scene.clone()?, images: self.images.clone() })
    }

    /// Returns the names of the images of all the work in the state.
    pub fn all_images(&self) -> Vec<String> {
        let others = self.pinned.iter().chain(&self.own_deck).flat_map(|packed| &packed.images);
        self.images.iter().chain(others).filter(|name| !name.is_empty()).cloned().collect()
    }

    /// Takes in what other windows have done to the lists and the answers. `base` is this state as it was last read or
    /// written, so whatever differs from it is this window's own doing, and wins.
    pub fn merge(&mut self, base: &Self, on_disk: &Self) {
        let merge_list = |own: &mut Vec<String>, base: &[String], on_disk: &[String]| {
            let added: Vec<_> = on_disk.iter().filter(|name| !own.contains(name) && !base.contains(name)).collect();
            own.extend(added.into_iter().cloned());
        };
        merge_list(&mut self.saved_scenes, &base.saved_scenes, &on_disk.saved_scenes);
        merge_list(&mut self.recent_files, &base.recent_files, &on_disk.recent_files);
        self.recent_files.truncate(MAX_RECENT_FILES);

        let own = std::mem::replace(&mut self.answers, on_disk.answers.clone());
        self.answers.retain(|exercise, _| own.contains_key(exercise) || !base.answers.contains_key(exercise));
        self.answers.extend(own.into_iter().filter(|(exercise, answer)| base.answers.get(exercise) != Some(answer)));
    }

    pub fn write(&self, folders: &Folders) -> Result<()> {
        safe_write::replace(&folders.state_file(), toml::to_string(self).map_err(Error::system)?.as_bytes())
    }

    /// Puts a file at the front of the list of recent files.
    pub fn add_recent_file(&mut self, path: &Path) {
        let name = files::absolute(path).unwrap_or_default().display().to_string();
        self.recent_files.retain(|recent| *recent != name);
        self.recent_files.insert(0, name);
        self.recent_files.truncate(MAX_RECENT_FILES);
    }
}
