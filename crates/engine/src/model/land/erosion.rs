//! Rivers cut into rising land, by the implicit stream-power method of Braun and Willett (2013).
//!
//! The valleys are found on a coarse grid, and each finer grid adds their branches. A coarse preview therefore has
//! the same valleys.

use super::{Heightmap, Nodes, rivers::Rivers};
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

/// The parameters of an erosion.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Erosion {
    pub amount: f64,
    pub sediment: f64,
    /// The steepest slope that loose rock holds, as a change in value per width of the land.
    pub talus: f64,
}

impl Erosion {
    /// Returns the land on `nodes`, before and after erosion. `heights` samples the original land on any grid.
    pub fn wear(&self, nodes: Nodes, heights: impl Fn(Nodes) -> Heightmap, sea: f32, abort: Abort) -> [Heightmap; 2] {
        let coarser = std::iter::successors(Some(COARSEST), |cells| Some(2 * cells))
            .take_while(|&cells| 3 * cells < 2 * nodes.cells[0]);
        let mut previous: Option<[Heightmap; 2]> = None;
        for (level, nodes) in
            coarser.map(|cells| Nodes::new(cells, nodes.height_over_width, nodes.wraps)).chain([nodes]).enumerate()
        {
            let original = heights(nodes);
            let change = previous.take().map(|[original, eroded]| eroded.less(&original));
            let start = Heightmap::from_fn(nodes, |column, row| {
                original.get(column as isize, row as isize)
                    + change.as_ref().map_or(0.0, |change| change.at(nodes.uv(column, row)))
            });
            drop(change);
            let mut eroded = start.clone();
            for step in (0..STEPS[level.min(2)]).take_while(|_| !abort()) {
                let cutting = CUTTING * self.amount as f32 * FADING.powi(level as i32);
                self.run_rivers(&mut eroded, &start, sea, cutting, step, abort);
                eroded = self.slide(&eroded);
            }
            previous = Some([original, eroded]);
            if abort() {
                break;
            }
        }
        let [original, mut eroded] = previous.expect("there is one level or more");
        fill_hollows(&mut eroded, sea, (self.amount / FULL_FILLING).min(1.0) as f32, abort);
        [original, eroded]
    }

    /// Runs one step of river erosion: lifts the land back toward `start`, cuts it, and deposits sediment.
    fn run_rivers(&self, land: &mut Heightmap, start: &Heightmap, sea: f32, cutting: f32, step: u32, abort: Abort) {
        let rivers = Rivers::of(land, sea, hash([step / 4]), abort);
        let catchments = rivers.catchments();
        let cell = land.nodes.cell().element_product().sqrt() as f32;

        // From the outlets upward, each node is solved for with the new height of the one below it.
        let mut heights: Vec<f32> = Vec::with_capacity(rivers.reaches.len());
        for (index, (reach, catchment)) in rivers.reaches.iter().zip(&catchments).enumerate() {
            let risen = reach.height + UPLIFT * cutting * (start.values[reach.node as usize] - reach.height).max(0.0);
            let power = cutting * catchment.sqrt() * cell / reach.length;
            if reach.next as usize == index {
                heights.push(reach.height);
            } else {
                let below = heights[reach.next as usize].max(sea);
                heights.push((risen + power * below) / (1.0 + power));
            }
        }

        let removed = rivers.reaches.iter().zip(&heights).map(|(reach, new)| (reach.height - new).max(0.0));
        let loads = rivers.accumulate(removed.collect());
        for (index, reach) in rivers.reaches.iter().enumerate() {
            let slope = (heights[index] - heights[reach.next as usize]).max(0.0) / reach.length;
            let flatness = (1.0 - 4.0 * slope / self.talus as f32).max(0.0);
            let is_outlet = reach.next as usize == index;
            let settled = if is_outlet {
                0.0
            } else {
                SETTLING * self.sediment as f32 * flatness * loads[index] / catchments[index]
            };
            land.values[reach.node as usize] = heights[index] + settled;
        }
    }

    /// Returns the land after one step in which steep slopes slide, and pile up below as talus. No rock is lost.
    fn slide(&self, land: &Heightmap) -> Heightmap {
        let steepest = (land.nodes.cell() * self.talus).as_vec2();
        let amount = self.amount.min(1.0) as f32;
        let neighbors = [([1, 0], steepest.x), ([-1, 0], steepest.x), ([0, 1], steepest.y), ([0, -1], steepest.y)];
        Heightmap::from_rows(land.nodes, |row, inflows| {
            let heights = land.row(row as isize);
            let mut others = vec![0.0; heights.len()];
            for (offset, steepest) in neighbors {
                land.neighbors_of_row(row, offset, &mut others);
                for ((inflow, other), height) in inflows.iter_mut().zip(&others).zip(heights) {
                    let rise = other - height;
                    *inflow += SLIDING * (rise - rise.clamp(-steepest, steepest)) + CREEP * rise;
                }
            }
            for (inflow, height) in inflows.iter_mut().zip(heights) {
                *inflow = height + amount * *inflow;
            }
        })
    }
}

/// Fills the hollows with sediment. At a `fullness` of 1, each is filled to just above its outlet.
fn fill_hollows(land: &mut Heightmap, sea: f32, fullness: f32, abort: Abort) {
    const MIN_SLOPE: f32 = 0.01;
    let mut reaches = Rivers::of(land, sea, 0, abort).reaches;
    for index in 0..reaches.len() {
        let reach = reaches[index];
        if reach.next as usize != index {
            reaches[index].height = reach.height.max(reaches[reach.next as usize].height + MIN_SLOPE * reach.length);
            land.values[reach.node as usize] = fullness * reaches[index].height + (1.0 - fullness) * reach.height;
        }
    }
}
