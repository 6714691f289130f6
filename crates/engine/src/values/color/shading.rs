//! Turns values into pixels, sixteen at a time. Colors are in sRGB levels, from 0 to 255.

use noisefield_noise::internals::CHUNK_WIDTH;

use super::{Palette, Rgb};
use crate::base::{
    hash::MULTIPLIERS,
    simd::{
        Floats, LANES, Portable, Simd, SimdBase, SimdFloat, Words, floats_from, gather, lerp, outlined, prefetch,
        saturate, splat, vectorized, words_from,
    },
};

/// The red, green and blue of sixteen pixels.
pub type Colors<S> = [Floats<S>; 3];

/// The number of steps in a smooth palette's table, which is far more than 8 bits can show.
const STEPS: usize = 4096;
/// The length of a smooth palette's table. Padding it to a power of two spares a check of each index.
const TABLE_LENGTH: usize = 2 * STEPS;

/// A palette as a lookup table.
pub struct Ramp {
    /// The colors, each packed as three channels of ten bits. The two extra bits give the dither quarter levels.
    entries: Vec<u32>,
    /// The opacity of each entry, or `None` if the palette is opaque.
    opacities: Option<Vec<f32>>,
    is_banded: bool,
}

impl Ramp {
    /// Builds the table of a palette that is cut into `bands` flat colors, or is smooth if `bands` is 0.
    pub fn new(palette: &Palette, bands: usize) -> Self {
        let pack = |[r, g, b]: [f64; 3]| (r * 4.0) as u32 | ((g * 4.0) as u32) << 10 | ((b * 4.0) as u32) << 20;
        let mut entries: Vec<_> = match bands {
            0 => (0..=STEPS).map(|step| pack(palette.levels_at(step as f64 / STEPS as f64))).collect(),
            _ => palette.swatches(bands).iter().map(|color| pack(color.0.map(f64::from))).collect(),
        };
        if bands == 0 {
            entries.resize(TABLE_LENGTH, 0);
        }
        let opacities = palette.has_alpha().then(|| match bands {
            0 => (0..=STEPS).map(|step| palette.opacity_at(step as f64 / STEPS as f64) as f32).collect(),
            _ => palette.resampled(bands).stops().iter().map(|stop| f32::from(stop.color.1) / 255.0).collect(),
        });
        Self { entries, opacities, is_banded: bands > 0 }
    }

    pub fn has_alpha(&self) -> bool {
        self.opacities.is_some()
    }

    /// Returns colors like [`Self::colors`], together with their opacity. The colors are not premultiplied.
    #[inline(always)]
    pub fn translucent_colors<S: Simd>(&self, position: Floats<S>, change: Floats<S>) -> (Colors<S>, Floats<S>) {
        let simd = position.simd;
        let Some(opacities) = &self.opacities else { return (self.colors(position, change), splat(simd, 1.0)) };
        if !self.is_banded {
            let step = saturate(position).fused(STEPS as f32, 0.5);
            return (self.entries(step), Floats::load_array(simd, gather(opacities, words_from(step))));
        }
        let ([lower, upper], above) = self.bands_around(position, change);
        let lower_opacity = Floats::load_array(simd, gather(opacities, words_from(lower)));
        let upper_opacity = Floats::load_array(simd, gather(opacities, words_from(upper)));
        let opacity = lerp(lower_opacity, upper_opacity, above);
        (mix(self.entries(lower), self.entries(upper), above * upper_opacity / opacity.at_least(1e-6)), opacity)
    }

    /// Returns the colors at positions from 0 to 1. `change` is how much the position changes across a pixel, and
    /// smooths the edges of bands.
    #[inline(always)]
    pub fn colors<S: Simd>(&self, position: Floats<S>, change: Floats<S>) -> Colors<S> {
        if !self.is_banded {
            return self.entries(saturate(position).fused(STEPS as f32, 0.5));
        }
        let ([lower, upper], above) = self.bands_around(position, change);
        mix(self.entries(lower), self.entries(upper), above)
    }

    /// Paints a row of opaque pixels from a palette without bands, exactly as [`pack`] would from [`Self::colors`].
    /// A value's position is `(value - low) * scale`. `out` is at most a tile wide, and `values` has whole vectors for it.
    ///
    /// Each pass is short, so that the table is read by plain loads, and all three channels are rounded at once.
    pub fn paint_row(&self, values: &[f32], [low, scale]: [f32; 2], dithers: bool, out: &mut [u32]) {
        let table: &[u32; TABLE_LENGTH] = self.entries.first_chunk().expect("a palette without bands has a full table");
        let values = &values.as_chunks().0[..out.len().div_ceil(LANES)];
        vectorized!(simd => {
            // The loops would read a captured variable again after every write.
            let (values, out, low, scale) = (values, &mut *out, low, scale);
            let mut entries = [[0; LANES]; CHUNK_WIDTH / LANES];
            for (vector, (values, steps)) in values.iter().zip(&mut entries).enumerate() {
                prefetch(simd, out.as_ptr().wrapping_add(vector * LANES));
                let position = (Floats::load_array_ref(simd, values) - low) * scale;
                *steps = words_from(saturate(position).fused(STEPS as f32, 0.5)).to_array();
            }
            let entries = &mut entries.as_flattened_mut()[..out.len()];
            look_up_each(table, entries);
            for ((pixel, entry), value) in out.iter_mut().zip(&*entries).zip(values.as_flattened()) {
                // An entry counts quarter levels, so only the top two bits of a threshold can round it up.
                let quarters = if dithers { (value + 0.0).to_bits().wrapping_mul(MULTIPLIERS[0]) >> 30 } else { 2 };
                let rounded = entry.wrapping_add(quarters.wrapping_mul(1 | 1 << 10 | 1 << 20));
                *pixel = (rounded >> 2) & 0xff | (rounded >> 4) & 0xff00 | (rounded >> 6) & 0x00ff_0000 | 0xff00_0000;
            }
        });
    }

