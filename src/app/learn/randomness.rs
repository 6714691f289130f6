//! Lesson 1: white, value and gradient noise.

use egui::{Rect, Ui};

use super::{
    figure::{Figure, Style, above_and_below, columns},
    lesson::{HandedOver, Lesson, StepText, noise_of, scene_of},
};
use crate::{
    app::widgets::{
        fields::{number, row},
        form::Form,
        marks::{self, screen_from_uv},
        preview::{ScenePreview, pixels_in},
    },
    noise::{Basis, Noise, plain::fade},
    param::range,
    plan::Subject,
    scene::Scene,
};

const STEPS: &[StepText] = &[
    StepText {
        title: "Random jumps",
        text: "Give every place a random number of its own, and you get white noise. A hash scrambles each position into a whole number from 0 to 255, and half of that range is 127.5. No place knows of its neighbors, so the line jumps and the picture is all speckle. Hills and clouds don't look like this.",
        task: "change the seed. Can you tell one picture from the next?",
    },
    StepText {
        title: "Blend between random values",
        text: "Value noise keeps one random number at each whole coordinate: these points are its lattice. Between two of them it takes a weighted mean. The weight w goes from 0 to 1 along an S-curve, the fade, so that the line has no corners. Near places now have near values, but every peak and pit sits on the lattice.",
        task: "drag through one cell. Where does w change fastest?",
    },
    StepText {
        title: "Blend between random slopes",
        text: "Gradient noise, Perlin's idea, gives each lattice point a random slope in place of a value. The curve passes through 0 there, at that slope. Peaks and pits now fall between the points, and the grid is hard to find.",
        task: "drag onto a lattice point. What is the value, for any seed?",
    },
    StepText {
        title: "Side by side",
        text: "All three come from the same seed, and all three are repeatable: ask again for a place and you get the same number. Only the last two are smooth, and only the last hides its grid.",
        task: "raise Cells until the squares in value noise stand out.",
    },
];

const NAMES: [&str; 3] = ["White noise", "Value noise", "Gradient noise"];
/// White noise is shown with this many samples for each cell of the others.
const SAMPLES_A_CELL: usize = 8;

pub struct Randomness {
    base: Scene,
    cells: f64,
    /// As a fraction of the width.
    probe: f64,
    pictures: [ScenePreview; 3],
}

impl Default for Randomness {
    fn default() -> Self {
        let base = scene_of("noise.octaves = 1\nnoise.seed = 4");
        Self {
            base,
            cells: 8.0,
            probe: 0.42,
            pictures: [ScenePreview::blocky(), ScenePreview::default(), ScenePreview::default()],
        }
    }
}

impl Randomness {
    /// From x = 0, with y = 0 across the middle. White noise is value noise at its lattice points alone.
    fn scene_of_kind(&self, kind: usize, tallness: f64) -> Scene {
        let mut scene = self.base.clone();
        scene.noise.basis = if kind == 2 { Basis::UnitGradient } else { Basis::Value };
        scene.color.range = if kind == 2 { [-0.6, 0.6] } else { [-1.0, 1.0] };
        if kind == 0 {
            let samples = self.cells as usize * SAMPLES_A_CELL;
            scene.canvas.width = samples;
            scene.canvas.height = (samples as f64 * tallness) as usize | 1;
            scene.view.span = samples as f64;
            scene.view.center = [(samples - 1) as f64 / 2.0, 0.0];
        } else {
            scene.canvas.height = ((scene.canvas.width as f64 * tallness) as usize).max(1);
            scene.view.span = self.cells;
            scene.view.center = [self.cells / 2.0, 0.0];
        }
        scene
    }

    /// The noise of one kind, and the probe's x in it.
    fn probed(&self, kind: usize) -> (Noise, f64) {
        let scene = self.scene_of_kind(kind, 1.0);
        let x = self.probe * scene.view.span;
        (noise_of(&scene), if kind == 0 { x.floor().min(scene.view.span - 1.0) } else { x })
    }

