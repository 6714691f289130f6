//! Tests of editing the stack of layers in the window.

use std::fs;

use egui::{Color32, ColorImage, Event, vec2};
use noisefield_engine::{
    model::stack::{Kind, LayerId},
    sampling::Sampler,
    testing::{assert_close, difference, pixels, with},
};

use super::*;
use crate::app::{
    actions::layer_edit::{Recipe, Selected},
    layers::recipes,
};

const TWO_LAYERS: &str = "layers.disc.kind=ellipse layers.grain.kind=noise layers.grain.mask=disc export.map=disc";

/// Opens a window on the scene that `settings` describes, and selects the layer `name` in the Layers panel.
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
        for recipes::Offer { recipe, name, .. } in recipes::for_menu(&before).concat() {
            let mut after = before.clone();
            let layer_id = recipes::add(&mut after, recipe).unwrap();
            // The pen waits for its points.
            let layer = after.layer_mut(layer_id).unwrap();
            if let Some(mut curve) = crate::app::layers::pen::curve_of(layer) {
                curve.points = vec![glam::dvec2(300.0, 150.0), glam::dvec2(700.0, 300.0)];
                layer.path = curve.outline().unwrap();
            }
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
    assert!(window.shows("coast has to stay beneath it"));
    window.click("Duplicate the layer");
    window.click("Move the layer up");
    assert_eq!(layer_names(&window), ["coast", "grain", "coast-2"]);
    window.click("Layer coast");
    window.click("Delete the layer");
    assert!(window.shows("Deleted coast, so grain has no mask now, and exports show the colors again."));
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

    window.type_into("Point's output", "0,25");
    window.press(Modifiers::NONE, Key::Enter);
    window.click("Add a point");
    window.click("Delete the point");
    let points = window.scene().layers[0].curve.points().to_vec();
    assert!(points.len() == 3 && points[1][0] == 0.75 && (0.25..1.0).contains(&points[1][1]), "{points:?}");
}

#[test]
fn a_text_keeps_the_font_that_was_chosen_for_it() {
    let font = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/fonts/Inter-Regular.otf");
    let mut window = window_with_selected_layer("layers.title.kind=text layers.title.text=Hi", "title");
    window.click("Font");
    window.click("From a file…");
    window.type_into("Path", font);
    window.click("Open");
    window.type_into("Text", "Hello");
    let mut expected = scene("", "layers.title.kind=text layers.title.text=Hello");
    assert_ne!(window.scene(), expected);
    expected.set_font("title", font).unwrap();
    assert_eq!((window.scene(), expected.layers[0].font.as_str()), (expected.clone(), "Inter"));
}

#[test]
fn a_text_remembers_the_name_of_a_font_that_is_not_installed() {
    let mut window =
        window_with_selected_layer("layers.title.kind=text layers.title.text=Hi layers.title.font=Rare", "title");
    window.wait_to_show("not installed here");
    window.type_into("Text", "Hello");
    window.wait_to_show("so this is ours");
    assert_eq!(window.scene().layers[0].font, "Rare");
}

#[test]
fn heights_that_are_opened_in_terrain_become_its_land() {
    let mut window = Window::showing("alps", "erosion.grid=33");
    let header = format!("{:<117}\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }");
    let heights = [200.0f32, 350.0, 500.0, 800.0].map(f32::to_le_bytes).concat();
    fs::write(window.path("dem.npy"), [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &heights].concat()).unwrap();
    window.drop_file("dem.npy");
    window.wait_to_show("as its land");
    let mut scene = window.scene();
    assert!(scene.terrain.height == 600.0 && !scene.terrain.water && scene.layers.last().unwrap().name != "dem");
    scene.canvas.reshape(noisefield_engine::base::geometry::Size::new(2, 2));
    for (value, expected) in
        noisefield_engine::sampling::values_of(&scene).unwrap().into_iter().zip([-1.0, -0.5, 0.0, 1.0])
    {
        assert_close(value, expected, 1e-4);
    }
}

#[test]
fn one_click_fits_a_height_map_that_uses_little_of_its_range() {
    let mut window = Window::showing("", "mode=terrain");
    image::ImageBuffer::from_fn(3, 3, |x, _| image::Luma([200 + 300 * x as u16])).save(window.path("dem.png")).unwrap();
    window.drop_file("dem.png");
    window.wait_to_show("spans only 1%");
    window.click("Fit the levels");
    let expected = [[200.0 / 32_767.5 - 1.0, -1.0], [800.0 / 32_767.5 - 1.0, 1.0]];
    assert_eq!(window.scene().layers[0].curve.points(), expected);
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
    // The first click selects the disc, and the second one explains it.
    for _ in 0..2 {
        window.click_at(window.harness.get_by_label("The picture").rect().lerp_inside([0.55, 0.55]));
    }
    window.wait_to_show("Inside disc");
    window.click("noise");
    window.wait_to_show("Inside noise");
    assert!(window.shows("+1.00000") && !window.shows("Octave 9"));
    window.click("grain");
    assert!(window.shows("Inside grain") && window.shows("Octave 9"));
}

