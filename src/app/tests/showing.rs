//! Tests of the picture alone, the second window, and slides that morph and play by themselves.

use noisefield_engine::{
    deck::{Deck, Step, showcase},
    link::Link,
};

use super::*;
use crate::app::{canvas::second_window::SecondWindow, learn::Player};

/// Two slides that differ in a number, and a third in another mode. The harness takes 20 steps a second.
const SLIDES: &str = "transition = 4\n\
    [[slides]]\nscene = { noise.persistence = 0.2, view.rate = 0.1 }\n\
    [[slides]]\nscene = { noise.persistence = 0.8, view.rate = 0.1 }\n\
    [[slides]]\nscene = { mode = 'planet' }\n";

fn show(deck: &str) -> Window {
    let start = Start { links: vec![Link::Show(Deck::from_toml(deck).unwrap())], ..Start::default() };
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), start);
    window.wait_for_slide();
    window
}

impl Window {
    fn player(&self) -> &Player {
        self.harness.state().learn.player.as_ref().unwrap()
    }

    /// Waits until the slide in view has a picture of its own.
    fn wait_for_slide(&mut self) {
        wait_for(|| {
            self.harness.step();
            let Player { viewer, document, .. } = self.player();
            (viewer.live.request_in_view()?.replays == document.replay_count).then_some(())
        });
    }

    /// Presses a key, and runs only the frames that deliver it.
    fn tap(&mut self, key: Key) {
        self.harness.key_press(key);
        self.harness.step();
    }

    fn picture_rect(&self) -> egui::Rect {
        self.harness.get_all_by_label("The picture").next_back().unwrap().rect()
    }
}

#[test]
fn f_leaves_only_the_picture_and_the_pointer_brings_the_sliders() {
    let mut window = Window::showing("marble", "");
    let screen = window.harness.ctx.content_rect();
    window.press(Modifiers::NONE, Key::F);
    assert!(window.picture_rect().expand(1.0).contains_rect(screen));
    assert!(!window.shows("Gallery") && !window.shows("Persistence"));
    assert_eq!(window.harness.output().platform_output.cursor_icon, egui::CursorIcon::None);

    window.drag_slider_after_moving("Persistence");
    assert_eq!(window.scene().noise.persistence, 1.0);
    window.harness.hover_at(screen.center());
    window.harness.run_steps(60);
    assert!(!window.shows("Persistence"));

    let seed = window.scene().noise.seed;
    window.press(Modifiers::NONE, Key::R);
    assert_ne!(window.scene().noise.seed, seed);
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("Gallery"));
}

impl Window {
    fn drag_slider_after_moving(&mut self, label: &str) {
        for x in [500.0, 520.0, 540.0] {
            self.harness.hover_at(Pos2::new(x, 400.0));
        }
        self.settle();
        self.drag_slider(label, 1.0);
    }
}

#[test]
fn a_tall_picture_is_not_cropped_to_fill_a_wide_screen() {
    let mut window = Window::showing("flame", "");
    window.press(Modifiers::NONE, Key::F);
    assert!((window.picture_rect().height() - window.harness.ctx.content_rect().height()).abs() < 2.0);
}

#[test]
fn a_slide_without_words_or_controls_has_no_panel() {
    let mut window = show("[[slides]]\n[[slides]]\ntitle = 'Words'");
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("Next →") && window.picture_rect().width() > 900.0);
    window.press(Modifiers::NONE, Key::F5);
    assert!(!window.shows("Next →"));
    window.press(Modifiers::NONE, Key::ArrowRight);
    assert!(window.shows("Next →") && window.shows("Words"));
}

#[test]
fn keys_glide_on_the_same_clock_and_a_new_choice_starts_from_what_is_on_screen() {
    let mut window = show(SLIDES);
    let persistence = |window: &Window| window.player().document.scene.noise.persistence;
    let (replays, step) = (window.player().document.replay_count, window.player().document.scene.view.step);
    window.tap(Key::Num2);
    window.harness.run_steps(38);
    let midway = persistence(&window);
    assert!((0.45..0.55).contains(&midway), "{midway}");
    window.tap(Key::Num1);
    assert!((persistence(&window) - midway).abs() < 0.03);
    window.harness.run_steps(85);
    assert_eq!(persistence(&window), 0.2);
    assert!(
        window.player().document.replay_count == replays && window.player().document.scene.view.step > step + 300.0
    );
}

