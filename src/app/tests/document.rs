//! Tests of the document's name and file, of switching its mode, and of two windows that are open at once.

use noisefield_engine::scene::Mode;

use super::*;
use crate::app::document::{Document, origin::Origin};

fn title(window: &Window) -> String {
    let document = &window.harness.state().document;
    format!("{}{}", document.origin().name, if document.is_saved() { "" } else { "*" })
}

fn save_as(window: &mut Window, name: &str) {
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
fn two_windows_lose_none_of_each_others_scenes() {
    for first_closes_first in [true, false] {
        let mut first = Window::showing("marble", "");
        let home = first.home.clone();
        let mut second = Window::open_in(home.clone(), at_rest_on(scene("wood", "")));
        let mut scenes = Vec::new();
        for (window, name) in [(&mut first, "one"), (&mut second, "two")] {
            save_as(window, name);
            scenes.push(window.scene());
            window.click("Roll a seed");
            scenes.push(window.scene());
        }
        drop(if first_closes_first { vec![first, second] } else { vec![second, first] });

        let mut next = Window::open_in(home, Start::default());
        assert!(next.shows("It is in the gallery"));
        let mut found: Vec<_> = next.harness.state_mut().store.saved_scenes().iter().flat_map(Scene::open).collect();
        found.push(next.scene());
        assert!(scenes.iter().all(|scene| found.contains(scene)) && found.len() == 4);
    }
}

#[test]
fn switching_a_square_terrain_to_a_tall_texture_lowers_the_erosion_grid() {
    let terrain = scene("", "mode=terrain terrain.square=true erosion.amount=0.5 canvas.width=64 canvas.height=2048");
    terrain.check().unwrap();
    let mut document = Document::new(terrain.clone(), Origin::untitled(), false);
    let message = document.set_mode(Mode::Texture).unwrap();
    assert!(document.scene.erosion.grid < terrain.erosion.grid);
    assert_eq!(document.scene.canvas, terrain.canvas);
    assert!(message.contains("erosion grid") && !message.contains("flow"), "{message}");
    document.scene.check().unwrap();
}

#[test]
fn switching_to_a_flow_squares_a_canvas_that_is_too_tall() {
    let mut document = Document::new(scene("", "canvas.width=64 canvas.height=2048"), Origin::untitled(), false);
    let message = document.set_mode(Mode::Flow).unwrap();
    assert_eq!([document.scene.canvas.width, document.scene.canvas.height], [64, 64]);
    assert!(message.contains("too tall for a flow"), "{message}");
}
