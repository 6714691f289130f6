//! A stack with its names resolved: all that a source is built from.
//!
//! A layer is known by its place. The scene's own noise is 0, and the first of `[[layers]]` is 1.

use std::sync::Arc;

use glam::DVec2;

use super::{Blend, Canvas, Figure, FormPlan, MAX_LAYERS, NoisePlan};
use crate::{
    curve::Curve,
    land::{COARSEST, Erosion, Nodes},
    param::choice,
    source::Sea,
};

/// Room for the scene's own noise too, and above the layers for all that is [`Derived`].
pub(super) const PLACES: usize = 1 + MAX_LAYERS + Derived::ALL.len();

#[derive(Debug, Clone, PartialEq)]
pub struct SourcePlan {
    /// By place. A layer that nothing uses is left out, so that it costs nothing and its edits redo nothing.
    pub layers: Vec<Option<LayerPlan>>,
    pub output: Input,
    /// `None` if no layer lies on it or is pushed across it.
    pub canvas: Option<Canvas>,
    /// `None` if nothing names the land.
    pub sea: Option<Sea>,
}

/// What a name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Layer(usize),
    /// The stack's value, up to and with the blended layer at this place.
    Sum(usize),
    /// Whether that is above the sea.
    Land(usize),
    /// That, or the sea's level where it is higher.
    Flooded(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct LayerPlan {
    pub content: Content,
    pub push: Option<Push>,
    pub curve: Curve,
    pub invert: bool,
    pub mask: Option<Mask>,
    /// `None` if it is only named.
    pub blending: Option<Blending>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Noise(NoisePlan),
    Form(FormPlan),
    /// As [`Input::Sum`].
    Sum(usize),
    Baked(Arc<LandPlan>, Derived),
}

choice! {
    /// What is worked out on a grid, from the finished heights.
    Derived {
        /// By how much erosion changes them.
        Erosion = "erosion", "Erosion";
        Slope = "slope", "Slope";
        Occlusion = "occlusion", "Occlusion";
        Drainage = "drainage", "Drainage";
    }
}

/// The heights over the canvas at one moment, and how they are worn.
#[derive(Debug, Clone, PartialEq)]
pub struct LandPlan {
    pub heights: SourcePlan,
    pub canvas: Canvas,
    pub z: f64,
    pub seconds: f64,
    pub nodes: Nodes,
    pub erosion: Option<Erosion>,
    /// The height of a value of 1, in widths of the land.
    pub steepness: f64,
    pub sea: Option<Sea>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Push {
    pub input: Input,
    /// In canvas units.
    pub by: DVec2,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mask {
    pub input: Input,
    pub range: [f64; 2],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blending {
    pub blend: Blend,
    pub amount: f64,
    /// The place of the sum beneath it. `None` for paint, and for a layer that hides that sum wholly.
    pub onto: Option<usize>,
}

/// Some places.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LayerSet(u64);

impl LayerSet {
    pub fn contains(self, place: usize) -> bool {
        self.0 >> place & 1 == 1
    }

    /// Says whether it is new.
    pub fn insert(&mut self, place: usize) -> bool {
        let is_new = !self.contains(place);
        self.0 |= 1 << place;
        is_new
    }
}

impl Input {
    pub fn place(self) -> usize {
        let (Self::Layer(place) | Self::Sum(place) | Self::Land(place) | Self::Flooded(place)) = self;
        place
    }

    pub fn needs_sea(self) -> bool {
        matches!(self, Self::Land(_) | Self::Flooded(_))
    }
}

impl LayerPlan {
    /// A layer that is the whole stack.
    pub fn bottom(content: Content) -> Self {
        let blending = Some(Blending { blend: Blend::Mix, amount: 1.0, onto: None });
        Self { content, push: None, curve: Curve::default(), invert: false, mask: None, blending }
    }

    pub fn paints(&self) -> bool {
        self.blending.is_some_and(|blending| blending.blend == Blend::Paint)
    }

    pub fn noise(&self) -> Option<&NoisePlan> {
        if let Content::Noise(noise) = &self.content { Some(noise) } else { None }
    }

    /// What its own values, before its curve, are made from.
    fn own_inputs(&self) -> impl Iterator<Item = Input> {
        let sum = if let Content::Sum(place) = self.content { Some(Input::Sum(place)) } else { None };
        self.push.map(|push| push.input).into_iter().chain(sum)
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = Input> {
        let beneath = self.blending.and_then(|blending| blending.onto).map(Input::Sum);
        self.own_inputs().chain(self.mask.map(|mask| mask.input)).chain(beneath)
    }

    /// About the nanoseconds that its own value takes at one point.
    fn cost(&self, is_on_grid: bool) -> f64 {
        match &self.content {
            Content::Noise(noise) => noise.cost(is_on_grid && self.push.is_none()),
            Content::Form(FormPlan { figure: Figure::Outline(_) | Figure::Image(_), .. }) | Content::Baked(..) => 15.0,
            Content::Form(_) | Content::Sum(_) => 1.5,
        }
    }
}

impl SourcePlan {
    pub fn of_noise(noise: NoisePlan) -> Self {
        Self {
            layers: vec![Some(LayerPlan::bottom(Content::Noise(noise)))],
            output: Input::Sum(0),
            canvas: None,
            sea: None,
        }
    }

    /// Leaves out all that neither the output nor the paint needs.
    pub fn pruned(mut self) -> Self {
        // A layer that is only named needs nothing that it would be blended onto.
        let summed = self.summed();
        for (place, layer) in self.layers.iter_mut().enumerate() {
            layer
                .iter_mut()
                .filter(|layer| !layer.paints() && !summed.contains(place))
                .for_each(|layer| layer.blending = None);
        }
        let mut needed = LayerSet::default();
        self.order(self.wanted()).into_iter().for_each(|place| _ = needed.insert(place));
        for (place, layer) in self.layers.iter_mut().enumerate() {
            layer.take_if(|_| !needed.contains(place));
        }
        while self.layers.pop_if(|layer| layer.is_none()).is_some() {}

        let is_on_canvas =
            |layer: &LayerPlan| layer.push.is_some() || matches!(layer.content, Content::Form(_) | Content::Baked(..));
        let uses_canvas = self.in_use().any(|(_, layer)| is_on_canvas(layer));
        let mut inputs = self.in_use().flat_map(|(_, layer)| layer.inputs()).chain([self.output]);
        let uses_sea = inputs.any(Input::needs_sea);
        drop(inputs);
        Self { canvas: self.canvas.filter(|_| uses_canvas), sea: self.sea.filter(|_| uses_sea), ..self }
    }

    /// The places whose sums are read.
    fn summed(&self) -> LayerSet {
        let [mut named, mut summed] = [LayerSet::default(); 2];
        let mut waiting: Vec<_> = self.wanted().collect();
        while let Some(input) = waiting.pop() {
            let layer = self.layer(input.place());
            if named.insert(input.place()) {
                waiting.extend(layer.own_inputs().chain(layer.mask.map(|mask| mask.input)));
            }
            if !matches!(input, Input::Layer(_)) && summed.insert(input.place()) {
                waiting.extend(layer.inputs());
            }
        }
        summed
    }

    /// What a flow's field reads.
    pub fn without_paint(&self) -> Self {
        let mut plan = self.clone();
        for layer in plan.layers.iter_mut().flatten() {
            layer.blending.take_if(|blending| blending.blend == Blend::Paint);
        }
        plan.pruned()
    }

    /// All that it needs of a baked land.
    pub fn baked(&self) -> impl Iterator<Item = (&Arc<LandPlan>, Derived)> {
        self.in_use().filter_map(|(_, layer)| {
            if let Content::Baked(land, derived) = &layer.content { Some((land, *derived)) } else { None }
        })
    }

    /// Works its land out on the coarsest grid. Says whether that is any change.
    pub fn coarsen_land(&mut self) -> bool {
        let Some((land, _)) = self.baked().find(|(land, _)| land.nodes.cells[0] > COARSEST) else { return false };
        let nodes = Nodes::new(COARSEST, land.nodes.tallness, land.nodes.wraps);
        let coarse = Arc::new(LandPlan { nodes, ..LandPlan::clone(land) });
        for layer in self.layers.iter_mut().flatten() {
            if let Content::Baked(land, _) = &mut layer.content {
                land.clone_from(&coarse);
            }
        }
        true
    }

    /// With their places.
    pub fn in_use(&self) -> impl Iterator<Item = (usize, &LayerPlan)> {
        self.layers.iter().enumerate().filter_map(|(place, layer)| Some((place, layer.as_ref()?)))
    }

    /// For a place that is in use.
    pub fn layer(&self, place: usize) -> &LayerPlan {
        self.layers[place].as_ref().expect("what is named is in use")
    }

    /// The output, and the layers that paint.
    pub(super) fn wanted(&self) -> impl Iterator<Item = Input> {
        let paints = self.in_use().filter(|(_, layer)| layer.paints()).map(|(place, _)| Input::Layer(place));
        [self.output].into_iter().chain(paints)
    }

    /// The places that some inputs need, each after all that it needs itself.
    pub fn order(&self, inputs: impl IntoIterator<Item = Input>) -> Vec<usize> {
        fn visit(plan: &SourcePlan, place: usize, seen: &mut LayerSet, order: &mut Vec<usize>) {
            if seen.insert(place) {
                plan.layer(place).inputs().for_each(|input| visit(plan, input.place(), seen, order));
                order.push(place);
            }
        }
        let mut seen = LayerSet::default();
        let mut order = Vec::new();
        inputs.into_iter().for_each(|input| visit(self, input.place(), &mut seen, &mut order));
        order
    }

    /// The one noise that it is, if it is nothing more.
    pub fn lone_noise(&self) -> Option<&NoisePlan> {
        match &self.layers[..] {
            [Some(layer)] if self.sea.is_none() => layer.noise().filter(|noise| noise.is_in_place()),
            _ => None,
        }
    }

    /// The rings round all that the layer at a place covers, if it is a crisp shape that is fully there, and only once.
    pub fn silhouette(&self, place: usize) -> Option<Vec<Vec<DVec2>>> {
        const CRISP: f64 = 2.0;
        let LayerPlan { content: Content::Form(form), push: None, mask: None, invert: false, curve, blending } =
            self.layer(place)
        else {
            return None;
        };
        let is_plain = form.soft <= CRISP && curve.points().is_empty() && blending.is_some_and(|it| it.amount >= 1.0);
        let canvas = self.canvas.filter(|canvas| is_plain && canvas.periods() == DVec2::ZERO)?;
        form.rings(canvas.extent())
    }

    /// The layers whose own values are the same as in an earlier plan. `has_moved` says which noises are not.
    pub fn unchanged_since(&self, earlier: &Self, has_moved: impl Fn(&NoisePlan) -> bool) -> LayerSet {
        let mut same_own = LayerSet::default();
        let mut same_whole = LayerSet::default();
        for place in self.order(self.wanted()) {
            let layer = self.layer(place);
            let Some(Some(old)) = earlier.layers.get(place) else { continue };
            let is_same =
                |input: Input| same_whole.contains(input.place()) && (self.sea == earlier.sea || !input.needs_sea());
            let has_same_canvas = self.canvas == earlier.canvas || layer.push.is_none() && layer.noise().is_some();
            let has_same_content = layer.content == old.content && !layer.noise().is_some_and(&has_moved);
            if has_same_content && has_same_canvas && layer.push == old.push && layer.own_inputs().all(is_same) {
                same_own.insert(place);
                if layer == old && layer.inputs().all(is_same) {
                    same_whole.insert(place);
                }
            }
        }
        same_own
    }

    /// Whether a draft would be any different, without the layers that are `kept`.
    pub fn has_drafts(&self, is_on_grid: bool, kept: LayerSet) -> bool {
        let is_exact = |layer: &LayerPlan| match &layer.content {
            Content::Noise(noise) => is_on_grid && layer.push.is_none() && !noise.settings.gains_by_drafts(),
            Content::Sum(_) => layer.push.is_none(),
            Content::Form(_) | Content::Baked(..) => true,
        };
        !self.in_use().all(|(place, layer)| kept.contains(place) || is_exact(layer))
    }

    /// About the nanoseconds that one point takes, without the layers that are `kept`.
    pub fn cost(&self, is_on_grid: bool, kept: LayerSet) -> f64 {
        self.in_use().filter(|(place, _)| !kept.contains(*place)).map(|(_, layer)| layer.cost(is_on_grid)).sum()
    }
}
