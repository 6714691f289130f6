//! The last two figures of lesson 7, which show time as the third axis of the noise.

use egui::{Align2, Color32, Rect, Stroke, Ui, vec2};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    base::geometry::Size,
    model::view::STEPS_PER_SECOND,
    plan::Subject,
    scene::{Scene, keys},
};

use super::{
    figure::{Figure, Style, above_and_below, columns, image_from, pixel_uv},
    lesson::{noise_of, parse_scene},
};
use crate::app::{
    canvas::{clock::Clock, pixels::Pixels},
    widgets::{
        color32,
        form::Form,
        marks::{self, Tone, screen_from_uv},
        preview::{Preview, ScenePreview, fitted, pixels_in},
    },
};

/// The rate at which the left film changes its seed. Faster flashing would be a hazard on a projector.
const SEEDS_PER_SECOND: f64 = 2.0;
/// The length of time that the graphs cover.
const HISTORY_SECONDS: f64 = 8.0;
/// The offset of the block's back face, to the right and upward, as a fraction of the side of its front face.
const SLANT: f64 = 0.42;
/// The range of z that the block spans, as a fraction of its range of x.
const DEPTH: f64 = 0.6;

/// The state of the two figures: a pair of films, and a block of stacked frames.
pub struct Time {
    scene: Scene,
    /// The playing time of the films. It starts at [`HISTORY_SECONDS`], so that the graphs start full.
    seconds: f64,
    /// The uv of the point that the user drags.
    probe: DVec2,
    clock: Clock,
    films: [ScenePreview; 2],
    block: Preview<(Scene, Size)>,
}

impl Default for Time {
    fn default() -> Self {
        let scene = parse_scene(
            "canvas = { width = 800, height = 800 }\nview = { center = [2, 2], rate = 0.4 }\n\
             noise = { octaves = 2, seed = 20, stagger = true }\ncolor = { palette = 'cividis', range = [-0.5, 0.5], bands = 12 }",
        );
        Self {
            scene,
            seconds: HISTORY_SECONDS,
            probe: dvec2(0.6, 0.4),
            clock: Clock::default(),
            films: Default::default(),
            block: Preview::default(),
        }
    }
}

/// Finds the point of the block that is seen at a uv in its picture. Returns `None` for the background.
///
/// The result is the point's uv as seen from the front, its depth from 0 to 1, and the brightness of its face.
fn on_block(uv: DVec2) -> Option<(DVec2, f64, f32)> {
    let front = uv * (1.0 + SLANT) - dvec2(0.0, SLANT);
    let [past_side, past_top] = [(front.x - 1.0) / SLANT, -front.y / SLANT];
    let depth = past_side.max(past_top).max(0.0);
    let position = front + depth * dvec2(-SLANT, SLANT);
    let brightness = if depth == 0.0 {
        1.0
    } else if past_top > past_side {
        0.9
    } else {
        0.72
    };
    (position.x >= 0.0 && position.y <= 1.0).then_some((position, depth, brightness))
}

impl Time {
    pub fn scene(&self) -> Scene {
        self.scene.clone()
    }

    /// Returns the scene of each film at a given time. The first film changes its seed, and the second moves along z.
    fn frames(&self, seconds: f64) -> [Scene; 2] {
        let mut scenes = [self.scene.clone(), self.scene.clone()];
        scenes[0].noise.seed += (seconds * SEEDS_PER_SECOND) as u32;
        scenes[1].view.time += seconds * self.scene.view.rate;
        scenes
    }

    fn value_at_probe(&self, scene: &Scene) -> f64 {
        noise_of(scene).sample(scene.viewport().plane_from_uv(self.probe).extend(scene.view.time).into())
    }

    pub fn formula(&self, is_block: bool) -> String {
        let DVec2 { x, y } = self.scene.viewport().plane_from_uv(self.probe);
        if is_block {
            let z = self.scene.view.time;
            return format!(
                "front: n(x, y, {z:.2})\ntop:   n(x, 0, z)\nside:  n(4, y, z)\nn({x:.2}, {y:.2}, {z:.2}) = {:+.3}",
                self.value_at_probe(&self.scene)
            );
        }
        let [_, moving] = self.frames(self.seconds);
        let z = moving.view.time;
        format!(
            "z = start + rate · seconds\n  = {:.1} + {:.2} · {:.1} = {z:.2}\nn({x:.2}, {y:.2}, {z:.2}) = {:+.3}",
            self.scene.view.time,
            self.scene.view.rate,
            self.seconds,
            self.value_at_probe(&moving)
        )
    }

    pub fn controls(&mut self, ui: &mut Ui, is_block: bool) {
        let mut edited = self.scene.clone();
        Form::edit(ui, &mut edited, |form| {
            form.controls(&[if is_block { keys::view::TIME } else { keys::view::RATE }]);
        });
        if edited != self.scene {
            self.scene = edited;
            self.seconds = HISTORY_SECONDS;
        }
    }

