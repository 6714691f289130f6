//! A map of the canvas that shrinks each obstacle to a point, and leaves what is far from it in place.
//!
//! A field that is read through this map has the paths that it had, but parted round the obstacles. A stream
//! function is then constant along each shore, which is the condition of Bridson, Hourihan and Nordenstam (2007).

use std::collections::VecDeque;

use glam::{DMat2, DVec2, dvec2};
use rayon::prelude::*;

use super::Raster;
use crate::{flow::nodes::Nodes, geometry::smoothstep};

/// A shore is this many cells wide. Obstacles whose shores touch count as one, or jets would shoot between them.
const SHORE: f64 = 3.0;
const UNCLAIMED: u32 = u32::MAX;

/// For each node, the x and the y that it maps to.
pub struct Detour([Raster; 2]);

/// One connected shore. The counter of a letter has its own.
#[derive(Default)]
struct Shore {
    sum_of_places: DVec2,
    nodes: usize,
    /// The greatest depth of the water that is nearer to it than to any other.
    deepest: f32,
}

/// Bridson's ramp, from 0 at the shore to 1.
fn ramp(fraction: f64) -> f64 {
    let t = fraction.clamp(0.0, 1.0);
    t * (15.0 - 10.0 * t * t + 3.0 * t.powi(4)) / 8.0
}

impl Detour {
    /// `depths` are the distances from what is solid. `None` if there is no shore.
    pub fn new(depths: &Raster, berth: f64) -> Option<Self> {
        let nodes = depths.nodes;
        let (shores, owners) = find_shores(depths);
        if shores.is_empty() {
            return None;
        }
        let of_owner = |value: &dyn Fn(&Shore) -> f64| {
            let values: Vec<f32> = shores.iter().map(|shore| value(shore) as f32).collect();
            Raster::from_fn(nodes, |node| values[owners[node] as usize])
        };
        let mut rasters = [
            depths.clone(),
            of_owner(&|shore| shore.sum_of_places.x / shore.nodes as f64),
            of_owner(&|shore| shore.sum_of_places.y / shore.nodes as f64),
            of_owner(&|shore| berth.min(shore.deepest.into()).max(nodes.cell.x)),
        ];
        rasters.par_iter_mut().for_each(|raster| smooth_offshore(raster, depths, berth));

        let [depths, xs, ys, berths] = rasters;
        Some(Self([(0, xs), (1, ys)].map(|(axis, middles)| {
            Raster::from_fn(nodes, |node| {
                let middle = f64::from(middles.values[node]);
                let freedom = ramp((depths.values[node] / berths.values[node]).into());
                (middle + freedom * (nodes.place(node)[axis] - middle)) as f32
            })
        })))
    }

    /// Where a node maps to, and the matrix that brings a velocity from there back to it: the adjugate of the
    /// map's derivative.
    pub fn at(&self, node: usize) -> (DVec2, DMat2) {
        let [of_x, of_y] = self.0.each_ref().map(|raster| raster.nodes.slope_at_node(&raster.values, node));
        let [x, y] = self.0.each_ref().map(|raster| f64::from(raster.values[node]));
        (dvec2(x, y), DMat2::from_cols(-of_y.perp(), of_x.perp()))
    }
}

/// Also gives, for each node, the number of the nearest.
fn find_shores(depths: &Raster) -> (Vec<Shore>, Vec<u32>) {
    let nodes = &depths.nodes;
    let width = (SHORE * nodes.cell.x) as f32;
    let is_shore = |node: usize| depths.values[node] > 0.0 && depths.values[node] < width;
    let mut owners = vec![UNCLAIMED; nodes.count()];
    let mut shores = Vec::new();
    let mut all_shores = VecDeque::new();
    for start in (0..nodes.count()).filter(|&node| is_shore(node)) {
        if owners[start] != UNCLAIMED {
            continue;
        }
        owners[start] = shores.len() as u32;
        let mut shore = Shore::default();
        spread(nodes, &mut owners, [start].into(), is_shore, |node| {
            shore.sum_of_places += nodes.place(node);
            shore.nodes += 1;
            all_shores.push_back(node);
        });
        shores.push(shore);
    }
    spread(nodes, &mut owners, all_shores, |_| true, |_| {});
    for (&owner, &depth) in owners.iter().zip(&depths.values) {
        if let Some(shore) = shores.get_mut(owner as usize) {
            shore.deepest = shore.deepest.max(depth);
        }
    }
    (shores, owners)
}

/// Hands each node's owner on to its unclaimed neighbors, breadth first.
fn spread(
    nodes: &Nodes,
    owners: &mut [u32],
    mut waiting: VecDeque<usize>,
    may_enter: impl Fn(usize) -> bool,
    mut visit: impl FnMut(usize),
) {
    while let Some(node) = waiting.pop_front() {
        visit(node);
        for neighbor in nodes.neighbors(node) {
            if owners[neighbor] == UNCLAIMED && may_enter(neighbor) {
                owners[neighbor] = owners[node];
                waiting.push_back(neighbor);
            }
        }
    }
}

/// Blurs more the deeper the water is, and not at all on a shore. That takes out the seams between one shore's
/// water and the next, and lets paths see a word as a whole before they see its letters.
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
