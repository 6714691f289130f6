use super::*;
use crate::{testing::difference, values::color::Rgb};

fn straight(from: [f32; 2], to: [f32; 2], before: [f32; 2]) -> Stroke {
    let length = (to[0] - from[0]).hypot(to[1] - from[1]);
    Stroke {
        from,
        to,
        before,
        heading: [(to[0] - from[0]) / length, (to[1] - from[1]) / length],
        shade: 0.0,
        widths: [1.0; 2],
    }
}

/// Draws strokes on a canvas with one pixel to the unit, and returns the opacities of its first 64 by 64 pixels.
fn inked(strokes: &[Stroke], pen: Pen) -> Vec<f32> {
    let scene =
        scene("", &format!("canvas.width=1000 canvas.height=64 flow.width={} flow.alpha={}", pen.width, pen.alpha));
    let mut ink = InkLayer::default();
    ink.cover(Size::new(64, 64).full_region());
    ink.wipe();
    let plan = plan::flow::at(&scene, 0);
    ink.set_pen(&plan, Size::new(1000, 64));
    ink.set_inks(&plan.ink.inks(None));
    ink.empty_bins(1)[0].add(strokes);
    ink.draw_bins(&|| false);
    (0..256).flat_map(|vector| vectorized!(simd => ink.read(simd, vector % 4 * 16, vector / 4)[3].to_array())).collect()
}

