//! The signed distance from a point to an outline, at any magnification.
//!
//! A quadtree stores, for each cell, the few edges that can matter there, and the winding number at its center.

use std::sync::{
    OnceLock,
    atomic::{AtomicI32, AtomicIsize, Ordering::Relaxed},
};

use glam::{DVec2, dvec2};

use crate::{
    base::geometry::simplified,
    values::media::{Edges, Outline},
};

/// The number of edges above which a cell is split, unless the tree is too deep or full.
const MAX_LEAF_EDGES: usize = 6;
/// The number of searches that a cell answers before it is split. Splitting costs about as much as they do.
const SEARCHES_BEFORE_SPLIT: i32 = 8;
/// The count of searches in a cell that is never split.
const NEVER: i32 = i32::MAX;
/// The depth at which a cell is about a thousandth of the outline's size.
const MAX_DEPTH: u32 = 10;
/// The number of entries that any tree may have before it is full.
const BASE_ENTRIES: usize = 300_000;
/// The number of further entries that a tree may have for each edge.
const ENTRIES_PER_EDGE: usize = 80;
/// The length of the pieces in which an edge is tested for lying inside another contour, as a fraction of the
/// outline's size.
const PIECE_FRACTION: f64 = 1.0 / 256.0;

/// The distance by which the simplified rim may differ from the true one, as a fraction of the reach. A wide soft edge
/// hides detail that would only cost time.
const RIM_TOLERANCE: f64 = 0.001;

#[derive(Debug, Clone, Copy)]
struct Edge {
    from: DVec2,
    to: DVec2,
}

impl Edge {
    #[inline]
    fn of([from, to]: [DVec2; 2]) -> Self {
        Self { from, to }
    }

    #[inline]
    fn distance_squared(&self, position: DVec2) -> f64 {
        let along = self.to - self.from;
        let projection = (position - self.from).dot(along);
        if projection <= 0.0 {
            return self.from.distance_squared(position);
        }
        if projection >= along.length_squared() {
            return self.to.distance_squared(position);
        }
        along.perp_dot(position - self.from).powi(2) / along.length_squared()
    }

    /// Returns the change in the winding number that this edge causes on a straight path from `start` to `end`. An end
    /// of the edge that lies on the path's line counts as on one side of it, so two edges that meet there count once.
    #[inline]
    fn crossing(&self, start: DVec2, end: DVec2) -> i32 {
        let is_left = |from: DVec2, to: DVec2, position: DVec2| i32::from((to - from).perp_dot(position - from) > 0.0);
        if is_left(start, end, self.from) == is_left(start, end, self.to) {
            return 0;
        }
        is_left(self.from, self.to, end) - is_left(self.from, self.to, start)
    }
}

/// A square of a [`Quadtree`].
#[derive(Debug)]
struct Cell {
    center: DVec2,
    half_side: f64,
    /// The winding number at the center.
    winding: i32,
    /// The number of further searches that may end in this cell before it is split, or [`NEVER`].
    searches_left: AtomicI32,
    /// The edges that can matter in this cell, as indices into the tree's `lines`.
    edges: Box<[u32]>,
    children: OnceLock<Box<[Self; 4]>>,
}

/// A tree that grows where it is searched, so its memory follows the picture's pixels and not the outline's detail.
/// A search gives the same answer however far the tree has grown.
#[derive(Debug)]
struct Quadtree {
    root: Cell,
    lines: Edges,
    reach: f64,
    /// The number of further entries that the cells may list. No cell is split once it is below 0.
    entries_left: AtomicIsize,
}

impl Quadtree {
    /// Starts a tree for lines that lie within `half_side` of the origin. A leaf has every edge that crosses it. It also
    /// has the nearest edge to each of its points, if that edge is within `reach`.
    fn new(lines: Edges, half_side: f64, reach: f64) -> Self {
        // The root is off center, so that no cell's center lies on an edge of a symmetric shape.
        let center = dvec2(0.012_345_678_9, 0.023_456_789_1) * half_side;
        let half_side = 1.03 * half_side + reach;
        let outside = center + dvec2(2.0, 0.3) * half_side;
        let winding = lines.indices().map(|index| Edge::of(lines.get(index)).crossing(outside, center)).sum();
        let root = Cell::new(center, half_side, winding, lines.indices().collect(), true);
        let entries_left = AtomicIsize::new((BASE_ENTRIES + ENTRIES_PER_EDGE * lines.count()) as isize);
        Self { root, lines, reach, entries_left }
    }

