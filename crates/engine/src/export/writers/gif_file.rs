//! Writes GIFs. All frames share one palette, and a pixel's index depends only on its color and its position, so
//! whatever stands still in the scene stands still in the file.

use std::io::Write;

use color_quant::NeuQuant;
use glam::Vec3;
use rayon::prelude::*;

use crate::{
    base::{
        error::{Error, Result},
        hash,
    },
    export::{Series, run::Run, series::animation::each_frame},
    render::Alpha,
    scene::Scene,
};

/// The number of colors in the palette. The last index, `CLEAR`, is kept for clear pixels.
const COLORS: usize = 255;
const CLEAR: u8 = 255;
/// The number of frames that the palette is fitted to. A deck has two for each slide instead.
const SAMPLED_FRAMES: u32 = 8;
const SAMPLES_PER_FRAME: usize = 8192;

pub fn write(run: &mut Run, scene: &Scene, series: &Series, file: &mut impl Write) -> Result<()> {
    let palette = SharedPalette::fitted_to(&sample_colors(run, series)?);
    let width = scene.canvas.width as u16;
    let height = scene.canvas.height as u16;
    let mut encoder = gif::Encoder::new(file, width, height, &palette.bytes()).map_err(Error::system)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::system)?;
    // A delay is an integer number of hundredths of a second. Rounding the start times keeps the total right.
    let start = |number: u32| (100.0 * f64::from(number) / scene.export.exact_fps()).round() as u32;
    each_frame(run, series, |run, number, frame| {
        let mut pixels = Vec::new();
        run.color_bands(frame, Alpha::Straight, &mut |band| {
            pixels.extend_from_slice(band);
            Ok(())
        })?;
        let indices = palette.indices(&pixels, width.into());
        let mut picture = gif::Frame::from_indexed_pixels(width, height, indices, run.page.has_alpha.then_some(CLEAR));
        picture.delay = (start(number + 1) - start(number)) as u16;
        picture.dispose = gif::DisposalMethod::Background;
        encoder.write_frame(&picture).map_err(Error::system)
    })?;
    encoder.into_inner().map(drop).map_err(Error::system)
}

fn is_clear([.., alpha]: [u8; 4]) -> bool {
    alpha < 128
}

fn as_vector([r, g, b, _]: [u8; 4]) -> Vec3 {
    Vec3::new(r.into(), g.into(), b.into())
}

/// Returns a sample of the opaque colors in frames that are spread over the animation, including the last.
fn sample_colors(run: &mut Run, series: &Series) -> Result<Vec<[u8; 4]>> {
    let sampled: Vec<u32> = if let Series::Slides(reel) = series {
        reel.key_frames().collect()
    } else {
        let count = SAMPLED_FRAMES.min(series.count());
        let numbers = (1..=count).map(|part| series.count() * part / count - 1);
        run.expect_pictures(numbers.clone().map(|number| series.scene(number)));
        numbers.collect()
    };
    let area = run.page.size.area();
    let mut colors = Vec::new();
    for number in sampled {
        let frame = run.turn_to_frame(series, number);
        // A stride that is prime does not stay in a few columns.
        let stride =
            [1, 7, 31, 113, 251, 1009].into_iter().rfind(|stride| stride * SAMPLES_PER_FRAME <= area).unwrap_or(1);
        run.color_bands(&frame, Alpha::Straight, &mut |band| {
            let opaque = band.iter().step_by(stride).filter(|&&pixel| !is_clear(pixel));
            colors.extend(opaque.map(|&[r, g, b, _]| [r, g, b, u8::MAX]));
            Ok(())
        })?;
    }
    Ok(colors)
}

/// The colors of all frames. They are sorted by brightness, which bounds the search for the nearest.
struct SharedPalette(Vec<Vec3>);

/// Two colors of the palette to dither between. The second is used in `weight` of every 64 pixels.
#[derive(Clone, Copy, Default)]
struct Mixture {
    indices: [u8; 2],
    weight: u8,
}

