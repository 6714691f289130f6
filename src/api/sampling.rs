//! Reads a scene's values and particles, without drawing them.

use noisefield_engine::sampling;
use noisefield_noise::Grid;

use super::{Error, Place, Scene};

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
#[derive(Clone)]
pub struct Sampler(pub(super) sampling::Sampler);

impl Sampler {
    /// Prepares the noise of a scene, in the scene's mode.
    ///
    /// # Errors
    /// Fails if the scene's values don't go together.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        sampling::Sampler::new(&scene.0).map(Self).map_err(Error)
    }

    /// Prepares what a name stands for: one layer after its curve and its mask, `noise`, `height`, `land`, `slope`,
    /// `occlusion`, `drainage`, `wear`, `sediment` or `lake`.
    ///
    /// # Errors
    /// Fails if the scene's values don't go together, or it has no such layer.
    pub fn of_layer(scene: &Scene, name: &str) -> Result<Self, Error> {
        sampling::Sampler::of_layer(&scene.0, name).map(Self).map_err(Error)
    }

    /// Returns the value at a point, which is given in noise units. The value is computed in f64.
    #[must_use]
    pub fn at(&self, x: f64, y: f64, z: f64) -> f64 {
        self.0.at(x, y, z)
    }

    /// Returns the z that the scene's picture shows.
    #[must_use]
    pub fn z(&self) -> f64 {
        self.0.z()
    }

    /// Returns the value on the sphere whose radius is `planet.stretch`. In a planet scene, that is the height.
    #[must_use]
    pub fn at_place(&self, place: Place) -> f64 {
        self.0.at_place(place.inner())
    }

    /// Fills `values` with the value at each of `points`. This works in f32, and is many times faster than
    /// [`Self::at`].
    ///
    /// # Panics
    /// Panics if the two slices differ in length.
    pub fn fill(&self, points: &[[f64; 3]], values: &mut [f32]) {
        self.0.fill(points, values);
    }

    /// Fills `values` with the value at each point of a grid, which for most stacks is far quicker than [`Self::fill`].
    /// A 2D grid lies at [`Self::z`]. Odd grids give what [`Noise::fill_grid`](crate::noise::Noise::fill_grid) does.
    ///
    /// ```
    /// use noisefield::{Sampler, Scene, noise::Grid};
    ///
    /// let island = Sampler::new(&Scene::preset("island")?)?;
    /// let grid = Grid::new([-1.0, -1.0], [1.0 / 32.0; 2], [65, 65]);
    /// let mut heights = vec![0.0; grid.len()];
    /// island.fill_grid(&grid, &mut heights);
    /// assert!((f64::from(heights[64]) - island.at(1.0, -1.0, island.z())).abs() < 1e-3);
    /// # Ok::<(), noisefield::Error>(())
    /// ```
    ///
    /// # Panics
    /// Panics if the length of `values` is not the grid's.
    pub fn fill_grid<const D: usize>(&self, grid: &Grid<D>, values: &mut [f32]) {
        self.0.fill_grid(&grid.in_3d(self.z()), values);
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
pub struct Flow(pub(super) sampling::Flow);

impl Flow {
    /// Creates the particles at the start of a drawing. Fading trails start at the scene's playhead instead, which
    /// takes up to a lifetime of steps to reach. In a scene of lines, the particles move at the speed 1.
    ///
    /// # Errors
    /// Fails if the scene's values don't go together as a flow.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        sampling::Flow::new(&scene.0).map(Self).map_err(Error)
    }

    /// Moves every particle by one step.
    pub fn step(&mut self) {
        self.0.step();
    }

    /// Returns where the particles are, always in the same order. A margin has particles of its own, beyond the canvas.
    pub fn places(&self) -> impl Iterator<Item = [f64; 2]> {
        self.0.places()
    }

    /// Returns where the next step would take a particle from `place`, if the canvas had no edges.
    #[must_use]
    pub fn moved(&self, place: [f64; 2]) -> [f64; 2] {
        self.0.moved(place)
    }
}
