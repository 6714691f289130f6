//! Tests of exporting, saving, dropping and pasting, and of the state that is saved between runs.

use std::fs;

use egui::Event;
use noisefield_engine::testing::{difference, pixels, with};

use super::*;
use crate::app::storage::saved_state;

fn pixels_of(path: PathBuf) -> Vec<[u8; 4]> {
    image::open(path).unwrap().into_rgba8().as_chunks().0.to_vec()
}

#[test]
fn the_export_dialog_asks_before_it_replaces_a_file() {
    let mut window = Window::showing("marble", "");
    let path = window.path("my marble.png");
    fs::write(&path, "old").unwrap();
    window.click("Export…");
    window.type_into("Width value", "320");
    window.type_into("Path", path.to_str().unwrap());
    window.click("Write the file");
    assert!(window.shows("my marble.png exists already"));
    window.click("Keep it");
    assert_eq!(fs::read(&path).unwrap(), b"old");

    window.click("Write the file");
    window.click("Replace");
    window.wait_to_show("Saved ");
    assert!(pixels_of(path) == pixels(&scene("marble", "canvas.width=320 canvas.height=180")));
    assert_eq!(window.scene(), scene("marble", ""));
}

#[test]
fn a_game_engine_size_turns_on_vertex_sampling_and_clipping_is_reported() {
    let mut window = Window::showing("", "export.range=[-0.1,0.1]");
    for label in ["Export…", "Game engine", "Size", "Unreal, 505 × 505"] {
        window.click(label);
    }
    window.wait_to_show("outside \"Height range\", and are clipped");
    window.click("Fit");
    wait_for(|| {
        window.harness.step();
        (!window.shows("are clipped")).then_some(())
    });
    window.click("Write the file");
    window.wait_to_show("Saved ");
    let path = window.path("noisefield-001-height.png");
    let heights = image::open(&path).unwrap();
    assert_eq!(heights.as_luma16().unwrap().dimensions(), (505, 505));
    assert!(!window.shows("clipped"));
    assert_eq!(Scene::open(path).unwrap().get("export.sampling").unwrap(), "\"vertices\"");
}

#[test]
fn cancel_stops_an_export_and_leaves_no_file() {
    let mut window = Window::showing("smoke", "canvas.width=65536 canvas.height=65536");
    for label in ["Export…", "Write the file", "Cancel"] {
        window.click(label);
    }
    window.wait_to_show("Cancelled");
    assert!(!window.path("noisefield-001.png").exists());
}

#[test]
fn a_snapshot_gets_an_unused_name_and_dropping_it_restores_its_scene() {
    let small = "canvas.width=160 canvas.height=90 flow.particles=500 view.step=40";
    let mut window = Window::showing("welcome", small);
    fs::write(window.path("noisefield-001.png"), "not a picture").unwrap();
    window.press(Modifiers::NONE, Key::S);
    window.wait_to_show("noisefield-002.png");
    assert_eq!(difference(&pixels_of(window.path("noisefield-002.png")), &pixels(&window.scene())).1, 0);

    window.click("Roll a seed");
    let rolled = window.scene();
    window.drop_file("noisefield-001.png");
    window.wait_to_show("not a readable PNG");
    assert_eq!(window.scene(), rolled);
    window.drop_file("noisefield-002.png");
    window.wait_to_show("Opened ");
    assert_eq!(window.scene(), scene("welcome", small));
}

