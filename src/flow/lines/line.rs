//! One line, and what every way of tracing them shares.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use crate::{
    flow::{Field, LinesPlan, Shading, Stroke, Widths, brush},
    geometry::{Axis, Grid, Size},
    hash::unit,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// In canvas units. At least two. A closed line ends on its first.
    pub points: Vec<DVec2>,
    /// The source of its random numbers.
    pub key: u32,
    /// Its place in the ink's palette, from 0 to 1: one for all its points, or one for each.
    pub shades: Vec<f32>,
    pub is_bold: bool,
}

/// One way of tracing lines.
pub trait Tracing: Send {
    /// Does a moment's work. Says whether there is more.
    fn advance(&mut self, field: &Field, lines: &mut Vec<Line>) -> bool;

    /// Whether it stopped at its limit.
    fn is_cut_short(&self) -> bool {
        false
    }
}

/// `normalize` multiplies by a reciprocal, which rounds differently.
pub fn direction(vector: DVec2) -> DVec2 {
    vector / vector.length()
}

impl Line {
    /// `value` gives the source's, at the line's middle point.
    pub(super) fn new(points: Vec<DVec2>, key: u32, shading: Shading, value: impl FnOnce(DVec2) -> f64) -> Self {
        let middle = points.len() / 2;
        let shade = match shading {
            Shading::Random => unit(key),
            Shading::Value([low, high]) => ((value(points[middle]) - low) / (high - low)).clamp(0.0, 1.0),
            Shading::Heading => direction(points[middle] - points[middle - 1]).to_angle() / TAU + 0.5,
        };
        Self { points, key, shades: vec![shade as f32], is_bold: false }
    }

    pub fn is_closed(&self) -> bool {
        self.points.first() == self.points.last()
    }

    /// Between its ends.
    pub(super) fn width(&self, widths: &Widths, girth: f64, thickness: f64) -> f64 {
        widths.body(girth, thickness) * if self.is_bold { 2.0 } else { 1.0 }
    }

    pub(super) fn shade(&self, point: usize) -> f32 {
        self.shades[point.min(self.shades.len() - 1)]
    }

    /// For a pen of one width and one color.
    pub fn strokes(&self) -> impl Iterator<Item = Stroke> {
        self.points.windows(2).scan(Vec2::ZERO, move |before, ends| {
            let heading = direction(ends[1] - ends[0]).as_vec2();
            Some(Stroke {
                from: ends[0].as_vec2().into(),
                to: ends[1].as_vec2().into(),
                before: std::mem::replace(before, heading).into(),
                heading: heading.into(),
                shade: self.shades[0],
                widths: [1.0; 2],
            })
        })
    }

    /// For a line that can't bend: the parts that lie below the top margin, clear of obstacles, and where it is dense enough.
    pub(super) fn allowed_parts(mut self, field: &Field, plan: &LinesPlan) -> Vec<Self> {
        let guides = field.guides();
        let least_density = brush::least_density(self.key);

        let reach = plan.widths.map_or(0.0, |widths| self.width(&widths, widths.girth(self.key), 1.0) / 2.0);
        let is_allowed = |&place: &DVec2| {
            place.y > plan.margin - 1e-6 && guides.has_room(place, reach) && guides.density_at(place) > least_density
        };
        let Some(first_gap) = self.points.iter().position(|place| !is_allowed(place)) else { return vec![self] };
        if self.is_closed() {
            self.points.pop();
            self.points.rotate_left(first_gap);
        }
        let numbers: Vec<usize> = (0..self.points.len()).collect();
        let part = |numbers: &[usize]| Self {
            points: numbers.iter().map(|&number| self.points[number]).collect(),
            shades: numbers.iter().take(self.shades.len()).map(|&number| self.shade(number)).collect(),
            ..self
        };
        numbers.split(|&number| !is_allowed(&self.points[number])).filter(|run| run.len() > 1).map(part).collect()
    }
}

/// The noise's places under nodes that run from one corner of a rectangle on the canvas to the other.
pub fn grid_between(field: &Field, [first, last]: [DVec2; 2], size: Size, z: f64) -> Grid {
    let viewport = field.plan().viewport;
    let [first, last] = [first, last].map(|corner| viewport.plane_from_uv(corner / viewport.canvas_extent()));
    let axis = |axis: usize, count| Axis::new(first.midpoint(last)[axis], (last - first)[axis], count, true);
    Grid { axes: [axis(0, size.width), axis(1, size.height)], z, region: size.whole() }
}
