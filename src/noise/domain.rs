//! The space that a noise is sampled in.

use glam::DVec2;

use crate::hash::even_point;

/// Every table repeats after this many cells.
pub const TABLE_PERIOD: f64 = 256.0;
/// Whole indices are words of 32 bits.
pub const ENDLESS_PERIOD: f64 = (1u64 << 32) as f64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Domain {
    /// A plane that moves along z as time passes.
    Plane {
        /// The length after which each axis repeats, if it does.
        periods: [Option<f64>; 3],
        /// Where the plane rests, if it does not move.
        resting_z: Option<f64>,
    },
    /// A sphere about the origin.
    Sphere { radius: f64 },
}

impl Domain {
    /// An endless plane at z = 0.
    pub const FLAT: Self = Self::Plane { periods: [None; 3], resting_z: Some(0.0) };

    pub(super) fn period(&self, axis: usize) -> Option<f64> {
        match self {
            Self::Plane { periods, .. } => periods[axis],
            Self::Sphere { .. } => None,
        }
    }

    /// As a noise of this many times the frequency sees it.
    pub fn scaled(self, frequency: f64) -> Self {
        match self {
            Self::Plane { periods: [x, y, z], resting_z } => {
                let [x, y] = [x, y].map(|period| Some(period? * frequency));
                Self::Plane { periods: [x, y, z], resting_z }
            }
            Self::Sphere { radius } => Self::Sphere { radius: radius * frequency },
        }
    }

    /// Points that cover it more evenly than random ones would.
    pub fn even_points(&self, count: usize) -> Vec<[f64; 3]> {
        match *self {
            Self::Plane { periods, resting_z } => {
                let point = |index| {
                    let unit = even_point(index);
                    let [x, y, z] = [0, 1, 2].map(|axis| unit[axis] * periods[axis].unwrap_or(TABLE_PERIOD));
                    [x, y, resting_z.unwrap_or(z)]
                };
                (0..count).map(point).collect()
            }
            Self::Sphere { radius } => sunflower(radius, count),
        }
    }
}

/// Equal steps of height cut a sphere into equal areas, and each point lies one golden angle round
/// from the last.
fn sunflower(radius: f64, count: usize) -> Vec<[f64; 3]> {
    const GOLDEN_TURN: DVec2 = DVec2::new(-0.737_368_878_078_319_9, 0.675_490_294_261_523_6);
    let mut direction = DVec2::X;
    let point = |index: usize| {
        direction = GOLDEN_TURN.rotate(direction);
        let height = (2 * index + 1) as f64 / count as f64 - 1.0;
        let ring = radius * (1.0 - height * height).sqrt();
        (direction * ring).extend(radius * height).to_array()
    };
    (0..count).map(point).collect()
}
