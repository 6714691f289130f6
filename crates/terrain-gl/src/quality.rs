//! The levels of quality of the preview, and the choice of one that the graphics card draws in time.

use std::time::Duration;

/// A level of quality.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quality {
    /// The number that the picture's sides are divided by.
    pub shrink: f64,
    /// The greatest size of the mesh's cells, in pixels of the shrunk picture.
    pub cell_pixels: f64,
    /// Whether the picture has fine shadows, the land's reflection in the water, and four samples of each color.
    pub is_fine: bool,
    /// The rough time of a frame, relative to the other levels.
    cost: f64,
    /// The milliseconds that a frame may take. Sharpness is worth a longer wait than the finest details are.
    budget: f64,
}

/// The levels, from the best down.
const LEVELS: [Quality; 8] = [
    Quality::FULL,
    Quality { shrink: 1.0, cell_pixels: 10.0, is_fine: true, cost: 14.0, budget: 10.0 },
    Quality { shrink: 1.0, cell_pixels: 16.0, is_fine: false, cost: 3.6, budget: 25.0 },
    Quality { shrink: 1.5, cell_pixels: 16.0, is_fine: false, cost: 1.7, budget: 40.0 },
    Quality { shrink: 2.0, cell_pixels: 16.0, is_fine: false, cost: 1.0, budget: 40.0 },
    Quality { shrink: 3.0, cell_pixels: 14.0, is_fine: false, cost: 0.55, budget: 40.0 },
    Quality { shrink: 4.0, cell_pixels: 14.0, is_fine: false, cost: 0.3, budget: 40.0 },
    Quality { shrink: 6.0, cell_pixels: 14.0, is_fine: false, cost: 0.16, budget: 40.0 },
];

/// The number of frames from one timing to the next, while the best level has time to spare.
const FRAMES_PER_TIMING: u32 = 8;

impl Quality {
    /// The best level, which a graphics card usually reaches.
    pub const FULL: Self = Self { shrink: 1.0, cell_pixels: 4.0, is_fine: true, cost: 30.0, budget: 10.0 };
}

/// An estimate of the graphics card's speed, and the level of quality that was chosen from it.
pub struct Pace {
    /// The milliseconds that a cost of 1 took in each of the last few timed frames, newest first.
    millis_per_cost: [f64; 3],
    level: usize,
    /// The number of frames that need no timing.
    untimed_frames: u32,
}

impl Default for Pace {
    /// Starts at half of the full size, which even a software renderer draws without a long stall.
    fn default() -> Self {
        Self { millis_per_cost: [30.0; 3], level: 4, untimed_frames: 0 }
    }
}

impl Pace {
    /// Returns the level at which the next frame will be drawn.
    pub fn quality(&self) -> Quality {
        LEVELS[self.level]
    }

    /// Counts a frame, and returns whether it should be timed. Timing makes the processor wait for the card.
    pub(crate) fn times_next_frame(&mut self) -> bool {
        let is_due = self.untimed_frames == 0;
        self.untimed_frames = self.untimed_frames.saturating_sub(1);
        is_due
    }

    /// Records the time of a frame at the current level, and moves to the best level that fits its budget.
    pub(crate) fn record(&mut self, took: Duration) {
        let millis = 1000.0 * took.as_secs_f64();
        let has_time_to_spare = self.level == 0 && 2.0 * millis < Quality::FULL.budget;
        self.untimed_frames = if has_time_to_spare { FRAMES_PER_TIMING - 1 } else { 0 };
        self.millis_per_cost.rotate_right(1);
        self.millis_per_cost[0] = millis / self.quality().cost;
        // The fastest frame counts, because one that compiles a shader or lights a new land is slow only once.
        let fastest = self.millis_per_cost.into_iter().fold(f64::MAX, f64::min);
        let fits = |&level: &usize| {
            // A better level needs time to spare, or the picture would flicker between two levels.
            let usable_share = if level < self.level { 0.8 } else { 1.0 };
            fastest * LEVELS[level].cost <= LEVELS[level].budget * usable_share
        };
        self.level = (0..LEVELS.len()).find(fits).unwrap_or(LEVELS.len() - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws ten frames on a card that takes `millis` for a cost of 1, and returns the quality that it ends with.
    fn settle(pace: &mut Pace, millis: f64) -> Quality {
        for _ in 0..10 {
            pace.record(Duration::from_secs_f64(millis * pace.quality().cost / 1000.0));
        }
        pace.quality()
    }

    #[test]
    fn a_slow_renderer_gets_a_smaller_picture_and_a_quick_one_the_best() {
        let mut pace = Pace::default();
        assert_eq!(settle(&mut pace, 100.0).shrink, 4.0);
        assert_eq!(settle(&mut pace, 28.0).shrink, 2.0);
        assert_eq!(settle(&mut pace, 0.05), Quality::FULL);
    }

    #[test]
    fn one_slow_frame_changes_nothing() {
        let mut pace = Pace::default();
        let quality = settle(&mut pace, 28.0);
        pace.record(Duration::from_secs(2));
        assert_eq!(pace.quality(), quality);
    }
}
