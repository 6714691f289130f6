//! Tests of the noise against reference values, and of its kernels against its plain version.

use glam::{DVec2, dvec2};
use noisefield_noise::{
    Basis, Fractal, Hashing, Noise, Shape, WorleyOutput,
    internals::{Axis, Domain, NoiseSettings, Parts, PlaneGrid, Region, Size, hash::even_point},
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};

use crate::at_every_level;

/// The rectangle of the noise's plane that a grid covers.
#[derive(Debug, Clone, Copy)]
struct Viewport {
    center: DVec2,
    extent: DVec2,
}

impl Viewport {
    fn axes(self, size: Size) -> [Axis; 2] {
        [
            Axis::new(self.center.x, self.extent.x, size.width, false),
            Axis::new(self.center.y, self.extent.y, size.height, false),
        ]
    }
}

pub fn seeded(seed: u64) -> rand_pcg::Pcg64 {
    rand_pcg::Pcg64::seed_from_u64(seed)
}

/// Returns the rows of a table of reference values, without its header.
fn rows(table: &str) -> Vec<Vec<&str>> {
    assert!(table.lines().count() > 1);
    table.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

fn number(text: &str) -> f64 {
    text.parse().unwrap()
}

#[track_caller]
pub fn assert_close(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let error = (actual.into() - expected).abs();
    assert!(error <= tolerance, "{expected} is missed by {error}, and {tolerance} is allowed");
}

fn sample_evenly(noise: &Noise, count: usize) -> Vec<f32> {
    let mut values = vec![0.0; count];
    noise.fill_points(&noise.domain().even_points(count), &mut values);
    values
}

fn grid(noise: &Noise, viewport: Viewport, size: Size, z: f64) -> Vec<f32> {
    let mut values = vec![f32::NAN; size.area()];
    let axes = viewport.axes(size);
    noise.fill_plane(&PlaneGrid { axes, z, region: size.full_region() }, &mut values, size.width);
    values
}

fn one_point(noise: &Noise, point: [f64; 3]) -> f32 {
    let mut value = [0.0];
    noise.fill_points(&[point], &mut value);
    value[0]
}

/// Checks the plain version, and both kernels at every level, against the expected value at each point.
fn check_answers(answers: &[(Noise, [f64; 3], f64)]) {
    at_every_level(|| {
        for (noise, [x, y, z], expected) in answers {
            let viewport = Viewport { center: dvec2(*x, *y), extent: DVec2::splat(1.0) };
            assert_close(noise.sample([*x, *y, *z]), *expected, 1e-6);
            assert_close(noise.get([*x, *y, *z]), *expected, 1e-6);
            assert_close(one_point(noise, [*x, *y, *z]), *expected, 1e-5);
            assert_close(grid(noise, viewport, Size::new(1, 1), *z)[0], *expected, 1e-5);
        }
    });
}

#[test]
fn values_match_the_reference_table() {
    let answer = |row: &Vec<&str>| {
        let settings = NoiseSettings {
            basis: *Basis::ALL.iter().find(|basis| basis.name() == row[0]).unwrap(),
            seed: row[1].parse().unwrap(),
            octaves: row[2].parse().unwrap(),
            persistence: number(row[3]),
            lacunarity: number(row[4]),
            normalize: row[5] == "true",
            ..NoiseSettings::default()
        };
        (Noise::new(&settings, Domain::FLAT), [6, 7, 8].map(|column| number(row[column])), number(row[9]))
    };
    check_answers(&rows(include_str!("../data/noise.csv")).iter().map(answer).collect::<Vec<_>>());
}

#[test]
fn tiling_matches_the_python_package() {
    let answer = |row: &Vec<&str>| {
        let settings = NoiseSettings { basis: Basis::Pnoise2, octaves: row[1].parse().unwrap(), ..Default::default() };
        let period = Some(number(row[0]));
        let domain = Domain::Plane { periods: [period, period, None], resting_z: None };
        (Noise::new(&settings, domain), [number(row[2]), number(row[3]), 0.0], number(row[4]))
    };
    check_answers(&rows(include_str!("../data/pnoise-repeat.csv")).iter().map(answer).collect::<Vec<_>>());
}

#[test]
fn seeds_shuffle_the_table_as_numpy_does() {
    for row in rows(include_str!("../data/shuffled-tables.csv")) {
        let expected: Vec<u8> = row[1].split(' ').map(|entry| entry.parse::<u8>().unwrap()).collect();
        assert_eq!(
            Noise::new(&NoiseSettings { seed: row[0].parse().unwrap(), ..Default::default() }, Domain::FLAT).table()[..],
            expected
        );
    }
}

/// Draws random settings. Worley's cell values are left out: they jump, so rounding can put a sample on either side.
pub fn random_settings(rng: &mut impl RngExt) -> NoiseSettings {
    NoiseSettings {
        basis: *Basis::ALL.choose(rng).unwrap(),
        hash: *Hashing::ALL.choose(rng).unwrap(),
        seed: rng.random(),
        octaves: rng.random_range::<u32, _>(1..=9).into(),
        persistence: rng.random_range(0.2..0.6),
        lacunarity: rng.random_range(1.0..2.6),
        fractal: *Fractal::ALL.choose(rng).unwrap(),
        worley: *WorleyOutput::ALL[..3].choose(rng).unwrap(),
        elongation: if rng.random() { 1.0 } else { rng.random_range(0.5..3.0) },
        stagger: rng.random(),
        ..NoiseSettings::default()
    }
}

pub fn random_plane(rng: &mut impl RngExt) -> Domain {
    let periods = [(); 3].map(|()| rng.random_bool(0.3).then(|| rng.random_range(0.3..300.0)));
    Domain::Plane { periods, resting_z: None }
}

/// Checks both kernels, at every level, against the plain version at each pixel of a picture.
fn check_kernels(noise: &Noise, viewport: Viewport, size: Size, z: f64, tolerance: f64) {
    let [x, y] = viewport.axes(size);
    let point = |index: usize| [x.at((index % size.width) as f64), y.at((index / size.width) as f64), z];
    let expected: Vec<f64> = (0..size.area()).map(|index| noise.sample(point(index))).collect();
    println!("{noise:?} {viewport:?} {size:?}");
    for (index, &expected) in expected.iter().enumerate() {
        assert_close(noise.get(point(index)), expected, tolerance);
    }
    at_every_level(|| {
        let mut scattered = vec![f32::NAN; size.area()];
        noise.fill_points(&(0..size.area()).map(point).collect::<Vec<_>>(), &mut scattered);
        for (index, on_grid) in grid(noise, viewport, size, z).into_iter().enumerate() {
            assert_close(on_grid, expected[index], tolerance);
            assert_close(scattered[index], expected[index], tolerance);
        }
    });
}

#[test]
fn kernels_agree_with_the_plain_version_at_odd_sizes_and_far_away() {
    let mut rng = seeded(1);
    let sizes = [Size::new(1, 1), Size::new(17, 13), Size::new(263, 5), Size::new(3, 131)];
    for case in 0..240 {
        let noise = Noise::new(&random_settings(&mut rng), random_plane(&mut rng));
        let far = [1.0, 300.0, 1e9][case % 3];
        let [x, y, z] = [(); 3].map(|()| rng.random_range(-far..far));
        let viewport = Viewport { center: dvec2(x, y), extent: DVec2::splat(rng.random_range(0.1..40.0)) };
        check_kernels(&noise, viewport, sizes[case % 4], z, 1e-5);
    }
}

/// Warp and shaping multiply the rounding error of the sum by their own steepness.
#[test]
fn kernels_agree_with_the_plain_version_under_warp_and_shaping() {
    let mut rng = seeded(2);
    for _ in 0..60 {
        let settings = NoiseSettings {
            warp: if rng.random() { rng.random_range(0.1..2.0) } else { 0.0 },
            shape: *Shape::ALL.choose(&mut rng).unwrap(),
            equalize: rng.random_bool(0.3),
            power: if rng.random() { rng.random_range(1.0..3.0) } else { 1.0 },
            ..random_settings(&mut rng)
        };
        let viewport = Viewport { center: dvec2(rng.random_range(-9.0..9.0), 2.0), extent: DVec2::splat(3.0) };
        check_kernels(&Noise::new(&settings, random_plane(&mut rng)), viewport, Size::new(21, 9), 0.4, 1e-3);
    }
}

#[test]
fn worley_cell_values_agree_with_the_plain_version() {
    for &hashing in Hashing::ALL {
        let noise = Noise::builder().basis(Basis::Worley).worley(WorleyOutput::Cell).hashing(hashing).octaves(2.0);
        let viewport = Viewport { center: dvec2(0.3, 0.7), extent: DVec2::splat(9.0) };
        check_kernels(&noise.build().unwrap(), viewport, Size::new(31, 31), 0.2, 1e-5);
    }
}

#[test]
fn the_quick_hash_is_right_where_its_stretches_meet() {
    for basis in [Basis::Perlin, Basis::Value, Basis::Simplex, Basis::Worley] {
        let noise = Noise::builder().basis(basis).hashing(Hashing::Quick).octaves(2.0).build().unwrap();
        for edge in [16_384.0, -32_768.0, 98_304.0, 2f64.powi(31), -(2f64.powi(40))] {
            let viewport = Viewport { center: DVec2::splat(edge), extent: DVec2::splat(11.0) };
            check_kernels(&noise, viewport, Size::new(40, 25), edge - 0.3, 1e-5);
        }
    }
}

/// A search that skips cells is wrong only for the rare sample whose nearest points are far away.
#[test]
fn quick_worley_noise_never_skips_a_point_that_counts() {
    for worley in [WorleyOutput::Nearest, WorleyOutput::Second] {
        let noise = Noise::builder().basis(Basis::Worley).worley(worley).hashing(Hashing::Quick).octaves(1.0);
        let noise = noise.build().unwrap();
        for point in noise.domain().even_points(100_000) {
            let point = [point[0], point[1], point[0] - 3.0 * point[1]];
            assert_close(noise.get(point), noise.sample(point), 1e-9);
            assert_close(one_point(&noise, point), noise.sample(point), 1e-5);
        }
    }
}

#[test]
fn worley_noise_has_the_same_bits_whether_or_not_its_points_share_cells() {
    for (&worley, &hash) in WorleyOutput::ALL.iter().cycle().zip(Hashing::ALL.iter().cycle()).take(12) {
        let noise =
            Noise::new(&NoiseSettings { basis: Basis::Worley, worley, hash, ..Default::default() }, Domain::FLAT);
        let along_a_row: Vec<_> =
            (0..4096).map(|index| [f64::from(index) * 0.0031, 0.37 + f64::from(index / 256), 0.6]).collect();
        let far_apart = |index: usize| index * 1031 % 4096;
        at_every_level(|| {
            let [mut together, mut apart] = [vec![0.0; 4096], vec![0.0; 4096]];
            noise.fill_points(&along_a_row, &mut together);
            noise.fill_points(&(0..4096).map(|index| along_a_row[far_apart(index)]).collect::<Vec<_>>(), &mut apart);
            assert!((0..4096).all(|index| apart[index] == together[far_apart(index)]), "{worley:?}");
        });
    }
}

#[test]
fn a_sample_does_not_depend_on_the_region_around_it() {
    let noise = Noise::new(&NoiseSettings { lacunarity: 2.17, octaves: 9.0, ..Default::default() }, Domain::FLAT);
    let viewport = Viewport { center: dvec2(0.37, -5.1), extent: dvec2(4.3, 2.9) };
    let size = Size::new(300, 200);
    let full = grid(&noise, viewport, size, 0.3);
    let part = Region { left: 37, top: 101, width: 250, height: 33 };
    let mut values = vec![0.0; 250 * 33];
    noise.fill_plane(&PlaneGrid { axes: viewport.axes(size), z: 0.3, region: part }, &mut values, 250);
    for (row, values) in values.chunks(250).enumerate() {
        assert_eq!(values, &full[(101 + row) * 300 + 37..][..250]);
    }
}

#[test]
fn noise_is_as_exact_a_billion_units_away() {
    // The table repeats every 256 units, so the far picture must be the near one.
    let noise = Noise::new(&NoiseSettings::default(), Domain::FLAT);
    let picture = |away: f64| {
        grid(&noise, Viewport { center: DVec2::splat(away), extent: DVec2::splat(4.0) }, Size::new(64, 64), away + 0.25)
    };
    assert_eq!(picture(256.0 * 4e6), picture(0.0));
}

#[test]
fn random_noises_are_periodic_and_within_their_range() {
    let mut rng = seeded(3);
    for _ in 0..300 {
        let settings = NoiseSettings {
            octaves: rng.random_range::<u32, _>(1..=6).into(),
            warp: if rng.random() { rng.random_range(0.0..3.0) } else { 0.0 },
            shape: *[Shape::None, Shape::Marble, Shape::Wood].choose(&mut rng).unwrap(),
            ..random_settings(&mut rng)
        };
        let periods = [(); 3].map(|()| rng.random_range(0.2..20.0));
        let noise = Noise::new(&settings, Domain::Plane { periods: periods.map(Some), resting_z: None });
        let bound = match settings.basis {
            Basis::Value | Basis::Simplex | Basis::Worley | Basis::UnitGradient => 1.0,
            _ => settings.fractal.fold(1.0364).max(1.0),
        };
        assert!(sample_evenly(&noise, 2000).iter().all(|value| f64::from(value.abs()) <= bound + 1e-6), "{settings:?}");
        let point = [(); 3].map(|()| rng.random_range(-30.0..30.0));
        for axis in 0..3 {
            let mut moved = point;
            moved[axis] += periods[axis] * f64::from(rng.random_range(1..4));
            assert_close(noise.sample(moved), noise.sample(point), 1e-8);
        }
    }
}

#[test]
fn no_choice_of_gradients_takes_simplex_noise_past_one() {
    let noise = Noise::new(&NoiseSettings { basis: Basis::Simplex, octaves: 1.0, ..Default::default() }, Domain::FLAT);
    let best_case = |index| {
        let Parts::Corners(corners) = noise.trace(even_point(index)).octaves.remove(0).parts else {
            panic!("it has corners")
        };
        let best_ramp = |[x, y, z]: [f64; 3]| (x + y).max(y + z).max(x + z);
        corners.iter().map(|corner| corner.weight * best_ramp(corner.offset.map(f64::abs))).sum::<f64>()
    };
    let highest = (0..100_000).map(best_case).fold(0.0, f64::max);
    assert!((0.97..=1.0).contains(&highest), "{highest}");
}

#[test]
fn extreme_settings_stay_finite() {
    for &basis in Basis::ALL {
        for period in [None, Some(1e-3), Some(1e9)] {
            let extreme = NoiseSettings {
                basis,
                octaves: 16.0,
                persistence: 2.0,
                lacunarity: 4.0,
                warp: 16.0,
                normalize: false,
                ..Default::default()
            };
            let noise = Noise::new(&extreme, Domain::Plane { periods: [period; 3], resting_z: None });
            let viewport = Viewport { center: dvec2(1e12, -1e12), extent: DVec2::splat(1e4) };
            assert!(grid(&noise, viewport, Size::new(20, 9), 1e12).iter().all(|value| value.is_finite()));
            assert!(noise.sample([1e12; 3]).is_finite());
        }
    }
}

fn mean_square(values: impl Iterator<Item = f64>) -> f64 {
    let squares: Vec<f64> = values.map(|value| value * value).collect();
    squares.iter().sum::<f64>() / squares.len() as f64
}

#[test]
fn with_stagger_the_origin_varies_like_any_other_place() {
    let variance = |stagger, point| {
        let noise = |seed| Noise::new(&NoiseSettings { seed, stagger, ..Default::default() }, Domain::FLAT);
        mean_square((0..2000).map(|seed| noise(seed).sample(point)))
    };
    assert_eq!(variance(false, [0.0; 3]), 0.0);
    assert_close(variance(true, [0.0; 3]) / variance(true, [3.37, -8.61, 0.0]), 1.0, 0.15);
}

#[test]
fn neighboring_seeds_share_nothing() {
    for basis in [Basis::Perlin, Basis::Value, Basis::Simplex, Basis::Worley] {
        let centered = |seed| {
            let values = sample_evenly(
                &Noise::new(&NoiseSettings { basis, seed, octaves: 1.0, ..Default::default() }, Domain::FLAT),
                20_000,
            );
            let mean = values.iter().sum::<f32>() / 20_000.0;
            values.into_iter().map(move |value| f64::from(value - mean))
        };
        let covariance = centered(7).zip(centered(8)).map(|(a, b)| a * b).sum::<f64>() / 20_000.0;
        assert_close(covariance / mean_square(centered(7)), 0.0, 0.05);
    }
}

#[test]
fn tiling_keeps_full_contrast_at_the_seam() {
    let on_line = |x: f64| {
        mean_square((0..3000).map(|seed| {
            let settings =
                NoiseSettings { seed, lacunarity: 2.17, warp: 0.5, octaves: 3.0, stagger: true, ..Default::default() };
            Noise::new(&settings, Domain::Plane { periods: [Some(4.3), Some(2.4), None], resting_z: None })
                .sample([x, 0.7, 0.0])
        }))
    };
    assert_close(on_line(2.15) / on_line(0.4), 1.0, 0.15);
}

#[test]
fn equalized_values_are_spread_evenly() {
    let noise =
        Noise::new(&NoiseSettings { equalize: true, fractal: Fractal::Ridged, ..Default::default() }, Domain::FLAT);
    let values =
        grid(&noise, Viewport { center: DVec2::splat(0.3), extent: DVec2::splat(97.3) }, Size::new(301, 301), 0.0);
    for tenth in 1..10 {
        let below = values.iter().filter(|&&value| value < tenth as f32 / 5.0 - 1.0).count();
        assert_close(below as f64 / values.len() as f64, f64::from(tenth) / 10.0, 0.02);
    }
}

/// A basis that silently drew another's noise would pass every comparison of its kernel with its plain version.
#[test]
fn every_basis_draws_a_noise_of_its_own() {
    let values = |&basis: &Basis| {
        sample_evenly(&Noise::new(&NoiseSettings { basis, seed: 5, ..Default::default() }, Domain::FLAT), 64)
    };
    let all: Vec<_> = Basis::ALL.iter().map(values).collect();
    for (index, basis) in Basis::ALL.iter().enumerate() {
        assert!(!all[..index].contains(&all[index]), "{basis:?}");
    }
}
