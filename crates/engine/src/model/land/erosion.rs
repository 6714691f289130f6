//! Rivers cut into rising land, by the implicit stream-power method of Braun and Willett (2013).
//!
//! The valleys are found on a coarse grid, and each finer grid adds their branches. A coarse preview therefore has
//! the same valleys.

use super::{Heightmap, Mesh, Nodes, Routing, deposits, rivers::Rivers};
use crate::base::{hash::hash, progress::Abort};

/// The number of cells across the coarsest grid.
pub const COARSEST: usize = 128;
/// The number of erosion steps on the coarsest grid, on the next, and on each one after that.
const STEPS: [u32; 3] = [16, 10, 5];
/// The rate at which a node that takes no water from others sinks toward the next, per step, for an amount of 1.
const CUTTING: f32 = 0.09;
/// The factor by which each finer grid cuts less. Without it, gullies would hide the valleys.
const FADING: f32 = 0.62;
/// The share of its lost height that the land regains in one step, as a multiple of the cutting rate.
const UPLIFT: f32 = 1.2;
/// The share that a river drops on flat ground, of the sediment that it carries per node that it drains.
const SETTLING: f32 = 0.9;
/// The share of its excess over the talus angle that a slope sheds to each neighbor in one step.
const SLIDING: f32 = 0.1;
/// The share of any slope that is shed in one step, which rounds the ridges a little.
const CREEP: f32 = 0.02;
/// The amount of erosion below which hollows are only partly filled, so that the land does not jump as erosion starts.
const FULL_FILLING: f64 = 0.15;
/// The half width of a winding river's valley floor, as a share of the square root of the area that it drains.
const VALLEY_WIDTH: f32 = 0.04;

/// The parameters of an erosion.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Erosion {
    pub amount: f64,
    pub sediment: f64,
    /// The steepest slope that loose rock holds, as a change in value per width of the land.
    pub talus: f64,
    pub routing: Routing,
    /// The share of each hollow that is not filled.
    pub lakes: f64,
}

/// A land that is to be eroded.
pub struct Bedrock<'a> {
    pub nodes: Nodes,
    /// Whether the nodes are to be treated as a sphere's.
    pub is_sphere: bool,
    pub sea: f32,
    /// Samples the heights on any grid.
    pub heights: &'a dyn Fn(Nodes) -> Heightmap,
    /// Samples how much erosion may act, from 0 to 1. Without this, it acts everywhere.
    pub gates: Option<&'a dyn Fn(Nodes) -> Heightmap>,
}

/// The result of an erosion.
pub struct Worn {
    pub heights: Heightmap,
    /// The amount by which the heights have changed, before the gates are applied to it a last time.
    pub change: Heightmap,
    /// The thickness of fans and of fillings, if the rivers wind.
    pub deposits: Option<Heightmap>,
}

/// The state of the erosion on one grid.
struct Level {
    mesh: Mesh,
    original: Vec<f32>,
    land: Vec<f32>,
}

impl Level {
    fn change(&self) -> Vec<f32> {
        self.land.iter().zip(&self.original).map(|(land, original)| land - original).collect()
    }
}

