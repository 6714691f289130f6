//! Draws the controls that only a planet has. A control that would have no effect is left out.

use noisefield_engine::{
    model::planet::{Projection, SeaBy, Sky},
    scene::keys,
};

use super::tabs::bands;
use crate::app::widgets::form::Form;

/// Draws the Look tab. `sea_level` comes from the last frame.
pub fn look(form: &mut Form, sea_level: Option<f64>) {
    form.control(keys::planet::PROJECTION);
    form.heading("Land and sea");
    land_and_sea(form, sea_level);
    form.heading("Light and sky");
    light_and_sky(form);
}

pub fn view(form: &mut Form) {
    form.control(keys::planet::FACING);
    form.control_if(form.scene.planet.projection == Projection::Globe, keys::planet::ZOOM);
    form.control(keys::planet::GRATICULE);
}

fn land_and_sea(form: &mut Form, sea_level: Option<f64>) {
    let is_share = form.scene.planet.sea_by == SeaBy::Share;
    let has_changed_method = form.control(keys::planet::SEA_BY);
    // On a switch from a share of the surface to a height, the height gets the current level, so the coast stays put.
    if has_changed_method
        && is_share
        && let Some(level) = sea_level
    {
        form.set(keys::planet::SEA_LEVEL, level);
    }
    form.control(if is_share { keys::planet::OCEAN } else { keys::planet::SEA_LEVEL });
    form.controls(&[keys::planet::PEAKS, keys::planet::SEA, keys::planet::DEPTHS]);
    bands(form, keys::planet::BANDS, form.scene.planet.bands, 7);
    form.controls(&[keys::planet::COASTLINE, keys::planet::ICE]);
}

fn light_and_sky(form: &mut Form) {
    form.control(keys::planet::RELIEF);
    if form.scene.planet.projection == Projection::Globe {
        form.controls(&[keys::planet::NIGHT, keys::planet::ATMOSPHERE]);
        form.control_if(form.scene.planet.atmosphere > 0.0, keys::planet::AIR_COLOR);
    }
    if !form.scene.planet.projection.fills_picture() {
        form.control(keys::planet::SKY);
        form.control_if(form.scene.planet.sky != Sky::Clear, keys::planet::SKY_COLOR);
    }
}
