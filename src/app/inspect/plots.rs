//! The three plots of a scene's values: the cross-section, the histogram and the spectrum.

use egui::{Color32, RichText, Ui};
use egui_plot::{Bar, BarChart, GridInput, GridMark, Line, LineStyle, Plot};
use glam::DVec2;
use noisefield_engine::{
    model::{
        planet::Place,
        source::{Source, Trace},
        stack::LayerId,
    },
    plan::{Plan, Subject, Surface},
    render::analysis::{Histogram, values_in_view},
    scene::{Map, Scene},
    work::jobs::{Jobs, Latest},
};
use serde::{Deserialize, Serialize};

use super::spectrum::{LogSpectrum, power_of_ten};
use crate::app::{widgets::marks::round_step, window::theme};

const CUT_SAMPLES: usize = 400;
/// The number of steps between two updates of the plots while the scene plays.
const STEPS_BETWEEN_UPDATES: f64 = 10.0;

/// The path along which the cross-section is sampled.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Cut {
    /// A straight line between two `uv`s in the picture.
    Segment([DVec2; 2]),
    /// An arc of a great circle between two places on a planet or, with no ends, the equator.
    Arc { ends: Option<[Place; 2]>, radius: f64 },
}

impl Cut {
    /// Returns the point in noise space at the fraction `t` of the path.
    fn point_at(self, surface: &Surface, t: f64) -> Option<[f64; 3]> {
        match self {
            Self::Segment([from, to]) => surface.point_at(from.lerp(to, t)),
            Self::Arc { ends, radius } => {
                let place = ends.map_or(Place::new(360.0 * t - 180.0, 0.0), |[from, to]| from.toward(to, t));
                Some(place.point(radius).into())
            }
        }
    }
}

/// The values along a [`Cut`], as points `[t, value]` with `t` from 0 to 1.
#[derive(Serialize, Deserialize)]
struct CrossSection {
    values: Vec<[f64; 2]>,
    /// One curve for each layer or octave that adds to the value.
    parts: Vec<Vec<[f64; 2]>>,
    /// Whether the parts are layers, and not octaves.
    has_layers: bool,
}

/// Returns what each layer adds to a value or, for a noise without layers, what each octave adds.
fn parts(trace: &Trace, has_layers: bool) -> Vec<f64> {
    if has_layers {
        return trace.layers.iter().filter_map(|layer| layer.share).collect();
    }
    trace.noise(LayerId::NOISE).iter().flat_map(|noise| &noise.octaves).map(|octave| octave.contribution).collect()
}

impl CrossSection {
    fn of(plan: &Plan, source: &dyn Source, cut: Cut) -> Self {
        let surface = &plan.values.surface;
        let mut section =
            Self { values: Vec::new(), parts: Vec::new(), has_layers: plan.source.lone_noise().is_none() };
        for t in (0..=CUT_SAMPLES).map(|index| index as f64 / CUT_SAMPLES as f64) {
            let Some(trace) = cut.point_at(surface, t).map(|point| source.trace(point)) else { continue };
            section.values.push([t, trace.value]);
            let parts = parts(&trace, section.has_layers);
            section.parts.resize_with(parts.len(), Vec::new);
            for (curve, part) in section.parts.iter_mut().zip(parts) {
                curve.push([t, part]);
            }
        }
        section
    }
}

#[derive(Default)]
pub struct Plots {
    /// The playhead's step in the previous frame, which shows whether the scene is playing.
    last_step: f64,
    cross_section: Latest<(Subject, Cut), Option<CrossSection>>,
    statistics: Latest<Scene, Option<(Histogram, LogSpectrum)>>,
}

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, cut: Cut, jobs: &Jobs) {
        let mut scene = scene.clone();
        scene.export.set_map(Map::Color);
        let is_playing = scene.view.step != self.last_step;
        self.last_step = scene.view.step;
        if is_playing {
            scene.view.step -= scene.view.step % STEPS_BETWEEN_UPDATES;
            // If the playhead has stopped, one more frame is needed to notice that and to plot the exact step.
            ui.ctx().request_repaint_after_secs(0.2);
        }
        let key = (Subject::on_screen(&scene, None), cut);
        let section = self
            .cross_section
            .get(jobs, &key, |(Subject { plan, .. }, cut), progress| {
                plan.source
                    .build_unless_aborted(&progress.abort())
                    .map(|source| CrossSection::of(plan, &*source.after(plan.values.seconds), *cut))
            })
            .and_then(Option::as_ref);
        let statistics = self.statistics.get(jobs, &scene.up_to_playhead(), |scene, progress| {
            let histogram = Histogram::of(&values_in_view(scene, &progress.abort()), 40);
            (!progress.is_cancelled()).then(|| (histogram, LogSpectrum::of(&Plan::of(scene))))
        });

        let statistics = statistics.and_then(Option::as_ref);
        ui.spacing_mut().item_spacing = egui::vec2(14.0, 0.0);
        ui.columns_const(|[left, middle, right]| {
            show_cross_section(left, section, cut);
            show_histogram(middle, statistics.map(|(histogram, _)| histogram));
            show_spectrum(right, statistics.map(|(_, spectrum)| spectrum));
        });
    }
}

