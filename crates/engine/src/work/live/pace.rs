//! Chooses how coarse a frame must be to arrive in time.

use std::time::Duration;

use crate::base::geometry::Size;

/// The number of levels of coarseness in which the sides of a grid are halved.
const LEVELS_PER_HALVING: usize = 8;
/// The pixels take only every so many levels, because each new size needs a new buffer and a new texture.
const PIXEL_LEVEL_STEP: usize = 2;
/// The coarsest level, at which the sides are divided by 16.
const COARSEST: usize = 4 * LEVELS_PER_HALVING;
/// The most levels by which the values may be coarser than the pixels. Beyond that, sharp pixels are wasted on them.
const MAX_ENLARGEMENT: usize = 14;
/// The share of a budget that may go to the pixels, before they get coarser along with the values.
const PIXELS_SHARE: f64 = 0.55;
/// The share of a budget that a sharper level has to fit in. Without that margin, a picture would flicker between two.
const SHARPENING_SHARE: f64 = 0.92;

/// The factor by which a frame takes longer if its values are computed apart from its pixels, and enlarged.
const ENLARGING_OVERHEAD: f64 = 1.15;

/// The factor by which a plan's cost must rise for the times of earlier frames to say nothing about it.
const COST_JUMP: f64 = 4.0;

/// How coarse a draft is. Each field is a level, where 0 is the full size. The values are never finer than the pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Coarseness {
    pixels: usize,
    values: usize,
}

/// Returns the number that the sides of a grid are divided by at a level.
fn divisor(level: usize) -> f64 {
    (level as f64 / LEVELS_PER_HALVING as f64).exp2()
}

impl Coarseness {
    /// Returns the size to paint at.
    pub fn size(self, full_size: Size) -> Size {
        full_size.scaled(1.0 / divisor(self.pixels))
    }

    /// Returns the number of painted pixels from one value to the next.
    pub fn value_spacing(self) -> f64 {
        divisor(self.values - self.pixels)
    }
}

/// The seconds that the parts of a frame take, if its values are enlarged.
#[derive(Debug, Clone, Copy, Default)]
struct Costs {
    /// The time before the painting starts, which does not depend on the size.
    fixed: f64,
    per_value: f64,
    per_pixel: f64,
}

/// The times that the parts of one frame took.
pub struct FrameTimes {
    pub preparing: Duration,
    /// The time for the values, and their number, if they were computed apart from the pixels.
    pub coarse_values: Option<(Duration, usize)>,
    pub painting: Duration,
    pub pixels: usize,
}

/// An estimate of what a frame costs, and the coarseness that was last chosen from it.
#[derive(Default)]
pub struct Pace {
    /// The costs of the last few frames, newest first.
    recent: [Costs; 3],
    coarseness: Coarseness,
    /// The cost of the last plan, as [`crate::plan::Plan::cost`] gives it.
    last_cost: f64,
}

impl Pace {
    /// Returns the median of each recent cost. One slow frame is more often caused by the system than by the scene.
    fn costs(&self) -> Costs {
        let median = |part: fn(&Costs) -> f64| {
            let [a, b, c] = self.recent.each_ref().map(part);
            a.min(b).max(a.max(b).min(c))
        };
        Costs {
            fixed: median(|costs| costs.fixed),
            per_value: median(|costs| costs.per_value),
            per_pixel: median(|costs| costs.per_pixel),
        }
    }

    /// Splits the seconds that a pixel takes together with its value, as recent frames have or else as is usual.
    fn split(&self, seconds: f64) -> Costs {
        let Costs { fixed, per_value, per_pixel } = self.costs();
        let seconds = seconds * ENLARGING_OVERHEAD;
        let pixels_share = if per_pixel > 0.0 { per_pixel / (per_value + per_pixel) } else { 0.25 };
        Costs { fixed, per_value: seconds * (1.0 - pixels_share), per_pixel: seconds * pixels_share }
    }

