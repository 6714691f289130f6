//! Tests of tracks, of variations, and of the differences between scenes.

use crate::{
    plan::Plan,
    render::{Alpha, Renderer},
    sampling::{Flow, Sampler},
    scene::*,
    testing::{assert_close, difference, pixels, scene, with, with_track},
};

const SMALL: &str = "canvas.width=120 canvas.height=80";

/// Returns a key's value at a step, as TOML.
fn value_at(scene: &Scene, step: f64, key: &str) -> String {
    scene.posed(step).get(key).unwrap()
}

#[test]
fn a_track_eases_between_its_stops_and_is_level_beyond_them() {
    let linear = with_track(Scene::default(), "noise.warp", "[[110, 3], [10, 1]]");
    for (ease, at_one_quarter) in [("linear", "1.5"), ("smooth", "1.3125"), ("hold", "1.0")] {
        let eased = with(linear.clone(), "tracks.0.ease", ease);
        assert_eq!(
            [-5.0, 10.0, 35.0, 110.0, 1e6].map(|step| value_at(&eased, step, "noise.warp")),
            ["1.0", "1.0", at_one_quarter, "3.0", "3.0"]
        );
    }
    let looped = with(linear, "view.loop", 200);
    assert_eq!([235.0, -165.0].map(|step| value_at(&looped, step, "noise.warp")), ["1.5"; 2]);
}

#[test]
fn points_integers_colors_and_palettes_blend() {
    for (key, stops, midway) in [
        ("view.center", "[[0, [0, 2]], [10, [4, -2]]]", "[2.0, 0.0]"),
        ("noise.seed", "[[0, 1], [10, 4]]", "3"),
        ("flow.paper", "[[0, 'black'], [10, '#204080']]", "\"#102040\""),
        ("flow.paper", "[[0, 'gray'], [10, '#000']]", "\"#404040\""),
        ("flow.ink", "[[0, '#000'], [10, ['#224466']]]", "[\"#112233\"]"),
        ("color.palette", "[[0, ['#000', '#fff']], [10, ['#00000000', '#999']]]", "[\"#00000080\", \"#cccccc\"]"),
    ] {
        let tracked = with_track(Scene::default(), key, stops);
        assert_eq!(tracked.check(), Ok(()));
        assert_eq!(value_at(&tracked, 5.0, key), midway);
    }
}

#[test]
fn a_picture_and_a_sampler_see_the_playheads_values() {
    for (preset, key) in [
        ("marble", "noise.warp"),
        ("earth", "planet.stretch"),
        ("island", "layers.coast.amount"),
        ("plotter", "flow.turns"),
    ] {
        let base = scene(preset, &format!("{SMALL} view.step=30 view.loop=0"));
        let tracked = with_track(base.clone(), key, "[[0, 0.5], [60, 1.5]]");
        let still = with(base, key, 1.0);
        assert_eq!(pixels(&tracked), pixels(&still), "{preset}");
        assert_eq!(Sampler::new(&tracked).unwrap().at(0.3, 0.2, 0.1), Sampler::new(&still).unwrap().at(0.3, 0.2, 0.1));
    }
}

#[test]
fn each_step_of_a_flow_has_that_steps_values() {
    let wind = scene("", "mode=flow flow.turns=0 flow.edges=wrap flow.particles=1");
    let mut flow = Flow::new(&with_track(wind, "flow.speed", "[[0, 0], [10, 5]]")).unwrap();
    let x = |flow: &Flow| flow.places().next().unwrap()[0];
    let start = x(&flow);
    for _ in 0..12 {
        flow.step();
    }
    // The distance is the sum of the speeds: 0 + 0.5 + … + 4.5, and then 5 twice.
    assert_close((x(&flow) - start).rem_euclid(1000.0), 32.5, 1e-2);
}

