//! Tests of rendered textures, flows and planets.

use std::collections::HashSet;

use glam::dvec2;

use super::*;
use crate::{
    base::{geometry::Region, simd},
    model::planet::{Place, Projection},
    plan::Plan,
    sampling::{Sampler, values_of},
    scene::{Preset, Scene},
    testing::{assert_close, case_step, difference, pixels, random_scene, scene, seeded, with},
    values::param::path,
};

const SMALL: &str = "canvas.width=192 canvas.height=108";

/// Renders `scene` with a renderer that may have cached stages, and returns its pixels.
pub fn paint(renderer: &mut Renderer, scene: &Scene, on_edit: OnEdit) -> Vec<[u8; 4]> {
    let size = scene.canvas.size();
    let mut out = vec![0; size.area()];
    renderer.prepare(&Plan::of(scene), size, size.full_region(), on_edit);
    assert_eq!(renderer.advance(&mut |_| false, &|| false), Inked::All);
    renderer.paint(size.full_region(), &mut out, Alpha::Straight, &|| false);
    out.into_iter().map(u32::to_ne_bytes).collect()
}

#[test]
fn gray_pixels_are_the_noise_at_their_centers() {
    let scene =
        scene("", "canvas.width=50 canvas.height=30 view.center=[1,-2] view.rate=0.6 view.step=10 color.dither=false");
    let sampler = Sampler::new(&scene).unwrap();
    for (index, [r, g, b, a]) in pixels(&scene).into_iter().enumerate() {
        let value =
            sampler.at(1.0 + ((index % 50) as f64 - 24.5) * 0.08, -2.0 + ((index / 50) as f64 - 14.5) * 0.08, 0.1);
        assert_close(r, (value + 1.0) * 127.5, 0.54);
        assert_eq!([g, b, a], [r, r, 255]);
    }
}

#[test]
fn every_preset_has_the_same_bytes_on_any_threads_and_is_within_a_level_with_no_fused_instruction() {
    for preset in Preset::ALL.iter().step_by(case_step()) {
        let scene = scene(preset.name, &format!("{SMALL} flow.steps=60 erosion.grid=129"));
        let single_threaded = crate::testing::pool_at(simd::level(), 1).install(|| pixels(&scene));
        assert!(
            single_threaded == crate::testing::pool_at(simd::level(), 2).install(|| pixels(&scene)),
            "{}",
            preset.name
        );
        for (name, level) in simd::levels() {
            let other = crate::testing::pool_at(level, 3).install(|| pixels(&scene));
            let is_alike = if name.starts_with("SSE") {
                crate::testing::difference(&single_threaded, &other).1 <= 1
            } else {
                single_threaded == other
            };
            assert!(is_alike, "{} at {name}", preset.name);
        }
        assert!(single_threaded.iter().collect::<HashSet<_>>().len() > 30, "{} is flat", preset.name);
    }
}

#[test]
fn a_region_equals_that_part_of_the_full_picture() {
    for preset in ["terrain", "flyover", "welcome", "earth", "atlas", "plotter"] {
        let scene = scene(preset, "canvas.width=400 canvas.height=200 flow.particles=500");
        let full = pixels(&scene);
        let part = Region { left: 77, top: 31, width: 290, height: 101 };
        let actual =
            Renderer::default().picture(&Plan::of(&scene), scene.canvas.size(), part, Alpha::Straight, &|| false);
        for (row, actual) in actual.chunks(290).enumerate() {
            assert!(
                actual.iter().map(|pixel| pixel.to_ne_bytes()).eq(full[(31 + row) * 400 + 77..][..290].iter().copied()),
                "{preset}"
            );
        }
    }
}

#[test]
fn two_halves_rendered_apart_equal_the_full_picture() {
    let full = pixels(&scene("terrain", "canvas.width=256 canvas.height=64 view.span=4"));
    let half = |x: i32| {
        pixels(&scene("terrain", &format!("canvas.width=128 canvas.height=64 view.span=2 view.center=[{x},0]")))
    };
    let left = half(-1);
    let right = half(1);
    assert!(left.chunks(128).zip(right.chunks(128)).flat_map(|(left, right)| [left, right].concat()).eq(full));
}