#[test]
fn palettes_and_scenes_can_be_dropped_and_pasted() {
    let mut window = Window::showing("", "");
    fs::write(window.path("Mine.GPL"), "GIMP Palette\r\n255\t0\t0\r\n0 0 255 Blue\r\n").unwrap();
    window.drop_file("Mine.GPL");
    assert_eq!(window.scene(), scene("", r##"color.palette=["#f00","#00f"]"##));
    for (pasted, expected) in [
        ("#010203, #040506", scene("", r##"color.palette=["#010203","#040506"]"##)),
        (&scene("wood", "").to_toml(), scene("wood", "")),
        ("# a = 1", scene("wood", "")),
        ("noise.octaves = 99", scene("wood", "")),
    ] {
        window.harness.event(Event::Paste(pasted.into()));
        window.settle();
        assert_eq!(window.scene(), expected);
    }
    assert!(window.shows("The clipboard: line 1: noise.octaves must be"));
}

#[test]
fn a_saved_scene_appears_in_the_gallery() {
    let mut window = Window::showing("agate", "noise.seed=3");
    window.press(Modifiers::COMMAND, Key::S);
    window.type_into("Path", window.path("my stone").to_str().unwrap());
    window.click("Save");
    window.click("Roll a seed");
    window = window.reopened();
    window.click("Gallery");
    window.click("my stone");
    assert_eq!(window.scene(), scene("agate", "noise.seed=3"));
}

#[test]
fn the_cards_of_the_gallery_keep_the_size_that_they_first_have() {
    let mut window = Window::showing("", "");
    window.harness.key_press(Key::G);
    let first = wait_for(|| {
        window.harness.step();
        window.harness.query_by_label("clouds").map(|card| card.rect().size())
    });
    window.settle();
    assert_eq!(window.harness.get_by_label("clouds").rect().size(), first);
}

#[test]
fn the_scene_is_autosaved_and_restored_on_reopening() {
    let mut window = Window::showing("welcome", "flow.particles=100 view.step=36288000");
    window.drag_slider("Octaves", 0.9);
    let scene_at_close = window.scene();

    let state = window.path("data/state.toml");
    wait_for(|| {
        window.harness.step();
        fs::read_to_string(&state).ok().filter(|text| text.contains(&scene_at_close.to_toml()))
    });
    assert_eq!(window.reopened().scene(), scene_at_close);
}

/// Opens a window whose state file holds `text`.
fn window_with_state(text: &str) -> Window {
    let home = Arc::new(TempDir::new().unwrap());
    fs::create_dir(home.path().join("data")).unwrap();
    fs::write(home.path().join("data/state.toml"), text).unwrap();
    Window::open_in(home, Start::default())
}

#[test]
fn damaged_state_is_set_aside() {
    for damaged in ["\0\0\0", "scene = 3", "scene = 'version = 9'"] {
        let window = window_with_state(damaged);
        assert_eq!(window.scene().without_playhead(), scene("welcome", ""));
        assert!(window.shows("The saved state could not be read"));
        assert_eq!(fs::read_to_string(window.path("data/state-unreadable-001.toml")).unwrap(), damaged);
    }
    assert!(window_with_state("lesson = [99, 99]\nwindow.size = [nan, -1]").shows("Flood a planet"));
}

#[test]
fn the_state_of_version_1_is_fully_restored() {
    let text = include_str!("../../../tests/data/v1/state.toml");
    let saved: saved_state::State = toml::from_str(text).unwrap();
    assert!(saved.is_light && saved.window.size == [1200.0, 700.0] && saved.window.position == Some([40.0, 30.0]));
    let window = window_with_state(text);
    let Studio { document, viewer, learn, store, .. } = window.harness.state();
    assert_eq!(document.scene, scene("", "noise.seed=5 noise.basis=simplex"));
    assert!(!document.is_playing && viewer.inspector.shows_plots);
    assert_eq!((learn.file_stem().as_str(), store.state.export_folder.as_deref()), ("lesson-3-2", Some("prints")));
    assert_eq!(store.state.saved_scenes, ["scenes/mine.toml"]);
}

#[test]
fn the_state_of_version_2_is_restored_with_its_image_and_its_deck() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/v2");
    let home = Arc::new(TempDir::new().unwrap());
    fs::create_dir_all(home.path().join("data/images")).unwrap();
    fs::copy(stored.join("window/image"), home.path().join("data/images/0123456789abcdef")).unwrap();
    fs::copy(stored.join("window/state.toml"), home.path().join("data/state.toml")).unwrap();
    let mut window = Window::open_in(home, Start::default());
    window.settle();
    assert_eq!(window.scene(), Scene::open(stored.join("photo.toml")).unwrap());
    assert!(window.shows("Slide 2 of 3") && window.shows("Rough and smooth"));
    let Studio { document, store, learn, .. } = window.harness.state();
    assert_eq!(
        (document.origin().name.as_str(), store.state.site.as_deref()),
        ("portrait", Some("https://example.org/noise/"))
    );
    let slides: Vec<_> = learn.user_deck.as_ref().unwrap().deck.slides().collect();
    assert_eq!(slides[0].scene, scene("marble", "noise.persistence=0.7"));
    assert_eq!(
        slides[0].beside.as_ref().map(|beside| (beside.scene.noise.persistence, beside.wipe)),
        Some((0.3, Some(0.4)))
    );
    assert_eq!(slides[1].target(), Some(&scene("", "noise.octaves=2")));
}

#[test]
fn the_state_of_version_3_is_restored_with_its_pin_deck_answer_and_recent_card() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/v3/window");
    let home = Arc::new(TempDir::new().unwrap());
    fs::create_dir_all(home.path().join("data/recent")).unwrap();
    fs::copy(stored.join("state.toml"), home.path().join("data/state.toml")).unwrap();
    fs::copy(stored.join("recent.toml"), home.path().join("data/recent/6d6c7a335c205aef.toml")).unwrap();
    let mut window = Window::open_in(home, Start::default());
    window.wait_to_show("Matched: 100% alike");
    let Studio { document, learn, .. } = window.harness.state();
    let slide = learn.user_deck.as_ref().unwrap().deck.slides().next().unwrap();
    let scenes = [&document.scene, document.pinned_scene().unwrap(), &slide.scene];
    assert_eq!(scenes.map(|scene| scene.noise.seed), [304, 42, 304]);
    window.click("Gallery");
    window.click("Kitchen top, recent");
    assert_eq!(window.scene().noise, scene("marble", "noise.seed=458").noise);
}

#[test]
fn the_export_dialog_keeps_its_choices_and_gives_a_new_picture_a_new_name() {
    let mut window = Window::showing("", "");
    for label in ["Export…", "Game engine", "Size", "Unreal, 505 × 505", "Tile", "Write the file"] {
        window.click(label);
    }
    let exported_scene = |window: &mut Window, name: &str| {
        let scene = wait_for(|| Scene::open(window.path(name)).ok());
        window.wait_to_show(&format!("Saved {}", window.path(name).display()));
        window.click("Close");
        scene
    };
    let height = exported_scene(&mut window, "noisefield-001-height.png");
    for label in ["Export…", "Map", "Normal", "Write the file"] {
        window.click(label);
    }
    let normal = exported_scene(&mut window, "noisefield-001-normal.png");
    assert_eq!(normal, with(height, "export.map", "normal"));
    assert!(normal.noise.tile && normal.get("export.normals").unwrap() == "\"directx\"");

    for label in ["Roll a seed", "Export…", "Write the file"] {
        window.click(label);
    }
    assert_eq!(
        exported_scene(&mut window, "noisefield-002-normal.png"),
        with(normal, "noise.seed", window.scene().noise.seed)
    );
}

#[test]
fn a_scene_is_saved_from_the_keyboard_alone() {
    let mut window = Window::showing("marble", "");
    window.press(Modifiers::COMMAND, Key::S);
    window.harness.event(Event::Text("my stone".into()));
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(Scene::open(window.path("data/scenes/my stone.toml")).unwrap(), window.scene());
}

#[test]
fn pasting_unusable_content_shows_an_error() {
    let mut window = Window::showing("", "");
    window.harness.event(Event::PasteImage(Arc::new(egui::ColorImage::example())));
    window.wait_to_show("\"pasted\" is now stored");
    window.harness.key_up(Key::V);
    window.settle();
    assert!(!window.shows("holds no scene"));
    window.harness.key_up_modifiers(Modifiers::COMMAND, Key::V);
    window.wait_to_show("The clipboard holds no scene");
    window.click("Undo");
    window.harness.event(Event::Paste("Dear all,".into()));
    window.wait_to_show("line 1: expected colors such as");
    assert_eq!(window.scene(), scene("", ""));
}

#[test]
fn a_palette_with_thousands_of_colors_can_be_reduced_and_then_edited() {
    let mut window = Window::showing("", "");
    let lines: Vec<_> = (0..5414).map(|index| format!("{} {} 7\n", index % 256, index / 256)).collect();
    fs::write(window.path("many.gpl"), format!("GIMP Palette\n{}", lines.concat())).unwrap();
    window.drop_file("many.gpl");
    assert_eq!(window.scene().color.palette.stops().len(), 5414);
    window.click("Edit Palette");
    window.click("Reduce to 16");
    window.type_into("Palette stop alpha", "128");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.scene().get("color.palette").unwrap().starts_with("[\"#00000780\", "));
}

#[test]
fn the_export_dialog_offers_a_still_texture_as_a_loop_with_a_time_estimate() {
    let mut window = Window::showing("", "");
    for label in ["Export…", "Animation", "Size", "Story, 1080 × 1920", "Loop"] {
        window.click(label);
    }
    window.type_into("Seconds value", "0.1");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("3 frames of 1080 × 1920 pixels: 0.1 seconds, in a perfect loop."));
    window.wait_to_show("It takes about ");
}

#[test]
fn an_export_starts_at_a_useful_size_and_code_in_a_language_that_suits_the_view() {
    let mut window = Window::showing("", "");
    window.click("Export…");
    assert!(window.shows("1920 × 1080 pixels"));
    for (preset, extension) in
        [("marble", "glsl"), ("silk", "js"), ("flyover", "py"), ("alps", "rs"), ("melting-title", "rs")]
    {
        let mut window = Window::showing(preset, "erosion.grid=65");
        for label in ["Export…", "Code", "Write the file"] {
            window.click(label);
        }
        window.wait_to_show(&format!("noisefield-001.{extension}"));
    }
}
