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

use super::run::Run;
use crate::{
    error::{Error, Result},
    scene::Scene,
};

/// From 0 to 65535 across `range`. Where there is no height, 0.
pub fn height_level(height: f32, [low, high]: [f64; 2]) -> u16 {
    ((f64::from(height) - low) * (65_535.0 / (high - low)) + 0.5) as u16
}

pub fn is_clipped(height: f32, [low, high]: [f64; 2]) -> bool {
    (f64::from(height) - low) * (f64::from(height) - high) > 0.0
}

impl Run<'_> {
    pub fn level_bands(&mut self, scene: &Scene, mut sink: impl FnMut(&[u16]) -> Result<()>) -> Result<()> {
        let range = scene.export.range;
        let mut levels = Vec::new();
        let mut clipped = 0;
        self.height_bands(scene, |heights| {
            clipped += heights.iter().filter(|&&height| is_clipped(height, range)).count();
            levels.clear();
            levels.extend(heights.iter().map(|&height| height_level(height, range)));
            sink(&levels)
        })?;
        self.clipped_heights += clipped as u64;
        self.heights += self.page.size.area() as u64;
        Ok(())
    }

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

/// NumPy's format 1.0: rows of float32, from the top. Where there is no height, NaN.
pub fn write_npy(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    let shape = format!("({}, {})", run.page.size.height, run.page.size.width);
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}");
    // The data starts at byte 128, and the ten bytes before the header give its length as 118.
    file.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(file, "{header:<117}")?;
    run.height_bands(scene, |heights| {
        let bytes: Vec<_> = heights.iter().map(|height| height.to_le_bytes()).collect();
        Ok(file.write_all(bytes.as_flattened())?)
    })
}

pub fn write_r16(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    run.level_byte_bands(scene, u16::to_le_bytes, |bytes| file.write_all(bytes))
}

/// One channel, `Y`, of unclamped floats. Where there is no height, 0.
pub fn write_exr(run: &mut Run, scene: &Scene, file: &mut (impl Write + Seek)) -> Result<()> {
    let size = run.page.size;
    let channels = [ChannelDescription::new("Y", SampleType::F32, true)].into_iter().collect();
    let mut header = Header::new("height".into(), (size.width, size.height), channels).with_encoding(
        Compression::Uncompressed,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;

    let mut rendered = Ok(());
    let written = exr::block::write(file, [header].into_iter().collect(), true, |meta, writer| {
        // Uncompressed, a block is one row.
        let mut blocks = meta.enumerate_ordered_header_block_indices();
        rendered = run.height_bands(scene, |heights| {
            for (row, (number, index)) in heights.chunks(size.width).zip(&mut blocks) {
                let data =
                    row.iter().flat_map(|&height| if height.is_nan() { 0.0 } else { height }.to_ne_bytes()).collect();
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
