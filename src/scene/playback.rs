//! A scene in time.

use std::borrow::Cow;

use super::{Mode, Scene};
use crate::{
    noise::NoiseSettings,
    view::{LAST_STEP, Timeline, ViewSettings},
};

impl Scene {
    pub(crate) fn timeline(&self) -> Timeline {
        let loops_through_z = self.view.period > 0 && self.view.rate != 0.0 && self.mode != Mode::Planet;
        self.view.timeline(self.drifts() || loops_through_z && self.noises().any(NoiseSettings::is_endless))
    }

    pub(crate) fn drifts(&self) -> bool {
        // A planet's layers only turn.
        self.layers.iter().any(|layer| layer.drifts() && (self.mode != Mode::Planet || layer.drift[0] != 0.0))
    }

    /// The step that its picture shows. A drawing is always rendered to its end.
    pub(crate) fn shown_step(&self) -> f64 {
        match self.mode {
            Mode::Flow if self.is_drawing() => self.flow.steps.into(),
            // Particles move in whole steps.
            Mode::Flow => self.view.step.floor(),
            Mode::Texture | Mode::Planet | Mode::Terrain => self.view.step,
        }
    }

    /// The step that the window shows. A drawing grows until its end.
    pub(crate) fn playhead(&self) -> f64 {
        if self.is_drawing() { self.shown_step().min(self.view.step.floor()) } else { self.shown_step() }
    }

    /// With its animated keys as the window shows them.
    pub(crate) fn at_playhead(&self) -> Cow<'_, Self> {
        self.posed(self.playhead())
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
        Self { view: ViewSettings { step: 0.0, ..self.view }, ..self.clone() }
    }

    /// Whether the playhead has anywhere to go.
    pub(crate) fn can_advance(&self) -> bool {
        let is_finished = self.is_drawing() && self.playhead() == self.shown_step();
        let has_tracks_left = self.tracks_end() > if self.view.period > 0 { 0.0 } else { self.view.step };
        (self.moves_without_tracks() || has_tracks_left) && !is_finished && self.view.step < LAST_STEP
    }
}
