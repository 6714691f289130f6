//! Applies curves, masks and blends, sixteen samples at a time. One pass goes through all layers, and only the result
//! is stored.

use super::{
    Content, Figure, FormPlan, Input, LayerId, LayerPlan, Stack,
    built::MAX_SUM,
    source_plan::{MAX_LAYER_IDS, PerLayer},
};
use crate::{
    base::simd::{Floats, LANES, Portable, Select, Simd, SimdBase, math::smoothstep, saturate, splat, vectorized},
    model::source::{LayerValues, PaintValues, Patch, Sites},
    values::curve::CurveTable,
};

/// The quantity that a [`Combiner`] writes.
#[derive(Clone, Copy)]
pub enum Output {
    /// The input's value as a mask or an output reads it, which is -1 where its gate is closed.
    Named(Input),
    /// The strength with which the input pushes, which is 0 where its gate is closed.
    Push(Input),
}

/// A list of layers, prepared for blending over a patch.
pub struct Combiner<'a> {
    steps: PerLayer<Step<'a>>,
    sea_level: f32,
}

/// The work for one layer.
struct Step<'a> {
    layer_id: LayerId,
    layer: &'a LayerPlan,
    raw: Raw<'a>,
    /// The coverage, if the layer is an image.
    alpha: Option<&'a Patch>,
    curve: Option<CurveTable>,
    /// The mask's value where the layer is off, and one over the width of its range.
    mask_range: [f32; 2],
    /// Whether its paint covers only where its value is high.
    is_shape: bool,
}

/// The origin of a step's raw values: a patch, or the sum at a lower layer.
enum Raw<'a> {
    Cached(&'a Patch),
    Sum(LayerId),
}

/// The results for all layers at sixteen samples, indexed by [`LayerId::slot`], as in the plain version.
struct Readings<S: Simd> {
    values: [Floats<S>; MAX_LAYER_IDS],
    gates: [Floats<S>; MAX_LAYER_IDS],
    sums: [Floats<S>; MAX_LAYER_IDS],
    sea_level: f32,
}

impl<S: Simd> Readings<S> {
    #[inline(always)]
    fn value_and_gate(&self, input: Input) -> (Floats<S>, Floats<S>) {
        let one = splat(self.sums[0].simd, 1.0);
        match input {
            Input::Layer(layer_id) => (self.values[layer_id.slot()], self.gates[layer_id.slot()]),
            Input::Sum(layer_id) => (self.sums[layer_id.slot()], one),
            Input::Land(layer_id) => (self.sums[layer_id.slot()].simd_gt(self.sea_level).select(one, -one), one),
            Input::Flooded(layer_id) => (self.sums[layer_id.slot()].at_least(self.sea_level), one),
        }
    }

    #[inline(always)]
    fn gated_value(&self, input: Input) -> Floats<S> {
        let (value, gate) = self.value_and_gate(input);
        gate.fused(value, gate - 1.0)
    }
}

impl<'a> Combiner<'a> {
    /// Prepares the layers in `order`. `layers` must hold the raw values of all of them.
    pub fn new(stack: &'a Stack, order: &[LayerId], layers: &'a [LayerValues]) -> Self {
        let step = |&layer_id: &LayerId| {
            let layer = stack.plan.layer(layer_id);
            let figure = if let Content::Form(FormPlan { figure, .. }) = &layer.content { Some(figure) } else { None };
            Step {
                layer_id,
                layer,
                raw: match layer.content {
                    Content::Sum(below) if layer.push.is_none() => Raw::Sum(below),
                    _ => Raw::Cached(&layers[layer_id.slot()].own),
                },
                alpha: matches!(figure, Some(Figure::Image(_))).then_some(&layers[layer_id.slot()].alpha),
                curve: layer.curve.table(),
                mask_range: layer
                    .mask
                    .map_or([0.0; 2], |mask| [mask.range[0] as f32, (1.0 / (mask.range[1] - mask.range[0])) as f32]),
                is_shape: matches!(figure, Some(Figure::Ellipse | Figure::Box | Figure::Outline(_))),
            }
        };
        Self { steps: order.iter().map(step).collect(), sea_level: stack.sea_level as f32 }
    }

