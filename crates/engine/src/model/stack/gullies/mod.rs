//! Gullies: a noise that looks like erosion. Each point is worked out alone, from the slope of the land beneath it.
//!
//! The idea is from Clay John (2018), Felix Westin (2023) and Rune Skovbo Johansen (2026). Each octave lays stripes that
//! run down the slope. The sides of those stripes are slopes too, so the next octave's stripes branch off them.
//!
//! [`Gullies::carve`] is the definition, and [`kernel`] computes the same values fast.

mod kernel;
#[cfg(test)]
mod tests;

use glam::{DVec2, DVec3, dvec3};
use serde::{Deserialize, Serialize};

use super::LayerId;
use crate::{
    base::{
        geometry::smoothstep,
        hash::{MULTIPLIERS, QUICK_STEPS, hash, mix, unit},
    },
    values::param::{Rule, range, table},
};

/// The distance at which the land is probed for its slope, as a share of the gullies' size.
pub const PROBE_DISTANCE: f64 = 0.25;
/// The slope, in value per noise unit, from which gullies have their full depth.
const FULL_SLOPE: f64 = 0.5;
/// The number of stripes in a cell.
const STRIPES_PER_CELL: f64 = 0.8;
/// The height of a stripe, as a share of that of a peak.
const STRIPE_HEIGHT: f64 = 0.6;
/// The steepness of a stripe's sides, as a share of that of the slope which it lies on. It turns the next stripes.
const BRANCHING: f64 = 0.7;
/// The shift of each octave's cells against those of the octave before.
const CELL_SHIFT: f64 = 0.37;
/// The most cells that a tile can have. The finest octave's cells still fit in 32 bits.
const MAX_TILE_CELLS: f64 = 1e6;

table! {
    /// The look of a layer of gullies.
    GulliesSettings {
        "size" => size: f64 = 0.3, Rule::Real(range(0.001, 1000.0).slider(0.03, 2.0).logarithmic()),
            "Gully size", "About how far apart the largest gullies are, in noise units.";
        "depth" => depth: f64 = 0.12, Rule::Real(range(0.0, 4.0).slider(0.0, 0.4)),
            "Gully depth", "How deep the largest gullies are, as a share of their size.";
        "octaves" => octaves: usize = 5, Rule::Integer(range(1.0, 10.0)),
            "Gully octaves", "How many times the gullies branch. Each octave is half as large as the one before.";
        "detail" => detail: f64 = 0.48, Rule::Real(range(0.0, 1.0).slider(0.3, 0.7)),
            "Gully detail", "How deep each octave of gullies is, as a share of the one before.";
        "ridges" => ridges: f64 = 0.1, Rule::Real(range(0.0, 2.0).slider(0.0, 1.0)),
            "Round ridges", "How round the ridges between the gullies are. 0 is sharp.";
        "creases" => creases: f64 = 0.0, Rule::Real(range(0.0, 2.0).slider(0.0, 1.0)),
            "Round creases", "How round the floors of the gullies are. 0 is sharp.";
    }
    keys gullies_keys: Key in "gullies.";
}

/// Everything that a layer of gullies is built from.
#[derive(Debug, Clone, PartialEq)]
pub struct GulliesPlan {
    pub settings: GulliesSettings,
    /// The layer whose sum is carved.
    pub below: LayerId,
    pub seed: u32,
    pub is_sphere: bool,
    /// The distances after which the gullies repeat along x and y, if they tile.
    pub tile: Option<DVec2>,
    /// The velocity of the land, in noise units a second.
    pub drift: DVec2,
}

impl GulliesPlan {
    /// Returns the directions in which the land is probed: the corners of a triangle, or of a tetrahedron.
    pub fn probes(&self) -> &'static [DVec3] {
        const SINE: f64 = 0.866_025_403_784_438_6;
        const PART: f64 = 0.577_350_269_189_625_8;
        const TRIANGLE: [DVec3; 3] = [DVec3::X, dvec3(-0.5, SINE, 0.0), dvec3(-0.5, -SINE, 0.0)];
        const TETRAHEDRON: [DVec3; 4] =
            [dvec3(PART, PART, PART), dvec3(PART, -PART, -PART), dvec3(-PART, PART, -PART), dvec3(-PART, -PART, PART)];
        if self.is_sphere { &TETRAHEDRON } else { &TRIANGLE }
    }

    /// Returns the offsets from a point at which the land is read: none, and then one for each probe.
    pub fn offsets(&self) -> impl Iterator<Item = DVec3> {
        [DVec3::ZERO].iter().chain(self.probes()).map(|probe| probe * PROBE_DISTANCE * self.settings.size)
    }

    /// Returns the number of the largest cells in a tile along x and y, or 0 if the gullies don't tile.
    pub fn tile_cells(&self) -> DVec2 {
        let cells = |tile: DVec2| (tile / self.settings.size).round().clamp(DVec2::ONE, DVec2::splat(MAX_TILE_CELLS));
        self.tile.map_or(DVec2::ZERO, cells)
    }

    /// Returns the number of the largest cells in one noise unit, along each axis.
    pub fn frequency(&self) -> DVec3 {
        let frequency = 1.0 / self.settings.size;
        self.tile.map_or(DVec2::splat(frequency), |tile| self.tile_cells() / tile).extend(frequency)
    }

    fn axes(&self) -> usize {
        if self.is_sphere { 3 } else { 2 }
    }

    /// Returns what is added to the key of a cell's index along each axis.
    fn salts(&self, octave: usize) -> [u32; 3] {
        [0, 1, 2].map(|axis| mix(hash([self.seed, octave as u32]).wrapping_add(axis)))
    }
}

