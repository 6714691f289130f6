//! When each particle is reborn. The schedule is fixed, before step 0 too, so any moment of a
//! stream can be reached from one lifetime earlier.

use crate::hash::hash;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Schedule {
    seed: u32,
    /// `None` where particles live until they leave.
    pub lifetime: Option<i64>,
    period: Option<i64>,
}

pub struct Life {
    /// The source of all its random numbers.
    pub key: u32,
    /// The steps from now to the next birth.
    pub remaining: u32,
    pub starts_now: bool,
}

impl Schedule {
    /// With a `lifetime` of 0, particles live until they leave, and there can be no `period`.
    pub fn new(seed: u32, lifetime: u32, period: Option<u32>) -> Self {
        let lifetime = period.map_or(lifetime, |period| Self::fitted(lifetime, period));
        Self { seed, lifetime: (lifetime > 0).then_some(lifetime.into()), period: period.map(i64::from) }
    }

    /// A loop holds a whole number of lives.
    pub fn fitted(lifetime: u32, period: u32) -> u32 {
        period.div_ceil(period.div_ceil(lifetime))
    }

    pub fn life(&self, particle: u32, step: i64) -> Life {
        let Some(lifetime) = self.lifetime else {
            return Life { key: hash([self.seed, particle, 0]), remaining: u32::MAX, starts_now: step == 0 };
        };
        // Each particle keeps its own calendar, so that they don't all go at once.
        let date = step + i64::from(hash([self.seed, particle])) % self.period.unwrap_or(lifetime);
        let date = self.period.map_or(date, |period| date.rem_euclid(period));
        let age = date.rem_euclid(lifetime);
        let remaining = self.period.map_or(lifetime - age, |period| (lifetime - age).min(period - date));
        Life {
            key: hash([self.seed, particle, date.div_euclid(lifetime) as u32]),
            remaining: remaining as u32,
            starts_now: age == 0,
        }
    }
}
