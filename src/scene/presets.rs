//! The built-in scenes.

use super::Scene;
use crate::{
    error::{Error, Result, excerpt},
    words::same_name,
};

pub struct Preset {
    pub name: &'static str,
    text: &'static str,
}

macro_rules! presets {
    ($($name:literal),* $(,)?) => {
        &[$(Preset { name: $name, text: include_str!(concat!("../../assets/presets/", $name, ".toml")) }),*]
    };
}

impl Preset {
    pub const ALL: &[Self] = presets![
        "welcome",
        "clouds",
        "fire",
        "smoke",
        "marble",
        "wood",
        "terrain",
        "topographic",
        "agate",
        "stained-glass",
        "caustics",
        "ink",
        "silk",
        "eddies",
        "embers",
        "plotter",
        "earth",
        "desert",
        "moon",
        "atlas",
        "textbook-noise",
        "textbook-flow",
        "textbook-planet",
        "ribbons",
        "island",
        "mesas",
        "flame",
        "plume",
        "nebula",
        "mossy-stone",
        "melting-title",
        "living-earth",
        "gas-giant",
        "poster",
        "river-stones",
        "packed",
        "whirlpools",
        "engraving",
        "contour-plot",
        "ridgelines",
        "alps",
        "canyon",
        "volcanic-island",
        "flyover",
    ];

    /// The comment on its file's first line.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    pub fn scene(&self) -> Scene {
        Scene::from_toml(self.text).expect("the built-in presets are valid")
    }

    /// As the gallery opens it. A preset itself never changes, and these few have edges or grain that show it.
    pub fn smoothed(&self) -> Scene {
        let mut scene = self.scene();
        if ["wood", "stained-glass", "agate", "marble", "caustics"].contains(&self.name) {
            scene.canvas.samples = 3;
        }
        scene
    }
}

impl Scene {
    /// A built-in scene.
    ///
    /// # Errors
    /// If [`Scene::preset_names`] has no such name.
    pub fn preset(name: &str) -> Result<Self> {
        Preset::ALL.iter().find(|preset| same_name(name, preset.name)).map(Preset::scene).ok_or_else(|| {
            let names: Vec<_> = Self::preset_names().collect();
            Error::invalid(format!("there is no preset \"{}\"; there are {}", excerpt(name), names.join(", ")))
        })
    }

    /// The names of the built-in scenes.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        Preset::ALL.iter().map(|preset| preset.name)
    }
}
