//! Tests of editing and presenting decks, and of solving exercises, through the window.

use noisefield_engine::{
    base::progress::Progress,
    deck::{Deck, Entry, Step},
    export::Export,
    link::Link,
    testing::difference,
};

use super::*;
use crate::app::canvas::live_view::LiveView;

/// Returns the user's deck.
pub(super) fn deck(window: &Window) -> Deck {
    window.harness.state().learn.user_deck.as_ref().unwrap().deck.clone()
}

/// Returns the title of each slide in the user's deck. A lesson's step gives its name, such as `1.2`.
fn titles(window: &Window) -> Vec<String> {
    let title = |entry: Entry| match entry {
        Entry::Slide(slide) => slide.title,
        Entry::Step(step, _) => step.to_string(),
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

/// Opens a window on a deck, which it reads from the file `deck.toml`.
pub(super) fn presenting(text: &str) -> Window {
    let mut window = Window::showing("", "");
    std::fs::write(window.path("deck.toml"), text).unwrap();
    window.drop_file("deck.toml");
    window.wait_to_show("Slide 1 of");
    window.settle();
    window
}

fn type_number(window: &mut Window, label: &str, number: &str) {
    window.type_into(label, number);
    window.press(Modifiers::NONE, Key::Enter);
}

#[test]
fn an_answer_outlasts_a_restart_until_it_is_reset() {
    let start = Start { links: vec![Link::Lesson(Step::parse_first("exercises.1").unwrap())], ..Start::default() };
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), start);
    type_number(&mut window, "Persistence value", "0.68");
    window.press(Modifiers::NONE, Key::PageDown);
    let mut window = window.reopened();
    window.press(Modifiers::NONE, Key::PageUp);
    window.wait_to_show("Matched: 100% alike");
    window.click("Reset");
    let mut window = window.reopened();
    window.wait_to_show("% alike");
    assert!(!window.shows("Matched"));
}

#[test]
fn a_speed_is_scored_over_time_and_its_answer_can_be_handed_in() {
    let mut window = presenting(
        "[[slides]]\ncontrols = ['view.rate']\nscene = { canvas = { width = 99, height = 99 }, view.rate = 0.2 }\n\
         target.view.rate = 0.6",
    );
    window.wait_to_show("% alike");
    assert!(!window.shows("Matched"));
    type_number(&mut window, "Time rate value", "0.6");
    window.wait_to_show("Matched: 100% alike");
    window.click("Hand in");
    window.wait_to_show("Saved");
    window.click("Reset");
    window.drop_file("answer-slide-1-001.png");
    window.wait_to_show("These are the settings of");
    window.wait_to_show("Matched: 100% alike");
}

#[test]
fn a_flow_with_the_targets_settings_shows_the_targets_picture() {
    let mut window = presenting(
        "[[slides]]\ncontrols = ['flow.turns']\npreset = 'welcome'\nscene.flow = { particles = 300, turns = 1 }\n\
         target.flow.turns = 2",
    );
    wait_for(|| {
        window.harness.step();
        (window.harness.state().learn.hand_over()?.scene.view.step > 20.0).then_some(())
    });
    type_number(&mut window, "Turns value", "2");
    window.click("Pause");
    let [target, answer] = wait_for(|| {
        window.harness.step();
        let player = window.harness.state().learn.player.as_ref()?;
        let pixels = |view: &LiveView| {
            let frame = view.frame.as_ref().filter(|frame| frame.info.is_complete && frame.info.is_exact)?;
            let is_current = frame.info.request.scene == player.document.scene;
            is_current.then(|| bytemuck::cast_slice(frame.buffer.as_raw()).to_vec())
        };
        Some([pixels(player.viewer.pinned.as_ref()?)?, pixels(&player.viewer.live)?])
    });
    assert!(difference(&target, &answer).1 <= 1);
}

#[test]
fn a_control_that_two_scenes_share_moves_both_until_it_is_unlinked() {
    let mut window = presenting("[[slides]]\ncontrols = ['noise.lacunarity']\nbeside.noise.seed = 5");
    window.click("Edit");
    let lacunarities = |window: &Window| deck(window).scenes().map(|scene| scene.noise.lacunarity).collect::<Vec<_>>();
    type_number(&mut window, "Lacunarity value", "3");
    assert_eq!(lacunarities(&window), [3.0, 3.0]);
    window.click("Move Lacunarity in both scenes");
    type_number(&mut window, "Lacunarity value", "2.5");
    assert_eq!(lacunarities(&window), [2.5, 3.0]);
}

#[test]
fn persistence_adds_an_octave_to_both_sides_of_a_lesson() {
    let start = Start { links: vec![Link::Lesson(Step::parse_first("9.2").unwrap())], ..Start::default() };
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), start);
    type_number(&mut window, "Octaves value", "1");
    type_number(&mut window, "Persistence value", "0.7");
    let shown = window.harness.state().learn.hand_over().unwrap();
    assert_eq!([shown.scene.noise.octaves, shown.pinned.unwrap().noise.octaves], [2.0, 2.0]);
}

