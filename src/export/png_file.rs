//! PNG, with the scene and the DPI inside.

use std::io::Write;

use png::{BitDepth, ColorType, Compression, Encoder, Filter, PixelDimensions, Unit};

use super::{Job, failed, paper::MM_PER_INCH};
use crate::{
    error::Result,
    render::Alpha,
    scene::{Map, PNG_KEYWORD, Scene},
    simd::vectorized,
};

pub fn encoder<W: Write>(scene: &Scene, file: W) -> Result<Encoder<'static, W>> {
    let mut encoder = Encoder::new(file, scene.canvas.width as u32, scene.canvas.height as u32);
    let (color, depth) = match scene.export.map {
        Map::Height => (ColorType::Grayscale, BitDepth::Sixteen),
        _ if scene.is_translucent() => (ColorType::Rgba, BitDepth::Eight),
        _ => (ColorType::Rgb, BitDepth::Eight),
    };
    encoder.set_color(color);
    encoder.set_depth(depth);
    // Noise barely compresses, so a slower search would buy little.
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    let per_meter = (scene.export.dpi * 1000.0 / MM_PER_INCH).round() as u32;
    encoder.set_pixel_dims(Some(PixelDimensions { xppu: per_meter, yppu: per_meter, unit: Unit::Meter }));
    encoder.add_itxt_chunk(PNG_KEYWORD.into(), scene.to_toml()).map_err(failed)?;
    Ok(encoder)
}

/// Appends pixels as the scene's PNG stores them.
pub fn append_pixels(scene: &Scene, pixels: &[[u8; 4]], bytes: &mut Vec<u8>) {
    if scene.is_translucent() {
        bytes.extend_from_slice(pixels.as_flattened());
    } else {
        let start = bytes.len();
        bytes.resize(start + 3 * pixels.len(), 0);
        vectorized!(_simd => for (rgb, &[r, g, b, _]) in bytes[start..].as_chunks_mut().0.iter_mut().zip(pixels) {
            *rgb = [r, g, b];
        });
    }
}

pub fn write_still(job: &mut Job, scene: &Scene, file: &mut impl Write) -> Result<()> {
    let mut writer = encoder(scene, file)?.write_header().map_err(failed)?;
    let mut rows = writer.stream_writer_with_size(1 << 16).map_err(failed)?;
    if scene.export.map == Map::Height {
        job.write_levels(scene, u16::to_be_bytes, &mut rows)?;
    } else {
        let mut bytes = Vec::new();
        job.color_bands(scene, Alpha::Straight, |pixels| {
            bytes.clear();
            append_pixels(scene, pixels, &mut bytes);
            Ok(rows.write_all(&bytes)?)
        })?;
    }
    rows.finish().map_err(failed)?;
    writer.finish().map_err(failed)
}