#[test]
fn with_vertex_sampling_neighbors_share_their_border() {
    let tile = |extra: &str| {
        let settings = format!("canvas.width=65 canvas.height=65 view.span=3.3 export.sampling=vertices {extra}");
        values_of(&scene("", &settings)).unwrap()
    };
    assert_eq!(tile("view.center=[0,0.1]")[64 * 65..], tile("view.center=[0,3.4]")[..65]);
    let tiling = tile("noise.tile=true noise.lacunarity=2.17 noise.warp=1");
    assert_eq!(tiling[..65], tiling[64 * 65..]);
    assert!(tiling.chunks(65).all(|row| row[0] == row[64]));
}

#[test]
fn a_slow_gradient_has_no_bands() {
    // The picture spans only a few levels of gray. The mean of each block should still follow the values.
    let scene = scene("", "canvas.width=400 canvas.height=400 noise.octaves=1 view.span=0.02 view.center=[0.4,0.3]");
    let values = values_of(&scene).unwrap();
    let worst = |pixels: Vec<[u8; 4]>, values: &[f32]| {
        let error = |block: usize| {
            (0..400)
                .map(|i| block / 20 * 8000 + block % 20 * 20 + i / 20 * 400 + i % 20)
                .map(|index| f32::from(pixels[index][0]) - (values[index] + 1.0) * 127.5)
                .sum::<f32>()
                / 400.0
        };
        (0..400).map(|block| error(block).abs()).fold(0.0, f32::max)
    };
    assert!(worst(pixels(&scene), &values) < 0.22);
    assert!(worst(pixels(&with(scene, "color.dither", false)), &values) > 0.3);
}

#[test]
fn bands_are_the_palettes_own_colors() {
    let picture = pixels(&scene(
        "",
        "noise.octaves=1 color.palette=[\"#f00\",\"#0f0\",\"#00f\"] color.bands=3 color.range=[-0.5,0.5]",
    ));
    let fraction = |color| picture.iter().filter(|&&pixel| pixel == color).count() as f64 / picture.len() as f64;
    let fractions = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]].map(fraction);
    assert!(fractions.iter().all(|&fraction| fraction > 0.1) && fractions.iter().sum::<f64>() > 0.97, "{fractions:?}");
}

#[test]
fn a_palettes_alpha_reaches_the_pixels_and_a_clear_color_darkens_nothing() {
    let fading = scene("", &format!("{SMALL} color.palette=[\"#00000000\",\"#ff8000\"] color.range=[-0.5,0.5]"));
    for (value, pixel) in values_of(&fading).unwrap().into_iter().zip(pixels(&fading)) {
        assert_close(pixel[3], 255.0 * f64::from(value + 0.5).clamp(0.0, 1.0), 0.55);
        assert!(pixel[3] == 0 || (pixel[0] >= 254 && pixel[1].abs_diff(128) <= 1), "{pixel:?}");
    }
    let banded = pixels(&with(fading.clone(), "color.bands", 2));
    assert!(banded.iter().all(|pixel| pixel[3] == 0 || pixel[0] >= 254));
    assert!(banded.iter().any(|pixel| (50..200).contains(&pixel[3])));

    let beneath_ink = [("mode", "flow"), ("flow.steps", "0"), ("flow.backdrop", "1"), ("flow.paper", "#0000ff")];
    let on_paper = beneath_ink.into_iter().fold(fading.clone(), |scene, (key, value)| with(scene, key, value));
    for (alone, [r, _, b, alpha]) in pixels(&fading).into_iter().zip(pixels(&on_paper)) {
        assert!(r.abs_diff(alone[3]) <= 1 && b.abs_diff(255 - alone[3]) <= 1 && alpha == 255);
    }
}

