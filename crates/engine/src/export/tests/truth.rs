//! Tests that what an export says beforehand is true of the files that it writes.

use std::sync::atomic::AtomicU64;

use super::*;
use crate::{
    export::run::Run,
    scene::Map,
    testing::{random_image, seeded},
    values::param::{Rule, Value, path},
};

/// Returns a value of a key that differs from `value`, if the key is a number, a switch or a choice.
fn other_value(rule: Rule, value: &Value) -> Option<Value> {
    match (rule, value) {
        (Rule::Real(range) | Rule::Count(range), _) => Some((0.7 * range.slider[0] + 0.3 * range.slider[1]).into()),
        (Rule::Integer(range), Value::Number(number)) => Some(range.clamp(number + 1.0).into()),
        (Rule::Flag, Value::Flag(is_on)) => Some((!is_on).into()),
        (Rule::Choice(choices), _) => {
            choices.iter().map(|(name, _)| Value::Text((*name).into())).find(|other| other != value)
        }
        _ => None,
    }
}

#[test]
fn a_key_is_said_to_change_nothing_only_if_the_pixels_stay() {
    let base = "canvas.width=12 canvas.height=8 erosion.grid=17 flow.particles=20 flow.steps=5 layers.mask.kind=noise \
        layers.mask.blend=none layers.roughness.kind=ramp layers.roughness.blend=none export.scene=false";
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("a.png");
    let written = |export: &Export| fs::read(&export.run(&Progress::default()).unwrap().files[0]).unwrap();
    let mut idle_count = 0;
    for (map, mode) in Map::ALL.iter().flat_map(|&map| [(map, "texture"), (map, "flow")]) {
        let channels = if map == Map::Channels { "export.channels=mask,height,0" } else { "" };
        let original = scene("", &format!("{base} mode={mode} export.map={} {channels}", map.name()));
        let original_file = written(&Export::new(&original, &file).unwrap());
        // The keys of the planet and the terrain reach none of these maps, and the layers share theirs.
        let keys = path::keys(&original).into_iter();
        for key in keys.filter(|key| {
            !["planet.", "terrain.", "layers.roughness.noise."].iter().any(|table| key.starts_with(table))
        }) {
            let (param, value) = original.param(&key);
            let mut changed = original.clone();
            let Some(Ok(())) = other_value(param.rule, &value).map(|value| changed.set_value(&key, value)) else {
                continue;
            };
            let Ok(export) = Export::new(&changed, &file) else { continue };
            if export.ignores_change(&key, &original) {
                assert!(written(&export) == original_file, "{key} in the map {} of a {mode}", map.name());
                idle_count += 1;
            }
        }
    }
    assert!(idle_count > 100, "{idle_count}");
}

#[test]
fn a_gifs_size_is_foretold_from_its_first_frame() {
    let scene = scene("caustics", "canvas.width=160 canvas.height=90 export.fps=5");
    let folder = TempDir::new().unwrap();
    let export = Export::new(&scene, folder.path().join("a.gif")).unwrap();
    let progress = Progress::default();
    export.write(&mut Run::new(export.page, &progress, &AtomicU64::new(0), &|| true)).unwrap();
    assert_close(progress.expected_bytes().unwrap() as f64 / exported(&scene, "a.gif").0.len() as f64, 1.0, 0.15);
}

#[test]
fn the_copies_of_the_scene_in_a_set_of_files_are_as_large_as_foretold() {
    let mut tiles = scene("", "canvas.width=8 canvas.height=8 export.tiles=[8,8] layers.me.kind=image");
    tiles.layers[0].image = random_image(&mut seeded(1));
    let [(with_copies, warnings), (without, no_warnings)] = [true, false].map(|carries_scene| {
        let folder = TempDir::new().unwrap();
        let export =
            Export::new(&with(tiles.clone(), "export.scene", carries_scene), folder.path().join("a.png")).unwrap();
        let files = export.run(&Progress::default()).unwrap().files;
        (files.iter().map(|file| fs::metadata(file).unwrap().len()).sum::<u64>(), export.warnings().to_vec())
    });
    let foretold = warnings[0].split_once("each of 64 files, which takes ").unwrap().1.split_once(" kB").unwrap().0;
    assert_close(1000.0 * number(foretold) / (with_copies - without) as f64, 1.0, 0.1);
    assert!(no_warnings.is_empty());
}
