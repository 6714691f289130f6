//! The trait for lessons that draw their own figures, and the functions that those lessons share.

use egui::Ui;
use glam::DVec2;
use image::{ImageBuffer, Luma};
use noisefield_engine::{
    base::geometry::Size,
    model::{
        noise::Noise,
        stack::{Blend, Kind, Layer, LayerId},
    },
    plan,
    scene::Scene,
    values::media::Image,
};

use super::figure::{Figure, pixel_uv};

/// The fixed text of one step of a lesson.
pub struct StepText {
    pub title: &'static str,
    pub text: &'static str,
    /// Something for the student to try.
    pub task: &'static str,
}

/// A lesson that draws its own figures. In each method, `step` counts from 0.
pub trait Lesson {
    fn title(&self) -> &'static str;
    fn steps(&self) -> &'static [StepText];
    /// Returns the step's formula, filled in with the figure's current numbers.
    fn formula(&mut self, step: usize) -> String;
    /// Shows the step's controls, and applies any change to the lesson.
    fn controls(&mut self, ui: &mut Ui, step: usize);
    /// Draws the step's figure, and handles drags on it.
    fn figure(&mut self, figure: &mut Figure, step: usize);
    /// Returns the scene that draws the step's picture, for opening in the studio.
    fn hand_over(&self, step: usize) -> Handover;
    /// Returns whether a scene's keys alone can describe the step's picture, without an image layer.
    fn is_plain_scene(&self, _step: usize) -> bool {
        true
    }
    /// Returns the step's own sketch for p5.js, if it has one. It is shown in place of the scene's code.
    fn sketch(&self, _step: usize) -> Option<String> {
        None
    }
    /// Starts or stops the figure, if it moves by itself.
    fn toggle_play(&mut self) {}
}

/// The scene and the viewing state that a step passes to the studio.
pub struct Handover {
    pub scene: Scene,
    /// The scene to compare with.
    pub pinned: Option<Scene>,
    /// The position of the comparison's divider, if the two scenes share one picture.
    pub wipe: Option<f64>,
    pub is_paused: bool,
    /// A notice to show when the scene opens, in place of the usual one.
    pub remark: Option<&'static str>,
}

impl From<Scene> for Handover {
    fn from(scene: Scene) -> Self {
        Self { scene, pinned: None, wipe: None, is_paused: false, remark: None }
    }
}

impl Handover {
    /// Adds an image layer that fills the scene's canvas, for a picture that no keys can describe.
    ///
    /// `value` maps a uv to a value from -1 to 1.
    pub fn as_image(
        mut scene: Scene,
        name: &str,
        size: Size,
        value: impl Fn(DVec2) -> f64,
        remark: &'static str,
    ) -> Self {
        let gray_level = |index| (f64::midpoint(value(pixel_uv(size, index)), 1.0) * 65_535.0).round() as u16;
        let levels = ImageBuffer::<Luma<u16>, _>::from_vec(
            size.width as u32,
            size.height as u32,
            (0..size.area()).map(gray_level).collect(),
        );
        let image =
            levels.and_then(|levels| Image::take(levels.into()).ok()).map(|(image, _)| image).unwrap_or_default();
        let size = scene.canvas_extent().into();
        scene.layers.push(Layer {
            name: name.into(),
            kind: Kind::Image,
            blend: Blend::Mix,
            image,
            size,
            ..Layer::default()
        });
        Self { remark: Some(remark), ..scene.into() }
    }
}

/// Parses the TOML text of a scene that is written into a lesson, and so is known to be valid.
pub fn parse_scene(text: &str) -> Scene {
    Scene::from_toml(text).expect("the lessons' scenes are valid")
}

/// Builds a scene's base noise, so that a lesson can look at its octaves and corners.
///
/// The lessons' noises take only microseconds to build.
pub fn noise_of(scene: &Scene) -> Noise {
    plan::source::noise(scene, LayerId::NOISE).build()
}
