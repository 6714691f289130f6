//! A line with its brush: a band of some width, in pieces of one color each. Both pixel and vector output use it.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, FloatExt};

use super::Line;
use crate::{
    model::flow::{Brush, Ends, Guides, Inks},
    values::color::Rgb,
};

/// The number of segments in each quarter circle of a round end.
const CAP_STEPS: u32 = 10;

/// The start and the end of a part of a line, as distances along it.
pub type Span = [f64; 2];

/// A line with a width at each of its points.
pub struct Ribbon<'a> {
    line: &'a Line,
    brush: Brush,
    girth: f64,
    /// The distance of each point along the line.
    distances: Vec<f64>,
    /// The width at each point, before the ends are shaped.
    bodies: Vec<f64>,
    /// The vector from each point toward the ribbon's edge, for a half width of 1.
    miters: Vec<DVec2>,
}

/// A cut across a ribbon. The ribbon's edges lie at `position ± half_width * miter`.
#[derive(Debug, Clone, Copy)]
pub struct Station {
    pub position: DVec2,
    pub miter: DVec2,
    pub half_width: f64,
}

impl Station {
    /// Returns a point on the cut. `fraction` runs from -1 on one edge to 1 on the other.
    pub fn across(&self, fraction: f64) -> DVec2 {
        self.position + self.miter * self.half_width * fraction
    }
}

/// Returns the corners of the band through some stations.
pub fn outline(stations: &[Station]) -> Vec<DVec2> {
    let one_edge = stations.iter().map(|station| station.across(1.0));
    one_edge.chain(stations.iter().rev().map(|station| station.across(-1.0))).collect()
}

impl<'a> Ribbon<'a> {
    pub fn new(line: &'a Line, brush: Brush, guides: &Guides) -> Self {
        let points = &line.points;
        let brush = if line.is_closed() { Brush { taper: 0.0, ends: Ends::Square, blocks: 0, ..brush } } else { brush };
        let girth = brush.widths.girth(line.key);

        let bodies = points.iter().map(|&point| line.width(&brush.widths, girth, guides.thickness_at(point))).collect();

        let mut distances = vec![0.0];
        let mut normals = Vec::with_capacity(points.len());
        for &[from, to] in points.array_windows() {
            let (heading, length) = (to - from).normalize_and_length();
            distances.push(distances[normals.len()] + length);
            normals.push(heading.perp());
        }
        let mut ends = [normals[0], normals[normals.len() - 1]];
        if line.is_closed() {
            ends.reverse();
        }
        // A corner that is sharper than a right angle is blunted.
        let miter = |(a, b): (&DVec2, &DVec2)| (a + b) / (1.0 + a.dot(*b)).max(1.0);
        let normals_before = ends[..1].iter().chain(&normals);
        let normals_after = normals.iter().chain(&ends[1..]);
        let miters = normals_before.zip(normals_after).map(miter).collect();
        Self { line, brush, girth, distances, bodies, miters }
    }

    fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    pub fn key(&self) -> u32 {
        self.line.key
    }

    /// Returns the ribbon's width where no layer thins it.
    pub fn full_width(&self) -> f64 {
        self.line.width(&self.brush.widths, self.girth, 1.0)
    }

    /// Returns the index of the point before a distance along the line, and the fraction of the way to the next point.
    fn locate(&self, along: f64) -> (usize, f64) {
        let point =
            self.distances.partition_point(|&distance| distance <= along).clamp(1, self.distances.len() - 1) - 1;
        let segment_length = (self.distances[point + 1] - self.distances[point]).max(1e-12);
        (point, ((along - self.distances[point]) / segment_length).min(1.0))
    }

