//! Judges textures and planets in motion as the eye does: by each frame's RMS distance from the exact frame, once it is
//! scaled to the screen.

use noisefield_engine::{
    scene::{Mode, Scene, keys},
    testing::{rms_distance, scaled_as_on_screen, scene},
};

use super::{
    common::{
        seconds,
        stages::{Frames, Live},
    },
    run::{FULL_HD, Run, bump},
};

/// The time within which a frame must arrive to count: two frames of a screen of 60 Hz.
const MAX_MILLISECONDS: f64 = 1000.0 / 30.0;
/// The number of times that each preset is measured. Its best round counts, because other load only ever adds time.
const ROUNDS: usize = 3;

/// A way to move a picture by one frame.
type Motion = fn(&mut Scene);

/// The median time of some frames in motion, and the last one's error in levels of 255.
#[derive(Clone, Copy)]
struct Score {
    milliseconds: f64,
    error: f64,
    kilobytes: f64,
}

impl Score {
    fn of(start: &Scene, motion: Motion) -> Self {
        let mut scene = start.clone();
        let mut live = Live::default();
        let run = Run::with_edit(&mut live, &mut scene, motion, 7);
        let full_size = scene.canvas.size();
        let shown = scaled_as_on_screen(bytemuck::cast_slice(&live.pixels), live.size(full_size), full_size);
        drop(live);
        let mut exact = Frames::default();
        exact.paint(&scene);
        let error = rms_distance(&shown, bytemuck::cast_slice(&exact.pixels));
        Self { milliseconds: run.median(), error, kilobytes: run.kilobytes }
    }

    fn is_late(self) -> bool {
        self.milliseconds > MAX_MILLISECONDS
    }

    /// Returns the one that is in time or, if both or neither are, the one with the smaller error.
    fn better(self, other: Self) -> Self {
        if (self.is_late(), self.error) <= (other.is_late(), other.error) { self } else { other }
    }
}

/// Pans a texture, or turns a planet.
fn drag(scene: &mut Scene) {
    if scene.mode == Mode::Planet {
        scene.planet.facing[0] += 0.7;
    } else {
        scene.view.center[0] += 0.004 * scene.view.span;
    }
}

pub fn report() {
    let motions: [Motion; 3] = [|scene| bump(scene, keys::noise::SEED), |scene| bump(scene, keys::view::STEP), drag];
    let presets = Scene::preset_names().map(|name| (name, scene(name, &format!("{FULL_HD} canvas.samples=1"))));
    let presets: Vec<_> = presets.filter(|(_, scene)| matches!(scene.mode, Mode::Texture | Mode::Planet)).collect();
    let mut results: Vec<(f64, [Option<Score>; 3])> = vec![(f64::MAX, [None; 3]); presets.len()];
    for _ in 0..ROUNDS {
        for ((_, scene), (exact, scores)) in presets.iter().zip(&mut results) {
            let mut frames = Frames::default();
            frames.paint(scene);
            *exact = exact.min(1000.0 * seconds(|| frames.paint(scene)));
            for (motion, best) in motions.into_iter().zip(scores) {
                let score = Score::of(scene, motion);
                *best = Some(best.map_or(score, |best| best.better(score)));
            }
        }
    }

    println!("preset           exact ms    seed ms  error    playing ms  error    dragged ms  error    KB a frame");
    for ((name, _), (exact, scores)) in presets.iter().zip(&results) {
        print!("{name:<17}{exact:>8.0}");
        for (score, width) in scores.iter().flatten().zip([11, 14, 14]) {
            print!("{:>width$.1}{:>7.1}", score.milliseconds, score.error);
        }
        println!("{:>14.0}", scores[2].map_or(0.0, |score| score.kilobytes));
    }
    for (motion, label) in [(1, "playing: "), (2, "dragged: "), (0, "")] {
        let scores = || results.iter().filter_map(|(_, scores)| scores[motion]);
        let worst = scores().map(|score| score.error).fold(0.0, f64::max);
        let good = scores().filter(|score| !score.is_late() && score.error <= 3.0).count();
        println!("{label}the worst error is {worst:.1}");
        println!("{label}{good} of {} within 3 levels", presets.len());
    }
}
