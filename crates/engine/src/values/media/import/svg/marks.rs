//! Turns an SVG's tree into a list of flat marks, with its dashes, clips and masks applied.

use glam::{DVec2, Vec3, vec3};
use i_overlay::{
    core::{fill_rule::FillRule, overlay_rule::OverlayRule},
    float::{simplify::SimplifyShape, single::SingleFloatOverlay},
};
use kurbo::{PathEl, Point, Rect};
use usvg::{
    ClipPath, Color, Group, Mask, MaskType, Node, Paint, PaintOrder, Stop, Transform,
    tiny_skia_path::{self, PathBuilder, PathSegment},
};

use super::limits::{MAX_CHANGES, MAX_CLIPPED_POINTS, MAX_LENGTH, MAX_POINTS, too_complex};
use crate::base::error::Result;

/// The farthest that an edge may be from its curve, as a fraction of the page's longer side.
const TOLERANCE: f64 = 5e-5;

/// A list of closed polygons. Once simplified, they wind exactly once around the inside.
pub type Contours = Vec<Vec<[f64; 2]>>;

/// One fill or stroke, on the page.
pub struct Mark {
    pub contours: Contours,
    /// The red, green and blue from 0 to 255. A gradient has its mean.
    pub color: Vec3,
    pub opacity: f32,
}

/// The state of the walk through an SVG, with the totals that are checked against the limits.
#[derive(Default)]
pub struct Collector {
    /// The page's longer side.
    side: f64,
    point_count: usize,
    clipped_point_count: usize,
    edge_length: f64,
    /// Whether anything has been met that has no hard outline.
    pub has_effects: bool,
}

fn point_count(contours: &Contours) -> usize {
    contours.iter().map(Vec::len).sum()
}

fn bounds(contours: &Contours) -> Rect {
    let points = contours.iter().flatten();
    points.fold(Rect::new(f64::MAX, f64::MAX, f64::MIN, f64::MIN), |bounds, &[x, y]| bounds.union_pt((x, y)))
}

pub fn rectangle(Rect { x0, y0, x1, y1 }: Rect) -> Contours {
    vec![vec![[x0, y0], [x1, y0], [x1, y1], [x0, y1]]]
}

fn intersection(first: &Contours, second: &Contours) -> Contours {
    first.overlay(second, OverlayRule::Intersect, FillRule::NonZero).concat()
}

/// Lays marks over one another in order. Those that `adds` chooses are added, and the others are subtracted.
pub fn merged(marks: &[&Mark], adds: impl Fn(&Mark) -> bool) -> Result<Contours> {
    let runs: Vec<_> = marks.chunk_by(|a, b| adds(a) == adds(b)).collect();
    if runs.len() > MAX_CHANGES {
        return Err(too_complex());
    }
    Ok(runs.into_iter().fold(Contours::new(), |so_far, run| {
        let contours: Contours = run.iter().flat_map(|mark| mark.contours.clone()).collect();
        let rule = if adds(run[0]) { OverlayRule::Union } else { OverlayRule::Difference };
        so_far.overlay(&contours, rule, FillRule::NonZero).concat()
    }))
}

impl Collector {
    pub fn new(side: f64) -> Self {
        Self { side, ..Self::default() }
    }

