//! The sections for land: a terrain's own, and erosion in any view.

use crate::{app::widgets::form::Form, scene::Mode};

pub fn sections(form: &mut Form) {
    form.section("Land and sea", |form| {
        form.controls(&["terrain.width", "terrain.height", "terrain.square", "terrain.water", "terrain.sea_level"]);
        if form.scene.terrain.water {
            form.controls(&["terrain.water_color", "terrain.clarity"]);
        }
    });
    form.section("Light and sky", |form| {
        form.controls(&[
            "terrain.sun_from",
            "terrain.sun_height",
            "terrain.haze",
            "terrain.haze_color",
            "terrain.sky_color",
        ]);
    });
    form.section("Camera", |form| {
        form.controls(&[
            "terrain.heading",
            "terrain.elevation",
            "terrain.distance",
            "terrain.look_at",
            "terrain.look_up",
        ]);
        form.controls(&["terrain.lens", "terrain.wireframe"]);
    });
}

/// A terrain has its amount among the main sliders, and its size in a section of its own.
pub fn erosion(form: &mut Form) {
    let is_terrain = form.scene.mode == Mode::Terrain;
    form.control_if(!is_terrain, "erosion.amount");
    if form.scene.erosion.amount > 0.0 {
        form.controls(&["erosion.talus", "erosion.sediment"]);
    } else if is_terrain {
        form.ui.weak("Raise Erosion, among the main sliders.");
    }
    if form.scene.uses_land() {
        form.control("erosion.grid");
        form.control_if(!is_terrain, "terrain.height");
        form.control_if(!is_terrain, "terrain.width");
    }
}
