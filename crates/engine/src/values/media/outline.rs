//! SVG path data, and the straight edges that approximate it.

use std::{fmt, sync::Arc};

use glam::dvec2;
use kurbo::{BezPath, CubicBez, Line, ParamCurve, PathEl, Point, Rect, Shape};
use serde::{Deserialize, Serialize};
use svgtypes::{PathParser, PathSegment, SimplePathSegment, SimplifyingPathParser};

use super::{Allocation, Edges};
use crate::base::{
    error::{Error, Result},
    platform::wire::{self, serialize_as},
};

pub const MAX_PATH_BYTES: usize = 2_000_000;
pub const MAX_EDGES: usize = 400_000;
/// The largest magnitude of a coordinate or a radius in path data.
const MAX_COORDINATE: f64 = 1e9;
/// The farthest that an edge may be from its curve, as a fraction of the outline's longer side.
const TOLERANCE: f64 = 2e-5;

/// A shape given by SVG path data, which may be empty. Filling closes every subpath. Clones share the data.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outline(#[serde(with = "wire::shared")] Arc<Parsed>);

/// The path data, with the bounds and the edges that are computed from it.
#[derive(Default)]
struct Parsed {
    data: String,
    bounds: Rect,
    edges: Edges,
}

impl Parsed {
    fn new(data: String) -> Result<Self> {
        if let Some(error) = PathParser::from(&*data).find_map(Result::err) {
            return Err(Error::invalid(format!("this is not SVG path data, such as \"M0 0 L9 0 L5 8 Z\" ({error})")));
        }
        let path = parse(&data)?;
        let bounds = path.bounding_box();
        Ok(Self { edges: edges_of(subpaths(&path), bounds)?, data, bounds })
    }
}

serialize_as!(Parsed, String, |parsed| parsed.data.clone(), |data| Parsed::new(data).unwrap_or_default());

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.data() == other.data()
    }
}

impl fmt::Debug for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Outline").field(&self.0.bounds).finish()
    }
}

impl Outline {
    /// Parses SVG path data. Fails if the data is malformed or over a limit.
    pub fn from_data(data: &str) -> Result<Self> {
        if data.len() > MAX_PATH_BYTES {
            return Err(too_complex());
        }
        Ok(Self(Arc::new(Parsed::new(data.into())?)))
    }

    /// Converts a path, scaled up and rounded to integer coordinates, which are short to write and precise enough.
    pub fn from_path(path: &BezPath) -> Result<Self> {
        let bounds = path.bounding_box();
        let scale = (1.0 / TOLERANCE) / bounds.size().max_side().max(f64::MIN_POSITIVE);
        let snap = |point: Point| ((point - bounds.origin()) * scale).round().to_point();
        let snapped = path.iter().map(|element| match element {
            PathEl::MoveTo(to) => PathEl::MoveTo(snap(to)),
            PathEl::LineTo(to) => PathEl::LineTo(snap(to)),
            PathEl::QuadTo(control, to) => PathEl::QuadTo(snap(control), snap(to)),
            PathEl::CurveTo(first, second, to) => PathEl::CurveTo(snap(first), snap(second), snap(to)),
            PathEl::ClosePath => PathEl::ClosePath,
        });
        Self::from_data(&snapped.collect::<BezPath>().to_svg())
    }

    pub fn data(&self) -> &str {
        &self.0.data
    }

    pub fn bounds(&self) -> Rect {
        self.0.bounds
    }

    /// Returns the edges, measured from the center of the bounds.
    pub fn edges(&self) -> &Edges {
        &self.0.edges
    }

    /// Returns the edges without those that only filling adds, to close a subpath.
    pub fn open_edges(&self) -> Edges {
        parse(self.data()).and_then(|path| edges_of([path], self.bounds())).unwrap_or_default()
    }

