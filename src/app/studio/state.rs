//! Defines the studio's state, and how it is restored at startup and saved at exit.

use std::path::PathBuf;

use egui::{Context, Theme};
use noisefield_engine::{
    deck::Deck,
    link::Link,
    scene::{Preset, Scene},
    work::{
        jobs::{Jobs, Workers},
        live::LiveWorker,
    },
};

use super::autosave::Autosave;
use crate::app::{
    actions::input::Input,
    bars::timeline::Timeline,
    canvas::{live_view::LiveView, notices::Notices, pixels::Pixels, viewer::Viewer},
    dialogs::{Dialog, Explore, ExportDialog},
    document::{Document, key_edits::RangeFit, origin::Origin},
    layers::LayersPanel,
    learn::Learn,
    sidebar::forces::ForcesPanel,
    storage::{file_jobs::FileJobs, store::Store},
    window::{screen::Screen, theme},
};

/// The content that the command line asks the window to open at startup.
#[derive(Default)]
pub struct Start {
    pub opening: Option<Opening>,
    /// A deck to open, with the file that it was read from.
    pub deck: Option<(Deck, PathBuf)>,
    /// Links that are opened in order, after the scene and the deck.
    pub links: Vec<Link>,
}

/// A scene to open at startup, and where it came from.
pub struct Opening {
    /// The scene, with the command line's changes.
    pub scene: Scene,
    /// The scene without those changes: a file's scene, a preset or the default scene.
    pub original: Scene,
    pub file: Option<PathBuf>,
    /// The name of the preset, if the scene came from one.
    pub preset: Option<String>,
}

/// The root of the application, which owns all of the window's state.
pub struct Studio {
    pub document: Document,
    pub viewer: Viewer,
    pub timeline: Timeline,
    pub layers_panel: LayersPanel,
    pub forces_panel: ForcesPanel,
    pub learn: Learn,
    /// Whether the Learn view is shown in place of the scene's panels.
    pub is_learning: bool,
    pub screen: Screen,
    pub dialog: Option<Dialog>,
    /// The export dialog as it was closed, which the next export starts from.
    pub last_export: Option<Box<ExportDialog>>,
    /// The Explore dialog as it was closed, which the next exploration starts from.
    pub last_explore: Option<Box<Explore>>,
    pub notices: Notices,
    pub jobs: Jobs,
    pub file_jobs: FileJobs,
    pub range_fit: RangeFit,
    pub store: Store,
    pub(super) input: Input,
    pub(super) autosave: Autosave,
    /// Whether the window is waiting for its files to be written, and will then close.
    pub(super) is_closing: bool,
}

impl Studio {
    pub fn new(ctx: &Context, store: Store, start: Start) -> Self {
        let waker = || {
            let ctx = ctx.clone();
            move || ctx.request_repaint()
        };
        let worker = LiveWorker::start(waker());
        let jobs = Jobs::new(Workers::new(worker.busy_flag(), waker()));
        Self::with_workers(ctx, store, start, worker, jobs)
    }

    /// Creates the studio with a given live worker and job queue, so that tests can supply their own.
    pub fn with_workers(ctx: &Context, mut store: Store, start: Start, worker: LiveWorker<Pixels>, jobs: Jobs) -> Self {
        theme::install(ctx);
        ctx.set_theme(if store.state.is_light { Theme::Light } else { Theme::Dark });
        let welcome = &Preset::ALL[0];
        let first_scene = || (welcome.scene(), Origin::preset(welcome.name, &welcome.scene()));
        let (scene, origin) = store.take_last_scene().unwrap_or_else(first_scene);
        let mut document = Document::new(scene, origin, !store.state.is_paused);
        let mut learn = Learn::new(store.folders.decks());
        let mut notices = Notices::default();
        let was_learning = match learn.resume(&store.state) {
            Ok(was_learning) => was_learning,
            Err(error) => {
                notices.add_error(&error);
                false
            }
        };
        let is_learning = start.deck.is_some() || was_learning && start.opening.is_none();
        if let Some((deck, path)) = start.deck {
            store.state.add_recent_file(&path);
            let remark = learn.open(deck, Some(&path)).unwrap_or_default();
            notices.add_optional_info(remark);
        }
        // The new scene is opened on top of the restored one, so that undo leads back to the last run's work.
        if let Some(Opening { scene, original, file, preset }) = start.opening {
            let name = preset.map_or_else(|| Origin::untitled().name, |preset| preset.to_lowercase());
            let origin =
                file.as_ref().map_or_else(|| Origin::preset(&name, &original), |file| Origin::file(file, &original));
            // A file opens paused, so that it shows the picture that was saved. A preset starts to play.
            document.open(scene, origin, file.is_none());
            if let Some(file) = &file {
                store.state.add_recent_file(file);
            }
        }
        if store.state.has_set_scene_aside {
            notices.add_info("Another window had a scene that was not saved. It is in the gallery.");
        }
        let mut studio = Self {
            autosave: Autosave::new(&store, &document),
            viewer: Viewer::new(LiveView::new(worker), store.state.shows_plots),
            timeline: Timeline::default(),
            document,
            layers_panel: LayersPanel::default(),
            forces_panel: ForcesPanel::default(),
            learn,
            is_learning,
            screen: Screen::default(),
            input: Input::default(),
            dialog: None,
            last_export: None,
            last_explore: None,
            notices,
            file_jobs: FileJobs::new(jobs.clone()),
            jobs,
            range_fit: RangeFit::default(),
            store,
            is_closing: false,
        };
        for link in start.links {
            studio.open_link(link);
        }
        studio
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        if let Some(deck) = &mut self.learn.user_deck {
            _ = deck.write_draft();
        }
        self.learn.record_in(&mut self.store.state, self.is_learning);
        self.store.write(&self.document);
        self.store.finish_writing();
    }
}
