//! The contestants of quick-noise, in each of its modes.

use std::{hint::black_box, sync::LazyLock};

use fearless_simd::Level;
use noisefield_noise::Basis;
use quick_noise::{
    BatchGenerator, BatchNoise, Cellular, Fbm, Grid, GridGenerator, Perlin, Simplex, Value,
    simd::{Arch, SimdSliceIterExt, dispatch_simd},
};

use crate::{
    common::{is_held_to_avx2, level},
    library::{CHUNK_OCTAVES, CHUNK_SIDE, Picture, axes_of},
    race::{Contestant, timed},
};

const NAME: &str = "quick-noise";

/// Work for quick-noise, on any instruction set.
trait QuickWork {
    fn run<A: Arch>(self);
}

#[dispatch_simd(A)]
fn at_its_best<W: QuickWork>(work: W) {
    work.run::<A>();
}

fn quick(work: impl QuickWork) {
    // Reading the command line for each chunk would count against quick-noise.
    static HELD_TO: LazyLock<Option<Level>> = LazyLock::new(|| is_held_to_avx2().then(|| level().1));
    if let Some(level) = *HELD_TO {
        return fearless_simd::dispatch!(level, _simd => work.run::<quick_noise::simd::Avx2>());
    }
    at_its_best(work);
}

struct Tiled<'a>(Picture, [usize; 2], &'a mut [f32], &'a mut [f32]);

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
fn quick_grid<A: Arch>(work: Picture, [tile_width, tile_height]: [usize; 2], tile: &mut [f32], out: &mut [f32]) {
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

/// One chunk by the grid mode: its origin in samples, and the wavelength.
struct GridChunk<'a, G>(G, [f64; 3], f64, &'a mut [f32]);

impl<G: GridGenerator<3>> QuickWork for GridChunk<'_, G> {
    #[inline(always)]
    fn run<A: Arch>(self) {
        let Self(_, [x, y, z], wavelength, out) = self;
        let grid = Grid::<3, A>::new(CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE).sample_position(x, y, z);
        grid.builder::<Fbm, G>().octaves(CHUNK_OCTAVES).frequency(1.0 / wavelength as f32).fill(out);
    }
}

/// The same chunk by the batch mode, for a basis that has no grid mode.
struct BatchChunk<'a, G>(GridChunk<'a, G>);

impl<G: BatchGenerator<3>> QuickWork for BatchChunk<'_, G> {
    #[inline(always)]
    fn run<A: Arch>(self) {
        let GridChunk(_, [x, y, z], wavelength, out) = self.0;
        let grid = Grid::<3, A>::new(CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE).sample_position(x, y, z);
        BatchNoise::<3, Fbm, G>::builder(grid.x_iter(), grid.y_iter(), grid.z_iter())
            .octaves(CHUNK_OCTAVES)
            .frequency(1.0 / wavelength as f32)
            .fill(out);
    }
}

/// Returns a contestant for each shape of tile.
pub fn planes(work: Picture) -> Vec<Contestant<'static>> {
    let contestant = |shape: [usize; 2]| {
        let mut tile = vec![0.0; shape[0] * shape[1]];
        let mut out = vec![0.0; work.area()];
        timed(NAME, move || quick(Tiled(work, shape, &mut tile, black_box(&mut out))))
    };
    [[256, 512], [256, 256], [128, 512], [512, 256]].into_iter().flat_map(contestant).collect()
}

pub fn batches(basis: Basis, octaves: usize, points: &[[f64; 3]]) -> Vec<Contestant<'static>> {
    let axes = axes_of(points);
    let mut out = vec![0.0; points.len()];
    timed(NAME, move || {
        let out = black_box(&mut out);
        match basis {
            Basis::Value => quick(Batch(Value::default(), octaves, &axes, out)),
            Basis::Simplex => quick(Batch(Simplex::default(), octaves, &axes, out)),
            Basis::Worley => quick(Batch(Cellular::default(), octaves, &axes, out)),
            _ => quick(Batch(Perlin::default(), octaves, &axes, out)),
        }
    })
}

pub fn chunks(basis: Basis, wavelength: f64, origins: &[[f64; 3]]) -> Vec<Contestant<'_>> {
    let mut out = vec![0.0; CHUNK_SIDE.pow(3)];
    timed(NAME, move || {
        for &origin in origins {
            let out = black_box(&mut out);
            match basis {
                Basis::Value => quick(GridChunk(Value::default(), origin, wavelength, out)),
                Basis::Simplex => quick(BatchChunk(GridChunk(Simplex::default(), origin, wavelength, out))),
                Basis::Worley => quick(BatchChunk(GridChunk(Cellular::default(), origin, wavelength, out))),
                _ => quick(GridChunk(Perlin::default(), origin, wavelength, out)),
            }
        }
    })
}
