use super::*;
use crate::{
    testing::difference,
    values::{color::Rgb, media::Image},
};

/// The settings for a disc of radius 80 in the middle of the canvas.
const DISC: &str = "layers.a.kind=ellipse layers.a.blend=none layers.a.size=[160,160]";
const MIDDLE: DVec2 = dvec2(500.0, 250.0);
const RAMP: &str = "layers.a.kind=ramp layers.a.blend=none layers.a.size=[1000,1000]";
const STYLES: [&str; 4] = ["trails flow.steps=100 flow.alpha=0.5", "lines", "contours", "ridges"];

#[test]
fn no_ink_falls_on_an_obstacle_or_within_its_clearance_or_outside_a_container() {
    for (style, field) in STYLES
        .into_iter()
        .zip(["angle", "curl", "angle", "angle"])
        .chain([("trails flow.speed=9 flow.steps=30", "curl")])
    {
        let settings =
            format!("{DISC} flow.avoid=a flow.clearance=10 flow.width=3 flow.field={field} flow.style={style}");
        let round = opacities(&flow(&settings));
        assert_eq!(mean_opacity(&round, |position| position.distance(MIDDLE) < 89.3), 0.0, "{style}");
        assert!(mean_opacity(&round, |position| (95.0..115.0).contains(&position.distance(MIDDLE))) > 0.05, "{style}");
        let within = opacities(&flow(&format!("{settings} layers.a.invert=true")));
        assert_eq!(mean_opacity(&within, |position| position.distance(MIDDLE) > 70.7), 0.0, "{style}");
        assert!(mean_opacity(&within, |position| position.distance(MIDDLE) < 60.0) > 0.05, "{style}");
    }
}

#[test]
fn paths_part_ahead_of_an_obstacle_and_close_behind_it() {
    let wall = "layers.a.kind=box layers.a.blend=none layers.a.size=[40,200]";
    for shape in [DISC, wall] {
        for wind in [
            "flow.turns=0",
            "flow.field=curl view.span=0.001 layers.b.kind=box layers.b.blend=mix layers.b.size=[9000,9000] \
             forces.0.kind=wind forces.0.radius=100000",
        ] {
            let field = field_of(&flow(&format!("{shape} {wind} flow.avoid=a flow.speed=0.3")));
            for start in [-40.0, -15.0, 15.0, 40.0].map(|y| dvec2(200.0, 250.0 + y)) {
                let path = std::iter::successors(Some(start), |&position| Some(field.moved(position)));
                let path: Vec<_> = path.take(9000).take_while(|position| position.x < 800.0).collect();
                let aside = |x: f64| path.iter().find(|position| position.x > x).unwrap().y - 250.0;
                assert!(aside(500.0) * aside(200.0).signum() > 80.0);
                assert!(aside(if shape == DISC { 400.0 } else { 460.0 }).abs() > aside(200.0).abs() + 5.0);
                assert_close(aside(790.0), aside(200.0), 3.0);
            }
        }
    }
}

#[test]
fn a_steered_curl_has_no_divergence_and_its_fast_steps_are_the_plain_ones() {
    at_every_level(|| {
        let steered = format!(
            "{DISC} flow.avoid=a forces.0.kind=vortex forces.0.at=[0.3,0.4] forces.1.kind=wind forces.1.angle=30"
        );
        let [curl, others @ ..] =
            ["flow.field=curl", "flow.field=angle", "flow.field=curl forces.2.kind=attract", "flow.follow=noise"]
                .map(|more| field_of(&flow(&format!("{steered} {more}"))));
        let mut rng = seeded(7);
        for _ in 0..2000 {
            let position = dvec2(rng.random_range(0.0..1000.0), rng.random_range(0.0..500.0));
            let outflow =
                |axis: DVec2| (curl.velocity(position + 1e-6 * axis) - curl.velocity(position - 1e-6 * axis)).dot(axis);
            assert_close((outflow(DVec2::X) + outflow(DVec2::Y)) / 2e-6, 0.0, 1e-5);
            for field in others.iter().chain([&curl]) {
                assert_close(moved_fast(field, position).distance(field.moved(position)), 0.0, 2e-3);
            }
        }
    });
}

#[test]
fn the_counter_of_a_letter_gets_ink() {
    for settings in [
        "flow.style=lines flow.spacing=5",
        "flow.style=lines flow.field=curl flow.spacing=5",
        "flow.steps=100",
        "flow.steps=100 flow.field=curl",
    ] {
        let letter = "layers.a.kind=text layers.a.text=O layers.a.blend=none layers.a.size=[120,120]";
        let inked = opacities(&flow(&format!("{letter} flow.avoid=a {settings}")));
        let inside = mean_opacity(&inked, |position| position.distance(MIDDLE) < 25.0);
        assert!(inside > 0.3 * mean_opacity(&inked, |_| true), "{settings}");
    }
}

