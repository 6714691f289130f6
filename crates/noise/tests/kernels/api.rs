//! Tests of what the API promises: its errors, its odd inputs, and its bounds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use noisefield_noise::{
    Basis, BuildError, Fractal, Grid, Hashing, MAX_COORDINATE, Noise, NoiseBuilder, Shape, WorleyOutput,
    internals::{
        NoiseSettings,
        hash::hash,
        simd::{levels, set_level},
    },
};
use rand::{RngExt, seq::IndexedRandom};

use crate::{
    at_every_level,
    noise::{assert_close, random_plane, random_settings, seeded},
};

fn points_of(grid: &Grid) -> Vec<[f64; 3]> {
    let [width, height, _] = grid.size();
    (0..grid.len()).map(|index| grid.point([index % width, index / width % height, index / width / height])).collect()
}

fn on_grid(noise: &Noise, grid: &Grid) -> Vec<f32> {
    let mut values = vec![f32::NAN; grid.len()];
    noise.fill_grid(grid, &mut values);
    values
}

fn at_points(noise: &Noise, points: &[[f64; 3]]) -> Vec<f32> {
    let mut values = vec![7.0; points.len()];
    noise.fill_points(points, &mut values);
    values
}

fn along_axes(noise: &Noise, points: &[[f64; 3]]) -> Vec<f32> {
    let [xs, ys, zs] = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis] as f32).collect::<Vec<_>>());
    let mut values = vec![7.0; points.len()];
    noise.fill_axes([&xs, &ys, &zs], &mut values);
    values
}

/// Draws a noise that may be warped and shaped, and may repeat.
fn random_noise(rng: &mut impl RngExt) -> Noise {
    let settings = NoiseSettings {
        warp: if rng.random_bool(0.3) { 0.5 } else { 0.0 },
        shape: if rng.random_bool(0.3) { *Shape::ALL.choose(rng).unwrap() } else { Shape::None },
        repeats: 1.0,
        octaves: rng.random_range(1.0..5.0),
        ..random_settings(rng)
    };
    if rng.random_bool(0.3) {
        Noise::new(&settings, random_plane(rng))
    } else {
        NoiseBuilder::from(settings).build().unwrap()
    }
}

#[test]
fn every_fill_gives_what_get_does_and_the_same_bits_wherever_it_can_fuse() {
    let mut rng = seeded(7);
    for case in 0..150 {
        let noise = random_noise(&mut rng);
        let size = [[33, 19, 9], [1, 1, 40], [259, 2, 7], [5, 131, 2]][case % 4];
        // These coordinates are exact in f32.
        let origin = [(); 3].map(|()| f64::from(rng.random_range(-640..640)) / 64.0);
        let grid = Grid::new(origin, [(); 3].map(|()| f64::from(rng.random_range(-12..12)) / 128.0), size);
        let points = points_of(&grid);
        println!("{noise:?} {grid:?}");
        let mut fused: Vec<Vec<f32>> = Vec::new();
        for (name, level) in levels() {
            set_level(level);
            let fills = [on_grid(&noise, &grid), at_points(&noise, &points), along_axes(&noise, &points)];
            for (index, &point) in points.iter().enumerate().step_by(3) {
                for values in &fills {
                    assert_close(values[index], noise.get(point), 2e-4);
                }
            }
            if name == "SSE2" {
                for (&emulated, &fused) in fills.concat().iter().zip(fused.first().into_iter().flatten()) {
                    assert_close(emulated, f32::into(fused), 1e-6);
                }
            } else {
                fused.push(fills.concat());
            }
        }
        assert!(fused.windows(2).all(|pair| pair[0] == pair[1]));
    }
}

