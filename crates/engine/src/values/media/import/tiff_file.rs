//! Reads a TIFF. The `tiff` crate unpacks its strips or tiles, and this module says what their numbers mean.

use std::io::Cursor;

use glam::{Vec3, Vec4, vec3};
use image::{DynamicImage, ImageBuffer, metadata::Orientation};
use tiff::{
    TiffError, TiffUnsupportedError,
    decoder::{Decoder, DecodingResult},
    tags::Tag,
};

use super::{
    Content, Heights, check_size,
    samples::{Kind, SampleType},
};
use crate::{
    base::{
        error::{Error, Result},
        geometry::Size,
    },
    values::media::decode::{MAX_UNPACKED_BYTES, tiff_limits},
};

type Tiff = Decoder<Cursor<Vec<u8>>>;

/// The value of the tag `Compression` for JPEG.
const JPEG: u16 = 7;

/// The meaning of a pixel's first samples, which TIFF calls the photometric interpretation.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Model {
    InvertedGray,
    Gray,
    Rgb,
    Palette,
    Cmyk,
    YCbCr,
}

impl Model {
    fn of(tiff: &mut Tiff) -> Result<Self> {
        let is_subsampled = numbers(tiff, Tag::ChromaSubsampling) != [1, 1];
        match number(tiff, Tag::PhotometricInterpretation).unwrap_or(1) {
            0 => Ok(Self::InvertedGray),
            1 => Ok(Self::Gray),
            2 => Ok(Self::Rgb),
            3 => Ok(Self::Palette),
            5 => Ok(Self::Cmyk),
            6 if is_subsampled && number(tiff, Tag::Compression) != Some(JPEG) => {
                Err(unsupported("subsampled YCbCr colors"))
            }
            6 => Ok(Self::YCbCr),
            8..=10 => Err(unsupported("Lab colors")),
            other => Err(unsupported(&format!("the photometric interpretation {other}"))),
        }
    }

    fn sample_count(self) -> usize {
        match self {
            Self::InvertedGray | Self::Gray | Self::Palette => 1,
            Self::Rgb | Self::YCbCr => 3,
            Self::Cmyk => 4,
        }
    }
}

/// All the numbers of a picture, pixel by pixel. A number of under 8 bits has a byte to itself.
struct Samples {
    bytes: Vec<u8>,
    size: Size,
    per_pixel: usize,
    bits: usize,
    sample_type: SampleType,
    read: fn(&[u8]) -> f64,
}

fn numbers(tiff: &mut Tiff, tag: Tag) -> Vec<u16> {
    tiff.find_tag_unsigned_vec(tag).ok().flatten().unwrap_or_default()
}

fn number(tiff: &mut Tiff, tag: Tag) -> Option<u16> {
    numbers(tiff, tag).first().copied()
}

fn unsupported(feature: &str) -> Error {
    Error::invalid(format!("this TIFF has {feature}, which can't be read; save it with other settings, or as a PNG"))
}

fn damaged() -> Error {
    Error::invalid("this picture is damaged or truncated")
}

fn unreadable(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(method)) => {
            unsupported(&format!("the compression {method:?}"))
        }
        TiffError::UnsupportedError(feature) => unsupported(&format!("a rare feature ({feature})")),
        other => Error::invalid(format!("{} ({other})", damaged())),
    }
}

/// Reads the first picture of a TIFF, which may have 64-bit offsets.
pub fn read(bytes: Vec<u8>) -> Result<Content> {
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let model = Model::of(&mut tiff)?;
    let mut tiff = relabeled_as_gray(tiff)?;
    let samples = Samples::unpack(&mut tiff)?;
    if samples.per_pixel < model.sample_count() {
        return Err(damaged());
    }
    let orientation = number(&mut tiff, Tag::Orientation).and_then(|turn| Orientation::from_exif(turn as u8));
    let orientation = orientation.unwrap_or(Orientation::NoTransforms);

    let no_data = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
    let has_missing_heights = no_data.is_some() && samples.bits == 16;
    if model == Model::Gray && (!samples.sample_type.holds_levels() || has_missing_heights) {
        let values = (0..samples.size.area()).map(|pixel| samples.get(pixel, 0) as f32).collect();
        let width = meters_per_pixel(&mut tiff).map(|spacing| spacing * samples.size.width as f64);
        return Ok(Content::Heights(Heights { size: samples.size, values, no_data, width, orientation }));
    }
    let mut picture = picture_of(&samples, model, &mut tiff)?;
    picture.apply_orientation(orientation);
    Ok(Content::Picture(picture, tiff.get_tag_u8_vec(Tag::IccProfile).ok()))
}

