//! The surface that shapes, text and images lie on: the picture, or a planet's equirectangular map.

use fearless_simd::f64x8;
use glam::{DVec2, DVec3, dvec2, dvec3};

use crate::{
    base::{
        geometry::{CANVAS_WIDTH, Viewport},
        simd::{LANES, SimdBase, SimdNarrow, SimdWiden, length, math, vectorized},
    },
    model::noise::PointBlock,
};

/// The size of a planet's map, in canvas units.
const MAP_EXTENT: DVec2 = dvec2(CANVAS_WIDTH, CANVAS_WIDTH / 2.0);

/// The mapping between points in noise space and positions on the canvas.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Canvas {
    Plane { viewport: Viewport, tiles: bool },
    Sphere { radius: f64 },
}

impl Canvas {
    /// Returns the width and the height, in canvas units.
    pub fn extent(&self) -> DVec2 {
        match self {
            Self::Plane { viewport, .. } => viewport.canvas_extent(),
            Self::Sphere { .. } => MAP_EXTENT,
        }
    }

    /// Returns the distance in canvas units after which the canvas repeats, or 0 along an axis where it does not.
    pub fn periods(&self) -> DVec2 {
        match self {
            Self::Plane { tiles: true, .. } => self.extent(),
            Self::Plane { .. } => DVec2::ZERO,
            Self::Sphere { .. } => dvec2(CANVAS_WIDTH, 0.0),
        }
    }

    /// Returns the position on the canvas of a point in noise space.
    pub fn canvas_from_point(&self, point: DVec3) -> DVec2 {
        let DVec3 { x, y, z } = point;
        match self {
            Self::Plane { viewport, .. } => viewport.uv_from_plane(point.truncate()) * self.extent(),
            Self::Sphere { .. } => map_from_turns(dvec2(y.atan2(x), z.atan2(x.hypot(y))) / std::f64::consts::TAU),
        }
    }

    /// Returns the point on the unit sphere for a `uv` of the planet's map.
    pub fn point_on_map(uv: DVec2) -> DVec3 {
        let (north, ring_radius) = (std::f64::consts::PI * (0.5 - uv.y)).sin_cos();
        (DVec2::from_angle(std::f64::consts::TAU * (uv.x - 0.5)) * ring_radius).extend(north)
    }

    /// Applies [`Self::canvas_from_point`] to a block's first `count` points, and replaces their x and y.
    pub(super) fn flatten(&self, block: &mut PointBlock, count: usize) {
        let [xs, ys, zs] = block.axes_mut();
        match self {
            Self::Plane { viewport, .. } => {
                let scale = CANVAS_WIDTH / viewport.extent.x;
                let center = self.extent() / 2.0;
                vectorized!(_simd => for (x, y) in xs[..count].iter_mut().zip(&mut *ys) {
                    *x = (*x - viewport.center.x) * scale + center.x;
                    *y = (*y - viewport.center.y) * scale + center.y;
                });
            }
            Self::Sphere { .. } => vectorized!(simd => for first in (0..count).step_by(LANES) {
                let x = f64x8::from_slice(simd, &xs[first..][..8]).narrow(f64x8::from_slice(simd, &xs[first + 8..][..8]));
                let y = f64x8::from_slice(simd, &ys[first..][..8]).narrow(f64x8::from_slice(simd, &ys[first + 8..][..8]));
                let z = f64x8::from_slice(simd, &zs[first..][..8]).narrow(f64x8::from_slice(simd, &zs[first + 8..][..8]));
                let east = (math::angle([x, y]) + 0.5) * CANVAS_WIDTH as f32;
                let south = (-math::angle([length([x, y]), z]) + 0.25) * CANVAS_WIDTH as f32;
                for (part, out) in [(east, &mut *xs), (south, &mut *ys)] {
                    let (low, high) = part.widen();
                    low.store_slice(&mut out[first..][..8]);
                    high.store_slice(&mut out[first + 8..][..8]);
                }
            }),
        }
    }

    /// Returns the point at which to read a noise, so that it seems moved by `push` canvas units. On a sphere the push
    /// fades toward the poles, where east and south have no single direction.
    #[inline(always)]
    pub(super) fn pulled_back(&self, point: DVec3, push: DVec2) -> DVec3 {
        match *self {
            Self::Plane { viewport, .. } => point - (push * (viewport.extent.x / CANVAS_WIDTH)).extend(0.0),
            Self::Sphere { radius } => {
                let up @ DVec3 { x, y, z } = point / radius;
                let east = dvec3(-y, x, 0.0);
                let south = dvec3(z * x, z * y, z * z - 1.0);
                let radians = push * (std::f64::consts::TAU / CANVAS_WIDTH);
                let moved = up - radians.x * east - radians.y * south;
                moved * (radius / moved.length())
            }
        }
    }
}

/// Returns the position on the map of a longitude and a latitude, which are given in turns.
fn map_from_turns(turns: DVec2) -> DVec2 {
    MAP_EXTENT / 2.0 + dvec2(turns.x, -turns.y) * CANVAS_WIDTH
}
