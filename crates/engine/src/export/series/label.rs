//! Draws the label of a sheet's cell.

use glam::{DVec2, Vec2, dvec2};
use kurbo::PathEl;

use crate::{
    base::geometry::Size,
    model::flow::{Filler, Polygon},
    values::{color::Rgb, media::Font},
};

/// The color behind a label, and between the cells of a sheet.
pub const PAPER: [u8; 4] = [255; 4];
const INK: Rgb = Rgb([0x2a, 0x2c, 0x36]);
/// The font size, as a fraction of the label's height.
const EM: f64 = 0.56;
/// The distance from the top to the baseline, as a fraction of the label's height.
const BASELINE: f64 = 0.72;

/// Draws one line of text, centered on white. The text shrinks if it would not fit.
pub fn pixels(text: &str, size: Size) -> Vec<[u8; 4]> {
    let font = Font::builtin();
    let printable: String =
        text.chars().map(|letter| if font.line(&letter.to_string()).is_ok() { letter } else { '?' }).collect();
    let (path, width_in_ems) = font.line(&printable).unwrap_or_default();
    let extent = size.as_vector();
    let em = (EM * extent.y).min(0.96 * extent.x / width_in_ems);
    let start = dvec2((extent.x - em * width_in_ems) / 2.0, BASELINE * extent.y);

    // One ring goes out to each contour and returns along the same line, so that the holes in letters stay open.
    let mut ring: Vec<DVec2> = vec![start];
    let mut contour_start = start;
    kurbo::flatten(path, 0.05 / em, |element| match element {
        PathEl::MoveTo(point) => {
            contour_start = start + em * dvec2(point.x, point.y);
            ring.push(contour_start);
        }
        PathEl::LineTo(point) => ring.push(start + em * dvec2(point.x, point.y)),
        _ => ring.extend([contour_start, start]),
    });

    let mut levels = vec![[255.0, 255.0, 255.0, 1.0]; size.area()];
    let mut filler = Filler::default();
    filler.cover(size.full_region(), Vec2::ONE);
    filler.fill(&Polygon::new(&ring, INK), &mut levels, size.width);
    levels.into_iter().map(|[r, g, b, _]| [r, g, b, 255.0].map(|level| level.round() as u8)).collect()
}
