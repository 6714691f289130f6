//! Tests of animation tracks and the timeline.

use noisefield_engine::{model::stack::LayerId, scene::keys, testing::with_track};

use super::*;
use crate::app::{
    actions::layer_edit::LayerEdit,
    document::{Document, origin::Origin},
};

fn stops(window: &Window) -> String {
    window.scene().get("tracks.0.stops").unwrap()
}

#[test]
fn one_click_animates_a_slider_and_another_removes_the_track() {
    let mut window = Window::showing("", "");
    assert!(!window.shows("Timeline"));
    window.click("Animate noise.persistence");
    assert!(window.shows("Timeline") && window.scene().view.step > 0.0);
    assert_eq!((stops(&window).as_str(), window.scene().view.period), ("[[0, 0], [240, 1], [480, 0]]", 0));
    assert_eq!(window.scene().posed(3.0 * 480.0 + 240.0).noise.persistence, 1.0);
    window.click("Animate noise.persistence");
    assert!(!window.shows("Timeline"));
    window.click("Animate view.rate");
    assert!(window.shows("view.rate can't be animated") && window.scene().tracks.is_empty());
}

#[test]
fn stops_are_set_by_the_slider_and_edited_in_the_timeline() {
    let tracked =
        with_track(scene("", "view.loop=480 view.step=120"), "noise.persistence", "[[0, 0.2], [240, 0.8], [480, 0.2]]");
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(tracked));
    window.drag_slider("Persistence", 1.0);
    assert_eq!(stops(&window), "[[0, 0.2], [120, 1], [240, 0.8], [480, 0.2]]");

    let lane = window.harness.get_by_label("Lane of noise.persistence").rect();
    let stop = |window: &Window, number| {
        window.harness.get_by_label(&format!("Stop {number} of noise.persistence")).rect().center()
    };
    window.drag(stop(&window, 3), lane.lerp_inside([0.75, 0.5]));
    assert_eq!(stops(&window), "[[0, 0.2], [120, 1], [360, 0.8], [480, 0.2]]");
    window.click("Delete the stop");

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
    track_key_after(LayerEdit::Select(LayerId::of_item(1)));
    assert_eq!(track_key_after(LayerEdit::Lower).unwrap(), "layers.0.amount");
    document.set(&keys::layers::NAME.at(0), "disc".to_owned().into()).unwrap();
    assert_eq!(document.scene.tracks[0].key, "layers.disc.amount");
    document.edit_layers(LayerEdit::Delete).unwrap();
    assert!(document.scene.tracks.is_empty());
}