#[test]
fn a_slider_takes_its_key_out_of_a_glide() {
    let mut window = show(SLIDES);
    window.tap(Key::Num2);
    window.drag_slider_after_moving("Persistence");
    window.harness.run_steps(85);
    assert_eq!(window.player().document.scene.noise.persistence, 1.0);
}

#[test]
fn other_slides_cross_fade_and_an_interrupted_fade_keeps_all_its_pictures() {
    let mut window = show(SLIDES);
    let pictures = |window: &Window| window.harness.get_all_by_label("The picture").count();
    window.tap(Key::Num3);
    window.wait_for_slide();
    window.harness.run_steps(30);
    assert_eq!(pictures(&window), 2);
    window.tap(Key::Num1);
    assert_eq!(pictures(&window), 3);
    window.wait_for_slide();
    window.harness.run_steps(85);
    assert_eq!(pictures(&window), 1);
    assert_eq!(window.player().document.scene.noise.persistence, 0.2);
}

#[test]
fn a_deck_with_a_stay_repeats_until_it_is_paused() {
    let mut window = show("stay = 1\n[[slides]]\nscene.noise.seed = 1\n[[slides]]\nscene.noise.seed = 2");
    let seeds = |window: &mut Window| {
        let mut seeds: Vec<_> =
            (0..70).map(|_| (window.harness.step(), window.player().slide.scene.noise.seed).1).collect();
        seeds.dedup();
        seeds
    };
    assert!(matches!(seeds(&mut window).len(), 4 | 5));
    window.tap(Key::Space);
    assert_eq!(seeds(&mut window).len(), 1);
}

#[test]
fn the_gallery_opens_the_showcase_and_a_deck_is_exported_as_a_film() {
    let mut window = Window::showing("", "");
    window.click("Gallery");
    window.wait_to_show("showcase");
    window.click("showcase");
    assert_eq!(&decks::deck(&window), showcase());

    let mut window = show("stay = 0.5\n[[slides]]\nscene.canvas = { width = 32, height = 18 }\n[[slides]]");
    window.press(Modifiers::COMMAND, Key::E);
    window.click("GIF");
    window.wait_to_show("30 frames of 32 × 18 pixels: 1.0 seconds.");
    window.click("Write the file");
    wait_for(|| window.path("slides-001.gif").exists().then_some(()));
}

#[test]
fn the_second_window_gives_the_picture_its_shape_and_the_digits_to_a_deck() {
    let mut window = show(SLIDES);
    window.press(Modifiers::NONE, Key::Escape);
    window.press(Modifiers::SHIFT, Key::F);
    assert!(SecondWindow::of(&window.harness.ctx).is_open() && window.shows("Gallery"));
    window.tap(Key::Num2);
    assert_eq!(window.player().slide.scene.noise.persistence, 0.8);
    window.press(Modifiers::SHIFT, Key::F);
    window.tap(Key::Num2);
    assert!(!window.harness.state().is_learning);
}

#[test]
fn the_saved_index_11_still_opens_the_exercises_and_lesson_12_is_restored_too() {
    assert_eq!(Step::from_saved([11, 2]).to_string(), "exercises.3");
    assert!(Step::all().all(|step| Step::from_saved(step.to_saved()) == step));
    for (name, title) in [("exercises", "Hand in"), ("12.4", "A circle with a seam")] {
        let start = Start { links: vec![Link::Lesson(Step::parse_first(name).unwrap())], ..Start::default() };
        let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), start);
        window.settle();
        assert_eq!(window.harness.state().store.state.lesson, Some(if name == "12.4" { [12, 3] } else { [11, 0] }));
        let mut window = window.reopened();
        window.wait_to_show(title);
    }
}

#[test]
fn one_click_makes_a_new_slide_all_picture() {
    let mut window = Window::showing("wood", "");
    window.press(Modifiers::NONE, Key::A);
    window.click("Keep only the picture");
    let deck = decks::deck(&window);
    assert!(deck.slides().all(|slide| slide.is_bare() && slide.scene == scene("wood", "")));
}
