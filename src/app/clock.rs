//! Turns the time between frames into whole steps, so that a picture moves alike on every screen.

use crate::view::STEPS_PER_SECOND;

/// After a stall the picture goes on from where it was, and does not rush to catch up.
const LONGEST_GAP: f64 = 0.1;

#[derive(Default)]
pub struct Clock {
    last: Option<f64>,
    /// The part of a step that has passed.
    carry: f64,
}

impl Clock {
    /// The steps since the last call. `now` is in seconds.
    pub fn tick(&mut self, now: f64) -> u64 {
        let gap = now - self.last.replace(now).unwrap_or(now);
        // Starting from half a step keeps a 60 Hz screen's jitter away from the rounding point.
        let due = self.carry + gap.min(LONGEST_GAP) * STEPS_PER_SECOND;
        self.carry = due - due.round();
        due.round() as u64
    }

    pub fn stop(&mut self) {
        *self = Self::default();
    }

    /// Asks for a frame when the next step is due.
    pub fn wake_for_next_step(&self, ctx: &egui::Context) {
        // egui wakes a frame early, to allow for the screen's refresh.
        let early = ctx.input(|input| input.predicted_dt);
        ctx.request_repaint_after_secs(((0.5 - self.carry) / STEPS_PER_SECOND) as f32 + early);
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
