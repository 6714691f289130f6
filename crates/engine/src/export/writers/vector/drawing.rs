//! Everything that an SVG or a PDF holds, in canvas units.

use std::cmp::Reverse;

use glam::DVec2;

use super::{
    clip::clipped,
    hatch,
    route::{self, Path, Polyline, TOLERANCE},
};
use crate::{
    base::{
        error::{Error, Result},
        geometry::simplified,
        progress::Abort,
    },
    export::paper::{millimeters_of, millimeters_of_drawing, rounded_to_microns},
    model::{
        flow::{
            Field, FlowPlan, Inks, Marks, Shortfall,
            lines::{Ribbon, Station, Tracer, outline},
        },
        stack::LayerId,
    },
    plan::{ColorPlan, PaintPlan, Plan},
    scene::Scene,
    values::color::Rgb,
};

/// How far two colors of one line overlap. It keeps a viewer from showing paper between them.
const OVERLAP: f64 = 0.15;
/// The limit on the points of hatched lines, or of the edges of filled lines.
const MAX_POINTS: usize = 12_000_000;

/// A picture made of strokes and filled shapes, grouped by color.
pub struct Drawing {
    /// The width and the height of the page.
    pub(super) millimeters: [f64; 2],
    pub(super) millimeters_per_unit: DVec2,
    /// The position of the canvas's top left corner on the page, in millimeters. It is negative if the page crops it.
    pub(super) corner: DVec2,
    /// The layers, in the order in which they are drawn.
    pub(super) layers: Vec<Layer>,
    /// The background color. A plot or a transparent drawing has none.
    pub(super) paper: Option<Rgb>,
    /// The width of the plotter's pen, if the drawing is a plot.
    pub(super) pen_width: Option<f64>,
    pub shortfall: Option<Shortfall>,
}

/// The strokes and fills that have one color and one depth.
pub(super) struct Layer {
    depth: Depth,
    pub color: Rgb,
    pub strokes: Vec<Polyline>,
    /// The filled shapes. Each is one or more rings, and is filled by the nonzero winding rule.
    pub fills: Vec<Vec<Path>>,
}

/// The position of a layer in the drawing, from the bottom up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    /// A paint beneath the lines, with the id of its layer in the stack.
    Beneath(LayerId),
    Outline,
    Ink,
    /// A paint above the lines, with the id of its layer in the stack.
    Above(LayerId),
}

/// Returns each layer that paints, with its rings and its color if it is a plain shape in an opaque color.
fn paints(plan: &Plan) -> impl Iterator<Item = (&PaintPlan, Option<(Vec<Path>, Rgb)>)> {
    let paints = if let ColorPlan::Texture(colors) = &plan.color { &colors.paints[..] } else { &[] };
    paints.iter().map(|paint| {
        let palette = if paint.is_light { None } else { paint.palette.as_ref() };
        let color = palette.and_then(|palette| palette.rgba_at(1.0).opaque());
        (paint, plan.source.silhouette(paint.layer_id).zip(color))
    })
}

/// Returns whether any of the scene's paint goes into a drawing, and whether any is left out.
pub fn drawn_and_lost_paint(scene: &Scene) -> [bool; 2] {
    let plan = Plan::of(scene);
    [true, false].map(|is_drawn| paints(&plan).any(|(_, shape)| shape.is_some() == is_drawn))
}

impl Drawing {
    /// Traces a scene, which must be a flow of lines. The drawing is incomplete if it was aborted.
    pub fn of(scene: &Scene, abort: Abort) -> Result<Self> {
        let scene = &*scene.posed(scene.shown_step());
        let plan = Plan::of(scene);
        let Some(flow @ FlowPlan { marks: Marks::Lines(lines), .. }) = &plan.flow else {
            unreachable!("the format was checked")
        };
        let mut tracer = Tracer::new(Field::new(plan.source.build(), flow.field.clone(), flow.step), *lines);
        tracer.advance(&mut || abort());

        let canvas = flow.field.viewport.canvas_extent();
        let millimeters = millimeters_of(scene).map(rounded_to_microns);
        let drawing_millimeters = millimeters_of_drawing(scene);
        let millimeters_per_unit = drawing_millimeters / canvas;
        let pen_width = (scene.export.pen > 0.0).then(|| scene.export.pen / millimeters_per_unit.x);
        let mut drawing = Self {
            millimeters,
            millimeters_per_unit,
            corner: (DVec2::from(millimeters) - drawing_millimeters) / 2.0,
            layers: Vec::new(),
            paper: (!scene.export.transparent && pen_width.is_none()).then_some(scene.flow.paper),
            pen_width,
            shortfall: tracer.is_cut_short().then_some(Shortfall::TooIntricate),
        };
        drawing.add_lines(&tracer, flow, abort)?;
        if drawing.layers.is_empty() && !abort() {
            return Err(Error::invalid(format!("no line fits on this canvas; {}", Shortfall::Blank)));
        }
        drawing.add_paints(&plan, canvas)?;
        if pen_width.is_some() && drawing.corner.min_element() < 0.0 {
            drawing.cut_strokes_to_page();
        }

        // Light pens go first, so that they don't pick up dark ink.
        drawing.layers.sort_by_key(|layer| (layer.depth, Reverse(layer.color.0.map(u32::from).iter().sum::<u32>())));
        for layer in drawing.layers.iter_mut().take_while(|_| !abort()) {
            layer.strokes = route::ordered(std::mem::take(&mut layer.strokes));
        }
        Ok(drawing)
    }