/// Such grids are what games fill most, and have a kernel of their own.
#[test]
fn a_deep_grid_of_coarse_octaves_has_the_values_and_the_gradients_of_get() {
    let mut rng = seeded(11);
    for case in 0..56 {
        let settings = NoiseSettings {
            basis: [Basis::Perlin, Basis::Value][case % 2],
            octaves: (1 + case % 7) as f64,
            fractal: Fractal::Fbm,
            lacunarity: rng.random_range(1.2..2.0),
            warp: 0.0,
            shape: Shape::None,
            ..random_settings(&mut rng)
        };
        let noise = if case % 3 == 0 {
            Noise::new(&settings, random_plane(&mut rng))
        } else {
            NoiseBuilder::from(settings).build().unwrap()
        };
        let finest =
            noise.octaves().iter().flat_map(|octave| octave.scales).map(|scale| scale.frequency).fold(0.0, f64::max);
        let spacing = [1.0, 0.16, 0.16].map(|most| most * [1.0, -0.7, 0.3, 0.0].choose(&mut rng).unwrap() / finest);
        let size = *[[32, 17, 19], [19, 33, 7], [261, 3, 9], [3, 140, 6], [1, 1, 70]].choose(&mut rng).unwrap();
        let grid = Grid::new([(); 3].map(|()| rng.random_range(-9.0..9.0)), spacing, size);
        println!("{noise:?} {grid:?}");
        let expected: Vec<_> = points_of(&grid).into_iter().map(|point| noise.get_with_gradient(point)).collect();
        let steepest =
            expected.iter().flat_map(|(_, gradient)| gradient).fold(finest, |most, slope| slope.abs().max(most));
        at_every_level(|| {
            let [mut values, mut xs, mut ys, mut zs] = [(); 4].map(|()| vec![f32::NAN; grid.len()]);
            noise.fill_grid_with_gradients(&grid, &mut values, [&mut xs, &mut ys, &mut zs]);
            assert_eq!(values, on_grid(&noise, &grid));
            for (index, (value, gradient)) in expected.iter().enumerate() {
                assert_close(values[index], *value, 1e-5);
                for (slopes, slope) in [&xs, &ys, &zs].into_iter().zip(gradient) {
                    assert_close(slopes[index], *slope, 1e-4 * steepest);
                }
            }
        });
    }
}

/// One machine has only some of the instruction sets, so a stored digest compares x86 with ARM. It also guards the
/// values that games have built on.
#[test]
fn the_fills_have_the_same_bits_on_every_processor_that_can_fuse() {
    for (_, level) in levels().into_iter().filter(|(name, _)| *name != "SSE2") {
        set_level(level);
        let mut digest = 0;
        for (number, &basis) in Basis::ALL.iter().enumerate() {
            for hashing in [Hashing::Table, Hashing::Integer, Hashing::Quick] {
                let plain =
                    Noise::builder().basis(basis).hashing(hashing).seed(number as u32).octaves(2.0).stagger(true);
                for builder in [plain.clone(), plain.fractal(Fractal::Ridged).warp(0.3).shape(Shape::Marble).power(1.5)]
                {
                    let noise = builder.build().unwrap();
                    let grid = Grid::new([-0.3, 7.1, 0.9], [0.07; 3], [17, 3, 6]);
                    let [mut values, mut xs, mut ys, mut zs] = [(); 4].map(|()| vec![0.0; grid.len()]);
                    noise.fill_grid_with_gradients(&grid, &mut values, [&mut xs, &mut ys, &mut zs]);
                    let points = &points_of(&grid)[..40];
                    let all =
                        [on_grid(&noise, &grid), at_points(&noise, points), along_axes(&noise, points), xs, ys, zs];
                    digest = all.concat().iter().fold(digest, |digest, value| hash([digest, value.to_bits()]));
                }
            }
        }
        assert_eq!(digest, 2_615_295_527);
    }
}

#[test]
fn two_dimensions_are_the_slice_at_zero() {
    let mut rng = seeded(8);
    for _ in 0..40 {
        let noise = random_noise(&mut rng);
        let solid = Grid::new([1.5, -2.0, 0.0], [0.125, 0.25, 1.0], [30, 10, 1]);
        let points = points_of(&solid);
        let flat: Vec<_> = points.iter().map(|&[x, y, _]| [x, y]).collect();
        let [xs, ys] = [0, 1].map(|axis| flat.iter().map(|point| point[axis] as f32).collect::<Vec<_>>());
        let mut values = vec![0.0; 300];
        noise.fill_grid(&Grid::new([1.5, -2.0], [0.125, 0.25], [30, 10]), &mut values);
        assert_eq!(values, on_grid(&noise, &solid));
        noise.fill_points(&flat, &mut values);
        assert_eq!(values, at_points(&noise, &points));
        noise.fill_axes([&xs, &ys], &mut values);
        assert_eq!(values, along_axes(&noise, &points));
        assert_eq!(noise.get(flat[77]), noise.get(points[77]));
    }
}

