//! Tests of comparing two scenes, and of the Explore dialog.

use super::*;

#[test]
fn a_comparison_lists_differences_and_can_restore_either_scene() {
    let mut window = Window::showing("", "");
    window.click("Compare");
    window.drag_slider("Persistence", 1.0);
    window.drag_slider("Lacunarity", 1.0);
    let edited = window.scene();
    let [pinned_rect, edited_rect] =
        ["The pinned picture", "The picture"].map(|name| window.harness.get_by_label(name).rect());
    assert!(!pinned_rect.intersects(edited_rect));

    window.click("Lacunarity: 2 → 4");
    assert_eq!(window.scene(), scene("", "noise.persistence=1"));
    window.click("Swap");
    assert!(window.shows("Persistence: 1 → 0.5"));
    window.click("Keep A");
    assert!(window.scene() == scene("", "noise.persistence=1") && !window.shows("Keep A"));
    for _ in 0..3 {
        window.click("Undo");
    }
    assert!(window.scene() == edited && window.shows("Keep A"));
}

#[test]
fn compared_scenes_share_a_playhead_and_export_as_one_picture() {
    let mut window = Window::showing("", "view.rate=1 canvas.width=64 canvas.height=32");
    window.click("Compare");
    window.drag_slider("Time rate", 0.0);
    window.click("Play");
    assert!(window.harness.state().document.pinned_at_current_step().unwrap().view.step > 0.0);
    window.click("Export both…");
    window.click("Write the file");
    window.wait_to_show("Saved");
    window.press(Modifiers::NONE, Key::Escape);
    window.click("Snapshot");
    window.wait_to_show("noisefield-001.png");
    for name in ["comparison-001.png", "noisefield-001.png"] {
        assert_eq!(image::image_dimensions(window.path(name)).unwrap(), (2 * 64 + 3 * 12, 32 + 16 + 2 * 12));
    }
}

#[test]
fn explore_varies_two_keys_and_exports_the_starred_pictures() {
    let mut window = Window::showing("", "");
    window.click("Explore");
    window.click("+ Second");
    window.click("Fractal");
    window.click("Star seed 3, fractal ridged");
    window.click("Enlarge seed 1, fractal fbm");
    window.click("Next");
    window.click("Star");
    window.press(Modifiers::NONE, Key::Escape);
    window.click("2 starred…");
    window.click("Numbered");
    window.click("Write the file");
    window.wait_to_show("Saved 2 files");
    for (name, expected) in [("series-001-0000.png", ["3", "\"ridged\""]), ("series-001-0001.png", ["1", "\"billow\""])]
    {
        assert_eq!(
            ["noise.seed", "noise.fractal"].map(|key| Scene::open(window.path(name)).unwrap().get(key).unwrap()),
            expected
        );
    }

    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("2 starred…"));
    window.click("seed 2, fractal ridged");
    assert_eq!(window.scene(), scene("", "noise.seed=2 noise.fractal=ridged"));
}

#[test]
fn a_restored_pinned_scene_is_saved_to_its_own_file() {
    let mut window = Window::showing("", "");
    for (name, seed) in [("a.toml", 1), ("b.toml", 2)] {
        scene("", &format!("noise.seed={seed}")).save(window.path(name)).unwrap();
        window.drop_file(name);
        window.wait_to_show(name);
        if seed == 1 {
            window.click("Compare");
        }
    }
    window.click("Keep A");
    window.drag_slider("Persistence", 1.0);
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(
        ["a.toml", "b.toml"].map(|name| Scene::open(window.path(name)).unwrap()),
        [window.scene(), scene("", "noise.seed=2")]
    );
}
