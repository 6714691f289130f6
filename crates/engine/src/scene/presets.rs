//! The built-in scenes.

use super::Scene;

/// A built-in scene, with its name and the text of its file.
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
        "mountain-range",
        "lake-island",
        "badlands",
        "gully-flight",
        "mountain-world",
        "cracked-mud",
    ];

    /// Returns the preset's description, which is the comment on the first line of its file.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// Returns whether the gallery shows the preset. One that a better picture has replaced still opens by its name.
    pub fn is_in_gallery(&self) -> bool {
        !["alps", "flyover", "mesas"].contains(&self.name)
    }

    pub fn scene(&self) -> Scene {
        Scene::from_toml(self.text).expect("the built-in presets are valid")
    }

    /// Returns the scene as the gallery opens it. A few presets have edges or grain that look jagged with one sample.
    /// A preset's file must never change, so they get more samples here.
    pub fn smoothed(&self) -> Scene {
        let mut scene = self.scene();
        if ["wood", "stained-glass", "agate", "marble", "caustics"].contains(&self.name) {
            scene.canvas.samples = 3;
        }
        scene
    }
}
