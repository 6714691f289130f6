use glam::{DVec2, dvec2};
use rand::{RngExt, seq::IndexedRandom};

use super::*;
use crate::{
    geometry::{Grid, Region, Size, Viewport},
    param::{Value, path},
    plan,
    source::Source,
    testing::{assert_close, at_every_level, number, rows, scene, seeded},
};

fn grid(noise: &Noise, viewport: Viewport, size: Size, z: f64) -> Vec<f32> {
    let mut values = vec![f32::NAN; size.area()];
    let axes = viewport.plane_from_pixels(size, false);
    noise.fill_grid(&Grid { axes, z, region: size.whole() }, &mut values, size.width);
    values
}

fn one_point(noise: &Noise, point: [f64; 3]) -> f32 {
    let mut value = [0.0];
    noise.fill_points(&[point], &mut value);
    value[0]
}

/// The plain version, and both kernels at every level, against right answers.
fn check_answers(answers: &[(Noise, [f64; 3], f64)]) {
    at_every_level(|| {
        for (noise, [x, y, z], right) in answers {
            let viewport = Viewport { center: dvec2(*x, *y), extent: DVec2::splat(1.0) };
            assert_close(noise.sample([*x, *y, *z]), *right, 1e-6);
            assert_close(one_point(noise, [*x, *y, *z]), *right, 1e-5);
            assert_close(grid(noise, viewport, Size::new(1, 1), *z)[0], *right, 1e-5);
        }
    });
}

#[test]
fn values_match_the_reference_table() {
    let answer = |row: &Vec<&str>| {
        let mut settings = NoiseSettings {
            seed: row[1].parse().unwrap(),
            octaves: row[2].parse().unwrap(),
            persistence: number(row[3]),
            lacunarity: number(row[4]),
            normalize: row[5] == "true",
            ..NoiseSettings::default()
        };
        assert!(path::set(&mut settings, "basis", &Value::Text(row[0].into())));
        (Noise::new(&settings, Domain::FLAT), [6, 7, 8].map(|column| number(row[column])), number(row[9]))
    };
    check_answers(&rows(include_str!("../../tests/data/noise.csv")).iter().map(answer).collect::<Vec<_>>());
}

/// The table was computed in Python from `docs/maths.md` alone.
#[test]
fn scenes_match_a_port_of_the_maths_page() {
    let rows = rows(include_str!("../../tests/data/scenes.csv"));
    at_every_level(|| {
        for row in &rows {
            let scene = scene(row[0], row[1]);
            let noise = plan::source::noise(&scene, 0).build();
            let point = [2, 3, 4].map(|column| number(row[column]));
            println!("{row:?}");
            // Ranks are counted in f32. A warp and a pattern multiply the kernels' rounding error.
            assert_close(noise.sample(point), number(row[5]), if scene.noise.equalize { 5e-4 } else { 1e-9 });
            assert_close(one_point(&noise, point), number(row[5]), 1e-3);
        }
    });
}

#[test]
fn tiling_matches_the_python_package() {
    let answer = |row: &Vec<&str>| {
        let settings = NoiseSettings { basis: Basis::Pnoise2, octaves: row[1].parse().unwrap(), ..Default::default() };
        let period = Some(number(row[0]));
        let domain = Domain::Plane { periods: [period, period, None], resting_z: None };
        (Noise::new(&settings, domain), [number(row[2]), number(row[3]), 0.0], number(row[4]))
    };
    check_answers(&rows(include_str!("../../tests/data/pnoise-repeat.csv")).iter().map(answer).collect::<Vec<_>>());
}

#[test]
fn seeds_shuffle_the_table_as_numpy_does() {
    for row in rows(include_str!("../../tests/data/shuffled-tables.csv")) {
        let right: Vec<u8> = row[1].split(' ').map(|entry| entry.parse::<u8>().unwrap()).collect();
        assert_eq!(
            Lattice::new(&NoiseSettings { seed: row[0].parse().unwrap(), ..Default::default() }).table[..],
            right
        );
    }
}

/// Worley's cell values are left out: they jump, so rounding can put a sample on either side.
fn random_settings(rng: &mut impl RngExt) -> NoiseSettings {
    NoiseSettings {
        basis: *Basis::ALL.choose(rng).unwrap(),
        hash: *Hash::ALL.choose(rng).unwrap(),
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

fn random_plane(rng: &mut impl RngExt) -> Domain {
    let periods = [(); 3].map(|()| rng.random_bool(0.3).then(|| rng.random_range(0.3..300.0)));
    Domain::Plane { periods, resting_z: None }
}

fn check_kernels(noise: &Noise, viewport: Viewport, size: Size, z: f64, tolerance: f64) {
    let [x, y] = viewport.plane_from_pixels(size, false);
    let point = |index: usize| [x.at((index % size.width) as f64), y.at((index / size.width) as f64), z];
    let right: Vec<f64> = (0..size.area()).map(|index| noise.sample(point(index))).collect();
    println!("{:?} {viewport:?} {size:?}", noise.settings);
    at_every_level(|| {
        let mut scattered = vec![f32::NAN; size.area()];
        noise.fill_points(&(0..size.area()).map(point).collect::<Vec<_>>(), &mut scattered);
        for (index, on_grid) in grid(noise, viewport, size, z).into_iter().enumerate() {
            assert_close(on_grid, right[index], tolerance);
            assert_close(scattered[index], right[index], tolerance);
        }
    });
}

#[test]
fn kernels_agree_with_the_plain_version_at_odd_sizes_and_far_away() {
    let mut rng = seeded(1);
    let sizes = [Size::new(1, 1), Size::new(17, 13), Size::new(263, 5), Size::new(3, 131)];
    for case in 0..120 {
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
    let settings =
        NoiseSettings { basis: Basis::Worley, worley: WorleyOutput::Cell, octaves: 2.0, ..Default::default() };
    let viewport = Viewport { center: dvec2(0.3, 0.7), extent: DVec2::splat(9.0) };
    check_kernels(&Noise::new(&settings, Domain::FLAT), viewport, Size::new(31, 31), 0.2, 1e-5);
}

#[test]
fn worley_noise_has_the_same_bits_whether_or_not_its_points_share_cells() {
    for (&worley, &hash) in WorleyOutput::ALL.iter().zip(Hash::ALL.iter().cycle()) {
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
    let whole = grid(&noise, viewport, size, 0.3);
    let part = Region { left: 37, top: 101, width: 250, height: 33 };
    let mut values = vec![0.0; 250 * 33];
    noise.fill_grid(&Grid { axes: viewport.plane_from_pixels(size, false), z: 0.3, region: part }, &mut values, 250);
    for (row, values) in values.chunks(250).enumerate() {
        assert_eq!(values, &whole[(101 + row) * 300 + 37..][..250]);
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
        assert!(noise.sample_evenly(2000).iter().all(|value| f64::from(value.abs()) <= bound + 1e-6), "{settings:?}");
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
    let noise = Noise::new(&NoiseSettings { basis: Basis::Simplex, ..Default::default() }, Domain::FLAT);
    let best_case = |index| {
        let corners = noise.simplex_corners(&noise.octaves[0], crate::hash::even_point(index));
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
            let values = Noise::new(&NoiseSettings { basis, seed, octaves: 1.0, ..Default::default() }, Domain::FLAT)
                .sample_evenly(20_000);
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
