//! Layers: several noises, shapes and pictures, blended into one source.
//!
//! [`plain`] is the definition, in f64. [`tile`] and [`combine`] give the same values fast.

mod canvas;
mod combine;
mod distance;
mod form;
mod land;
mod layers;
mod noise_layer;
mod plain;
mod plan;
mod settings;
mod source;
#[cfg(test)]
pub mod tests;
mod tile;

pub use canvas::Canvas;
pub use form::{Figure, FormPlan};
pub use land::Land;
pub use layers::Stack;
pub use noise_layer::NoisePlan;
pub use plan::{Blending, Content, Derived, Input, LandPlan, LayerPlan, LayerSet, Mask, Push, SourcePlan};
pub use settings::{Blend, Kind, Layer, MAX_LAYERS, PLACE, SIZE};
