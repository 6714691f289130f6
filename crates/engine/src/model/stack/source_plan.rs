//! The plan of a stack: everything that a source is built from, with the names of layers resolved.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::DVec2;

use super::{Blend, Canvas, Derived, Figure, FormPlan, GulliesPlan, LandPlan, LayerId, MAX_LAYERS, NoisePlan};
use crate::{model::source::Sea, values::curve::Curve};

/// The number of layer ids: one for the scene's own noise, one for each layer, and one for each [`Derived`] map of the
/// eroded land and of the finished land.
pub(super) const MAX_LAYER_IDS: usize = 1 + MAX_LAYERS + 2 * Derived::ALL.len();

/// A list with room for one item for each layer. It needs no allocation, so a tile may make one.
pub(super) type PerLayer<T> = ArrayVec<T, MAX_LAYER_IDS>;

/// Everything that a source is built from.
#[derive(Debug, Clone, PartialEq)]
pub struct SourcePlan {
    /// The layers, indexed by [`LayerId::slot`]. A layer that nothing uses is `None`, so that it costs nothing and an
    /// edit to it recomputes nothing.
    pub layers: Vec<Option<LayerPlan>>,
    /// The values that the source gives.
    pub output: Input,
    /// The canvas, or `None` if no layer lies on it or is pushed across it.
    pub canvas: Option<Canvas>,
    /// The sea, or `None` if no input depends on its level.
    pub sea: Option<Sea>,
}

/// The values that a mask, a push or an output reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// The value of one layer.
    Layer(LayerId),
    /// The sum: the stack's value up to and including this blended layer.
    Sum(LayerId),
    /// The land: 1 where the sum is above the sea, and -1 elsewhere.
    Land(LayerId),
    /// The sum, or the sea's level where that is higher.
    Flooded(LayerId),
}

/// One layer of a plan.
#[derive(Debug, Clone, PartialEq)]
pub struct LayerPlan {
    pub content: Content,
    pub push: Option<Push>,
    pub curve: Curve,
    pub invert: bool,
    pub mask: Option<Mask>,
    /// The blend that joins the layer to the stack, or `None` if it is only read by name.
    pub blending: Option<Blending>,
}

/// The origin of a layer's raw values.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Noise(NoisePlan),
    Form(FormPlan),
    /// The sum at a lower layer, as in [`Input::Sum`].
    Sum(LayerId),
    Gullies(GulliesPlan),
    /// A map that is derived from a baked land.
    Baked(Arc<LandPlan>, Derived),
}

/// A displacement of a layer by the values of an input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Push {
    pub input: Input,
    /// The displacement for a value of 1, in canvas units.
    pub by: DVec2,
}

/// An input that hides a layer where its values are low.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mask {
    pub input: Input,
    /// The input's values at which the layer is off, and fully on.
    pub range: [f64; 2],
}

/// A layer's blend with the stack beneath it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blending {
    pub blend: Blend,
    pub amount: f64,
    /// The layer id of the sum beneath. It is `None` for paint, and for a layer that hides that sum entirely.
    pub onto: Option<LayerId>,
}

/// A set of layer ids, with one bit for each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LayerSet(u64);

impl LayerSet {
    pub fn contains(self, layer_id: LayerId) -> bool {
        self.0 >> layer_id.slot() & 1 == 1
    }

    pub fn insert(&mut self, layer_id: LayerId) {
        self.0 |= 1 << layer_id.slot();
    }

    pub fn iter(self) -> impl Iterator<Item = LayerId> {
        LayerId::slots().take(MAX_LAYER_IDS).filter(move |&layer_id| self.contains(layer_id))
    }
}

impl Input {
    pub fn layer_id(self) -> LayerId {
        let (Self::Layer(layer_id) | Self::Sum(layer_id) | Self::Land(layer_id) | Self::Flooded(layer_id)) = self;
        layer_id
    }

    pub fn needs_sea(self) -> bool {
        matches!(self, Self::Land(_) | Self::Flooded(_))
    }
}

