//! Tests of the window's words: labels in place of keys, errors as plain sentences, and what people type.

use egui_kittest::kittest::{NodeT, by};
use noisefield_engine::{testing::with_track, values::param::path};

use super::*;

/// Fails if the label or the text of anything in the window holds the path of a key.
#[track_caller]
fn assert_shows_no_key(window: &Window) {
    let scene = window.scene();
    let tables = ["layers.", "forces.", "tracks."].map(String::from);
    let paths: Vec<_> = path::keys(&scene).into_iter().filter(|key| key.contains('.')).chain(tables).collect();
    for node in window.harness.query_all(by().predicate(|node| node.role() != Role::TextRun)) {
        let text = [node.accesskit_node().label(), node.value()].into_iter().flatten().collect::<String>() + " ";
        let is_path = |path: &&String| {
            text.contains(*path) && !text.contains(&format!("{path} ")[..])
                || !path.ends_with('.') && text.contains(*path)
        };
        assert_eq!(paths.iter().find(is_path), None, "{text}");
    }
}

#[test]
fn the_timeline_a_comparison_explore_and_the_editor_show_no_key() {
    let tracked = with_track(scene("melting-title", ""), "layers.title.push_by", "[[0, [0, 0]], [240, [9, 9]]]");
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(tracked));
    for label in ["Compare", "Layers", "Add", "Box", "Roll a seed"] {
        window.click(label);
    }
    assert!(window.shows("Push (title)") && window.shows("Layer box: added") && window.shows("Seed: 1 →"));
    assert_shows_no_key(&window);
    window.click("Explore");
    window.click("Vary Seed");
    assert!(window.shows("Octaves (drips)"));
    assert_shows_no_key(&window);
    for key in [Key::Escape, Key::Escape, Key::A] {
        window.press(Modifiers::NONE, key);
    }
    assert!(window.shows("Title of the slide"));
    assert_shows_no_key(&window);
}

#[test]
fn an_error_is_a_sentence_with_a_way_out_that_covers_no_control() {
    let mut window = Window::showing("", "layers.snow.kind=box layers.rock.kind=box");
    window.click("Layers");
    window.click("Layer rock");
    for (name, sentence) in [
        ("snow", "Another layer is already called snow. Choose another name."),
        ("slope", "\"slope\" already has a meaning here. Choose another name, such as \"my slope\"."),
        ("a/b", "Name must be a name of up to 40 letters, digits, spaces, - and _."),
    ] {
        window.type_into("Name", name);
        window.press(Modifiers::NONE, Key::Enter);
        let message = window.harness.get_by_label(sentence).rect();
        assert!(window.harness.query_all_by_label("Name").all(|field| !field.rect().intersects(message)));
        assert_shows_no_key(&window);
    }
}

#[test]
fn a_number_may_have_a_decimal_comma() {
    let mut window = Window::showing("", "");
    window.type_into("Persistence value", "0,7");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.scene().noise.persistence, 0.7);
}

#[test]
fn a_name_with_a_dot_or_a_fraction_gives_a_sensible_file() {
    let mut window = Window::showing("", "canvas.width=32 canvas.height=18");
    window.click("Export…");
    for (name, format, file) in [("poster v1.2", "JPEG", "poster v1.2.jpg"), ("week 3/4", "PNG", "week 3-4.png")] {
        window.type_into("Path", name);
        window.click(format);
        window.click("Write the file");
        window.wait_to_show(&format!("Saved {}", window.path(file).display()));
        assert!(window.path(file).exists());
    }
    window.click("WebP");
    assert!(!window.shows("Saved "));
}
