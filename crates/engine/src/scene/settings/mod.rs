//! The tables of settings that belong to the scene itself, and not to a part of the model.

pub mod color;
pub mod export;
pub mod track;
