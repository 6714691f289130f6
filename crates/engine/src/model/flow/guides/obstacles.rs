//! Obstacles: how much room they leave for ink, and the detour round them.

use super::{Detour, Raster, distance::cells_to_solid};
use crate::model::flow::field::nodes::Nodes;

/// The number of cells by which an obstacle's corner may reach beyond the last solid node.
const CORNER_SLACK: f32 = 1.5;

/// The distances at which paths pass obstacles, in canvas units, and the nodes that steer the paths.
#[derive(Clone, Copy, PartialEq)]
pub struct Passage {
    pub clearance: f64,
    pub rounding: f64,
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
    pub fn new(layer: Raster, Passage { clearance, rounding, berth, steering }: Passage) -> Self {
        let cell = layer.nodes.cell.x as f32;
        let mut room = layer;
        cells_to_solid(&mut room);
        room.values.iter_mut().for_each(|value| *value = (*value - CORNER_SLACK) * cell - clearance as f32);
        if rounding > 0.0 {
            close_nooks(&mut room, rounding as f32);
        }

        // Paths are led a little wide, so that the grid's own blur does not carry them in.
        let depth = |node| (room.at(steering.position(node)) - 0.5 * steering.cell.x).min(2.0 * berth) as f32;
        let blur_radius = ((0.4 * rounding / steering.cell.x).round() as usize).max(1);
        let detour = Detour::new(&Raster::from_fn(steering, depth).blurred(blur_radius), berth);
        Self { room, detour }
    }
}

/// Takes away the room that a circle of `radius` can't reach. The room then falls below 0 inside the obstacles, so that
/// a blur moves no shore.
fn close_nooks(room: &mut Raster, radius: f32) {
    let cell = room.nodes.cell.x as f32;
    let mut to_centers = Raster::from_fn(room.nodes, |node| room.values[node] - radius);
    cells_to_solid(&mut to_centers);
    let mut to_shore = Raster::from_fn(room.nodes, |node| to_centers.values[node] * cell - radius);
    cells_to_solid(&mut to_shore);
    for ((room, to_center), to_shore) in room.values.iter_mut().zip(to_centers.values).zip(to_shore.values) {
        let closed = if to_shore > 0.0 { (to_shore - 0.5) * cell } else { (radius - to_center * cell).max(-radius) };
        *room = room.min(closed);
    }
}
