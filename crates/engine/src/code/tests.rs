//! Tests of generated code: its text, its templates, and the values that it gives when it is run.

use std::{fmt::Write, fs, process::Command};

use glam::{DVec2, DVec3, dvec2};
use rand::{RngExt, seq::IndexedRandom};
use tempfile::TempDir;

use super::{
    library::{self, CONDITIONS, ENTRIES, PLACEHOLDERS, find_entry},
    noises::has_small_periods,
    program::Program,
    scope::Scope,
    tokens::{is_word, split_comment},
    *,
};
use crate::{
    base::error::catch_panic,
    model::{
        noise::{Basis, Fractal, Hashing, NoiseSettings, Shape, WorleyOutput},
        stack::{Canvas, Kind, tests::random_stack},
    },
    sampling::{Flow, Sampler},
    scene::{Mode, Named, Scene},
    testing::{cases, number, pixels, scene, seeded, with},
};

/// Every language but Rust, which `tests/rust_code.rs` of the top package checks.
const TRANSLATED: &[Language] = Language::ALL.split_last().unwrap().1;

fn dialects() -> impl Iterator<Item = Dialect> {
    Language::ALL.iter().filter_map(|language| language.dialect())
}

fn code(scene: &Scene, language: Language) -> String {
    listing(scene, CodeOptions { language, draws: false }).unwrap()
}

/// Returns a scope in which every placeholder is set, and in which the conditions are all on or all off.
fn full_scope(conditions_hold: bool) -> Scope {
    let mut scope = Scope::default();
    for &key in PLACEHOLDERS {
        scope.text(key, 0);
    }
    // A key that is a placeholder too must stay set.
    for &key in CONDITIONS.iter().filter(|key| !PLACEHOLDERS.contains(key)) {
        scope.flag(key, conditions_hold);
    }
    scope
}

/// Expanding checks the names of every line, even of a line whose conditions don't hold.
#[test]
fn every_template_expands_in_every_language() {
    for dialect in dialects() {
        for scope in [full_scope(false), full_scope(true)] {
            let mut program = Program::new(dialect);
            for entry in ENTRIES.iter() {
                program.require(entry.name, &scope);
            }
            for line in scope.expand(library::drawing(dialect)) {
                program.resolve(&line, &scope);
            }
        }
    }
}

#[test]
fn every_function_and_constant_that_the_library_uses_is_defined() {
    let is_builtin = |word: &str| dialects().any(|dialect| dialect.has_builtin(word));
    for line in ENTRIES.iter().flat_map(|entry| entry.text.lines()) {
        let line_tokens: Vec<&str> = [" "].into_iter().chain(tokens(split_comment(line).0)).chain([" "]).collect();
        for &[before, word, after] in line_tokens.array_windows::<3>() {
            let is_call = is_word(word) && before != "%" && after == "(";
            let is_constant = word.starts_with(|c: char| c.is_ascii_uppercase());
            let is_defined = find_entry(word).is_some() || is_builtin(word) || word == "noisefield";
            assert!(is_defined || !(is_call || is_constant), "`{word}` is not defined in: {line}");
        }
    }
}

#[test]
fn a_misspelt_name_in_a_template_is_caught() {
    for (template, message) in [
        ("float x = %octavs;", "no placeholder `octavs`"),
        ("?tils x = 0.0;", "no condition `tils`"),
        ("?!tils x = 0.0;", "no condition `tils`"),
        ("include octave_sun", "no entry `octave_sun`"),
        ("return $OCTAVS;", "no entry `$OCTAVS`"),
        // The condition `tiles` is off, so these lines don't apply.
        ("?tiles float x = %octavs;", "no placeholder `octavs`"),
        ("?tiles ?lops x = 0.0;", "no condition `lops`"),
        ("?tiles include octave_sun", "no entry `octave_sun`"),
        ("?tiles return $OCTAVS;", "no entry `$OCTAVS`"),
        // The name is right, but the scope has no text for it.
        ("float x = %octaves;", "the placeholder `octaves` was never set"),
    ] {
        let error = catch_panic(|| Scope::default().expand(template)).unwrap_err().to_string();
        assert!(error.ends_with(message), "{template}: {error}");
    }
}

#[test]
fn a_misspelt_name_in_a_writer_is_caught() {
    let assert_caught = |mistake: &dyn Fn(&mut Scope), message: &str| {
        let error = catch_panic(|| mistake(&mut Scope::default())).unwrap_err().to_string();
        assert!(error.ends_with(message), "{error}");
    };
    assert_caught(&|scope| _ = scope.number("octavs", 1.0), "no placeholder `octavs`");
    assert_caught(&|scope| _ = scope.flag("tils", false), "no condition `tils`");
    assert_caught(&|scope| _ = scope.has("tils"), "no condition `tils`");
    assert_caught(&|scope| _ = Program::new(Dialect::Glsl).resolve("return $AMONT;", scope), "no entry `$AMONT`");
}

