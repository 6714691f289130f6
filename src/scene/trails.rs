//! How long a flow's particles live.

use super::Scene;
use crate::view::MAX_STEPS;

/// In canvas units. Particles that went farther would gather into rivers, and hide a layer's tones.
const TONAL_LENGTH: f64 = 16.0;
/// A stroke needs a few steps to swell and to narrow again.
const LEAST_STEPS: f64 = 4.0;

impl Scene {
    /// Whether `flow.length` ends its trails. Else a shaped one would have no end, and a steered one could circle for ever.
    pub(crate) fn has_trail_length(&self) -> bool {
        let flow = &self.flow;
        let is_steered = !self.forces.is_empty() || !flow.avoid.is_empty() || !flow.follow.is_empty();
        flow.lifetime == 0 && flow.fade == 0 && !flow.has_tones() && (flow.shapes_ends() || is_steered)
    }

    /// In steps, or 0 for until they leave.
    pub(crate) fn trail_lifetime(&self) -> u32 {
        let flow = &self.flow;
        let steps_for = |length: f64| (length / flow.speed).clamp(LEAST_STEPS, MAX_STEPS) as u32;
        match flow.lifetime {
            0 if flow.has_tones() => steps_for(TONAL_LENGTH),
            0 if self.has_trail_length() => steps_for(flow.length),
            0 => 2 * flow.fade,
            lifetime => lifetime,
        }
    }
}
