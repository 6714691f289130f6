//! Compares our kernels with other noise libraries, in turns and on the same work. Each figure is the best of its runs.
//!
//! Name cases to run only those. `avx2` holds both us and quick-noise to that.

mod common;

use std::{f64::consts::TAU, hint::black_box, time::Instant};

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use noise::{MultiFractal, NoiseFn};
use noisefield_engine::{
    sampling::Sampler,
    scene::{Scene, keys},
    testing::{pool_at, scene},
};
use quick_noise::{
    BatchGenerator, BatchNoise, Cellular, Fbm, Grid, Perlin, Simplex, Value,
    simd::{Arch, SimdSliceIterExt, dispatch_simd},
};
use rand::{RngExt, SeedableRng};

use common::{
    is_held_to_avx2, is_wanted, level, seconds,
    stages::{Frames, Swarms},
};

/// The time for which the contestants of one case take turns.
const CASE_SECONDS: f64 = 3.5;
/// The scalar libraries are timed on this many samples.
const FEW: usize = 16_384;

#[derive(Clone, Copy)]
struct Work {
    size: [usize; 2],
    wavelength: f64,
    octaves: usize,
    lacunarity: f64,
    /// The offset of the top left corner, in pixels.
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

/// Work for quick-noise, on any instruction set.
trait QuickWork {
    fn run<A: Arch>(self);
}

#[dispatch_simd(A)]
fn at_its_best<W: QuickWork>(work: W) {
    work.run::<A>();
}

fn quick(work: impl QuickWork) {
    #[cfg(target_arch = "x86_64")]
    if is_held_to_avx2() {
        return fearless_simd::dispatch!(level().1, _simd => work.run::<quick_noise::simd::Avx2>());
    }
    at_its_best(work);
}

struct Tiled<'a>(Work, [usize; 2], &'a mut [f32], &'a mut [f32]);

impl QuickWork for Tiled<'_> {
    #[inline(always)]
    fn run<A: Arch>(self) {
        quick_grid::<A>(self.0, self.1, self.2, self.3);
    }
}

struct Batch<'a, G>(G, usize, &'a [Vec<f32>; 3], &'a mut [f32]);

impl<G: BatchGenerator<3>> QuickWork for Batch<'_, G> {
    #[inline(always)]
    fn run<A: Arch>(self) {
        let Self(_, octaves, [x, y, z], out) = self;
        BatchNoise::<3, Fbm, G>::builder(x.simd_iter::<A>(), y.simd_iter::<A>(), z.simd_iter::<A>())
            .octaves(octaves)
            .frequency(1.0)
            .fill(out);
    }
}

/// Fills a picture with quick-noise's grid mode. That is fastest in tiles, which then have to be copied.
#[inline(always)]
fn quick_grid<A: Arch>(work: Work, [tile_width, tile_height]: [usize; 2], tile: &mut [f32], out: &mut [f32]) {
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

/// Does the work once, and gives the seconds that it took. Contestants may share a name: the best counts.
type Contestant<'a> = (String, Box<dyn FnMut() -> f64 + 'a>);

/// Returns our contestant, which runs on one thread.
fn ours<'a, T: Send + 'a>(prepare: impl Fn() -> T, work: impl Fn(&mut T) + Sync + 'a) -> Vec<Contestant<'a>> {
    let pool = pool_at(level().1, 1);
    let mut state = prepare();
    vec![("ours".into(), Box::new(move || pool.install(|| seconds(|| work(&mut state)))))]
}

fn quick_grids(work: Work) -> Vec<Contestant<'static>> {
    let contestant = |shape: [usize; 2]| -> Contestant {
        let mut tile = vec![0.0; shape[0] * shape[1]];
        let mut out = vec![0.0; work.area()];
        ("quick-noise".into(), Box::new(move || seconds(|| quick(Tiled(work, shape, &mut tile, black_box(&mut out))))))
    };
    [[256, 512], [256, 256], [128, 512], [512, 256]].map(contestant).into()
}

