//! Converts the time between frames into a number of steps, so that a picture moves at the same speed on every screen.

use noisefield_engine::model::view::STEPS_PER_SECOND;

/// The longest time between two frames that is counted, in seconds. After a longer stall, the picture continues from
/// where it was and does not rush to catch up.
const MAX_GAP: f64 = 0.1;

/// A counter of the animation steps that are due in each frame.
#[derive(Default)]
pub struct Clock {
    /// The time of the previous tick, in seconds.
    last_tick: Option<f64>,
    /// The rounding error of the previous tick, from -0.5 to 0.5 steps, which is added to the next tick.
    carry: f64,
}

impl Clock {
    /// Returns the number of steps that have become due since the last call. `now` is in seconds.
    pub fn tick(&mut self, now: f64) -> u64 {
        let gap = now - self.last_tick.unwrap_or(now);
        self.last_tick = Some(now);
        // Rounding to the nearest step, and not down, keeps a 60 Hz screen's jitter away from the rounding point.
        let due = self.carry + gap.min(MAX_GAP) * STEPS_PER_SECOND;
        self.carry = due - due.round();
        due.round() as u64
    }

    /// Resets the clock, so that the time until the next tick is not counted.
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    /// Requests a repaint for the moment at which the next step is due.
    pub fn wake_for_next_step(&self, ctx: &egui::Context) {
        // egui repaints one frame early to allow for the screen's refresh, so that frame's time is added back.
        let frame_seconds = ctx.input(|input| input.predicted_dt);
        ctx.request_repaint_after_secs(((0.5 - self.carry) / STEPS_PER_SECOND) as f32 + frame_seconds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_time_gives_the_same_steps_at_any_frame_rate() {
        for rate in [24, 60, 75, 144, 240] {
            let mut clock = Clock::default();
            assert_eq!((0..=10 * rate).map(|frame| clock.tick(f64::from(frame) / f64::from(rate))).sum::<u64>(), 600);
        }
    }
}
