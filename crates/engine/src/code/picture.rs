//! Writes the palette, and the few lines that draw a texture, a planet's map or a plain flow's particles.

use std::sync::Arc;

use super::{
    library,
    noises::describe_ranks,
    program::Program,
    scope::{Scope, rounded},
};
use crate::{
    model::{
        flow::{Field, FieldKind, FieldPlan, GuidesPlan},
        source::Source,
        view::STEPS_PER_SECOND,
    },
    plan,
    scene::{Mode, Scene},
    values::color::{Palette, Stop},
};

/// The largest number of colors that are written. A longer palette is sampled evenly.
const MAX_COLORS: usize = 64;
/// The largest number of particles. The generated code draws each stroke separately, so more would be too slow.
const MAX_PARTICLES: usize = 5000;
/// The largest number of steps in a particle's life.
const MAX_STEPS: u32 = 300;

/// Returns the lines that draw the picture, and adds what they use to the program. `source` gives the scene's values.
pub fn write(program: &mut Program, scene: &Scene, source: &Arc<dyn Source>, scope: &Scope) -> Vec<String> {
    let mut scope = scope.clone();
    let takes_seconds = program.takes_seconds();
    let is_planet = scene.mode == Mode::Planet;
    let has_particles = !program.dialect.is_shader() && is_plain_flow(scene);
    let first_step = if has_particles && scene.is_drawing() { 0.0 } else { scene.shown_step() };
    scope
        .number("time", scene.view.time)
        .text("now", rounded(scene.timeline().within_loop(first_step) / STEPS_PER_SECOND, 9))
        .flag("timed", takes_seconds || !is_planet)
        .flag("moves", takes_seconds || !is_planet && scene.view.rate != 0.0);
    if has_particles {
        describe_palette(&scene.flow.ink, [0.0, 1.0], &mut scope);
        describe_flow(program, scene, source, &mut scope);
    } else if is_planet {
        describe_planet(scene, source, &mut scope);
    } else {
        describe_palette(&scene.color.palette, scene.color.range, &mut scope);
        if scene.color.bands > 1 {
            scope.number("bands", scene.color.bands as f64);
        }
    }
    let lines = scope.expand(library::drawing(program.dialect));
    let note = omission_note(scene, has_particles).map(|note| format!("{} {note}", program.dialect.comment_mark()));
    note.into_iter().chain(lines.iter().map(|line| program.resolve(line, &scope).trim_end().into())).collect()
}

/// Returns whether the scene is a flow that only follows its field: no forces, guides or snapped directions.
fn is_plain_flow(scene: &Scene) -> bool {
    let field = plan::flow::field(scene);
    let is_unsteered = field.forces.is_empty() && field.guides == GuidesPlan::default() && field.directions == 0;
    scene.mode == Mode::Flow && scene.flow.follows_field() && is_unsteered
}

/// Returns a sentence that says what the generated picture lacks, or `None` if it lacks nothing.
fn omission_note(scene: &Scene, has_particles: bool) -> Option<&'static str> {
    let color = &scene.color;
    let has_paint = scene.painting_layers().next().is_some();
    Some(match scene.mode {
        Mode::Flow if has_particles => {
            "The field is the scene's. The particles start at other places, and have plain strokes."
        }
        Mode::Flow => "This draws the noise that steers the flow, and not its ink.",
        Mode::Planet => "This draws the planet's map, with no light, bands, ice or paint.",
        Mode::Terrain => "This draws the land from above, with no light, water or paint.",
        Mode::Texture if has_paint || color.relief > 0.0 || color.contours > 0 => {
            "This draws the palette's colors, with no relief, contours or paint."
        }
        Mode::Texture => return None,
    })
}

