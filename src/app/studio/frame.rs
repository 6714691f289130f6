//! The order in which a frame of the window goes.

use egui::{CentralPanel, Context, Panel, Theme, Ui, ViewportCommand};

use super::Studio;
use crate::app::{
    comparison,
    dialogs::Surroundings,
    focus, input,
    inspect::octaves_wider_than_a_pixel,
    layers::handles,
    learn::OwnDeck,
    saved_state::Window,
    screen::{self, at_least_wide},
    sidebar::Sidebar,
    status_bar::StatusBar,
    theme,
    top_bar::TopBar,
};

/// A wheel that rests for this long has ended its gesture.
const WHEEL_REST: f32 = 0.4;

impl eframe::App for Studio {
    /// All that must go on while the window is hidden.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.take_news(ctx);
        self.finish_before_closing(ctx);
        if let Some(Err(error)) = self.learn.own.as_mut().map(|own| own.keep_draft_in_time(ctx, self.jobs.now())) {
            self.notices.complain(&error);
        }
        self.autosave.update(ctx, self.jobs.now(), &mut self.store, &self.document);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        let is_confirmed = self.dialog.is_some() && input::is_confirmed(ctx);
        let actions = self.input.take(ctx, self.dialog.is_some());
        self.apply(ctx, actions);

        let top_bar = TopBar {
            document: &self.document,
            recent_files: &self.store.state.recent_files,
            is_learning: self.is_learning,
            is_presenting: self.screen.is_presenting(),
            own_deck: self.learn.own_in_view().map(OwnDeck::steps).filter(|_| self.is_learning),
        };
        // A lesson needs all of a projector's height.
        if !(self.is_learning && self.screen.is_presenting()) {
            let actions = Panel::top("top")
                .frame(theme::panel(ui.visuals(), 12, 8))
                .show(ui, |ui| at_least_wide(ui, "top", 880.0, |ui| top_bar.show(ui)))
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
                Surroundings {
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
        self.screen.update(ctx, &self.document);
        self.end_gesture_at_rest(ctx);
        self.note_state(ctx);
        self.autosave.update(ctx, self.jobs.now(), &mut self.store, &self.document);
        self.jobs.end_frame();
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.file_jobs.abandon();
    }
}

impl Studio {
    fn finish_before_closing(&mut self, ctx: &Context) {
        let is_asked = ctx.input(|input| input.viewport().close_requested());
        let is_busy = self.file_jobs.status().is_some();
        if is_asked && is_busy && !std::mem::replace(&mut self.is_closing, true) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.notices.say("The window closes once the file is written. Close it again to cancel that file.");
        } else if self.is_closing && !is_busy {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    /// Each part's actions are applied before the next is drawn, so an edit reaches the picture in the same frame.
    fn workspace(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let visuals = ui.visuals().clone();
        let is_presenting = self.screen.is_presenting();

        let status_bar = StatusBar {
            document: &self.document,
            timed_frame: self.viewer.live.timed_frame().filter(|_| !is_presenting),
            file_job: self.file_jobs.status().filter(|_| self.dialog.is_none()),
        };
        let panel = Panel::bottom("status").frame(theme::panel(&visuals, 12, 6));
        let actions = panel
            .show(ui, |ui| at_least_wide(ui, "status", 880.0, |ui| status_bar.show(ui, &mut self.viewer.inspector)))
            .inner;
        self.apply(ctx, actions);

        let selection = self.document.selection();
        let scene = self.document.scene.at_playhead().into_owned();
        let sidebar = Sidebar {
            scene: &scene,
            selection,
            jobs: &self.jobs,
            is_brief: is_presenting,
            room: self.viewer.live.room,
            octaves_shown: octaves_wider_than_a_pixel(&scene, selection.noise(&scene)),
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
                panel.show(ui, |ui| comparison::bar(ui, pinned, &self.document.scene, self.document.wipe)).inner;
            self.apply(ctx, actions);
        }
        self.viewer.inspector.follow(&self.document.scene, self.document.selection());
        self.viewer.inspector.panels(ui, &self.document.scene.at_playhead(), &self.jobs);
        let surround = egui::Frame::new().fill(theme::surround_fill(&visuals)).inner_margin(14);
        CentralPanel::default().frame(surround).show(ui, |ui| self.picture(ui));
    }

    fn picture(&mut self, ui: &mut Ui) {
        // Time stands still beneath a dialog, which has work of its own.
        let is_playing = self.document.is_playing && self.dialog.is_none();
        let (placements, actions) = self.viewer.interact(ui, &self.document, is_playing);
        self.apply(ui.ctx(), actions);
        self.viewer.show(ui, &placements, &self.document, is_playing, comparison::NAMES, &self.jobs);
        if !self.screen.is_presenting() {
            let scene = self.document.scene.at_playhead().into_owned();
            let action = handles::show(ui, placements.own.rect, &scene, self.document.selection().place);
            self.apply(ui.ctx(), action);
            let actions = self.forces_panel.handles(ui, &placements.own, &scene);
            self.apply(ui.ctx(), actions);
        }
    }

    fn end_gesture_at_rest(&mut self, ctx: &Context) {
        let is_hand_busy = ctx.input(|input| {
            input.pointer.any_down() || !input.keys_down.is_empty() || input.time_since_last_scroll() < WHEEL_REST
        });
        if is_hand_busy {
            ctx.request_repaint_after_secs(WHEEL_REST);
        } else {
            self.document.end_gesture();
        }
    }

    fn note_state(&mut self, ctx: &Context) {
        self.store.note_origin(&self.document);
        let state = &mut self.store.state;
        state.is_paused = !self.document.is_playing;
        state.is_light = ctx.theme() == Theme::Light;
        state.shows_plots = self.viewer.inspector.shows_plots;
        self.learn.note(state, self.is_learning);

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
