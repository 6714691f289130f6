//! Resolves a scene into plain inputs for each stage of its picture. The mode is chosen here, once.
//!
//! A key that a stage ignores is left out of its inputs, so that editing the key does not recompute the stage.

mod color;
pub mod flow;
pub mod perspective;
pub mod source;
mod subject;
mod surface;
mod tracked;

pub use color::{ColorPlan, NormalsPlan, PaintPlan, Paper, PlanetColors, TerrainColors, TextureColors, paint_shares};
pub use subject::{Solo, Subject};
pub use surface::Surface;
pub use tracked::{StepPlanner, TrackedFlow};

use std::sync::Arc;

use crate::{
    base::geometry::Size,
    model::{
        flow::{FlowPlan, GuidesPlan},
        noise::Tolerance,
        planet::{Chart, PlanetSettings},
        source::Source,
        stack::{LandPlan, LayerId, LayerSet, NoisePlan, SourcePlan},
    },
    scene::{ColorSettings, Map, Mode, Named, Scene},
    values::color::{Palette, Rgb},
};

/// The inputs of all the stages of one picture.
#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub source: SourcePlan,
    pub values: ValuesPlan,
    /// The field and the ink, if the picture has any.
    pub flow: Option<FlowPlan>,
    /// The scene that plans each earlier step of the flow, if tracks may change the flow over time.
    pub tracked: Option<TrackedFlow>,
    pub color: ColorPlan,
    /// The number of samples along each side of a pixel.
    pub samples: usize,
    /// The error that is allowed in the values of a draft, or `None` for an exact picture.
    pub tolerance: Option<Tolerance>,
    /// Whether the picture is in motion, so that it may use whatever is cached and near enough.
    pub is_draft: bool,
    /// The number of pixels from one computed value to the next. It is 1, except in a draft that would be late.
    pub value_spacing: f64,
}

/// The positions and the time at which the pixels read the source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ValuesPlan {
    pub surface: Surface,
    /// Whether the first and last pixels lie on the picture's edges.
    pub on_edges: bool,
    /// The time for which the layers have drifted.
    pub seconds: f64,
}

impl Plan {
    /// Plans the picture that the scene exports.
    pub fn of(scene: &Scene) -> Self {
        match scene.map() {
            Map::Height => Self::of_values(scene),
            map => Self::at(scene, map, scene.shown_step()),
        }
    }

    /// Plans the scene's heights, or the layer that it exports instead of them.
    pub fn of_values(scene: &Scene) -> Self {
        let plan = Self::at(scene, Map::Height, scene.shown_step());
        match scene.mapped_layer().and_then(|name| scene.output(name).ok()) {
            Some(named) => Self { source: source::of(&scene.posed(scene.shown_step()), named, false), ..plan },
            None => plan,
        }
    }

    /// Plans what the window shows: the colors, whichever map was last exported, with a drawing up to the playhead.
    pub fn on_screen(scene: &Scene) -> Self {
        Self::at(scene, Map::Color, scene.playhead())
    }

    /// Plans any map of the scene, at any step.
    pub fn at(scene: &Scene, map: Map, step: f64) -> Self {
        let scene = &*scene.posed(step);
        let timeline = scene.timeline();
        let moment = timeline.at(step);
        let plane = Surface::Plane { viewport: scene.viewport(), z: moment.z };
        let (surface, flow, color) = match scene.mode {
            Mode::Flow if scene.has_ink(map) => (plane, Some(flow::at(scene, step as i64)), color::beneath_ink(scene)),
            Mode::Texture | Mode::Flow => (plane, None, color::texture(scene)),
            Mode::Terrain => (plane, None, color::terrain(scene)),
            Mode::Planet => {
                let chart = Chart::new(&scene.planet, scene.canvas.height_over_width(), timeline.phase_at(step));
                (Surface::Sphere { chart, radius: scene.planet.stretch }, None, color::planet(scene))
            }
        };

        let source = if matches!(map, Map::Color | Map::Albedo | Map::Splat) {
            source::of(scene, Named::Height, true)
        } else {
            source::of_exported_heights(scene)
        };
        let values = ValuesPlan { surface, on_edges: scene.samples_vertices(map), seconds: moment.seconds };
        let tracked = if flow.is_some() { TrackedFlow::of(scene) } else { None };
        // Ink is smooth already, so on bare paper it needs no more samples.
        let is_supersampled = matches!(map, Map::Color | Map::Albedo) && color.shows_values();
        let samples = if is_supersampled { scene.canvas.samples } else { 1 };
        let color = match map {
            Map::Color => color,
            Map::Splat => color::splat(scene),
            Map::Normal => color::normals(scene),
            _ if map == Map::Albedo || scene.mode == Mode::Terrain => color::albedo(scene),
            _ => color,
        };
        Self { source, values, flow, tracked, color, samples, tolerance: None, is_draft: false, value_spacing: 1.0 }
    }

