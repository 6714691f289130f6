//! The Learn view: six lessons, each with a scene of its own, so the user's work is never touched.

mod fades;
mod figure;
mod flow;
mod lesson;
mod octaves;
mod one_sample;
mod randomness;
mod sphere;

use egui::{Align, Button, CentralPanel, Frame, Key, Layout, Modifiers, Panel, RichText, ScrollArea, Ui};

use super::{
    action::Action,
    theme,
    widgets::{primary_button, segments},
};
use crate::{jobs::Jobs, scene::Scene};
use figure::Figure;
use lesson::{Lesson, Step};

pub struct Learn {
    lessons: [Box<dyn Lesson>; 6],
    lesson: usize,
    step: usize,
}

impl Learn {
    /// Opens at a lesson and a step, or the nearest that exist.
    pub fn new([lesson, step]: [usize; 2]) -> Self {
        let lessons: [Box<dyn Lesson>; 6] = [
            Box::new(randomness::Randomness::default()),
            Box::new(one_sample::OneSample::default()),
            Box::new(fades::Fades::default()),
            Box::new(octaves::Octaves::default()),
            Box::new(flow::NoiseToFlow::default()),
            Box::new(sphere::Sphere::default()),
        ];
        let lesson = lesson.min(lessons.len() - 1);
        Self { step: step.min(lessons[lesson].steps().len() - 1), lessons, lesson }
    }

    pub fn place(&self) -> [usize; 2] {
        [self.lesson, self.step]
    }

    pub fn scene(&self) -> Scene {
        self.lessons[self.lesson].scene(self.step)
    }

    /// The step before or after this one, through all the lessons.
    fn neighbor(&self, by: isize) -> Option<[usize; 2]> {
        let places = || {
            self.lessons
                .iter()
                .enumerate()
                .flat_map(|(lesson, it)| (0..it.steps().len()).map(move |step| [lesson, step]))
        };
        places().nth(places().position(|place| place == self.place())?.checked_add_signed(by)?)
    }

    fn turn(&mut self, by: isize) {
        [self.lesson, self.step] = self.neighbor(by).unwrap_or(self.place());
    }

    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs) -> Option<Action> {
        // A slider that has the keyboard keeps the arrows. A clicker's keys always turn the page.
        let is_free = ui.memory(|memory| memory.focused().is_none());
        if ui.memory(|memory| memory.top_modal_layer().is_none()) {
            for (key, by, applies) in [
                (Key::PageDown, 1, true),
                (Key::PageUp, -1, true),
                (Key::ArrowRight, 1, is_free),
                (Key::ArrowLeft, -1, is_free),
                (Key::ArrowDown, 1, is_free),
                (Key::ArrowUp, -1, is_free),
            ] {
                let presses =
                    if applies { ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) } else { 0 };
                for _ in 0..presses {
                    self.turn(by);
                    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                }
            }
        }

        // A large window gets larger type, and not only a larger figure.
        let scale = (ui.available_width() / 1100.0).min(ui.available_height() / 620.0).clamp(1.0, 1.6);
        let visuals = ui.visuals().clone();
        let (wants_scene, wants_figure) =
            Panel::bottom("steps").frame(theme::panel(&visuals, 16, 8)).show(ui, |ui| self.navigation(ui)).inner;
        let text = Panel::left("lesson")
            .resizable(false)
            .exact_size((380.0 * scale).round())
            .frame(theme::panel(&visuals, 18, 12));
        text.show(ui, |ui| self.text(ui, scale));
        let page = CentralPanel::default().frame(Frame::new().fill(visuals.extreme_bg_color).inner_margin(18)).show(
            ui,
            |ui| {
                let mut figure = Figure { rect: ui.available_rect_before_wrap(), ui, jobs, scale };
                self.lessons[self.lesson].figure(&mut figure, self.step);
            },
        );
        wants_scene
            .then_some(Action::TakeLessonScene)
            .or(wants_figure.then_some(Action::SaveFigure(page.response.rect.shrink(2.0))))
    }

    /// Says whether the scene, and whether the figure, was asked for.
    fn navigation(&mut self, ui: &mut Ui) -> (bool, bool) {
        ui.spacing_mut().interact_size.y = 28.0;
        let row = ui.horizontal(|ui| {
            for (button, by) in [(Button::new("← Back"), -1), (primary_button("Next →"), 1)] {
                if ui.add_enabled(self.neighbor(by).is_some(), button).clicked() {
                    self.turn(by);
                }
            }
            ui.add_space(6.0);
            ui.weak(format!("Step {} of {}", self.step + 1, self.lessons[self.lesson].steps().len()));
            let buttons = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let scene = ui.button("Open in the studio").on_hover_text("Undo brings your own scene back").clicked();
                (scene, ui.button("Save figure").on_hover_text("As a PNG, for slides").clicked())
            });
            buttons.inner
        });
        row.inner
    }

    fn text(&mut self, ui: &mut Ui, scale: f32) {
        if let Some(lesson) = segments(ui, &["1", "2", "3", "4", "5", "6"], Some(self.lesson)) {
            [self.lesson, self.step] = [lesson, 0];
        }
        let lesson = &mut self.lessons[self.lesson];
        let step = self.step;
        let Step { title, text, task } = lesson.steps()[step];
        let accent = theme::accent_ink(ui.visuals());
        let strong = ui.visuals().strong_text_color();
        ScrollArea::vertical().id_salt([self.lesson, step]).auto_shrink(false).show(ui, |ui| {
            ui.add_space(2.0 * scale);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(RichText::new(lesson.title()).font(theme::bold(13.0 * scale)).color(accent));
            ui.spacing_mut().item_spacing.y = 9.0 * scale;
            ui.label(theme::title(title, 21.0 * scale));
            ui.label(RichText::new(text).size(14.5 * scale).line_height(Some((20.5 * scale).round())).color(strong));
            Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(theme::RADIUS).inner_margin(10).show(
                ui,
                |ui| {
                    ui.set_width(ui.available_width());
                    ui.label(
                        RichText::new(lesson.formula(step))
                            .monospace()
                            .size(13.0 * scale)
                            .line_height(Some((18.0 * scale).round()))
                            .color(strong),
                    );
                },
            );
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 4.0 * scale;
                lesson.controls(ui, step);
            });
            ui.label(
                RichText::new(format!("Try: {task}"))
                    .size(14.5 * scale)
                    .line_height(Some((20.5 * scale).round()))
                    .color(accent),
            );
        });
    }
}
