//! Level lines, by marching squares. Each is followed from cell to cell until it closes or reaches the margin.

use glam::{DVec2, FloatExt, IVec2, ivec2};
use rayon::prelude::*;

use super::line::{Line, Tracing, grid_between};
use crate::{
    flow::{Field, LinesPlan, guides::read_grid, nodes::affordable},
    geometry::{Size, bounds_of},
    hash::hash,
};

/// A noise that is finer than the grid would have no end of them.
const MOST_POINTS: usize = 4_000_000;
const LEVELS_AT_ONCE: usize = 4;
/// Shorter ones would only be specks.
const LEAST_POINTS: usize = 6;
/// The search for a level passes over this many nodes at once, where they all lie on one side of it.
const RUN: usize = 16;

/// Clockwise. Side `n` of a cell runs from corner `n` to the next, and the cell beyond it lies at `BEYOND[n]`.
const CORNERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1)];
const BEYOND: [IVec2; 4] = [ivec2(0, -1), ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0)];

pub struct Contours {
    plan: LinesPlan,
    origin: DVec2,
    cell: DVec2,
    /// How many cells lie along each axis.
    cells: IVec2,
    heights: Vec<f32>,
    /// The lowest and highest of each run of heights, with the first of the next.
    runs: Vec<[f32; 2]>,
    /// Those that are still to be traced, from the last.
    levels: Vec<Level>,
    points: usize,
}

struct Level {
    number: u32,
    height: f64,
    is_bold: bool,
}

impl Tracing for Contours {
    fn advance(&mut self, field: &Field, lines: &mut Vec<Line>) -> bool {
        let levels = self.levels.split_off(self.levels.len().saturating_sub(LEVELS_AT_ONCE));
        let traced: Vec<Line> = levels.par_iter().flat_map_iter(|level| self.trace(field, level)).collect();
        self.points += traced.iter().map(|line| line.points.len()).sum::<usize>();
        lines.extend(traced);
        !self.levels.is_empty() && self.points < MOST_POINTS
    }

    fn is_cut_short(&self) -> bool {
        !self.levels.is_empty()
    }
}

impl Contours {
    pub fn new(field: &Field, plan: LinesPlan, bounds @ [first, last]: [DVec2; 2], cell: f64) -> Self {
        let cells = ((last - first) / affordable(cell, field.plan().viewport)).ceil().as_ivec2().max(IVec2::ONE);
        let (source, z) = field.source();
        let grid = grid_between(field, bounds, Size::new(cells.x as usize + 1, cells.y as usize + 1), z);
        let heights = read_grid(&*source, &grid);
        let bounds_from = |start| bounds_of(heights[start..].iter().copied().take(RUN + 1));
        Self {
            plan,
            origin: first,
            cell: (last - first) / cells.as_dvec2(),
            cells,
            runs: (0..heights.len()).into_par_iter().step_by(RUN).map(bounds_from).collect(),
            heights,
            levels: Vec::new(),
            points: 0,
        }
    }

    /// They cut the range into `steps`, and one in `bold` is bold.
    pub fn with_levels(self, [low, high]: [f64; 2], steps: u32, bold: u32) -> Self {
        let level = |number: u32| Level {
            number,
            height: low.lerp(high, f64::from(number) / f64::from(steps)),
            is_bold: bold > 0 && number.is_multiple_of(bold),
        };
        Self { levels: (0..=steps).rev().map(level).collect(), ..self }
    }

    fn height(&self, node: IVec2) -> f64 {
        self.heights[(node.y * (self.cells.x + 1) + node.x) as usize].into()
    }

    /// A line comes into a cell by a side that falls through its level, and leaves by one that rises.
    fn is_way_in(&self, cell: IVec2, side: usize, level: f64) -> bool {
        self.height(cell + CORNERS[side]) > level && self.height(cell + CORNERS[(side + 1) % 4]) <= level
    }

    /// Row by row, all the cells whose top side may pass through the level.
    fn cells_near(&self, level: f64) -> impl Iterator<Item = IVec2> {
        let runs = self.runs.iter().zip((0..).step_by(RUN));
        runs.filter(move |&(&[low, high], _)| (low.into()..high.into()).contains(&level))
            .flat_map(|(_, start)| start..start + RUN as i32)
            .map(|node| ivec2(node % (self.cells.x + 1), node / (self.cells.x + 1)))
            .filter(|cell| cell.cmplt(self.cells).all())
    }

    fn crossing(&self, cell: IVec2, side: usize, level: f64) -> DVec2 {
        // From the same end for both cells, so that a line closes on the very point where it began.
        let mut ends = [cell + CORNERS[side], cell + CORNERS[(side + 1) % 4]];
        ends.sort_by_key(|node| node.x + node.y);
        let fraction = f64::inverse_lerp(self.height(ends[0]), self.height(ends[1]), level);
        self.origin + ends[0].as_dvec2().lerp(ends[1].as_dvec2(), fraction) * self.cell
    }

    fn trace(&self, field: &Field, level: &Level) -> Vec<Line> {
        let IVec2 { x: columns, y: rows } = self.cells;
        let along_top_and_bottom = (0..columns).flat_map(|x| [(ivec2(x, 0), 0), (ivec2(x, rows - 1), 2)]);
        let along_sides = (0..rows).flat_map(|y| [(ivec2(columns - 1, y), 1), (ivec2(0, y), 3)]);
        // Whatever is left after those is closed, and comes into some cell from above.
        let inside = self.cells_near(level.height).map(|cell| (cell, 0));

        let mut entered = vec![0; self.cells.element_product() as usize];
        let mut lines = Vec::new();
        let starts = along_top_and_bottom.chain(along_sides).chain(inside);
        starts.filter(|&(cell, side)| self.is_way_in(cell, side, level.height)).for_each(|(cell, side)| {
            let points = self.follow(cell, side, level.height, &mut entered);
            if points.len() >= LEAST_POINTS {
                let line = Line::new(points, hash([self.plan.seed, level.number]), self.plan.shading, |_| level.height);
                lines.extend(Line { is_bold: level.is_bold, ..line }.allowed_parts(field, &self.plan));
            }
        });
        lines
    }

    /// `entered` has a bit for each side of each cell.
    fn follow(&self, mut cell: IVec2, mut side: usize, level: f64, entered: &mut [u8]) -> Vec<DVec2> {
        let mut points = vec![self.crossing(cell, side, level)];
        while cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.cells).all() {
            let sides = &mut entered[(cell.y * self.cells.x + cell.x) as usize];
            if std::mem::replace(sides, *sides | 1 << side) >> side & 1 == 1 {
                break;
            }
            let heights = CORNERS.map(|corner| self.height(cell + corner));
            // A saddle has two ways out, and the height of its middle decides.
            let turns = if heights.iter().sum::<f64>() / 4.0 > level { [1, 2, 3] } else { [3, 2, 1] };
            let rises = |way: &usize| heights[*way] <= level && heights[(way + 1) % 4] > level;
            let way_out = turns.into_iter().map(|turn| (side + turn) % 4).find(rises).expect("what falls also rises");
            let point = self.crossing(cell, way_out, level);
            // Beside a node two crossings lie so near that the heading between them means nothing.
            if points.len() > 1 {
                points.pop_if(|last| last.distance(point) < 0.1 * self.cell.x);
            }
            if points.last() != Some(&point) {
                points.push(point);
            }
            cell += BEYOND[way_out];
            side = (way_out + 2) % 4;
        }
        points
    }
}
