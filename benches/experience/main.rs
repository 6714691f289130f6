//! Measures how the window feels, by driving its own worker at 1920 by 1080 on all cores.
//!
//! Name parts to run only those. `soak` takes ten minutes, and runs only if it is named. `avx2` holds the
//! kernels to that.

#[path = "../common/mod.rs"]
mod common;
mod land;
mod motion;
mod run;

use std::{
    alloc::System,
    hint::black_box,
    time::{Duration, Instant},
};

use noisefield_engine::{
    base::progress::Progress,
    export::Export,
    sampling::pixels_of,
    scene::{Scene, keys},
    testing::{hold_to, scene},
};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use common::{
    is_wanted, level, seconds,
    stages::{FrameStatus, Frames, Live, Swarms},
};
use run::{FULL_HD, Run, bump, settled};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn presets() {
    println!("preset            sharp ms    playing ms  width  KB a frame    edit ms  worst  width");
    for name in Scene::preset_names() {
        let mut scene = scene(name, &format!("{FULL_HD} canvas.samples=1"));
        let mut frames = Frames::default();
        let mut moving = scene.clone();
        let mut sharp_frame = || {
            bump(&mut moving, keys::view::STEP);
            1000.0 * seconds(|| frames.paint(&moving))
        };
        let sharp = (0..12).map(|_| sharp_frame()).fold(f64::MAX, f64::min);
        drop(frames);

        let mut live = settled(&scene);
        std::thread::sleep(Duration::from_millis(150));
        let play = Run::of(&mut live, &mut scene, keys::view::STEP, 40);
        // The playhead is so far on that a drawing has to be redrawn from its start.
        if scene.get(keys::flow::FADE).unwrap() == "0" {
            scene.set(keys::view::STEP, "1000").unwrap();
        }
        let edit = Run::of(&mut live, &mut scene, keys::noise::SEED, 30);
        println!(
            "{name:<17}{sharp:>9.1}{:>14.1}{:>7}{:>12.0}{:>11.1}{:>7.1}{:>7}",
            play.median(),
            play.last.width,
            play.kilobytes,
            edit.median(),
            edit.worst(),
            edit.last.width
        );
    }
}

/// Returns the best time of a few turns for each piece of work, in milliseconds.
fn best_times(mut runs: Vec<Box<dyn FnMut() + '_>>) -> Vec<f64> {
    let mut best = vec![f64::MAX; runs.len()];
    for _ in 0..6 {
        for (run, best) in runs.iter_mut().zip(&mut best) {
            *best = best.min(1000.0 * seconds(run));
        }
    }
    best
}

/// Returns work that paints frames in which a key alternates between two values.
fn dragging(scene: &Scene, key: &str, values: [&str; 2]) -> Box<dyn FnMut()> {
    let mut scenes = values.map(|value| {
        let mut scene = scene.clone();
        scene.set(key, value).unwrap();
        scene
    });
    let mut frames = Frames::keeping_values();
    Box::new(move || {
        scenes.reverse();
        frames.paint(&scenes[0]);
    })
}

fn layers() {
    let shape = "layers.b.kind=ellipse layers.b.soft=300";
    let ridges = "layers.c.kind=noise layers.c.noise.fractal=ridged layers.c.frequency=2";
    let blends = "layers.a.blend=multiply layers.c.mask=below layers.c.curve=[[-1,0],[0,0.2],[1,1]]";
    for (what, more) in [
        ("plain noises", "mode=texture"),
        ("warped ones", "noise.warp=1 layers.a.noise.warp=1"),
        ("a planet", "mode=planet"),
    ] {
        let apart = format!("{FULL_HD} layers.a.kind=noise {shape} {ridges} {more}");
        let alone = ["noise", "a", "b", "c"].map(|name| format!("{apart} export.map={name}"));
        let measuring = |settings: &String| -> Box<dyn FnMut()> {
            let scene = scene("", settings);
            let mut frames = Frames::default();
            Box::new(move || frames.measure(&scene))
        };
        let times = best_times([format!("{apart} {blends}")].iter().chain(&alone).map(measuring).collect());
        let sum: f64 = times[1..].iter().sum();
        println!(
            "a stack of {what}: {:.1} ms, and its layers one by one {sum:.1} ms: {:.2}x",
            times[0],
            times[0] / sum
        );
    }

    let island = scene("island", &format!("{FULL_HD} canvas.samples=1"));
    let edits: [(&str, [&str; 2]); 4] = [
        (keys::noise::SEED, ["1", "2"]),
        ("layers.peaks.noise.persistence", ["0.4", "0.5"]),
        ("layers.coast.angle", ["0", "9"]),
        ("layers.peaks.amount", ["0.3", "0.4"]),
    ];
    let times = best_times(edits.iter().map(|(key, values)| dragging(&island, key, *values)).collect());
    for ((key, _), time) in edits.iter().zip(&times) {
        println!("dragging {key} of island: {time:.1} ms, {:.2} of a whole frame", time / times[0]);
    }
}

