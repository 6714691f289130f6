//! The silhouette of an SVG drawing: everything that it fills or strokes, minus what it covers in the paper's color.

use std::fmt::Display;

use i_overlay::{
    core::{fill_rule::FillRule, overlay_rule::OverlayRule},
    float::{simplify::SimplifyShape, single::SingleFloatOverlay},
};
use kurbo::{BezPath, PathEl, Point, Rect};
use svgtypes::{Length, LengthUnit};
use usvg::{
    Color, Group, ImageHrefResolver, Node, Options, Paint, Resolvers, Tree,
    roxmltree::{Document, ParsingOptions},
    tiny_skia_path::{self, PathSegment},
};

use super::{Outline, outline};
use crate::base::error::{Error, Result};

const MAX_POINTS: usize = 120_000;
/// The limit on changes between ink and paper. Each change costs a pass over the entire silhouette.
const MAX_CHANGES: usize = 400;
/// The limit on the total length of the edges, as a multiple of the drawing's longer side. A tangle of edges has
/// about the square of that many crossings.
const MAX_LENGTH: f64 = 2000.0;
/// The farthest that an edge may be from its curve, as a fraction of the drawing's longer side.
const TOLERANCE: f64 = 5e-5;

/// A list of closed polygons. Once simplified, they wind exactly once around the inside.
type Contours = Vec<Vec<[f64; 2]>>;

/// One fill or stroke.
struct Mark {
    contours: Contours,
    /// The color, or `None` for a gradient or a pattern.
    color: Option<Color>,
}

/// The marks collected from an SVG so far, with the totals that are checked against the limits.
struct Drawing {
    marks: Vec<Mark>,
    point_count: usize,
    edge_length: f64,
    tolerance: f64,
    has_clips: bool,
}

/// Reads an SVG as its silhouette. Also returns a note if something had to be left out.
pub fn read(text: &str) -> Result<(Outline, Option<String>)> {
    // A drawing from a stranger must not read other files.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };

    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let xml = Document::parse_with_options(text, options).map_err(unreadable)?;
    check_arcs(&xml)?;
    let tree = Tree::from_xmltree(&xml, &Options::default(), &Resolvers { image_href }).map_err(unreadable)?;
    let side = tree.root().abs_stroke_bounding_box().map_or(0.0, |bounds| bounds.width().max(bounds.height()));
    let tolerance = TOLERANCE * f64::from(side).max(1e-6);
    let mut drawing = Drawing { marks: Vec::new(), point_count: 0, edge_length: 0.0, tolerance, has_clips: false };
    drawing.collect(tree.root())?;

    let note = if text.contains("<text") || text.contains("<image") {
        Some("its text and pictures are left out; convert text to paths first")
    } else {
        drawing.has_clips.then_some("its clips and masks are ignored")
    };
    let page = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
    let silhouette = silhouette(&drawing.marks, page)?;
    if silhouette.is_empty() {
        let why = note.map(|note| format!(": {note}")).unwrap_or_default();
        return Err(Error::invalid(format!("this SVG has no shapes{why}")));
    }
    Ok((Outline::from_path(&as_path(&silhouette))?, note.map(Into::into)))
}

fn unreadable(error: impl Display) -> Error {
    Error::invalid(format!("this is not a readable SVG ({error})"))
}

/// Refuses huge arcs and overlong paths. usvg cuts an arc into any number of curves, which could fill the memory.
fn check_arcs(xml: &Document) -> Result<()> {
    let largest_unit = largest_relative_unit(xml);
    let mut curves = 0;
    for attribute in xml.descendants().flat_map(|node| node.attributes()) {
        match (attribute.name(), attribute.value().parse::<Length>()) {
            ("d", _) => curves += outline::parse(attribute.value())?.elements().len(),
            ("r" | "rx" | "ry", Ok(Length { number, unit })) => {
                let is_relative = matches!(unit, LengthUnit::Percent | LengthUnit::Em | LengthUnit::Ex);
                outline::check_range(if is_relative { number * largest_unit(unit) } else { number })?;
            }
            _ => {}
        }
        if curves > outline::MAX_EDGES {
            return Err(too_complex());
        }
    }
    Ok(())
}

/// Returns a function that bounds the length of one percent or one em anywhere in a drawing.
///
/// A percentage is of a viewport, and an em is a font size. Either can be relative in its turn, so the bound is the
/// largest absolute size times every factor above 1. Sizes in style sheets count too.
fn largest_relative_unit(xml: &Document) -> impl Fn(LengthUnit) -> f64 + use<> {
    let bound = |texts: Vec<&str>| {
        let (mut largest, mut factor) = (100.0_f64, 1.0);
        let words =
            texts.into_iter().flat_map(|text| text.split([' ', '\t', '\n', '\r', ',', ':', ';', '/', '}', '!']));
        for Length { number, unit } in words.filter_map(|word| word.parse().ok()) {
            match unit {
                LengthUnit::Percent => factor *= (number.abs() / 100.0).max(1.0),
                LengthUnit::Em | LengthUnit::Ex => factor *= number.abs().max(1.0),
                _ => largest = largest.max(number.abs()),
            }
        }
        largest * factor
    };
    let values = |names: &[&str]| -> Vec<&str> {
        let attributes = xml.descendants().flat_map(|node| node.attributes());
        attributes.filter(|attribute| names.contains(&attribute.name())).map(|attribute| attribute.value()).collect()
    };
    let sheets = xml.descendants().filter(usvg::roxmltree::Node::is_text).filter_map(|node| node.text());
    let styles = values(&["style"]).into_iter().chain(sheets);
    let font_rules = styles.flat_map(|style| style.split(';')).filter_map(|rule| Some(rule.split_once("font")?.1));
    let em = bound(font_rules.chain(values(&["font-size"])).collect());
    let sides = values(&["viewBox", "width", "height"]);
    let has_sides_in_ems = sides.iter().any(|side| side.contains("em") || side.contains("ex"));
    let viewport = bound(sides) * if has_sides_in_ems { em } else { 1.0 };
    move |unit| if unit == LengthUnit::Percent { viewport / 100.0 } else { em }
}

