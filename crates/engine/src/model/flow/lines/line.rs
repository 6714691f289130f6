//! One line, and what all the methods of tracing lines share.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use crate::{
    base::{
        geometry::{Axis, PlaneGrid, Size},
        hash::unit,
    },
    model::flow::{Field, LinesPlan, Shading, Stroke, Widths, brush},
};

/// A traced polyline.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// The points, in canvas units. There are at least two, and a closed line ends on its first.
    pub points: Vec<DVec2>,
    /// The seed of the line's random numbers.
    pub key: u32,
    /// The positions in the ink's palette, from 0 to 1: one for the entire line, or one for each point.
    pub shades: Vec<f32>,
    pub is_bold: bool,
}

/// A method of tracing lines.
pub trait Tracing: Send {
    /// Does a small amount of work, and appends any new lines. Returns whether there is more to do.
    fn advance(&mut self, field: &Field, lines: &mut Vec<Line>) -> bool;

    /// Returns whether the finished tracing stopped at its limit and left lines out.
    fn is_cut_short(&self) -> bool {
        false
    }
}

/// Returns the unit vector along `vector`. `normalize` multiplies by a reciprocal, which rounds differently.
pub fn direction(vector: DVec2) -> DVec2 {
    vector / vector.length()
}

impl Line {
    /// Creates a line of one shade. `value` gives the source's value, and is called with the line's middle point.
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

    /// Returns the width of the line's body, before its ends are shaped.
    pub(super) fn width(&self, widths: &Widths, girth: f64, thickness: f64) -> f64 {
        widths.body(girth, thickness) * if self.is_bold { 2.0 } else { 1.0 }
    }

    pub(super) fn shade(&self, point: usize) -> f32 {
        self.shades[point.min(self.shades.len() - 1)]
    }

    /// Returns the strokes that draw the line with a pen of one width and one color.
    pub fn strokes(&self) -> impl Iterator<Item = Stroke> {
        self.points.windows(2).scan(Vec2::ZERO, move |last_heading, ends| {
            let heading = direction(ends[1] - ends[0]).as_vec2();
            let before = *last_heading;
            *last_heading = heading;
            Some(Stroke {
                from: ends[0].as_vec2().into(),
                to: ends[1].as_vec2().into(),
                before: before.into(),
                heading: heading.into(),
                shade: self.shades[0],
                widths: [1.0; 2],
            })
        })
    }

    /// Cuts a line that can't bend into the parts that lie below the top margin, clear of obstacles, and where the
    /// density is high enough.
    pub(super) fn allowed_parts(mut self, field: &Field, plan: &LinesPlan) -> Vec<Self> {
        let guides = field.guides();
        let density_threshold = brush::density_threshold(self.key);

        let reach = plan.widths.map_or(0.0, |widths| self.width(&widths, widths.girth(self.key), 1.0) / 2.0);
        let is_allowed = |&position: &DVec2| {
            position.y > plan.margin - 1e-6
                && guides.has_room(position, reach)
                && guides.density_at(position) > density_threshold
        };
        let Some(first_gap) = self.points.iter().position(|position| !is_allowed(position)) else { return vec![self] };
        if self.is_closed() {
            self.points.pop();
            self.points.rotate_left(first_gap);
        }
        let indices: Vec<usize> = (0..self.points.len()).collect();
        let part = |indices: &[usize]| Self {
            points: indices.iter().map(|&index| self.points[index]).collect(),
            shades: indices.iter().take(self.shades.len()).map(|&index| self.shade(index)).collect(),
            ..self
        };
        indices.split(|&index| !is_allowed(&self.points[index])).filter(|run| run.len() > 1).map(part).collect()
    }
}

/// Returns the grid in the noise whose nodes run from one corner of a rectangle on the canvas to the other.
pub fn grid_between(field: &Field, [first, last]: [DVec2; 2], size: Size, z: f64) -> PlaneGrid {
    let viewport = field.plan().viewport;
    let [first, last] = [first, last].map(|corner| viewport.plane_from_uv(corner / viewport.canvas_extent()));
    let axis = |axis: usize, count| Axis::new(first.midpoint(last)[axis], (last - first)[axis], count, true);
    PlaneGrid { axes: [axis(0, size.width), axis(1, size.height)], z, region: size.full_region() }
}
