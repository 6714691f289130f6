//! The scene of each frame of an animation.

use crate::{
    model::view::{MAX_STEPS, STEPS_PER_SECOND},
    scene::{Mode, Scene},
};

/// The length in seconds of an animation that has no end of its own.
const DEFAULT_SECONDS: u32 = 4;

/// The frames of a scene's animation: how many there are, and which step each one shows.
pub struct Frames<'a> {
    scene: &'a Scene,
    pub count: u32,
    /// The steps of the loop, the drawing or the repeating tracks that the frames are spread over, if there is one.
    total_steps: Option<u32>,
    /// The steps from the first frame to the last, for a flipbook whose tracks don't loop. It ends where they end.
    last_frame_at: Option<f64>,
}

impl<'a> Frames<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let total_steps = if scene.is_drawing() {
            Some(scene.flow.steps)
        } else if scene.view.period > 0 {
            Some(scene.view.period)
        } else {
            scene.tracks_round().map(|steps| steps.round().min(MAX_STEPS) as u32)
        };
        let fps = scene.export.fps;
        // The last frame shows where the tracks end.
        let tracked_seconds = (scene.tracks_end() - scene.view.step) / STEPS_PER_SECOND;
        let tracked_frames =
            (tracked_seconds > 0.0).then(|| (tracked_seconds * f64::from(fps)).ceil().min(MAX_STEPS - 1.0) as u32 + 1);
        let natural_count = total_steps.map_or(tracked_frames.unwrap_or(DEFAULT_SECONDS * fps), |steps| {
            (f64::from(steps) * f64::from(fps) / STEPS_PER_SECOND).round() as u32
        });
        let count = match (scene.export.frames, scene.export.sheet_grid()) {
            (0, Some([columns, rows])) => (columns * rows) as u32,
            (0, None) => natural_count.max(1),
            (frames, _) => frames,
        };
        let is_spread_over_tracks =
            total_steps.is_none() && tracked_frames.is_some() && scene.export.sheet_grid().is_some();
        let last_frame_at = is_spread_over_tracks.then_some(tracked_seconds * STEPS_PER_SECOND);
        Self { scene, count, total_steps, last_frame_at }
    }

    /// Returns a still scene that renders frame `number` by itself.
    pub fn scene(&self, number: u32) -> Scene {
        let mut scene = self.scene.clone();
        if scene.is_drawing() {
            scene.flow.steps = (u64::from(scene.flow.steps) * u64::from(number + 1)).div_ceil(self.count.into()) as u32;
            return scene;
        }
        let elapsed = match (self.total_steps, self.last_frame_at) {
            (Some(steps), _) => f64::from(steps) * f64::from(number) / f64::from(self.count),
            (None, Some(steps)) => steps * f64::from(number) / f64::from(self.count - 1).max(1.0),
            (None, None) => STEPS_PER_SECOND * f64::from(number) / f64::from(scene.export.fps),
        };
        // Particles move in integer steps. A frame of any other mode can fall between two steps.
        scene.view.step += if scene.mode == Mode::Flow { elapsed.floor() } else { elapsed };
        scene
    }

    /// Returns a warning if particles would take more steps in some frames than in others.
    pub fn warning(&self) -> Option<String> {
        let (steps, frames) = match (self.last_frame_at, self.total_steps) {
            (Some(steps), _) => (steps.round() as u32, (self.count - 1).max(1)),
            (None, Some(steps)) => (steps, self.count),
            (None, None) => (STEPS_PER_SECOND as u32, self.scene.export.fps),
        };
        let is_uneven = self.scene.mode == Mode::Flow && !self.scene.is_drawing() && steps % frames != 0;
        is_uneven.then(|| {
            format!(
                "{frames} frames don't divide {steps} steps, so the particles move unevenly; use a number that does"
            )
        })
    }
}
