//! What every lesson is made of.

use egui::Ui;
use glam::DVec2;
use image::{ImageBuffer, Luma};

use super::figure::{Figure, pixel_uv};
use crate::{
    geometry::Size,
    media::Image,
    noise::Noise,
    plan,
    scene::Scene,
    stack::{Blend, Kind, Layer},
};

pub struct StepText {
    pub title: &'static str,
    pub text: &'static str,
    /// Something to try.
    pub task: &'static str,
}

pub trait Lesson {
    fn title(&self) -> &'static str;
    fn steps(&self) -> &'static [StepText];
    /// With the numbers of the figure as it stands.
    fn formula(&mut self, step: usize) -> String;
    fn controls(&mut self, ui: &mut Ui, step: usize);
    fn figure(&mut self, figure: &mut Figure, step: usize);
    /// The scene that draws the step's picture.
    fn hand_over(&self, step: usize) -> HandedOver;
    /// Whether keys alone give that picture, with no image.
    fn is_a_scene(&self, _step: usize) -> bool {
        true
    }
}

/// What a step gives to the studio.
pub struct HandedOver {
    pub scene: Scene,
    pub pinned: Option<Scene>,
    pub wipe: Option<f64>,
    pub is_paused: bool,
    pub remark: Option<&'static str>,
}

impl From<Scene> for HandedOver {
    fn from(scene: Scene) -> Self {
        Self { scene, pinned: None, wipe: None, is_paused: false, remark: None }
    }
}

impl HandedOver {
    /// For values that no key gives: they fill the scene's canvas as an image layer. `value` takes a uv.
    pub fn as_image(
        mut scene: Scene,
        name: &str,
        size: Size,
        value: impl Fn(DVec2) -> f64,
        remark: &'static str,
    ) -> Self {
        let level = |index| (f64::midpoint(value(pixel_uv(size, index)), 1.0) * 65_535.0).round() as u16;
        let levels = ImageBuffer::<Luma<u16>, _>::from_vec(
            size.width as u32,
            size.height as u32,
            (0..size.area()).map(level).collect(),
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

/// A lesson's own scene, from the text of a scene file.
pub fn scene_of(text: &str) -> Scene {
    Scene::from_toml(text).expect("the lessons' scenes are valid")
}

/// The lessons look inside the noise itself. Theirs take microseconds to build.
pub fn noise_of(scene: &Scene) -> Noise {
    plan::source::noise(scene, 0).build()
}
