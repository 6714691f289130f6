//! Lesson 5: from a value to an angle to a path, and the curl beside it.

use egui::{Align2, Stroke, StrokeKind, Ui, Visuals, vec2};

use glam::{DVec2, dvec2};

use super::{
    figure::{Figure, columns, pixel_uv},
    lesson::{HandedOver, Lesson, StepText, scene_of},
};
use crate::{
    app::{
        clock::Clock,
        theme,
        widgets::{
            form::Form,
            marks::{self, Tone, screen_from_uv},
            preview::ScenePreview,
        },
    },
    color::{Palette, Rgb},
    flow::{Field, FieldKind, Particles},
    geometry::{CANVAS_WIDTH, Size},
    memo::Memo,
    plan::{self, Plan, Subject},
    scene::{ColorSettings, Mode, Scene},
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

const PATH_STEPS: usize = 240;
/// The spread is measured in this many boxes a side.
const BOXES: usize = 10;

pub struct NoiseToFlow {
    scene: Scene,
    /// A place in the picture.
    probe: DVec2,
    field: Memo<Scene, Field>,
    picture: ScenePreview,
    /// For the scenes on the left and on the right.
    swarms: Memo<[Scene; 2], [Swarm; 2]>,
    contours: [ScenePreview; 2],
    clock: Clock,
}

impl Default for NoiseToFlow {
    fn default() -> Self {
        let scene = scene_of(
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

struct Swarm {
    particles: Particles,
    measures: Measures,
}

impl Swarm {
    fn spread(scene: &Scene) -> Self {
        let particles = Particles::new(field_of(scene), plan::flow::trails(scene), 0);
        // The lesson's field stands still, so its lean is measured once.
        let lean = agreement(particles.field(), grid(40));
        Self { measures: Measures::of(&particles, lean), particles }
    }

    fn advance(&mut self, steps: u64) {
        if steps > 0 {
            (0..steps).for_each(|_| self.particles.step(None, &|| false));
            self.measures = Measures::of(&self.particles, self.measures.lean);
        }
    }
}

/// How a swarm is doing.
#[derive(Clone, Copy)]
struct Measures {
    /// The agreement of the whole field.
    lean: f64,
    /// The same for the particles.
    drift: f64,
    /// The variance of the counts in boxes over their mean: about 1 for an even random spread.
    clumping: f64,
}

impl Measures {
    fn of(swarm: &Particles, lean: f64) -> Self {
        let mut counts = [0.0; BOXES * BOXES];
        for place in swarm.places() {
            let [column, row] =
                place.to_array().map(|part| ((part / CANVAS_WIDTH * BOXES as f64) as usize).min(BOXES - 1));
            counts[row * BOXES + column] += 1.0;
        }
        let mean = swarm.places().len() as f64 / counts.len() as f64;
        let variance = counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / counts.len() as f64;
        Self { lean, drift: agreement(swarm.field(), swarm.places()), clumping: variance / mean }
    }
}

/// The length of the mean velocity at `places` over the mean speed: 0 if they lean no way.
fn agreement(field: &Field, places: impl Iterator<Item = DVec2>) -> f64 {
    let velocities: Vec<DVec2> = places.map(|place| field.velocity(place)).collect();
    let speeds: f64 = velocities.iter().map(|velocity| velocity.length()).sum();
    velocities.iter().sum::<DVec2>().length() / speeds.max(1e-9)
}

/// The middles of `side` by `side` squares of the canvas.
fn grid(side: usize) -> impl Iterator<Item = DVec2> {
    (0..side * side).map(move |index| pixel_uv(Size::new(side, side), index) * CANVAS_WIDTH)
}

fn names(step: usize) -> [&'static str; 2] {
    ["Angle", if step == 2 { "Curl" } else { "Evened" }]
}

impl NoiseToFlow {
    fn swarms(&mut self, step: usize) -> &mut [Swarm; 2] {
        let scenes = [self.scene.clone(), self.rival(step)];
        self.swarms.get(&scenes, |scenes| scenes.each_ref().map(Swarm::spread))
    }

    /// The scene of the right-hand swarm.
    fn rival(&self, step: usize) -> Scene {
        let mut scene = self.scene.clone();
        scene.flow.field = if step == 2 { FieldKind::Curl } else { FieldKind::Angle };
        scene.flow.even = step == 3;
        scene
    }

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

    fn draw_field(&mut self, figure: &Figure, shows_path: bool) {
        let rect = self.picture.paint_scene(figure.ui, figure.rect, figure.jobs, &self.scene);
        self.probe = figure.pressed(rect, "The field").unwrap_or(self.probe);
        let field = &*self.field.get(&self.scene, field_of);
        let painter = figure.ui.painter_at(rect);
        let on_screen = |place: DVec2| screen_from_uv(rect, place / CANVAS_WIDTH);
        let heading = |place: DVec2| marks::on_screen(field.velocity(place)).normalized();
        for place in grid(18) {
            let reach = heading(place) * rect.width() / 26.0;
            Tone::ON_PICTURE.arrow(&painter, on_screen(place) - reach / 2.0, reach, figure.scale);
        }
        let start = self.probe * CANVAS_WIDTH;
        if shows_path {
            let path = std::iter::successors(Some(start), |&place| Some(field.moved(place)));
            let path: Vec<_> =
                path.take(PATH_STEPS + 1).map(on_screen).take_while(|&place| rect.contains(place)).collect();
            marks::line(&painter, path.clone(), 4.0 * figure.scale);
            path.iter().step_by(20).for_each(|&place| marks::dot(&painter, place, 5.5 * figure.scale));
        } else {
            Tone::ON_PICTURE.arrow(&painter, on_screen(start), heading(start) * rect.width() / 6.0, 5.0 * figure.scale);
        }
        marks::handle(&painter, on_screen(start));
    }

    fn draw_swarms(&mut self, figure: &Figure, step: usize) {
        let due = self.clock.tick(figure.ui.ctx().time());
        self.clock.wake_for_next_step(figure.ui.ctx());

        let rooms = columns::<2>(figure.rect.with_max_y(figure.rect.bottom() - 52.0 * figure.scale));
        let plates = [0, 1].map(|side| figure.plate(rooms[side], Size::new(1, 1), names(step)[side]));
        if step == 2 {
            let contours = Subject::finished(&self.contour_map(figure.ui.visuals()));
            self.contours
                .iter_mut()
                .zip(plates)
                .for_each(|(picture, rect)| picture.paint_subject(figure.ui, rect, figure.jobs, contours.clone()));
        }
        for (swarm, rect) in self.swarms(step).iter_mut().zip(plates) {
            let painter = figure.ui.painter_at(rect);
            let color = theme::accent_ink(figure.ui.visuals());
            let size = (rect.width() / 400.0).min(figure.scale);
            for place in swarm.particles.places() {
                let head = screen_from_uv(rect, place / CANVAS_WIDTH);
                let velocity = marks::on_screen(swarm.particles.field().velocity(place));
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
            // Last, so that the formula has shown the same numbers.
            swarm.advance(due);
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
            let lines: String = self.swarms(step).iter().zip(names(step)).map(line).collect();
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
            form.control("noise.seed");
            form.control_if(step < 2, "flow.turns");
        });
        if step >= 2 && ui.button("Spread again").clicked() {
            self.swarms = Memo::default();
        }
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        if step < 2 { self.draw_field(figure, step == 1) } else { self.draw_swarms(figure, step) }
    }

    fn hand_over(&self, step: usize) -> HandedOver {
        let mut scene = self.rival(step);
        scene.mode = Mode::Flow;
        scene.flow.particles = 3000;
        scene.flow.speed = 1.5;
        scene.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, with};

    #[test]
    fn the_field_is_made_once_for_a_scene() {
        let mut lesson = NoiseToFlow::default();
        lesson.formula(0);
        assert!(lesson.field.is_for(&lesson.scene));
        lesson.field.get(&lesson.scene, |_| panic!("it was made again"));
    }

    #[test]
    fn the_measures_tell_the_fields_apart() {
        let lesson = NoiseToFlow::default();
        let after_a_while = |scene: Scene| {
            let mut swarm = Swarm::spread(&scene);
            swarm.advance(600);
            swarm.measures
        };
        let wind = after_a_while(with(lesson.scene.clone(), "flow.turns", 0));
        assert_close(wind.lean * wind.drift, 1.0, 1e-9);
        assert_close(wind.clumping, 1.0, 0.4);
        let [angle, curl, evened] = [0, 2, 3].map(|step| after_a_while(lesson.rival(step)));
        assert!(angle.lean > 0.3 && angle.clumping > 5.0);
        assert!(curl.lean < 0.05 && curl.clumping < 1.4);
        assert!(evened.lean < 0.05 && evened.clumping > 5.0);
    }
}
