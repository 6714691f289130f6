//! The whole window: what it holds, and the order in which a frame goes.

use std::sync::Arc;

use egui::{CentralPanel, Context, Panel, Theme, Ui, ViewportCommand};

use super::{
    Start,
    canvas::Canvas,
    dialogs::{Dialog, ExportDialog},
    document::Document,
    inspect::Inspector,
    learn::Learn,
    notices::Notices,
    saved_state::{SAVE_INTERVAL, State, Store, Window},
    sidebar::Sidebar,
    tasks::{Outcome, Tasks},
    theme,
};
use crate::{
    error::ErrorKind,
    scene::{Preset, Scene},
    worker::{Chores, Worker},
};

/// The playhead alone is worth a write only now and then.
const PLAYHEAD_SAVE_INTERVAL: f64 = 30.0;
/// A wheel that rests for this long has ended its gesture.
const WHEEL_REST: f32 = 0.4;
/// Presenting enlarges everything until this many points fill the screen.
const PRESENTED_SIZE: [f32; 2] = [1000.0, 600.0];

pub struct Studio {
    pub document: Document,
    pub canvas: Canvas,
    pub inspector: Inspector,
    pub learn: Learn,
    pub is_learning: bool,
    /// While presenting, the zoom to go back to.
    pub presenting: Option<f32>,
    pub dialog: Option<Dialog>,
    /// As it was closed, for the next export to start from.
    pub last_export: Option<Box<ExportDialog>>,
    pub notices: Notices,
    pub tasks: Tasks,
    pub chores: Chores,
    pub store: Store,
    /// The number of the last snapshot, whose file may not exist yet.
    pub snapshots: u32,
    /// Whether the window waits for its files to be written, and then closes.
    is_closing: bool,
    /// The state as it was last written, its scene, and when.
    written: (State, Scene, f64),
}

impl Studio {
    pub fn new(ctx: &Context, mut store: Store, start: Start) -> Self {
        theme::install(ctx);
        ctx.set_theme(if store.state.is_light { Theme::Light } else { Theme::Dark });
        let to_wake = ctx.clone();
        let worker = Worker::start(Arc::new(move || to_wake.request_repaint()));

        let last_scene = store.scene.take();
        let is_playing = !store.state.is_paused;
        let mut document = Document::new(last_scene.unwrap_or_else(|| Preset::ALL[0].scene()), is_playing);
        let lesson = start.lesson.map(|lesson| [lesson, 0]).or(store.state.lesson.filter(|_| start.scene.is_none()));
        // Undo leads back to the last run's work.
        if let Some(scene) = start.scene {
            document.open(scene, !start.is_from_file);
        }
        Self {
            written: (store.state.clone(), document.scene.timeless(), 0.0),
            inspector: Inspector::new(&document.scene, store.state.shows_plots),
            document,
            chores: worker.chores(),
            canvas: Canvas::new(worker),
            learn: Learn::new(lesson.unwrap_or_default()),
            is_learning: lesson.is_some(),
            presenting: None,
            dialog: None,
            last_export: None,
            notices: Notices::default(),
            tasks: Tasks::new(ctx),
            store,
            snapshots: 0,
            is_closing: false,
        }
    }