impl Erosion {
    /// Erodes a land. The result is useless after an `abort`.
    pub fn wear(&self, bedrock: &Bedrock, abort: Abort) -> Worn {
        let &Bedrock { nodes, is_sphere, sea, .. } = bedrock;
        let is_winding = self.routing == Routing::Winding;
        let coarser = std::iter::successors(Some(COARSEST), |cells| Some(2 * cells))
            .take_while(|&cells| 3 * cells < 2 * nodes.cells[0])
            .map(|cells| Nodes::new(cells, nodes.height_over_width, nodes.wraps));
        let mut previous: Option<Level> = None;
        let mut near_lakes = None;
        let mut fans = None;
        for (number, nodes) in coarser.chain([nodes]).enumerate() {
            let mesh = Mesh::new(nodes, is_sphere);
            let mesh = if is_winding && nodes != bedrock.nodes { mesh.bent() } else { mesh };
            let original = mesh.values_of((bedrock.heights)(nodes));
            let mut start = original.clone();
            if let Some(coarse) = previous.take() {
                add(&mut start, &mesh.sample(coarse.mesh.interpolator(coarse.change())));
            } else if self.lakes > 0.0 {
                near_lakes = Some(mesh.straight_map_of(deposits::near_lakes(&mesh, &original, sea, abort)));
            }
            let gates = self.gates(bedrock, &mesh, near_lakes.as_ref());
            let mut land = start.clone();
            for step in (0..STEPS[number.min(2)]).take_while(|_| !abort()) {
                let cutting = CUTTING * self.amount as f32 * FADING.powi(number as i32);
                let rivers = Rivers::of(&mesh, &land, sea, self.routing, hash([step / 4]), abort);
                let worn = self.slide(&mesh, &self.cut(&mesh, &rivers, &start, sea, cutting));
                land = if let Some(gates) = &gates { mixed(&land, &worn, |node| gates[node]) } else { worn };
            }
            // On a finer grid, fans would be only bumps.
            if is_winding && number == 0 {
                let strength = (2.0 * self.sediment * self.amount) as f32;
                let mut thickness = deposits::fans(&mesh, &land, sea, self.talus as f32, strength, abort);
                multiply(&mut thickness, gates.iter().flatten());
                add(&mut land, &thickness);
                fans = Some(mesh.straight_map_of(thickness));
            }
            previous = Some(Level { mesh, original, land });
            if abort() {
                break;
            }
        }
        let mut level = previous.expect("there is one level or more");
        let fillings = self.fill_hollows(&mut level, sea, near_lakes.as_ref(), abort);
        let deposits = fans.map(|fans| {
            let mut deposits = level.mesh.sample(|uv| fans.at(uv));
            add(&mut deposits, &fillings);
            level.mesh.map_of(deposits)
        });
        let change = level.mesh.map_of(level.change());
        let heights = if is_sphere || bedrock.gates.is_some() {
            let mut heights = (bedrock.heights)(change.nodes);
            let gates = bedrock.gates.map(|gates| gates(change.nodes));
            for (node, height) in heights.values.iter_mut().enumerate() {
                *height += change.values[node] * gates.as_ref().map_or(1.0, |gates| gates.values[node]);
            }
            heights
        } else {
            level.mesh.map_of(level.land)
        };
        Worn { heights, change, deposits }
    }

    /// Returns how much erosion may act at each node, or `None` if it acts fully everywhere. It spares a lake and its
    /// shore, because a river would soon cut through that and drain it.
    fn gates(&self, bedrock: &Bedrock, mesh: &Mesh, near_lakes: Option<&Heightmap>) -> Option<Vec<f32>> {
        let masked = bedrock.gates.map(|gates| mesh.values_of(gates(mesh.nodes)));
        let Some(near_lakes) = near_lakes else { return masked };
        let sparing = (10.0 * self.lakes).min(1.0) as f32;
        let mut gates = mesh.sample(|uv| (1.0 - sparing * near_lakes.at(uv)).clamp(0.0, 1.0));
        multiply(&mut gates, masked.iter().flatten());
        Some(gates)
    }

