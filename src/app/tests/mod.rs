//! The window, driven as a user drives it but with no display.

mod code;
mod comparing;
mod decks;
mod document;
mod files;
mod flows;
mod jobs;
mod keyboard;
mod layers;
mod lessons;
mod links;
mod studio;
mod terrain;
mod tracks;
mod walk;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Key, Modifiers, Pos2, accesskit::Role};
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::TempDir;

use super::*;
use crate::{
    Scene,
    jobs::{Jobs, manual::Manual},
    live::Worker,
    platform::Folders,
    testing::{scene, wait_for},
};

/// The harness itself fails a test on a control without a name, and on a glyph that no font has.
struct Window {
    harness: Harness<'static, Studio>,
    /// Dropped last: the studio saves its state as it closes.
    home: Arc<TempDir>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// As if it were opened from a picture.
fn at_rest_on(scene: Scene) -> Start {
    let opening = Opening { original: scene.clone(), scene, file: Some("picture.png".into()), preset: None };
    Start { opening: Some(opening), ..Start::default() }
}

impl Window {
    fn open_in(home: Arc<TempDir>, start: Start) -> Self {
        Self::built(home, |ctx, store| Studio::new(ctx, store, start))
    }

    fn built(home: Arc<TempDir>, studio: impl FnOnce(&egui::Context, Store) -> Studio) -> Self {
        let store = Store::open(Folders { data: home.path().join("data"), pictures: home.path().to_owned() });
        let builder = Harness::builder().with_size([1024.0, 640.0]).with_step_dt(1.0 / 20.0);
        Self { harness: builder.build_eframe(|context| studio(&context.egui_ctx, store)), home }
    }

    /// Its jobs run, and its time passes, only when the test says.
    fn with_manual_jobs(scene: Scene) -> (Self, Manual) {
        let host = Manual::default();
        let jobs = Jobs::new(host.clone());
        let start = at_rest_on(scene);
        let studio = |ctx: &_, store| Studio::with_workers(ctx, store, start, Worker::start(|| {}), jobs);
        (Self::built(Arc::new(TempDir::new().unwrap()), studio), host)
    }

    /// At rest on a preset, changed by `key=value` words.
    fn showing(preset: &str, settings: &str) -> Self {
        let start = at_rest_on(scene(preset, settings));
        Self::open_in(Arc::new(TempDir::new().unwrap()), start)
    }

    fn reopened(self) -> Self {
        drop(self.harness);
        Self::open_in(self.home, Start::default())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn scene(&self) -> Scene {
        self.harness.state().document.scene.clone()
    }

    /// Long enough for a gesture to end, and for what opens to find its size.
    fn settle(&mut self) {
        self.harness.run_steps(10);
    }

    fn click(&mut self, label: &str) {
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
        (1..=4).for_each(|quarter| self.harness.hover_at(from.lerp(to, quarter as f32 / 4.0)));
        self.harness.drop_at(to);
        self.settle();
    }

    fn drag_slider(&mut self, label: &str, fraction: f32) {
        let track = self.harness.get_by_role_and_label(Role::Slider, label).rect();
        self.drag(track.center(), track.lerp_inside([fraction, 0.5]));
    }

    fn type_into(&mut self, label: &str, text: &str) {
        // The row's own label comes before its field.
        self.harness.get_all_by_label(label).next_back().unwrap().focus();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.get_all_by_label(label).next_back().unwrap().type_text(text);
        self.settle();
    }

    fn drop_file(&mut self, name: &str) {
        let file = Arc::new(Dropped(self.path(name)));
        self.harness.input_mut().dropped_files.push(file);
        self.settle();
    }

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

    /// The canvas's pixels, once they are those of the scene as it stands.
    fn picture(&mut self) -> Vec<[u8; 4]> {
        wait_for(|| {
            self.harness.step();
            let Studio { viewer, document, .. } = self.harness.state();
            let frame = viewer.live.frame.as_ref().filter(|frame| frame.info.is_complete && frame.info.is_exact)?;
            (frame.info.request.scene == document.scene).then(|| bytemuck::cast_slice(frame.buffer.as_raw()).to_vec())
        })
    }
}
