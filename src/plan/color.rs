//! The inputs of the last stage, which turns values and ink into pixels.

use crate::{
    color::Rgb,
    planet::PlanetSettings,
    scene::{ColorSettings, Normals, Scene},
};

#[derive(Debug, Clone, PartialEq)]
pub enum ColorPlan {
    Texture(TextureColors),
    Planet(PlanetColors),
    Normals(NormalsPlan),
}

#[derive(Debug, Clone, PartialEq)]
pub struct TextureColors {
    pub settings: ColorSettings,
    /// How strongly the texture shows on the paper.
    pub strength: f32,
    /// What lies beneath the texture, if there is ink above it.
    pub paper: Paper,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Paper {
    Clear,
    Solid(Rgb),
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlanetColors {
    pub settings: PlanetSettings,
    pub dither: bool,
    pub star_seed: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NormalsPlan {
    pub strength: f32,
    pub is_green_up: bool,
}

pub(super) fn texture(scene: &Scene) -> ColorPlan {
    ColorPlan::Texture(TextureColors { settings: scene.color.clone(), strength: 1.0, paper: Paper::Clear })
}

pub(super) fn beneath_ink(scene: &Scene) -> ColorPlan {
    let settings = scene.color.clone();
    ColorPlan::Texture(if scene.export.transparent {
        TextureColors { settings, strength: 0.0, paper: Paper::Clear }
    } else {
        TextureColors { settings, strength: scene.flow.backdrop as f32, paper: Paper::Solid(scene.flow.paper) }
    })
}

pub(super) fn planet(scene: &Scene) -> ColorPlan {
    let settings = scene.planet.clone();
    ColorPlan::Planet(PlanetColors { settings, dither: scene.color.dither, star_seed: scene.noise.seed })
}

pub(super) fn normals(scene: &Scene) -> ColorPlan {
    let export = &scene.export;
    ColorPlan::Normals(NormalsPlan { strength: export.strength as f32, is_green_up: export.normals == Normals::OpenGl })
}
