//! The values that a scene's keys can hold, and the way in which keys are declared.

// The parameters are built on the three modules after them.
pub mod param;

pub mod color;
pub mod curve;
pub mod media;
