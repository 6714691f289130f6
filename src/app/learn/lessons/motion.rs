//! Lesson 12: noise as motion, from a dot on a line to a closed loop.

use std::f64::consts::TAU;

use egui::{Rect, Ui};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    base::{
        geometry::Size,
        hash::{hash, unit},
    },
    model::noise::Noise,
    plan::Subject,
    scene::{Scene, keys},
    values::param::{Range, range},
};

use super::{
    figure::{Figure, Graph, Style, above_and_below, split_to_fit},
    lesson::{Handover, Lesson, StepText, noise_of, parse_scene},
};
use crate::app::{
    canvas::clock::Clock,
    widgets::{
        fields::{checkbox, number, row},
        form::Form,
        marks,
        preview::ScenePreview,
    },
};

const STEPS: &[StepText] = &[
    StepText {
        title: "Two dots",
        text: "In each frame, both dots ask for a new height between 0 and 1. The first asks random(), which does not know its last answer, so the dot jumps about. The second asks noise(t), and then moves t on a little. Near values of t give near answers, so that dot wanders.",
        task: "pause. Where will each dot be in the next frame?",
    },
    StepText {
        title: "A walker reads two offsets",
        text: "To wander over a page, a walker needs an x and a y. One noise can give both, if it is read in two places that are far enough apart to know nothing of each other.",
        task: "drag Offset to 0. Why does the walker keep to one line?",
    },
    StepText {
        title: "The step is the speed",
        text: "The noise is a fixed curve, and each frame reads it one step further on. With small steps the dot creeps, and with larger ones it hurries. Once a step is as long as a hill, one reading says nothing about the next, and the noise looks random.",
        task: "raise Step until the dot jumps like the random one.",
    },
    StepText {
        title: "A circle with a seam",
        text: "Go once round a circle, and let the noise set the radius at each angle. The outline is smooth all the way. But the walk through the noise is a straight line, which ends somewhere else than it began, so the two ends of the outline don't meet.",
        task: "change the seed. Can you find one that closes the seam?",
    },
    StepText {
        title: "Walk round a circle",
        text: "Take the walk in a noise of two dimensions, and let it go round a circle there. It comes back to its start, and so does the value: the seam is gone. Use time for the angle, and the same walk is an animation that loops.",
        task: "make Radius larger. What happens to the outline, and why?",
    },
];

const SKETCHES: [&str; 5] = [
    include_str!("sketches/two_dots.js"),
    include_str!("sketches/walker.js"),
    include_str!("sketches/step_size.js"),
    include_str!("sketches/seam.js"),
    include_str!("sketches/closed_loop.js"),
];

const STEP: Range = range(0.002, 2.0).logarithmic();
/// The number of past frames that a graph shows.
const HISTORY: u32 = 180;
/// The number of frames in one round of the loop.
const LOOP_FRAMES: f64 = 240.0;
/// The center of the walk's circle in the noise, and the width of the picture around it.
const CENTER: DVec2 = dvec2(10.0, 10.0);
const SPAN: f64 = 7.0;

/// The state of lesson 12.
pub struct Motion {
    scene: Scene,
    /// The distance that `t` moves in one frame.
    step: f64,
    /// The distance between the walker's two readings.
    offset: f64,
    /// The radius of the walk round the circle, in the noise.
    radius: f64,
    t: f64,
    frame: u32,
    is_playing: bool,
    clock: Clock,
    picture: ScenePreview,
}

impl Default for Motion {
    fn default() -> Self {
        let scene = parse_scene(&format!(
            "canvas = {{ width = 1024, height = 1024 }}\nview = {{ center = [{}, {}], span = {SPAN}, time = 0.4 }}\n\
             noise = {{ seed = 8, octaves = 2 }}\ncolor.range = [-0.7, 0.7]",
            CENTER.x, CENTER.y
        ));
        Self {
            scene,
            step: 0.02,
            offset: 20.0,
            radius: 1.0,
            t: 0.0,
            frame: HISTORY,
            is_playing: true,
            clock: Clock::default(),
            picture: ScenePreview::default(),
        }
    }
}

/// The lesson's noise, with values from 0 to 1 as p5 gives them.
struct UnitNoise(Noise);

impl UnitNoise {
    fn at(&self, position: DVec2) -> f64 {
        (0.5 + 0.7 * self.0.sample([position.x, position.y, 0.4])).clamp(0.0, 1.0)
    }

    fn along_line(&self, t: f64) -> f64 {
        self.at(dvec2(t, 0.3))
    }
}

/// Returns the point of the outline at an angle, for a value of the noise.
fn outline_point(angle: f64, value: f64) -> [f64; 2] {
    (DVec2::from_angle(angle) * (0.3 + 0.7 * value)).into()
}

