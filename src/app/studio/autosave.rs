//! Decides when the window's state is written.

use std::time::Duration;

use egui::Context;

use crate::{
    app::{document::Document, saved_state::State, store::Store},
    scene::Scene,
};

/// A crash loses at most this much tweaking.
const INTERVAL: Duration = Duration::from_secs(2);
/// The playhead alone is worth a write only now and then.
const PLAYHEAD_INTERVAL: Duration = Duration::from_secs(30);

/// What was last written, and when.
pub struct Autosave {
    state: State,
    timeless_scene: Scene,
    step: f64,
    time: Duration,
}

impl Autosave {
    pub fn new(store: &Store, document: &Document) -> Self {
        let scene = &document.scene;
        Self {
            state: store.state.clone(),
            timeless_scene: scene.timeless(),
            step: scene.view.step,
            time: Duration::ZERO,
        }
    }

    /// egui's own clock stands still while the window is hidden, so `now` is another's.
    pub fn update(&mut self, ctx: &Context, now: Duration, store: &mut Store, document: &Document) {
        let waited = now.saturating_sub(self.time);
        let is_edited = self.state != store.state || self.timeless_scene != document.scene.timeless();
        let has_played_on = self.step != document.scene.view.step && waited >= PLAYHEAD_INTERVAL;
        if !is_edited && !has_played_on {
            return;
        }
        if waited < INTERVAL || store.is_writing() {
            return ctx.request_repaint_after_secs(0.5);
        }
        store.write(document);
        *self = Self { time: now, ..Self::new(store, document) };
    }
}
