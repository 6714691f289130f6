//! Tests of the analytic gradients against finite differences of the plain version.

use noisefield_noise::{
    Grid, Noise, Shape, WorleyOutput,
    internals::{Domain, NoiseSettings},
};
use rand::{RngExt, seq::IndexedRandom};

use crate::{
    at_every_level,
    noise::{assert_close, random_plane, random_settings, seeded},
};

fn random_noise(rng: &mut impl RngExt) -> Noise {
    let settings = NoiseSettings {
        octaves: rng.random_range(1.0..4.0),
        worley: *WorleyOutput::ALL.choose(rng).unwrap(),
        warp: if rng.random_bool(0.4) { rng.random_range(0.1..1.5) } else { 0.0 },
        shape: if rng.random() { *Shape::ALL.choose(rng).unwrap() } else { Shape::None },
        repeats: rng.random_range(0.5..3.0),
        equalize: rng.random_bool(0.2),
        power: if rng.random_bool(0.3) { rng.random_range(0.5..3.0) } else { 1.0 },
        ..random_settings(rng)
    };
    let is_sphere = rng.random_bool(0.2) && !settings.basis.traits().is_flat;
    Noise::new(&settings, if is_sphere { Domain::Sphere { radius: 2.0 } } else { random_plane(rng) })
}

/// Returns the slope along an axis, or `None` if a crease or a step lies within `step` of the point.
fn finite_difference(noise: &Noise, point: [f64; 3], axis: usize, step: f64) -> Option<f64> {
    let at = |distance: f64| {
        let mut moved = point;
        moved[axis] += distance;
        noise.sample(moved)
    };
    let [behind, here, ahead] = [-step, 0.0, step].map(at);
    let slope = (ahead - behind) / (2.0 * step);
    ((ahead - 2.0 * here + behind).abs() / step < 1e-3 * (1.0 + slope.abs())).then_some(slope)
}

#[test]
fn the_gradient_at_a_point_is_the_finite_difference() {
    let mut rng = seeded(4);
    let mut checked = 0;
    for _ in 0..600 {
        let noise = random_noise(&mut rng);
        println!("{noise:?}");
        for _ in 0..10 {
            let point = [(); 3].map(|()| rng.random_range(-9.0..9.0));
            let (value, gradient) = noise.get_with_gradient(point);
            assert_close(value, noise.sample(point), 1e-9);
            for axis in 0..3 {
                if let Some(slope) = finite_difference(&noise, point, axis, 1e-7) {
                    assert_close(gradient[axis], slope, 1e-3 * (1.0 + slope.abs()));
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 17_500, "only {checked} of 18,000 slopes were smooth");
}

#[test]
fn the_gradients_on_a_grid_are_the_finite_differences() {
    let mut rng = seeded(5);
    for case in 0..160 {
        let noise = random_noise(&mut rng);
        let size = [[19, 7, 3], [3, 11, 13], [261, 2, 1]][case % 3];
        let grid = Grid::new(
            [(); 3].map(|()| rng.random_range(-9.0..9.0)),
            [(); 3].map(|()| rng.random_range(-0.6f64..0.6).powi(3)),
            size,
        );
        let point = |index: usize| grid.point([index % size[0], index / size[0] % size[1], index / size[0] / size[1]]);
        let expected: Vec<_> = (0..grid.len())
            .map(|index| {
                (noise.sample(point(index)), [0, 1, 2].map(|axis| finite_difference(&noise, point(index), axis, 1e-7)))
            })
            .collect();
        println!("{noise:?} {grid:?}");
        at_every_level(|| {
            let [mut values, mut xs, mut ys, mut zs] = [(); 4].map(|()| vec![f32::NAN; grid.len()]);
            noise.fill_grid_with_gradients(&grid, &mut values, [&mut xs, &mut ys, &mut zs]);
            // In f32, a sample can fall on the other side of a crease or a step.
            let is_wrong = |&(index, (value, slopes)): &(usize, &(f64, [Option<f64>; 3]))| {
                let is_near =
                    |actual: f32, expected: f64| (f64::from(actual) - expected).abs() < 5e-3 * (1.0 + expected.abs());
                let gradient = [xs[index], ys[index], zs[index]];
                !is_near(values[index], *value)
                    || (0..3).any(|axis| slopes[axis].is_some_and(|slope| !is_near(gradient[axis], slope)))
            };
            let wrong: Vec<_> = expected.iter().enumerate().filter(is_wrong).collect();
            assert!(wrong.len() <= 1 + grid.len() / 100, "{} are wrong, such as {:?}", wrong.len(), wrong[0]);
        });
    }
}

#[test]
fn a_flat_grid_has_the_gradients_of_the_slice_at_zero() {
    let mut rng = seeded(6);
    for _ in 0..40 {
        let noise = random_noise(&mut rng);
        let [mut flat, mut solid] = [(); 2].map(|()| [(); 4].map(|()| vec![0.0; 60]));
        let [values, xs, ys, _] = &mut flat;
        noise.fill_grid_with_gradients(&Grid::new([0.3, 1.7], [0.11, 0.07], [20, 3]), values, [xs, ys]);
        let [values, xs, ys, zs] = &mut solid;
        noise.fill_grid_with_gradients(
            &Grid::new([0.3, 1.7, 0.0], [0.11, 0.07, 1.0], [20, 3, 1]),
            values,
            [xs, ys, zs],
        );
        assert_eq!(flat[..3], solid[..3]);
        assert_eq!(noise.get_with_gradient([0.3, 1.7]).1, noise.get_with_gradient([0.3, 1.7, 0.0]).1[..2]);
    }
}
