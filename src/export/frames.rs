//! The scene of each frame of an animation.

use crate::{
    scene::{Mode, Scene},
    view::{MAX_STEPS, STEPS_PER_SECOND},
};

/// The length of an animation that has no end of its own.
const DEFAULT_SECONDS: u32 = 4;

pub struct Frames<'a> {
    scene: &'a Scene,
    pub count: u32,
    /// The steps of the loop or the drawing that the frames are spread over, if there is one.
    whole: Option<u32>,
    /// A flipbook of tracks that don't loop reaches their end, this many steps on.
    last_frame_at: Option<f64>,
}

impl<'a> Frames<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let whole = if scene.is_drawing() {
            Some(scene.flow.steps)
        } else {
            Some(scene.view.period).filter(|&steps| steps > 0)
        };
        let fps = scene.export.fps;
        // The last frame shows where the tracks end.
        let tracked_seconds = (scene.tracks_end() - scene.view.step) / STEPS_PER_SECOND;
        let tracked =
            (tracked_seconds > 0.0).then(|| (tracked_seconds * f64::from(fps)).ceil().min(MAX_STEPS - 1.0) as u32 + 1);
        let natural = whole.map_or(tracked.unwrap_or(DEFAULT_SECONDS * fps), |steps| {
            (f64::from(steps) * f64::from(fps) / STEPS_PER_SECOND).round() as u32
        });
        let count = match (scene.export.frames, scene.export.grid()) {
            (0, Some([columns, rows])) => (columns * rows) as u32,
            (0, None) => natural.max(1),
            (frames, _) => frames,
        };
        let is_spread_over_tracks = whole.is_none() && tracked.is_some() && scene.export.grid().is_some();
        let last_frame_at = is_spread_over_tracks.then_some(tracked_seconds * STEPS_PER_SECOND);
        Self { scene, count, whole, last_frame_at }
    }

    /// A still scene, which renders frame `number` by itself.
    pub fn scene(&self, number: u32) -> Scene {
        let mut scene = self.scene.clone();
        if scene.is_drawing() {
            scene.flow.steps = (u64::from(scene.flow.steps) * u64::from(number + 1)).div_ceil(self.count.into()) as u32;
            return scene;
        }
        let elapsed = match (self.whole, self.last_frame_at) {
            (Some(steps), _) => f64::from(steps) * f64::from(number) / f64::from(self.count),
            (None, Some(steps)) => steps * f64::from(number) / f64::from(self.count - 1).max(1.0),
            (None, None) => STEPS_PER_SECOND * f64::from(number) / f64::from(scene.export.fps),
        };
        // Particles move in whole steps. Other frames can fall between two.
        scene.view.step += if scene.mode == Mode::Flow { elapsed.floor() } else { elapsed };
        scene
    }

    pub fn warning(&self) -> Option<String> {
        let (steps, frames) =
            self.whole.map_or((STEPS_PER_SECOND as u32, self.scene.export.fps), |steps| (steps, self.count));
        let (steps, frames) =
            self.last_frame_at.map_or((steps, frames), |steps| (steps.round() as u32, (self.count - 1).max(1)));
        let is_uneven = self.scene.mode == Mode::Flow && !self.scene.is_drawing() && steps % frames != 0;
        is_uneven.then(|| {
            format!(
                "{frames} frames don't divide {steps} steps, so the particles move unevenly; use a number that does"
            )
        })
    }
}