#[test]
fn plain_noise_is_short_and_has_nothing_that_it_does_not_need() {
    for &language in TRANSLATED {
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

/// Layer names that would break the code, or clash with a keyword, if they were copied into it.
const ODD_NAMES: [&str; 9] = ["*/ x(); /*", "a\\", "3d", "gl", "山", "海", "for", "gradient", "A \"b\""];

/// Returns a scene whose layers have the [`ODD_NAMES`], and names that clash with the library's own.
fn oddly_named() -> Scene {
    let mut scene = scene("", "noise.octaves=1");
    for (index, name) in ODD_NAMES.into_iter().chain(["warp", "base", "a-b", "center"]).enumerate() {
        scene = with(scene, &format!("layers.{index}.kind"), ["noise", "ellipse"][usize::from(name == "center")]);
        scene.layers[index].name = name.into();
        scene.layers[index].amount = 0.1 + 0.01 * index as f64;
        scene.layers[index].noise.octaves = 1.0;
        scene.layers[index].soft = 200.0;
    }
    scene.noise.warp = 0.3;
    scene
}

#[test]
fn only_letters_and_digits_of_a_layers_name_reach_the_code() {
    let code = code(&oddly_named(), Language::JavaScript);
    assert!(code.is_ascii() && !code.contains(['\\', '"']) && !code.contains("*/") && !code.contains("x();"));
    assert!(code.contains("LAYER_3D_AMOUNT") && code.contains("LAYER_GL_AMOUNT"));
}

/// The words that follow the cause in every refusal.
const REFUSAL_ENDING: &str = "can't be written as code; export a height map in its place, and read that";

#[test]
fn each_refusal_gives_its_exact_cause() {
    for (settings, cause) in [
        ("erosion.amount=0.5", "erosion"),
        ("layers.title.kind=text layers.title.text=Hi", "the layer \"title\" is a text or a drawing, and"),
        ("layers.logo.kind=path", "the layer \"logo\" is a text or a drawing, and"),
        ("layers.photo.kind=image", "the layer \"photo\" is an image, and"),
        (
            "noise.tile=true view.span=10000 noise.octaves=16 noise.lacunarity=4",
            "the layer \"noise\" has over a billion cells to a tile or a loop, and",
        ),
    ] {
        let error = listing(&scene("", settings), CodeOptions { language: Language::Wgsl, draws: true }).unwrap_err();
        assert_eq!(error.to_string(), format!("{cause} {REFUSAL_ENDING}"));
    }
}

#[test]
fn a_text_that_only_paints_is_left_out_and_not_refused() {
    let titled = scene("", "layers.title.kind=text layers.title.text=Hi layers.title.blend=paint");
    let code = listing(&titled, CodeOptions { language: Language::Wgsl, draws: true }).unwrap();
    assert!(code.contains("no relief, contours or paint"));
}

#[test]
fn a_sketch_defines_no_function_that_p5_has() {
    let code = listing(&scene("island", ""), CodeOptions { language: Language::JavaScript, draws: true }).unwrap();
    for name in ["clamp", "mix", "lerp", "fract", "smoothstep", "noise", "color"] {
        assert!(!code.contains(&format!("function {name}(")), "{name}");
    }
}

#[test]
fn tracks_are_evaluated_at_the_playhead() {
    let swept = crate::testing::with_track(scene("", "view.step=50"), "noise.persistence", "[[0,0.25],[100,0.75]]");
    assert_eq!(code(&swept, Language::Python), code(&scene("", "noise.persistence=0.5"), Language::Python));
}

/// Returns the message that a scene must be refused with, or `None` if it must give code.
fn expected_refusal(scene: &Scene) -> Option<String> {
    if let Err(error) = scene.check() {
        return Some(error.to_string());
    }
    let posed = scene.posed(scene.shown_step());
    if posed.erosion.amount > 0.0 {
        return Some(format!("erosion {REFUSAL_ENDING}"));
    }
    let plan = crate::plan::source::of(&posed, Named::Height, false);
    for (layer_id, layer) in plan.in_use() {
        let cause = match (posed.layer(layer_id).map(|layer| layer.kind), layer.noise()) {
            (Some(Kind::Image), _) => "is an image",
            (Some(Kind::Text | Kind::Path), _) => "is a text or a drawing",
            (_, Some(noise)) if !has_small_periods(noise, &noise.build()) => {
                "has over a billion cells to a tile or a loop"
            }
            _ => continue,
        };
        return Some(format!("the layer \"{}\" {cause}, and {REFUSAL_ENDING}", posed.name_of(layer_id)));
    }
    None
}

#[test]
fn any_scene_gives_code_or_the_right_refusal() {
    let mut rng = seeded(18);
    let mut written = 0;
    for _ in 0..cases(300) {
        let options = CodeOptions { language: *TRANSLATED.choose(&mut rng).unwrap(), draws: rng.random() };
        let mut scene = crate::testing::random_scene(&mut rng);
        if rng.random_bool(0.9) {
            scene.erosion.amount = 0.0;
        }
        let result = listing(&scene, options);
        let refusal = result.as_ref().err().map(ToString::to_string);
        assert_eq!(refusal, expected_refusal(&scene), "{}", scene.to_toml());
        if let Ok(code) = result {
            assert!(!code.contains(['$', '\0']) && !code.contains("NaN") && !code.contains("inf"), "{code}");
            written += 1;
        }
    }
    assert!(written > cases(150), "{written}");
}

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
    let code = listing(&scene, CodeOptions { language, draws: true }).unwrap();
    let expression = format!("palette(picture(x, y{}), 1)", if scene.mode == Mode::Planet { "" } else { ", seconds" });
    Trial { seconds: scene.view.step / 60.0, scene, code, expression, points, expected }
}

/// Checks a language's values for `count` random scenes and for the presets, and its colors for a few pictures.
fn assert_runs(language: Language, count: usize) {
    let mut rng = seeded(1);
    let presets = Scene::preset_names().map(|name| scene(name, "")).filter(|scene| scene.mode != Mode::Flow);
    let presets = presets.filter(|scene| listing(scene, CodeOptions { language, draws: false }).is_ok());
    let scenes = random_scenes(count).chain([oddly_named()]).chain(presets);
    let trials: Vec<_> = scenes.map(|scene| values_trial(scene, language, &mut rng)).collect();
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
            let code = listing(&scene, CodeOptions { language, draws: true }).unwrap();
            Trial { scene, code, expression: expression.into(), points, seconds: 0.0, expected }
        };
        assert_trials_pass(language, &flows.map(trial), 1e-3);
    }
}
