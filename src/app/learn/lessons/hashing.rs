//! Lesson 7: how a hash chooses each gradient, and how time works as a third axis.

use egui::{Align2, Color32, FontId, Rect, Stroke, Ui, vec2};
use glam::{DVec2, DVec3, dvec2};
use noisefield_engine::{
    base::geometry::Size,
    model::noise::{Noise, plain::fade},
    plan::Subject,
    scene::{Scene, keys},
};

use super::{
    figure::{Figure, split_to_fit},
    lesson::{Handover, Lesson, StepText, noise_of, parse_scene},
    time_figures::Time,
};
use crate::app::{
    widgets::{
        form::Form,
        marks::{self, Tone, on_screen, screen_from_uv},
        preview::ScenePreview,
    },
    window::theme,
};

const STEPS: &[StepText] = &[
    StepText {
        title: "A table in place of dice",
        text: "No arrow is stored: the lattice has no end. Each is looked up in p, a shuffled table of the numbers 0 to 255. The corner's i picks an entry. Add j, and look again. Add k, the layer in depth, and look once more. Past 255, start again from 0. The last entry is the hash. It picks from a list of 16 arrows in 3D: twelve, and four of them twice.",
        task: "click two neighboring corners. Do their paths stay close?",
    },
    StepText {
        title: "A seed shuffles the table",
        text: "The seed is no more than a recipe for one shuffle. The same seed gives the same table, and so the same picture, on any computer. The next seed gives a table that has nothing in common with it. A whole world can be handed on as one number.",
        task: "raise the seed by one, and go back. Is a near seed a near picture?",
    },
    StepText {
        title: "Time is a third axis",
        text: "To make noise move, one could take a new seed for every frame. But that is white noise in time, and it jumps. Instead, read 3D noise and let the time be its z. Near moments are then near places, so the picture changes as smoothly as it spreads.",
        task: "drag the point, and compare its two histories. Then raise the rate.",
    },
    StepText {
        title: "A film is a block",
        text: "Stack all the frames, and you have a solid block of noise. The picture is only its front face, and playing shaves that face away. The top and the side show the future of one row and of one column. They look just like the front: the noise can't tell time from space.",
        task: "pick a bright spot on the top, and move Time, which is z, until it reaches the front.",
    },
];

/// The number of lattice cells in view, across and down.
const CELLS: DVec2 = dvec2(5.0, 3.0);
/// The margin around the cells, in cells, which leaves room for the outer arrows.
const BORDER: f64 = 0.4;
/// The number of rows and of columns in which the permutation table is drawn.
const TABLE_SIDE: usize = 16;

/// The state of lesson 7. Its first two steps are about the hash, and [`Time`] draws the last two.
pub struct Hashing {
    scene: Scene,
    /// The lattice coordinates `[i, j]` of the selected corner.
    corner: [u8; 2],
    picture: ScenePreview,
    time: Time,
}

impl Default for Hashing {
    fn default() -> Self {
        let scene = parse_scene(
            "canvas = { width = 1160, height = 760 }\nview = { span = 5.8, center = [2.5, 1.5] }\n\
             noise = { octaves = 1, seed = 1 }\ncolor = { palette = 'cividis', range = [-0.7, 0.7] }",
        );
        Self { scene, corner: [3, 1], picture: ScenePreview::default(), time: Time::default() }
    }
}

/// Returns the three lookups in the permutation table that hash the corner `(i, j, 0)`.
/// Each is the index that is read, with the entry that is found there.
fn lookups(noise: &Noise, [i, j]: [u8; 2]) -> [(u8, u8); 3] {
    let mut entry = 0_u8;
    [i, j, 0].map(|coordinate| {
        let index = entry.wrapping_add(coordinate);
        entry = noise.table()[usize::from(index)];
        (index, entry)
    })
}

/// Returns the gradient at the lattice corner `(i, j, 0)`.
fn gradient(noise: &Noise, [i, j]: [u8; 2]) -> DVec3 {
    noise.cell_corners(&noise.octaves()[0], [i.into(), j.into(), 0.0], fade)[0].gradient.into()
}

impl Hashing {
    /// Draws the noise with an arrow at each corner, and selects the corner nearest to a press.
    fn draw_lattice(&mut self, figure: &Figure, area: Rect, noise: &Noise) {
        let rect = figure.titled_picture(area, self.scene.canvas.size(), "The lattice");
        self.picture.paint_subject(figure.ui, rect, figure.jobs, Subject::finished(&self.scene));
        let extent = CELLS + 2.0 * BORDER;
        if let Some(uv) = figure.pressed_uv(rect, "The lattice") {
            self.corner = (uv * extent - BORDER).round().clamp(DVec2::ZERO, CELLS).to_array().map(|index| index as u8);
        }
        let cell = rect.width() / extent.x as f32;
        let screen_pos_of = |[i, j]: [u8; 2]| screen_from_uv(rect, (dvec2(i.into(), j.into()) + BORDER) / extent);
        let line = Stroke::new(1.0, Color32::from_white_alpha(110));
        for i in 0..=CELLS.x as u8 {
            figure.painter().vline(screen_pos_of([i, 0]).x, rect.y_range(), line);
        }
        for j in 0..=CELLS.y as u8 {
            figure.painter().hline(rect.x_range(), screen_pos_of([0, j]).y, line);
        }
        for corner in (0..=CELLS.x as u8).flat_map(|i| (0..=CELLS.y as u8).map(move |j| [i, j])) {
            let width = if corner == self.corner { 4.0 } else { 1.8 } * figure.scale;
            Tone::ON_PICTURE.arrow(
                figure.painter(),
                screen_pos_of(corner),
                on_screen(gradient(noise, corner).truncate()) * 0.34 * cell,
                width,
            );
            marks::dot(figure.painter(), screen_pos_of(corner), 3.0 * figure.scale);
        }
        marks::handle(figure.painter(), screen_pos_of(self.corner));
    }

