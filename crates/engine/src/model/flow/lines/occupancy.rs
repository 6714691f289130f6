//! A spatial index with a mark for each point of each streamline, in which near marks are quick to find.
//!
//! Each mark claims some room, which is its `scale` times the least room that any mark claims.

use glam::{DVec2, Vec2};

/// The allowance for rounding in distances. An f32 is within a thousandth of a canvas unit, on the tallest canvas.
const TOLERANCE: f32 = 0.004;

/// The marks, in a linked list for each square of a few grids.
pub struct Occupancy {
    canvas: DVec2,
    side: f64,
    /// The grids. Level `n` holds the marks with scales up to 2^n, in squares that are 2^n times as wide as `side`.
    levels: Vec<Squares>,
    /// The link from each mark to the previous one in its square. Links count marks from 1, and 0 means none.
    earlier: Vec<u32>,
    /// The marks' positions in f32, which halves their memory. The lines' own points settle the few close calls.
    rough_positions: Vec<Vec2>,
    /// The marks' scales. Marks beyond the end of this list have the scale 1.
    scales: Vec<f32>,
}

/// One grid of squares over the canvas.
struct Squares {
    per_unit: f64,
    columns: usize,
    rows: usize,
    /// The link to the newest mark in each square.
    newest: Vec<u32>,
    /// The largest scale of any mark that has been added, or 0 if none has.
    largest_scale: f32,
}

/// A mark that is within `radius` of a position, or very nearly.
pub struct Near {
    pub mark: usize,
    pub radius: f64,
    /// Whether the mark is within the radius by more than any rounding error.
    pub is_certain: bool,
}

impl Occupancy {
    /// Creates an empty index whose smallest squares are `side` wide.
    pub fn new(canvas: DVec2, side: f64) -> Self {
        Self { canvas, side, levels: Vec::new(), earlier: Vec::new(), rough_positions: Vec::new(), scales: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.earlier.len()
    }

    fn scale(&self, mark: usize) -> f32 {
        self.scales.get(mark).copied().unwrap_or(1.0)
    }

    /// Returns the head of the list in which a mark belongs, and adds the grid for its scale if that is missing.
    fn newest_mut(&mut self, position: DVec2, scale: f32) -> &mut u32 {
        let level = ((scale + 0.999) as u32).next_power_of_two().ilog2() as usize;
        while self.levels.len() <= level {
            let per_unit = 1.0 / (self.side * f64::from(1 << self.levels.len()));
            let [columns, rows] = self.canvas.to_array().map(|side| (side * per_unit) as usize + 1);
            self.levels.push(Squares { per_unit, columns, rows, newest: vec![0; columns * rows], largest_scale: 0.0 });
        }
        let squares = &mut self.levels[level];
        squares.largest_scale = squares.largest_scale.max(scale);
        let square = position * squares.per_unit;
        &mut squares.newest[square.y as usize * squares.columns + square.x as usize]
    }

    pub fn push(&mut self, position: DVec2, scale: f32) {
        if scale != 1.0 {
            self.scales.resize(self.len(), 1.0);
            self.scales.push(scale);
        }
        let number = self.len() as u32 + 1;
        let earlier = std::mem::replace(self.newest_mut(position, scale), number);
        self.earlier.push(earlier);
        self.rough_positions.push(position.as_vec2());
    }

    /// Removes the last mark, which must be at `position`.
    pub fn pop(&mut self, position: DVec2) {
        let earlier = self.earlier.pop().expect("each point has a mark");
        *self.newest_mut(position, self.scale(self.len())) = earlier;
        self.rough_positions.pop();
        self.scales.truncate(self.len());
    }

    /// Returns whether `blocks` is true for any of the first `count` marks that is near a position. Two marks are near
    /// within `radius` times the mean of their scales.
    #[inline]
    pub fn any_near(
        &self,
        position: DVec2,
        scale: f32,
        radius: f64,
        count: usize,
        blocks: impl Fn(Near) -> bool,
    ) -> bool {
        let rough_position = position.as_vec2();
        let radius_for = |other: f32| radius * f64::from(scale.midpoint(other));
        for squares in self.levels.iter().filter(|squares| squares.largest_scale > 0.0) {
            let reach = radius_for(squares.largest_scale);
            let first = (position - reach) * squares.per_unit;
            let last = (position + reach) * squares.per_unit;
            let columns = first.x as usize..(last.x as usize + 1).min(squares.columns);
            let reach_squared = (reach as f32 + TOLERANCE).powi(2);
            for row in first.y as usize..(last.y as usize + 1).min(squares.rows) {
                for &newest in &squares.newest[row * squares.columns..][columns.clone()] {
                    let mut next = newest as usize;
                    while let Some(mark) = next.checked_sub(1) {
                        next = self.earlier[mark] as usize;
                        let distance_squared = self.rough_positions[mark].distance_squared(rough_position);
                        if mark < count && distance_squared < reach_squared {
                            let radius = radius_for(self.scale(mark));
                            let [inner_squared, outer_squared] =
                                [-TOLERANCE, TOLERANCE].map(|tolerance| (radius as f32 + tolerance).powi(2));
                            if distance_squared < outer_squared
                                && blocks(Near { mark, radius, is_certain: distance_squared < inner_squared })
                            {
                                return true;
                            }
                        }
                    }
                }
            }
        }
        false
    }
}
