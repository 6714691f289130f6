//! Land as a grid of heights: its erosion, the maps that are derived from its shape, and the camera that views it.

mod bend;
mod camera;
mod deposits;
mod erosion;
mod ground;
mod heightmap;
mod maps;
mod mesh;
mod rivers;
mod settings;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod winding_tests;

pub use camera::Camera;
pub use erosion::{Bedrock, COARSEST, Erosion, Worn};
pub use ground::Ground;
pub use heightmap::{Heightmap, Nodes};
pub use maps::{drainage, lakes, occlusion, slope};
pub use mesh::Mesh;
pub use settings::{
    DISTANCE, ELEVATION, ErosionSettings, MAX_NODES, Routing, TerrainSettings, erosion_keys, terrain_keys,
};
