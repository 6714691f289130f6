//! One octave of each basis, written to be read. The fast kernels are tested against this code, and the
//! window explains pixels with it.
//!
//! Perlin noise takes four steps:
//!
//! 1. Find the lattice cell that the sample lies in ([`Octave::locate`]).
//! 2. Hash each of the cell's eight corners, to choose a random gradient for it ([`cell_corners`]).
//! 3. Let each corner define a *ramp*: a linear function that is 0 at the corner and rises along the gradient. Its
//!    height at the sample is the dot product of the gradient and the sample's offset ([`Corner::ramp`]).
//! 4. Add up the eight heights, each weighted by how near its corner is ([`fade`]).

use alloc::vec::Vec;
use core::f64::consts::TAU;

#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::{
    Algorithm, CornerRule, NoiseSettings, Octave, WorleyOutput,
    hash::{mix, unit},
    lattice::{JITTER, Lattice},
};

/// Computes Perlin's fade curve, 6t^5 - 15t^4 + 10t^3. It rises from 0 to 1 with no slope and no curvature at either
/// end, so neighboring cells join without a crease.
pub fn fade(t: f64) -> f64 {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// Computes the derivative of [`fade`], which is 30t²(1 − t)².
pub fn fade_slope(t: f64) -> f64 {
    30.0 * (t * (1.0 - t)).powi(2)
}

/// Returns the value of one octave at a point.
pub fn octave_value(settings: &NoiseSettings, lattice: &Lattice, octave: &Octave, point: [f64; 3]) -> f64 {
    let sum = |corners: &[Corner]| corners.iter().map(Corner::contribution).sum();
    match settings.basis.traits().algorithm {
        Algorithm::Cell(rule) => sum(&cell_corners(rule, lattice, octave, point, fade)),
        Algorithm::Simplex => sum(&simplex_corners(lattice, octave, point)),
        Algorithm::Worley => {
            worley_value(settings.worley, worley_points(settings.worley, lattice, octave, point), lattice.is_sliced)
        }
    }
}

/// Returns the corners or the points that [`octave_value`] is made of.
pub fn octave_parts(settings: &NoiseSettings, lattice: &Lattice, octave: &Octave, point: [f64; 3]) -> Parts {
    match settings.basis.traits().algorithm {
        Algorithm::Cell(rule) => Parts::Corners(cell_corners(rule, lattice, octave, point, fade).into()),
        Algorithm::Simplex => Parts::Corners(simplex_corners(lattice, octave, point).into()),
        Algorithm::Worley => Parts::Points(worley_points(settings.worley, lattice, octave, point)),
    }
}

/// What one octave's value is made of.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Parts {
    /// The corners whose contributions add up to the value.
    Corners(Vec<Corner>),
    /// The nearest and the second nearest point of Worley noise.
    Points([WorleyPoint; 2]),
}

/// What one lattice corner gives to a sample. An octave's value is the sum of its corners' contributions.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Corner {
    /// Which corner of the cell this is: 0 or 1 along each axis.
    pub side: [i8; 3],
    /// The hash that chose the gradient or the value. None for unit gradients, which are not hashed.
    pub hash: Option<u8>,
    /// The direction in which the corner's ramp rises. It is zero in value noise.
    pub gradient: [f64; 3],
    /// The vector from the corner to the sample, in cells.
    pub offset: [f64; 3],
    /// The gradient's dot product with the offset or, in value noise, the corner's own value.
    pub height: f64,
    /// How much the height counts. The weight falls to 0 as the sample moves away from the corner.
    pub weight: f64,
}

impl Corner {
    pub fn contribution(&self) -> f64 {
        self.height * self.weight
    }

    /// Builds a corner whose height is the ramp `gradient · offset`, weighted by `curve` along each axis.
    /// `fraction` is the sample's position within the cell.
    pub fn ramp(side: [i8; 3], gradient: [f64; 3], fraction: [f64; 3], curve: fn(f64) -> f64) -> Self {
        let offset = [0, 1, 2].map(|axis| fraction[axis] - f64::from(side[axis]));
        let weights = [0, 1, 2].map(|axis| match side[axis] {
            0 => 1.0 - curve(fraction[axis]),
            _ => curve(fraction[axis]),
        });
        Self { side, hash: None, gradient, offset, height: dot(gradient, offset), weight: weights.iter().product() }
    }
}

/// The eight corners of a cell, as steps along x, y and z from its lowest corner.
pub const CELL_SIDES: [[i8; 3]; 8] =
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]];

pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Returns the eight corners of the cell around a point, weighted by `curve`. The sum of their contributions is
/// Perlin noise, or value noise if the rule says so.
pub fn cell_corners(
    rule: CornerRule,
    lattice: &Lattice,
    octave: &Octave,
    point: [f64; 3],
    curve: fn(f64) -> f64,
) -> [Corner; 8] {
    let position = octave.locate(point);
    let [x, y, z] = position.map(|located| located.fraction);
    CELL_SIDES.map(|side| {
        let corner = octave.corner(&position, side);
        let hash = lattice.hash(lattice.keys(corner));
        match rule {
            // This lattice is two-dimensional: z rotates its gradients, and the far four corners have no weight.
            CornerRule::UnitGradient => {
                let (sin, cos) = (TAU * (lattice.angle(corner[0], corner[1]) + z)).sin_cos();
                Corner::ramp(side, [cos, sin, 0.0], [x, y, 0.0], curve)
            }
            // Value noise has no ramps. The hash itself, scaled to [-1, 1], is the corner's height.
            CornerRule::Value => {
                let height = f64::from(hash) / 127.5 - 1.0;
                Corner { hash: Some(hash), height, ..Corner::ramp(side, [0.0; 3], [x, y, z], curve) }
            }
            CornerRule::Gradient => {
                Corner { hash: Some(hash), ..Corner::ramp(side, lattice.gradient(hash), [x, y, z], curve) }
            }
        }
    })
}

