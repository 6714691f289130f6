//! Runs of frames from the window's worker, and their times.

use std::time::Instant;

use noisefield_engine::scene::Scene;

use super::{
    ALLOCATOR,
    common::stages::{FrameStatus, Live},
};

pub const FULL_HD: &str = "canvas.width=1920 canvas.height=1080";

pub fn bump(scene: &mut Scene, key: &str) {
    let value: f64 = scene.get(key).unwrap().parse().unwrap();
    scene.set(key, &(value + 1.0).to_string()).unwrap();
}

/// The frames of a scene that changes each time.
pub struct Run {
    /// The time of each frame in milliseconds, sorted.
    times: Vec<f64>,
    pub last: FrameStatus,
    /// The memory that is allocated for each frame.
    pub kilobytes: f64,
}

impl Run {
    /// Shows frames of a scene in which one key rises by 1 each time.
    pub fn of(live: &mut Live, scene: &mut Scene, key: &str, frames: usize) -> Self {
        Self::with_edit(live, scene, |scene| bump(scene, key), frames)
    }

    /// Shows frames of a scene that `edit` changes before each.
    pub fn with_edit(live: &mut Live, scene: &mut Scene, mut edit: impl FnMut(&mut Scene), frames: usize) -> Self {
        let mut frame = || {
            edit(scene);
            let started = Instant::now();
            (live.show(scene), 1000.0 * started.elapsed().as_secs_f64())
        };
        // The worker takes a few frames to find its pace.
        (0..8).for_each(|_| _ = frame());
        let before = ALLOCATOR.stats().bytes_allocated;
        let (mut shown, mut times): (Vec<_>, Vec<_>) = (0..frames).map(|_| frame()).unzip();
        let kilobytes = (ALLOCATOR.stats().bytes_allocated - before) as f64 / 1000.0 / frames as f64;
        times.sort_by(f64::total_cmp);
        Self { times, last: shown.pop().unwrap(), kilobytes }
    }

    pub fn median(&self) -> f64 {
        self.times[self.times.len() / 2]
    }

    pub fn worst(&self) -> f64 {
        self.times[self.times.len() - 1]
    }
}

pub fn settled(scene: &Scene) -> Live {
    let mut live = Live::default();
    while !matches!(live.show(scene), FrameStatus { width: 1920, is_complete: true }) {}
    live
}
