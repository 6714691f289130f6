//! Level lines, by marching squares. Each is followed from cell to cell until it closes or reaches the margin.

use glam::{DVec2, FloatExt, IVec2, ivec2};
use rayon::prelude::*;

use super::line::{Line, Tracing, grid_between};
use crate::{
    base::{
        geometry::{Size, bounds_of},
        hash::hash,
    },
    model::flow::{Field, LinesPlan, field::nodes::affordable_cell, guides::read_grid},
};

/// The number of points after which no more levels are traced. A noise that is finer than the grid would give far more.
const MAX_POINTS: usize = 4_000_000;
const LEVELS_AT_ONCE: usize = 4;
/// The minimum number of points in a contour. Shorter contours would only be specks.
const MIN_POINTS: usize = 6;
/// The number of nodes that the search for a level skips at once, where they all lie on one side of it.
const RUN_LENGTH: usize = 16;

/// A cell's corners, clockwise. Side `n` runs from corner `n` to the next.
const CORNERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1)];
/// The offset to the neighboring cell beyond each side.
const BEYOND: [IVec2; 4] = [ivec2(0, -1), ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0)];

/// The state of tracing contours, a few levels at a time.
pub struct Contours {
    plan: LinesPlan,
    origin: DVec2,
    cell: DVec2,
    /// The number of cells along each axis.
    cells: IVec2,
    heights: Vec<f32>,
    /// The lowest and the highest height in each run of nodes, including the first node of the next run.
    runs: Vec<[f32; 2]>,
    /// The levels that are still to be traced. The next is at the end.
    levels: Vec<Level>,
    /// The number of points that have been traced so far.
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
        !self.levels.is_empty() && self.points < MAX_POINTS
    }

    fn is_cut_short(&self) -> bool {
        !self.levels.is_empty()
    }
}

impl Contours {
    pub fn new(field: &Field, plan: LinesPlan, bounds @ [first, last]: [DVec2; 2], cell: f64) -> Self {
        let cells = ((last - first) / affordable_cell(cell, field.plan().viewport)).ceil().as_ivec2().max(IVec2::ONE);
        let (source, z) = field.source();
        let grid = grid_between(field, bounds, Size::new(cells.x as usize + 1, cells.y as usize + 1), z);
        let heights = read_grid(&*source, &grid);
        let bounds_from = |start| bounds_of(heights[start..].iter().copied().take(RUN_LENGTH + 1));
        Self {
            plan,
            origin: first,
            cell: (last - first) / cells.as_dvec2(),
            cells,
            runs: (0..heights.len()).into_par_iter().step_by(RUN_LENGTH).map(bounds_from).collect(),
            heights,
            levels: Vec::new(),
            points: 0,
        }
    }

    /// Sets the levels, which cut the range into `steps` equal parts. One level in every `bold` is bold.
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

    /// Returns whether a contour enters a cell by this side. It enters by a side that falls through its level, and
    /// leaves by one that rises.
    fn is_entry(&self, cell: IVec2, side: usize, level: f64) -> bool {
        self.height(cell + CORNERS[side]) > level && self.height(cell + CORNERS[(side + 1) % 4]) <= level
    }

    /// Yields, row by row, all the cells whose top side may pass through the level.
    fn cells_near(&self, level: f64) -> impl Iterator<Item = IVec2> {
        let runs = self.runs.iter().zip((0..).step_by(RUN_LENGTH));
        runs.filter(move |&(&[low, high], _)| (low.into()..high.into()).contains(&level))
            .flat_map(|(_, start)| start..start + RUN_LENGTH as i32)
            .map(|node| ivec2(node % (self.cells.x + 1), node / (self.cells.x + 1)))
            .filter(|cell| cell.cmplt(self.cells).all())
    }

    /// Returns the point at which a side of a cell crosses the level.
    fn crossing(&self, cell: IVec2, side: usize, level: f64) -> DVec2 {
        // Interpolate from the same end for both cells, so that a line closes on the very point where it began.
        let mut ends = [cell + CORNERS[side], cell + CORNERS[(side + 1) % 4]];
        ends.sort_by_key(|node| node.x + node.y);
        let fraction = f64::inverse_lerp(self.height(ends[0]), self.height(ends[1]), level);
        self.origin + ends[0].as_dvec2().lerp(ends[1].as_dvec2(), fraction) * self.cell
    }

    /// Returns all the contours of one level.
    fn trace(&self, field: &Field, level: &Level) -> Vec<Line> {
        let IVec2 { x: columns, y: rows } = self.cells;
        let along_top_and_bottom = (0..columns).flat_map(|x| [(ivec2(x, 0), 0), (ivec2(x, rows - 1), 2)]);
        let along_sides = (0..rows).flat_map(|y| [(ivec2(columns - 1, y), 1), (ivec2(0, y), 3)]);
        // Whatever is left after those is closed, and comes into some cell from above.
        let inside = self.cells_near(level.height).map(|cell| (cell, 0));

        let mut entered = vec![0; self.cells.element_product() as usize];
        let mut lines = Vec::new();
        let starts = along_top_and_bottom.chain(along_sides).chain(inside);
        starts.filter(|&(cell, side)| self.is_entry(cell, side, level.height)).for_each(|(cell, side)| {
            let points = self.follow(cell, side, level.height, &mut entered);
            if points.len() >= MIN_POINTS {
                let line = Line::new(points, hash([self.plan.seed, level.number]), self.plan.shading, |_| level.height);
                lines.extend(Line { is_bold: level.is_bold, ..line }.allowed_parts(field, &self.plan));
            }
        });
        lines
    }

    /// Follows one contour from the side by which it enters `cell`, and returns its points. `entered` has a bit for
    /// each side of each cell, which is set once a contour has entered there.
    fn follow(&self, mut cell: IVec2, mut side: usize, level: f64, entered: &mut [u8]) -> Vec<DVec2> {
        let mut points = vec![self.crossing(cell, side, level)];
        while cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.cells).all() {
            let sides = &mut entered[(cell.y * self.cells.x + cell.x) as usize];
            let side_bit = 1u8 << side;
            if *sides & side_bit != 0 {
                break;
            }
            *sides |= side_bit;
            let heights = CORNERS.map(|corner| self.height(cell + corner));
            // A saddle has two exits, and the height of its middle decides between them.
            let turns = if heights.iter().sum::<f64>() / 4.0 > level { [1, 2, 3] } else { [3, 2, 1] };
            let rises = |candidate: &usize| heights[*candidate] <= level && heights[(candidate + 1) % 4] > level;
            let exit = turns.into_iter().map(|turn| (side + turn) % 4).find(rises).expect("what falls also rises");
            let point = self.crossing(cell, exit, level);
            // Beside a node two crossings lie so near that the heading between them means nothing.
            if points.len() > 1 && points[points.len() - 1].distance(point) < 0.1 * self.cell.x {
                points.pop();
            }
            if points.last() != Some(&point) {
                points.push(point);
            }
            cell += BEYOND[exit];
            side = (exit + 2) % 4;
        }
        points
    }
}
