//! Writes the still pictures other than PNG: JPEG, WebP, TGA and TIFF.

use std::io::{Seek, Write};

use tiff::{
    encoder::{
        Rational, TiffEncoder, TiffValue,
        colortype::{self, ColorType},
    },
    tags::{ExtraSamples, ResolutionUnit, Tag},
};

use crate::{
    base::{
        error::{Error, Result},
        simd::vectorized,
    },
    export::{run::Run, series::layout::Page},
    render::Alpha,
    scene::{Map, Scene},
};

const JPEG_QUALITY: u8 = 95;

/// Appends pixels to `bytes`, as RGBA or as RGB.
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

/// Renders the scene, and passes bands of full rows to `sink`: RGBA if the page has alpha, or else RGB.
pub fn byte_bands(run: &mut Run, scene: &Scene, mut sink: impl FnMut(&mut [u8]) -> Result<()>) -> Result<()> {
    let has_alpha = run.page.has_alpha;
    let mut bytes = Vec::new();
    run.color_bands(scene, Alpha::Straight, &mut |pixels| {
        bytes.clear();
        append_pixels(pixels, has_alpha, &mut bytes);
        sink(&mut bytes)
    })
}

/// Renders all of the picture, for an encoder that can't take bands. Without alpha, the picture lies over black.
pub fn full_picture(run: &mut Run, scene: &Scene, has_alpha: bool) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(run.page.size.area() * if has_alpha { 4 } else { 3 });
    run.color_bands(scene, if has_alpha { Alpha::Straight } else { Alpha::Premultiplied }, &mut |pixels| {
        append_pixels(pixels, has_alpha, &mut bytes);
        Ok(())
    })?;
    Ok(bytes)
}

pub fn write_jpeg(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    use jpeg_encoder::{ColorType, Encoder, PixelDensity, SamplingFactor};
    let bytes = full_picture(run, scene, false)?;
    let mut encoder = Encoder::new(file, JPEG_QUALITY);
    // Thin lines would bleed at any lower resolution of color.
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    encoder.set_density(PixelDensity::dpi(scene.export.dpi.round() as u16));
    let size = run.page.size;
    encoder.encode(&bytes, size.width as u16, size.height as u16, ColorType::Rgb).map_err(Error::system)
}

/// Writes a lossless WebP.
pub fn write_webp(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    use image_webp::{ColorType, WebPEncoder};
    let Page { size, has_alpha, .. } = run.page;
    let color = if has_alpha { ColorType::Rgba8 } else { ColorType::Rgb8 };
    let bytes = full_picture(run, scene, has_alpha)?;
    WebPEncoder::new(file).encode(&bytes, size.width as u32, size.height as u32, color).map_err(Error::system)
}

/// Writes an uncompressed TGA, with the top row first.
pub fn write_tga(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    const TRUE_COLOR: u8 = 2;
    const TOP_FIRST: u8 = 0x20;
    let Page { size, has_alpha, .. } = run.page;
    let alpha_bits = if has_alpha { 8 } else { 0 };
    file.write_all(&[0, 0, TRUE_COLOR, 0, 0, 0, 0, 0, 0, 0, 0, 0])?;
    file.write_all([size.width, size.height].map(|side| (side as u16).to_le_bytes()).as_flattened())?;
    file.write_all(&[24 + alpha_bits, TOP_FIRST | alpha_bits])?;
    byte_bands(run, scene, |bytes| {
        // TGA stores blue first.
        bytes.chunks_mut(3 + usize::from(alpha_bits / 8)).for_each(|pixel| pixel.swap(0, 2));
        Ok(file.write_all(bytes)?)
    })
}

/// Writes an uncompressed TIFF.
pub fn write_tiff(run: &mut Run, scene: &Scene, file: &mut (impl Write + Seek)) -> Result<()> {
    let page = run.page;
    match scene.map() {
        Map::Height => write_tiff_as::<colortype::Gray16>(scene, page, file, |sink| run.level_bands(scene, sink)),
        _ if page.is_deep && page.has_alpha => {
            write_tiff_as::<colortype::RGBA16>(scene, page, file, |sink| run.deep_bands(scene, sink))
        }
        _ if page.is_deep => write_tiff_as::<colortype::RGB16>(scene, page, file, |sink| run.deep_bands(scene, sink)),
        _ if page.has_alpha => {
            write_tiff_as::<colortype::RGBA8>(scene, page, file, |sink| byte_bands(run, scene, |bytes| sink(bytes)))
        }
        _ => write_tiff_as::<colortype::RGB8>(scene, page, file, |sink| byte_bands(run, scene, |bytes| sink(bytes))),
    }
}

/// Writes a TIFF of the color type `C`. `feed` is given a sink, and must pass it all the rows.
fn write_tiff_as<C: ColorType>(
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
    let row_length = size.width * C::BITS_PER_SAMPLE.len();
    feed(&mut |band| band.chunks(row_length).try_for_each(|row| image.write_strip(row)).map_err(Error::system))?;
    image.finish().map_err(Error::system)
}
