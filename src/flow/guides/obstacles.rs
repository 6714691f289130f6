//! What is solid: how much room it leaves, and the way round it.

use super::{Detour, Raster, distance::cells_to_solid};
use crate::flow::nodes::Nodes;

/// A corner may reach this many cells beyond the last solid node.
const DOUBT: f32 = 1.5;

/// How paths pass, in canvas units, and the nodes that steer them.
#[derive(Clone, Copy, PartialEq)]
pub struct Passage {
    pub clearance: f64,
    pub berth: f64,
    pub steering: Nodes,
}

pub struct Obstacles {
    /// How far ink may reach from each node, at the least.
    pub room: Raster,
    pub detour: Option<Detour>,
}

impl Obstacles {
    pub fn new(layer: Raster, Passage { clearance, berth, steering }: Passage) -> Self {
        let cell = layer.nodes.cell.x as f32;
        let mut room = layer;
        cells_to_solid(&mut room);
        room.values.iter_mut().for_each(|value| *value = (*value - DOUBT) * cell - clearance as f32);

        // Paths are led a little wide, so that the grid's own blur does not carry them in.
        let depth = |node| (room.at(steering.place(node)) - 0.5 * steering.cell.x).min(2.0 * berth) as f32;
        let detour = Detour::new(&Raster::from_fn(steering, depth).blurred(1), berth);
        Self { room, detour }
    }
}
