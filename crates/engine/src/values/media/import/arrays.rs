//! Reads the formats that hold bare grids of heights: raw 16-bit levels, NumPy arrays and OpenEXR.

use std::io::Cursor;

use exr::{
    meta::MetaData,
    prelude::{ReadChannels, ReadLayers},
};
use image::{DynamicImage, ImageBuffer};

use super::{
    Content, Heights, check_size,
    samples::{Kind, SampleType},
};
use crate::base::{
    error::{Error, Result, excerpt},
    geometry::Size,
};

fn gray_picture(size: Size, levels: Vec<u16>) -> Content {
    let levels = ImageBuffer::from_vec(size.width as u32, size.height as u32, levels);
    Content::Picture(DynamicImage::ImageLuma16(levels.expect("there is a level for each pixel")), None)
}

/// Reads 16-bit levels that have no header. They are little-endian, unless they are far smoother the other way round.
pub fn read_raw(bytes: &[u8]) -> Result<Content> {
    let (pairs @ [_, _, ..], []) = bytes.as_chunks() else {
        return Err(Error::invalid(
            "a raw height map has two bytes for each height, and this file's length doesn't fit",
        ));
    };
    let mut levels: Vec<u16> = pairs.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    let swapped: Vec<u16> = levels.iter().map(|level| level.swap_bytes()).collect();
    if 4 * roughness(&swapped, 1) < roughness(&levels, 1) {
        levels = swapped;
    }
    let width = width_of_raw(&levels).ok_or_else(|| {
        Error::invalid("a raw height map does not state its size, and this one's rows can't be found; use a 16-bit PNG")
    })?;
    let size = Size::new(width, levels.len() / width);
    check_size(size)?;
    Ok(gray_picture(size, levels))
}

/// Sums the differences between some thousands of levels and those that come `gap` later.
fn roughness(levels: &[u16], gap: usize) -> u64 {
    const PROBES: u64 = 10_000;
    let span = (levels.len() - gap) as u64;
    // The large prime scatters the probes, so that they don't all fall in one column.
    let probes = (0..PROBES).map(|probe| (probe * 2_654_435_761 % span) as usize);
    probes.map(|index| u64::from(levels[index].abs_diff(levels[index + gap]))).sum()
}

/// Finds the width at which each row is most like the next. The length alone can't tell: 1920 × 1080 is also 1440².
fn width_of_raw(levels: &[u16]) -> Option<usize> {
    let count = levels.len();
    let shorter_sides = (2..=count.isqrt()).filter(|&side| count.is_multiple_of(side));
    let widths = shorter_sides.flat_map(|side| [side, count / side]);
    let plausible = widths.filter(|&width| width.max(count / width) <= 16 * width.min(count / width));
    let mut ranked: Vec<(u64, usize)> = plausible.map(|width| (roughness(levels, width), width)).collect();
    ranked.sort_unstable();
    ranked.dedup();
    let &(least, best) = ranked.first()?;
    let rivals = || ranked[1..].iter().take_while(|(roughness, _)| 4 * roughness <= 5 * least);
    let square = rivals().chain(&ranked[..1]).find(|(_, width)| width * width == count);
    square.map(|&(_, width)| width).or(rivals().next().is_none().then_some(best))
}

/// Reads a NumPy array that has two axes.
pub fn read_npy(bytes: &[u8]) -> Result<Content> {
    let damaged = || Error::invalid("this is not a NumPy array, or it is truncated");
    let after_version = bytes.strip_prefix(b"\x93NUMPY").ok_or_else(damaged)?;
    let (header, data) = match *after_version {
        [1, _, a, b, ref rest @ ..] => rest.split_at_checked(u16::from_le_bytes([a, b]).into()),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => rest.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize),
        _ => None,
    }
    .ok_or_else(damaged)?;
    let header = String::from_utf8_lossy(header).replace(' ', "");
    let field = |start: &str, end: char| header.split_once(start)?.1.split(end).next();
    let (type_name, shape) = field("'descr':'", '\'').zip(field("'shape':(", ')')).ok_or_else(damaged)?;

    let sides: Vec<usize> = shape.split(',').filter_map(|side| side.parse().ok()).collect();
    let ([height, width] | [height, width, 1] | [1, height, width]) = sides[..] else {
        return Err(Error::invalid(format!(
            "a height map has two axes, and this array's shape is ({})",
            excerpt(shape)
        )));
    };
    let size = Size::new(width, height);
    check_size(size)?;
    let unknown_type = || Error::invalid(format!("an array of the type \"{}\" holds no heights", excerpt(type_name)));
    let sample_type = npy_sample_type(type_name).ok_or_else(unknown_type)?;
    let read = sample_type.reader().ok_or_else(unknown_type)?;
    let mut data = data.get(..size.area() * sample_type.bytes).ok_or_else(damaged)?.to_vec();
    if type_name.starts_with('>') != cfg!(target_endian = "big") {
        data.chunks_mut(sample_type.bytes).for_each(<[u8]>::reverse);
    }

    let runs_down_columns = header.contains("'fortran_order':True");
    let numbers = (0..size.area()).map(|index| {
        let index = if runs_down_columns { index % width * height + index / width } else { index };
        read(&data[index * sample_type.bytes..][..sample_type.bytes])
    });
    if sample_type.holds_levels() {
        let factor = if sample_type.bytes == 1 { 257 } else { 1 };
        return Ok(gray_picture(size, numbers.map(|level| level as u16 * factor).collect()));
    }
    Ok(Content::Heights(Heights::new(size, numbers.map(|height| height as f32).collect())))
}

/// Parses the name of a NumPy type, such as `<f4`.
fn npy_sample_type(name: &str) -> Option<SampleType> {
    let kind = match name.get(1..2)? {
        "u" => Kind::Unsigned,
        "i" => Kind::Signed,
        "f" => Kind::Float,
        _ => return None,
    };
    Some(SampleType { kind, bytes: name.get(2..)?.parse().ok()? })
}

/// Reads an OpenEXR file that has one channel, or the same heights in red, green and blue.
pub fn read_exr(bytes: &[u8]) -> Result<Content> {
    let unreadable = |error: exr::error::Error| Error::invalid(format!("this EXR can't be read ({error})"));
    for header in MetaData::read_from_buffered(bytes, false).map_err(unreadable)?.headers {
        check_size(Size::new(
            header.layer_size.0.saturating_mul(header.channels.list.len().div_ceil(4)),
            header.layer_size.1,
        ))?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let reader = reader.first_valid_layer().all_attributes().non_parallel();
    let layer = reader.from_buffered(Cursor::new(bytes)).map_err(unreadable)?.layer_data;
    let size = Size::new(layer.size.0, layer.size.1);
    let channels = layer.channel_data.list.iter().filter(|channel| channel.name != *"A");
    let mut planes = channels.map(|channel| channel.sample_data.values_as_f32().collect::<Vec<_>>());
    let bits = |plane: &[f32]| bytemuck::cast_slice::<_, u32>(plane).to_vec();
    match planes.next() {
        Some(first) if first.len() == size.area() && planes.all(|other| bits(&other) == bits(&first)) => {
            Ok(Content::Heights(Heights::new(size, first)))
        }
        _ => Err(Error::invalid("only an EXR of heights can be read, and this one has colors; save it as a PNG")),
    }
}
