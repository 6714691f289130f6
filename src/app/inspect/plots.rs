//! The cross-section, the histogram and the spectrum.

use egui::{Color32, RichText, Ui};
use egui_plot::{Bar, BarChart, GridInput, GridMark, Line, LineStyle, Plot};

use crate::{
    app::theme,
    noise::{Noise, NoiseSettings},
    planet::Place,
    render::analysis::{Histogram, Spectrum, values_in_view},
    scene::{Mode, Scene},
    worker::{Chores, Latest},
};

const SECTION_SAMPLES: usize = 400;
/// While the scene plays, the plots follow it once in this many steps.
const STEPS_BETWEEN: u64 = 10;
/// The least power that is plotted, as a power of ten. Below it lies rounding error.
const FLOOR: f64 = -12.0;

/// Where the cross-section runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    /// Between two fraction of the picture.
    Line([[f64; 2]; 2]),
    /// Along a great circle or, with no ends, the equator.
    Arc(Option<[Place; 2]>),
}

#[derive(Default)]
pub struct Plots {
    last_step: u64,
    section: Latest<(Scene, Cut), CrossSection>,
    statistics: Latest<Scene, (Histogram, LogSpectrum)>,
}

struct CrossSection {
    values: Vec<[f64; 2]>,
    octaves: Vec<Vec<[f64; 2]>>,
}

impl CrossSection {
    fn of(scene: &Scene, cut: Cut) -> Self {
        let noise = scene.build_noise();
        let mut section = Self { values: Vec::new(), octaves: vec![Vec::new(); scene.noise.octaves] };
        for fraction in (0..=SECTION_SAMPLES).map(|index| index as f64 / SECTION_SAMPLES as f64) {
            let point = match cut {
                Cut::Line([a, b]) => {
                    let [x, y] =
                        scene.viewport().plane_from_uv([0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * fraction));
                    [x, y, scene.z()]
                }
                Cut::Arc(ends) => ends
                    .map_or(Place::new(360.0 * fraction - 180.0, 0.0), |[a, b]| a.toward(b, fraction))
                    .point(scene.planet.stretch),
            };
            section.values.push([fraction, noise.sample(point)]);
            section
                .octaves
                .iter_mut()
                .zip(noise.contributions(point))
                .for_each(|(octave, value)| octave.push([fraction, value]));
        }
        section
    }
}

/// A spectrum on log axes, and the straight line that persistence and lacunarity predict.
pub struct LogSpectrum {
    pub measured: Vec<[f64; 2]>,
    /// Its slope, and its ends.
    pub predicted: Option<(f64, [[f64; 2]; 2])>,
}

impl LogSpectrum {
    pub fn of(noise: &Noise, center: [f64; 2], span: f64, z: f64) -> Self {
        let Spectrum(rings) = Spectrum::of_noise(noise, center, span, z);
        let measured: Vec<_> =
            rings.iter().map(|[frequency, power]| [frequency.log10(), power.log10().max(FLOOR)]).collect();
        Self { predicted: Self::predict(&measured, noise.settings()), measured }
    }

    /// The slope is the prediction. Only the line's height is fitted, over the octaves' frequencies.
    fn predict(measured: &[[f64; 2]], settings: &NoiseSettings) -> Option<(f64, [[f64; 2]; 2])> {
        let slope = Spectrum::predicted_slope(settings)?;
        let finest = (settings.octaves - 1) as f64 * settings.lacunarity.log10();
        let within: Vec<_> = measured.iter().filter(|[x, _]| (-0.15..=finest).contains(x)).collect();
        // Rings crowd together on a log axis, so each weighs by its width there.
        let total =
            |term: &dyn Fn(f64, f64) -> f64| within.iter().map(|[x, y]| term(*x, *y) / 10f64.powf(*x)).sum::<f64>();
        let height = total(&|x, y| y - slope * x) / total(&|_, _| 1.0);
        Some((slope, [within.first()?[0], within.last()?[0]].map(|x| [x, (height + slope * x).max(FLOOR)])))
    }
}

/// The label of a power of ten, and none between them.
pub fn power_of_ten(exponent: f64) -> String {
    match exponent {
        _ if exponent.fract() != 0.0 => String::new(),
        -2.0..=3.0 => format!("{}", 10f64.powi(exponent as i32)),
        _ => format!("1e{exponent}"),
    }
}

