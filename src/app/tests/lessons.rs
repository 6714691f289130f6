//! Tests of the built-in lessons, through the window.

use std::collections::HashSet;

use noisefield_engine::{deck::Step, link::Link, sampling::values_of, testing::assert_close};

use super::*;

/// Opens a window at the first step of a lesson. `number` counts from 1.
fn open_lesson(number: usize) -> Window {
    let start = Start { links: vec![Link::Lesson(Step::nearest(number - 1, 0))], ..at_rest_on(scene("wood", "")) };
    Window::open_in(Arc::new(TempDir::new().unwrap()), start)
}

/// Returns all the text in the window's labels, including the live numbers.
fn page_text(window: &Window) -> String {
    window.harness.query_all_by_role(Role::Label).filter_map(|label| label.value()).collect()
}

#[test]
fn page_down_visits_every_drawn_step_and_each_responds_to_a_drag() {
    let mut window = open_lesson(1);
    let mut pages = HashSet::new();
    for position in (0..4 * 7).map(|number| [number / 4, number % 4]) {
        assert_eq!(window.harness.state().store.state.lesson.unwrap_or(position), position);
        let before = page_text(&window);
        assert!(before.contains("Try: ") && pages.insert(before.clone()));
        let last_slider = window.harness.query_all_by_role(Role::Slider).next_back().map(|slider| slider.rect());
        match last_slider {
            Some(track) if position[0] != 2 => {
                window.drag(track.center(), track.lerp_inside([0.9 - 0.2 * position[1] as f32, 0.5]));
            }
            _ => {
                let figure = window.harness.query_all_by_role(Role::Image).next().unwrap().rect();
                window.drag(figure.center(), figure.lerp_inside([0.3 + 0.1 * position[1] as f32, 0.4]));
            }
        }
        assert_ne!(page_text(&window), before, "{position:?}");
        window.press(Modifiers::NONE, Key::PageDown);
    }
    window.press(Modifiers::NONE, Key::PageUp);
    assert_eq!(window.harness.state().store.state.lesson, Some([6, 3]));
    assert_eq!(window.scene(), scene("wood", ""));
}

#[test]
fn a_lesson_hands_over_its_scene_and_undo_restores_the_users_scene() {
    let mut window = open_lesson(6);
    window.press(Modifiers::NONE, Key::ArrowRight);
    assert!(window.shows("Step 2 of 4"));
    window.click("Open in the studio");
    assert_eq!(window.scene().get("mode").unwrap(), "\"planet\"");
    window.click("Undo");
    assert_eq!(window.scene(), scene("wood", ""));
}

#[test]
fn presenting_leaves_only_the_main_controls() {
    let mut window = Window::showing("", "");
    window.press(Modifiers::NONE, Key::F5);
    assert!(window.shows("Persistence") && !window.shows("Motion") && !window.shows("Export…"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("Motion"));
}

#[test]
fn reset_restores_a_step() {
    let mut window = open_lesson(1);
    window.settle();
    let first = page_text(&window);
    window.drag_slider("Seed", 0.9);
    assert_ne!(page_text(&window), first);
    window.click("Reset");
    assert_eq!(page_text(&window), first);
}

#[test]
fn the_studio_gets_the_speckle_and_the_creases_that_the_lessons_show() {
    let values_in_studio = |lesson| {
        let mut window = open_lesson(lesson);
        window.settle();
        window.click("Open in the studio");
        (values_of(&window.scene()).unwrap(), window.scene().canvas.width)
    };
    // The lesson's probe starts on the sample with hash(26) = 231, which must fill one square of the picture.
    let (speckle, width) = values_in_studio(1);
    let row = &speckle[speckle.len() / width / 2 * width..];
    for &value in &row[26 * width / 64 + 1..27 * width / 64 - 1] {
        assert_close(value, 231.0 / 127.5 - 1.0, 1e-3);
    }

    // With a linear fade, the slope jumps at the edge of a cell.
    let (surface, width) = values_in_studio(3);
    let bend =
        |x: usize| surface.chunks(width).map(|row| (row[x - 2] - row[x - 1] - row[x] + row[x + 1]).abs()).sum::<f32>();
    assert!(bend(width / 4) > 10.0 * bend(width / 8));
}
