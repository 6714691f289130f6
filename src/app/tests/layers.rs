//! Tests of editing the stack of layers in the window.

use std::fs;

use egui::{Color32, ColorImage, Event, vec2};
use noisefield_engine::{
    model::stack::Kind,
    sampling::Sampler,
    testing::{assert_close, difference, pixels, with},
};

use super::*;
use crate::app::layers::recipes;

const TWO_LAYERS: &str = "layers.disc.kind=ellipse layers.grain.kind=noise layers.grain.mask=disc export.map=disc";

/// Opens a window on the scene that `settings` describes, and selects the layer `name` in the Layers section.
fn window_with_selected_layer(settings: &str, name: &str) -> Window {
    let mut window = Window::showing("", settings);
    window.click("Layers");
    window.click(&format!("Layer {name}"));
    window
}

fn layer_names(window: &Window) -> Vec<String> {
    window.scene().layers.into_iter().map(|layer| layer.name).collect()
}

#[test]
fn an_island_with_mountains_takes_six_clicks() {
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), Start::default());
    for label in ["Texture", "Layers", "Add", "Island", "Add", "Mountains"] {
        window.click(label);
    }
    let scene = window.scene();
    let land = Sampler::of_layer(&scene, "land").unwrap();
    let at = |u: f64, v: f64| land.at((u - 0.5) * scene.view.span, (v - 0.5) * scene.view.span * 0.5625, land.z());
    assert!([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].iter().all(|&(u, v)| at(u, v) < 0.0));
    assert!((3..8).any(|tenths| at(f64::from(tenths) / 10.0, 0.5) > 0.0));
    assert_eq!(layer_names(&window), ["island", "mountains"]);

    window.drag_slider("Persistence", 0.9);
    assert!(window.scene().layers[1].noise.persistence > 0.8 && window.scene().noise == scene.noise);
    for _ in 0..2 {
        window.click("Undo");
    }
    assert_eq!(layer_names(&window), ["island"]);
}

#[test]
fn every_recipe_in_the_add_menu_changes_the_picture_in_every_mode() {
    for preset in ["terrain", "welcome", "earth"] {
        let before = scene(preset, "canvas.width=96 canvas.height=54 flow.particles=200 flow.fade=20 flow.lifetime=20");
        for (recipe, name, _) in recipes::BY_PURPOSE.into_iter().chain(recipes::PLAIN) {
            let mut after = before.clone();
            recipes::add(&mut after, recipe).unwrap();
            assert!(difference(&pixels(&before), &pixels(&after)).1 > 20, "{preset}: {name}");
            assert_eq!(Scene::from_toml(&after.to_toml()).unwrap(), after);
        }
    }
}

#[test]
fn references_follow_a_layer_that_is_renamed_copied_or_deleted() {
    let mut window = window_with_selected_layer(TWO_LAYERS, "disc");
    window.type_into("Name", "coast");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.scene(), scene("", &TWO_LAYERS.replace("disc", "coast")));
    window.type_into("Name", "grain");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(layer_names(&window), ["coast", "grain"]);

    window.click("Move the layer up");
    assert!(window.shows("names a layer above it"));
    window.click("Duplicate the layer");
    window.click("Move the layer up");
    assert_eq!(layer_names(&window), ["coast", "grain", "coast-2"]);
    window.click("Layer coast");
    window.click("Delete the layer");
    assert_eq!(window.scene(), scene("", "layers.grain.kind=noise layers.coast-2.kind=ellipse"));
}

#[test]
fn a_layer_is_hidden_or_shown_alone() {
    let mut window = window_with_selected_layer("layers.disc.kind=ellipse", "disc");
    let all_layers = window.picture();
    window.click("Alone");
    wait_for(|| window.picture().iter().all(|pixel| [0, 255].contains(&pixel[0])).then_some(()));
    window.click("Alone");
    wait_for(|| (window.picture() == all_layers).then_some(()));
    window.click("Hide disc");
    assert!(window.scene().layers[0].hidden && window.picture() != all_layers);
}

