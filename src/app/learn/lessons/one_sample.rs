//! Lesson 2: one cell of gradient noise, whose gradients the user can rotate.

use egui::{Align2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    base::geometry::Size,
    model::noise::plain::{CELL_SIDES, Corner, fade},
    values::color::Palette,
};

use super::{
    cell_surface,
    figure::{Figure, image_from, split_to_fit},
    lesson::{Handover, Lesson, StepText, parse_scene},
};
use crate::app::{
    widgets::{
        color32,
        fields::row,
        marks::{self, Tone, screen_from_uv},
        preview::{Preview, fitted, pixels_in},
        segments,
    },
    window::theme,
};

const STEPS: &[StepText] = &[
    StepText {
        title: "Four corners, four arrows",
        text: "Every sample lies in one cell of the lattice. As on a screen, x runs right and y runs down. Each corner has a random arrow, its gradient. Here it is flat and 1 long; the studio's are 3D, such as (1, 0, −1), and work the same way. The value depends only on these arrows and on the offsets from the corners.",
        task: "drag the point through the cell, and turn an arrow by its tip.",
    },
    StepText {
        title: "Each arrow makes a ramp",
        text: "A corner tilts the whole plane into a ramp that is 0 at the corner and rises along its arrow. The ramp's height at the sample is a dot product: the gradient times the offset. Light is high, and dark is low.",
        task: "move the point at right angles to the arrow. The height stays the same.",
    },
    StepText {
        title: "Near corners count more",
        text: "Each corner's say fades from 1 at the corner itself to 0 at the far sides of the cell. The fade curve is applied to x and to y, and the two are multiplied. The four weights always add up to 1.",
        task: "find the one place where all four weights are equal.",
    },
    StepText {
        title: "Blend the ramps",
        text: "Multiply each ramp by its weight, and add the four. That is Perlin noise. The next cell shares two of these corners, so the pieces join without a seam.",
        task: "turn the arrows to raise a hill, and then to make a saddle.",
    },
];

const CORNER_NAMES: [&str; 4] = ["A", "B", "C", "D"];
/// The length of an arrow, as a fraction of the cell.
const ARROW_LENGTH: f32 = 0.22;

/// The named shapes that the user can choose, each with the angles of its four gradients in degrees.
const SHAPES: [(&str, [f32; 4]); 3] = [
    ("Hill", [45.0, 135.0, -45.0, -135.0]),
    ("Hollow", [-135.0, -45.0, 135.0, 45.0]),
    ("Saddle", [-45.0, -135.0, 45.0, 135.0]),
];

/// The state of lesson 2.
pub struct OneSample {
    /// The angle of each corner's gradient, in radians clockwise from the right.
    angles: [f32; 4],
    /// The position of the sample in the cell, with x and y from 0 to 1.
    point: DVec2,
    /// The corner whose ramp or weight is shown.
    shown_corner: usize,
    /// The rotation of the 3D surface, in radians.
    rotation: f64,
    picture: Preview<([f32; 4], usize, usize, Size)>,
}

impl Default for OneSample {
    fn default() -> Self {
        Self {
            angles: [0.15, 2.2, 2.6, 0.9],
            point: dvec2(0.62, 0.36),
            shown_corner: 0,
            rotation: 0.4,
            picture: Preview::default(),
        }
    }
}

/// Returns the ramp and weight of each corner at a position in the cell.
fn corners(angles: [f32; 4], DVec2 { x, y }: DVec2) -> [Corner; 4] {
    [0, 1, 2, 3].map(|corner| {
        let (sin, cos) = f64::from(angles[corner]).sin_cos();
        Corner::ramp(CELL_SIDES[corner], [cos, sin, 0.0], [x, y, 0.0], fade)
    })
}

/// Returns the value that a step shows at a position in the cell: one corner's ramp, one corner's weight, or the noise.
fn shown_value(gradients: &[[f64; 3]; 4], shown_corner: usize, step: usize, DVec2 { x, y }: DVec2) -> f64 {
    let corner = |index: usize| Corner::ramp(CELL_SIDES[index], gradients[index], [x, y, 0.0], fade);
    match step {
        1 => corner(shown_corner).height,
        2 => corner(shown_corner).weight,
        _ => (0..4).map(|index| corner(index).contribution()).sum(),
    }
}