    /// Draws the permutation table, and highlights the path of lookups for the selected corner.
    fn draw_table(&self, figure: &Figure, area: Rect, noise: &Noise) {
        let height_over_width = (area.height() / area.width()).clamp(0.5, 1.1);
        let size = Size::new(1000, (900.0 * height_over_width) as usize);
        let rect = figure.titled_picture(area, size, "The table p, row by row");
        let cell = rect.size() / TABLE_SIDE as f32;
        let cell_of = |index: usize| {
            Rect::from_min_size(rect.min + cell * vec2((index % TABLE_SIDE) as f32, (index / TABLE_SIDE) as f32), cell)
        };
        let path = lookups(noise, self.corner).map(|(index, _)| usize::from(index));
        let painter = figure.painter();
        let font = FontId::proportional((cell.x * 0.44).min(cell.y * 0.85));
        // The arrows lie beneath the numbers, and each mark stays within its own cell, so that every entry can be read.
        for pair in path.windows(2) {
            let between = cell_of(pair[1]).center() - cell_of(pair[0]).center();
            let shortened = between.normalized() * (between.length() - 0.6 * cell.min_elem()).max(0.0);
            let tip = cell_of(pair[0]).center() + shortened;
            let stroke = Stroke::new(2.0, theme::ACCENT);
            painter.line_segment([cell_of(pair[0]).center(), tip], stroke);
            let barb = |side: f32| tip - 9.0 * between.normalized() + 5.0 * side * between.normalized().rot90();
            painter.line(vec![barb(-1.0), tip, barb(1.0)], stroke);
        }
        for (index, entry) in noise.table().iter().enumerate() {
            let is_on_path = path.contains(&index);
            if is_on_path {
                painter.rect_filled(cell_of(index), 3, theme::ACCENT);
            }
            let color = if is_on_path { Color32::WHITE } else { figure.ui.visuals().text_color() };
            painter.text(cell_of(index).center(), Align2::CENTER_CENTER, entry, font.clone(), color);
        }
    }
}

impl Lesson for Hashing {
    fn title(&self) -> &'static str {
        "7. Hashes, seeds and time"
    }

    fn steps(&self) -> &'static [StepText] {
        STEPS
    }

    fn formula(&mut self, step: usize) -> String {
        if step >= 2 {
            return self.time.formula(step == 3);
        }
        let noise = noise_of(&self.scene);
        let [i, j] = self.corner;
        let [(_, a), (second_index, b), (_, hash)] = lookups(&noise, self.corner);
        let DVec3 { x, y, z } = gradient(&noise, self.corner);
        let wraps = if second_index < a { ", past 255" } else { "" };
        format!(
            "corner i = {i}, j = {j}, k = 0\np[{i}] = {a}\np[{a} + {j}] = {b}{wraps}\np[{b} + 0] = {hash}, the hash\n{hash} mod 16 = {} → ({x}, {y}, {z})",
            hash % 16
        )
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        match step {
            0 => {}
            1 => _ = Form::edit(ui, &mut self.scene, |form| form.controls(&[keys::noise::SEED])),
            _ => self.time.controls(ui, step == 3),
        }
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        match step {
            0 | 1 => {
                let noise = noise_of(&self.scene);
                let [lattice, table] = split_to_fit(figure.rect, 0.36);
                self.draw_lattice(figure, lattice, &noise);
                self.draw_table(figure, table, &noise);
            }
            2 => self.time.draw_films(figure),
            _ => self.time.draw_block(figure),
        }
    }

    fn hand_over(&self, step: usize) -> Handover {
        let scene = if step < 2 { self.scene.clone() } else { self.time.scene() };
        scene.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_through_the_table_ends_on_the_corners_hash() {
        let classic = noise_of(&parse_scene("noise.basis = 'perlin-classic'"));
        assert_eq!(lookups(&classic, [3, 1])[0], (3, 91));
        let noise = noise_of(&Hashing::default().scene);
        for corner @ [i, j] in [[0, 0], [3, 1], [5, 3], [200, 255]] {
            let hash = noise.cell_corners(&noise.octaves()[0], [i.into(), j.into(), 0.0], fade)[0].hash;
            assert_eq!(Some(lookups(&noise, corner)[2].1), hash);
        }
    }
}
