//! From a plan to pixels: the one path for the window and for exports.

pub mod analysis;
mod ink;
mod pack;
mod patch;
mod planet;
mod renderer;
#[cfg(test)]
mod tests;
mod texture;
mod tiles;

pub use ink::{Edits, Inked};
pub use pack::Alpha;
pub use renderer::{Redone, Renderer};
