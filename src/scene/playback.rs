//! A scene in time.

use super::Scene;
use crate::view::{LAST_STEP, ViewSettings};

impl Scene {
    /// The step that its picture shows. A drawing is always rendered to its end.
    pub(crate) fn shown_step(&self) -> i64 {
        if self.is_drawing() { self.flow.steps.into() } else { self.view.step as i64 }
    }

    /// The step that the window shows. A drawing grows until its end.
    pub(crate) fn playhead(&self) -> i64 {
        self.shown_step().min(self.view.step as i64)
    }

    /// This scene with a drawing cut off at the playhead.
    pub(crate) fn so_far(&self) -> Self {
        let mut scene = self.clone();
        if self.is_drawing() {
            scene.flow.steps = self.playhead() as u32;
        }
        scene
    }

    /// This scene without its playhead. What is left changes only by an edit.
    pub(crate) fn timeless(&self) -> Self {
        Self { view: ViewSettings { step: 0, ..self.view }, ..self.clone() }
    }

    /// Whether the playhead has anywhere to go.
    pub(crate) fn can_advance(&self) -> bool {
        let is_finished = self.is_drawing() && self.playhead() == self.shown_step();
        self.moves() && !is_finished && (self.view.step as f64) < LAST_STEP
    }
}
