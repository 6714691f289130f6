//! Tests of the search, which finds controls, commands, presets and lessons.

use noisefield_engine::{
    scene::keys,
    testing::case_step,
    values::param::{Key as SceneKey, path},
};

use super::*;
use crate::app::{actions::action::Action, dialogs::has_control};

/// Searches for some words, and chooses the first result.
fn find(window: &mut Window, words: &str) {
    window.press(Modifiers::COMMAND, Key::K);
    window.harness.event(egui::Event::Text(words.into()));
    window.settle();
    window.press(Modifiers::NONE, Key::Enter);
}

fn has_focus(window: &Window, label: &str) -> bool {
    window.harness.query_all_by_label(label).any(|control| control.is_focused())
}

#[test]
fn a_control_is_found_by_its_name_or_by_its_description() {
    let mut window = Window::showing("silk", "");
    find(&mut window, "taper");
    assert!(has_focus(&window, "Taper") && window.harness.get_by_label("Taper value").rect().bottom() < 600.0);
    find(&mut window, "stirred paint");
    assert!(has_focus(&window, "Warp"));
    find(&mut window, "polar ice");
    assert!(has_focus(&window, "Ice caps") && window.scene().get("mode").unwrap() == "\"planet\"");
    find(&mut window, "bleed");
    assert!(has_focus(&window, "Bleed, mm") && window.shows("Write the file"));
}

#[test]
fn a_control_of_a_layer_and_one_without_effect_are_found_too() {
    let mut window = Window::showing("island", "");
    find(&mut window, "soft coast");
    assert!(has_focus(&window, "Soft edge") && window.shows("Move the layer"));
    find(&mut window, "line width");
    assert!(has_focus(&window, "Line width") && window.shows("Line width has no effect"));
    window.type_into("Contours value", "8");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("Line width") && !window.shows("has no effect"));
}

#[test]
fn a_command_a_preset_and_a_lesson_are_found() {
    let mut window = Window::showing("", "");
    find(&mut window, "hot wax");
    assert_eq!(window.scene().layers, scene("melting-title", "").layers);
    find(&mut window, "gallery");
    assert!(window.shows("Textures"));
    window.press(Modifiers::NONE, Key::Escape);
    find(&mut window, "follow the rain");
    assert!(window.shows("Step 3 of 6") && window.shows("Follow the rain"));
    find(&mut window, "no such thing at all xyz");
    assert!(window.shows("Nothing has all of these words"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.shows("Nothing has all of these words"));
    find(&mut window, "showcase");
    assert_eq!(&decks::deck(&window), noisefield_engine::deck::showcase());
}

#[test]
fn the_arrow_keys_choose_among_the_results() {
    let mut window = Window::showing("", "");
    window.press(Modifiers::COMMAND, Key::K);
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.scene().get("mode").unwrap(), "\"flow\"");
}

#[test]
fn every_key_of_the_sidebar_is_within_reach() {
    let first = scene("poster", "erosion.grid=65 layers.grain.kind=noise");
    let (mut window, _) = Window::with_manual_jobs(first.clone());
    let numbered =
        path::keys(&first).into_iter().filter_map(|key| SceneKey::find(&first, &path::numbered(&first, &key)?));
    let offered: Vec<_> = numbered.filter(|key| has_control(&first, key) && !key.starts_with("export.")).collect();
    assert!(offered.len() > 150);
    let mut unreached = Vec::new();
    for key in offered.iter().step_by(case_step()).filter(|key| **key != *keys::flow::WEIGHTS) {
        let ctx = window.harness.ctx.clone();
        ctx.memory_mut(egui::Memory::stop_text_input);
        window.harness.state_mut().document.scene = first.clone();
        window.harness.state_mut().apply(&ctx, [Action::GoToControl(key.clone())]);
        window.settle();
        let focused = ctx.memory(egui::Memory::focused).and_then(|id| ctx.read_response(id));
        if !focused.is_some_and(|control| control.interact_rect.is_positive()) {
            unreached.push(key.to_string());
        }
    }
    assert_eq!(unreached, [""; 0]);
}

#[test]
fn a_double_click_on_a_title_lets_the_user_type_in_it() {
    let mut window = Window::showing("", "layers.title.kind=text layers.title.text=I layers.title.blend=paint");
    window.settle();
    let middle = window.harness.get_by_label("The picture").rect().center();
    window.harness.hover_at(middle);
    for pressed in [true, false, true, false] {
        let button = egui::PointerButton::Primary;
        window.harness.event(egui::Event::PointerButton { pos: middle, button, pressed, modifiers: Modifiers::NONE });
    }
    window.settle();
    window.harness.event(egui::Event::Text("t".into()));
    window.settle();
    assert_eq!(window.scene().layers[0].text, "It");
}
