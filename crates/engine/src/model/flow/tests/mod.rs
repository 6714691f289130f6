mod line_styles;
mod steering;
mod strokes;

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, dvec2};
use rand::RngExt;

use super::*;
use crate::{
    base::{
        geometry::Size,
        simd::{SimdBase, splat, vectorized},
    },
    plan::{self, Plan},
    sampling::Flow,
    scene::Scene,
    testing::{assert_close, at_every_level, number, pixels, rows, scene, seeded, with},
};

fn field_of(scene: &Scene) -> Field {
    Field::new(Plan::of(scene).source.build(), plan::flow::field(scene), 0)
}

fn traced(scene: &Scene) -> Vec<lines::Line> {
    let Marks::Lines(plan) = plan::flow::at(scene, 0).marks else { panic!("it has lines") };
    let mut tracer = lines::Tracer::new(field_of(scene), plan);
    while !tracer.advance(&mut || true) {}
    tracer.lines().to_vec()
}

/// Returns a flow with one pixel to the canvas unit, 1000 by 500, and no paper.
fn flow(settings: &str) -> Scene {
    scene(
        "",
        &format!("mode=flow canvas.width=1000 canvas.height=500 export.transparent=true noise.octaves=2 {settings}"),
    )
}

/// Returns each pixel's center and its opacity.
fn opacities(scene: &Scene) -> Vec<(DVec2, f64)> {
    let position = |index: u32| dvec2((index % 1000).into(), (index / 1000).into()) + 0.5;
    (0..).zip(pixels(scene)).map(|(index, pixel)| (position(index), f64::from(pixel[3]) / 255.0)).collect()
}

fn mean_opacity(opacities: &[(DVec2, f64)], is_counted: impl Fn(DVec2) -> bool) -> f64 {
    let counted: Vec<_> = opacities.iter().filter(|(position, _)| is_counted(*position)).collect();
    counted.iter().map(|(_, opacity)| opacity).sum::<f64>() / counted.len() as f64
}

/// Returns the position after one step of the SIMD kernel.
fn moved_fast(field: &Field, position: DVec2) -> DVec2 {
    let Vec2 { x, y } = position.as_vec2();
    let moves = vectorized!(simd => {
        field.moves([splat(simd, x), splat(simd, y)], [splat(simd, 0.0); 2]).map(|lanes| lanes.to_array()[0])
    });
    (position.as_vec2() + Vec2::from(moves)).as_dvec2()
}

#[test]
fn paths_match_the_reference_table() {
    at_every_level(|| {
        let field = field_of(&scene("textbook-flow", ""));
        let mut plain = DVec2::ZERO;
        let mut fast = DVec2::ZERO;
        for row in rows(include_str!("../../../../tests/data/flow-paths.csv")) {
            let expected = dvec2(number(row[2]), number(row[3]));
            if row[1] == "0" {
                plain = expected;
                fast = expected;
                continue;
            }
            for _ in 0..10 {
                plain = field.moved(plain);
                fast = moved_fast(&field, fast);
            }
            assert_close(plain.distance(expected), 0.0, 0.01);
            assert_close(fast.distance(expected), 0.0, 0.01);
        }
    });
}

#[test]
fn the_curl_has_the_set_speed_and_no_divergence_between_the_nodes() {
    at_every_level(|| {
        let field = field_of(&scene("", "mode=flow flow.field=curl flow.speed=2"));
        let mut rng = seeded(5);
        let mut squares = 0.0;
        for _ in 0..5000 {
            let position = dvec2(rng.random_range(0.0..1000.0), rng.random_range(0.0..562.5));
            let outflow = |axis: DVec2| {
                (field.velocity(position + 1e-6 * axis) - field.velocity(position - 1e-6 * axis)).dot(axis)
            };
            assert_close((outflow(DVec2::X) + outflow(DVec2::Y)) / 2e-6, 0.0, 1e-5);
            assert_close(moved_fast(&field, position).distance(field.moved(position)), 0.0, 1e-3);
            squares += field.velocity(position).length_squared();
        }
        assert_close((squares / 5000.0).sqrt(), 2.0, 0.06);
    });
}

