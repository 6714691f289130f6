//! The settings with which the export dialog starts a plot, so that it comes out well on paper.

use noisefield_engine::{
    base::geometry::CANVAS_WIDTH,
    export::paper::millimeters_of_drawing,
    model::{flow::FlowSettings, stack::Kind},
    scene::{Named, Scene, keys},
    values::color::{Palette, Rgb},
};

/// The least bare paper around a plot, in millimeters. Most plotters can't reach nearer to the edge.
const MIN_MARGIN: f64 = 10.0;
/// The most pens that a plot starts with. Each one has to be put in by hand.
const MAX_PENS: usize = 4;
/// The most that a pen's brightness may be, as a fraction of the paper's.
const PALEST_PEN: f64 = 0.68;
const DARK_INK: Rgb = Rgb([0x17, 0x19, 0x2c]);
/// The width of the pen for an engraving, in millimeters.
const ENGRAVING_PEN: f64 = 0.25;
/// The most of the paper that an engraving's thinnest lines may cover.
const PALEST_TONE: f64 = 0.18;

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
    widen_margin(scene, (MIN_MARGIN / millimeters_per_unit(scene)).ceil().min(200.0));
    scene.export.pen = pen_width(scene);
    if !scene.flow.thickness.is_empty() {
        keep_lines_unbroken(scene);
    }
    if brightness(scene.flow.paper) < 128.0 {
        scene.flow.paper = Rgb([u8::MAX; 3]);
    }
    let palest = PALEST_PEN * brightness(scene.flow.paper);
    let shows = |color: Rgb| brightness(color) <= palest;
    choose_inks(&mut scene.flow, shows);
    for layer in scene.layers.iter_mut().filter(|layer| layer.blend.paints() && !layer.palette.is_own()) {
        layer.palette = without_pale_colors(&layer.palette, shows);
    }
}

/// Widens the margin to `least`, in canvas units. An engraved photo that fills the canvas shrinks, and is not cropped.
fn widen_margin(scene: &mut Scene, least: f64) {
    if scene.flow.margin >= least {
        return;
    }
    scene.flow.margin = least;
    let extent = scene.canvas_extent();
    if let Some(Named::Layer(layer_id)) = scene.look_up(&scene.flow.thickness)
        && let Some(photo) = scene.layer_mut(layer_id)
        && photo.kind == Kind::Image
        && photo.size == extent.round().to_array()
    {
        let factor = (1.0 - 2.0 * least / extent).max_element();
        photo.size = photo.size.map(|side| (side * factor).ceil().max(1.0));
    }
}

/// Returns a pen's width in millimeters: that of the lines if they are thin and even, or else a common fineliner's.
fn pen_width(scene: &Scene) -> f64 {
    let line_width = (scene.flow.width * millimeters_per_unit(scene) * 20.0).round() / 20.0;
    if line_width <= 0.8 && !scene.flow.has_many_widths() { line_width.max(0.05) } else { 0.4 }
}

/// Sets up an engraving so that no line is thinner than the pen. Such a line would be dashed, and the dashes of
/// neighboring lines form a moiré on a face. The lines get wider and fewer, so that the palest tone stays pale.
fn keep_lines_unbroken(scene: &mut Scene) {
    scene.export.pen = scene.export.pen.min(ENGRAVING_PEN);
    let pen = scene.export.pen / millimeters_per_unit(scene);
    let flow = &mut scene.flow;
    let growth = (pen / PALEST_TONE / flow.width).max(1.0);
    let rounded_up = |number: f64| (number * 100.0).ceil() / 100.0;
    let [width, spacing] = [flow.width, flow.spacing].map(|length| rounded_up(length * growth));
    flow.thinnest = flow.thinnest.max(rounded_up(pen / width).min(1.0));
    // A length that is out of its range stays as it was.
    _ = scene.set_value(keys::flow::WIDTH, width);
    _ = scene.set_value(keys::flow::SPACING, spacing);
}

/// Leaves a flow a few inks, all of which show on its paper. Of weighted colors, the most common ones stay.
fn choose_inks(flow: &mut FlowSettings, shows: impl Fn(Rgb) -> bool) {
    if !shows(flow.outline_color) {
        flow.outline = 0.0;
    }
    let count = MAX_PENS - usize::from(flow.outline > 0.0);
    flow.pens = flow.pens.min(count);
    let mut weighted: Vec<_> = flow.weighted_colors().filter(|(color, _)| shows(color.0)).collect();
    if flow.is_weighted() && !weighted.is_empty() {
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (colors, weights): (Vec<_>, _) = weighted.into_iter().take(count).unzip();
        flow.ink = Palette::even(&colors);
        flow.weights = weights;
    } else {
        flow.ink = without_pale_colors(&flow.ink, shows);
        flow.weights.clear();
    }
}

/// Returns the colors of a palette that show on the paper, or a dark ink if none does.
fn without_pale_colors(palette: &Palette, shows: impl Fn(Rgb) -> bool) -> Palette {
    let colors: Vec<_> = palette.stops().iter().map(|stop| stop.color).filter(|color| shows(color.0)).collect();
    match colors.len() {
        0 => Palette::even(&[DARK_INK]),
        count if count == palette.stops().len() => palette.clone(),
        _ => Palette::even(&colors),
    }
}

/// Returns a color's luma, from 0 to 255, with the weights of Rec. 601.
fn brightness(Rgb([red, green, blue]): Rgb) -> f64 {
    0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue)
}
