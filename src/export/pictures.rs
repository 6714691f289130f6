//! The formats for still pictures beside PNG.

use std::io::{Seek, Write};

use tiff::{
    encoder::{
        Rational, TiffEncoder, TiffValue,
        colortype::{self, ColorType},
    },
    tags::{ExtraSamples, ResolutionUnit, Tag},
};

use super::{layout::Page, run::Run};
use crate::{
    error::{Error, Result},
    render::Alpha,
    scene::{Map, Scene},
    simd::vectorized,
};

const JPEG_QUALITY: u8 = 95;

/// As RGBA or as RGB.
pub fn append_pixels(pixels: &[[u8; 4]], has_alpha: bool, bytes: &mut Vec<u8>) {
    if has_alpha {
        return bytes.extend_from_slice(pixels.as_flattened());
    }
    let start = bytes.len();
    bytes.resize(start + 3 * pixels.len(), 0);
    vectorized!(_simd => for (rgb, &[r, g, b, _]) in bytes[start..].as_chunks_mut().0.iter_mut().zip(pixels) {
        *rgb = [r, g, b];
    });
}

/// Whole rows, with alpha if the page has any.
pub fn byte_bands(run: &mut Run, scene: &Scene, mut sink: impl FnMut(&mut [u8]) -> Result<()>) -> Result<()> {
    let has_alpha = run.page.has_alpha;
    let mut bytes = Vec::new();
    run.color_bands(scene, Alpha::Straight, |pixels| {
        bytes.clear();
        append_pixels(pixels, has_alpha, &mut bytes);
        sink(&mut bytes)
    })
}

/// For encoders that take no bands. Without alpha, it lies over black.
pub fn whole_picture(run: &mut Run, scene: &Scene, has_alpha: bool) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(run.page.size.area() * if has_alpha { 4 } else { 3 });
    run.color_bands(scene, if has_alpha { Alpha::Straight } else { Alpha::Premultiplied }, |pixels| {
        append_pixels(pixels, has_alpha, &mut bytes);
        Ok(())
    })?;
    Ok(bytes)
}

pub fn write_jpeg(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    use jpeg_encoder::{ColorType, Encoder, PixelDensity, SamplingFactor};
    let bytes = whole_picture(run, scene, false)?;
    let mut encoder = Encoder::new(file, JPEG_QUALITY);
    // Thin lines would bleed at any lower resolution of color.
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    encoder.set_density(PixelDensity::dpi(scene.export.dpi.round() as u16));
    let size = run.page.size;
    encoder.encode(&bytes, size.width as u16, size.height as u16, ColorType::Rgb).map_err(Error::system)
}

/// Lossless.
pub fn write_webp(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    use image_webp::{ColorType, WebPEncoder};
    let Page { size, has_alpha, .. } = run.page;
    let color = if has_alpha { ColorType::Rgba8 } else { ColorType::Rgb8 };
    let bytes = whole_picture(run, scene, has_alpha)?;
    WebPEncoder::new(file).encode(&bytes, size.width as u32, size.height as u32, color).map_err(Error::system)
}

/// Uncompressed, with the top row first.
pub fn write_tga(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    const TRUE_COLOR: u8 = 2;
    const TOP_FIRST: u8 = 0x20;
    let Page { size, has_alpha, .. } = run.page;
    let alpha_bits = if has_alpha { 8 } else { 0 };
    file.write_all(&[0, 0, TRUE_COLOR, 0, 0, 0, 0, 0, 0, 0, 0, 0])?;
    file.write_all([size.width, size.height].map(|side| (side as u16).to_le_bytes()).as_flattened())?;
    file.write_all(&[24 + alpha_bits, TOP_FIRST | alpha_bits])?;
    byte_bands(run, scene, |bytes| {
        bytes.chunks_mut(3 + usize::from(alpha_bits / 8)).for_each(|pixel| pixel.swap(0, 2));
        Ok(file.write_all(bytes)?)
    })
}

/// Uncompressed.
pub fn write_tiff(run: &mut Run, scene: &Scene, file: &mut (impl Write + Seek)) -> Result<()> {
    let page = run.page;
    match scene.export.map() {
        Map::Height => tiff::<colortype::Gray16>(scene, page, file, |sink| run.level_bands(scene, sink)),
        _ if page.is_deep && page.has_alpha => {
            tiff::<colortype::RGBA16>(scene, page, file, |sink| run.deep_bands(scene, sink))
        }
        _ if page.is_deep => tiff::<colortype::RGB16>(scene, page, file, |sink| run.deep_bands(scene, sink)),
        _ if page.has_alpha => {
            tiff::<colortype::RGBA8>(scene, page, file, |sink| byte_bands(run, scene, |bytes| sink(bytes)))
        }
        _ => tiff::<colortype::RGB8>(scene, page, file, |sink| byte_bands(run, scene, |bytes| sink(bytes))),
    }
}

fn tiff<C: ColorType>(
    scene: &Scene,
    Page { size, has_alpha, .. }: Page,
    file: &mut (impl Write + Seek),
    feed: impl FnOnce(&mut dyn FnMut(&[C::Inner]) -> Result<()>) -> Result<()>,
) -> Result<()>
where
    [C::Inner]: TiffValue,
{
    let mut encoder = TiffEncoder::new(file).map_err(Error::system)?;
    let mut image = encoder.new_image::<C>(size.width as u32, size.height as u32).map_err(Error::system)?;
    image.rows_per_strip(1).map_err(Error::system)?;
    image.resolution(ResolutionUnit::Inch, Rational { n: (scene.export.dpi * 1000.0).round() as u32, d: 1000 });
    if has_alpha {
        image
            .encoder()
            .write_tag(Tag::ExtraSamples, ExtraSamples::UnassociatedAlpha.to_u16())
            .map_err(Error::system)?;
    }
    let row = size.width * C::BITS_PER_SAMPLE.len();
    feed(&mut |band| band.chunks(row).try_for_each(|row| image.write_strip(row)).map_err(Error::system))?;
    image.finish().map_err(Error::system)
}