#[test]
fn normal_maps_point_in_the_right_direction_at_any_resolution() {
    let base = scene("", "noise.octaves=1 view.time=0.3 export.map=normal export.strength=0.8");
    let sampler = Sampler::new(&base).unwrap();
    for side in [160, 400] {
        let open_gl = with(with(base.clone(), "canvas.width", side), "canvas.height", side);
        let direct_x = pixels(&with(open_gl.clone(), "export.normals", "DirectX"));
        for (index, (actual, flipped)) in pixels(&open_gl).into_iter().zip(direct_x).enumerate() {
            let [x, y] = [index % side, index / side].map(|pixel| (pixel as f64 + 0.5) * 4.0 / side as f64 - 2.0);
            let slope =
                |dx: f64, dy: f64| 0.8 * (sampler.at(x + dx, y + dy, 0.3) - sampler.at(x - dx, y - dy, 0.3)) / 2e-5;
            // On a bump's upper side the ground rises downward, and green is above the middle.
            let normal = [-slope(1e-5, 0.0), slope(0.0, 1e-5), 1.0];
            let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
            for channel in 0..3 {
                assert_close(actual[channel], 127.5 + 127.5 * normal[channel] / length, 1.6);
            }
            assert_eq!([flipped[0], flipped[2]], [actual[0], actual[2]]);
            assert_close(flipped[1], 255.0 - f64::from(actual[1]), 1.0);
        }
    }
}

#[test]
fn a_tiling_picture_is_the_same_one_period_on() {
    for preset in ["terrain", "marble", "fire", "caustics"] {
        let tiling =
            scene(preset, "canvas.width=128 canvas.height=64 view.span=3 noise.tile=true noise.lacunarity=2.17");
        assert!(
            difference(&pixels(&tiling), &pixels(&with(tiling.clone(), "view.center", "[3, -1.5]"))).1 <= 1,
            "{preset}"
        );
    }
}

#[test]
fn a_flow_at_four_times_the_size_is_the_same_drawing() {
    let small = scene("textbook-flow", "canvas.width=640 canvas.height=400");
    let large = pixels(&scene("textbook-flow", "canvas.width=2560 canvas.height=1600"));
    let mean = |index: usize, channel: usize| {
        (0..16)
            .map(|i| u32::from(large[(index / 640 * 4 + i / 4) * 2560 + index % 640 * 4 + i % 4][channel]))
            .sum::<u32>()
            + 8
    };
    let shrunk: Vec<[u8; 4]> =
        (0..640 * 400).map(|index| std::array::from_fn(|channel| (mean(index, channel) / 16) as u8)).collect();
    assert!(difference(&pixels(&small), &shrunk).0 < 3.0);
}

#[test]
fn a_respawn_draws_no_streak() {
    // Every stroke runs to the right, so any other mark is a streak, and each adds 5 square units.
    let black = "flow.paper=#000 flow.ink=#fff flow.alpha=0.25 mode=flow canvas.width=1000 canvas.height=500";
    let picture = pixels(&scene(
        "",
        &format!("{black} flow.turns=0 flow.particles=3 flow.speed=5 flow.lifetime=10 flow.steps=100"),
    ));
    let area: f64 = picture.iter().map(|pixel| f64::from(pixel[0]) / 255.0 / 0.25).sum();
    assert_close(area, 3.0 * 100.0 * 5.0, 30.0);
}

#[test]
fn faded_trails_leave_no_ghosts() {
    let running = scene("", &format!("{SMALL} mode=flow flow.fade=30 flow.alpha=1 flow.width=8"));
    let mut renderer = Renderer::default();
    assert!(paint(&mut renderer, &running, OnEdit::Bend).iter().any(|pixel| pixel[0] < 100));
    let dry = with(with(running, "flow.alpha", 0), "view.step", 30);
    assert!(paint(&mut renderer, &dry, OnEdit::Bend).iter().all(|&pixel| pixel == [0xf5, 0xf0, 0xe4, 255]));
}

#[test]
fn playing_and_bending_settle_into_what_a_replay_draws() {
    let mut scene = scene("welcome", &format!("{SMALL} flow.particles=400 flow.fade=20 flow.lifetime=30"));
    let mut renderer = Renderer::default();
    for step in (0..=400).step_by(4) {
        scene = with(with(scene, "view.step", step), "noise.seed", if step < 340 { 1 } else { 2 });
        let live = paint(&mut renderer, &scene, OnEdit::Bend);
        match step {
            336 | 400 => assert!(difference(&live, &pixels(&scene)).1 <= 1),
            344 => assert!(difference(&live, &pixels(&scene)).1 > 5),
            _ => {}
        }
    }
}

