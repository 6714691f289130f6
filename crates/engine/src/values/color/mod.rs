//! Palettes, and the shading that turns values into colors.

mod import;
mod palette;
mod rgb;
pub mod shading;
mod space;

pub use import::{is_palette_file, parse_colors, read_palette};
pub use palette::{MAX_STOPS, Palette, Stop};
pub use rgb::{Rgb, Rgba};
pub use space::ColorSpace;