    /// Returns the four children of a cell, each with those of its edges that can matter there.
    fn split(&self, parent: &Cell) -> Box<[Cell; 4]> {
        let half_side = parent.half_side / 2.0;
        let half_diagonal = 1.415 * half_side;
        let may_split = half_side > self.root.half_side / f64::from(1 << MAX_DEPTH);
        Box::new([dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), dvec2(1.0, 1.0)].map(|side| {
            let center = parent.center + side * half_side;
            let farthest = (self.distance_in(parent, center) + half_diagonal).min(self.reach) + half_diagonal;
            let can_matter = |&index: &u32| self.edge(index).distance_squared(center) <= farthest * farthest;
            let edges: Box<[u32]> = parent.edges.iter().copied().filter(can_matter).collect();
            self.entries_left.fetch_sub(edges.len() as isize, Relaxed);
            Cell::new(center, half_side, self.winding_in(parent, center), edges, may_split)
        }))
    }

    /// Returns a cell's children, or `None` if it is a leaf. A leaf that has been searched often enough is split now.
    #[inline]
    fn children<'a>(&self, cell: &'a Cell) -> Option<&'a [Cell; 4]> {
        if let Some(children) = cell.children.get() {
            return Some(children);
        }
        if cell.searches_left.load(Relaxed) == NEVER || self.entries_left.load(Relaxed) < 0 {
            return None;
        }
        let is_due = cell.searches_left.fetch_sub(1, Relaxed) <= 0;
        is_due.then(|| &**cell.children.get_or_init(|| self.split(cell)))
    }

    /// Returns the leaf that contains a position, or `None` outside the tree. `last` remembers the previous leaf, which
    /// is tried first because the next pixel usually lies in it too.
    #[inline]
    fn leaf<'a>(&'a self, position: DVec2, last: &mut Option<&'a Cell>) -> Option<&'a Cell> {
        let contains = |cell: &&Cell| (position - cell.center).abs().max_element() < cell.half_side;
        let mut cell = last.filter(contains).or_else(|| Some(&self.root).filter(contains))?;
        while let Some(children) = self.children(cell) {
            cell = &children[usize::from(position.x > cell.center.x) + 2 * usize::from(position.y > cell.center.y)];
        }
        *last = Some(cell);
        Some(cell)
    }

    #[inline]
    fn edge(&self, index: u32) -> Edge {
        Edge::of(self.lines.get(index))
    }

    fn edges_in(&self, cell: &Cell) -> impl Iterator<Item = Edge> {
        cell.edges.iter().map(|&index| self.edge(index))
    }

    fn winding_in(&self, cell: &Cell, position: DVec2) -> i32 {
        cell.winding + self.edges_in(cell).map(|edge| edge.crossing(cell.center, position)).sum::<i32>()
    }

    fn distance_in(&self, cell: &Cell, position: DVec2) -> f64 {
        self.edges_in(cell)
            .map(|edge| edge.distance_squared(position))
            .fold(f64::MAX, |min, next| if next < min { next } else { min })
            .sqrt()
    }

    fn is_inside<'a>(&'a self, position: DVec2, last: &mut Option<&'a Cell>) -> bool {
        self.leaf(position, last).is_some_and(|cell| self.winding_in(cell, position) != 0)
    }
}

impl Cell {
    fn new(center: DVec2, half_side: f64, winding: i32, edges: Box<[u32]>, may_split: bool) -> Self {
        let searches = if may_split && edges.len() > MAX_LEAF_EDGES { SEARCHES_BEFORE_SPLIT } else { NEVER };
        Self { center, half_side, winding, searches_left: AtomicI32::new(searches), edges, children: OnceLock::new() }
    }
}

/// The leaves of a field's two trees that held the previous position. They speed up the next search.
#[derive(Default)]
pub struct Cursor<'a>([Option<&'a Cell>; 2]);

/// The signed distance to an outline. Positions are in the outline's own units, from the center of its bounds.
#[derive(Debug)]
pub struct DistanceField {
    /// The distance from the outline up to which depths are accurate.
    reach: f64,
    /// The tree that tells inside from outside.
    all_edges: Quadtree,
    /// The tree that gives distances. It lacks the edges that lie inside other contours, and is `None` if the reach
    /// is 0.
    rim: Option<Quadtree>,
}

