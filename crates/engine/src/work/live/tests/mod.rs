//! Tests of the live loop, first with a simulated clock and then on a real thread.

use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use super::{deadline::Deadline, live_loop::LiveLoop, states::Next, *};
use crate::{
    base::{geometry::Size, simd},
    model::{land::COARSEST, stack::LayerId},
    plan::Solo,
    render::RecomputedStages,
    scene::Scene,
    testing::{pixels, pool_at, scene, wait_for, with},
};

const SMALL: &str = "canvas.width=320 canvas.height=180";

fn request(scene: &Scene) -> Request {
    Request::new(scene.clone(), scene.canvas.size())
}

fn bytes(frame: &Frame<Vec<u32>>) -> Vec<[u8; 4]> {
    frame.buffer.iter().map(|pixel| pixel.to_ne_bytes()).collect()
}

/// A live loop on a clock that moves only when it is read, so that more work takes more time.
#[derive(Default)]
struct Driver {
    live: LiveLoop<Vec<u32>>,
    time_per_reading: Duration,
    /// Whether a newer edit is always waiting.
    is_dragging: bool,
}

impl Driver {
    /// Returns a driver whose clock advances by a millisecond at each reading.
    fn slow() -> Self {
        Self { time_per_reading: Duration::from_millis(1), ..Self::default() }
    }

    fn tick(&mut self) -> Option<Frame<Vec<u32>>> {
        let readings = AtomicU32::new(0);
        self.live.tick(&Deadline {
            frame_time: Duration::from_millis(16),
            elapsed: &|| self.time_per_reading * readings.fetch_add(1, Relaxed),
            is_superseded: &|| self.is_dragging,
        })
    }

    /// Posts `request`, and returns the frame of the first tick.
    fn first_frame(&mut self, request: Request) -> Frame<Vec<u32>> {
        self.live.post(Arc::new(request));
        self.tick().expect("the first tick has a frame")
    }

    /// Ticks until the loop is idle, and returns the last frame.
    fn last_frame(&mut self) -> Frame<Vec<u32>> {
        let mut last = None;
        while self.live.next() != Next::Nothing {
            last = self.tick().or(last);
        }
        last.expect("there was work left")
    }

    /// Posts `scene`, and returns its final frame.
    fn settle_on(&mut self, scene: &Scene) -> Frame<Vec<u32>> {
        self.live.post(Arc::new(request(scene)));
        self.last_frame()
    }
}

#[test]
fn samples_come_last_and_leave_the_cached_layers_alone() {
    let island = scene("island", &format!("{SMALL} canvas.samples=3"));
    let mut driver = Driver::default();
    let draft = driver.first_frame(request(&island));
    let sharp = driver.tick().unwrap();
    assert!(bytes(&sharp) == pixels(&with(island.clone(), "canvas.samples", 1)));
    assert!(bytes(&draft) != bytes(&sharp) && !draft.info.is_exact && !sharp.info.is_exact);
    assert_eq!(driver.live.next(), Next::SmoothAfterRest);
    assert!(bytes(&driver.last_frame()) == pixels(&island));

    let edited = with(island, "layers.peaks.amount", 0.1);
    let draft = driver.first_frame(request(&edited));
    assert!(draft.info.recomputed.has_cached_layers && bytes(&draft) == pixels(&with(edited, "canvas.samples", 1)));
}

#[test]
fn new_colors_recompute_no_other_stage() {
    for (preset, key, value) in [
        ("ink", "flow.paper", "#102030"),
        ("plotter", "flow.paper", "#102030"),
        ("welcome", "color.palette", "magma"),
        ("terrain", "color.light", "40"),
        ("clouds", "color.palette", "viridis"),
        ("earth", "planet.land", "magma"),
    ] {
        let before = scene(preset, &format!("{SMALL} flow.particles=500 flow.steps=100 view.step=100"));
        let after = with(before.clone(), key, value);
        let mut driver = Driver::slow();
        let old = driver.settle_on(&before);
        let new = driver.first_frame(request(&after));
        assert_eq!(new.info.recomputed, RecomputedStages::default(), "{preset}");
        assert!(new.info.is_complete && new.info.is_exact, "{preset}");
        assert!(bytes(&new) == pixels(&after) && bytes(&new) != bytes(&old), "{preset}");
    }
}

