//! Writes a scene as a Rust program, which calls our own crates and so gets the very same numbers.

use std::collections::BTreeSet;

use super::{
    Language,
    listing::{check_points, terms_of_use},
};
use crate::{
    model::{
        noise::{Domain, Motion, NoiseSettings},
        stack::NoisePlan,
    },
    plan,
    scene::{Named, Scene},
};

/// The parts in which a program for one noise differs from one for a whole scene.
struct Parts {
    /// The imports, and the function `noisefield`.
    definitions: String,
    error_type: &'static str,
    /// The text before and after a point's coordinates, in a call that samples it.
    call: [&'static str; 2],
}

/// Returns a program that prints three of a valid scene's values, and writes its picture if it `draws`.
pub fn listing(scene: &Scene, draws: bool) -> String {
    let posed = &*scene.posed(scene.shown_step());
    let moment = posed.timeline().at(posed.shown_step());
    let canvas = plan::source::canvas(posed);
    let plan = plan::source::of(posed, Named::Height, false);
    // The builder has no palette, and no loops that twist.
    let Parts { definitions, error_type, call: [before, after] } = match plan.lone_noise() {
        Some(noise) if !draws && noise.motion == Motion::default() => with_builder(noise),
        _ => with_sampler(scene),
    };

    let mut lines = terms_of_use(Language::Rust, &canvas);
    lines.push(definitions);
    lines.push(format!("fn main() -> Result<(), {error_type}> {{"));
    lines.push("    let noise = noisefield()?;".into());
    let source = plan.build().after(moment.seconds);
    for point @ [x, y, z] in check_points(&canvas, moment.z) {
        let value = source.sample(point);
        lines.push(format!("    println!(\"{{:.6}}\", noise.{before}{x:?}, {y:?}, {z:?}{after}); // {value:.6}"));
    }
    if draws {
        lines.extend(include_str!("library/draw/rust.txt").lines().map(String::from));
    }
    lines.push("    Ok(())\n}\n".into());
    lines.join("\n")
}

/// Writes a call for each of the main sliders, and for every other setting that is not at its default.
fn with_builder(NoisePlan { settings, domain, .. }: &NoisePlan) -> Parts {
    let default = NoiseSettings::default();
    let mut imports = BTreeSet::from(["BuildError", "Noise"]);
    let mut calls = Vec::new();
    macro_rules! call_if_changed {
        ($($field:ident $(as $method:ident: $enum:ident)?),*) => {$(
            if settings.$field != default.$field {
                let (method, prefix) = [$((stringify!($method), concat!(stringify!($enum), "::")),)? (stringify!($field), "")][0];
                $(imports.insert(stringify!($enum));)?
                calls.push(format!("{method}({prefix}{:?})", settings.$field));
            }
        )*};
    }
    // The pattern names every field, so that the compiler reports a new one here. The domain says how a noise tiles.
    let NoiseSettings {
        seed,
        octaves,
        persistence,
        lacunarity,
        equalize,
        basis: _,
        hash: _,
        normalize: _,
        fractal: _,
        worley: _,
        warp: _,
        warp_octaves: _,
        elongation: _,
        tile: _,
        stagger: _,
        shape: _,
        repeats: _,
        veins: _,
        power: _,
    } = settings;
    call_if_changed!(basis as basis: Basis, hash as hashing: Hashing);
    calls.extend([
        format!("seed({seed})"),
        format!("octaves({octaves:?})"),
        format!("persistence({persistence:?})"),
        format!("lacunarity({lacunarity:?})"),
    ]);
    call_if_changed!(normalize, fractal as fractal: Fractal, worley as worley: WorleyOutput, warp, warp_octaves);
    call_if_changed!(elongation, stagger, shape as shape: Shape, repeats, veins, equalize, power);
    match *domain {
        Domain::Sphere { radius } => calls.push(format!("sphere({radius:?})")),
        Domain::Plane { periods: [width, height, depth], resting_z } => {
            calls.extend(width.zip(height).map(|size| format!("tile{size:?}")));
            calls.extend(depth.map(|depth| format!("loop_after({depth:?})")));
            if *equalize && resting_z != Some(0.0) {
                calls.push(format!("equalize_at({resting_z:?})"));
            }
        }
    }

    let imports = Vec::from_iter(imports).join(", ");
    let calls = calls.join("\n        .");
    let definitions = format!(
        "// It needs the crate noisefield-noise.

use noisefield_noise::{{{imports}}};

fn noisefield() -> Result<Noise, BuildError> {{
    Noise::builder()
        .{calls}
        .build()
}}
"
    );
    Parts { definitions, error_type: "BuildError", call: ["get([", "])"] }
}

fn with_sampler(scene: &Scene) -> Parts {
    let scene = string_literal(&scene.to_short_toml());
    let definitions = format!(
        "// It needs the crate noisefield, for which `default-features = false` is enough.

use noisefield::{{Error, Sampler, Scene}};

const SCENE: &str = {scene};

// To read a saved scene instead, call `Scene::open`. For many values, call `fill_grid`.
fn noisefield() -> Result<Sampler, Error> {{
    Sampler::new(&Scene::from_toml(SCENE)?)
}}
"
    );
    Parts { definitions, error_type: "Error", call: ["at(", ")"] }
}

/// Returns a literal for any text. It is a raw one, which is easier to read, unless a character would be invisible.
fn string_literal(text: &str) -> String {
    if text.chars().any(|c| !"\n\"'\\".contains(c) && c.escape_debug().len() > 1) {
        return format!("{text:?}");
    }
    let longest_run = text.split('"').map(|after| after.len() - after.trim_start_matches('#').len()).max();
    let marks = "#".repeat(longest_run.unwrap_or(0) + 1);
    // The compiler takes at most 255 marks.
    if marks.len() > 255 { format!("{text:?}") } else { format!("r{marks}\"\n{text}\"{marks}") }
}