impl DistanceField {
    pub fn new(outline: &Outline, reach: f64) -> Self {
        let side = outline.bounds().size().max_side().max(1e-9);
        let tree_of_all_edges = || Quadtree::new(outline.edges().clone(), side / 2.0, 0.0);
        let rim = (reach > 0.0).then(|| {
            // Finding the rim grows a tree along every edge, so that tree is not the one that is kept.
            let rim = simplify_edges(&rim_of(&tree_of_all_edges(), side), RIM_TOLERANCE * reach);
            Quadtree::new(rim.into_iter().map(|Edge { from, to }| [from, to]).collect(), side / 2.0, reach)
        });
        let all_edges = tree_of_all_edges();
        Self { reach, all_edges, rim }
    }

    /// Builds the field of an outline that is a line, and so has no inside.
    pub fn of_line(outline: &Outline, reach: f64) -> Self {
        let half_side = outline.bounds().size().max_side().max(1e-9) / 2.0;
        let rim = Some(Quadtree::new(outline.open_edges(), half_side, reach));
        Self { reach, all_edges: Quadtree::new(Edges::default(), half_side, 0.0), rim }
    }

    pub fn reach(&self) -> f64 {
        self.reach
    }

    /// Returns how far inside the outline a position lies, which is negative outside. Within the reach, the error is at
    /// most a thousandth of the reach. Beyond it, the magnitude is only known to be no less than the reach.
    pub fn depth<'a>(&'a self, position: DVec2, Cursor([rim_leaf, leaf]): &mut Cursor<'a>) -> f64 {
        let distance = self.rim.as_ref().and_then(|rim| Some(rim.distance_in(rim.leaf(position, rim_leaf)?, position)));
        let distance = distance.unwrap_or(f64::MAX).min(1e30);
        if self.all_edges.is_inside(position, leaf) { distance } else { -distance }
    }
}

/// Replaces each chain of connected edges with fewer edges that stay within `tolerance` of it.
fn simplify_edges(edges: &[Edge], tolerance: f64) -> Vec<Edge> {
    // The time to simplify a zigzag grows with the square of its length, so long chains are cut up.
    const MAX_CHAIN_EDGES: usize = 4096;
    let mut simplified_edges = Vec::new();
    let chains = edges.chunk_by(|edge, next| edge.to.distance(next.from) < tolerance / 100.0);
    for chain in chains.flat_map(|chain| chain.chunks(MAX_CHAIN_EDGES)) {
        let points: Vec<_> = [chain[0].from].into_iter().chain(chain.iter().map(|edge| edge.to)).collect();
        simplified_edges.extend(simplified(&points, tolerance).array_windows().map(|&[from, to]| Edge { from, to }));
    }
    simplified_edges.retain(|edge| edge.from != edge.to);
    simplified_edges
}

/// Returns the rim: the parts of the edges that have the inside on one side only.
fn rim_of(tree: &Quadtree, side: f64) -> Vec<Edge> {
    let is_on_rim = |Edge { from, to }: &Edge| {
        let sideways = (*to - *from).normalize_or_zero().perp() * (1e-7 * side);
        tree.is_inside(from.midpoint(*to) + sideways, &mut None)
            != tree.is_inside(from.midpoint(*to) - sideways, &mut None)
    };
    // A tangle of long edges gets longer pieces, and so takes no more time than a plain drawing.
    let total_length: f64 = tree.edges_in(&tree.root).map(|edge| edge.from.distance(edge.to)).sum();
    let piece_length = (PIECE_FRACTION * side).max(total_length / 100_000.0);
    let mut rim = Vec::new();
    for Edge { from, to } in tree.edges_in(&tree.root) {
        let count = (from.distance(to) / piece_length).ceil() as usize;
        let at = |step: usize| from.lerp(to, step as f64 / count as f64);
        let pieces: Vec<_> = (0..count)
            .map(|step| Edge { from: at(step), to: at(step + 1) })
            .map(|piece| (piece, is_on_rim(&piece)))
            .collect();
        let runs = pieces.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        rim.extend(runs.map(|run| Edge { from: run[0].0.from, to: run[run.len() - 1].0.to }));
    }
    rim
}