#[test]
fn a_stroke_covers_each_pixel_by_its_area() {
    let stroke = straight([10.3, 12.9], [17.1, 17.2], [0.0; 2]);
    let actual = inked(&[stroke], Pen { width: 2.6, alpha: 0.5 });
    for (index, opacity) in actual.into_iter().enumerate() {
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
                let widths = [(); 2].map(|()| f32::from(rng.random_range(8..=16u8)) / 16.0);
                Stroke {
                    widths,
                    ..straight(from, [from[0] + length * cos, from[1] + length * sin], [bend.cos(), bend.sin()])
                }
            };
            let strokes: Vec<Stroke> = (0..150).map(stroke).collect();
            let pen = Pen { width, alpha: 0.6 };
            let mut expected = vec![[0.0; 4]; 64 * 64];
            for stroke in &strokes {
                draw_plainly(&mut expected, Size::new(64, 64), stroke, pen, [1.0; 4]);
            }
            for (actual, expected) in inked(&strokes, pen).into_iter().zip(expected) {
                // Ink under 1/1024 reads as none.
                assert_close(actual, expected[3].into(), if actual == 0.0 { 1e-3 } else { 1e-4 });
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
fn a_polygon_covers_each_pixel_by_its_area_in_any_part_of_the_picture() {
    let corners = [dvec2(-7.3, 20.2), dvec2(40.6, -5.1), dvec2(71.9, 58.4)];
    let plan = plan::flow::at(&scene("", "canvas.width=1000 canvas.height=64"), 0);
    let mut ink = InkLayer::default();
    ink.cover(Size::new(64, 64).full_region().columns(16, 32).rows(3, 50));
    ink.wipe();
    ink.set_pen(&plan, Size::new(1000, 64));
    ink.fill(&[Polygon::new(&corners, Rgb([0; 3]))], &|| false);
    for (x, y) in (16..48).flat_map(|x| (3..53).map(move |y| (x, y))) {
        let is_inside = |sample: &i32| {
            let position = dvec2(x as f64, y as f64) + (dvec2((sample % 50).into(), (sample / 50).into()) + 0.5) / 50.0;
            (0..3).all(|side| (corners[(side + 1) % 3] - corners[side]).perp_dot(position - corners[side]) > 0.0)
        };
        let actual = vectorized!(simd => ink.read(simd, x, y)[3].to_array()[0]);
        assert_close(actual, (0..2500).filter(is_inside).count() as f64 / 2500.0, 0.005);
    }
}

/// The settings for horizontal strokes that are 200 long and 20 wide: one trail, or the first of the lines.
const ONE_STROKE: [&str; 2] = [
    "flow.turns=0 flow.width=20 flow.alpha=1 flow.particles=1 flow.lifetime=0 flow.length=200 flow.steps=200 \
     flow.edges=wrap",
    "flow.turns=0 flow.width=20 flow.style=lines flow.length=200 flow.spacing=200 flow.margin=0",
];

/// Returns the area of a [`ONE_STROKE`] stroke's ink whose color passes `has_color`.
fn area(style: &str, settings: &str, has_color: impl Fn([u8; 4]) -> bool) -> f64 {
    let mut scene = flow(&format!("{style} {settings}"));
    let pixels = if scene.is_lines() {
        let middle =
            |(index, _): &(usize, _)| (395..605).contains(&(index % 1000)) && (200..300).contains(&(index / 1000));
        let line = traced(&scene).swap_remove(0);
        let is_own =
            |(index, _): &(usize, _)| (line.points[0].x..line.points[100].x).contains(&((index % 1000) as f64));
        pixels(&scene).into_iter().enumerate().filter(middle).filter(is_own).map(|(_, pixel)| pixel).collect()
    } else {
        // The particle's first life is cut short, so that not all particles are reborn at once.
        let life = plan::flow::trails(&scene).schedule.life(0, 0).remaining.min(200);
        scene.flow.steps = life % 200;
        let before = pixels(&scene);
        scene.flow.steps += 200;
        pixels(&scene)
            .into_iter()
            .zip(before)
            .filter(|(_, before)| before[3] == 0)
            .map(|(pixel, _)| pixel)
            .collect::<Vec<_>>()
    };
    pixels.into_iter().filter(|&pixel| has_color(pixel)).map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

#[test]
fn ends_and_outlines_have_the_areas_that_geometry_gives() {
    for style in ONE_STROKE {
        assert_close(area(style, "flow.ends=round", |_| true), 180.0 * 20.0 + TAU * 50.0, 12.0);
        assert_close(area(style, "flow.taper=1", |_| true), 4000.0 * 2.0 / 3.0, 12.0);
        let outlined = "flow.ends=round flow.outline=3 flow.outline_color=red flow.ink=blue";
        assert_close(area(style, outlined, |[red, _, blue, _]| blue > red), 180.0 * 14.0 + TAU * 24.5, 130.0);
    }
}

#[test]
fn blocks_of_other_colors_lie_only_at_the_ends() {
    let brush = Brush { blocks: 4, ..plan::flow::trails(&flow("flow.width=20")).brush };
    let blocked = |along: f64| (0..1000).filter(|&key| brush.block_shade(key, 1.0, along, 200.0).is_some()).count();
    assert_eq!([blocked(42.5), blocked(100.0), blocked(157.5)], [0; 3]);
    assert_close(blocked(1.0) as f64, 800.0, 50.0);
    assert_close(blocked(160.0) as f64, 200.0, 50.0);
    for style in ONE_STROKE {
        let [plain, blocks] =
            [1, 64].map(|count| pixels(&flow(&format!("{style} flow.ink=bauhaus flow.blocks={count}"))));
        assert!(difference(&plain, &blocks).1 > 50);
    }
}

#[test]
fn with_variety_few_strokes_are_fat() {
    let widths = Widths { widest: 40.0, thinnest: 0.1, variety: 3.0 };
    let all: Vec<_> = (0..10_000).map(|key| widths.body(widths.girth(key), 1.0)).collect();
    assert!(all.iter().all(|width| (3.999..=40.0).contains(width)));
    // The cube of an even fraction is above a half where that is above 0.794.
    assert_close(all.iter().filter(|&&width| width > 22.0).count() as f64, 2063.0, 120.0);
}

#[test]
fn weights_say_how_common_each_color_is() {
    for style in
        ["flow.style=lines flow.spacing=5 flow.length=20 flow.width=2", "flow.alpha=1 flow.steps=10 flow.width=3"]
    {
        let inked =
            pixels(&flow(&format!("{style} flow.ink=[\"red\",\"lime\",\"blue\",\"white\"] flow.weights=[6,3,1,0]")));
        let count = |color: [u8; 4]| inked.iter().filter(|&&pixel| pixel == color).count() as f64;
        let counts = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]].map(count);
        for (count, share) in counts.iter().zip([0.6, 0.3, 0.1, 0.0]) {
            assert_close(count / counts.iter().sum::<f64>(), share, 0.035);
        }
    }
}
