//! The shape of one stroke, whether a particle or a line draws it. A stroke's `key` seeds its random numbers.

use glam::FloatExt;

use super::Ends;
use crate::base::hash::{hash, unit};

/// The range of the strokes' widths.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Widths {
    /// The greatest width, in canvas units.
    pub widest: f64,
    /// The least width, as a fraction of `widest`.
    pub thinnest: f64,
    /// The exponent that skews the random widths toward the thinnest. A variety of 0 makes every stroke the widest.
    pub variety: f64,
}

/// The settings that shape a stroke. Each field but `widths` holds the `[flow]` key of the same name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Brush {
    pub widths: Widths,
    pub taper: f64,
    pub ends: Ends,
    pub outline: f64,
    pub blocks: u32,
}

/// Returns a stroke's length as a random fraction of the longest length, between `shortest` and 1.
pub fn length_fraction(key: u32, shortest: f64) -> f64 {
    1.0.lerp(shortest, unit(hash([key, 2])))
}

/// Returns a stroke's random threshold. The stroke lays ink only where the density is above it.
pub fn density_threshold(key: u32) -> f64 {
    unit(hash([key, 3]))
}

impl Widths {
    /// Returns a stroke's girth: where its width lies between the thinnest (0) and the widest (1).
    pub fn girth(&self, key: u32) -> f64 {
        if self.variety == 0.0 { 1.0 } else { unit(hash([key, 1])).powf(self.variety) }
    }

    /// Returns the width of a stroke's body, before its ends are shaped. `thickness` is the value of the thickness
    /// layer, from 0 to 1.
    pub fn body(&self, girth: f64, thickness: f64) -> f64 {
        self.widest * 1.0.lerp(self.thinnest, 1.0 - girth * thickness)
    }
}

impl Brush {
    /// Returns whether every stroke is a plain band of the same width.
    pub fn is_plain(&self) -> bool {
        let has_one_width = self.widths.thinnest == 1.0;
        has_one_width && self.taper == 0.0 && self.ends == Ends::Square && self.outline == 0.0 && self.blocks == 0
    }

    /// Returns the width at the distance `along` a stroke of this `length`, with its ends tapered and rounded, and
    /// without a border of `inset` all round.
    pub fn width(&self, body: f64, along: f64, length: f64, inset: f64) -> f64 {
        let from_end = along.min(length - along).max(0.0);
        let taper_length = self.taper * length / 2.0;
        let taper_factor = if from_end < taper_length { 1.0 - (1.0 - from_end / taper_length).powi(2) } else { 1.0 };
        let width = (body * taper_factor - 2.0 * inset).max(0.0);
        let radius = (width / 2.0).min(length / 2.0 - inset);
        if self.ends == Ends::Square || from_end - inset >= radius {
            return width;
        }
        width * (1.0 - (1.0 - (from_end - inset) / radius).powi(2)).max(0.0).sqrt()
    }

    /// Returns the length of one block of color, and the numbers of blocks at the stroke's start and at its end.
    pub fn blocks(&self, key: u32, girth: f64, length: f64) -> (f64, [u32; 2]) {
        let block_length = 0.4 * self.widths.body(girth, 1.0) + 2.5;
        let max_count = (0.35 * length / block_length) as u32;
        (block_length, [4, 5].map(|end| (hash([key, end]) % (self.blocks + 1)).min(max_count)))
    }

    /// Returns the shade of the block at the distance `along` the stroke, or `None` if no block lies there.
    pub fn block_shade(&self, key: u32, girth: f64, along: f64, length: f64) -> Option<f32> {
        if self.blocks == 0 {
            return None;
        }
        let (block_length, counts) = self.blocks(key, girth, length);
        let end = usize::from(along > length / 2.0);
        let number = (along.min(length - along) / block_length) as u32;
        (number < counts[end]).then(|| unit(hash([key, 6 + end as u32, number])) as f32)
    }
}
