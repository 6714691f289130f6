//! Writes scenes to files. An export reports its progress, can be cancelled, and never leaves a partial file.

pub mod advice;
pub mod data_maps;
mod film_frame;
mod format;
pub mod paper;
pub mod parts;
mod request;
mod run;
mod series;
mod splat;
#[cfg(test)]
mod tests;
mod write;
pub mod writers;

pub use advice::forecast::{Estimate, Forecast};
pub use advice::notes::terrain_numbers;
pub use format::{Abilities, Format};
pub use request::{Export, Order, Report};
pub use series::frames::Frames;
pub use series::layout::Layout;
pub use series::sheet::Pairing;
pub use series::{Series, volume_sheet};
pub use writers::heights::{height_level, is_clipped};
pub use writers::vector::Drawing;
