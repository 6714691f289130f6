//! Runs one frame of the window: reads the input, draws each panel in order, and applies the panels' actions.

use egui::{Context, Panel, Theme, Ui};

use super::Studio;
use crate::app::{
    actions::input,
    bars::top_bar::TopBar,
    canvas::{graphics_card::GraphicsCard, second_window::SecondWindow},
    dialogs::{Dialog, DialogContext},
    learn::UserDeck,
    storage::saved_state::Window,
    window::{focus, screen::Setting, system, theme},
};

/// The time without scrolling after which a scroll gesture counts as finished.
const SCROLL_IDLE_SECONDS: f32 = 0.4;

impl eframe::App for Studio {
    /// Does the work that must continue while the window is hidden.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.handle_background_results(ctx);
        self.guard_closing(ctx);
        self.autosave(ctx);
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        input.events.extend(SecondWindow::of(ctx).take_keys());
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        let is_sharing = matches!(self.dialog, Some(Dialog::Share(_)));
        let is_confirmed = self.dialog.is_some() && input::is_confirmed(ctx) || is_sharing && input::is_copy_all(ctx);
        if input::begins_word(ctx) {
            self.document.end_gesture();
        }
        let is_performing = self.screen.setting() == Setting::Alone || SecondWindow::of(ctx).is_open();
        if self.is_learning && self.dialog.is_none() && (is_performing || self.learn.fills(self.screen.setting())) {
            self.learn.choose_slide_by_digit(ctx);
        }
        let actions = self.input.take_actions(ctx, self.dialog.is_some());
        self.apply(ctx, actions);

        let top_bar = TopBar {
            document: &self.document,
            recent_files: &self.store.state.recent_files,
            is_learning: self.is_learning,
            is_presenting: self.screen.is_presenting(),
            deck_undo_and_redo: if self.is_learning {
                self.learn.user_deck_in_view().map(UserDeck::can_undo_and_redo)
            } else {
                None
            },
        };
        // A presented lesson has no top bar, because it needs the projector's full height.
        if !(self.is_learning && self.screen.is_presenting()) && self.screen.setting() != Setting::Alone {
            let action =
                Panel::top("top").frame(theme::panel(ui.visuals(), 10, 7)).show(ui, |ui| top_bar.show(ui)).inner;
            self.apply(ctx, action);
        }
        let picture_area = if self.is_learning {
            let (actions, figure_area) = self.learn.show(ui, &self.jobs, self.screen.setting());
            self.apply(ctx, actions);
            figure_area
        } else {
            self.workspace(ui)
        };
        if let Some(dialog) = &mut self.dialog {
            let actions = dialog.show(
                ctx,
                DialogContext {
                    jobs: &self.jobs,
                    scene: &self.document.scene,
                    file_job: self.file_jobs.status(),
                    is_confirmed,
                },
            );
            self.apply(ctx, actions);
        }
        self.notices.show(ctx, picture_area);
        focus::paint_ring(ctx);
        SecondWindow::of(ctx).show(ctx);

        self.input.end_frame(ctx);
        system::set_enter_copies(matches!(self.dialog, Some(Dialog::Share(_))) && input::is_unclaimed(ctx));
        match (self.is_learning, self.learn.user_deck_in_view()) {
            (true, Some(deck)) => self.screen.update(ctx, deck.name(), deck.is_saved()),
            _ => self.screen.update(ctx, &self.document.origin().name, self.document.is_saved()),
        }
        self.end_gesture_if_idle(ctx);
        self.update_saved_state(ctx);
        self.autosave(ctx);
        self.mark_history();
        self.jobs.end_frame();
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.file_jobs.cancel_all();
    }
}

impl Studio {
    /// Ends the current undo step when no button or key is held down, scrolling has stopped, and no word is being typed.
    fn end_gesture_if_idle(&mut self, ctx: &Context) {
        let is_input_active = ctx.input(|input| {
            input.pointer.any_down()
                || !input.keys_down.is_empty()
                || input.time_since_last_scroll() < SCROLL_IDLE_SECONDS
        });
        if is_input_active {
            ctx.request_repaint_after_secs(SCROLL_IDLE_SECONDS);
        } else if !input::is_typing_in_document(ctx) {
            self.document.end_gesture();
        }
    }

    /// Copies the window's current settings into the state that autosave writes.
    fn update_saved_state(&mut self, ctx: &Context) {
        let state = &mut self.store.state;
        state.is_light = ctx.theme() == Theme::Light;
        state.is_preview_off = GraphicsCard::of(ctx).is_turned_off();
        state.shows_layers = self.layers_panel.is_open;
        state.shows_plots = self.viewer.inspector.shows_plots;

        let viewport = ctx.input(|input| input.viewport().clone());
        let zoom = ctx.zoom_factor();
        if viewport.maximized == Some(true) {
            state.window.is_maximized = true;
        } else if !self.screen.is_presenting() && viewport.fullscreen != Some(true) && viewport.minimized != Some(true)
        {
            let size = (ctx.viewport_rect().size() * zoom).round().into();
            let position = viewport.outer_rect.map(|rect| (rect.min * zoom).round().into());
            state.window = Window { size, position, is_maximized: false };
        }
    }
}
