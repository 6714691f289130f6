//! What the window holds.

use std::path::PathBuf;

use egui::{Context, Theme};

use super::autosave::Autosave;
use crate::{
    app::{
        dialogs::{Dialog, Explore, ExportDialog},
        document::Document,
        editing::Fit,
        file_jobs::FileJobs,
        forces::ForcesPanel,
        input::Input,
        layers::LayersPanel,
        learn::{Learn, OwnDeck},
        live_view::LiveView,
        notices::Notices,
        origin::Origin,
        pixels::Pixels,
        screen::Screen,
        store::Store,
        theme,
        timeline::Timeline,
        viewer::Viewer,
    },
    deck::Deck,
    jobs::{Helpers, Jobs},
    link::Link,
    live::Worker,
    scene::{Preset, Scene},
};

/// What the command line asks the window to open on.
#[derive(Default)]
pub struct Start {
    pub opening: Option<Opening>,
    pub deck: Option<(Deck, PathBuf)>,
    /// Opened in turn, after the rest.
    pub links: Vec<Link>,
}

/// A scene, and the one that it was changed from: a file's, a preset's or the default.
pub struct Opening {
    pub scene: Scene,
    pub original: Scene,
    pub file: Option<PathBuf>,
    pub preset: Option<String>,
}

pub struct Studio {
    pub document: Document,
    pub viewer: Viewer,
    pub timeline: Timeline,
    pub layers_panel: LayersPanel,
    pub forces_panel: ForcesPanel,
    pub learn: Learn,
    pub is_learning: bool,
    pub screen: Screen,
    pub dialog: Option<Dialog>,
    /// As it was closed, for the next export to start from.
    pub last_export: Option<Box<ExportDialog>>,
    pub last_explore: Option<Box<Explore>>,
    pub notices: Notices,
    pub jobs: Jobs,
    pub file_jobs: FileJobs,
    pub fit: Fit,
    pub store: Store,
    pub(super) input: Input,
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
        let jobs = Jobs::new(Helpers::new(worker.busy_flag(), waker()));
        Self::with_workers(ctx, store, start, worker, jobs)
    }

    pub fn with_workers(ctx: &Context, mut store: Store, start: Start, worker: Worker<Pixels>, jobs: Jobs) -> Self {
        theme::install(ctx);
        ctx.set_theme(if store.state.is_light { Theme::Light } else { Theme::Dark });
        let welcome = &Preset::ALL[0];
        let first_scene = || (welcome.scene(), Origin::preset(welcome.name, &welcome.scene()));
        let (scene, origin) = store.take_last_scene().unwrap_or_else(first_scene);
        let mut document = Document::new(scene, origin, !store.state.is_paused);
        let mut learn = Learn::new(store.folders.decks());
        let mut notices = Notices::default();
        let was_learning = learn.resume(&store.state).inspect_err(|error| notices.complain(error)).unwrap_or_default();
        let is_learning = start.deck.is_some() || was_learning && start.opening.is_none();
        if let Some((deck, path)) = start.deck {
            store.state.note_recent(&path);
            notices.say_any(learn.open(deck, Some(&path)).unwrap_or_default());
        }
        // Undo leads back to the last run's work.
        if let Some(Opening { scene, original, file, preset }) = start.opening {
            let name = preset.map_or_else(|| Origin::untitled().name, |preset| preset.to_lowercase());
            let origin =
                file.as_ref().map_or_else(|| Origin::preset(&name, &original), |file| Origin::file(file, &original));
            // A file opens at rest on its picture. A preset plays.
            document.open(scene, origin, file.is_none());
            if let Some(file) = &file {
                store.state.note_recent(file);
            }
        }
        if store.state.has_set_scene_aside {
            notices.say("Another window had a scene that was not saved. It is in the gallery.");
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
            fit: Fit::default(),
            store,
            is_closing: false,
        };
        start.links.into_iter().for_each(|link| studio.open_link(link));
        studio
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.learn.own.as_mut().map(OwnDeck::keep_draft);
        self.learn.note(&mut self.store.state, self.is_learning);
        self.store.write(&self.document);
        self.store.finish_writing();
    }
}
