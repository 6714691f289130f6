//! Tests of the values that generated code gives when other programs run it.

use std::{fmt::Write, fs, process::Command};

use glam::{DVec2, DVec3, dvec2};
use tempfile::TempDir;

use super::*;
use crate::{
    model::{
        noise::{Basis, Fractal, Hashing, NoiseSettings, Shape, WorleyOutput},
        stack::{Canvas, tests::random_stack},
    },
    sampling::{Flow, Sampler},
    scene::Mode,
    testing::{number, pixels},
};

/// An expression to evaluate with a scene's code, and the values that it must give at some points.
struct Trial {
    scene: Scene,
    code: String,
    expression: String,
    points: Vec<DVec3>,
    seconds: f64,
    expected: Vec<f64>,
}

/// Runs the trials with `tests/run_code.py`, and compares the printed values with the expected ones.
fn assert_trials_pass(language: Language, trials: &[Trial], tolerance: f64) {
    let folder = TempDir::new().unwrap();
    let mut runner = Command::new("python3");
    runner.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/run_code.py"));
    for (index, trial) in trials.iter().enumerate() {
        let path = folder.path().join(format!("{index}.{}", language.extension()));
        let mut task = trial.expression.clone();
        for DVec3 { x, y, z } in &trial.points {
            write!(task, "\n{x} {y} {z} {}", trial.seconds).unwrap();
        }
        fs::write(path.with_extension("txt"), task).unwrap();
        fs::write(&path, &trial.code).unwrap();
        runner.arg(path);
    }
    let output = runner.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let mut lines = printed.lines();
    let mut all_errors = Vec::new();
    for trial in trials {
        let line =
            lines.next().unwrap_or_else(|| panic!("{}\n{}", trial.code, String::from_utf8_lossy(&output.stderr)));
        let errors: Vec<_> = line
            .split(' ')
            .zip(&trial.expected)
            .map(|(printed_value, expected_value)| (number(printed_value) - expected_value).abs())
            .collect();
        let hits = errors.iter().filter(|&&error| error <= tolerance).count();
        assert!(hits == trial.expected.len(), "{errors:?}\n{}\n{}", trial.scene.to_toml(), trial.code);
        all_errors.extend(errors);
    }
    all_errors.sort_by(|a, b| b.total_cmp(a));
    println!("{}: the worst of {} errors are {:?}", language.label(), all_errors.len(), &all_errors[..3]);
}

/// Gives a noise random settings. Successive values of `number` go through every basis, with each hash.
fn vary(noise: &mut NoiseSettings, number: usize, rng: &mut impl RngExt) {
    noise.basis = Basis::ALL[number % Basis::ALL.len()];
    noise.hash = Hashing::ALL[number / Basis::ALL.len() % Hashing::ALL.len()];
    noise.seed = rng.random();
    noise.octaves = *[1.0, 2.0, 2.6, 4.0].choose(rng).unwrap();
    noise.lacunarity = *[2.0, 2.1, 2.5].choose(rng).unwrap();
    noise.persistence = rng.random_range(0.2..0.5);
    noise.fractal = *Fractal::ALL.choose(rng).unwrap();
    noise.worley = *WorleyOutput::ALL.choose(rng).unwrap();
    noise.shape = *[Shape::ALL, &[Shape::None; 2]].concat().choose(rng).unwrap();
    noise.repeats = rng.random_range(0.5..1.5);
    noise.elongation = *[1.0, 1.0, 0.8, 3.0].choose(rng).unwrap();
    noise.warp = *[0.0, 0.0, 0.4].choose(rng).unwrap();
    noise.warp_octaves = rng.random_range(1..3);
    noise.power = *[1.0, 1.0, 0.8, 1.7].choose(rng).unwrap();
    noise.normalize = rng.random_bool(0.8);
    noise.stagger = rng.random();
    noise.equalize = rng.random_bool(0.2);
}

/// Returns random stacks without the kinds of layer that code can't express.
pub(super) fn random_scenes(count: usize) -> impl Iterator<Item = Scene> {
    let mut rng = seeded(18);
    (0..count).map(move |number| {
        let mut scene = random_stack(&mut rng);
        scene.layers.truncate(if number % 3 == 0 { 0 } else { 4 });
        for layer in &mut scene.layers {
            if matches!(layer.kind, Kind::Text | Kind::Path | Kind::Image) {
                layer.kind = *[Kind::Noise, Kind::Below, Kind::Ellipse, Kind::Box].choose(&mut rng).unwrap();
            }
            if rng.random() {
                vary(&mut layer.noise, rng.random_range(0..24), &mut rng);
            }
        }
        vary(&mut scene.noise, number, &mut rng);
        scene.view.time = rng.random_range(-1.0..1.0);
        // A flat basis can't cover a planet, or drift in a loop.
        if scene.check().is_err() {
            scene.mode = Mode::Texture;
            scene.view.period = 0;
        }
        scene
    })
}

