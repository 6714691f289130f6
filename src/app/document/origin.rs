//! Records where the scene in the window came from, to name it and to tell whether it has unsaved changes.

use std::path::{Path, PathBuf};

use noisefield_engine::{
    base::{platform::files, text_file::extension},
    scene::Scene,
};

/// The source of a scene, such as a file or a preset.
#[derive(Debug, Clone)]
pub struct Origin {
    /// The name that the window's title shows.
    pub name: String,
    /// The scene file that Save writes to without asking.
    pub file: Option<PathBuf>,
    /// The scene as it is stored in its file or its preset, without its playhead.
    saved: Option<Scene>,
}

impl Origin {
    pub fn new(name: &str, file: Option<PathBuf>, saved: Option<&Scene>) -> Self {
        Self { name: name.into(), file, saved: saved.map(Scene::without_playhead) }
    }

    pub fn untitled() -> Self {
        Self::new("untitled", None, None)
    }

    pub fn preset(name: &str, scene: &Scene) -> Self {
        Self::new(name, None, Some(scene))
    }

    /// Returns the origin of a scene that `path` holds.
    ///
    /// Saving writes only to a TOML file. A picture gives the scene its name, but is never overwritten.
    pub fn file(path: &Path, scene: &Scene) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = files::absolute(path).ok().filter(|path| extension(path) == "toml" && files::is_lasting(path));
        Self::new(&name, file, Some(scene))
    }

    /// Returns whether `scene` equals the stored scene, apart from its playhead.
    pub fn matches_saved(&self, scene: &Scene) -> bool {
        self.saved.as_ref() == Some(&scene.without_playhead())
    }
}