    /// Returns the marks of a group in painting order. `outer` maps the coordinates around the group to the page.
    pub fn marks_of(&mut self, group: &Group, outer: Transform) -> Result<Vec<Mark>> {
        let transform = outer.pre_concat(group.transform());
        self.has_effects |= !group.filters().is_empty();
        let mut marks = Vec::new();
        for node in group.children() {
            match node {
                Node::Group(inner) => marks.extend(self.marks_of(inner, transform)?),
                Node::Path(path) if path.is_visible() => self.add_path(path, transform, &mut marks)?,
                _ => {}
            }
        }
        for mark in &mut marks {
            mark.opacity *= group.opacity().get();
        }
        marks.retain(|mark| mark.opacity > 0.0);
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            let region = self.region_of_clip(clip, transform)?;
            marks = self.clipped(marks, &region)?;
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            let region = self.region_of_mask(mask, transform)?;
            marks = self.clipped(marks, &region)?;
        }
        Ok(marks)
    }

    fn region_of_clip(&mut self, clip: &ClipPath, transform: Transform) -> Result<Contours> {
        let marks = self.marks_of(clip.root(), transform.pre_concat(clip.transform()))?;
        merged(&marks.iter().collect::<Vec<_>>(), |_| true)
    }

    /// Returns the region in which a mask lets through at least half.
    fn region_of_mask(&mut self, mask: &Mask, transform: Transform) -> Result<Contours> {
        let marks = self.marks_of(mask.root(), transform)?;
        let brightness = |mark: &Mark| match mask.kind() {
            MaskType::Luminance => mark.color.dot(vec3(0.2126, 0.7152, 0.0722)) / 255.0,
            MaskType::Alpha => 1.0,
        };
        self.has_effects |= marks.iter().any(|mark| (0.05..0.95).contains(&(brightness(mark) * mark.opacity)));
        let solid: Vec<_> = marks.iter().filter(|mark| mark.opacity >= 0.5).collect();
        let region = merged(&solid, |mark| brightness(mark) >= 0.5)?;
        let frame = self.flattened(PathBuilder::from_rect(mask.rect().to_rect()), transform);
        Ok(intersection(&region, &frame))
    }

    /// Cuts each mark to a region, and drops those that lie outside it.
    pub fn clipped(&mut self, mut marks: Vec<Mark>, region: &Contours) -> Result<Vec<Mark>> {
        let region_size = point_count(region);
        self.clipped_point_count += marks.iter().map(|mark| point_count(&mark.contours) + region_size).sum::<usize>();
        if self.clipped_point_count > MAX_CLIPPED_POINTS {
            return Err(too_complex());
        }
        let region_bounds = bounds(region);
        marks.retain(|mark| bounds(&mark.contours).overlaps(region_bounds));
        for mark in &mut marks {
            mark.contours = intersection(&mark.contours, region);
        }
        marks.retain(|mark| !mark.contours.is_empty());
        Ok(marks)
    }

    /// Adds a path's fill and its stroke as marks.
    fn add_path(&mut self, path: &usvg::Path, transform: Transform, marks: &mut Vec<Mark>) -> Result<()> {
        let fill = path.fill().map(|fill| {
            let rule = if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero };
            (path.data().clone(), fill.paint(), fill.opacity(), rule)
        });
        let stroke = match path.stroke() {
            Some(stroke) => outline_of_stroke(path.data(), stroke)?
                .map(|outline| (outline, stroke.paint(), stroke.opacity(), FillRule::NonZero)),
            None => None,
        };
        let parts = if path.paint_order() == PaintOrder::FillAndStroke { [fill, stroke] } else { [stroke, fill] };
        for (shape, paint, opacity, rule) in parts.into_iter().flatten() {
            let contours = self.flattened(shape, transform);
            self.point_count += point_count(&contours);
            let edges = contours.iter().flat_map(|contour| contour.array_windows());
            let lengths = edges.map(|&[from, to]| DVec2::from(from).distance(to.into()).min(2.0 * self.side));
            self.edge_length += lengths.sum::<f64>();
            if self.point_count > MAX_POINTS || self.edge_length > MAX_LENGTH * self.side {
                return Err(too_complex());
            }
            self.has_effects |= matches!(paint, Paint::Pattern(_));
            let (color, paint_opacity) = mean_of(paint);
            let contours = contours.simplify_shape(rule).concat();
            marks.push(Mark { contours, color, opacity: paint_opacity * opacity.get() });
        }
        Ok(())
    }

    /// Converts a path to polygons on the page.
    fn flattened(&self, shape: tiny_skia_path::Path, transform: Transform) -> Contours {
        let Some(shape) = shape.transform(transform) else { return Contours::new() };
        // A shape that is far larger than the page gets no more edges than one that fills it.
        let tolerance = TOLERANCE * self.side.max(shape.bounds().width().max(shape.bounds().height()).into());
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
}

/// Returns the shape that a stroke covers, with its dashes, or `None` if it covers nothing.
fn outline_of_stroke(line: &tiny_skia_path::Path, stroke: &usvg::Stroke) -> Result<Option<tiny_skia_path::Path>> {
    const FINENESS: f32 = 100.0;
    let pen = stroke.to_tiny_skia();
    let Some((dash, lengths)) = pen.dash.as_ref().zip(stroke.dasharray()) else {
        return Ok(line.stroke(&pen, FINENESS));
    };
    let length: f32 = line.points().array_windows().map(|[from, to]| from.distance(*to)).sum();
    if length / lengths.iter().sum::<f32>() * lengths.len() as f32 > MAX_POINTS as f32 {
        return Err(too_complex());
    }
    Ok(line.dash(dash, FINENESS).and_then(|dashes| dashes.stroke(&pen, FINENESS)))
}

/// Returns a paint's mean color and its mean opacity. A pattern counts as black.
fn mean_of(paint: &Paint) -> (Vec3, f32) {
    const STEPS: u8 = 32;
    let levels = |Color { red, green, blue }| Vec3::from([red, green, blue].map(f32::from));
    let stops = match paint {
        Paint::Color(color) => return (levels(*color), 1.0),
        Paint::Pattern(_) => return (Vec3::ZERO, 1.0),
        Paint::LinearGradient(gradient) => gradient.stops(),
        Paint::RadialGradient(gradient) => gradient.stops(),
    };
    let nearest_stop = |step: u8| {
        let distance = |stop: &Stop| (stop.offset().get() - (f32::from(step) + 0.5) / f32::from(STEPS)).abs();
        stops.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let premultiplied = |stop: &Stop| levels(stop.color()).extend(1.0) * stop.opacity().get();
    let sum: glam::Vec4 = (0..STEPS).filter_map(nearest_stop).map(premultiplied).sum();
    // A gradient that fades out evenly is a shadow or a glow, so its opacity counts as just under a half.
    (sum.truncate() / sum.w.max(1e-9), (sum.w / f32::from(STEPS)).powf(1.1))
}