/// Returns a trial of `noisefield`, whose code is written at one step and evaluated at another.
fn values_trial(scene: Scene, language: Language, rng: &mut impl RngExt) -> Trial {
    let code = code(&scene, language);
    let mut later = scene.clone();
    later.view.step = rng.random_range(0.0..240.0);
    let sampler = Sampler::new(&later).unwrap();
    let point = |_| match DVec2::from(rng.random::<[f64; 2]>()) {
        uv if scene.mode == Mode::Planet => Canvas::point_on_map(uv) * scene.planet.stretch,
        uv => scene.viewport().plane_from_uv(uv * 2.0 - 0.5).extend(sampler.z() + rng.random_range(-2.0..2.0)),
    };
    let points: Vec<_> = (0..48).map(point).collect();
    let expected = points.iter().map(|point| sampler.at(point.x, point.y, point.z)).collect();
    let expression = format!("noisefield(x, y, z{})", if code.contains("seconds") { ", seconds" } else { "" });
    Trial { scene, code, expression, points, seconds: later.view.step / 60.0, expected }
}

/// Returns a trial of code that has a prefix, and whose uniforms are given other values than it was written with.
fn uniforms_trial(settings: &str, language: Language, rng: &mut impl RngExt) -> Trial {
    const CHANGES: [(&str, &str); 11] = [
        ("noise.seed", "4294967290"),
        ("noise.octaves", "2.5"),
        ("noise.persistence", "0.7"),
        ("noise.lacunarity", "1.7"),
        ("noise.warp", "0.2"),
        ("noise.elongation", "1.5"),
        ("layers.hill.amount", "0.3"),
        ("layers.hill.frequency", "1.5"),
        ("layers.hill.noise.seed", "9"),
        ("layers.hill.noise.repeats", "0.7"),
        ("layers.hill.noise.power", "1.5"),
    ];
    let hill = "layers.hill.kind=noise layers.hill.frequency=2 layers.hill.noise.hash=quick layers.hill.noise.octaves=2 \
                layers.hill.noise.power=2 layers.hill.noise.shape=terraces";
    let original = scene("", &format!("noise.octaves=1 noise.warp=0.5 noise.elongation=2 {hill} {settings}"));
    let changed = CHANGES.iter().fold(original.clone(), |scene, (key, value)| with(scene, key, value));
    let uniforms = CHANGES.map(|(key, _)| key).join(",");
    let options = CodeOptions { prefix: "rock".into(), uniforms, ..CodeOptions::new(language, true) };
    let mut trial = values_trial(changed.clone(), language, rng);
    trial.code = listing(&original, &options).unwrap();
    trial.expression = format!("rock_noisefield(x, y, z, {})", CHANGES.map(|(_, value)| value).join(", "));
    if language.dialect().is_some_and(Dialect::is_shader) {
        // The runner sets each uniform to the value in its comment, so this takes the changed scene's declarations.
        let declarations =
            |code: &str| code.split("\n\n").find(|lines| lines.starts_with("// Set these")).unwrap().to_owned();
        trial.code =
            trial.code.replace(&declarations(&trial.code), &declarations(&listing(&changed, &options).unwrap()));
        trial.expression = "rock_noisefield(x, y, z)".into();
    }
    trial
}

/// Returns a trial of the green channel of some pixels. It skips pixels on the edge of a band, which we smooth.
fn color_trial(scene: Scene, language: Language) -> Trial {
    let scene = with(with(scene, "canvas.width", 1000), "canvas.height", 500);
    let picture = pixels(&scene);
    let is_flat = |&pixel: &usize| [1, 1000].iter().all(|apart| picture[pixel - apart] == picture[pixel + apart]);
    let chosen = (1500..499_000).step_by(7919).filter(|pixel| scene.color.bands == 0 || is_flat(pixel));
    let trial = |pixel: usize| {
        let center = dvec2((pixel % 1000) as f64, (pixel / 1000) as f64) + 0.5;
        (center.extend(0.0), f64::from(picture[pixel][1]) / 255.0)
    };
    let (points, expected): (Vec<_>, Vec<_>) = chosen.map(trial).unzip();
    assert!(points.len() > 30);
    let code = listing(&scene, &CodeOptions::new(language, true)).unwrap();
    let expression = format!("palette(picture(x, y{}), 1)", if scene.mode == Mode::Planet { "" } else { ", seconds" });
    Trial { seconds: scene.view.step / 60.0, scene, code, expression, points, expected }
}