fn too_complex() -> Error {
    Error::invalid(format!(
        "this SVG has over {MAX_POINTS} points, edges over {MAX_LENGTH} times as long as it is wide, \
         or over {MAX_CHANGES} changes between ink and paper; simplify it"
    ))
}

impl Drawing {
    /// Adds the marks of every visible path in a group, in painting order.
    fn collect(&mut self, group: &Group) -> Result<()> {
        self.has_clips |= group.clip_path().is_some() || group.mask().is_some();
        group.children().iter().try_for_each(|node| match node {
            Node::Group(inner) if inner.opacity().get() > 0.0 => self.collect(inner),
            Node::Path(path) if path.is_visible() => self.add(path),
            _ => Ok(()),
        })
    }

    /// Adds a path's fill and its stroke as marks.
    fn add(&mut self, path: &usvg::Path) -> Result<()> {
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0).map(|fill| {
            let rule = if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero };
            (path.data().clone(), fill.paint(), rule)
        });
        let stroke = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0).and_then(|stroke| {
            Some((path.data().stroke(&stroke.to_tiny_skia(), 100.0)?, stroke.paint(), FillRule::NonZero))
        });
        for (shape, paint, rule) in fill.into_iter().chain(stroke) {
            let Some(shape) = shape.transform(path.abs_transform()) else { continue };
            let contours = flattened(&shape, self.tolerance);
            self.point_count += contours.iter().map(Vec::len).sum::<usize>();
            let edges = contours.iter().flat_map(|contour| contour.array_windows());
            self.edge_length += edges.map(|&[from, to]| glam::DVec2::from(from).distance(to.into())).sum::<f64>();
            if self.point_count > MAX_POINTS || self.edge_length * TOLERANCE > MAX_LENGTH * self.tolerance {
                return Err(too_complex());
            }
            let color = if let Paint::Color(color) = paint { Some(*color) } else { None };
            self.marks.push(Mark { contours: contours.simplify_shape(rule).concat(), color });
        }
        Ok(())
    }
}

/// Merges the marks in order: ink is added, and marks in the paper's color are subtracted.
///
/// The paper is white, unless the first mark covers the page and so gives it a color. If every mark has the paper's
/// color, all of them count as ink.
fn silhouette(marks: &[Mark], page: Rect) -> Result<Contours> {
    let covers_page = |mark: &&Mark| kurbo::Shape::area(&as_path(&mark.contours)).abs() >= 0.98 * page.area();
    let paper = marks.first().filter(covers_page).and_then(|mark| mark.color).unwrap_or(Color::white());
    let is_paper_color = |color: Color| {
        [color.red, color.green, color.blue]
            .into_iter()
            .zip([paper.red, paper.green, paper.blue])
            .all(|(a, b)| a.abs_diff(b) < 16)
    };
    let has_ink = !marks.iter().all(|mark| mark.color.is_some_and(is_paper_color));
    let is_paper = |mark: &Mark| has_ink && mark.color.is_some_and(is_paper_color);

    let runs: Vec<_> = marks.chunk_by(|a, b| is_paper(a) == is_paper(b)).collect();
    if runs.len() > MAX_CHANGES {
        return Err(too_complex());
    }
    Ok(runs.into_iter().fold(Contours::new(), |so_far, run| {
        let contours: Contours = run.iter().flat_map(|mark| mark.contours.clone()).collect();
        let rule = if is_paper(&run[0]) { OverlayRule::Difference } else { OverlayRule::Union };
        so_far.overlay(&contours, rule, FillRule::NonZero).concat()
    }))
}

/// Converts a path to polygons that stay within `tolerance` of it.
fn flattened(shape: &tiny_skia_path::Path, tolerance: f64) -> Contours {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let elements = shape.segments().map(|segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(point(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(control, to) => PathEl::QuadTo(point(control), point(to)),
        PathSegment::CubicTo(first, second, to) => PathEl::CurveTo(point(first), point(second), point(to)),
        PathSegment::Close => PathEl::ClosePath,
    });
    let mut contours = Contours::new();
    kurbo::flatten(elements, tolerance, |element| match (element, contours.last_mut()) {
        (PathEl::MoveTo(to), _) => contours.push(vec![[to.x, to.y]]),
        (PathEl::LineTo(to), Some(contour)) => contour.push([to.x, to.y]),
        _ => {}
    });
    contours
}

fn as_path(contours: &Contours) -> BezPath {
    let mut path = BezPath::new();
    for contour in contours {
        for (number, &[x, y]) in contour.iter().enumerate() {
            if number == 0 { path.move_to((x, y)) } else { path.line_to((x, y)) }
        }
        path.close_path();
    }
    path
}