    fn draw(&mut self, figure: &mut Figure, rect: Rect, kind: usize) {
        let [top, bottom] = above_and_below(figure.titled(rect, NAMES[kind]), 0.42);
        if let Some(uv) = figure.pressed(rect, NAMES[kind]) {
            self.probe = uv.x;
        }
        let scene = self.scene_of_kind(kind, f64::from(bottom.height() / bottom.width()).max(0.01));
        let (noise, x) = self.probed(kind);
        let value = |x: f64| noise.sample([x, 0.0, 0.0]);
        let span = scene.view.span;
        let high = scene.color.range[1] * 1.05;
        let start = scene.view.center[0] - span / 2.0;
        let graph = figure.graph(top, start..=start + span, -high..=high);
        graph.level(0.0);
        let whole_numbers = || (0..=(start + span) as u32).map(f64::from);
        if kind == 0 {
            graph.line(whole_numbers().map(|x| [x, value(x)]), Style::Thin);
        } else {
            whole_numbers().for_each(|x| graph.upright(x, Style::Faint));
            graph.curve(value, Style::Bold);
            for x in whole_numbers() {
                let slope = noise.cell_corners(&noise.octaves()[0], [x, 0.0, 0.0], fade)[0].gradient[0];
                if kind == 2 {
                    let ends = [x - 0.3, x + 0.3].map(|end| end.clamp(start, start + span));
                    graph.line(ends.map(|end| [end, (end - x) * slope]), Style::Thin);
                }
                graph.dot([x, value(x)]);
            }
        }
        graph.handle([x, value(x)]);

        let size = if kind == 0 { scene.canvas.size() } else { pixels_in(figure.ui, bottom) };
        self.pictures[kind].paint_at_size(figure.ui, bottom, figure.jobs, Subject::finished(&scene), size);
        marks::line(figure.painter(), vec![bottom.left_center(), bottom.right_center()], 1.5);
        marks::handle(figure.painter(), screen_from_uv(bottom, glam::dvec2((x - start) / span, 0.5)));
    }
}

impl Lesson for Randomness {
    fn title(&self) -> &'static str {
        "1. Random is not noise"
    }

    fn steps(&self) -> &'static [StepText] {
        STEPS
    }

    fn formula(&mut self, step: usize) -> String {
        let value = |kind: usize| {
            let (noise, x) = self.probed(kind);
            noise.sample([x, 0.0, 0.0])
        };
        if step == 3 {
            return [0, 1, 2].map(|kind| format!("{:<15}{:+.3}", NAMES[kind], value(kind))).join("\n");
        }
        let (noise, x) = self.probed(step);
        let [left, right, ..] = noise.cell_corners(&noise.octaves()[0], [x, 0.0, 0.0], fade);
        let blend = format!(
            "n = (1 − w)·a + w·b\n  = {:.2}·({:+.2}) + {:.2}·({:+.2})\n  = {:+.3}",
            left.weight,
            left.height,
            right.weight,
            right.height,
            value(step)
        );
        match step {
            0 => format!(
                "hash({x}) = {0}, in 0 to 255\n{0} / 127.5 = {1:.3}, in 0 to 2\nn = {1:.3} − 1 = {2:+.3}, in −1 to 1",
                left.hash.unwrap_or_default(),
                value(0) + 1.0,
                value(0)
            ),
            1 => format!("t = {:.2} of the way from a to b\nw = fade(t) = {:.2}\n{blend}", x.fract(), right.weight),
            _ => format!(
                "ramp = slope · distance\na = ({:+.2})·({:+.2})\nb = ({:+.2})·({:+.2})\n{blend}",
                left.gradient[0], left.offset[0], right.gradient[0], right.offset[0]
            ),
        }
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        Form::edit(ui, &mut self.base, |form| form.controls(&["noise.seed"]));
        if step > 0 {
            row(ui, "Cells", |ui| number(ui, &mut self.cells, range(2.0, 24.0), true, "Cells"));
        }
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        if step < 3 {
            return self.draw(figure, figure.rect, step);
        }
        for (kind, rect) in columns::<3>(figure.rect).into_iter().enumerate() {
            self.draw(figure, rect, kind);
        }
    }

    fn is_a_scene(&self, step: usize) -> bool {
        step > 0
    }

    fn hand_over(&self, step: usize) -> HandedOver {
        let tallness = 9.0 / 16.0;
        if step > 0 {
            return self.scene_of_kind(step.min(2), tallness).into();
        }
        let speckle = self.scene_of_kind(0, tallness);
        let noise = noise_of(&speckle);
        let value = |uv| noise.sample((speckle.viewport().plane_from_uv(uv) + 0.5).floor().extend(0.0).into());
        let size = speckle.canvas.size().scaled((1600 / speckle.canvas.width) as f64);
        let mut scene = speckle.clone();
        scene.canvas.width = size.width;
        scene.canvas.height = size.height;
        HandedOver::as_image(
            scene,
            "white noise",
            size,
            value,
            "The studio's noises are all smooth, so this one is an image layer.",
        )
    }
}
