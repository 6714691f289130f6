//! What a program can read from a scene without writing a file: its values, its particles and its pixels.

use std::{fmt, sync::Arc};

use crate::{
    base::{
        error::{Error, Result},
        progress::Abort,
    },
    model::{
        flow::{Field, Particles},
        noise::Grid,
        planet::Place,
        source::Source,
    },
    plan::{self, Plan, StepPlanner, TrackedFlow},
    render::{Alpha, Renderer},
    scene::{Map, Mode, Named, Scene},
};

/// The most pixels that a picture in memory can have.
const MAX_PICTURE_PIXELS: usize = 8192 * 8192;

/// A scene's source at its playhead. `noisefield::Sampler` wraps it, and documents its methods.
#[derive(Debug, Clone)]
pub struct Sampler {
    source: Arc<dyn Source>,
    z: f64,
    radius: f64,
}

impl Sampler {
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::of_layer(scene, "height")
    }

    pub fn of_layer(scene: &Scene, name: &str) -> Result<Self> {
        scene.check()?;
        let scene = &*scene.posed(scene.shown_step());
        let moment = scene.timeline().at(scene.shown_step());
        let source = plan::source::of(scene, scene.output(name)?, false).build().after(moment.seconds);
        Ok(Self { source, z: moment.z, radius: scene.planet.stretch })
    }

    pub fn at(&self, x: f64, y: f64, z: f64) -> f64 {
        self.source.sample([x, y, z])
    }

    pub fn z(&self) -> f64 {
        self.z
    }

    pub fn at_place(&self, place: Place) -> f64 {
        self.source.sample(place.point(self.radius).into())
    }

    pub fn fill(&self, points: &[[f64; 3]], values: &mut [f32]) {
        assert_eq!(points.len(), values.len(), "there must be one value for each point");
        self.source.fill_points(points, values);
    }

    pub fn fill_grid(&self, grid: &Grid, values: &mut [f32]) {
        assert_eq!(grid.len(), values.len(), "there must be one value for each point");
        self.source.fill_grid(grid, values);
    }
}

/// A scene's particles, without their ink. `noisefield::Flow` wraps it, and documents its methods.
pub struct Flow {
    particles: Particles,
    planner: Option<StepPlanner>,
}

impl Flow {
    pub fn new(scene: &Scene) -> Result<Self> {
        let mut scene = scene.clone();
        scene.mode = Mode::Flow;
        scene.check()?;
        let trails = plan::flow::trails(&scene);
        let now = if trails.is_stream() { scene.shown_step() as i64 } else { 0 };
        let start = trails.earliest_cause(now);
        let first = scene.posed(start as f64);
        let field =
            Field::new(plan::source::of(&first, Named::Height, false).build(), plan::flow::field(&first), start);
        let particles = Particles::new(field, plan::flow::trails(&first), start);
        let mut flow = Self { particles, planner: TrackedFlow::of(&scene).map(StepPlanner::new) };
        for _ in start..now {
            flow.step();
        }
        Ok(flow)
    }

    pub fn step(&mut self) {
        self.particles.step(None, &|| false);
        if let Some(planner) = &mut self.planner {
            planner.update(&mut self.particles);
        }
    }

    pub fn places(&self) -> impl Iterator<Item = [f64; 2]> {
        self.particles.places().map(Into::into)
    }

    pub fn moved(&self, place: [f64; 2]) -> [f64; 2] {
        self.particles.field().moved(place.into()).into()
    }
}

impl fmt::Debug for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Flow").field("step", &self.particles.next_step()).finish_non_exhaustive()
    }
}

/// Renders a scene at its canvas's size, as straight RGBA: its normals or its albedo if `export.map` asks for them, and
/// otherwise its colors.
pub fn pixels_of(scene: &Scene) -> Result<Vec<u32>> {
    check_fits_in_memory(scene)?;
    let map = match scene.map() {
        map @ (Map::Normal | Map::Albedo) => map,
        _ => Map::Color,
    };
    Ok(page_of(scene, map, &|| false))
}

/// Renders the page of one of a scene's maps, as straight RGBA. The scene must be valid.
pub fn page_of(scene: &Scene, map: Map, abort: Abort) -> Vec<u32> {
    let plan = Plan::at(scene, map, scene.shown_step());
    let draw = |size, region| Renderer::default().picture(&plan, size, region, Alpha::Straight, abort);
    scene.canvas.page_pixels(u32::from_ne_bytes(scene.paper(map)), draw)
}

/// Computes the value at each pixel of a scene, or that of the layer that `export.map` names. The paper around a
/// drawing has NaN.
pub fn values_of(scene: &Scene) -> Result<Vec<f32>> {
    check_fits_in_memory(scene)?;
    let plan = Plan::of_values(scene);
    let measure = |size, region| Renderer::values_in(plan.source.build(), plan.values, size, region, &|| false);
    Ok(scene.canvas.page_pixels(f32::NAN, measure))
}

fn check_fits_in_memory(scene: &Scene) -> Result<()> {
    if scene.canvas.size().area() > MAX_PICTURE_PIXELS {
        return Err(Error::invalid("a picture in memory can have as many pixels as 8192 by 8192; export a larger one"));
    }
    scene.check()
}