#[test]
fn comments_outlast_editing_a_restart_and_saving() {
    let mut window = presenting(
        "# For week 3.\ntitle = 'Mine'\n[[slides]]\ntitle = 'A' # short\n# Slowly.\n[[slides]]\nlesson = '1.2'",
    );
    window.click("Edit");
    window.click("Move the slide down");
    let mut window = window.reopened();
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(
        std::fs::read_to_string(window.path("deck.toml")).unwrap(),
        "# For week 3.\nversion = 2\ntitle = \"Mine\"\n\n# Slowly.\n[[slides]]\nlesson = \"1.2\"\n\n\
         [[slides]]\ntitle = \"A\" # short\n\n[slides.scene]\n"
    );
}

const EXERCISE: &str = "title = 'Week 3'\n[[slides]]\ncontrols = ['noise.persistence']\ntarget.noise.persistence = 0.8";

#[test]
fn a_wrong_answer_leaves_the_exercise_in_view() {
    let mut window = presenting(EXERCISE);
    let studio_scene = window.scene();
    let other = scene("marble", "canvas.width=16 canvas.height=9");
    Export::new(&other, window.path("wrong.png")).unwrap().run(&Progress::default()).unwrap();
    image::GrayImage::new(4, 4).save(window.path("photo.jpg")).unwrap();
    for name in ["wrong.png", "photo.jpg"] {
        window.drop_file(name);
        window.wait_to_show(name.trim_end_matches(".jpg"));
        assert!(
            window.shows("no answer to this exercise") && window.shows("Hand in") && window.scene() == studio_scene
        );
    }
}

#[test]
fn a_teachers_link_hides_its_targets_and_leaves_the_students_deck_to_add_to() {
    let mut window = Window::showing("wood", "");
    window.press(Modifiers::NONE, Key::A);
    let link = Link::Deck { deck: Deck::from_toml(EXERCISE).unwrap(), slide: 0 }.fragment().unwrap();
    window.paste(&link);
    window.click("Edit");
    assert!(window.shows("its target stays hidden") && !window.shows("Wipe"));
    window.click("Texture");
    window.press(Modifiers::NONE, Key::A);
    assert_eq!(titles(&window), ["Slide 1", "Slide 2"]);

    window.paste(&link);
    let mut window = window.reopened();
    window.click("Edit");
    assert!(window.shows("its target stays hidden"));
    window.click("Lesson");
    window.click(&Deck::blank().title);
    assert_eq!(titles(&window), ["Slide 1", "Slide 2"]);
}

#[test]
fn a_linked_deck_that_is_edited_becomes_the_users_own() {
    let mut window = Window::showing("wood", "");
    window.paste(&Link::Deck { deck: Deck::from_toml(EXERCISE).unwrap(), slide: 0 }.fragment().unwrap());
    window.click("Edit");
    window.click("Duplicate the slide");
    let mut window = window.reopened();
    window.click("Texture");
    window.press(Modifiers::NONE, Key::A);
    window.click("Exercise");
    assert!(titles(&window).len() == 3 && window.shows("Move the controls to where students should start"));
}

#[test]
fn an_exercise_that_takes_the_studios_picture_stays_an_exercise() {
    let mut window = presenting(EXERCISE);
    window.harness.state_mut().document.scene = scene("wood", "noise.persistence=0.3");
    window.click("Edit");
    window.click("Take the studio's picture");
    let slide = deck(&window).slides().next().unwrap().clone();
    assert_eq!(slide.target(), Some(&scene("wood", "noise.persistence=0.3")));
    assert_eq!(slide.scene, scene("wood", "noise.persistence=0.5"));
}

#[test]
fn a_deck_whose_text_ends_in_a_space_is_saved_without_a_question() {
    let mut window = presenting("[[slides]]\ntitle = 'A'");
    for text in ["One ", "Two "] {
        window.click("Edit");
        window.type_into("Text of the slide", text);
        for _ in 0..2 {
            window.click("File");
            window.click("Save");
            assert!(window.harness.state().dialog.is_none());
            window = window.reopened();
        }
        assert!(std::fs::read_to_string(window.path("deck.toml")).unwrap().contains(text.trim()));
    }
}

#[test]
fn the_list_of_lessons_is_wholly_in_sight_if_there_is_room() {
    let mut window = presenting(EXERCISE);
    window.click("Lesson");
    for entry in ["Week 3", "New deck", "11. Worn by water"] {
        assert!(window.harness.get_by_label(entry).rect().bottom() < 620.0, "{entry}");
    }
}

#[test]
fn a_slide_says_when_no_font_has_its_letters() {
    let mut window = Window::showing("", "");
    window.harness.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
    std::fs::write(window.path("deck.toml"), "version = 1\n[[slides]]\ntitle = 'Шум 噪声'\ntext = 'שלום 3'").unwrap();
    window.drop_file("deck.toml");
    // The test's window has no fonts but our own.
    window.wait_to_show("No font here has 6 of this slide's letters, such as U+566A");
    assert!(window.shows("שלום 3"));
}
