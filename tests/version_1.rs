//! Files that users stored with format version 1 open whole, and draw the same pictures.
//!
//! The files in `data/v1` never change. A new key raises the version, which gets a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
};

use noisefield::{Export, Progress, Scene};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v1");

/// Each picture holds its scene with every key. The scene file beside it leans on the defaults.
fn pictures() -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "png"));
    assert!(!paths.is_empty());
    paths
}

#[test]
fn stored_scenes_draw_their_stored_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let fresh = folder.path().join("fresh.png");
    for stored in pictures() {
        let scene = Scene::open(&stored).unwrap();
        let name = stored.display();
        assert_eq!(Scene::open(stored.with_extension("toml")).unwrap(), scene, "{name}");
        Export::new(&scene, &fresh).unwrap().run(&Progress::default()).unwrap();
        let [then, now] = [&stored, &fresh].map(|path| image::open(path).unwrap());
        let one_level = if then.color() == image::ColorType::L16 { 1 } else { u16::MAX / 255 };
        let [then, now] = [then, now].map(image::DynamicImage::into_rgba16);
        assert_eq!(then.dimensions(), now.dimensions(), "{name}");
        let worst = then.iter().zip(now.iter()).map(|(then, now)| then.abs_diff(*now)).max().unwrap();
        assert!(worst <= one_level, "{name} is off by {worst} in 65535");
    }
}

#[test]
fn every_key_leaves_its_default_in_some_stored_scene() {
    let scenes: Vec<_> = pictures().iter().map(|path| Scene::open(path).unwrap()).collect();
    let defaults = Scene::default();
    let stored = png::Decoder::new(std::io::Cursor::new(fs::read(&pictures()[0]).unwrap())).read_info().unwrap();
    for (name, table) in stored.info().utf8_text[0].get_text().unwrap().parse::<toml::Table>().unwrap() {
        for key in table.as_table().into_iter().flat_map(toml::Table::keys).map(|key| format!("{name}.{key}")) {
            assert!(scenes.iter().any(|scene| scene.get(&key).unwrap() != defaults.get(&key).unwrap()), "{key}");
        }
    }
}

#[test]
fn built_in_palettes_keep_their_colors() {
    let stored = fs::read_to_string(Path::new(FOLDER).join("palettes.txt")).unwrap();
    assert!(!stored.is_empty());
    for palette in stored.lines() {
        assert!(include_str!("../assets/palettes.txt").lines().any(|line| line == palette), "{palette}");
    }
}