/// Maps a value that a step shows to a position in the palette.
fn shade(value: f64, step: usize) -> f64 {
    match step {
        1 => value / 2.4 + 0.5,
        2 => value,
        _ => value / 1.2 + 0.5,
    }
}

/// Draws the x axis along the top of the cell and the y axis along its left side, with their ticks.
fn draw_axes(figure: &Figure, cell: Rect) {
    let tone = Tone::on_page(figure.ui.visuals());
    let distance = 14.0 * figure.scale;
    for (name, along, outward, anchor) in
        [("x", Vec2::X, -Vec2::Y, Align2::CENTER_BOTTOM), ("y", Vec2::Y, -Vec2::X, Align2::RIGHT_CENTER)]
    {
        let start = cell.min + outward * distance + along * 0.35 * cell.width();
        tone.arrow(figure.painter(), start, along * 0.3 * cell.width(), 1.5 * figure.scale);
        figure.text(start + along * 0.15 * cell.width() + outward * 5.0, anchor, name);
        for tenth in 1..10 {
            let tick_start = cell.min + along * cell.width() * tenth as f32 / 10.0;
            figure.painter().line_segment(
                [tick_start, tick_start + outward * if tenth == 5 { 8.0 } else { 4.0 }],
                Stroke::new(1.0, figure.ink()),
            );
        }
    }
}

impl OneSample {
    fn draw_surface(&mut self, figure: &Figure, area: Rect, step: usize) {
        let gradients = corners(self.angles, DVec2::ZERO).map(|corner| corner.gradient);
        let value = |position| shown_value(&gradients, self.shown_corner, step, position);
        let height = |position| value(position) * if step == 1 { 0.42 } else { 0.5 };
        cell_surface::draw(
            figure,
            area,
            &mut self.rotation,
            height,
            |position| shade(value(position), step),
            self.point,
            CORNER_NAMES,
        );
    }

    /// Fills the cell with bands of color, whose edges are the contour lines of the value.
    fn shade_cell(&mut self, figure: &Figure, cell: Rect, step: usize) {
        let size = pixels_in(figure.ui, cell);
        self.picture.paint(
            figure.ui,
            cell,
            figure.jobs,
            &(self.angles, self.shown_corner, step, size),
            |&(angles, shown_corner, step, size), _| {
                let colors = Palette::builtin("cividis").swatches(16);
                let gradients = corners(angles, DVec2::ZERO).map(|corner| corner.gradient);
                image_from(size, |_, position| {
                    let palette_pos = shade(shown_value(&gradients, shown_corner, step, position), step);
                    color32(colors[((palette_pos * 16.0) as usize).min(15)])
                })
            },
        );
    }
}

