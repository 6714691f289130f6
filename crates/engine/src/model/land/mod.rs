//! Land as a grid of heights: its erosion, the maps that are derived from its shape, and the camera that views it.

mod camera;
mod erosion;
mod ground;
mod heightmap;
mod maps;
mod rivers;
mod settings;
#[cfg(test)]
mod tests;

pub use camera::Camera;
pub use erosion::{COARSEST, Erosion};
pub use ground::Ground;
pub use heightmap::{Heightmap, Nodes};
pub use maps::{drainage, occlusion, slope};
pub use settings::{DISTANCE, ELEVATION, ErosionSettings, MAX_NODES, TerrainSettings, erosion_keys, terrain_keys};