    fn take_news(&mut self) {
        while let Some(outcome) = self.tasks.take_finished() {
            // A failure has to be seen.
            self.is_closing &= outcome.is_ok();
            match outcome {
                Ok(Outcome::Said(text)) => self.notices.say(text),
                Ok(Outcome::Opened(scene, path)) => {
                    self.open(*scene, false);
                    // A file brings its own export settings.
                    self.last_export = None;
                    self.notices.say(format!("Opened {}", path.display()));
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => {
                    self.notices.say("Cancelled. Nothing was written.");
                }
                Err(error) => self.notices.complain(&error),
            }
        }
        for error in
            [self.canvas.take_failure(), self.chores.take_failure(), self.store.complaint.take()].iter().flatten()
        {
            self.notices.complain(error);
        }
    }

    fn finish_before_closing(&mut self, ctx: &Context) {
        let is_asked = ctx.input(|input| input.viewport().close_requested());
        let is_busy = self.tasks.fraction().is_some();
        if is_asked && is_busy && !std::mem::replace(&mut self.is_closing, true) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.notices.say("The window closes once the file is written. Close it again to cancel that file.");
        } else if self.is_closing && !is_busy {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    pub fn open(&mut self, scene: Scene, plays: bool) {
        self.document.open(scene, plays);
        self.is_learning = false;
    }

    fn workspace(&mut self, ui: &mut Ui) {
        let visuals = ui.visuals().clone();
        Panel::bottom("status").frame(theme::panel(&visuals, 12, 6)).show(ui, |ui| self.status_bar(ui));
        let sidebar = Sidebar {
            is_brief: self.presenting.is_some(),
            stage: self.canvas.room,
            finest_shown: self.inspector.octaves_shown(&self.document.scene),
            sea_level: self.canvas.sea_level(),
        };
        let side = Panel::left("sidebar").resizable(false).exact_size(if sidebar.is_brief { 230.0 } else { 312.0 });
        let action =
            side.frame(theme::panel(&visuals, 0, 0)).show(ui, |ui| sidebar.show(ui, &mut self.document.scene)).inner;
        if let Some(action) = action {
            self.perform(ui.ctx(), action);
        }
        if let Some(conflict) = self.document.refuse_conflicts() {
            self.notices.complain(&conflict);
        }

        self.inspector.follow(&self.document.scene);
        self.inspector.panels(ui, &self.document.scene, &self.chores);
        CentralPanel::default().frame(egui::Frame::new().fill(theme::surround_fill(&visuals)).inner_margin(14)).show(
            ui,
            |ui| {
                let is_covered = self.dialog.is_some();
                self.canvas.show(ui, &mut self.document, &mut self.inspector, &self.chores, is_covered);
            },
        );
    }

    fn fit_to_audience(ctx: &Context) {
        let screen = ctx.content_rect().size() * ctx.zoom_factor();
        let zoom = (screen.x / PRESENTED_SIZE[0]).min(screen.y / PRESENTED_SIZE[1]).max(1.0);
        if (zoom - ctx.zoom_factor()).abs() > 0.02 {
            ctx.set_zoom_factor(zoom);
        }
    }

    fn note_state(&mut self, ctx: &Context) {
        let state = &mut self.store.state;
        state.is_paused = !self.document.is_playing;
        state.is_light = ctx.theme() == Theme::Light;
        state.shows_plots = self.inspector.shows_plots;
        state.lesson = self.is_learning.then(|| self.learn.place());
        let viewport = ctx.input(|input| input.viewport().clone());
        let zoom = ctx.zoom_factor();
        if viewport.maximized == Some(true) {
            state.window.is_maximized = true;
        } else if self.presenting.is_none() && viewport.fullscreen != Some(true) && viewport.minimized != Some(true) {
            let position = viewport.outer_rect.map(|rect| (rect.min * zoom).round().into());
            state.window =
                Window { size: (ctx.viewport_rect().size() * zoom).round().into(), position, is_maximized: false };
        }
    }

    fn autosave(&mut self, ctx: &Context) {
        let (state, scene, then) = &self.written;
        let now = ctx.time();
        let timeless = self.document.scene.timeless();
        let is_changed = *state != self.store.state || *scene != timeless;
        if !is_changed
            && (now - then < PLAYHEAD_SAVE_INTERVAL || !self.document.is_playing || !self.document.can_advance())
        {
            return;
        }
        if now - then < SAVE_INTERVAL || self.store.is_writing() {
            return ctx.request_repaint_after_secs(0.5);
        }
        self.write_state();
        self.written = (self.store.state.clone(), timeless, now);
    }

    fn write_state(&mut self) {
        self.store.state.scene = Some(self.document.scene.to_toml());
        self.store.write();
    }
}

impl eframe::App for Studio {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.take_news();
        self.finish_before_closing(ctx);
        self.take_input(ctx);
        if self.presenting.is_some() {
            Self::fit_to_audience(ctx);
        }

        Panel::top("top").frame(theme::panel(ui.visuals(), 12, 8)).show(ui, |ui| self.top_bar(ui));
        if !self.is_learning {
            self.workspace(ui);
        } else if let Some(action) = self.learn.show(ui, &self.chores) {
            self.perform(ctx, action);
        }
        self.show_dialog(ctx);
        self.notices.show(ctx, ctx.content_rect().shrink(36.0));

        let is_hand_busy = ctx.input(|input| {
            input.pointer.any_down() || !input.keys_down.is_empty() || input.time_since_last_scroll() < WHEEL_REST
        });
        if is_hand_busy {
            ctx.request_repaint_after_secs(WHEEL_REST);
        } else {
            self.document.end_gesture();
        }
        self.note_state(ctx);
        self.autosave(ctx);
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.write_state();
        self.store.finish_writing();
    }
}
