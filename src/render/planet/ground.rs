//! The sphere under sixteen pixels, and its slopes.

use crate::{
    simd::{Floats, Portable, Simd, SimdBase, dot, length},
    source::{Patch, TileValues},
};

pub type Vectors<S> = [Floats<S>; 3];

pub struct Ground<'a, S: Simd> {
    /// Where the paint is found.
    pub values: &'a TileValues,
    pub pixel: [usize; 2],
    pub point: Vectors<S>,
    /// How the point moves across a pixel, rightward and downward.
    pub moves: [Vectors<S>; 2],
    pub height: Floats<S>,
    pub changes: [Floats<S>; 2],
}

#[inline(always)]
fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

impl<'a, S: Simd> Ground<'a, S> {
    #[inline(always)]
    pub fn at(simd: S, values: &'a TileValues, points: &[Patch; 3], pixel: [usize; 2]) -> Self {
        let heights = &values.heights;
        let height = heights.at(simd, pixel);
        let mut ground = Self {
            values,
            pixel,
            point: [height; 3],
            moves: [[height; 3]; 2],
            height,
            changes: heights.changes(simd, pixel),
        };
        for (part, patch) in points.iter().enumerate() {
            ground.point[part] = patch.at(simd, pixel);
            [ground.moves[0][part], ground.moves[1][part]] = patch.changes(simd, pixel);
        }
        ground
    }

    /// The height's gradient along the unit sphere: the tangent whose dot product with each move is
    /// the change along that move. This holds in every projection.
    #[inline(always)]
    pub fn gradient(&self) -> Vectors<S> {
        let first = cross(self.moves[1], self.point);
        let second = cross(self.point, self.moves[0]);
        let area = dot(self.moves[0], first);
        let inverse = area / area.fused(area, 1e-28);
        let weights = [self.changes[0] * inverse, self.changes[1] * inverse];
        let mut gradient = first;
        for part in 0..3 {
            gradient[part] = first[part].fused(weights[0], second[part] * weights[1]);
        }
        gradient
    }

    /// A gradient's parts to the east and north, each times the cosine of the latitude.
    #[inline(always)]
    pub fn compass(&self, gradient: Vectors<S>) -> [Floats<S>; 2] {
        [self.point[0] * gradient[1] - self.point[1] * gradient[0], gradient[2]]
    }

    #[inline(always)]
    pub fn cos_lat(&self) -> Floats<S> {
        length([self.point[0], self.point[1]]).max(1e-6)
    }
}