impl LayerPlan {
    /// Returns a layer with nothing beneath it, whose values are those of the entire stack.
    pub fn bottom(content: Content) -> Self {
        let blending = Some(Blending { blend: Blend::Mix, amount: 1.0, onto: None });
        Self { content, push: None, curve: Curve::default(), invert: false, mask: None, blending }
    }

    /// Returns whether the layer adds color, and leaves the values alone.
    pub fn paints(&self) -> bool {
        self.blending.is_some_and(|blending| blending.blend.paints())
    }

    pub fn noise(&self) -> Option<&NoisePlan> {
        if let Content::Noise(noise) = &self.content { Some(noise) } else { None }
    }

    fn has_drifting_gullies(&self) -> bool {
        matches!(&self.content, Content::Gullies(gullies) if gullies.drift != DVec2::ZERO)
    }

    /// Returns the inputs that the layer's raw values depend on.
    fn raw_inputs(&self) -> impl Iterator<Item = Input> {
        let sum = match self.content {
            Content::Sum(below) | Content::Gullies(GulliesPlan { below, .. }) => Some(Input::Sum(below)),
            Content::Noise(_) | Content::Form(_) | Content::Baked(..) => None,
        };
        self.push.map(|push| push.input).into_iter().chain(sum)
    }

    /// Returns all that the layer reads: the inputs of its raw values, its mask, and the sum beneath it.
    pub(super) fn inputs(&self) -> impl Iterator<Item = Input> {
        let beneath = self.blending.and_then(|blending| blending.onto).map(Input::Sum);
        self.raw_inputs().chain(self.mask.map(|mask| mask.input)).chain(beneath)
    }
}

impl SourcePlan {
    pub fn of_noise(noise: NoisePlan) -> Self {
        Self {
            layers: vec![Some(LayerPlan::bottom(Content::Noise(noise)))],
            output: Input::Sum(LayerId::NOISE),
            canvas: None,
            sea: None,
        }
    }

    /// Removes everything that neither the output nor the paint needs.
    pub fn pruned(mut self) -> Self {
        // A layer that is only read by name does not need the layers that it would be blended onto.
        let summed = self.summed();
        for (layer_id, slot) in LayerId::slots().zip(&mut self.layers) {
            if let Some(layer) = slot
                && !layer.paints()
                && !summed.contains(layer_id)
            {
                layer.blending = None;
            }
        }
        let needed = self.order(self.roots());
        for (layer_id, slot) in LayerId::slots().zip(&mut self.layers) {
            if !needed.contains(&layer_id) {
                *slot = None;
            }
        }
        while self.layers.last().is_some_and(Option::is_none) {
            self.layers.pop();
        }

        let is_on_canvas =
            |layer: &LayerPlan| layer.push.is_some() || matches!(layer.content, Content::Form(_) | Content::Baked(..));
        let uses_canvas = self.in_use().any(|(_, layer)| is_on_canvas(layer));
        let uses_sea = self.in_use().flat_map(|(_, layer)| layer.inputs()).chain([self.output]).any(Input::needs_sea);
        if !uses_canvas {
            self.canvas = None;
        }
        if !uses_sea {
            self.sea = None;
        }
        self
    }

    /// Returns the layers whose sums are read.
    fn summed(&self) -> LayerSet {
        let [mut visited, mut summed] = [LayerSet::default(); 2];
        let mut pending: Vec<_> = self.roots().collect();
        while let Some(input) = pending.pop() {
            let layer_id = input.layer_id();
            let layer = self.layer(layer_id);
            if !visited.contains(layer_id) {
                visited.insert(layer_id);
                pending.extend(layer.raw_inputs().chain(layer.mask.map(|mask| mask.input)));
            }
            let reads_sum = !matches!(input, Input::Layer(_));
            if reads_sum && !summed.contains(layer_id) {
                summed.insert(layer_id);
                pending.extend(layer.inputs());
            }
        }
        summed
    }

    /// Returns the plan without the layers that only paint. A flow's field reads this plan.
    pub fn without_paint(&self) -> Self {
        let mut plan = self.clone();
        for layer in plan.layers.iter_mut().flatten() {
            if layer.paints() {
                layer.blending = None;
            }
        }
        plan.pruned()
    }

