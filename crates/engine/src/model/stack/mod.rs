//! Blends layers of noises, shapes and pictures into one source.
//!
//! [`plain`] defines the stack's value, in f64. [`tile`] and [`combine`] compute the same values fast.
//!
//! A layer's **raw** value comes before its curve, its invert and its mask. Its **gate** says how much of it shows,
//! from 0 to 1. The **sum** at a layer is the value of the stack up to and including that layer.

mod baked_land;
mod blend;
mod built;
mod canvas;
mod combine;
mod distance_field;
mod form;
mod gullies;
mod land_plan;
mod layer_id;
mod noise_layer;
mod plain;
mod scratch;
mod settings;
mod source;
mod source_plan;
#[cfg(test)]
pub mod tests;
mod tile;

pub use baked_land::{Land, LandGrids};
pub use blend::{Blend, Operand};
pub use built::Stack;
pub use canvas::Canvas;
pub use form::{Figure, FormPlan, ImageExtent, ImagePlan};
pub use gullies::{GulliesPlan, GulliesSettings, GulliesTrace, gullies_keys};
pub use land_plan::{Derived, LandPlan};
pub use layer_id::LayerId;
pub use noise_layer::NoisePlan;
pub use settings::{Fit, Kind, Layer, MAX_LAYERS, POSITION, SIZE, layer_keys};
pub use source_plan::{Blending, Content, Input, LayerPlan, LayerSet, Mask, Push, SourcePlan};
