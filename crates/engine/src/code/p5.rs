//! Writes a short sketch for beginners, on p5's own `noise()`. It is like its scene, and not the same.

use glam::DVec2;

use super::{
    Drawn,
    picture::planet_palette,
    scope::{Scope, rounded},
};
use crate::{
    model::{
        flow::{FieldKind, Force, ForceKind},
        land::ErosionSettings,
        noise::{Basis, NoiseSettings},
        view::{STEPS_PER_SECOND, ViewSettings},
    },
    scene::{ColorSettings, Mode, Scene},
    values::color::{ColorSpace, Palette},
};

/// The width of the sketch in pixels, which fits beside the code in p5's editor.
const WIDTH: f64 = 600.0;
const PIXELS_PER_UNIT: f64 = WIDTH / 1000.0;
const MAX_PARTICLES: usize = 1500;
const MAX_COLORS: usize = 10;
/// The most vortices and attractors, which share one line.
const MAX_SWIRLS: usize = 4;
/// The values that the colors span. Most of a value noise lies within them.
const RANGE: [f64; 2] = [-0.7, 0.7];
/// The spread of Perlin noise's values, as a fraction of that of value noise.
const PERLIN_SPREAD: f64 = 0.6;

/// Reduces a picture to one value noise, which is the kind that p5 has, and to a few colors and forces.
pub(super) fn reduce(drawn: &mut Drawn) {
    if drawn.scene.mode == Mode::Planet {
        let scene = &mut drawn.scene;
        scene.color = ColorSettings { palette: planet_palette(scene), ..Default::default() };
        scene.view = ViewSettings { span: 6.0 * scene.planet.stretch, ..ViewSettings::default() };
        scene.mode = Mode::Texture;
    }
    let ink = drawn.ink();
    drawn.leave_out("the layers", |scene| {
        let main = scene.main_noise();
        let frequency = scene.layer(main).map_or(1.0, |layer| layer.frequency);
        scene.noise = NoiseSettings { seed: scene.noise.seed, ..scene.noise_of(main).clone() };
        scene.view.span = (scene.view.span * frequency).clamp(1e-3, 1e4);
        scene.layers.clear();
    });
    drawn.leave_out("the erosion", |scene| scene.erosion.amount = 0.0);
    drawn.leave_out("the noise's other settings", |scene| {
        let NoiseSettings { seed, octaves, persistence, lacunarity, hash, stagger, .. } = scene.noise;
        scene.noise =
            NoiseSettings { seed, octaves, persistence, lacunarity, hash, stagger, ..NoiseSettings::default() };
        scene.flow.even = false;
    });
    drawn.leave_out("the loop", |scene| scene.view.period = 0);
    drawn.leave_out("the bands", |scene| scene.color.bands = 0);
    if drawn.scene.mode == Mode::Flow {
        drawn
            .leave_out("some of the particles", |scene| scene.flow.particles = scene.flow.particles.min(MAX_PARTICLES));
        drawn.leave_out("some of the forces", |scene| {
            let mut swirls = 0;
            scene.forces.retain(|force| {
                swirls += usize::from(force.kind != ForceKind::Wind);
                force.kind == ForceKind::Wind || swirls <= MAX_SWIRLS
            });
        });
    }
    let scene = &mut drawn.scene;
    scene.erosion = ErosionSettings::default();
    scene.noise.basis = Basis::Value;
    scene.noise.octaves = scene.noise.octaves.round();
    scene.color.range = RANGE;
    scene.color.palette = few_colors(&scene.color.palette.in_space(scene.color.space));
    scene.color.space = ColorSpace::Srgb;
    scene.flow.turns *= PERLIN_SPREAD;
    scene.flow.ink = few_colors(&ink);
    scene.flow.weights = vec![1.0; scene.flow.ink.stops().len()];
    even_out_winds(scene);
}

fn few_colors(palette: &Palette) -> Palette {
    let stops = palette.stops().len();
    let is_short = stops <= MAX_COLORS && palette.is_even() && palette.space() == ColorSpace::Srgb;
    Palette::even(&palette.swatches(if is_short { stops.max(2) } else { MAX_COLORS }))
}

