//! Tests of editing and presenting decks, and of solving exercises, through the window.

use noisefield_engine::{
    deck::{Deck, Entry, Step},
    link::Link,
};

use super::*;

/// Returns the user's deck.
fn deck(window: &Window) -> Deck {
    window.harness.state().learn.user_deck.as_ref().unwrap().deck.clone()
}

/// Returns the title of each slide in the user's deck. A lesson's step gives its name, such as `1.2`.
fn titles(window: &Window) -> Vec<String> {
    let title = |entry: Entry| match entry {
        Entry::Slide(slide) => slide.title,
        Entry::Step(step) => step.to_string(),
    };
    deck(window).entries.into_iter().map(title).collect()
}

#[test]
fn slides_are_added_reordered_restored_after_a_restart_and_saved() {
    let mut window = Window::showing("wood", "");
    window.press(Modifiers::NONE, Key::A);
    window.type_into("Title of the slide", "Wood");
    window.click("+ A lesson's step");
    window.click("1.2  Blend between random values");
    window.click("Move the slide up");
    assert_eq!(titles(&window), ["1.2", "Wood"]);
    window.click("Delete the slide");
    window.click("Undo");

    let mut window = window.reopened();
    window.settle();
    assert!(titles(&window) == ["1.2", "Wood"] && window.shows("Blend between random values"));
    window.press(Modifiers::COMMAND, Key::S);
    window.press(Modifiers::NONE, Key::Enter);
    let saved = Deck::find_in(&window.path("deck-001.toml")).unwrap().unwrap();
    assert_eq!((&saved, &saved.slides().next().unwrap().scene), (&deck(&window), &scene("wood", "")));
    assert_eq!(std::fs::read_dir(window.path("data/decks")).unwrap().count(), 0);
}

#[test]
fn a_dropped_deck_is_presented_and_a_bad_one_changes_nothing() {
    let mut window = Window::showing("", "");
    let text = "[[slides]]\ntitle = 'Ours'\nformula = 'p = {noise.persistence}'\ncontrols = ['noise.persistence']\n[[slides]]\nlesson = '9.1'";
    std::fs::write(window.path("good.toml"), text).unwrap();
    std::fs::write(window.path("bad.toml"), text.replace("9.1", "99")).unwrap();
    window.drop_file("good.toml");
    window.wait_to_show("p = 0.50");
    window.drag_slider("Persistence", 1.0);
    window.wait_to_show("p = 1");
    window.click("Reset");
    window.wait_to_show("p = 0.50");
    window.drop_file("bad.toml");
    window.wait_to_show("slide 2: line 6");
    window.press(Modifiers::NONE, Key::PageDown);
    assert!(window.shows("Fold it, and it billows") && window.scene() == Scene::default());
}

#[test]
fn an_exercise_is_matched_handed_in_and_marked() {
    let start = Start { links: vec![Link::Lesson(Step::parse("exercises.1").unwrap()[0])], ..Start::default() };
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), start);
    window.wait_to_show("% alike");
    assert!(!window.shows("Matched") && !window.shows("0.68"));
    window.type_into("Persistence value", "0.68");
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_to_show("Matched: 100% alike");
    window.click("Hand in");
    window.wait_to_show("Saved");

    window.click("Reset");
    window.drop_file("answer-exercise-1-001.png");
    window.wait_to_show("Matched: 100% alike");
    window.click("Open in the studio");
    assert!(window.harness.state().document.pinned.is_none());
}
