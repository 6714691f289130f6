//! Writes PNGs, with the scene and the DPI inside.

use std::io::{self, Write};

use png::{
    BitDepth, ColorType, Compression, Encoder, Filter, PixelDimensions, SrgbRenderingIntent, Unit, Writer,
    text_metadata::ITXtChunk,
};
use rayon::prelude::*;

use super::{
    still_formats::byte_bands,
    zlib::{Piece, Stream},
};
use crate::{
    base::error::{Error, Result},
    export::{paper::MM_PER_INCH, run::Run, series::layout::Page},
    scene::{Map, PNG_KEYWORD, Scene},
};

fn pixel_format(scene: &Scene, page: Page) -> (ColorType, BitDepth) {
    match scene.map() {
        Map::Height => (ColorType::Grayscale, BitDepth::Sixteen),
        _ => (
            if page.has_alpha { ColorType::Rgba } else { ColorType::Rgb },
            if page.is_deep { BitDepth::Sixteen } else { BitDepth::Eight },
        ),
    }
}

/// Returns an encoder that is set up for the scene's map. Stills and APNGs both use it.
pub fn encoder<W: Write>(scene: &Scene, page: Page, file: W) -> Encoder<'static, W> {
    let size = page.size;
    let mut encoder = Encoder::new(file, size.width as u32, size.height as u32);
    let (color, depth) = pixel_format(scene, page);
    encoder.set_color(color);
    encoder.set_depth(depth);
    // Noise barely compresses, so a slower search would buy little.
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    // Heights and normals are numbers, which no program may convert as if they were colors.
    if matches!(scene.map(), Map::Color | Map::Albedo) {
        encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    }
    let per_meter = (scene.export.dpi * 1000.0 / MM_PER_INCH).round() as u32;
    encoder.set_pixel_dims(Some(PixelDimensions { xppu: per_meter, yppu: per_meter, unit: Unit::Meter }));
    encoder
}

/// Stores the scene in a text chunk, unless `export.scene` is off.
pub fn write_scene(scene: &Scene, writer: &mut Writer<impl Write>) -> Result<()> {
    if scene.export.carries_scene {
        writer.write_text_chunk(&ITXtChunk::new(PNG_KEYWORD, scene.to_toml())).map_err(Error::system)?;
    }
    Ok(())
}

pub fn write_still(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    let mut writer = encoder(scene, run.page, file).write_header().map_err(Error::system)?;
    write_scene(scene, &mut writer)?;
    let (color, depth) = pixel_format(scene, run.page);
    let mut rows = RowWriter::new(&mut writer, run.page.size.width * color.samples() * depth as usize / 8);
    if scene.map() == Map::Height {
        run.level_byte_bands(scene, u16::to_be_bytes, |bytes| rows.write(bytes))?;
    } else if run.page.is_deep {
        run.deep_bands(scene, &mut |words| {
            Ok(rows.write(words.iter().map(|word| word.to_be_bytes()).collect::<Vec<_>>().as_flattened())?)
        })?;
    } else {
        byte_bands(run, scene, |bytes| Ok(rows.write(bytes)?))?;
    }
    rows.finish()?;
    writer.finish().map_err(Error::system)
}

/// Filters and compresses rows on all threads. The pieces don't depend on the number of threads, so neither does the
/// file.
struct RowWriter<'a, W: Write> {
    writer: &'a mut Writer<W>,
    stream: Stream,
    /// The row above the next one, which the Up filter subtracts.
    last_row: Vec<u8>,
}

impl<'a, W: Write> RowWriter<'a, W> {
    fn new(writer: &'a mut Writer<W>, row_bytes: usize) -> Self {
        Self { writer, stream: Stream::default(), last_row: vec![0; row_bytes] }
    }

    /// Writes `bytes`, which must be full rows.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        const UP_FILTER: u8 = 2;
        const PIECE_BYTES: usize = 1 << 17;
        let row_length = self.last_row.len();
        let piece_length = PIECE_BYTES.next_multiple_of(row_length);
        let compress = |(number, rows): (usize, &[u8])| {
            let mut above = bytes[..number * piece_length].rchunks(row_length).next().unwrap_or(&self.last_row);
            let mut filtered = Vec::with_capacity(rows.len() + rows.len() / row_length);
            for row in rows.chunks(row_length) {
                filtered.push(UP_FILTER);
                filtered.extend(row.iter().zip(above).map(|(byte, above)| byte.wrapping_sub(*above)));
                above = row;
            }
            Piece::of(&filtered)
        };
        let pieces: Vec<_> = bytes.par_chunks(piece_length).enumerate().map(compress).collect();
        for piece in pieces {
            self.writer.write_chunk(png::chunk::IDAT, self.stream.join(&piece))?;
        }
        if let Some(row) = bytes.rchunks(row_length).next() {
            self.last_row.copy_from_slice(row);
        }
        Ok(())
    }

    fn finish(self) -> io::Result<()> {
        Ok(self.writer.write_chunk(png::chunk::IDAT, &self.stream.end())?)
    }
}
