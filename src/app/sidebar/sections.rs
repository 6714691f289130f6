//! Draws the sidebar's collapsible sections. A control that would have no effect is left out.

use crate::app::widgets::fields::checkbox;
use noisefield_engine::{
    base::geometry::Size,
    model::{
        noise::{Algorithm, Shape},
        page::MAX_SIDE,
        planet::{Projection, SeaBy, Sky},
        stack::LayerId,
    },
    plan::Plan,
    scene::{Mode, keys},
    values::param::{BANDS, Key},
};

use super::{flow, terrain};
use crate::app::widgets::{
    fields::{drop_down, row},
    form::Form,
    segments,
};

/// The canvas shapes that the Shape menu offers, each with its name and its width divided by its height.
const CANVAS_SHAPES: [(&str, f64); 6] = [
    ("Screen, 16:9", 16.0 / 9.0),
    ("Square", 1.0),
    ("Paper, landscape", 297.0 / 210.0),
    ("Paper, portrait", 210.0 / 297.0),
    ("World map, 2:1", 2.0),
    ("Phone, 9:16", 9.0 / 16.0),
];

/// Draws the sections for the scene's mode.
///
/// `layer_id` is the layer whose noise is edited, `available_size` is the area for the picture, and `sea_level` comes
/// from the last frame.
pub fn show(form: &mut Form, layer_id: LayerId, available_size: Size, sea_level: Option<f64>) {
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
    form.section("Noise", |form| noise(form, layer_id));
    form.section("Shaping", |form| shaping(form, layer_id));
    form.section("Erosion", terrain::erosion);
    if form.scene.mode != Mode::Planet {
        form.section("View and time", view);
    }
    form.section("Canvas", |form| canvas(form, available_size));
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
    form.controls(&[keys::planet::LAND, keys::planet::PEAKS, keys::planet::SEA, keys::planet::DEPTHS]);
    bands(form, keys::planet::BANDS, form.scene.planet.bands, 7);
    form.controls(&[keys::planet::COASTLINE, keys::planet::ICE]);
}

fn canvas(form: &mut Form, available_size: Size) {
    let canvas = &form.scene.canvas;
    let shapes = [&CANVAS_SHAPES[..], &[("The window's", 1.0 / available_size.height_over_width())]].concat();
    let is_current = |width_over_height: f64| (canvas.height_over_width() * width_over_height - 1.0).abs() < 0.002;
    let current_name =
        shapes.iter().find(|(_, width_over_height)| is_current(*width_over_height)).map_or("Custom", |(name, _)| name);
    let names: Vec<&str> = shapes.iter().map(|(name, _)| *name).collect();
    if let Some(chosen) = row(form.ui, "Shape", |ui| drop_down(ui, "Shape", current_name, &names)).1 {
        let longest_side = canvas.width.max(canvas.height) as f64;
        let width_over_height = shapes[chosen].1;
        for (key, ratio) in [(keys::canvas::WIDTH, width_over_height), (keys::canvas::HEIGHT, 1.0 / width_over_height)]
        {
            form.set(key, ((longest_side * ratio.min(1.0)).round() as usize).clamp(1, MAX_SIDE));
        }
        form.set(keys::canvas::ASPECT, 0.0);
    }
    form.controls(&[keys::canvas::WIDTH, keys::canvas::HEIGHT]);
    let mut keeps_drawing = canvas.aspect != 0.0;
    let (label, switch) = row(form.ui, "Keep drawing", |ui| checkbox(ui, "Keep drawing", &mut keeps_drawing));
    label.on_hover_text("The drawing keeps its shape and its strokes when the width or the height changes.");
    if switch.changed() {
        form.set(keys::canvas::ASPECT, if keeps_drawing { canvas.width as f64 / canvas.height as f64 } else { 0.0 });
    }
    form.control_if(canvas.aspect != 0.0, keys::canvas::ASPECT);
    form.control_if(!canvas.fills_page(), keys::canvas::FIT);
    form.control_if(Plan::on_screen(form.scene).color.shows_values(), keys::canvas::SAMPLES);
}

