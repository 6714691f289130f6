//! A mark for each point of each streamline, sorted by place so that the near ones are quick to find.
//!
//! Each claims some room, which is its `scale` times the least that any does.

use glam::{DVec2, Vec2};

/// An f32 is within a thousandth of a canvas unit, on the tallest canvas.
const DOUBT: f32 = 0.004;

pub struct Occupancy {
    canvas: DVec2,
    side: f64,
    /// Those of level `n` hold the marks with scales up to 2^n, in squares that are as much larger.
    levels: Vec<Squares>,
    /// For each mark, the one before it in its square. Here marks count from 1, and 0 is none.
    earlier: Vec<u32>,
    /// Half the size of the lines' own points, which settle the few close calls.
    rough_places: Vec<Vec2>,
    /// Those after the last of these have the scale 1.
    scales: Vec<f32>,
}

struct Squares {
    per_unit: f64,
    columns: usize,
    rows: usize,
    newest: Vec<u32>,
    /// 0 while it is empty.
    largest_scale: f32,
}

/// A mark that is within `radius` of a place, or very nearly.
pub struct Near {
    pub mark: usize,
    pub radius: f64,
    pub is_sure: bool,
}

impl Occupancy {
    /// `side` is that of the smallest squares.
    pub fn new(canvas: DVec2, side: f64) -> Self {
        Self { canvas, side, levels: Vec::new(), earlier: Vec::new(), rough_places: Vec::new(), scales: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.earlier.len()
    }

    fn scale(&self, mark: usize) -> f32 {
        self.scales.get(mark).copied().unwrap_or(1.0)
    }

    fn newest_mut(&mut self, place: DVec2, scale: f32) -> &mut u32 {
        let level = ((scale + 0.999) as u32).next_power_of_two().ilog2() as usize;
        while self.levels.len() <= level {
            let per_unit = 1.0 / (self.side * f64::from(1 << self.levels.len()));
            let [columns, rows] = self.canvas.to_array().map(|side| (side * per_unit) as usize + 1);
            self.levels.push(Squares { per_unit, columns, rows, newest: vec![0; columns * rows], largest_scale: 0.0 });
        }
        let squares = &mut self.levels[level];
        squares.largest_scale = squares.largest_scale.max(scale);
        let square = place * squares.per_unit;
        &mut squares.newest[square.y as usize * squares.columns + square.x as usize]
    }

    pub fn push(&mut self, place: DVec2, scale: f32) {
        if scale != 1.0 {
            self.scales.resize(self.len(), 1.0);
            self.scales.push(scale);
        }
        let number = self.len() as u32 + 1;
        let earlier = std::mem::replace(self.newest_mut(place, scale), number);
        self.earlier.push(earlier);
        self.rough_places.push(place.as_vec2());
    }

    /// Takes back the last mark, which was at `place`.
    pub fn pop(&mut self, place: DVec2) {
        let earlier = self.earlier.pop().expect("each point has a mark");
        *self.newest_mut(place, self.scale(self.len())) = earlier;
        self.rough_places.pop();
        self.scales.truncate(self.len());
    }

    /// Whether any of the first `count` marks `blocks` a place. Two of the scale 1 are near within `radius`.
    #[inline]
    pub fn any_near(&self, place: DVec2, scale: f32, radius: f64, count: usize, blocks: impl Fn(Near) -> bool) -> bool {
        let rough_place = place.as_vec2();
        let radius_for = |other: f32| radius * f64::from(scale.midpoint(other));
        for squares in self.levels.iter().filter(|squares| squares.largest_scale > 0.0) {
            let reach = radius_for(squares.largest_scale);
            let first = (place - reach) * squares.per_unit;
            let last = (place + reach) * squares.per_unit;
            let columns = first.x as usize..(last.x as usize + 1).min(squares.columns);
            let within_reach = (reach as f32 + DOUBT).powi(2);
            for row in first.y as usize..(last.y as usize + 1).min(squares.rows) {
                for &newest in &squares.newest[row * squares.columns..][columns.clone()] {
                    let mut next = newest as usize;
                    while let Some(mark) = next.checked_sub(1) {
                        next = self.earlier[mark] as usize;
                        let squared = self.rough_places[mark].distance_squared(rough_place);
                        if mark < count && squared < within_reach {
                            let radius = radius_for(self.scale(mark));
                            let [surely, maybe] = [-DOUBT, DOUBT].map(|doubt| (radius as f32 + doubt).powi(2));
                            if squared < maybe && blocks(Near { mark, radius, is_sure: squared < surely }) {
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
