//! Writes the palette, and the few lines that draw a texture, a planet's map or a flow's particles.

use std::sync::Arc;

use super::{
    Drawn, library,
    noises::describe_ranks,
    program::Program,
    scope::{Scope, rounded},
};
use crate::{
    model::{
        flow::{Field, FieldKind, FieldPlan},
        source::Source,
        view::STEPS_PER_SECOND,
    },
    plan,
    scene::{Mode, Scene},
    values::color::{ColorSpace, Palette, Stop},
};

/// The largest number of colors that are written. A longer palette is sampled evenly.
const MAX_COLORS: usize = 64;

/// Returns the lines that draw the picture, and adds what they use to the program. `source` gives the scene's values.
pub fn write(program: &mut Program, drawn: &Drawn, source: &Arc<dyn Source>, scope: &Scope) -> Vec<String> {
    let scene = &drawn.scene;
    let mut scope = scope.clone();
    let takes_seconds = program.takes_seconds();
    let is_planet = scene.mode == Mode::Planet;
    let has_particles = scene.mode == Mode::Flow;
    let first_step = if has_particles && scene.is_drawing() { 0.0 } else { scene.shown_step() };
    scope
        .number("time", scene.view.time)
        .text("now", rounded(scene.timeline().within_loop(first_step) / STEPS_PER_SECOND, 9))
        .flag("timed", takes_seconds || !is_planet)
        .flag("moves", takes_seconds || !is_planet && scene.view.rate != 0.0);
    if has_particles {
        describe_palette(&drawn.ink(), [0.0, 1.0], &mut scope);
        describe_flow(program, drawn, source, &mut scope);
    } else if is_planet {
        describe_planet(scene, source, &mut scope);
    } else {
        describe_palette(&scene.blended_colors().palette, scene.color.range, &mut scope);
        if scene.color.bands > 1 {
            scope.number("bands", scene.color.bands as f64);
        }
    }
    let lines = scope.expand(library::drawing(program.dialect));
    let note = drawn.omission_note().map(|note| format!("{} {note}", program.dialect.comment_mark()));
    note.into_iter().chain(lines.iter().map(|line| program.resolve(line, &scope).trim_end().into())).collect()
}

/// Sets the keys for a palette that spans the values from `low` to `high`.
fn describe_palette(palette: &Palette, [low, high]: [f64; 2], scope: &mut Scope) {
    let stops = palette.stops();
    let is_srgb = palette.space() == ColorSpace::Srgb;
    let colors: Vec<_> = if (2..=MAX_COLORS).contains(&stops.len()) && is_srgb {
        stops.iter().map(|stop| (stop.position, stop.color.0.levels().map(f64::from))).collect()
    } else {
        let count = if is_srgb { stops.len().clamp(2, MAX_COLORS) } else { MAX_COLORS };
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

/// Returns a planet's colors as one palette, in which the sea's and the land's meet at the coast.
pub fn planet_palette(scene: &Scene) -> Palette {
    let planet = &scene.planet;
    let coast = planet.depths / (planet.depths + planet.peaks);
    let blended = scene.blended_planet();
    let [sea, land] = [blended.sea, blended.land]
        .map(|palette| if palette.space() == ColorSpace::Srgb { palette } else { palette.resampled(MAX_COLORS / 2) });
    let sea = sea.stops().iter().rev().map(|stop| Stop { position: coast * (1.0 - stop.position), ..*stop });
    let land = land.stops().iter().map(|stop| Stop { position: coast + (1.0 - coast) * stop.position, ..*stop });
    Palette::from_stops(sea.chain(land).collect())
}

/// Sets the keys for a planet's colors.
fn describe_planet(scene: &Scene, source: &Arc<dyn Source>, scope: &mut Scope) {
    let level = scene.sea().map_or(0.0, |sea| sea.level(&**source));
    describe_palette(&planet_palette(scene), [level - scene.planet.depths, level + scene.planet.peaks], scope);
}

/// Sets the keys for a flow's field, forces, particles and strokes.
fn describe_flow(program: &mut Program, drawn: &Drawn, source: &Arc<dyn Source>, scope: &mut Scope) {
    let scene = &drawn.scene;
    let flow = &scene.flow;
    let plan = plan::flow::field(scene);
    let canvas = scene.canvas_extent();
    let forces = plan.forces.iter().flat_map(|force| {
        let [x, y] = [force.at[0] * canvas.x, force.at[1] * canvas.y];
        [f64::from(force.kind as u8), x, y, force.radius, force.strength, force.angle].map(|number| rounded(number, 6))
    });
    scope.flag("forced", !plan.forces.is_empty()).text("force_count", plan.forces.len()).list("forces", forces);
    let unsteered = FieldPlan { speed: 1.0, forces: Vec::new(), ..plan };
    let field = Field::new(source.clone(), unsteered, scene.shown_step() as i64);
    let (nodes, gain) = field.nodes_and_gain();
    scope
        .flag("flow", true)
        .flag("curl", flow.field == FieldKind::Curl)
        .flag("stream", flow.is_stream())
        .number("speed", flow.speed)
        .number("turns", flow.turns)
        .number("rotation", flow.rotation)
        .number("usual_slope", if gain > 0.0 { 1.0 / gain } else { 1.0 })
        .text("particles", flow.particles)
        .text("steps", flow.lifetime)
        .text("frames", if flow.is_stream() { drawn.wash_interval() } else { flow.steps })
        .number("node_width", nodes.cell.x)
        .number("node_height", nodes.cell.y)
        .text("node_columns", nodes.size.width)
        .text("node_rows", nodes.size.height)
        .text("paper", flow.paper)
        .text("wash", format!("{}0a", flow.paper))
        .number("stroke", flow.width)
        .number("alpha", flow.alpha);
    scope.text("reading", if scope.has("moves") { "=" } else { "??=" });
    if let Some(equalizer) = field.equalizer() {
        let mut rank_scope = scope.clone();
        rank_scope.prefix = "heading_".into();
        describe_ranks(equalizer, &mut rank_scope);
        scope.flag("even", true).text("rank_name", program.require("$rank", &rank_scope));
    }
}