/// Times a stream of 100,000 particles around a word, with three forces.
fn steering() {
    let stream = format!("{FULL_HD} flow.particles=100000 flow.fade=30 flow.lifetime=60");
    let word = "layers.word.kind=text layers.word.text=Flow layers.word.blend=none flow.avoid=word";
    // The forces are weak, because strong ones would make the strokes longer and so slower to ink.
    let forces = "forces.0.kind=wind forces.0.strength=0.2 forces.1.kind=vortex \
                  forces.1.at=[0.2,0.3] forces.1.strength=0.4 \
                  forces.2.kind=vortex forces.2.at=[0.8,0.7] forces.2.strength=0.4";
    for field in ["flow.field=angle", "flow.field=curl"] {
        for rate in ["view.rate=0", "view.rate=0.1"] {
            let stepping = |more: &str| -> Box<dyn FnMut()> {
                let mut swarms = Swarms::new(&scene("textbook-flow", &format!("{stream} {field} {rate} {more}")));
                Box::new(move || (0..10).for_each(|_| swarms.step()))
            };
            let times = best_times(vec![stepping(""), stepping(&format!("{word} {forces}"))]);
            println!(
                "{field} {rate}: a plain step takes {:.2} ms, and a steered one {:.2}x",
                times[0] / 10.0,
                times[1] / times[0]
            );
        }
    }
    let mut scene = scene("textbook-flow", &format!("{stream} {word} {forces}"));
    let mut live = settled(&scene);
    for (what, key) in [("nothing", None), ("a force", Some("forces.1.at")), ("the word", Some("layers.word.at"))] {
        let frame = |number: u32| {
            bump(&mut scene, keys::view::STEP);
            if let Some(key) = key {
                scene.set(key, &format!("[{}, 0.5]", 0.3 + f64::from(number) / 100.0)).unwrap();
            }
            1000.0 * seconds(|| _ = live.show(&scene))
        };
        let mut times: Vec<f64> = (0..40).map(frame).collect();
        times.sort_by(f64::total_cmp);
        println!("a playing frame, while {what} is dragged: {:.1} ms", times[20]);
    }
}

/// Times terrain on the processor alone, as it is without the graphics card.
fn terrain() {
    for name in ["alps", "canyon", "volcanic-island", "flyover"] {
        let mut scene = scene(name, &format!("{FULL_HD} canvas.samples=1 terrain.heading=0"));
        let mut frames = Frames::default();
        frames.paint(&scene);
        let exact = best_times(vec![Box::new(|| frames.paint(&scene))])[0];
        drop(frames);
        bump(&mut scene, keys::view::TIME);
        let mut live = Live::default();
        let first = 1000.0 * seconds(|| _ = live.show(&scene));
        let sharp = seconds(|| while !matches!(live.show(&scene), FrameStatus { width: 1920, is_complete: true }) {});
        print!("{name}: an exact frame in {exact:.0} ms; first shown in {first:.0} ms, and sharp in {sharp:.1} s");
        for (what, key) in
            [("orbiting", keys::terrain::HEADING), ("playing", keys::view::STEP), ("an edit", keys::noise::SEED)]
        {
            let run = Run::of(&mut live, &mut scene, key, 30);
            print!("; {what} {:.0} ms at {}", run.median(), run.last.width);
        }
        println!();
    }
    let eroding = |grid: usize| -> Box<dyn FnMut()> {
        let settings =
            format!("canvas.width=64 canvas.height=64 noise.octaves=8 erosion.amount=0.6 erosion.grid={grid}");
        let mut scene = scene("", &settings);
        Box::new(move || {
            // Each turn needs a new seed, or it would find the last land in the cache.
            bump(&mut scene, keys::noise::SEED);
            black_box(pixels_of(&scene).unwrap());
        })
    };
    let times = best_times(vec![eroding(649), eroding(2049)]);
    println!("ten times the cells: {:.1}x the time, and {:.0} ms for 2049 by 2049", times[1] / times[0], times[1]);
}

