//! Tests of stacks: their values, tiles and loops, distance fields, and what a plan leaves out or reuses.

use glam::{DVec2, dvec2};
use kurbo::{BezPath, ParamCurveNearest, Point, Shape};
use rand::{RngExt, seq::IndexedRandom};

use super::{
    distance_field::{Cursor, DistanceField},
    *,
};
use crate::{
    model::noise::{Basis, Grid, Hashing, NoiseSettings},
    plan::Plan,
    sampling::{Sampler, values_of},
    scene::{Mode, Scene},
    testing::{assert_close, at_every_level, number, random_image, scene, seeded, with},
    values::{curve::Curve, media::Outline},
};

/// Compares with a table that was computed in Python from `docs/maths.md` and `docs/maths.md` alone.
#[test]
fn stacks_match_a_port_of_the_docs() {
    let rows: Vec<Vec<&str>> =
        include_str!("../../../tests/data/layers.csv").lines().skip(1).map(|line| line.split(';').collect()).collect();
    assert!(rows.len() > 100);
    at_every_level(|| {
        for row in &rows {
            let sampler = Sampler::of_layer(&scene("", row[0]), row[1]).unwrap();
            let point @ [x, y, z] = [2, 3, 4].map(|column| number(row[column]));
            let mut fast = [0.0];
            sampler.fill(&[point], &mut fast);
            println!("{row:?}");
            assert_close(sampler.at(x, y, z), number(row[5]), 1e-7);
            assert_close(fast[0], number(row[5]), 1e-3);
        }
    });
}

fn random_pair(rng: &mut impl RngExt, low: f64, high: f64) -> [f64; 2] {
    [(); 2].map(|()| rng.random_range(low..high))
}

/// Returns a random layer. It is smooth enough that rounding errors stay small, except at a sample exactly on a jump.
fn random_layer(rng: &mut impl RngExt, name: String) -> Layer {
    let noise = NoiseSettings {
        basis: *[Basis::Perlin, Basis::Pnoise3, Basis::Value, Basis::Simplex, Basis::Worley].choose(rng).unwrap(),
        hash: *Hashing::ALL.choose(rng).unwrap(),
        seed: rng.random(),
        octaves: rng.random_range(1.0..3.0),
        warp: if rng.random_bool(0.2) { 0.4 } else { 0.0 },
        stagger: rng.random(),
        ..NoiseSettings::default()
    };
    let points = (0..rng.random_range(0..5)).map(|index| [0.5 * f64::from(index) - 0.7, rng.random_range(-0.6..0.6)]);
    Layer {
        curve: Curve::through(points.collect()).unwrap(),
        name,
        kind: *[Kind::ALL, &[Kind::Noise; 4]].concat().choose(rng).unwrap(),
        blend: *Blend::ALL.choose(rng).unwrap(),
        amount: if rng.random() { 1.0 } else { rng.random_range(-0.5..1.0) },
        hidden: rng.random_bool(0.1),
        mask_range: [rng.random_range(-1.0..0.0), rng.random_range(0.3..1.0)],
        invert: rng.random(),
        push_by: random_pair(rng, -50.0, 50.0),
        at: random_pair(rng, 0.2, 0.8),
        size: random_pair(rng, 200.0, 700.0),
        angle: rng.random_range(-180.0..180.0),
        soft: rng.random_range(40.0..300.0),
        text: "AV".into(),
        path: Outline::from_data("M0 0 L9 1 Q12 9 5 8 Z").unwrap(),
        image: random_image(rng),
        frequency: rng.random_range(0.3..2.5),
        offset: random_pair(rng, -9.0, 9.0),
        drift: if rng.random() { random_pair(rng, -1.0, 1.0) } else { [0.0; 2] },
        noise,
        stroke: *[0.0, 30.0].choose(rng).unwrap(),
        gullies: GulliesSettings { size: rng.random_range(0.5..1.5), octaves: 3, depth: 0.05, ..Default::default() },
        ..Layer::default()
    }
}

