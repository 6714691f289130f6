//! How long a tick of the live loop may take. Whoever drives the loop tells the time.

use std::time::Duration;

pub struct Deadline<'a> {
    /// The time between two frames of the screen.
    pub allowed: Duration,
    /// The time since the tick began.
    pub elapsed: &'a (dyn Fn() -> Duration + Sync),
    /// Whether a newer edit is waiting.
    pub is_superseded: &'a (dyn Fn() -> bool + Sync),
}

impl Deadline<'_> {
    /// Whether this many frames of the screen have gone by.
    pub fn is_past(&self, frames: f64) -> bool {
        (self.elapsed)() > self.allowed.mul_f64(frames)
    }
}
