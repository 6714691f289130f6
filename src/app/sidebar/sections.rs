//! The folded sections. A control that would do nothing is left out.

use super::{flow, terrain};
use crate::{
    app::widgets::{
        fields::{drop_down, row},
        form::Form,
        segments,
    },
    geometry::Size,
    noise::{Basis, Shape},
    param::BANDS,
    plan::Plan,
    planet::{Projection, SeaBy, Sky},
    scene::Mode,
    view::MAX_SIDE,
};

/// Names, and widths over heights.
const SHAPES: [(&str, f64); 6] = [
    ("Screen, 16:9", 16.0 / 9.0),
    ("Square", 1.0),
    ("Paper, landscape", 297.0 / 210.0),
    ("Paper, portrait", 210.0 / 297.0),
    ("World map, 2:1", 2.0),
    ("Phone, 9:16", 9.0 / 16.0),
];

/// `place` is that of the selected noise, `room` the picture's, and `sea_level` that of its last frame.
pub fn show(form: &mut Form, place: usize, room: Size, sea_level: Option<f64>) {
    match form.scene.mode {
        Mode::Texture => form.section("Color", color),
        Mode::Terrain => {
            form.section("Color", color);
            terrain::sections(form);
        }
        Mode::Flow => {
            flow::sections(form);
            form.section("Backdrop", backdrop);
        }
        Mode::Planet => {
            form.section("Planet", planet);
            form.section("Land and sea", |form| land_and_sea(form, sea_level));
            form.section("Light and sky", light_and_sky);
        }
    }
    form.section("Noise", |form| noise(form, place));
    form.section("Shaping", |form| shaping(form, place));
    form.section("Erosion", terrain::erosion);
    if form.scene.mode != Mode::Planet {
        form.section("View and time", view);
    }
    form.section("Canvas", |form| canvas(form, room));
}

fn land_and_sea(form: &mut Form, sea_level: Option<f64>) {
    let is_share = form.scene.planet.sea_by == SeaBy::Share;
    // Going over to a height keeps the coast where it is.
    if form.control("planet.sea_by")
        && is_share
        && let Some(level) = sea_level
    {
        form.set("planet.sea_level", level);
    }
    form.control(if is_share { "planet.ocean" } else { "planet.sea_level" });
    form.controls(&["planet.land", "planet.peaks", "planet.sea", "planet.depths"]);
    bands(form, "planet.bands", form.scene.planet.bands, 7);
    form.controls(&["planet.coastline", "planet.ice"]);
}

fn canvas(form: &mut Form, room: Size) {
    let canvas = &form.scene.canvas;
    let shapes = [&SHAPES[..], &[("The window's", 1.0 / room.tallness())]].concat();
    let is_current = |wideness: f64| (canvas.width as f64 / canvas.height as f64 / wideness - 1.0).abs() < 0.002;
    let shown = shapes.iter().find(|(_, wideness)| is_current(*wideness)).map_or("Custom", |(name, _)| name);
    let names: Vec<&str> = shapes.iter().map(|(name, _)| *name).collect();
    if let Some(chosen) = row(form.ui, "Shape", |ui| drop_down(ui, "Shape", shown, &names)).1 {
        let longest = canvas.width.max(canvas.height) as f64;
        let wideness = shapes[chosen].1;
        for (key, ratio) in [("canvas.width", wideness), ("canvas.height", 1.0 / wideness)] {
            form.set(key, ((longest * ratio.min(1.0)).round() as usize).clamp(1, MAX_SIDE));
        }
    }
    form.controls(&["canvas.width", "canvas.height"]);
    form.control_if(Plan::on_screen(form.scene).color.shows_values(), "canvas.samples");
}

/// Shows those of a noise's keys that matter, and says whose they are.
fn noise_controls(form: &mut Form, place: usize, controls: &[(&str, bool)]) {
    if place > 0 {
        form.ui.weak(format!("Of the layer {}", form.scene.name_of(place)));
    }
    let (_, keys) = form.scene.noise_at(place);
    for (name, matters) in controls {
        form.control_if(*matters, &format!("{keys}.{name}"));
    }
}

fn noise(form: &mut Form, place: usize) {
    let (noise, _) = form.scene.noise_at(place);
    let tiles_already = place > 0 && form.scene.noise.tile;
    noise_controls(
        form,
        place,
        &[
            ("seed", place > 0),
            ("basis", true),
            ("hash", noise.basis.takes_any_hash()),
            ("worley", noise.basis == Basis::Worley),
            ("fractal", true),
            ("warp", true),
            ("warp_octaves", noise.warp > 0.0),
            ("elongation", true),
            ("tile", form.scene.mode != Mode::Planet && !tiles_already),
            ("stagger", true),
            ("normalize", noise.octaves > 1.0),
        ],
    );
}

fn shaping(form: &mut Form, place: usize) {
    let shape = form.scene.noise_at(place).0.shape;
    noise_controls(
        form,
        place,
        &[
            ("shape", true),
            ("repeats", shape != Shape::None),
            ("veins", shape == Shape::Marble),
            ("equalize", true),
            ("power", true),
        ],
    );
}

fn bands(form: &mut Form, key: &str, count: usize, usual: usize) {
    if let Some(chosen) = row(form.ui, "Colors", |ui| segments(ui, &["Smooth", "Banded"], Some(count.min(1)))).1 {
        form.set(key, chosen * usual);
    }
    form.control_if(count > 0, key);
}

fn color(form: &mut Form) {
    form.control("color.palette");
    form.fitted_range("color.range");
    let palette = &form.scene.color.palette;
    let usual = if palette.name().is_none() { palette.stops().len().clamp(2, BANDS.max as usize) } else { 8 };
    bands(form, "color.bands", form.scene.color.bands, usual);
    let has_own_light = form.scene.mode == Mode::Terrain;
    form.control_if(!has_own_light, "color.relief");
    if form.scene.color.relief > 0.0 && !has_own_light {
        form.controls(&["color.light", "color.water"]);
    }
    form.control("color.contours");
    if form.scene.color.contours > 0 {
        form.controls(&["color.contour_width", "color.contour_color"]);
    }
    form.control("color.dither");
}

fn backdrop(form: &mut Form) {
    form.control("export.transparent");
    if !form.scene.export.transparent {
        form.controls(&["flow.paper", "flow.backdrop"]);
        if form.scene.flow.backdrop > 0.0 {
            color(form);
        }
    }
}

fn planet(form: &mut Form) {
    form.controls(&["planet.projection", "planet.facing"]);
    form.control_if(form.scene.planet.projection == Projection::Globe, "planet.zoom");
    form.control("planet.graticule");
}

fn light_and_sky(form: &mut Form) {
    form.control("planet.relief");
    if form.scene.planet.projection == Projection::Globe {
        form.controls(&["planet.night", "planet.atmosphere"]);
        form.control_if(form.scene.planet.atmosphere > 0.0, "planet.air_color");
    }
    if !form.scene.planet.projection.fills_picture() {
        form.control("planet.sky");
        form.control_if(form.scene.planet.sky != Sky::Clear, "planet.sky_color");
    }
}

fn view(form: &mut Form) {
    form.controls(&["view.center", "view.time"]);
    // Elsewhere it is a main slider.
    form.control_if(
        form.scene.mode == Mode::Flow && !form.scene.is_lines() || form.scene.mode == Mode::Terrain,
        "view.rate",
    );
    if form.scene.moves() && !form.scene.is_drawing() {
        form.loop_in_seconds();
    }
}
