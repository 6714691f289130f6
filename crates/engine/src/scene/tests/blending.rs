//! Tests of eases, of angles that turn several times, and of the ways in which colors blend.

use crate::{
    scene::Scene,
    testing::{assert_close, pixels, scene, with, with_track},
};

fn warp_at(stops: &str, ease: &str) -> impl Fn(f64) -> f64 + use<> {
    let tracked = with(with_track(Scene::default(), "noise.warp", stops), "tracks.0.ease", ease);
    assert_eq!(Scene::from_toml(&tracked.to_toml()).unwrap(), tracked);
    move |step| tracked.posed(step).noise.warp
}

#[test]
fn each_stop_may_name_its_own_ease() {
    let warp = warp_at("[[0, 0, 'in'], [10, 1, 'Out'], [20, 2], [30, 3, 'hold'], [40, 4]]", "linear");
    assert_eq!([5.0, 15.0, 25.0, 35.0].map(warp), [0.25, 1.75, 2.5, 3.0]);
    let error = Scene::from_toml("[[tracks]]\nstops = [[0, 0, 'quick']]").unwrap_err().to_string();
    assert!(error.contains("has an ease that must be one of linear, smooth, in, out, flowing, hold"), "{error}");
}

#[test]
fn a_flowing_number_passes_its_stops_at_one_speed_and_never_overshoots() {
    let warp = warp_at("[[0, 0], [10, 1], [40, 2], [50, 0.5]]", "flowing");
    let [arriving, leaving] = [9.999, 10.0].map(|step| (warp(step + 0.001) - warp(step)) * 1000.0);
    // The harmonic mean of 1/10 and 1/30 is 1/20.
    assert_close(arriving, 0.05, 1e-4);
    assert_close(leaving, 0.05, 1e-4);
    assert!((0..=500).all(|tenth| (0.0..=2.0).contains(&warp(f64::from(tenth) / 10.0))));
}

#[test]
fn a_flowing_point_does_not_halt_at_the_corners_of_a_closed_path() {
    let square = "[[0, [0, 0]], [10, [1, 0]], [20, [1, 1]], [30, [0, 1]], [40, [0, 0]]]";
    let tracked = with(with_track(Scene::default(), "view.center", square), "tracks.0.ease", "flowing");
    for (corner, velocity) in [(0.0, [0.05, -0.05]), (10.0, [0.05, 0.05])] {
        let [from, to] = [corner, corner + 0.001].map(|step| tracked.posed(step).view.center);
        (0..2).for_each(|axis| assert_close((to[axis] - from[axis]) * 1000.0, velocity[axis], 1e-4));
    }
}

#[test]
fn an_angle_may_turn_several_times_and_still_close_a_loop() {
    for key in ["flow.rotation", "color.light", "terrain.heading", "layers.a.angle"] {
        let looped = scene("", "view.loop=100 layers.a.kind=box");
        let turning = with_track(looped.clone(), key, "[[0, 10], [100, 1090]]");
        turning.check().unwrap();
        assert_eq!(turning.posed(50.0).get(key).unwrap(), "550.0");
        assert_eq!(turning.unclosed_tracks().count(), 0);
        assert_eq!(with_track(looped, key, "[[0, 10], [100, 1000]]").unclosed_tracks().count(), 1);
    }
}

/// Returns the color of a picture whose values all lie in the middle of its range.
fn middle_color(settings: &str) -> [u8; 4] {
    pixels(&scene("", &format!("canvas.width=4 canvas.height=4 color.dither=false color.range=[-1e6,1e6] {settings}")))
        [5]
}

#[test]
fn palettes_and_tracks_blend_in_the_scenes_space() {
    // The expected colors are those of `color-mix` in Chromium.
    for (space, expected) in [("srgb", [128, 64, 64]), ("oklab", [168, 106, 87]), ("oklch", [128, 132, 0])] {
        let settings = format!("color.space={space}");
        let tracked = with_track(scene("", &settings), "flow.paper", "[[0, 'teal'], [2, 'red']]");
        let drawn = middle_color(&format!("{settings} color.palette=['teal','red']"));
        for color in [tracked.posed(1.0).flow.paper.0, [drawn[0], drawn[1], drawn[2]]] {
            assert!((0..3).all(|channel| color[channel].abs_diff(expected[channel]) <= 1), "{space}: {color:?}");
        }
    }
}

#[test]
fn light_is_a_screen_blend() {
    let layer = "layers.a.kind=box layers.a.size=[4000,4000] layers.a.blend=light layers.a.palette=['#804000']";
    // Each channel is 255 - (255 - beneath) * (255 - light) / 255.
    assert_eq!(middle_color(&format!("color.palette=['#ff8040'] {layer}")), [255, 160, 64, 255]);
    assert_eq!(middle_color(&format!("color.palette=['#0000'] {layer}")), [128, 64, 0, 255]);
}
