//! Sizes, and the maps between pixels, canvas units and noise units.

use glam::{DVec2, dvec2};
use kurbo::{Line, ParamCurveNearest};
use serde::{Deserialize, Serialize};

/// The canvas is this many units wide, whatever its pixels.
pub const CANVAS_WIDTH: f64 = 1000.0;

/// The size of a picture, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    pub const fn area(self) -> usize {
        // The largest picture has one pixel more than a page can count.
        self.width.saturating_mul(self.height)
    }

    pub fn as_vector(self) -> DVec2 {
        dvec2(self.width as f64, self.height as f64)
    }

    /// Height over width.
    pub fn tallness(self) -> f64 {
        self.height as f64 / self.width as f64
    }

    /// Rounds to the nearest pixel, and keeps at least one.
    pub fn scaled(self, factor: f64) -> Self {
        let scale = |side: usize| ((side as f64 * factor).round() as usize).max(1);
        Self::new(scale(self.width), scale(self.height))
    }

    /// The largest size of this shape that fits in `bounds`.
    pub fn fitted_in(self, bounds: Self) -> Self {
        self.scaled((bounds.width as f64 / self.width as f64).min(bounds.height as f64 / self.height as f64))
    }

    pub const fn whole(self) -> Region {
        Region { left: 0, top: 0, width: self.width, height: self.height }
    }
}

/// A rectangle of pixels. It may reach past its picture's edges.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub left: isize,
    pub top: isize,
    pub width: usize,
    pub height: usize,
}

impl Region {
    pub const fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// Up to `count` of its rows, from its row `first`.
    pub fn rows(self, first: usize, count: usize) -> Self {
        Self { top: self.top + first as isize, height: count.min(self.height - first), ..self }
    }

    /// Up to `count` of its columns, from its column `first`.
    pub fn columns(self, first: usize, count: usize) -> Self {
        Self { left: self.left + first as isize, width: count.min(self.width - first), ..self }
    }

    pub const fn grown(self, border: usize) -> Self {
        Self {
            left: self.left - border as isize,
            top: self.top - border as isize,
            width: self.width + 2 * border,
            height: self.height + 2 * border,
        }
    }
}

/// Evenly spaced samples along one axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    pub center: f64,
    pub extent: f64,
    /// The index, whole or not, that lies on `center`.
    pub middle: f64,
    /// How many steps make up `extent`.
    pub steps: f64,
}

impl Axis {
    /// `count` samples at the centers of pixels, or with the first and last on the edges.
    pub fn new(center: f64, extent: f64, count: usize, on_edges: bool) -> Self {
        let steps = if on_edges { (count - 1).max(1) } else { count };
        Self { center, extent, middle: (count - 1) as f64 / 2.0, steps: steps as f64 }
    }

    /// Dividing first puts edge samples exactly on the edge, so neighboring tiles agree there.
    #[inline(always)]
    pub fn at(&self, index: f64) -> f64 {
        self.center + (index - self.middle) / self.steps * self.extent
    }

    pub fn step(&self) -> f64 {
        self.extent / self.steps
    }
}

/// Some of the samples of a grid, which lies at one z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    pub axes: [Axis; 2],
    pub z: f64,
    pub region: Region,
}

/// The rectangle of a plane, the noise's or a projection's, that a picture shows.
///
/// A `uv` is a place in the picture: (0, 0) at the top left, and (1, 1) at the bottom right.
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

    /// Width and height in canvas units.
    pub fn canvas_extent(&self) -> DVec2 {
        dvec2(CANVAS_WIDTH, CANVAS_WIDTH * self.extent.y / self.extent.x)
    }

    pub fn plane_from_pixels(&self, size: Size, on_edges: bool) -> [Axis; 2] {
        [
            Axis::new(self.center.x, self.extent.x, size.width, on_edges),
            Axis::new(self.center.y, self.extent.y, size.height, on_edges),
        ]
    }
}

/// From 0 to 1, level at both ends and beyond them.
#[inline(always)]
pub fn smoothstep(fraction: f64) -> f64 {
    let t = fraction.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The least and the greatest. Of no values, they are the wrong way round.
pub fn bounds_of(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// Douglas and Peucker's method: keep the point that strays most from the chord, and repeat on
/// either side of it.
pub fn simplified(points: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let mut kept = vec![points[0]];
    let mut pending = vec![(0, points.len() - 1)];
    while let Some((first, last)) = pending.pop() {
        let strays =
            (first + 1..last).map(|index| (index, distance_to_segment(points[index], points[first], points[last])));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((farthest, stray)) if stray > tolerance => pending.extend([(farthest, last), (first, farthest)]),
            _ => kept.push(points[last]),
        }
    }
    kept
}

fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let segment = Line::new((from.x, from.y), (to.x, to.y));
    segment.nearest((point.x, point.y).into(), 0.0).distance_sq.sqrt()
}
