//! The space that a noise is sampled in.

use alloc::vec::Vec;

#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::hash::even_point;

/// The number of cells after which a lattice repeats, if it is hashed with a permutation table.
pub const TABLE_PERIOD: f64 = 256.0;
/// The number of cells after which a lattice repeats, if it uses no table. Its indices have 32 bits.
pub const ENDLESS_PERIOD: f64 = (1u64 << 32) as f64;

/// The surface on which a noise is sampled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Domain {
    /// A plane that moves along z as time passes.
    Plane {
        /// The length after which each axis repeats, if it does.
        periods: [Option<f64>; 3],
        /// The z of the plane, if it does not move.
        resting_z: Option<f64>,
    },
    /// A sphere about the origin.
    Sphere { radius: f64 },
}

impl Domain {
    /// An endless plane at z = 0.
    pub const FLAT: Self = Self::Plane { periods: [None; 3], resting_z: Some(0.0) };

    /// Returns the length after which the noise must repeat along an axis, if it must.
    pub(super) fn period(&self, axis: usize) -> Option<f64> {
        match self {
            Self::Plane { periods, .. } => periods[axis],
            Self::Sphere { .. } => None,
        }
    }

    /// Returns this domain in the units of a noise with `frequency` times the frequency. A plane's z is not scaled.
    pub fn scaled(self, frequency: f64) -> Self {
        match self {
            Self::Plane { periods: [x, y, z], resting_z } => {
                let [x, y] = [x, y].map(|period| Some(period? * frequency));
                Self::Plane { periods: [x, y, z], resting_z }
            }
            Self::Sphere { radius } => Self::Sphere { radius: radius * frequency },
        }
    }

    /// Returns points that cover the domain more evenly than random ones would.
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

/// Spreads points evenly over a sphere, like the seeds of a sunflower. Equal steps of height cut a sphere into equal
/// areas, and each point is turned by the golden angle from the one before.
fn sunflower(radius: f64, count: usize) -> Vec<[f64; 3]> {
    const GOLDEN_COS: f64 = -0.737_368_878_078_319_9;
    const GOLDEN_SIN: f64 = 0.675_490_294_261_523_6;
    let [mut x, mut y] = [1.0, 0.0];
    let point = |index: usize| {
        [x, y] = [GOLDEN_COS * x - GOLDEN_SIN * y, GOLDEN_SIN * x + GOLDEN_COS * y];
        let height = (2 * index + 1) as f64 / count as f64 - 1.0;
        let ring_radius = radius * (1.0 - height * height).sqrt();
        [x * ring_radius, y * ring_radius, radius * height]
    };
    (0..count).map(point).collect()
}
