//! Says which controls each tab of the sidebar has. A control that would have no effect is left out.

use noisefield_engine::{
    base::geometry::Size,
    model::{
        noise::{Algorithm, Shape},
        page::MAX_SIDE,
        stack::LayerId,
    },
    plan::Plan,
    scene::{Mode, keys},
    values::param::{BANDS, Key},
};

use super::{PanelInput, flow, planet, terrain};
use crate::app::widgets::{
    fields::{checkbox, drop_down, row},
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

/// A tab of the scene's own controls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Tab {
    #[default]
    Look,
    Noise,
    Motion,
    View,
}

impl Tab {
    pub fn all_for(mode: Mode) -> &'static [Self] {
        match mode {
            // A planet's only motion is its spin, which is a main slider.
            Mode::Planet => &[Self::Look, Self::Noise, Self::View],
            Mode::Texture | Mode::Flow | Mode::Terrain => &[Self::Look, Self::Noise, Self::Motion, Self::View],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Look => "Look",
            Self::Noise => "Noise",
            Self::Motion => "Motion",
            Self::View => "View",
        }
    }

    pub fn controls(self, form: &mut Form, input: PanelInput) {
        match (self, form.scene.mode) {
            (Self::Look, Mode::Texture) => color(form),
            (Self::Look, Mode::Flow) => flow::look(form),
            (Self::Look, Mode::Planet) => planet::look(form, input.sea_level),
            (Self::Look, Mode::Terrain) => terrain::look(form),
            (Self::Noise, _) => {
                let layer_id = input.selection.noise_layer_id(form.scene);
                noise(form, layer_id);
                form.heading("Shaping");
                shaping(form, layer_id);
                terrain::erosion(form);
            }
            (Self::Motion, mode) => {
                if mode == Mode::Flow {
                    flow::motion(form);
                    form.heading("Time");
                }
                time(form);
            }
            (Self::View, mode) => {
                match mode {
                    Mode::Planet => planet::view(form),
                    Mode::Terrain => terrain::camera(form),
                    Mode::Texture | Mode::Flow => _ = form.control(keys::view::CENTER),
                }
                form.heading("Canvas");
                canvas(form, input.available_size);
            }
        }
        form.control_if(self == Self::Look, keys::color::SPACE);
    }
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
    let help = "The drawing keeps its shape and its strokes when the canvas's width or height changes.";
    form.explain(keys::canvas::ASPECT, label, help);
    if switch.changed() {
        form.set(keys::canvas::ASPECT, if keeps_drawing { canvas.width as f64 / canvas.height as f64 } else { 0.0 });
    }
    form.control_if(canvas.aspect != 0.0, keys::canvas::ASPECT);
    form.control_if(!canvas.fills_page(), keys::canvas::FIT);
    form.control_if(Plan::on_screen(form.scene).color.shows_values(), keys::canvas::SAMPLES);
}

/// Draws controls for the noise of a layer.
///
/// Each entry of `controls` is a key of `[noise]` and whether it has an effect. Keys with no effect are left out.
fn noise_controls(form: &mut Form, layer_id: LayerId, controls: &[(&Key, bool)]) {
    for (key, has_effect) in controls {
        form.control_if(*has_effect, &layer_id.noise_key(key));
    }
}

fn noise(form: &mut Form, layer_id: LayerId) {
    let noise = form.scene.noise_of(layer_id);
    noise_controls(
        form,
        layer_id,
        &[
            (keys::noise::BASIS, true),
            (keys::noise::HASH, noise.basis.traits().takes_any_hash),
            (keys::noise::WORLEY, noise.basis.traits().algorithm == Algorithm::Worley),
            (keys::noise::FRACTAL, true),
            (keys::noise::WARP, true),
            (keys::noise::WARP_OCTAVES, noise.warp > 0.0),
            (keys::noise::ELONGATION, true),
            (keys::noise::STAGGER, true),
            (keys::noise::NORMALIZE, noise.octaves > 1.0),
        ],
    );
    let is_flat = form.scene.mode != Mode::Planet;
    form.control_if(is_flat, keys::noise::TILE);
    if layer_id != LayerId::NOISE {
        if is_flat && !form.scene.noise.tile {
            form.control_labeled(&layer_id.noise_key(keys::noise::TILE), "Tile this layer");
        }
        form.control_labeled(&layer_id.noise_key(keys::noise::SEED), "Layer's seed");
    }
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
pub fn bands(form: &mut Form, key: &Key, count: usize, default_count: usize) {
    if let Some(chosen) = row(form.ui, "Colors", |ui| segments(ui, &["Smooth", "Banded"], Some(count.min(1)))).1 {
        form.set(key, chosen * default_count);
    }
    form.control_if(count > 0, key);
}

/// Draws the controls that turn values into the colors of a texture, apart from its palette.
pub fn color(form: &mut Form) {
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

fn time(form: &mut Form) {
    form.control(keys::view::TIME);
    // In the other modes, the rate is one of the main sliders.
    let needs_rate = form.scene.mode == Mode::Flow && !form.scene.is_lines() || form.scene.mode == Mode::Terrain;
    form.control_if(needs_rate, keys::view::RATE);
    if form.scene.moves() && !form.scene.is_drawing() {
        form.loop_in_seconds();
    }
}
