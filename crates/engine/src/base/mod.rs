//! What every other module may use: errors, progress, geometry, files and workers.

pub mod error;
pub mod geometry;
pub mod memo;
pub mod platform;
pub mod progress;
pub mod text_file;
pub mod words;

pub use noisefield_noise::internals::{hash, simd};
