//! What lies on the canvas: shapes, outlines and images.

use std::sync::Arc;

use glam::{DVec2, dvec2};

use super::{
    Canvas,
    distance::{Cursor, DistanceField},
};
use crate::{
    geometry::{Size, smoothstep},
    media::{Image, Outline, Texel},
    simd::vectorized,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Figure {
    Ellipse,
    Box,
    Ramp,
    Outline(Outline),
    Image(Image),
}

/// Lengths are in canvas units.
#[derive(Debug, Clone, PartialEq)]
pub struct FormPlan {
    pub figure: Figure,
    /// A `uv`.
    pub at: DVec2,
    pub size: DVec2,
    /// In degrees.
    pub angle: f64,
    pub soft: f64,
}

impl FormPlan {
    /// The canvas units to one of an outline's own, or to one of an image's pixels.
    fn scale(&self) -> f64 {
        let own_size = match &self.figure {
            Figure::Outline(outline) => dvec2(outline.bounds().width(), outline.bounds().height()),
            Figure::Image(image) => image.size().map_or(self.size, Size::as_vector),
            _ => self.size,
        };
        (self.size / own_size.max(DVec2::splat(1e-9))).min_element()
    }

    /// Its edge, in canvas units. A ramp and an image have none.
    pub(super) fn rings(&self, canvas: DVec2) -> Option<Vec<Vec<DVec2>>> {
        let half = self.size / 2.0;
        let own_rings = match &self.figure {
            Figure::Box => vec![
                [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| half * DVec2::from(corner)).into(),
            ],
            Figure::Ellipse => {
                vec![(0..360).map(|degrees| half * DVec2::from_angle(f64::from(degrees).to_radians())).collect()]
            }
            Figure::Outline(outline) => {
                let place = |point: kurbo::Point| {
                    DVec2::from(<(f64, f64)>::from(point - outline.bounds().center())) * self.scale()
                };
                let rings = outline.edges().chunk_by(|edge, next| edge.p1 == next.p0);
                rings.map(|ring| ring.iter().map(|edge| place(edge.p0)).collect()).collect::<Vec<Vec<_>>>()
            }
            Figure::Ramp | Figure::Image(_) => return None,
        };
        let turn = DVec2::from_angle(self.angle.to_radians());
        let placed = |ring: Vec<DVec2>| ring.into_iter().map(|own| self.at * canvas + turn.rotate(own)).collect();
        Some(own_rings.into_iter().filter(|ring| ring.len() > 2).map(placed).collect())
    }
}

#[derive(Debug, Clone)]
pub struct Form {
    plan: FormPlan,
    middle: DVec2,
    periods: DVec2,
    /// The cosine and the sine of the angle that is undone.
    turn: DVec2,
    scale: f64,
    field: Option<Arc<DistanceField>>,
}

impl Form {
    /// An outline that has only moved keeps the field of the `earlier` form.
    pub fn new(plan: &FormPlan, canvas: &Canvas, earlier: Option<&Self>) -> Self {
        let scale = plan.scale();
        let field = if let Figure::Outline(outline) = &plan.figure {
            let reach = plan.soft / 2.0 / scale;
            let kept =
                earlier.filter(|earlier| earlier.plan.figure == plan.figure).and_then(|earlier| earlier.field.clone());
            kept.filter(|field| field.reach() == reach).or_else(|| Some(Arc::new(DistanceField::new(outline, reach))))
        } else {
            None
        };
        let turn = DVec2::from_angle(-plan.angle.to_radians());
        Self { plan: plan.clone(), middle: plan.at * canvas.extent(), periods: canvas.periods(), turn, scale, field }
    }

    pub fn image(&self) -> Option<&Image> {
        if let Figure::Image(image) = &self.plan.figure { Some(image) } else { None }
    }

    /// From the middle of its nearest copy, along its own axes.
    #[inline(always)]
    fn own_from_canvas(&self, canvas_pos: DVec2) -> DVec2 {
        let offset = canvas_pos - self.middle;
        let wrapped = |offset: f64, period: f64| {
            if period > 0.0 { offset - period * (offset * (1.0 / period) + 0.5).floor() } else { offset }
        };
        self.turn.rotate(dvec2(wrapped(offset.x, self.periods.x), wrapped(offset.y, self.periods.y)))
    }

    /// From -1 to 1 across the soft edge, for a depth inside the outline.
    #[inline(always)]
    fn edge(&self, depth: f64) -> f64 {
        2.0 * smoothstep(0.5 + depth * (1.0 / self.plan.soft.max(1e-12))) - 1.0
    }

    /// The depth is exact along both axes and for a circle, and right to first order near the outline.
    #[inline(always)]
    fn ellipse(&self, place: DVec2) -> f64 {
        let per_radius = 2.0 / self.plan.size;
        let scaled = place * per_radius;
        let level = scaled.length().max(1e-9);
        let steepness = (scaled * per_radius).length().max(1e-30) / level;
        self.edge(((1.0 - level) / steepness).min(self.plan.size.min_element() / 2.0))
    }

    #[inline(always)]
    fn rectangle(&self, place: DVec2) -> f64 {
        let beyond = place.abs() - self.plan.size / 2.0;
        self.edge(-beyond.max(DVec2::ZERO).length() - beyond.max_element().min(0.0))
    }

    #[inline(always)]
    fn ramp(&self, place: DVec2) -> f64 {
        (place.x * (2.0 / self.plan.size.x)).clamp(-1.0, 1.0)
    }

    #[inline(always)]
    fn outline<'a>(&'a self, place: DVec2, cursor: &mut Cursor<'a>) -> f64 {
        self.field
            .as_ref()
            .map_or(-1.0, |field| self.edge(field.depth(place * (1.0 / self.scale), cursor) * self.scale))
    }

    /// An image's soft edge lies inside it.
    #[inline]
    pub fn texel(&self, canvas_pos: DVec2) -> Texel {
        let Some((image, size)) = self.image().and_then(|image| Some((image, image.size()?))) else {
            return Texel::default();
        };
        let place = self.own_from_canvas(canvas_pos) / self.scale;
        let half = size.as_vector() / 2.0;
        // A sample on the very edge is inside, however it was rounded.
        let depth = (half - place.abs()).min_element() * self.scale + 1e-4;
        if depth < 0.0 {
            return Texel::default();
        }
        let texel = image.at(place + half);
        Texel { alpha: texel.alpha * smoothstep(depth / self.plan.soft.max(1e-12)) as f32, ..texel }
    }

    /// Its value, and its coverage.
    pub fn sample(&self, canvas_pos: DVec2) -> (f64, f64) {
        let place = self.own_from_canvas(canvas_pos);
        match self.plan.figure {
            Figure::Ellipse => (self.ellipse(place), 1.0),
            Figure::Box => (self.rectangle(place), 1.0),
            Figure::Ramp => (self.ramp(place), 1.0),
            Figure::Outline(_) => (self.outline(place, &mut Cursor::default()), 1.0),
            Figure::Image(_) => {
                let texel = self.texel(canvas_pos);
                (texel.value().into(), texel.alpha.into())
            }
        }
    }

    /// The values at places on the canvas. Each figure has a loop of its own, which the compiler can widen.
    pub fn fill(&self, xs: &[f64], ys: &[f64], out: &mut [f32]) {
        macro_rules! each {
            ($figure:ident $(, $more:expr)?) => {
                vectorized!(_simd => for ((out, &x), &y) in out.iter_mut().zip(xs).zip(ys) {
                    *out = self.$figure(self.own_from_canvas(dvec2(x, y)) $(, $more)?) as f32;
                })
            };
        }
        match self.plan.figure {
            Figure::Ellipse => each!(ellipse),
            Figure::Box => each!(rectangle),
            Figure::Ramp => each!(ramp),
            Figure::Outline(_) => {
                let mut cursor = Cursor::default();
                each!(outline, &mut cursor);
            }
            Figure::Image(_) => unreachable!("an image is read by its texels"),
        }
    }
}
