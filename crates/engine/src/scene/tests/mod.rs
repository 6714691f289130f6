//! Tests of scenes as text: round trips, keys, names of layers, error messages and the reference page.

mod blending;
mod key_constants;
mod modes;
mod tracks;

use rand::{RngExt, seq::IndexedRandom};

use super::*;
use crate::{
    sampling::{pixels_of, values_of},
    testing::{cases, random_scene, seeded},
    values::color::{Palette, Rgb, parse_colors},
};

#[test]
fn any_scene_round_trips_and_renders() {
    let mut rng = seeded(7);
    for _ in 0..cases(400) {
        let mut scene = random_scene(&mut rng);
        assert_eq!(Scene::from_toml(&scene.to_toml()).unwrap(), scene);

        // These limits only keep the rendering quick.
        scene.canvas.width = rng.random_range(1..70);
        scene.canvas.height = rng.random_range(1..40);
        scene.canvas.samples = scene.canvas.samples.min(2);
        let flow = &mut scene.flow;
        flow.particles = flow.particles % 50 + 1;
        flow.steps %= 9;
        flow.fade %= 4;
        flow.lifetime %= 5;
        flow.cell = flow.cell.max(20.0);
        flow.spacing = flow.spacing.max(30.0);
        if scene.check().is_ok() {
            println!("{}", scene.to_toml());
            assert_eq!(pixels_of(&scene).unwrap().len(), scene.canvas.size().area());
            let may_be_blank = scene.mode == Mode::Planet || !scene.canvas.fills_page();
            assert!(
                values_of(&scene).unwrap().iter().all(|value| value.is_finite() || (may_be_blank && value.is_nan()))
            );
        }
    }
}

#[test]
fn mangled_text_gives_a_value_or_a_one_line_error() {
    let mut rng = seeded(8);
    let fragments =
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
                fragments.choose(&mut rng).unwrap(),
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
fn a_key_of_a_layer_is_reached_by_name_and_by_number() {
    let mut scene = Scene::from_toml("[[layers]]\n[[layers]]\nname = 'Île Sud'\n[layers.noise]\nseed = 3").unwrap();
    assert_eq!(scene.get("Layers.île-sud.noise.seed").unwrap(), "3");
    scene.set("layers.0.noise.seed", "5").unwrap();
    scene.set("layers.coast.kind", "box").unwrap();
    assert_eq!(scene.layers.iter().map(|layer| layer.noise.seed).collect::<Vec<_>>(), [5, 3, 0]);
    assert!(
        scene
            .set("layers.cost.soft", "9")
            .unwrap_err()
            .to_string()
            .starts_with("there is no layer \"cost\", only 0, Île Sud, coast")
    );
    assert!(scene.set("layers.hill.kind", "round").is_err());
    assert!(scene.set("export.map", "hill").is_err());
    assert_eq!(scene.layers.len(), 3);
    assert!(scene.to_toml().ends_with("\n[[layers]]\nname = \"coast\"\nkind = \"box\"\n"));
}

#[test]
fn a_name_that_points_nowhere_upward_or_at_itself_is_refused_with_its_layer_and_key() {
    for (settings, start) in [
        ("layers.b.mask=c", "layers.b.mask \"c\" names no layer; it can be a, noise, below"),
        ("layers.a.push=b", "layers.a.push \"b\" names a layer above it"),
        ("layers.a.mask=A", "layers.a.mask \"A\" names the layer itself"),
        (
            "layers.a.blend=none layers.a.mask=land layers.b.push=a",
            "layers.a.mask \"land\" comes from the heights, which this layer feeds",
        ),
        ("layers.b.name=A", "layers.A.name is that of a lower layer too"),
        ("layers.b.name=slope", "layers.slope.name can't be a number, or one of"),
        ("layers.b.kind=text layers.b.text=山", "layers.b.text: the font has no outline for '山'"),
    ] {
        let error = crate::testing::scene("", &format!("layers.a.kind=noise layers.b.kind=noise {settings}"))
            .check()
            .unwrap_err();
        assert!(error.to_string().starts_with(start), "{error}");
    }
}

#[test]
fn a_text_is_stored_as_outlines_and_typeset_again_only_if_it_is_changed() {
    let typed = |text: &str| Scene::from_toml(&format!("[[layers]]\nkind = 'text'\ntext = '{text}'")).unwrap();
    let saved = typed("Hi").to_toml();
    assert_eq!(Scene::from_toml(&saved.replace("\"Hi\"", "\"Ho\"")).unwrap(), typed("Ho"));
    let redrawn = saved.replace(typed("Hi").layers[0].path.data(), "M0 0H9V9Z");
    assert_eq!(Scene::from_toml(&redrawn).unwrap().layers[0].path.data(), "M0 0H9V9Z");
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
            "line 2: unknown table noize; the tables are canvas, view, noise, color, flow, planet, terrain, erosion, \
             export, layers, forces, tracks",
        ),
        ("noise.octaves = 17", "line 1: noise.octaves must be a number from 1 to 16, not 17"),
        ("color.bands = 2.5", "line 1: color.bands must be a whole number from 0 to 256, not 2.5"),
        (
            "[[layers]]\n[[layers]]\nnoise.octaves = 99",
            "line 3: layers.1.noise.octaves must be a number from 1 to 16, not 99",
        ),
        ("[layers]\nkind = 'box'", "line 1: layers is a list: begin each with [[layers]]"),
        (&"[[layers]]\n".repeat(33), "line 1: there are 33 layers, and the limit is 32"),
        (
            "[[layers]]\nimage = 'me.jpg'",
            "line 2: layers.0.image can't be read: this is not base64; a scene holds a picture itself, and \
             never a file's name",
        ),
        ("view.span = nan", "line 1: view.span must be a number from 0.001 to 10000, not nan"),
        ("view.time = -inf", "line 1: view.time must be a number from -1e12 to 1e12, not -inf"),
        ("flow.particles = 2000001", "line 1: flow.particles must be a whole number from 1 to 2000000, not 2000001"),
        ("flow.fade = 100001", "line 1: flow.fade must be a whole number from 0 to 100000, not 100001"),
        ("canvas.width = 65537", "line 1: canvas.width must be a whole number from 1 to 65536, not 65537"),
        ("mode = \"globe\"", "line 1: mode must be one of texture, flow, planet, terrain, not \"globe\""),
        ("[noise]\nseed = 1\nSeed = 2", "line 3: noise.seed is set twice"),
        ("future = 1\nversion = 4", "this scene is version 4, from a newer noisefield; this one reads up to version 3"),
        (
            "flow.ink = '#0008'",
            "line 1: flow.ink must be a built-in name, or a list of 1 to 8192 opaque colors or of [position, color] \
             stops, not \"#0008\"",
        ),
        (&"#".repeat(64_000_001), "the text is over the limit of 64 MB"),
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
