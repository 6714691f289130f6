//! Chooses how coarse a frame must be to arrive in time.

use std::time::Duration;

use crate::geometry::Size;

/// What a frame's sides are divided by.
const COARSENESS: [f64; 9] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0];

#[derive(Default)]
pub struct Pace {
    /// The seconds that a pixel took in the last few frames.
    costs: [f64; 3],
    level: usize,
}

impl Pace {
    pub fn note(&mut self, size: Size, took: Duration) {
        self.costs.rotate_right(1);
        self.costs[0] = took.as_secs_f64() / size.area() as f64;
    }

    /// For a frame that was given up after `took`. The whole would have taken longer.
    pub fn note_overrun(&mut self, size: Size, took: Duration) {
        self.costs = [2.0 * took.as_secs_f64() / size.area() as f64; 3];
    }

    pub fn is_coarsest(&self) -> bool {
        self.level == COARSENESS.len() - 1
    }

    pub fn time_for(&self, size: Size) -> Duration {
        // One slow frame is more often the system's doing than the scene's.
        Duration::from_secs_f64(self.costs.into_iter().fold(f64::MAX, f64::min) * size.area() as f64)
    }

    pub fn size_within(&mut self, full: Size, budget: Duration) -> Size {
        let seconds = self.time_for(full).as_secs_f64();
        // Sharpening needs room to spare, or the picture would flicker between two levels.
        let fits = |level: usize| {
            seconds / COARSENESS[level].powi(2) <= budget.as_secs_f64() * if level < self.level { 0.7 } else { 1.0 }
        };
        self.level = (0..COARSENESS.len()).find(|&level| fits(level)).unwrap_or(COARSENESS.len() - 1);
        full.scaled(1.0 / COARSENESS[self.level])
    }
}
