//! What a program can do with a scene, apart from exporting it.

use std::{fmt, sync::Arc};

use crate::{
    error::{Error, Result},
    flow::{Field, Particles},
    plan::{self, Plan, StepPlanner, TrackedFlow},
    planet::Place,
    render::{Alpha, Renderer},
    scene::{Map, Mode, Named, Scene},
    source::Source,
};

/// The most pixels that [`Scene::render`] holds in memory at once.
const MAX_PICTURE_PIXELS: usize = 8192 * 8192;

/// A scene's values, before coloring: its noise and its layers, at its playhead.
///
/// ```
/// let mut scene = noisefield::Scene::default();
/// scene.set("noise.basis", "perlin-classic")?;
/// scene.set("noise.octaves", "1")?;
/// let value = noisefield::Sampler::new(&scene)?.at(3.14, 42.0, 7.0);
/// assert!((value - 0.136_919_958_784).abs() < 1e-9);
/// # Ok::<(), noisefield::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sampler {
    source: Arc<dyn Source>,
    z: f64,
    radius: f64,
}

impl Sampler {
    /// Prepares the noise of a scene, in the scene's mode.
    ///
    /// # Errors
    /// If the scene's values don't go together.
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::of_layer(scene, "height")
    }

    /// Prepares what a name stands for: one layer after its curve and its mask, `noise`, `height`, `land`, `slope`,
    /// `occlusion` or `drainage`.
    ///
    /// # Errors
    /// If the scene's values don't go together, or it has no such layer.
    pub fn of_layer(scene: &Scene, name: &str) -> Result<Self> {
        scene.check()?;
        let scene = &*scene.posed(scene.shown_step());
        let moment = scene.timeline().at(scene.shown_step());
        let source = plan::source::of(scene, scene.output(name)?, false).build().after(moment.seconds);
        Ok(Self { source, z: moment.z, radius: scene.planet.stretch })
    }

    /// The value at a point, in noise units, computed in f64.
    #[must_use]
    pub fn at(&self, x: f64, y: f64, z: f64) -> f64 {
        self.source.sample([x, y, z])
    }

    /// The z that the scene's picture shows.
    #[must_use]
    pub fn z(&self) -> f64 {
        self.z
    }

    /// The value on the sphere whose radius is `planet.stretch`: in a planet scene, the height.
    #[must_use]
    pub fn at_place(&self, place: Place) -> f64 {
        self.source.sample(place.point(self.radius).into())
    }

    /// Fills `values` with the value at each of `points`, in f32 and many times faster than
    /// [`Self::at`].
    ///
    /// # Panics
    /// If the two differ in length.
    pub fn fill(&self, points: &[[f64; 3]], values: &mut [f32]) {
        assert_eq!(points.len(), values.len(), "there must be one value for each point");
        self.source.fill_points(points, values);
    }
}

/// A scene's particles, without their ink. Places are in canvas units: the canvas is 1000 wide.
///
/// ```
/// let mut flow = noisefield::Flow::new(&noisefield::Scene::preset("textbook-flow")?)?;
/// let [x, y] = flow.moved([100.0, 100.0]);
/// assert!(((x - 100.0).hypot(y - 100.0) - 1.5).abs() < 1e-9);
/// flow.step();
/// assert_eq!(flow.places().count(), 4000);
/// # Ok::<(), noisefield::Error>(())
/// ```
pub struct Flow {
    particles: Particles,
    planner: Option<StepPlanner>,
}

impl Flow {
    /// The particles at the start of a drawing or, for fading trails, at the scene's playhead,
    /// which takes up to a lifetime of steps to reach. In a scene of lines they move at the speed 1.
    ///
    /// # Errors
    /// If the scene's values don't go together as a flow.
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
        (start..now).for_each(|_| flow.step());
        Ok(flow)
    }

    /// Moves every particle by one step.
    pub fn step(&mut self) {
        self.particles.step(None, &|| false);
        if let Some(planner) = &mut self.planner {
            planner.update(&mut self.particles);
        }
    }

    /// Where the particles are, always in the same order. A margin has particles of its own, beyond the canvas.
    pub fn places(&self) -> impl Iterator<Item = [f64; 2]> {
        self.particles.places().map(Into::into)
    }

    /// Where the next step would take a particle from `place`, edges aside.
    #[must_use]
    pub fn moved(&self, place: [f64; 2]) -> [f64; 2] {
        self.particles.field().moved(place.into()).into()
    }
}

impl fmt::Debug for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Flow").field("step", &self.particles.next_step()).finish_non_exhaustive()
    }
}

/// Rendered pixels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    pixels: Vec<u32>,
}

impl Picture {
    /// In pixels.
    #[must_use]
    pub fn width(&self) -> usize {
        self.width
    }

    /// In pixels.
    #[must_use]
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// Four bytes a pixel, row by row from the top: sRGB, and alpha that is not premultiplied.
    #[must_use]
    pub fn rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }
}

impl Scene {
    /// Renders the scene at its canvas's size: its normals or its albedo if `export.map` asks for them, and else its
    /// colors. [`Self::render_values`] gives heights, and an [`Export`](crate::Export) can be cancelled, or be of a series.
    ///
    /// # Errors
    /// If the scene's values don't go together, or it has more pixels than 8192 by 8192. An
    /// [`Export`](crate::Export) can be larger.
    pub fn render(&self) -> Result<Picture> {
        self.check_fits_in_memory()?;
        let size = self.canvas.size();
        let map = Some(self.export.map()).filter(|map| matches!(map, Map::Normal | Map::Albedo)).unwrap_or(Map::Color);
        let plan = Plan::at(self, map, self.shown_step());
        let pixels = Renderer::default().picture(&plan, size, size.whole(), Alpha::Straight, &|| false);
        Ok(Picture { width: size.width, pixels })
    }

    /// The value at each pixel, or that of the layer that `export.map` names, row by row from the top. It is NaN outside a planet's outline.
    ///
    /// # Errors
    /// As for [`Self::render`].
    pub fn render_values(&self) -> Result<Vec<f32>> {
        self.check_fits_in_memory()?;
        let plan = Plan::of_values(self);
        Ok(Renderer::values(&plan, self.canvas.size(), &|| false))
    }

    fn check_fits_in_memory(&self) -> Result<()> {
        if self.canvas.size().area() > MAX_PICTURE_PIXELS {
            return Err(Error::invalid(
                "a picture in memory can have as many pixels as 8192 by 8192; export a larger one",
            ));
        }
        self.check()
    }
}
