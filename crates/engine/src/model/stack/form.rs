//! Forms, which are the layers that lie on the canvas: shapes, outlines and images.

use std::sync::Arc;

use glam::{DVec2, dvec2};

use super::{
    Canvas,
    distance_field::{Cursor, DistanceField},
};
use crate::{
    base::{
        geometry::{Size, smoothstep},
        simd::vectorized,
    },
    values::media::{Image, Outline, Texel},
};

/// The shape or the picture that a form shows.
#[derive(Debug, Clone, PartialEq)]
pub enum Figure {
    Ellipse,
    Box,
    Ramp,
    Outline(Outline),
    Image(ImagePlan),
}

/// An image, and the way in which it is read.
#[derive(Debug, Clone, PartialEq)]
pub struct ImagePlan {
    pub image: Image,
    pub extent: ImageExtent,
    /// The least width in canvas units over which the image is averaged, or `None` if it is never averaged.
    pub smoothing: Option<f64>,
}

/// The part of the canvas that an image covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageExtent {
    /// The image keeps its shape, and fits inside the form's size.
    Inside,
    /// The image is stretched over the form's size, and its outermost pixels continue beyond that. If `on_edges` is
    /// set, the centers of those pixels lie on the form's edges.
    Stretched { on_edges: bool },
}

/// A figure, and where it lies on the canvas. Lengths are in canvas units.
#[derive(Debug, Clone, PartialEq)]
pub struct FormPlan {
    pub figure: Figure,
    /// The position of the figure's center, as a `uv`.
    pub at: DVec2,
    pub size: DVec2,
    /// The clockwise rotation, in degrees.
    pub angle: f64,
    /// The width of the soft edge.
    pub soft: f64,
    /// The width of the line that an outline is drawn as, or 0 if it is filled.
    pub stroke: f64,
}

impl FormPlan {
    /// Returns the number of canvas units in one unit of an outline, or in one pixel of an image.
    fn scale(&self) -> f64 {
        let natural_size = match &self.figure {
            Figure::Outline(outline) => dvec2(outline.bounds().width(), outline.bounds().height()),
            Figure::Image(plan) => plan.image.size().map_or(self.size, Size::as_vector),
            _ => self.size,
        };
        (self.size / natural_size.max(DVec2::splat(1e-9))).min_element()
    }

    /// Returns the figure's edge as closed polygons, in canvas units. A ramp, an image and a line have none.
    pub(super) fn rings(&self, canvas_extent: DVec2) -> Option<Vec<Vec<DVec2>>> {
        let half = self.size / 2.0;
        let local_rings = match &self.figure {
            Figure::Box => vec![
                [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| half * DVec2::from(corner)).into(),
            ],
            Figure::Ellipse => {
                vec![(0..360).map(|degrees| half * DVec2::from_angle(f64::from(degrees).to_radians())).collect()]
            }
            Figure::Outline(_) if self.stroke > 0.0 => return None,
            Figure::Outline(outline) => {
                let rings = outline.edges().chains().map(|chain| &chain[..chain.len() - 1]);
                rings.map(|ring| ring.iter().map(|&corner| corner * self.scale()).collect()).collect::<Vec<Vec<_>>>()
            }
            Figure::Ramp | Figure::Image(_) => return None,
        };
        let rotation = DVec2::from_angle(self.angle.to_radians());
        let placed = |ring: Vec<DVec2>| {
            ring.into_iter().map(|local_pos| self.at * canvas_extent + rotation.rotate(local_pos)).collect()
        };
        Some(local_rings.into_iter().filter(|ring| ring.len() > 2).map(placed).collect())
    }
}

/// A figure that is ready to sample.
#[derive(Debug, Clone)]
pub struct Form {
    plan: FormPlan,
    center: DVec2,
    /// The canvas's periods, as in [`Canvas::periods`].
    periods: DVec2,
    /// The cosine and the sine of the rotation that undoes the plan's angle.
    rotation: DVec2,
    scale: f64,
    /// The distance field, if the figure is an outline.
    field: Option<Arc<DistanceField>>,
}

impl Form {
    /// Builds a form. An outline reuses the distance field of an `earlier` form with the same figure and reach.
    pub fn new(plan: &FormPlan, canvas: &Canvas, earlier: Option<&Self>) -> Self {
        let scale = plan.scale();
        let field = if let Figure::Outline(outline) = &plan.figure {
            let reach = plan.soft.midpoint(plan.stroke) / scale;
            let same_figure =
                earlier.filter(|earlier| earlier.plan.figure == plan.figure && earlier.plan.stroke == plan.stroke);
            let build = if plan.stroke > 0.0 { DistanceField::of_line } else { DistanceField::new };
            let cached = same_figure.and_then(|earlier| earlier.field.clone()).filter(|field| field.reach() == reach);
            Some(cached.unwrap_or_else(|| Arc::new(build(outline, reach))))
        } else {
            None
        };
        let rotation = DVec2::from_angle(-plan.angle.to_radians());
        Self {
            plan: plan.clone(),
            center: plan.at * canvas.extent(),
            periods: canvas.periods(),
            rotation,
            scale,
            field,
        }
    }

    pub fn image(&self) -> Option<&Image> {
        if let Figure::Image(plan) = &self.plan.figure { Some(&plan.image) } else { None }
    }

