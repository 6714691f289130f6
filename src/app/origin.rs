//! Where the scene in the window came from.

use std::path::{Path, PathBuf};

use crate::{platform::files, scene::Scene, text_file::extension};

#[derive(Debug, Clone)]
pub struct Origin {
    pub name: String,
    /// The scene file that saving writes to without asking.
    pub file: Option<PathBuf>,
    /// The scene as it can be had again, without its playhead.
    saved: Option<Scene>,
}

impl Origin {
    pub fn new(name: &str, file: Option<PathBuf>, saved: Option<&Scene>) -> Self {
        Self { name: name.into(), file, saved: saved.map(Scene::timeless) }
    }

    pub fn untitled() -> Self {
        Self::new("untitled", None, None)
    }

    pub fn preset(name: &str, scene: &Scene) -> Self {
        Self::new(name, None, Some(scene))
    }

    /// A picture lends its name, and is never saved over.
    pub fn file(path: &Path, scene: &Scene) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = files::absolute(path).ok().filter(|path| extension(path) == "toml");
        Self::new(&name, file, Some(scene))
    }

    pub fn holds(&self, scene: &Scene) -> bool {
        self.saved.as_ref() == Some(&scene.timeless())
    }
}