impl Lesson for OneSample {
    fn title(&self) -> &'static str {
        "2. One sample, step by step"
    }

    fn steps(&self) -> &'static [StepText] {
        STEPS
    }

    fn formula(&mut self, step: usize) -> String {
        let corners = corners(self.angles, self.point);
        let DVec2 { x, y } = self.point;
        let line_per_corner = |line: &dyn Fn(&Corner) -> String| {
            [0, 1, 2, 3].map(|index| format!("{} {}", CORNER_NAMES[index], line(&corners[index]))).join("\n")
        };
        let pair = |[x, y, _]: [f64; 3]| format!("({x:+.2}, {y:+.2})");
        let factor = |side: i8, name: &str| if side == 0 { format!("(1−{name})") } else { format!("  {name}  ") };
        match step {
            0 => format!(
                "  gradient        offset\n{}",
                line_per_corner(&|corner| format!("{}  {}", pair(corner.gradient), pair(corner.offset)))
            ),
            1 => format!(
                "  gradient · offset = ramp\n{}",
                line_per_corner(&|corner| format!(
                    "{}·{} = {:+.2}",
                    pair(corner.gradient),
                    pair(corner.offset),
                    corner.height
                ))
            ),
            2 => format!(
                "u = fade({x:.2}) = {:.3}\nv = fade({y:.2}) = {:.3}\n{}",
                fade(x),
                fade(y),
                line_per_corner(&|corner| format!(
                    "{}·{} = {:.3}",
                    factor(corner.side[0], "u"),
                    factor(corner.side[1], "v"),
                    corner.weight
                ))
            ),
            _ => format!(
                "  ramp   · weight\n{}\n           noise = {:+.3}",
                line_per_corner(&|corner| format!(
                    "{:+.3} · {:.3} = {:+.3}",
                    corner.height,
                    corner.weight,
                    corner.contribution()
                )),
                corners.iter().map(Corner::contribution).sum::<f64>()
            ),
        }
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        if matches!(step, 1 | 2) {
            let chosen = row(ui, "Show corner", |ui| segments(ui, &CORNER_NAMES, Some(self.shown_corner))).1;
            self.shown_corner = chosen.unwrap_or(self.shown_corner);
        }
        if step == 3 {
            let current = SHAPES.iter().position(|(_, angles)| angles.map(f32::to_radians) == self.angles);
            if let Some(chosen) = row(ui, "Or take a", |ui| segments(ui, &SHAPES.map(|(name, _)| name), current)).1 {
                self.angles = SHAPES[chosen].1.map(f32::to_radians);
            }
        }
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        let [area, surface_area] = if step == 0 { [figure.rect; 2] } else { split_to_fit(figure.rect, 0.58) };
        // The cell is shrunk, because the arrows need room outside it.
        let cell = fitted(figure.ui, Size::new(1, 1), area.scale_from_center(1.0 / (1.0 + 2.0 * ARROW_LENGTH + 0.04)));
        self.point = figure.pressed_uv(cell, "The cell").unwrap_or(self.point);
        if step == 0 {
            figure.painter().rect_filled(cell, 0, figure.ui.visuals().faint_bg_color);
        } else {
            self.shade_cell(figure, cell, step);
            self.draw_surface(figure, surface_area, step);
        }
        draw_axes(figure, cell);
        let painter = figure.painter();
        let sample = screen_from_uv(cell, self.point);
        painter.rect_stroke(cell, 0, Stroke::new(2.0, figure.ink()), StrokeKind::Middle);

        let corners = corners(self.angles, self.point);
        let tone = Tone::on_page(figure.ui.visuals());
        for (index, corner) in corners.iter().enumerate() {
            let side = dvec2(corner.side[0].into(), corner.side[1].into());
            let angle = &mut self.angles[index];
            let corner_pos = screen_from_uv(cell, side);
            let tip = corner_pos + Vec2::angled(*angle) * ARROW_LENGTH * cell.width();
            if let Some(pointer) = figure
                .drag_area(Rect::from_center_size(tip, Vec2::splat(36.0)), &format!("Arrow {}", CORNER_NAMES[index]))
                .interact_pointer_pos()
            {
                *angle = (pointer - corner_pos).angle();
            }
            if matches!(step, 0 | 3) || index == self.shown_corner {
                tone.dashed_line(painter, [corner_pos, sample], 1.5 * figure.scale);
            }
            painter.circle_stroke(tip, 13.0 * figure.scale, Stroke::new(2.0, theme::accent_ink(figure.ui.visuals())));
            tone.arrow(painter, corner_pos, tip - corner_pos, 4.0 * figure.scale);
            marks::dot(painter, corner_pos, 6.0 * figure.scale);
            let value_by_step = [
                format!("  ({}, {})", side.x, side.y),
                format!("  {:+.2}", corner.height),
                format!("  {:.2}", corner.weight),
                format!("  {:+.3}", corner.contribution()),
            ];
            // The label goes above a corner whose arrow points down, and below one whose arrow points up.
            let outward = vec2(side[0] as f32 * 2.0 - 1.0, 0.0);
            let is_above = angle.sin() > 0.0;
            let anchor = Align2([
                if side[0] == 0.0 { egui::Align::Max } else { egui::Align::Min },
                if is_above { egui::Align::Max } else { egui::Align::Min },
            ]);
            let label_pos = corner_pos + outward * 8.0 + vec2(0.0, if is_above { -8.0 } else { 8.0 });
            marks::label(
                painter,
                label_pos,
                anchor,
                format!("{}{}", CORNER_NAMES[index], value_by_step[step]),
                figure.text_size(),
            );
        }
        marks::handle(painter, sample);
        if step == 3 {
            let value: f64 = corners.iter().map(Corner::contribution).sum();
            marks::label(
                painter,
                sample - vec2(0.0, 14.0),
                Align2::CENTER_BOTTOM,
                format!("{value:+.3}"),
                figure.text_size() * 1.2,
            );
        }
    }

    fn hand_over(&self, _: usize) -> Handover {
        let scene = parse_scene(
            "noise = { basis = 'unit-gradient', octaves = 1 }\ncolor = { palette = 'cividis', bands = 16, range = [-0.6, 0.6] }",
        );
        scene.into()
    }
}
