//! Lesson 1: white, value and gradient noise.

use egui::{Rect, Ui};
use noisefield_engine::{
    model::noise::{Basis, Noise, plain::fade},
    plan::Subject,
    scene::{Scene, keys},
    values::param::range,
};

use super::{
    figure::{Figure, Style, above_and_below, columns},
    lesson::{Handover, Lesson, StepText, noise_of, parse_scene},
};
use crate::app::widgets::{
    fields::{number, row},
    form::Form,
    marks::{self, screen_from_uv},
    preview::{ScenePreview, pixels_in},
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

/// The names of the three kinds of noise. A `kind` is an index into this list, and is also the step that explains it.
const NAMES: [&str; 3] = ["White noise", "Value noise", "Gradient noise"];
const WHITE: usize = 0;
const GRADIENT: usize = 2;
/// The number of white noise samples that are shown in the width of one cell of the other noises.
const SAMPLES_PER_CELL: usize = 8;

/// The state of lesson 1.
pub struct Randomness {
    /// The scene from which each kind's scene is derived. It holds the seed.
    base: Scene,
    /// The number of lattice cells across the figure.
    cells: f64,
    /// The x of the point that the user drags, as a fraction of the figure's width.
    probe: f64,
    pictures: [ScenePreview; 3],
}

impl Default for Randomness {
    fn default() -> Self {
        let base = parse_scene("noise.octaves = 1\nnoise.seed = 4");
        Self {
            base,
            cells: 8.0,
            probe: 0.42,
            pictures: [ScenePreview::blocky(), ScenePreview::default(), ScenePreview::default()],
        }
    }
}

impl Randomness {
    /// Returns the scene that shows one kind of noise. Its view starts at x = 0, and has y = 0 across the middle.
    ///
    /// White noise is shown as value noise that is sampled only at its lattice points.
    fn scene_of_kind(&self, kind: usize, height_over_width: f64) -> Scene {
        let mut scene = self.base.clone();
        scene.noise.basis = if kind == GRADIENT { Basis::UnitGradient } else { Basis::Value };
        scene.color.range = if kind == GRADIENT { [-0.6, 0.6] } else { [-1.0, 1.0] };
        if kind == WHITE {
            let samples = self.cells as usize * SAMPLES_PER_CELL;
            scene.canvas.width = samples;
            scene.canvas.height = (samples as f64 * height_over_width) as usize | 1;
            scene.view.span = samples as f64;
            scene.view.center = [(samples - 1) as f64 / 2.0, 0.0];
        } else {
            scene.canvas.height = ((scene.canvas.width as f64 * height_over_width) as usize).max(1);
            scene.view.span = self.cells;
            scene.view.center = [self.cells / 2.0, 0.0];
        }
        scene
    }

    /// Returns the noise of one kind, and the x at which the probe samples it.
    fn noise_and_probe_x(&self, kind: usize) -> (Noise, f64) {
        let scene = self.scene_of_kind(kind, 1.0);
        let x = self.probe * scene.view.span;
        (noise_of(&scene), if kind == WHITE { x.floor().min(scene.view.span - 1.0) } else { x })
    }

    /// Draws one kind of noise: a graph of its values along y = 0, above its 2D picture.
    fn draw(&mut self, figure: &mut Figure, rect: Rect, kind: usize) {
        let [top, bottom] = above_and_below(figure.titled(rect, NAMES[kind]), 0.42);
        if let Some(uv) = figure.pressed_uv(rect, NAMES[kind]) {
            self.probe = uv.x;
        }
        let scene = self.scene_of_kind(kind, f64::from(bottom.height() / bottom.width()).max(0.01));
        let (noise, x) = self.noise_and_probe_x(kind);
        let value = |x: f64| noise.sample([x, 0.0, 0.0]);
        let span = scene.view.span;
        let max_value = scene.color.range[1] * 1.05;
        let start = scene.view.center[0] - span / 2.0;
        let graph = figure.graph(top, start..=start + span, -max_value..=max_value);
        graph.horizontal_guide(0.0);
        let integers = || (0..=(start + span) as u32).map(f64::from);
        if kind == WHITE {
            graph.line(integers().map(|x| [x, value(x)]), Style::Thin);
        } else {
            for x in integers() {
                graph.vertical_line(x, Style::Faint);
            }
            graph.curve(value, Style::Bold);
            for x in integers() {
                let slope = noise.cell_corners(&noise.octaves()[0], [x, 0.0, 0.0], fade)[0].gradient[0];
                if kind == GRADIENT {
                    let ends = [x - 0.3, x + 0.3].map(|end| end.clamp(start, start + span));
                    graph.line(ends.map(|end| [end, (end - x) * slope]), Style::Thin);
                }
                graph.dot([x, value(x)]);
            }
        }
        graph.handle([x, value(x)]);

        let size = if kind == WHITE { scene.canvas.size() } else { pixels_in(figure.ui, bottom) };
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
            let (noise, x) = self.noise_and_probe_x(kind);
            noise.sample([x, 0.0, 0.0])
        };
        if step == 3 {
            return [0, 1, 2].map(|kind| format!("{:<15}{:+.3}", NAMES[kind], value(kind))).join("\n");
        }
        let (noise, x) = self.noise_and_probe_x(step);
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
                value(WHITE) + 1.0,
                value(WHITE)
            ),
            1 => format!("t = {:.2} of the way from a to b\nw = fade(t) = {:.2}\n{blend}", x.fract(), right.weight),
            _ => format!(
                "ramp = slope · distance\na = ({:+.2})·({:+.2})\nb = ({:+.2})·({:+.2})\n{blend}",
                left.gradient[0], left.offset[0], right.gradient[0], right.offset[0]
            ),
        }
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        Form::edit(ui, &mut self.base, |form| form.controls(&[keys::noise::SEED]));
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

    fn is_plain_scene(&self, step: usize) -> bool {
        step > 0
    }

    fn hand_over(&self, step: usize) -> Handover {
        let height_over_width = 9.0 / 16.0;
        if step > 0 {
            return self.scene_of_kind(step.min(GRADIENT), height_over_width).into();
        }
        let speckle = self.scene_of_kind(WHITE, height_over_width);
        let noise = noise_of(&speckle);
        let value = |uv| noise.sample((speckle.viewport().plane_from_uv(uv) + 0.5).floor().extend(0.0).into());
        let size = speckle.canvas.size().scaled((1600 / speckle.canvas.width) as f64);
        let mut scene = speckle.clone();
        scene.canvas.width = size.width;
        scene.canvas.height = size.height;
        Handover::as_image(
            scene,
            "white noise",
            size,
            value,
            "The studio's noises are all smooth, so this one is an image layer.",
        )
    }
}
