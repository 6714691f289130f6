//! Tests of the studio's main controls: playback, sliders, gestures, palettes and tools.

use egui::{Event, vec2};
use noisefield_engine::{
    base::geometry::Size,
    sampling::{Sampler, values_of},
    scene::keys,
    testing::{assert_close, cases, difference, pixels, random_scene, seeded, with},
};

use super::*;
use crate::app::{
    document::{key_edits, layer_edits::Selection},
    layers::LayersPanel,
    sidebar::{PanelInput, Sidebar, Tab},
    widgets::form::Form,
    window::theme,
};

#[test]
fn the_first_launch_plays_the_welcome_scene() {
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), Start::default());
    wait_for(|| {
        window.harness.step();
        (window.scene().view.step > 10.0).then_some(())
    });
    assert_eq!(window.scene().without_playhead(), scene("welcome", ""));
    window.click("Pause");
    let paused = window.scene().view.step;
    window.click("Step");
    assert_eq!(window.scene().view.step, paused + 1.0);
    window.click("Restart");
    assert_eq!(window.scene().view.step, 0.0);
}

#[test]
fn each_main_slider_changes_the_frame_as_one_undo_step() {
    let mut window = Window::showing("welcome", "flow.particles=800 flow.fade=40 flow.lifetime=40");
    let first_scene = window.scene();
    let first_picture = window.picture();
    for (label, key) in [
        ("Seed", "noise.seed"),
        ("Octaves", "noise.octaves"),
        ("Persistence", "noise.persistence"),
        ("Lacunarity", "noise.lacunarity"),
        ("Scale", "view.span"),
        ("Flow speed", "flow.speed"),
    ] {
        window.drag_slider(label, 0.9);
        let dragged = window.scene();
        assert_eq!(dragged, with(first_scene.clone(), key, dragged.get(key).unwrap()));
        assert!(difference(&window.picture(), &first_picture).0 > 1.0, "{label}");
        window.click("Undo");
        assert!(window.picture() == first_picture);
    }
    window.click("Redo");
    assert!(window.scene().flow.speed > 4.0);
}

#[test]
fn the_canvas_is_the_scene_at_the_screens_own_resolution() {
    let mut window = Window::showing("textbook-noise", "");
    window.harness.set_pixels_per_point(2.0);
    window.settle();
    let points = window.harness.get_by_label("The picture").rect().width();
    let size = wait_for(|| {
        window.harness.step();
        let size = window.harness.state().viewer.live.info()?.request.size;
        (size.width as f32 == 2.0 * points).then_some(size)
    });
    let picture = window.picture();
    let same_size = scene("textbook-noise", &format!("canvas.width={} canvas.height={}", size.width, size.height));
    assert!(difference(&picture, &pixels(&same_size)).0 < 1.0);
}

#[test]
fn a_seed_beyond_the_slider_can_be_typed() {
    let mut window = Window::showing("", "");
    window.type_into("Seed value", "4000000000");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.scene().noise.seed, 4_000_000_000);
}

#[test]
fn the_picture_follows_a_drag_and_zooms_at_the_pointer() {
    let mut window = Window::showing("", "");
    let canvas = window.harness.get_by_label("The picture").rect();
    window.drag(canvas.center(), canvas.center() + vec2(canvas.width() / 4.0, 0.0));
    assert_close(window.scene().view.center[0], -1.0, 0.01);

    let under_pointer = |scene: Scene| scene.viewport().plane_from_uv([0.75, 0.25].into());
    let before = under_pointer(window.scene());
    window.harness.hover_at(canvas.lerp_inside([0.75, 0.25]));
    window.harness.event(Event::Zoom(2.0));
    window.settle();
    assert_close(window.scene().view.span, 2.0, 1e-6);
    for axis in 0..2 {
        assert_close(under_pointer(window.scene())[axis], before[axis], 1e-5);
    }
    window.wait_to_show(&format!("value {:+.4}", Sampler::new(&window.scene()).unwrap().at(before.x, before.y, 0.0)));
}