/// Returns a small, valid scene with random layers that mask and push one another.
pub fn random_stack(rng: &mut impl RngExt) -> Scene {
    let mut scene = scene("", "canvas.width=37 canvas.height=11 noise.octaves=2 planet.projection=equirectangular");
    scene.mode = if rng.random_bool(0.3) { Mode::Planet } else { Mode::Texture };
    scene.noise.tile = rng.random_bool(0.3);
    scene.view.rate = *[0.0, 0.3, -0.4].choose(rng).unwrap();
    scene.view.period = *[0, 240].choose(rng).unwrap();
    scene.view.step = rng.random_range(0.0..240.0);
    scene.layers = (0..rng.random_range(1..7)).map(|number| random_layer(rng, format!("layer-{number}"))).collect();
    scene.typeset_changed_texts();
    for index in (0..scene.layers.len()).rev() {
        let names = scene.names_for(LayerId::of_item(index));
        let mut name = || if rng.random() { names.choose(rng).unwrap().clone() } else { String::new() };
        scene.layers[index].mask = name();
        scene.layers[index].push = name();
    }
    if scene.check().is_ok() { scene } else { random_stack(rng) }
}

#[test]
fn the_fast_path_agrees_with_the_plain_one_for_random_stacks() {
    let mut rng = seeded(11);
    for _ in 0..100 {
        let mut scene = random_stack(&mut rng);
        if rng.random() {
            scene.export.map_name = scene.name_of(LayerId::of_slot(rng.random_range(0..=scene.layers.len())));
        }
        let plan = Plan::of_values(&scene);
        let source = plan.build_source();
        let point = |index: usize| {
            plan.values.surface.point_at((dvec2((index % 37) as f64, (index / 37) as f64) + 0.5) / dvec2(37.0, 11.0))
        };
        let points: Vec<_> = (0..37 * 11).filter_map(point).collect();
        let expected: Vec<f64> = points.iter().map(|&point| source.sample(point)).collect();
        at_every_level(|| {
            let mut scattered = vec![0.0; points.len()];
            source.fill_points(&points, &mut scattered);
            for fast in [values_of(&scene).unwrap(), scattered] {
                let wrong =
                    fast.iter().zip(&expected).filter(|(fast, expected)| (f64::from(**fast) - **expected).abs() > 1e-3);
                assert!(wrong.count() <= 1, "{}", scene.to_toml());
            }
        });
    }
}

/// Returns the largest difference between `a` at some points and `b` at the same points moved by `shift`.
fn max_difference(a: &Sampler, b: &Sampler, shift: DVec2) -> f64 {
    let difference = |index: usize| {
        let [x, y, _] = crate::base::hash::even_point(index).map(|part| 3.0 * part - 1.5);
        (a.at(x, y, a.z()) - b.at(x + shift.x, y + shift.y, b.z())).abs()
    };
    (0..40).map(difference).fold(0.0, f64::max)
}

#[test]
fn random_stacks_tile_and_their_loops_close() {
    let mut rng = seeded(12);
    for _ in 0..100 {
        let mut scene = with(random_stack(&mut rng), "view.loop", 240);
        if scene.mode == Mode::Planet {
            scene.view.rate = 0.0;
        }
        let at = |scene: &Scene, step| Sampler::new(&with(scene.clone(), "view.step", step)).unwrap();
        assert!(max_difference(&at(&scene, 0.0), &at(&scene, 240.0 - 1e-7), DVec2::ZERO) < 1e-4, "{}", scene.to_toml());
        scene.mode = Mode::Texture;
        scene.noise.tile = true;
        let shift = scene.viewport().extent * dvec2(2.0, -1.0);
        assert!(max_difference(&at(&scene, 77.0), &at(&scene, 77.0), shift) < 1e-6, "{}", scene.to_toml());
    }
}

