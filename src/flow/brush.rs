//! The shape of one stroke, whether a particle or a line draws it. Its `key` is the source of its random numbers.

use glam::FloatExt;

use super::Ends;
use crate::hash::{hash, unit};

/// In canvas units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Widths {
    pub widest: f64,
    /// As a fraction of that.
    pub thinnest: f64,
    pub variety: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Brush {
    pub widths: Widths,
    pub taper: f64,
    pub ends: Ends,
    pub outline: f64,
    pub blocks: u32,
}

/// How much of the longest length a stroke may have.
pub fn length_fraction(key: u32, shortest: f64) -> f64 {
    1.0.lerp(shortest, unit(hash([key, 2])))
}

/// A stroke lays ink only where the density is above this.
pub fn least_density(key: u32) -> f64 {
    unit(hash([key, 3]))
}

impl Widths {
    /// Where a stroke lies between the thinnest and the widest, from 0 to 1.
    pub fn girth(&self, key: u32) -> f64 {
        if self.variety == 0.0 { 1.0 } else { unit(hash([key, 1])).powf(self.variety) }
    }

    /// Between the stroke's ends. `thickness` is that of the layer, from 0 to 1.
    pub fn body(&self, girth: f64, thickness: f64) -> f64 {
        self.widest * 1.0.lerp(self.thinnest, 1.0 - girth * thickness)
    }
}

impl Brush {
    /// Whether every stroke is a plain band of the one width.
    pub fn is_plain(&self) -> bool {
        let has_one_width = self.widths.thinnest == 1.0;
        has_one_width && self.taper == 0.0 && self.ends == Ends::Square && self.outline == 0.0 && self.blocks == 0
    }

    /// At `along` of the stroke's `length`, and without a border of `inset` all round.
    pub fn width(&self, body: f64, along: f64, length: f64, inset: f64) -> f64 {
        let from_end = along.min(length - along).max(0.0);
        let tapering = self.taper * length / 2.0;
        let narrowing = if from_end < tapering { 1.0 - (1.0 - from_end / tapering).powi(2) } else { 1.0 };
        let width = (body * narrowing - 2.0 * inset).max(0.0);
        let radius = (width / 2.0).min(length / 2.0 - inset);
        if self.ends == Ends::Square || from_end - inset >= radius {
            return width;
        }
        width * (1.0 - (1.0 - (from_end - inset) / radius).powi(2)).max(0.0).sqrt()
    }

    /// The length of one block of color, and how many lie at the stroke's start and at its end.
    pub fn blocks(&self, key: u32, girth: f64, length: f64) -> (f64, [u32; 2]) {
        let block = 0.4 * self.widths.body(girth, 1.0) + 2.5;
        let most = (0.35 * length / block) as u32;
        (block, [4, 5].map(|end| (hash([key, end]) % (self.blocks + 1)).min(most)))
    }

    /// The shade of the block that lies at `along`, if one does.
    pub fn block_shade(&self, key: u32, girth: f64, along: f64, length: f64) -> Option<f32> {
        if self.blocks == 0 {
            return None;
        }
        let (block, counts) = self.blocks(key, girth, length);
        let end = usize::from(along > length / 2.0);
        let number = (along.min(length - along) / block) as u32;
        (number < counts[end]).then(|| unit(hash([key, 6 + end as u32, number])) as f32)
    }
}
