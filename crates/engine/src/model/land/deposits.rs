//! What comes to rest on the land: sediment in hollows and in fans, and water in lakes.

use super::{Mesh, Routing, mesh::Neighborhood, rivers::Rivers};
use crate::base::{
    hash::{hash, unit},
    progress::Abort,
};

/// The least depth of a hollow that holds a lake.
const LAKE_DEPTH: f32 = 0.006;
/// The least area of a lake, as a share of the land.
const LAKE_AREA: f32 = 2e-4;
/// The slope at which a river can carry as much as its land gives it, as a share of the talus slope.
const CARRYING_SLOPE: f32 = 0.3;
/// The radius of a fan in cells, relative to the square root of its load.
const FAN_SIZE: f32 = 1.5;
/// The largest radius of a fan, in cells.
const MAX_FAN_CELLS: f32 = 9.0;
/// The slope of a fan, as a share of the talus slope.
const FAN_SLOPE: f32 = 0.16;

/// Returns the heights with each hollow filled with sediment, to just above its outlet.
///
/// The filling rises gently with the distance from the outlet, so that water runs off it. For winding rivers that
/// distance is the shortest one over randomly rough ground, because the flood's own paths are straight.
pub fn filled(mesh: &Mesh, land: &[f32], sea: f32, routing: Routing, abort: Abort) -> Vec<f32> {
    const MIN_SLOPE: f32 = 0.01;
    let reaches = Rivers::of(mesh, land, sea, routing, 0, abort).reaches;
    let mut filled = vec![f32::MAX; land.len()];
    for reach in &reaches {
        let next = reaches[reach.next as usize].node as usize;
        let node = reach.node as usize;
        let mut lowest = if next == node { reach.height } else { filled[next] + MIN_SLOPE * reach.length };
        if routing == Routing::Winding && lowest > reach.height {
            let Neighborhood { nodes, lengths, .. } = mesh.around(node);
            let slope = MIN_SLOPE * (0.1 + 3.0 * unit(hash([reach.node])).powi(2) as f32);
            lowest = nodes
                .into_iter()
                .zip(lengths)
                .map(|(other, length)| filled[other] + slope * length)
                .fold(f32::MAX, f32::min);
        }
        filled[node] = reach.height.max(lowest);
    }
    filled
}

/// Returns the depth of the water at each node, if every hollow is full to its outlet. Puddles are left dry.
pub fn lake_depths(mesh: &Mesh, land: &[f32], sea: f32, abort: Abort) -> Vec<f32> {
    #[derive(Clone, Copy, Default)]
    struct Water {
        level: f32,
        /// The index of the reach over which the water leaves. On dry land it is the reach's own.
        outlet: u32,
        /// The number of nodes, and the greatest depth, of the lake that leaves over this reach.
        area: u32,
        deepest: f32,
    }
    let reaches = Rivers::of(mesh, land, sea, Routing::Steepest, 0, abort).reaches;
    let mut waters: Vec<Water> = Vec::with_capacity(reaches.len());
    for (index, reach) in (0..).zip(&reaches) {
        let downstream = waters.get(reach.next as usize).copied().filter(|water| water.level > reach.height);
        let Water { level, outlet, .. } =
            downstream.unwrap_or(Water { level: reach.height, outlet: index, ..Water::default() });
        waters.push(Water { level, outlet, ..Water::default() });
        let lake = &mut waters[outlet as usize];
        lake.area += 1;
        lake.deepest = lake.deepest.max(level - reach.height);
    }
    let mut depths = vec![0.0; land.len()];
    for (reach, water) in reaches.iter().zip(&waters) {
        let lake = waters[water.outlet as usize];
        if lake.deepest > LAKE_DEPTH && lake.area as f32 > LAKE_AREA * land.len() as f32 {
            depths[reach.node as usize] = water.level - reach.height;
        }
    }
    depths
}

/// Returns 1 in and around the land's lakes, and fades to 0 over a few cells.
pub fn near_lakes(mesh: &Mesh, land: &[f32], sea: f32, abort: Abort) -> Vec<f32> {
    let is_wet = lake_depths(mesh, land, sea, abort).into_iter().map(|depth| f32::from(depth > 0.0));
    mesh.blur(is_wet.collect(), 4).into_iter().map(|share| (8.0 * share).min(1.0)).collect()
}

/// Returns the thickness of the fans that rivers drop where they slow down: at the foot of the hills, and in the sea.
///
/// A river takes up a load on steep ground, and can carry less of it the flatter it runs. Where it drops much, a
/// cone of sediment grows. `talus` is a steep slope, and `strength` scales the loads.
pub fn fans(mesh: &Mesh, land: &[f32], sea: f32, talus: f32, strength: f32, abort: Abort) -> Vec<f32> {
    let rivers = Rivers::of(mesh, land, sea, Routing::Winding, 0, abort);
    let catchments = rivers.catchments();
    let mut loads = vec![0.0; catchments.len()];
    let mut dropped = vec![0.0; land.len()];
    for (index, reach) in rivers.reaches.iter().enumerate().rev() {
        let slope = (reach.height - rivers.reaches[reach.next as usize].height).max(0.0) / reach.length;
        let steepness = slope / (CARRYING_SLOPE * talus);
        let load = loads[index] + steepness.min(1.0);
        let carried = load.min(catchments[index] * steepness * steepness);
        // What reaches an edge of the land leaves it.
        if reach.next as usize != index || reach.height <= sea {
            dropped[reach.node as usize] = load - carried;
        }
        loads[reach.next as usize] += carried;
    }
    let slope = FAN_SLOPE * talus;
    let apex = |load: f32| (FAN_SIZE * (strength * load).sqrt()).min(MAX_FAN_CELLS) * mesh.cell_side() * slope;
    let mut fans: Vec<f32> = mesh.blur(dropped, 1).into_iter().map(apex).collect();
    for _ in 0..MAX_FAN_CELLS as usize {
        let spread = |node: usize| {
            let Neighborhood { nodes, lengths, .. } = mesh.around(node);
            // A fan thins at least at half its own slope, so that it can't bury all of a steeper hillside.
            let from = |(other, length): (usize, f32)| {
                fans[other] + (land[other] - land[node]).min(0.5 * slope * length) - slope * length
            };
            nodes.into_iter().zip(lengths).map(from).fold(fans[node], f32::max)
        };
        fans = (0..land.len()).map(spread).collect();
    }
    mesh.blur(fans, 1)
}
