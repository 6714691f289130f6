//! The seconds that a slide takes to arrive, and the seconds that it stays.

use serde::{Deserialize, Serialize};

use super::{Deck, Entry};
use crate::values::param::{Range, range};

/// The timing of a slide, or the default timing of a deck. A time that is `None` is not stated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The seconds that the change to the slide takes. With 0 it is a cut.
    pub transition: Option<f64>,
    /// The seconds from the end of that change until the next slide comes by itself. With 0 it waits for the user.
    pub stay: Option<f64>,
}

impl Timing {
    pub const SECONDS: Range = range(0.0, 3600.0).slider(0.0, 20.0);
}

impl Deck {
    fn own_timing(&self, index: usize) -> Timing {
        if let Some(Entry::Slide(slide)) = self.entries.get(index) { slide.timing } else { Timing::default() }
    }

    /// Returns the seconds that the change to the slide at `index` takes.
    pub fn transition_to(&self, index: usize) -> f64 {
        self.own_timing(index).transition.or(self.timing.transition).unwrap_or_default()
    }

    /// Returns the seconds for which the slide at `index` stays, or `None` if it waits for the user.
    pub fn stay_on(&self, index: usize) -> Option<f64> {
        self.own_timing(index).stay.or(self.timing.stay).filter(|&seconds| seconds > 0.0)
    }
}
