//! The current document, and two windows at once.

use super::*;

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
fn undo_leads_back_to_the_earlier_file_and_file_lists_the_recent_ones() {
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
