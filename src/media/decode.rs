//! Pictures from files, as cameras, editors and map servers save them.

use std::io::{BufRead, Read, Seek};

use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader};
use tiff::decoder::{Decoder, DecodingResult, Limits};

use crate::{
    error::{Error, Result},
    geometry::{Size, bounds_of},
};

/// Upright, with a remark if its values had to be changed. `objection` sees the size before any pixel is read.
pub fn decode(
    mut file: impl BufRead + Seek,
    objection: impl Fn(Size) -> Option<String>,
) -> Result<(DynamicImage, Option<String>)> {
    let check = |(width, height): (u32, u32)| {
        let refuse = |objection| Err(Error::invalid(format!("the picture is {width}x{height}, which is {objection}")));
        objection(Size::new(width as usize, height as usize)).map_or(Ok(()), refuse)
    };
    let format = ImageReader::new(&mut file).with_guessed_format()?.format();
    if format == Some(ImageFormat::Tiff)
        && let Some(heights) = elevations(&mut file, check)?
    {
        return Ok(heights);
    }
    file.rewind()?;
    if format == Some(ImageFormat::Jpeg) && !is_whole_jpeg(&mut file)? {
        return Err(Error::invalid("this JPEG is truncated"));
    }
    file.rewind()?;

    let mut reader = ImageReader::new(file).with_guessed_format()?;
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    check(decoder.dimensions())?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    let floats = picture.as_flat_samples_f32().map_or(&[][..], |floats| floats.samples);
    let note =
        floats.iter().any(|value| !(0.0..=1.0).contains(value)).then(|| "its values beyond 0 and 1 are clipped".into());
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

/// The decoder would fill in what is missing with gray.
fn is_whole_jpeg(mut file: impl Read) -> Result<bool> {
    const START_OF_SCAN: u8 = 0xda;
    const END: [u8; 2] = [0xff, 0xd9];
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    // A thumbnail in the headers has an end of its own.
    let mut rest = &bytes[2..];
    while let [0xff, marker, high, low, ..] = *rest
        && ![START_OF_SCAN, 0xff].contains(&marker)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    Ok(rest.array_windows().any(|pair| *pair == END))
}

/// A TIFF of one float or signed channel is a map of heights in units of its own, and is stretched from black to white.
fn elevations(
    file: impl Read + Seek,
    check: impl Fn((u32, u32)) -> Result<()>,
) -> Result<Option<(DynamicImage, Option<String>)>> {
    /// Below any real ground, as the usual marks for a missing height are.
    const VOID: f32 = -32_000.0;
    let Ok(mut decoder) = Decoder::new(file).map(|decoder| decoder.with_limits(Limits::unlimited())) else {
        return Ok(None);
    };
    let (Ok((width, height)), Ok(tiff::ColorType::Gray(16..))) = (decoder.dimensions(), decoder.colortype()) else {
        return Ok(None);
    };
    check((width, height))?;
    let heights: Vec<f32> = match decoder.read_image() {
        Ok(DecodingResult::F32(heights)) => heights,
        Ok(DecodingResult::F64(heights)) => heights.into_iter().map(|height| height as f32).collect(),
        Ok(DecodingResult::I16(heights)) => heights.into_iter().map(f32::from).collect(),
        Ok(DecodingResult::I32(heights)) => heights.into_iter().map(|height| height as f32).collect(),
        _ => return Ok(None),
    };
    let real = heights.iter().copied().filter(|height| *height > VOID && height.is_finite());
    let [low, high] = bounds_of(real);
    let levels = heights.iter().map(|height| ((height - low) / (high - low) * 65_535.0).round() as u16).collect();
    let picture = ImageBuffer::from_vec(width, height, levels).map(DynamicImage::ImageLuma16);
    Ok(picture.map(|picture| (picture, Some(format!("its values from {low} to {high} now run from black to white")))))
}
