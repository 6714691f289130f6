use std::collections::HashSet;

use super::*;
use crate::{
    deck::{DRAWN_LESSONS, Step},
    link::Link,
    testing::assert_close,
};

fn at_lesson(number: usize) -> Window {
    let start = Start { links: vec![Link::Lesson(Step::near(number - 1, 0))], ..at_rest_on(scene("wood", "")) };
    Window::open_in(Arc::new(TempDir::new().unwrap()), start)
}

/// All the text of the page, with its live numbers.
fn page(window: &Window) -> String {
    window.harness.query_all_by_role(Role::Label).filter_map(|label| label.value()).collect()
}

#[test]
fn a_clicker_walks_every_step_and_each_answers_to_the_hand() {
    let mut window = at_lesson(1);
    let mut pages = HashSet::new();
    for place in (0..4 * DRAWN_LESSONS).map(|number| [number / 4, number % 4]) {
        assert_eq!(window.harness.state().store.state.lesson.unwrap_or(place), place);
        let before = page(&window);
        assert!(before.contains("Try: ") && pages.insert(before.clone()));
        let last_slider = window.harness.query_all_by_role(Role::Slider).next_back().map(|slider| slider.rect());
        match last_slider {
            Some(track) if place[0] != 2 => {
                window.drag(track.center(), track.lerp_inside([0.9 - 0.2 * place[1] as f32, 0.5]));
            }
            _ => {
                let figure = window.harness.query_all_by_role(Role::Image).next().unwrap().rect();
                window.drag(figure.center(), figure.lerp_inside([0.3 + 0.1 * place[1] as f32, 0.4]));
            }
        }
        assert_ne!(page(&window), before, "{place:?}");
        window.press(Modifiers::NONE, Key::PageDown);
    }
    window.press(Modifiers::NONE, Key::PageUp);
    assert_eq!(window.harness.state().store.state.lesson, Some([6, 3]));
    assert_eq!(window.scene(), scene("wood", ""));
}

#[test]
fn a_lesson_hands_over_its_scene_and_undo_brings_the_users_own_back() {
    let mut window = at_lesson(6);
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
    assert!(window.shows("Persistence") && !window.shows("Shaping") && !window.shows("Export…"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("Shaping"));
}

#[test]
fn reset_brings_a_step_back() {
    let mut window = at_lesson(1);
    window.settle();
    let first = page(&window);
    window.drag_slider("Seed", 0.9);
    assert_ne!(page(&window), first);
    window.click("Reset");
    assert_eq!(page(&window), first);
}

#[test]
fn the_studio_gets_the_speckle_and_the_creases_that_the_lessons_show() {
    let handed_over = |lesson| {
        let mut window = at_lesson(lesson);
        window.settle();
        window.click("Open in the studio");
        (window.scene().render_values().unwrap(), window.scene().canvas.width)
    };
    // The lesson's own sample: hash(26) = 231, in a square of its own.
    let (speckle, width) = handed_over(1);
    let row = &speckle[speckle.len() / width / 2 * width..];
    row[26 * width / 64 + 1..27 * width / 64 - 1]
        .iter()
        .for_each(|&value| assert_close(value, 231.0 / 127.5 - 1.0, 1e-3));

    // With a linear fade, the slope jumps at the edge of a cell.
    let (surface, width) = handed_over(3);
    let bend =
        |x: usize| surface.chunks(width).map(|row| (row[x - 2] - row[x - 1] - row[x] + row[x + 1]).abs()).sum::<f32>();
    assert!(bend(width / 4) > 10.0 * bend(width / 8));
}
