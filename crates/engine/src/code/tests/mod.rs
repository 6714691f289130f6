//! Tests of generated code: its text and its templates.

mod running;

use rand::{RngExt, seq::IndexedRandom};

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
    model::stack::Kind,
    scene::{Mode, Named, Scene},
    testing::{cases, scene, seeded, with},
};

/// The languages that the library is translated into. The top package checks Rust and p5.
const TRANSLATED: &[Language] = Language::ALL.split_at(5).0;

fn dialects() -> impl Iterator<Item = Dialect> {
    Language::ALL.iter().filter_map(|language| language.dialect())
}

fn code(scene: &Scene, language: Language) -> String {
    listing(scene, &CodeOptions::new(language, false)).unwrap()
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
        let error = listing(&scene("", settings), &CodeOptions::new(Language::Wgsl, true)).unwrap_err();
        assert_eq!(error.to_string(), format!("{cause} {REFUSAL_ENDING}"));
    }
}

#[test]
fn a_text_that_only_paints_is_left_out_and_not_refused() {
    let titled = scene("", "layers.title.kind=text layers.title.text=Hi layers.title.blend=paint");
    let code = listing(&titled, &CodeOptions::new(Language::Wgsl, true)).unwrap();
    assert!(code.contains("It leaves out the layers that paint."));
}

#[test]
fn a_sketch_defines_no_function_that_p5_has() {
    let code = listing(&scene("island", ""), &CodeOptions::new(Language::JavaScript, true)).unwrap();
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
        let options = CodeOptions::new(*TRANSLATED.choose(&mut rng).unwrap(), rng.random());
        let mut scene = crate::testing::random_scene(&mut rng);
        if rng.random_bool(0.9) {
            scene.erosion.amount = 0.0;
        }
        let result = listing(&scene, &options);
        let refusal = result.as_ref().err().map(ToString::to_string);
        assert_eq!(refusal, expected_refusal(&scene), "{}", scene.to_toml());
        if let Ok(code) = result {
            assert!(!code.contains(['$', '\0']) && !code.contains("NaN") && !code.contains("inf"), "{code}");
            written += 1;
        }
    }
    assert!(written > cases(150), "{written}");
}

#[test]
fn every_global_name_starts_with_the_prefix() {
    for &language in TRANSLATED {
        let options = CodeOptions { prefix: "rock".into(), ..CodeOptions::new(language, true) };
        let code = listing(&scene("island", "layers.0.angle=9"), &options).unwrap();
        let types = "const static float float4 int uint void def fn function var private";
        for line in code.lines().filter(|line| line.starts_with(char::is_alphabetic)) {
            let name =
                tokens(line).find(|word| is_word(word) && !types.split(' ').any(|known| known == *word)).unwrap();
            let is_the_hosts = ["precision", "import", "if", "mainImage", "setup", "draw"].contains(&name);
            assert!(name.starts_with("rock_") || is_the_hosts, "{line}");
        }
    }
    for prefix in ["9a", "a b", "a__b", "gl", "x();", "山"] {
        let options = CodeOptions { prefix: prefix.into(), ..CodeOptions::new(Language::Glsl, false) };
        assert!(listing(&Scene::default(), &options).is_err(), "{prefix}");
    }
}

#[test]
fn a_key_that_the_code_could_not_follow_is_no_uniform() {
    for (settings, key, cause) in [
        ("", "noise.seed", "a table is shuffled"),
        ("noise.basis=pnoise3 noise.warp=1", "noise.seed", "a table is shuffled"),
        ("", "noise.warp", "does not use it"),
        ("", "view.span", "only a noise's seed"),
        ("", "noise.sed", "noise.seed"),
        ("noise.equalize=true", "noise.octaves", "ranks"),
        ("noise.tile=true layers.a.kind=noise layers.a.frequency=2", "layers.a.frequency", "size of the tile"),
    ] {
        let options = CodeOptions { uniforms: key.into(), ..CodeOptions::new(Language::Glsl, false) };
        let message = listing(&scene("", settings), &options).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn wgsl_stays_within_the_limits_of_safari() {
    let code = code(&scene("", "noise.basis=unit-gradient noise.warp=1"), Language::Wgsl);
    let lengths = code.split("array<").skip(1).map(|rest| rest.split([' ', '>']).nth(1).unwrap().parse().unwrap());
    let lengths: Vec<usize> = lengths.collect();
    assert!(lengths.iter().sum::<usize>() >= 4096 && lengths.iter().all(|&length| length <= 2047), "{lengths:?}");
    let private = code.lines().filter(|line| line.starts_with("var<private>"));
    let private_count: usize =
        private.map(|line| line.split([' ', '>']).nth(5).unwrap().parse::<usize>().unwrap()).sum();
    assert!(4 * private_count < 8192, "{private_count}");
}

#[test]
fn a_sketch_for_p5_is_short_and_every_flow_gives_particles() {
    let forces = (0..16).map(|index| format!("forces.{index}.kind={}", ["wind", "vortex", "attract"][index % 3]));
    let crowded = scene("whirlpools", &forces.collect::<Vec<_>>().join(" "));
    for scene in Scene::preset_names().map(|name| scene(name, "")).chain(running::random_scenes(20)).chain([crowded]) {
        let sketch = listing(&scene, &CodeOptions::new(Language::P5, false)).unwrap();
        assert!(sketch.lines().count() <= 60 && sketch.contains("like the scene, and not the same"), "{sketch}");
        assert!(sketch.split("function ").nth(1).unwrap().starts_with("setup"));
        assert_eq!(sketch.contains("particles"), scene.mode == Mode::Flow);
        for &language in Language::ALL {
            Drawn::of(&scene, &CodeOptions::new(language, true)).scene.check().unwrap();
        }
        if let Ok(exact) = listing(&scene, &CodeOptions::new(Language::JavaScript, true)) {
            assert_eq!(exact.contains("let particles"), scene.mode == Mode::Flow);
        }
    }
}
