//! The surface of the sphere under sixteen pixels, and its slopes.

use crate::{
    base::simd::{Floats, Portable, Simd, SimdBase, SimdFloat, dot, length, splat},
    model::source::{Patch, TileValues},
};

/// Sixteen 3D vectors, stored as their x, y and z components.
pub type Vectors<S> = [Floats<S>; 3];

/// The points and heights under sixteen neighboring pixels of a row.
pub struct Ground<'a, S: Simd> {
    /// The values of the tile, from which the paint is read.
    pub values: &'a TileValues,
    /// The column and row of the first pixel, within the tile.
    pub pixel: [usize; 2],
    /// Each pixel's point on the unit sphere.
    pub point: Vectors<S>,
    /// The change of the point across a pixel, rightward and downward.
    pub point_changes: [Vectors<S>; 2],
    pub height: Floats<S>,
    /// The change of the height across a pixel, rightward and downward.
    pub changes: [Floats<S>; 2],
}

#[inline(always)]
fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

impl<'a, S: Simd> Ground<'a, S> {
    /// Reads the ground from a tile's values and points. Both must have a border.
    #[inline(always)]
    pub fn at(simd: S, values: &'a TileValues, points: &[Patch; 3], pixel: [usize; 2]) -> Self {
        let heights = &values.heights;
        let height = heights.at(simd, pixel);
        let mut ground = Self {
            values,
            pixel,
            point: [height; 3],
            point_changes: [[height; 3]; 2],
            height,
            changes: heights.changes(simd, pixel),
        };
        for (axis, patch) in points.iter().enumerate() {
            ground.point[axis] = patch.at(simd, pixel);
            [ground.point_changes[0][axis], ground.point_changes[1][axis]] = patch.changes(simd, pixel);
        }
        ground
    }

    /// Returns the height's gradient along the unit sphere. It is the tangent whose dot product with each change of the
    /// point gives the matching change of the height. This holds in every projection.
    #[inline(always)]
    pub fn gradient(&self) -> Vectors<S> {
        let first = cross(self.point_changes[1], self.point);
        let second = cross(self.point, self.point_changes[0]);
        let area = dot(self.point_changes[0], first);
        // This is 1 / area, except that it stays finite where the area is 0.
        let inverse = area / area.fused(area, 1e-28);
        let weights = [self.changes[0] * inverse, self.changes[1] * inverse];
        let mut gradient = first;
        for axis in 0..3 {
            gradient[axis] = first[axis].fused(weights[0], second[axis] * weights[1]);
        }
        gradient
    }

    /// Returns a gradient's eastward and northward components, each times the cosine of the latitude.
    #[inline(always)]
    pub fn compass(&self, gradient: Vectors<S>) -> [Floats<S>; 2] {
        [self.point[0] * gradient[1] - self.point[1] * gradient[0], gradient[2]]
    }

    /// Returns what [`Self::compass`] and [`Self::cos_lat`] would, if the north pole lay in the direction `pole`.
    #[inline(always)]
    pub fn compass_toward(&self, pole: [f32; 3], gradient: Vectors<S>) -> ([Floats<S>; 2], Floats<S>) {
        let simd = self.height.simd;
        let pole = [splat(simd, pole[0]), splat(simd, pole[1]), splat(simd, pole[2])];
        let east = cross(pole, self.point);
        ([dot(east, gradient), dot(pole, gradient)], dot(east, east).sqrt().max(1e-6))
    }

    /// Returns the cosine of the latitude. It is kept above 0, so that it can be a divisor.
    #[inline(always)]
    pub fn cos_lat(&self) -> Floats<S> {
        length([self.point[0], self.point[1]]).max(1e-6)
    }
}
