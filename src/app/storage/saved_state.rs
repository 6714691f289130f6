//! Reads and writes the state that the window remembers between runs, and names the folders that hold its files.

use std::path::{Path, PathBuf};

use noisefield_engine::{
    base::{
        error::{Error, Result},
        platform::{files, safe_write},
        text_file::{read_bytes, read_text},
    },
    scene::Scene,
    values::media::Image,
};
use serde::{Deserialize, Serialize};

use crate::app::window::Folders;

const MAX_RECENT_FILES: usize = 8;

impl Folders {
    pub fn state_file(&self) -> PathBuf {
        self.data.join("state.toml")
    }

    /// Returns the folder for the images of the remembered scene. Each image is written once, and not with every edit.
    pub fn images(&self) -> PathBuf {
        self.data.join("images")
    }

    /// Returns the folder for drafts of decks that the user has not saved yet.
    pub fn decks(&self) -> PathBuf {
        self.data.join("decks")
    }

    /// Returns the gallery's folder. The gallery shows every scene in it.
    pub fn scenes(&self) -> PathBuf {
        self.data.join("scenes")
    }
}

/// The content of the state file. Every key is optional and unknown keys are ignored, so keys can be added or removed.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The scene as TOML, without its images.
    pub scene: Option<String>,
    /// The file name of each layer's image, which is the image's fingerprint. It is empty for a layer with no image.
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
    /// The lesson and its step, if the Learn view was open.
    pub lesson: Option<[usize; 2]>,
    /// The file that holds the user's own deck with its latest edits.
    pub deck: Option<String>,
    /// The file that the user's own deck is saved to.
    pub deck_file: Option<String>,
    /// The current slide of the user's own deck, if that deck was in view.
    pub slide: Option<usize>,
    /// The folder of the last export.
    pub export_folder: Option<String>,
    /// The address at which the browser build is served, which shared links point to.
    pub site: Option<String>,
    /// The scene files that were saved outside the gallery's folder.
    pub saved_scenes: Vec<String>,
    /// The files that were opened or saved recently, newest first.
    pub recent_files: Vec<String>,
    /// Whether another window's unsaved scene has been moved to the gallery. The next window to open tells the user.
    pub has_set_scene_aside: bool,
    pub stamp: Stamp,
    pub window: Window,
}

/// An identifier of one write of the state file.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    /// A random number that identifies the window that wrote the file.
    pub window: u32,
    /// The number of times that this window has written the file.
    pub writes: u32,
}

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

/// Reads the state file, and the scene that it holds, with the scene's images.
pub fn read(folders: &Folders) -> Result<(State, Option<Scene>)> {
    let state = read_without_scene(folders)?;
    let scene = state.scene_with_images(folders)?;
    Ok((state, scene))
}

/// Reads the state file but does not parse its scene. An implausible window size or position is reset to the default.
fn read_without_scene(folders: &Folders) -> Result<State> {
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
    read_without_scene(folders).unwrap_or_default()
}

impl State {
    /// Parses the remembered scene, and loads its images from their files.
    fn scene_with_images(&self, folders: &Folders) -> Result<Option<Scene>> {
        let Some(mut scene) = self.scene.as_deref().map(Scene::from_toml).transpose()? else { return Ok(None) };
        for (layer, name) in scene.layers.iter_mut().zip(&self.images).filter(|(_, name)| !name.is_empty()) {
            let path = folders.images().join(Path::new(name).file_name().unwrap_or_default());
            layer.image = Image::from_file(read_bytes(&path)?)?;
        }
        scene.check().map(|()| Some(scene))
    }

    /// Stores a scene in this state. Its images go into separate files, and only the missing files are written.
    fn store_scene(&mut self, mut scene: Scene, folders: &Folders) -> Result<()> {
        self.images.clear();
        for layer in &mut scene.layers {
            let image = std::mem::take(&mut layer.image);
            let name = image.fingerprint().map(|fingerprint| format!("{fingerprint:016x}")).unwrap_or_default();
            if !name.is_empty() && !files::exists(&folders.images().join(&name)) {
                files::make_folder(folders.images())?;
                safe_write::replace(&folders.images().join(&name), image.file())?;
            }
            self.images.push(name);
        }
        self.scene = Some(scene.to_toml());
        Ok(())
    }

    /// Adds the saved scenes and the recent files of another window's state to this state's lists.
    pub fn merge_file_lists(&mut self, other: &Self) {
        let add_missing = |names: &mut Vec<String>, other_names: &[String]| {
            let missing: Vec<_> = other_names.iter().filter(|name| !names.contains(name)).cloned().collect();
            names.extend(missing);
        };
        add_missing(&mut self.saved_scenes, &other.saved_scenes);
        add_missing(&mut self.recent_files, &other.recent_files);
        self.recent_files.truncate(MAX_RECENT_FILES);
    }

    /// Puts a file at the front of the list of recent files.
    pub fn add_recent_file(&mut self, path: &Path) {
        let name = files::absolute(path).unwrap_or_default().display().to_string();
        self.recent_files.retain(|recent| *recent != name);
        self.recent_files.insert(0, name);
        self.recent_files.truncate(MAX_RECENT_FILES);
    }
}

/// Writes one window's state without losing another window's work.
///
/// The file holds only one scene. If another window has left an unsaved scene there, that scene is moved to the
/// gallery, unless this window started from it. `initial_stamp` is the stamp that the file had when this window
/// started, and `last_written_scene` is the scene that this window wrote last.
pub fn write(
    folders: &Folders,
    mut state: State,
    initial_stamp: Stamp,
    scene: Scene,
    last_written_scene: Option<&Scene>,
) -> Result<()> {
    files::make_folder(&folders.data)?;
    let _lock = files::lock(&folders.data.join("state.lock"))?;

    state.store_scene(scene, folders)?;
    let on_disk = peek(folders);
    state.merge_file_lists(&on_disk);
    let unsaved_path = |window: u32| folders.scenes().join(format!("unsaved-{window:08x}.toml"));
    let is_written_since_start = on_disk.stamp != initial_stamp;
    state.has_set_scene_aside = on_disk.has_set_scene_aside && is_written_since_start;
    let holds_other_scene = (&on_disk.scene, &on_disk.images) != (&state.scene, &state.images);
    let is_from_other_window = is_written_since_start && on_disk.stamp.window != state.stamp.window;
    if holds_other_scene
        && is_from_other_window
        && !on_disk.is_saved
        && let Ok(Some(scene)) = on_disk.scene_with_images(folders)
    {
        files::make_folder(folders.scenes())?;
        scene.save(unsaved_path(on_disk.stamp.window))?;
        state.has_set_scene_aside = true;
    }
    safe_write::replace(&folders.state_file(), toml::to_string(&state).map_err(Error::system)?.as_bytes())?;

    // Images that the scene does not use are deleted.
    for file in files::list(&folders.images()) {
        if !state.images.iter().any(|name| !name.is_empty() && file.ends_with(name)) {
            files::remove(file)?;
        }
    }

    // Another window may have moved this window's scene to the gallery. The state file holds this window's scene again,
    // so that copy is not needed.
    let gallery_copy = unsaved_path(state.stamp.window);
    if last_written_scene.is_some() && Scene::open(&gallery_copy).ok().as_ref() == last_written_scene {
        files::remove(gallery_copy)?;
    }
    Ok(())
}
