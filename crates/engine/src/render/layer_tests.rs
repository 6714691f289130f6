//! Tests of cached layers, layers that paint, and supersampling.

use rand::{RngExt, seq::IndexedRandom};

use super::{tests::paint, *};
use crate::{
    model::stack::tests::random_stack,
    plan::Plan,
    sampling::values_of,
    scene::Scene,
    testing::{cases, difference, pixels, scene, seeded, with},
    values::param::path,
};

const SMALL: &str = "canvas.width=96 canvas.height=54 color.dither=false";

#[test]
fn cached_layers_paint_what_fresh_ones_do_after_any_edit() {
    let mut rng = seeded(14);
    for _ in 0..cases(40) {
        let mut scene = random_stack(&mut rng);
        let mut renderer = Renderer::caching_values();
        let other = random_stack(&mut rng);
        for _ in 0..25 {
            let key = path::keys(&scene).choose(&mut rng).unwrap().clone();
            let mut edited = scene.clone();
            match (rng.random_range(0..12), path::get(&other, &key)) {
                (0, _) => edited.view.step += 7.0,
                (1, _) => edited.layers.rotate_left(1),
                (2, _) => edited.view.center[0] += 0.5,
                (_, Some((_, value))) => edited.set_value(&key, value).unwrap(),
                _ => {}
            }
            if edited.check().is_ok() {
                scene = edited;
                assert!(paint(&mut renderer, &scene, OnEdit::Replay) == pixels(&scene), "{key}");
            }
        }
    }
}

#[test]
fn paint_lies_beneath_the_light_or_above_it_and_leaves_the_values_alone() {
    let bare = scene("", &format!("{SMALL} color.relief=2"));
    let painted =
        scene("", &format!("{SMALL} color.relief=2 layers.a.kind=box layers.a.blend=paint layers.a.palette=#c80000"));
    let middle = 27 * 96 + 48;
    let shades: std::collections::HashSet<_> = pixels(&painted)[middle - 20..middle + 20].iter().copied().collect();
    assert!(shades.len() > 9 && shades.iter().all(|pixel| pixel[1] == 0));
    assert_eq!(pixels(&with(painted.clone(), "layers.a.above", true))[middle], [200, 0, 0, 255]);
    assert_eq!(pixels(&painted)[..96], pixels(&bare)[..96]);
    assert_eq!(values_of(&painted), values_of(&bare));
}

#[test]
fn half_transparent_paint_shows_in_every_mode() {
    let paint = "layers.a.kind=box layers.a.blend=paint layers.a.palette=#ff000080 layers.a.amount=0.5";
    for (ground, expected) in [
        ("color.palette=#0000c8", [64, 0, 150, 255]),
        ("color.palette=#0000", [255, 0, 0, 64]),
        ("mode=flow flow.steps=0 flow.paper=#0000c8", [64, 0, 150, 255]),
        ("mode=flow flow.steps=0 export.transparent=true", [255, 0, 0, 64]),
        ("mode=planet planet.night=0 planet.land=#0000c8 planet.sea=#0000c8", [64, 0, 150, 255]),
    ] {
        assert_eq!(pixels(&scene("", &format!("{SMALL} {paint} {ground}")))[27 * 96 + 48], expected, "{ground}");
    }
}

#[test]
fn an_image_paints_its_own_pixels() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let mut rng = seeded(15);
    let photo = image::RgbaImage::from_fn(96, 54, |_, _| [rng.random(), rng.random(), rng.random(), 255].into());
    photo.save(&path).unwrap();
    let mut scene = scene("", SMALL);
    scene.set_image("photo", &path).unwrap();
    let scene = with(with(scene, "layers.photo.blend", "paint"), "layers.photo.palette", "own");
    assert!(pixels(&scene) == photo.as_chunks().0);
}

#[test]
fn new_paint_leaves_a_flows_ink_alone() {
    let flow = scene("ink", &format!("{SMALL} flow.steps=5 layers.a.kind=box layers.a.blend=paint"));
    let mut renderer = Renderer::caching_values();
    paint(&mut renderer, &flow, OnEdit::Replay);
    let size = flow.canvas.size();
    let edited = Plan::of(&with(flow, "layers.a.angle", 9));
    assert!(!renderer.prepare(&edited, size, size.full_region(), OnEdit::Replay).ink);
}

/// Renders `large`, and averages each square of `factor` by `factor` pixels, weighted by their alpha.
fn averaged(large: &Scene, factor: usize) -> Vec<[u8; 4]> {
    let samples = pixels(large);
    let width = large.canvas.width;
    let mean = |index: usize| {
        let first = index / (width / factor) * factor * width + index % (width / factor) * factor;
        let sample = |number: usize| samples[first + number / factor * width + number % factor].map(f64::from);
        let sum =
            |channel: usize| (0..factor * factor).map(sample).map(|sample| sample[channel] * sample[3]).sum::<f64>();
        let weight: f64 = (0..factor * factor).map(|number| sample(number)[3]).sum();
        [0, 1, 2, 3].map(|channel| (sum(channel) / weight.max(1.0)).round() as u8)
    };
    (0..samples.len() / (factor * factor)).map(mean).collect()
}

#[test]
fn samples_are_the_mean_of_a_larger_picture() {
    for (preset, factor) in
        [("wood", 3), ("stained-glass", 8), ("topographic", 2), ("textbook-planet", 5), ("flame", 7)]
    {
        let small = scene(preset, "canvas.width=261 canvas.height=20 color.dither=false canvas.samples=1");
        let large = with(with(small.clone(), "canvas.width", 261 * factor), "canvas.height", 20 * factor);
        let smooth = with(small.clone(), "canvas.samples", factor);
        let (mean, worst) = difference(&pixels(&smooth), &averaged(&large, factor));
        assert!(mean < 0.01 && worst <= 4, "{preset}: {mean} {worst}");
        assert!(format!("{:?}", values_of(&smooth)) == format!("{:?}", values_of(&small)));
    }
}

#[test]
fn samples_smooth_a_flows_backdrop_and_leave_its_ink_where_it_is() {
    let flow = scene("welcome", &format!("{SMALL} noise.octaves=1 flow.particles=300 flow.width=9"));
    assert!(difference(&pixels(&flow), &pixels(&with(flow.clone(), "canvas.samples", 3))).1 <= 2);
}
