//! The `[view]` table: where and when the picture looks at the noise.

use glam::dvec2;

use super::page::CanvasSettings;
use crate::{
    base::geometry::Viewport,
    values::param::{Range, Rule, range, table},
};

pub const STEPS_PER_SECOND: f64 = 60.0;
pub const MAX_STEPS: f64 = 100_000.0;
/// The fastest that z can change, per second.
pub const MAX_RATE: f64 = 16.0;
/// The highest step of the playhead. An f64 holds every integer up to here.
pub const LAST_STEP: f64 = 9e15;
pub const COORDINATE: Range = range(-1e12, 1e12);
pub const SPAN: Range = range(0.001, 10_000.0).slider(0.25, 64.0).logarithmic();

table! {
    /// The part of the noise that is in view, and the playhead.
    ViewSettings {
        "center" => center: [f64; 2] = [0.0; 2], Rule::Point([COORDINATE; 2]),
            "Center", "The middle of the picture, in noise units. y runs down.";
        "span" => span: f64 = 4.0, Rule::Real(SPAN),
            "Scale", "How many noise units lie across the width. More shows smaller features.";
        "time" => time: f64 = 0.0, Rule::Real(COORDINATE.slider(0.0, 8.0)),
            "Time", "Which slice of the 3D noise shows at the start. Moving it shows the same noise earlier or later.";
        "rate" => rate: f64 = 0.0, Rule::Real(range(-MAX_RATE, MAX_RATE).slider(0.0, 1.0)),
            "Time rate", "How fast the noise changes while playing, in noise units of time per second.";
        "step" => step: f64 = 0.0, Rule::Count(range(0.0, LAST_STEP)),
            "Step", "The playhead. There are 60 steps to the second. A flow takes only whole ones.";
        "loop" => period: u32 = 0, Rule::Integer(range(0.0, MAX_STEPS).slider(0.0, 3600.0)),
            "Loop steps", "Above 0, the picture repeats after this many steps, and a planet turns once.";
    }
    keys view_keys: Key in "view.";
}

impl ViewSettings {
    /// Returns the rectangle of noise space that the canvas shows.
    pub fn viewport(&self, canvas: &CanvasSettings) -> Viewport {
        Viewport { center: self.center.into(), extent: dvec2(self.span, self.span * canvas.height_over_width()) }
    }

    /// Returns the view's timeline. `counts_seconds` says whether anything moves by itself, and not only with z.
    pub fn timeline(&self, counts_seconds: bool) -> Timeline {
        Timeline { start: self.time, rate: self.rate, period: self.period, counts_seconds, stopped_at: None }
    }
}

/// A point in time, as far as a source's values depend on it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    pub z: f64,
    /// The time since step 0, or since the start of the loop. It is 0 if nothing moves by itself.
    pub seconds: f64,
}

/// The mapping from steps to slices of the noise. It also covers the steps before 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timeline {
    /// The z at step 0.
    start: f64,
    /// The change of z per second.
    rate: f64,
    /// The number of steps in one loop, or 0 if there is no loop.
    period: u32,
    counts_seconds: bool,
    /// The step at which time is frozen, if it is.
    stopped_at: Option<f64>,
}

impl Timeline {
    /// Returns a timeline that shows `step` at every step.
    pub fn stopped_at(self, step: f64) -> Self {
        Self { stopped_at: Some(step), ..self }
    }

    /// Returns a step counted from the start of its loop. This makes every round of the loop the same, bit for bit.
    pub fn within_loop(&self, step: f64) -> f64 {
        let step = self.stopped_at.unwrap_or(step);
        if self.period == 0 { step } else { step.rem_euclid(self.period.into()) }
    }

    pub fn at(&self, step: f64) -> Moment {
        let step = self.within_loop(step);
        Moment {
            z: self.start + step * self.rate / STEPS_PER_SECOND,
            seconds: if self.counts_seconds { step / STEPS_PER_SECOND } else { 0.0 },
        }
    }

    /// Returns the length of z that one loop covers, or `None` if there is no loop or z stands still.
    pub fn z_period(&self) -> Option<f64> {
        let length = (f64::from(self.period) * self.rate / STEPS_PER_SECOND).abs();
        (length > 1e-9).then_some(length)
    }

    /// Returns how far a step is through the loop, from 0 to 1.
    pub fn phase_at(&self, step: f64) -> f64 {
        if self.period == 0 { 0.0 } else { self.within_loop(step) / f64::from(self.period) }
    }
}
