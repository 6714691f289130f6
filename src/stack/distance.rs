//! How deep inside an outline a place lies, at any magnification.
//!
//! A quadtree keeps, for each cell, the few edges that can matter there, and the winding number at its center.

use std::{collections::VecDeque, ops::Range};

use glam::{DVec2, dvec2};

use crate::{geometry::simplified, media::Outline};

/// A cell with more edges is split, down to a thousandth of the outline or until the tree is full.
const FEW_EDGES: usize = 6;
const DEEPEST: u32 = 10;
/// A tree is full at this many entries, and this many more for each edge.
const ROOM: [usize; 2] = [300_000, 80];
/// Where contours overlap, an edge is judged in pieces of this fraction of the outline.
const PIECE: f64 = 1.0 / 256.0;

/// How far the rim may stray, as a fraction of the reach. A wide edge hides detail that would only cost time.
const STRAY: f64 = 0.001;

#[derive(Debug, Clone, Copy)]
struct Edge {
    from: DVec2,
    to: DVec2,
}

impl Edge {
    #[inline]
    fn distance_squared(&self, place: DVec2) -> f64 {
        let along = self.to - self.from;
        let ahead = (place - self.from).dot(along);
        if ahead <= 0.0 {
            return self.from.distance_squared(place);
        }
        if ahead >= along.length_squared() {
            return self.to.distance_squared(place);
        }
        along.perp_dot(place - self.from).powi(2) / along.length_squared()
    }

    /// How the winding number changes over a straight walk. An end that lies on the walk's line counts as
    /// on one side of it, so two edges that meet there count once.
    #[inline]
    fn crossing(&self, start: DVec2, end: DVec2) -> i32 {
        let is_left = |from: DVec2, to: DVec2, place: DVec2| i32::from((to - from).perp_dot(place - from) > 0.0);
        if is_left(start, end, self.from) == is_left(start, end, self.to) {
            return 0;
        }
        is_left(self.from, self.to, end) - is_left(self.from, self.to, start)
    }
}

#[derive(Debug)]
struct Cell {
    center: DVec2,
    half_side: f64,
    winding: i32,
    /// The first of four, or 0 in a leaf.
    children: usize,
    edges: Range<usize>,
}

#[derive(Debug)]
struct Quadtree {
    cells: Vec<Cell>,
    entries: Vec<u32>,
    edges: Vec<Edge>,
}

impl Quadtree {
    /// For edges around the origin, within `half_side` of it. A leaf has every edge that crosses it, and the
    /// nearest one to each of its places if that is within `reach`.
    fn new(edges: Vec<Edge>, half_side: f64, reach: f64) -> Self {
        // Off center, so that no cell's center lies on an edge of a symmetric shape.
        let center = dvec2(0.012_345_678_9, 0.023_456_789_1) * half_side;
        let half_side = 1.03 * half_side + reach;
        let outside = center + dvec2(2.0, 0.3) * half_side;
        let winding = edges.iter().map(|edge| edge.crossing(outside, center)).sum();
        let root = Cell { center, half_side, winding, children: 0, edges: 0..edges.len() };
        let mut tree = Self { cells: vec![root], entries: (0..edges.len() as u32).collect(), edges };

        let room = ROOM[0] + ROOM[1] * tree.edges.len();
        let mut waiting = VecDeque::from([(0, 0)]);
        while let Some((cell, depth)) = waiting.pop_front() {
            if tree.cells[cell].edges.len() > FEW_EDGES && depth < DEEPEST && tree.entries.len() < room {
                tree.split(cell, half_side / f64::from(2 << depth), reach);
                waiting.extend((0..4).map(|child| (tree.cells[cell].children + child, depth + 1)));
            }
        }
        tree
    }

    fn split(&mut self, parent: usize, half_side: f64, reach: f64) {
        let half_diagonal = 1.415 * half_side;
        self.cells[parent].children = self.cells.len();
        for side in [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), dvec2(1.0, 1.0)] {
            let parent = &self.cells[parent];
            let center = parent.center + side * half_side;
            let nearest = self.distance_in(parent, center);
            let farthest = (nearest + half_diagonal).min(reach) + half_diagonal;
            let winding = self.winding_in(parent, center);
            let first = self.entries.len();
            for entry in parent.edges.clone() {
                if self.edges[self.entries[entry] as usize].distance_squared(center) <= farthest * farthest {
                    self.entries.push(self.entries[entry]);
                }
            }
            self.cells.push(Cell { center, half_side, winding, children: 0, edges: first..self.entries.len() });
        }
    }

    /// `None` beyond the tree. `last` is tried first, because the next pixel mostly lies in the same leaf.
    #[inline]
    fn leaf<'a>(&'a self, place: DVec2, last: &mut Option<&'a Cell>) -> Option<&'a Cell> {
        let holds = |cell: &&Cell| (place - cell.center).abs().max_element() < cell.half_side;
        let mut cell = last.filter(holds).or_else(|| self.cells.first().filter(holds))?;
        while cell.children > 0 {
            let quarter = usize::from(place.x > cell.center.x) + 2 * usize::from(place.y > cell.center.y);
            cell = &self.cells[cell.children + quarter];
        }
        Some(*last.insert(cell))
    }

    fn edges_in(&self, cell: &Cell) -> impl Iterator<Item = &Edge> {
        self.entries[cell.edges.clone()].iter().map(|&entry| &self.edges[entry as usize])
    }

    fn winding_in(&self, cell: &Cell, place: DVec2) -> i32 {
        cell.winding + self.edges_in(cell).map(|edge| edge.crossing(cell.center, place)).sum::<i32>()
    }

    fn distance_in(&self, cell: &Cell, place: DVec2) -> f64 {
        self.edges_in(cell)
            .map(|edge| edge.distance_squared(place))
            .fold(f64::MAX, |least, next| if next < least { next } else { least })
            .sqrt()
    }

    fn is_inside<'a>(&'a self, place: DVec2, last: &mut Option<&'a Cell>) -> bool {
        self.leaf(place, last).is_some_and(|cell| self.winding_in(cell, place) != 0)
    }
}

