//! Working with layers: what Add offers, the edits of the stack, its panel, and the handles on the canvas.

pub mod edits;
pub mod handles;
mod list;
mod panel;
mod properties;
pub mod recipes;

pub use panel::LayersPanel;
