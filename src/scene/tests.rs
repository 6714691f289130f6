use rand::{RngExt, seq::IndexedRandom};

use super::*;
use crate::{
    color::{Palette, Rgb, parse_colors},
    testing::{random_scene, seeded},
};

#[test]
fn any_scene_round_trips_and_renders() {
    let mut rng = seeded(7);
    for _ in 0..400 {
        let mut scene = random_scene(&mut rng);
        assert_eq!(Scene::from_toml(&scene.to_toml()).unwrap(), scene);

        // Only the amount of work is cut down.
        scene.canvas.width = rng.random_range(1..70);
        scene.canvas.height = rng.random_range(1..40);
        let flow = &mut scene.flow;
        flow.particles = flow.particles % 50 + 1;
        flow.steps %= 9;
        flow.fade %= 4;
        flow.lifetime %= 5;
        flow.cell = flow.cell.max(20.0);
        flow.spacing = flow.spacing.max(30.0);
        if scene.check().is_ok() {
            println!("{}", scene.to_toml());
            assert_eq!(scene.render().unwrap().rgba().len(), 4 * scene.canvas.size().area());
            let may_be_blank = scene.mode == Mode::Planet;
            assert!(
                scene
                    .render_values()
                    .unwrap()
                    .iter()
                    .all(|value| value.is_finite() || (may_be_blank && value.is_nan()))
            );
        }
    }
}

#[test]
fn mangled_text_gives_a_value_or_a_one_line_error() {
    let mut rng = seeded(8);
    let splinters =
        ["\"", "[", "]", "=", "\n", "#", "é", "-", "nan", "1e999", ".", "\0", "{", "\\", "99999999999999999999", ""];
    for case in 0..3000 {
        let mut text = match case % 6 {
            0 => random_scene(&mut rng).to_toml(),
            1 => "GIMP Palette\nName: a\n1 2 3 one\n4 5 6\n".into(),
            2 => "GIMP Gradient\nName: a\n2\n0 0.2 0.5 0 0 0 1 1 1 1 0 1 1\n0.5 0.6 1 0 0 0 1 1 1 1 0 2 0\n".into(),
            3 => "JASC-PAL\n0100\n2\n1 2 3\n4 5 6\n".into(),
            4 => "rgb(1 2 3), hsl(10deg 20% 30% / 0.5) 0x112233 coolors.co/ff0000-001122".into(),
            _ => "ff0000\n#00ff00, 0000ff\n".into(),
        };
        for _ in 0..rng.random_range(1..4) {
            let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
            text.replace_range(
                start..text.floor_char_boundary(start + rng.random_range(0..4)),
                splinters.choose(&mut rng).unwrap(),
            );
        }
        for error in [Scene::from_toml(&text).err(), parse_colors(&text).err()].into_iter().flatten() {
            assert_eq!(error.to_string().lines().count(), 1, "{error}");
        }
    }
}

#[test]
fn scenes_are_read_as_people_type_them() {
    let clean = Scene::from_toml("[noise]\nbasis = \"perlin-classic\"\noctaves = 3\nlacunarity = 3.0\n").unwrap();
    let typed =
        "\u{feff}Version = 1\r\n\r\n[Noise]  # mine\r\nbasis = 'Perlin Classic'\r\nOctaves = 3.0\r\nlacunarity = 3";
    assert_eq!(Scene::from_toml(typed).unwrap(), clean);
    assert_ne!(clean, Scene::default());
}

#[test]
fn get_takes_a_key_as_set_does() {
    let mut scene = Scene::default();
    scene.set(" Noise.SEED ", "7").unwrap();
    assert_eq!(scene.get(" NOISE.Seed ").unwrap(), "7");
    assert!(scene.to_toml().starts_with(&format!("version = {}\n", scene.get("Version").unwrap())));
    assert!(scene.get("noise").is_err());
}

#[test]
fn a_bare_word_that_looks_like_a_number_can_be_a_color() {
    assert_eq!(crate::testing::scene("", "flow.paper=112233").flow.paper, Rgb([0x11, 0x22, 0x33]));
}

#[test]
fn errors_name_the_line_the_key_and_what_is_allowed() {
    for (text, message) in [
        ("\n[noise]\noctavs = 3", "line 3: unknown key noise.octavs; the nearest known key is noise.octaves"),
        ("[view]\nseed = 3", "line 2: unknown key view.seed; the nearest known key is noise.seed"),
        (
            "[View]\n[noize]",
            "line 2: unknown table noize; the tables are canvas, view, noise, color, flow, planet, export",
        ),
        ("noise.octaves = 17", "line 1: noise.octaves must be a whole number from 1 to 16, not 17"),
        ("noise.octaves = 2.5", "line 1: noise.octaves must be a whole number from 1 to 16, not 2.5"),
        ("view.span = nan", "line 1: view.span must be a number from 0.001 to 10000, not nan"),
        ("view.time = -inf", "line 1: view.time must be a number from -1e12 to 1e12, not -inf"),
        ("flow.particles = 2000001", "line 1: flow.particles must be a whole number from 1 to 2000000, not 2000001"),
        ("flow.fade = 100001", "line 1: flow.fade must be a whole number from 0 to 100000, not 100001"),
        ("canvas.width = 65537", "line 1: canvas.width must be a whole number from 1 to 65536, not 65537"),
        ("mode = \"globe\"", "line 1: mode must be one of texture, flow, planet, not \"globe\""),
        ("[noise]\nseed = 1\nSeed = 2", "line 3: noise.seed is set twice"),
        ("future = 1\nversion = 3", "this scene is version 3, from a newer noisefield; this one reads up to version 2"),
        (
            "flow.ink = '#0008'",
            "line 1: flow.ink must be a built-in name, or a list of 1 to 8192 opaque colors or of [position, color] stops, not \"#0008\"",
        ),
        (&"#".repeat(32_000_001), "the text is over the limit of 32 MB"),
    ] {
        assert_eq!(Scene::from_toml(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn every_default_is_allowed_and_every_preset_is_described() {
    assert_eq!(Scene::from_toml(&Scene::default().to_toml()).unwrap(), Scene::default());
    for preset in Preset::ALL {
        preset.scene().check().unwrap();
        assert!(preset.description().ends_with('.'), "{}", preset.name);
    }
}

#[test]
fn a_palette_reversed_twice_is_itself() {
    let viridis = Palette::builtin("viridis");
    assert_eq!(viridis.reversed().color_at(0.0), Rgb([0xfd, 0xe7, 0x25]));
    assert_eq!(viridis.reversed(), Palette::builtin("viridis-reversed"));
    assert_eq!(viridis.reversed().reversed(), viridis);
}

/// Run with `UPDATE_DOCS=1` to rewrite the table.
#[test]
fn the_reference_lists_every_key_as_declared() {
    let defaults = Scene::default();
    let row = |key: &String| {
        let (param, _) = defaults.param(key);
        format!("| `{key}` | `{}` | {} | {} |\n", defaults.get(key).unwrap(), param.rule.allowed(), param.help)
    };
    let table = format!(
        "| Key | Default | Takes | Effect |\n|---|---|---|---|\n{}",
        path::keys(&defaults).iter().map(row).collect::<String>()
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenes.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (prose, listed) = page.split_at(page.find("| Key | Default |").unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, format!("{prose}{table}")).unwrap();
    }
    assert_eq!(listed, table);
    assert!(Palette::builtin_names().all(|name| prose.contains(&format!("`{name}`"))));
}
