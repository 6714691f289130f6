//! The pictures, drawings and text that users bring into a scene. Each is stored in a form that we choose, so that
//! the scene looks the same without the original font or file, and with any version of a library.

mod decode;
mod edges;
mod image;
mod outline;
mod pixel_runs;
pub mod svg;
#[cfg(test)]
mod tests;
mod typeset;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::{
    error::Result,
    text_file::{extension, read_text},
};

pub use edges::Edges;
pub use image::{Image, MAX_IMAGE_SIDE, Texel};
pub use outline::{MAX_PATH_BYTES, Outline};
pub use typeset::{Font, Setting as TextSetting};

/// The content of a layer, from a file or the clipboard.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Artwork {
    Picture(Image),
    Drawing(Outline),
}

/// A block of memory that several scenes can share, such as an image. Its address tells it from others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Allocation {
    pub address: usize,
    pub bytes: usize,
}

/// The result of importing a file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Imported {
    pub artwork: Artwork,
    /// A note for the user on what had to be changed or left out.
    pub note: Option<String>,
}

/// Returns whether a path has the extension of a picture or a drawing that [`import`] can read.
pub fn is_artwork_file(path: &Path) -> bool {
    ["png", "jpg", "jpeg", "webp", "tif", "tiff", "svg"].contains(&extension(path).as_str())
}

/// Reads a picture or an SVG drawing from a file.
pub fn import(path: &Path) -> Result<Imported> {
    let imported = if extension(path) == "svg" {
        read_text(path).and_then(|text| svg::read(&text)).map(Imported::drawing)
    } else {
        Image::open(path).map(Imported::picture)
    };
    imported.map_err(|error| error.in_file(path))
}

impl Imported {
    pub fn picture((image, note): (Image, Option<String>)) -> Self {
        Self { artwork: Artwork::Picture(image), note }
    }

    fn drawing((outline, note): (Outline, Option<String>)) -> Self {
        Self { artwork: Artwork::Drawing(outline), note }
    }
}
