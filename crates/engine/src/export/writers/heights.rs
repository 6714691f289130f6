//! Heights for engines: 16-bit levels, and floats for OpenEXR and NumPy.

use std::io::{self, Seek, Write};

use exr::{
    block::{UncompressedBlock, writer::ChunksWriter},
    meta::{
        BlockDescription,
        attribute::{ChannelDescription, LineOrder, SampleType},
        header::Header,
    },
    prelude::Compression,
};

use crate::{
    base::error::{Error, Result},
    export::{Series, run::Run, series::animation::each_frame},
    scene::{Scene, Unit},
};

/// Maps a height in the range to a level from 0 to 65535. A missing height (NaN) gives 0.
pub fn height_level(height: f32, [low, high]: [f64; 2]) -> u16 {
    ((f64::from(height) - low) * (65_535.0 / (high - low)) + 0.5) as u16
}

/// Returns whether a height lies outside a range, whose ends may be in either order.
pub fn is_clipped(height: f32, [low, high]: [f64; 2]) -> bool {
    (f64::from(height) - low) * (f64::from(height) - high) > 0.0
}

impl Run<'_> {
    /// Passes bands of 16-bit height levels to `sink`, and counts the heights that are clipped.
    pub fn level_bands(&mut self, scene: &Scene, mut sink: impl FnMut(&[u16]) -> Result<()>) -> Result<()> {
        let range = scene.export.range;
        let mut levels = Vec::new();
        let mut clipped = 0;
        self.height_bands(scene, &mut |heights| {
            clipped += heights.iter().filter(|&&height| is_clipped(height, range)).count();
            levels.clear();
            levels.extend(heights.iter().map(|&height| height_level(height, range)));
            sink(&levels)
        })?;
        self.clipped_heights += clipped as u64;
        self.heights += self.page.size.area() as u64;
        Ok(())
    }

    /// Works like [`Self::level_bands`], but passes bytes, in the order that `to_bytes` gives.
    pub fn level_byte_bands(
        &mut self,
        scene: &Scene,
        to_bytes: impl Fn(u16) -> [u8; 2],
        mut sink: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> Result<()> {
        self.level_bands(scene, |levels| {
            let bytes: Vec<_> = levels.iter().map(|&level| to_bytes(level)).collect();
            Ok(sink(bytes.as_flattened())?)
        })
    }
}

/// Writes NumPy's format 1.0: rows of float32, from the top. A missing height is NaN.
pub fn write_npy(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    write_npy_header(&format!("{}, {}", run.page.size.height, run.page.size.width), file)?;
    write_floats(run, scene, file)
}

/// Writes a NumPy array with three axes, of which the first is the frames.
pub fn write_volume(run: &mut Run, series: &Series, file: &mut impl Write) -> Result<()> {
    write_npy_header(&format!("{}, {}, {}", series.count(), run.page.size.height, run.page.size.width), file)?;
    each_frame(run, series, |run, _, frame| write_floats(run, frame, file))
}

fn write_npy_header(shape: &str, file: &mut impl Write) -> io::Result<()> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({shape}), }}");
    // The data starts at byte 128, and the ten bytes before the header give its length as 118.
    file.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(file, "{header:<117}")
}

fn write_floats(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    run.height_bands(scene, &mut |heights| {
        let bytes: Vec<_> = heights.iter().map(|&height| in_unit(height, scene).to_le_bytes()).collect();
        Ok(file.write_all(bytes.as_flattened())?)
    })
}

/// Converts a height to `export.unit`.
fn in_unit(height: f32, scene: &Scene) -> f32 {
    let [low, high] = scene.export.range;
    match scene.export.unit {
        Unit::Values => height,
        Unit::Fraction => ((f64::from(height) - low) / (high - low)) as f32,
        Unit::Meters => scene.meters_at(height.into()) as f32,
    }
}

/// Writes little-endian 16-bit levels, with no header.
pub fn write_r16(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    run.level_byte_bands(scene, u16::to_le_bytes, |bytes| file.write_all(bytes))
}

/// Writes unclamped floats, in the channel `Y` or equally in red, green and blue. A missing height is 0.
pub fn write_exr(run: &mut Run, scene: &Scene, file: &mut (impl Write + Seek)) -> Result<()> {
    let size = run.page.size;
    let names: &[&str] = if scene.export.rgb { &["B", "G", "R"] } else { &["Y"] };
    let channels = names.iter().map(|&name| ChannelDescription::new(name, SampleType::F32, true)).collect();
    let mut header = Header::new("height".into(), (size.width, size.height), channels).with_encoding(
        Compression::Uncompressed,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;

    // The callback can return only the `exr` crate's errors, so ours is kept here.
    let mut rendered = Ok(());
    let written = exr::block::write(file, [header].into_iter().collect(), true, |meta, writer| {
        // Uncompressed, a block is one row.
        let mut blocks = meta.enumerate_ordered_header_block_indices();
        rendered = run.height_bands(scene, &mut |heights| {
            for (row, (number, index)) in heights.chunks(size.width).zip(&mut blocks) {
                let floats = row
                    .iter()
                    .flat_map(|&height| if height.is_nan() { 0.0 } else { in_unit(height, scene) }.to_ne_bytes());
                let data = floats.collect::<Vec<u8>>().repeat(names.len());
                let chunk =
                    UncompressedBlock { index, data }.compress_to_chunk(&meta.headers).map_err(Error::system)?;
                writer.write_chunk(number, chunk).map_err(Error::system)?;
            }
            Ok(())
        });
        Ok(())
    });
    rendered.and(written.map_err(Error::system))
}