    /// Returns the layers that are in use, with their ids, from the bottom up.
    pub fn in_use(&self) -> impl Iterator<Item = (LayerId, &LayerPlan)> {
        LayerId::slots().zip(&self.layers).filter_map(|(layer_id, layer)| Some((layer_id, layer.as_ref()?)))
    }

    /// Returns a layer, which must be in use.
    pub fn layer(&self, layer_id: LayerId) -> &LayerPlan {
        self.layers[layer_id.slot()].as_ref().expect("what is named is in use")
    }

    /// Returns the inputs that a picture reads directly: the output, and the layers that paint.
    pub(super) fn roots(&self) -> impl Iterator<Item = Input> {
        let paints = self.in_use().filter(|(_, layer)| layer.paints()).map(|(layer_id, _)| Input::Layer(layer_id));
        [self.output].into_iter().chain(paints)
    }

    /// Returns the ids of the layers that some inputs need, each after all the layers that it needs itself.
    pub fn order(&self, inputs: impl IntoIterator<Item = Input>) -> PerLayer<LayerId> {
        fn visit(plan: &SourcePlan, layer_id: LayerId, seen: &mut LayerSet, order: &mut PerLayer<LayerId>) {
            if seen.contains(layer_id) {
                return;
            }
            seen.insert(layer_id);
            for input in plan.layer(layer_id).inputs() {
                visit(plan, input.layer_id(), seen, order);
            }
            order.push(layer_id);
        }
        let mut seen = LayerSet::default();
        let mut order = PerLayer::new();
        for input in inputs {
            visit(self, input.layer_id(), &mut seen, &mut order);
        }
        order
    }

    /// Returns whether any noise depends on the seconds that have passed.
    pub fn moves(&self) -> bool {
        self.in_use().any(|(_, layer)| layer.noise().is_some_and(NoisePlan::moves) || layer.has_drifting_gullies())
    }

    /// Returns the velocity of a plane's values in noise units per second, if all of them drift as one.
    pub fn common_drift(&self) -> Option<DVec2> {
        let mut drifts = Vec::new();
        for (_, layer) in self.in_use() {
            match &layer.content {
                Content::Noise(noise) if noise.motion.cycle.is_none() => {
                    drifts.push(noise.motion.drift / noise.frequency);
                }
                Content::Gullies(gullies) => drifts.push(gullies.drift),
                Content::Sum(_) => {}
                Content::Noise(_) | Content::Form(_) | Content::Baked(..) => return None,
            }
        }
        let first = *drifts.first()?;
        drifts.iter().all(|drift| drift.abs_diff_eq(first, 1e-12)).then_some(first)
    }

    /// Returns the plan's noise, if the plan is one untransformed noise and nothing more.
    pub fn lone_noise(&self) -> Option<&NoisePlan> {
        match &self.layers[..] {
            [Some(layer)] if self.sea.is_none() => layer.noise().filter(|noise| noise.is_untransformed()),
            _ => None,
        }
    }

    /// Returns the closed outlines of the area that a layer covers, in canvas units. Returns `None` unless the layer is
    /// a crisp, unmodified shape at full strength, on a canvas that does not repeat.
    pub fn silhouette(&self, layer_id: LayerId) -> Option<Vec<Vec<DVec2>>> {
        const MAX_SOFTNESS: f64 = 2.0;
        let LayerPlan { content: Content::Form(form), push: None, mask: None, invert: false, curve, blending } =
            self.layer(layer_id)
        else {
            return None;
        };
        let is_plain = form.soft <= MAX_SOFTNESS
            && curve.points().is_empty()
            && blending.is_some_and(|blending| blending.amount >= 1.0);
        let canvas = self.canvas?;
        if is_plain && canvas.periods() == DVec2::ZERO { form.rings(canvas.extent()) } else { None }
    }

