//! What the window remembers between runs, and where it keeps files.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    media::Image,
    platform::{Folders, files, safe_write},
    scene::Scene,
    text_file::{read_bytes, read_text},
};

const MOST_RECENT_FILES: usize = 8;

impl Folders {
    pub fn state_file(&self) -> PathBuf {
        self.data.join("state.toml")
    }

    /// Those of the scene in the state. Each is written once, and not with every edit.
    pub fn images(&self) -> PathBuf {
        self.data.join("images")
    }

    /// Those that are not saved yet.
    pub fn decks(&self) -> PathBuf {
        self.data.join("decks")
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
    /// A scene file's text, without its images.
    pub scene: Option<String>,
    /// For each layer, the fingerprint of its image, which names that file, or nothing.
    pub images: Vec<String>,
    /// The scene's name, the file that it is saved to, and whether it can be had again from there or from a preset.
    pub name: Option<String>,
    pub file: Option<String>,
    pub is_saved: bool,
    pub is_paused: bool,
    pub is_light: bool,
    pub shows_plots: bool,
    /// The lesson and its step, if the Learn view was open.
    pub lesson: Option<[usize; 2]>,
    /// The user's own deck: the file that holds it as it stands, the one that it is saved to, and its slide if that was in view.
    pub deck: Option<String>,
    pub deck_file: Option<String>,
    pub slide: Option<usize>,
    pub export_folder: Option<String>,
    /// Where the browser build is served, for links.
    pub site: Option<String>,
    /// Scenes that were saved outside the gallery's own folder.
    pub saved_scenes: Vec<String>,
    /// From the newest.
    pub recent_files: Vec<String>,
    /// Whether another window's scene has been moved to the gallery, which the next one to open says.
    pub has_set_scene_aside: bool,
    pub stamp: Stamp,
    pub window: Window,
}

/// Tells one write of the state from any other.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    pub window: u32,
    pub writes: u32,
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

pub fn read(folders: &Folders) -> Result<(State, Option<Scene>)> {
    let state = read_without_scene(folders)?;
    let scene = state.whole_scene(folders)?;
    Ok((state, scene))
}

fn read_without_scene(folders: &Folders) -> Result<State> {
    let mut state: State =
        toml::from_str(&read_text(&folders.state_file())?).map_err(|error| Error::invalid(error.message()))?;
    let Window { size, position, .. } = state.window;
    if !size.iter().all(|side| (200.0..=8192.0).contains(side))
        || !position.iter().flatten().all(|part| part.abs() <= 16_384.0)
    {
        state.window = Window::default();
    }
    Ok(state)
}

/// The state on disk, as other windows have left it.
pub fn peek(folders: &Folders) -> State {
    read_without_scene(folders).unwrap_or_default()
}

impl State {
    fn whole_scene(&self, folders: &Folders) -> Result<Option<Scene>> {
        let Some(mut scene) = self.scene.as_deref().map(Scene::from_toml).transpose()? else { return Ok(None) };
        for (layer, name) in scene.layers.iter_mut().zip(&self.images).filter(|(_, name)| !name.is_empty()) {
            layer.image =
                Image::from_file(read_bytes(&folders.images().join(Path::new(name).file_name().unwrap_or_default()))?)?;
        }
        scene.check().map(|()| Some(scene))
    }

    /// Writes the images that are not there yet.
    fn take_scene(&mut self, mut scene: Scene, folders: &Folders) -> Result<()> {
        self.images.clear();
        for image in scene.layers.iter_mut().map(|layer| std::mem::take(&mut layer.image)) {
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

    /// Adds the files that another window has saved and opened.
    pub fn learn_from(&mut self, other: &Self) {
        let add = |own: &mut Vec<String>, others: &[String]| {
            let new: Vec<_> = others.iter().filter(|name| !own.contains(name)).cloned().collect();
            own.extend(new);
        };
        add(&mut self.saved_scenes, &other.saved_scenes);
        add(&mut self.recent_files, &other.recent_files);
        self.recent_files.truncate(MOST_RECENT_FILES);
    }

    pub fn note_recent(&mut self, path: &Path) {
        let name = files::absolute(path).unwrap_or_default().display().to_string();
        self.recent_files.retain(|recent| *recent != name);
        self.recent_files.insert(0, name);
        self.recent_files.truncate(MOST_RECENT_FILES);
    }
}

/// Writes one window's state, and loses nothing of another's.
///
/// The file holds one scene. Another window's unsaved one moves to the gallery, unless this window
/// started from it: `first_stamp` is the stamp that it started from, and `last_scene` its own last write.
pub fn write(
    folders: &Folders,
    mut state: State,
    first_stamp: Stamp,
    scene: Scene,
    last_scene: Option<&Scene>,
) -> Result<()> {
    files::make_folder(&folders.data)?;
    let _lock = files::lock(&folders.data.join("state.lock"))?;

    state.take_scene(scene, folders)?;
    let theirs = peek(folders);
    state.learn_from(&theirs);
    let set_aside = |window: u32| folders.scenes().join(format!("unsaved-{window:08x}.toml"));
    let is_news = theirs.stamp != first_stamp;
    state.has_set_scene_aside = theirs.has_set_scene_aside && is_news;
    if (&theirs.scene, &theirs.images) != (&state.scene, &state.images)
        && is_news
        && theirs.stamp.window != state.stamp.window
        && !theirs.is_saved
        && let Ok(Some(scene)) = theirs.whole_scene(folders)
    {
        files::make_folder(folders.scenes())?;
        scene.save(set_aside(theirs.stamp.window))?;
        state.has_set_scene_aside = true;
    }
    safe_write::replace(&folders.state_file(), toml::to_string(&state).map_err(Error::system)?.as_bytes())?;

    for file in files::list(&folders.images()) {
        if !state.images.iter().any(|name| !name.is_empty() && file.ends_with(name)) {
            files::remove(file)?;
        }
    }

    // This window's scene is in the state again.
    let own = set_aside(state.stamp.window);
    if last_scene.is_some() && Scene::open(&own).ok().as_ref() == last_scene {
        files::remove(own)?;
    }
    Ok(())
}