    /// Returns the land after one step of its rivers, which lifts it back toward `start`, cuts it, and deposits sediment.
    fn cut(&self, mesh: &Mesh, rivers: &Rivers, start: &[f32], sea: f32, cutting: f32) -> Vec<f32> {
        let catchments = rivers.catchments();
        let cell = mesh.cell_side();
        let sizes = rivers.sizes(&catchments, if self.routing == Routing::Winding { VALLEY_WIDTH } else { 0.0 }, cell);

        // From the outlets upward, each node is solved for with the new height of the one below it.
        let mut heights: Vec<f32> = Vec::with_capacity(rivers.reaches.len());
        for (index, (reach, size)) in rivers.reaches.iter().zip(sizes).enumerate() {
            let risen = reach.height + UPLIFT * cutting * (start[reach.node as usize] - reach.height).max(0.0);
            let power = cutting * size * cell / reach.length;
            if reach.next as usize == index {
                heights.push(reach.height);
            } else {
                let below = heights[reach.next as usize].max(sea);
                heights.push((risen + power * below) / (1.0 + power));
            }
        }

        let removed = rivers.reaches.iter().zip(&heights).map(|(reach, new)| (reach.height - new).max(0.0));
        let loads = rivers.accumulate(removed.collect());
        let mut land = vec![0.0; start.len()];
        for (index, reach) in rivers.reaches.iter().enumerate() {
            let slope = (heights[index] - heights[reach.next as usize]).max(0.0) / reach.length;
            let flatness = (1.0 - 4.0 * slope / self.talus as f32).max(0.0);
            let is_outlet = reach.next as usize == index;
            let settled = if is_outlet {
                0.0
            } else {
                SETTLING * self.sediment as f32 * flatness * loads[index] / catchments[index]
            };
            land[reach.node as usize] = heights[index] + settled;
        }
        land
    }

    /// Returns the land after one step in which steep slopes slide, and pile up below as talus. No rock is lost.
    fn slide(&self, mesh: &Mesh, land: &[f32]) -> Vec<f32> {
        let steepest = (mesh.nodes.cell() * self.talus).as_vec2().to_array();
        mesh.diffuse(land, self.amount.min(1.0) as f32, |axis, rise| {
            SLIDING * (rise - rise.max(-steepest[axis]).min(steepest[axis])) + CREEP * rise
        })
    }

    /// Fills the hollows with sediment, but for the share that stays as lakes. Returns the filling's thickness.
    fn fill_hollows(&self, level: &mut Level, sea: f32, near_lakes: Option<&Heightmap>, abort: Abort) -> Vec<f32> {
        let Level { mesh, original, land } = level;
        let mut fullness = (self.amount / FULL_FILLING).min(1.0) as f32;
        if self.routing == Routing::Winding {
            // A great river cuts deeply even at a small amount, so the change is held to a limit that grows with that.
            let limit = (self.amount * (0.5 + 3.0 * self.amount)).max(1e-9) as f32;
            for (height, original) in land.iter_mut().zip(&*original) {
                let change = *height - original;
                *height = original + change / (1.0 + (change / limit).powi(2)).sqrt();
            }
            fullness = fullness.powi(3);
        }
        let kept = near_lakes.map(|near| mesh.sample(|uv| self.lakes as f32 * near.at(uv).clamp(0.0, 1.0)));
        let filled = deposits::filled(mesh, land, sea, self.routing, abort);
        let filled = mixed(land, &filled, |node| fullness * kept.as_ref().map_or(1.0, |kept| 1.0 - kept[node]));
        let unfilled = std::mem::replace(land, filled);
        land.iter().zip(unfilled).map(|(filled, unfilled)| filled - unfilled).collect()
    }
}

fn add(values: &mut [f32], more: &[f32]) {
    for (value, more) in values.iter_mut().zip(more) {
        *value += more;
    }
}

fn multiply<'a>(values: &mut [f32], factors: impl Iterator<Item = &'a f32>) {
    for (value, factor) in values.iter_mut().zip(factors) {
        *value *= factor;
    }
}

/// Returns values that lie between two lists, by the share of the second that `share` gives for each index.
fn mixed(first: &[f32], second: &[f32], share: impl Fn(usize) -> f32) -> Vec<f32> {
    let pairs = first.iter().zip(second).enumerate();
    pairs.map(|(index, (first, second))| share(index) * second + (1.0 - share(index)) * first).collect()
}
