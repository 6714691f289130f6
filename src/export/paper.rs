//! Sheets of paper.

use crate::{geometry::Size, scene::Scene};

pub const MM_PER_INCH: f64 = 25.4;

/// Names, and the short and long sides in millimeters.
pub const PAPERS: [(&str, [f64; 2]); 7] = [
    ("A5", [148.0, 210.0]),
    ("A4", [210.0, 297.0]),
    ("A3", [297.0, 420.0]),
    ("A2", [420.0, 594.0]),
    ("A1", [594.0, 841.0]),
    ("Letter", [215.9, 279.4]),
    ("Tabloid", [279.4, 431.8]),
];

pub fn pixels_for(millimeters: [f64; 2], dpi: f64) -> Size {
    let [width, height] = millimeters.map(|side| ((side / MM_PER_INCH * dpi).round() as usize).max(1));
    Size::new(width, height)
}

/// The printed size. Pixels that are a known paper's, rounded, give that paper's exact size.
pub fn millimeters_of(scene: &Scene) -> [f64; 2] {
    let size = scene.canvas.size();
    let dpi = scene.export.dpi;
    let mut papers = PAPERS.iter().flat_map(|&(_, [short, long])| [[short, long], [long, short]]);
    let paper = papers.find(|&paper| pixels_for(paper, dpi) == size);
    paper.unwrap_or([size.width, size.height].map(|side| side as f64 / dpi * MM_PER_INCH))
}

pub fn bleed_in_pixels(scene: &Scene) -> usize {
    let Size { width, height } = scene.canvas.size();
    ((scene.export.bleed / MM_PER_INCH * scene.export.dpi).round() as usize).min(width).min(height)
}

/// The canvas, and the bleed all round it.
pub fn size_with_bleed(scene: &Scene) -> Size {
    scene.canvas.size().whole().grown(bleed_in_pixels(scene)).size()
}
