//! The document. A picture is a pure function of a scene.

mod export_settings;
mod file;
mod presets;
#[cfg(test)]
mod tests;
mod text;

use toml::Value;

pub use export_settings::{ExportSettings, Map, Normals, Sampling};
pub use file::PNG_KEYWORD;
pub use presets::Preset;

use crate::{
    color::ColorSettings,
    error::{Error, Result, excerpt},
    flow::{FlowSettings, FlowSetup, Style},
    geometry::Viewport,
    noise::{Basis, Domain, Noise, NoiseSettings},
    param::{Param, Section, choice, section},
    planet::{Chart, PlanetSettings, Projection, Sky},
    view::{CanvasSettings, ViewSettings},
};

/// A flow's grid grows with the canvas's height, in canvas units.
const TALLEST_FLOW: usize = 16;

choice! {
    Mode {
        Texture = "texture", "Texture";
        Flow = "flow", "Flow";
        Planet = "planet", "Planet";
    }
}

section! {
    /// The keys that stand before the first table.
    Top {
        "mode" => mode: Mode = Mode::Texture, Mode::RULE, "Mode", "What the noise is shown as.";
    }
}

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
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scene {
    pub(crate) top: Top,
    pub(crate) canvas: CanvasSettings,
    pub(crate) view: ViewSettings,
    pub(crate) noise: NoiseSettings,
    pub(crate) color: ColorSettings,
    pub(crate) flow: FlowSettings,
    pub(crate) planet: PlanetSettings,
    pub(crate) export: ExportSettings,
}

/// Keys and values.
impl Scene {
    /// Sets one key to a TOML value. A bare word is taken as a string.
    ///
    /// # Errors
    /// If the key is unknown, or the value is not one that it takes. The scene is then unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = key.trim();
        let word = Value::from(value.trim());
        let parsed = value.trim().parse().unwrap_or_else(|_| word.clone());
        // The color 112233 also reads as a number.
        self.set_value(key, &parsed).or_else(|refusal| self.set_value(key, &word).map_err(|_| refusal))
    }

    /// One key's value, as TOML.
    ///
    /// # Errors
    /// If the key is unknown.
    pub fn get(&self, key: &str) -> Result<String> {
        self.value(key).map(|value| value.to_string()).ok_or_else(|| unknown_key(key))
    }

    fn sections(&self) -> [&dyn Section; 8] {
        [&self.top, &self.canvas, &self.view, &self.noise, &self.color, &self.flow, &self.planet, &self.export]
    }

    /// Every parameter, in the order of the file.
    pub(crate) fn params() -> &'static [&'static Param] {
        static PARAMS: std::sync::LazyLock<Vec<&Param>> =
            std::sync::LazyLock::new(|| Scene::default().sections().into_iter().flat_map(Section::params).collect());
        &PARAMS
    }

    pub(crate) fn value(&self, key: &str) -> Option<Value> {
        self.sections().into_iter().find_map(|section| section.get(key))
    }

    pub(crate) fn set_value(&mut self, key: &str, value: &Value) -> Result<()> {
        let Self { top, canvas, view, noise, color, flow, planet, export } = self;
        let sections: [&mut dyn Section; 8] = [top, canvas, view, noise, color, flow, planet, export];
        let key = key.to_lowercase();
        if key == "version" {
            return text::check_version(value);
        }
        let outcome = sections.into_iter().find_map(|section| section.set(&key, value));
        outcome.ok_or_else(|| unknown_key(&key))?.map_err(|refusal| Error::invalid(format!("{key} {refusal}")))
    }

    /// The key of the palette that most of the picture is colored by.
    pub(crate) fn main_palette(&self) -> &'static str {
        match self.mode() {
            Mode::Texture => "color.palette",
            Mode::Flow => "flow.ink",
            Mode::Planet => "planet.land",
        }
    }

    /// Whether the scene can be drawn. Keys are set one at a time, so it may pass through states that can't.
    ///
    /// # Errors
    /// If values that are allowed apart don't go together, such as a flat basis on a planet.
    pub fn check(&self) -> Result<()> {
        match self.mode() {
            Mode::Planet if self.noise.basis == Basis::UnitGradient => Err(Error::invalid(
                "noise.basis \"unit-gradient\" is flat and can't cover a planet; any other basis can, such as \"perlin\"",
            )),
            Mode::Flow if self.canvas.height > TALLEST_FLOW * self.canvas.width => Err(Error::invalid(format!(
                "canvas.height can be at most {TALLEST_FLOW} times canvas.width for a flow"
            ))),
            _ => Ok(()),
        }
    }
}

