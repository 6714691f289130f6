//! What is made from a layer's values, and made again only when they change.

use std::sync::Arc;

use super::{Raster, read_grid};
use crate::{
    flow::{
        FieldPlan,
        nodes::{Nodes, affordable},
    },
    source::Source,
    stack::{SourcePlan, Stack},
    view::Moment,
};

/// In canvas units. A noise has no sharp corners to lose, and may have to be read at every step.
const STILL_CELL: f64 = 1.5;
const NOISE_CELL: f64 = 2.5;

/// What was made from a layer and from settings `P`.
pub struct Guide<P, T> {
    layer: SourcePlan,
    stack: Option<Arc<Stack>>,
    source: Arc<dyn Source>,
    inputs: (P, Nodes, Option<Moment>),
    pub made: Arc<T>,
}

impl<P: Copy, T> Clone for Guide<P, T> {
    fn clone(&self) -> Self {
        let Self { layer, stack, source, inputs, made } = self;
        Self { layer: layer.clone(), stack: stack.clone(), source: source.clone(), inputs: *inputs, made: made.clone() }
    }
}

/// A layer on its grid, at one moment.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub source: &'a dyn Source,
    pub nodes: Nodes,
    pub z: f64,
}

impl Reading<'_> {
    pub fn raster(&self) -> Raster {
        Raster { nodes: self.nodes, values: read_grid(self.source, &self.nodes.grid(self.z)) }
    }
}

/// Says whether the guide has changed.
pub fn update<P: Copy + PartialEq, T>(
    guide: &mut Option<Guide<P, T>>,
    wanted: Option<(&SourcePlan, P)>,
    (field, moment): (&FieldPlan, Moment),
    make: impl FnOnce(Reading, P) -> T,
) -> bool {
    let Some((layer, settings)) = wanted else { return guide.take().is_some() };
    let has_noise = layer.in_use().any(|(_, layer)| layer.noise().is_some());
    let cell = affordable(if has_noise { NOISE_CELL } else { STILL_CELL }, field.viewport);
    let nodes = Nodes::new(field.viewport, cell, 0.0, false);
    let inputs = (settings, nodes, has_noise.then_some(moment));
    if guide.as_ref().is_some_and(|old| old.layer == *layer && old.inputs == inputs) {
        return false;
    }
    let (source, stack) = match guide.take() {
        Some(old) if old.layer == *layer => (old.source, old.stack),
        old => {
            let mut stack = old.and_then(|old| old.stack);
            (layer.build_from(&mut stack), stack)
        }
    };
    let made = make(Reading { source: &*source.clone().after(moment.seconds), nodes, z: moment.z }, settings);
    *guide = Some(Guide { layer: layer.clone(), stack, source, inputs, made: Arc::new(made) });
    true
}
