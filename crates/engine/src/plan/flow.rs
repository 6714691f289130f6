//! Resolves a scene's `[flow]` table and its forces into the inputs of the field, the marks and the ink.

use super::source;
use crate::{
    model::flow::{
        Brush, Course, Edges, FieldKind, FieldPlan, FlowPlan, FlowSettings, Force, ForceKind, GuidesPlan, InkBy,
        InkPlan, LinesPlan, MAX_PARTICLES, Marks, ObstaclesPlan, OwnColors, Schedule, Shading, StreamlinesPlan, Style,
        TrailsPlan, Widths,
    },
    scene::Scene,
    values::{
        color::{Palette, Rgb, Stop},
        param::split_names,
    },
};

/// The distance beyond each edge in which particles live under [`Edges::Margin`], in canvas units.
const MARGIN: f64 = 200.0;
/// The greatest number of particles, with those in the margin. It is enough for the fullest 2:1 canvas. Without it, a
/// thin strip of canvas would need any number.
const MAX_POPULATION: usize = 3 * MAX_PARTICLES;
/// The least spacing of packed lines, which is also the least that `flow.spacing` allows.
const MIN_SPACING: f64 = 2.0;
/// The side of the cells on which contours are traced, in canvas units.
const CONTOUR_CELL: f64 = 1.25;

/// Plans the flow at `step`. The scene must already be posed for that step.
pub fn at(scene: &Scene, step: i64) -> FlowPlan {
    let marks =
        if scene.flow.style == Style::Trails { Marks::Trails(trails(scene)) } else { Marks::Lines(lines(scene)) };
    FlowPlan { field: field(scene), marks, ink: ink(scene), step }
}

/// Plans the field. For a style that does not follow the field, the keys that steer it keep their defaults.
pub fn field(scene: &Scene) -> FieldPlan {
    let unsteered = FlowSettings::default();
    let flow = if scene.flow.follows_field() { &scene.flow } else { &unsteered };
    let has_trails = scene.flow.style == Style::Trails;
    let forces = scene.forces.iter().filter(|force| force.strength != 0.0 && scene.flow.follows_field());
    // Only a wind reads its angle.
    let without_unused_angle =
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
        forces: forces.map(without_unused_angle).collect(),
        guides: guides(scene),
    }
}

/// Returns the distance beyond the canvas in which particles live.
fn margin(flow: &FlowSettings) -> f64 {
    if flow.style == Style::Trails && flow.edges == Edges::Margin { MARGIN } else { 0.0 }
}

/// Plans the layers that steer the flow or color its ink.
fn guides(scene: &Scene) -> GuidesPlan {
    let flow = &scene.flow;
    let layer = |name: &str| Some(source::of(scene, scene.look_up(name)?, false));
    let berth = if flow.follows_field() { flow.berth } else { FlowSettings::default().berth };
    let layers: Vec<_> = split_names(&flow.avoid).filter_map(layer).collect();
    GuidesPlan {
        obstacles: (!layers.is_empty()).then_some(ObstaclesPlan {
            layers,
            clearance: flow.clearance,
            rounding: flow.rounding,
            berth,
        }),
        follow: if flow.follows_field() { layer(&flow.follow) } else { None },
        density: layer(&flow.density),
        thickness: layer(&flow.thickness),
        ink_from: layer(&flow.ink_from),
        own_colors: scene.inking_image().map(|layer_id| OwnColors {
            layer_id,
            count: if flow.style == Style::Trails { 256 } else { flow.pens },
            elsewhere: flow.ink.in_space(scene.color.space).color_at(0.5),
        }),
    }
}

/// Plans the particles and their trails.
pub fn trails(scene: &Scene) -> TrailsPlan {
    // No track changes when the particles are born, so that any step can be reached from one lifetime earlier.
    let first_scene = scene.posed(0.0);
    let flow = &scene.flow;
    let lifetime = first_scene.trail_lifetime();
    let period = (flow.is_stream() && scene.view.period > 0).then_some(scene.view.period);

    // The margin gets particles of its own, so that the canvas is as full as without it.
    let canvas = first_scene.viewport().canvas_extent();
    let with_margin = canvas + 2.0 * margin(flow);
    let population = flow.particles as f64 * with_margin.element_product() / canvas.element_product();
    TrailsPlan {
        population: (population.round() as usize).min(MAX_POPULATION),
        schedule: Schedule::new(first_scene.noise.seed, lifetime, period),
        fade: if flow.is_stream() { flow.fade } else { 0 },
        shading: shading(scene),
        brush: brush(flow),
        shortest: flow.shortest,
    }
}

/// Plans the lines of a style that traces them.
fn lines(scene: &Scene) -> LinesPlan {
    let flow = &scene.flow;
    let widths = brush(flow).widths;
    let range = scene.color.range;
    let spacing = flow.used_spacing();
    let course = match flow.style {
        Style::Contours => Course::Contours { range, levels: flow.levels, bold: flow.bold, cell: CONTOUR_CELL },
        Style::Ridges => Course::Ridges { range, spacing, rise: flow.rise },
        Style::Lines | Style::Trails => Course::Streamlines(StreamlinesPlan {
            is_sketch: false,
            spacing: if flow.packed { (widths.body(0.0, 0.0) + flow.gap).max(MIN_SPACING) } else { spacing },
            gap: flow.packed.then_some(flow.gap),
            length: flow.length,
            shortest: flow.shortest,
        }),
    };
    // Widths affect the tracing only if lines are packed or avoid obstacles.
    let widths = (flow.is_packed() || !flow.avoid.is_empty()).then_some(widths);
    LinesPlan { seed: scene.noise.seed, course, margin: flow.margin, shading: shading(scene), widths }
}

/// Chooses what picks each mark's color from the palette. A layer in `flow.ink_from` overrides `flow.ink_by`.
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

fn ink(scene: &Scene) -> InkPlan {
    let flow = &scene.flow;
    let has_trails = flow.style == Style::Trails;

    InkPlan {
        brush: brush(flow),
        alpha: if has_trails { flow.alpha } else { 1.0 },
        pens: (!has_trails && !flow.is_weighted()).then_some(flow.pens),
        palette: if flow.is_weighted() { weighted(flow) } else { flow.ink.in_space(scene.color.space) },
        outline_color: if flow.outline > 0.0 { flow.outline_color } else { Rgb([0; 3]) },
    }
}

/// Returns a palette in which each color fills a part that is proportional to its weight.
fn weighted(flow: &FlowSettings) -> Palette {
    let total: f64 = flow.weighted_colors().map(|(_, weight)| weight).sum();
    let mut cumulative_weight = 0.0;
    let stops = flow.weighted_colors().flat_map(|(color, weight)| {
        let start = cumulative_weight;
        cumulative_weight += weight;
        [start, cumulative_weight].map(|end| Stop { position: end / total, color })
    });
    Palette::from_stops(stops.collect())
}
