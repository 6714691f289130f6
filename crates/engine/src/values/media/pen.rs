//! A smooth curve through some points, as the pen draws it.
//!
//! A scene holds only the curve's path data. The points are its ends of segments, so they can be read back from that.

use std::fmt::Write as _;

use glam::{DVec2, dvec2};
use kurbo::PathEl;

use super::{Outline, outline::parse};
use crate::base::error::Result;

/// The most points that a curve can have.
pub const MAX_PEN_POINTS: usize = 200;

/// The points of a curve, in order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PenCurve {
    pub points: Vec<DVec2>,
    /// Whether the curve returns from its last point to its first.
    pub is_closed: bool,
}

impl PenCurve {
    /// Returns the curve of an outline that the pen has drawn, or `None` for any other outline.
    pub fn of(outline: &Outline) -> Option<Self> {
        if outline.data().len() > 100 * MAX_PEN_POINTS {
            return None;
        }
        let path = parse(outline.data()).ok()?;
        let is_closed = path.elements().last() == Some(&PathEl::ClosePath);
        let mut points: Vec<_> =
            path.iter().filter_map(|element| element.end_point()).map(|end| dvec2(end.x, end.y)).collect();
        if is_closed {
            points.pop();
        }
        let curve = Self { points, is_closed };
        (curve.data() == outline.data()).then_some(curve)
    }

    pub fn outline(&self) -> Result<Outline> {
        Outline::from_data(&self.data())
    }

    pub fn segment_count(&self) -> usize {
        if self.is_closed { self.points.len() } else { self.points.len().saturating_sub(1) }
    }

    /// Returns the position at a `fraction` of the way from the point at `index` to the next.
    pub fn at(&self, index: usize, fraction: f64) -> DVec2 {
        let [a, b, c, d] = self.controls(index);
        let [ab, bc, cd] = [a.lerp(b, fraction), b.lerp(c, fraction), c.lerp(d, fraction)];
        ab.lerp(bc, fraction).lerp(bc.lerp(cd, fraction), fraction)
    }

    /// Returns the four control points of the cubic from the point at `index` to the next.
    ///
    /// At each point the curve is parallel to the line between that point's neighbors. The handles are a third as long
    /// as the segment, so a short segment beside a long one makes no loop. Two points in one place make a corner.
    fn controls(&self, index: usize) -> [DVec2; 4] {
        let count = self.points.len() as isize;
        let [before, from, to, after] = [-1, 0, 1, 2].map(|step| {
            let index = index as isize + step;
            rounded(
                self.points[if self.is_closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize],
            )
        });
        let handle = |along: DVec2| along.normalize_or_zero() * from.distance(to) / 3.0;
        [from, from + handle(to - before), to - handle(after - from), to]
    }

    fn data(&self) -> String {
        let pair = |point: DVec2| format!("{} {}", rounded(point).x, rounded(point).y);
        let mut data = self.points.first().map(|&first| format!("M{}", pair(first))).unwrap_or_default();
        for index in 0..self.segment_count() {
            let [_, first, second, to] = self.controls(index).map(pair);
            _ = write!(data, " C{first} {second} {to}");
        }
        data + if self.is_closed { " Z" } else { "" }
    }
}

/// Rounds a point to a tenth of a unit, as it is stored. Adding zero turns -0 into 0.
fn rounded(point: DVec2) -> DVec2 {
    (point * 10.0).round() / 10.0 + 0.0
}
