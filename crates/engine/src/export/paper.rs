//! Paper sizes, and conversions between millimeters and pixels.

use glam::DVec2;

use crate::{base::geometry::Size, scene::Scene};

pub const MM_PER_INCH: f64 = 25.4;

/// The name of each paper size, with its short and long sides in millimeters.
pub const PAPERS: [(&str, [f64; 2]); 7] = [
    ("A5", [148.0, 210.0]),
    ("A4", [210.0, 297.0]),
    ("A3", [297.0, 420.0]),
    ("A2", [420.0, 594.0]),
    ("A1", [594.0, 841.0]),
    ("Letter", [215.9, 279.4]),
    ("Tabloid", [279.4, 431.8]),
];

/// Returns the size in pixels of a print that is this many millimeters wide and high.
pub fn pixels_for(millimeters: [f64; 2], dpi: f64) -> Size {
    let [width, height] = millimeters.map(|side| ((side / MM_PER_INCH * dpi).round() as usize).max(1));
    Size::new(width, height)
}

/// Returns the printed size in millimeters. A canvas that matches a known paper to the pixel gets its exact size.
pub fn millimeters_of(scene: &Scene) -> [f64; 2] {
    let size = scene.canvas.size();
    let dpi = scene.export.dpi;
    let mut papers = PAPERS.iter().flat_map(|&(_, [short, long])| [[short, long], [long, short]]);
    let paper = papers.find(|&paper| pixels_for(paper, dpi) == size);
    paper.unwrap_or([size.width, size.height].map(|side| side as f64 / dpi * MM_PER_INCH))
}

/// Returns the printed width and height of the drawing, in millimeters. It is centered on the page.
pub fn millimeters_of_drawing(scene: &Scene) -> DVec2 {
    DVec2::from(millimeters_of(scene).map(rounded_to_microns)) * scene.canvas.drawing_over_page()
}

pub fn rounded_to_microns(millimeters: f64) -> f64 {
    (millimeters * 1000.0).round() / 1000.0
}

/// Returns the width of the bleed. It mirrors the picture, so it can be no wider than the shorter side.
pub fn bleed_in_pixels(scene: &Scene) -> usize {
    let Size { width, height } = scene.canvas.size();
    ((scene.export.bleed / MM_PER_INCH * scene.export.dpi).round() as usize).min(width).min(height)
}

/// Returns the size of the canvas with the bleed all around it.
pub fn size_with_bleed(scene: &Scene) -> Size {
    scene.canvas.size().full_region().grown(bleed_in_pixels(scene)).size()
}