#[test]
fn chunks_meet_closely_and_flat_ones_exactly_if_their_coordinates_are_exact() {
    let mut rng = seeded(9);
    for _ in 0..60 {
        let noise = NoiseBuilder::from(random_settings(&mut rng)).octaves(5.0).build().unwrap();
        let cases = [(3.0, 0.0625, true), (-4096.0, 0.375, true), (1e6, 0.013, false), (0.7, 0.003, false)];
        for (start, spacing, is_exact) in cases {
            let [depth, first] = *[[1, 0], [11, 3], [11, 10]].choose(&mut rng).unwrap();
            let bound = if is_exact && depth == 1 { 0.0 } else { 2e-6 };
            let world = Grid::new([start; 3], [spacing; 3], [40, 12, depth]);
            let all = on_grid(&noise, &world);
            let chunk = on_grid(&noise, &Grid::new(world.point([17, 5, first]), [spacing; 3], [23, 7, depth - first]));
            for (index, &value) in chunk.iter().enumerate() {
                let [x, y, z] = [17 + index % 23, 5 + index / 23 % 7, first + index / (23 * 7)];
                assert_close(value, all[x + 40 * (y + 12 * z)].into(), bound);
            }
        }
    }
}

#[test]
fn a_point_that_is_no_number_gives_nan_and_leaves_the_others_alone() {
    let mut rng = seeded(10);
    for _ in 0..30 {
        let noise = random_noise(&mut rng);
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 2.0 * MAX_COORDINATE] {
            let mut points = points_of(&Grid::new([0.5; 3], [0.125; 3], [30, 10, 1]));
            let [index, axis] = [rng.random_range(0..300), rng.random_range(0..3)];
            points[index][axis] = bad;
            let (value, gradient) = noise.get_with_gradient(points[index]);
            assert!(noise.get(points[index]).is_nan() && value.is_nan() && gradient.iter().all(|part| part.is_nan()));
            at_every_level(|| {
                for values in [at_points(&noise, &points), along_axes(&noise, &points)] {
                    assert!(values[index].is_nan());
                    for other in (0..300).filter(|&other| other != index) {
                        assert_close(values[other], noise.get(points[other]), 2e-4);
                    }
                }
            });
            for grid in [Grid::new(points[index], [1.0; 3], [2; 3]), Grid::new([0.0; 3], points[index], [2; 3])] {
                let mut values = [0.0; 8];
                noise.fill_grid(&grid, &mut values);
                assert!(values.iter().all(|value| value.is_nan()));
            }
        }
    }
}

#[test]
fn the_farthest_points_and_the_most_extreme_settings_give_numbers() {
    let mut rng = seeded(11);
    for case in 0..200 {
        let mut builder = NoiseBuilder::from(random_settings(&mut rng)).octaves(16.0).lacunarity(4.0).elongation(0.05);
        builder = builder.warp(f64::from(case % 2) * 16.0).power(0.2);
        if case % 3 == 0 {
            let length = *[1e-12, 1.0, 1e15].choose(&mut rng).unwrap();
            builder = builder.tile(length, length).loop_after(length);
        }
        let noise = builder.build().unwrap();
        let grid = Grid::new([-MAX_COORDINATE; 3], [MAX_COORDINATE; 3], [3; 3]);
        let points = points_of(&grid);
        let [mut values, mut xs, mut ys, mut zs] = [[0.0; 27]; 4];
        noise.fill_grid_with_gradients(&grid, &mut values, [&mut xs, &mut ys, &mut zs]);
        let all = [on_grid(&noise, &grid), at_points(&noise, &points), values.into()].concat();
        assert!(all.iter().all(|value| value.is_finite()), "{noise:?}");
        assert!(points.iter().all(|&point| noise.get(point).is_finite()), "{noise:?}");
    }
}

