//! Files: what can be written, progress, cancelling, and never leaving half of one.

mod animation;
mod bleed;
mod effort;
mod forecast;
mod format;
mod frames;
mod gif_file;
pub mod paper;
mod pictures;
mod png_file;
mod raw;
mod request;
mod run;

#[cfg(test)]
mod tests;
mod vector;
mod video;
pub mod warnings;

pub use forecast::{Estimate, Forecast};
pub use format::Format;
pub use frames::Frames;
pub use raw::{height_level, is_clipped};
pub use request::{Export, Report};
pub use vector::Drawing;
