//! The scene, which is the document that the user edits. A picture is a pure function of a scene.

mod artwork;
mod differences;
mod ground;
mod ignored;
pub mod keys;
mod labels;
mod main_noise;
mod maps;
mod mode;
mod names;
mod presets;
mod settings;
pub mod storage;
#[cfg(test)]
mod tests;
mod time;
mod variation;

pub use differences::{Difference, brief, differences};
pub use maps::{GROUND_NAME, SPLAT_NAMES, Variant};
pub use mode::{Mode, ModeConflict};
pub use names::Named;
pub use presets::Preset;
pub use settings::color::ColorSettings;
pub use settings::export::{ExportSettings, Map, Normals, Sampling, Unit};
pub use settings::track::{MAX_TRACKS, Track};
pub use storage::PNG_KEYWORD;
pub use variation::Variation;

use glam::DVec2;

use crate::{
    base::{
        error::{Error, Result, excerpt},
        geometry::Viewport,
        platform::wire::serialize_as,
        words::same_name,
    },
    model::{
        flow::{FlowSettings, Force},
        land::{ErosionSettings, TerrainSettings},
        noise::NoiseSettings,
        page::CanvasSettings,
        planet::PlanetSettings,
        stack::{Canvas, Kind, Layer},
        view::ViewSettings,
    },
    values::{
        color::Palette,
        param::{Contents, Param, Rule, Value, path, table},
    },
};
use storage::toml_value;

table! {
    /// Everything that a picture depends on.
    ///
    /// A scene has the same keys as a scene file. `docs/scenes.md` lists them.
    Scene {
        "mode" => mode: Mode = Mode::Texture, Rule::Choice(Mode::CHOICES), "Mode", "What the noise is shown as.";
    }
    keys scene_keys: Key in "";
    tables {
        canvas: CanvasSettings,
        view: ViewSettings,
        noise: NoiseSettings,
        color: ColorSettings,
        flow: FlowSettings,
        planet: PlanetSettings,
        terrain: TerrainSettings,
        erosion: ErosionSettings,
        export: ExportSettings,
        layers: Vec<Layer>,
        forces: Vec<Force>,
        tracks: Vec<Track>,
    }
}

serialize_as!(Scene, Contents, |scene| Contents::of(scene), |contents| {
    let mut scene = Scene::default();
    contents.fill(&mut scene);
    scene
});

impl Scene {
    /// Returns the built-in scene with this name.
    pub fn preset(name: &str) -> Result<Self> {
        Preset::ALL.iter().find(|preset| same_name(name, preset.name)).map(Preset::scene).ok_or_else(|| {
            let names: Vec<_> = Self::preset_names().collect();
            Error::invalid(format!("there is no preset \"{}\"; there are {}", excerpt(name), names.join(", ")))
        })
    }

    /// Returns the names of the built-in scenes.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        Preset::ALL.iter().map(|preset| preset.name)
    }

    /// Returns the declaration and the value of a key. Panics if the key is unknown, so it must not be user input.
    pub fn param(&self, key: &str) -> (&'static Param, Value) {
        path::get(self, key).expect("the key is declared")
    }

    /// Sets a key, or says why it does not take the value. Panics if the key is unknown, so it must not be user input.
    pub fn set_value(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        if path::set(self, key, &value) {
            return Ok(());
        }
        let Param { rule, label, .. } = self.param(key).0;
        let message = format!("{key} {}", toml_value::refusal(&toml_value::write(&value, rule), rule));
        Err(Error::invalid(message).in_plain_words(format!("{label} must be {}.", rule.allowed())))
    }

    /// Sets a key to an imported palette. Returns a remark if the palette's alpha had to be removed.
    pub fn import_palette(&mut self, key: &str, palette: &Palette) -> Result<Option<String>> {
        if self.set_value(key, palette.clone()).is_ok() {
            return Ok(None);
        }
        self.set_value(key, palette.without_alpha())?;
        Ok(Some(format!("{key} has no alpha, so clear colors are left out and the others are opaque")))
    }

    /// Returns the size of the canvas, in canvas units. A planet's layers lie on its map, whatever the picture's shape.
    pub fn canvas_extent(&self) -> DVec2 {
        if self.mode == Mode::Planet {
            Canvas::Sphere { radius: 1.0 }.extent()
        } else {
            self.viewport().canvas_extent()
        }
    }

    /// Returns the settings of the scene's own noise, and of each layer that is a noise.
    pub fn noises(&self) -> impl Iterator<Item = &NoiseSettings> {
        [&self.noise]
            .into_iter()
            .chain(self.layers.iter().filter(|layer| layer.kind == Kind::Noise).map(|layer| &layer.noise))
    }

    /// Returns the part of the noise plane that the canvas covers.
    pub fn viewport(&self) -> Viewport {
        let viewport = self.view.viewport(&self.canvas);
        let is_square = self.mode == Mode::Terrain && self.terrain.square;
        if is_square { Viewport { extent: DVec2::splat(self.view.span), ..viewport } } else { viewport }
    }

    /// Returns the scene of the full picture that `export.tiles` cuts up. Without tiles, that is this scene.
    pub fn uncut(&self) -> Self {
        let mut full = self.clone();
        if let Some([columns, rows]) = self.export.tile_grid() {
            let overlap = self.tile_overlap();
            full.canvas.width = columns * (self.canvas.width - overlap) + overlap;
            full.canvas.height = rows * (self.canvas.height - overlap) + overlap;
            full.export.tiles = [0.0; 2];
            full.export.tile.clear();
        }
        full
    }

    /// Returns the width in pixels of the border that neighboring tiles share. They share one if vertices are sampled.
    pub fn tile_overlap(&self) -> usize {
        usize::from(self.samples_vertices(self.map()))
    }
}
