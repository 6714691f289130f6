//! Tests of the document's name and file, of switching its mode, and of its undo history.

use noisefield_engine::{scene::Mode, values::media::Outline};

use super::*;
use crate::app::document::{Document, history::MAX_UNDO_BYTES, origin::Origin};

pub(super) fn title(window: &Window) -> String {
    let document = &window.harness.state().document;
    format!("{}{}", document.origin().name, if document.is_saved() { "" } else { "*" })
}

pub(super) fn save_as(window: &mut Window, name: &str) {
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.type_into("Path", window.path(name).to_str().unwrap());
    window.click("Save");
}

#[test]
fn ctrl_s_saves_the_same_file_again_even_after_a_restart() {
    let mut window = Window::showing("marble", "");
    save_as(&mut window, "stone");
    assert_eq!(title(&window), "stone");
    window.click("Roll a seed");
    window = window.reopened();
    assert_eq!(title(&window), "stone*");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(title(&window), "stone");
    assert_eq!(Scene::open(window.path("stone.toml")).unwrap(), window.scene());
}

#[test]
fn undo_returns_to_the_earlier_file_and_the_file_menu_lists_recent_files() {
    let mut window = Window::showing("marble", "");
    save_as(&mut window, "first");
    scene("wood", "").save(window.path("second.toml")).unwrap();
    window.drop_file("second.toml");
    window.wait_to_show("Opened ");
    window.click("Undo");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(title(&window), "first");

    window.click("File");
    window.click("second.toml");
    window.wait_to_show("Opened ");
    assert_eq!((title(&window), window.scene()), ("second".into(), scene("wood", "")));
}

#[test]
fn switching_to_a_flow_squares_a_canvas_that_is_too_tall() {
    let mut document = Document::new(scene("", "canvas.width=64 canvas.height=2048"), Origin::untitled(), false);
    let message = document.set_mode(Mode::Flow).unwrap();
    assert_eq!([document.scene.canvas.width, document.scene.canvas.height], [64, 64]);
    assert!(message.contains("too tall for a flow"), "{message}");
}

#[test]
fn a_changing_noise_stands_still_as_land_and_goes_on_in_the_next_view() {
    let before = scene("welcome", "view.step=600");
    let mut document = Document::new(before.clone(), Origin::untitled(), true);
    assert!(document.set_mode(Mode::Terrain).unwrap().contains("stands still"));
    // Ten seconds at the rate 0.03 have passed since the time 0.4.
    assert!(!document.scene.moves() && (document.scene.view.time - 0.7).abs() < 1e-12);
    document.set_mode(Mode::Flow);
    assert_eq!(document.scene, before);

    let mut looping = Document::new(scene("welcome", "view.loop=120"), Origin::untitled(), true);
    assert!(looping.set_mode(Mode::Terrain).is_none() && looping.scene.moves());
}

#[test]
fn undo_forgets_old_steps_when_their_artwork_outgrows_its_budget() {
    let corners: Vec<_> = (0..200_000).map(|index| format!("{} {}", index % 2, index % 9)).collect();
    let corners = corners.join(" ");
    let outline = |seed: usize| Outline::from_data(&format!("M{seed} 20 {corners}")).unwrap();
    let mut document = Document::new(scene("", "layers.a.kind=path"), Origin::untitled(), false);
    for seed in 0..36 {
        document.scene.layers[0].path = outline(seed);
        document.end_gesture();
    }
    let undo_all = |document: &mut Document| {
        std::iter::from_fn(|| document.can_undo_and_redo()[0].then(|| document.undo())).count()
    };
    // Each outline has 200,000 edges of 16 bytes, and 1 MB of text at most.
    assert!((MAX_UNDO_BYTES / 4_200_000..=MAX_UNDO_BYTES / 3_200_000).contains(&undo_all(&mut document)));

    // Steps that share their artwork cost nearly nothing.
    for seed in 1..=100 {
        document.scene.noise.seed = seed;
        document.end_gesture();
    }
    assert_eq!(undo_all(&mut document), 100);
}