#[test]
fn an_edit_recomputes_the_stages_that_read_its_key() {
    let stages = |source, values, field, ink| RecomputedStages { source, values, field, ink, has_cached_layers: false };
    for (preset, key, value, expected) in [
        ("ink", "flow.width", "3", stages(false, false, false, true)),
        ("plotter", "flow.pens", "2", stages(false, false, false, true)),
        ("ink", "flow.cell", "17", stages(false, false, true, true)),
        ("ink", "noise.seed", "99", stages(true, true, true, true)),
        ("terrain", "view.center", "[1, 2]", stages(false, true, false, false)),
        ("earth", "planet.facing", "[1, 2]", stages(false, true, false, false)),
    ] {
        let before = scene(preset, &format!("{SMALL} flow.particles=500 flow.steps=30 view.step=30"));
        let after = with(before.clone(), key, value);
        let mut driver = Driver::default();
        driver.settle_on(&before);
        let frame = driver.first_frame(request(&after));
        assert_eq!(frame.info.recomputed, expected, "{key}");
        let exact = if frame.info.is_exact { frame } else { driver.last_frame() };
        assert!(bytes(&exact) == pixels(&after), "{key}");
    }
}

#[test]
fn a_drag_that_never_pauses_always_shows_a_picture() {
    // The first two are so slow that they need a sketch. The third grows in view, and needs time for a few steps.
    for (preset, settings, micros) in [
        ("plotter", "flow.spacing=2 flow.width=0.5", 1000),
        ("embers", "flow.particles=6000", 1000),
        ("ink", "view.step=60", 400),
    ] {
        let mut scene = scene(preset, &format!("{SMALL} flow.backdrop=0 flow.steps=60 {settings}"));
        let mut driver =
            Driver { is_dragging: true, time_per_reading: Duration::from_micros(micros), ..Driver::default() };
        for persistence in [0.3, 0.35, 0.4, 0.45] {
            scene = with(scene, "noise.persistence", persistence);
            let picture = bytes(&driver.first_frame(request(&scene)));
            let inked = picture.iter().filter(|pixel| pixel[..3] != scene.flow.paper.0).count();
            assert!(inked > picture.len() / 10, "{preset} has {inked} pixels of ink");
        }
        driver.is_dragging = false;
        assert!(bytes(&driver.last_frame()) == pixels(&scene), "{preset}");
    }
}

#[test]
fn a_solo_octave_is_built_once() {
    let mut scene = scene("clouds", &format!("{SMALL} view.rate=1 noise.equalize=true"));
    let mut driver = Driver::default();
    let mut pictures = HashSet::new();
    for step in 0..4 {
        scene = with(scene, "view.step", 10 * step);
        let frame = driver
            .first_frame(Request { solo: Some(Solo::Octave { layer: LayerId::NOISE, octave: 2 }), ..request(&scene) });
        assert_eq!(frame.info.recomputed.source, step == 0);
        assert!(bytes(&frame) != pixels(&scene) && pictures.insert(frame.buffer));
    }
}

#[test]
fn a_late_frame_goes_coarse_and_is_exact_after_a_rest() {
    let scene = scene("clouds", "canvas.width=1024 canvas.height=256");
    let mut driver = Driver { time_per_reading: Duration::from_millis(2), ..Driver::default() };
    for seed in 1..4 {
        driver.settle_on(&with(scene.clone(), "noise.seed", seed));
    }
    driver.live.post(Arc::new(request(&scene)));
    let draft = wait_for(|| driver.tick());
    assert!(!draft.info.is_exact && draft.buffer.len() < 1024 * 256);
    assert_eq!(driver.live.next(), Next::ExactAfterRest);
    assert!(bytes(&driver.last_frame()) == pixels(&scene));
    assert!(driver.tick().is_none());
}

