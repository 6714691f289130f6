//! Tests of the settings that conflict with a scene's mode.

use crate::{
    model::{land::MAX_NODES, noise::Basis},
    scene::ModeConflict,
    testing::{scene, with},
};

#[test]
fn a_flat_noise_conflicts_with_a_planet() {
    let flat = *Basis::ALL.iter().find(|basis| basis.traits().is_flat).unwrap();
    for key in ["noise.basis", "layers.a.noise.basis"] {
        let texture = with(scene("", "layers.a.kind=noise"), key, flat.name());
        assert_eq!(texture.mode_conflict(), None);
        assert_eq!(with(texture, "mode", "planet").mode_conflict(), Some(ModeConflict::FlatNoiseOnPlanet(flat)));
    }
    assert_eq!(scene("", "mode=planet").mode_conflict(), None);
}

#[test]
fn a_very_tall_canvas_conflicts_with_a_flow() {
    let tallest = scene("", "mode=flow canvas.width=100 canvas.height=1600");
    assert_eq!(tallest.mode_conflict(), None);
    let too_tall = with(tallest, "canvas.height", 1601);
    assert_eq!(too_tall.mode_conflict(), Some(ModeConflict::TooTallForFlow));
    assert_eq!(with(too_tall, "mode", "texture").mode_conflict(), None);
}

#[test]
fn a_square_terrains_erosion_conflicts_with_a_tall_canvas_only_in_another_mode() {
    let terrain = scene(
        "",
        "mode=terrain terrain.square=true canvas.width=100 canvas.height=1500 erosion.amount=0.5 erosion.grid=513",
    );
    assert_eq!(terrain.mode_conflict(), None);

    let texture = with(terrain, "mode", "texture");
    let max_grid = (MAX_NODES - 1) / 15 + 1;
    assert_eq!(texture.mode_conflict(), Some(ModeConflict::ErosionGridTooFine { max_grid }));
    assert_eq!(with(texture.clone(), "erosion.grid", max_grid).mode_conflict(), None);
    assert_eq!(with(texture, "erosion.amount", 0).mode_conflict(), None);
}
