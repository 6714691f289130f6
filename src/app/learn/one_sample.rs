//! Lesson 2: one cell of gradient noise, with gradients that turn by hand.

use egui::{Align2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};

use glam::{DVec2, dvec2};

use super::{
    figure::{Figure, image_from, two_parts},
    lesson::{HandedOver, Lesson, StepText, scene_of},
    surface,
};
use crate::{
    app::{
        theme,
        widgets::{
            color32,
            fields::row,
            marks::{self, Tone, screen_from_uv},
            preview::{Preview, fitted, pixels_in},
            segments,
        },
    },
    color::Palette,
    geometry::Size,
    noise::plain::{CELL_SIDES, Corner, fade},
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

const NAMES: [&str; 4] = ["A", "B", "C", "D"];
/// The length of an arrow, as a fraction of the cell.
const ARROW: f32 = 0.22;

/// The arrows' angles, in degrees.
const SHAPES: [(&str, [f32; 4]); 3] = [
    ("Hill", [45.0, 135.0, -45.0, -135.0]),
    ("Hollow", [-135.0, -45.0, 135.0, 45.0]),
    ("Saddle", [-45.0, -135.0, 45.0, 135.0]),
];

pub struct OneSample {
    /// In radians, clockwise from the right.
    angles: [f32; 4],
    point: DVec2,
    /// The corner whose ramp or weight is shown.
    shown: usize,
    /// Of the surface, in radians.
    turn: f64,
    picture: Preview<([f32; 4], usize, usize, Size)>,
}

impl Default for OneSample {
    fn default() -> Self {
        Self {
            angles: [0.15, 2.2, 2.6, 0.9],
            point: dvec2(0.62, 0.36),
            shown: 0,
            turn: 0.4,
            picture: Preview::default(),
        }
    }
}

fn corners(angles: [f32; 4], DVec2 { x, y }: DVec2) -> [Corner; 4] {
    [0, 1, 2, 3].map(|corner| {
        let (sin, cos) = f64::from(angles[corner]).sin_cos();
        Corner::ramp(CELL_SIDES[corner], [cos, sin, 0.0], [x, y, 0.0], fade)
    })
}

/// What a step shows at a place in the cell: one ramp, one weight or the noise.
fn shown_value(gradients: &[[f64; 3]; 4], shown: usize, step: usize, DVec2 { x, y }: DVec2) -> f64 {
    let corner = |number: usize| Corner::ramp(CELL_SIDES[number], gradients[number], [x, y, 0.0], fade);
    match step {
        1 => corner(shown).height,
        2 => corner(shown).weight,
        _ => (0..4).map(|number| corner(number).contribution()).sum(),
    }
}

/// A value's place in the palette.
fn shade(value: f64, step: usize) -> f64 {
    match step {
        1 => value / 2.4 + 0.5,
        2 => value,
        _ => value / 1.2 + 0.5,
    }
}

/// Along the cell's top and its left side.
fn draw_axes(figure: &Figure, cell: Rect) {
    let tone = Tone::on_page(figure.ui.visuals());
    let away = 14.0 * figure.scale;
    for (name, along, aside, anchor) in
        [("x", Vec2::X, -Vec2::Y, Align2::CENTER_BOTTOM), ("y", Vec2::Y, -Vec2::X, Align2::RIGHT_CENTER)]
    {
        let start = cell.min + aside * away + along * 0.35 * cell.width();
        tone.arrow(figure.painter(), start, along * 0.3 * cell.width(), 1.5 * figure.scale);
        figure.text(start + along * 0.15 * cell.width() + aside * 5.0, anchor, name);
        for tenth in 1..10 {
            let foot = cell.min + along * cell.width() * tenth as f32 / 10.0;
            figure.painter().line_segment(
                [foot, foot + aside * if tenth == 5 { 8.0 } else { 4.0 }],
                Stroke::new(1.0, figure.ink()),
            );
        }
    }
}

impl OneSample {
    fn draw_surface(&mut self, figure: &Figure, room: Rect, step: usize) {
        let gradients = corners(self.angles, DVec2::ZERO).map(|corner| corner.gradient);
        let value = |place| shown_value(&gradients, self.shown, step, place);
        let height = |place| value(place) * if step == 1 { 0.42 } else { 0.5 };
        surface::draw(figure, room, &mut self.turn, height, |place| shade(value(place), step), self.point, NAMES);
    }

    /// In bands, whose edges are contour lines.
    fn shade_cell(&mut self, figure: &Figure, cell: Rect, step: usize) {
        let size = pixels_in(figure.ui, cell);
        self.picture.paint(
            figure.ui,
            cell,
            figure.jobs,
            &(self.angles, self.shown, step, size),
            |&(angles, shown, step, size), _| {
                let colors = Palette::builtin("cividis").swatches(16);
                let gradients = corners(angles, DVec2::ZERO).map(|corner| corner.gradient);
                image_from(size, |_, place| {
                    let position = shade(shown_value(&gradients, shown, step, place), step);
                    color32(colors[((position * 16.0) as usize).min(15)])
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
        let each = |line: &dyn Fn(&Corner) -> String| {
            [0, 1, 2, 3].map(|number| format!("{} {}", NAMES[number], line(&corners[number]))).join("\n")
        };
        let pair = |[x, y, _]: [f64; 3]| format!("({x:+.2}, {y:+.2})");
        let factor = |side: i8, name: &str| if side == 0 { format!("(1−{name})") } else { format!("  {name}  ") };
        match step {
            0 => format!(
                "  gradient        offset\n{}",
                each(&|corner| format!("{}  {}", pair(corner.gradient), pair(corner.offset)))
            ),
            1 => format!(
                "  gradient · offset = ramp\n{}",
                each(&|corner| format!("{}·{} = {:+.2}", pair(corner.gradient), pair(corner.offset), corner.height))
            ),
            2 => format!(
                "u = fade({x:.2}) = {:.3}\nv = fade({y:.2}) = {:.3}\n{}",
                fade(x),
                fade(y),
                each(&|corner| format!(
                    "{}·{} = {:.3}",
                    factor(corner.side[0], "u"),
                    factor(corner.side[1], "v"),
                    corner.weight
                ))
            ),
            _ => format!(
                "  ramp   · weight\n{}\n           noise = {:+.3}",
                each(&|corner| format!("{:+.3} · {:.3} = {:+.3}", corner.height, corner.weight, corner.contribution())),
                corners.iter().map(Corner::contribution).sum::<f64>()
            ),
        }
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        if matches!(step, 1 | 2) {
            self.shown = row(ui, "Show corner", |ui| segments(ui, &NAMES, Some(self.shown))).1.unwrap_or(self.shown);
        }
        if step == 3 {
            let current = SHAPES.iter().position(|(_, angles)| angles.map(f32::to_radians) == self.angles);
            if let Some(chosen) = row(ui, "Or take a", |ui| segments(ui, &SHAPES.map(|(name, _)| name), current)).1 {
                self.angles = SHAPES[chosen].1.map(f32::to_radians);
            }
        }
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        // The arrows need room outside the cell.
        let [room, beside] = if step == 0 { [figure.rect; 2] } else { two_parts(figure.rect, 0.58) };
        let cell = fitted(figure.ui, Size::new(1, 1), room.scale_from_center(1.0 / (1.0 + 2.0 * ARROW + 0.04)));
        self.point = figure.pressed(cell, "The cell").unwrap_or(self.point);
        if step == 0 {
            figure.painter().rect_filled(cell, 0, figure.ui.visuals().faint_bg_color);
        } else {
            self.shade_cell(figure, cell, step);
            self.draw_surface(figure, beside, step);
        }
        draw_axes(figure, cell);
        let painter = figure.painter();
        let sample = screen_from_uv(cell, self.point);
        painter.rect_stroke(cell, 0, Stroke::new(2.0, figure.ink()), StrokeKind::Middle);

        let corners = corners(self.angles, self.point);
        let tone = Tone::on_page(figure.ui.visuals());
        for (number, corner) in corners.iter().enumerate() {
            let side = dvec2(corner.side[0].into(), corner.side[1].into());
            let angle = &mut self.angles[number];
            let place = screen_from_uv(cell, side);
            let tip = place + Vec2::angled(*angle) * ARROW * cell.width();
            if let Some(pointer) = figure
                .surface(Rect::from_center_size(tip, Vec2::splat(36.0)), &format!("Arrow {}", NAMES[number]))
                .interact_pointer_pos()
            {
                *angle = (pointer - place).angle();
            }
            if matches!(step, 0 | 3) || number == self.shown {
                tone.dashed_line(painter, [place, sample], 1.5 * figure.scale);
            }
            painter.circle_stroke(tip, 13.0 * figure.scale, Stroke::new(2.0, theme::accent_ink(figure.ui.visuals())));
            tone.arrow(painter, place, tip - place, 4.0 * figure.scale);
            marks::dot(painter, place, 6.0 * figure.scale);
            let number_shown = [
                format!("  ({}, {})", side.x, side.y),
                format!("  {:+.2}", corner.height),
                format!("  {:.2}", corner.weight),
                format!("  {:+.3}", corner.contribution()),
            ];
            // On the side away from its arrow.
            let outward = vec2(side[0] as f32 * 2.0 - 1.0, 0.0);
            let is_above = angle.sin() > 0.0;
            let anchor = Align2([
                if side[0] == 0.0 { egui::Align::Max } else { egui::Align::Min },
                if is_above { egui::Align::Max } else { egui::Align::Min },
            ]);
            let beside = place + outward * 8.0 + vec2(0.0, if is_above { -8.0 } else { 8.0 });
            marks::label(
                painter,
                beside,
                anchor,
                format!("{}{}", NAMES[number], number_shown[step]),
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

    fn hand_over(&self, _: usize) -> HandedOver {
        scene_of(
            "noise = { basis = 'unit-gradient', octaves = 1 }\ncolor = { palette = 'cividis', bands = 16, range = [-0.6, 0.6] }", ).into()
    }
}
