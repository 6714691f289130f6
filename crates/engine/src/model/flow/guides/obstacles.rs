//! Obstacles: how much room they leave for ink, and the detour round them.

use super::{Detour, Raster, distance::cells_to_solid};
use crate::model::flow::field::nodes::Nodes;

/// The number of cells by which an obstacle's corner may reach beyond the last solid node.
const CORNER_SLACK: f32 = 1.5;

/// The distances at which paths pass obstacles, in canvas units, and the nodes that steer the paths.
#[derive(Clone, Copy, PartialEq)]
pub struct Passage {
    pub clearance: f64,
    pub berth: f64,
    pub steering: Nodes,
}

/// The data that is computed from the `flow.avoid` layers.
pub struct Obstacles {
    /// A lower bound on how far ink may reach from each node.
    pub room: Raster,
    pub detour: Option<Detour>,
}

impl Obstacles {
    pub fn new(layer: Raster, Passage { clearance, berth, steering }: Passage) -> Self {
        let cell = layer.nodes.cell.x as f32;
        let mut room = layer;
        cells_to_solid(&mut room);
        room.values.iter_mut().for_each(|value| *value = (*value - CORNER_SLACK) * cell - clearance as f32);

        // Paths are led a little wide, so that the grid's own blur does not carry them in.
        let depth = |node| (room.at(steering.position(node)) - 0.5 * steering.cell.x).min(2.0 * berth) as f32;
        let detour = Detour::new(&Raster::from_fn(steering, depth).blurred(1), berth);
        Self { room, detour }
    }
}
