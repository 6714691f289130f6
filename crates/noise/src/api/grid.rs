//! The evenly spaced points that a grid fill samples.

use super::{in_3d, is_valid};
use crate::{
    geometry::{Axis, Size},
    grid::Volume,
};

/// Evenly spaced points in `D` dimensions, which are 2 or 3. In memory x runs fastest, then y, and then z.
///
/// ```
/// let grid = noisefield_noise::Grid::new([10.0, 20.0], [0.5, 0.25], [4, 3]);
/// assert_eq!(grid.len(), 12);
/// assert_eq!(grid.point([1, 2]), [10.5, 20.5]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid<const D: usize = 3> {
    origin: [f64; D],
    spacing: [f64; D],
    size: [usize; D],
}

impl<const D: usize> Grid<D> {
    /// Lays out `size` points along each axis. The first is at `origin`. A spacing may be 0 or negative.
    #[must_use]
    pub const fn new(origin: [f64; D], spacing: [f64; D], size: [usize; D]) -> Self {
        Self { origin, spacing, size }
    }

    /// Returns the number of points along each axis.
    #[must_use]
    pub const fn size(&self) -> [usize; D] {
        self.size
    }

    /// Returns the number of points, or `usize::MAX` if there are more.
    #[must_use]
    pub fn len(&self) -> usize {
        self.size.into_iter().fold(1, usize::saturating_mul)
    }

    /// Returns whether the size is 0 along some axis.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the point with these indices: `origin + index * spacing`.
    #[must_use]
    pub fn point(&self, indices: [usize; D]) -> [f64; D] {
        core::array::from_fn(|axis| self.origin[axis] + indices[axis] as f64 * self.spacing[axis])
    }

    /// Returns this grid in three dimensions. A flat one becomes the slice at `z`.
    #[doc(hidden)]
    #[must_use]
    pub fn in_3d(&self, z: f64) -> Grid {
        Grid::new(in_3d(self.origin, z), in_3d(self.spacing, 0.0), in_3d(self.size, 1))
    }
}

impl Grid {
    /// Returns the grid's slices, or `None` if it has no point, or any that is not valid.
    #[doc(hidden)]
    #[must_use]
    pub fn volume(&self) -> Option<Volume> {
        let Self { origin, spacing, size: [width, height, slices] } = *self;
        let last = self.point(self.size.map(|count| count.saturating_sub(1)));
        let axes = [0, 1, 2].map(|axis| Axis::stepping(origin[axis], spacing[axis]));
        let volume = Volume { axes, region: Size::new(width, height).full_region(), slices, stride: width };
        (!self.is_empty() && [origin, spacing, last].into_iter().all(is_valid)).then_some(volume)
    }
}
