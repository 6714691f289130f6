use glam::dvec2;

use super::*;
use crate::{
    sampling::{Sampler, values_of},
    testing::{assert_close, at_every_level, scene},
};

const GULLIES: &str = "noise.octaves=3 noise.stagger=true layers.g.kind=gullies";

fn gullies(settings: GulliesSettings) -> Gullies {
    let plan =
        GulliesPlan { settings, below: LayerId::NOISE, seed: 5, is_sphere: false, tile: None, drift: DVec2::ZERO };
    Gullies::new(&plan)
}

/// Returns the mean size of the change between two points that are `step` apart, over a patch of land.
fn mean_change(gullies: &Gullies, land: impl Fn(DVec3) -> f64 + Copy, step: DVec2) -> f64 {
    let change = |index: usize| {
        let point = DVec3::from(crate::base::hash::even_point(index)) * 4.0;
        (gullies.sample(point + step.extend(0.0), land) - gullies.sample(point, land)).abs()
    };
    (0..2000).map(change).sum::<f64>() / 2000.0
}

#[test]
fn the_first_stripes_run_downhill_and_level_ground_is_left_alone() {
    let one = gullies(GulliesSettings { octaves: 1, ..GulliesSettings::default() });
    let downhill = dvec2(0.6, -0.8);
    let ramp = |point: DVec3| -point.truncate().dot(downhill);
    let [along, across] = [downhill, downhill.perp()].map(|direction| mean_change(&one, ramp, 0.01 * direction));
    assert!(across > 2.0 * along, "{along} {across}");
    assert_close(one.carve(dvec3(0.3, 0.4, 0.0), ramp).slope, 1.0, 1e-9);
    assert_close(gullies(GulliesSettings::default()).sample(dvec3(0.3, 0.4, 0.0), |_| 0.7), 0.0, 1e-12);
}

#[test]
fn gullies_have_no_jumps() {
    let hills = |point: DVec3| 0.3 * (3.0 * point.x).sin() * (2.0 * point.y + point.x).cos();
    let gullies = gullies(GulliesSettings::default());
    let heights: Vec<_> =
        (0..40_000).map(|step| gullies.sample(dvec3(1.0, 0.43, 0.0) * f64::from(step) * 5e-5, hills)).collect();
    let steepest = heights.array_windows().map(|[a, b]| (a - b).abs()).fold(0.0, f64::max);
    assert!(steepest < 1e-3, "{steepest}");
}

#[test]
fn the_kernel_agrees_with_the_definition_at_any_size_and_far_away() {
    for more in ["", "view.center=[90000,-70000] noise.hash=quick", "noise.tile=true layers.g.gullies.octaves=8"] {
        for width in [65, 321] {
            let size = format!("canvas.width={width} canvas.height={width} export.sampling=vertices");
            let scene = scene("", &format!("{GULLIES} {size} layers.g.gullies.creases=0.4 {more}"));
            let sampler = Sampler::new(&scene).unwrap();
            at_every_level(|| {
                for (index, value) in values_of(&scene).unwrap().into_iter().enumerate().step_by(97) {
                    let uv = dvec2((index % width) as f64, (index / width) as f64) / (width - 1) as f64;
                    let point = scene.viewport().plane_from_uv(uv);
                    assert_close(value, sampler.at(point.x, point.y, sampler.z()), 1e-3);
                }
            });
        }
    }
}

#[test]
fn gullies_drift_with_their_land() {
    let drifting = "layers.a.kind=noise layers.a.blend=mix layers.a.drift=[0.5,0.25] layers.g.kind=gullies";
    let [first, later] =
        [0, 120].map(|step| Sampler::new(&scene("", &format!("{drifting} view.step={step}"))).unwrap());
    for x in [0.1, 0.57, 1.3] {
        assert_close(later.at(x + 1.0, 0.7, 0.0), first.at(x, 0.2, 0.0), 1e-9);
    }
}

#[test]
fn only_three_layers_can_read_the_stack_again() {
    let mut scene = scene("", "layers.a.kind=gullies layers.b.kind=gullies layers.c.kind=gullies");
    scene.layers.push(super::super::Layer { name: "d".into(), ..scene.layers[0].clone() });
    assert!(scene.check().unwrap_err().to_string().contains("at most 3 layers"));
}