fn angles() -> impl Iterator<Item = f64> {
    (0..=360).map(|degrees| f64::from(degrees).to_radians())
}

/// Makes a square graph with a title, which covers `low` to 1 along both axes.
fn square_graph(figure: &Figure, rect: Rect, title: &str, low: f64) -> Graph {
    figure.graph(figure.titled_picture(rect, Size::new(1, 1), title), low..=1.0, low..=1.0)
}

/// Draws the last frames of a value as a graph, with the dot that the value moves at its right end.
fn draw_history(figure: &Figure, rect: Rect, title: &str, style: Style, value: impl Fn(u32) -> f64) {
    let graph = figure.graph(figure.titled(rect, title).shrink(8.0), -f64::from(HISTORY)..=0.0, 0.0..=1.0);
    graph.horizontal_guide(0.0);
    graph.horizontal_guide(1.0);
    graph.vertical_line(0.0, Style::Faint);
    graph.line((0..HISTORY).map(|age| [-f64::from(age), value(age)]), style);
    graph.handle([0.0, value(0)]);
}

impl Motion {
    fn noise(&self) -> UnitNoise {
        UnitNoise(noise_of(&self.scene))
    }

    fn random_at(&self, age: u32) -> f64 {
        unit(hash([self.scene.noise.seed, self.frame.wrapping_sub(age)]))
    }

    /// Returns the `t` of the frame that is `age` frames old, if the step had always been as it is now.
    fn t_at(&self, age: u32) -> f64 {
        self.t - self.step * f64::from(age)
    }

    fn loop_angle(&self) -> f64 {
        TAU * (f64::from(self.frame) / LOOP_FRAMES).fract()
    }

    fn on_circle(&self, angle: f64) -> DVec2 {
        CENTER + self.radius * DVec2::from_angle(angle)
    }

    fn advance(&mut self, ui: &Ui) {
        if !self.is_playing {
            self.clock.stop();
            return;
        }
        let frames = self.clock.tick(ui.ctx().time()) as u32;
        self.frame = self.frame.wrapping_add(frames);
        self.t += self.step * f64::from(frames);
        self.clock.wake_for_next_step(ui.ctx());
    }

    fn draw_walker(&self, figure: &Figure, noise: &UnitNoise) {
        let [left, right] = split_to_fit(figure.rect, 0.5);
        let position = |age| [0.0, self.offset].map(|offset| noise.along_line(self.t_at(age) + offset));
        for (axis, rect) in above_and_below(left, 0.5).into_iter().enumerate() {
            let title = ["x = noise(t)", "y = noise(t + offset)"][axis];
            draw_history(figure, rect, title, Style::Thin, |age| position(age)[axis]);
        }
        let page = square_graph(figure, right, "The walker", 0.0);
        page.line([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]], Style::Faint);
        page.line((0..HISTORY).map(position), Style::Bold);
        page.handle(position(0));
    }

    fn draw_steps(&self, figure: &Figure, noise: &UnitNoise) {
        const SHOWN_LENGTH: f64 = 3.0;
        let [left, right] = split_to_fit(figure.rect, 0.5);
        let area = figure.titled(left, "The noise, and its readings").shrink(8.0);
        let graph = figure.graph(area, self.t - SHOWN_LENGTH..=self.t, 0.0..=1.0);
        graph.curve(|t| noise.along_line(t), Style::Thin);
        for t in (1..20).map(|age| self.t_at(age)).take_while(|t| self.t - t < SHOWN_LENGTH) {
            graph.dot([t, noise.along_line(t)]);
        }
        graph.handle([self.t, noise.along_line(self.t)]);
        draw_history(figure, right, "The dot, frame by frame", Style::Bold, |age| noise.along_line(self.t_at(age)));
    }

    fn draw_seam(&self, figure: &Figure, noise: &UnitNoise) {
        let [left, right] = split_to_fit(figure.rect, 0.5);
        let value = |angle: f64| noise.along_line(self.radius * angle);
        let graph = figure.graph(figure.titled(left, "A straight walk").shrink(8.0), 0.0..=TAU, 0.0..=1.0);
        graph.horizontal_guide(value(0.0));
        graph.curve(value, Style::Bold);
        let outline = square_graph(figure, right, "The outline", -1.0);
        outline.line(angles().map(|angle| outline_point(angle, value(angle))), Style::Bold);
        outline.line([0.0, TAU].map(|angle| outline_point(angle, value(angle))), Style::Dashed);
        for angle in [0.0, TAU] {
            graph.dot([angle, value(angle)]);
            outline.dot(outline_point(angle, value(angle)));
        }
    }

    fn draw_loop(&mut self, figure: &mut Figure, noise: &UnitNoise) {
        let [left, right] = split_to_fit(figure.rect, 0.5);
        let picture = figure.titled_picture(left, Size::new(1, 1), "A walk round a circle");
        if let Some(uv) = figure.pressed_uv(picture, "The circle") {
            self.radius = (((uv - 0.5).length() * SPAN).clamp(0.1, 3.0) * 100.0).round() / 100.0;
        }
        self.picture.paint_subject(figure.ui, picture, figure.jobs, Subject::finished(&self.scene));
        // The picture's y points down, and the outline's up. Both walks turn the same way on the screen.
        let on_screen = |angle: f64| marks::screen_from_uv(picture, (self.on_circle(-angle) - CENTER) / SPAN + 0.5);
        marks::line(figure.painter(), angles().map(on_screen).collect(), 2.0);
        marks::handle(figure.painter(), on_screen(self.loop_angle()));
        let point = |angle: f64| outline_point(angle, noise.at(self.on_circle(-angle)));
        let outline = square_graph(figure, right, "The outline", -1.0);
        outline.line(angles().map(point), Style::Bold);
        outline.handle(point(self.loop_angle()));
    }
}

