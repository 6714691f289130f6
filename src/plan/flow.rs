//! A scene's `[flow]` table and its forces, resolved into the inputs of its field, its marks and its ink.

use super::source;
use crate::{
    color::{Palette, Rgb, Stop},
    flow::{
        Brush, Course, Edges, FieldKind, FieldPlan, FlowPlan, FlowSettings, Force, ForceKind, GuidesPlan, InkBy,
        InkPlan, LinesPlan, MAX_PARTICLES, Marks, ObstaclesPlan, OwnColors, Schedule, Shading, StreamlinesPlan, Style,
        TrailsPlan, Widths,
    },
    scene::Scene,
};

/// How far beyond each edge particles live under [`Edges::Margin`].
const MARGIN: f64 = 200.0;
/// Room for the margin of the fullest 2:1 canvas. A thin strip's would have no bound.
const MAX_POPULATION: usize = 3 * MAX_PARTICLES;
/// Packed lines are never nearer than `flow.spacing` can be.
const LEAST_SPACING: f64 = 2.0;
const CONTOUR_CELL: f64 = 1.25;

pub fn at(scene: &Scene, step: i64) -> FlowPlan {
    let marks =
        if scene.flow.style == Style::Trails { Marks::Trails(trails(scene)) } else { Marks::Lines(lines(scene)) };
    FlowPlan { field: field(scene), marks, ink: ink(&scene.flow), step }
}

pub fn field(scene: &Scene) -> FieldPlan {
    let unsteered = FlowSettings::default();
    let flow = if scene.flow.follows_field() { &scene.flow } else { &unsteered };
    let has_trails = scene.flow.style == Style::Trails;
    let forces = scene.forces.iter().filter(|force| force.strength != 0.0 && scene.flow.follows_field());
    let force =
        |force: &Force| Force { angle: if force.kind == ForceKind::Wind { force.angle } else { 0.0 }, ..*force };
    FieldPlan {
        viewport: scene.viewport(),
        timeline: scene.timeline(),
        kind: flow.field,
        cell: flow.cell,
        turns: flow.turns,
        rotation: flow.rotation,
        is_equalized: flow.even && flow.field == FieldKind::Angle,
        // Lines follow the field's direction alone, which a speed of 0 would hide.
        speed: if has_trails { flow.speed } else { 1.0 },
        tiles: scene.noise.tile,
        wraps: flow.edges == Edges::Wrap,
        margin: margin(&scene.flow),
        directions: flow.directions,
        forces: forces.map(force).collect(),
        guides: guides(scene),
    }
}

fn margin(flow: &FlowSettings) -> f64 {
    if flow.style == Style::Trails && flow.edges == Edges::Margin { MARGIN } else { 0.0 }
}

fn guides(scene: &Scene) -> GuidesPlan {
    let flow = &scene.flow;
    let layer = |name: &str| Some(source::of(scene, scene.look_up(name)?, false));
    let berth = if flow.follows_field() { flow.berth } else { FlowSettings::default().berth };
    GuidesPlan {
        obstacles: layer(&flow.avoid).map(|layer| ObstaclesPlan { layer, clearance: flow.clearance, berth }),
        follow: layer(&flow.follow).filter(|_| flow.follows_field()),
        density: layer(&flow.density),
        thickness: layer(&flow.thickness),
        ink_from: layer(&flow.ink_from),
        own_colors: scene.inking_image().map(|place| OwnColors {
            place,
            count: if flow.style == Style::Trails { 256 } else { flow.pens },
            elsewhere: flow.ink.color_at(0.5),
        }),
    }
}

pub fn trails(scene: &Scene) -> TrailsPlan {
    // No track changes who is born when, so that any step can be reached from one lifetime earlier.
    let first = scene.posed(0.0);
    let flow = &scene.flow;
    let lifetime = first.trail_lifetime();
    let period = (flow.is_stream() && scene.view.period > 0).then_some(scene.view.period);

    // The margin gets particles of its own, so that the canvas is as full as without it.
    let canvas = first.viewport().canvas_extent();
    let with_margin = canvas + 2.0 * margin(flow);
    let population = flow.particles as f64 * with_margin.element_product() / canvas.element_product();
    TrailsPlan {
        population: (population.round() as usize).min(MAX_POPULATION),
        schedule: Schedule::new(first.noise.seed, lifetime, period),
        fade: if flow.is_stream() { flow.fade } else { 0 },
        shading: shading(scene),
        brush: brush(flow),
        shortest: flow.shortest,
    }
}

fn lines(scene: &Scene) -> LinesPlan {
    let flow = &scene.flow;
    let widths = brush(flow).widths;
    let range = scene.color.range;
    let spacing = flow.used_spacing();
    let course = match flow.style {
        Style::Contours => Course::Contours { range, levels: flow.levels, bold: flow.bold, cell: CONTOUR_CELL },
        Style::Ridges => Course::Ridges { range, spacing, rise: flow.rise },
        Style::Lines | Style::Trails => Course::Streamlines(StreamlinesPlan {
            spacing: if flow.packed { (widths.body(0.0, 0.0) + flow.gap).max(LEAST_SPACING) } else { spacing },
            gap: flow.packed.then_some(flow.gap),
            length: flow.length,
            shortest: flow.shortest,
        }),
    };
    let widths = (flow.is_packed() || !flow.avoid.is_empty()).then_some(widths);
    LinesPlan { seed: scene.noise.seed, course, margin: flow.margin, shading: shading(scene), widths }
}

fn shading(scene: &Scene) -> Shading {
    match scene.flow.ink_by {
        InkBy::Heading if scene.flow.ink_from.is_empty() => Shading::Heading,
        InkBy::Value if scene.flow.ink_from.is_empty() => Shading::Value(scene.color.range),
        _ => Shading::Random,
    }
}

fn brush(flow: &FlowSettings) -> Brush {
    let thinnest = if flow.has_many_widths() { flow.thinnest } else { 1.0 };
    Brush {
        widths: Widths { widest: flow.width, thinnest, variety: flow.variety },
        taper: flow.taper,
        ends: flow.ends,
        outline: flow.outline,
        blocks: flow.blocks,
    }
}

fn ink(flow: &FlowSettings) -> InkPlan {
    let has_trails = flow.style == Style::Trails;

    InkPlan {
        brush: brush(flow),
        alpha: if has_trails { flow.alpha } else { 1.0 },
        pens: (!has_trails && !flow.is_weighted()).then_some(flow.pens),
        palette: if flow.is_weighted() { weighted(flow) } else { flow.ink.clone() },
        outline_color: if flow.outline > 0.0 { flow.outline_color } else { Rgb([0; 3]) },
    }
}

/// Each color fills a part of the palette that is as long as its weight.
fn weighted(flow: &FlowSettings) -> Palette {
    let total: f64 = flow.weighted_colors().map(|(_, weight)| weight).sum();
    let mut so_far = 0.0;
    let stops = flow.weighted_colors().flat_map(|(color, weight)| {
        let start = so_far;
        so_far += weight;
        [start, so_far].map(|end| Stop { position: end / total, color })
    });
    Palette::from_stops(stops.collect())
}
