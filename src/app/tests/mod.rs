//! Tests that operate the window as a user does, but with no display. This file holds the harness that they share.

mod code;
mod comparing;
mod decks;
mod document;
mod equations;
mod files;
mod finding;
mod flows;
mod jobs;
mod keeping;
mod keeping_at_random;
mod keyboard;
mod layers;
mod layout;
mod lessons;
mod links;
mod looking;
mod pen;
mod printing;
mod random_input;
mod showing;
mod studio;
mod terrain;
mod touch;
mod tracks;
mod wording;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Key, Modifiers, Pos2, accesskit::Role};
use egui_kittest::{Harness, kittest::Queryable};
use noisefield_engine::{
    scene::Scene,
    testing::{scene, wait_for},
    work::{
        jobs::{Jobs, Priority, manual::Manual},
        live::LiveWorker,
    },
};
use tempfile::TempDir;

use super::*;
use crate::app::{storage::work::Work, window::Folders};

/// A studio under test, with a temporary home folder.
///
/// The harness itself fails a test if a control has no name, or if a glyph is missing from every font.
struct Window {
    harness: Harness<'static, Studio>,
    /// The folder for the window's files. It is dropped last, because the studio saves its state there as it closes.
    home: Arc<TempDir>,
    has_manual_jobs: bool,
}

#[derive(Debug)]
struct TestDroppedFile(PathBuf);

impl egui::DroppedFile for TestDroppedFile {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Returns a start that opens `scene` paused, as if it came from a picture file.
fn at_rest_on(scene: Scene) -> Start {
    let opening = Opening { original: scene.clone(), scene, file: Some("picture.png".into()), preset: None };
    Start { opening: Some(opening), ..Start::default() }
}

impl Window {
    fn open_in(home: Arc<TempDir>, start: Start) -> Self {
        Self::build(home, |ctx, store| Studio::new(ctx, store, start))
    }

    fn build(home: Arc<TempDir>, make_studio: impl FnOnce(&egui::Context, Store) -> Studio) -> Self {
        let store = Store::open(Folders { data: home.path().join("data"), pictures: home.path().to_owned() });
        let builder = Harness::builder().with_size([1024.0, 640.0]).with_step_dt(1.0 / 20.0);
        Self {
            harness: builder.build_eframe(|context| make_studio(&context.egui_ctx, store)),
            home,
            has_manual_jobs: false,
        }
    }

    /// Opens a window whose jobs run, and whose time passes, only when the test tells the returned host.
    fn with_manual_jobs(scene: Scene) -> (Self, Manual) {
        let host = Manual::default();
        let jobs = Jobs::new(host.clone());
        let start = at_rest_on(scene);
        let make_studio = |ctx: &_, store| Studio::with_workers(ctx, store, start, LiveWorker::start(|| {}), jobs);
        (Self { has_manual_jobs: true, ..Self::build(Arc::new(TempDir::new().unwrap()), make_studio) }, host)
    }

    /// Opens a paused window on a preset, changed by `settings`, which are `key=value` pairs separated by spaces.
    fn showing(preset: &str, settings: &str) -> Self {
        let start = at_rest_on(scene(preset, settings));
        Self::open_in(Arc::new(TempDir::new().unwrap()), start)
    }

    /// Closes the window, and opens a new one that restores its saved state.
    fn reopened(self) -> Self {
        drop(self.harness);
        Self::open_in(self.home, Start::default())
    }

    /// Returns the work on the gallery's Recent shelf, and that on its Saved shelf.
    fn kept(&mut self) -> [Vec<Work>; 2] {
        let studio = self.harness.state_mut();
        studio.observe_work();
        studio.store.listing().cards().map(|cards| cards.iter().map(|card| card.read().unwrap().work).collect())
    }

    /// Returns the path of a file in the home folder.
    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn scene(&self) -> Scene {
        self.harness.state().document.scene.clone()
    }

    /// Runs enough frames for a gesture to end, for the short jobs that it starts to answer, and for a new dialog or
    /// menu to reach its final size.
    fn settle(&mut self) {
        for _ in 0..10 {
            if !self.has_manual_jobs {
                wait_for(|| (!self.harness.state().jobs.has_jobs(Priority::Answer)).then_some(()));
            }
            self.harness.step();
        }
    }

    fn resize(&mut self, width: f32, height: f32) {
        self.harness.set_size([width, height].into());
        self.settle();
    }

    /// Clicks at a position with the mouse.
    fn click_at(&mut self, position: Pos2) {
        self.harness.hover_at(position);
        self.harness.drag_at(position);
        self.harness.drop_at(position);
        self.settle();
    }

    /// Clicks the last control that has this label. If there is none, it looks in the top bar's menu.
    fn click(&mut self, label: &str) {
        if self.harness.query_all_by_label(label).next().is_none() && self.shows("More") && label != "More" {
            self.click("More");
        }
        self.harness.query_all_by_label(label).next_back().unwrap_or_else(|| panic!("no {label}")).click_accesskit();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        for quarter in 1..=4 {
            self.harness.hover_at(from.lerp(to, quarter as f32 / 4.0));
        }
        self.harness.drop_at(to);
        self.settle();
    }

    /// Drags a slider to a fraction of its length.
    fn drag_slider(&mut self, label: &str, fraction: f32) {
        let track = self.harness.get_by_role_and_label(Role::Slider, label).rect();
        self.drag(track.center(), track.lerp_inside([fraction, 0.5]));
    }

    /// Replaces the text of a field, and does not press Enter.
    fn type_into(&mut self, label: &str, text: &str) {
        // The last match is the field, because the row's label has the same name and comes first.
        self.harness.get_all_by_label(label).next_back().unwrap().focus();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.get_all_by_label(label).next_back().unwrap().type_text(text);
        self.settle();
    }

    fn drop_file(&mut self, name: &str) {
        let file = Arc::new(TestDroppedFile(self.path(name)));
        self.harness.input_mut().dropped_files.push(file);
        self.settle();
    }

    /// Returns whether any label in the window contains `text`.
    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn wait_to_show(&mut self, text: &str) {
        wait_for(|| {
            self.harness.step();
            self.shows(text).then_some(())
        });
    }

    /// Waits for the exact and complete frame of the current scene, and returns its pixels.
    fn picture(&mut self) -> Vec<[u8; 4]> {
        wait_for(|| {
            self.harness.step();
            let Studio { viewer, document, .. } = self.harness.state();
            let frame = viewer.live.frame.as_ref().filter(|frame| frame.info.is_complete && frame.info.is_exact)?;
            (frame.info.request.scene == document.scene).then(|| bytemuck::cast_slice(frame.buffer.as_raw()).to_vec())
        })
    }
}
