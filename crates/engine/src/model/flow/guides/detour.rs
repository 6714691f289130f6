//! A map of the canvas that shrinks each obstacle to a point, and leaves what is far from it in place.
//!
//! A field that is read through this map has the paths that it had, but parted round the obstacles. A stream function
//! is then constant along each shore, which is the condition of Bridson, Hourihan and Nordenstam (2007). Here the free
//! space is called water, its distance from an obstacle is its depth, and its rim is a shore.

use std::collections::VecDeque;

use glam::{DMat2, DVec2, dvec2};
use rayon::prelude::*;

use super::Raster;
use crate::{base::geometry::smoothstep, model::flow::field::nodes::Nodes};

/// The width of a shore, in cells. Obstacles whose shores touch count as one, or jets would shoot between them.
const SHORE_CELLS: f64 = 3.0;
/// The owner of a node that no shore has claimed yet.
const UNCLAIMED: u32 = u32::MAX;

/// The x and the y that each node maps to.
pub struct Detour([Raster; 2]);

/// One connected shore. The hole in a letter such as O has a shore of its own.
#[derive(Default)]
struct Shore {
    sum_of_positions: DVec2,
    nodes: usize,
    /// The greatest depth of the water that is nearer to this shore than to any other.
    deepest: f32,
}

/// Evaluates Bridson's ramp, which rises smoothly from 0 at the shore to 1.
fn ramp(fraction: f64) -> f64 {
    let t = fraction.clamp(0.0, 1.0);
    t * (15.0 - 10.0 * t * t + 3.0 * t.powi(4)) / 8.0
}

impl Detour {
    /// Builds the map from `depths`, the distances from what is solid. Returns `None` if there is no shore.
    pub fn new(depths: &Raster, berth: f64) -> Option<Self> {
        let nodes = depths.nodes;
        let (shores, owners) = find_shores(depths);
        if shores.is_empty() {
            return None;
        }
        let raster_by_owner = |value: &dyn Fn(&Shore) -> f64| {
            let values: Vec<f32> = shores.iter().map(|shore| value(shore) as f32).collect();
            Raster::from_fn(nodes, |node| values[owners[node] as usize])
        };
        let mut rasters = [
            depths.clone(),
            raster_by_owner(&|shore| shore.sum_of_positions.x / shore.nodes as f64),
            raster_by_owner(&|shore| shore.sum_of_positions.y / shore.nodes as f64),
            raster_by_owner(&|shore| berth.min(shore.deepest.into()).max(nodes.cell.x)),
        ];
        rasters.par_iter_mut().for_each(|raster| smooth_offshore(raster, depths, berth));

        let [depths, xs, ys, berths] = rasters;
        Some(Self([(0, xs), (1, ys)].map(|(axis, centers)| {
            Raster::from_fn(nodes, |node| {
                let center = f64::from(centers.values[node]);
                let kept_offset = ramp((depths.values[node] / berths.values[node]).into());
                (center + kept_offset * (nodes.position(node)[axis] - center)) as f32
            })
        })))
    }

    /// Returns the position that a node maps to, and the matrix that brings a velocity from there back to the node: the
    /// adjugate of the map's derivative.
    pub fn at(&self, node: usize) -> (DVec2, DMat2) {
        let [x_gradient, y_gradient] = self.0.each_ref().map(|raster| raster.nodes.slope_at_node(&raster.values, node));
        let [x, y] = self.0.each_ref().map(|raster| f64::from(raster.values[node]));
        (dvec2(x, y), DMat2::from_cols(-y_gradient.perp(), x_gradient.perp()))
    }
}

/// Returns the connected shores, and each node's owner: the index of the shore that is nearest to it.
fn find_shores(depths: &Raster) -> (Vec<Shore>, Vec<u32>) {
    let nodes = &depths.nodes;
    let width = (SHORE_CELLS * nodes.cell.x) as f32;
    let is_shore = |node: usize| depths.values[node] > 0.0 && depths.values[node] < width;
    let mut owners = vec![UNCLAIMED; nodes.count()];
    let mut shores = Vec::new();
    let mut shore_nodes = VecDeque::new();
    for start in (0..nodes.count()).filter(|&node| is_shore(node)) {
        if owners[start] != UNCLAIMED {
            continue;
        }
        owners[start] = shores.len() as u32;
        let mut shore = Shore::default();
        flood_fill(nodes, &mut owners, [start].into(), is_shore, |node| {
            shore.sum_of_positions += nodes.position(node);
            shore.nodes += 1;
            shore_nodes.push_back(node);
        });
        shores.push(shore);
    }
    flood_fill(nodes, &mut owners, shore_nodes, |_| true, |_| {});
    for (&owner, &depth) in owners.iter().zip(&depths.values) {
        if let Some(shore) = shores.get_mut(owner as usize) {
            shore.deepest = shore.deepest.max(depth);
        }
    }
    (shores, owners)
}

/// Passes each queued node's owner on to its unclaimed neighbors, breadth first.
fn flood_fill(
    nodes: &Nodes,
    owners: &mut [u32],
    mut queue: VecDeque<usize>,
    may_enter: impl Fn(usize) -> bool,
    mut visit: impl FnMut(usize),
) {
    while let Some(node) = queue.pop_front() {
        visit(node);
        for neighbor in nodes.neighbors(node) {
            if owners[neighbor] == UNCLAIMED && may_enter(neighbor) {
                owners[neighbor] = owners[node];
                queue.push_back(neighbor);
            }
        }
    }
}

/// Blurs a raster more the deeper the water is, and not at all on a shore. That removes the seams between one shore's
/// water and the next, and lets paths bend round a word as a whole before they bend round its letters.
fn smooth_offshore(raster: &mut Raster, depths: &Raster, berth: f64) {
    let cell = raster.nodes.cell.x;
    for radius in [12, 6, 3, 1].into_iter().filter(|&radius| radius == 1 || 2.0 * cell * (radius as f64) < berth) {
        let blurred = raster.blurred(radius);
        let per_depth = 1.0 / (3.0 * cell * radius as f64);
        for ((value, blurred), &depth) in raster.values.iter_mut().zip(blurred.values).zip(&depths.values) {
            *value += (blurred - *value) * smoothstep(f64::from(depth) * per_depth) as f32;
        }
    }
}
