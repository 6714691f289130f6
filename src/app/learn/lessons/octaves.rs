//! Lesson 4: what persistence and lacunarity do.

use egui::{Align2, Rect, Ui, vec2};
use glam::dvec2;
use noisefield_engine::{
    model::{noise::Octave, page::CanvasSettings, stack::LayerId},
    plan::Plan,
    render::analysis::Spectrum,
    scene::{Scene, keys},
    values::param::range,
    work::jobs::Latest,
};
use serde::{Deserialize, Serialize};

use super::{
    figure::{Figure, Style, above_and_below},
    lesson::{Handover, Lesson, StepText, noise_of, parse_scene},
};
use crate::app::{
    inspect::spectrum::{LogSpectrum, power_of_ten},
    widgets::{
        fields::{number, row},
        form::Form,
        marks::{self, screen_from_uv},
        preview::ScenePreview,
    },
};

const STEPS: &[StepText] = &[
    StepText {
        title: "Add layers of detail",
        text: "One layer of noise has features of one size. A landscape has mountains, hills, boulders and stones. So add the noise to itself, twice as fine and half as strong each time. Each such layer is an octave.",
        task: "start at one octave and add them one by one. When do you stop seeing a change?",
    },
    StepText {
        title: "Persistence sets the roughness",
        text: "Each octave is as strong as the one before, times the persistence p. So after k octaves the strength is p to the power k. Low values let the first octave rule, and the sum is smooth. Near 1, the fine layers are as loud as the broad ones.",
        task: "find a persistence for rolling hills, and one for broken rock.",
    },
    StepText {
        title: "Lacunarity sets the gaps",
        text: "Each octave is as fine as the one before, times the lacunarity L. At 2 every layer has features of half the size, like octaves in music. Larger values skip sizes, and leave fine grain on broad shapes.",
        task: "take the lacunarity to 4, and then down to 1.2.",
    },
    StepText {
        title: "The spectrum is a slope",
        text: "The spectrum shows how much of the picture lies at each frequency. Each octave alone is one hump, numbered here. The next lies a fixed step to the right and a fixed step down, so on log axes their sum is a straight slope, which p and L set together.",
        task: "find two different pairs of p and L with the same slope. Do they look alike?",
    },
];

const MAX_OCTAVES: f64 = 7.0;

/// The state of lesson 4.
pub struct Octaves {
    scene: Scene,
    /// The x of the point that the user drags, as a fraction of the figure's width.
    probe: f64,
    picture: ScenePreview,
    spectra: Latest<Scene, Spectra>,
}

/// The power spectra of a noise and of its separate octaves.
#[derive(Serialize, Deserialize)]
struct Spectra {
    sum: LogSpectrum,
    /// The points around the peak of each octave's spectrum. Octaves that are too fine to measure are left out.
    octaves: Vec<Vec<[f64; 2]>>,
}

impl Spectra {
    fn of(scene: &Scene) -> Self {
        /// The frequency from which an octave is too fine to measure, in cycles per noise unit.
        const MAX_FREQUENCY: f64 = 20.0;
        /// The distance below its peak to which an octave's hump is drawn, in powers of ten.
        const HUMP_DEPTH: f64 = 1.2;
        let hump = |(number, octave): (usize, &Octave)| {
            let mut points = LogSpectrum::of(&Plan::of_octave(scene, LayerId::NOISE, number)).measured;
            for [_, power] in &mut points {
                *power += 2.0 * octave.amplitude.log10();
            }
            let peak = points.iter().map(|[_, power]| *power).fold(f64::MIN, f64::max);
            let is_near_peak = |[_, power]: &[f64; 2]| *power > peak - HUMP_DEPTH;
            points.into_iter().skip_while(|point| !is_near_peak(point)).take_while(is_near_peak).collect()
        };
        let noise = noise_of(scene);
        let resolved = noise.octaves().iter().take_while(|octave| octave.scales[0].frequency < MAX_FREQUENCY);
        Self { sum: LogSpectrum::of(&Plan::of(scene)), octaves: resolved.enumerate().map(hump).collect() }
    }
}