    /// Returns a position relative to the center of the form's nearest copy, along the form's own axes.
    #[inline(always)]
    fn local_from_canvas(&self, canvas_pos: DVec2) -> DVec2 {
        let offset = canvas_pos - self.center;
        let wrapped = |offset: f64, period: f64| {
            if period > 0.0 { offset - period * (offset * (1.0 / period) + 0.5).floor() } else { offset }
        };
        self.rotation.rotate(dvec2(wrapped(offset.x, self.periods.x), wrapped(offset.y, self.periods.y)))
    }

    /// Turns a depth inside the outline into a value, which goes from -1 to 1 across the soft edge.
    #[inline(always)]
    fn edge(&self, depth: f64) -> f64 {
        2.0 * smoothstep(0.5 + depth * (1.0 / self.plan.soft.max(1e-12))) - 1.0
    }

    /// Returns an ellipse's value. The depth that it uses is exact along both axes and for a circle, and right to first
    /// order near the outline.
    #[inline(always)]
    fn ellipse(&self, local_pos: DVec2) -> f64 {
        let per_radius = 2.0 / self.plan.size;
        let scaled = local_pos * per_radius;
        let level = scaled.length().max(1e-9);
        let steepness = (scaled * per_radius).length().max(1e-30) / level;
        self.edge(((1.0 - level) / steepness).min(self.plan.size.min_element() / 2.0))
    }

    #[inline(always)]
    fn rectangle(&self, local_pos: DVec2) -> f64 {
        let beyond = local_pos.abs() - self.plan.size / 2.0;
        self.edge(-beyond.max(DVec2::ZERO).length() - beyond.max_element().min(0.0))
    }

    #[inline(always)]
    fn ramp(&self, local_pos: DVec2) -> f64 {
        (local_pos.x * (2.0 / self.plan.size.x)).clamp(-1.0, 1.0)
    }

    #[inline(always)]
    fn outline<'a>(&'a self, local_pos: DVec2, cursor: &mut Cursor<'a>) -> f64 {
        let Some(field) = &self.field else { return -1.0 };
        self.edge(field.depth(local_pos * (1.0 / self.scale), cursor) * self.scale + self.plan.stroke / 2.0)
    }

    /// Returns the image's color and alpha at a position. Its soft edge lies inside its bounds. `spacing` is the
    /// distance between samples in canvas units, or 0 if it is not known.
    #[inline]
    pub fn texel(&self, canvas_pos: DVec2, spacing: f64) -> Texel {
        let Figure::Image(ImagePlan { image, extent, smoothing }) = &self.plan.figure else { return Texel::default() };
        let Some(size) = image.size().map(Size::as_vector) else { return Texel::default() };
        let blur = smoothing.map_or(0.0, |least| spacing.max(least));
        let half = size / 2.0;
        if let ImageExtent::Stretched { on_edges } = *extent {
            let pixels_per_unit = (size - f64::from(on_edges)) / self.plan.size;
            // A sample on the far edge of a canvas that repeats reads the last pixel, and not the first one again.
            let offset = canvas_pos - self.center;
            let is_within = offset.abs().cmple(self.plan.size / 2.0 + 1e-4);
            let local_pos = DVec2::select(is_within, offset, self.local_from_canvas(canvas_pos));
            return image.mean_around(local_pos * pixels_per_unit + half, blur * pixels_per_unit.x);
        }
        let local_pos = self.local_from_canvas(canvas_pos) / self.scale;
        // The small margin keeps a sample on the very edge inside, however it was rounded.
        let depth = (half - local_pos.abs()).min_element() * self.scale + 1e-4;
        if depth < 0.0 {
            return Texel::default();
        }
        let texel = image.mean_around(local_pos + half, blur / self.scale);
        Texel { alpha: texel.alpha * smoothstep(depth / self.plan.soft.max(1e-12)) as f32, ..texel }
    }

    /// Returns the form's value and its coverage at a position. Only an image has a coverage below 1.
    pub fn sample(&self, canvas_pos: DVec2) -> (f64, f64) {
        let local_pos = self.local_from_canvas(canvas_pos);
        match self.plan.figure {
            Figure::Ellipse => (self.ellipse(local_pos), 1.0),
            Figure::Box => (self.rectangle(local_pos), 1.0),
            Figure::Ramp => (self.ramp(local_pos), 1.0),
            Figure::Outline(_) => (self.outline(local_pos, &mut Cursor::default()), 1.0),
            Figure::Image(_) => {
                let texel = self.texel(canvas_pos, 0.0);
                (texel.value().into(), texel.alpha.into())
            }
        }
    }

    /// Fills `out` with the values at positions on the canvas. The figure must not be an image. Each figure has a loop
    /// of its own, which the compiler can vectorize.
    pub fn fill(&self, xs: &[f64], ys: &[f64], out: &mut [f32]) {
        macro_rules! fill_with {
            ($figure:ident $(, $extra_argument:expr)?) => {
                vectorized!(_simd => for ((out, &x), &y) in out.iter_mut().zip(xs).zip(ys) {
                    *out = self.$figure(self.local_from_canvas(dvec2(x, y)) $(, $extra_argument)?) as f32;
                })
            };
        }
        match self.plan.figure {
            Figure::Ellipse => fill_with!(ellipse),
            Figure::Box => fill_with!(rectangle),
            Figure::Ramp => fill_with!(ramp),
            Figure::Outline(_) => {
                let mut cursor = Cursor::default();
                fill_with!(outline, &mut cursor);
            }
            Figure::Image(_) => unreachable!("an image is read by its texels"),
        }
    }
}
