//! Land as a grid of heights: how water wears it, and what can be read from its shape.

mod camera;
mod derived;
mod erosion;
mod heightmap;
mod rivers;
mod settings;
#[cfg(test)]
mod tests;

pub use camera::Camera;
pub use derived::{drainage, occlusion, slope};
pub use erosion::{COARSEST, Erosion};
pub use heightmap::{Heightmap, Nodes};
pub use settings::{DISTANCE, ELEVATION, ErosionSettings, MAX_NODES, TerrainSettings};
