//! A scene's `[flow]` table, resolved into the inputs of its field, its marks and its ink.

use crate::{
    flow::{
        Edges, FieldKind, FieldPlan, FlowPlan, InkBy, InkPlan, LinesPlan, MAX_PARTICLES, Marks, Schedule, Shading,
        Style, TrailsPlan,
    },
    scene::Scene,
};

/// How far beyond each edge particles live under [`Edges::Margin`].
const MARGIN: f64 = 200.0;
/// Room for the margin of the fullest 2:1 canvas. A thin strip's would have no bound.
const MAX_POPULATION: usize = 3 * MAX_PARTICLES;

pub fn at(scene: &Scene, step: i64) -> FlowPlan {
    let flow = &scene.flow;
    let ink = InkPlan { width: flow.width, alpha: flow.alpha, palette: flow.ink.clone(), pens: None };
    let (marks, ink) = match flow.style {
        Style::Trails => (Marks::Trails(trails(scene)), ink),
        Style::Lines => (Marks::Lines(lines(scene)), InkPlan { alpha: 1.0, pens: Some(flow.pens), ..ink }),
    };
    FlowPlan { field: field(scene), marks, ink, step }
}

pub fn field(scene: &Scene) -> FieldPlan {
    let flow = &scene.flow;
    let has_trails = flow.style == Style::Trails;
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
        margin: if has_trails && flow.edges == Edges::Margin { MARGIN } else { 0.0 },
    }
}

pub fn trails(scene: &Scene) -> TrailsPlan {
    let flow = &scene.flow;
    let lifetime = if flow.lifetime == 0 { 2 * flow.fade } else { flow.lifetime };
    let period = (flow.is_stream() && scene.view.period > 0).then_some(scene.view.period);

    // The margin gets particles of its own, so that the canvas is as full as without it.
    let canvas = scene.viewport().canvas_extent();
    let with_margin = canvas + 2.0 * field(scene).margin;
    let population = flow.particles as f64 * with_margin.element_product() / canvas.element_product();
    TrailsPlan {
        population: (population.round() as usize).min(MAX_POPULATION),
        schedule: Schedule::new(scene.noise.seed, lifetime, period),
        fade: if flow.is_stream() { flow.fade } else { 0 },
        shading: shading(scene),
    }
}

fn lines(scene: &Scene) -> LinesPlan {
    let flow = &scene.flow;
    LinesPlan {
        seed: scene.noise.seed,
        spacing: flow.used_spacing(),
        length: flow.length,
        margin: flow.margin,
        shading: shading(scene),
    }
}

fn shading(scene: &Scene) -> Shading {
    match scene.flow.ink_by {
        InkBy::Particle => Shading::Random,
        InkBy::Heading => Shading::Heading,
        InkBy::Value => Shading::Value(scene.color.range),
    }
}
