//! A line with its brush: a band of some width, in pieces of one color each. Pixels and vectors are both made from it.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, FloatExt};

use super::Line;
use crate::{
    color::Rgb,
    flow::{Brush, Ends, Guides, Inks},
};

/// The corners of a round end's quarter circle.
const CAP_STEPS: u32 = 10;

/// From and to, as distances along the line.
pub type Span = [f64; 2];

pub struct Ribbon<'a> {
    line: &'a Line,
    brush: Brush,
    girth: f64,
    /// For each point: its distance along the line, its width but for the ends, and the way to its edge.
    alongs: Vec<f64>,
    bodies: Vec<f64>,
    miters: Vec<DVec2>,
}

/// A cut across a ribbon. Its edges lie at `place ± half_width * miter`.
#[derive(Debug, Clone, Copy)]
pub struct Station {
    pub place: DVec2,
    pub miter: DVec2,
    pub half_width: f64,
}

impl Station {
    /// From -1 on one edge to 1 on the other.
    pub fn across(&self, fraction: f64) -> DVec2 {
        self.place + self.miter * self.half_width * fraction
    }
}

/// The corners of the band through some stations.
pub fn outline(stations: &[Station]) -> Vec<DVec2> {
    let forth = stations.iter().map(|station| station.across(1.0));
    forth.chain(stations.iter().rev().map(|station| station.across(-1.0))).collect()
}

impl<'a> Ribbon<'a> {
    pub fn new(line: &'a Line, brush: Brush, guides: &Guides) -> Self {
        let points = &line.points;
        let brush = if line.is_closed() { Brush { taper: 0.0, ends: Ends::Square, blocks: 0, ..brush } } else { brush };
        let girth = brush.widths.girth(line.key);

        let bodies = points.iter().map(|&point| line.width(&brush.widths, girth, guides.thickness_at(point))).collect();

        let mut alongs = vec![0.0];
        let mut normals = Vec::with_capacity(points.len());
        for &[from, to] in points.array_windows() {
            let (heading, length) = (to - from).normalize_and_length();
            alongs.push(alongs[normals.len()] + length);
            normals.push(heading.perp());
        }
        let mut ends = [normals[0], normals[normals.len() - 1]];
        if line.is_closed() {
            ends.reverse();
        }
        // A corner that is sharper than a right angle is blunted.
        let miter = |(a, b): (&DVec2, &DVec2)| (a + b) / (1.0 + a.dot(*b)).max(1.0);
        let miters = ends[..1].iter().chain(&normals).zip(normals.iter().chain(&ends[1..])).map(miter).collect();
        Self { line, brush, girth, alongs, bodies, miters }
    }

    fn length(&self) -> f64 {
        self.alongs[self.alongs.len() - 1]
    }

    pub fn key(&self) -> u32 {
        self.line.key
    }

    /// Its width where no layer thins it.
    pub fn full_width(&self) -> f64 {
        self.line.width(&self.brush.widths, self.girth, 1.0)
    }

    /// The point before a distance along it, and the fraction of the way to the next.
    fn locate(&self, along: f64) -> (usize, f64) {
        let point = self.alongs.partition_point(|&it| it <= along).clamp(1, self.alongs.len() - 1) - 1;
        (point, ((along - self.alongs[point]) / (self.alongs[point + 1] - self.alongs[point]).max(1e-12)).min(1.0))
    }

    /// In their order, and without the parts that are narrower than `least_width` at their distance along it.
    pub fn pieces(&self, inks: &Inks, guides: &Guides, least_width: impl Fn(f64) -> f64) -> Vec<(Span, Rgb)> {
        let length = self.length();
        let (block, [at_start, at_end]) = self.brush.blocks(self.line.key, self.girth, length);
        let mut cuts = self.alongs.clone();
        cuts.extend((1..=at_start).map(|count| f64::from(count) * block));
        cuts.extend((1..=at_end).map(|count| length - f64::from(count) * block));
        cuts.sort_by(f64::total_cmp);

        let mut pieces: Vec<(Span, Rgb)> = Vec::new();
        for &[from, to] in cuts.array_windows() {
            let (point, _) = self.locate(from.midpoint(to));
            if self.bodies[point].max(self.bodies[point + 1]) < least_width(from) {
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

    /// Where there is any outline to draw: all the pieces, joined wherever they touch.
    pub fn outlined_spans(&self, pieces: &[(Span, Rgb)]) -> Vec<Span> {
        let runs = pieces.chunk_by(|(a, _), (b, _)| a[1] == b[0]).filter(|_| self.brush.outline > 0.0);
        runs.map(|run| [run[0].0[0], run[run.len() - 1].0[1]]).collect()
    }

    /// Those of a span, without a border of `inset` all round the ribbon. There are none, or at least two.
    pub fn stations(&self, [from, to]: Span, inset: f64) -> Vec<Station> {
        let length = self.length();
        let trimmed = if self.line.is_closed() { 0.0 } else { inset };
        let [from, to] = [from.max(trimmed), to.min(length - trimmed)];
        if from >= to {
            return Vec::new();
        }
        let between = &self.alongs[self.locate(from).0..=self.locate(to).0];
        let mut alongs: Vec<_> = between.iter().copied().chain(self.round_ends(inset)).collect();
        alongs.retain(|&along| from < along && along < to);
        alongs.extend([from, to]);
        alongs.sort_by(f64::total_cmp);

        let station = |along: f64| {
            let (point, t) = self.locate(along);
            let body = self.bodies[point].lerp(self.bodies[point + 1], t);
            Station {
                place: self.line.points[point].lerp(self.line.points[point + 1], t),
                miter: self.miters[point].lerp(self.miters[point + 1], t),
                half_width: self.brush.width(body, along, length, inset) / 2.0,
            }
        };
        alongs.into_iter().map(station).collect()
    }

    /// The distances along it at which they need stations.
    fn round_ends(&self, inset: f64) -> impl Iterator<Item = f64> {
        let length = self.length();
        let radii = [self.bodies[0], self.bodies[self.bodies.len() - 1]].map(|body| body.min(length) / 2.0 - inset);
        (1..=CAP_STEPS).filter(|_| self.brush.ends == Ends::Round).flat_map(move |step| {
            let fraction = 1.0 - (FRAC_PI_2 * f64::from(step) / f64::from(CAP_STEPS)).cos();
            [inset + radii[0] * fraction, length - inset - radii[1] * fraction]
        })
    }

    /// The bands that paint it, from the lowest. Each piece runs on beneath the next by `overlap`, or paper would
    /// show through the seam. The outline's bands come first, and have no color.
    pub fn bands(&self, inks: &Inks, guides: &Guides, overlap: f64) -> Vec<(Vec<Station>, Option<Rgb>)> {
        const INVISIBLE: f64 = 0.02;
        let pieces = self.pieces(inks, guides, |_| INVISIBLE.min(self.full_width() / 2.0));
        let outlines = self.outlined_spans(&pieces).into_iter().map(|span| (self.stations(span, 0.0), None));
        let mut bands: Vec<_> = outlines.collect();
        for ([from, to], color) in pieces {
            bands.push((self.stations([from, to + overlap], self.brush.outline), Some(color)));
        }
        bands.retain(|(stations, _)| stations.iter().any(|station| station.half_width > 0.0));
        bands
    }
}