fn unknown_key(key: &str) -> Error {
    // A right name in a wrong table is as near as a slip of one letter.
    let name = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
    let key = excerpt(key);
    let distance = |known: &&str| {
        let whole = strsim::damerau_levenshtein(&key, known);
        (whole.min(strsim::damerau_levenshtein(&name(&key), &name(known)) + 1), whole)
    };
    let nearest = Scene::params().iter().map(|param| param.key).chain(["version"]).min_by_key(distance);
    Error::invalid(format!("unknown key {key}; the nearest known key is {}", nearest.unwrap_or_default()))
}

/// What the layers below need to know.
impl Scene {
    pub(crate) fn mode(&self) -> Mode {
        self.top.mode
    }

    pub(crate) fn is_drawing(&self) -> bool {
        self.mode() == Mode::Flow && self.flow.is_drawing()
    }

    pub(crate) fn is_lines(&self) -> bool {
        self.mode() == Mode::Flow && self.flow.style == Style::Lines
    }

    /// Whether playing changes the picture.
    pub(crate) fn moves(&self) -> bool {
        match self.mode() {
            Mode::Flow if self.flow.style == Style::Trails => true,
            Mode::Texture | Mode::Flow => self.view.rate != 0.0,
            Mode::Planet => self.view.period > 0,
        }
    }

    /// Whether its picture can have pixels that are not opaque.
    pub(crate) fn is_translucent(&self) -> bool {
        self.export.map == Map::Color
            && match self.mode() {
                Mode::Texture => false,
                Mode::Flow => self.export.transparent,
                Mode::Planet => self.planet.sky == Sky::Clear && self.planet.projection != Projection::Equirectangular,
            }
    }

    /// The step that the picture shows. A drawing is always rendered to its end.
    pub(crate) fn shown_step(&self) -> i64 {
        if self.is_drawing() { self.flow.steps.into() } else { self.view.step as i64 }
    }

    /// This scene with a drawing cut off at the playhead: what the window shows of it.
    pub(crate) fn so_far(&self) -> Self {
        let mut scene = self.clone();
        if self.is_drawing() {
            scene.flow.steps = self.view.step.min(self.flow.steps.into()) as u32;
        }
        scene
    }

    /// This scene without its playhead. What is left changes only by an edit.
    pub(crate) fn timeless(&self) -> Self {
        Self { view: ViewSettings { step: 0, ..self.view }, ..self.clone() }
    }

    pub(crate) fn z(&self) -> f64 {
        self.view.z_at(self.shown_step())
    }

    pub(crate) fn viewport(&self) -> Viewport {
        self.view.viewport(&self.canvas)
    }

    pub(crate) fn chart(&self) -> Chart {
        Chart::new(&self.planet, self.canvas.size().tallness(), self.view.loop_phase())
    }

    pub(crate) fn build_noise(&self) -> Noise {
        if self.mode() == Mode::Planet {
            return Noise::new(&self.noise, Domain::Sphere { radius: self.planet.stretch });
        }
        let [x, y] = self.viewport().extent.map(|length| self.noise.tile.then_some(length));
        let resting_z = (self.view.rate == 0.0).then_some(self.view.time);
        Noise::new(&self.noise, Domain::Plane { periods: [x, y, self.view.z_period()], resting_z })
    }

    pub(crate) fn flow_setup(&self, noise: Noise) -> FlowSetup {
        let mut settings = self.flow.clone();
        if settings.style == Style::Lines {
            // Lines follow the field's direction alone, which a speed of 0 would hide.
            settings.speed = 1.0;
        }
        FlowSetup { settings, noise, viewport: self.viewport(), view: self.view.clone(), value_range: self.color.range }
    }
}
