//! What users bring into a scene: pictures, drawings and text. Each is stored in a form of our own
//! choosing, so that it draws alike with any font, file or library.

mod decode;
mod image;
mod outline;
pub mod svg;
#[cfg(test)]
mod tests;
mod typeset;

use std::path::Path;

pub use image::{Image, MAX_IMAGE_SIDE, Texel};
pub use outline::{MAX_PATH_BYTES, Outline};
pub use typeset::{Font, Setting as TextSetting};

use serde::{Deserialize, Serialize};

use crate::{
    error::Result,
    text_file::{extension, read_text},
};

/// The content of a layer, from a file or the clipboard.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Artwork {
    Picture(Image),
    Drawing(Outline),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Imported {
    pub artwork: Artwork,
    /// What had to be changed or left out.
    pub note: Option<String>,
}

pub fn is_artwork_file(path: &Path) -> bool {
    ["png", "jpg", "jpeg", "webp", "tif", "tiff", "svg"].contains(&extension(path).as_str())
}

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