#[test]
fn a_noise_drifts_at_its_speed_in_a_loop_too() {
    let drifting = scene("", "layers.a.kind=noise layers.a.blend=mix layers.a.frequency=3 layers.a.drift=[0.5,-0.25]");
    let at = |scene: &Scene, step| Sampler::new(&with(scene.clone(), "view.step", step)).unwrap();
    assert!(max_difference(&at(&drifting, 0), &at(&drifting, 90), dvec2(0.75, -0.375)) < 1e-9);
    // The loop is long, so that z hardly moves in these 90 steps.
    let looping = with(drifting, "view.loop", 96_000);
    assert!(max_difference(&at(&looping, 0), &at(&looping, 90), dvec2(0.75, -0.375)) < 0.01);
}

#[test]
fn without_a_table_a_loop_keeps_the_first_picture() {
    let bases = ["perlin", "value", "simplex", "worley"];
    for (hash, basis) in ["integer", "quick"].into_iter().flat_map(|hash| bases.map(|basis| (hash, basis))) {
        for more in ["view.rate=0.01", "view.rate=-0.7 noise.warp=2.5 noise.stagger=true noise.equalize=true"] {
            let endless = scene("", &format!("noise.hash={hash} view.time=5.83 noise.basis={basis} {more}"));
            let [open, closed] =
                [0, 120].map(|steps| Sampler::new(&with(endless.clone(), "view.loop", steps)).unwrap());
            assert!(max_difference(&open, &closed, DVec2::ZERO) < 1e-9, "{basis} {more}");
        }
    }
}

#[test]
fn a_grid_in_any_direction_has_the_values_of_its_points() {
    let mut rng = seeded(28);
    for _ in 0..crate::testing::cases(120) {
        let scene = random_stack(&mut rng);
        let sampler = Sampler::new(&scene).unwrap();
        let spacing = [(); 3].map(|()| *[0.0, 0.02, -0.03, 0.11].choose(&mut rng).unwrap());
        let grid = Grid::new([(); 3].map(|()| rng.random_range(-1.0..1.0)), spacing, [19, 4, 7]);
        let points: Vec<_> =
            (0..grid.len()).map(|index| grid.point([index % 19, index / 19 % 4, index / 76])).collect();
        let [mut on_grid, mut scattered] = [(); 2].map(|()| vec![f32::NAN; grid.len()]);
        sampler.fill_grid(&grid, &mut on_grid);
        sampler.fill(&points, &mut scattered);
        // Rounding can put a sample on either side of a step.
        let close = on_grid.iter().zip(&scattered).filter(|&(a, b)| (a - b).abs() < 2e-3).count();
        assert!(close > grid.len() * 9 / 10, "{close} {grid:?}\n{}", scene.to_toml());
    }
}

#[test]
fn the_last_octave_fades_in() {
    let at = |octaves: f64| {
        Sampler::new(&scene("", &format!("noise.normalize=false noise.octaves={octaves}"))).unwrap().at(0.3, 0.7, 0.2)
    };
    assert_close(at(2.25), 0.75 * at(2.0) + 0.25 * at(3.0), 1e-12);
    assert_ne!(at(2.0), at(3.0));
}

#[test]
fn an_outlines_depth_is_what_kurbo_measures() {
    let data = "M0 0 C40 -30 90 10 100 60 L60 50 Q50 100 10 70 Z M30 20 L25 45 L55 30 Z";
    let path = BezPath::from_svg(data).unwrap();
    let field = DistanceField::new(&Outline::from_data(data).unwrap(), 15.0);
    let mut rng = seeded(13);
    for _ in 0..3000 {
        let offset = DVec2::from(random_pair(&mut rng, -75.0, 75.0));
        let point: Point = path.bounding_box().center() + (offset.x, offset.y);
        let distance =
            path.segments().map(|segment| segment.nearest(point, 1e-6).distance_sq).fold(f64::MAX, f64::min).sqrt();
        let expected = if path.contains(point) { distance } else { -distance };
        assert_close(field.depth(offset, &mut Cursor::default()).clamp(-15.0, 15.0), expected.clamp(-15.0, 15.0), 0.02);
    }
}

