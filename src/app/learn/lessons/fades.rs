//! Lesson 3: why the fade curve is a quintic.

use egui::{Align2, Color32, Rect, Ui, vec2};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    base::geometry::Size,
    model::noise::{
        Noise,
        plain::{Corner, fade},
    },
    scene::{Scene, keys},
};

use super::{
    figure::{Figure, Style, above_and_below, columns},
    lesson::{Handover, Lesson, StepText, noise_of, parse_scene},
};
use crate::app::{
    canvas::pixels::Pixels,
    widgets::{
        fields::row,
        form::Form,
        preview::{Preview, pixels_in},
        segments,
    },
};

const STEPS: &[StepText] = &[
    StepText {
        title: "Linear leaves creases",
        text: "The simplest fade is a straight line. But its slope jumps at the edge of each cell, and so does the slope of the noise. Light depends on slope, so a lit surface shows every edge as a sharp crease.",
        task: "move the light. Which creases vanish when it runs along them?",
    },
    StepText {
        title: "Cubic is nearly enough",
        text: "Perlin's first noise used this S-curve. Its slope is 0 at both ends, so the creases go. Its curvature still jumps there, which shows in polished and bump-mapped surfaces.",
        task: "switch to Curvature, and the grid is back.",
    },
    StepText {
        title: "Quintic hides the grid",
        text: "In 2002 Perlin changed to this curve. Both its slope and its curvature are 0 at the ends, so the cells join without a jump in either. This is the fade that the studio uses.",
        task: "drag along the graphs to t = 0 or t = 1, and read all three numbers.",
    },
    StepText {
        title: "The same noise, three ways",
        text: "These surfaces have the same gradients, and differ only in the fade. Each step up in the curve moves the jump one derivative further from what the eye can see.",
        task: "switch between Light and Curvature. Which fades pass each test?",
    },
];

