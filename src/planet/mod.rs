//! The sphere, its projections, and the settings of a planet.

mod chart;
mod projection;
mod settings;
mod sphere;

pub use chart::Chart;
pub use projection::Projection;
pub use settings::{PlanetSettings, SeaBy, Sky, ZOOM};
pub use sphere::Place;

use crate::noise::Noise;

/// Enough places to set the ocean's share to within about a tenth of a percent.
const SURVEYED: usize = 65_536;

impl PlanetSettings {
    /// The height of the sea on the sphere that `noise` was made for.
    pub fn find_sea_level(&self, noise: &Noise) -> f64 {
        if self.sea_by == SeaBy::Height {
            return self.sea_level;
        }
        let mut heights = noise.survey(SURVEYED);
        let rank = ((self.ocean * SURVEYED as f64) as usize).min(SURVEYED - 1);
        let level = f64::from(*heights.select_nth_unstable_by(rank, f32::total_cmp).1);
        // The survey misses the very deepest and highest places.
        match self.ocean {
            0.0 => level - 0.05,
            1.0 => level + 0.05,
            // A terrace that lies just at the level is then all sea, and not a blend of the two.
            _ => level + 1e-6,
        }
    }
}
