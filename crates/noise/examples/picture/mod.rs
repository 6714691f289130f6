//! Writes the examples' pictures.

use std::{error::Error, fs::File, io::BufWriter};

/// Writes a PNG. `color` gives the red, green and blue of a pixel, each from 0 to 1, by the pixel's index.
pub fn write(name: &str, [width, height]: [usize; 2], color: impl Fn(usize) -> [f32; 3]) -> Result<(), Box<dyn Error>> {
    let bytes: Vec<_> = (0..width * height).flat_map(color).map(|channel| (channel * 255.0).round() as u8).collect();
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(name)?), width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    writer.finish()?;
    println!("Wrote {name}");
    Ok(())
}
