//! A cache for data that is computed from a layer's values, and computed again only when they change.

use std::sync::Arc;

use super::{Raster, read_grid};
use crate::model::{
    flow::{
        FieldPlan,
        field::nodes::{Nodes, affordable_cell},
    },
    source::Source,
    stack::{SourcePlan, Stack},
    view::Moment,
};

/// The grid cell for a layer without noise, in canvas units.
const STILL_CELL: f64 = 1.5;
/// The grid cell for a layer with noise. A noise has no sharp corners to lose, and may have to be read at every step.
const NOISE_CELL: f64 = 2.5;

/// A value `T`, with the layer and the settings `P` that it was computed from.
pub struct Guide<P, T> {
    layer: SourcePlan,
    stack: Option<Arc<Stack>>,
    source: Arc<dyn Source>,
    inputs: (P, Nodes, Option<Moment>),
    pub value: Arc<T>,
}

impl<P: Copy, T> Clone for Guide<P, T> {
    fn clone(&self) -> Self {
        let Self { layer, stack, source, inputs, value } = self;
        Self {
            layer: layer.clone(),
            stack: stack.clone(),
            source: source.clone(),
            inputs: *inputs,
            value: value.clone(),
        }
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

/// Brings `guide` up to date with the `wanted` layer and settings, calling `make` only if an input has changed. Returns
/// whether the guide has changed.
pub fn update<P: Copy + PartialEq, T>(
    guide: &mut Option<Guide<P, T>>,
    wanted: Option<(&SourcePlan, P)>,
    (field, moment): (&FieldPlan, Moment),
    make: impl FnOnce(Reading, P) -> T,
) -> bool {
    let Some((layer, settings)) = wanted else {
        let had_guide = guide.is_some();
        *guide = None;
        return had_guide;
    };
    let has_noise = layer.in_use().any(|(_, layer)| layer.noise().is_some());
    let cell = affordable_cell(if has_noise { NOISE_CELL } else { STILL_CELL }, field.viewport);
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
    let value = make(Reading { source: &*source.clone().after(moment.seconds), nodes, z: moment.z }, settings);
    *guide = Some(Guide { layer: layer.clone(), stack, source, inputs, value: Arc::new(value) });
    true
}
