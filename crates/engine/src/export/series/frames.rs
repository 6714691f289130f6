//! The scene of each frame of an animation.

use crate::{
    model::view::{MAX_STEPS, STEPS_PER_SECOND},
    scene::{Mode, Scene},
};

/// The length in seconds of an animation that has no end of its own.
pub const DEFAULT_SECONDS: f64 = 4.0;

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
        let fps = scene.export.exact_fps();
        // The last frame shows where the tracks end.
        let tracked_seconds = (scene.tracks_end() - scene.view.step) / STEPS_PER_SECOND;
        let tracked_frames =
            (tracked_seconds > 0.0).then(|| (tracked_seconds * fps).ceil().min(MAX_STEPS - 1.0) as u32 + 1);
        let natural_count = total_steps
            .map_or(tracked_frames.unwrap_or((DEFAULT_SECONDS * fps).round() as u32), |steps| {
                (f64::from(steps) * fps / STEPS_PER_SECOND).round() as u32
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

    /// Returns the number of frames that last just as long as the animation. Where tracks set the length,
    /// [`Self::count`] has one more, which shows their end.
    pub fn count_for_duration(&self) -> u32 {
        let Scene { export, view, .. } = self.scene;
        let seconds = (self.scene.tracks_end() - view.step) / STEPS_PER_SECOND;
        let is_set_by_tracks = self.total_steps.is_none() && export.frames == 0 && export.sheet_grid().is_none();
        if is_set_by_tracks && seconds > 0.0 {
            return ((seconds * export.exact_fps()).round() as u32).clamp(1, self.count);
        }
        self.count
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
            (None, None) => STEPS_PER_SECOND * f64::from(number) / scene.export.exact_fps(),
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
            (None, None) => (STEPS_PER_SECOND as u32, self.scene.export.fps.round() as u32),
        };
        let is_uneven = self.scene.mode == Mode::Flow && !self.scene.is_drawing() && steps % frames != 0;
        is_uneven.then(|| {
            format!(
                "{frames} frames don't divide {steps} steps, so the particles move unevenly; use a number that does"
            )
        })
    }
}