    /// Records the times of a finished frame.
    pub fn record(&mut self, times: &FrameTimes) {
        let fixed = times.preparing.as_secs_f64();
        let per_pixel = times.painting.as_secs_f64() / times.pixels as f64;
        let costs = match times.coarse_values {
            Some((took, count)) => Costs { fixed, per_value: took.as_secs_f64() / count as f64, per_pixel },
            None => Costs { fixed, ..self.split(per_pixel) },
        };
        self.recent = [costs, self.recent[0], self.recent[1]];
    }

    /// Records a frame of `values` that was abandoned after `took`. The full frame is assumed to take twice as long.
    pub fn record_overrun(&mut self, values: Size, took: Duration) {
        self.recent = [self.split(2.0 * took.as_secs_f64() / values.area() as f64); 3];
    }

    /// Takes note of the cost of the next plan. If that has jumped so far that a frame of `size` would take longer than
    /// `limit`, the cost stands in for the measured times. That spares an attempt that would be abandoned.
    pub fn foresee(&mut self, cost: f64, size: Size, limit: Duration) {
        let seconds_per_pixel = cost * 1e-9 / rayon::current_num_threads() as f64;
        let seconds = seconds_per_pixel * size.area() as f64;
        if cost > COST_JUMP * self.last_cost && seconds > limit.max(self.time_for(size)).as_secs_f64() {
            self.recent = [self.split(seconds_per_pixel); 3];
        }
        self.last_cost = cost;
    }

    pub fn is_coarsest(&self) -> bool {
        self.coarseness.pixels == COARSEST
    }

    /// Estimates the time for painting a frame of `size`, with a value for each pixel.
    pub fn time_for(&self, size: Size) -> Duration {
        let Costs { per_value, per_pixel, .. } = self.costs();
        Duration::from_secs_f64((per_value + per_pixel) / ENLARGING_OVERHEAD * size.area() as f64)
    }

    /// Moves to the sharpest levels that fit `budget`, or else to the coarsest. The values get coarser first, if the
    /// draft `may_enlarge` them.
    pub fn choose(&mut self, full_size: Size, budget: Duration, may_enlarge: bool) -> Coarseness {
        let Costs { fixed, per_value, per_pixel } = self.costs();
        // Shrinking does not help against a slow preparation, so that may take only half of the budget away.
        let budget = (budget.as_secs_f64() - fixed).max(budget.as_secs_f64() / 2.0);
        let fits = |seconds: f64, share: f64, level: usize, current: usize| {
            seconds <= budget * share * if level < current { SHARPENING_SHARE } else { 1.0 }
        };
        let seconds = |per_sample: f64, level: usize| per_sample * full_size.area() as f64 / divisor(level).powi(2);
        let affordable_pixels = (0..COARSEST)
            .find(|&level| fits(seconds(per_pixel, level), PIXELS_SHARE, level, self.coarseness.pixels))
            .unwrap_or(COARSEST);
        let with_values = |values: usize| {
            let finest = if may_enlarge {
                affordable_pixels.clamp(values.saturating_sub(MAX_ENLARGEMENT), values)
            } else {
                values
            };
            let pixels = finest.next_multiple_of(PIXEL_LEVEL_STEP);
            Coarseness { pixels, values: values.max(pixels) }
        };
        let is_in_time = |&Coarseness { pixels, values }: &Coarseness| {
            let overhead = if pixels == values { ENLARGING_OVERHEAD } else { 1.0 };
            fits(
                (seconds(per_value, values) + seconds(per_pixel, pixels)) / overhead,
                1.0,
                values,
                self.coarseness.values,
            )
        };
        let coarsest = Coarseness { pixels: COARSEST, values: COARSEST };
        self.coarseness = (0..COARSEST).map(with_values).find(is_in_time).unwrap_or(coarsest);
        self.coarseness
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