    /// Returns the spans of one color each, in order. Parts that are narrower than `min_width`, which is a function of
    /// the distance along the line, are left out.
    pub fn pieces(&self, inks: &Inks, guides: &Guides, min_width: impl Fn(f64) -> f64) -> Vec<(Span, Rgb)> {
        let length = self.length();
        let (block, [at_start, at_end]) = self.brush.blocks(self.line.key, self.girth, length);
        let mut cuts = self.distances.clone();
        cuts.extend((1..=at_start).map(|count| f64::from(count) * block));
        cuts.extend((1..=at_end).map(|count| length - f64::from(count) * block));
        cuts.sort_by(f64::total_cmp);

        let mut pieces: Vec<(Span, Rgb)> = Vec::new();
        for &[from, to] in cuts.array_windows() {
            let (point, _) = self.locate(from.midpoint(to));
            if self.bodies[point].max(self.bodies[point + 1]) < min_width(from) {
                continue;
            }
            let shade = self.brush.block_shade(self.line.key, self.girth, from.midpoint(to), length);
            let shade = shade.or_else(|| Some(guides.shades()?.nearest(self.line.points[point])));
            let color = inks.of(shade.unwrap_or(self.line.shade(point)));
            match pieces.last_mut() {
                Some(([_, end], last_color)) if *end == from && *last_color == color => *end = to,
                _ => pieces.push(([from, to], color)),
            }
        }
        pieces
    }

    /// Returns the spans to outline: the pieces, joined wherever they touch. A brush without an outline gives none.
    pub fn outlined_spans(&self, pieces: &[(Span, Rgb)]) -> Vec<Span> {
        if self.brush.outline <= 0.0 {
            return Vec::new();
        }
        let runs = pieces.chunk_by(|(a, _), (b, _)| a[1] == b[0]);
        runs.map(|run| [run[0].0[0], run[run.len() - 1].0[1]]).collect()
    }

    /// Returns the stations of a span, without a border of `inset` all round the ribbon. There are none, or at least
    /// two.
    pub fn stations(&self, [from, to]: Span, inset: f64) -> Vec<Station> {
        let length = self.length();
        let trimmed = if self.line.is_closed() { 0.0 } else { inset };
        let [from, to] = [from.max(trimmed), to.min(length - trimmed)];
        if from >= to {
            return Vec::new();
        }
        let between = &self.distances[self.locate(from).0..=self.locate(to).0];
        let mut distances: Vec<_> = between.iter().copied().chain(self.round_ends(inset)).collect();
        distances.retain(|&along| from < along && along < to);
        distances.extend([from, to]);
        distances.sort_by(f64::total_cmp);

        let station = |along: f64| {
            let (point, t) = self.locate(along);
            let body = self.bodies[point].lerp(self.bodies[point + 1], t);
            Station {
                position: self.line.points[point].lerp(self.line.points[point + 1], t),
                miter: self.miters[point].lerp(self.miters[point + 1], t),
                half_width: self.brush.width(body, along, length, inset) / 2.0,
            }
        };
        distances.into_iter().map(station).collect()
    }

    /// Yields the distances along the line at which round ends need stations.
    fn round_ends(&self, inset: f64) -> impl Iterator<Item = f64> {
        let length = self.length();
        let radii = [self.bodies[0], self.bodies[self.bodies.len() - 1]].map(|body| body.min(length) / 2.0 - inset);
        let steps = if self.brush.ends == Ends::Round { CAP_STEPS } else { 0 };
        (1..=steps).flat_map(move |step| {
            let fraction = 1.0 - (FRAC_PI_2 * f64::from(step) / f64::from(CAP_STEPS)).cos();
            [inset + radii[0] * fraction, length - inset - radii[1] * fraction]
        })
    }

    /// Returns the bands that paint the ribbon, from the lowest. Each piece runs on beneath the next by `overlap`, or
    /// paper would show through the seam. The outline's bands come first, and have no color.
    pub fn bands(&self, inks: &Inks, guides: &Guides, overlap: f64) -> Vec<(Vec<Station>, Option<Rgb>)> {
        const MIN_VISIBLE_WIDTH: f64 = 0.02;
        let pieces = self.pieces(inks, guides, |_| MIN_VISIBLE_WIDTH.min(self.full_width() / 2.0));
        let outlines = self.outlined_spans(&pieces).into_iter().map(|span| (self.stations(span, 0.0), None));
        let mut bands: Vec<_> = outlines.collect();
        for ([from, to], color) in pieces {
            bands.push((self.stations([from, to + overlap], self.brush.outline), Some(color)));
        }
        bands.retain(|(stations, _)| stations.iter().any(|station| station.half_width > 0.0));
        bands
    }
}
