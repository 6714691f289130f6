//! Operates the window with random clicks, drags and keys, and checks that the scene stays valid.

use egui::pos2;
use noisefield_engine::{
    link::Link,
    testing::{cases, seeded},
};
use rand::{RngExt, seq::IndexedRandom};

use super::*;

/// The controls that the test leaves alone. They act outside the window, or start work that would outlast the test.
const SKIPPED_CONTROLS: [&str; 6] = ["Hand in", "Browse…", "Write the file", "Save figure", "Snapshot", "Copy picture"];

#[test]
fn random_input_never_panics_or_makes_the_scene_invalid() {
    let keys = [
        Key::Num1,
        Key::Num2,
        Key::Num3,
        Key::Escape,
        Key::Escape,
        Key::Space,
        Key::PageDown,
        Key::Home,
        Key::A,
        Key::L,
        Key::P,
    ];
    let starts = [
        ("terrain", None),
        ("ink", None),
        ("atlas", None),
        ("melting-title", Some("Layers")),
        ("living-earth", Some("Layers")),
        ("whirlpools", Some("Layers")),
        ("flyover", Some("Learn")),
    ];
    for (seed, (preset, first_click)) in (1..).zip(starts) {
        let mut window = Window::showing(preset, "flow.particles=200 erosion.grid=33");
        if let Some(label) = first_click {
            window.click(label);
        }
        let mut rng = seeded(seed);
        let mut scenes = std::collections::HashSet::new();
        for _ in 0..cases(150) {
            let roles = [Role::Button, Role::Slider, Role::CheckBox, Role::ComboBox, Role::Image];
            let is_control = |node: &egui_kittest::kittest::AccessKitNode| {
                roles.contains(&node.role())
                    && !SKIPPED_CONTROLS.iter().any(|skipped| node.label().unwrap_or_default().starts_with(skipped))
            };
            let controls: Vec<_> = window.harness.query_all_by(is_control).collect();
            let control = controls.choose(&mut rng).unwrap();
            let rect = control.rect();
            let role = egui_kittest::kittest::NodeT::accesskit_node(control).role();
            match rng.random_range(0..8) {
                0 => window.harness.key_press(*keys.choose(&mut rng).unwrap()),
                _ if matches!(role, Role::Slider | Role::Image) => {
                    window.drag(rect.center(), pos2(rng.random_range(0.0..1024.0), rng.random_range(0.0..640.0)));
                }
                _ => control.click_accesskit(),
            }
            window.harness.run_steps(3);
            let scene = window.scene();
            assert!(!window.shows("internal error"), "{}", scene.to_toml());
            assert_eq!(scene.check().and_then(|()| Scene::from_toml(&scene.to_toml())), Ok(scene.clone()));
            scenes.insert(scene.without_playhead().to_toml());
            let (link, _) = window.harness.state().learn.link_and_slide();
            assert!(Link::find_in(&link.fragment().unwrap()) == Some(Ok(link)));
        }
        assert!(scenes.len() > cases(10), "the walk got stuck");
    }
}