fn scaling() {
    for (what, preset, small, large) in [
        ("pixels, texture", "terrain", "canvas.height=720", "canvas.width=4048 canvas.height=2277"),
        ("pixels, planet", "earth", "canvas.height=720", "canvas.width=4048 canvas.height=2277"),
        ("pixels, flow", "ink", "canvas.height=720", "canvas.width=4048 canvas.height=2277"),
        ("particles", "textbook-flow", "flow.steps=100 flow.particles=10000", "flow.steps=100 flow.particles=100000"),
        ("steps", "textbook-flow", "flow.steps=200", "flow.steps=2000"),
    ] {
        let scenes = [small, large].map(|settings| scene(preset, settings));
        let mut best = [f64::MAX; 2];
        for turn in 0..10 {
            best[turn % 2] = best[turn % 2].min(seconds(|| _ = black_box(pixels_of(&scenes[turn % 2]))));
        }
        println!("ten times the {what}: {:.1}x the time", best[1] / best[0]);
    }
}

/// Measures how long edits take to show while other work has all the cores.
fn under_load() {
    let edits = |what: &str, live: &mut Live| {
        let run = Run::of(live, &mut scene("terrain", FULL_HD), keys::noise::SEED, 100);
        println!("an edit {what}: {:.1} ms, at worst {:.1} ms", run.median(), run.worst());
    };
    edits("on an idle machine", &mut Live::default());

    let folder = tempfile::tempdir().unwrap();
    let progress = Progress::default();
    let export = Export::new(&scene("smoke", "canvas.width=16384 canvas.height=16384"), folder.path().join("a.png"));
    std::thread::scope(|scope| {
        let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
        let export = export.unwrap();
        let progress = &progress;
        let exporting = scope.spawn(move || pool.install(|| export.run(progress)));
        edits("during a 16384 by 16384 export", &mut Live::default());
        progress.cancel();
        assert!(exporting.join().unwrap().is_err(), "the export must outlast the edits");
    });

    let heaviest = "noise.basis=worley noise.octaves=16 noise.warp=16 flow.particles=2000000 flow.width=100 \
                    flow.speed=20 flow.cell=2 flow.fade=100000 flow.lifetime=100000";
    let mut live = Live::default();
    let mut worst = [0.0f64; 2];
    for _ in 0..5 {
        worst[0] = worst[0].max(seconds(|| live.post(&scene("welcome", &format!("{FULL_HD} {heaviest}")))));
        std::thread::sleep(Duration::from_secs(1));
        worst[1] = worst[1].max(seconds(|| _ = live.show(&scene("terrain", FULL_HD))));
    }
    let [posting, leaving] = worst.map(|seconds| 1000.0 * seconds);
    println!("the heaviest scene: posted in at worst {posting:.2} ms, and left for another in {leaving:.0} ms");
}

fn png() {
    let folder = tempfile::tempdir().unwrap();
    for preset in ["textbook-noise", "terrain", "earth", "ink"] {
        let scene = scene(preset, "canvas.width=4096 canvas.height=4096");
        let export = Export::new(&scene, folder.path().join("a.png")).unwrap();
        let mut best = [f64::MAX; 2];
        for _ in 0..4 {
            best[0] = best[0].min(seconds(|| _ = black_box(pixels_of(&scene))));
            best[1] = best[1].min(seconds(|| _ = export.run(&Progress::default()).unwrap()));
        }
        let [render, whole] = best.map(|seconds| 1000.0 * seconds);
        println!(
            "{preset} at 4096 by 4096: rendered in {render:.0} ms, as a PNG in {whole:.0} ms: {:.1}x",
            whole / render
        );
    }
}

fn soak() {
    let mut scene = scene("welcome", FULL_HD);
    let mut live = settled(&scene);
    let started = Instant::now();
    for minute in 1..=10 {
        while started.elapsed() < Duration::from_mins(minute) {
            bump(&mut scene, keys::view::STEP);
            live.show(&scene);
        }
        let stats = ALLOCATOR.stats();
        let held = (stats.bytes_allocated - stats.bytes_deallocated) as f64 / 1e6;
        println!("minute {minute}, step {}: {held:.2} MB held", scene.get(keys::view::STEP).unwrap());
    }
}

fn main() {
    hold_to(level().1);
    eprintln!("On {}.", level().0);
    let parts: [(&str, fn()); 9] = [
        ("presets", presets),
        ("motion", motion::report),
        ("layers", layers),
        ("steering", steering),
        ("terrain", terrain),
        ("land", land::report),
        ("scaling", scaling),
        ("load", under_load),
        ("png", png),
    ];
    parts.into_iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, run)| run());
    if std::env::args().any(|word| word == "soak") {
        soak();
    }
}
