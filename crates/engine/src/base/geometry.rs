//! Sizes, and the maps between pixels, canvas units and noise units.

use glam::{DVec2, dvec2};
use kurbo::{Line, ParamCurveNearest};

pub use noisefield_noise::internals::{Axis, PlaneGrid, Region, Size, smoothstep};

/// The width of the canvas in canvas units, however many pixels the picture has.
pub const CANVAS_WIDTH: f64 = 1000.0;

/// The rectangle of a plane, the noise's or a projection's, that a picture shows.
///
/// A `uv` is a position in the picture: (0, 0) at the top left, and (1, 1) at the bottom right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Viewport {
    pub center: DVec2,
    pub extent: DVec2,
}

impl Viewport {
    pub fn plane_from_uv(&self, uv: DVec2) -> DVec2 {
        self.center + (uv - 0.5) * self.extent
    }

    pub fn uv_from_plane(&self, plane_pos: DVec2) -> DVec2 {
        (plane_pos - self.center) / self.extent + 0.5
    }

    /// Returns the picture's width and height in canvas units.
    pub fn canvas_extent(&self) -> DVec2 {
        dvec2(CANVAS_WIDTH, CANVAS_WIDTH * self.extent.y / self.extent.x)
    }

    /// Returns the maps from a pixel's column and row to the plane's x and y. See [`Axis::new`] for `on_edges`.
    pub fn plane_from_pixels(&self, size: Size, on_edges: bool) -> [Axis; 2] {
        [
            Axis::new(self.center.x, self.extent.x, size.width, on_edges),
            Axis::new(self.center.y, self.extent.y, size.height, on_edges),
        ]
    }
}

/// Returns the least and the greatest value, or `[f32::MAX, f32::MIN]` if there are no values.
pub fn bounds_of(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// Drops the points of a polyline that change its shape by no more than `tolerance`. There must be at least one point.
///
/// This is Douglas and Peucker's method: keep the point that is farthest from the chord, and repeat on either side
/// of it.
pub fn simplified(points: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let mut kept = vec![points[0]];
    let mut pending = vec![(0, points.len() - 1)];
    while let Some((first, last)) = pending.pop() {
        let distances =
            (first + 1..last).map(|index| (index, distance_to_segment(points[index], points[first], points[last])));
        match distances.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((farthest, distance)) if distance > tolerance => pending.extend([(farthest, last), (first, farthest)]),
            _ => kept.push(points[last]),
        }
    }
    kept
}

fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let segment = Line::new((from.x, from.y), (to.x, to.y));
    segment.nearest((point.x, point.y).into(), 0.0).distance_sq.sqrt()
}