/// Checks a language's values for `count` random scenes and for the presets, and its colors for a few pictures.
fn assert_runs(language: Language, count: usize) {
    let mut rng = seeded(1);
    let presets = Scene::preset_names().map(|name| scene(name, "")).filter(|scene| scene.mode != Mode::Flow);
    let presets = presets.filter(|scene| listing(scene, &CodeOptions::new(language, false)).is_ok());
    let huge = scene("", "layers.a.kind=noise layers.a.amount=16 layers.a.curve=[[0,1000000]]");
    let scenes = random_scenes(count).chain([oddly_named(), huge]).chain(presets);
    let mut trials: Vec<_> = scenes.map(|scene| values_trial(scene, language, &mut rng)).collect();
    trials.extend(
        ["noise.hash=quick", "noise.hash=integer noise.stagger=true"]
            .map(|settings| uniforms_trial(settings, language, &mut rng)),
    );
    assert_trials_pass(language, &trials, if language.dialect().is_some_and(Dialect::is_shader) { 1e-3 } else { 1e-6 });

    let pictures = [
        scene("", "color.palette=magma color.range=[-0.4,0.5] view.center=[3,1] view.rate=0.3 view.step=70"),
        scene("flame", "view.step=33 color.palette=viridis"),
        scene("", "color.palette=magma color.bands=7 color.dither=false"),
        scene("", "mode=planet planet.projection=equirectangular planet.night=0"),
    ];
    assert_trials_pass(
        language,
        &pictures.map(|scene| color_trial(with(scene, "canvas.samples", 1), language)),
        2.0 / 255.0,
    );
}

#[test]
#[ignore = "needs Matplotlib"]
fn python_gives_our_values() {
    assert_runs(Language::Python, 160);
}

#[test]
#[ignore = "needs Node"]
fn javascript_gives_our_values() {
    assert_runs(Language::JavaScript, 160);
}

#[test]
#[ignore = "needs moderngl and Mesa"]
fn glsl_gives_our_values() {
    assert_runs(Language::Glsl, 48);
}

#[test]
#[ignore = "needs wgpu and lavapipe"]
fn wgsl_gives_our_values() {
    assert_runs(Language::Wgsl, 48);
}

#[test]
#[ignore = "needs glslang, spirv-cross, moderngl and Mesa"]
fn hlsl_gives_our_values() {
    assert_runs(Language::Hlsl, 48);
}

#[test]
#[ignore = "needs Matplotlib and Node"]
fn generated_code_moves_a_particle_as_our_flow_does() {
    let flows =
        ["flow.field=angle flow.rotation=30", "flow.field=angle flow.even=true", "flow.field=curl noise.tile=true"];
    let drivers = [
        (Language::Python, "np.dot([1, 2], moved(x, y, read_node(np.arange(NODE_COLUMNS * NODE_ROWS), seconds)))"),
        (
            Language::JavaScript,
            "moved(x, y, globalThis.all ??= Array.from({ length: NODE_COLUMNS * NODE_ROWS }, \
             (_, n) => read_node(n, seconds))).reduce((a, b) => a + 2 * b)",
        ),
    ];
    for (language, expression) in drivers {
        let trial = |settings: &str| {
            let scene = scene("", &format!("mode=flow noise.octaves=2 flow.fade=0 flow.speed=3 {settings}"));
            let flow = Flow::new(&scene).unwrap();
            let points: Vec<_> = flow.places().take(40).map(|position| DVec2::from(position).extend(0.0)).collect();
            let expected =
                points.iter().map(|point| DVec2::from(flow.moved([point.x, point.y])).dot(dvec2(1.0, 2.0))).collect();
            let code = listing(&scene, &CodeOptions::new(language, true)).unwrap();
            Trial { scene, code, expression: expression.into(), points, seconds: 0.0, expected }
        };
        assert_trials_pass(language, &flows.map(trial), 1e-3);
        // Our flow samples its field and forces again on a grid, which smooths them. The forces alone move a particle by 6.
        let forces = "flow.field=curl forces.0.kind=wind forces.0.angle=40 forces.1.kind=vortex forces.1.at=[0.3,0.4] forces.1.radius=600";
        let attracted = format!("{forces} forces.2.kind=attract forces.2.radius=700 flow.speed=1");
        assert_trials_pass(language, &[forces, &attracted].map(trial), 0.5);
    }
}