impl Default for Octaves {
    fn default() -> Self {
        let scene = parse_scene(
            "noise = { basis = 'unit-gradient', octaves = 4, seed = 9, normalize = false, stagger = true }\ncanvas.height = 320\nview.span = 5",
        );
        Self { scene, probe: 0.4, picture: ScenePreview::default(), spectra: Latest::default() }
    }
}

impl Octaves {
    /// Returns the position in the noise that lies `fraction` of the way along the picture's horizontal center line.
    fn noise_pos(&self, fraction: f64) -> [f64; 3] {
        self.scene.viewport().plane_from_uv(dvec2(fraction, 0.5)).extend(0.0).into()
    }

    /// Plots each octave and their sum in rows, all at the same vertical scale.
    fn draw_octaves(&mut self, figure: &Figure, rect: Rect) {
        let noise = noise_of(&self.scene);
        let plots = rect.with_min_x(rect.left() + 76.0 * figure.scale);
        if let Some(uv) = figure.pressed_uv(plots, "The layers") {
            self.probe = uv.x;
        }
        let total: f64 = noise.octaves().iter().map(|octave| octave.amplitude).sum();
        let mut heights: Vec<f64> =
            noise.octaves().iter().map(|octave| (1.4 * octave.amplitude).max(0.12 * total)).collect();
        heights.push(1.4 * total.powf(0.7));
        let points_per_unit = f64::from(plots.height()) / heights.iter().sum::<f64>();
        let mut top = plots.top();
        for (number, height) in heights.iter().enumerate() {
            let row = plots.with_min_y(top).with_max_y(top + (height * points_per_unit) as f32);
            let graph = figure.graph(row, 0.0..=1.0, -height / 2.0..=height / 2.0);
            let is_sum = number + 1 == heights.len();
            let value = |fraction: f64| match noise.octaves().get(number) {
                Some(octave) => octave.amplitude * noise.octave_value(octave, self.noise_pos(fraction)),
                None => noise.sample(self.noise_pos(fraction)),
            };
            graph.horizontal_guide(0.0);
            graph.vertical_line(self.probe, Style::Faint);
            graph.curve(value, if is_sum { Style::Bold } else { Style::Thin });
            if is_sum {
                graph.handle([self.probe, value(self.probe)]);
            } else {
                graph.dot([self.probe, value(self.probe)]);
            }
            figure.text(
                egui::pos2(rect.left(), row.center().y),
                Align2::LEFT_CENTER,
                if is_sum { "Sum".into() } else { format!("Octave {}", number + 1) },
            );
            top = row.bottom();
        }
    }

    /// Plots the spectrum of each octave, the spectrum of their sum and the predicted slope, on logarithmic axes.
    fn draw_spectrum(&mut self, figure: &Figure, rect: Rect) {
        let rect = figure.titled(rect, "Power, by cycles in a noise unit");
        let graph = figure.graph(
            Rect::from_min_max(rect.min + vec2(48.0, 8.0) * figure.scale, rect.max - vec2(8.0, 22.0) * figure.scale),
            -0.9..=1.5,
            -8.0..=0.0,
        );
        for exponent in [0.0, 1.0] {
            graph.vertical_line(exponent, Style::Faint);
            figure.text(graph.on_screen([exponent, -8.0]) + vec2(0.0, 4.0), Align2::CENTER_TOP, power_of_ten(exponent));
        }
        for exponent in [0.0, -2.0, -4.0, -6.0, -8.0] {
            graph.horizontal_guide(exponent);
            figure.text(
                graph.on_screen([-0.9, exponent]) - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                power_of_ten(exponent),
            );
        }
        let mut wide_scene = self.scene.clone();
        wide_scene.view.span = 8.0;
        let Some(Spectra { sum: spectrum, octaves }) =
            self.spectra.get(figure.jobs, &wide_scene, |scene, _| Spectra::of(scene))
        else {
            return;
        };
        let mut peaks = Vec::new();
        for hump in octaves {
            let in_view = || hump.iter().copied().filter(|&[_, y]| y > -8.0);
            graph.line(in_view(), Style::Thin);
            peaks.push(in_view().max_by(|a, b| a[1].total_cmp(&b[1])));
        }
        for (number, peak) in (1..).zip(peaks) {
            if let Some(peak) = peak {
                figure.label(graph.on_screen(peak) + vec2(0.0, 4.0), Align2::CENTER_TOP, format!("{number}"));
            }
        }
        graph.line(spectrum.measured.iter().map(|&[x, y]| [x, y.max(-8.0)]), Style::Bold);
        if let Some((slope, ends)) = spectrum.predicted {
            graph.line(ends, Style::Dashed);
            figure.label(
                graph.rect.left_bottom() + vec2(6.0, -6.0),
                Align2::LEFT_BOTTOM,
                format!("bold: their sum\ndashed: slope {slope:.2}"),
            );
        }
    }
}