#[test]
fn a_click_explains_the_pixel() {
    let mut window = Window::showing("", "canvas.width=33 canvas.height=17 view.center=[0.3,0.4]");
    window.harness.get_by_label("The picture").click();
    window.settle();
    assert!(window.shows("Pixel 16, 8"));
    window.wait_to_show(&format!("Value {:+.4}", values_of(&window.scene()).unwrap()[8 * 33 + 16])[..12]);
}

#[test]
fn the_window_says_why_a_picture_is_flat() {
    let mut window = Window::showing("", "canvas.width=64 canvas.height=64 view.span=8");
    assert!(window.shows("3 octaves under a pixel") && !window.shows("whole lattice cell"));
    window = Window::showing("", "canvas.width=64 canvas.height=64 view.span=64");
    assert!(window.shows("6 octaves under a pixel") && window.shows("whole lattice cell"));
}

#[test]
fn a_mode_that_needs_another_basis_switches_to_it_and_says_so() {
    let mut window = Window::showing("textbook-flow", "");
    window.press(Modifiers::NONE, Key::Num3);
    assert_eq!(window.scene().get("noise.basis").unwrap(), "\"perlin\"");
    assert!(window.shows("Unit gradients are flat"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.scene().without_playhead(), scene("textbook-flow", ""));
}

#[test]
fn editing_the_rate_keeps_z() {
    let mut window = Window::showing("", "view.rate=0.1 view.step=600");
    window.drag_slider("Time rate", 0.8);
    assert!(window.scene().view.rate > 0.7);
    assert_close(Sampler::new(&window.scene()).unwrap().z(), 1.0, 1e-9);
}

#[test]
fn editing_the_rate_of_a_loop_keeps_the_picture() {
    let before = scene("", "noise.octaves=1 view.rate=0.25 view.loop=480 view.time=5 view.step=100");
    let mut after = before.clone();
    key_edits::edit(&mut after, keys::view::RATE, 0.28.into());
    assert!(difference(&pixels(&before), &pixels(&after)).1 <= 1);
}

#[test]
fn the_gallery_and_the_explore_dialog_open_the_clicked_scene() {
    let mut window = Window::showing("marble", "");
    window.click("Explore");
    window.click("seed 8");
    assert_eq!(window.scene(), scene("marble", "noise.seed=8"));
    window.click("Gallery");
    window.click("wood");
    assert_eq!(window.scene(), scene("wood", "canvas.samples=3"));
    window.click("Undo");
    assert_eq!(window.scene(), scene("marble", "noise.seed=8"));
}

#[test]
fn palette_stops_can_be_added_dragged_and_deleted() {
    let mut window = Window::showing("", "");
    let positions = |window: &Window| -> Vec<f64> {
        window.scene().color.palette.stops().iter().map(|stop| (stop.position * 10.0).round() / 10.0).collect()
    };
    window.click("Edit Palette");
    window.harness.get_by_label("Palette stops").click();
    window.settle();
    assert_eq!(positions(&window), [0.0, 0.5, 1.0]);
    let bar = window.harness.get_by_label("Palette stops").rect();
    window.drag(bar.center(), bar.lerp_inside([0.79, 0.5]));
    assert_eq!(positions(&window), [0.0, 0.8, 1.0]);
    window.click("Delete the stop");
    window.click("Reverse");
    assert_eq!(window.scene().get("color.palette").unwrap(), r##"["#ffffff", "#000000"]"##);
}

#[test]
fn two_clicks_measure_a_quarter_of_the_equator() {
    let mut window = Window::showing("textbook-planet", "");
    window.click("Measure");
    let map = window.harness.get_by_label("The picture").rect();
    for fraction in [0.5, 0.75] {
        window.click_at(map.lerp_inside([fraction, 0.5]));
    }
    // The Earth's radius is 6371 km. The arc is that times pi / 2, and the chord is that times the square root of 2.
    assert!(window.shows("10007.5") && window.shows("9010.0"));
}

#[test]
fn a_palette_stop_is_recolored_by_typing_and_by_dragging() {
    let mut window = Window::showing("", "");
    let first_color = |window: &Window| window.scene().color.palette.color_at(0.0).0;
    window.click("Edit Palette");
    window.click("Palette stop color");
    window.type_into("Hex color", "#00ff00");
    assert_eq!(first_color(&window), [0, 255, 0]);
    let hues = window.harness.get_by_label("Hue").rect();
    window.drag(hues.center(), hues.lerp_inside([2.0 / 3.0, 0.5]));
    assert_eq!(first_color(&window), [0, 0, 255]);
}

#[test]
fn drawing_a_form_never_edits() {
    let mut rng = seeded(10);
    let random = std::iter::repeat_with(|| random_scene(&mut rng)).filter(|scene| scene.check().is_ok());
    for mut scene in [scene("earth", "view.loop=100000")].into_iter().chain(random.take(cases(40))) {
        scene.canvas.height = scene.canvas.height.min(scene.canvas.width);
        let selection = Selection::of_layer(scene.top_layer_id());
        let jobs = Jobs::new(Manual::default());
        let mut panel = LayersPanel::default();
        let mut harness = Harness::builder().with_size([312.0, 4000.0]).build_ui(|ui| {
            ui.ctx().memory_mut(|memory| memory.set_everything_is_visible(true));
            if ui.ctx().cumulative_pass_nr() == 0 {
                return theme::install(ui.ctx());
            }
            let available_size = scene.canvas.size();
            let input = PanelInput {
                scene: &scene,
                selection,
                jobs: &jobs,
                opened_fonts: &[],
                lineage: 0,
                available_size,
                sea_level: Some(0.1),
            };
            let actions = Form::with_waves(ui, &scene, |form| {
                for tab in Tab::all_for(scene.mode) {
                    tab.controls(form, input);
                }
                panel.show_properties(form, input);
            });
            assert!(actions.is_empty() && Sidebar::show_main_sliders(ui, input).is_empty(), "{}", scene.to_toml());
        });
        harness.run_steps(3);
        assert!(harness.query_all_by_label("Equalize").next().is_some());
    }
}

#[test]
fn choosing_a_tab_adds_no_undo_step() {
    let mut window = Window::showing("earth", "view.loop=100000");
    window.click("Roll a seed");
    window.click("View");
    assert!(window.shows("Graticule"));
    window.click("Undo");
    assert_eq!(window.scene(), scene("earth", "view.loop=100000"));
}

#[test]
fn every_main_slider_changes_the_picture() {
    let minimal_noise = "noise.basis=perlin-classic noise.octaves=1 noise.stagger=false noise.warp=0";
    for (mode, motion_slider) in [
        ("mode=texture", "Time rate"),
        ("mode=planet", "Spin"),
        ("mode=flow flow.style=lines flow.ink_by=value", "Time rate"),
    ] {
        let mut window =
            Window::showing("", &format!("{minimal_noise} {mode} flow.spacing=30 canvas.width=96 canvas.height=54"));
        let first = window.scene();
        for label in ["Seed", "Octaves", "Persistence", "Lacunarity", "Scale", motion_slider] {
            window.drag_slider(label, 0.9);
            let later = with(window.scene(), "view.step", window.scene().view.step + 20.0);
            assert!(difference(&pixels(&later), &pixels(&first)).1 > 10, "{mode}: {label}");
            assert_eq!(window.harness.state().document.is_playing, label == motion_slider);
            window.click("Undo");
        }
    }
}

#[test]
fn a_control_shows_the_value_that_is_used() {
    let window = Window::showing("plotter", "flow.spacing=3 flow.width=8");
    assert_eq!(window.harness.get_by_label("Spacing value").value().unwrap(), "20");
    let window = Window::showing("", "noise.basis=perlin-classic noise.seed=5");
    assert_eq!(window.harness.get_by_label("Seed value").value().unwrap(), "–");
}

#[test]
fn every_main_slider_changes_the_picture_of_every_preset() {
    let small = |scene: &Scene| {
        let mut scene = with(scene.clone(), "view.step", scene.view.step + 30.0);
        scene.canvas.resize(scene.canvas.size().fitted_in(Size::new(96, 96)));
        scene.canvas.samples = 1;
        scene.erosion.grid = scene.erosion.grid.min(129);
        scene.flow.particles = scene.flow.particles.min(300);
        scene.flow.steps = scene.flow.steps.min(60);
        // So few particles have to be bold to show at this size.
        if !scene.is_lines() {
            (scene.flow.alpha, scene.flow.width) = (1.0, 8.0);
        }
        pixels(&scene)
    };
    let needs_care = ["flame", "plume", "engraving", "flyover"];
    let count = Scene::preset_names().count();
    let presets = Scene::preset_names().enumerate();
    for (_, name) in presets.filter(|(index, name)| *index < cases(count) || needs_care.contains(name)) {
        let (mut window, _) = Window::with_manual_jobs(scene(name, ""));
        window.harness.state_mut().document.is_playing = false;
        let first = window.scene();
        let first_picture = small(&first);
        let sliders: Vec<_> =
            window.harness.query_all_by_role(Role::Slider).take(6).map(|slider| slider.rect()).collect();
        for (index, track) in sliders.into_iter().enumerate() {
            // One of two places differs from where the preset has the slider.
            let changes_picture = [0.12, 0.8].into_iter().any(|fraction| {
                window.click_at(track.lerp_inside([fraction, 0.5]));
                let edited = with(window.scene(), "view.step", first.view.step);
                window.harness.state_mut().document.scene = first.clone();
                difference(&small(&edited), &first_picture).1 > 6
            });
            assert!(changes_picture, "{name}: slider {index}");
        }
    }
}

#[test]
fn the_panel_names_the_noise_that_the_sliders_edit() {
    let mut window = Window::showing("flame", "");
    assert!(window.shows("Noise of tongues"));
    window.click("Layers");
    window.click("Layer draft");
    window.drag_slider("Octaves", 1.0);
    assert!(window.shows("Noise of draft") && window.scene().layers[1].noise.octaves > 8.0);
    window.click("Layer noise");
    assert!(window.shows("Noise of tongues"));
}

#[test]
fn the_palette_is_in_sight_in_every_view_and_lists_the_artists_first() {
    for preset in ["marble", "silk", "earth", "alps"] {
        let mut window = Window::showing(preset, "");
        window.resize(360.0, 640.0);
        let screen_bottom = window.harness.get_by_label("Step").rect().top();
        assert!(window.harness.get_by_role_and_label(Role::Button, "Palette").rect().bottom() < screen_bottom);
        window.click("Palette");
        let top = |name| window.harness.get_by_label(name).rect().top();
        assert!(top("aurora") < top("woodblock") && top("woodblock") < top("viridis"));
        window.click("dusk");
        assert_eq!(window.scene().get(window.scene().main_palette()).unwrap(), "\"dusk\"");
    }
}

#[test]
fn a_preset_starts_the_panel_at_its_top() {
    let mut window = Window::showing("poster", "");
    let top_of_style = |window: &Window| window.harness.get_by_role_and_label(Role::ComboBox, "Style").rect().top();
    let first_top = top_of_style(&window);
    window.harness.get_by_label("Taper value").scroll_to_me();
    window.settle();
    assert!(top_of_style(&window) < first_top - 100.0);
    window.click("Gallery");
    window.click("packed");
    assert_eq!(top_of_style(&window), first_top);
}
