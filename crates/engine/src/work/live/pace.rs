//! Chooses how coarse a frame must be to arrive in time.

use std::time::Duration;

use crate::base::geometry::Size;

/// The number that a frame's sides are divided by, at each level of coarseness.
const COARSENESS: [f64; 9] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0];

/// The factor by which a plan's cost must rise for the times of earlier frames to say nothing about it.
const COST_JUMP: f64 = 4.0;

/// An estimate of what painting costs, and the level of coarseness that was last chosen from it.
#[derive(Default)]
pub struct Pace {
    /// The time that one pixel took in each of the last few frames, newest first.
    seconds_per_pixel: [f64; 3],
    /// The current index into [`COARSENESS`].
    level: usize,
    /// The cost of the last plan, as [`crate::plan::Plan::cost`] gives it.
    last_cost: f64,
}

impl Pace {
    /// Records the time that a finished frame took.
    pub fn record(&mut self, size: Size, took: Duration) {
        self.seconds_per_pixel.rotate_right(1);
        self.seconds_per_pixel[0] = took.as_secs_f64() / size.area() as f64;
    }

    /// Records a frame that was abandoned after `took`. The full frame is assumed to take twice as long.
    pub fn record_overrun(&mut self, size: Size, took: Duration) {
        self.seconds_per_pixel = [2.0 * took.as_secs_f64() / size.area() as f64; 3];
    }

    /// Takes note of the cost of the next plan. If that has jumped so far that a frame of `size` would take longer than
    /// `limit`, the cost stands in for the measured times. That spares an attempt that would be abandoned.
    pub fn foresee(&mut self, cost: f64, size: Size, limit: Duration) {
        let seconds_per_pixel = cost * 1e-9 / rayon::current_num_threads() as f64;
        if cost > COST_JUMP * self.last_cost && seconds_per_pixel * size.area() as f64 > limit.as_secs_f64() {
            self.seconds_per_pixel = self.seconds_per_pixel.map(|measured| measured.max(seconds_per_pixel));
        }
        self.last_cost = cost;
    }

    pub fn is_coarsest(&self) -> bool {
        self.level == COARSENESS.len() - 1
    }

    /// Estimates the time that a frame of `size` will take.
    pub fn time_for(&self, size: Size) -> Duration {
        // The fastest recent frame counts, because one slow frame is more often caused by the system than by the scene.
        let fastest = self.seconds_per_pixel.into_iter().fold(f64::MAX, f64::min);
        Duration::from_secs_f64(fastest * size.area() as f64)
    }

    /// Moves to the sharpest level that fits `budget`, or else to the coarsest, and returns the frame's size there.
    pub fn size_within(&mut self, full_size: Size, budget: Duration) -> Size {
        let seconds = self.time_for(full_size).as_secs_f64();
        let fits = |level: usize| {
            // A sharper level needs time to spare, or the picture would flicker between two levels.
            let usable_share = if level < self.level { 0.7 } else { 1.0 };
            seconds / COARSENESS[level].powi(2) <= budget.as_secs_f64() * usable_share
        };
        self.level = (0..COARSENESS.len()).find(|&level| fits(level)).unwrap_or(COARSENESS.len() - 1);
        full_size.scaled(1.0 / COARSENESS[self.level])
    }
}

/// The least and the greatest width of the draft of a terrain's maps.
const MAPS_WIDTHS: [usize; 2] = [256, 1024];

/// The width at which the draft of a terrain's maps is expected to arrive in time.
pub struct MapsPace {
    width: usize,
}

impl Default for MapsPace {
    fn default() -> Self {
        Self { width: MAPS_WIDTHS[0] }
    }
}

impl MapsPace {
    /// Returns the size of a picture whose height field is that wide, but no larger than `full_size`.
    pub fn size_within(&self, full_size: Size) -> Size {
        full_size.scaled((self.width as f64 / full_size.width as f64).min(1.0))
    }

    /// Learns from the time that maps of `width` took. Those of another width were cached, and say nothing.
    pub fn record(&mut self, width: usize, took: Duration, budget: Duration) {
        let [least, greatest] = MAPS_WIDTHS;
        if width != self.width {
            return;
        }
        if took > budget {
            self.width = (width / 2).max(least);
        } else if 5 * took < budget {
            self.width = (width * 2).min(greatest);
        }
    }
}
