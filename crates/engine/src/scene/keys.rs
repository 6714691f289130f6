//! A constant for each key of a scene, such as `keys::noise::SEED`. They come from the `table!` that declares the key.

pub use super::{
    scene_keys::MODE,
    settings::{color::color_keys as color, export::export_keys as export, track::track_keys as tracks},
};
pub use crate::model::{
    flow::{flow_keys as flow, force_keys as forces},
    land::{erosion_keys as erosion, terrain_keys as terrain},
    noise::noise_keys as noise,
    page::canvas_keys as canvas,
    planet::planet_keys as planet,
    stack::{gullies_keys as gullies, layer_keys as layers},
    view::view_keys as view,
};
