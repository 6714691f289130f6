//! A scene, resolved into plain inputs for each stage of its picture. Here a mode is chosen, once.
//!
//! A key that a stage ignores is left out of its inputs, so that editing it does not redo the stage.

mod color;
pub mod flow;
pub mod perspective;
pub mod source;
mod subject;
mod surface;
mod tracked;

pub use color::{ColorPlan, NormalsPlan, PaintPlan, Paper, PlanetColors, TerrainColors, TextureColors};
pub use subject::{Solo, Subject};
pub use surface::Surface;
pub use tracked::{StepPlanner, TrackedFlow};

use std::sync::Arc;

use crate::{
    color::{Palette, Rgb},
    flow::{FlowPlan, GuidesPlan},
    noise::Tolerance,
    planet::{Chart, PlanetSettings},
    scene::{ColorSettings, Map, Mode, Named, Sampling, Scene},
    source::Source,
    stack::{LandPlan, LayerSet, NoisePlan, SourcePlan},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub source: SourcePlan,
    pub values: ValuesPlan,
    /// The field and the ink, if the picture has any.
    pub flow: Option<FlowPlan>,
    /// How the flow changes on its way there, if it does.
    pub tracked: Option<TrackedFlow>,
    pub color: ColorPlan,
    /// Along each side of a pixel.
    pub samples: usize,
    /// How far off its values may be, for a picture in motion. `None` for an exact one.
    pub tolerance: Option<Tolerance>,
}

/// Where each pixel reads the source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ValuesPlan {
    pub surface: Surface,
    /// Whether the first and last pixels lie on the picture's edges.
    pub on_edges: bool,
    /// How far the layers have drifted.
    pub seconds: f64,
}

impl Plan {
    /// What the scene exports.
    pub fn of(scene: &Scene) -> Self {
        match scene.export.map() {
            Map::Height => Self::of_values(scene),
            map => Self::at(scene, map, scene.shown_step()),
        }
    }

    /// The heights, or the layer that the scene exports in their place.
    pub fn of_values(scene: &Scene) -> Self {
        let plan = Self::at(scene, Map::Height, scene.shown_step());
        match scene.export.mapped_layer().and_then(|name| scene.output(name).ok()) {
            Some(named) => Self { source: source::of(&scene.posed(scene.shown_step()), named, false), ..plan },
            None => plan,
        }
    }

    /// What the window shows: colors, whatever was last exported, and a drawing up to the playhead.
    pub fn on_screen(scene: &Scene) -> Self {
        Self::at(scene, Map::Color, scene.playhead())
    }

    /// Any map, at any step.
    pub fn at(scene: &Scene, map: Map, step: f64) -> Self {
        let scene = &*scene.posed(step);
        let timeline = scene.timeline();
        let moment = timeline.at(step);
        let plane = Surface::Plane { viewport: scene.viewport(), z: moment.z };
        let (surface, flow, color) = match scene.mode {
            Mode::Flow if map == Map::Color => (plane, Some(flow::at(scene, step as i64)), color::beneath_ink(scene)),
            Mode::Texture | Mode::Flow => (plane, None, color::texture(scene)),
            Mode::Terrain => (plane, None, color::terrain(scene)),
            Mode::Planet => {
                let chart = Chart::new(&scene.planet, scene.canvas.size().tallness(), timeline.phase_at(step));
                (Surface::Sphere { chart, radius: scene.planet.stretch }, None, color::planet(scene))
            }
        };

        // Ink is laid on pixels, and its backdrop has to lie beneath it.
        let has_colors = matches!(map, Map::Color | Map::Albedo | Map::Splat);
        let on_edges = scene.export.sampling == Sampling::Vertices && flow.is_none();
        Self {
            source: if has_colors {
                source::of(scene, Named::Height, true)
            } else {
                source::of_exported_heights(scene)
            },
            values: ValuesPlan { surface, on_edges, seconds: moment.seconds },
            tracked: flow.as_ref().and_then(|_| TrackedFlow::of(scene)),
            flow,
            // Ink is smooth already.
            samples: if matches!(map, Map::Color | Map::Albedo) && color.shows_values() {
                scene.canvas.samples
            } else {
                1
            },
            tolerance: None,
            color: match map {
                Map::Color => color,
                Map::Splat => color::splat(scene),
                Map::Normal => color::normals(scene),
                _ if map == Map::Albedo || scene.mode == Mode::Terrain => color::albedo(scene),
                _ => color,
            },
        }
    }

    /// What a layer's name stands for, in grays from -1 to 1.
    pub fn of_layer(scene: &Scene, place: usize) -> Self {
        let scene = &*scene.at_playhead();
        let mut gray =
            Scene { color: ColorSettings::default(), layers: Vec::new(), tracks: Vec::new(), ..scene.clone() };
        let PlanetSettings { projection, stretch, facing, zoom, .. } = scene.planet;
        let land = Palette::builtin("gray");
        gray.planet = PlanetSettings {
            projection,
            stretch,
            facing,
            zoom,
            land,
            sea: Palette::even(&[Rgb([0; 3])]),
            sea_level: -1.0,
            peaks: 2.0,
            night: 0.0,
            ..PlanetSettings::default()
        };
        if gray.mode != Mode::Planet {
            gray.mode = Mode::Texture;
        }
        let plan = Self::at(&gray, Map::Color, scene.playhead());
        let values = ValuesPlan { on_edges: plan.values.on_edges, ..Self::on_screen(scene).values };
        Self { source: source::of(scene, Named::Layer(place), false), values, ..plan }
    }

    /// One octave of the noise at a place, in the scene's colors.
    pub fn of_octave(scene: &Scene, place: usize, octave: usize) -> Self {
        let scene = &*scene.at_playhead();
        let plan = Self::on_screen(&Scene { layers: Vec::new(), tracks: Vec::new(), ..scene.clone() });
        let values = ValuesPlan { seconds: scene.timeline().at(scene.playhead()).seconds, ..plan.values };
        let noise = NoisePlan { solo: Some(octave), ..source::noise(scene, place) };
        Self { source: SourcePlan::of_noise(noise), values, ..plan }
    }

    /// With one sample to a pixel, and values that are near enough for a picture in motion.
    pub fn draft(self) -> Self {
        Self { samples: 1, tolerance: self.color.tolerance(), ..self }
    }

    /// About the nanoseconds that a sample takes, but for the layers that are `kept`. Only ratios of it matter.
    pub fn cost(&self, kept: LayerSet) -> f64 {
        const COLORING: f64 = 2.0;
        const RAYS: f64 = 150.0;
        if matches!(self.color, ColorPlan::Terrain(_)) {
            return RAYS;
        }
        COLORING + self.source.cost(self.values.surface.chart().is_none(), kept)
    }

    /// Its own, and those that steer its flow.
    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut SourcePlan> {
        let guides = self.flow.iter_mut().flat_map(|flow| {
            let GuidesPlan { obstacles, follow, density, thickness, ink_from, .. } = &mut flow.field.guides;
            obstacles
                .iter_mut()
                .map(|obstacles| &mut obstacles.layer)
                .chain([follow, density, thickness, ink_from].into_iter().flatten())
        });
        [&mut self.source].into_iter().chain(guides)
    }

    /// The land that it needs baked, if any.
    pub fn land(&mut self) -> Option<Arc<LandPlan>> {
        self.sources_mut().find_map(|source| source.baked().next().map(|(land, _)| land.clone()))
    }

    /// Its source, as the picture has it. That can be too slow for the window's own thread.
    pub fn build_source(&self) -> Arc<dyn Source> {
        self.source.build().after(self.values.seconds)
    }
}
