//! Lesson 5: how a noise value becomes an angle and then a path, and how a curl field differs.

use egui::{Align2, Stroke, StrokeKind, Ui, Visuals, vec2};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    base::{
        geometry::{CANVAS_WIDTH, Size},
        memo::Memo,
    },
    model::flow::{Field, FieldKind, Particles},
    plan::{self, Plan, Subject},
    scene::{ColorSettings, Mode, Scene, keys},
    values::color::{Palette, Rgb},
};

use super::{
    figure::{Figure, columns, pixel_uv},
    lesson::{Handover, Lesson, StepText, parse_scene},
};
use crate::app::{
    canvas::clock::Clock,
    widgets::{
        form::Form,
        marks::{self, Tone, screen_from_uv},
        preview::ScenePreview,
    },
    window::theme,
};

const STEPS: &[StepText] = &[
    StepText {
        title: "A value becomes an angle",
        text: "Read the noise at a place, and take it as a share of a full turn. A value of 0 points right, and 0.25 points down. The noise is smooth, so neighboring arrows point nearly the same way.",
        task: "drag the point from dark to light, and watch its arrow turn.",
    },
    StepText {
        title: "Angles become a path",
        text: "Drop a particle, move it one small step along the arrow, and look again. Repeat that, and it draws a path. Thousands of such paths, in faint ink, make a flow-field drawing.",
        task: "drag the start around. Paths from far apart often end in the same river.",
    },
    StepText {
        title: "Angle gathers, curl does not",
        text: "The thin lines are contours: along each, the noise has one value. The angle field crosses them, and herds particles into rivers. It also leans to the right, since the noise is mostly near 0. The curl field runs along the contours, so an even spread stays even.",
        task: "press Spread again, and watch the two clumping figures part.",
    },
    StepText {
        title: "Evening out the lean",
        text: "Replace each value by its rank among all values, and every heading becomes equally common. That takes the lean out of the field. But the particles still gather, and drift off wherever their rivers go.",
        task: "change the seed. Which number does evening fix, and which not?",
    },
];

/// The number of steps that the probe's particle takes.
const PATH_STEPS: usize = 240;
/// The number of boxes along each side of the grid in which particles are counted, to measure their clumping.
const BOXES_PER_SIDE: usize = 10;

/// The state of lesson 5. Its first two steps show one field, and the last two compare two swarms of particles.
pub struct NoiseToFlow {
    scene: Scene,
    /// The uv of the point that the user drags.
    probe: DVec2,
    field: Memo<Scene, Field>,
    picture: ScenePreview,
    /// The left and right swarms, which are rebuilt when their scenes change.
    swarms: Memo<[Scene; 2], [Swarm; 2]>,
    /// The contour maps that are drawn behind the two swarms.
    contours: [ScenePreview; 2],
    clock: Clock,
}

impl Default for NoiseToFlow {
    fn default() -> Self {
        let scene = parse_scene(
            "canvas = { width = 1000, height = 1000 }\nview.span = 3\nnoise = { octaves = 2, seed = 3, tile = true, stagger = true }\n\
             color = { palette = 'cividis', range = [-0.5, 0.5] }\nflow = { edges = 'wrap', particles = 1000, speed = 3 }",
        );
        Self {
            scene,
            probe: dvec2(0.2, 0.45),
            field: Memo::default(),
            picture: ScenePreview::default(),
            swarms: Memo::default(),
            contours: Default::default(),
            clock: Clock::default(),
        }
    }
}

fn field_of(scene: &Scene) -> Field {
    Field::new(Plan::of(scene).source.build(), plan::flow::field(scene), 0)
}

/// The particles that move through one field, with their current statistics.
struct Swarm {
    particles: Particles,
    measures: Measures,
}

impl Swarm {
    /// Scatters new particles over the scene's field.
    fn new(scene: &Scene) -> Self {
        let particles = Particles::new(field_of(scene), plan::flow::trails(scene), 0);
        // The lesson's field does not change over time, so its lean is measured only once.
        let lean = agreement(particles.field(), grid_points(40));
        Self { measures: Measures::of(&particles, lean), particles }
    }

    fn advance(&mut self, steps: u64) {
        if steps > 0 {
            for _ in 0..steps {
                self.particles.step(None, &|| false);
            }
            self.measures = Measures::of(&self.particles, self.measures.lean);
        }
    }
}

/// The statistics that are shown for a swarm.
#[derive(Clone, Copy)]
struct Measures {
    /// The [`agreement`] of the velocities over the entire field.
    lean: f64,
    /// The [`agreement`] of the velocities at the particles.
    drift: f64,
    /// The variance of the particle counts in the boxes, divided by their mean. It is about 1 for a uniform spread.
    clumping: f64,
}