#[test]
fn ink_keeps_the_color_of_the_step_that_laid_it() {
    let drawing = scene(
        "",
        &format!("{SMALL} mode=flow flow.particles=40 flow.steps=100 flow.alpha=1 flow.width=20 flow.speed=3"),
    );
    let drawn = pixels(&with(with_track(drawing, "flow.ink", "[[0, 'red'], [50, 'blue']]"), "tracks.0.ease", "hold"));
    assert!(drawn.contains(&[255, 0, 0, 255]) && drawn.contains(&[0, 0, 255, 255]));
}

#[test]
fn a_tracked_stream_is_the_same_played_or_replayed_and_closes_its_loop() {
    let mut stream = scene(
        "",
        &format!(
            "{SMALL} mode=flow flow.particles=300 flow.fade=8 flow.alpha=0.8 flow.width=9 view.loop=48 \
             forces.0.kind=vortex"
        ),
    );
    for (key, stops) in [
        ("flow.speed", "[[0, 2], [24, 6], [48, 2]]"),
        ("noise.seed", "[[0, 1], [24, 3], [48, 1]]"),
        ("forces.0.at", "[[0, [0.2, 0.5]], [24, [0.8, 0.5]], [48, [0.2, 0.5]]]"),
        ("flow.ink", "[[0, 'red'], [24, 'blue'], [48, 'red']]"),
    ] {
        stream = with_track(stream, key, stops);
    }
    let size = stream.canvas.size();
    let mut player = Renderer::default();
    for step in (0..70).step_by(5) {
        let frame = with(stream.clone(), "view.step", step);
        let played = player.picture(&Plan::of(&frame), size, size.full_region(), Alpha::Straight, &|| false);
        assert!(difference(bytemuck::cast_slice(&played), &pixels(&frame)).1 <= 1, "step {step}");
    }
    assert_eq!(pixels(&with(stream.clone(), "view.step", 7)), pixels(&with(stream.clone(), "view.step", 55)));
    assert!(difference(&pixels(&stream), &pixels(&with(stream.clone(), "view.step", 24))).0 > 2.0);
}

#[test]
fn an_invalid_track_is_refused_with_its_reason() {
    let layered = scene("", "layers.a.kind=noise");
    for (key, stops, message) in [
        ("canvas.width", "[[0, 9]]", "canvas.width can't be animated: it shapes the file"),
        ("export.strength", "[[0, 9]]", "export.strength can't be animated"),
        ("View.Rate", "[[0, 1]]", "View.Rate can't be animated: it is part of the clock"),
        ("layers.a.drift", "[[0, [1, 1]]]", "layers.a.drift can't be animated: it is a speed"),
        ("flow.particles", "[[0, 9]]", "flow.particles can't be animated: a flow needs its counts"),
        ("noise.tile", "[[0, 1]]", "noise.tile can't be animated: only numbers"),
        ("noise.wrap", "[[0, 1]]", "unknown key noise.wrap; the nearest known key is noise.warp"),
        ("noise.warp", "[[0, 1], [9, 99]]", "at step 9, noise.warp must be a number from 0 to 16"),
        ("noise.warp", "[[0, 'red']]", "at step 0, noise.warp must be a number"),
        ("noise.warp", "[]", "it needs stops"),
    ] {
        let error = with_track(layered.clone(), key, stops).check().unwrap_err().to_string();
        assert!(error.starts_with(&format!("tracks.0: {message}")), "{error}");
    }
    let twice = with_track(with_track(layered, "layers.a.amount", "[[0, 1]]"), "layers.0.amount", "[[0, 1]]");
    assert_eq!(twice.check().unwrap_err().to_string(), "tracks.1: layers.0.amount has a track already");
    assert!(
        Scene::from_toml("[[tracks]]\nstops = [[1, 0], [1, 2]]")
            .unwrap_err()
            .to_string()
            .starts_with("line 2: tracks.0.stops must be")
    );
}

