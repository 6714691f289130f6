//! The sea level.

use super::Source;
use crate::base::simd::Rounding;

/// The number of samples, which is enough to set the ocean's share to within about a tenth of a percent.
const SAMPLES: usize = 65_536;
/// The number of points that are enough for a draft.
const DRAFT_SAMPLES: usize = SAMPLES / 5;

/// The rule that sets the sea level.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sea {
    /// The sea stands at this value.
    AtHeight(f64),
    /// The sea covers this share of the source's domain.
    Covering(f64),
}

impl Sea {
    /// Returns the value at which the sea stands.
    pub fn level(self, source: &dyn Source) -> f64 {
        self.level_from(source, SAMPLES)
    }

    /// Returns nearly what [`Self::level`] does, in a fifth of the time.
    pub fn draft_level(self, source: &dyn Source) -> f64 {
        let _rounding = Rounding::relax_if(true);
        self.level_from(source, DRAFT_SAMPLES)
    }

    fn level_from(self, source: &dyn Source, samples: usize) -> f64 {
        let ocean = match self {
            Self::AtHeight(level) => return level,
            Self::Covering(ocean) => ocean,
        };
        let mut heights = source.sample_evenly(samples);
        let rank = ((ocean * samples as f64) as usize).min(samples - 1);
        let level = f64::from(*heights.select_nth_unstable_by(rank, f32::total_cmp).1);
        // The samples miss the very lowest and highest points, so no sea and all sea need a margin.
        match ocean {
            0.0 => level - 0.05,
            1.0 => level + 0.05,
            // A terrace that lies just at the level is then all sea, and not a blend of the two.
            _ => level + 1e-6,
        }
    }
}