/// A fade curve, with its first two derivatives.
struct Fade {
    name: &'static str,
    /// The formulas of the curve, its slope and its curvature, as text.
    formulas: [&'static str; 3],
    /// The curve, its slope and its curvature. The index is the order of the derivative.
    functions: [fn(f64) -> f64; 3],
}

const FADES: [Fade; 3] = [
    Fade { name: "Linear", formulas: ["t", "1", "0"], functions: [|t| t, |_| 1.0, |_| 0.0] },
    Fade {
        name: "Cubic",
        formulas: ["3t² − 2t³", "6t − 6t²", "6 − 12t"],
        functions: [|t| t * t * (3.0 - 2.0 * t), |t| 6.0 * t * (1.0 - t), |t| 6.0 - 12.0 * t],
    },
    Fade {
        name: "Quintic",
        formulas: ["6t⁵ − 15t⁴ + 10t³", "30t²(1 − t)²", "60t(1 − t)(1 − 2t)"],
        functions: [fade, |t| 30.0 * (t * (1.0 - t)).powi(2), |t| 60.0 * t * (1.0 - t) * (1.0 - 2.0 * t)],
    },
];

const CELLS_PER_SIDE: f64 = 4.0;
/// The largest size at which a surface is rendered. It is smooth, so more pixels would only cost time.
const MAX_PICTURE_SIZE: Size = Size::new(420, 420);

/// The state of lesson 3. Its first three steps show one fade each, and the last shows all three.
pub struct Fades {
    scene: Scene,
    /// The position in the cell, from 0 to 1, at which the graphs are read.
    t: f64,
    shows_curvature: bool,
    /// One picture for each fade.
    pictures: [Preview<(Scene, Size, bool, usize)>; 3],
}

impl Default for Fades {
    fn default() -> Self {
        let scene = parse_scene(
            "noise = { basis = 'unit-gradient', octaves = 1, seed = 5 }\ncolor = { relief = 1.0, palette = ['#9e9e9e'] }\n\
             canvas = { width = 768, height = 768 }\nview.center = [2, 2]",
        );
        Self { scene, t: 0.3, shows_curvature: false, pictures: Default::default() }
    }
}

/// Returns the value of the noise's first octave, blended with `curve` in place of the usual fade.
fn height(noise: &Noise, position: DVec2, curve: fn(f64) -> f64) -> f64 {
    noise.cell_corners(&noise.octaves()[0], position.extend(0.0).into(), curve).iter().map(Corner::contribution).sum()
}

/// Renders the noise in gray, either as a lit surface or as a map of its curvature.
fn render_surface(scene: &Scene, size: Size, shows_curvature: bool, curve: fn(f64) -> f64) -> Pixels {
    let noise = noise_of(scene);
    // The heights have a border of one pixel, so that every pixel has four neighbors for the finite differences.
    let stride = size.width + 2;
    let spacing = CELLS_PER_SIDE / size.width as f64;
    let height =
        |index: usize| height(&noise, (dvec2((index % stride) as f64, (index / stride) as f64) - 0.5) * spacing, curve);
    let heights: Vec<f64> = (0..stride * (size.height + 2)).map(height).collect();
    let (sin, cos) = scene.color.light.to_radians().sin_cos();
    let gray = |pixel: usize| {
        let index = (pixel / size.width + 1) * stride + pixel % size.width + 1;
        let [left, right, up, down] =
            [index - 1, index + 1, index - stride, index + stride].map(|index| heights[index]);
        let brightness = if shows_curvature {
            0.5 - (left + right + up + down - 4.0 * heights[index]) / (spacing * spacing) / 40.0
        } else {
            let x = (right - left) / (2.0 * spacing);
            let y = (down - up) / (2.0 * spacing);
            0.62 * (1.0 - x * sin + y * cos) / (1.0 + x * x + y * y).sqrt()
        };
        Color32::from_gray((255.0 * brightness) as u8)
    };
    Pixels::from_colors(size, (0..size.area()).map(gray).collect())
}

impl Fades {
    fn draw_surface(&mut self, figure: &Figure, area: Rect, fade_index: usize, title: &str) {
        let rect = figure.titled_picture(area, Size::new(1, 1), title);
        let size = pixels_in(figure.ui, rect);
        let size = if size.width > MAX_PICTURE_SIZE.width { MAX_PICTURE_SIZE } else { size };
        let key = (self.scene.clone(), size, self.shows_curvature, fade_index);
        self.pictures[fade_index].paint(
            figure.ui,
            rect,
            figure.jobs,
            &key,
            |(scene, size, shows_curvature, fade_index), _| {
                render_surface(scene, *size, *shows_curvature, FADES[*fade_index].functions[0])
            },
        );
    }

    /// Plots the derivative of a fade that has the given `order`, where 0 is the curve itself.
    ///
    /// The plot reaches past both ends of the cell. A corner's weight stays at 0 or 1 there, so any jump is visible.
    fn draw_graph(&mut self, figure: &Figure, rect: Rect, fade_index: usize, order: usize, title: &str) {
        let rect = figure.titled(rect, title);
        let function = FADES[fade_index].functions[order];
        if let Some(uv) = figure.pressed_uv(rect, &format!("{title} of {}", FADES[fade_index].name)) {
            self.t = (uv.x * 1.4 - 0.2).clamp(0.0, 1.0);
        }
        let graph = figure.graph(
            rect.with_max_y(rect.bottom() - 18.0 * figure.scale),
            -0.2..=1.2,
            [0.0..=1.0, 0.0..=2.0, -6.5..=6.5][order].clone(),
        );
        graph.horizontal_guide(0.0);
        let value_after_cell = if order == 0 { 1.0 } else { 0.0 };
        for (t, outside, edge) in [(0.0, 0.0, -0.2), (1.0, value_after_cell, 1.2)] {
            graph.vertical_line(t, Style::Faint);
            graph.line([[edge, outside], [t, outside]], Style::Bold);
            graph.line([[t, outside], [t, function(t)]], Style::Dashed);
            figure.text(egui::pos2(graph.on_screen([t, 0.0]).x, graph.rect.bottom() + 3.0), Align2::CENTER_TOP, t);
            if function(t) != outside {
                let (anchor, shift) = if t == 0.0 { (Align2::RIGHT_CENTER, -6.0) } else { (Align2::LEFT_CENTER, 6.0) };
                let middle = graph.on_screen([t, f64::midpoint(outside, function(t))]);
                figure.text(middle + vec2(shift, 0.0), anchor, "jump");
            }
        }
        graph.line((0..=100).map(|index| f64::from(index) / 100.0).map(|t| [t, function(t)]), Style::Bold);
        graph.handle([self.t, function(self.t)]);
    }
}

impl Lesson for Fades {
    fn title(&self) -> &'static str {
        "3. Why that curve"
    }

