//! Decodes picture files with the `image` crate. A scene can hold a file's own bytes, so what [`decode_embedded`] gives
//! for a file must never change. Better ways to read a file belong in `import`.

use std::io::{BufRead, Cursor, Read, Seek};

use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader};
use tiff::{
    decoder::{Decoder, DecodingResult, Limits},
    tags::Tag,
};

use crate::base::{
    error::{Error, Result, catch_panic},
    geometry::{Size, bounds_of},
};

/// A source of a picture's bytes. The decoders are large, so they are compiled once for this and not for each source.
pub trait PictureFile: BufRead + Seek {}

impl<T: BufRead + Seek> PictureFile for T {}

/// A function that may refuse a picture before any pixel is read. It is given the size, and whether the picture is
/// gray and opaque.
pub type SizeCheck<'a> = &'a dyn Fn(Size, bool) -> Result<()>;

/// The limit on the bytes of a TIFF's unpacked samples.
pub const MAX_UNPACKED_BYTES: u64 = 1_600_000_000;

/// Returns the limits for the `tiff` crate. It reserves as much memory as a tag says that it needs, so without any
/// limit a damaged tag would end the program.
pub fn tiff_limits() -> Limits {
    let mut limits = Limits::unlimited();
    limits.decoding_buffer_size = MAX_UNPACKED_BYTES as usize;
    limits
}

/// Runs a decoder, and turns a panic in it into an error about the file.
pub fn without_panic<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_panic(decode)
        .map_err(|_| Error::invalid("this picture is damaged, or its decoder failed; save it as a PNG"))?
}

/// Decodes the bytes of a picture file that a scene holds.
pub fn decode_embedded(bytes: &[u8], check_size: SizeCheck) -> Result<DynamicImage> {
    without_panic(|| match decode_elevations(&mut Cursor::new(bytes), check_size)? {
        Some(heights) => Ok(heights),
        None => decode(&mut Cursor::new(bytes), check_size).map(|(picture, _)| picture),
    })
}

/// Decodes a picture and turns it upright. Also returns its color profile, if it has one.
pub fn decode(mut file: &mut dyn PictureFile, check_size: SizeCheck) -> Result<(DynamicImage, Option<Vec<u8>>)> {
    let format = ImageReader::new(&mut file).with_guessed_format()?.format();
    if format == Some(ImageFormat::Jpeg) && !is_complete_jpeg(&mut file)? {
        return Err(Error::invalid("this JPEG is truncated"));
    }
    file.rewind()?;

    let mut reader = ImageReader::new(file).with_guessed_format()?;
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    check_size(Size::new(width as usize, height as usize), decoder.color_type().channel_count() == 1)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let profile = decoder.icc_profile().unwrap_or_default();
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Ok((picture, profile))
}

#[expect(clippy::needless_pass_by_value, reason = "it is handed to `map_err`")]
fn unreadable(error: ImageError) -> Error {
    let what = match error {
        ImageError::Unsupported(_) => "this kind of picture can't be read; save it as a PNG, JPEG, WebP or TIFF",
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
fn decode_elevations(file: &mut dyn PictureFile, check_size: SizeCheck) -> Result<Option<DynamicImage>> {
    /// A height below any real ground. The usual markers for a missing height are lower still.
    const NO_DATA: f32 = -32_000.0;
    let Ok(mut decoder) = Decoder::new(file).map(|decoder| decoder.with_limits(tiff_limits())) else {
        return Ok(None);
    };
    // The `image` crate panics on this layout, and a page can't recover from a panic.
    if let (Ok(2), Ok(tile_rows), Ok(2..), Ok((_, rows))) = (
        decoder.get_tag_u32(Tag::PlanarConfiguration),
        decoder.get_tag_u32(Tag::TileLength),
        decoder.get_tag_u32(Tag::SamplesPerPixel),
        decoder.dimensions(),
    ) && !rows.is_multiple_of(tile_rows)
    {
        return Err(Error::invalid(
            "a scene can't hold a TIFF in tiled planes; --image or the window would convert it",
        ));
    }
    let (Ok((width, height)), Ok(tiff::ColorType::Gray(16..))) = (decoder.dimensions(), decoder.colortype()) else {
        return Ok(None);
    };
    check_size(Size::new(width as usize, height as usize), true)?;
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
    Ok(ImageBuffer::from_vec(width, height, levels).map(DynamicImage::ImageLuma16))
}
