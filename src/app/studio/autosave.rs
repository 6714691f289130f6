//! Decides when to write the window's state to disk.

use std::time::Duration;

use egui::Context;
use noisefield_engine::scene::Scene;

use crate::app::{
    document::Document,
    storage::{saved_state::State, store::Store},
};

/// The minimum time between two writes. A crash loses the edits of about this much time.
const MIN_INTERVAL: Duration = Duration::from_secs(2);
/// The minimum time between two writes when only the playhead has moved.
const PLAYHEAD_INTERVAL: Duration = Duration::from_secs(30);

/// A record of what was last written, and when.
pub struct Autosave {
    state: State,
    timeless_scene: Scene,
    step: f64,
    written_at: Duration,
}

impl Autosave {
    pub fn new(store: &Store, document: &Document) -> Self {
        let scene = &document.scene;
        Self {
            state: store.state.clone(),
            timeless_scene: scene.without_playhead(),
            step: scene.view.step,
            written_at: Duration::ZERO,
        }
    }

    /// Writes the state if it has changed and enough time has passed.
    ///
    /// `now` must not come from egui's clock, which stands still while the window is hidden.
    pub fn update(&mut self, ctx: &Context, now: Duration, store: &mut Store, document: &Document) {
        let elapsed = now.saturating_sub(self.written_at);
        let is_edited = self.state != store.state || self.timeless_scene != document.scene.without_playhead();
        let is_playhead_due = self.step != document.scene.view.step && elapsed >= PLAYHEAD_INTERVAL;
        if !is_edited && !is_playhead_due {
            return;
        }
        if elapsed < MIN_INTERVAL || store.is_writing() {
            ctx.request_repaint_after_secs(0.5);
            return;
        }
        store.write(document);
        *self = Self { written_at: now, ..Self::new(store, document) };
    }
}
