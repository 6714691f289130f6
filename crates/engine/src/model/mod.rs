//! The things that a picture shows, each with its table of settings. None of them knows the scene.

// Each group of modules imports only from the groups after it.
pub mod flow;
pub mod page;
pub mod planet;

pub mod stack;

pub mod land;
pub mod source;

pub mod noise;
pub mod view;
