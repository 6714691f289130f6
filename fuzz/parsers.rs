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
    export::Series,
    link::Link,
    plan::Plan,
    scene::Scene,
    values::{
        color::parse_colors,
        media::{Outline, svg},
    },
};

use points::{PointReader, XYZ};

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));

libfuzzer_sys::fuzz_target!(|text: &str| parse(&PARSER, text));

fn parse(parser: &str, text: &str) {
    match parser {
        "scene" => Scene::from_toml(text).iter().for_each(use_scene),
        "setting" => {
            let mut scene = Scene::default();
            text.lines().filter_map(|line| line.split_once('=')).for_each(|(key, value)| _ = scene.set(key, value));
            use_scene(&scene);
        }
        "deck" => {
            _ = Deck::is_in(text);
            if let Ok(deck) = Deck::from_toml(text) {
                assert_eq!(Deck::from_toml(&deck.to_toml()), Ok(deck));
            }
        }
        "link" => {
            if let Some(Ok(link)) = Link::find_in(text) {
                assert_eq!(Link::find_in(&link.fragment().unwrap()), Some(Ok(link)));
            }
        }
        "palette" => parse_colors(text).iter().for_each(|palette| assert!(!palette.stops().is_empty())),
        "drawing" => _ = (Outline::from_data(text), svg::read(text)),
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
        _ = listing(scene, &CodeOptions::new(Language::JavaScript, true));
    }
}