#[test]
fn forces_add_to_the_noise_by_their_formulas() {
    // 100 from the middle, the distance with the core is 100.32, and (1 - q²)² is 0.7889.
    let swirl = 2.0 * 0.7889 * 100.0 / 100.32;
    for (force, added) in [
        ("wind forces.0.angle=90", dvec2(0.0, 2.0 * 0.9f64.powf(1.5))),
        ("vortex", dvec2(0.0, swirl)),
        ("attract", dvec2(-swirl, 0.0)),
    ] {
        for kind in ["angle", "curl"] {
            let settings = format!("flow.field={kind} flow.speed=1.5 view.span=1 noise.octaves=1 view.time=0.3");
            let [plain, forced] = [String::new(), format!("forces.0.kind={force}")]
                .map(|force| field_of(&flow(&format!("{settings} {force}"))).velocity(dvec2(600.0, 250.0)));
            assert_close((forced - plain).distance(1.5 * added), 0.0, 0.02);
        }
    }
}

#[test]
fn an_attractor_or_a_container_traps_no_particles() {
    for settings in [
        "forces.0.kind=attract forces.0.strength=20 forces.0.radius=2000".into(),
        format!("{DISC} layers.a.invert=true flow.avoid=a flow.turns=0"),
    ] {
        let mut flow = Flow::new(&flow(&format!("flow.particles=1000 {settings}"))).unwrap();
        (0..600).for_each(|_| flow.step());
        let places: Vec<_> = flow.places().map(DVec2::from).collect();
        let neighbors = |position: &DVec2| places.iter().filter(|other| other.distance(*position) < 8.0).count();
        assert!(places.iter().map(neighbors).max().unwrap() < 150, "{settings}");
    }
}

#[test]
fn headings_snap_to_their_directions() {
    let scene = flow("flow.directions=6 flow.style=lines flow.spacing=20");
    let field = field_of(&scene);
    let strides = traced(&scene)
        .into_iter()
        .flat_map(|line| line.points.array_windows().map(|&[from, to]| to - from).collect::<Vec<_>>());
    let steps =
        (1..99).map(|x| dvec2(10.0 * f64::from(x), 99.0)).map(|position| moved_fast(&field, position) - position);
    for sixths in strides.chain(steps).map(|step| step.to_angle() * 6.0 / TAU) {
        assert_close(sixths, sixths.round(), 1e-3);
    }
}

#[test]
fn strokes_follow_a_layers_edges() {
    let field = field_of(&flow(&format!("{DISC} flow.follow=a")));
    for outward in (0..12).map(|twelfth| DVec2::from_angle(TAU * f64::from(twelfth) / 12.0)) {
        assert_close(field.velocity(MIDDLE + 80.0 * outward).normalize().dot(outward), 0.0, 0.05);
    }
}

#[test]
fn tones_follow_a_layer_by_density_or_by_thickness() {
    for style in [
        "flow.edges=wrap flow.lifetime=500 flow.steps=60 flow.particles=20000 flow.alpha=0.05",
        "flow.style=lines flow.spacing=4 flow.margin=0",
    ] {
        for key in ["density", "thickness"] {
            let tone = |inked: &[_], x: f64| mean_opacity(inked, |position| (position.x - x).abs() < 60.0);
            let settings = format!("{RAMP} flow.turns=0 flow.rotation=80 flow.thinnest=0 {style}");
            let [full, toned] =
                [String::new(), format!("flow.{key}=a")].map(|more| opacities(&flow(&format!("{settings} {more}"))));
            for x in [250.0, 500.0, 900.0] {
                assert_close(tone(&toned, x) / tone(&full, x), x / 1000.0, 0.1);
            }
            assert!(key == "thickness" || mean_opacity(&toned, |position| position.x < 10.0) < 0.003);
        }
    }
}

#[test]
fn ink_takes_its_colors_by_a_layer_or_from_a_photo() {
    let colors = [[200, 30, 40], [10, 90, 220]];
    let photo = image::RgbImage::from_fn(200, 100, |x, _| colors[x as usize / 100].into());
    for style in STYLES {
        let mut own =
            flow(&format!("{RAMP} layers.a.kind=image flow.ink_from=a flow.width=3 flow.style={style} flow.alpha=1"));
        own.layers[0].image = Image::take(photo.clone().into()).unwrap().0;
        let by_ramp = flow(&format!(
            "{RAMP} layers.a.size=[10,10] flow.ink_from=a flow.width=3 flow.style={style} flow.alpha=1 \
             flow.ink=[\"{}\",\"{}\"]",
            Rgb(colors[0]),
            Rgb(colors[1])
        ));
        for scene in [own, by_ramp] {
            let inked = pixels(&scene)
                .into_iter()
                .enumerate()
                .filter(|(index, pixel)| pixel[3] == 255 && (index % 1000).abs_diff(500) > 15);
            let (actual, expected): (Vec<_>, Vec<_>) = inked
                .map(|(index, pixel)| {
                    let [r, g, b] = colors[index % 1000 / 500];
                    (pixel, [r, g, b, 255])
                })
                .unzip();
            assert!(actual.len() > 10_000 && difference(&actual, &expected).0 < 2.0, "{style}");
        }
    }
}

