//! Curves, masks and blends, sixteen samples at a time. All layers are taken in one pass, and only the result is stored.

use super::{Blend, Content, Figure, FormPlan, Input, LayerPlan, Stack, layers::HIGHEST, plan::PLACES};
use crate::{
    curve::CurveTable,
    simd::{Floats, LANES, Portable, Select, Simd, SimdBase, lerp, math::smoothstep, saturate, splat, vectorized},
    source::{LayerValues, PaintValues, Patch, Sites},
};

#[derive(Clone, Copy)]
pub enum Output {
    /// What the name stands for.
    Named(Input),
    /// How strongly it pushes.
    Push(Input),
}

pub struct Combiner<'a> {
    steps: Vec<Step<'a>>,
    sea_level: f32,
}

struct Step<'a> {
    place: usize,
    layer: &'a LayerPlan,
    own: Own<'a>,
    alpha: Option<&'a Patch>,
    curve: Option<CurveTable>,
    /// The mask's value where the layer is off, and one over the width of its range.
    mask_range: [f32; 2],
    /// Whether its paint covers only where its value is high.
    is_shape: bool,
}

enum Own<'a> {
    Held(&'a Patch),
    Sum(usize),
}

/// By place, as in the plain version.
struct Readings<S: Simd> {
    values: [Floats<S>; PLACES],
    gates: [Floats<S>; PLACES],
    sums: [Floats<S>; PLACES],
    sea_level: f32,
}

impl<S: Simd> Readings<S> {
    #[inline(always)]
    fn value_and_gate(&self, input: Input) -> (Floats<S>, Floats<S>) {
        let one = splat(self.sums[0].simd, 1.0);
        match input {
            Input::Layer(place) => (self.values[place], self.gates[place]),
            Input::Sum(place) => (self.sums[place], one),
            Input::Land(place) => (self.sums[place].simd_gt(self.sea_level).select(one, -one), one),
            Input::Flooded(place) => (self.sums[place].at_least(self.sea_level), one),
        }
    }

    #[inline(always)]
    fn named(&self, input: Input) -> Floats<S> {
        let (value, gate) = self.value_and_gate(input);
        gate.fused(value, gate - 1.0)
    }
}

impl<'a> Combiner<'a> {
    /// `layers` holds the own values of all in `order`.
    pub fn new(stack: &'a Stack, order: &[usize], layers: &'a [LayerValues]) -> Self {
        let step = |&place: &usize| {
            let layer = stack.plan.layer(place);
            let figure = if let Content::Form(FormPlan { figure, .. }) = &layer.content { Some(figure) } else { None };
            Step {
                place,
                layer,
                own: match layer.content {
                    Content::Sum(below) if layer.push.is_none() => Own::Sum(below),
                    _ => Own::Held(&layers[place].own),
                },
                alpha: matches!(figure, Some(Figure::Image(_))).then_some(&layers[place].alpha),
                curve: layer.curve.table(),
                mask_range: layer
                    .mask
                    .map_or([0.0; 2], |mask| [mask.range[0] as f32, (1.0 / (mask.range[1] - mask.range[0])) as f32]),
                is_shape: matches!(figure, Some(Figure::Ellipse | Figure::Box | Figure::Outline(_))),
            }
        };
        Self { steps: order.iter().map(step).collect(), sea_level: stack.sea_level as f32 }
    }

    /// Fills the rows of a patch, and those of the `paints`, by place.
    pub fn run(&self, sites: &Sites, output: Output, paints: Option<&mut Vec<PaintValues>>, out: &mut [f32]) {
        let mut painting = Vec::new();
        if let Some(paints) = paints {
            paints.resize_with(PLACES, PaintValues::default);
            for (place, PaintValues { shade, opacity }) in paints.iter_mut().enumerate() {
                if let Some(step) = self.steps.iter().find(|step| step.place == place && step.layer.paints()) {
                    painting.push((step, [shade, opacity].map(|patch| patch.reset(sites.region, sites.border))));
                }
            }
        }
        let whole = sites.whole();
        vectorized!(simd => {
            let zeros = [splat(simd, 0.0); PLACES];
            let mut readings = Readings { values: zeros, gates: zeros, sums: zeros, sea_level: self.sea_level };
            for row in 0..whole.height {
                for index in (row * Patch::STRIDE..).step_by(LANES).take(whole.width.div_ceil(LANES)) {
                    for step in &self.steps {
                        step.read(simd, index, &mut readings);
                    }
                    for (step, [shade, opacity]) in &mut painting {
                        readings.values[step.place].store_slice(&mut shade[index..][..LANES]);
                        step.opacity(&readings).store_slice(&mut opacity[index..][..LANES]);
                    }
                    let result = match output {
                        Output::Named(input) => readings.named(input),
                        Output::Push(input) => readings.value_and_gate(input).0 * readings.value_and_gate(input).1,
                    };
                    result.store_slice(&mut out[index..][..LANES]);
                }
            }
        });
    }
}

impl Step<'_> {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, index: usize, readings: &mut Readings<S>) {
        let mut value = match self.own {
            Own::Held(patch) => patch.load(simd, index),
            Own::Sum(below) => readings.sums[below],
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
            gate *= smoothstep((readings.named(mask.input) - self.mask_range[0]) * self.mask_range[1]);
        }
        readings.values[self.place] = value;
        readings.gates[self.place] = gate;

        let Some(blending) = &self.layer.blending else { return };
        let below = if let Some(onto) = blending.onto { readings.sums[onto] } else { splat(simd, 0.0) };
        let weight = gate * blending.amount as f32;
        let sum = match blending.blend {
            Blend::Add => value.fused(weight, below),
            Blend::Multiply => lerp(below, ((below + 1.0) * (value + 1.0)).fused(0.5, -1.0), weight),
            Blend::Mix => lerp(below, value, weight),
            Blend::Min => lerp(below, below.at_most(value), weight),
            Blend::Max => lerp(below, below.at_least(value), weight),
            Blend::Paint | Blend::None => return,
        };
        readings.sums[self.place] = sum.at_least(-HIGHEST as f32).at_most(HIGHEST as f32);
    }

    #[inline(always)]
    fn opacity<S: Simd>(&self, readings: &Readings<S>) -> Floats<S> {
        let amount = self.layer.blending.map_or(0.0, |blending| blending.amount as f32);
        let opacity = saturate(readings.gates[self.place] * amount);
        if self.is_shape { opacity * saturate(readings.values[self.place].fused(0.5, 0.5)) } else { opacity }
    }
}
