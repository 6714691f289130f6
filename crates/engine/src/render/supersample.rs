//! Implements `canvas.samples`: paints a tile several times as large, a piece at a time, and averages it down.

use super::{Alpha, tiles::Tile};
use crate::{
    base::{geometry::Region, hash::mix, progress::Abort, simd::LANES},
    model::noise::CHUNK_WIDTH,
};

/// The greatest width and height of a piece, in samples. The width leaves room for a border.
const PIECE_SIZE: [usize; 2] = [CHUNK_WIDTH - LANES, 128];

/// The settings for averaging samples into pixels.
pub struct Supersampling {
    /// The number of samples along each side of a pixel.
    pub samples: usize,
    pub alpha: Alpha,
    pub dither: bool,
}

impl Supersampling {
    /// Fills `tile` with the means of its samples. `paint` paints the samples of one piece, in colors that are not
    /// premultiplied.
    pub fn fill(&self, tile: Tile<u32>, abort: Abort, paint: impl Fn(Tile<u32>)) {
        let Tile { region, out, stride, values, scratch } = tile;
        let samples = self.samples;
        let [columns, rows] = PIECE_SIZE.map(|side| side / samples);
        let mut painted = vec![0; PIECE_SIZE[0] * PIECE_SIZE[1]];
        for top in (0..region.height).step_by(rows).take_while(|_| !abort()) {
            for left in (0..region.width).step_by(columns) {
                let piece = region.rows(top, rows).columns(left, columns);
                values.forget(|_| false);
                paint(Tile {
                    region: enlarged(piece, samples),
                    out: &mut painted,
                    stride: PIECE_SIZE[0],
                    values,
                    scratch,
                });
                for (row, sample_rows) in (top..).zip(painted.chunks(samples * PIECE_SIZE[0])).take(piece.height) {
                    for (column, pixel) in out[row * stride + left..][..piece.width].iter_mut().enumerate() {
                        let pixel_samples =
                            sample_rows.chunks(PIECE_SIZE[0]).flat_map(|row| &row[column * samples..][..samples]);
                        *pixel = self.mean(pixel_samples);
                    }
                }
            }
        }
    }

    /// Averages the samples of one pixel. Each color is weighted by its alpha, so a transparent sample adds no color.
    fn mean<'a>(&self, samples: impl Iterator<Item = &'a u32>) -> u32 {
        let [red, green, blue, weight] = samples.fold([0; 4], |[red, green, blue, weight], sample| {
            let [r, g, b, alpha] = sample.to_le_bytes().map(u32::from);
            [red + r * alpha, green + g * alpha, blue + b * alpha, weight + alpha]
        });
        let count = (self.samples * self.samples) as u32;
        let per_weight = 1.0 / f64::from(if self.alpha == Alpha::Straight { weight.max(1) } else { 255 * count });
        // Averaging has undone the samples' own dither.
        let threshold =
            if self.dither { (f64::from(mix(red + 3 * green + 7 * blue) >> 24) + 0.5) / 256.0 } else { 0.5 };
        let [r, g, b] = [red, green, blue].map(|sum| (f64::from(sum) * per_weight + threshold) as u8);
        u32::from_le_bytes([r, g, b, ((weight + count / 2) / count) as u8])
    }
}

/// Scales a region from pixels to samples.
fn enlarged(Region { left, top, width, height }: Region, factor: usize) -> Region {
    Region { left: left * factor as isize, top: top * factor as isize, width: width * factor, height: height * factor }
}
