//! Feeds one of our parsers, which `PARSER` names, and checks what must hold for any text that it accepts.
//! `scripts/fuzz` runs this.
#![no_main]

#[path = "../src/cli/points.rs"]
#[allow(dead_code, reason = "the command line uses the rest")]
mod points;

use std::sync::LazyLock;

use noisefield_engine::{
    code::{CodeOptions, Language, listing},
    deck::Deck,
    export::{Export, Series},
    link::Link,
    plan::Plan,
    scene::Scene,
    values::{
        color::parse_colors,
        media::{Outline, PenCurve, import, svg},
        param::path,
    },
};

use points::{PointReader, XYZ};

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match (PARSER.as_str(), std::str::from_utf8(bytes)) {
    (extension @ ("tif" | "npy"), _) => import_file(extension, bytes),
    (parser, Ok(text)) => parse(parser, text),
    (_, Err(_)) => {}
});

/// Imports the bytes as a user's file.
fn import_file(extension: &str, bytes: &[u8]) {
    let path = std::env::temp_dir().join(format!("noisefield-fuzz-{}.{extension}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    _ = import(&path);
    std::fs::remove_file(path).unwrap();
}

/// Sets keys of a preset. A line that is not `KEY=VALUE` picks a key by the number at its start, so that mutations
/// reach every key, and not only those that the examples name.
fn apply_settings(text: &str) -> Scene {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let (mut scene, text) = Scene::preset(first).map_or((Scene::default(), text), |preset| (preset, rest));
    for line in text.lines().take(64) {
        let keys = path::keys(&scene);
        let by_number = || {
            let (number, value) = line.split_once(' ')?;
            Some((keys[number.parse::<usize>().ok()? % keys.len()].as_str(), value))
        };
        if let Some((key, value)) = line.split_once('=').or_else(by_number) {
            _ = scene.set(key, value);
        }
    }
    scene
}

fn parse(parser: &str, text: &str) {
    match parser {
        "scene" => Scene::from_toml(text).iter().for_each(use_scene),
        "setting" => use_scene(&apply_settings(text)),
        "deck" => {
            _ = Deck::is_in(text);
            if let Ok(deck) = Deck::from_toml(text) {
                if let Ok(film) = Export::slides(&deck, &deck.film_settings(), std::env::temp_dir().join("a.gif")) {
                    let series = film.layout().series().unwrap();
                    (0..8).for_each(|part| _ = Plan::of(&series.scene(series.count() * part / 8)));
                }
                // A comment moves once if its key is not written, as `preset` isn't. After that, saving changes nothing.
                let saved = Deck::from_toml(&deck.to_toml()).unwrap();
                assert_eq!(saved.to_toml_without_comments(), deck.to_toml_without_comments());
                assert_eq!(Deck::from_toml(&saved.to_toml()), Ok(saved));
            }
        }
        "link" => {
            if let Some(Ok(link)) = Link::find_in(text) {
                assert_eq!(Link::find_in(&link.fragment().unwrap()), Some(Ok(link)));
            }
        }
        "palette" => parse_colors(text).iter().for_each(|palette| assert!(!palette.stops().is_empty())),
        "drawing" => _ = (Outline::from_data(text).map(|outline| PenCurve::of(&outline)), svg::read(text)),
        "points" => {
            let mut reader = PointReader::new(XYZ);
            let points = text.lines().filter_map(|line| reader.read(line).ok().flatten());
            assert!(points.flatten().all(f64::is_finite));
        }
        _ => panic!("there is no parser {parser}"),
    }
}

fn use_scene(scene: &Scene) {
    assert_eq!(Scene::from_toml(&scene.to_short_toml()).as_ref(), Ok(scene));
    if scene.check().is_ok() {
        _ = (Plan::of(scene), Series::of(scene));
        _ = [Language::JavaScript, Language::P5].map(|language| listing(scene, &CodeOptions::new(language, true)));
    }
}
