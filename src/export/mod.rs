//! Files: what can be written, progress, cancelling, and never leaving half of one.

mod animation;
mod bleed;
pub mod data_maps;
mod effort;
#[cfg(test)]
mod engine_tests;
mod forecast;
mod format;
mod frames;
mod gif_file;
mod label;
mod layout;
mod mesh;
mod notes;
pub mod paper;
mod pictures;
mod png_file;
mod raw;
mod request;
mod run;
mod series;
#[cfg(test)]
mod series_tests;
mod sheet;

#[cfg(test)]
mod tests;
mod trial;
mod vector;
mod video;
pub mod warnings;
mod write;
mod zlib;

pub use forecast::{Estimate, Forecast};
pub use format::{Abilities, Format};
pub use frames::Frames;
pub use layout::Layout;
pub use notes::terrain_numbers;
pub use raw::{height_level, is_clipped};
pub use request::{Export, Order, Report};
pub use series::{Series, volume_sheet};
pub use sheet::Pairing;
pub use vector::Drawing;
