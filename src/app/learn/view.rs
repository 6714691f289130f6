//! Lays out the Learn view: the bar at the bottom, the text at the side, and the figure.

use egui::{Context, Frame, Key, Modifiers, Panel, Rect, Ui};
use noisefield_engine::{
    deck::{STEP_COUNTS, Step},
    work::jobs::Jobs,
};

use super::{
    code_panel,
    lessons::figure::Figure,
    navigation::{self, NavCommand, Navigation, Request},
    page::{self, PageText},
    slides::player::Player,
    state::{Content, Learn, content},
};
use crate::app::{
    actions::action::Action,
    canvas::stage::Stage,
    widgets::drawer,
    window::{
        screen::{self, Setting},
        theme,
    },
};

impl Learn {
    /// Shows the Learn view for one frame, and returns the actions that the studio should perform and the figure's area.
    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs, setting: Setting) -> (Vec<Action>, Rect) {
        // An undo may have removed the slide in view, so the index is clamped again.
        self.turn_to(self.chapter, self.index);
        let is_presenting = setting != Setting::Window;
        if is_presenting {
            self.editor = None;
        }
        for command in navigation::key_presses(ui) {
            self.perform(command);
        }
        let fills = self.fills(setting);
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
            shows_code: self.shows_code(screen::is_narrow(ui.ctx())),
            is_playing: self.plays_by_itself().then_some(!self.autoplay.is_paused),
            is_presenting,
        };
        let mut requests = Vec::new();
        if !fills {
            requests =
                Panel::bottom("steps").frame(theme::panel(&visuals, 12, 8)).show(ui, |ui| navigation.bar(ui)).inner;
            self.navigate(&requests);
        }
        let is_bare = fills || self.is_slide_bare();
        let mut actions = Vec::new();
        let mut chapter_menu = |learn: &mut Self, ui: &mut Ui, scale| {
            let request = navigation.chapter_menu(ui, scale, &mut learn.own_decks);
            learn.navigate(request.as_slice());
            requests.extend(request);
        };
        if !is_bare {
            let width = (380.0 * scale).min(0.44 * ui.available_width()).max(340.0).round();
            screen::side_panel(ui, "lesson", width).frame(theme::panel(&visuals, 16, 12)).show(ui, |ui| {
                chapter_menu(self, ui, scale);
                actions = self.side_panel(ui, scale, jobs);
            });
        }
        if self.shows_code(screen::is_narrow(ui.ctx())) && !fills {
            let (scene, sketch) = (self.scene_in_view(), self.sketch());
            actions.extend(code_panel::show(ui, &mut self.code_view, scene.as_ref(), sketch, scale, jobs));
        }
        let figure_rect = ui.available_rect_before_wrap();
        self.figure(ui, scale, is_bare, jobs);
        if is_bare {
            drawer::show(ui.ctx(), figure_rect, |ui| {
                chapter_menu(self, ui, 1.0);
                actions.extend(self.main_sliders(ui));
                if fills {
                    actions.extend(drawer::leave_button(ui));
                }
            });
        }
        self.go_on_if_due(ui.ctx());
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

    /// Returns whether the slide in view has neither words nor controls, and is not being edited.
    fn is_slide_bare(&self) -> bool {
        let in_view = content(self.user_deck.as_ref(), self.chapter, self.index);
        self.editor.is_none() && matches!(in_view, Content::Slide(slide) if slide.is_bare())
    }

    /// Returns whether the picture fills the screen, with no bar and no panel.
    pub fn fills(&self, setting: Setting) -> bool {
        setting == Setting::Alone || setting == Setting::Presentation && self.is_slide_bare()
    }

    /// Consumes the presses of the digits, which choose one of the first ten slides. 0 is the tenth.
    pub fn choose_slide_by_digit(&mut self, ctx: &Context) {
        if ctx.text_edit_focused() {
            return;
        }
        let digits = "1234567890".chars().filter_map(|digit| Key::from_name(&digit.to_string()));
        for (index, key) in digits.enumerate() {
            if ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key)) && index < self.step_count() {
                self.turn_to(self.chapter, index);
            }
        }
    }

    /// Goes on to the deck's next slide, if the one in view has arrived and has stayed for its time.
    fn go_on_if_due(&mut self, ctx: &Context) {
        let is_arriving = self.player_in_view().is_some_and(|player| player.is_arriving());
        let stay = match self.user_deck_in_view() {
            Some(user_deck) if self.editor.is_none() && !is_arriving => user_deck.deck.stay_on(self.index),
            _ => None,
        };
        if self.autoplay.is_due(ctx, self.index, stay) {
            self.perform(NavCommand::MoveBy(1));
        }
    }

    /// Returns the seconds that the change to the slide in view takes. In the editor there is none.
    fn transition_seconds(&self) -> f64 {
        match self.user_deck_in_view() {
            Some(user_deck) if self.editor.is_none() => user_deck.deck.transition_to(self.index),
            _ => 0.0,
        }
    }

    /// Shows the controls of the step or slide in view, without its words.
    fn main_sliders(&mut self, ui: &mut Ui) -> Vec<Action> {
        if let Content::Drawn(step) = content(self.user_deck.as_ref(), self.chapter, self.index) {
            self.drawn_lessons.entry(step.lesson).and_modify(|lesson| lesson.controls(ui, step.number));
        }
        self.player_in_view().map(|player| player.main_sliders(ui)).unwrap_or_default()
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
        let seconds = self.transition_seconds();
        let id = (self.file_stem(), scale.to_bits());
        match content(self.user_deck.as_ref(), self.chapter, self.index) {
            Content::Drawn(Step { lesson, number }) => {
                let Some(lesson) = self.drawn_lessons.get_mut(&lesson) else { return Vec::new() };
                let step = &lesson.steps()[number];
                let page_text =
                    PageText { title: step.title, text: step.text, formula: &lesson.formula(number), task: step.task };
                page::show(ui, id, scale, &page_text, |ui| lesson.controls(ui, number));
                Vec::new()
            }
            Content::Slide(slide) => {
                let player = Player::load(&mut self.player, ui.ctx(), slide, seconds, &self.answers);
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
    fn figure(&mut self, ui: &mut Ui, scale: f32, is_bare: bool, jobs: &Jobs) {
        let seconds = self.transition_seconds();
        let frame = Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(16);
        match content(self.user_deck.as_ref(), self.chapter, self.index) {
            Content::Slide(slide) => {
                Player::load(&mut self.player, ui.ctx(), slide, seconds, &self.answers)
                    .figure(ui, frame, is_bare, jobs);
            }
            Content::Drawn(step) => {
                Stage::show(ui, frame, false, |ui, stage| {
                    // A figure's lines need the theme's own background, which a bare stage does not have.
                    let room = ui.available_rect_before_wrap();
                    ui.painter().rect_filled(room, 0, frame.fill);
                    let rect = if stage.is_bare { room.shrink(16.0) } else { room };
                    let mut figure = Figure { ui, rect, jobs, scale };
                    self.drawn_lessons.entry(step.lesson).and_modify(|lesson| lesson.figure(&mut figure, step.number));
                    stage.mirror(ui);
                });
            }
            Content::Empty => Stage::show(ui, frame, false, |ui, stage| stage.mirror(ui)),
        }
    }
}
