//! Draws the sidebar's sections for a terrain, and the Erosion section that every mode has.

use noisefield_engine::scene::{Mode, keys};

use crate::app::widgets::form::Form;

pub fn sections(form: &mut Form) {
    form.section("Land and sea", |form| {
        form.controls(&[
            keys::terrain::WIDTH,
            keys::terrain::HEIGHT,
            keys::terrain::SQUARE,
            keys::terrain::WATER,
            keys::terrain::SEA_LEVEL,
        ]);
        if form.scene.terrain.water {
            form.controls(&[keys::terrain::WATER_COLOR, keys::terrain::CLARITY]);
        }
    });
    form.section("Light and sky", |form| {
        form.controls(&[
            keys::terrain::SUN_FROM,
            keys::terrain::SUN_HEIGHT,
            keys::terrain::HAZE,
            keys::terrain::HAZE_COLOR,
            keys::terrain::SKY_COLOR,
        ]);
    });
    form.section("Camera", |form| {
        form.controls(&[
            keys::terrain::HEADING,
            keys::terrain::ELEVATION,
            keys::terrain::DISTANCE,
            keys::terrain::LOOK_AT,
            keys::terrain::LOOK_UP,
        ]);
        form.controls(&[keys::terrain::LENS, keys::terrain::WIREFRAME]);
    });
}

/// Draws the erosion controls.
///
/// A terrain leaves out the amount, which is one of its main sliders, and the land's size, which is in another section.
pub fn erosion(form: &mut Form) {
    let is_terrain = form.scene.mode == Mode::Terrain;
    form.control_if(!is_terrain, keys::erosion::AMOUNT);
    if form.scene.erosion.amount > 0.0 {
        form.controls(&[keys::erosion::TALUS, keys::erosion::SEDIMENT]);
    } else if is_terrain {
        form.ui.weak("Raise Erosion, among the main sliders.");
    }
    if form.scene.uses_land() {
        form.control(keys::erosion::GRID);
        form.control_if(!is_terrain, keys::terrain::HEIGHT);
        form.control_if(!is_terrain, keys::terrain::WIDTH);
    }
}
