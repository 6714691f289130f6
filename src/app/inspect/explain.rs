//! Explain this pixel: the sums behind one value, from the code that defines it.

use egui::{Button, Grid, Rect, RichText, ScrollArea, Sense, Ui, vec2};

use super::{Inspector, spot};
use crate::{
    app::{theme, widgets::closable_title},
    geometry::Axis,
    noise::{
        Basis, Fractal, Noise, Octave, Shape, WorleyOutput,
        plain::{Corner, WorleyPoint, fade},
    },
    scene::{Sampling, Scene},
};

pub const WIDTH: f32 = 344.0;

/// What one octave's value is made of.
enum Parts {
    /// Those that count. Their shares add up to the value.
    Corners(Vec<Corner>),
    Points([WorleyPoint; 2]),
}

fn parts(noise: &Noise, octave: &Octave, point: [f64; 3]) -> Parts {
    match noise.settings().basis {
        Basis::Worley => Parts::Points(noise.worley_points(octave, point)),
        Basis::Simplex => Parts::Corners(
            noise.simplex_corners(octave, point).into_iter().filter(|corner| corner.weight > 0.0).collect(),
        ),
        basis => {
            // On a layer of the lattice, the layer behind it weighs nothing.
            let is_flat = basis == Basis::UnitGradient || octave.locate(point)[2].fraction == 0.0;
            Parts::Corners(noise.cell_corners(octave, point, fade)[..if is_flat { 4 } else { 8 }].to_vec())
        }
    }
}

/// The export's pixel at a fraction of the picture, and the share at which that pixel is sampled.
fn pixel_at(scene: &Scene, uv: [f64; 2]) -> ([usize; 2], [f64; 2]) {
    let sides = [scene.canvas.width, scene.canvas.height];
    let pixel = [0, 1].map(|axis| ((uv[axis] * sides[axis] as f64) as usize).min(sides[axis] - 1));
    let axis = |side: usize| Axis::new(0.5, 1.0, side, scene.export.sampling == Sampling::Vertices);
    (pixel, [0, 1].map(|index| axis(sides[index]).at(pixel[index] as f64)))
}

fn triple(numbers: [f64; 3], decimals: usize) -> String {
    numbers.map(|number| format!("{:.decimals$}", number + 0.0)).join(", ")
}

fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.0).weak());
}

fn table(ui: &mut Ui, name: &str, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    Grid::new(name).spacing([9.0, 2.0]).min_col_width(0.0).min_row_height(15.0).show(ui, |ui| {
        for &heading in headings {
            ui.label(RichText::new(heading).small().weak());
        }
        ui.end_row();
        for row in rows {
            for cell in row {
                ui.label(RichText::new(cell).monospace().size(11.0));
            }
            ui.end_row();
        }
    });
}

