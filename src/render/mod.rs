//! From a plan to pixels: the one path for the window and for exports.

pub mod analysis;
mod ink;
#[cfg(test)]
mod layer_tests;
mod lines;
mod pack;
mod paints;
mod planet;
mod renderer;
mod supersample;
mod terrain;
#[cfg(test)]
mod tests;
mod texture;
mod tiles;

pub use ink::{Edits, Inked};
pub use pack::Alpha;
pub use renderer::{Redone, Renderer};