/// Opens the file again with its colors declared as gray. The `tiff` crate then hands over every sample as it is,
/// where it would otherwise refuse a palette.
fn relabeled_as_gray(mut tiff: Tiff) -> Result<Tiff> {
    let directory = tiff.ifd_pointer().ok_or_else(damaged)?.0 as usize;
    let mut bytes = std::mem::take(tiff.inner().get_mut());
    let encode = if bytes.starts_with(b"MM") { u16::to_be_bytes } else { u16::to_le_bytes };
    let is_big_tiff = bytes[2..4] == encode(43);
    // A directory is a count and then its entries. An entry is a tag, a type, a count and a value.
    let [count_length, entry_length, value_length] = if is_big_tiff { [8, 20, 8] } else { [2, 12, 4] };
    let entry_count = tiff.image_ifd().directory().len();
    let entries = bytes.get_mut(directory + count_length..).ok_or_else(damaged)?;
    for entry in entries.chunks_exact_mut(entry_length).take(entry_count) {
        if entry[..2] == encode(Tag::PhotometricInterpretation.to_u16()) {
            entry[2..4].copy_from_slice(&encode(tiff::tags::Type::SHORT.to_u16()));
            entry[entry_length - value_length..][..2].copy_from_slice(&encode(1));
        }
    }
    Ok(Decoder::new(Cursor::new(bytes)).map_err(unreadable)?.with_limits(tiff_limits()))
}

/// Returns the east-west spacing of the samples in meters, if the file has geographic tags.
fn meters_per_pixel(tiff: &mut Tiff) -> Option<f64> {
    const METERS_PER_DEGREE: f64 = 111_320.0;
    /// The key `GTModelType` with the value that says that positions are in degrees.
    const IS_GEOGRAPHIC: [u16; 4] = [1024, 0, 1, 2];
    let mut spacing = *tiff.get_tag_f64_vec(Tag::ModelPixelScaleTag).ok()?.first()?;
    if numbers(tiff, Tag::GeoKeyDirectoryTag).as_chunks().0.contains(&IS_GEOGRAPHIC) {
        let latitude = *tiff.get_tag_f64_vec(Tag::ModelTiepointTag).ok()?.get(4)?;
        spacing *= METERS_PER_DEGREE * latitude.to_radians().cos();
    }
    (spacing > 0.0 && spacing.is_finite()).then_some(spacing)
}

impl Samples {
    /// Reads every strip or tile, of every plane, and puts its samples in their places.
    fn unpack(tiff: &mut Tiff) -> Result<Self> {
        let size = |(width, height): (u32, u32)| Size::new(width as usize, height as usize);
        let [size, mut chunk] = [tiff.dimensions().map_err(unreadable)?, tiff.chunk_dimensions()].map(size);
        check_size(size)?;
        let per_pixel = usize::from(number(tiff, Tag::SamplesPerPixel).unwrap_or(1));
        let bits = usize::from(number(tiff, Tag::BitsPerSample).unwrap_or(1));
        let kind = match number(tiff, Tag::SampleFormat) {
            Some(2) => Kind::Signed,
            Some(3) => Kind::Float,
            Some(5 | 6) => return Err(unsupported("complex numbers")),
            _ => Kind::Unsigned,
        };
        let sample_type = SampleType { kind, bytes: bits.div_ceil(8) };
        let (Some(read), true) = (sample_type.reader(), bits.is_power_of_two()) else {
            return Err(unsupported(&format!("samples of {bits} bits")));
        };
        if tiff.get_chunk_type() == tiff::decoder::ChunkType::Strip {
            chunk.height = chunk.height.min(size.height);
        }
        check_size(chunk)?;
        let pixel_bytes = per_pixel * sample_type.bytes;
        if size.area().max(chunk.area()) as u64 * pixel_bytes as u64 > MAX_UNPACKED_BYTES {
            return Err(Error::invalid(format!(
                "unpacked, it is over the limit of {} MB",
                MAX_UNPACKED_BYTES / 1_000_000
            )));
        }

        let planes = if number(tiff, Tag::PlanarConfiguration) == Some(2) { per_pixel } else { 1 };
        let per_plane = per_pixel / planes.max(1);
        let [across, down] = [size.width.div_ceil(chunk.width), size.height.div_ceil(chunk.height)];
        let row_bytes = (chunk.width * per_plane * bits).div_ceil(8);
        let mut bytes = vec![0; size.area() * pixel_bytes];
        let mut unpacked = DecodingResult::U8(Vec::new());
        for index in 0..planes * across * down {
            // Full rows are asked for, padding and all, because the LZW decoder can fail on partial ones.
            tiff.read_chunk_to_buffer(&mut unpacked, index as u32, row_bytes).map_err(unreadable)?;
            let [plane, top, left] =
                [index / (across * down), index / across % down * chunk.height, index % across * chunk.width];
            let unpacked = unpacked.as_buffer(0);
            for (row, source) in (top..size.height.min(top + chunk.height)).zip(unpacked.as_bytes().chunks(row_bytes)) {
                let pixels = &mut bytes[(row * size.width + left) * pixel_bytes..(row + 1) * size.width * pixel_bytes];
                let targets = pixels.chunks_mut(pixel_bytes).take(chunk.width);
                let targets = targets.flat_map(|pixel| pixel.chunks_mut(sample_type.bytes).skip(plane).take(per_plane));
                for (start, target) in (0..).step_by(bits).zip(targets) {
                    target.copy_from_slice(source.get(start / 8..start / 8 + target.len()).ok_or_else(damaged)?);
                    if bits < 8 {
                        target[0] = target[0] << (start % 8) >> (8 - bits);
                    }
                }
            }
        }
        Ok(Self { bytes, size, per_pixel, bits, sample_type, read })
    }

