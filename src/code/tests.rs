use std::{fmt::Write, fs, process::Command};

use glam::{DVec2, DVec3, dvec2};
use rand::{RngExt, seq::IndexedRandom};
use tempfile::TempDir;

use super::*;
use crate::{
    Flow, Sampler, Scene,
    noise::{Basis, Fractal, Hash, NoiseSettings, Shape, WorleyOutput},
    scene::Mode,
    stack::{Canvas, Kind, tests::random_stack},
    testing::{number, pixels, scene, seeded, with},
};

fn code(scene: &Scene, language: Language) -> String {
    listing(scene, CodeOptions { language, draws: false }).unwrap()
}

#[test]
fn plain_noise_is_short_and_has_nothing_that_it_does_not_need() {
    for &language in Language::ALL {
        let code = code(&Scene::default(), language);
        let is_code = |line: &&str| line.contains(char::is_alphanumeric) && !line.starts_with(language.comment_mark());
        assert!(code.lines().filter(is_code).count() <= 60, "{code}");
        assert!(["scramble", "seconds", "SEED", "columns", "ease"].iter().all(|word| !code.contains(word)), "{code}");
        assert!(code.contains("free to use") && code.matches("  noisefield(").count() == 3);
    }
}

#[test]
fn noises_of_one_kind_share_their_functions() {
    let code = code(
        &scene("", "noise.warp=1 layers.0.kind=noise layers.0.name=peaks layers.0.noise.warp=1"),
        Language::Python,
    );
    assert_eq!(code.matches("def perlin").count(), 1);
    assert!(code.contains("table = 4 + axis") && code.contains("\nPEAKS_OCTAVES = 6 "));
}

const ODD_NAMES: [&str; 9] = ["*/ x(); /*", "a\\", "3d", "gl", "山", "海", "for", "gradient", "A \"b\""];

fn oddly_named() -> Scene {
    let mut scene = scene("", "noise.octaves=1");
    for (place, name) in ODD_NAMES.into_iter().chain(["warp", "base", "a-b", "center"]).enumerate() {
        scene = with(scene, &format!("layers.{place}.kind"), ["noise", "ellipse"][usize::from(name == "center")]);
        scene.layers[place].name = name.into();
        scene.layers[place].amount = 0.1 + 0.01 * place as f64;
        scene.layers[place].noise.octaves = 1.0;
        scene.layers[place].soft = 200.0;
    }
    scene.noise.warp = 0.3;
    scene
}

#[test]
fn a_layers_name_gives_only_letters_and_digits() {
    let code = code(&oddly_named(), Language::JavaScript);
    assert!(code.is_ascii() && !code.contains(['\\', '"']) && !code.contains("*/") && !code.contains("x();"));
    assert!(code.contains("LAYER_3D_AMOUNT") && code.contains("LAYER_GL_AMOUNT"));
}

#[test]
fn what_cannot_be_code_is_refused_by_its_name_unless_it_only_paints() {
    let titled = scene("", "layers.0.kind=text layers.0.name=title layers.0.text=Hi");
    let options = CodeOptions { language: Language::Wgsl, draws: true };
    assert!(listing(&titled, options).unwrap_err().to_string().starts_with("the layer \"title\" is a text"));
    assert!(
        listing(&with(titled, "layers.0.blend", "paint"), options).unwrap().contains("no relief, contours or paint")
    );
}

#[test]
fn a_sketch_defines_no_function_that_p5_has() {
    let code = listing(&scene("island", ""), CodeOptions { language: Language::JavaScript, draws: true }).unwrap();
    for name in ["clamp", "mix", "lerp", "fract", "smoothstep", "noise", "color"] {
        assert!(!code.contains(&format!("function {name}(")), "{name}");
    }
}

#[test]
fn tracks_are_taken_at_the_playhead() {
    let swept = crate::testing::with_track(scene("", "view.step=50"), "noise.persistence", "[[0,0.25],[100,0.75]]");
    assert_eq!(code(&swept, Language::Python), code(&scene("", "noise.persistence=0.5"), Language::Python));
}