    /// Returns the memory that the outline holds, which its clones share.
    pub fn allocation(&self) -> Allocation {
        Allocation { address: Arc::as_ptr(&self.0).addr(), bytes: self.data().len() + self.edges().bytes() }
    }
}

fn too_complex() -> Error {
    Error::invalid(format!("the outline is over the limit of {} MB or {MAX_EDGES} edges", MAX_PATH_BYTES / 1_000_000))
}

/// Returns the number, or an error if it is too large. The larger an arc is, the more curves it is cut into.
pub fn check_range(number: f64) -> Result<f64> {
    if number.abs() <= MAX_COORDINATE {
        Ok(number)
    } else {
        Err(Error::invalid(format!("a number in the outline is beyond {MAX_COORDINATE:e}")))
    }
}

/// Parses path data up to its first syntax error. Fails if a number is too large or there are too many segments.
pub fn parse(data: &str) -> Result<BezPath> {
    for segment in PathParser::from(data).map_while(Result::ok) {
        if let PathSegment::EllipticalArc { rx, ry, x, y, .. } = segment {
            for number in [rx, ry, x, y] {
                check_range(number)?;
            }
        }
    }
    let point = |x, y| -> Result<Point> { Ok(Point::new(check_range(x)?, check_range(y)?)) };
    let mut path = BezPath::new();
    for segment in SimplifyingPathParser::from(data).map_while(Result::ok) {
        match segment {
            SimplePathSegment::MoveTo { x, y } => path.move_to(point(x, y)?),
            SimplePathSegment::LineTo { x, y } => path.line_to(point(x, y)?),
            SimplePathSegment::Quadratic { x1, y1, x, y } => path.quad_to(point(x1, y1)?, point(x, y)?),
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                path.curve_to(point(x1, y1)?, point(x2, y2)?, point(x, y)?);
            }
            SimplePathSegment::ClosePath => path.close_path(),
        }
        if path.elements().len() > MAX_EDGES {
            return Err(too_complex());
        }
    }
    Ok(path)
}

/// Returns the straight edges of some paths, measured from the center of their `bounds`.
fn edges_of(paths: impl IntoIterator<Item = BezPath>, bounds: Rect) -> Result<Edges> {
    let centered = |point: Point| dvec2(point.x - bounds.center().x, point.y - bounds.center().y);
    let lines = flatten(paths, TOLERANCE * bounds.size().max_side())?;
    Ok(lines.iter().map(|line| [centered(line.p0), centered(line.p1)]).collect())
}

/// Cuts each curve into straight edges by equal steps. We do this ourselves, so that no library update moves an edge.
fn flatten(paths: impl IntoIterator<Item = BezPath>, tolerance: f64) -> Result<Vec<Line>> {
    let mut edges = Vec::new();
    for subpath in paths {
        for segment in subpath.segments() {
            let curve @ CubicBez { p0, p1, p2, p3 } = segment.to_cubic();
            let bend = ((p0 - p1) + (p2 - p1)).length().max(((p1 - p2) + (p3 - p2)).length());
            // Wang's formula gives the number of chords that stay within the tolerance.
            let count =
                if matches!(segment, kurbo::PathSeg::Line(_)) { 1.0 } else { (0.75 * bend / tolerance).sqrt().ceil() };
            let count = (count as usize).max(1);
            if edges.len().saturating_add(count) > MAX_EDGES {
                return Err(too_complex());
            }
            let at = |step: usize| if step == count { p3 } else { curve.eval(step as f64 / count as f64) };
            edges.extend((0..count).map(|step| Line::new(at(step), at(step + 1))).filter(|edge| edge.p0 != edge.p1));
        }
    }
    Ok(edges)
}

/// Splits a path into its subpaths, and closes each one.
fn subpaths(path: &BezPath) -> impl Iterator<Item = BezPath> {
    let pieces = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    pieces.map(|elements| {
        elements.iter().copied().filter(|element| *element != PathEl::ClosePath).chain([PathEl::ClosePath]).collect()
    })
}
