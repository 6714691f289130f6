//! What every lesson is made of.

use egui::Ui;

use super::figure::Figure;
use crate::{noise::Noise, plan, scene::Scene};

pub struct Step {
    pub title: &'static str,
    pub text: &'static str,
    /// Something to try.
    pub task: &'static str,
}

pub trait Lesson {
    fn title(&self) -> &'static str;
    fn steps(&self) -> &'static [Step];
    /// With the numbers of the figure as it stands.
    fn formula(&mut self, step: usize) -> String;
    fn controls(&mut self, ui: &mut Ui, step: usize);
    fn figure(&mut self, figure: &mut Figure, step: usize);
    /// What it hands to the studio.
    fn scene(&self, step: usize) -> Scene;
}

/// A lesson's own scene, from the text of a scene file.
pub fn scene_of(text: &str) -> Scene {
    Scene::from_toml(text).expect("the lessons' scenes are valid")
}

/// The lessons look inside the noise itself. Theirs take microseconds to build.
pub fn noise_of(scene: &Scene) -> Noise {
    plan::source::noise(scene, 0).build()
}
