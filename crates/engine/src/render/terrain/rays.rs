//! Finds where a ray meets the land. A ray skips each square of cells that it passes above, and descends into the
//! smaller squares of the others. All distances are in widths of the land.

use glam::{DVec2, DVec3};

use super::HeightField;

/// The depth to which the sides of a land that does not repeat reach below its lowest point.
pub const BASE_DEPTH: f64 = 0.015;

/// A caster of rays over one height field.
pub struct Rays<'a> {
    field: &'a HeightField,
    cells_per_width: DVec2,
    highest: f64,
}

/// The point at which a ray meets the land.
#[derive(Clone, Copy)]
pub struct Hit {
    /// The distance along the ray.
    pub distance: f64,
    /// The axis, x or y, that the land's cut side faces, if the ray hit such a side.
    pub side: Option<usize>,
}

impl<'a> Rays<'a> {
    pub fn new(field: &'a HeightField) -> Self {
        Self { field, cells_per_width: field.cells_per_width(), highest: field.highest() }
    }

    /// Clips a ray to the land's bounding box. Returns where it enters the box, and the distance at which it leaves.
    fn span(&self, origin: DVec3, direction: DVec3, farthest: f64) -> (Hit, f64) {
        let mut entry = Hit { distance: 0.0, side: None };
        let mut exit = farthest;
        let low = DVec2::ZERO.extend(f64::from(self.field.lowest) - BASE_DEPTH);
        let high = self.field.extent.extend(self.highest + 1e-9);
        for axis in if self.field.tiles { 2..3 } else { 0..3 } {
            let [first, second] = [low, high].map(|bound| (bound[axis] - origin[axis]) / direction[axis]);
            if first.min(second) > entry.distance {
                entry = Hit { distance: first.min(second), side: (axis < 2).then_some(axis) };
            }
            exit = exit.min(first.max(second));
        }
        (entry, exit)
    }

    /// Returns the first hit within the distance `farthest`, if there is one.
    ///
    /// `direction` is a unit vector. `spread` is the ray's width at a distance of 1. Squares that are much smaller than
    /// the ray's width are not examined.
    #[inline]
    pub fn cast(&self, origin: DVec3, direction: DVec3, farthest: f64, spread: f64) -> Option<Hit> {
        let direction = direction.map(|component| if component.abs() < 1e-12 { 1e-12 } else { component });
        let (entry, exit) = self.span(origin, direction, farthest);
        // This offset makes positions positive on both sides of the land, so that a cast to an integer rounds down.
        let offset = (1u64 << 28) as f64;
        let start = origin.truncate() * self.cells_per_width;
        let cells_per_distance = direction.truncate() * self.cells_per_width;
        let distance_per_cell = cells_per_distance.recip();
        let ahead = [0, 1].map(|axis| i64::from(cells_per_distance[axis] > 0.0));
        let nudge = 1e-3 / self.cells_per_width.max_element();
        let clearance = |distance: f64| {
            origin.z + direction.z * distance - self.field.height(start + cells_per_distance * distance)
        };
        if entry.distance < exit && entry.side.is_some() && clearance(entry.distance) <= 0.0 {
            return Some(entry);
        }

        let mut distance = entry.distance;
        let mut level = if entry.distance > 0.0 { self.field.levels() } else { 2 }.min(self.field.levels());
        while distance < exit {
            let position = start + cells_per_distance * (distance + nudge) + offset;
            let square = [position.x as i64 >> level, position.y as i64 >> level];
            let [exit_x, exit_y] = [0, 1].map(|axis| {
                let edge = ((square[axis] + ahead[axis]) << level) as f64 - offset;
                (edge - start[axis]) * distance_per_cell[axis]
            });
            let square_exit = exit_x.min(exit_y).min(exit).max(distance + nudge);
            let peak = f64::from(self.field.peak(level, square));
            let distance_of_lowest = if direction.z < 0.0 { square_exit } else { distance };
            if origin.z + direction.z * distance_of_lowest > peak {
                // The ray passes above this square, so it moves on and tries a larger one.
                distance = square_exit;
                level = (level + 1).min(self.field.levels());
                continue;
            }
            if direction.z < 0.0 {
                distance = distance.max((peak - origin.z) / direction.z);
            }
            if level > 1 && f64::from(1 << level) > 2.0 * spread * distance * self.cells_per_width.x {
                level -= 1;
                continue;
            }
            // The square is small enough. Look for a crossing in each half of the ray's path over it.
            for end in [distance.midpoint(square_exit), square_exit] {
                let below = clearance(end);
                if below <= 0.0 {
                    let above = clearance(distance).max(1e-12);
                    return Some(Hit { distance: distance + (end - distance) * above / (above - below), side: None });
                }
                distance = end;
            }
        }
        None
    }
}
