//! The user's tools for layers: the recipes in the Add menu, edits of the stack, the panel, and the canvas handles.

pub mod handles;
mod list;
mod panel;
mod properties;
pub mod recipes;

pub use panel::LayersPanel;
