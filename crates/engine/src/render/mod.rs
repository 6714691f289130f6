//! Turns a plan into pixels. The window and the exports use this same code.

pub mod analysis;
#[cfg(test)]
mod draft_tests;
mod draw_lines;
mod enlarge;
mod ink_stage;
#[cfg(test)]
mod layer_tests;
mod pack;
mod paints;
mod planet;
mod pool;
mod prepared;
mod renderer;
mod supersample;
mod terrain;
#[cfg(test)]
mod tests;
mod texture;
mod tiles;

pub use ink_stage::{Inked, OnEdit};
pub use pack::Alpha;
pub use pool::{Output, Pool, Shortcuts};
pub use renderer::{RecomputedStages, Renderer};
pub use terrain::{BASE_DEPTH, HeightFieldInputs, Lighting, TerrainMaps, TerrainView};
