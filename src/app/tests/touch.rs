//! Tests that operate the window with a finger, at a phone's size.

use egui::{Event, PointerButton, TouchDeviceId, TouchId, TouchPhase, Vec2, vec2};

use super::*;

fn phone(preset: &str) -> Window {
    let mut window = Window::showing(preset, "");
    window.resize(390.0, 700.0);
    window
}

/// Puts a finger down, moves it by `offset` in several frames, and lifts it. The events are those of a browser.
fn swipe(window: &mut Window, from: Pos2, offset: Vec2) {
    let touch = |phase, pos| Event::Touch { device_id: TouchDeviceId(0), id: TouchId(1), phase, pos, force: None };
    let button = |pressed, pos| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let mut frames = vec![vec![button(true, from), touch(TouchPhase::Start, from)]];
    for pos in [0.02, 0.25, 0.5, 1.0, 1.0, 1.0, 1.0].map(|fraction| from + fraction * offset) {
        frames.push(vec![Event::PointerMoved(pos), touch(TouchPhase::Move, pos)]);
    }
    frames.push(vec![button(false, from + offset), Event::PointerGone, touch(TouchPhase::End, from + offset)]);
    for events in frames {
        window.harness.input_mut().events = events;
        window.harness.step();
    }
    window.settle();
}

#[test]
fn a_vertical_swipe_scrolls_wherever_it_starts() {
    for (role, label) in [(Role::Slider, "Scale"), (Role::SpinButton, "Scale value"), (Role::Button, "Noise")] {
        let mut window = phone("marble");
        let before = window.scene();
        let start = window.harness.get_by_role_and_label(role, label).rect();
        swipe(&mut window, start.center(), vec2(12.0, -100.0));
        assert!(window.harness.get_by_role_and_label(role, label).rect().top() < start.top() - 70.0, "{label}");
        assert_eq!(window.scene(), before, "{label}");
    }
}

#[test]
fn a_sideways_swipe_and_a_tap_move_a_slider() {
    let mut window = phone("marble");
    let track = |window: &Window| window.harness.get_by_role_and_label(Role::Slider, "Persistence").rect();
    let first = track(&window);
    swipe(&mut window, first.center(), vec2(first.width(), -20.0));
    assert_eq!((window.scene().noise.persistence, track(&window)), (1.0, first));
    swipe(&mut window, first.left_center() + vec2(1.0, 0.0), Vec2::ZERO);
    assert_eq!(window.scene().noise.persistence, 0.0);
}

#[test]
fn a_typed_number_is_kept_when_a_finger_comes_down_elsewhere() {
    let mut window = phone("marble");
    window.type_into("Persistence value", "0.9");
    let picture = window.harness.get_by_label("The picture").rect();
    swipe(&mut window, picture.center(), vec2(30.0, 0.0));
    assert_eq!(window.scene().noise.persistence, 0.9);
}