/// A layer of gullies at one moment.
#[derive(Debug, Clone)]
pub struct Gullies {
    pub plan: GulliesPlan,
    /// The distance by which the land has drifted.
    shift: DVec3,
}

/// The steps by which gullies get their value at one point.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GulliesTrace {
    /// The steepness of the land beneath, in value per noise unit.
    pub slope: f64,
    pub octaves: Vec<GullyOctave>,
}

/// One octave of gullies at one point.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct GullyOctave {
    /// The stripes' value, from -1 in a crease to 1 on a ridge.
    pub stripe: f64,
    /// How much the stripes show, from 0 to 1.
    pub mask: f64,
    /// The amount by which the octave changes the height.
    pub change: f64,
}

impl Gullies {
    pub fn new(plan: &GulliesPlan) -> Self {
        Self { plan: plan.clone(), shift: DVec3::ZERO }
    }

    pub fn later(&self, seconds: f64) -> Self {
        Self { plan: self.plan.clone(), shift: self.shift + (self.plan.drift * seconds).extend(0.0) }
    }

    /// Returns the amount by which the gullies change the `land`'s height at a point.
    pub fn sample(&self, point: DVec3, land: impl Fn(DVec3) -> f64) -> f64 {
        self.carve(point, land).octaves.iter().map(|octave| octave.change).sum()
    }

    /// Works out each octave at a point.
    pub fn carve(&self, point: DVec3, land: impl Fn(DVec3) -> f64) -> GulliesTrace {
        let GulliesSettings { size, depth, octaves, detail, .. } = self.plan.settings;
        let heights: Vec<f64> = self.plan.offsets().map(|offset| land(point + offset)).collect();
        let rises = || heights[1..].iter().map(|height| height - heights[0]).zip(self.plan.probes());
        let per_distance = self.plan.axes() as f64 / (rises().len() as f64 * PROBE_DISTANCE * size);
        let up = if self.plan.is_sphere { point / point.length().max(1e-12) } else { DVec3::Z };
        let gradient = rises().map(|(rise, probe)| rise * probe).sum::<DVec3>() * per_distance;
        let mut uphill = gradient - up * up.dot(gradient);
        let slope = uphill.length();

        // Level ground has no direction for stripes. A top is raised there instead, and a dip is lowered.
        let bulge = -rises().map(|(rise, _)| rise).sum::<f64>() * per_distance * 2.0 / PROBE_DISTANCE;
        let mut height = bulge / (1.0 + bulge * bulge).sqrt();
        let mut mask = self.opening(slope / FULL_SLOPE, height);
        uphill /= slope.max(1e-12);

        let mut trace = GulliesTrace { slope, octaves: Vec::with_capacity(octaves) };
        let mut position = (point - self.shift) * self.plan.frequency();
        let mut amplitude = depth * size;
        for octave in 0..octaves {
            let across = up.cross(uphill) / uphill.length().max(1e-12);
            let DVec2 { x: stripe, y: side } = self.stripes(octave, position, across);
            height += (STRIPE_HEIGHT * stripe - height) * mask;
            trace.octaves.push(GullyOctave { stripe, mask, change: amplitude * height });
            uphill -= BRANCHING.copysign(side) * across;
            // Finer stripes fade out on ridges and in creases, where their direction flips.
            mask *= (1.5 - 0.5 * mask) * self.opening(1.25 * side.abs(), stripe);
            position = 2.0 * position + CELL_SHIFT;
            amplitude *= detail;
        }
        trace
    }

    /// Returns a mask that is 0 on level ground and 1 from a `steepness` of 1. It opens more gently where the ground
    /// is to be round. `height` tells a ridge from a crease.
    fn opening(&self, steepness: f64, height: f64) -> f64 {
        let GulliesSettings { ridges, creases, .. } = self.plan.settings;
        let roundness = creases + (ridges - creases) * (height + 0.5).clamp(0.0, 1.0);
        let opened = (steepness.hypot(roundness) - roundness).min(1.0);
        opened * (2.0 - opened)
    }

    /// Returns the height of one octave's stripes, and how steeply they fall along `across`. Both are from -1 to 1.
    ///
    /// Stripes that turn with the land would be squeezed far from the point that they turn about. So each corner of a
    /// cell has stripes of its own, with a random phase, and those are blended.
    fn stripes(&self, octave: usize, position: DVec3, across: DVec3) -> DVec2 {
        let periods = (self.plan.tile_cells() * f64::from(1 << octave)).extend(0.0);
        let salts = self.plan.salts(octave);
        let mut sum = DVec2::ZERO;
        for corner in 0..1 << self.plan.axes() {
            let (mut keys, mut weight, mut phase) = (0, 1.0, 0.0);
            for axis in 0..self.plan.axes() {
                let index = position[axis].floor() + f64::from(corner >> axis & 1);
                let offset = position[axis] - index;
                let index = if periods[axis] > 0.0 { index.rem_euclid(periods[axis]) } else { index };
                keys ^= (index as i64 as u32).wrapping_mul(QUICK_STEPS[axis]).wrapping_add(salts[axis]);
                weight *= smoothstep(1.0 - offset.abs());
                phase += STRIPES_PER_CELL * offset * across[axis];
            }
            phase += unit(keys.wrapping_mul(MULTIPLIERS[0]));
            // These two curves are close to the phase's cosine and sine, and are much quicker.
            let turns = phase - phase.round();
            sum += weight * DVec2::new(1.0 - 2.0 * smoothstep(2.0 * turns.abs()), turns * (8.0 - 16.0 * turns.abs()));
        }
        // Stripes of different phases weaken each other. That is undone, except where they nearly cancel.
        sum / sum.length().max(0.5)
    }
}