/// Draws controls for the noise of a layer, under that layer's name.
///
/// Each entry of `controls` is a key of `[noise]` and whether it has an effect. Keys with no effect are left out.
fn noise_controls(form: &mut Form, layer_id: LayerId, controls: &[(&Key, bool)]) {
    if layer_id != LayerId::NOISE {
        form.ui.weak(format!("Of the layer {}", form.scene.name_of(layer_id)));
    }
    for (key, has_effect) in controls {
        form.control_if(*has_effect, &layer_id.noise_key(key));
    }
}

fn noise(form: &mut Form, layer_id: LayerId) {
    let noise = form.scene.noise_of(layer_id);
    let tiles_already = layer_id != LayerId::NOISE && form.scene.noise.tile;
    noise_controls(
        form,
        layer_id,
        &[
            (keys::noise::SEED, layer_id != LayerId::NOISE),
            (keys::noise::BASIS, true),
            (keys::noise::HASH, noise.basis.traits().takes_any_hash),
            (keys::noise::WORLEY, noise.basis.traits().algorithm == Algorithm::Worley),
            (keys::noise::FRACTAL, true),
            (keys::noise::WARP, true),
            (keys::noise::WARP_OCTAVES, noise.warp > 0.0),
            (keys::noise::ELONGATION, true),
            (keys::noise::TILE, form.scene.mode != Mode::Planet && !tiles_already),
            (keys::noise::STAGGER, true),
            (keys::noise::NORMALIZE, noise.octaves > 1.0),
        ],
    );
}

fn shaping(form: &mut Form, layer_id: LayerId) {
    let shape = form.scene.noise_of(layer_id).shape;
    noise_controls(
        form,
        layer_id,
        &[
            (keys::noise::SHAPE, true),
            (keys::noise::REPEATS, shape != Shape::None),
            (keys::noise::VEINS, shape == Shape::Marble),
            (keys::noise::EQUALIZE, true),
            (keys::noise::POWER, true),
        ],
    );
}

/// Draws the choice between smooth and banded colors, and the number of bands. Banded starts with `default_count`.
fn bands(form: &mut Form, key: &Key, count: usize, default_count: usize) {
    if let Some(chosen) = row(form.ui, "Colors", |ui| segments(ui, &["Smooth", "Banded"], Some(count.min(1)))).1 {
        form.set(key, chosen * default_count);
    }
    form.control_if(count > 0, key);
}

fn color(form: &mut Form) {
    form.control(keys::color::PALETTE);
    form.fitted_range(keys::color::RANGE);
    let palette = &form.scene.color.palette;
    let default_count = if palette.name().is_none() { palette.stops().len().clamp(2, BANDS.max as usize) } else { 8 };
    bands(form, keys::color::BANDS, form.scene.color.bands, default_count);
    let has_own_light = form.scene.mode == Mode::Terrain;
    form.control_if(!has_own_light, keys::color::RELIEF);
    if form.scene.color.relief > 0.0 && !has_own_light {
        form.controls(&[keys::color::LIGHT, keys::color::WATER]);
    }
    form.control(keys::color::CONTOURS);
    if form.scene.color.contours > 0 {
        form.controls(&[keys::color::CONTOUR_WIDTH, keys::color::CONTOUR_COLOR]);
    }
    form.control(keys::color::DITHER);
}

fn backdrop(form: &mut Form) {
    form.control(keys::export::TRANSPARENT);
    if !form.scene.export.transparent {
        form.controls(&[keys::flow::PAPER, keys::flow::BACKDROP]);
        if form.scene.flow.backdrop > 0.0 {
            color(form);
        }
    }
}

fn planet(form: &mut Form) {
    form.controls(&[keys::planet::PROJECTION, keys::planet::FACING]);
    form.control_if(form.scene.planet.projection == Projection::Globe, keys::planet::ZOOM);
    form.control(keys::planet::GRATICULE);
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

fn view(form: &mut Form) {
    form.controls(&[keys::view::CENTER, keys::view::TIME]);
    // In the other modes, the rate is one of the main sliders.
    let needs_rate = form.scene.mode == Mode::Flow && !form.scene.is_lines() || form.scene.mode == Mode::Terrain;
    form.control_if(needs_rate, keys::view::RATE);
    if form.scene.moves() && !form.scene.is_drawing() {
        form.loop_in_seconds();
    }
}
