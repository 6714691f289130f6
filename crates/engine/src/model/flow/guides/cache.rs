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

/// A layer's source, with what it was built from.
#[derive(Clone)]
struct Built {
    plan: SourcePlan,
    stack: Option<Arc<Stack>>,
    source: Arc<dyn Source>,
}

impl Built {
    /// Builds a source, and reuses whatever it can of an `earlier` one.
    fn new(plan: &SourcePlan, earlier: Option<Self>) -> Self {
        match earlier {
            Some(earlier) if earlier.plan == *plan => earlier,
            earlier => {
                let mut stack = earlier.and_then(|earlier| earlier.stack);
                Self { plan: plan.clone(), source: plan.build_from(&mut stack), stack }
            }
        }
    }
}

/// A value `T`, with the layers and the settings `P` that it was computed from.
pub struct Guide<P, T> {
    layers: Vec<Built>,
    inputs: (P, Nodes, Option<Moment>),
    pub value: Arc<T>,
}

impl<P: Copy, T> Clone for Guide<P, T> {
    fn clone(&self) -> Self {
        Self { layers: self.layers.clone(), inputs: self.inputs, value: self.value.clone() }
    }
}

/// One or more layers on their grid, at one moment.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub source: &'a dyn Source,
    further_sources: &'a [Arc<dyn Source>],
    pub nodes: Nodes,
    pub z: f64,
}

impl Reading<'_> {
    /// Returns the highest of the layers' values at each node.
    pub fn raster(&self) -> Raster {
        let grid = self.nodes.grid(self.z);
        let mut values = read_grid(self.source, &grid);
        for source in self.further_sources {
            for (highest, value) in values.iter_mut().zip(read_grid(&**source, &grid)) {
                *highest = highest.max(value);
            }
        }
        Raster { nodes: self.nodes, values }
    }
}

/// Brings `guide` up to date with its layers and settings, calling `make` only if an input has changed. Without layers
/// there is no guide. Returns whether the guide has changed.
pub fn update<P: Copy + PartialEq, T>(
    guide: &mut Option<Guide<P, T>>,
    plans: &[SourcePlan],
    settings: P,
    (field, moment): (&FieldPlan, Moment),
    make: impl FnOnce(Reading, P) -> T,
) -> bool {
    if plans.is_empty() {
        return guide.take().is_some();
    }
    let has_noise = plans.iter().flat_map(SourcePlan::in_use).any(|(_, layer)| layer.noise().is_some());
    let cell = affordable_cell(if has_noise { NOISE_CELL } else { STILL_CELL }, field.viewport);
    let nodes = Nodes::new(field.viewport, cell, 0.0, false);
    let inputs = (settings, nodes, has_noise.then_some(moment));
    if guide.as_ref().is_some_and(|old| old.layers.iter().map(|layer| &layer.plan).eq(plans) && old.inputs == inputs) {
        return false;
    }
    let mut earlier = guide.take().into_iter().flat_map(|old| old.layers);
    let layers: Vec<_> = plans.iter().map(|plan| Built::new(plan, earlier.next())).collect();
    let sources: Vec<_> = layers.iter().map(|layer| layer.source.clone().after(moment.seconds)).collect();
    let value = make(Reading { source: &*sources[0], further_sources: &sources[1..], nodes, z: moment.z }, settings);
    *guide = Some(Guide { layers, inputs, value: Arc::new(value) });
    true
}