#[test]
fn nothing_to_fill_is_fine_and_a_slice_of_the_wrong_length_panics() {
    let noise = Noise::builder().build().unwrap();
    noise.fill_grid(&Grid::new([0.0; 3], [1.0; 3], [usize::MAX, usize::MAX, 0]), &mut []);
    noise.fill_points::<3>(&[], &mut []);
    noise.fill_axes([&[], &[]], &mut []);
    let grid = Grid::new([0.0; 2], [1.0; 2], [2, 2]);
    let calls: [&dyn Fn(); 5] = [
        &|| noise.fill_grid(&grid, &mut [0.0; 5]),
        &|| noise.fill_grid(&Grid::new([0.0; 2], [1.0; 2], [usize::MAX; 2]), &mut [0.0]),
        &|| noise.fill_grid_with_gradients(&grid, &mut [0.0; 4], [&mut [0.0; 4], &mut [0.0; 3]]),
        &|| noise.fill_points(&[[0.0; 3]], &mut []),
        &|| noise.fill_axes([&[0.0], &[0.0; 2]], &mut [0.0]),
    ];
    for call in calls {
        let message = catch_unwind(AssertUnwindSafe(call)).unwrap_err().downcast::<String>().unwrap();
        assert!(message.starts_with("a slice has the length"), "{message}");
    }
}

#[test]
fn a_bad_setting_is_an_error_that_names_it() {
    let builder = Noise::builder;
    for (builder, message) in [
        (builder().octaves(17.0), "octaves must be from 1.0 to 16.0, but is 17.0"),
        (builder().persistence(f64::NAN), "persistence must be from 0.0 to 2.0, but is NaN"),
        (builder().warp_octaves(0), "warp_octaves must be from 1.0 to 8.0, but is 0.0"),
        (builder().tile(4.0, 0.0), "tile must be from 1e-12 to 1000000000000000.0, but is 0.0"),
    ] {
        let error = builder.build().unwrap_err();
        assert!(matches!(error, BuildError::OutOfRange { setting, .. } if message.starts_with(setting)));
        assert_eq!(error.to_string(), message);
    }
    assert_eq!(builder().sphere(1.0).loop_after(2.0).build().unwrap_err(), BuildError::RepeatingSphere);
    assert_eq!(builder().sphere(1.0).basis(Basis::UnitGradient).build().unwrap_err(), BuildError::FlatBasisOnSphere);
}

#[test]
fn a_scenes_table_is_read_as_it_stands() {
    let read = toml::from_str::<NoiseBuilder>;
    assert_eq!(read("").unwrap(), Noise::builder());
    let table = r#"
        basis = "worley"
        hash = "quick"
        worley = "edges"
        fractal = "ridged"
        shape = "wood"
        seed = 7
        octaves = 3
        warp_octaves = 2
    "#;
    let expected = Noise::builder().basis(Basis::Worley).hashing(Hashing::Quick).worley(WorleyOutput::Edges);
    let expected = expected.fractal(Fractal::Ridged).shape(Shape::Wood).seed(7).octaves(3.0).warp_octaves(2);
    assert_eq!(read(table).unwrap(), expected);
    assert_eq!(read("tile = true").unwrap().build().unwrap_err(), BuildError::TileWithoutSize);
    assert!(read("tile = true").unwrap().tile(4.0, 2.0).build().is_ok());
    assert!(read("octavs = 3").unwrap_err().to_string().contains("octavs"));
}

#[test]
fn a_noise_can_be_shared_between_threads() {
    let noise = Noise::builder().equalize(true).warp(1.0).build().unwrap();
    let clone = noise.clone();
    let [borrowed, moved] = std::thread::scope(|scope| {
        [scope.spawn(|| noise.get([0.3, 0.4])), scope.spawn(move || clone.get([0.3, 0.4]))]
            .map(|thread| thread.join().unwrap())
    });
    assert_eq!([borrowed, moved], [noise.get([0.3, 0.4]); 2]);
}
