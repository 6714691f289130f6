//! PNG, with the scene and the DPI inside.

use std::{
    io::{self, BufWriter, Write},
    sync::mpsc::{self, Receiver, Sender},
};

use png::{BitDepth, ColorType, Compression, Encoder, Filter, PixelDimensions, SrgbRenderingIntent, Unit, Writer};

use super::{layout::Page, paper::MM_PER_INCH, pictures::byte_bands, run::Run};
use crate::{
    error::{Error, Result},
    scene::{Map, PNG_KEYWORD, Scene},
};

fn depth_of(scene: &Scene, page: Page) -> (ColorType, BitDepth) {
    match scene.export.map() {
        Map::Height => (ColorType::Grayscale, BitDepth::Sixteen),
        _ => (
            if page.has_alpha { ColorType::Rgba } else { ColorType::Rgb },
            if page.is_deep { BitDepth::Sixteen } else { BitDepth::Eight },
        ),
    }
}

pub fn encoder<W: Write>(scene: &Scene, page: Page, file: W) -> Result<Encoder<'static, W>> {
    let size = page.size;
    let mut encoder = Encoder::new(file, size.width as u32, size.height as u32);
    let (color, depth) = depth_of(scene, page);
    encoder.set_color(color);
    encoder.set_depth(depth);
    // Noise barely compresses, so a slower search would buy little.
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    // Heights and normals are numbers, which no program may convert as if they were colors.
    if matches!(scene.export.map(), Map::Color | Map::Albedo) {
        encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    }
    let per_meter = (scene.export.dpi * 1000.0 / MM_PER_INCH).round() as u32;
    encoder.set_pixel_dims(Some(PixelDimensions { xppu: per_meter, yppu: per_meter, unit: Unit::Meter }));
    if scene.export.carries_scene {
        encoder.add_itxt_chunk(PNG_KEYWORD.into(), scene.to_toml()).map_err(Error::system)?;
    }
    Ok(encoder)
}

pub fn write_still(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    let mut writer = encoder(scene, run.page, file)?.write_header().map_err(Error::system)?;
    let (color, depth) = depth_of(scene, run.page);
    let mut rows = Rows::new(&mut writer, run.page.size.width * color.samples() * depth as usize / 8)?;
    if scene.export.map() == Map::Height {
        run.level_byte_bands(scene, u16::to_be_bytes, |bytes| rows.write(bytes))?;
    } else if run.page.is_deep {
        run.deep_bands(scene, |words| {
            Ok(rows.write(words.iter().map(|word| word.to_be_bytes()).collect::<Vec<_>>().as_flattened())?)
        })?;
    } else {
        byte_bands(run, scene, |bytes| Ok(rows.write(bytes)?))?;
    }
    rows.finish()?;
    writer.finish().map_err(Error::system)
}

/// Filters and compresses rows as the `png` crate's stream writer does, but through a buffer. That
/// one hands over eight bytes at a time, which takes longer than the compression.
struct Rows<'a, W: Write> {
    writer: &'a mut Writer<W>,
    compressor: fdeflate::Compressor<BufWriter<Outbox>>,
    compressed: Receiver<Vec<u8>>,
    above: Vec<u8>,
    /// The filter's number, and then each byte less the one above it.
    filtered: Vec<u8>,
}

impl<'a, W: Write> Rows<'a, W> {
    fn new(writer: &'a mut Writer<W>, row_bytes: usize) -> io::Result<Self> {
        const UP_FILTER: u8 = 2;
        let (sender, compressed) = mpsc::channel();
        let compressor = fdeflate::Compressor::new(BufWriter::with_capacity(1 << 16, Outbox(sender)))?;
        Ok(Self { writer, compressor, compressed, above: vec![0; row_bytes], filtered: vec![UP_FILTER; 1 + row_bytes] })
    }

    /// Takes whole rows.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        for row in bytes.chunks(self.above.len()) {
            for ((filtered, above), &byte) in self.filtered[1..].iter_mut().zip(&mut self.above).zip(row) {
                *filtered = byte.wrapping_sub(std::mem::replace(above, byte));
            }
            self.compressor.write_data(&self.filtered)?;
            write_chunks(self.writer, &self.compressed)?;
        }
        Ok(())
    }

    fn finish(self) -> io::Result<()> {
        self.compressor.finish()?.flush()?;
        write_chunks(self.writer, &self.compressed)
    }
}

fn write_chunks(writer: &mut Writer<impl Write>, compressed: &Receiver<Vec<u8>>) -> io::Result<()> {
    Ok(compressed.try_iter().try_for_each(|bytes| writer.write_chunk(png::chunk::IDAT, &bytes))?)
}

/// Stands between the compressor and the file, because the compressor panics if its last write fails.
struct Outbox(Sender<Vec<u8>>);

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        _ = self.0.send(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