#[test]
fn handles_move_resize_and_turn_a_shape() {
    let mut window = window_with_selected_layer("layers.disc.kind=ellipse layers.disc.size=[400,200]", "disc");
    let picture = window.harness.get_by_label("The picture").rect();
    let drag_handle = |window: &mut Window, handle: &str, canvas_offset: egui::Vec2| {
        let from = window.harness.get_by_label(handle).rect().center();
        window.drag(from, from + canvas_offset * picture.width() / 1000.0);
        window.scene().layers.remove(0)
    };
    assert_close(drag_handle(&mut window, "Move the layer", vec2(100.0, 0.0)).at[0], 0.6, 0.002);
    assert_close(drag_handle(&mut window, "Resize by the bottom right", vec2(0.0, 50.0)).size[1], 300.0, 2.0);
    assert_eq!(drag_handle(&mut window, "Turn the layer", vec2(178.0, 178.0)).angle, 90.0);
    assert_eq!(window.scene().view, Scene::default().view);
}

#[test]
fn a_curve_gains_a_point_where_it_is_dragged() {
    let mut window = window_with_selected_layer("layers.low.kind=below layers.low.curve=[[-1,-1],[1,1]]", "low");
    window.harness.get_by_label("Curve points").scroll_to_me();
    window.settle();
    let graph = window.harness.get_by_label("Curve points").rect().shrink(8.0);
    window.drag(graph.lerp_inside([0.5, 0.9]), graph.lerp_inside([0.75, 0.75]));
    assert_eq!(window.scene().layers[0].curve.points(), [[-1.0, -1.0], [0.5, -0.5], [1.0, 1.0]]);
}

#[test]
fn a_text_keeps_the_font_that_was_chosen_for_it() {
    let font = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/fonts/Inter-Regular.otf");
    let mut window = window_with_selected_layer("layers.title.kind=text layers.title.text=Hi", "title");
    window.click("Choose a file…");
    window.type_into("Path", font);
    window.click("Open");
    window.type_into("Text", "Hello");
    let mut expected = scene("", "layers.title.kind=text layers.title.text=Hello");
    assert_ne!(window.scene(), expected);
    expected.set_font("title", font).unwrap();
    assert_eq!(window.scene(), expected);
}

#[test]
fn a_dropped_photo_becomes_a_layer_with_its_own_stored_file_and_an_export_warning() {
    let mut window = Window::showing("", "");
    image::RgbImage::from_fn(64, 36, |x, _| image::Rgb([4 * x as u8; 3])).save(window.path("My cat (1).jpg")).unwrap();
    window.drop_file("My cat (1).jpg");
    window.wait_to_show("stored in the scene");
    assert_eq!(layer_names(&window), ["My cat -1-"]);
    let picture = window.picture();
    assert!(picture[0][0] < 60 && picture[picture.len() - 1][0] > 190);

    let scene = window.scene();
    let mut window = window.reopened();
    assert_eq!(window.scene(), scene);
    assert!(
        !fs::read_to_string(window.path("data/state.toml")).unwrap().contains(&scene.layers[0].image.to_base64()[..40])
    );
    window.click("Export…");
    assert!(window.shows("the whole of each image"));
    window.click("With scene");
    assert!(!window.shows("the whole of each image"));
}

#[test]
fn a_pasted_picture_and_a_dropped_svg_are_layers() {
    let mut window = Window::showing("", "");
    window.harness.event(Event::PasteImage(Arc::new(ColorImage::filled([3, 2], Color32::RED))));
    window.wait_to_show("\"pasted\" is now stored");
    fs::write(window.path("logo.svg"), "<svg xmlns='http://www.w3.org/2000/svg'><circle r='9'/></svg>").unwrap();
    window.drop_file("logo.svg");
    window.wait_to_show("\"logo\" is now stored");
    assert_eq!(window.scene().layers.iter().map(|layer| layer.kind).collect::<Vec<_>>(), [Kind::Image, Kind::Path]);
}

#[test]
fn a_pixel_is_explained_by_its_layers_and_then_by_the_octaves_of_one() {
    let scene = with(scene("", TWO_LAYERS), "layers.grain.noise.octaves", 9);
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(scene));
    window.harness.get_by_label("The picture").click();
    window.wait_to_show("Inside noise");
    assert!(window.shows("+1.00000") && !window.shows("Octave 9"));
    window.click("grain");
    assert!(window.shows("Inside grain") && window.shows("Octave 9"));
}
