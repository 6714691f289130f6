//! A scene, resolved into plain inputs for each stage of its picture. Here a mode is chosen, once.
//!
//! A key that a stage ignores is left out of its inputs, so that editing it does not redo the stage.

mod color;
pub mod flow;
mod surface;

pub use color::{ColorPlan, NormalsPlan, Paper, PlanetColors, TextureColors};
pub use surface::Surface;

use crate::{
    flow::FlowPlan,
    noise::{Domain, NoiseSettings},
    planet::Chart,
    scene::{Map, Mode, Sampling, Scene},
    source::SourcePlan,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub source: SourcePlan,
    pub values: ValuesPlan,
    /// The field and the ink, if the picture has any.
    pub flow: Option<FlowPlan>,
    pub color: ColorPlan,
}

/// Where each pixel reads the source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ValuesPlan {
    pub surface: Surface,
    /// Whether the first and last pixels lie on the picture's edges.
    pub on_edges: bool,
}

impl Plan {
    /// What the scene exports.
    pub fn of(scene: &Scene) -> Self {
        Self::at(scene, scene.export.map, scene.shown_step())
    }

    /// What the window shows: colors, whatever was last exported, and a drawing up to the playhead.
    pub fn on_screen(scene: &Scene) -> Self {
        Self::at(scene, Map::Color, scene.playhead())
    }

    /// Any map, at any step.
    pub fn at(scene: &Scene, map: Map, step: i64) -> Self {
        let timeline = scene.view.timeline();
        let plane = Surface::Plane { viewport: scene.viewport(), z: timeline.z_at(step) };
        let (surface, flow, color) = match scene.mode {
            Mode::Flow if map == Map::Color => (plane, Some(flow::at(scene, step)), color::beneath_ink(scene)),
            Mode::Texture | Mode::Flow => (plane, None, color::texture(scene)),
            Mode::Planet => {
                let chart = Chart::new(&scene.planet, scene.canvas.size().tallness(), timeline.phase_at(step));
                (Surface::Sphere { chart, radius: scene.planet.stretch }, None, color::planet(scene))
            }
        };

        // Ink is laid on pixels, and its backdrop has to lie beneath it.
        let on_edges = scene.export.sampling == Sampling::Vertices && flow.is_none();
        // The domain says where it tiles.
        let noise = NoiseSettings { tile: false, ..scene.noise };
        Self {
            source: SourcePlan { noise, domain: domain(scene, &surface), solo: None },
            values: ValuesPlan { surface, on_edges },
            flow,
            color: if map == Map::Normal { color::normals(scene) } else { color },
        }
    }

    /// With one octave in place of the whole noise.
    pub fn with_solo(mut self, octave: Option<usize>) -> Self {
        self.source.solo = octave;
        self
    }
}

fn domain(scene: &Scene, surface: &Surface) -> Domain {
    match *surface {
        Surface::Sphere { radius, .. } => Domain::Sphere { radius },
        Surface::Plane { viewport, .. } => {
            let [x, y] = viewport.extent.to_array().map(|length| scene.noise.tile.then_some(length));
            let resting_z = (scene.view.rate == 0.0).then_some(scene.view.time);
            Domain::Plane { periods: [x, y, scene.view.timeline().z_period()], resting_z }
        }
    }
}
