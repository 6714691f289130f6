//! Animation: drift, and loops that close with no cross-fade.
//!
//! During one loop an octave drifts by an integer number of cells, and its z advances by one period. The lattice is
//! *twisted* to match: each time that z wraps around, the lattice is shifted along x and y by those cells. So the end
//! of the loop reads the same corners as its start.

use glam::DVec2;

use crate::{Noise, Octave, Scale};

/// An upper bound on Perlin noise. No warp displaces a point by more than this many times its strength.
const MAX_WARP_VALUE: f64 = 1.04;

/// How a noise changes with time.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Motion {
    /// The velocity along x and y, in noise units per second.
    pub drift: DVec2,
    pub cycle: Option<Cycle>,
}

/// An animation loop, during which each octave's z goes once through its period.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cycle {
    pub seconds: f64,
    /// The z at which the loop starts.
    pub start: f64,
    /// How fast the z that is sampled changes, per second.
    pub rate: f64,
}

impl Motion {
    /// Sets the velocity of `scale` along x or y. Returns the integer number of cells that it drifts in one loop, or
    /// 0 if there is no loop.
    fn drift_along(&self, axis: usize, scale: &mut Scale) -> f64 {
        let speed = self.drift[axis] * scale.frequency;
        let cells = self.cycle.map_or(0.0, |cycle| (speed * cycle.seconds).round());
        scale.velocity = -self.cycle.map_or(speed, |cycle| cells / cycle.seconds);
        cells
    }
}

#[doc(hidden)]
impl Noise {
    /// Returns this noise, set in motion. Its values at 0 seconds stay the same, and [`Self::later`] advances it.
    ///
    /// A flat basis ignores the cycle, because it has no layers along z to twist.
    pub fn moving(mut self, motion: &Motion) -> Self {
        let cycle = if self.settings.basis.traits().is_flat { None } else { motion.cycle };
        let motion = &Motion { cycle, ..*motion };
        self.warp_noises = self.warp_noises.iter().map(|noise| noise.clone().moving(motion)).collect();
        for (axis, scale) in self.shaping.veins.iter_mut().flatten().enumerate() {
            motion.drift_along(axis, scale);
        }
        if *motion != Motion::default() {
            self.central_reach = 0.0;
        }
        self.has_full_indices |= motion.cycle.is_some();
        self.octaves = self.octaves.iter().map(|&octave| self.moving_octave(octave, motion)).collect();
        self
    }

    /// Gives an octave its velocities and, in a loop, its period along z and its twist.
    fn moving_octave(&self, mut octave: Octave, motion: &Motion) -> Octave {
        let cells_per_loop = [0, 1].map(|axis| motion.drift_along(axis, &mut octave.scales[axis]));
        let Some(Cycle { seconds, start, rate }) = motion.cycle else { return octave };

        // The period covers every lattice layer that the first frame reads, so looping does not change that frame.
        let z = &mut octave.scales[2];
        let warp_reach =
            if self.warp_noises.len() == 3 { MAX_WARP_VALUE * self.settings.warp * z.frequency } else { 0.0 };
        let middle = start * z.frequency + z.offset;
        let [behind, ahead] = self.settings.basis.traits().z_reach;
        z.first = (middle - warp_reach + behind).floor();
        let layers = (middle + warp_reach + ahead).floor() - z.first + 1.0;
        z.period = (rate * seconds * z.frequency).abs().round().max(layers).max(2.0);

        let direction = if rate < 0.0 { -1.0 } else { 1.0 };
        z.velocity = direction * z.period / seconds - rate * z.frequency;
        Octave { twist: cells_per_loop.map(|cells| direction * cells), ..octave }.with_full_indices()
    }

    /// Returns this noise as it is after `seconds` of its motion.
    pub fn later(&self, seconds: f64) -> Self {
        Self {
            octaves: self.octaves.iter().map(|octave| octave.later(seconds)).collect(),
            warp_noises: self.warp_noises.iter().map(|noise| noise.later(seconds)).collect(),
            shaping: self.shaping.later(seconds),
            ..self.clone()
        }
    }
}
