//! Tests of the generated code in the export dialog and in the lessons.

use noisefield_engine::{
    code::{CodeOptions, Language, listing},
    deck::Step,
    link::Link,
};

use super::*;

#[test]
fn the_code_follows_its_options_and_is_written_to_a_file() {
    let mut window = Window::showing("", "noise.octaves=3");
    window.click("Export…");
    window.click("Code");
    window.wait_to_show("const int OCTAVES = 3;");
    window.click("Python");
    window.click("Draw it too");
    window.wait_to_show("OCTAVES = 3  #");
    window.click("Write the file");
    let python = listing(&window.scene(), &CodeOptions::new(Language::Python, true)).unwrap();
    assert_eq!(std::fs::read_to_string(window.path("noisefield-001.py")).unwrap(), python);
}

#[test]
fn rust_calls_the_builder() {
    let mut window = Window::showing("", "noise.octaves=3");
    window.click("Export…");
    window.click("Code");
    window.click("Rust");
    window.wait_to_show(".octaves(3.0)");
    window.click("Write the file");
    assert!(std::fs::read_to_string(window.path("noisefield-001.rs")).unwrap().contains("Noise::builder()"));
}

#[test]
fn a_lessons_code_follows_its_sliders() {
    let start = Start { links: vec![Link::Lesson(Step::parse("11.1").unwrap()[0])], ..Start::default() };
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), start);
    window.click("Show the code");
    window.wait_to_show("const OCTAVES = 2;");
    window.drag_slider("Octaves", 1.0);
    window.wait_to_show("const OCTAVES = 12;");
    window.click("Next →");
    window.wait_to_show("erosion can't be written as code");
}

#[test]
fn each_step_of_the_lesson_on_motion_shows_a_sketch_that_follows_its_sliders() {
    let mut window = Window::showing("", "");
    window.click("Learn");
    window.click("Lesson");
    window.click("Start with motion");
    window.drag_slider("Step", 1.0);
    for constant in ["STEP = 2;", "OFFSET = 20;", "STEP = 2;", "RADIUS = 1;", "RADIUS = 1;"] {
        assert!(window.shows(constant) && window.shows("function setup()"), "{constant}");
        window.press(Modifiers::NONE, Key::PageDown);
    }
}

#[test]
fn the_dialog_says_what_a_sketch_leaves_out() {
    let mut window = Window::showing("river-stones", "");
    window.click("Export…");
    window.click("Code");
    window.wait_to_show("The code draws this. It leaves out the layers that paint, the layers that steer the flow");
    window.click("p5");
    window.wait_to_show("It is like the scene, and not the same");
    assert!(!window.shows("Draw it too"));
}
