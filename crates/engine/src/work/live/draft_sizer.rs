//! Chooses the size of each draft from its budget of time, and learns from the drafts that have been painted.

use std::time::Duration;

use super::{
    deadline::{ABANDON_AFTER, Deadline},
    pace::{Coarseness, FrameTimes, Pace},
    softness::Softness,
};
use crate::{
    base::geometry::Size,
    model::stack::LayerSet,
    plan::Plan,
    render::{RecomputedStages, Renderer},
};

// All of these times are measured in frames of the screen.

/// The time for the draft of a soft picture.
const SOFT_BUDGET: f64 = 0.95;
/// The time for the draft of a crisp picture, which is better late than blurred.
const CRISP_BUDGET: f64 = 2.0;
/// The time for painting the draft of a flow. A flow is replayed when its size changes, so its pixels are made coarse
/// only as a last resort.
const FLOW_BUDGET: f64 = 3.75;
/// The time for coloring cached values at full size. That is worth a longer wait, because a coarse frame would throw
/// the values away.
const RECOLOR_BUDGET: f64 = 2.5;

/// What the last frames say about the next draft.
#[derive(Default)]
pub struct DraftSizer {
    pub pace: Pace,
    softness: Softness,
    /// Whether coloring cached values has taken longer than [`RECOLOR_BUDGET`] with the current source.
    is_slow_to_recolor: bool,
}

/// A frame that has been painted with one sample for each pixel.
pub struct Painted<'a> {
    pub plan: &'a Plan,
    pub size: Size,
    pub pixels: &'a [u32],
    pub times: FrameTimes,
    pub recomputed: RecomputedStages,
    /// The share of a full frame's work that the cached layers left to do.
    pub work_share: f64,
}

/// Estimates the share of a full frame's work that remains when the cached layers are reused.
pub fn share_of_work(renderer: &Renderer, plan: &Plan, size: Size) -> f64 {
    plan.cost(renderer.cached_layers(plan, size)) / plan.cost(LayerSet::default())
}

impl DraftSizer {
    /// Chooses the sharpest draft of a picture of `full_size` that is expected to arrive in time.
    pub fn choose(&mut self, renderer: &Renderer, plan: &Plan, full_size: Size, deadline: &Deadline) -> Coarseness {
        self.pace.foresee(plan.cost(LayerSet::default()), full_size, deadline.frames(ABANDON_AFTER));
        let only_recolors = renderer.has_values(plan, full_size);
        if only_recolors && (plan.flow.is_some() || !self.is_slow_to_recolor) {
            return Coarseness::default();
        }
        // A coarse frame would throw away the cached layers that the edit has not changed.
        let work_share = share_of_work(renderer, plan, full_size);
        if work_share < 1.0 && self.pace.time_for(full_size).mul_f64(work_share) <= deadline.frames(RECOLOR_BUDGET) {
            return Coarseness::default();
        }
        let is_soft = self.softness.is_soft && plan.flow.is_none();
        let budget = match plan.flow {
            Some(_) => FLOW_BUDGET,
            None if is_soft => SOFT_BUDGET,
            None => CRISP_BUDGET,
        };
        self.pace.choose(full_size, deadline.frames(budget), plan.can_enlarge_values() && !is_soft)
    }

    /// Learns from a painted frame what later drafts will cost, and how soft the picture is.
    pub fn learn(&mut self, painted: Painted, deadline: &Deadline) {
        let Painted { plan, size, pixels, mut times, recomputed, work_share } = painted;
        if !recomputed.values {
            // A frame of cached values shows what coloring costs, but not what new values cost.
            self.is_slow_to_recolor |= times.painting > deadline.frames(RECOLOR_BUDGET);
            return;
        }
        if recomputed.source {
            self.is_slow_to_recolor = false;
        }
        self.softness.update(pixels, size, plan.value_spacing);
        if !plan.is_draft {
            return;
        }
        let values_time = times.coarse_values.as_mut().map_or(&mut times.painting, |(took, _)| took);
        *values_time = values_time.div_f64(work_share);
        if plan.flow.is_some() {
            // Ink has a budget of its own.
            times.preparing = Duration::ZERO;
        }
        self.pace.record(&times);
    }
}