impl Measures {
    fn of(swarm: &Particles, lean: f64) -> Self {
        let mut counts = [0.0; BOXES_PER_SIDE * BOXES_PER_SIDE];
        for position in swarm.places() {
            let [column, row] = position.to_array().map(|coordinate| {
                ((coordinate / CANVAS_WIDTH * BOXES_PER_SIDE as f64) as usize).min(BOXES_PER_SIDE - 1)
            });
            counts[row * BOXES_PER_SIDE + column] += 1.0;
        }
        let mean = swarm.places().len() as f64 / counts.len() as f64;
        let variance = counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / counts.len() as f64;
        Self { lean, drift: agreement(swarm.field(), swarm.places()), clumping: variance / mean }
    }
}

/// Returns the length of the mean velocity at `positions`, divided by the mean speed.
///
/// The result is 1 if all the velocities have the same direction, and 0 if they cancel out.
fn agreement(field: &Field, positions: impl Iterator<Item = DVec2>) -> f64 {
    let velocities: Vec<DVec2> = positions.map(|position| field.velocity(position)).collect();
    let speeds: f64 = velocities.iter().map(|velocity| velocity.length()).sum();
    velocities.iter().sum::<DVec2>().length() / speeds.max(1e-9)
}

/// Divides the canvas into `side` by `side` squares, and returns their centers.
fn grid_points(side: usize) -> impl Iterator<Item = DVec2> {
    (0..side * side).map(move |index| pixel_uv(Size::new(side, side), index) * CANVAS_WIDTH)
}

/// Returns the titles of the left and right swarms.
fn swarm_names(step: usize) -> [&'static str; 2] {
    ["Angle", if step == 2 { "Curl" } else { "Evened" }]
}

impl NoiseToFlow {
    fn swarms(&mut self, step: usize) -> &mut [Swarm; 2] {
        let scenes = [self.scene.clone(), self.right_hand_scene(step)];
        self.swarms.get(&scenes, |scenes| scenes.each_ref().map(Swarm::new))
    }

    /// Returns the scene that a step compares with the angle field: the curl field, or the evened angle field.
    /// In the first two steps it is the angle field itself.
    fn right_hand_scene(&self, step: usize) -> Scene {
        let mut scene = self.scene.clone();
        scene.flow.field = if step == 2 { FieldKind::Curl } else { FieldKind::Angle };
        scene.flow.even = step == 3;
        scene
    }

    /// Returns a scene that draws only the contour lines of the noise, in the theme's colors.
    fn contour_map(&self, visuals: &Visuals) -> Scene {
        let [paper, ink] =
            [visuals.extreme_bg_color, visuals.weak_text_color()].map(|color| Rgb([color.r(), color.g(), color.b()]));
        let color = ColorSettings {
            palette: Palette::even(&[paper]),
            contours: 10,
            contour_width: 3.0,
            contour_color: ink,
            ..self.scene.color
        };
        Scene { color, ..self.scene.clone() }
    }

    /// Draws the noise with a grid of arrows. The probe gets a particle's path, or else one large arrow.
    fn draw_field(&mut self, figure: &Figure, shows_path: bool) {
        let rect = self.picture.paint_scene(figure.ui, figure.rect, figure.jobs, &self.scene);
        self.probe = figure.pressed_uv(rect, "The field").unwrap_or(self.probe);
        let field = &*self.field.get(&self.scene, field_of);
        let painter = figure.ui.painter_at(rect);
        let on_screen = |position: DVec2| screen_from_uv(rect, position / CANVAS_WIDTH);
        let heading = |position: DVec2| marks::on_screen(field.velocity(position)).normalized();
        for position in grid_points(18) {
            let arrow = heading(position) * rect.width() / 26.0;
            Tone::ON_PICTURE.arrow(&painter, on_screen(position) - arrow / 2.0, arrow, figure.scale);
        }
        let start = self.probe * CANVAS_WIDTH;
        if shows_path {
            let path = std::iter::successors(Some(start), |&position| Some(field.moved(position)));
            let path: Vec<_> =
                path.take(PATH_STEPS + 1).map(on_screen).take_while(|&position| rect.contains(position)).collect();
            marks::line(&painter, path.clone(), 4.0 * figure.scale);
            for &position in path.iter().step_by(20) {
                marks::dot(&painter, position, 5.5 * figure.scale);
            }
        } else {
            Tone::ON_PICTURE.arrow(&painter, on_screen(start), heading(start) * rect.width() / 6.0, 5.0 * figure.scale);
        }
        marks::handle(&painter, on_screen(start));
    }

