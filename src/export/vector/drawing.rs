//! All that an SVG or a PDF holds, in canvas units.

use std::cmp::Reverse;

use glam::DVec2;

use super::{
    hatch,
    route::{self, Path, Polyline, TOLERANCE},
};
use crate::{
    color::Rgb,
    error::{Error, Result},
    export::paper::millimeters_of,
    flow::{
        Field, FlowPlan, Inks, Marks, Shortfall,
        lines::{Ribbon, Station, Tracer, outline},
    },
    geometry::simplified,
    plan::{ColorPlan, PaintPlan, Plan},
    progress::Abort,
    scene::Scene,
};

/// Keeps a viewer from showing paper between two colors of one line.
const OVERLAP: f64 = 0.15;
/// Of hatching, or of the edges of fills.
const MOST_POINTS: usize = 12_000_000;

pub struct Drawing {
    pub(super) millimeters: [f64; 2],
    pub(super) millimeters_per_unit: DVec2,
    /// In the order in which they are drawn.
    pub(super) layers: Vec<Layer>,
    /// A plot has none.
    pub(super) paper: Option<Rgb>,
    /// The plotter's, if it is for one.
    pub(super) pen_width: Option<f64>,
    pub shortfall: Option<Shortfall>,
}

/// All that has one color.
pub(super) struct Layer {
    depth: Depth,
    pub color: Rgb,
    pub strokes: Vec<Polyline>,
    /// Each is one or more rings, and is filled where they wind.
    pub fills: Vec<Vec<Path>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    /// With the paint's place in the stack.
    Beneath(usize),
    Outline,
    Ink,
    Above(usize),
}

/// Each layer that paints, and its rings if it is a plain shape in an opaque color.
fn paints(plan: &Plan) -> impl Iterator<Item = (&PaintPlan, Option<(Vec<Path>, Rgb)>)> {
    let paints = if let ColorPlan::Texture(colors) = &plan.color { &colors.paints[..] } else { &[] };
    paints.iter().map(|paint| {
        let color = paint.palette.as_ref().and_then(|palette| palette.rgba_at(1.0).opaque());
        (paint, plan.source.silhouette(paint.place).zip(color))
    })
}

/// Whether any of its paint goes into a drawing, and whether any is left out.
pub fn drawn_and_lost_paint(scene: &Scene) -> [bool; 2] {
    let plan = Plan::of(scene);
    [true, false].map(|is_drawn| paints(&plan).any(|(_, shape)| shape.is_some() == is_drawn))
}

impl Drawing {
    /// For a scene of lines. What it gives after `abort` is incomplete.
    pub fn of(scene: &Scene, abort: Abort) -> Result<Self> {
        let scene = &*scene.posed(scene.shown_step());
        let plan = Plan::of(scene);
        let Some(flow @ FlowPlan { marks: Marks::Lines(lines), .. }) = &plan.flow else {
            unreachable!("the format was checked")
        };
        let mut tracer = Tracer::new(Field::new(plan.source.build(), flow.field.clone(), flow.step), *lines);
        tracer.advance(&mut || abort());

        let canvas = flow.field.viewport.canvas_extent();
        let millimeters = millimeters_of(scene).map(|side| (side * 1000.0).round() / 1000.0);
        let millimeters_per_unit = DVec2::from(millimeters) / canvas;
        let pen_width = (scene.export.pen > 0.0).then(|| scene.export.pen / millimeters_per_unit.x);
        let mut drawing = Self {
            millimeters,
            millimeters_per_unit,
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

        // Light pens go first, so that they don't pick up dark ink.
        drawing.layers.sort_by_key(|layer| (layer.depth, Reverse(layer.color.0.map(u32::from).iter().sum::<u32>())));
        for layer in drawing.layers.iter_mut().take_while(|_| !abort()) {
            layer.strokes = route::ordered(std::mem::take(&mut layer.strokes));
        }
        Ok(drawing)
    }

    fn layer(&mut self, depth: Depth, color: Rgb) -> &mut Layer {
        let depth = if self.pen_width.is_some() { Depth::Ink } else { depth };
        let known = self.layers.iter().position(|layer| layer.depth == depth && layer.color == color);
        let number = known.unwrap_or_else(|| {
            self.layers.push(Layer { depth, color, strokes: Vec::new(), fills: Vec::new() });
            self.layers.len() - 1
        });
        &mut self.layers[number]
    }

    fn add_lines(&mut self, tracer: &Tracer, flow: &FlowPlan, abort: Abort) -> Result<()> {
        let guides = tracer.field().guides();
        let canvas = flow.field.viewport.canvas_extent();
        let inks = flow.ink.inks(guides.own_inks());
        let mut allowance = MOST_POINTS;
        for line in tracer.lines().iter().take_while(|_| !abort()) {
            let ribbon = Ribbon::new(line, flow.ink.brush, guides);
            let Some(width) = self.pen_width else {
                for (stations, color) in ribbon.bands(&inks, guides, OVERLAP) {
                    let depth = if color.is_some() { Depth::Ink } else { Depth::Outline };
                    let filled = self
                        .layer(depth, color.unwrap_or(inks.0[Inks::OUTLINE]))
                        .add_band(&stations, flow.field.directions > 0);
                    allowance = allowance.checked_sub(filled).ok_or_else(too_fine)?;
                }
                continue;
            };
            let pen = hatch::Hatcher { width, outline: flow.ink.brush.outline };
            for (path, color) in pen.ribbon(&ribbon, &inks, guides, &mut allowance).ok_or_else(too_fine)? {
                // A plotter can't reach beyond its sheet.
                let path = path.into_iter().map(|point| point.clamp(DVec2::ZERO, canvas)).collect();
                self.layer(Depth::Ink, color).strokes.push(Polyline { path, width });
            }
        }
        Ok(())
    }

    fn add_paints(&mut self, plan: &Plan, canvas: DVec2) -> Result<()> {
        for (paint, (rings, color)) in paints(plan).filter_map(|(paint, shape)| Some((paint, shape?))) {
            let pen_width = self.pen_width;
            let depth = if paint.is_above { Depth::Above(paint.place) } else { Depth::Beneath(paint.place) };
            let layer = self.layer(depth, color);
            match pen_width {
                None => layer.fills.push(rings),
                Some(width) => {
                    let paths = hatch::Hatcher { width, outline: 0.0 }.shape(&rings, canvas).ok_or_else(too_fine)?;
                    layer.strokes.extend(paths.into_iter().map(|path| Polyline { path, width }));
                }
            }
        }
        Ok(())
    }

    /// How many millimeters the pen draws, and how many it travels in between.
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

fn too_fine() -> Error {
    Error::invalid("this would take too many points as vectors; use fewer or thinner lines, or a wider export.pen")
}

impl Layer {
    /// One that has the same width all along is a plain stroke, unless it is fat and has corners.
    /// Gives the count of the points that it has filled between.
    fn add_band(&mut self, stations: &[Station], is_snapped: bool) -> usize {
        let half_width = stations[0].half_width;
        let has_corners =
            is_snapped && half_width >= 1.0 && stations.iter().any(|station| station.miter.length() > 1.01);
        if !has_corners && stations.iter().all(|station| station.half_width == half_width) {
            let path: Path = stations.iter().map(|station| station.place).collect();
            self.strokes.push(Polyline { path: simplified(&path, TOLERANCE), width: 2.0 * half_width });
            return 0;
        }
        self.fills.push(vec![simplified(&outline(stations), TOLERANCE / 2.0)]);
        2 * stations.len()
    }
}
