//! The drainage network: where the water goes from every node.
//!
//! The land is flooded from its outlets upward (Barnes, Lehman and Mulla, 2014), so water finds a path out of every
//! hollow. The priority queue is one bucket for each level of height, which keeps the time linear in the nodes.

use std::{f32::consts::SQRT_2, hint::select_unpredictable, ops::Range};

use super::{Mesh, Routing, mesh::Neighborhood};
use crate::base::{
    geometry::bounds_of,
    hash::{mix, unit},
    progress::Abort,
};

/// The number of buckets in the flood's queue.
const LEVELS: usize = 1 << 14;
/// The largest fraction by which a descent is randomly made to seem steeper. With none, rivers would run straight in
/// eight directions.
const WANDER: f32 = 0.9;
/// The same fraction for winding rivers.
const WINDING_WANDER: f32 = 0.5;
const NODES_PER_ABORT_CHECK: usize = 1 << 16;

/// A stretch of river: one node, and the link to the node that takes its water.
#[derive(Clone, Copy)]
pub struct Reach {
    /// The node's index in the mesh.
    pub node: u32,
    /// The index in [`Rivers::reaches`] of the node that takes this node's water. An outlet has its own index.
    pub next: u32,
    /// The distance to the next node, as a fraction of the land's width.
    pub length: f32,
    pub height: f32,
}

/// The drainage network of a heightmap.
pub struct Rivers {
    /// One reach for each node. Each comes after the one that takes its water.
    pub reaches: Vec<Reach>,
}

/// A node's state during the flood. The flood reads both fields of each neighbor, so they lie together in memory.
#[derive(Clone, Copy)]
struct Node {
    height: f32,
    /// The node's index among the reaches, or [`DRY`] or [`QUEUED`] while it has none.
    reach_index: u32,
}

/// The mark of a node that the flood has not reached.
const DRY: u32 = u32::MAX;
/// The mark of a node that waits in the queue.
const QUEUED: u32 = u32::MAX - 1;

/// The state of a flood that rises through the land.
struct Flood {
    nodes: Vec<Node>,
    /// The nodes that wait above the water. Each level has a range of this, with room for all nodes of its height.
    waiting: Vec<u32>,
    /// The part of each level's range that is filled.
    levels: Vec<Range<u32>>,
    /// The nodes at the water's level, or in a hollow beneath it, in the order in which they are visited.
    flooded: Vec<u32>,
    lowest: f32,
    levels_per_height: f32,
    sea: f32,
}

impl Flood {
    fn new(heights: &[f32], [lowest, highest]: [f32; 2], sea: f32) -> Self {
        let mut flood = Self {
            nodes: heights.iter().map(|&height| Node { height, reach_index: DRY }).collect(),
            waiting: vec![0; heights.len()],
            levels: Vec::with_capacity(LEVELS),
            flooded: Vec::new(),
            lowest,
            levels_per_height: LEVELS as f32 / (highest - lowest).max(1e-12),
            sea,
        };
        let mut counts = vec![0; LEVELS];
        for &height in heights {
            counts[flood.level_of(height)] += 1;
        }
        let mut start = 0;
        for count in counts {
            flood.levels.push(start..start);
            start += count;
        }
        flood
    }

    /// Returns the level of a height. The entire sea floor has one level, so it is visited in memory order.
    #[inline]
    fn level_of(&self, height: f32) -> usize {
        (((height.max(self.sea) - self.lowest) * self.levels_per_height) as u32 as usize).min(LEVELS - 1)
    }

    /// Queues a node at the level of its height, unless the water has reached that. `water` is `None` before it rises.
    #[inline]
    fn enqueue(&mut self, node: usize, water: Option<usize>) {
        let level = self.level_of(self.nodes[node].height);
        self.nodes[node].reach_index = QUEUED;
        if water.is_some_and(|water| level <= water) {
            self.flooded.push(node as u32);
        } else {
            self.waiting[self.levels[level].end as usize] = node as u32;
            self.levels[level].end += 1;
        }
    }

    /// Queues those of a node's `neighbors` whose `states` are dry, in their order.
    #[inline(always)]
    fn enqueue_dry(&mut self, neighbors: &[usize; 8], states: &[Node; 8], water: usize) {
        // A branch for each neighbor would often be mispredicted.
        let mut dry =
            (0..8).fold(0, |bits, direction| bits | u32::from(states[direction].reach_index == DRY) << direction);
        while dry != 0 {
            let neighbor = neighbors[dry.trailing_zeros() as usize];
            // At an edge, two directions lead to the same node.
            if self.nodes[neighbor].reach_index == DRY {
                self.enqueue(neighbor, Some(water));
            }
            dry &= dry - 1;
        }
    }

    /// Raises the water to a level, which floods the nodes that wait there.
    fn rise_to(&mut self, level: usize) {
        let Range { start, end } = self.levels[level];
        self.flooded.clear();
        self.flooded.extend(&self.waiting[start as usize..end as usize]);
    }
}

