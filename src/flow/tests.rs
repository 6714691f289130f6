use std::f64::consts::TAU;

use glam::{DVec2, Vec2, dvec2};
use rand::RngExt;

use super::*;
use crate::{
    Flow, Scene,
    geometry::Size,
    plan::{self, Plan},
    simd::{SimdBase, splat, vectorized},
    testing::{assert_close, at_every_level, number, rows, scene, seeded, with},
};

fn field_of(scene: &Scene) -> Field {
    Field::new(Plan::of(scene).source.build(), plan::flow::field(scene), 0)
}

fn moved_fast(field: &Field, place: DVec2) -> DVec2 {
    let Vec2 { x, y } = place.as_vec2();
    let moves = vectorized!(simd => field.moves([splat(simd, x), splat(simd, y)]).map(|lanes| lanes.to_array()[0]));
    (place.as_vec2() + Vec2::from(moves)).as_dvec2()
}

#[test]
fn paths_match_the_reference_table() {
    at_every_level(|| {
        let field = field_of(&scene("textbook-flow", ""));
        let mut plain = DVec2::ZERO;
        let mut fast = DVec2::ZERO;
        for row in rows(include_str!("../../tests/data/flow-paths.csv")) {
            let right = dvec2(number(row[2]), number(row[3]));
            if row[1] == "0" {
                plain = right;
                fast = right;
                continue;
            }
            for _ in 0..10 {
                plain = field.moved(plain);
                fast = moved_fast(&field, fast);
            }
            assert_close(plain.distance(right), 0.0, 0.01);
            assert_close(fast.distance(right), 0.0, 0.01);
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
            let place = dvec2(rng.random_range(0.0..1000.0), rng.random_range(0.0..562.5));
            let outflow =
                |axis: DVec2| (field.velocity(place + 1e-6 * axis) - field.velocity(place - 1e-6 * axis)).dot(axis);
            assert_close((outflow(DVec2::X) + outflow(DVec2::Y)) / 2e-6, 0.0, 1e-5);
            assert_close(moved_fast(&field, place).distance(field.moved(place)), 0.0, 1e-3);
            squares += field.velocity(place).length_squared();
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
fn evened_headings_lean_no_way() {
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
    let right = TAU * (2.5 * Plan::of(&scene).source.build().sample([0.4, 0.12, 0.0]) + 0.25);
    assert_close(velocity.distance(dvec2(right.cos(), right.sin())), 0.0, 1e-4);
}

/// The variance of the counts in a grid of boxes over their mean: 1 for an even random spread.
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

fn straight(from: [f32; 2], to: [f32; 2], before: [f32; 2]) -> Stroke {
    let length = (to[0] - from[0]).hypot(to[1] - from[1]);
    Stroke { from, to, before, heading: [(to[0] - from[0]) / length, (to[1] - from[1]) / length], shade: 0.0 }
}

/// The ink's opacity on a canvas with one pixel to the unit.
fn inked(strokes: &[Stroke], pen: Pen) -> Vec<f32> {
    let scene =
        scene("", &format!("canvas.width=1000 canvas.height=64 flow.width={} flow.alpha={}", pen.width, pen.alpha));
    let mut ink = InkLayer::default();
    ink.cover(Size::new(64, 64).whole());
    ink.wipe();
    ink.set_pen(&plan::flow::at(&scene, 0), Size::new(1000, 64));
    ink.empty_bins(1)[0].add(strokes);
    ink.draw_bins(&|| false);
    (0..256).flat_map(|vector| vectorized!(simd => ink.read(simd, vector % 4 * 16, vector / 4)[3].to_array())).collect()
}

#[test]
fn a_stroke_covers_each_pixel_by_its_area() {
    let stroke = straight([10.3, 12.9], [17.1, 17.2], [0.0; 2]);
    let ours = inked(&[stroke], Pen { width: 2.6, alpha: 0.5 });
    for (index, opacity) in ours.into_iter().enumerate() {
        let is_inside = |sample: &usize| {
            let x = (index % 64) as f32 + ((sample % 100) as f32 + 0.5) / 100.0 - 10.3;
            let y = (index / 64) as f32 + ((sample / 100) as f32 + 0.5) / 100.0 - 12.9;
            let [ux, uy] = stroke.heading;
            (0.0..6.8f32.hypot(4.3)).contains(&(x * ux + y * uy)) && (y * ux - x * uy).abs() < 1.3
        };
        assert_close(opacity, 0.5 * (0..10_000).filter(is_inside).count() as f64 / 1e4, 0.002);
    }
}

#[test]
fn fast_strokes_agree_with_plain_ones() {
    at_every_level(|| {
        let mut rng = seeded(6);
        for width in [0.2, 1.9, 11.0] {
            let stroke = |number| {
                // Every fourth runs along an axis, where slopes are 0 or infinite.
                let turns: f32 = if number % 4 == 0 { (number / 4) as f32 / 4.0 } else { rng.random() };
                let (sin, cos) = (turns * TAU as f32).sin_cos();
                let length = rng.random_range(0.3..9.0);
                let from = [(); 2].map(|()| rng.random_range(-4.0..68.0));
                let bend = turns * TAU as f32 + rng.random_range(-1.5..1.5);
                straight(from, [from[0] + length * cos, from[1] + length * sin], [bend.cos(), bend.sin()])
            };
            let strokes: Vec<Stroke> = (0..150).map(stroke).collect();
            let pen = Pen { width, alpha: 0.6 };
            let mut right = vec![[0.0; 4]; 64 * 64];
            for stroke in &strokes {
                draw_plainly(&mut right, Size::new(64, 64), stroke, pen, [1.0; 4]);
            }
            for (ours, right) in inked(&strokes, pen).into_iter().zip(right) {
                // Ink under 1/1024 reads as none.
                assert_close(ours, right[3].into(), if ours == 0.0 { 1e-3 } else { 1e-4 });
            }
        }
    });
}

#[test]
fn a_wide_opaque_curve_shows_no_joints() {
    let on_circle = |step: i32| [32.0 + 20.0 * (step as f32 * 0.06).cos(), 32.0 + 20.0 * (step as f32 * 0.06).sin()];
    let heading_of = |step: i32| straight(on_circle(step), on_circle(step + 1), [0.0; 2]).heading;
    let strokes: Vec<_> =
        (0..110).map(|step| straight(on_circle(step), on_circle(step + 1), heading_of(step - 1))).collect();
    for (index, opacity) in inked(&strokes, Pen { width: 12.0, alpha: 1.0 }).into_iter().enumerate() {
        if ((dvec2((index % 64) as f64, (index / 64) as f64) - 31.5).length() - 20.0).abs() < 5.0 {
            assert_close(opacity, 1.0, 1.0 / 255.0);
        }
    }
}

#[test]
fn lines_keep_apart_fill_the_paper_and_stay_within_the_margin() {
    for settings in ["flow.field=angle", "flow.field=curl", "flow.turns=4 flow.width=12"] {
        let scene = scene(
            "",
            &format!("mode=flow flow.style=lines flow.spacing=24 flow.length=300 noise.octaves=2 {settings}"),
        );
        let Marks::Lines(plan) = plan::flow::at(&scene, 0).marks else { panic!("it has lines") };
        let mut tracer = lines::Tracer::new(field_of(&scene), plan);
        while !tracer.advance(&mut || true) {}
        let lines = tracer.lines();
        let points: Vec<_> =
            lines.iter().enumerate().flat_map(|(line, it)| it.points.iter().map(move |&point| (line, point))).collect();
        for (index, &(line, place @ DVec2 { x, y })) in points.iter().enumerate() {
            assert!((40.0..=960.0).contains(&x) && (40.0..=522.5).contains(&y));
            let others = points[index..].iter().filter(|(other, _)| *other != line);
            // Points are 2 apart along a line, so the strokes between them are at most 2 nearer.
            assert!(
                others.map(|&(_, point)| point.distance(place)).all(|gap| gap > scene.flow.width + 2.0 && gap >= 12.0)
            );
        }
        assert!(lines.iter().all(|line| line.points.len() <= 151));
        let spacing = 920.0 * 482.5 / (2.0 * points.len() as f64);
        assert!((18.0..45.0).contains(&spacing), "{spacing}");
    }
}