    /// Returns the bands on either side of the nearest edge, and how much of the pixel lies in the upper one.
    #[inline(always)]
    fn bands_around<S: Simd>(&self, position: Floats<S>, change: Floats<S>) -> ([Floats<S>; 2], Floats<S>) {
        let bands = self.entries.len() as f32;
        let scaled = saturate(position) * bands;
        let edge = scaled.round_ties_even();
        ([(edge - 1.0).at_least(0.0), edge], coverage_above(scaled - edge, change * bands))
    }

    /// Looks up entries of the table, and unpacks them.
    #[inline(always)]
    fn entries<S: Simd>(&self, index: Floats<S>) -> Colors<S> {
        outlined!(index.simd, {
            let packed = Words::load_array(index.simd, gather(&self.entries, words_from(index)));
            [
                floats_from(packed & 1023) * 0.25,
                floats_from((packed >> 10) & 1023) * 0.25,
                floats_from(packed >> 20) * 0.25,
            ]
        })
    }
}

/// Replaces each index by its entry. Inlined into a kernel, this would be vectorized, which makes it much slower.
#[inline(never)]
fn look_up_each(table: &[u32; TABLE_LENGTH], indices: &mut [u32]) {
    for index in indices {
        *index = table[*index as usize % TABLE_LENGTH];
    }
}

#[inline(always)]
pub fn solid<S: Simd>(simd: S, color: Rgb) -> Colors<S> {
    let [r, g, b] = color.levels();
    [splat(simd, r), splat(simd, g), splat(simd, b)]
}

#[inline(always)]
pub fn mix<S: Simd>(from: Colors<S>, to: Colors<S>, fraction: Floats<S>) -> Colors<S> {
    [
        (to[0] - from[0]).mul_add(fraction, from[0]),
        (to[1] - from[1]).mul_add(fraction, from[1]),
        (to[2] - from[2]).mul_add(fraction, from[2]),
    ]
}

#[inline(always)]
pub fn scale<S: Simd>([r, g, b]: Colors<S>, factor: Floats<S>) -> Colors<S> {
    [r * factor, g * factor, b * factor]
}

/// Returns the fraction of a pixel in which a quantity is above zero, given its value at the center and its change
/// across the pixel.
#[inline(always)]
pub fn coverage_above<S: Simd>(value: Floats<S>, change: Floats<S>) -> Floats<S> {
    saturate(value / change.at_least(1e-12) + 0.5)
}

/// Returns the fraction of a pixel that is covered by a line, `width` pixels wide, along a quantity's zeros.
#[inline(always)]
pub fn line_coverage<S: Simd>(value: Floats<S>, change: Floats<S>, width: Floats<S>) -> Floats<S> {
    let distance = value.abs() / change.at_least(1e-12);
    saturate(width.mul_add(0.5, 0.5) - distance).at_most(width)
}

/// Returns the brightness of a slope relative to level ground. `toward_light` is how steeply it falls toward the
/// light, and `steepness` is the squared length of its gradient.
#[inline(always)]
pub fn hillshade<S: Simd>(toward_light: Floats<S>, steepness: Floats<S>) -> Floats<S> {
    const AMBIENT: f32 = 0.3;
    // With the light 45 degrees up, this is the cosine of its angle to the normal, divided by that for level ground.
    let lit = (toward_light + 1.0).at_least(0.0) / (steepness + 1.0).sqrt();
    lit.mul_add(1.0 - AMBIENT, AMBIENT)
}

/// Returns a threshold in [0, 1) that looks random but depends only on the value. Tiles, mirrored halves and loops
/// that share a value therefore also share its pixel.
#[inline(always)]
pub fn dither<S: Simd>(values: Floats<S>) -> Floats<S> {
    let bits = (values + 0.0).to_bits() * MULTIPLIERS[0];
    floats_from(bits >> 24).mul_add(1.0 / 256.0, 0.5 / 256.0)
}

/// Packs pixels as the bytes red, green, blue and alpha. A color channel is rounded up if its fraction reaches
/// `1 - threshold`.
#[inline(always)]
pub fn pack<S: Simd>([r, g, b]: Colors<S>, alpha: Floats<S>, threshold: Floats<S>) -> Words<S> {
    let r = (r + threshold).at_most(255.0);
    let g = (g + threshold).at_most(255.0);
    let b = (b + threshold).at_most(255.0);
    words_from(r) | words_from(g) << 8 | words_from(b) << 16 | words_from(alpha.mul_add(255.0, 0.5)) << 24
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{at_every_level, seeded};

    #[test]
    fn a_plain_row_has_the_pixels_of_the_general_path() {
        let mut rng = seeded(28);
        for (name, dithers) in [("gray", true), ("gray", false), ("viridis", true)].repeat(8) {
            let values: Vec<f32> = (0..CHUNK_WIDTH).map(|_| rng.random_range(-1.2..1.2)).collect();
            let ramp = Ramp::new(&Palette::builtin(name), 0);
            at_every_level(|| {
                let mut row = vec![0; values.len() - 5];
                ramp.paint_row(&values, [-1.0, 0.5], dithers, &mut row);
                vectorized!(simd => for (values, row) in values.as_chunks().0.iter().zip(row.chunks(LANES)) {
                    let values = Floats::load_array_ref(simd, values);
                    let threshold = if dithers { dither(values) } else { splat(simd, 0.5) };
                    let expected = pack(ramp.colors((values + 1.0) * 0.5, values), splat(simd, 1.0), threshold);
                    assert_eq!(row, &expected.to_array()[..row.len()]);
                });
            });
        }
    }
}
