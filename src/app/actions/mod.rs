//! What the user can ask for, and how keys, drags, drops and pastes become those requests.

pub mod action;
pub mod command;
pub mod gestures;
pub mod input;
pub mod layer_edit;
