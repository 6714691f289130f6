//! Draws the sidebar's sections for a terrain, and the Erosion section that every mode has.

use noisefield_engine::scene::{Mode, keys};

use crate::app::{
    actions::action::Action,
    canvas::graphics_card::GraphicsCard,
    widgets::{
        fields::{checkbox, row},
        form::Form,
    },
};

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
        preview_switch(form);
    });
}

/// Draws the switch for the graphics card's preview, or says why there is no preview.
fn preview_switch(form: &mut Form) {
    const NAME: &str = "Quick preview";
    const HINT: &str = "The graphics card draws the land while it moves. Turn this off if it draws it wrongly.";
    let card = GraphicsCard::of(form.ui.ctx());
    if let Some(failure) = card.failure() {
        form.ui.weak(format!("The land is coarse in motion, because the graphics card can't preview it: {failure}."));
        return;
    }
    let mut is_on = !card.is_turned_off();
    let (label, switch) = row(form.ui, NAME, |ui| checkbox(ui, NAME, &mut is_on));
    label.on_hover_text(HINT);
    if switch.on_hover_text(HINT).changed() {
        form.actions.push(Action::UsePreview(is_on));
    }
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
