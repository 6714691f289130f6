//! The silhouette of an SVG drawing: all that it fills and strokes, as one outline.

use kurbo::{BezPath, ParamCurve, Point, Shape};
use usvg::{
    FillRule, Group, ImageHrefResolver, Node, Options, Paint, Resolvers, Tree,
    tiny_skia_path::{self, PathSegment},
};

use super::{
    Outline,
    outline::{MAX_PATH_BYTES, subpaths},
};
use crate::error::{Error, Result};

/// Finding the holes compares each contour with every other.
const MOST_CONTOURS: usize = 4000;

/// One fill or stroke. Its contours wind once around its inside.
struct Mark {
    path: BezPath,
    is_white: bool,
}

/// Says so if something had to be left out.
pub fn read(bytes: &[u8]) -> Result<(Outline, Option<String>)> {
    // A drawing from a stranger must not read other files.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let tree = Tree::from_data(bytes, &Options::default(), &Resolvers { image_href })
        .map_err(|error| Error::invalid(format!("this is not a readable SVG ({error})")))?;
    let mut marks = Vec::new();
    collect(tree.root(), &mut marks, &mut Allowance { contours: MOST_CONTOURS, elements: MAX_PATH_BYTES / 10 })?;

    let has = |tag: &[u8]| bytes.windows(tag.len()).any(|window| window == tag);
    let note =
        (has(b"<text") || has(b"<image")).then_some("its text and pictures are left out; convert text to paths first");
    let silhouette = merged(marks);
    if silhouette.is_empty() {
        return Err(Error::invalid(format!(
            "this SVG has no shapes{}",
            note.map(|note| format!(": {note}")).unwrap_or_default()
        )));
    }
    Ok((Outline::from_path(&silhouette)?, note.map(Into::into)))
}

/// What is left of the limits.
struct Allowance {
    contours: usize,
    elements: usize,
}

impl Allowance {
    fn spend(&mut self, path: &BezPath) -> Result<()> {
        let left =
            self.contours.checked_sub(subpaths(path).count()).zip(self.elements.checked_sub(path.elements().len()));
        let refusal =
            || Error::invalid(format!("this SVG is too intricate: it may have {MOST_CONTOURS} contours; simplify it"));
        (self.contours, self.elements) = left.ok_or_else(refusal)?;
        Ok(())
    }
}

fn collect(group: &Group, marks: &mut Vec<Mark>, allowance: &mut Allowance) -> Result<()> {
    for node in group.children() {
        match node {
            Node::Group(inner) if inner.opacity().get() > 0.0 => collect(inner, marks, allowance)?,
            Node::Path(path) if path.is_visible() => {
                let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0);
                let fill = fill.map(|fill| (path.data().clone(), fill.paint(), fill.rule()));
                let stroke = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0).and_then(|stroke| {
                    Some((path.data().stroke(&stroke.to_tiny_skia(), 100.0)?, stroke.paint(), FillRule::NonZero))
                });
                for (shape, paint, rule) in fill.into_iter().chain(stroke) {
                    let placed =
                        shape.transform(path.abs_transform()).map(|shape| converted(&shape)).unwrap_or_default();
                    allowance.spend(&placed)?;
                    marks.push(Mark { path: wound_once(&placed, rule), is_white: is_white(paint) });
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_white(paint: &Paint) -> bool {
    matches!(paint, Paint::Color(color) if color.red.min(color.green).min(color.blue) >= 240)
}

/// White is paper: it is left out, or cuts a hole in what lies beneath it. Unless all is white.
fn merged(marks: Vec<Mark>) -> BezPath {
    let has_ink = marks.iter().any(|mark| !mark.is_white);
    let mut silhouette = BezPath::new();
    for Mark { path, is_white } in marks {
        if !is_white || !has_ink {
            silhouette.extend(path);
        } else if point_on(&path).is_some_and(|point| silhouette.winding(point) != 0) {
            silhouette.extend(path.reverse_subpaths());
        }
    }
    silhouette
}

/// Turns the contours so that marks which overlap add up, and never cancel.
fn wound_once(path: &BezPath, rule: FillRule) -> BezPath {
    let contours: Vec<BezPath> = subpaths(path).collect();
    let is_backward = contours.iter().map(Shape::area).sum::<f64>() < 0.0;
    let bounds: Vec<_> = contours.iter().map(Shape::bounding_box).collect();
    let is_hole = |number: usize| {
        let Some(point) = point_on(&contours[number]) else { return false };
        let encloses =
            |&other: &usize| other != number && bounds[other].contains(point) && contours[other].contains(point);
        (0..contours.len()).filter(encloses).count() % 2 == 1
    };
    let turned = |(number, contour): (usize, &BezPath)| {
        let reverses = match rule {
            FillRule::NonZero => is_backward,
            FillRule::EvenOdd => (contour.area() < 0.0) != is_hole(number),
        };
        if reverses { contour.reverse_subpaths() } else { contour.clone() }
    };
    contours.iter().enumerate().flat_map(turned).collect()
}

fn point_on(path: &BezPath) -> Option<Point> {
    path.segments().next().map(|segment| segment.eval(0.37))
}

fn converted(shape: &tiny_skia_path::Path) -> BezPath {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let mut path = BezPath::new();
    for segment in shape.segments() {
        match segment {
            PathSegment::MoveTo(to) => path.move_to(point(to)),
            PathSegment::LineTo(to) => path.line_to(point(to)),
            PathSegment::QuadTo(control, to) => path.quad_to(point(control), point(to)),
            PathSegment::CubicTo(first, second, to) => path.curve_to(point(first), point(second), point(to)),
            PathSegment::Close => path.close_path(),
        }
    }
    path
}