fn quick_batches(
    basis: impl BatchGenerator<3> + Copy + 'static,
    octaves: usize,
    points: &[[f64; 3]],
) -> Vec<Contestant<'static>> {
    let axes = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis] as f32).collect());
    let mut out = vec![0.0; points.len()];
    vec![("quick-noise".into(), Box::new(move || seconds(|| quick(Batch(basis, octaves, &axes, black_box(&mut out))))))]
}

/// Returns the scalar libraries that most people use.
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

/// Times random points. Both of our hashes take part, and the better one counts.
fn scattered(case: &str, basis: &str, rival: impl BatchGenerator<3> + Copy + 'static) {
    if !is_wanted(case) {
        return;
    }
    let mut rng = rand_pcg::Pcg64::seed_from_u64(0);
    let points: &[_] =
        &(0..SLICE.area() / 4).map(|_| [(); 3].map(|()| rng.random_range(-4.0..4.0))).collect::<Vec<_>>();
    let samplers = ["table", "integer"]
        .map(|hash| Sampler::new(&scene("", &format!("noise.basis={basis} noise.hash={hash}"))).unwrap());
    let mut teams: Vec<_> = samplers
        .iter()
        .map(|sampler| ours(|| vec![0.0; points.len()], |values| sampler.fill(points, values)))
        .collect();
    teams.push(quick_batches(rival, 6, points));
    if basis == "perlin" {
        teams.push(scalar_peers(SLICE, points));
    }
    race(case, points.len(), "quick-noise", teams);
}

/// Times `slice`, warped by two noises of three octaves. quick-noise's time is that of two grids and one batch.
fn warped() {
    let mut scene = SLICE.scene();
    scene.set(keys::noise::WARP, "1").unwrap();
    let mut batch = quick_batches(Perlin::default(), 6, &SLICE.points()).remove(0).1;
    let mut grids = quick_grids(Work { octaves: 3, ..SLICE });
    let quick = move || batch() + 2.0 * grids.iter_mut().map(|(_, run)| run()).fold(f64::MAX, f64::min);
    let us = ours(Frames::default, |frames| frames.measure(&scene));
    race("warped", SLICE.area(), "quick-noise", vec![us, vec![("quick-noise".into(), Box::new(quick))]]);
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
    race("sphere", points.len(), "quick-noise", vec![us, quick_batches(Perlin::default(), 6, &points)]);
}

fn main() {
    eprintln!("Millions of samples or particles a second. Ours runs on {}.", level().0);
    let cases = [("plane", PLANE), ("slice", SLICE), ("panned", PANNED), ("deep", Work { octaves: 10, ..SLICE })];
    for (case, work) in cases.into_iter().filter(|(case, _)| is_wanted(case)) {
        let scene = &work.scene();
        let points = work.points();
        // quick-noise's grid mode drops octaves that are finer than a pixel.
        let quick =
            if case == "deep" { quick_batches(Perlin::default(), work.octaves, &points) } else { quick_grids(work) };
        race(
            case,
            work.area(),
            "quick-noise",
            vec![ours(Frames::default, |frames| frames.measure(scene)), quick, scalar_peers(work, &points)],
        );
    }
    scattered("scattered", "perlin", Perlin::default());
    scattered("value", "value", Value::default());
    scattered("simplex", "simplex", Simplex::default());
    scattered("worley", "worley", Cellular::default());
    if is_wanted("warped") {
        warped();
    }
    if is_wanted("sphere") {
        sphere();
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
            let pool = pool_at(level().1, threads);
            let mut frames = Frames::default();
            let mut step = 0;
            let frame = move || {
                step += 1;
                scene.set(keys::view::STEP, &step.to_string()).unwrap();
                pool.install(|| seconds(|| frames.paint(&scene)))
            };
            (name.into(), Box::new(frame))
        };
        race("threads", 200_000, "one thread", vec![vec![on(2, "two threads"), on(1, "one thread")]]);
    }
}
