//! One step's stroke, and the exact fraction of each pixel that it covers.
//!
//! A stroke is a band with butt ends, and blends ink in as `canvas = (1 - a) * canvas + a * ink`
//! with `a = alpha * coverage`. Two things keep the joints of a path from showing:
//!
//! - A stroke starts along the edge on which the one before it ended, so a turn opens no wedge.
//! - Where the path has already covered the fraction `behind` of a pixel, `a` is divided by
//!   `1 - alpha * behind`. Two strokes that share a pixel then ink it just as one would.

mod batch;
#[cfg(any(test, feature = "bench-internals"))]
pub mod plain;

pub use batch::{Placed, Strip, WIDTH_STEPS};

use crate::simd::{Floats, Portable, Select, Simd, SimdBase};

/// With `T` a vector, sixteen strokes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke<T = f32> {
    pub from: [T; 2],
    pub to: [T; 2],
    /// The direction of the stroke before it on the path. Zero where a path starts.
    pub before: [T; 2],
    /// Its own direction. Zero if it has no length.
    pub heading: [T; 2],
    /// Its place in the ink's palette, from 0 to 1.
    pub shade: T,
    /// At its start and at its end, as fractions of the pen's.
    pub widths: [T; 2],
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pen {
    /// In pixels.
    pub width: f32,
    pub alpha: f32,
}

/// A path that turns by more than this cosine starts afresh.
const SHARPEST_JOINT: f32 = 0.5;

/// Sixteen strokes in pixels, each measured from its own start.
#[derive(Clone, Copy)]
pub struct Outlines<S: Simd> {
    pub travel: [Floats<S>; 2],
    /// The directions across the edges on which it starts and ends.
    pub entry: [Floats<S>; 2],
    pub heading: [Floats<S>; 2],
    /// Those of the two edges, in pixels.
    pub widths: [Floats<S>; 2],
}

impl<S: Simd> Outlines<S> {
    /// Also gives a bit for each stroke whose path runs on behind it.
    #[inline(always)]
    pub fn new(&Stroke { from, to, before, heading, widths, .. }: &Stroke<Floats<S>>, pen: Pen) -> (Self, u64) {
        let is_joined = before[0].fused(heading[0], before[1] * heading[1]).simd_gt(SHARPEST_JOINT);
        let entry = [is_joined.select(before[0], heading[0]), is_joined.select(before[1], heading[1])];
        (
            Self {
                travel: [to[0] - from[0], to[1] - from[1]],
                entry,
                heading,
                widths: [widths[0] * pen.width, widths[1] * pen.width],
            },
            fearless_simd::SimdMask::to_bitmask(is_joined),
        )
    }

    /// The four corners' x, and their y.
    #[inline(always)]
    pub fn corners(&self) -> [[Floats<S>; 4]; 2] {
        let halves = [self.widths[0] * 0.5, self.widths[1] * 0.5];
        let start = [self.entry[1] * -halves[0], self.entry[0] * halves[0]];
        let end = [self.heading[1] * -halves[1], self.heading[0] * halves[1]];
        [
            [start[0], -start[0], self.travel[0] - end[0], self.travel[0] + end[0]],
            [start[1], -start[1], self.travel[1] - end[1], self.travel[1] + end[1]],
        ]
    }
}