#[test]
fn a_drawing_resumes_from_its_last_step() {
    let drawing = scene("ink", SMALL);
    let mut renderer = Renderer::default();
    for steps in [10, 50, 20] {
        let so_far = with(drawing.clone(), "flow.steps", steps);
        assert!(paint(&mut renderer, &so_far, OnEdit::Bend) == pixels(&so_far));
    }
}

#[test]
fn a_renderer_that_caches_its_stages_paints_what_a_fresh_one_does() {
    let mut rng = seeded(9);
    for preset in ["terrain", "clouds", "welcome", "ink", "plotter", "earth"] {
        let light = format!("{SMALL} flow.particles=60 flow.steps=9 flow.lifetime=5 flow.spacing=30 flow.cell=25");
        let mut scene = scene(preset, &light);
        scene.flow.fade = scene.flow.fade.min(4);
        let mut renderer = Renderer::caching_values();
        let costly =
            ["canvas.", "flow.particles", "flow.steps", "flow.lifetime", "flow.fade", "flow.spacing", "flow.cell"];
        let mut keys = path::keys(&scene);
        keys.retain(|key| !costly.iter().any(|costly| key.starts_with(costly)));
        for key in keys.iter().step_by(case_step()) {
            let mut edited = scene.clone();
            edited.set_value(key, random_scene(&mut rng).param(key).1).unwrap();
            if edited.check().is_ok() {
                paint(&mut renderer, &scene, OnEdit::Replay);
                let cached = paint(&mut renderer, &edited, OnEdit::Replay);
                let fresh = paint(&mut Renderer::default(), &edited, OnEdit::Replay);
                // A stream that is resumed still has a trace of ink that a replay leaves out.
                assert!(difference(&cached, &fresh).1 <= u8::from(key == "view.step"), "{preset}: {key}");
            }
        }
    }
}

#[test]
fn a_stream_after_a_week_of_play_is_full_and_a_loop_repeats_exactly() {
    let looping = scene("embers", &format!("{SMALL} view.step=7"));
    assert!(pixels(&looping) == pixels(&with(looping.clone(), "view.step", 7 + 480 * 75_600)));
    let ink = |step: u64| {
        pixels(&scene("welcome", &format!("{SMALL} export.transparent=true view.step={step}")))
            .iter()
            .map(|pixel| f64::from(pixel[3]))
            .sum::<f64>()
    };
    assert_close(ink(36_288_000) / ink(0), 1.0, 0.3);
}

#[test]
fn wrapped_ink_runs_across_the_edges() {
    let picture = pixels(&scene(
        "",
        "mode=flow canvas.width=500 canvas.height=250 flow.edges=wrap flow.turns=0 flow.rotation=90 flow.width=20 \
         flow.particles=30 flow.steps=500 flow.alpha=0.3",
    ));
    // Each particle has gone once round, straight down, so every row is alike.
    assert!(picture.chunks(500).all(|row| difference(row, &picture[..500]).0 < 1.0));
    assert!(picture[0][0].abs_diff(picture[499][0]) < 70 && picture.iter().any(|pixel| pixel[0] < 200));
}

#[test]
fn every_projection_shows_the_height_of_the_place_under_each_pixel() {
    for projection in Projection::ALL {
        let scene = scene(
            "textbook-planet",
            &format!(
                "canvas.width=90 canvas.height=60 planet.facing=[30,40] view.loop=100 view.step=10 \
                 planet.projection={}",
                projection.name()
            ),
        );
        let sampler = Sampler::new(&scene).unwrap();
        let chart = *Plan::of(&scene).values.surface.chart().unwrap();
        let colors = pixels(&scene);
        assert_close(chart.facing.lon, -6.0, 1e-9);
        for (index, height) in values_of(&scene).unwrap().into_iter().enumerate() {
            match chart.place_from_uv(dvec2(((index % 90) as f64 + 0.5) / 90.0, ((index / 90) as f64 + 0.5) / 60.0)) {
                Some(place) => assert_close(height, sampler.at_place(place), 2e-5),
                None => assert!(colors[index][3] <= 128),
            }
        }
        assert_eq!(colors[0][3] == 255, matches!(projection, Projection::Equirectangular | Projection::CubeFace));
    }
}

