//! Drift, and loops that close with no blending.
//!
//! Over one loop an octave drifts a whole number of cells, and z advances by its period. The lattice is twisted
//! to match: each time that z comes round, it is slid by those cells.

use glam::DVec2;

use super::{Basis, Noise, Octave, Scale, plain::SIMPLEX_SHIFTS};

/// No Perlin noise is higher, and so no warp pushes farther than this many times its strength.
const HIGHEST_WARP: f64 = 1.04;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Motion {
    /// In noise units a second.
    pub drift: DVec2,
    pub cycle: Option<Cycle>,
}

/// A loop, which the lattice's own z goes round.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cycle {
    pub seconds: f64,
    /// The z at which it starts, and how fast the z that is asked for changes.
    pub start: f64,
    pub rate: f64,
}

impl Motion {
    /// Sets it moving along x or y. Gives the whole cells that it drifts in one loop.
    pub(super) fn drift_along(&self, axis: usize, scale: &mut Scale) -> f64 {
        let speed = self.drift[axis] * scale.frequency;
        let cells = self.cycle.map_or(0.0, |cycle| (speed * cycle.seconds).round());
        scale.velocity = -self.cycle.map_or(speed, |cycle| cells / cycle.seconds);
        cells
    }
}

impl Noise {
    /// It is the same at 0 seconds, and [`Self::later`] then moves it.
    pub fn moving(mut self, motion: &Motion) -> Self {
        self.warp_noises = self.warp_noises.into_iter().map(|noise| noise.moving(motion)).collect();
        self.shaping.set_moving(motion);
        self.has_whole_indices |= motion.cycle.is_some();
        self.octaves = self.octaves.iter().map(|&octave| self.set_moving(octave, motion)).collect();
        self
    }

    fn set_moving(&self, mut octave: Octave, motion: &Motion) -> Octave {
        let drifted = [0, 1].map(|axis| motion.drift_along(axis, &mut octave.scales[axis]));
        let Some(Cycle { seconds, start, rate }) = motion.cycle else { return octave };

        // The period holds every layer that the first picture reads, and so the loop leaves that picture as it is.
        let z = &mut octave.scales[2];
        let pushed = if self.warp_noises.len() == 3 { HIGHEST_WARP * self.settings.warp * z.frequency } else { 0.0 };
        let middle = start * z.frequency + z.offset;
        let [behind, ahead] = match self.settings.basis {
            Basis::Worley => [-1.0, 1.0],
            Basis::Simplex => [SIMPLEX_SHIFTS[0][2], SIMPLEX_SHIFTS[1][2] + 1.0],
            _ => [0.0, 1.0],
        };
        z.first = (middle - pushed + behind).floor();
        let layers = (middle + pushed + ahead).floor() - z.first + 1.0;
        z.period = (rate * seconds * z.frequency).abs().round().max(layers).max(2.0);

        let direction = if rate < 0.0 { -1.0 } else { 1.0 };
        z.velocity = direction * z.period / seconds - rate * z.frequency;
        Octave { twist: drifted.map(|cells| direction * cells), ..octave }.with_whole_indices()
    }

    pub fn later(&self, seconds: f64) -> Self {
        Self {
            octaves: self.octaves.iter().map(|octave| octave.later(seconds)).collect(),
            warp_noises: self.warp_noises.iter().map(|noise| noise.later(seconds)).collect(),
            shaping: self.shaping.later(seconds),
            ..self.clone()
        }
    }
}
