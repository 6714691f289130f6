//! The user's tools for layers and forces: their panel, the recipes in its Add menu, and their handles on the picture.

mod font_picker;
pub mod forces;
pub mod handles;
pub mod heights;
mod land_recipes;
mod list;
mod panel;
pub mod pen;
pub mod placing;
mod properties;
pub mod recipes;
mod survey;

pub use panel::LayersPanel;
