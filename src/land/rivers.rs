//! Where the water goes from every node.
//!
//! The land is flooded from its outlets upward (Barnes, Lehman and Mulla, 2014), so water finds its way out of every hollow.
//! The queue is a list of levels, which keeps the time linear in the nodes.

use super::Heightmap;
use crate::{geometry::bounds_of, hash::mix, progress::Abort};

const LEVELS: usize = 1 << 14;
const STEPS: [[isize; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// How much a way down may seem steeper than it is. With none, rivers would run in eight straight directions.
const WANDER: f32 = 0.9;
const BETWEEN_CHECKS: usize = 1 << 16;

/// One node, and the way that its water leaves.
#[derive(Clone, Copy)]
pub struct Reach {
    pub node: u32,
    /// The place in [`Rivers::reaches`] of the node that takes its water. An outlet has its own.
    pub next: u32,
    /// To that node, as a fraction of the land's width.
    pub length: f32,
    pub height: f32,
}

pub struct Rivers {
    /// Each comes after the one that takes its water.
    pub reaches: Vec<Reach>,
}

/// Neighbors lie together in memory, and so does all that the flood asks of one.
#[derive(Clone, Copy)]
struct Node {
    height: f32,
    /// Its place among the reaches, or how far it is from having one.
    place: u32,
}

const DRY: u32 = u32::MAX;
const WAITING: u32 = u32::MAX - 1;

struct Flood {
    nodes: Vec<Node>,
    levels: Vec<Vec<u32>>,
    lowest: f32,
    levels_per_height: f32,
}

impl Flood {
    /// What lies beneath the water's level is reached at once.
    #[inline]
    fn enqueue(&mut self, node: usize, level: usize) {
        let own = ((self.nodes[node].height - self.lowest) * self.levels_per_height) as usize;
        self.nodes[node].place = WAITING;
        self.levels[own.clamp(level, LEVELS - 1)].push(node as u32);
    }
}

impl Rivers {
    /// Water leaves by the edges that don't wrap, and below the `sea`; with neither, at the lowest node. `salt` varies
    /// the wander. After an `abort` some nodes are missing.
    pub fn of(land: &Heightmap, sea: f32, salt: u32, abort: Abort) -> Self {
        let [columns, rows] = land.nodes.counts();
        let [lowest, highest] = bounds_of(land.values.iter().copied());
        let mut flood = Flood {
            nodes: land.values.iter().map(|&height| Node { height, place: DRY }).collect(),
            levels: vec![Vec::new(); LEVELS],
            lowest,
            levels_per_height: LEVELS as f32 / (highest - lowest).max(1e-12),
        };
        let sea = if land.nodes.wraps == [true; 2] { sea.max(lowest) } else { sea };
        let is_outlet = |column: usize, row: usize, height: f32| {
            let is_edge =
                |axis: usize, index| !land.nodes.wraps[axis] && (index == 0 || index == land.nodes.cells[axis]);
            height <= sea || is_edge(0, column) || is_edge(1, row)
        };
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let node = row * columns + column;
            if is_outlet(column, row, land.values[node]) {
                // The sea's floor is all one level, so it is taken in the order of the memory.
                flood.nodes[node].place = WAITING;
                let level = ((land.values[node].max(sea) - lowest) * flood.levels_per_height) as usize;
                flood.levels[level.min(LEVELS - 1)].push(node as u32);
            }
        }

        let cell = land.nodes.cell().as_vec2();
        let lengths = STEPS.map(|[x, y]| (cell * glam::vec2(x as f32, y as f32)).length());
        let steepnesses = lengths.map(f32::recip);
        let mut reaches: Vec<Reach> = Vec::with_capacity(land.values.len());
        for level in 0..LEVELS {
            let mut taken = 0;
            while let Some(&node) = flood.levels[level].get(taken) {
                taken += 1;
                if reaches.len().is_multiple_of(BETWEEN_CHECKS) && abort() {
                    return Self { reaches };
                }
                let (row, column) = (node as usize / columns, node as usize % columns);
                let height = flood.nodes[node as usize].height;
                let place = reaches.len() as u32;
                let mut reach = Reach { node, next: place, length: cell.x, height };
                let mut steepest = if is_outlet(column, row, height) { f32::MAX } else { f32::MIN };
                let random = mix(node ^ salt);
                for (way, [x, y]) in STEPS.into_iter().enumerate() {
                    let neighbor =
                        land.nodes.within(1, row as isize + y) * columns + land.nodes.within(0, column as isize + x);
                    match flood.nodes[neighbor] {
                        Node { place: DRY, .. } => flood.enqueue(neighbor, level),
                        Node { place: WAITING, .. } => {}
                        Node { height: other, place: next } => {
                            let wander = 1.0 + WANDER / 15.0 * (random >> (4 * way) & 15) as f32;
                            // In a hollow, every way that is known leads up. Any of them leads out.
                            let fall = (height - other).max(1e-12) * steepnesses[way] * wander;
                            if fall > steepest {
                                steepest = fall;
                                reach = Reach { next, length: lengths[way], ..reach };
                            }
                        }
                    }
                }
                flood.nodes[node as usize].place = place;
                reaches.push(reach);
            }
            flood.levels[level] = Vec::new();
        }
        Self { reaches }
    }

    /// For each reach, the sum of what it and all upstream of it give.
    pub fn gathered(&self, mut given: Vec<f32>) -> Vec<f32> {
        for (place, reach) in
            self.reaches.iter().enumerate().rev().filter(|(place, reach)| reach.next as usize != *place)
        {
            given[reach.next as usize] += given[place];
        }
        given
    }

    /// How many nodes drain through each reach.
    pub fn catchments(&self) -> Vec<f32> {
        self.gathered(vec![1.0; self.reaches.len()])
    }
}