impl Inspector {
    pub(super) fn explain(&mut self, ui: &mut Ui, scene: &Scene) {
        let Some(([column, row], uv)) = self.pinned.map(|uv| pixel_at(scene, uv)) else { return };
        if closable_title(ui, theme::title(format!("Pixel {column}, {row}"), 15.0), "Close the explanation") {
            self.pinned = None;
        }
        let Some(point) = spot(scene, uv).map(|spot| spot.point) else {
            return note(ui, "This pixel lies beside the planet.");
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            note(ui, format!("It samples the noise at {}.", triple(point, 3)));
            if scene.noise.warp > 0.0 {
                note(ui, format!("The warp moves that to {}.", triple(self.noise.warped(point), 3)));
            }
            self.explain_sum(ui, point);
            ui.separator();
            self.explain_octave(ui, self.noise.warped(point));
        });
    }

    fn explain_sum(&mut self, ui: &mut Ui, point: [f64; 3]) {
        let contributions: Vec<f64> = self.noise.contributions(point).collect();
        let sum: f64 = contributions.iter().sum();
        let largest = contributions.iter().fold(sum.abs().max(1e-9), |largest, value| value.abs().max(largest));
        let row = |ui: &mut Ui, name: Button, value: f64| {
            ui.horizontal(|ui| {
                let is_clicked = ui.add_sized([78.0, 20.0], name).clicked();
                ui.monospace(format!("{value:+.5}"));
                let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
                let end = room.center_bottom() + vec2((value / largest) as f32 * room.width() / 2.0, 0.0);
                ui.painter().rect_filled(
                    Rect::from_two_pos(room.center_top(), end),
                    1,
                    theme::accent_ink(ui.visuals()),
                );
                ui.painter().vline(room.center().x, room.y_range().expand(6.0), (1.0, ui.visuals().weak_text_color()));
                is_clicked
            })
        };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = 20.0;
            ui.spacing_mut().button_padding = vec2(2.0, 1.0);
            for (number, &value) in contributions.iter().enumerate() {
                if row(ui, Button::selectable(number == self.octave, format!("Octave {}", number + 1)), value).inner {
                    self.octave = number;
                }
            }
            row(ui, Button::new(theme::title("Sum", 13.0)).frame(false).sense(Sense::hover()), sum);
        });
        let settings = self.noise.settings();
        if self.noise.is_shaped() {
            let steps = [
                (settings.shape != Shape::None, settings.shape.name()),
                (settings.equalize, "equalize"),
                (settings.power != 1.0, "power"),
            ];
            let steps: Vec<&str> = steps.iter().filter(|(is_used, _)| *is_used).map(|(_, name)| *name).collect();
            note(ui, format!("Shaping ({}) then turns the sum into the value.", steps.join(", then ")));
        }
        ui.label(theme::title(format!("Value {:+.5}", self.noise.sample(point)), 15.0));
    }

    fn explain_octave(&self, ui: &mut Ui, point: [f64; 3]) {
        let settings = self.noise.settings();
        let octave = &self.noise.octaves()[self.octave];
        let place = octave.locate(point);
        let value = self.noise.octave_value(octave, point);
        ui.label(theme::title(format!("Inside octave {}", self.octave + 1), 13.0));
        let mut rows = vec![
            vec!["cell".into(), triple(place.map(|axis| axis.cell), 0)],
            vec!["fraction".into(), triple(place.map(|axis| axis.fraction), 3)],
        ];
        if settings.basis.blends_corners() {
            rows.push(vec!["fade".into(), triple(place.map(|axis| fade(axis.fraction)), 3)]);
        }
        table(ui, "place", &["", "x, y, z"], rows.into_iter());

        match parts(&self.noise, octave, point) {
            Parts::Corners(corners) => {
                let (height, how) = match settings.basis {
                    Basis::Value => (
                        "value",
                        "Each corner's hash is a value, with no gradient. Its weight is the product of the fades.",
                    ),
                    Basis::Simplex => {
                        ("dot", "Only the corners within reach count. A weight falls with distance alone.")
                    }
                    Basis::UnitGradient => (
                        "dot",
                        "Each corner has a random angle, which z turns. Its weight is the product of the fades in x and y.",
                    ),
                    _ => (
                        "dot",
                        "The hash picks a gradient. Its dot product with the offset is weighted by the product of the fades.",
                    ),
                };
                table(
                    ui,
                    "corners",
                    &["corner", "hash", "gradient", height, "weight", "share"],
                    corners.iter().map(|corner| corner_row(corner, settings.basis)),
                );
                note(ui, how);
            }
            Parts::Points(points) => {
                let row = |(name, near): (&str, WorleyPoint)| {
                    vec![
                        name.into(),
                        triple(near.offset, 2),
                        format!("{:.3}", near.distance),
                        format!("{:+.3}", near.value),
                    ]
                };
                table(
                    ui,
                    "points",
                    &["point", "offset", "distance", "value"],
                    ["nearest", "second"].into_iter().zip(points).map(row),
                );
                note(
                    ui,
                    match settings.worley {
                        WorleyOutput::Nearest => "The noise is 2 × the nearest distance − 1, and at most 1.",
                        WorleyOutput::Second => "The noise is 2 × the second distance / 1.4 − 1, and at most 1.",
                        WorleyOutput::Edges => "The noise is 2 × the gap between the distances − 1, and at most 1.",
                        WorleyOutput::Cell => "The noise is the nearest point's own value.",
                    },
                );
            }
        }
        let folded = settings.fractal.fold(value);
        let fold = match settings.fractal {
            Fractal::Fbm => String::new(),
            Fractal::Billow => format!("billow  2|n| − 1 = {folded:+.5}\n"),
            Fractal::Ridged => format!("ridged  2(1 − |n|)² − 1 = {folded:+.5}\n"),
        };
        ui.monospace(format!(
            "noise n = {value:+.5}\n{fold}× amplitude {:.4} = {:+.5}",
            octave.amplitude,
            folded * octave.amplitude
        ));
    }
}

fn corner_row(corner: &Corner, basis: Basis) -> Vec<String> {
    let gradient = match basis {
        Basis::Value => "none".into(),
        Basis::UnitGradient => format!("{:+.2} {:+.2}", corner.gradient[0], corner.gradient[1]),
        _ => corner.gradient.map(|part| format!("{part:2}")).join(" "),
    };
    vec![
        corner.side.map(|side| side.to_string()).concat(),
        corner.hash.map_or("–".into(), |hash| format!("{hash:3}")),
        gradient,
        format!("{:+.3}", corner.height),
        format!("{:.3}", corner.weight),
        format!("{:+.4}", corner.contribution()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, scene};

    #[test]
    fn the_explained_parts_add_up_to_the_rendered_value() {
        for basis in Basis::ALL {
            for extra in [
                "",
                "view.time=0.37 noise.fractal=ridged noise.warp=0.8 export.sampling=vertices",
                "mode=planet noise.stagger=true",
            ] {
                let scene =
                    scene("", &format!("canvas.width=40 canvas.height=30 noise.basis={} {extra}", basis.name()));
                let (Ok(rendered), noise) = (scene.render_values(), scene.build_noise()) else { continue };
                let ([column, row], uv) = pixel_at(&scene, [0.61, 0.33]);
                let point = noise.warped(spot(&scene, uv).unwrap().point);
                let value = |octave| match parts(&noise, octave, point) {
                    Parts::Corners(corners) => corners.iter().map(|corner| corner.height * corner.weight).sum(),
                    Parts::Points([nearest, _]) => 2.0 * nearest.distance.min(1.0) - 1.0,
                };
                let sum = noise
                    .octaves()
                    .iter()
                    .map(|octave| octave.amplitude * scene.noise.fractal.fold(value(octave)))
                    .sum();
                assert_close(rendered[row * 40 + column], sum, 1e-5);
            }
        }
    }
}