/// Replaces all winds by one that blows everywhere as they do at the middle of the canvas.
fn even_out_winds(scene: &mut Scene) {
    let canvas = scene.canvas_extent();
    let winds = scene.forces.iter().filter(|force| force.kind == ForceKind::Wind);
    let wind: DVec2 = winds.map(|force| force.on(canvas)(canvas / 2.0).velocity).sum();
    scene.forces.retain(|force| force.kind != ForceKind::Wind);
    if wind != DVec2::ZERO {
        let (strength, angle) = (wind.length().min(20.0), wind.to_angle().to_degrees());
        scene.forces.push(Force { radius: 100_000.0, strength, angle, ..Force::default() });
    }
}

/// Writes a number as a beginner would, with at most four decimals and no needless point.
fn short(number: f64) -> String {
    rounded(number, 4).trim_end_matches(".0").into()
}

fn color_list(palette: &Palette) -> impl Iterator<Item = String> {
    palette.stops().iter().map(|stop| format!("\"{}\"", stop.color.0))
}

/// Returns the sketch of a picture that has been reduced for p5.
pub fn listing(drawn: &Drawn) -> String {
    let Scene { noise, view, flow, color, forces, .. } = &drawn.scene;
    let canvas = drawn.scene.canvas_extent();
    let is_flow = drawn.scene.mode == Mode::Flow;
    let mut scope = Scope::default();
    scope
        .text("seed", noise.seed)
        .text("octaves", short(noise.octaves))
        .text("persistence", short(noise.persistence))
        .text("lacunarity", short(noise.lacunarity))
        .text("span", short(view.span))
        .text("rate", short(view.rate / STEPS_PER_SECOND))
        .text("height", (canvas.y * PIXELS_PER_UNIT).ceil().min(4.0 * WIDTH))
        .list("colors", color_list(if is_flow { &flow.ink } else { &color.palette }))
        .flag("moves", view.rate != 0.0)
        .flag("flow", is_flow)
        .flag("curl", flow.field == FieldKind::Curl)
        .flag("stream", flow.is_stream())
        .text("speed", short(flow.speed * PIXELS_PER_UNIT))
        .text("turns", short(flow.turns))
        .text("rotation", short(flow.rotation))
        .text("particles", flow.particles)
        .text("steps", flow.lifetime)
        .text("frames", if flow.is_stream() { drawn.wash_interval() } else { flow.steps })
        .text("paper", flow.paper)
        .text("stroke", short(flow.width * PIXELS_PER_UNIT))
        .text("alpha", format!("{:02x}", (255.0 * flow.alpha).round() as u8))
        .text("usual_slope", short(usual_slope(noise)));
    let mut swirls = Vec::new();
    let forces = if is_flow { &forces[..] } else { &[] };
    for force in forces {
        if force.kind == ForceKind::Wind {
            let wind = DVec2::from_angle(force.angle.to_radians()) * force.strength;
            scope.flag("windy", true).text("x", rounded(wind.x, 2)).text("y", rounded(wind.y, 2));
            continue;
        }
        let [x, y] = (DVec2::from(force.at) * canvas * PIXELS_PER_UNIT).round().to_array();
        let [spin, pull] = if force.kind == ForceKind::Vortex { [force.strength, 0.0] } else { [0.0, force.strength] };
        let numbers = [x, y, (force.radius * PIXELS_PER_UNIT).round(), spin, pull].map(short);
        swirls.push(format!("[{}]", numbers.join(", ")));
    }
    scope.flag("forced", !swirls.is_empty()).list("forces", swirls);
    let heading = "// Made with noisefield. It is like the scene, and not the same, because p5 has a noise of its own.";
    let note = drawn.omission_note().map(|note| format!("// {note}"));
    let lines = [heading.into()].into_iter().chain(note).chain(scope.expand(include_str!("library/draw/p5.txt")));
    lines.map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// Returns the root mean square slope of the sketch's noise, for each cell of its first octave.
fn usual_slope(noise: &NoiseSettings) -> f64 {
    /// The slope of one octave of a value noise from -1 to 1.
    const OCTAVE_SLOPE: f64 = 1.0;
    let octaves = || 0..noise.octaves as i32;
    let squares: f64 = octaves().map(|octave| (noise.persistence * noise.lacunarity).powi(2 * octave)).sum();
    OCTAVE_SLOPE * squares.sqrt() / octaves().map(|octave| noise.persistence.powi(octave)).sum::<f64>()
}