#[test]
fn variations_are_read_as_people_type_them() {
    let values = |text: &str| {
        let variation = Variation::parse(&Scene::default(), text).map_err(|error| error.to_string())?;
        Ok::<_, String>((0..variation.values.len()).map(|index| variation.text_of(index)).collect::<Vec<_>>().join(" "))
    };
    for (text, expected) in [
        ("noise.seed=1..4", "1 2 3 4"),
        (" Noise.Seed = 3..1, 9,", "3 2 1 9"),
        ("noise.seed=5..5", "5"),
        ("noise.persistence=0.2..0.8:7", "0.2 0.3 0.4 0.5 0.6 0.7 0.8"),
        ("noise.persistence=.25,.5", "0.25 0.5"),
        ("flow.rotation=-90..90:3", "-90.0 0.0 90.0"),
        ("noise.basis=value, Perlin Classic", "\"value\" \"perlin-classic\""),
        ("view.center=[0,1],[2,3]..[4,3]:3", "[0.0, 1.0] [2.0, 3.0] [3.0, 3.0] [4.0, 3.0]"),
        ("flow.paper=#000..#444:3,rgb(1, 2, 3)", "\"#000000\" \"#222222\" \"#444444\" \"#010203\""),
    ] {
        assert_eq!(values(text).as_deref(), Ok(expected));
    }
    for (text, part) in [
        ("noise.seed", "is KEY=VALUES"),
        ("noise.seed=", "is KEY=VALUES"),
        ("noise.seed=1...4", "takes two dots"),
        ("noise.seed=0..10000", "would make 10001 pictures"),
        ("noise.seed=1..4000000000", "a series can have 10000"),
        ("noise.seed=1..9000,1..9000", "a series can have 10000"),
        ("noise.warp=0..0.5", "needs a count"),
        ("noise.warp=0..1:1", "2 or more"),
        ("noise.warp=0..99:3", "from 0 to 16"),
        ("canvas.width=1..3", "can't vary"),
    ] {
        assert!(values(text).unwrap_err().contains(part), "{text}: {:?}", values(text));
    }
}

#[test]
fn differences_name_keys_and_entire_layers() {
    let first = scene("", "layers.a.kind=box layers.b.kind=box view.step=3");
    let second = scene("", "noise.warp=0.25 layers.b.kind=box layers.b.hidden=true layers.c.kind=ramp");
    let listed: Vec<_> = differences(&first, &second)
        .into_iter()
        .map(|difference| format!("{} {}", difference.key, difference.values.join(">")))
        .collect();
    assert_eq!(
        listed,
        ["noise.warp 0>0.25", "layers.a with>without", "layers.b.hidden off>on", "layers.c without>with"]
    );
}

#[test]
fn a_track_that_only_one_scene_has_is_named_by_its_key() {
    let still = Scene::default();
    let tracked = with_track(still.clone(), "noise.warp", "[[0, 1]]");
    for found in [differences(&still, &tracked), differences(&tracked, &still)] {
        assert_eq!(found.len(), 1);
        assert_eq!(found[0].label, "Track of Warp");
    }
}

#[test]
fn a_track_that_repeats_starts_again_and_exports_one_round() {
    let once = with_track(scene("", ""), "noise.warp", "[[0, 0], [30, 2], [120, 0]]");
    let repeating = with(once.clone(), "tracks.0.repeat", true);
    for (step, warp) in [(15.0, 1.0), (135.0, 1.0), (1275.0, 1.0), (120.0, 0.0), (-90.0, 2.0)] {
        assert_eq!(repeating.posed(step).noise.warp, warp);
    }
    assert_eq!(once.posed(135.0).noise.warp, 0.0);
    assert!(with(repeating.clone(), "view.step", 999).can_advance() && !with(once, "view.step", 999).can_advance());
    assert_eq!(crate::export::Frames::new(&with(repeating.clone(), "export.fps", 30)).count, 60);
    for (steps, closes) in [(120, true), (240, true), (150, false)] {
        assert_eq!(with(repeating.clone(), "view.loop", steps).unclosed_tracks().count() == 0, closes, "{steps}");
    }
}
