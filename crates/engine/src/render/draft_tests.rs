//! Tests of drafts against the exact picture.

use super::{Alpha, Renderer};
use crate::{
    base::geometry::{Region, Size},
    plan::Plan,
    scene::{Preset, Scene},
    testing::{at_every_level, rms_distance, scaled_as_on_screen, scene, with},
};

fn paint(renderer: &mut Renderer, plan: &Plan, size: Size, region: Region) -> Vec<[u8; 4]> {
    bytemuck::pod_collect_to_vec(&renderer.picture(plan, size, region, Alpha::Premultiplied, &|| false))
}

fn picture(plan: &Plan, size: Size) -> Vec<[u8; 4]> {
    paint(&mut Renderer::caching_values(), plan, size, size.full_region())
}

#[test]
fn a_draft_is_within_two_levels_of_the_exact_picture() {
    let mut differing = 0;
    let presets = Preset::ALL.iter().map(|preset| (preset.name, preset.scene()));
    let changes =
        ["noise.tile=true", "view.center=[1e9,-3e8]", "noise.fractal=billow", "noise.basis=value", "noise.warp=16"];
    let scenes = presets.chain(changes.map(|change| (change, scene("clouds", change))));
    let has_draft = |scene: &Scene| Plan::of(scene).draft().tolerance.is_some();
    for (name, scene) in scenes.filter(|(_, scene)| has_draft(scene) && !scene.is_drawing() && !scene.is_stream()) {
        for (width, step) in [(1920, 0), (700, 77)] {
            let scene = with(with(scene.clone(), "canvas.samples", 1), "view.step", step);
            let size = scene.canvas.size().scaled(f64::from(width) / scene.canvas.width as f64);
            let strip = size.full_region().rows(size.height / 3, 100);
            let mut renderer = Renderer::default();
            let exact = paint(&mut renderer, &Plan::of(&scene), size, strip);
            let error = rms_distance(&exact, &paint(&mut renderer, &Plan::of(&scene).draft(), size, strip));
            assert!(error < 2.0, "{name} at {width}: {error}");
            differing += usize::from(error > 0.0);
        }
    }
    assert!(differing > 20);
}

#[test]
fn enlarged_values_of_a_smooth_noise_are_the_exact_ones() {
    at_every_level(|| {
        for settings in [
            "canvas.width=531 canvas.height=97",
            "canvas.width=531 canvas.height=97 export.sampling=vertices color.relief=0.3",
            "canvas.width=300 canvas.height=200 layers.a.kind=noise layers.a.noise.octaves=1 layers.a.push=noise",
            "canvas.width=600 canvas.height=200 mode=planet planet.projection=mollweide planet.relief=0",
        ] {
            let scene = scene("", &format!("noise.octaves=1 view.span=3 color.dither=false {settings}"));
            let size = scene.canvas.size();
            let exact = picture(&Plan::of(&scene), size);
            for spacing in [1.09, 2.0, 3.4] {
                let error = rms_distance(&exact, &picture(&Plan::of(&scene).draft().with_value_spacing(spacing), size));
                // A coast turns a small error in the values into a large one in the colors.
                let limit = if settings.contains("planet") { 1.5 } else { 0.5 };
                assert!(error < limit, "{settings} at {spacing}: {error}");
            }
        }
    });
}

#[test]
fn enlarged_values_keep_edges_far_crisper_than_a_smaller_picture_does() {
    let text = "layers.a.kind=text layers.a.text=Hi layers.a.blend=paint layers.a.soft=0.5";
    for settings in [text, "color.bands=5", "color.contours=12", "mode=planet planet.coastline=2 planet.relief=0"] {
        let scene = scene("", &format!("canvas.width=480 canvas.height=270 noise.octaves=2 view.span=3 {settings}"));
        let size = scene.canvas.size();
        let small_size = size.scaled(1.0 / 3.0);
        let draft = Plan::of(&scene).draft();
        let exact = picture(&Plan::of(&scene), size);
        let shrunk = rms_distance(&exact, &scaled_as_on_screen(&picture(&draft, small_size), small_size, size));
        let enlarged = rms_distance(&exact, &picture(&draft.with_value_spacing(3.0), size));
        assert!(3.0 * enlarged < shrunk, "{settings}: {enlarged} and {shrunk}");
    }
}

#[test]
fn a_draft_of_any_size_leaves_nothing_behind_in_the_exact_picture() {
    for preset in ["island", "living-earth", "melting-title", "wood"] {
        let plan = Plan::of(&scene(preset, "canvas.samples=1"));
        let mut renderer = Renderer::caching_values();
        for (size, spacing) in
            [(Size::new(1, 1), 3.0), (Size::new(2, 90), 2.0), (Size::new(260, 3), 16.0), (Size::new(90, 50), 1.5)]
        {
            let enlarged = plan.clone().draft().with_value_spacing(spacing);
            let draft = paint(&mut renderer, &enlarged, size, size.full_region());
            assert!(renderer.has_drafts() || draft == picture(&plan, size), "{preset}");
            // The exact picture has the size of the draft's values, and then that of its pixels.
            for size in [enlarged.values_size(size), size] {
                assert!(paint(&mut renderer, &plan, size, size.full_region()) == picture(&plan, size), "{preset}");
                assert!(!renderer.has_drafts());
            }
        }
    }
}