    /// Draws the two swarms side by side with their statistics, and then moves their particles on.
    fn draw_swarms(&mut self, figure: &Figure, step: usize) {
        let due_steps = self.clock.tick(figure.ui.ctx().time());
        self.clock.wake_for_next_step(figure.ui.ctx());

        let areas = columns::<2>(figure.rect.with_max_y(figure.rect.bottom() - 52.0 * figure.scale));
        let rects = [0, 1].map(|side| figure.titled_picture(areas[side], Size::new(1, 1), swarm_names(step)[side]));
        if step == 2 {
            let contours = Subject::finished(&self.contour_map(figure.ui.visuals()));
            for (picture, rect) in self.contours.iter_mut().zip(rects) {
                picture.paint_subject(figure.ui, rect, figure.jobs, contours.clone());
            }
        }
        for (swarm, rect) in self.swarms(step).iter_mut().zip(rects) {
            let painter = figure.ui.painter_at(rect);
            let color = theme::accent_ink(figure.ui.visuals());
            let size = (rect.width() / 400.0).min(figure.scale);
            for position in swarm.particles.places() {
                let head = screen_from_uv(rect, position / CANVAS_WIDTH);
                let velocity = marks::on_screen(swarm.particles.field().velocity(position));
                painter.line_segment([head - velocity * rect.width() / 130.0, head], Stroke::new(1.2 * size, color));
                painter.circle_filled(head, 1.6 * size, figure.ink());
            }
            painter.rect_stroke(rect, 0, Stroke::new(1.5, figure.ink()), StrokeKind::Inside);
            let Measures { lean, drift, clumping } = swarm.measures;
            figure.text(
                rect.left_bottom() + vec2(0.0, 8.0),
                Align2::LEFT_TOP,
                format!("lean {lean:.2}    drift {drift:.2}\nclumping {clumping:.1}"),
            );
            // The swarm advances last, so that the figure shows the same numbers as the formula in this frame.
            swarm.advance(due_steps);
        }
    }
}

impl Lesson for NoiseToFlow {
    fn title(&self) -> &'static str {
        "5. From noise to flow"
    }

    fn steps(&self) -> &'static [StepText] {
        STEPS
    }

    fn formula(&mut self, step: usize) -> String {
        if step >= 2 {
            let rule = if step == 2 { "curl = (∂n/∂y, −∂n/∂x)" } else { "θ = 360° · rank(n)" };
            let line = |(swarm, name): (&Swarm, &str)| {
                let Measures { lean, drift, clumping } = swarm.measures;
                format!("\n{name:<8}{lean:4.2}  {drift:5.2}  {clumping:5.1}")
            };
            let lines: String = self.swarms(step).iter().zip(swarm_names(step)).map(line).collect();
            return format!(
                "{rule}\n        lean  drift  clumping{lines}\nlean: 1 if all arrows point one way\ndrift: 1 if all particles go one way\nclumping: 1 for an even spread"
            );
        }
        let field = &*self.field.get(&self.scene, field_of);
        let start = self.probe * CANVAS_WIDTH;
        let DVec2 { x, y } = start;
        let DVec2 { x: u, y: v } = field.velocity(start);
        let value = field.value(start);
        let turns = self.scene.flow.turns;
        match step {
            0 => {
                format!("θ = 360° · turns · n\n  = 360° · {turns:.2} · ({value:+.3}) = {:+.0}°", 360.0 * turns * value)
            }
            _ => format!(
                "next = here + speed·(cos θ, sin θ)\n  = ({x:.1}, {y:.1}) + ({u:+.1}, {v:+.1})\n  = ({:.1}, {:.1})",
                x + u,
                y + v
            ),
        }
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        Form::edit(ui, &mut self.scene, |form| {
            form.control(keys::noise::SEED);
            form.control_if(step < 2, keys::flow::TURNS);
        });
        if step >= 2 && ui.button("Spread again").clicked() {
            self.swarms = Memo::default();
        }
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        if step < 2 { self.draw_field(figure, step == 1) } else { self.draw_swarms(figure, step) }
    }

    fn hand_over(&self, step: usize) -> Handover {
        let mut scene = self.right_hand_scene(step);
        scene.mode = Mode::Flow;
        scene.flow.particles = 3000;
        scene.flow.speed = 1.5;
        scene.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use noisefield_engine::testing::{assert_close, with};

    #[test]
    fn the_field_is_cached_for_a_scene() {
        let mut lesson = NoiseToFlow::default();
        lesson.formula(0);
        assert!(lesson.field.is_for(&lesson.scene));
        lesson.field.get(&lesson.scene, |_| panic!("it was made again"));
    }

    #[test]
    fn the_measures_tell_the_fields_apart() {
        let lesson = NoiseToFlow::default();
        let measure_after_600_steps = |scene: Scene| {
            let mut swarm = Swarm::new(&scene);
            swarm.advance(600);
            swarm.measures
        };
        let wind = measure_after_600_steps(with(lesson.scene.clone(), "flow.turns", 0));
        assert_close(wind.lean * wind.drift, 1.0, 1e-9);
        assert_close(wind.clumping, 1.0, 0.4);
        let [angle, curl, evened] = [0, 2, 3].map(|step| measure_after_600_steps(lesson.right_hand_scene(step)));
        assert!(angle.lean > 0.3 && angle.clumping > 5.0);
        assert!(curl.lean < 0.05 && curl.clumping < 1.4);
        assert!(evened.lean < 0.05 && evened.clumping > 5.0);
    }
}
