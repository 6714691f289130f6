//! Where a ray meets the land. It leaps over each square of cells that it clears, and looks closer at the others.

use glam::{DVec2, DVec3};

use super::HeightField;

/// How far the sides of a land that does not repeat reach below its lowest point.
pub const BASE: f64 = 0.015;

pub struct Rays<'a> {
    field: &'a HeightField,
    cells_per_width: DVec2,
    highest: f64,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f64,
    /// The axis of the land's cut side, if it is that which was hit.
    pub side: Option<usize>,
}

impl<'a> Rays<'a> {
    pub fn new(field: &'a HeightField) -> Self {
        Self { field, cells_per_width: field.cells_per_width(), highest: field.highest() }
    }

    /// The distances between which the ray can meet anything, and the side that it comes in by.
    fn span(&self, from: DVec3, way: DVec3, farthest: f64) -> (Hit, f64) {
        let mut entry = Hit { distance: 0.0, side: None };
        let mut exit = farthest;
        let low = DVec2::ZERO.extend(f64::from(self.field.lowest) - BASE);
        let high = self.field.extent.extend(self.highest + 1e-9);
        for axis in if self.field.tiles { 2..3 } else { 0..3 } {
            let [first, second] = [low, high].map(|bound| (bound[axis] - from[axis]) / way[axis]);
            if first.min(second) > entry.distance {
                entry = Hit { distance: first.min(second), side: (axis < 2).then_some(axis) };
            }
            exit = exit.min(first.max(second));
        }
        (entry, exit)
    }

    /// `way` is a unit vector. `spread` is the ray's width at a distance of 1: no cell much finer than that is looked at.
    #[inline]
    pub fn cast(&self, from: DVec3, way: DVec3, farthest: f64, spread: f64) -> Option<Hit> {
        let way = way.map(|part| if part.abs() < 1e-12 { 1e-12 } else { part });
        let (entry, exit) = self.span(from, way, farthest);
        // Far from 0, a cast to a whole number rounds down on both sides of the land.
        let offset = (1u64 << 28) as f64;
        let start = from.truncate() * self.cells_per_width;
        let pace = way.truncate() * self.cells_per_width;
        let per_cell = pace.recip();
        let ahead = [0, 1].map(|axis| i64::from(pace[axis] > 0.0));
        let nudge = 1e-3 / self.cells_per_width.max_element();
        let clearance = |distance: f64| from.z + way.z * distance - self.field.height(start + pace * distance);
        if entry.distance < exit && entry.side.is_some() && clearance(entry.distance) <= 0.0 {
            return Some(entry);
        }

        let mut distance = entry.distance;
        let mut level = if entry.distance > 0.0 { self.field.levels() } else { 2 }.min(self.field.levels());
        while distance < exit {
            let place = start + pace * (distance + nudge) + offset;
            let square = [place.x as i64 >> level, place.y as i64 >> level];
            let [across, down] = [0, 1]
                .map(|axis| ((((square[axis] + ahead[axis]) << level) as f64 - offset) - start[axis]) * per_cell[axis]);
            let leaves = across.min(down).min(exit).max(distance + nudge);
            let peak = f64::from(self.field.peak(level, square));
            if from.z + way.z * if way.z < 0.0 { leaves } else { distance } > peak {
                distance = leaves;
                level = (level + 1).min(self.field.levels());
                continue;
            }
            if way.z < 0.0 {
                distance = distance.max((peak - from.z) / way.z);
            }
            if level > 1 && f64::from(1 << level) > 2.0 * spread * distance * self.cells_per_width.x {
                level -= 1;
                continue;
            }
            for end in [distance.midpoint(leaves), leaves] {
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
