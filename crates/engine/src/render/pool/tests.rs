//! Tests of a pool whose helpers are threads, against one renderer that works alone.

use super::*;
use crate::{
    base::{geometry::Size, platform::wire::Ledger},
    plan::Plan,
    render::{Alpha, OnEdit},
    scene::Scene,
    testing::{difference, rms_distance, scene, with},
};

const SIZE: Size = Size::new(333, 301);
const COLOR: Output = Output::Color(Alpha::Straight);

fn pool_with(spare_cores: fn() -> usize) -> Pool {
    Pool { helpers: Vec::new(), spare_cores }
}

fn prepare(renderer: &mut Renderer, plan: &Plan) {
    assert!(renderer.bake(plan, SIZE, &|| false));
    renderer.prepare(plan, SIZE, SIZE.full_region(), OnEdit::Replay);
    renderer.advance(&mut |_| false, &|| false);
}

/// Fills the picture that `renderer` has prepared.
fn fill(pool: &mut Pool, renderer: &mut Renderer, scene: &Scene, shortcuts: Shortcuts, output: Output) -> Vec<u32> {
    let mut out = vec![0; SIZE.area()];
    let painting = pool.begin(renderer, || Subject::exported(scene), shortcuts, SIZE.full_region(), output);
    painting.compute_coarse_values(renderer, &|| false);
    painting.finish(renderer, &mut out, &|| false);
    out
}

fn alone(plan: &Plan) -> Vec<u32> {
    Renderer::caching_values().picture(plan, SIZE, SIZE.full_region(), Alpha::Straight, &|| false)
}

#[test]
fn every_row_is_dealt_once_and_the_shares_are_even() {
    for (height, workers) in [(16, 1), (37, 2), (720, 2), (1081, 7), (4000, 16)] {
        let hands = deal(Size::new(5, 9000).full_region().rows(11, height), height, workers);
        let rows_of = |strip: &Strip| strip.region.top..strip.region.top + strip.region.height as isize;
        let mut rows: Vec<_> = hands.iter().flatten().flat_map(rows_of).collect();
        rows.sort_unstable();
        assert_eq!(rows, (11..11 + height as isize).collect::<Vec<_>>());
        assert_eq!(hands.len(), workers);
        assert!(hands.iter().all(|hand| hand.iter().flat_map(rows_of).count().abs_diff(height / workers) <= MAX_TURNS));
    }
}

#[test]
fn an_exact_picture_is_the_same_with_helpers() {
    let mut pool = pool_with(|| 2);
    let mut renderer = Renderer::caching_values();
    let scenes = [
        scene("clouds", "canvas.samples=2"),
        scene("earth", ""),
        scene("earth", "planet.ocean=0.2"),
        scene("island", "canvas.samples=1"),
        scene("volcanic-island", "canvas.samples=1 erosion.grid=129"),
        scene("ink", "flow.particles=100 view.step=5"),
    ];
    for (number, scene) in scenes.iter().enumerate() {
        let plan = Plan::of(scene);
        prepare(&mut renderer, &plan);
        assert!(fill(&mut pool, &mut renderer, scene, Shortcuts::NONE, COLOR) == alone(&plan), "scene {number}");
        assert_eq!(pool.helpers.len(), 2);
    }
}

#[test]
fn heights_are_the_same_with_helpers() {
    let scene = scene("earth", "export.map=height");
    let mut renderer = Renderer::default();
    prepare(&mut renderer, &Plan::of(&scene));
    let shared = fill(&mut pool_with(|| 3), &mut renderer, &scene, Shortcuts::NONE, Output::Value);
    assert!(shared == bytemuck::cast_slice::<_, u32>(&Renderer::values(&Plan::of(&scene), SIZE, &|| false)));
}

#[test]
fn an_enlarged_draft_has_no_seams_between_its_strips() {
    // The coarse values of plain noise are exact. Those of the others depend a little on where their tiles lie.
    for (preset, is_plain) in [("textbook-noise", true), ("clouds", false), ("earth", false), ("island", false)] {
        let scene = scene(preset, "");
        let shortcuts = Shortcuts { lacks_samples: true, value_spacing: 2.4, ..Shortcuts::NONE };
        let plan = shortcuts.apply(&Plan::of(&scene)).draft();
        let mut renderer = Renderer::caching_values();
        prepare(&mut renderer, &plan);
        let shared = fill(&mut pool_with(|| 4), &mut renderer, &scene, shortcuts, COLOR);
        let pictures = [shared, alone(&plan)];
        let [shared, alone] = pictures.each_ref().map(|picture| bytemuck::cast_slice(picture));
        let (error, worst) = (rms_distance(shared, alone), difference(shared, alone).1);
        assert!(error < 1.0 && (worst <= 1 || !is_plain), "{preset}: {error}, and {worst} at worst");
    }
}

#[test]
fn a_helper_drops_its_draft_when_the_owner_has_exact_values() {
    let scene = scene("clouds", "canvas.samples=1");
    let mut pool = pool_with(|| 1);
    let mut renderer = Renderer::caching_values();
    prepare(&mut renderer, &Plan::of(&scene).draft());
    assert!(fill(&mut pool, &mut renderer, &scene, Shortcuts::NONE, COLOR) != alone(&Plan::of(&scene)));
    // The helper misses the exact pass, as it does when that is aborted.
    prepare(&mut renderer, &Plan::of(&scene));
    let recolored = with(scene, "color.palette", "gray");
    prepare(&mut renderer, &Plan::of(&recolored).draft());
    assert!(!renderer.has_drafts());
    assert!(fill(&mut pool, &mut renderer, &recolored, Shortcuts::NONE, COLOR) == alone(&Plan::of(&recolored)));
}

#[test]
fn a_baked_terrain_is_sent_once_and_arrives_whole() {
    let scene = scene("volcanic-island", "canvas.samples=1 erosion.grid=129");
    let [mut here, mut there] = <[Ledger; 2]>::default();
    let [mut owner, mut helper] = <[Renderer; 2]>::default();
    let mut sent = SentBefore::default();
    let mut lengths = Vec::new();
    for scene in [scene.clone(), with(scene, "terrain.haze", 0.9)] {
        let plan = Plan::of(&scene);
        prepare(&mut owner, &plan);
        let message = here.encode(&owner.describe(&mut sent));
        lengths.push(message.len());
        helper.prepare_as_described(plan.clone(), &there.decode(&message));
        let mut out = vec![0; SIZE.area()];
        helper.paint(SIZE.full_region(), &mut out, Alpha::Straight, &|| false);
        assert!(out == alone(&plan));
    }
    assert!(lengths[0] > 8 * 512 * 256 && lengths[1] < 20, "{lengths:?}");
}

#[test]
fn the_owner_paints_the_strips_of_a_helper_that_fails() {
    let scene = scene("clouds", "canvas.samples=1");
    let plan = Plan::of(&scene);
    let mut renderer = Renderer::default();
    prepare(&mut renderer, &plan);
    let mut pool = pool_with(|| 2);
    let mut out = vec![0; SIZE.area()];
    // The helpers are told of coarse values, and panic because they have no cache for them.
    let wrong = Shortcuts { value_spacing: 2.0, ..Shortcuts::NONE };
    let painting = pool.begin(&renderer, || Subject::exported(&scene), wrong, SIZE.full_region(), COLOR);
    painting.finish(&mut renderer, &mut out, &|| false);
    assert!(out == alone(&plan));
    assert!(fill(&mut pool, &mut renderer, &scene, Shortcuts::NONE, COLOR) == out);
    assert!(pool.helpers.is_empty());
}
