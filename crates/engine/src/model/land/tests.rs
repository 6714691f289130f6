use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::{rivers::Rivers, *};
use crate::{
    sampling::{Sampler, values_of},
    scene::Scene,
    testing::{assert_close, scene},
};

const HILLS: &str = "canvas.width=129 canvas.height=129 export.sampling=vertices view.span=8 noise.stagger=true";
const ERODED: &str = "erosion.amount=0.6 erosion.grid=129";
const NO_SEA: f32 = -9.0;

fn heights(scene: &Scene) -> Vec<f32> {
    values_of(scene).unwrap()
}

fn grid(cells: usize, height: impl Fn(DVec2) -> f64 + Sync) -> Heightmap {
    let nodes = Nodes::new(cells, 1.0, [false; 2]);
    Heightmap::from_fn(nodes, |column, row| height(nodes.uv(column, row)) as f32)
}

/// Counts the inner nodes of a square grid that have no lower neighbor.
fn hollows(heights: &[f32]) -> usize {
    let side = heights.len().isqrt();
    let is_hollow = |&(x, y): &(usize, usize)| {
        (0..9).all(|around| heights[(y + around / 3 - 1) * side + x + around % 3 - 1] >= heights[y * side + x])
    };
    (1..side - 1).flat_map(|y| (1..side - 1).map(move |x| (x, y))).filter(is_hollow).count()
}

#[test]
fn grids_and_rows_of_a_heightmap_have_the_values_of_its_single_points() {
    for wraps in [[false; 2], [true; 2], [true, false]] {
        let map = Heightmap::from_fn(Nodes::new(9, 0.6, wraps), |column, row| ((column * 7 + row * 13) % 11) as f32);
        for spacing in [0.013, 0.4] {
            let fractions: Vec<f64> = (-10..30).map(|index| f64::from(index) * spacing).collect();
            let mut grid = vec![0.0; 50 * 40];
            map.fill_grid(&fractions, &fractions, &mut grid, 50);
            for (row, column) in (0..40).flat_map(|row| (0..40).map(move |column| (row, column))) {
                assert_eq!(grid[50 * row + column], map.at(glam::dvec2(fractions[column], fractions[row])));
            }
        }
        let mut neighbors = vec![0.0; map.nodes.counts()[0]];
        for [x, y] in [[0, 0], [1, -1], [-3, 2], [25, 40], [-25, -40]] {
            map.neighbors_of_row(2, [x, y], &mut neighbors);
            assert!((0..).zip(&neighbors).all(|(column, &value)| value == map.get(column + x, 2 + y)));
        }
    }
}

#[test]
fn erosion_drains_the_hollows() {
    for more in ["noise.seed=1", "noise.seed=2 noise.fractal=billow", "noise.basis=worley erosion.sediment=1"] {
        let [before, after] =
            ["", ERODED].map(|eroded| hollows(&heights(&scene("", &format!("{HILLS} {eroded} {more}")))));
        assert!(before > 30 && 5 * after <= before, "{more}: {before} hollows, and then {after}");
    }
}

#[test]
fn erosion_sets_in_without_a_jump() {
    let [before, after] = ["", "erosion.amount=0.001"]
        .map(|eroded| heights(&scene("", &format!("{HILLS} {ERODED} erosion.amount=0 {eroded}"))));
    assert!(before.iter().zip(after).all(|(before, after)| (before - after).abs() < 0.02));
}

#[test]
fn erosion_is_the_same_on_any_number_of_threads() {
    let eroded = |threads, routing| {
        let erosion = Erosion { amount: 0.8, sediment: 0.5, talus: 4.0, routing, lakes: 0.3 };
        let hills = |nodes: Nodes| grid(nodes.cells[0], |uv| (9.0 * uv.x).sin() * (7.0 * uv.y + uv.x).cos());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let nodes = Nodes::new(200, 1.0, [false; 2]);
        let wear =
            || erosion.wear(&Bedrock { nodes, is_sphere: false, sea: -0.5, heights: &hills, gates: None }, &|| false);
        pool.install(wear).heights.values
    };
    assert!(Routing::ALL.iter().all(|&routing| eroded(1, routing) == eroded(5, routing)));
}

#[test]
fn every_size_shows_the_same_land_and_so_does_the_sampler() {
    let small = scene("", &format!("{HILLS} {ERODED}"));
    let [coarse, fine] = [small.clone(), scene("", &format!("{HILLS} {ERODED} canvas.width=385 canvas.height=385"))]
        .map(|scene| heights(&scene));
    let sampler = Sampler::new(&small).unwrap();
    for (index, &height) in coarse.iter().enumerate().step_by(7) {
        let (row, column) = (index / 129, index % 129);
        assert_close(fine[3 * row * 385 + 3 * column], height.into(), 1e-4);
        let [x, y] = [column, row].map(|node| node as f64 / 16.0 - 4.0);
        assert_close(height, sampler.at(x, y, 0.0), 1e-4);
    }
}

