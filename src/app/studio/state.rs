//! What the window holds.

use egui::{Context, Theme};

use super::autosave::Autosave;
use crate::{
    app::{
        dialogs::{Dialog, ExportDialog},
        document::Document,
        editing::Fit,
        file_jobs::FileJobs,
        inspect::Inspector,
        learn::Learn,
        live_view::{LiveView, Pixels},
        notices::Notices,
        saved_state::Store,
        theme,
    },
    jobs::{Jobs, Threads},
    live::Worker,
    scene::{Preset, Scene},
};

/// What the command line asks the window to open on.
#[derive(Default)]
pub struct Start {
    pub scene: Option<Scene>,
    /// A file opens at rest on its picture. A preset plays.
    pub is_from_file: bool,
    /// Counted from 0.
    pub lesson: Option<usize>,
}

pub struct Studio {
    pub document: Document,
    pub live_view: LiveView,
    pub inspector: Inspector,
    pub learn: Learn,
    pub is_learning: bool,
    /// While presenting, the zoom to go back to.
    pub presenting: Option<f32>,
    pub dialog: Option<Dialog>,
    /// As it was closed, for the next export to start from.
    pub last_export: Option<Box<ExportDialog>>,
    pub notices: Notices,
    pub jobs: Jobs,
    pub file_jobs: FileJobs,
    pub fit: Fit,
    pub store: Store,
    pub(super) autosave: Autosave,
    /// Whether the window waits for its files to be written, and then closes.
    pub(super) is_closing: bool,
}

impl Studio {
    pub fn new(ctx: &Context, store: Store, start: Start) -> Self {
        let waker = || {
            let ctx = ctx.clone();
            move || ctx.request_repaint()
        };
        let worker = Worker::start(waker());
        let jobs = Jobs::new(Threads::new(worker.is_busy(), waker()));
        Self::with_workers(ctx, store, start, worker, jobs)
    }

    pub fn with_workers(ctx: &Context, mut store: Store, start: Start, worker: Worker<Pixels>, jobs: Jobs) -> Self {
        theme::install(ctx);
        ctx.set_theme(if store.state.is_light { Theme::Light } else { Theme::Dark });
        let last_scene = store.scene.take().unwrap_or_else(|| Preset::ALL[0].scene());
        let mut document = Document::new(last_scene, !store.state.is_paused);
        let last_lesson = store.state.lesson.filter(|_| start.scene.is_none());
        let lesson = start.lesson.map(|lesson| [lesson, 0]).or(last_lesson);
        // Undo leads back to the last run's work.
        if let Some(scene) = start.scene {
            document.open(scene, !start.is_from_file);
        }
        Self {
            autosave: Autosave::new(&store, &document),
            inspector: Inspector::new(store.state.shows_plots),
            document,
            live_view: LiveView::new(worker),
            learn: Learn::new(lesson.unwrap_or_default()),
            is_learning: lesson.is_some(),
            presenting: None,
            dialog: None,
            last_export: None,
            notices: Notices::default(),
            file_jobs: FileJobs::new(jobs.clone()),
            jobs,
            fit: Fit::default(),
            store,
            is_closing: false,
        }
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.store.write(&self.document.scene);
        self.store.finish_writing();
    }
}
