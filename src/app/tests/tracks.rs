//! Tests of animation tracks and the timeline.

use noisefield_engine::{model::stack::LayerId, scene::keys, testing::with_track};

use super::*;
use crate::app::{
    actions::layer_edit::{LayerEdit, Selected},
    document::{Document, origin::Origin},
};

fn stops(window: &Window) -> String {
    window.scene().get("tracks.0.stops").unwrap()
}

#[test]
fn the_wave_sweeps_a_slider_and_stops_it_again() {
    let mut window = Window::showing("", "");
    assert!(!window.shows("Timeline") && !window.shows("Animate Time rate"));
    window.click("Animate Persistence");
    window.click("Sweep back and forth");
    assert!(window.shows("Timeline") && window.scene().view.step > 0.0);
    assert_eq!((stops(&window).as_str(), window.scene().view.period), ("[[0, 0], [240, 1], [480, 0]]", 0));
    assert_eq!(window.scene().posed(3.0 * 480.0 + 240.0).noise.persistence, 1.0);
    window.click("Animate Persistence");
    window.click("Stop animating");
    assert!(!window.shows("Timeline"));
}

#[test]
fn the_wave_puts_an_unused_slider_to_use() {
    let mut window = Window::showing("", "noise.octaves=1 noise.basis=perlin-classic");
    for slider in ["Animate Lacunarity", "Animate Seed"] {
        window.click(slider);
        window.click("Sweep back and forth");
    }
    assert!(window.scene().noise.octaves == 2.0 && window.scene().uses_seed());
}

#[test]
fn a_one_way_move_takes_two_keys() {
    let mut window = Window::showing("", "view.rate=0.5 view.step=6000");
    window.click("Animate Persistence");
    window.click("Set a key here");
    assert_eq!((window.scene().view.step, window.scene().view.time), (0.0, 50.0));
    let lane = window.harness.get_by_label("Lane of Persistence").rect();
    window.click_at(lane.lerp_inside([0.5, 0.1]));
    window.drag_slider("Persistence", 1.0);
    assert_eq!(stops(&window), "[[0, 0.5], [120, 1]]");
    assert!(!window.scene().tracks[0].repeats);
}

#[test]
fn the_timeline_is_resized_by_the_user_and_not_by_a_selection() {
    let tracked = with_track(scene("melting-title", ""), "layers.title.push_by", "[[0, [0, 0]], [240, [9, 9]]]");
    let tracked = with_track(tracked, "color.palette", "[[0, 'dusk'], [240, 'ember']]");
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(tracked));
    window.settle();
    let title = |window: &Window| window.harness.get_by_label("Timeline").rect();
    let first = title(&window);
    for key in ["Key 2 of Push (title)", "Key 1 of Palette"] {
        window.click(key);
        assert!(window.shows("Key at") && title(&window) == first, "{key}");
    }
    let edge = egui::pos2(700.0, first.top() - 8.0);
    window.drag(edge, edge - egui::vec2(0.0, 60.0));
    assert!(title(&window).top() < first.top() - 50.0);
}

#[test]
fn stops_are_set_by_the_slider_and_edited_in_the_timeline() {
    let tracked =
        with_track(scene("", "view.loop=480 view.step=120"), "noise.persistence", "[[0, 0.2], [240, 0.8], [480, 0.2]]");
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(tracked));
    window.drag_slider("Persistence", 1.0);
    assert_eq!(stops(&window), "[[0, 0.2], [120, 1], [240, 0.8], [480, 0.2]]");

    let lane = window.harness.get_by_label("Lane of Persistence").rect();
    let stop =
        |window: &Window, number| window.harness.get_by_label(&format!("Key {number} of Persistence")).rect().center();
    window.drag(stop(&window, 3), lane.lerp_inside([0.75, 0.5]));
    assert_eq!(stops(&window), "[[0, 0.2], [120, 1], [360, 0.8], [480, 0.2]]");
    window.click("Delete the key");

    window.drag(stop(&window, 1), stop(&window, 1));
    window.type_into("Persistence value", "0.4");
    window.press(Modifiers::NONE, Key::Enter);
    window.type_into("Loop seconds", "4");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(stops(&window), "[[0, 0.4], [60, 1], [240, 0.4]]");
}

#[test]
fn a_track_follows_its_layer() {
    let layered = scene("", "layers.0.kind=box layers.1.kind=ellipse layers.b.kind=ramp");
    let mut document = Document::new(with_track(layered, "layers.1.amount", "[[0, 1]]"), Origin::untitled(), false);
    let mut track_key_after = |edit| {
        document.edit_layers(edit).unwrap();
        document.scene.tracks.first().map(|track| track.key.clone())
    };
    track_key_after(LayerEdit::Select(Selected::Layer(LayerId::of_item(1))));
    assert_eq!(track_key_after(LayerEdit::Lower).unwrap(), "layers.0.amount");
    document.set(&keys::layers::NAME.at(0), "disc".to_owned().into()).unwrap();
    assert_eq!(document.scene.tracks[0].key, "layers.disc.amount");
    document.edit_layers(LayerEdit::Delete).unwrap();
    assert!(document.scene.tracks.is_empty());
}

#[test]
fn a_key_gets_an_ease_of_its_own_and_ten_seconds_are_300_frames() {
    let tracked = with_track(scene("", "canvas.width=32 canvas.height=18"), "noise.warp", "[[0, 0], [600, 1]]");
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(tracked));
    window.settle();
    window.click_at(window.harness.get_by_label("Key 1 of Warp").rect().center());
    window.click("Ease to the next key");
    window.click("Ease in");
    assert_eq!(stops(&window), "[[0, 0, \"in\"], [600, 1]]");
    window.click("Export…");
    window.click("Animation");
    window.wait_to_show("300 frames of 32 × 18 pixels: 10.0 seconds.");
}
