//! The Learn view on the screen: its bar, its words and its figure.

use egui::{CentralPanel, Frame, Panel, Ui};

use super::{
    code_panel,
    figure::Figure,
    navigation::Navigation,
    own_deck::OwnDeck,
    page::{self, Words},
    player::Player,
    state::{Content, Learn, content},
};
use crate::{
    app::{
        action::Action,
        screen::{self, at_least_wide},
        theme,
    },
    deck::{STEP_COUNTS, Step},
    jobs::Jobs,
};

impl Learn {
    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs, is_presenting: bool) -> Vec<Action> {
        // Undo may have taken the slide away.
        self.turn_to(self.book, self.place);
        self.editor.take_if(|_| is_presenting);
        // A large window gets larger type, and not only a larger figure.
        let scale = (ui.available_width() / 1100.0).min(ui.available_height() / 620.0).clamp(1.0, 1.6);
        let visuals = ui.visuals().clone();
        let navigation = Navigation {
            book: self.book,
            lessons: (0..STEP_COUNTS.len()).map(|lesson| self.lesson_title(lesson).to_owned()).collect(),
            own: self.own.as_ref().map(|own| (own.deck.title.clone(), own.source().to_owned())),
            drafts: self.drafts.clone(),
            place: self.place,
            count: self.count(),
            has_neighbors: [-1, 1].map(|by| self.neighbor(by).is_some()),
            is_editing: self.editor.is_some(),
            shows_code: self.shows_code,
            is_presenting,
        };
        let mut asked = Panel::bottom("steps")
            .frame(theme::panel(&visuals, 16, 8))
            .show(ui, |ui| at_least_wide(ui, "steps", 700.0, |ui| navigation.bar(ui)))
            .inner;
        asked.moves.drain(..).for_each(|wanted| self.perform(wanted));

        let width = (380.0 * scale).min(0.44 * ui.available_width()).max(352.0).round();
        screen::side_panel(ui, "lesson", width).frame(theme::panel(&visuals, 16, 12)).show(ui, |ui| {
            navigation.books(ui, scale, &mut asked);
            asked.moves.drain(..).for_each(|wanted| self.perform(wanted));
            asked.actions.extend(self.text(ui, scale, jobs));
        });
        if self.shows_code {
            let scene = self.scene_in_view();
            asked.actions.extend(code_panel::show(ui, &mut self.code, scene.as_ref(), scale, jobs));
        }
        let figure = ui.available_rect_before_wrap();
        self.figure(ui, scale, jobs);
        asked.actions.extend(asked.wants_figure.then_some(Action::SaveFigure(figure.shrink(2.0))));

        // All that is typed into one field is one gesture.
        let field = ui.memory(egui::Memory::focused).filter(|_| ui.ctx().text_edit_focused());
        if std::mem::replace(&mut self.last_field, field) != field
            || field.is_none() && !ui.input(|input| input.pointer.any_down())
        {
            self.own.iter_mut().for_each(OwnDeck::end_gesture);
        }
        asked.actions
    }

    pub(super) fn text(&mut self, ui: &mut Ui, scale: f32, jobs: &Jobs) -> Vec<Action> {
        if self.editor.is_some() {
            let steps: Vec<_> = Step::all().map(|step| (step, self.step_title(step))).collect();
            let editing = self.editor.as_mut().zip(self.own.as_mut());
            return editing.map(|(editor, own)| editor.show(ui, own, &mut self.place, &steps)).unwrap_or_default();
        }
        let id = (self.file_stem(), scale.to_bits());
        match content(self.own.as_ref(), self.book, self.place) {
            Content::Drawn(Step { lesson, number }) => {
                let lesson = &mut self.drawn[lesson];
                let step = &lesson.steps()[number];
                let words =
                    Words { title: step.title, text: step.text, formula: &lesson.formula(number), task: step.task };
                page::show(ui, id, scale, &words, |ui| lesson.controls(ui, number));
                Vec::new()
            }
            Content::Slide(slide) => {
                let player = Player::loaded(&mut self.player, ui.ctx(), slide);
                let words =
                    Words { title: &slide.title, text: &slide.text, formula: &player.formula(jobs), task: &slide.task };
                page::show(ui, id, scale, &words, |ui| player.controls(ui, jobs))
            }
            Content::Nothing => {
                ui.weak("This deck has no slides. In the studio, choose File › Add as slide.");
                Vec::new()
            }
        }
    }

    fn figure(&mut self, ui: &mut Ui, scale: f32, jobs: &Jobs) {
        let page = Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(16);
        match content(self.own.as_ref(), self.book, self.place) {
            Content::Slide(slide) => Player::loaded(&mut self.player, ui.ctx(), slide).figure(ui, page, jobs),
            Content::Drawn(step) => {
                CentralPanel::default().frame(page).show(ui, |ui| {
                    let mut figure = Figure { rect: ui.available_rect_before_wrap(), ui, jobs, scale };
                    self.drawn[step.lesson].figure(&mut figure, step.number);
                });
            }
            Content::Nothing => _ = CentralPanel::default().frame(page).show(ui, |_| {}),
        }
    }
}