#[test]
fn a_steered_stream_replays_loops_and_is_the_same_at_any_size_and_on_any_threads() {
    let stream = scene(
        "whirlpools",
        &format!(
            "{DISC} flow.avoid=a flow.density=noise flow.thickness=noise flow.blocks=2 flow.outline=0.5 \
             flow.particles=1500 \
             flow.fade=12 flow.lifetime=20 view.loop=40 view.step=7 canvas.width=320 canvas.height=180"
        ),
    );
    let mut played = Flow::new(&stream).unwrap();
    (0..25).for_each(|_| played.step());
    assert!(played.places().eq(Flow::new(&with(stream.clone(), "view.step", 32)).unwrap().places()));

    let small = pixels(&stream);
    assert!(small == pixels(&with(stream.clone(), "view.step", 47)));
    assert!(small == crate::testing::pool_at(crate::base::simd::level(), 3).install(|| pixels(&stream)));
    let large = pixels(&with(with(stream, "canvas.width", 640), "canvas.height", 360));
    let mean = |index: usize| {
        let first = index / 320 * 1280 + index % 320 * 2;
        [0, 1, 2, 3].map(|channel| {
            ([0, 1, 640, 641].map(|next| u32::from(large[first + next][channel])).iter().sum::<u32>() / 4) as u8
        })
    };
    assert!(difference(&small, &(0..small.len()).map(mean).collect::<Vec<_>>()).0 < 1.0);
}

#[test]
fn a_name_that_points_nowhere_is_refused_and_a_force_is_added_by_its_kind() {
    let refusal = flow(&format!("{DISC} flow.density=photo")).check().unwrap_err().to_string();
    assert_eq!(
        refusal,
        "flow.density \"photo\" names no layer; it can be a, noise, height, land, slope, occlusion, drainage, lake, wear, sediment"
    );
    let mut scene = flow("forces.0.kind=vortex forces.0.strength=-3");
    assert!(scene.set("forces.1.radius", "50").unwrap_err().to_string().contains("forces.1.kind adds"));
    assert!(scene.to_toml().ends_with("[[forces]]\nkind = \"vortex\"\nstrength = -3.0\n"));
    assert!(Scene::from_toml(&"[[forces]]\n".repeat(17)).unwrap_err().to_string().contains("the limit is 16"));
}

#[test]
fn no_particle_circles_for_ever_where_a_vortex_meets_an_attractor() {
    let forces =
        "forces.0.kind=attract forces.0.strength=3 forces.0.radius=900 forces.1.kind=vortex forces.1.strength=20";
    let mut flow = Flow::new(&flow(&format!("flow.particles=500 {forces}"))).unwrap();
    (0..3000).for_each(|_| flow.step());
    assert!(flow.places().any(|position| DVec2::from(position).distance(MIDDLE) > 330.0));
}

#[test]
fn a_flow_avoids_each_of_several_layers() {
    let discs = format!("{DISC} {} layers.b.at=[0.2,0.5] flow.style=lines flow.width=3", DISC.replace(".a.", ".b."));
    let has_ink = |avoided: &str| {
        let opacities = opacities(&flow(&format!("{discs} flow.avoid={avoided}")));
        [MIDDLE, dvec2(200.0, 250.0)].map(|center| mean_opacity(&opacities, |at| at.distance(center) < 79.0) > 0.0)
    };
    assert_eq!([has_ink("a"), has_ink("b"), has_ink("a,B")], [[false, true], [true, false], [false, false]]);

    let mut scene = flow(&discs);
    for typed in ["a, b", " a ,b,", "['a', 'b']"] {
        scene.set("flow.avoid", typed).unwrap();
        assert_eq!(scene.flow.avoid, "a, b");
    }
    scene.set("flow.avoid", "a, c").unwrap();
    assert!(scene.check().unwrap_err().to_string().starts_with("flow.avoid \"c\" names no layer"));
}

#[test]
fn rounding_keeps_lines_out_of_a_nook_that_is_narrower_than_its_circle() {
    // The obstacle is a cup that opens to the top. Its inside runs from 470 to 530, and down to 360.
    let cup = "layers.a.kind=path layers.a.fit=canvas layers.a.blend=none \
               layers.a.path=M400,200H470V360H530V200H600V400H400Z";
    let inked_in_cup = |rounding: u32| {
        let lines = "canvas.width=1000 canvas.height=600 mode=flow flow.style=lines flow.field=curl flow.packed=true";
        let picture = pixels(&scene("", &format!("{lines} {cup} flow.avoid=a flow.rounding={rounding}")));
        let inside = (240..360).flat_map(|y| (470..530).map(move |x| 1000 * y + x));
        let inked = |pixel: &usize| picture[*pixel][0] < 128;
        assert!((100_000..150_000).filter(inked).count() > 2000);
        inside.filter(inked).count()
    };
    assert!(inked_in_cup(0) > 100 && inked_in_cup(20) > 100);
    assert_eq!(inked_in_cup(40), 0);
}
