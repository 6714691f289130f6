//! The stack at one point, written to be read. The fast path is tested against this.

use glam::{DVec2, DVec3, FloatExt};

use super::{
    Blend, Content, Input, Stack,
    layers::{Body, HIGHEST},
    plan::PLACES,
};
use crate::{
    geometry::smoothstep,
    source::{LayerTrace, Trace},
};

/// What is known of a layer at the point.
#[derive(Clone, Copy, Default)]
struct Reading {
    /// After its curve and its invert.
    value: f64,
    /// Its coverage, times its mask.
    gate: f64,
    /// The stack so far, with this layer.
    sum: f64,
    /// How far it is pushed, in canvas units.
    push: DVec2,
}

struct Readings {
    layers: [Reading; PLACES],
    sea_level: f64,
}

impl Readings {
    fn value_and_gate(&self, input: Input) -> (f64, f64) {
        let Reading { value, gate, sum, .. } = self.layers[input.place()];
        match input {
            Input::Layer(_) => (value, gate),
            Input::Sum(_) => (sum, 1.0),
            Input::Land(_) => (if sum > self.sea_level { 1.0 } else { -1.0 }, 1.0),
            Input::Flooded(_) => (sum.max(self.sea_level), 1.0),
        }
    }

    /// Where a layer is masked out, its name stands for -1.
    fn named(&self, input: Input) -> f64 {
        let (value, gate) = self.value_and_gate(input);
        gate * value + (gate - 1.0)
    }
}

impl Stack {
    pub(super) fn value(&self, input: Input, point: DVec3) -> f64 {
        self.read(&self.plan.order([input]), point).named(input)
    }

    fn read(&self, order: &[usize], point: DVec3) -> Readings {
        let mut readings = Readings { layers: [Reading::default(); PLACES], sea_level: self.sea_level };
        for &place in order {
            readings.layers[place] = self.read_layer(place, point, &readings);
        }
        readings
    }

    fn read_layer(&self, place: usize, point: DVec3, readings: &Readings) -> Reading {
        let layer = self.plan.layer(place);
        let push = layer.push.map_or(DVec2::ZERO, |push| {
            let (value, gate) = readings.value_and_gate(push.input);
            gate * value * push.by
        });
        let (own, coverage) = match (&self.bodies[place], &layer.content) {
            (Body::Noise(noise), _) => (noise.sample(self.pulled_back(point, push)), 1.0),
            (Body::Form(form), _) => form.sample(self.canvas().canvas_from_point(point) - push),
            (Body::Baked(land, derived), _) => (land.at(*derived, self.canvas().canvas_from_point(point)).into(), 1.0),
            (_, &Content::Sum(below)) if layer.push.is_some() => {
                (self.value(Input::Sum(below), self.pulled_back(point, push)), 1.0)
            }
            (_, &Content::Sum(below)) => (readings.layers[below].sum, 1.0),
            _ => unreachable!("a noise and a form have bodies"),
        };
        let curved = layer.curve.at(own);
        let value = if layer.invert { -curved } else { curved };
        let unmasked = layer.mask.map_or(1.0, |mask| {
            let [off, on] = mask.range;
            smoothstep((readings.named(mask.input) - off) / (on - off))
        });
        let gate = coverage * unmasked;
        let sum = layer.blending.map_or(0.0, |blending| {
            let below = blending.onto.map_or(0.0, |onto| readings.layers[onto].sum);
            below.lerp(blending.blend.target(below, value), blending.amount * gate).clamp(-HIGHEST, HIGHEST)
        });
        Reading { value, gate, sum, push }
    }

    fn pulled_back(&self, point: DVec3, push: DVec2) -> DVec3 {
        if push == DVec2::ZERO { point } else { self.canvas().pulled_back(point, push) }
    }

    pub(super) fn explain(&self, point: DVec3) -> Trace {
        let readings = self.read(&self.plan.order(self.plan.wanted()), point);
        let trace = |(place, layer): (usize, &super::LayerPlan)| {
            let Reading { value, gate, sum, push } = readings.layers[place];
            let blending = layer.blending.filter(|blending| blending.blend != Blend::Paint);
            let share = blending.map(|blending| sum - blending.onto.map_or(0.0, |onto| readings.layers[onto].sum));
            let noise = match &self.bodies[place] {
                Body::Noise(noise) => Some(noise.trace(self.pulled_back(point, push))),
                _ => None,
            };
            LayerTrace { place, value, gate, share, noise }
        };
        Trace { layers: self.plan.in_use().map(trace).collect(), value: readings.named(self.plan.output) }
    }
}
