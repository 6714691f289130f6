//! The cases that use the noise crate as a game would. Ours has the quick hash.

use std::hint::black_box;

use noisefield_noise::{Basis, Grid, Hashing, Noise};
use rand::{RngExt, SeedableRng};

use crate::{
    common::is_wanted,
    quick_noise,
    race::{race, timed},
    scalar_peers::{self, one_at_a_time},
};

pub const CHUNK_SIDE: usize = 32;
pub const CHUNK_OCTAVES: usize = 4;
/// The samples to a unit in a chunk. Its finest octave then has a cell for every eight.
const CHUNK_WAVELENGTH: f64 = 64.0;

/// A picture of Perlin noise, which quick-noise and the studio's renderer both fill.
#[derive(Clone, Copy)]
pub struct Picture {
    pub size: [usize; 2],
    pub wavelength: f64,
    pub octaves: usize,
    pub lacunarity: f64,
    /// The offset of the top left corner, in pixels.
    pub offset: f64,
    pub z: Option<f64>,
}

impl Picture {
    pub fn area(self) -> usize {
        self.size[0] * self.size[1]
    }
}

/// Converts points to f32, with one list for each axis.
pub fn axes_of(points: &[[f64; 3]]) -> [Vec<f32>; 3] {
    [0, 1, 2].map(|axis| points.iter().map(|point| point[axis] as f32).collect())
}

fn random_points(count: usize) -> Vec<[f64; 3]> {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(0);
    (0..count).map(|_| [(); 3].map(|()| rng.random_range(-4.0..4.0))).collect()
}

fn noise(basis: Basis, octaves: usize) -> Noise {
    Noise::builder().basis(basis).hashing(Hashing::Quick).octaves(octaves as f64).build().unwrap()
}

fn scattered(case: &str, basis: Basis) {
    let points = random_points(1 << 18);
    let [xs, ys, zs] = axes_of(&points);
    let with = |hashing| {
        let noise = Noise::builder().basis(basis).hashing(hashing).build().unwrap();
        let (axes, mut values) = ([&*xs, &*ys, &*zs], vec![0.0; points.len()]);
        timed("ours", move || noise.fill_axes(axes, black_box(&mut values)))
    };
    // With AVX-512 the table is as quick for Perlin noise. The better hash counts.
    let ours = [Hashing::Quick, Hashing::Table].into_iter().flat_map(with).collect();
    race(case, points.len(), vec![ours, quick_noise::batches(basis, 6, &points)]);
}

/// Returns the origins of a row of chunks, in samples.
fn chunk_origins() -> Vec<[f64; 3]> {
    (0..16).map(|number| [number % 4, number / 4, 1].map(|index| (index * CHUNK_SIDE) as f64)).collect()
}

fn chunk_at(origin: [f64; 3], wavelength: f64) -> Grid {
    Grid::new(origin.map(|part| part / wavelength), [1.0 / wavelength; 3], [CHUNK_SIDE; 3])
}

fn fill_chunks(noise: &Noise, origins: &[[f64; 3]], wavelength: f64) -> impl FnMut() {
    let mut values = vec![0.0; CHUNK_SIDE.pow(3)];
    move || {
        for &origin in origins {
            noise.fill_grid(&chunk_at(origin, wavelength), black_box(&mut values));
        }
    }
}

fn chunks(case: &str, basis: Basis, wavelength: f64) {
    let origins = &chunk_origins();
    let noise = &noise(basis, CHUNK_OCTAVES);
    let ours = timed("ours", fill_chunks(noise, origins, wavelength));
    race(case, origins.len() * CHUNK_SIDE.pow(3), vec![ours, quick_noise::chunks(basis, wavelength, origins)]);
}

fn gradients(case: &str, basis: Basis) {
    let origins = &chunk_origins();
    let noise = &noise(basis, CHUNK_OCTAVES);
    let [mut values, mut xs, mut ys, mut zs] = [(); 4].map(|()| vec![0.0; CHUNK_SIDE.pow(3)]);
    let with = timed("with", || {
        for &origin in origins {
            let grid = chunk_at(origin, CHUNK_WAVELENGTH);
            noise.fill_grid_with_gradients(&grid, &mut values, black_box([&mut xs, &mut ys, &mut zs]));
        }
    });
    let without = timed("without", fill_chunks(noise, origins, CHUNK_WAVELENGTH));
    race(case, origins.len() * CHUNK_SIDE.pow(3), vec![with, without]);
}

fn get(case: &str, basis: Basis) {
    let points = random_points(1 << 13);
    let noise = noise(basis, 6);
    let ours = one_at_a_time("ours", points.clone(), move |point| noise.get(point));
    race(case, points.len(), vec![ours, scalar_peers::all(basis, &points)]);
}

/// Runs the cases that are wanted. A case is named in full, as `get-value`, or by either half of its name.
pub fn run() {
    type Case = fn(&str, Basis);
    let cases: [(&str, Case); 5] = [
        ("scattered", scattered),
        ("chunks", |case, basis| chunks(case, basis, CHUNK_WAVELENGTH)),
        ("fine", |case, basis| chunks(case, basis, CHUNK_WAVELENGTH / 2.0)),
        ("gradients", gradients),
        ("get", get),
    ];
    for (kind, run) in cases {
        for basis in [Basis::Perlin, Basis::Value, Basis::Simplex, Basis::Worley] {
            let case = format!("{kind}-{}", basis.name());
            if [&case, kind, basis.name()].into_iter().any(is_wanted) {
                run(&case, basis);
            }
        }
    }
}