impl SharedPalette {
    /// Starts from NeuQuant's colors, and moves each a few times to the mean of the samples nearest to it (k-means).
    fn fitted_to(samples: &[[u8; 4]]) -> Self {
        const ROUNDS: usize = 8;
        let first = NeuQuant::new(1, COLORS, samples.as_flattened()).color_map_rgba();
        let mut palette = Self::sorted(first.as_chunks().0.iter().map(|&color| as_vector(color)).collect());
        for _ in 0..ROUNDS {
            let nearest: Vec<usize> = samples.par_iter().map(|&sample| palette.nearest(as_vector(sample))).collect();
            let mut sums = [(Vec3::ZERO, 0.0); COLORS];
            let mut errors = Vec::new();
            for (&sample, index) in samples.iter().zip(nearest) {
                sums[index].0 += as_vector(sample);
                sums[index].1 += 1.0;
                errors.push((palette.0[index].distance_squared(as_vector(sample)) as u32, sample));
            }
            // A color that no sample uses is moved to the sample with the largest error.
            errors.sort_unstable();
            errors.dedup();
            let mut take_worst = || errors.pop().map_or(Vec3::ZERO, |(_, sample)| as_vector(sample));
            palette = Self::sorted(
                sums.map(|(sum, count)| if count > 0.0 { (sum / count).round() } else { take_worst() }).into(),
            );
        }
        palette
    }

    fn sorted(mut colors: Vec<Vec3>) -> Self {
        colors.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
        Self(colors)
    }

    /// Returns the color table of the file, with black for the clear index.
    fn bytes(&self) -> Vec<u8> {
        self.0.iter().chain([&Vec3::ZERO]).flat_map(|color| color.to_array().map(|level| level as u8)).collect()
    }

    /// Returns the index of the nearest color. The search goes outward from the entries of the same brightness.
    fn nearest(&self, color: Vec3) -> usize {
        let middle = self.0.partition_point(|entry| entry.element_sum() < color.element_sum());
        let mut best = (f32::MAX, 0);
        // Tries one entry, and returns whether an entry farther along can still be nearer. A squared distance is at
        // least a third of the squared difference in brightness.
        let mut try_index = |index: usize| {
            let gap = self.0[index] - color;
            if gap.length_squared() < best.0 {
                best = (gap.length_squared(), index);
            }
            gap.element_sum().powi(2) < 3.0 * best.0
        };
        for index in middle..self.0.len() {
            if !try_index(index) {
                break;
            }
        }
        for index in (0..middle).rev() {
            if !try_index(index) {
                break;
            }
        }
        best.1
    }

    /// Returns the nearest entry and one on the other side of `color`. Dithering between them hides banding.
    fn mixture(&self, color: Vec3) -> Mixture {
        let near = self.nearest(color);
        let error = color - self.0[near];
        let far = [2.0, 6.0].into_iter().map(|reach| self.nearest(color + reach * error)).find(|&far| far != near);
        let Some(far) = far else { return Mixture { indices: [near as u8; 2], weight: 0 } };
        let across = self.0[far] - self.0[near];
        let weight = (error.dot(across) / across.length_squared().max(1.0)).clamp(0.0, 1.0);
        Mixture { indices: [near as u8, far as u8], weight: (64.0 * weight).round() as u8 }
    }

    /// Returns the dithered palette index of each pixel.
    fn indices(&self, pixels: &[[u8; 4]], width: usize) -> Vec<u8> {
        const CACHE_BITS: u32 = 15;
        const ROWS_PER_TASK: usize = 128;
        let mut indices = vec![CLEAR; pixels.len()];
        indices.par_chunks_mut(ROWS_PER_TASK * width).zip(pixels.par_chunks(ROWS_PER_TASK * width)).for_each(
            |(indices, pixels)| {
                // Neighbors share most of their colors.
                let mut cache = vec![([0; 4], Mixture::default()); 1 << CACHE_BITS];
                for (y, (indices, pixels)) in indices.chunks_mut(width).zip(pixels.chunks(width)).enumerate() {
                    for (x, (index, &pixel)) in indices.iter_mut().zip(pixels).enumerate() {
                        if is_clear(pixel) {
                            continue;
                        }
                        let slot = hash::mix(u32::from_le_bytes(pixel)) >> (32 - CACHE_BITS);
                        let (cached_pixel, mixture) = &mut cache[slot as usize];
                        if *cached_pixel != pixel {
                            *cached_pixel = pixel;
                            *mixture = self.mixture(as_vector(pixel));
                        }
                        *index = mixture.indices[usize::from(bayer(x, y) < mixture.weight)];
                    }
                }
            },
        );
        indices
    }
}

/// Returns the rank of a pixel in Bayer's 8 by 8 pattern, from 0 to 63.
fn bayer(x: usize, y: usize) -> u8 {
    (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1)) as u8
}