impl Lesson for Octaves {
    fn title(&self) -> &'static str {
        "4. Octaves"
    }

    fn steps(&self) -> &'static [StepText] {
        STEPS
    }

    fn formula(&mut self, step: usize) -> String {
        // The text of the first step speaks of halving and doubling, so any values from later steps are reset.
        if step == 0 {
            self.scene.noise.persistence = 0.5;
            self.scene.noise.lacunarity = 2.0;
        }
        let noise = noise_of(&self.scene);
        let settings = &self.scene.noise;
        let list = |item: &dyn Fn(&Octave) -> String| noise.octaves().iter().map(item).collect::<Vec<_>>().join(", ");
        match step {
            0 => {
                let terms: Vec<String> =
                    noise.contributions(self.noise_pos(self.probe)).map(|value| format!("{value:+.3}")).collect();
                format!(
                    "n(x) + n(2x)/2 + n(4x)/4 + …\n= {}\n= {:+.3}",
                    terms.join(" "),
                    noise.sample(self.noise_pos(self.probe))
                )
            }
            1 => format!(
                "strength = p^k, with p = {:.2}\n{}",
                settings.persistence,
                list(&|octave| format!("{:.3}", octave.amplitude))
            ),
            2 => format!(
                "frequency = L^k, with L = {:.2}\n{}",
                settings.lacunarity,
                list(&|octave| format!("{:.2}", octave.scales[0].frequency))
            ),
            _ => {
                let result = Spectrum::predicted_slope(settings)
                    .map_or("none: the octaves must differ".into(), |slope| format!("{slope:.2}"));
                format!(
                    "slope = 2·ln p / ln L − 2\n  = 2·ln {:.2} / ln {:.2} − 2\n  = {result}",
                    settings.persistence, settings.lacunarity
                )
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        let mut count = self.scene.noise.octaves;
        row(ui, "Octaves", |ui| number(ui, &mut count, range(1.0, MAX_OCTAVES), true, "Octaves"));
        self.scene.noise.octaves = count;
        Form::edit(ui, &mut self.scene, |form| {
            form.control_if(step >= 1, keys::noise::PERSISTENCE);
            form.control_if(step >= 2, keys::noise::LACUNARITY);
        });
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        let [top, bottom] = above_and_below(figure.rect, 0.7);
        if step == 3 {
            self.draw_spectrum(figure, top);
        } else {
            self.draw_octaves(figure, top);
        }
        let rect = bottom.with_min_x(bottom.left() + if step == 3 { 48.0 } else { 76.0 } * figure.scale);
        let mut scene = self.scene.clone();
        scene.canvas.height = ((scene.canvas.width as f32 * rect.height() / rect.width()) as usize).max(1);
        let rect = self.picture.paint_scene(figure.ui, rect, figure.jobs, &scene);
        if step < 3 {
            figure.text(bottom.left_center(), Align2::LEFT_CENTER, "In 2D");
            marks::line(figure.painter(), vec![rect.left_center(), rect.right_center()], 1.5);
            marks::handle(figure.painter(), screen_from_uv(rect, dvec2(self.probe, 0.5)));
        }
    }

    fn hand_over(&self, _: usize) -> Handover {
        Scene { canvas: CanvasSettings::default(), ..self.scene.clone() }.into()
    }
}