#[test]
fn any_scene_gives_code_or_a_refusal() {
    let mut rng = seeded(18);
    let mut written = 0;
    for _ in 0..300 {
        let options = CodeOptions { language: *Language::ALL.choose(&mut rng).unwrap(), draws: rng.random() };
        let mut scene = crate::testing::random_scene(&mut rng);
        if rng.random_bool(0.9) {
            scene.erosion.amount = 0.0;
        }
        match listing(&scene, options) {
            Ok(code) => {
                assert!(!code.contains(['$', '\0']) && !code.contains("NaN") && !code.contains("inf"), "{code}");
                written += 1;
            }
            Err(refusal) => assert!(scene.check().is_err() || refusal.to_string().contains("map"), "{refusal}"),
        }
    }
    assert!(written > 150, "{written}");
}

/// An expression, and what it must give at some points.
struct Trial {
    scene: Scene,
    code: String,
    expression: String,
    points: Vec<DVec3>,
    seconds: f64,
    answers: Vec<f64>,
}

fn assert_answers(language: Language, trials: &[Trial], tolerance: f64) {
    let folder = TempDir::new().unwrap();
    let mut runner = Command::new("python3");
    runner.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/run_code.py"));
    for (place, trial) in trials.iter().enumerate() {
        let path = folder.path().join(format!("{place}.{}", language.extension()));
        let mut task = trial.expression.clone();
        trial.points.iter().for_each(|DVec3 { x, y, z }| write!(task, "\n{x} {y} {z} {}", trial.seconds).unwrap());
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
        let errors: Vec<_> =
            line.split(' ').zip(&trial.answers).map(|(ours, right)| (number(ours) - right).abs()).collect();
        let hits = errors.iter().filter(|&&error| error <= tolerance).count();
        assert!(hits == trial.answers.len(), "{errors:?}\n{}\n{}", trial.scene.to_toml(), trial.code);
        all_errors.extend(errors);
    }
    all_errors.sort_by(|a, b| b.total_cmp(a));
    println!("{}: the worst of {} errors are {:?}", language.label(), all_errors.len(), &all_errors[..3]);
}

/// `number` takes it through every basis, with either hash.
fn vary(noise: &mut NoiseSettings, number: usize, rng: &mut impl RngExt) {
    noise.basis = Basis::ALL[number % Basis::ALL.len()];
    noise.hash = Hash::ALL[number / Basis::ALL.len() % 2];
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

fn random_scenes(count: usize) -> impl Iterator<Item = Scene> {
    let mut rng = seeded(18);
    (0..count).map(move |number| {
        let mut scene = random_stack(&mut rng);
        scene.layers.truncate(if number % 3 == 0 { 0 } else { 4 });
        for layer in &mut scene.layers {
            if matches!(layer.kind, Kind::Text | Kind::Path | Kind::Image) {
                layer.kind = *[Kind::Noise, Kind::Below, Kind::Ellipse, Kind::Box].choose(&mut rng).unwrap();
            }
            if rng.random() {
                vary(&mut layer.noise, rng.random_range(0..16), &mut rng);
            }
        }
        vary(&mut scene.noise, number, &mut rng);
        scene.view.time = rng.random_range(-1.0..1.0);
        // Some bases are flat.
        if scene.check().is_err() {
            scene.mode = Mode::Texture;
        }
        scene
    })
}

/// The code is written at one step, and asked for the values of another.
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
    let answers = points.iter().map(|point| sampler.at(point.x, point.y, point.z)).collect();
    let expression = format!("noisefield(x, y, z{})", if code.contains("seconds") { ", seconds" } else { "" });
    Trial { scene, code, expression, points, seconds: later.view.step / 60.0, answers }
}

