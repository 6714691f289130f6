//! The settings with which the export dialog starts a plot, so that it comes out well on paper.

use noisefield_engine::{
    base::geometry::CANVAS_WIDTH,
    export::paper::millimeters_of_drawing,
    model::stack::Blend,
    scene::Scene,
    values::color::{Palette, Rgb, Rgba, Stop},
};

/// The least bare paper around a plot, in millimeters. Most plotters can't reach nearer to the edge.
const MIN_MARGIN: f64 = 10.0;
/// The most pens that a plot starts with. Each one has to be put in by hand.
const MAX_PENS: usize = 4;
/// The most that a pen's brightness may be, as a fraction of the paper's.
const PALEST_PEN: f64 = 0.68;

/// Returns the printed length of one canvas unit.
pub fn millimeters_per_unit(scene: &Scene) -> f64 {
    millimeters_of_drawing(scene).x / CANVAS_WIDTH
}

/// Gives a scene a margin, a pen, a pale paper and a few inks that show on it. A scene that has a pen already has been
/// set up for a plotter, and keeps its settings.
pub fn prepare(scene: &mut Scene) {
    // A plot has no backdrop, so its preview must have none.
    scene.flow.backdrop = 0.0;
    if scene.export.pen > 0.0 || !scene.is_lines() {
        return;
    }
    scene.flow.margin = scene.flow.margin.max((MIN_MARGIN / millimeters_per_unit(scene)).ceil().min(200.0));
    scene.export.pen = pen_width(scene);
    limit_pens(scene);
    if brightness(scene.flow.paper) < 128.0 {
        scene.flow.paper = Rgb([u8::MAX; 3]);
    }
    let palest = PALEST_PEN * brightness(scene.flow.paper);
    let paints = scene.layers.iter_mut().filter(|layer| layer.blend == Blend::Paint && !layer.palette.is_own());
    for palette in paints.map(|layer| &mut layer.palette).chain([&mut scene.flow.ink]) {
        if palette.stops().iter().any(|stop| brightness(stop.color.0) > palest) {
            let darken = |stop: &Stop| Stop { color: Rgba(darkened(stop.color.0, palest), stop.color.1), ..*stop };
            *palette = Palette::from_stops(palette.stops().iter().map(darken).collect());
        }
    }
}

/// Returns a pen's width in millimeters: that of the lines if they are thin and even, or else a common fineliner's.
fn pen_width(scene: &Scene) -> f64 {
    let line_width = (scene.flow.width * millimeters_per_unit(scene) * 20.0).round() / 20.0;
    if line_width <= 0.8 && !scene.flow.has_many_widths() { line_width.max(0.05) } else { 0.4 }
}

/// Reduces the number of pens. Of weighted colors, the most common ones stay.
fn limit_pens(scene: &mut Scene) {
    let flow = &mut scene.flow;
    flow.pens = flow.pens.min(MAX_PENS);
    let mut colors: Vec<_> = flow.weighted_colors().collect();
    if flow.is_weighted() && colors.len() > MAX_PENS {
        colors.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (colors, weights): (Vec<_>, _) = colors.into_iter().take(MAX_PENS).unzip();
        flow.ink = Palette::even(&colors);
        flow.weights = weights;
    }
}

/// Returns a color's luma, from 0 to 255, with the weights of Rec. 601.
fn brightness(Rgb([red, green, blue]): Rgb) -> f64 {
    0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue)
}

/// Returns a color of the same hue that is no brighter than `limit`.
fn darkened(color: Rgb, limit: f64) -> Rgb {
    let factor = (limit / brightness(color)).min(1.0);
    Rgb(color.0.map(|level| (f64::from(level) * factor) as u8))
}
