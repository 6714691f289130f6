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

use super::keeping::Closing;
use crate::app::{
    actions::input::Input,
    bars::timeline::Timeline,
    canvas::{graphics_card::GraphicsCard, live_view::LiveView, notices::Notices, pixels::Pixels, viewer::Viewer},
    dialogs::{Dialog, Explore, ExportDialog},
    document::{Document, key_edits::RangeFit, origin::Origin},
    layers::LayersPanel,
    learn::Learn,
    sidebar::Sidebar,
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
    /// Whether the picture shows alone, and plays.
    pub is_picture_alone: bool,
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
    pub sidebar: Sidebar,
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
    pub(super) closing: Closing,
    /// The name for the work in view that the browser's history was last given.
    pub(super) history_mark: Option<String>,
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
    pub fn with_workers(ctx: &Context, store: Store, start: Start, worker: LiveWorker<Pixels>, jobs: Jobs) -> Self {
        theme::install(ctx);
        ctx.set_theme(if store.state.is_light { Theme::Light } else { Theme::Dark });
        GraphicsCard::of(ctx).set_turned_off(store.state.is_preview_off);
        let welcome = &Preset::ALL[0];
        let mut studio = Self {
            viewer: Viewer::new(LiveView::new(worker), store.state.shows_plots),
            timeline: Timeline::default(),
            document: Document::new(
                welcome.scene(),
                Origin::preset(welcome.name, &welcome.scene()),
                !store.state.is_paused,
            ),
            layers_panel: LayersPanel::default(),
            sidebar: Sidebar::default(),
            learn: Learn::new(store.state.answers.clone()),
            is_learning: false,
            screen: Screen::default(),
            input: Input::default(),
            dialog: None,
            last_export: None,
            last_explore: None,
            notices: Notices::default(),
            file_jobs: FileJobs::new(jobs.clone()),
            jobs,
            range_fit: RangeFit::default(),
            store,
            closing: Closing::No,
            history_mark: None,
        };
        studio.layers_panel.is_open = studio.store.state.shows_layers;
        studio.restore();
        studio.open_at_start(ctx, start);
        studio
    }

    /// Opens what the command line asks for, on top of the restored work, so that undo leads back to that.
    fn open_at_start(&mut self, ctx: &Context, Start { opening, deck, links, is_picture_alone }: Start) {
        if let Some(Opening { scene, original, file, preset }) = opening {
            let name = preset.map_or_else(|| Origin::untitled().name, |preset| preset.to_lowercase());
            let origin =
                file.as_ref().map_or_else(|| Origin::preset(&name, &original), |file| Origin::file(file, &original));
            // A file opens paused, so that it shows the picture that was saved. A preset starts to play.
            self.open(scene, origin, file.is_none());
            if let Some(file) = &file {
                self.store.note_read(file);
            }
        }
        if let Some((deck, path)) = deck {
            self.open_deck(deck, Some(&path));
        }
        for link in links {
            self.open_link(ctx, link);
        }
        if is_picture_alone {
            self.document.is_playing = true;
            self.screen.set_picture_alone(ctx, true);
        }
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.observe_work();
        // The user has been asked, if this could fail and lose anything.
        _ = self.store.close();
    }
}
