//! The cases that run through the studio's own renderer, with its default hash.

use std::f64::consts::TAU;

use noisefield_engine::{
    scene::{Scene, keys},
    testing::{pool_at, scene},
};
use noisefield_noise::Basis;

use crate::{
    common::{
        is_wanted, level, seconds,
        stages::{Frames, Swarms},
    },
    library::Picture,
    quick_noise,
    race::{Contestant, race, timed},
};

const PLANE: Picture =
    Picture { size: [1024; 2], wavelength: 256.0, octaves: 6, lacunarity: 2.0, offset: 0.0, z: None };
const SLICE: Picture = Picture { z: Some(0.37), ..PLANE };
const PANNED: Picture = Picture { wavelength: 237.3, lacunarity: 2.17, offset: 1234.56, ..SLICE };

impl Picture {
    fn scene(self) -> Scene {
        let Self { size: [width, height], wavelength, octaves, lacunarity, offset, z } = self;
        let [x, y] = self.size.map(|side| (offset + side as f64 / 2.0) / wavelength);
        let span = width as f64 / wavelength;
        let z = z.unwrap_or(0.0);
        scene(
            "",
            &format!(
                "canvas.width={width} canvas.height={height} view.span={span} view.center=[{x},{y}] view.time={z} \
             noise.octaves={octaves} noise.lacunarity={lacunarity} color.palette=viridis"
            ),
        )
    }

    fn points(self) -> Vec<[f64; 3]> {
        let along = |pixel: usize| (self.offset + pixel as f64) / self.wavelength;
        (0..self.area())
            .map(|index| [along(index % self.size[0]), along(index / self.size[0]), self.z.unwrap_or(0.0)])
            .collect()
    }
}

/// Returns our contestant, which runs on one thread.
fn ours<'a, T: Send + 'a>(prepare: impl Fn() -> T, work: impl Fn(&mut T) + Sync + 'a) -> Vec<Contestant<'a>> {
    let pool = pool_at(level().1, 1);
    let mut state = prepare();
    vec![("ours", Box::new(move || pool.install(|| seconds(|| work(&mut state)))))]
}

/// Times `slice`, warped by two noises of three octaves. quick-noise's time is that of two grids and one batch.
fn warped() {
    let mut scene = SLICE.scene();
    scene.set(keys::noise::WARP, "1").unwrap();
    let with_grids = |(name, mut batch): Contestant<'static>| -> Contestant {
        let mut grids = quick_noise::planes(Picture { octaves: 3, ..SLICE });
        (name, Box::new(move || batch() + 2.0 * grids.iter_mut().map(|(_, run)| run()).fold(f64::MAX, f64::min)))
    };
    let quick = quick_noise::batches(Basis::Perlin, 6, &SLICE.points()).into_iter().map(with_grids).collect();
    race("warped", SLICE.area(), vec![ours(Frames::default, |frames| frames.measure(&scene)), quick]);
}

/// Times a planet's map. quick-noise is handed the points, which we also have to compute.
fn sphere() {
    let scene = scene("", "mode=planet planet.projection=equirectangular canvas.width=1024 canvas.height=512");
    let point = |index: usize| {
        let lon = TAU * ((index % 1024) as f64 + 0.5) / 1024.0;
        let from_pole = TAU * ((index / 1024) as f64 + 0.5) / 1024.0;
        [from_pole.sin() * lon.cos(), from_pole.sin() * lon.sin(), from_pole.cos()]
    };
    let points: Vec<_> = (0..1024 * 512).map(point).collect();
    let us = ours(Frames::default, |frames| frames.measure(&scene));
    race("sphere", points.len(), vec![us, quick_noise::batches(Basis::Perlin, 6, &points)]);
}

/// Runs the cases that are wanted.
pub fn run() {
    let cases = [("plane", PLANE), ("slice", SLICE), ("panned", PANNED), ("deep", Picture { octaves: 10, ..SLICE })];
    for (case, work) in cases.into_iter().filter(|(case, _)| is_wanted(case)) {
        let scene = &work.scene();
        // quick-noise's grid mode drops octaves that are finer than a pixel.
        let quick = if case == "deep" {
            quick_noise::batches(Basis::Perlin, work.octaves, &work.points())
        } else {
            quick_noise::planes(work)
        };
        race(case, work.area(), vec![ours(Frames::default, |frames| frames.measure(scene)), quick]);
    }
    if is_wanted("warped") {
        warped();
    }
    if is_wanted("sphere") {
        sphere();
    }
    if is_wanted("frame") {
        let work = Picture { size: [1920, 1080], ..PANNED };
        let scene = &work.scene();
        race(
            "frame",
            work.area(),
            vec![ours(Frames::default, |frames| frames.paint(scene)), quick_noise::planes(work)],
        );
    }
    let full_hd = "canvas.width=1920 canvas.height=1080";
    if is_wanted("particles") {
        let scene = scene("textbook-flow", &format!("{full_hd} flow.particles=1000000 flow.speed=1"));
        let mut swarms = Swarms::new(&scene);
        let plain = timed("plain loop", move || swarms.step_plainly());
        race("particles", 1_000_000, vec![ours(|| Swarms::new(&scene), Swarms::step), plain]);
    }
    if is_wanted("threads") {
        let on = |threads: usize, name: &'static str| -> Contestant {
            let mut scene = scene(
                "welcome",
                &format!("{full_hd} flow.particles=200000 flow.edges=respawn flow.fade=30 flow.lifetime=60"),
            );
            let pool = pool_at(level().1, threads);
            let mut frames = Frames::default();
            let mut step = 0;
            let frame = move || {
                step += 1;
                scene.set(keys::view::STEP, &step.to_string()).unwrap();
                pool.install(|| seconds(|| frames.paint(&scene)))
            };
            (name, Box::new(frame))
        };
        race("threads", 200_000, vec![vec![on(2, "two threads"), on(1, "one thread")]]);
    }
}
