//! The five main sliders, and the folded sections below them. A control that would do nothing is
//! left out.

use egui::{Frame, Margin, RichText, ScrollArea, Ui};

use super::{
    actions::Action,
    document::edit,
    widgets::{
        form::{Form, checkbox, drop_down, number, row},
        icons::Icon,
        segments,
    },
};
use crate::{
    flow::{FieldKind, InkBy, Style},
    geometry::Size,
    noise::{Basis, Shape},
    param::range,
    planet::{Projection, SeaBy, Sky},
    render::analysis::range_in_view,
    scene::{Mode, Scene},
    view::{MAX_SIDE, MAX_STEPS, STEPS_PER_SECOND},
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

pub struct Sidebar {
    /// Shows the main sliders alone.
    pub is_brief: bool,
    /// The room that the canvas has.
    pub stage: Size,
    /// How many octaves are coarser than a pixel.
    pub finest_shown: usize,
    pub sea_level: Option<f64>,
}

impl Sidebar {
    pub fn show(&self, ui: &mut Ui, scene: &mut Scene) -> Option<Action> {
        let margin = Margin { left: 14, right: 14, top: 10, bottom: 4 };
        let action =
            Frame::new().inner_margin(margin).show(ui, |ui| self.main_sliders(&mut Form::new(ui, scene))).inner;
        if self.is_brief {
            return action;
        }
        let sections = |ui: &mut Ui| {
            let mut form = Form::new(ui, scene);
            self.sections(&mut form);
            form.action
        };
        let scroll = ScrollArea::vertical().auto_shrink(false);
        action.or(scroll
            .show(ui, |ui| Frame::new().inner_margin(Margin { top: 0, ..margin }).show(ui, sections).inner)
            .inner)
    }

    fn main_sliders(&self, form: &mut Form) -> Option<Action> {
        let scene = form.scene.clone();
        let mut action = None;
        form.large_slider("noise.seed", None, |ui| {
            for (icon, wanted) in [(Icon::Die, Action::RollSeed), (Icon::Grid, Action::Seeds)] {
                let button = icon.button(ui, wanted.describe(ui.ctx()).0).on_hover_text(wanted.tooltip(ui.ctx()));
                action = action.or(button.clicked().then_some(wanted));
            }
        });
        form.large_slider("noise.octaves", None, |ui| {
            if self.finest_shown < scene.noise.octaves {
                let count = scene.noise.octaves - self.finest_shown;
                let note = ui.label(RichText::new(format!("{count} finer than a pixel")).small().weak());
                note.on_hover_text(
                    "Their cells are no wider than one pixel of the export, so they add grain or nothing at all.",
                );
            }
        });
        let needs_octaves =
            (scene.noise.octaves == 1).then_some("It compares one octave with the next, so it needs at least two.");
        form.large_slider("noise.persistence", needs_octaves, |_| {});
        form.large_slider("noise.lacunarity", needs_octaves, |_| {});
        let needs_particles = match scene.mode() {
            Mode::Flow if scene.flow.style == Style::Lines => Some("Lines don't move. Choose Trails, under Field."),
            Mode::Flow => None,
            _ => Some("It moves the particles of the Flow view."),
        };
        form.large_slider("flow.speed", needs_particles, |_| {});
        action
    }

    fn sections(&self, form: &mut Form) {
        match form.scene.mode() {
            Mode::Texture => form.section("Color", color),
            Mode::Flow => {
                form.section("Field", field);
                if form.scene.flow.style == Style::Trails {
                    form.section("Particles", particles);
                }
                form.section("Ink", ink);
                form.section("Backdrop", backdrop);
            }
            Mode::Planet => {
                form.section("Planet", planet);
                form.section("Land and sea", |form| self.land_and_sea(form));
                form.section("Light and sky", light_and_sky);
            }
        }
        form.section("Noise", noise);
        form.section("Shaping", shaping);
        if form.scene.mode() != Mode::Planet {
            form.section("View and time", view);
        }
        form.section("Canvas", |form| self.canvas(form));
    }

    fn land_and_sea(&self, form: &mut Form) {
        let was_share = form.scene.planet.sea_by == SeaBy::Share;
        form.control("planet.sea_by");
        let is_share = form.scene.planet.sea_by == SeaBy::Share;
        // Going over to a height keeps the coast where it is.
        if let Some(level) = self.sea_level.filter(|_| was_share && !is_share) {
            _ = edit(form.scene, "planet.sea_level", &level.into());
        }
        form.control(if is_share { "planet.ocean" } else { "planet.sea_level" });
        form.controls(&["planet.land", "planet.peaks", "planet.sea", "planet.depths"]);
        bands(form, "planet.bands", form.scene.planet.bands, 7);
        form.controls(&["planet.coastline", "planet.ice"]);
    }

    fn canvas(&self, form: &mut Form) {
        let canvas = &mut form.scene.canvas;
        let shapes = [&SHAPES[..], &[("The window's", 1.0 / self.stage.tallness())]].concat();
        let is_current = |wideness: f64| (canvas.width as f64 / canvas.height as f64 / wideness - 1.0).abs() < 0.002;
        let shown = shapes.iter().find(|(_, wideness)| is_current(*wideness)).map_or("Custom", |(name, _)| name);
        let names: Vec<&str> = shapes.iter().map(|(name, _)| *name).collect();
        if let Some(chosen) = row(form.ui, "Shape", |ui| drop_down(ui, "Shape", shown, &names)).1 {
            let longest = canvas.width.max(canvas.height) as f64;
            let wideness = shapes[chosen].1;
            [canvas.width, canvas.height] = [wideness, 1.0 / wideness]
                .map(|fraction| ((longest * fraction.min(1.0)).round() as usize).clamp(1, MAX_SIDE));
        }
        form.controls(&["canvas.width", "canvas.height"]);
    }
}

fn noise(form: &mut Form) {
    form.control("noise.basis");
    form.control_if(form.scene.noise.basis == Basis::Worley, "noise.worley");
    form.controls(&["noise.fractal", "noise.warp"]);
    form.control_if(form.scene.noise.warp > 0.0, "noise.warp_octaves");
    form.control("noise.elongation");
    form.control_if(form.scene.mode() != Mode::Planet, "noise.tile");
    form.control("noise.stagger");
    form.control_if(form.scene.noise.octaves > 1, "noise.normalize");
}

fn shaping(form: &mut Form) {
    form.control("noise.shape");
    form.control_if(form.scene.noise.shape != Shape::None, "noise.repeats");
    form.control_if(form.scene.noise.shape == Shape::Marble, "noise.veins");
    form.controls(&["noise.equalize", "noise.power"]);
}

/// A range of values, with a button that sets it once from what is in view.
pub fn fitted_range(form: &mut Form, key: &str) {
    form.control_with(key, |ui, scene| {
        if ui.button("Fit").on_hover_text("Set it once, from the lowest and highest values in view").clicked() {
            _ = edit(scene, key, &range_in_view(scene).to_vec().into());
        }
    });
}

fn bands(form: &mut Form, key: &str, count: usize, usual: usize) {
    if let Some(chosen) = row(form.ui, "Blend", |ui| segments(ui, &["Smooth", "Banded"], Some(count.min(1)))).1 {
        _ = edit(form.scene, key, &((chosen * usual) as i64).into());
    }
    form.control_if(count > 0, key);
}

fn color(form: &mut Form) {
    form.control("color.palette");
    fitted_range(form, "color.range");
    let palette = &form.scene.color.palette;
    let usual = if palette.name().is_none() { palette.stops().len().max(2) } else { 8 };
    bands(form, "color.bands", form.scene.color.bands, usual);
    form.control("color.relief");
    if form.scene.color.relief > 0.0 {
        form.controls(&["color.light", "color.water"]);
    }
    form.control("color.contours");
    if form.scene.color.contours > 0 {
        form.controls(&["color.contour_width", "color.contour_color"]);
    }
    form.control("color.dither");
}

fn field(form: &mut Form) {
    form.controls(&["flow.style", "flow.field"]);
    if form.scene.flow.field == FieldKind::Angle {
        form.controls(&["flow.turns", "flow.rotation", "flow.even"]);
    }
    form.control("flow.cell");
    if form.scene.flow.style == Style::Lines {
        form.controls(&["flow.spacing", "flow.length", "flow.margin"]);
    }
}

fn particles(form: &mut Form) {
    form.controls(&["flow.particles", "flow.edges", "flow.lifetime", "flow.fade"]);
    form.control_if(form.scene.flow.fade == 0, "flow.steps");
}

fn ink(form: &mut Form) {
    let is_trails = form.scene.flow.style == Style::Trails;
    form.control("flow.width");
    form.control_if(is_trails, "flow.alpha");
    form.control("flow.ink");
    if form.scene.flow.ink.stops().len() > 1 {
        form.control("flow.ink_by");
        form.control_if(!is_trails, "flow.pens");
        if form.scene.flow.ink_by == InkBy::Value {
            fitted_range(form, "color.range");
        }
    }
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
    form.controls(&["planet.projection", "planet.stretch", "planet.facing"]);
    form.control_if(form.scene.planet.projection == Projection::Globe, "planet.zoom");
    form.control("planet.graticule");

    let mut spins = form.scene.view.period > 0;
    let mut seconds = f64::from(form.scene.view.period) / STEPS_PER_SECOND;
    row(form.ui, "Spin", |ui| checkbox(ui, "Spin", &mut spins));
    if spins {
        seconds = if seconds == 0.0 { 30.0 } else { seconds };
        let allowed =
            range(1.0 / STEPS_PER_SECOND, (MAX_STEPS / STEPS_PER_SECOND).floor()).slider(2.0, 120.0).logarithmic();
        row(form.ui, "Day length", |ui| number(ui, &mut seconds, allowed, false, "Day length"))
            .0
            .on_hover_text("The seconds that one turn takes.");
    }
    _ = edit(form.scene, "view.loop", &if spins { (seconds * STEPS_PER_SECOND).round() } else { 0.0 }.into());
}

fn light_and_sky(form: &mut Form) {
    form.control("planet.relief");
    if form.scene.planet.projection == Projection::Globe {
        form.controls(&["planet.night", "planet.atmosphere"]);
        form.control_if(form.scene.planet.atmosphere > 0.0, "planet.air_color");
    }
    if form.scene.planet.projection != Projection::Equirectangular {
        form.control("planet.sky");
        form.control_if(form.scene.planet.sky != Sky::Clear, "planet.sky_color");
    }
}

fn view(form: &mut Form) {
    form.controls(&["view.span", "view.center", "view.time", "view.rate"]);
    form.control_if(
        form.scene.view.rate != 0.0 || (form.scene.mode() == Mode::Flow && form.scene.flow.is_stream()),
        "view.loop",
    );
}
