//! Lays out the Learn view: the bar at the bottom, the text at the side, and the figure.

use egui::{CentralPanel, Frame, Panel, Rect, Ui};
use noisefield_engine::{
    deck::{STEP_COUNTS, Step},
    work::jobs::Jobs,
};

use super::{
    code_panel,
    lessons::figure::Figure,
    navigation::{Navigation, Request},
    page::{self, PageText},
    slides::player::Player,
    state::{Content, Learn, content},
};
use crate::app::{
    actions::action::Action,
    window::{screen, theme},
};

impl Learn {
    /// Shows the Learn view for one frame, and returns the actions that the studio should perform and the figure's area.
    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs, is_presenting: bool) -> (Vec<Action>, Rect) {
        // An undo may have removed the slide in view, so the index is clamped again.
        self.turn_to(self.chapter, self.index);
        if is_presenting {
            self.editor = None;
        }
        // In a large window the text grows along with the figure.
        let scale = (ui.available_width() / 1100.0).min(ui.available_height() / 620.0).clamp(1.0, 1.6);
        let visuals = ui.visuals().clone();
        let navigation = Navigation {
            chapter: self.chapter,
            lesson_titles: (0..STEP_COUNTS.len()).map(|lesson| self.lesson_title(lesson).to_owned()).collect(),
            user_deck: self.user_deck.as_ref().map(|user_deck| user_deck.deck.title.clone()),
            index: self.index,
            step_count: self.step_count(),
            has_neighbors: [-1, 1].map(|offset| self.neighbor(offset).is_some()),
            is_editing: self.editor.is_some(),
            shows_code: self.shows_code,
            is_presenting,
        };
        let mut requests =
            Panel::bottom("steps").frame(theme::panel(&visuals, 12, 8)).show(ui, |ui| navigation.bar(ui)).inner;
        self.navigate(&requests);

        let mut actions = Vec::new();
        let width = (380.0 * scale).min(0.44 * ui.available_width()).max(340.0).round();
        screen::side_panel(ui, "lesson", width).frame(theme::panel(&visuals, 16, 12)).show(ui, |ui| {
            let request = navigation.chapter_menu(ui, scale, &mut self.own_decks);
            self.navigate(request.as_slice());
            requests.extend(request);
            actions = self.side_panel(ui, scale, jobs);
        });
        if self.shows_code {
            let scene = self.scene_in_view();
            actions.extend(code_panel::show(ui, &mut self.code_view, scene.as_ref(), scale, jobs));
        }
        let figure_rect = ui.available_rect_before_wrap();
        self.figure(ui, scale, jobs);
        if let Some(player) = &self.player {
            player.record_answer(&mut self.answers);
        }
        actions.extend(requests.into_iter().filter_map(|request| match request {
            Request::Navigate(_) => None,
            Request::Studio(action) => Some(action),
            Request::SaveFigure => Some(Action::SaveFigure(figure_rect.shrink(2.0))),
        }));

        // Everything that is typed into one field is one undo step, and so is one drag.
        let focused_field = if ui.ctx().text_edit_focused() { ui.memory(egui::Memory::focused) } else { None };
        let has_focus_moved = focused_field != self.last_focused_field;
        self.last_focused_field = focused_field;
        let is_idle = focused_field.is_none() && !ui.input(|input| input.pointer.any_down());
        if (has_focus_moved || is_idle)
            && let Some(user_deck) = &mut self.user_deck
        {
            user_deck.end_gesture();
        }
        (actions, figure_rect)
    }

    /// Performs the requests that the studio has no part in.
    fn navigate(&mut self, requests: &[Request]) {
        for request in requests {
            if let Request::Navigate(command) = request {
                self.perform(*command);
            }
        }
    }

    /// Shows the editor if it is open, and otherwise the text and controls of the step or slide in view.
    pub(super) fn side_panel(&mut self, ui: &mut Ui, scale: f32, jobs: &Jobs) -> Vec<Action> {
        if self.editor.is_some() {
            let steps: Vec<_> = self.all_steps().into_iter().map(|summary| (summary.step, summary.title)).collect();
            let (Some(editor), Some(user_deck)) = (&mut self.editor, &mut self.user_deck) else { return Vec::new() };
            return editor.show(ui, user_deck, &mut self.index, &steps);
        }
        let id = (self.file_stem(), scale.to_bits());
        match content(self.user_deck.as_ref(), self.chapter, self.index) {
            Content::Drawn(Step { lesson, number }) => {
                let lesson = &mut self.drawn_lessons[lesson];
                let step = &lesson.steps()[number];
                let page_text =
                    PageText { title: step.title, text: step.text, formula: &lesson.formula(number), task: step.task };
                page::show(ui, id, scale, &page_text, |ui| lesson.controls(ui, number));
                Vec::new()
            }
            Content::Slide(slide) => {
                let player = Player::load(&mut self.player, ui.ctx(), slide, &self.answers);
                let page_text = PageText {
                    title: &slide.title,
                    text: &slide.text,
                    formula: &player.formula(jobs),
                    task: &slide.task,
                };
                page::show(ui, id, scale, &page_text, |ui| player.controls(ui, jobs))
            }
            Content::Empty => {
                ui.weak("This deck has no slides. In the studio, choose File › Add as slide.");
                Vec::new()
            }
        }
    }

    /// Shows the figure of the step in view, or the picture of the slide in view, in the remaining space.
    fn figure(&mut self, ui: &mut Ui, scale: f32, jobs: &Jobs) {
        let frame = Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(16);
        match content(self.user_deck.as_ref(), self.chapter, self.index) {
            Content::Slide(slide) => {
                Player::load(&mut self.player, ui.ctx(), slide, &self.answers).figure(ui, frame, jobs);
            }
            Content::Drawn(step) => {
                CentralPanel::default().frame(frame).show(ui, |ui| {
                    let mut figure = Figure { rect: ui.available_rect_before_wrap(), ui, jobs, scale };
                    self.drawn_lessons[step.lesson].figure(&mut figure, step.number);
                });
            }
            Content::Empty => _ = CentralPanel::default().frame(frame).show(ui, |_| {}),
        }
    }
}