    /// Advances the two films and draws them side by side, each above a graph of the probe's value over time.
    pub fn draw_films(&mut self, figure: &Figure) {
        self.seconds += self.clock.tick(figure.ui.ctx().time()) as f64 / STEPS_PER_SECOND;
        self.clock.wake_for_next_step(figure.ui.ctx());
        let names = ["A new seed each time", "Moving along z"];
        let side = (figure.rect.width() / 2.0).min(0.6 * figure.rect.height());
        let area = Rect::from_center_size(
            figure.rect.center(),
            vec2(2.0 * side + 10.0, (side / 0.6 + 30.0).min(figure.rect.height())).min(figure.rect.size()),
        );
        for (film, (column, frame)) in columns::<2>(area).into_iter().zip(self.frames(self.seconds)).enumerate() {
            let [top, bottom] = above_and_below(column, 0.66);
            let rect = figure.titled_picture(top, Size::new(1, 1), names[film]);
            self.probe = figure.pressed_uv(rect, names[film]).unwrap_or(self.probe);
            self.films[film].paint_subject(figure.ui, rect, figure.jobs, Subject::finished(&frame));
            marks::handle(figure.painter(), screen_from_uv(rect, self.probe));

            let history =
                figure.titled(Rect::from_x_y_ranges(rect.x_range(), bottom.y_range()), "The point, over time");
            let graph = figure.graph(history, self.seconds - HISTORY_SECONDS..=self.seconds, -0.6..=0.6);
            graph.horizontal_guide(0.0);
            graph.line(self.history(film), Style::Bold);
            graph.handle([self.seconds, self.value_at_probe(&frame)]);
        }
    }

    /// Returns the recent values at the probe, as `[seconds, value]` points. Film 0 gives steps, and film 1 a curve.
    fn history(&self, film: usize) -> Vec<[f64; 2]> {
        let start = self.seconds - HISTORY_SECONDS;
        if film == 1 {
            let noise = noise_of(&self.scene);
            let position = self.scene.viewport().plane_from_uv(self.probe);
            let at = |seconds: f64| {
                [seconds, noise.sample(position.extend(self.scene.view.time + seconds * self.scene.view.rate).into())]
            };
            return (0..=160).map(|piece| at(start + HISTORY_SECONDS * f64::from(piece) / 160.0)).collect();
        }
        let flat_segment = |seed_index: u32| {
            let ends = [seed_index, seed_index + 1]
                .map(|seed_index| (f64::from(seed_index) / SEEDS_PER_SECOND).clamp(start, self.seconds));
            let value = self.value_at_probe(&self.frames(ends[0])[0]);
            ends.map(|seconds| [seconds, value])
        };
        ((start * SEEDS_PER_SECOND) as u32..=(self.seconds * SEEDS_PER_SECOND) as u32).flat_map(flat_segment).collect()
    }

    /// Draws the block of stacked frames, with its edges, its axes and the probe.
    pub fn draw_block(&mut self, figure: &Figure) {
        let rect = fitted(figure.ui, Size::new(1, 1), figure.rect.shrink(26.0 * figure.scale));
        let side = pixels_in(figure.ui, rect).width.min(720);
        self.block.paint(
            figure.ui,
            rect,
            figure.jobs,
            &(self.scene.clone(), Size::new(side, side)),
            |(scene, size), _| render_block(scene, *size),
        );
        let slant = (SLANT / (1.0 + SLANT)) as f32 * rect.width();
        let front = rect.with_min_y(rect.top() + slant).with_max_x(rect.right() - slant);
        self.probe = figure.pressed_uv(front, "The front face").unwrap_or(self.probe);

        let back = vec2(slant, -slant);
        let painter = figure.painter();
        let edge = Stroke::new(2.0, figure.ink());
        painter.rect_stroke(front, 0, edge, egui::StrokeKind::Middle);
        painter.line(
            vec![
                front.left_top(),
                front.left_top() + back,
                front.right_top() + back,
                front.right_bottom() + back,
                front.right_bottom(),
            ],
            edge,
        );
        painter.line_segment([front.right_top(), front.right_top() + back], edge);
        let tone = Tone::on_page(figure.ui.visuals());
        let distance = 14.0 * figure.scale;
        for (name, start, arrow, anchor) in [
            ("x", front.left_bottom() + vec2(0.0, distance), vec2(0.3 * front.width(), 0.0), Align2::LEFT_CENTER),
            ("y", front.left_top() - vec2(distance, 0.0), vec2(0.0, 0.3 * front.width()), Align2::CENTER_TOP),
            ("z, or time", front.right_bottom() + vec2(distance, distance) * 0.7, back * 0.45, Align2::LEFT_TOP),
        ] {
            tone.arrow(painter, start, arrow, 1.5 * figure.scale);
            figure.text(
                start + arrow + arrow.normalized() * 4.0 + vec2(0.0, if name.len() > 1 { 12.0 } else { 0.0 }),
                anchor,
                name,
            );
        }
        marks::handle(painter, screen_from_uv(front, self.probe));
    }
}

/// Renders the front, top and side faces of the block, on a transparent background.
fn render_block(scene: &Scene, size: Size) -> Pixels {
    let viewport = scene.viewport();
    let point = |index| {
        let (uv, depth, _) = on_block(pixel_uv(size, index)).unwrap_or_default();
        viewport.plane_from_uv(uv).extend(scene.view.time + depth * DEPTH * viewport.extent.x).into()
    };
    let mut values = vec![0.0; size.area()];
    noise_of(scene).fill_points(&(0..size.area()).map(point).collect::<Vec<_>>(), &mut values);
    let colors = scene.color.palette.swatches(scene.color.bands);
    image_from(size, |index, uv| {
        let color = color32(colors[(((values[index] + 0.5) * colors.len() as f32) as usize).min(colors.len() - 1)]);
        on_block(uv).map_or(Color32::TRANSPARENT, |(.., brightness)| Color32::BLACK.lerp_to_gamma(color, brightness))
    })
}
