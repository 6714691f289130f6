//! Draws the controls that only a terrain has, and those of erosion, which every mode has.

use noisefield_engine::{
    model::land::Routing,
    scene::{Mode, keys},
};

use super::tabs::color;
use crate::app::{
    actions::action::Action,
    canvas::graphics_card::GraphicsCard,
    widgets::{
        fields::{checkbox, row},
        form::Form,
    },
};

/// Draws the Look tab.
pub fn look(form: &mut Form) {
    use keys::terrain;
    form.controls(&[terrain::HEIGHT, terrain::WIDTH, terrain::SQUARE, terrain::WATER, terrain::SEA_LEVEL]);
    if form.scene.terrain.water || form.scene.erosion.lakes > 0.0 {
        form.controls(&[terrain::WATER_COLOR, terrain::CLARITY]);
    }
    form.heading("Light and sky");
    form.controls(&[terrain::SUN_FROM, terrain::SUN_HEIGHT, terrain::HAZE, terrain::HAZE_COLOR, terrain::SKY_COLOR]);
    form.heading("Colors of the land");
    color(form);
}

pub fn camera(form: &mut Form) {
    use keys::terrain;
    form.control(terrain::OVERHEAD);
    if !form.scene.terrain.overhead {
        form.controls(&[terrain::HEADING, terrain::ELEVATION, terrain::DISTANCE, terrain::LOOK_AT, terrain::LOOK_UP]);
        form.control(terrain::LENS);
    }
    form.controls(&[terrain::WIREFRAME, keys::view::CENTER]);
    preview_switch(form);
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
/// A terrain leaves out the amount, which is one of its main sliders, and the land's size, which is in its Look tab.
pub fn erosion(form: &mut Form) {
    let is_terrain = form.scene.mode == Mode::Terrain;
    if !is_terrain || form.scene.uses_land() {
        form.heading("Land");
    }
    form.control_if(!is_terrain, keys::erosion::AMOUNT);
    if form.scene.erosion.amount > 0.0 {
        form.controls(&[keys::erosion::ROUTING, keys::erosion::TALUS, keys::erosion::SEDIMENT]);
        form.control_if(form.scene.erosion.routing == Routing::Winding, keys::erosion::LAKES);
        form.name_list(keys::erosion::MASK, &form.scene.names_for_erosion(keys::erosion::MASK));
    }
    if !form.scene.layers.is_empty() && (is_terrain || form.scene.uses_land()) {
        form.name_list(keys::erosion::BEFORE, &form.scene.names_for_erosion(keys::erosion::BEFORE));
    }
    if form.scene.uses_land() {
        form.control(keys::erosion::GRID);
        form.control_if(!is_terrain, keys::terrain::HEIGHT);
        form.control_if(!is_terrain, keys::terrain::WIDTH);
    }
}
