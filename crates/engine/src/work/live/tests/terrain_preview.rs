//! Tests of what the worker is asked for, and of what shows, while a terrain is previewed.

use super::*;
use crate::render::TerrainView;

/// A window that previews terrain, with a worker that ticks only when it is told to.
#[derive(Default)]
struct Previewer {
    driver: Driver,
    feed: TerrainFeed,
    seconds: f64,
    replays: u32,
    /// The requests that have reached the worker.
    posted: Vec<Request>,
    frame: Option<Frame<Vec<u32>>>,
}

impl Previewer {
    /// Shows a scene for a twentieth of a second, in which the worker ticks once.
    fn show(&mut self, scene: &Scene) {
        self.seconds += 0.05;
        let request = self.feed.request_for(Request { replays: self.replays, ..request(scene) }, true, self.seconds);
        if self.posted.last() != Some(&request) {
            self.driver.live.post(Arc::new(request.clone()));
            self.posted.push(request);
        }
        if let Some(frame) = self.driver.tick() {
            self.feed.receive_frame(&frame.info);
            self.frame = Some(frame);
        }
        if let Some(maps) = self.driver.live.take_maps() {
            self.feed.receive_maps(maps);
        }
    }

    /// Shows a scene until it rests, and checks that its exact frame has replaced the preview.
    fn rest_on(&mut self, scene: &Scene) {
        for _ in 0..7 {
            self.show(scene);
        }
        assert!(self.feed.view().is_none() && bytes(self.frame.as_ref().unwrap()) == pixels(scene));
    }

    fn view(&self) -> TerrainView {
        self.feed.view().expect("the preview shows").clone()
    }
}

const WIDE: &str = "canvas.width=300 canvas.height=30 canvas.samples=1";

#[test]
fn the_camera_and_the_light_need_no_work_from_the_worker() {
    let mut scene = scene("canyon", &format!("{WIDE} erosion.grid=193"));
    let mut window = Previewer::default();
    window.show(&scene);
    assert_eq!(window.view().maps.size.width, 256);

    // The exact maps are baked although the picture never rests.
    for (key, value) in [
        ("terrain.heading", "50"),
        ("terrain.look_at", "[0.2, 0.9]"),
        ("terrain.distance", "2"),
        ("terrain.lens", "30"),
        ("terrain.sun_from", "10"),
        ("terrain.haze", "1"),
        ("terrain.water_color", "#ff0000"),
    ] {
        scene = with(scene, key, value);
        window.show(&scene);
        assert!(window.view().settings == scene.terrain && window.view().maps.size.width == 512, "{key}");
    }
    assert!(window.posted.len() == 1 && window.frame.is_none());

    let maps = window.view().maps;
    window.rest_on(&scene);
    window.show(&with(scene, "terrain.heading", 60));
    assert!(Arc::ptr_eq(&window.view().maps, &maps));
}

#[test]
fn an_edit_of_the_land_shows_coarse_and_one_of_the_palette_keeps_the_fine_heights() {
    let mut scene = scene("canyon", &format!("{WIDE} erosion.grid=193 noise.seed=31"));
    let mut window = Previewer::default();
    window.rest_on(&scene);
    scene = with(scene, "noise.persistence", 0.3);
    window.show(&scene);
    let coarse = window.view().maps;
    window.show(&scene);
    let fine = window.view().maps;
    assert!(coarse.heights != fine.heights);

    scene = with(scene, "color.palette", "magma");
    window.show(&scene);
    assert!(window.view().maps.heights == fine.heights && window.view().maps.colors != fine.colors);
    window.rest_on(&scene);
}

#[test]
fn a_flight_over_a_sliding_land_bakes_it_once() {
    let flyover = scene("flyover", WIDE);
    let mut window = Previewer::default();
    let eyes = [0, 30, 60, 90].map(|step| {
        window.show(&with(flyover.clone(), "view.step", step));
        window.view().camera_on_maps().0.eye
    });
    assert_eq!(window.posted.len(), 1);
    // The land drifts south by 0.08 of its 4 units each second, so the camera flies north over the maps.
    assert!((eyes[3] - eyes[1]).truncate().abs_diff_eq(glam::dvec2(0.0, -0.02), 1e-9), "{eyes:?}");

    window.rest_on(&with(flyover.clone(), "view.step", 90));
    window.show(&with(flyover.clone(), "view.step", 91));
    assert_eq!(window.view().maps.size.width, 512);

    // A land that also changes with time is baked for every step.
    let count = window.posted.len();
    for step in 0..3 {
        window.show(&with(with(flyover.clone(), "view.rate", 1), "view.step", step));
    }
    assert_eq!(window.posted.len(), count + 3);
}

#[test]
fn another_scene_never_shows_on_the_old_land() {
    let mut window = Previewer::default();
    window.show(&scene("flyover", WIDE));
    let old = window.view();
    let other = Request { replays: 1, ..request(&scene("canyon", WIDE)) };
    window.feed.request_for(other, true, 1.0);
    assert!(window.view() == old);

    window.replays = 2;
    window.rest_on(&scene("clouds", WIDE));
    assert_eq!(window.posted.last().unwrap().wanted, Wanted::Frames);
}

#[test]
fn without_a_graphics_card_the_worker_paints_every_frame() {
    let mut window = Previewer::default();
    let flyover = scene("flyover", WIDE);
    window.show(&flyover);
    assert!(
        window.feed.request_for(request(&flyover), false, 1.0) == request(&flyover) && window.feed.view().is_none()
    );
}
