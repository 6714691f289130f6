//! When each particle is reborn. The schedule is fixed, before step 0 too, so any moment of a
//! stream can be reached from one lifetime earlier.

use crate::base::hash::hash;

/// The steps at which particles are reborn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Schedule {
    seed: u32,
    /// The number of steps in a life, or `None` if particles live until they leave.
    pub lifetime: Option<i64>,
    /// The number of steps in a loop, if the flow loops.
    period: Option<i64>,
}

/// The life that one particle is in at some step.
pub struct Life {
    /// The seed of all the random numbers of this life.
    pub key: u32,
    /// The number of steps from now to the next birth.
    pub remaining: u32,
    pub starts_now: bool,
}

impl Schedule {
    /// Creates a schedule. With a `lifetime` of 0, particles live until they leave, and `period` must be `None`.
    pub fn new(seed: u32, lifetime: u32, period: Option<u32>) -> Self {
        let lifetime = period.map_or(lifetime, |period| Self::fitted(lifetime, period));
        Self { seed, lifetime: (lifetime > 0).then_some(lifetime.into()), period: period.map(i64::from) }
    }

    /// Shortens `lifetime` so that the lives in a loop of `period` steps are as nearly equal as they can be. The last
    /// life of the loop may still be shorter than the others.
    pub fn fitted(lifetime: u32, period: u32) -> u32 {
        period.div_ceil(period.div_ceil(lifetime))
    }

    /// Returns the schedule for particles that move `factor` times as fast, and should travel as far in a life.
    pub fn quickened(self, factor: f64) -> Self {
        Self { lifetime: self.lifetime.map(|steps| (steps as f64 / factor).ceil() as i64), ..self }
    }

    pub fn life(&self, particle: u32, step: i64) -> Life {
        let Some(lifetime) = self.lifetime else {
            return Life { key: hash([self.seed, particle, 0]), remaining: u32::MAX, starts_now: step == 0 };
        };
        // Each particle's clock has a random offset, so that they are not all reborn at once.
        let clock = step + i64::from(hash([self.seed, particle])) % self.period.unwrap_or(lifetime);
        let clock = self.period.map_or(clock, |period| clock.rem_euclid(period));
        let age = clock.rem_euclid(lifetime);
        let remaining = self.period.map_or(lifetime - age, |period| (lifetime - age).min(period - clock));
        Life {
            key: hash([self.seed, particle, clock.div_euclid(lifetime) as u32]),
            remaining: remaining as u32,
            starts_now: age == 0,
        }
    }
}