fn show_cross_section(ui: &mut Ui, section: Option<&CrossSection>, cut: Cut) {
    let accent = theme::accent_ink(ui.visuals());
    let faint = ui.visuals().weak_text_color().gamma_multiply(0.6);
    let path = if matches!(cut, Cut::Arc { ends: None, .. }) { "the equator" } else { "A to B" };
    let part = if section.is_some_and(|section| section.has_layers) { "layer" } else { "octave" };
    plot(ui, "Cross-section", &format!("{path}, and its {part}s")).show_axes([false, true]).show(ui, |plot| {
        let Some(section) = section else { return };
        for (number, curve) in (1..).zip(&section.parts) {
            plot.line(Line::new(format!("{part} {number}"), curve.clone()).color(faint).width(1.0));
        }
        plot.line(Line::new("Value", section.values.clone()).color(accent).width(2.0));
    });
}

fn show_histogram(ui: &mut Ui, histogram: Option<&Histogram>) {
    let accent = theme::accent_ink(ui.visuals());
    plot(ui, "Histogram", "of the values in view").show_axes([true, false]).show(ui, |plot| {
        let Some(Histogram { low, bin_width, fractions }) = histogram else { return };
        let bar = |(bin, &fraction): (usize, &f64)| {
            let middle = low + (bin as f64 + 0.5) * bin_width;
            Bar::new(middle, fraction).width(bin_width * 0.85).fill(accent).stroke((0.0, Color32::TRANSPARENT))
        };
        plot.bar_chart(BarChart::new("Fraction", fractions.iter().enumerate().map(bar).collect()));
    });
}

fn show_spectrum(ui: &mut Ui, spectrum: Option<&LogSpectrum>) {
    let accent = theme::accent_ink(ui.visuals());
    let strong = ui.visuals().strong_text_color();
    let predicted = spectrum.and_then(|spectrum| spectrum.predicted);
    let note =
        predicted.map_or("power by frequency".into(), |(slope, _)| format!("predicted slope {slope:.1}, dashed"));
    let log_axes = plot(ui, "Spectrum", &note)
        .x_grid_spacer(round_marks(1.0))
        .y_grid_spacer(round_marks(1.0))
        .x_axis_formatter(|mark, _| power_of_ten(mark.value))
        .y_axis_formatter(|mark, _| power_of_ten(mark.value));
    log_axes.show(ui, |plot| {
        if let Some(spectrum) = spectrum {
            plot.line(Line::new("Power", spectrum.measured.clone()).color(accent).width(2.0));
        }
        if let Some((_, ends)) = predicted {
            plot.line(Line::new("Predicted", ends.to_vec()).color(strong).width(1.5).style(LineStyle::dashed_dense()));
        }
    });
}

/// Returns a grid spacer that puts a few marks at round numbers, at least `min_step` apart. The default marks come only
/// at powers of ten, which leaves a small plot with one label or none.
fn round_marks(min_step: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (low, high), .. }| {
        let step = round_step(((high - low) / 5.0).max(min_step));
        let mark = |number: i64| GridMark { value: number as f64 * step, step_size: high - low };
        ((low / step).ceil() as i64..=(high / step).floor() as i64).map(mark).collect()
    }
}

/// Formats the label of a mark. The conversion to `f32` hides the rounding error in a round number.
fn plain_number(mark: GridMark, _: &std::ops::RangeInclusive<f64>) -> String {
    (mark.value as f32).to_string()
}

/// Shows a title and a note, and returns a plot that can't be dragged or zoomed, to show beneath them.
fn plot<'a>(ui: &mut Ui, title: &str, note: &str) -> Plot<'a> {
    ui.vertical(|ui| {
        ui.label(theme::title(title, 12.5));
        ui.add(egui::Label::new(RichText::new(note).small().weak()).truncate());
        ui.add_space(3.0);
    });
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    let plot = Plot::new(title)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let plot = plot.x_grid_spacer(round_marks(1e-6)).y_grid_spacer(round_marks(1e-6));
    let plot = plot.x_axis_formatter(plain_number).y_axis_formatter(plain_number);
    plot.show_background(false).grid_color(ui.visuals().window_stroke.color)
}
