//! The stops of a track, and the eases that lead from one to the next.

use serde::{Deserialize, Serialize};

use super::{Value, choice};
use crate::base::geometry::smoothstep;

choice! {
    /// The manner in which a value moves from one stop to the next.
    Ease {
        Linear = "linear", "Linear";
        Smooth = "smooth", "Smooth";
        In = "in", "Ease in";
        Out = "out", "Ease out";
        Flowing = "flowing", "Flowing";
        Hold = "hold", "Hold";
    }
}

impl Ease {
    /// Returns the fraction of the way that is covered after a fraction of the time. A flowing ease also depends on
    /// the neighboring stops, and without them it is linear.
    pub fn progress(self, time: f64) -> f64 {
        match self {
            Self::Linear | Self::Flowing => time,
            Self::Smooth => smoothstep(time),
            Self::In => time * time,
            Self::Out => time * (2.0 - time),
            Self::Hold => 0.0,
        }
    }
}

/// The value that a track has at one step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrackStop {
    pub step: f64,
    pub value: Value,
    /// The ease from this stop to the next, or `None` for the track's own.
    pub ease: Option<Ease>,
}

impl TrackStop {
    pub fn new(step: f64, value: Value) -> Self {
        Self { step, value, ease: None }
    }
}