#[test]
fn a_planet_has_one_value_at_each_pole_and_no_seam() {
    let scene =
        scene("earth", "canvas.width=129 canvas.height=65 planet.projection=equirectangular export.sampling=vertices");
    let heights = values_of(&scene).unwrap();
    for pole in [&heights[..129], &heights[64 * 129..]] {
        assert!(pole.iter().all(|&height| height == pole[0]));
    }
    for row in heights.chunks(129) {
        assert_close(row[0], row[128].into(), 1e-5);
    }
    let sampler = Sampler::new(&scene).unwrap();
    assert_close(sampler.at_place(Place::new(179.999_999, 12.0)), sampler.at_place(Place::new(-180.0, 12.0)), 1e-5);
}

#[test]
fn the_ocean_has_its_share_for_every_seed_and_projection() {
    for seed in 0..6 {
        let projection = ["mollweide", "sinusoidal"][seed % 2];
        let settings =
            "mode=planet canvas.width=600 canvas.height=300 planet.sea_by=share planet.land=#fff planet.sea=#000";
        let picture = pixels(&scene("", &format!("{settings} planet.projection={projection} noise.seed={seed}")));
        // Both projections preserve areas.
        let area = |weight: fn(u8) -> u8| {
            picture.iter().map(|pixel| f64::from(weight(pixel[0])) * f64::from(pixel[3])).sum::<f64>()
        };
        assert_close(area(|land| 255 - land) / area(|_| 255), 0.7, 0.004);
    }
}

#[test]
fn relief_shades_the_land_and_leaves_the_water_flat() {
    let lit = scene("terrain", "canvas.width=160 canvas.height=90 color.range=[-0.5,0.5] color.water=0.5");
    let pairs = pixels(&lit).into_iter().zip(pixels(&with(lit.clone(), "color.relief", 0)));
    let shaded: Vec<_> = values_of(&lit).unwrap().into_iter().zip(pairs.map(|(lit, flat)| lit != flat)).collect();
    let count = |range: std::ops::Range<f32>, is_shaded| {
        shaded.iter().filter(|pixel| range.contains(&pixel.0) && pixel.1 == is_shaded).count()
    };
    assert!(count(-1.0..-0.05, false) > 1000 && count(-1.0..-0.05, true) == 0);
    assert!(count(0.05..1.0, true) > 10 * count(0.05..1.0, false));
}

#[test]
fn an_elongated_planet_is_banded_at_every_longitude() {
    let planet = scene("", "mode=planet noise.octaves=2 noise.stagger=true noise.elongation=10 planet.stretch=6");
    let sampler = Sampler::new(&planet).unwrap();
    for lon in [0.0, 90.0] {
        let change = |east: f64, north: f64| {
            let height = |east, lat| sampler.at_place(Place::new(lon + east, lat));
            (-30..30).map(f64::from).map(|lat| (height(east, lat + north) - height(0.0, lat)).abs()).sum::<f64>()
        };
        assert!(change(0.0, 1.0) > 3.0 * change(1.0, 0.0), "{lon}");
    }
}

#[test]
fn a_power_curve_keeps_values_beyond_one() {
    let plain = scene("", &format!("{SMALL} noise.fractal=ridged noise.normalize=false"));
    let [plain, curved] = [plain.clone(), with(plain, "noise.power", 2)].map(|scene| values_of(&scene).unwrap());
    assert!(plain.iter().any(|&value| value > 1.2));
    for (plain, curved) in plain.into_iter().map(f64::from).zip(curved) {
        assert_close(curved, if plain.abs() < 1.0 { (plain + 1.0).powi(2) / 2.0 - 1.0 } else { plain }, 1e-5);
    }
}