impl Lesson for Motion {
    fn title(&self) -> &'static str {
        "12. Noise as motion"
    }

    fn steps(&self) -> &'static [StepText] {
        STEPS
    }

    fn formula(&mut self, step: usize) -> String {
        let Self { t, offset, radius, .. } = *self;
        let noise = self.noise();
        let now = noise.along_line(t);
        match step {
            0 => format!("random() = {:.2}\nnoise({t:.2}) = {now:.2}", self.random_at(0)),
            1 => format!(
                "x = noise({t:.2}) = {now:.2}\ny = noise({:.2}) = {:.2}",
                t + offset,
                noise.along_line(t + offset)
            ),
            2 => format!(
                "t = t + {:.3} = {t:.3}\nthe dot moves by {:+.3}",
                self.step,
                now - noise.along_line(self.t_at(1))
            ),
            3 => {
                let [start, end] = [0.0, TAU * radius].map(|t| noise.along_line(t));
                format!("at   0°: noise(0.00) = {start:.2}\nat 360°: noise({:.2}) = {end:.2}", TAU * radius)
            }
            _ => {
                let position = self.on_circle(-self.loop_angle());
                let [x, y] = position.to_array();
                format!(
                    "x = 10 + r·cos(a) = {x:.2}\ny = 10 + r·sin(a) = {y:.2}\nnoise(x, y) = {:.2}",
                    noise.at(position)
                )
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        Form::edit(ui, &mut self.scene, |form| form.controls(&[keys::noise::SEED]));
        let mut slider =
            |name: &str, value: &mut f64, range| _ = row(ui, name, |ui| number(ui, value, range, false, name));
        match step {
            0 | 2 => slider("Step", &mut self.step, STEP),
            1 => slider("Offset", &mut self.offset, range(0.0, 1000.0).slider(0.0, 20.0)),
            _ => slider("Radius", &mut self.radius, range(0.1, 3.0)),
        }
        if step != 3 {
            row(ui, "Playing", |ui| checkbox(ui, "Playing", &mut self.is_playing));
        }
    }

    fn toggle_play(&mut self) {
        self.is_playing = !self.is_playing;
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        if step != 3 {
            self.advance(figure.ui);
        }
        let noise = self.noise();
        match step {
            0 => {
                let [left, right] = split_to_fit(figure.rect, 0.5);
                draw_history(figure, left, "random()", Style::Thin, |age| self.random_at(age));
                draw_history(figure, right, "noise(t)", Style::Bold, |age| noise.along_line(self.t_at(age)));
            }
            1 => self.draw_walker(figure, &noise),
            2 => self.draw_steps(figure, &noise),
            3 => self.draw_seam(figure, &noise),
            _ => self.draw_loop(figure, &noise),
        }
    }

    fn sketch(&self, step: usize) -> Option<String> {
        let seed = self.scene.noise.seed.into();
        let constants = [("SEED", seed), ("STEP", self.step), ("OFFSET", self.offset), ("RADIUS", self.radius)];
        let with_value = |line: &str| {
            let replaced = constants.iter().find_map(|(name, value)| {
                let (_, remark) = line.strip_prefix(&format!("const {name} = "))?.split_once(';')?;
                Some(format!("const {name} = {};{remark}", (value * 1e4).round() / 1e4))
            });
            replaced.unwrap_or_else(|| line.into()) + "\n"
        };
        Some(SKETCHES[step].lines().map(with_value).collect())
    }

    fn hand_over(&self, _: usize) -> Handover {
        Handover { remark: Some("This is the noise that the lesson walks through."), ..self.scene.clone().into() }
    }
}
