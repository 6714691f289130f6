//! Paints a terrain in perspective. Its heights and colors are stored in a grid once, and each pixel then casts rays
//! over that grid.

mod height_field;
mod inputs;
mod lakes;
mod lighting;
mod maps;
mod ray_batch;
mod rays;
mod shader;
mod stage;
#[cfg(test)]
mod tests;

pub use height_field::{HeightField, HeightFieldGrids};
pub use inputs::HeightFieldInputs;
pub use lighting::Lighting;
pub use maps::{TerrainMaps, TerrainView};
pub use rays::BASE_DEPTH;
pub use shader::paint;
pub use stage::TerrainStage;