#[test]
fn a_late_orbit_of_a_terrain_goes_coarse_and_is_exact_after_a_rest() {
    let mut scene = scene("flyover", "canvas.width=512 canvas.height=128");
    let mut driver = Driver { time_per_reading: Duration::from_millis(5), ..Driver::default() };
    for heading in [10, 20, 30] {
        driver.settle_on(&with(scene.clone(), "terrain.heading", heading));
    }
    scene = with(scene, "terrain.heading", 40);
    driver.live.post(Arc::new(request(&scene)));
    let draft = wait_for(|| driver.tick());
    assert!(!draft.info.is_exact && !draft.info.recomputed.source && draft.buffer.len() < 512 * 128);
    assert_eq!(driver.live.next(), Next::ExactAfterRest);
    assert!(bytes(&driver.last_frame()) == pixels(&scene));
}

#[test]
fn a_far_heavier_scene_starts_coarse_without_a_wasted_attempt() {
    let full_hd = "canvas.width=1920 canvas.height=1080";
    pool_at(simd::level(), 2).install(|| {
        let mut driver = Driver::default();
        assert_eq!(driver.first_frame(request(&scene("wood", full_hd))).buffer.len(), 1920 * 1080);
        assert!(driver.first_frame(request(&scene("flyover", full_hd))).buffer.len() <= 480 * 270);
    });
}

#[test]
fn an_edit_of_an_eroded_terrain_shows_on_a_coarse_land_first() {
    let small = "canvas.width=96 canvas.height=54 canvas.samples=1";
    let land = |grid: usize| scene("alps", &format!("{small} noise.seed=77 erosion.grid={grid}"));
    let mut driver = Driver { is_dragging: true, ..Driver::default() };
    let draft = driver.first_frame(request(&land(2 * COARSEST + 1)));
    assert!(!draft.info.is_exact && bytes(&draft) == pixels(&land(COARSEST + 1)));

    // The fine land is abandoned for as long as the drag goes on.
    assert!(driver.tick().is_none());
    driver.is_dragging = false;
    let exact = bytes(&driver.last_frame());
    assert!(exact == pixels(&land(2 * COARSEST + 1)) && exact != bytes(&draft));
}

#[test]
fn a_slow_scene_gets_coarse_values_then_coarse_pixels_and_a_quick_one_is_sharp_again() {
    let mut pace = pace::Pace::default();
    let full = Size::new(1200, 600);
    let mut draft_after = |[values, pixels]: [u64; 2], may_enlarge| {
        for _ in 0..2 {
            pace.record(&pace::FrameTimes {
                preparing: Duration::ZERO,
                coarse_values: Some((Duration::from_millis(values), full.area())),
                painting: Duration::from_millis(pixels),
                pixels: full.area(),
            });
        }
        let coarseness = pace.choose(full, Duration::from_millis(10), may_enlarge);
        (coarseness.size(full).width, coarseness.value_spacing())
    };
    // A quarter of the values take 7.5 ms, and all the pixels 2.
    assert_eq!(draft_after([30, 2], true), (1200, 2.0));
    // A quarter of the pixels take 5 ms, and a sixteenth of the values 4.5.
    assert_eq!(draft_after([72, 20], true), (600, 2.0));
    assert_eq!(draft_after([72, 100], false), (300, 1.0));
    assert_eq!(draft_after([6, 2], true), (1200, 1.0));
}

#[test]
fn clouds_count_as_soft_and_contours_do_not() {
    for (preset, is_soft) in [("clouds", true), ("topographic", false)] {
        let scene = scene(preset, "canvas.width=960 canvas.height=200 canvas.samples=1");
        let mut softness = softness::Softness::default();
        softness.update(bytemuck::cast_slice(&pixels(&scene)), scene.canvas.size(), 1.0);
        assert_eq!(softness.is_soft, is_soft, "{preset}");
    }
}

