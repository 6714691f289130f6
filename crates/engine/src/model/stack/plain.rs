//! The stack's value at one point, in a form that is written to be read. The fast path is tested against it.

use glam::{DVec2, DVec3};

use super::{
    Content, Input, LayerId, LayerPlan, Stack,
    built::{Body, MAX_SUM},
    source_plan::MAX_LAYER_IDS,
};
use crate::{
    base::geometry::smoothstep,
    model::source::{LayerTrace, Trace},
};

/// The results for one layer at the point.
#[derive(Clone, Copy, Default)]
struct Reading {
    /// The layer's value, after its curve and its invert.
    value: f64,
    /// The layer's coverage, times its mask.
    gate: f64,
    /// The value of the stack up to and including this layer.
    sum: f64,
    /// The distance by which the layer is pushed, in canvas units.
    push: DVec2,
}

/// The results for all layers at the point, indexed by [`LayerId::slot`].
struct Readings {
    layers: [Reading; MAX_LAYER_IDS],
    sea_level: f64,
}

impl Readings {
    fn value_and_gate(&self, input: Input) -> (f64, f64) {
        let Reading { value, gate, sum, .. } = self.layers[input.layer_id().slot()];
        match input {
            Input::Layer(_) => (value, gate),
            Input::Sum(_) => (sum, 1.0),
            Input::Land(_) => (if sum > self.sea_level { 1.0 } else { -1.0 }, 1.0),
            Input::Flooded(_) => (sum.max(self.sea_level), 1.0),
        }
    }

    /// Returns the value that a mask or an output reads from an input. It fades to -1 where the input's gate closes.
    fn gated_value(&self, input: Input) -> f64 {
        let (value, gate) = self.value_and_gate(input);
        gate * value + (gate - 1.0)
    }
}

impl Stack {
    /// Returns the value of an input at a point.
    pub(super) fn value(&self, input: Input, point: DVec3) -> f64 {
        self.read(&self.plan.order([input]), point).gated_value(input)
    }

    /// Evaluates the layers in `order`, in which each must come after those that it reads.
    fn read(&self, order: &[LayerId], point: DVec3) -> Readings {
        let mut readings = Readings { layers: [Reading::default(); MAX_LAYER_IDS], sea_level: self.sea_level };
        for &layer_id in order {
            readings.layers[layer_id.slot()] = self.read_layer(layer_id, point, &readings);
        }
        readings
    }

    fn read_layer(&self, layer_id: LayerId, point: DVec3, readings: &Readings) -> Reading {
        let layer = self.plan.layer(layer_id);
        let push = layer.push.map_or(DVec2::ZERO, |push| {
            let (value, gate) = readings.value_and_gate(push.input);
            gate * value * push.by
        });
        let (raw, coverage) = match (&self.bodies[layer_id.slot()], &layer.content) {
            (Body::Noise(noise), _) => (noise.sample(self.pulled_back(point, push)), 1.0),
            (Body::Form(form), _) => form.sample(self.canvas().canvas_from_point(point) - push),
            (Body::Gullies(gullies), _) => {
                let land = |point| self.value(Input::Sum(gullies.plan.below), point);
                (gullies.sample(self.pulled_back(point, push), land), 1.0)
            }
            (Body::Baked(land, derived), _) => (land.at(*derived, self.canvas().canvas_from_point(point)).into(), 1.0),
            (_, &Content::Sum(below)) if layer.push.is_some() => {
                (self.value(Input::Sum(below), self.pulled_back(point, push)), 1.0)
            }
            (_, &Content::Sum(below)) => (readings.layers[below.slot()].sum, 1.0),
            _ => unreachable!("a noise and a form have bodies"),
        };
        let curved = layer.curve.at(raw);
        let value = if layer.invert { -curved } else { curved };
        let mask_gate = layer.mask.map_or(1.0, |mask| {
            let [off, on] = mask.range;
            smoothstep((readings.gated_value(mask.input) - off) / (on - off))
        });
        let gate = coverage * mask_gate;
        let sum = layer.blending.map_or(0.0, |blending| {
            let below = blending.onto.map_or(0.0, |onto| readings.layers[onto.slot()].sum);
            let blended = blending.blend.apply(&below, value, &(blending.amount * gate));
            blended.unwrap_or(below).clamp(-MAX_SUM, MAX_SUM)
        });
        Reading { value, gate, sum, push }
    }

    fn pulled_back(&self, point: DVec3, push: DVec2) -> DVec3 {
        if push == DVec2::ZERO { point } else { self.canvas().pulled_back(point, push) }
    }

    /// Returns what each layer contributes to the value at a point.
    pub(super) fn explain(&self, point: DVec3) -> Trace {
        let readings = self.read(&self.plan.order(self.plan.roots()), point);
        let trace = |(layer_id, layer): (LayerId, &LayerPlan)| {
            let Reading { value, gate, sum, push } = readings.layers[layer_id.slot()];
            let blending = layer.blending.filter(|blending| !blending.blend.paints());
            let share =
                blending.map(|blending| sum - blending.onto.map_or(0.0, |onto| readings.layers[onto.slot()].sum));
            let noise = match &self.bodies[layer_id.slot()] {
                Body::Noise(noise) => Some(noise.trace(self.pulled_back(point, push))),
                _ => None,
            };
            let gullies = match &self.bodies[layer_id.slot()] {
                Body::Gullies(gullies) => {
                    let land = |point| self.value(Input::Sum(gullies.plan.below), point);
                    Some(gullies.carve(self.pulled_back(point, push), land))
                }
                _ => None,
            };
            LayerTrace { layer_id, value, gate, share, noise, gullies }
        };
        Trace { layers: self.plan.in_use().map(trace).collect(), value: readings.gated_value(self.plan.output) }
    }
}
