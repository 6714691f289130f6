//! One octave of each basis, written to be read. The fast kernels are tested against this, and the
//! window explains pixels with it.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::{
    Basis, Octave, WorleyOutput,
    lattice::{JITTER, Lattice},
};
use crate::hash::{mix, unit};

/// 6t^5 - 15t^4 + 10t^3: from 0 to 1, with no slope and no curvature at either end.
pub fn fade(t: f64) -> f64 {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// What one lattice corner gives to a sample. An octave's value is the sum of its corners' contributions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    /// Which corner of the cell: 0 or 1 along each axis.
    pub side: [i8; 3],
    /// Unit gradients are not hashed.
    pub hash: Option<u8>,
    /// Zero in value noise.
    pub gradient: [f64; 3],
    /// From the corner to the sample.
    pub offset: [f64; 3],
    /// The gradient's dot product with the offset or, in value noise, the corner's own value.
    pub height: f64,
    pub weight: f64,
}

impl Corner {
    pub fn contribution(&self) -> f64 {
        self.height * self.weight
    }

    /// A corner whose height is the ramp `gradient · offset`, weighted by `curve` along each axis.
    pub fn ramp(side: [i8; 3], gradient: [f64; 3], fraction: [f64; 3], curve: fn(f64) -> f64) -> Self {
        let offset = [0, 1, 2].map(|axis| fraction[axis] - f64::from(side[axis]));
        let weights = [0, 1, 2].map(|axis| match side[axis] {
            0 => 1.0 - curve(fraction[axis]),
            _ => curve(fraction[axis]),
        });
        Self { side, hash: None, gradient, offset, height: dot(gradient, offset), weight: weights.iter().product() }
    }
}

pub const CELL_SIDES: [[i8; 3]; 8] =
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]];

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Gradient and value noise: the eight corners of the cell, blended by `curve`.
pub fn cell_corners(
    basis: Basis,
    lattice: &Lattice,
    octave: &Octave,
    point: [f64; 3],
    curve: fn(f64) -> f64,
) -> [Corner; 8] {
    let place = octave.locate(point);
    let [x, y, z] = place.map(|located| located.fraction);
    CELL_SIDES.map(|side| {
        let corner = octave.corner(&place, side);
        let hash = lattice.hash(lattice.keys(corner));
        match basis {
            // This lattice is flat: z turns its gradients, and the far four corners weigh nothing.
            Basis::UnitGradient => {
                let (sin, cos) = (TAU * (lattice.angle(corner[0], corner[1]) + z)).sin_cos();
                Corner::ramp(side, [cos, sin, 0.0], [x, y, 0.0], curve)
            }
            Basis::Value => {
                let height = f64::from(hash) / 127.5 - 1.0;
                Corner { hash: Some(hash), height, ..Corner::ramp(side, [0.0; 3], [x, y, z], curve) }
            }
            _ => Corner { hash: Some(hash), ..Corner::ramp(side, lattice.gradient(hash), [x, y, z], curve) },
        }
    })
}

/// The simplex lattice of Gustavson and McEwan (2022) is two cubic lattices, each at the centers of
/// the other's cells, so it wraps wherever a cubic one does. The plane z = 0 passes midway between
/// their layers, and so shows both alike.
pub const SIMPLEX_SHIFTS: [[f64; 3]; 2] = [[0.0, 0.0, 0.25], [0.5, 0.5, 0.75]];
/// The bits that are flipped in each lattice's first key, so that the two have unrelated gradients. In the table
/// that adds 128 to the index.
pub const SIMPLEX_FLIPS: [u32; 2] = [0, 0x8067_ae85];
/// A corner's reach, squared: the height of the lattice's tetrahedra, so that only the four corners
/// of the one around a sample count.
pub const SIMPLEX_REACH: f64 = 0.5;
/// The best choice of gradients sums to 0.0320, so this keeps values within [-1, 1].
pub const SIMPLEX_GAIN: f64 = 31.0;

/// Simplex noise: each corner's ramp fades out with distance alone.
pub fn simplex_corners(lattice: &Lattice, octave: &Octave, point: [f64; 3]) -> [Corner; 16] {
    let places = SIMPLEX_SHIFTS.map(|shift| octave.shifted(shift).locate(point));
    std::array::from_fn(|number| {
        let place = places[number / 8];
        let side = CELL_SIDES[number % 8];
        let [i, j, k] = lattice.keys(octave.corner(&place, side));
        let hash = lattice.hash([i ^ SIMPLEX_FLIPS[number / 8], j, k]);
        let ramp = Corner::ramp(side, lattice.gradient(hash), place.map(|located| located.fraction), fade);
        let closeness = (SIMPLEX_REACH - dot(ramp.offset, ramp.offset)).max(0.0);
        Corner { hash: Some(hash), weight: SIMPLEX_GAIN * closeness.powi(3), ..ramp }
    })
}

/// The random point of one cell, as a sample sees it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WorleyPoint {
    /// From the point to the sample.
    pub offset: [f64; 3],
    pub distance: f64,
    /// The cell's own random value, in [-1, 1].
    pub value: f64,
}

/// The nearest and the second nearest among the points of the 27 cells around a sample.
pub fn worley_points(lattice: &Lattice, octave: &Octave, point: [f64; 3]) -> [WorleyPoint; 2] {
    let place = octave.locate(point);
    let mut points: [WorleyPoint; 27] = std::array::from_fn(|number| {
        let side = [number % 3, number / 3 % 3, number / 9].map(|step| step as i8 - 1);
        let bits = lattice.point_bits(octave.corner(&place, side));
        let offset = [0, 1, 2].map(|axis| {
            let jitter = f64::from(bits >> (10 * axis) & 1023) / 1023.0 - 0.5;
            place[axis].fraction - (f64::from(side[axis]) + 0.5 + JITTER * jitter)
        });
        WorleyPoint { offset, distance: dot(offset, offset).sqrt(), value: 2.0 * unit(mix(bits)) - 1.0 }
    });
    points.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    [points[0], points[1]]
}

/// The second nearest point is about this much farther away than the nearest.
pub const SECOND_REACH: f64 = 1.4;

/// Distances from 0 to one cell become values from -1 to 1.
pub fn worley_value(output: WorleyOutput, [nearest, second]: [WorleyPoint; 2]) -> f64 {
    let distance = match output {
        WorleyOutput::Nearest => nearest.distance,
        WorleyOutput::Second => second.distance / SECOND_REACH,
        WorleyOutput::Edges => second.distance - nearest.distance,
        WorleyOutput::Cell => return nearest.value,
    };
    2.0 * distance.min(1.0) - 1.0
}