    /// Returns the layer of this depth and color, and adds it if it is new. A plot has one layer for each color.
    fn layer(&mut self, depth: Depth, color: Rgb) -> &mut Layer {
        let depth = if self.pen_width.is_some() { Depth::Ink } else { depth };
        let known = self.layers.iter().position(|layer| layer.depth == depth && layer.color == color);
        let number = known.unwrap_or(self.layers.len());
        if known.is_none() {
            self.layers.push(Layer { depth, color, strokes: Vec::new(), fills: Vec::new() });
        }
        &mut self.layers[number]
    }

    /// Adds the flow's lines: as bands for print, or hatched for a pen.
    fn add_lines(&mut self, tracer: &Tracer, flow: &FlowPlan, abort: Abort) -> Result<()> {
        let guides = tracer.field().guides();
        let canvas = flow.field.viewport.canvas_extent();
        let inks = flow.ink.inks(guides.own_inks());
        let mut points_left = MAX_POINTS;
        for line in tracer.lines().iter().take_while(|_| !abort()) {
            let ribbon = Ribbon::new(line, flow.ink.brush, guides);
            let Some(width) = self.pen_width else {
                for (stations, color) in ribbon.bands(&inks, guides, OVERLAP) {
                    let depth = if color.is_some() { Depth::Ink } else { Depth::Outline };
                    let filled = self
                        .layer(depth, color.unwrap_or(inks.0[Inks::OUTLINE]))
                        .add_band(&stations, flow.field.directions > 0);
                    points_left = points_left.checked_sub(filled).ok_or_else(too_many_points)?;
                }
                continue;
            };
            let pen = hatch::Hatcher { width, outline: flow.ink.brush.outline };
            for (path, color) in pen.ribbon(&ribbon, &inks, guides, &mut points_left).ok_or_else(too_many_points)? {
                // A plotter can't reach beyond its sheet.
                let path = path.into_iter().map(|point| point.clamp(DVec2::ZERO, canvas)).collect();
                self.layer(Depth::Ink, color).strokes.push(Polyline { path, width });
            }
        }
        Ok(())
    }

    /// Adds the paints that are plain shapes: filled for print, or hatched for a pen.
    fn add_paints(&mut self, plan: &Plan, canvas: DVec2) -> Result<()> {
        for (paint, (rings, color)) in paints(plan).filter_map(|(paint, shape)| Some((paint, shape?))) {
            let pen_width = self.pen_width;
            let depth = if paint.is_above { Depth::Above(paint.layer_id) } else { Depth::Beneath(paint.layer_id) };
            let layer = self.layer(depth, color);
            match pen_width {
                None => layer.fills.push(rings),
                Some(width) => {
                    let paths =
                        hatch::Hatcher { width, outline: 0.0 }.shape(&rings, canvas).ok_or_else(too_many_points)?;
                    layer.strokes.extend(paths.into_iter().map(|path| Polyline { path, width }));
                }
            }
        }
        Ok(())
    }

    /// Removes the parts of the strokes that lie beyond the page, which a plotter would try to draw.
    fn cut_strokes_to_page(&mut self) {
        let page = [DVec2::ZERO, self.millimeters.into()].map(|edge| (edge - self.corner) / self.millimeters_per_unit);
        for layer in &mut self.layers {
            let pieces = |&Polyline { ref path, width }: &Polyline| {
                clipped(path, page).into_iter().map(move |path| Polyline { path, width })
            };
            layer.strokes = layer.strokes.iter().flat_map(pieces).collect();
        }
        self.layers.retain(|layer| !layer.strokes.is_empty());
    }

    /// Returns the top left corner and the size of the canvas, in millimeters, if there is paper beside it. Marks that
    /// cross the canvas's edge must be hidden there, as they are in pixels. A plot has no such marks.
    pub(super) fn clip_rectangle(&self) -> Option<[DVec2; 2]> {
        let needs_clip = self.corner.max_element() > 0.0 && self.pen_width.is_none();
        needs_clip.then(|| [self.corner, DVec2::from(self.millimeters) - 2.0 * self.corner])
    }

    /// Returns how many millimeters the pen draws, and how many it travels between strokes.
    pub fn lengths(&self) -> [f64; 2] {
        let length = |from: DVec2, to: DVec2| ((to - from) * self.millimeters_per_unit).length();
        let mut lengths = [0.0; 2];
        for layer in &self.layers {
            let paths = || layer.strokes.iter().map(|stroke| &stroke.path);
            lengths[0] +=
                paths().flat_map(|path| path.array_windows()).map(|&[from, to]| length(from, to)).sum::<f64>();
            lengths[1] +=
                paths().zip(paths().skip(1)).map(|(path, next)| length(path[path.len() - 1], next[0])).sum::<f64>();
        }
        lengths
    }

    pub fn pens(&self) -> usize {
        self.layers.len()
    }
}

fn too_many_points() -> Error {
    Error::invalid("this would take too many points as vectors; use fewer or thinner lines, or a wider export.pen")
}

impl Layer {
    /// Adds one band of a line. A band of constant width becomes a stroke, unless it is wide and has corners. Any other
    /// becomes a fill. Returns the number of points on the fill's edges, or 0 for a stroke.
    fn add_band(&mut self, stations: &[Station], is_snapped: bool) -> usize {
        let half_width = stations[0].half_width;
        let has_corners =
            is_snapped && half_width >= 1.0 && stations.iter().any(|station| station.miter.length() > 1.01);
        if !has_corners && stations.iter().all(|station| station.half_width == half_width) {
            let path: Path = stations.iter().map(|station| station.position).collect();
            self.strokes.push(Polyline { path: simplified(&path, TOLERANCE), width: 2.0 * half_width });
            return 0;
        }
        self.fills.push(vec![simplified(&outline(stations), TOLERANCE / 2.0)]);
        2 * stations.len()
    }
}