    fn steps(&self) -> &'static [StepText] {
        STEPS
    }

    fn formula(&mut self, step: usize) -> String {
        // Adding 0.0 turns -0.0 into 0.0, so that zero is printed with a plus sign.
        let lines = match FADES.get(step) {
            Some(fade) => [0, 1, 2].map(|order| {
                format!(
                    "{} = {:<19}= {:+.3}",
                    ["f  ", "f' ", "f''"][order],
                    fade.formulas[order],
                    fade.functions[order](self.t) + 0.0
                )
            }),
            None => FADES.each_ref().map(|fade| {
                format!(
                    "{:<8}{}",
                    fade.name,
                    fade.functions.map(|function| format!("{:+8.3}", function(self.t) + 0.0)).concat()
                )
            }),
        };
        let headings = if step < FADES.len() { "" } else { "   f       f'      f''" };
        format!("t = {:.2}{headings}\n{}", self.t, lines.join("\n"))
    }

    fn controls(&mut self, ui: &mut Ui, _: usize) {
        let chosen = row(ui, "Show", |ui| segments(ui, &["Light", "Curvature"], Some(self.shows_curvature.into()))).1;
        if let Some(chosen) = chosen {
            self.shows_curvature = chosen == 1;
        }
        Form::edit(ui, &mut self.scene, |form| {
            form.control(keys::noise::SEED);
            form.control_if(!self.shows_curvature, keys::color::LIGHT);
        });
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        let title = if self.shows_curvature { "The noise's curvature" } else { "The noise, lit" };
        if step < FADES.len() {
            let (left, right) = figure.rect.split_left_right_at_fraction(0.42);
            let [top, rest] =
                above_and_below(left.with_max_x(left.right() - 20.0).with_min_x(left.left() + 14.0), 1.0 / 3.0);
            let [middle, bottom] = above_and_below(rest, 0.5);
            for (order, (rect, title)) in
                [(top, "Fade f"), (middle, "Slope f'"), (bottom, "Curvature f''")].into_iter().enumerate()
            {
                self.draw_graph(figure, rect, step, order, title);
            }
            return self.draw_surface(figure, right, step, title);
        }
        for (fade_index, column) in columns::<3>(figure.rect).into_iter().enumerate() {
            let [top, bottom] = above_and_below(column, 0.42);
            self.draw_graph(figure, top, fade_index, 0, FADES[fade_index].name);
            self.draw_surface(figure, bottom, fade_index, title);
        }
    }

    fn is_plain_scene(&self, step: usize) -> bool {
        step >= 2
    }

    fn hand_over(&self, step: usize) -> Handover {
        let Some(fade) = FADES[..2].get(step) else { return self.scene.clone().into() };
        let noise = noise_of(&self.scene);
        let value = |uv: DVec2| height(&noise, uv * CELLS_PER_SIDE, fade.functions[0]);
        let remark = "The studio's fade is always the quintic, so this surface is an image layer.";
        Handover::as_image(
            self.scene.clone(),
            &format!("{} fade", fade.name.to_lowercase()),
            Size::new(768, 768),
            value,
            remark,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::FADES;
    use noisefield_engine::testing::assert_close;

    #[test]
    fn the_derivatives_are_those_of_the_curves() {
        for (fade, order, t) in
            FADES.iter().flat_map(|fade| (0..20).map(move |case| (fade, case % 2, case as f64 / 19.0)))
        {
            let difference = (fade.functions[order](t + 1e-6) - fade.functions[order](t - 1e-6)) / 2e-6;
            assert_close(fade.functions[order + 1](t), difference, 1e-6);
        }
    }
}