/// Where the last place lay in a field's two trees.
#[derive(Default)]
pub struct Cursor<'a>([Option<&'a Cell>; 2]);

/// In the outline's own units, from the middle of its bounds.
#[derive(Debug)]
pub struct DistanceField {
    reach: f64,
    all_edges: Quadtree,
    /// Without the edges that lie inside other contours. `None` if there is no reach.
    rim: Option<Quadtree>,
}

impl DistanceField {
    pub fn new(outline: &Outline, reach: f64) -> Self {
        let bounds = outline.bounds();
        let side = bounds.size().max_side().max(1e-9);
        let centered = |point: kurbo::Point| dvec2(point.x - bounds.center().x, point.y - bounds.center().y);
        let edges = outline.edges().iter().map(|edge| Edge { from: centered(edge.p0), to: centered(edge.p1) });
        let all_edges = Quadtree::new(edges.filter(|edge| edge.from != edge.to).collect(), side / 2.0, 0.0);
        let rim = (reach > 0.0)
            .then(|| Quadtree::new(straightened(&rim_of(&all_edges, side), STRAY * reach), side / 2.0, reach));
        Self { reach, all_edges, rim }
    }

    pub fn reach(&self) -> f64 {
        self.reach
    }

    /// Negative outside. It is right to a thousandth of the reach within that, and beyond that only no less than the reach.
    pub fn depth<'a>(&'a self, place: DVec2, Cursor([rim_leaf, leaf]): &mut Cursor<'a>) -> f64 {
        let distance = self.rim.as_ref().and_then(|rim| Some(rim.distance_in(rim.leaf(place, rim_leaf)?, place)));
        let distance = distance.unwrap_or(f64::MAX).min(1e30);
        if self.all_edges.is_inside(place, leaf) { distance } else { -distance }
    }
}

fn straightened(edges: &[Edge], tolerance: f64) -> Vec<Edge> {
    // Simplifying a zigzag takes the square of its length.
    const LONGEST_CHAIN: usize = 4096;
    let mut fewer = Vec::new();
    let chains = edges.chunk_by(|edge, next| edge.to.distance(next.from) < tolerance / 100.0);
    for chain in chains.flat_map(|chain| chain.chunks(LONGEST_CHAIN)) {
        let points: Vec<_> = [chain[0].from].into_iter().chain(chain.iter().map(|edge| edge.to)).collect();
        fewer.extend(simplified(&points, tolerance).array_windows().map(|&[from, to]| Edge { from, to }));
    }
    fewer.retain(|edge| edge.from != edge.to);
    fewer
}

/// The parts of the edges that have the inside on one hand only.
fn rim_of(tree: &Quadtree, side: f64) -> Vec<Edge> {
    let is_on_rim = |Edge { from, to }: &Edge| {
        let aside = (*to - *from).normalize_or_zero().perp() * (1e-7 * side);
        tree.is_inside(from.midpoint(*to) + aside, &mut None) != tree.is_inside(from.midpoint(*to) - aside, &mut None)
    };
    // A tangle of long edges gets longer pieces, and so takes no more time than a plain drawing.
    let total_length: f64 = tree.edges.iter().map(|edge| edge.from.distance(edge.to)).sum();
    let piece_length = (PIECE * side).max(total_length / 100_000.0);
    let mut rim = Vec::new();
    for Edge { from, to } in &tree.edges {
        let count = (from.distance(*to) / piece_length).ceil() as usize;
        let at = |step: usize| from.lerp(*to, step as f64 / count as f64);
        let pieces: Vec<_> = (0..count)
            .map(|step| Edge { from: at(step), to: at(step + 1) })
            .map(|piece| (piece, is_on_rim(&piece)))
            .collect();
        let runs = pieces.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        rim.extend(runs.map(|run| Edge { from: run[0].0.from, to: run[run.len() - 1].0.to }));
    }
    rim
}