#[test]
fn slow_lines_follow_an_edit_as_a_small_sketch_unless_they_are_traced_already() {
    let packed = scene("packed", &format!("{SMALL} view.step=1000"));
    let mut driver = Driver::slow();
    driver.settle_on(&packed);
    let edited = with(packed, "noise.seed", 8);
    let sketch = driver.first_frame(request(&edited));
    assert!(!sketch.info.is_exact && sketch.buffer.len() == 192 * 108);
    assert!(bytes(&driver.last_frame()) == pixels(&edited));

    let recolored = with(edited, "flow.ink", "magma");
    assert!(bytes(&driver.first_frame(request(&recolored))) == pixels(&recolored));
}

#[test]
fn a_slow_drawing_follows_an_edit_as_a_sketch_of_its_tone_and_does_not_fade_afterward() {
    for preset in ["silk", "ink"] {
        let drawing = scene(preset, &format!("{SMALL} view.step=250 flow.steps=250"));
        let ink = |picture: &[[u8; 4]]| -> f64 {
            let from_paper = |pixel: &[u8; 4]| f64::from(pixel[1].abs_diff(drawing.flow.paper.0[1]));
            picture.iter().map(from_paper).sum()
        };
        let exact = ink(&pixels(&drawing));
        let mut driver = Driver::slow();
        let sketch = driver.first_frame(request(&drawing));
        let share = ink(&bytes(&sketch)) / exact;
        assert!(!sketch.info.is_exact && (0.7..1.4).contains(&share), "{preset} has {share} of its ink");
        while driver.live.next() != Next::Nothing {
            assert!(driver.tick().is_none_or(|frame| ink(&bytes(&frame)) > 0.45 * exact), "{preset}");
        }
    }
}

#[test]
fn a_buffer_is_painted_again_after_frames_of_other_sizes() {
    let packed = scene("packed", &format!("{SMALL} view.step=1000"));
    let mut driver = Driver::slow();
    driver.settle_on(&packed);
    for count in [100, 200, 192 * 108, 300] {
        driver.live.recycle(vec![0; count]);
    }
    let mut marked = Vec::with_capacity(1 << 20);
    marked.resize(320 * 180, 0);
    driver.live.recycle(marked);
    driver.live.recycle(vec![0; 400]);
    for seed in [8, 9] {
        driver.first_frame(request(&with(packed.clone(), "noise.seed", seed)));
    }
    assert_eq!(driver.last_frame().buffer.capacity(), 1 << 20);
}

mod terrain_preview;

mod on_a_thread {
    use super::*;

    /// Waits for the complete and exact frame of `scene`.
    fn final_picture(worker: &LiveWorker<Vec<u32>>, scene: &Scene) -> Vec<[u8; 4]> {
        let is_final =
            |Frame { info, .. }: &Frame<_>| info.request.scene == *scene && info.is_complete && info.is_exact;
        bytes(&wait_for(|| worker.take_frame().map(Result::unwrap).filter(is_final)))
    }

    #[test]
    fn the_newest_scene_wins() {
        let mut worker = LiveWorker::start(|| {});
        let mut scene = scene("clouds", SMALL);
        for seed in 0..200 {
            scene = with(scene, "noise.seed", seed);
            worker.post(request(&scene));
        }
        assert!(final_picture(&worker, &scene) == pixels(&scene));
    }

    #[test]
    fn an_edit_interrupts_an_endless_drawing() {
        let mut worker = LiveWorker::start(|| {});
        worker.post(request(&scene("ink", "flow.particles=2000000 flow.width=100 flow.steps=100000 view.step=100000")));
        wait_for(|| worker.busy_flag().load(Relaxed).then_some(()));
        let light = scene("ink", "canvas.width=64 canvas.height=36 flow.steps=20 view.step=20");
        worker.post(request(&light));
        assert!(final_picture(&worker, &light) == pixels(&light));
    }

    #[test]
    fn a_panic_becomes_an_error_and_the_worker_goes_on() {
        let mut worker = LiveWorker::start(|| {});
        let scene = scene("", SMALL);
        worker.post(Request { solo: Some(Solo::Octave { layer: LayerId::NOISE, octave: 99 }), ..request(&scene) });
        assert!(wait_for(|| worker.take_frame()).err().unwrap().to_string().starts_with("internal error"));
        worker.post(request(&scene));
        assert!(final_picture(&worker, &scene) == pixels(&scene));
    }
}