/// The shifts, in cells, of the two cubic lattices that make up the simplex lattice of Gustavson and McEwan (2022).
///
/// Each has its corners at the centers of the other's cells, so the simplex lattice wraps wherever a cubic one does.
/// The plane z = 0 passes midway between their layers, and so shows both alike.
pub const SIMPLEX_SHIFTS: [[f64; 3]; 2] = [[0.0, 0.0, 0.25], [0.5, 0.5, 0.75]];
/// The bits that are flipped in each cubic lattice's x key, so that the two have unrelated gradients. With the table,
/// this adds 128 to the index.
pub const SIMPLEX_FLIPS: [u32; 2] = [0, 0x8067_ae85];
/// The square of the distance at which a corner's weight reaches 0. That distance is the height of the lattice's
/// tetrahedra, so only the four corners of the tetrahedron around a sample count.
pub const SIMPLEX_REACH: f64 = 0.5;
/// The factor that scales simplex noise to [-1, 1]. Without it, the best choice of gradients sums to 0.0320.
pub const SIMPLEX_GAIN: f64 = 31.0;

/// Returns the corners of simplex noise: eight from each of its two cubic lattices. A corner has a ramp, as in Perlin
/// noise, but its weight depends only on its distance from the sample.
pub fn simplex_corners(lattice: &Lattice, octave: &Octave, point: [f64; 3]) -> [Corner; 16] {
    let positions = SIMPLEX_SHIFTS.map(|shift| octave.shifted(shift).locate(point));
    core::array::from_fn(|number| {
        let position = positions[number / 8];
        let side = CELL_SIDES[number % 8];
        let [i, j, k] = lattice.keys(octave.corner(&position, side));
        let hash = lattice.hash([i ^ SIMPLEX_FLIPS[number / 8], j, k]);
        let ramp = Corner::ramp(side, lattice.gradient(hash), position.map(|located| located.fraction), fade);
        let closeness = (SIMPLEX_REACH - dot(ramp.offset, ramp.offset)).max(0.0);
        Corner { hash: Some(hash), weight: SIMPLEX_GAIN * closeness.powi(3), ..ramp }
    })
}

/// The random point in one cell of Worley noise, as seen from a sample.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WorleyPoint {
    /// The vector from the point to the sample, in cells.
    pub offset: [f64; 3],
    pub distance: f64,
    /// The cell's own random value, in [-1, 1].
    pub value: f64,
}

/// Returns the nearest and the second nearest of the points in the 27 cells around a sample. For the border, the second
/// is instead the point that lies across the nearest border.
pub fn worley_points(output: WorleyOutput, lattice: &Lattice, octave: &Octave, point: [f64; 3]) -> [WorleyPoint; 2] {
    let position = octave.locate(point);
    let mut points: [WorleyPoint; 27] = core::array::from_fn(|number| {
        let side = [number % 3, number / 3 % 3, number / 9].map(|step| step as i8 - 1);
        let bits = lattice.point_bits(octave.corner(&position, side));
        let offset = [0, 1, 2].map(|axis| {
            // Ten of the random bits move the point away from the center of its cell along this axis.
            let jitter = f64::from(bits >> (10 * axis) & 1023) / 1023.0 - 0.5;
            position[axis].fraction - (f64::from(side[axis]) + 0.5 + JITTER * jitter)
        });
        WorleyPoint { offset, distance: dot(offset, offset).sqrt(), value: 2.0 * unit(mix(bits)) - 1.0 }
    });
    points.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let [nearest, others @ ..] = &mut points;
    if output == WorleyOutput::Border {
        let distance = |other: &WorleyPoint| border_distance([*nearest, *other], lattice.is_sliced).0;
        others.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    }
    [points[0], points[1]]
}

/// The distance between two points below which they count as having no border.
pub const MIN_BORDER_GAP: f64 = 1e-4;

/// Returns the distance from a sample to the plane that lies midway between two points, and that distance's gradient.
///
/// A plane that cuts a slice at a slant would give a wide crack. So if the noise `is_sliced`, the distance is measured
/// within the slice.
pub fn border_distance([nearest, other]: [WorleyPoint; 2], is_sliced: bool) -> (f64, [f64; 3]) {
    let apart @ [x, y, z] = [0, 1, 2].map(|axis| other.offset[axis] - nearest.offset[axis]);
    let gap = (x * x + y * y + if is_sliced { 0.0 } else { z * z }).sqrt();
    if gap <= MIN_BORDER_GAP {
        return (f64::MAX, [0.0; 3]);
    }
    ((other.distance.powi(2) - nearest.distance.powi(2)) / (2.0 * gap), apart.map(|part| part / gap))
}

/// Roughly how many times farther away the second nearest point is than the nearest.
pub const SECOND_REACH: f64 = 1.4;

/// Returns the value of Worley noise, given the two nearest points. Distances from 0 to one cell become values from
/// -1 to 1.
pub fn worley_value(output: WorleyOutput, [nearest, second]: [WorleyPoint; 2], is_sliced: bool) -> f64 {
    let distance = match output {
        WorleyOutput::Nearest => nearest.distance,
        WorleyOutput::Second => second.distance / SECOND_REACH,
        WorleyOutput::Edges => second.distance - nearest.distance,
        WorleyOutput::Border => 2.0 * border_distance([nearest, second], is_sliced).0,
        WorleyOutput::Cell => return nearest.value,
    };
    2.0 * distance.min(1.0) - 1.0
}
