//! The time limit of one tick of the live loop. The loop's caller supplies the clock.

use std::time::Duration;

/// The frames of the screen after which work is abandoned in favor of a newer edit, or of a coarser attempt.
pub const ABANDON_AFTER: f64 = 6.0;

/// The clock of one tick, and the signal that its work is out of date.
pub struct Deadline<'a> {
    /// The time between two frames of the screen.
    pub frame_time: Duration,
    /// A function that returns the time since the tick began.
    pub elapsed: &'a (dyn Fn() -> Duration + Sync),
    /// A function that returns whether a newer edit is waiting.
    pub is_superseded: &'a (dyn Fn() -> bool + Sync),
}

impl Deadline<'_> {
    /// Returns the time of this many frames of the screen.
    pub fn frames(&self, count: f64) -> Duration {
        self.frame_time.mul_f64(count)
    }

    /// Returns whether the tick has lasted longer than this many frames of the screen.
    pub fn is_past(&self, frames: f64) -> bool {
        (self.elapsed)() > self.frames(frames)
    }
}
