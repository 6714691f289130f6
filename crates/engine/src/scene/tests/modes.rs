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
fn a_land_that_is_too_tall_for_its_erosion_grid_gets_a_coarser_one() {
    for (width, height) in [(8, 4096), (1, 8192), (4096, 1)] {
        let tall = scene("", &format!("erosion.amount=1 canvas.width={width} canvas.height={height}"));
        assert_eq!(crate::testing::pixels(&tall).len(), width * height);
    }
    let warnings = scene("", "erosion.amount=1 canvas.width=8 canvas.height=4096").unused_settings();
    assert!(warnings[0].starts_with(&format!("erosion.grid is taken as {}:", (MAX_NODES - 1) / 512 + 1)));
}
