//! Us and other noise libraries, interleaved, on the same work. Each figure is the best of its runs.

mod common;

use std::{hint::black_box, time::Instant};

use common::{is_wanted, scene, seconds};
use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use noise::{MultiFractal, NoiseFn};
use noisefield::{
    Sampler,
    bench_internals::{Frames, Swarms, levels, pool_at},
};
use quick_noise::{
    BatchNoise, Fbm, Grid, Perlin,
    simd::{SimdSliceIterExt, dispatch_simd},
};
use rand::{RngExt, SeedableRng};

/// How long the contestants of one case take turns.
const CASE_SECONDS: f64 = 3.5;
/// The scalar libraries are timed on this many samples.
const FEW: usize = 16_384;

#[derive(Clone, Copy)]
struct Work {
    size: [usize; 2],
    wavelength: f64,
    octaves: usize,
    lacunarity: f64,
    /// Of the top left corner, in pixels.
    offset: f64,
    z: Option<f64>,
}

const PLANE: Work = Work { size: [1024; 2], wavelength: 256.0, octaves: 6, lacunarity: 2.0, offset: 0.0, z: None };
const SLICE: Work = Work { z: Some(0.37), ..PLANE };
const PANNED: Work = Work { wavelength: 237.3, lacunarity: 2.17, offset: 1234.56, ..SLICE };

impl Work {
    fn area(self) -> usize {
        self.size[0] * self.size[1]
    }

    fn scene(self) -> noisefield::Scene {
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

/// quick-noise's grid mode is fastest in tiles, which then have to be copied into the picture.
#[dispatch_simd(A)]
fn quick_grid(work: Work, [tile_width, tile_height]: [usize; 2], tile: &mut [f32], out: &mut [f32]) {
    let [width, height] = work.size;
    let frequency = (1.0 / work.wavelength) as f32;
    for top in (0..height).step_by(tile_height) {
        for left in (0..width).step_by(tile_width) {
            let columns = tile_width.min(width - left);
            let rows = tile_height.min(height - top);
            let x = work.offset + left as f64;
            let y = work.offset + top as f64;
            let tile = &mut tile[..columns * rows];
            if let Some(z) = work.z {
                let grid = Grid::<3, A>::new(columns, rows, 1).sample_position(x, y, z * work.wavelength);
                grid.builder::<Fbm, Perlin>()
                    .octaves(work.octaves)
                    .lacunarity(work.lacunarity as f32)
                    .frequency(frequency)
                    .fill(tile);
            } else {
                let grid = Grid::<2, A>::new(columns, rows).sample_position(x, y);
                grid.builder::<Fbm, Perlin>()
                    .octaves(work.octaves)
                    .lacunarity(work.lacunarity as f32)
                    .frequency(frequency)
                    .fill(tile);
            }
            for (row, values) in tile.chunks(columns).enumerate() {
                out[(top + row) * width + left..][..columns].copy_from_slice(values);
            }
        }
    }
}

#[dispatch_simd(A)]
fn quick_batch(octaves: usize, axes: &[Vec<f32>; 3], out: &mut [f32]) {
    let [x, y, z] = axes;
    BatchNoise::<3, Fbm, Perlin>::builder(x.simd_iter::<A>(), y.simd_iter::<A>(), z.simd_iter::<A>())
        .octaves(octaves)
        .frequency(1.0)
        .fill(out);
}

/// Does the work once, and gives the seconds that it took. Contestants may share a name: the best counts.
type Contestant<'a> = (String, Box<dyn FnMut() -> f64 + 'a>);

/// Us on one thread, at the best level and at AVX2.
fn ours<'a, T: Send + 'a>(prepare: impl Fn() -> T, work: impl Fn(&mut T) + Sync + Copy + 'a) -> Vec<Contestant<'a>> {
    let chosen = levels().into_iter().enumerate().filter(|(rank, (name, _))| *rank == 0 || *name == "AVX2");
    let contestant = |(rank, (name, level)): (usize, (&str, _))| -> Contestant<'a> {
        let pool = pool_at(level, 1);
        let mut state = prepare();
        let name = if rank == 0 { "ours".into() } else { format!("ours with {name}") };
        (name, Box::new(move || pool.install(|| seconds(|| work(&mut state)))))
    };
    chosen.map(contestant).collect()
}

fn quick_grids(work: Work) -> Vec<Contestant<'static>> {
    let contestant = |shape: [usize; 2]| -> Contestant {
        let mut tile = vec![0.0; shape[0] * shape[1]];
        let mut out = vec![0.0; work.area()];
        ("quick-noise".into(), Box::new(move || seconds(|| quick_grid(work, shape, &mut tile, black_box(&mut out)))))
    };
    [[256, 512], [256, 256], [128, 512], [512, 256]].map(contestant).into()
}

fn quick_batches(octaves: usize, points: &[[f64; 3]]) -> Vec<Contestant<'static>> {
    let axes = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis] as f32).collect());
    let mut out = vec![0.0; points.len()];
    vec![("quick-noise".into(), Box::new(move || seconds(|| quick_batch(octaves, &axes, black_box(&mut out)))))]
}

