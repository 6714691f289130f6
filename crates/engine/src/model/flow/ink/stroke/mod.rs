//! One step's stroke, and the exact fraction of each pixel that it covers.
//!
//! A stroke is a band with butt ends, and blends ink in as `canvas = (1 - a) * canvas + a * ink`
//! with `a = alpha * coverage`. Two things keep the joints of a path from showing:
//!
//! - A stroke starts along the edge on which the one before it ended, so a turn opens no wedge.
//! - Where the path has already covered the fraction `behind` of a pixel, `a` is divided by
//!   `1 - alpha * behind`. Two strokes that share a pixel then ink it just as one would.

mod batch;
#[cfg(any(test, feature = "testing"))]
pub mod plain;

pub use batch::{Placed, Strip, WIDTH_STEPS};

use crate::base::simd::{Floats, Portable, Select, Simd, SimdBase};

/// One straight piece of a path, or sixteen of them if `T` is a vector.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke<T = f32> {
    pub from: [T; 2],
    pub to: [T; 2],
    /// The direction of the previous stroke on the path. It is zero where a path starts.
    pub before: [T; 2],
    /// The stroke's own direction. It is zero if the stroke has no length.
    pub heading: [T; 2],
    /// The stroke's position in the ink's palette, from 0 to 1.
    pub shade: T,
    /// The widths at the start and at the end, as fractions of the pen's width.
    pub widths: [T; 2],
}

/// The width and the opacity that strokes are drawn with.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pen {
    /// The width in pixels.
    pub width: f32,
    pub alpha: f32,
}

/// The cosine of the sharpest turn at which strokes are joined. After a sharper turn the path starts afresh.
const MIN_JOINT_COSINE: f32 = 0.5;

/// Sixteen strokes in pixels, each measured from its own start.
#[derive(Clone, Copy)]
pub struct Outlines<S: Simd> {
    /// The vector from the stroke's start to its end.
    pub travel: [Floats<S>; 2],
    /// The normal of the edge on which the stroke starts. `heading` is the normal of the edge on which it ends.
    pub entry: [Floats<S>; 2],
    pub heading: [Floats<S>; 2],
    /// The lengths of the starting and the ending edge, in pixels.
    pub widths: [Floats<S>; 2],
}

impl<S: Simd> Outlines<S> {
    /// Returns the outlines, and a mask of the strokes that are joined to the previous stroke of their path.
    #[inline(always)]
    pub fn new(&Stroke { from, to, before, heading, widths, .. }: &Stroke<Floats<S>>, pen: Pen) -> (Self, u64) {
        let is_joined = before[0].fused(heading[0], before[1] * heading[1]).simd_gt(MIN_JOINT_COSINE);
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

    /// Returns the x of the four corners, and then their y.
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