#[test]
fn the_curl_runs_along_the_contours_with_high_ground_on_one_side() {
    let scene = scene("", "mode=flow flow.field=curl flow.cell=2 noise.octaves=1 view.time=0.3");
    let field = field_of(&scene);
    let noise = Plan::of(&scene).source.build();
    // The canvas's middle is the noise's origin.
    let slope = |[dx, dy]: [f64; 2]| noise.sample([0.4 + dx, 0.2 + dy, 0.3]) - noise.sample([0.4 - dx, 0.2 - dy, 0.3]);
    assert_close(
        field.velocity(dvec2(600.0, 331.25)).to_angle(),
        (-slope([1e-5, 0.0])).atan2(slope([0.0, 1e-5])),
        1e-3,
    );
}

#[test]
fn evened_headings_favor_no_direction() {
    let lean = |even: bool| {
        let mut sum = DVec2::ZERO;
        for seed in 0..20 {
            let field = field_of(&scene("", &format!("mode=flow view.span=8 flow.even={even} noise.seed={seed}")));
            for node in 0..101 * 57 {
                sum += field.velocity(dvec2((node % 101).into(), (node / 101).into()) * 10.0);
            }
        }
        sum.length() / f64::from(20 * 101 * 57)
    };
    assert!(lean(false) > 0.5);
    assert!(lean(true) < 0.05, "{}", lean(true));
}

#[test]
fn turns_and_rotation_set_the_heading() {
    let scene = scene("", "mode=flow flow.turns=2.5 flow.rotation=90 canvas.height=1280");
    let velocity = field_of(&scene).velocity(dvec2(600.0, 530.0));
    let expected = TAU * (2.5 * Plan::of(&scene).source.build().sample([0.4, 0.12, 0.0]) + 0.25);
    assert_close(velocity.distance(dvec2(expected.cos(), expected.sin())), 0.0, 1e-4);
}

/// Returns the variance of the counts in a grid of boxes, divided by their mean. An even random spread gives 1.
fn clumping(flow: &Flow) -> f64 {
    let mut counts = [0.0; 32 * 18];
    for [x, y] in flow.places().filter(|&[x, y]| (0.0..1000.0).contains(&x) && (0.0..562.5).contains(&y)) {
        counts[(y / 31.25) as usize * 32 + (x / 31.25) as usize] += 1.0;
    }
    let mean = counts.iter().sum::<f64>() / 576.0;
    counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / 576.0 / mean
}

#[test]
fn in_a_tiling_curl_an_even_spread_stays_even() {
    let after_a_while = |field: &str| {
        let mut flow =
            Flow::new(&scene("", &format!("noise.tile=true flow.edges=wrap flow.particles=10000 flow.field={field}")))
                .unwrap();
        (0..600).for_each(|_| flow.step());
        clumping(&flow)
    };
    assert_close(after_a_while("curl"), 1.0, 0.25);
    assert!(after_a_while("angle") > 10.0);
}

#[test]
fn a_margin_keeps_the_upwind_edge_as_full_as_the_rest() {
    let near_left_edge = |edges: &str| {
        let mut flow =
            Flow::new(&scene("", &format!("flow.turns=0 flow.particles=20000 flow.lifetime=150 flow.edges={edges}")))
                .unwrap();
        (0..300).for_each(|_| flow.step());
        let count = |left: f64| {
            flow.places().filter(|&[x, y]| (left..left + 50.0).contains(&x) && (0.0..562.5).contains(&y)).count() as f64
        };
        count(0.0) / count(500.0)
    };
    assert!(near_left_edge("respawn") < 0.5);
    assert_close(near_left_edge("margin"), 1.0, 0.15);
}

#[test]
fn a_stream_is_the_same_however_its_step_is_reached() {
    let stream = scene("welcome", "flow.particles=300 flow.lifetime=40");
    let mut played = Flow::new(&stream).unwrap();
    (0..130).for_each(|_| played.step());
    assert!(played.places().eq(Flow::new(&with(stream, "view.step", 130)).unwrap().places()));
}