    /// Plans the values that a layer's name stands for, shown in grays from -1 to 1.
    pub fn of_layer(scene: &Scene, layer_id: LayerId) -> Self {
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
        Self { source: source::of(scene, Named::Layer(layer_id), false), values, ..plan }
    }

    /// Plans one octave of a layer's noise, shown in the scene's colors.
    pub fn of_octave(scene: &Scene, layer_id: LayerId, octave: usize) -> Self {
        let scene = &*scene.at_playhead();
        let plan = Self::on_screen(&Scene { layers: Vec::new(), tracks: Vec::new(), ..scene.clone() });
        let values = ValuesPlan { seconds: scene.timeline().at(scene.playhead()).seconds, ..plan.values };
        let noise = NoisePlan { solo: Some(octave), ..source::noise(scene, layer_id) };
        Self { source: SourcePlan::of_noise(noise), values, ..plan }
    }

    /// Returns this plan with one sample for each pixel, and values that are near enough for a picture in motion.
    pub fn draft(self) -> Self {
        Self { samples: 1, tolerance: self.color.tolerance(), is_draft: true, ..self }
    }

    /// Returns this draft with one computed value for every `value_spacing` pixels along each side.
    pub fn with_value_spacing(self, value_spacing: f64) -> Self {
        Self { value_spacing, ..self }
    }

    /// Returns whether a draft may have fewer values than pixels.
    pub fn can_enlarge_values(&self) -> bool {
        self.tolerance.is_some() && self.color.shows_values()
    }

    /// Returns the size of the grid on which the values are computed, for a picture of `size`.
    pub fn values_size(&self, size: Size) -> Size {
        size.scaled(1.0 / self.value_spacing)
    }

    /// Estimates the nanoseconds that a sample takes, leaving out the `cached` layers. It is only a rough guide.
    pub fn cost(&self, cached: LayerSet) -> f64 {
        const COLORING_NANOS: f64 = 2.0;
        const TERRAIN_NANOS: f64 = 700.0;
        if matches!(self.color, ColorPlan::Terrain(_)) {
            return TERRAIN_NANOS;
        }
        COLORING_NANOS + self.source.cost(self.values.surface.chart().is_none(), cached)
    }

    /// Returns the picture's own source, and then the sources that guide its flow.
    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut SourcePlan> {
        let guides = self.flow.iter_mut().flat_map(|flow| {
            let GuidesPlan { obstacles, follow, density, thickness, ink_from, .. } = &mut flow.field.guides;
            obstacles
                .iter_mut()
                .flat_map(|obstacles| &mut obstacles.layers)
                .chain([follow, density, thickness, ink_from].into_iter().flatten())
        });
        [&mut self.source].into_iter().chain(guides)
    }

    /// Returns the lands that have to be baked for this plan, in order.
    pub fn lands(&mut self) -> Vec<Arc<LandPlan>> {
        let mut lands = Vec::new();
        for source in self.sources_mut() {
            source.list_lands(&mut lands);
        }
        lands
    }

    /// Builds the source at the picture's time. That can be too slow for the window's own thread.
    pub fn build_source(&self) -> Arc<dyn Source> {
        self.source.build().after(self.values.seconds)
    }
}
