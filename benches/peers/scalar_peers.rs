//! The contestants of the libraries that take one point at a time.

use std::hint::black_box;

use bevy_math::{Vec3, Vec3A};
use fastnoise_lite::{CellularDistanceFunction, FastNoiseLite, FractalType, NoiseType};
use noise::{MultiFractal, NoiseFn, Seedable};
use noisefield_noise::Basis;
use noiz::prelude::{FractalLayers, LayeredNoise, NoiseFunction, Normed, Octave, Persistence, common_noise};

use crate::race::{Contestant, timed};

/// Returns a contestant that sums `get` over the points.
pub fn one_at_a_time<'a, P: Copy + 'a>(
    name: &'static str,
    points: Vec<P>,
    get: impl Fn(P) -> f64 + 'a,
) -> Vec<Contestant<'a>> {
    timed(name, move || _ = black_box(points.iter().map(|&point| get(point)).sum::<f64>()))
}

/// Returns every peer's contestants for six octaves of a basis.
pub fn all(basis: Basis, points: &[[f64; 3]]) -> Vec<Contestant<'static>> {
    let floats: Vec<_> = points.iter().map(|point| point.map(|part| part as f32)).collect();
    let (lite_type, of_noise, of_noiz) = match basis {
        Basis::Value => (NoiseType::Value, noise_rs::<noise::Value>(points), noiz::<common_noise::Value>(&floats)),
        Basis::Simplex => {
            (NoiseType::OpenSimplex2, noise_rs::<noise::Simplex>(points), noiz::<common_noise::Simplex>(&floats))
        }
        Basis::Worley => {
            (NoiseType::Cellular, noise_rs::<noise::Worley>(points), noiz::<common_noise::Worley>(&floats))
        }
        _ => (NoiseType::Perlin, noise_rs::<noise::Perlin>(points), noiz::<common_noise::Perlin>(&floats)),
    };
    let mut lite = FastNoiseLite::new();
    lite.set_noise_type(Some(lite_type));
    lite.set_cellular_distance_function(Some(CellularDistanceFunction::Euclidean));
    lite.set_fractal_type(Some(FractalType::FBm));
    lite.set_fractal_octaves(Some(6));
    lite.set_frequency(Some(1.0));
    let of_lite = one_at_a_time("fastnoise-lite", floats, move |[x, y, z]| lite.get_noise_3d(x, y, z).into());
    [of_lite, of_noise, of_noiz].into_iter().flatten().collect()
}

fn noise_rs<T: Default + Seedable + NoiseFn<f64, 3> + 'static>(points: &[[f64; 3]]) -> Vec<Contestant<'static>> {
    let fbm = noise::Fbm::<T>::new(0).set_octaves(6).set_lacunarity(2.0);
    one_at_a_time("noise", points.to_vec(), move |point| fbm.get(point))
}

/// Returns a contestant for each of the two types of vector that noiz takes.
fn noiz<T>(points: &[[f32; 3]]) -> Vec<Contestant<'static>>
where
    T: Default + Copy + 'static,
    common_noise::Fbm<T>: NoiseFunction<Vec3, Output = f32> + NoiseFunction<Vec3A, Output = f32>,
{
    let layers = FractalLayers { layer: Octave(T::default()), lacunarity: 2.0, amount: 6 };
    let fbm: common_noise::Fbm<T> = LayeredNoise::new(Normed::default(), Persistence(0.5), layers);
    let seed = black_box(noiz::rng::NoiseRng(0));
    let plain = points.iter().copied().map(Vec3::from).collect();
    let aligned = points.iter().copied().map(Vec3A::from).collect();
    let mut contestants = one_at_a_time("noiz", plain, move |point: Vec3| fbm.evaluate(point, &mut { seed }).into());
    contestants.extend(one_at_a_time("noiz", aligned, move |point: Vec3A| fbm.evaluate(point, &mut { seed }).into()));
    contestants
}
