//! Reads the files that users bring, and converts each to the form that a scene stores.

mod arrays;
mod heights;
mod profile;
mod samples;
pub mod svg;
#[cfg(test)]
mod tests;
mod tiff_file;

use std::{
    io::{BufReader, Read},
    path::Path,
};

use image::{DynamicImage, ImageFormat, ImageReader};
use serde::{Deserialize, Serialize};

use super::{
    Image, Outline,
    decode::{PictureFile, decode, without_panic},
};
use crate::base::{
    error::{Error, Result},
    geometry::Size,
    platform::files,
    text_file::{extension, read_text},
};
pub use heights::HeightScale;
use heights::Heights;

/// The size of the largest picture that is decoded.
const MAX_MEGAPIXELS: u64 = 200;
/// The size of the largest file that is read into memory at once.
const MAX_FILE_MEGABYTES: u64 = 1000;

/// The content of a layer, from a file or the clipboard.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Artwork {
    Picture(Image),
    Drawing(Outline),
}

/// The result of importing a file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Imported {
    pub artwork: Artwork,
    /// The numbers that black and white stand for, if the file held heights that had to be stretched.
    pub scale: Option<HeightScale>,
    /// A note for the user on what had to be changed or left out.
    pub note: Option<String>,
}

/// What a decoder has found in a file.
enum Content {
    /// A picture, with its ICC color profile if it has one.
    Picture(DynamicImage, Option<Vec<u8>>),
    Heights(Heights),
}

/// Returns whether a path has the extension of a file that [`import`] can read.
pub fn is_artwork_file(path: &Path) -> bool {
    "png jpg jpeg webp tif tiff svg r16 raw exr npy".split(' ').any(|known| known == extension(path))
}

/// Reads a picture, a height map or an SVG drawing from a file.
pub fn import(path: &Path) -> Result<Imported> {
    let imported = without_panic(|| {
        if extension(path) == "svg" {
            let (outline, note) = svg::read(&read_text(path)?)?;
            return Ok(Imported { artwork: Artwork::Drawing(outline), scale: None, note });
        }
        match read_content(path)? {
            Content::Picture(picture, profile) => Imported::of_picture(picture, profile.as_deref()),
            Content::Heights(heights) => heights.stretched(),
        }
    });
    imported.map_err(|error| error.in_file(path))
}

fn read_content(path: &Path) -> Result<Content> {
    let file: &mut dyn PictureFile = &mut BufReader::new(files::open(path)?);
    match extension(path).as_str() {
        "r16" | "raw" => arrays::read_raw(&all_bytes(file)?),
        "npy" => arrays::read_npy(&all_bytes(file)?),
        "exr" => arrays::read_exr(&all_bytes(file)?),
        _ if is_tiff(file)? => tiff_file::read(all_bytes(file)?),
        _ => decode(file, &|size, _| check_size(size)).map(|(picture, profile)| Content::Picture(picture, profile)),
    }
}

fn is_tiff(file: &mut dyn PictureFile) -> Result<bool> {
    let is_big_tiff =
        [b"II+\0", b"MM\0+"].iter().any(|magic| file.fill_buf().is_ok_and(|start| start.starts_with(*magic)));
    Ok(is_big_tiff || ImageReader::new(file).with_guessed_format()?.format() == Some(ImageFormat::Tiff))
}

fn all_bytes(file: &mut dyn PictureFile) -> Result<Vec<u8>> {
    if file.seek(std::io::SeekFrom::End(0))? > MAX_FILE_MEGABYTES * 1_000_000 {
        return Err(Error::invalid(format!("the file is over the limit of {MAX_FILE_MEGABYTES} MB")));
    }
    file.rewind()?;
    let mut bytes = Vec::new();
    Read::read_to_end(file, &mut bytes)?;
    Ok(bytes)
}

/// Refuses a picture that is empty or too large to decode.
fn check_size(Size { width, height }: Size) -> Result<()> {
    let problem = match (width as u64).saturating_mul(height as u64) {
        0 => "empty".into(),
        area if area > MAX_MEGAPIXELS * 1_000_000 => format!("over the limit of {MAX_MEGAPIXELS} megapixels"),
        _ => return Ok(()),
    };
    Err(Error::invalid(format!("the picture is {width}x{height}, which is {problem}")))
}

fn joined(notes: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    notes.into_iter().flatten().reduce(|first, second| format!("{first}, and {second}"))
}

impl Imported {
    /// Converts a picture to sRGB and stores it. A gray picture may be a height map, so it keeps its levels.
    pub fn of_picture(mut picture: DynamicImage, profile: Option<&[u8]>) -> Result<Self> {
        let mut color_note = None;
        if let Some(floats) = picture.as_flat_samples_f32() {
            let is_clipped = floats.samples.iter().any(|value| !(0.0..=1.0).contains(value));
            color_note = is_clipped.then(|| "its values beyond 0 and 1 are clipped".into());
            picture = picture.into_rgba16().into();
        }
        let (image, size_note) = Image::take_converted(in_fewest_channels(picture), |picture| match profile {
            Some(profile) if picture.color().has_color() => profile::to_srgb(&picture, profile).unwrap_or_else(|| {
                color_note = Some("its color profile is not one for RGB that can be read, so it is ignored".into());
                picture
            }),
            _ => picture,
        })?;
        let note = joined([color_note, size_note, heights::narrow_range_note(&image)]);
        Ok(Self { artwork: Artwork::Picture(image), scale: None, note })
    }
}

/// Drops the channels of color from a picture that is all gray, and its alpha too if it is also opaque.
fn in_fewest_channels(picture: DynamicImage) -> DynamicImage {
    let color = picture.color();
    let depth = usize::from(color.bytes_per_pixel() / color.channel_count());
    let pixels = || picture.as_bytes().chunks(color.bytes_per_pixel().into());
    if color.has_color() && pixels().any(|pixel| pixel[..2 * depth] != pixel[depth..3 * depth]) {
        return picture;
    }
    let is_opaque = !color.has_alpha() || pixels().all(|pixel| pixel.ends_with(&[u8::MAX; 2][..depth]));
    match (depth, is_opaque) {
        (1, true) => picture.into_luma8().into(),
        (1, false) => picture.into_luma_alpha8().into(),
        (_, true) => picture.into_luma16().into(),
        (_, false) => picture.into_luma_alpha16().into(),
    }
}
