//! The pictures, drawings and text that users bring into a scene. Each is stored in a form that we choose, so that
//! the scene looks the same without the original font or file, and with any version of a library.

mod decode;
mod edges;
mod font;
mod image;
mod import;
mod outline;
mod pen;
mod pixel_runs;
mod raster;
#[cfg(test)]
mod tests;
mod typeset;

pub use edges::Edges;
pub use font::Font;
pub use image::{Image, MAX_COLOR_SIDE, MAX_GRAY_SIDE, Texel};
pub use import::{Artwork, HeightScale, Imported, import, is_artwork_file, svg};
pub use outline::{MAX_PATH_BYTES, Outline};
pub use pen::{MAX_PEN_POINTS, PenCurve};
pub use typeset::Setting as TextSetting;

/// A block of memory that several scenes can share, such as an image. Its address tells it from others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Allocation {
    pub address: usize,
    pub bytes: usize,
}
