//! The layers that steer a flow and its ink. Each is read once on a fine grid, and again only when it changes.

mod colors;
mod detour;
mod distance;
mod raster;

use std::sync::Arc;

use glam::DVec2;

pub use detour::Detour;
pub use raster::{Raster, read_grid};

use super::{
    FieldPlan, ObstaclesPlan, OwnColors,
    nodes::{Nodes, affordable},
};
use crate::{
    color::Rgb,
    source::Source,
    stack::{SourcePlan, Stack},
    view::Moment,
};

/// In canvas units. A noise has no sharp corners to lose, and may have to be read at every step.
const STILL_CELL: f64 = 1.5;
const NOISE_CELL: f64 = 2.5;

#[derive(Clone, Default)]
pub struct Guides {
    obstacles: Option<Guide<(f64, f64, Nodes), Obstacles>>,
    edges: Option<Guide<(), Edges>>,
    density: Option<Guide<(), Raster>>,
    thickness: Option<Guide<(), Raster>>,
    tints: Option<Guide<Option<OwnColors>, Tints>>,
}

/// What was made from a layer and from settings `P`.
struct Guide<P, T> {
    layer: SourcePlan,
    stack: Option<Arc<Stack>>,
    source: Arc<dyn Source>,
    inputs: (P, Nodes, Option<Moment>),
    made: Arc<T>,
}

impl<P: Copy, T> Clone for Guide<P, T> {
    fn clone(&self) -> Self {
        let Self { layer, stack, source, inputs, made } = self;
        Self { layer: layer.clone(), stack: stack.clone(), source: source.clone(), inputs: *inputs, made: made.clone() }
    }
}

struct Obstacles {
    /// How far ink may reach from each node, at the least.
    room: Raster,
    detour: Option<Detour>,
}

/// A blurred layer, and the slope from which on its edges lead.
pub struct Edges {
    blurred: Raster,
    telling_slope: f64,
}

struct Tints {
    shades: Raster,
    own_inks: Option<Vec<Rgb>>,
}

/// A layer on its grid, at one moment.
struct Reading<'a> {
    source: &'a dyn Source,
    nodes: Nodes,
    z: f64,
}

impl Reading<'_> {
    fn raster(&self) -> Raster {
        Raster { nodes: self.nodes, values: read_grid(self.source, &self.nodes.grid(self.z)) }
    }
}

/// Says whether the guide has changed.
fn update<P: Copy + PartialEq, T>(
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

impl Guides {
    /// Says whether those that steer have changed.
    pub(super) fn update(&mut self, field: &FieldPlan, moment: Moment) -> bool {
        let plan = &field.guides;
        let now = (field, moment);
        for (guide, layer) in [(&mut self.density, &plan.density), (&mut self.thickness, &plan.thickness)] {
            update(guide, layer.as_ref().map(|layer| (layer, ())), now, |reading, ()| {
                reading.raster().into_fractions()
            });
        }
        update(&mut self.tints, plan.ink_from.as_ref().map(|layer| (layer, plan.own_colors)), now, Tints::new);

        let obstacles = plan
            .obstacles
            .as_ref()
            .map(|ObstaclesPlan { layer, clearance, berth }| (layer, (*clearance, *berth, field.steering_nodes())));
        let follow = plan.follow.as_ref().map(|layer| (layer, ()));
        update(&mut self.obstacles, obstacles, now, |reading, settings| Obstacles::new(reading.raster(), settings))
            | update(&mut self.edges, follow, now, |reading, ()| Edges::new(&reading.raster()))
    }

    pub(super) fn detour(&self) -> Option<&Detour> {
        self.obstacles.as_ref()?.made.detour.as_ref()
    }

    pub(super) fn edges(&self) -> Option<&Edges> {
        Some(&self.edges.as_ref()?.made)
    }

    /// How far ink may reach from a place, by its nearest node.
    pub(super) fn room(&self) -> Option<&Raster> {
        Some(&self.obstacles.as_ref()?.made.room)
    }

    /// These three are fractions from 0 to 1.
    pub(super) fn density(&self) -> Option<&Raster> {
        Some(&self.density.as_ref()?.made)
    }

    pub(super) fn thickness(&self) -> Option<&Raster> {
        Some(&self.thickness.as_ref()?.made)
    }

    pub(super) fn shades(&self) -> Option<&Raster> {
        Some(&self.tints.as_ref()?.made.shades)
    }

    /// An image's own colors, which stand in for the palette.
    pub fn own_inks(&self) -> Option<&[Rgb]> {
        self.tints.as_ref()?.made.own_inks.as_deref()
    }

    /// Whether ink may reach this far from a place.
    pub(super) fn has_room(&self, place: DVec2, reach: f64) -> bool {
        self.room().is_none_or(|room| room.at(place) >= reach)
    }

    pub(super) fn density_at(&self, place: DVec2) -> f64 {
        self.density().map_or(1.0, |density| density.at(place))
    }

    pub(super) fn thickness_at(&self, place: DVec2) -> f64 {
        self.thickness().map_or(1.0, |thickness| thickness.at(place))
    }
}

impl Obstacles {
    fn new(mut room: Raster, (clearance, berth, steering): (f64, f64, Nodes)) -> Self {
        /// A corner may reach this many cells beyond the last solid node.
        const DOUBT: f32 = 1.5;
        let cell = room.nodes.cell.x as f32;
        distance::cells_to_solid(&mut room);
        room.values.iter_mut().for_each(|value| *value = (*value - DOUBT) * cell - clearance as f32);

        // Paths are led a little wide, so that the grid's own blur does not carry them in.
        let depth = |node| (room.at(steering.place(node)) - 0.5 * steering.cell.x).min(2.0 * berth) as f32;
        let detour = Detour::new(&Raster::from_fn(steering, depth).blurred(1), berth);
        Self { room, detour }
    }
}

impl Edges {
    fn new(layer: &Raster) -> Self {
        // The wide blur leads strokes where the narrow one finds no edge.
        let [mut blurred, wide] =
            [5.0, 20.0].map(|radius| layer.blurred((radius / layer.nodes.cell.x).ceil() as usize));
        blurred.values.iter_mut().zip(wide.values).for_each(|(value, wide)| *value += 2.0 * wide);
        let nodes = blurred.nodes;
        let squares: f64 =
            (0..nodes.count()).map(|node| nodes.slope_at_node(&blurred.values, node).length_squared()).sum();
        Self { blurred, telling_slope: (0.3 * (squares / nodes.count() as f64).sqrt()).max(1e-6) }
    }

    /// Along the edges. Its length is near 1 on a clear one, and 0 where the layer is level.
    pub fn tangent(&self, place: DVec2) -> DVec2 {
        let slope = self.blurred.nodes.gradient(&self.blurred.values, place);
        -slope.perp() * slope.length() / (slope.length_squared() + self.telling_slope.powi(2))
    }
}

impl Tints {
    #[expect(clippy::needless_pass_by_value, reason = "it is handed to `update`")]
    fn new(reading: Reading, own_colors: Option<OwnColors>) -> Self {
        let Some(plan) = own_colors else { return Self { shades: reading.raster().into_fractions(), own_inks: None } };
        let (shades, inks) = colors::own_inks(reading.source, reading.nodes, reading.z, plan);
        Self { shades, own_inks: Some(inks) }
    }
}
