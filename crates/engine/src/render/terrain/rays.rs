//! Finds where a ray meets the land. A ray skips each square of cells that it passes above, and descends into the
//! smaller squares of the others. All distances are in widths of the land.
//!
//! `Rays::cast` is the plain version of that march. [`super::ray_batch`] has the fast one.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::HeightField;

/// The depth to which the sides of a land that does not repeat reach below its lowest point.
pub const BASE_DEPTH: f64 = 0.015;
/// An offset in cells that makes positions positive on both sides of the land.
pub const OFFSET: f64 = (1u64 << 28) as f64;

/// A caster of rays over one height field.
pub struct Rays<'a> {
    pub field: &'a HeightField,
    pub cells_per_width: DVec2,
    highest: f64,
    /// A small distance that takes a ray over the edge of a square.
    pub nudge: f64,
}

/// A ray that ends at the distance `farthest`. Its direction is a unit vector.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
    pub farthest: f64,
}

/// The point at which a ray meets the land.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// The distance along the ray.
    pub distance: f64,
    /// The axis, x or y, that the land's cut side faces, if the ray hit such a side.
    pub side: Option<usize>,
}

/// A ray within the land's bounding box. Along x and y, its start and its velocity are in cells.
#[derive(Clone, Copy, Default)]
pub struct Course {
    pub start: DVec3,
    /// The change in position over a distance of 1.
    pub velocity: DVec3,
    /// The distance at which the ray enters the box.
    pub entry: f64,
    /// The distance at which the ray leaves the box, or ends.
    pub exit: f64,
    /// The level of the pyramid at which the march begins.
    pub first_level: usize,
}

impl<'a> Rays<'a> {
    pub fn new(field: &'a HeightField) -> Self {
        let cells_per_width = field.cells_per_width();
        Self { field, cells_per_width, highest: field.highest(), nudge: 1e-3 / cells_per_width.max_element() }
    }

    /// Clips a ray to the land's bounding box. Breaks with the result if the ray misses the box or hits a cut side.
    #[inline(always)]
    pub fn enter(&self, &Ray { origin, direction, farthest }: &Ray) -> ControlFlow<Option<Hit>, Course> {
        let direction = direction.map(|component| if component.abs() < 1e-12 { 1e-12 } else { component });
        let mut entry = Hit { distance: 0.0, side: None };
        let mut exit = farthest;
        let low = DVec2::ZERO.extend(f64::from(self.field.lowest) - BASE_DEPTH);
        let high = self.field.extent.extend(self.highest + 1e-9);
        for axis in if self.field.tiles { 2..3 } else { 0..3 } {
            let first = (low[axis] - origin[axis]) / direction[axis];
            let second = (high[axis] - origin[axis]) / direction[axis];
            if first.min(second) > entry.distance {
                entry = Hit { distance: first.min(second), side: (axis < 2).then_some(axis) };
            }
            exit = exit.min(first.max(second));
        }
        if entry.distance >= exit {
            return ControlFlow::Break(None);
        }
        let cells_per_width = self.cells_per_width.extend(1.0);
        let course = Course {
            start: origin * cells_per_width,
            velocity: direction * cells_per_width,
            entry: entry.distance,
            exit,
            first_level: if entry.distance > 0.0 { self.field.levels() } else { 2 },
        };
        if entry.side.is_some() && self.clearance(&course, entry.distance) <= 0.0 {
            return ControlFlow::Break(Some(entry));
        }
        ControlFlow::Continue(course)
    }

    /// Returns a ray's height above the land.
    #[inline(always)]
    fn clearance(&self, course: &Course, distance: f64) -> f64 {
        let position = course.start + course.velocity * distance;
        position.z - self.field.height(position.truncate())
    }

    /// Looks for a crossing of the land in each half of a ray's path between two distances.
    #[inline(always)]
    pub fn crossing(&self, course: &Course, mut near: f64, far: f64) -> Option<Hit> {
        for end in [near.midpoint(far), far] {
            let below = self.clearance(course, end);
            if below <= 0.0 {
                let above = self.clearance(course, near).max(1e-12);
                return Some(Hit { distance: near + (end - near) * above / (above - below), side: None });
            }
            near = end;
        }
        None
    }

    /// Returns a ray's first hit, if it has one.
    ///
    /// `spread` is the ray's width at a distance of 1. Squares that are much smaller than its width are not examined.
    #[cfg(test)]
    pub fn cast(&self, ray: &Ray, spread: f64) -> Option<Hit> {
        let course = match self.enter(ray) {
            ControlFlow::Break(outcome) => return outcome,
            ControlFlow::Continue(course) => course,
        };
        let Course { start, velocity, entry: mut distance, exit, first_level: mut level } = course;
        while distance < exit {
            let position = start + velocity * (distance + self.nudge) + OFFSET;
            let square = [position.x as usize >> level, position.y as usize >> level];
            let [exit_x, exit_y] = [0, 1].map(|axis| {
                let edge = ((square[axis] + usize::from(velocity[axis] > 0.0)) << level) as f64 - OFFSET;
                (edge - start[axis]) * velocity[axis].recip()
            });
            let square_exit = exit_x.min(exit_y).min(exit).max(distance + self.nudge);
            let [columns, rows] = self.field.cells.map(|cells| cells >> level);
            let peak = f64::from(self.field.peaks[columns * rows + square[1] % rows * columns + square[0] % columns]);
            let distance_of_lowest = if velocity.z < 0.0 { square_exit } else { distance };
            if start.z + velocity.z * distance_of_lowest > peak {
                // The ray passes above this square, so it moves on and tries a larger one.
                distance = square_exit;
                level = (level + 1).min(self.field.levels());
                continue;
            }
            if velocity.z < 0.0 {
                distance = distance.max((peak - start.z) / velocity.z);
            }
            if level > 1 && f64::from(1 << level) > 2.0 * spread * distance * self.cells_per_width.x {
                level -= 1;
                continue;
            }
            // The square is small enough to look at the land itself.
            if let Some(hit) = self.crossing(&course, distance, square_exit) {
                return Some(hit);
            }
            distance = square_exit;
        }
        None
    }
}
