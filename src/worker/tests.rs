use super::*;
use crate::testing::{pixels, scene, wait_for, with};

fn worker() -> Worker<Vec<u32>> {
    Worker::start(Arc::new(|| {}))
}

fn request(scene: &Scene) -> Request {
    Request::new(scene.clone(), scene.canvas.size())
}

fn finished(worker: &Worker<Vec<u32>>, scene: &Scene) -> Vec<[u8; 4]> {
    let is_final =
        |frame: &Frame<_>| frame.facts.request.scene == *scene && frame.facts.is_complete && frame.facts.is_sharp;
    wait_for(|| worker.take_frame().map(Result::unwrap).filter(is_final))
        .surface
        .into_iter()
        .map(u32::to_ne_bytes)
        .collect()
}

#[test]
fn the_newest_scene_wins_and_then_the_worker_rests() {
    let mut worker = worker();
    let mut scene = scene("clouds", "canvas.width=320 canvas.height=180");
    for seed in 0..200 {
        scene = with(scene, "noise.seed", seed);
        worker.post(request(&scene));
    }
    assert!(finished(&worker, &scene) == pixels(&scene));
    worker.post(request(&scene));
    thread::sleep(Duration::from_millis(300));
    assert!(worker.take_frame().is_none());
}

#[test]
fn an_endless_job_gives_way_to_an_edit() {
    let mut worker = worker();
    worker.post(request(&scene("ink", "flow.particles=2000000 flow.width=100 flow.steps=100000 view.step=100000")));
    thread::sleep(Duration::from_millis(200));
    let light = scene("ink", "canvas.width=64 canvas.height=36 flow.steps=20 view.step=20");
    worker.post(request(&light));
    assert!(finished(&worker, &light) == pixels(&light));
}

#[test]
fn a_panic_becomes_an_error_and_the_worker_goes_on() {
    let mut worker = worker();
    let scene = scene("", "canvas.width=32 canvas.height=32");
    worker.post(Request { solo: Some(99), ..request(&scene) });
    assert!(wait_for(|| worker.take_frame()).err().unwrap().to_string().starts_with("internal error"));
    worker.post(request(&scene));
    assert!(finished(&worker, &scene) == pixels(&scene));
}

#[test]
fn a_chore_gives_its_latest_value_and_reports_a_panic() {
    let chores = worker().chores();
    let mut latest = Latest::default();
    let mut halved =
        |key: i32| latest.get(&chores, &key, |key, _| Some(key / 2).filter(|_| *key > 0).expect("positive")).copied();
    assert_eq!(wait_for(|| halved(8)), 4);
    assert_eq!(halved(20), Some(4));
    wait_for(|| halved(20).filter(|&half| half == 10));
    halved(-1);
    assert_eq!(wait_for(|| chores.take_failure()).to_string(), "internal error: positive");
}

#[test]
fn a_slow_scene_goes_coarse_and_a_quick_one_sharp_again() {
    let mut pace = pace::Pace::default();
    let full = Size::new(1200, 600);
    let budget = Duration::from_millis(10);
    let mut size_after = |millis| {
        (0..3).for_each(|_| pace.note(full, Duration::from_millis(millis)));
        pace.size_within(full, budget)
    };
    assert_eq!([size_after(9), size_after(80), size_after(5)], [full, Size::new(400, 200), full]);
}