#[test]
fn eroded_land_tiles_when_its_noise_does() {
    for map in ["height", "slope", "occlusion", "drainage"] {
        let values = heights(&scene("", &format!("{HILLS} {ERODED} noise.tile=true export.map={map}")));
        for along in 0..129 {
            assert_close(values[along], values[128 * 129 + along].into(), 1e-4);
            assert_close(values[129 * along], values[129 * along + 128].into(), 1e-4);
        }
    }
}

#[test]
fn a_lower_talus_angle_leaves_gentler_slopes() {
    let total_slope = |talus: u32| {
        let slopes = heights(&scene("", &format!("{HILLS} {ERODED} erosion.talus={talus} export.map=slope")));
        slopes.iter().sum::<f32>()
    };
    assert!(total_slope(15) < total_slope(80));
}

#[test]
fn all_the_rain_reaches_an_outlet() {
    let craters = grid(64, |uv| (5.0 * TAU * uv.x).sin() * (3.0 * TAU * uv.y).sin());
    let rivers = Rivers::of(&Mesh::new(craters.nodes, false), &craters.values, NO_SEA, Routing::Steepest, 0, &|| false);
    let mut arrived = 0.0;
    for (index, (reach, catchment)) in rivers.reaches.iter().zip(rivers.catchments()).enumerate() {
        assert!(reach.next as usize <= index);
        if reach.next as usize == index {
            assert!([reach.node % 65, reach.node / 65].iter().any(|index| index % 64 == 0));
            arrived += catchment;
        }
    }
    assert_close(arrived, 65.0 * 65.0, 0.0);
}

#[test]
fn on_a_sphere_all_the_rain_reaches_the_lowest_node() {
    for across in [16, 37, 128] {
        let mesh = Mesh::new(Nodes::new(across, 0.5, [true, false]), true).bent();
        let land = mesh.sample(|uv| ((40.0 * uv.x).sin() * (31.0 * uv.y + 9.0 * uv.x).cos() + uv.x) as f32);
        let rivers = Rivers::of(&mesh, &land, NO_SEA, Routing::Winding, 0, &|| false);
        assert_close(rivers.catchments()[0], land.len() as f64, 0.0);
    }
}

#[test]
fn a_ramp_has_its_angle_and_a_valley_its_river_and_its_shade() {
    let ramp = grid(32, |uv| 0.6 * uv.x + 0.8 * uv.y);
    let thirty_degrees = 30f64.to_radians().tan();
    for slope in slope(&ramp, thirty_degrees, false).values {
        assert_close(slope, 30.0 / 45.0 - 1.0, 1e-4);
    }
    assert!(occlusion(&grid(32, |_| 0.3), 1.0, &|| false).values.iter().all(|&open| open >= 1.0));

    // The directions that are searched climb the valley's sides with slopes of 2 / sqrt(5) and 1 / sqrt(5).
    let valley = grid(64, |uv| (uv.x - 0.5).abs() + 0.001 * uv.y);
    let open = f64::midpoint(1.0 / (1.0 + 4.0 / 5.0), 1.0 / (1.0 + 1.0 / 5.0));
    assert_close(occlusion(&valley, 1.0, &|| false).get(32, 32), 2.0 * open - 1.0, 2e-3);
    let drained = drainage(&Mesh::new(valley.nodes, false), &valley, NO_SEA, Routing::Steepest, &|| false);
    assert!(drained.get(32, 0) > 0.95 && drained.get(2, 32) < 0.1);
}

#[test]
fn a_grid_passes_through_its_nodes_and_follows_a_parabola_between() {
    let bowl = grid(16, DVec2::length_squared);
    for uv in [dvec2(0.25, 0.5), dvec2(0.31, 0.77)] {
        assert_close(bowl.at(uv), uv.length_squared(), 1e-6);
    }
}

#[test]
fn the_camera_looks_at_its_target_and_finds_a_place_again() {
    let settings = TerrainSettings { look_at: [0.3, 0.6], heading: 90.0, elevation: 30.0, ..Default::default() };
    let camera = Camera::new(&settings, 1.0, 0.5, |_| 0.0);
    assert_close(camera.eye.x, 0.3 - settings.distance * 0.75f64.sqrt(), 1e-9);
    assert!(camera.hit(DVec2::splat(0.5), |_| 0.0).unwrap().abs_diff_eq(dvec2(0.3, 0.6).extend(0.0), 1e-5));
    let uv = dvec2(0.8, 0.9);
    assert!(camera.uv_from_position(camera.hit(uv, |_| 0.0).unwrap()).unwrap().abs_diff_eq(uv, 1e-9));
}
