//! Grids of samples: their sizes, their regions, and where their samples lie.

#[cfg(not(feature = "std"))]
use crate::float::Float;

/// The size of a picture, in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    pub const fn area(self) -> usize {
        // The largest picture has 2^32 pixels, one more than the 32-bit `usize` of a browser can count.
        self.width.saturating_mul(self.height)
    }

    #[cfg(feature = "internals")]
    pub fn as_vector(self) -> glam::DVec2 {
        glam::dvec2(self.width as f64, self.height as f64)
    }

    pub fn height_over_width(self) -> f64 {
        self.height as f64 / self.width as f64
    }

    /// Multiplies both sides by `factor`. Each is rounded to the nearest pixel, and is at least one.
    pub fn scaled(self, factor: f64) -> Self {
        let scale = |side: usize| ((side as f64 * factor).round() as usize).max(1);
        Self::new(scale(self.width), scale(self.height))
    }

    /// Returns the largest size of this shape that fits in `bounds`.
    pub fn fitted_in(self, bounds: Self) -> Self {
        self.scaled((bounds.width as f64 / self.width as f64).min(bounds.height as f64 / self.height as f64))
    }

    pub const fn full_region(self) -> Region {
        Region { left: 0, top: 0, width: self.width, height: self.height }
    }
}

/// A rectangle of pixels. It may reach past its picture's edges.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

    /// Returns up to `count` rows of this region, starting at its row `first`.
    pub fn rows(self, first: usize, count: usize) -> Self {
        Self { top: self.top + first as isize, height: count.min(self.height - first), ..self }
    }

    /// Returns up to `count` columns of this region, starting at its column `first`.
    pub fn columns(self, first: usize, count: usize) -> Self {
        Self { left: self.left + first as isize, width: count.min(self.width - first), ..self }
    }

    /// Returns this region with `border` more pixels on every side.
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
    /// The index that lies on `center`. It need not be an integer.
    pub middle: f64,
    /// The number of steps that make up `extent`.
    pub steps: f64,
}

impl Axis {
    /// Lays out `count` samples: at the centers of pixels or, if `on_edges`, with the first and last on the edges.
    pub fn new(center: f64, extent: f64, count: usize, on_edges: bool) -> Self {
        let steps = if on_edges { (count - 1).max(1) } else { count };
        Self { center, extent, middle: (count - 1) as f64 / 2.0, steps: steps as f64 }
    }

    /// Lays out samples from `origin` on, `spacing` apart.
    pub fn stepping(origin: f64, spacing: f64) -> Self {
        Self { center: origin, extent: spacing, middle: 0.0, steps: 1.0 }
    }

    /// Returns the coordinate of a sample. Dividing first puts edge samples exactly on the edge, so neighboring
    /// tiles agree there.
    #[inline(always)]
    pub fn at(&self, index: f64) -> f64 {
        self.center + (index - self.middle) / self.steps * self.extent
    }

    /// Returns the distance from one sample to the next.
    pub fn step(&self) -> f64 {
        self.extent / self.steps
    }
}

/// A rectangular region of a grid of samples, all at the same z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlaneGrid {
    pub axes: [Axis; 2],
    pub z: f64,
    pub region: Region,
}

/// Rises smoothly from 0 to 1 as `fraction` does. The curve is level at both ends and beyond them.
#[inline(always)]
pub fn smoothstep(fraction: f64) -> f64 {
    let t = fraction.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
