//! Decodes picture files, as cameras, editors and map servers save them.

use std::io::{BufRead, Read, Seek};

use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader};
use tiff::decoder::{Decoder, DecodingResult, Limits};

use crate::base::{
    error::{Error, Result},
    geometry::{Size, bounds_of},
};

/// A source of a picture's bytes. The decoders are large, so they are compiled once for this and not for each source.
pub trait PictureFile: BufRead + Seek {}

impl<T: BufRead + Seek> PictureFile for T {}

/// Decodes a picture and turns it upright. Also returns a note if its values had to be changed.
///
/// `size_problem` is called before any pixel is read, and returns the reason if it refuses the size.
pub fn decode(
    mut file: &mut dyn PictureFile,
    size_problem: &dyn Fn(Size) -> Option<String>,
) -> Result<(DynamicImage, Option<String>)> {
    let check_size = |(width, height): (u32, u32)| match size_problem(Size::new(width as usize, height as usize)) {
        Some(problem) => Err(Error::invalid(format!("the picture is {width}x{height}, which is {problem}"))),
        None => Ok(()),
    };
    let format = ImageReader::new(&mut file).with_guessed_format()?.format();
    if format == Some(ImageFormat::Tiff)
        && let Some(heights) = decode_elevations(file, check_size)?
    {
        return Ok(heights);
    }
    file.rewind()?;
    if format == Some(ImageFormat::Jpeg) && !is_complete_jpeg(&mut file)? {
        return Err(Error::invalid("this JPEG is truncated"));
    }
    file.rewind()?;

    let mut reader = ImageReader::new(file).with_guessed_format()?;
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    check_size(decoder.dimensions())?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    let floats = picture.as_flat_samples_f32().map_or(&[][..], |floats| floats.samples);
    let is_clipped = floats.iter().any(|value| !(0.0..=1.0).contains(value));
    let note = is_clipped.then(|| "its values beyond 0 and 1 are clipped".into());
    Ok((if floats.is_empty() { picture } else { picture.into_rgba16().into() }, note))
}

#[expect(clippy::needless_pass_by_value, reason = "it is handed to `map_err`")]
fn unreadable(error: ImageError) -> Error {
    let what = match error {
        ImageError::Unsupported(_) => "this kind of picture can't be read; save it as a PNG, JPEG, WebP or RGB TIFF",
        _ => "this picture is damaged or truncated",
    };
    let cause = error.to_string();
    Error::invalid(format!("{what} ({})", cause.lines().next().unwrap_or_default().trim_end_matches('.')))
}

/// Returns whether a JPEG has its end marker. The decoder would silently fill a truncated one with gray.
fn is_complete_jpeg(mut file: impl Read) -> Result<bool> {
    const START_OF_SCAN: u8 = 0xda;
    const END: [u8; 2] = [0xff, 0xd9];
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    // Skip the headers, because a thumbnail in them has an end marker of its own.
    let mut rest = &bytes[2..];
    while let [0xff, marker, high, low, ..] = *rest
        && ![START_OF_SCAN, 0xff].contains(&marker)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    Ok(rest.array_windows().any(|pair| *pair == END))
}

/// Decodes a TIFF with one float or signed channel as a height map, and stretches its heights from black to white.
/// Returns `None` for any other TIFF.
fn decode_elevations(
    file: &mut dyn PictureFile,
    check_size: impl Fn((u32, u32)) -> Result<()>,
) -> Result<Option<(DynamicImage, Option<String>)>> {
    /// A height below any real ground. The usual markers for a missing height are lower still.
    const NO_DATA: f32 = -32_000.0;
    let Ok(mut decoder) = Decoder::new(file).map(|decoder| decoder.with_limits(Limits::unlimited())) else {
        return Ok(None);
    };
    let (Ok((width, height)), Ok(tiff::ColorType::Gray(16..))) = (decoder.dimensions(), decoder.colortype()) else {
        return Ok(None);
    };
    check_size((width, height))?;
    let heights: Vec<f32> = match decoder.read_image() {
        Ok(DecodingResult::F32(heights)) => heights,
        Ok(DecodingResult::F64(heights)) => heights.into_iter().map(|height| height as f32).collect(),
        Ok(DecodingResult::I16(heights)) => heights.into_iter().map(f32::from).collect(),
        Ok(DecodingResult::I32(heights)) => heights.into_iter().map(|height| height as f32).collect(),
        _ => return Ok(None),
    };
    let valid = heights.iter().copied().filter(|height| *height > NO_DATA && height.is_finite());
    let [low, high] = bounds_of(valid);
    let levels = heights.iter().map(|height| ((height - low) / (high - low) * 65_535.0).round() as u16).collect();
    let picture = ImageBuffer::from_vec(width, height, levels).map(DynamicImage::ImageLuma16);
    Ok(picture.map(|picture| (picture, Some(format!("its values from {low} to {high} now run from black to white")))))
}