#[test]
fn contours_that_overlap_have_no_edge_between_them() {
    let field = DistanceField::new(&Outline::from_data("M0 0H60V40H0Z M40 0H100V40H40Z").unwrap(), 30.0);
    assert_close(field.depth(dvec2(-10.0, 0.0), &mut Cursor::default()), 20.0, 1e-6);
}

#[test]
fn a_layer_that_nothing_uses_is_left_out_of_the_plan() {
    let plain = Plan::of(&Scene::default());
    for unused in ["blend=none", "hidden=true", "amount=0"] {
        assert_eq!(Plan::of(&scene("", &format!("layers.a.kind=ellipse layers.a.{unused}"))), plain);
    }
    assert!(plain.source.lone_noise().is_some());
    assert_eq!(Plan::of(&scene("", "layers.a.kind=ellipse export.map=a")).source.in_use().count(), 1);
}

#[test]
fn an_edit_keeps_the_raw_values_of_layers_that_do_not_depend_on_it() {
    let stack = "layers.wind.kind=noise layers.wind.blend=none layers.disc.kind=ellipse layers.disc.push=wind \
                 layers.disc.push_by=[9,9] layers.grain.kind=noise layers.grain.mask=disc";
    let before = scene("", stack);
    for (key, value, expected) in [
        ("noise.persistence", "0.7", [1, 2, 3].as_slice()),
        ("layers.wind.frequency", "2", &[0, 3]),
        ("layers.wind.invert", "true", &[0, 1, 3]),
        ("layers.disc.angle", "9", &[0, 1, 3]),
        ("layers.grain.amount", "0.2", &[0, 1, 2, 3]),
        ("noise.seed", "1", &[]),
    ] {
        let unchanged =
            Plan::of(&with(before.clone(), key, value)).source.unchanged_since(&Plan::of(&before).source, |_| false);
        let slots: Vec<_> = (0..4).filter(|&slot| unchanged.contains(LayerId::of_slot(slot))).collect();
        assert_eq!(slots, expected, "{key}");
    }
}

#[test]
fn a_stroked_path_is_a_line_of_its_width_and_is_not_closed() {
    let mut scene = scene("", "layers.line.kind=path layers.line.fit=canvas layers.line.stroke=40");
    scene.layers[0].path = Outline::from_data("M100 100 L500 100 L500 400").unwrap();
    let sampler = Sampler::of_layer(&scene, "line").unwrap();
    let inside = [[300.0, 119.0], [81.0, 100.0], [519.0, 300.0]].map(|position| (position, 1.0));
    let outside = [[300.0, 121.0], [79.0, 100.0], [300.0, 250.0], [400.0, 200.0]].map(|position| (position, -1.0));
    for (position, value) in inside.into_iter().chain(outside) {
        let point = scene.viewport().plane_from_uv(DVec2::from(position) / scene.canvas_extent());
        assert_close(sampler.at(point.x, point.y, 0.0), value, 0.0);
    }
}

/// The distance to a border grows by one for each step away from it, so every crack is equally wide.
#[test]
fn worley_borders_have_the_same_slope_everywhere() {
    for &hashing in Hashing::ALL {
        let settings = "noise.basis=worley noise.worley=border noise.octaves=1";
        let sampler = Sampler::new(&with(scene("", settings), "noise.hash", hashing.name())).unwrap();
        let points = (0..400).map(|index| crate::base::hash::even_point(index).map(|part| 9.0 * part));
        let near_borders: Vec<_> = points.filter(|&[x, y, z]| sampler.at(x, y, z) < -0.5).collect();
        assert!(near_borders.len() > 100);
        for [x, y, z] in near_borders {
            let rise = dvec2(sampler.at(x + 1e-7, y, z), sampler.at(x, y + 1e-7, z)) - sampler.at(x, y, z);
            assert_close(rise.length() / 1e-7, 4.0, 1e-3);
        }
    }
}
