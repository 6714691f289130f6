//! Casts many rays at once, with exactly the hits of the plain march in [`super::rays`].
//!
//! One ray's march is a chain of dependent steps and unpredictable branches. Here each of many lanes holds a ray, all
//! lanes take a step together without branching, and a lane whose ray has ended gets the next one.

use std::ops::ControlFlow;

use super::rays::{Course, Hit, OFFSET, Ray, Rays};
use crate::base::simd::vectorized;

/// The number of rays that march together.
const WIDTH: usize = 32;
/// Adding this to a small positive number leaves the nearest integer in the sum's low bits. AVX2 has no instruction
/// that converts between `f64` and 64-bit integers.
const INTEGER_BIAS: f64 = (1u64 << 52) as f64;

/// The state of the marches, with one array for each quantity so that a step compiles to vector instructions.
#[derive(Default)]
#[repr(align(64))]
struct Lanes {
    start: [[f64; WIDTH]; 3],
    velocity: [[f64; WIDTH]; 3],
    /// The distance in which the ray crosses one cell, along x and y.
    distance_per_cell: [[f64; WIDTH]; 2],
    distance: [f64; WIDTH],
    exit: [f64; WIDTH],
    level: [u64; WIDTH],
    /// The distance at which the ray leaves the square of its last step.
    square_exit: [f64; WIDTH],
}

/// The lanes that need more than another step, with one bit for each.
struct Events {
    /// The lanes whose square is small enough to look for a crossing in it.
    near_land: u32,
    /// The lanes whose ray has reached its exit.
    ended: u32,
}

impl Lanes {
    #[inline(always)]
    fn load(&mut self, lane: usize, course: &Course) {
        for axis in 0..3 {
            self.start[axis][lane] = course.start[axis];
            self.velocity[axis][lane] = course.velocity[axis];
        }
        for axis in 0..2 {
            self.distance_per_cell[axis][lane] = course.velocity[axis].recip();
        }
        self.distance[lane] = course.entry;
        self.exit[lane] = course.exit;
        self.level[lane] = course.first_level as u64;
    }

    /// Returns the index along one axis of a lane's square at `distance`, and the distance to that square's far edge.
    #[inline(always)]
    fn square_along(&self, axis: usize, lane: usize, distance: f64) -> (u64, f64) {
        let [start, velocity] = [self.start[axis][lane], self.velocity[axis][lane]];
        let level = self.level[lane] & 63;
        let position = start + velocity * distance + OFFSET;
        let rounded = position + INTEGER_BIAS;
        let was_rounded_up = rounded - INTEGER_BIAS > position;
        let square = (rounded.to_bits() ^ INTEGER_BIAS.to_bits()).wrapping_sub(was_rounded_up.into()) >> level;
        let edge = square.wrapping_add((velocity > 0.0).into()) << level;
        let edge = f64::from_bits(edge | INTEGER_BIAS.to_bits()) - (INTEGER_BIAS + OFFSET);
        (square, (edge - start) * self.distance_per_cell[axis][lane])
    }

    /// Takes one step in every lane. The steps of idle lanes are meaningless, but harmless.
    #[inline(always)]
    #[allow(clippy::needless_bitwise_bool, reason = "a branch would keep the loop from being vectorized")]
    fn step(&mut self, rays: &Rays, spread: f64) -> Events {
        let [columns, rows] = [rays.field.cells[0] as u64, rays.field.cells[1] as u64];
        let column_bits = u64::from(columns.ilog2());
        let mut indices = [0; WIDTH];
        for lane in 0..WIDTH {
            let nudged = self.distance[lane] + rays.nudge;
            let (column, exit_x) = self.square_along(0, lane, nudged);
            let (row, exit_y) = self.square_along(1, lane, nudged);
            self.square_exit[lane] = greater(lesser(lesser(exit_x, exit_y), self.exit[lane]), nudged);
            let level = self.level[lane] & 63;
            let row = rows >> level | row & (rows >> level).wrapping_sub(1);
            indices[lane] = row << (column_bits.wrapping_sub(level) & 63) | column & (columns >> level).wrapping_sub(1);
        }

        let mut peaks = [0.0; WIDTH];
        for lane in 0..WIDTH {
            peaks[lane] = rays.field.peaks[indices[lane] as usize];
        }

        let top_level = rays.field.levels() as u64;
        let mut flags = 0u64;
        for lane in 0..WIDTH {
            let [height, rise] = [self.start[2][lane], self.velocity[2][lane]];
            let [distance, square_exit] = [self.distance[lane], self.square_exit[lane]];
            let peak = f64::from(peaks[lane]);
            let level = self.level[lane];
            let passes = height + rise * if rise < 0.0 { square_exit } else { distance } > peak;
            let at_peak = greater((peak - height) / rise, distance);
            let at_peak = if rise < 0.0 { at_peak } else { distance };
            let side = f64::from_bits(level.wrapping_add(1023) << 52);
            let is_large = (level != 1) & (side > 2.0 * spread * at_peak * rays.cells_per_width.x);
            let distance = if passes { square_exit } else { at_peak };
            self.distance[lane] = distance;
            self.level[lane] =
                level.wrapping_add((passes & (level != top_level)).into()).wrapping_sub((!passes & is_large).into());
            flags |= (u64::from(!passes & !is_large) | u64::from(distance >= self.exit[lane]) << WIDTH) << lane;
        }
        Events { near_land: flags as u32, ended: (flags >> WIDTH) as u32 }
    }
}

/// Returns the lesser of two numbers in one instruction. `f64::min` takes three, because it also handles NaN.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl Rays<'_> {
    /// Replaces the contents of `hits` with each ray's first hit, or `None` for a ray that has none.
    ///
    /// `spread` is a ray's width at a distance of 1. Squares that are much smaller than its width are not examined.
    pub fn cast_all(&self, rays: &[Ray], spread: f64, hits: &mut Vec<Option<Hit>>) {
        hits.clear();
        hits.resize(rays.len(), None);
        let mut lanes = Lanes { level: [1; WIDTH], ..Lanes::default() };
        let mut courses = [(0, Course::default()); WIDTH];
        let mut next_ray = 0;
        let mut busy = 0u32;
        vectorized!(_simd => loop {
            while busy != u32::MAX && next_ray < rays.len() {
                match self.enter(&rays[next_ray]) {
                    ControlFlow::Break(outcome) => hits[next_ray] = outcome,
                    ControlFlow::Continue(course) => {
                        let lane = busy.trailing_ones() as usize;
                        lanes.load(lane, &course);
                        courses[lane] = (next_ray, course);
                        busy |= 1 << lane;
                    }
                }
                next_ray += 1;
            }
            if busy == 0 {
                break;
            }

            let events = lanes.step(self, spread);
            let mut near_land = events.near_land & busy;
            busy &= !(events.ended & !near_land);
            while near_land != 0 {
                let lane = near_land.trailing_zeros() as usize;
                near_land &= near_land - 1;
                let (index, course) = &courses[lane];
                let hit = self.crossing(course, lanes.distance[lane], lanes.square_exit[lane]);
                lanes.distance[lane] = lanes.square_exit[lane];
                if hit.is_some() || lanes.distance[lane] >= course.exit {
                    hits[*index] = hit;
                    busy &= !(1 << lane);
                }
            }
        });
    }
}