/// The green of some pixels, but for those on the edge of a band, which we smooth.
fn color_trial(scene: Scene, language: Language) -> Trial {
    let scene = with(with(scene, "canvas.width", 1000), "canvas.height", 500);
    let picture = pixels(&scene);
    let is_flat = |&pixel: &usize| [1, 1000].iter().all(|apart| picture[pixel - apart] == picture[pixel + apart]);
    let chosen = (1500..499_000).step_by(7919).filter(|pixel| scene.color.bands == 0 || is_flat(pixel));
    let trial = |pixel: usize| {
        let center = dvec2((pixel % 1000) as f64, (pixel / 1000) as f64) + 0.5;
        (center.extend(0.0), f64::from(picture[pixel][1]) / 255.0)
    };
    let (points, answers): (Vec<_>, Vec<_>) = chosen.map(trial).unzip();
    assert!(points.len() > 30);
    let code = listing(&scene, CodeOptions { language, draws: true }).unwrap();
    let expression = format!("palette(picture(x, y{}), 1)", if scene.mode == Mode::Planet { "" } else { ", seconds" });
    Trial { seconds: scene.view.step / 60.0, scene, code, expression, points, answers }
}

fn assert_runs(language: Language, count: usize) {
    let mut rng = seeded(1);
    let presets = Scene::preset_names().map(|name| scene(name, "")).filter(|scene| scene.mode != Mode::Flow);
    let presets = presets.filter(|scene| listing(scene, CodeOptions { language, draws: false }).is_ok());
    let scenes = random_scenes(count).chain([oddly_named()]).chain(presets);
    let trials: Vec<_> = scenes.map(|scene| values_trial(scene, language, &mut rng)).collect();
    assert_answers(language, &trials, if language.is_shader() { 1e-3 } else { 1e-6 });

    let pictures = [
        scene("", "color.palette=magma color.range=[-0.4,0.5] view.center=[3,1] view.rate=0.3 view.step=70"),
        scene("flame", "view.step=33 color.palette=viridis"),
        scene("", "color.palette=magma color.bands=7 color.dither=false"),
        scene("", "mode=planet planet.projection=equirectangular planet.night=0"),
    ];
    assert_answers(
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
    assert_runs(Language::Glsl, 32);
}

#[test]
#[ignore = "needs wgpu and lavapipe"]
fn wgsl_gives_our_values() {
    assert_runs(Language::Wgsl, 32);
}

#[test]
#[ignore = "needs glslang, spirv-cross, moderngl and Mesa"]
fn hlsl_gives_our_values() {
    assert_runs(Language::Hlsl, 32);
}

#[test]
#[ignore = "needs Matplotlib and Node"]
fn a_step_takes_a_particle_where_ours_does() {
    let flows =
        ["flow.field=angle flow.rotation=30", "flow.field=angle flow.even=true", "flow.field=curl noise.tile=true"];
    let drivers = [
        (Language::Python, "np.dot([1, 2], moved(x, y, read_node(np.arange(NODE_COLUMNS * NODE_ROWS), seconds)))"),
        (
            Language::JavaScript,
            "moved(x, y, globalThis.all ??= Array.from({ length: NODE_COLUMNS * NODE_ROWS }, (_, n) => read_node(n, seconds))).reduce((a, b) => a + 2 * b)",
        ),
    ];
    for (language, expression) in drivers {
        let trial = |settings: &str| {
            let scene = scene("", &format!("mode=flow noise.octaves=2 flow.fade=0 flow.speed=3 {settings}"));
            let flow = Flow::new(&scene).unwrap();
            let points: Vec<_> = flow.places().take(40).map(|place| DVec2::from(place).extend(0.0)).collect();
            let answers =
                points.iter().map(|point| DVec2::from(flow.moved([point.x, point.y])).dot(dvec2(1.0, 2.0))).collect();
            let code = listing(&scene, CodeOptions { language, draws: true }).unwrap();
            Trial { scene, code, expression: expression.into(), points, seconds: 0.0, answers }
        };
        assert_answers(language, &flows.map(trial), 1e-3);
    }
}
