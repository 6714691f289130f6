//! Tests that the constants of [`keys`] name the keys that a scene has.

use crate::{
    model::stack::LayerId,
    scene::{Scene, keys},
    testing::scene,
    values::param::{Key, path},
};

/// Checks that a key is spelled as `text`, and that this is the scene's own spelling of it.
#[track_caller]
fn assert_resolves(scene: &Scene, key: &Key, text: &str) {
    assert_eq!(key.to_string(), text);
    assert_eq!(path::numbered(scene, key).as_deref(), Some(text));
    assert_eq!(Key::find(scene, text).as_ref(), Some(key));
}

#[test]
fn the_keys_of_each_table_resolve() {
    for (key, text) in [
        (keys::MODE, "mode"),
        (keys::canvas::WIDTH, "canvas.width"),
        (keys::view::LOOP, "view.loop"),
        (keys::noise::WARP_OCTAVES, "noise.warp_octaves"),
        (keys::color::PALETTE, "color.palette"),
        (keys::flow::INK_FROM, "flow.ink_from"),
        (keys::planet::FACING, "planet.facing"),
        (keys::terrain::SQUARE, "terrain.square"),
        (keys::erosion::GRID, "erosion.grid"),
        (keys::export::MAP, "export.map"),
    ] {
        assert_resolves(&Scene::default(), key, text);
    }
}

#[test]
fn the_keys_of_each_lists_items_resolve() {
    let listed = scene("", "layers.a.kind=noise forces.0.kind=vortex tracks.0.key=noise.warp");
    for (setting, text) in [
        (keys::layers::MASK, "layers.0.mask"),
        (keys::forces::KIND, "forces.0.kind"),
        (keys::tracks::EASE, "tracks.0.ease"),
    ] {
        assert_resolves(&listed, &setting.at(0), text);
        assert_eq!(setting.index_in(text), Some(0));
        assert_eq!(Key::find(&listed, &setting.at(1)), None);
    }
    assert_eq!(keys::layers::MASK.index_in("layers.0.mask_range"), None);
    assert_eq!(keys::layers::KIND.index_in("forces.0.kind"), None);
}

#[test]
fn a_layer_id_gives_the_keys_of_its_own_layer() {
    let layered = scene("", "layers.a.kind=box layers.b.kind=noise");
    let top = layered.top_layer_id();
    assert_resolves(&layered, &top.key(keys::layers::MASK), "layers.1.mask");
    assert_resolves(&layered, &top.noise_key(keys::noise::SEED), "layers.1.noise.seed");
    assert_resolves(&layered, &LayerId::NOISE.noise_key(keys::noise::SEED), "noise.seed");
}
