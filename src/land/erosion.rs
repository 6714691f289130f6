//! Rivers cut into rising land, by the implicit stream-power method of Braun and Willett (2013).
//!
//! The valleys are found on a coarse grid, and each finer one adds their branches. So a coarse preview has the same valleys.

use super::{Heightmap, Nodes, rivers::Rivers};
use crate::{hash::hash, progress::Abort};

pub const COARSEST: usize = 128;
/// On the coarsest grid, on the next, and on each one after that.
const STEPS: [u32; 3] = [16, 10, 5];
/// For an amount of 1, how far a node that takes no water from others sinks toward the next in one step.
const CUTTING: f32 = 0.09;
/// Each finer grid cuts this much less, or gullies would hide the valleys.
const FADING: f32 = 0.62;
/// How much of what it has lost the land regains in one step, over that figure.
const UPLIFT: f32 = 1.2;
/// Of the sediment that a river carries for each node that it drains, how much it drops on flat ground.
const SETTLING: f32 = 0.9;
/// How much of its excess over the talus angle a slope sheds to each neighbor in one step.
const SLIDING: f32 = 0.1;
/// How much of any slope it sheds, which rounds the ridges a little.
const CREEP: f32 = 0.02;
/// Below this amount hollows are only partly filled, so that the land does not jump as erosion sets in.
const FULL_FILLING: f64 = 0.15;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Erosion {
    pub amount: f64,
    pub sediment: f64,
    /// The steepest rise that loose rock holds, for each width of the land.
    pub talus: f64,
}

impl Erosion {
    /// `heights` gives the land before any erosion, on any nodes. Gives that on `nodes`, and then the eroded land.
    pub fn wear(&self, nodes: Nodes, heights: impl Fn(Nodes) -> Heightmap, sea: f32, abort: Abort) -> [Heightmap; 2] {
        let coarser = std::iter::successors(Some(COARSEST), |cells| Some(2 * cells))
            .take_while(|&cells| 3 * cells < 2 * nodes.cells[0]);
        let mut last: Option<[Heightmap; 2]> = None;
        for (level, nodes) in
            coarser.map(|cells| Nodes::new(cells, nodes.tallness, nodes.wraps)).chain([nodes]).enumerate()
        {
            let original = heights(nodes);
            let change = last.take().map(|[original, worn]| worn.less(&original));
            let start = Heightmap::from_fn(nodes, |column, row| {
                original.get(column as isize, row as isize)
                    + change.as_ref().map_or(0.0, |change| change.at(nodes.uv(column, row)))
            });
            drop(change);
            let mut worn = start.clone();
            for step in (0..STEPS[level.min(2)]).take_while(|_| !abort()) {
                let cutting = CUTTING * self.amount as f32 * FADING.powi(level as i32);
                self.run_rivers(&mut worn, &start, sea, cutting, step, abort);
                worn = self.slid(&worn);
            }
            last = Some([original, worn]);
            if abort() {
                break;
            }
        }
        let [original, mut worn] = last.expect("there is one level or more");
        fill_hollows(&mut worn, sea, (self.amount / FULL_FILLING).min(1.0) as f32, abort);
        [original, worn]
    }

    fn run_rivers(&self, land: &mut Heightmap, start: &Heightmap, sea: f32, cutting: f32, step: u32, abort: Abort) {
        let rivers = Rivers::of(land, sea, hash([step / 4]), abort);
        let catchments = rivers.catchments();
        let cell = land.nodes.cell().element_product().sqrt() as f32;

        // From the outlets upward, each node is solved for with the new height of the one below it.
        let mut heights: Vec<f32> = Vec::with_capacity(rivers.reaches.len());
        for (place, (reach, catchment)) in rivers.reaches.iter().zip(&catchments).enumerate() {
            let risen = reach.height + UPLIFT * cutting * (start.values[reach.node as usize] - reach.height).max(0.0);
            let power = cutting * catchment.sqrt() * cell / reach.length;
            let below = if reach.next as usize == place { reach.height } else { heights[reach.next as usize].max(sea) };
            heights.push(if reach.next as usize == place {
                reach.height
            } else {
                (risen + power * below) / (1.0 + power)
            });
        }

        let loads = rivers
            .gathered(rivers.reaches.iter().zip(&heights).map(|(reach, new)| (reach.height - new).max(0.0)).collect());
        for (place, reach) in rivers.reaches.iter().enumerate() {
            let slope = (heights[place] - heights[reach.next as usize]).max(0.0) / reach.length;
            let flatness = (1.0 - 4.0 * slope / self.talus as f32).max(0.0);
            let is_outlet = reach.next as usize == place;
            let settled = if is_outlet {
                0.0
            } else {
                SETTLING * self.sediment as f32 * flatness * loads[place] / catchments[place]
            };
            land.values[reach.node as usize] = heights[place] + settled;
        }
    }

    /// What is too steep slides down, and lies at its foot as talus. No rock is lost.
    fn slid(&self, land: &Heightmap) -> Heightmap {
        let steepest = (land.nodes.cell() * self.talus).as_vec2();
        let amount = self.amount.min(1.0) as f32;
        Heightmap::from_fn(land.nodes, |column, row| {
            let [column, row] = [column as isize, row as isize];
            let own = land.get(column, row);
            let from = |(x, y, steepest): (isize, isize, f32)| {
                let rise = land.get(column + x, row + y) - own;
                SLIDING * (rise - rise.clamp(-steepest, steepest)) + CREEP * rise
            };
            own + amount
                * [(1, 0, steepest.x), (-1, 0, steepest.x), (0, 1, steepest.y), (0, -1, steepest.y)]
                    .map(from)
                    .iter()
                    .sum::<f32>()
        })
    }
}

/// With sediment. At a `fullness` of 1 that reaches just above the way out.
fn fill_hollows(land: &mut Heightmap, sea: f32, fullness: f32, abort: Abort) {
    const LEAST_FALL: f32 = 0.01;
    let mut reaches = Rivers::of(land, sea, 0, abort).reaches;
    for place in 0..reaches.len() {
        let reach = reaches[place];
        if reach.next as usize != place {
            reaches[place].height = reach.height.max(reaches[reach.next as usize].height + LEAST_FALL * reach.length);
            land.values[reach.node as usize] = fullness * reaches[place].height + (1.0 - fullness) * reach.height;
        }
    }
}