/// Sets the keys for a palette that spans the values from `low` to `high`.
fn describe_palette(palette: &Palette, [low, high]: [f64; 2], scope: &mut Scope) {
    let stops = palette.stops();
    let colors: Vec<_> = if (2..=MAX_COLORS).contains(&stops.len()) {
        stops.iter().map(|stop| (stop.position, stop.color.0.levels().map(f64::from))).collect()
    } else {
        let count = stops.len().clamp(2, MAX_COLORS);
        (0..count)
            .map(|index| index as f64 / (count - 1) as f64)
            .map(|position| (position, palette.levels_at(position)))
            .collect()
    };
    let numbers = colors.iter().flat_map(|(position, levels)| {
        [rounded(*position, 5)].into_iter().chain(levels.map(|level| rounded(level, 0)))
    });
    scope
        .list("colors", numbers)
        .text("gaps", colors.len() - 1)
        .text("low", rounded(low, 6))
        .text("high", rounded(high, 6));
}

/// Sets the keys for a planet's colors, as one palette in which the sea's and the land's meet at the coast.
fn describe_planet(scene: &Scene, source: &Arc<dyn Source>, scope: &mut Scope) {
    let planet = &scene.planet;
    let level = scene.sea().map_or(0.0, |sea| sea.level(&**source));
    let coast = planet.depths / (planet.depths + planet.peaks);
    let sea = planet.sea.stops().iter().rev().map(|stop| Stop { position: coast * (1.0 - stop.position), ..*stop });
    let land = planet.land.stops().iter().map(|stop| Stop { position: coast + (1.0 - coast) * stop.position, ..*stop });
    describe_palette(
        &Palette::from_stops(sea.chain(land).collect()),
        [level - planet.depths, level + planet.peaks],
        scope,
    );
}

/// Sets the keys for a flow's field, particles and strokes.
fn describe_flow(program: &mut Program, scene: &Scene, source: &Arc<dyn Source>, scope: &mut Scope) {
    let flow = &scene.flow;
    let plan = FieldPlan { margin: 0.0, ..plan::flow::field(scene) };
    let speed = plan.speed;
    let field = Field::new(source.clone(), FieldPlan { speed: 1.0, ..plan }, scene.shown_step() as i64);
    let (nodes, gain) = field.nodes_and_gain();
    let steps = match scene.trail_lifetime() {
        _ if scene.is_lines() => flow.length as u32,
        lifetime if flow.is_stream() => lifetime.min(flow.fade),
        0 => flow.steps,
        lifetime => lifetime.min(flow.steps),
    };
    let line_count =
        scene.canvas_extent().element_product() / (flow.used_spacing() * f64::from(steps.clamp(1, MAX_STEPS)));
    scope
        .flag("flow", true)
        .flag("curl", flow.field == FieldKind::Curl)
        .flag("stream", flow.is_stream())
        .number("speed", speed)
        .number("turns", flow.turns)
        .number("rotation", flow.rotation)
        .number("usual_slope", if gain > 0.0 { 1.0 / gain } else { 1.0 })
        .text("particles", if scene.is_lines() { line_count as usize } else { flow.particles }.clamp(1, MAX_PARTICLES))
        .text("steps", steps.clamp(1, MAX_STEPS))
        .text("frames", if scene.is_lines() { steps.clamp(1, MAX_STEPS) } else { flow.steps })
        .number("node_width", nodes.cell.x)
        .number("node_height", nodes.cell.y)
        .text("node_columns", nodes.size.width)
        .text("node_rows", nodes.size.height)
        .text("paper", flow.paper)
        .text("wash", format!("{}0a", flow.paper))
        .number("stroke", flow.width)
        .number("alpha", if scene.is_lines() { 1.0 } else { flow.alpha });
    scope.text("reading", if scope.has("moves") { "=" } else { "??=" });
    if let Some(equalizer) = field.equalizer() {
        let mut rank_scope = scope.clone();
        rank_scope.prefix = "heading_".into();
        describe_ranks(equalizer, &mut rank_scope);
        scope.flag("even", true).text("rank_name", program.require("$rank", &rank_scope));
    }
}
