//! Tests of sharing and opening links, through the window.

use egui::{Event, OutputCommand};
use noisefield_engine::{deck::Step, link::Link};

use super::*;

impl Window {
    pub(super) fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.into()));
        self.settle();
    }

    /// Clicks the Copy button of the open dialog, and returns the text that it copies.
    fn copied(&mut self) -> String {
        self.harness.get_by_label("Copy").click_accesskit();
        let text = wait_for(|| {
            self.harness.step();
            self.harness.output().platform_output.commands.iter().find_map(|command| match command {
                OutputCommand::CopyText(text) => Some(text.clone()),
                _ => None,
            })
        });
        self.settle();
        text
    }
}

#[test]
fn a_link_shows_another_window_the_same_picture_and_undo_leads_back() {
    let mut teacher = Window::showing("silk", "view.step=40 flow.particles=300");
    teacher.click("Share…");
    teacher.type_into("Site", "https://example.org/noise/");
    let link = teacher.copied();
    assert!(link.starts_with("https://example.org/noise/#v1/"));

    let mut student = Window::showing("marble", "");
    student.paste(&link);
    assert!(student.scene().without_playhead() == teacher.scene().without_playhead());
    student.press(Modifiers::COMMAND, Key::Z);
    assert!(student.scene() == scene("marble", ""));

    let mut teacher = teacher.reopened();
    teacher.click("Share…");
    assert!(teacher.copied().starts_with("https://example.org/noise/#v1/"));
}

#[test]
fn a_link_opens_a_lessons_step_and_a_deck_at_its_slide() {
    let mut teacher = Window::showing("marble", "");
    teacher.paste(&Link::Lesson(Step::parse_first("4.3").unwrap()).fragment().unwrap());
    assert!(teacher.shows("Step 3 of 4"));
    teacher.click("Share…");
    assert_eq!(teacher.copied(), "#v1/lesson/4.3/");

    for _ in 0..2 {
        teacher.click("Texture");
        teacher.press(Modifiers::NONE, Key::A);
    }
    teacher.click("Share…");
    let link = teacher.copied();
    let mut student = Window::showing("clouds", "");
    student.paste(&link);
    student.paste(&link);
    assert!(student.shows("Slide 2 of 2") && !student.shows("The deck before"));
    student.paste(&link[..link.len() - 20]);
    assert!(student.shows("this link is damaged"));
}

#[test]
fn an_embed_has_only_the_chosen_sliders_and_they_work_at_phone_width() {
    let mut teacher = Window::showing("marble", "");
    teacher.click("Share…");
    teacher.click("Embed in a page");
    teacher.type_into("Site", "https://example.org/");
    teacher.harness.get_by_role_and_label(Role::CheckBox, "Octaves").click_accesskit();
    teacher.settle();
    let html = teacher.copied();
    let slide = Link::embed_in(html.split('"').nth(5).unwrap()).unwrap();

    let mut page = Harness::builder()
        .with_size([360.0, 480.0])
        .build_eframe(|creation| learn::Embed::new(&creation.egui_ctx, slide));
    page.run_steps(5);
    assert_eq!(page.query_all_by_role(Role::Slider).count(), 2);
    let picture = page.get_by_label("The picture").rect();
    let slider = page.get_by_role_and_label(Role::Slider, "Persistence");
    assert!(picture.width() == 360.0 && slider.rect().top() > picture.bottom() && slider.rect().bottom() < 480.0);
    slider.click();
    page.run_steps(5);
    assert!(
        page.state().player.as_ref().unwrap().document.scene.noise.persistence != teacher.scene().noise.persistence
    );
}
