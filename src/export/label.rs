//! A line of text as pixels, for a sheet.

use glam::{DVec2, Vec2, dvec2};
use kurbo::PathEl;

use crate::{
    color::Rgb,
    flow::{Filler, Polygon},
    geometry::Size,
    media::Font,
};

pub const PAPER: [u8; 4] = [255; 4];
const INK: Rgb = Rgb([0x2a, 0x2c, 0x36]);
/// The height of the type, and the place of its baseline, as fractions of the label's height.
const EM: f64 = 0.56;
const BASELINE: f64 = 0.72;

/// In the middle of its paper, and smaller if it would not fit.
pub fn pixels(text: &str, size: Size) -> Vec<[u8; 4]> {
    let font = Font::builtin();
    let known: String =
        text.chars().map(|letter| if font.line(&letter.to_string()).is_ok() { letter } else { '?' }).collect();
    let (path, ems) = font.line(&known).unwrap_or_default();
    let room = size.as_vector();
    let em = (EM * room.y).min(0.96 * room.x / ems);
    let start = dvec2((room.x - em * ems) / 2.0, BASELINE * room.y);

    // One ring goes out to each contour and comes back the same way, so that counters stay open.
    let mut ring: Vec<DVec2> = vec![start];
    let mut first = start;
    kurbo::flatten(path, 0.05 / em, |element| match element {
        PathEl::MoveTo(point) => {
            first = start + em * dvec2(point.x, point.y);
            ring.push(first);
        }
        PathEl::LineTo(point) => ring.push(start + em * dvec2(point.x, point.y)),
        _ => ring.extend([first, start]),
    });

    let mut levels = vec![[255.0, 255.0, 255.0, 1.0]; size.area()];
    let mut filler = Filler::default();
    filler.cover(size.whole(), Vec2::ONE);
    filler.fill(&Polygon::new(&ring, INK), &mut levels, size.width);
    levels.into_iter().map(|[r, g, b, _]| [r, g, b, 255.0].map(|level| level.round() as u8)).collect()
}