    /// Fills `out`, the rows of a patch. Also fills the `paints`, indexed by [`LayerId::slot`], if they are given.
    pub fn run(&self, sites: &Sites, output: Output, paints: Option<&mut Vec<PaintValues>>, out: &mut [f32]) {
        let mut painting = PerLayer::new();
        if let Some(paints) = paints {
            paints.resize_with(MAX_LAYER_IDS, PaintValues::default);
            for (layer_id, PaintValues { shade, opacity }) in LayerId::slots().zip(paints.iter_mut()) {
                if let Some(step) = self.steps.iter().find(|step| step.layer_id == layer_id && step.layer.paints()) {
                    painting.push((step, [shade, opacity].map(|patch| patch.reset(sites.region, sites.border))));
                }
            }
        }
        let full_region = sites.full_region();
        vectorized!(simd => {
            let zeros = [splat(simd, 0.0); MAX_LAYER_IDS];
            let mut readings = Readings { values: zeros, gates: zeros, sums: zeros, sea_level: self.sea_level };
            for row in 0..full_region.height {
                for index in (row * Patch::STRIDE..).step_by(LANES).take(full_region.width.div_ceil(LANES)) {
                    for step in &self.steps {
                        step.read(simd, index, &mut readings);
                    }
                    for (step, [shade, opacity]) in &mut painting {
                        readings.values[step.layer_id.slot()].store_slice(&mut shade[index..][..LANES]);
                        step.opacity(&readings).store_slice(&mut opacity[index..][..LANES]);
                    }
                    let result = match output {
                        Output::Named(input) => readings.gated_value(input),
                        Output::Push(input) => readings.value_and_gate(input).0 * readings.value_and_gate(input).1,
                    };
                    result.store_slice(&mut out[index..][..LANES]);
                }
            }
        });
    }
}

impl Step<'_> {
    /// Computes the layer's value, gate and sum at the sixteen samples from `index`, and stores them in `readings`.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, index: usize, readings: &mut Readings<S>) {
        let mut value = match self.raw {
            Raw::Cached(patch) => patch.load(simd, index),
            Raw::Sum(below) => readings.sums[below.slot()],
        };
        if let Some(curve) = &self.curve {
            value = curve.at(value);
        }
        if self.layer.invert {
            value = -value;
        }
        let mut gate = splat(simd, 1.0);
        if let Some(alpha) = self.alpha {
            gate = alpha.load(simd, index);
        }
        if let Some(mask) = &self.layer.mask {
            gate *= smoothstep((readings.gated_value(mask.input) - self.mask_range[0]) * self.mask_range[1]);
        }
        readings.values[self.layer_id.slot()] = value;
        readings.gates[self.layer_id.slot()] = gate;

        let Some(blending) = &self.layer.blending else { return };
        let below = if let Some(onto) = blending.onto { readings.sums[onto.slot()] } else { splat(simd, 0.0) };
        let weight = gate * blending.amount as f32;
        let Some(sum) = blending.blend.apply(&below, value, &weight) else { return };
        readings.sums[self.layer_id.slot()] = sum.at_least(-MAX_SUM as f32).at_most(MAX_SUM as f32);
    }

    /// Returns the opacity of the layer's paint, from 0 to 1.
    #[inline(always)]
    fn opacity<S: Simd>(&self, readings: &Readings<S>) -> Floats<S> {
        let amount = self.layer.blending.map_or(0.0, |blending| blending.amount as f32);
        let opacity = saturate(readings.gates[self.layer_id.slot()] * amount);
        if self.is_shape { opacity * saturate(readings.values[self.layer_id.slot()].fused(0.5, 0.5)) } else { opacity }
    }
}