/// Returns the factor by which the drop to each neighbor counts. Each four bits of `random` make one seem steeper.
///
/// On a smooth slope, the steepest of eight neighbors is the same one for a long way, so a river runs straight. A
/// winding river takes a diagonal to be from 1 to 2 cells long, at random. It then steps diagonally just often enough to
/// follow the true slope (Fairfield and Leymarie, 1991).
#[inline(always)]
fn preferences(routing: Routing, lengths: &[f32; 8], random: u32) -> [[f32; 2]; 8] {
    let (wander, diagonal) = match routing {
        Routing::Steepest => (WANDER, 1.0),
        Routing::Winding => (WINDING_WANDER, SQRT_2 / (1.0 + unit(mix(random)) as f32)),
    };
    std::array::from_fn(|direction| {
        let share = if direction < 4 { 1.0 } else { diagonal };
        [share / lengths[direction], 1.0 + wander / 15.0 * (random >> (4 * direction) & 15) as f32]
    })
}

/// Returns the direction in which the land falls most from `height`, among the neighbors that have been visited. The
/// first wins a tie. Each drop is multiplied by both of its `preferences`.
#[inline(always)]
fn steepest_descent(height: f32, neighbors: &[Node; 8], preferences: &[[f32; 2]; 8]) -> Option<usize> {
    let mut best = 0;
    for direction in 0..8 {
        let neighbor = neighbors[direction];
        // In a hollow, every visited neighbor is higher. Any of them leads out.
        let fall = (height - neighbor.height).max(1e-12) * preferences[direction][0] * preferences[direction][1];
        // Positive floats are ordered as their bits are, and integers are compared without a branch.
        let rank = u64::from(fall.to_bits()) << 3 | (7 - direction as u64);
        best = best.max(select_unpredictable(neighbor.reach_index < QUEUED, rank, 0));
    }
    (best > 0).then_some(7 - best as usize % 8)
}

impl Rivers {
    /// Finds the rivers of a land. Water leaves by the edges that don't wrap and below the `sea`, or else at the lowest
    /// node. `salt` varies the random wander. After an `abort`, some nodes are missing.
    pub fn of(mesh: &Mesh, land: &[f32], sea: f32, routing: Routing, salt: u32, abort: Abort) -> Self {
        let [lowest, highest] = bounds_of(land.iter().copied());
        let sea = if mesh.is_closed() { sea.max(lowest) } else { sea };
        let mut flood = Flood::new(land, [lowest, highest], sea);
        for (node, &height) in land.iter().enumerate() {
            if height <= sea || mesh.is_edge(node) {
                flood.enqueue(node, None);
            }
        }

        let outlet_length = mesh.nodes.cell().x as f32;
        let mut reaches: Vec<Reach> = Vec::with_capacity(land.len());
        for level in 0..LEVELS {
            flood.rise_to(level);
            let mut visited = 0;
            while let Some(&node) = flood.flooded.get(visited) {
                visited += 1;
                if reaches.len().is_multiple_of(NODES_PER_ABORT_CHECK) && abort() {
                    return Self { reaches };
                }
                let height = flood.nodes[node as usize].height;
                let reach_index = reaches.len() as u32;
                let Neighborhood { nodes: neighbors, lengths, is_edge } = mesh.around(node as usize);
                let states = neighbors.map(|neighbor| flood.nodes[neighbor]);
                let mut reach = Reach { node, next: reach_index, length: outlet_length, height };
                if height > sea && !is_edge {
                    let preferences = preferences(routing, &lengths, mix(node ^ salt));
                    let Some(direction) = steepest_descent(height, &states, &preferences) else {
                        // On a sphere, the node that queued this one may be no neighbor of it. Another one will be.
                        flood.nodes[node as usize].reach_index = DRY;
                        continue;
                    };
                    reach.next = states[direction].reach_index;
                    reach.length = lengths[direction];
                }
                flood.enqueue_dry(&neighbors, &states, level);
                flood.nodes[node as usize].reach_index = reach_index;
                reaches.push(reach);
            }
        }
        Self { reaches }
    }

    /// Takes one amount for each reach, and adds to it the amounts of all reaches upstream.
    pub fn accumulate(&self, mut amounts: Vec<f32>) -> Vec<f32> {
        for (index, reach) in self.reaches.iter().enumerate().rev() {
            if reach.next as usize != index {
                amounts[reach.next as usize] += amounts[index];
            }
        }
        amounts
    }

    /// Returns how many nodes drain through each reach.
    pub fn catchments(&self) -> Vec<f32> {
        self.accumulate(vec![1.0; self.reaches.len()])
    }

    /// Returns the size of the river at each reach, which is the square root of its catchment.
    ///
    /// A river also gives its size to its banks, less and less of it with distance. That makes it `width` times its
    /// size wide on each side, in cells.
    pub fn sizes(&self, catchments: &[f32], width: f32, cell_side: f32) -> Vec<f32> {
        let mut sizes: Vec<f32> = catchments.iter().map(|catchment| catchment.sqrt()).collect();
        if width > 0.0 {
            let loss_per_length = 1.0 / (width * cell_side);
            for (index, reach) in self.reaches.iter().enumerate() {
                sizes[index] = sizes[index].max(sizes[reach.next as usize] - loss_per_length * reach.length);
            }
        }
        sizes
    }
}