    fn get(&self, pixel: usize, channel: usize) -> f64 {
        let length = self.sample_type.bytes;
        (self.read)(&self.bytes[(pixel * self.per_pixel + channel) * length..][..length])
    }

    /// Returns the number that stands for full brightness.
    fn white(&self) -> f64 {
        match self.sample_type.kind {
            Kind::Unsigned => (self.bits as f64).exp2() - 1.0,
            Kind::Signed => (self.bits as f64 - 1.0).exp2() - 1.0,
            Kind::Float => 1.0,
        }
    }
}

/// Converts samples to RGB with straight alpha.
fn picture_of(samples: &Samples, model: Model, tiff: &mut Tiff) -> Result<DynamicImage> {
    const PREMULTIPLIED: u16 = 1;
    let palette = numbers(tiff, Tag::ColorMap);
    let palette_length = palette.len() / 3;
    if model == Model::Palette && (palette_length as f64 <= samples.white() || !samples.sample_type.holds_levels()) {
        return Err(damaged());
    }
    // Some programs write a palette's levels from 0 to 255.
    let palette_white = if palette.iter().all(|&level| level < 256) { 255.0 } else { 65_535.0 };
    let first_extra = number(tiff, Tag::ExtraSamples);
    let has_alpha = samples.per_pixel > model.sample_count() && first_extra != Some(0);
    let white = samples.white();

    let rgba = |pixel: usize| {
        let level = |channel| (samples.get(pixel, channel) / white) as f32;
        let first_three = || vec3(level(0), level(1), level(2));
        let color = match model {
            Model::InvertedGray => Vec3::splat(1.0 - level(0)),
            Model::Gray => Vec3::splat(level(0)),
            Model::Rgb => first_three(),
            Model::Palette => {
                let index = samples.get(pixel, 0) as usize;
                Vec3::from([0, 1, 2].map(|channel| f32::from(palette[channel * palette_length + index])))
                    / palette_white
            }
            Model::Cmyk => (1.0 - first_three()) * (1.0 - level(3)),
            Model::YCbCr => {
                // These are the weights of Rec. 601, which JPEG uses.
                let [blue, red] = [level(1), level(2)].map(|chroma| chroma - 128.0 / 255.0);
                level(0) + vec3(1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue)
            }
        };
        let alpha = if has_alpha { level(model.sample_count()) } else { 1.0 };
        let is_premultiplied = first_extra == Some(PREMULTIPLIED) && alpha > 0.0;
        Vec4::from((if is_premultiplied { color / alpha } else { color }, alpha)).to_array()
    };
    let [width, height] = [samples.size.width, samples.size.height].map(|side| side as u32);
    let at = |x: u32, y: u32| rgba(y as usize * samples.size.width + x as usize);
    Ok(match (samples.sample_type.kind, samples.bits) {
        (Kind::Float, _) => DynamicImage::ImageRgba32F(ImageBuffer::from_fn(width, height, |x, y| at(x, y).into())),
        (_, ..=8) => DynamicImage::ImageRgba8(ImageBuffer::from_fn(width, height, |x, y| {
            at(x, y).map(|level| (level * 255.0 + 0.5) as u8).into()
        })),
        _ => DynamicImage::ImageRgba16(ImageBuffer::from_fn(width, height, |x, y| {
            at(x, y).map(|level| (level * 65_535.0 + 0.5) as u16).into()
        })),
    })
}