    /// Returns the layers whose raw values are the same as in an earlier plan. `has_moved` says which noises have
    /// changed with time, although their plans are equal.
    pub fn unchanged_since(&self, earlier: &Self, has_moved: impl Fn(&NoisePlan) -> bool) -> LayerSet {
        let mut same_raw = LayerSet::default();
        let mut same_entirely = LayerSet::default();
        for layer_id in self.order(self.roots()) {
            let layer = self.layer(layer_id);
            let Some(Some(old)) = earlier.layers.get(layer_id.slot()) else { continue };
            let is_same = |input: Input| {
                same_entirely.contains(input.layer_id()) && (self.sea == earlier.sea || !input.needs_sea())
            };
            let has_same_canvas = self.canvas == earlier.canvas || layer.push.is_none() && layer.noise().is_some();
            let has_moved = layer.noise().is_some_and(&has_moved) || layer.has_drifting_gullies();
            let has_same_content = layer.content == old.content && !has_moved;
            if has_same_content && has_same_canvas && layer.push == old.push && layer.raw_inputs().all(is_same) {
                same_raw.insert(layer_id);
                if layer == old && layer.inputs().all(is_same) {
                    same_entirely.insert(layer_id);
                }
            }
        }
        same_raw
    }

    /// Returns the layers whose raw values may be interpolated from samples that are `spacing` canvas units apart.
    /// Images and shapes with a crisp edge may not.
    pub fn smooth_layers(&self, spacing: f64) -> LayerSet {
        let is_crisp = |layer: &LayerPlan| match &layer.content {
            Content::Form(FormPlan { figure: Figure::Image(_), .. }) => true,
            // A ramp has an edge only where the canvas repeats.
            Content::Form(FormPlan { figure: Figure::Ramp, .. }) => {
                matches!(self.canvas, Some(Canvas::Plane { tiles: true, .. }))
            }
            Content::Form(form) => form.soft < 4.0 * spacing,
            Content::Noise(_) | Content::Sum(_) | Content::Gullies(_) | Content::Baked(..) => false,
        };
        let mut smooth = LayerSet::default();
        for (layer_id, layer) in self.in_use() {
            let is_smooth = match layer.content {
                // A sum has raw values of its own only if it is pushed.
                Content::Sum(below) => {
                    layer.push.is_some() && !self.order([Input::Sum(below)]).iter().any(|&id| is_crisp(self.layer(id)))
                }
                _ => !is_crisp(layer),
            };
            if is_smooth {
                smooth.insert(layer_id);
            }
        }
        smooth
    }

    /// Returns whether a draft would differ from the exact values. The `cached` layers don't count.
    pub fn has_drafts(&self, is_on_grid: bool, cached: LayerSet) -> bool {
        let is_exact = |layer: &LayerPlan| match &layer.content {
            Content::Noise(noise) => is_on_grid && layer.push.is_none() && !noise.settings.gains_by_drafts(),
            Content::Sum(_) => layer.push.is_none(),
            Content::Form(_) | Content::Gullies(_) | Content::Baked(..) => true,
        };
        !self.in_use().all(|(layer_id, layer)| cached.contains(layer_id) || is_exact(layer))
    }

    /// Estimates the nanoseconds that one point takes. The `cached` layers cost nothing.
    pub fn cost(&self, is_on_grid: bool, cached: LayerSet) -> f64 {
        let uncached = self.in_use().filter(|(layer_id, _)| !cached.contains(*layer_id));
        uncached.map(|(_, layer)| self.cost_of(layer, is_on_grid)).sum()
    }

    /// Estimates the nanoseconds that a layer's raw value takes at one point.
    fn cost_of(&self, layer: &LayerPlan, is_on_grid: bool) -> f64 {
        let is_on_grid = is_on_grid && layer.push.is_none();
        let again = |below: LayerId| -> f64 {
            self.order([Input::Sum(below)]).iter().map(|&id| self.cost_of(self.layer(id), is_on_grid)).sum()
        };
        match &layer.content {
            Content::Noise(noise) => noise.cost(is_on_grid),
            Content::Form(FormPlan { figure: Figure::Outline(_) | Figure::Image(_), .. }) | Content::Baked(..) => 15.0,
            // Gullies and a pushed sum compute the layers beneath them again.
            Content::Gullies(gullies) => {
                gullies.offsets().count() as f64 * again(gullies.below) + 4.0 * gullies.settings.octaves as f64
            }
            &Content::Sum(below) if layer.push.is_some() => again(below),
            Content::Form(_) | Content::Sum(_) => 1.5,
        }
    }
}
