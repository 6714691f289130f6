//! Tests that operate the window with the keyboard.

use super::*;

fn escape(window: &mut Window) {
    window.press(Modifiers::NONE, Key::Escape);
}

#[test]
fn enter_confirms_a_dialog_except_in_a_number_field() {
    let mut window = Window::showing("", "canvas.width=64 canvas.height=36");
    window.press(Modifiers::COMMAND, Key::E);
    window.type_into("Width value", "32");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("32 × 18 pixels") && !window.path("noisefield-001.png").exists());
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_to_show("Saved ");
}

#[test]
fn escape_closes_the_innermost_thing_first() {
    let mut window = Window::showing("", "");
    window.harness.get_by_label("The picture").click();
    window.press(Modifiers::NONE, Key::F5);
    window.press(Modifiers::COMMAND, Key::E);
    std::fs::write(window.path("noisefield-001.png"), "old").unwrap();
    window.click("Write the file");
    window.click("Size");
    for inner in ["Story, 1080 × 1920", "exists already", "What is the file for?", "Pixel ", "Stop presenting"] {
        assert!(window.shows(inner), "{inner}");
        escape(&mut window);
        assert!(!window.shows(inner), "{inner}");
    }

    window.press(Modifiers::COMMAND, Key::E);
    window.type_into("Width value", "32");
    escape(&mut window);
    assert!(window.shows("1920 × 1080 pixels"));
}

#[test]
fn the_gallery_scrolls_to_the_focus() {
    let mut window = Window::showing("", "");
    window.press(Modifiers::NONE, Key::G);
    let bottom = |window: &Window| window.harness.get_by_label("gully-flight").rect().bottom();
    assert!(bottom(&window) > 640.0);
    // The open scene has a card in Recent, with a menu.
    for _ in 0..=noisefield_engine::scene::Preset::ALL.iter().filter(|preset| preset.is_in_gallery()).count() + 2 {
        window.harness.key_press(Key::Tab);
        window.harness.run_steps(2);
    }
    window.settle();
    assert!(window.harness.get_by_label("gully-flight").is_focused() && bottom(&window) < 640.0);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.scene().terrain, scene("gully-flight", "").terrain);
}

#[test]
fn the_focus_ring_shows_on_the_selected_tab_and_on_the_export_button() {
    let mut window = Window::showing("", "");
    for label in ["Texture", "Export…"] {
        let rect = window.harness.get_by_label(label).rect();
        let has_ring = |window: &Window| {
            window.harness.output().shapes.iter().any(|clipped| match &clipped.shape {
                egui::Shape::Rect(ring) => ring.rect == rect.expand(1.0) && ring.stroke.width >= 2.0,
                _ => false,
            })
        };
        assert!(!has_ring(&window));
        window.harness.get_by_label(label).focus();
        window.settle();
        assert!(has_ring(&window), "{label}");
    }
}