#[test]
fn a_click_selects_a_title_or_a_force_and_leaves_the_picture_where_it_is() {
    let mut window = Window::showing("poster", "forces.0.at=[0.5,0.8]");
    let picture = window.harness.get_by_label("The picture").rect();
    let click = |window: &mut Window, uv: [f32; 2]| {
        window.click_at(picture.lerp_inside(uv));
        window.harness.state().document.selection().item
    };
    assert_eq!(click(&mut window, [0.3, 0.42]), Selected::Layer(LayerId::of_item(0)));
    assert!(window.shows("Move the layer") && window.shows("Font") && !window.shows("Pixel "));
    assert_eq!(click(&mut window, [0.5, 0.1]), Selected::Nothing);
    assert_eq!(click(&mut window, [0.5, 0.8]), Selected::Force(0));
    assert!(window.shows("Strength") && window.harness.get_by_label("The picture").rect() == picture);
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(click(&mut window, [0.5, 0.1]), Selected::Nothing);
    assert!(window.shows("Pixel "));
}

#[test]
fn the_add_menu_starts_with_what_suits_the_view() {
    for (preset, first) in [("poster", "Title"), ("marble", "Title"), ("island", "Mountains"), ("alps", "Mountains")] {
        assert_eq!(recipes::for_menu(&scene(preset, ""))[0][0].name, first);
    }
}

#[test]
fn a_box_leaves_the_land_around_it_alone() {
    let before = scene("island", "");
    let mut after = before.clone();
    recipes::add(&mut after, Recipe::Plain(Kind::Box)).unwrap();
    let height = |scene: &Scene, x: f64| Sampler::new(scene).unwrap().at(x, 0.0, 0.0);
    assert_close(height(&after, 1.5), height(&before, 1.5), 1e-9);
    assert!(height(&after, 0.0) > height(&before, 0.0) + 0.1);
}

#[test]
fn snow_covers_a_good_part_of_the_land() {
    for preset in ["terrain", "mesas", "desert"] {
        let before = scene(preset, "canvas.width=96 canvas.height=54 erosion.grid=129");
        let mut after = before.clone();
        recipes::add(&mut after, Recipe::Snow).unwrap();
        let [before, after] = [before, after].map(|scene| pixels(&scene));
        let whitened = before.iter().zip(&after).filter(|(old, new)| new[2] > old[2].saturating_add(20)).count();
        assert!((150..2200).contains(&whitened), "{preset}: {whitened}");
    }
}

#[test]
fn a_second_title_lies_beside_the_first_and_is_avoided_too() {
    let mut window = Window::showing("poster", "");
    for label in ["Layers", "Add", "Title"] {
        window.click(label);
    }
    let scene = window.scene();
    assert_eq!(scene.flow.avoid, "title, title-2");
    let [first, second] = ["title", "title-2"].map(|name| Sampler::of_layer(&scene, name).unwrap());
    let points = (0..3600).map(|index| {
        scene.viewport().plane_from_uv([index % 60, index / 60].map(|step| f64::from(step) / 60.0).into())
    });
    let inked: Vec<_> =
        points.map(|point| [&first, &second].map(|title| title.at(point.x, point.y, 0.0) > 0.0)).collect();
    assert!(inked.contains(&[false, true]) && !inked.contains(&[true, true]));
    window.click("Layer title");
    window.click("Delete the layer");
    assert_eq!(window.scene().flow.avoid, "title-2");
}

#[test]
fn undo_takes_back_a_typed_word() {
    let mut window = window_with_selected_layer("layers.title.kind=text layers.title.text=Hi", "title");
    window.type_into("Text", "D");
    for letter in ["e", "a", "r", " ", "y", "o", "u"] {
        window.harness.event(Event::Text(letter.into()));
        window.settle();
    }
    assert_eq!(window.scene().layers[0].text, "Dear you");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.scene().layers[0].text, "Dear");
    window.click("Undo");
    assert_eq!(window.scene().layers[0].text, "Hi");
}

#[test]
fn with_ten_layers_the_controls_of_one_are_in_sight() {
    let mut window = Window::showing("engraving", "");
    window.click("Layers");
    window.click("Layer sun");
    for label in ["Layer sun", "Middle x", "Soft edge value"] {
        assert!((40.0..590.0).contains(&window.harness.get_by_label(label).rect().center().y), "{label}");
    }
}

#[test]
fn an_island_has_sea_along_every_edge() {
    for seed in 1..=6 {
        let mut scene = scene("terrain", &format!("noise.seed={seed}"));
        recipes::add(&mut scene, Recipe::Island).unwrap();
        let land = Sampler::of_layer(&scene, "land").unwrap();
        let along = (0..=50).map(|step| f64::from(step) / 50.0);
        let edges = along.flat_map(|t| [[t, 0.0], [t, 1.0], [0.0, t], [1.0, t]]);
        let mut points = edges.map(|uv| scene.viewport().plane_from_uv(uv.into()));
        assert!(points.all(|point| land.at(point.x, point.y, land.z()) < 0.0), "{seed}");
    }
}

#[test]
fn on_a_phone_a_click_on_a_title_brings_its_text_into_sight() {
    let mut window = Window::showing("poster", "");
    window.resize(390.0, 700.0);
    window.click_at(window.harness.get_by_label("The picture").rect().lerp_inside([0.3, 0.42]));
    let text = window.harness.get_by_role_and_label(Role::MultilineTextInput, "Text").rect();
    assert!(text.bottom() < window.harness.get_by_label("Step").rect().top() && !window.shows("Move Wind 1"));
}

#[test]
fn a_name_that_is_being_typed_reaches_its_layer_before_a_quick_click_deletes_that() {
    let mut window = window_with_selected_layer(TWO_LAYERS, "grain");
    window.type_into("Name", "sand");
    let pos = window.harness.get_by_label("Delete the layer").rect().center();
    let button = |pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.harness.hover_at(pos);
    window.harness.step();
    window.harness.input_mut().events = vec![button(true), button(false)];
    window.settle();
    assert_eq!(layer_names(&window), ["disc"]);
}
