//! Tests of the Terrain mode in the window.

use super::*;

#[test]
fn a_terrain_is_eroded_and_exported_as_a_set_of_maps() {
    let mut window = Window::showing("", "terrain.square=true erosion.grid=129 noise.octaves=3");
    window.click("Terrain");
    window.drag_slider("Erosion", 0.5);
    assert!(window.scene().erosion.amount > 0.0);
    window.click("Export…");
    window.click("Game engine");
    assert!(window.shows("Unreal: Scale") && !window.shows("Unity: Terrain Width"));
    window.click("RAW");
    assert!(window.shows("Unity: Terrain Width 4000, Length 4000, Height 1600"));
    window.click("Write the file");
    window.wait_to_show("Saved 4 files");
    assert_eq!(image::image_dimensions(window.path("noisefield-001-splat.png")).unwrap(), (1025, 1025));
}

#[test]
fn the_preview_can_be_turned_off_for_good() {
    let mut window = Window::showing("", "mode=terrain noise.octaves=1");
    window.click("View");
    window.click("Quick preview");
    assert!(window.harness.state().store.state.is_preview_off);
    let window = window.reopened();
    assert!(crate::app::canvas::graphics_card::GraphicsCard::of(&window.harness.ctx).is_turned_off());
}

#[test]
fn only_a_scenes_first_erosion_gets_winding_rivers() {
    use noisefield_engine::scene::keys;

    use crate::app::document::{Document, origin::Origin};

    for (preset, routing) in [("terrain", "\"winding\""), ("alps", "\"steepest\"")] {
        let mut document = Document::new(scene(preset, ""), Origin::untitled(), false);
        for amount in [0.2, 0.0, 0.3] {
            document.set(keys::erosion::AMOUNT, amount.into()).unwrap();
        }
        assert_eq!(document.scene.get("erosion.routing").unwrap(), routing);
    }
}
