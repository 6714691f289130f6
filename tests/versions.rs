//! Files that users stored with each version of the format still open completely, and draw the same pictures.
//!
//! The files in the folders of released versions never change. A new key raises the version, which gets a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
};

use noisefield::{Export, Progress, Scene};
use noisefield_engine::{
    base::progress,
    deck::{Deck, Step},
    export,
    link::Link,
    scene,
    values::param::path,
};

/// Returns the stored files of one version that have an extension.
fn stored(version: u32, extension: &str) -> Vec<PathBuf> {
    let folder = format!("{}/tests/data/v{version}", env!("CARGO_MANIFEST_DIR"));
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    // `bare.png` was exported without its scene.
    paths.retain(|path| path.extension().is_some_and(|own| own == extension) && !path.ends_with("bare.png"));
    assert!(!paths.is_empty());
    paths
}

/// Asserts that two pictures differ by at most one level in any channel.
#[track_caller]
fn assert_alike(stored: &Path, fresh: &Path) {
    let [old, new] = [stored, fresh].map(|path| image::open(path).unwrap());
    let one_level = if old.color() == image::ColorType::L16 { 1 } else { u16::MAX / 255 };
    let [old, new] = [old, new].map(image::DynamicImage::into_rgba16);
    assert_eq!(old.dimensions(), new.dimensions(), "{}", stored.display());
    let worst = old.iter().zip(new.iter()).map(|(old, new)| old.abs_diff(*new)).max().unwrap();
    assert!(worst <= one_level, "{} is off by {worst} in 65535", stored.display());
}

fn export(scene: &Path, to: &Path) -> Vec<PathBuf> {
    Export::new(&Scene::open(scene).unwrap(), to).unwrap().run(&Progress::default()).unwrap().files
}

/// Each stored PNG holds its scene with every key.
#[test]
fn stored_pictures_make_themselves_again() {
    let folder = tempfile::tempdir().unwrap();
    for picture in [1, 2, 3].into_iter().flat_map(|version| stored(version, "png")) {
        assert_alike(&picture, &export(&picture, &folder.path().join("fresh.png"))[0]);
    }
}

/// The stored scene files leave keys out, so this also checks the defaults.
#[test]
fn stored_scene_files_draw_the_pictures_beside_them() {
    for picture in stored(1, "png") {
        assert_eq!(Scene::open(picture.with_extension("toml")).unwrap(), Scene::open(&picture).unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    for scene in [stored(2, "toml"), stored(3, "toml")].concat() {
        for fresh in export(&scene, &folder.path().join(scene.file_name().unwrap()).with_extension("png")) {
            assert_alike(&scene.with_file_name(fresh.file_name().unwrap()), &fresh);
        }
    }
}

#[test]
fn every_key_leaves_its_default_in_some_stored_scene() {
    let files = [stored(1, "png"), stored(2, "png"), stored(2, "toml"), stored(3, "toml")].concat();
    let scenes: Vec<_> = files.iter().map(|path| scene::Scene::open(path).unwrap()).collect();
    let mut defaults = scene::Scene::from_toml("[[layers]]\n[[forces]]").unwrap();
    defaults.set("tracks.0.key", "color.light").unwrap();
    let rows = include_str!("../docs/scenes.md").split_once("## Keys").unwrap().1.lines();
    let keys: Vec<_> = rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert!(keys.len() > 150);
    for key in keys {
        let at = |place: usize| key.replace(".NAME.", ".N.").replace(".N.", &format!(".{place}."));
        let default = defaults.param(&at(0)).1;
        let differs_from_default = |scene: &scene::Scene| {
            (0..8).any(|place| path::get(scene, &at(place)).is_some_and(|(_, value)| value != default))
        };
        assert!(scenes.iter().any(differs_from_default), "{key}");
    }
}

#[test]
fn built_in_palettes_keep_their_colors() {
    let stored = include_str!("data/v1/palettes.txt");
    for palette in stored.lines() {
        assert!(include_str!("../crates/engine/assets/palettes.txt").lines().any(|line| line == palette), "{palette}");
    }
}

#[test]
fn stored_version_1_links_still_open() {
    let deck = Deck::from_toml(include_str!("data/v2/window/deck.toml")).unwrap();
    let scene = scene::Scene::from_toml(include_str!("data/v2/layers.toml")).unwrap();
    let expected = [
        Link::Scene { scene: scene.clone().into(), plays: false },
        Link::Scene { scene: scene::Scene::preset("marble").unwrap().into(), plays: true },
        Link::Lesson(Step { lesson: 3, number: 2 }),
        Link::Deck { deck, slide: 0 },
        Link::embed(&scene, &["noise.seed".into(), "layers.blob.soft".into()]).unwrap(),
    ];
    let stored = include_str!("data/v2/window/links.txt").lines().map(|link| Link::find_in(link).unwrap().unwrap());
    assert_eq!(stored.collect::<Vec<_>>(), expected);
}

#[test]
fn a_stored_version_2_deck_still_shares_its_image() {
    let deck = Deck::from_toml(include_str!("data/v3/window/deck.toml")).unwrap();
    let photo = scene::Scene::from_toml(include_str!("data/v2/photo.toml")).unwrap();
    assert!(deck.scenes().count() == 2 && deck.scenes().all(|scene| scene.layers[0].image == photo.layers[0].image));
    assert!(deck.to_toml().starts_with("# Two slides that share one image.\n"));
}

#[test]
fn a_stored_show_still_gives_its_film_and_its_links_still_open() {
    let deck = Deck::from_toml(include_str!("data/v3/window/show.toml")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("show.apng");
    let mut film = deck.film_settings();
    film.export.fps = 5.0;
    export::Export::slides(&deck, &film, &path).unwrap().run(&progress::Progress::default()).unwrap();
    let [old, new] = [&include_bytes!("data/v3/window/show.apng")[..], &fs::read(path).unwrap()].map(|bytes| {
        let decoder = image::codecs::png::PngDecoder::new(std::io::Cursor::new(bytes)).unwrap();
        let frames = image::AnimationDecoder::into_frames(decoder.apng().unwrap());
        frames.flat_map(|frame| frame.unwrap().into_buffer().into_raw()).collect::<Vec<u8>>()
    });
    assert!(old.len() == new.len() && old.iter().zip(&new).all(|(old, new)| old.abs_diff(*new) <= 1));

    let deck = Deck::from_toml(&deck.to_toml_without_comments()).unwrap();
    let scene = scene::Scene::from_toml(include_str!("data/v3/motion.toml")).unwrap();
    let expected = [
        Link::Scene { scene: scene.into(), plays: false },
        Link::Show(deck),
        Link::Lesson(Step::parse_first("12.4").unwrap()),
    ];
    let stored = include_str!("data/v3/window/links.txt").lines().map(|link| Link::find_in(link).unwrap().unwrap());
    assert_eq!(stored.collect::<Vec<_>>(), expected);
}

#[test]
fn presets_keep_their_settings() {
    for line in include_str!("data/v3/window/presets.txt").lines() {
        let (name, link) = line.split_once(' ').unwrap();
        let Link::Scene { scene: stored, .. } = Link::find_in(link).unwrap().unwrap() else { panic!("{name}") };
        assert!(*stored == scene::Scene::preset(name).unwrap(), "{name}");
    }
}
