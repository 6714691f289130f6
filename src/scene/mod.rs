//! The document. A picture is a pure function of a scene.

mod artwork;
mod color_settings;
mod differences;
mod export_settings;
mod file;
mod land;
mod mode;
mod names;
mod parts;
mod playback;
mod presets;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod toml_table;
pub(crate) mod toml_value;
mod track;
#[cfg(test)]
mod track_tests;
mod tracks;
mod trails;
mod unused;
mod variation;

pub use color_settings::ColorSettings;
pub use differences::{Difference, brief};
pub use export_settings::{ExportSettings, Map, Normals, Sampling, Unit};
pub use file::PNG_KEYWORD;
pub use mode::Mode;
pub use names::Named;
pub use presets::Preset;
pub use track::{Ease, MAX_TRACKS, Track};
pub use variation::Variation;

use glam::DVec2;

use crate::{
    color::Palette,
    error::{Error, Result},
    flow::{FlowSettings, Force},
    geometry::Viewport,
    land::{ErosionSettings, TerrainSettings},
    noise::NoiseSettings,
    param::{Contents, Param, Value, path, table},
    planet::PlanetSettings,
    stack::{Canvas, Kind, Layer},
    view::{CanvasSettings, ViewSettings},
    wire::crosses_as,
};

table! {
    /// Everything that a picture depends on.
    ///
    /// Its keys are those of the scene file. `docs/scenes.md` lists them.
    ///
    /// ```
    /// use noisefield::Scene;
    ///
    /// let mut scene = Scene::preset("clouds")?;
    /// scene.set("noise.seed", "7")?;
    /// assert_eq!(scene.get("noise.seed")?, "7");
    /// assert_eq!(Scene::from_toml(&scene.to_toml())?, scene);
    /// # Ok::<(), noisefield::Error>(())
    /// ```
    Scene {
        "mode" => mode: Mode = Mode::Texture, Mode::RULE, "Mode", "What the noise is shown as.";
    }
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

crosses_as!(Scene, Contents, |scene| Contents::of(scene), |contents| {
    let mut scene = Scene::default();
    contents.fill(&mut scene);
    scene
});

impl Scene {
    /// The declaration and the value of a key that is written in our own code.
    pub(crate) fn param(&self, key: &str) -> (&'static Param, Value) {
        path::get(self, key).expect("the key is declared")
    }

    /// For a key that is written in our own code.
    pub(crate) fn set_value(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        if path::set(self, key, &value) {
            return Ok(());
        }
        let rule = &self.param(key).0.rule;
        Err(Error::invalid(format!("{key} {}", toml_value::refusal(&toml_value::write(&value, rule), rule))))
    }

    /// Copies colors from elsewhere into a palette. Says so if they had to be changed.
    pub(crate) fn import_palette(&mut self, key: &str, palette: &Palette) -> Result<Option<String>> {
        if self.set_value(key, palette.clone()).is_ok() {
            return Ok(None);
        }
        self.set_value(key, palette.without_alpha())?;
        Ok(Some(format!("{key} has no alpha, so clear colors are left out and the others are opaque")))
    }

    /// In canvas units. A planet's layers lie on its map, whatever the picture's shape.
    pub(crate) fn canvas_extent(&self) -> DVec2 {
        if self.mode == Mode::Planet {
            Canvas::Sphere { radius: 1.0 }.extent()
        } else {
            self.viewport().canvas_extent()
        }
    }

    /// Its own, and those of its layers that are noises.
    pub(crate) fn noises(&self) -> impl Iterator<Item = &NoiseSettings> {
        [&self.noise]
            .into_iter()
            .chain(self.layers.iter().filter(|layer| layer.kind == Kind::Noise).map(|layer| &layer.noise))
    }

    pub(crate) fn viewport(&self) -> Viewport {
        let viewport = self.view.viewport(&self.canvas);
        let is_square = self.mode == Mode::Terrain && self.terrain.square;
        if is_square { Viewport { extent: DVec2::splat(self.view.span), ..viewport } } else { viewport }
    }
}
