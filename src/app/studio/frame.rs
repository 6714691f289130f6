//! Runs one frame of the window: reads the input, draws each panel in order, and applies the panels' actions.

use egui::{CentralPanel, Context, Panel, Theme, Ui};

use super::Studio;
use crate::app::{
    actions::input,
    bars::{comparison_bar, status_bar::StatusBar, top_bar::TopBar},
    canvas::graphics_card::GraphicsCard,
    dialogs::{Dialog, DialogContext},
    inspect::octaves_wider_than_a_pixel,
    layers::handles,
    learn::UserDeck,
    sidebar::Sidebar,
    storage::saved_state::Window,
    window::{
        focus,
        screen::{self, with_min_width},
        system, theme,
    },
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

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        let is_sharing = matches!(self.dialog, Some(Dialog::Share(_)));
        let is_confirmed = self.dialog.is_some() && input::is_confirmed(ctx) || is_sharing && input::is_copy_all(ctx);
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
        if !(self.is_learning && self.screen.is_presenting()) {
            let actions = Panel::top("top")
                .frame(theme::panel(ui.visuals(), 12, 8))
                .show(ui, |ui| with_min_width(ui, "top", 880.0, |ui| top_bar.show(ui)))
                .inner;
            self.apply(ctx, actions);
        }
        if self.is_learning {
            let actions = self.learn.show(ui, &self.jobs, self.screen.is_presenting());
            self.apply(ctx, actions);
        } else {
            self.workspace(ui);
        }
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
        self.notices.show(ctx, ctx.content_rect().shrink(36.0));
        focus::paint_ring(ctx);

        self.input.end_frame(ctx);
        system::set_enter_copies(matches!(self.dialog, Some(Dialog::Share(_))) && input::is_unclaimed(ctx));
        self.screen.update(ctx, &self.document);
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
    /// Draws the studio's panels and its picture.
    ///
    /// Each panel's actions are applied before the next one is drawn, so an edit reaches the picture in the same frame.
    fn workspace(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let visuals = ui.visuals().clone();
        let is_presenting = self.screen.is_presenting();

        let status_bar = StatusBar {
            document: &self.document,
            timed_frame: if is_presenting { None } else { self.viewer.live.timed_frame() },
            file_job: if self.dialog.is_some() { None } else { self.file_jobs.status() },
        };
        let panel = Panel::bottom("status").frame(theme::panel(&visuals, 12, 6));
        let actions = panel
            .show(ui, |ui| with_min_width(ui, "status", 880.0, |ui| status_bar.show(ui, &mut self.viewer.inspector)))
            .inner;
        self.apply(ctx, actions);

        let selection = self.document.selection();
        let scene = self.document.scene.at_playhead().into_owned();
        let sidebar = Sidebar {
            scene: &scene,
            selection,
            jobs: &self.jobs,
            shows_only_main_sliders: is_presenting,
            available_size: self.viewer.live.available_size,
            visible_octaves: octaves_wider_than_a_pixel(&scene, selection.noise_layer_id(&scene)),
            sea_level: self.viewer.live.info().and_then(|info| info.sea_level),
        };
        let panel = screen::side_panel(ui, "sidebar", if is_presenting { 230.0 } else { 312.0 });
        let actions = panel
            .frame(theme::panel(&visuals, 0, 0))
            .show(ui, |ui| sidebar.show(ui, &mut self.layers_panel, &mut self.forces_panel))
            .inner;
        self.apply(ctx, actions);

        if !self.document.scene.tracks.is_empty() && !is_presenting {
            let panel = Panel::bottom("timeline").resizable(false).frame(theme::panel(&visuals, 14, 6));
            let actions = panel.show(ui, |ui| self.timeline.show(ui, &self.document.scene)).inner;
            self.apply(ctx, actions);
        }
        if let Some(pinned) = self.document.pinned_scene() {
            let panel = Panel::top("comparison").resizable(false).frame(theme::panel(&visuals, 14, 6));
            let actions =
                panel.show(ui, |ui| comparison_bar::bar(ui, pinned, &self.document.scene, self.document.wipe)).inner;
            self.apply(ctx, actions);
        }
        self.viewer.inspector.follow(&self.document.scene, self.document.selection());
        self.viewer.inspector.panels(ui, &self.document.scene.at_playhead(), &self.jobs);
        let surround = egui::Frame::new().fill(theme::surround_fill(&visuals)).inner_margin(14);
        CentralPanel::default().frame(surround).show(ui, |ui| self.picture(ui));
    }

    /// Draws the picture, with the handles of the selected layer and of the forces.
    fn picture(&mut self, ui: &mut Ui) {
        // Playback pauses while a dialog is open, because the dialog has its own pictures to compute.
        let is_playing = self.document.is_playing && self.dialog.is_none();
        let (placements, actions) = self.viewer.interact(ui, &self.document, is_playing);
        self.apply(ui.ctx(), actions);
        self.viewer.show(ui, &placements, &self.document, is_playing, comparison_bar::NAMES, &self.jobs);
        if !self.screen.is_presenting() {
            let scene = self.document.scene.at_playhead().into_owned();
            let action = handles::show(ui, placements.edited.rect, &scene, self.document.selection().layer_id);
            self.apply(ui.ctx(), action);
            let actions = self.forces_panel.handles(ui, &placements.edited, &scene);
            self.apply(ui.ctx(), actions);
        }
    }

    /// Ends the current undo step when no button or key is held down and scrolling has stopped.
    fn end_gesture_if_idle(&mut self, ctx: &Context) {
        let is_input_active = ctx.input(|input| {
            input.pointer.any_down()
                || !input.keys_down.is_empty()
                || input.time_since_last_scroll() < SCROLL_IDLE_SECONDS
        });
        if is_input_active {
            ctx.request_repaint_after_secs(SCROLL_IDLE_SECONDS);
        } else {
            self.document.end_gesture();
        }
    }

    /// Copies the window's current settings into the state that autosave writes.
    fn update_saved_state(&mut self, ctx: &Context) {
        let state = &mut self.store.state;
        state.is_light = ctx.theme() == Theme::Light;
        state.is_preview_off = GraphicsCard::of(ctx).is_turned_off();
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