/// A few marks at round numbers, no closer than `least`. The plot's own come only in tens, which
/// leaves a small plot with one label or none.
fn round_marks(least: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (low, high), .. }| {
        let rough = ((high - low) / 5.0).max(least);
        let unit = 10f64.powf(rough.log10().floor());
        let step = unit * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= rough).unwrap_or(10.0);
        let mark = |number: i64| GridMark { value: number as f64 * step, step_size: high - low };
        ((low / step).ceil() as i64..=(high / step).floor() as i64).map(mark).collect()
    }
}

/// The label of a round number.
fn plain_number(mark: GridMark, _: &std::ops::RangeInclusive<f64>) -> String {
    (mark.value as f32).to_string()
}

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

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, cut: Cut, chores: &Chores) {
        let mut scene = scene.clone();
        if std::mem::replace(&mut self.last_step, scene.view.step) != scene.view.step {
            scene.view.step -= scene.view.step % STEPS_BETWEEN;
            // One more frame finds the playhead at rest, if it has stopped.
            ui.ctx().request_repaint_after_secs(0.2);
        }
        let scene = scene.so_far();
        let section = self.section.get(chores, &(scene.clone(), cut), |(scene, cut), _| CrossSection::of(scene, *cut));
        let statistics = self.statistics.get(chores, &scene, |scene, _| {
            let (center, span) = if scene.mode() == Mode::Planet {
                ([0.0; 2], 4.0 * scene.planet.stretch)
            } else {
                (scene.view.center, scene.view.span)
            };
            (Histogram::of(&values_in_view(scene), 40), LogSpectrum::of(&scene.build_noise(), center, span, scene.z()))
        });

        let accent = theme::accent_ink(ui.visuals());
        let faint = ui.visuals().weak_text_color();
        let strong = ui.visuals().strong_text_color();
        ui.spacing_mut().item_spacing = egui::vec2(14.0, 0.0);
        ui.columns_const(|[left, middle, right]| {
            let note = if cut == Cut::Arc(None) { "the equator, and its octaves" } else { "A to B, and its octaves" };
            plot(left, "Cross-section", note).show_axes([false, true]).show(left, |plot| {
                for (number, octave) in section.iter().flat_map(|section| section.octaves.iter().enumerate()) {
                    plot.line(
                        Line::new(format!("Octave {}", number + 1), octave.clone())
                            .color(faint.gamma_multiply(0.6))
                            .width(1.0),
                    );
                }
                if let Some(section) = section {
                    plot.line(Line::new("Value", section.values.clone()).color(accent).width(2.0));
                }
            });
            plot(middle, "Histogram", "of the values in view").show_axes([true, false]).show(middle, |plot| {
                if let Some((Histogram { low, bin_width, fractions }, _)) = statistics {
                    let bar = |(bin, &fraction): (usize, &f64)| {
                        Bar::new(low + (bin as f64 + 0.5) * bin_width, fraction)
                            .width(bin_width * 0.85)
                            .fill(accent)
                            .stroke((0.0, Color32::TRANSPARENT))
                    };
                    plot.bar_chart(BarChart::new("Share", fractions.iter().enumerate().map(bar).collect()));
                }
            });
            let predicted = statistics.and_then(|(_, spectrum)| spectrum.predicted);
            let note = predicted
                .map_or("power by frequency".into(), |(slope, _)| format!("predicted slope {slope:.1}, dashed"));
            let spectrum =
                plot(right, "Spectrum", &note).x_grid_spacer(round_marks(1.0)).y_grid_spacer(round_marks(1.0));
            let spectrum = spectrum.x_axis_formatter(|mark, _| power_of_ten(mark.value));
            spectrum.y_axis_formatter(|mark, _| power_of_ten(mark.value)).show(right, |plot| {
                if let Some((_, spectrum)) = statistics {
                    plot.line(Line::new("Power", spectrum.measured.clone()).color(accent).width(2.0));
                }
                if let Some((_, ends)) = predicted {
                    plot.line(
                        Line::new("Predicted", ends.to_vec()).color(strong).width(1.5).style(LineStyle::dashed_dense()),
                    );
                }
            });
        });
    }
}