/// What most people use.
fn scalar_peers(work: Work, points: &[[f64; 3]]) -> Vec<Contestant<'_>> {
    let mut lite = FastNoiseLite::new();
    lite.set_noise_type(Some(NoiseType::Perlin));
    lite.set_fractal_type(Some(FractalType::FBm));
    lite.set_fractal_octaves(Some(work.octaves as i32));
    lite.set_fractal_lacunarity(Some(work.lacunarity as f32));
    lite.set_frequency(Some(1.0));
    let fbm = noise::Fbm::<noise::Perlin>::new(0).set_octaves(work.octaves).set_lacunarity(work.lacunarity);
    let lite = move |&[x, y, z]: &[f64; 3]| match work.z {
        Some(_) => lite.get_noise_3d(x as f32, y as f32, z as f32),
        None => lite.get_noise_2d(x as f32, y as f32),
    };
    let fbm = move |&[x, y, z]: &[f64; 3]| if work.z.is_some() { fbm.get([x, y, z]) } else { fbm.get([x, y]) };
    let few = &points[..FEW];
    let share = FEW as f64 / points.len() as f64;
    vec![
        (
            "fastnoise-lite".into(),
            Box::new(move || seconds(|| _ = black_box(few.iter().map(&lite).sum::<f32>())) / share),
        ),
        ("noise".into(), Box::new(move || seconds(|| _ = black_box(few.iter().map(&fbm).sum::<f64>())) / share)),
    ]
}

/// Prints millions of items a second, and last the first contestant's speed over the rival's.
fn race(case: &str, items: usize, rival: &str, teams: Vec<Vec<Contestant>>) {
    let mut contestants: Vec<_> = teams.into_iter().flatten().collect();
    // The first run of all also allocates, and starts a stream.
    for (_, run) in &mut contestants {
        run();
    }
    let mut best = Vec::<(String, f64)>::new();
    let started = Instant::now();
    while started.elapsed().as_secs_f64() < CASE_SECONDS {
        for (name, run) in &mut contestants {
            // The first run brings the contestant's memory back into cache.
            let speed = items as f64 / run().min(run()) / 1e6;
            match best.iter_mut().find(|(known, _)| known == name) {
                Some((_, record)) => *record = record.max(speed),
                None => best.push((name.clone(), speed)),
            }
        }
    }
    let figures: Vec<String> = best.iter().map(|(name, speed)| format!("{name} {speed:.1}")).collect();
    let ratio = best[0].1 / best.iter().find(|(name, _)| name == rival).unwrap().1;
    println!("{case:<10} {} M/s; over {rival}: {ratio:.2}x", figures.join(", "));
}

fn main() {
    eprintln!("Millions of samples or particles a second. Ours runs on {}.", levels()[0].0);
    let cases = [("plane", PLANE), ("slice", SLICE), ("panned", PANNED), ("deep", Work { octaves: 10, ..SLICE })];
    for (case, work) in cases.into_iter().filter(|(case, _)| is_wanted(case)) {
        let scene = &work.scene();
        let points = work.points();
        // quick-noise's grid mode drops octaves that are finer than a pixel.
        let quick = if case == "deep" { quick_batches(work.octaves, &points) } else { quick_grids(work) };
        race(
            case,
            work.area(),
            "quick-noise",
            vec![ours(Frames::default, |frames| frames.measure(scene)), quick, scalar_peers(work, &points)],
        );
    }
    if is_wanted("scattered") {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(0);
        let points: &[_] =
            &(0..SLICE.area()).map(|_| [(); 3].map(|()| rng.random_range(-4.0..4.0))).collect::<Vec<_>>();
        let sampler = &Sampler::new(&SLICE.scene()).unwrap();
        let us = ours(|| vec![0.0; points.len()], |values| sampler.fill(points, values));
        race("scattered", points.len(), "quick-noise", vec![us, quick_batches(6, points), scalar_peers(SLICE, points)]);
    }
    if is_wanted("frame") {
        let work = Work { size: [1920, 1080], ..PANNED };
        let scene = &work.scene();
        race(
            "frame",
            work.area(),
            "quick-noise",
            vec![ours(Frames::default, |frames| frames.paint(scene)), quick_grids(work)],
        );
    }
    let full_hd = "canvas.width=1920 canvas.height=1080";
    if is_wanted("particles") {
        let scene = scene("textbook-flow", &format!("{full_hd} flow.particles=1000000 flow.speed=1"));
        let mut swarms = Swarms::new(&scene);
        let plain: Contestant = ("plain loop".into(), Box::new(move || seconds(|| swarms.step_plainly())));
        race("particles", 1_000_000, "plain loop", vec![ours(|| Swarms::new(&scene), Swarms::step), vec![plain]]);
    }
    if is_wanted("threads") {
        let on = |threads: usize, name: &str| -> Contestant {
            let mut scene = scene(
                "welcome",
                &format!("{full_hd} flow.particles=200000 flow.edges=respawn flow.fade=30 flow.lifetime=60"),
            );
            let pool = pool_at(levels()[0].1, threads);
            let mut frames = Frames::default();
            let mut step = 0;
            let frame = move || {
                step += 1;
                scene.set("view.step", &step.to_string()).unwrap();
                pool.install(|| seconds(|| frames.paint(&scene)))
            };
            (name.into(), Box::new(frame))
        };
        race("threads", 200_000, "one thread", vec![vec![on(2, "two threads"), on(1, "one thread")]]);
    }
}
