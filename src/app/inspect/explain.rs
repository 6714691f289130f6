//! Explain this pixel: the sums behind one value, from the trace of its source.

use egui::{Button, Grid, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use glam::{DVec2, UVec2};

use crate::{
    app::{theme, widgets::closable_title},
    geometry::Viewport,
    noise::{
        Basis, Fractal, NoiseTrace, OctaveTrace, Parts, WorleyOutput,
        plain::{Corner, WorleyPoint, fade},
    },
    plan::Surface,
    scene::{Sampling, Scene},
    source::{LayerTrace, Trace},
    stack::Blend,
};

pub const WIDTH: f32 = 344.0;

pub struct Explanation<'a> {
    pub scene: &'a Scene,
    pub surface: Surface,
    /// `None` until it is known.
    pub trace: Option<&'a Trace>,
    pub uv: DVec2,
}

impl Explanation<'_> {
    /// Says whether it was closed. A click chooses another `layer` or `octave`.
    pub fn show(&self, ui: &mut Ui, layer: &mut usize, octave: &mut usize) -> bool {
        let (pixel, uv) = pixel_at(self.scene, self.uv);
        let title = theme::title(format!("Pixel {}, {}", pixel.x, pixel.y), 15.0);
        let is_closed = closable_title(ui, title, "Close the explanation");
        match (self.surface.point_at(uv), self.trace) {
            (None, _) => note(ui, "This pixel lies beside the planet."),
            (Some(point), Some(trace)) => {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    note(ui, format!("It samples the noise at {}.", triple(point, 3)));
                    if trace.layers.iter().any(|layer| layer.place > 0) {
                        explain_layers(ui, self.scene, trace, layer);
                    } else {
                        *layer = 0;
                    }
                    if let Some(noise) = trace.noise(*layer) {
                        explain_noise(ui, noise, octave);
                    }
                });
            }
            (Some(_), None) => {}
        }
        is_closed
    }
}

/// The export's pixel at a place in the picture, and the place at which that pixel is sampled.
pub fn pixel_at(scene: &Scene, uv: DVec2) -> (UVec2, DVec2) {
    let size = scene.canvas.size();
    let pixel = (uv * size.as_vector()).floor().min(size.as_vector() - 1.0);
    let unit_square = Viewport { center: DVec2::splat(0.5), extent: DVec2::ONE };
    let [x, y] = unit_square.plane_from_pixels(size, scene.export.sampling == Sampling::Vertices);
    (pixel.as_uvec2(), DVec2::new(x.at(pixel.x), y.at(pixel.y)))
}

fn explain_layers(ui: &mut Ui, scene: &Scene, trace: &Trace, chosen: &mut usize) {
    let shares = trace.layers.iter().map(|layer| (layer.place, scene.name_of(layer.place), layer.share));
    bars(ui, &shares.collect::<Vec<_>>(), ("Value", trace.value), chosen);
    ui.separator();
    let Some(&LayerTrace { place, value, gate, share, .. }) = trace.layers.iter().find(|layer| layer.place == *chosen)
    else {
        return note(ui, "Click a layer to look inside it.");
    };
    ui.label(theme::title(format!("Inside {}", scene.name_of(place)), 13.0));
    let Some(layer) = scene.layer(place) else { return };
    let weight = format!("amount {:.3} × mask {gate:.3}", layer.amount);
    let effect = match share {
        Some(share) => format!("{weight}\n{} changes the stack by {share:+.5}", layer.blend.name()),
        None if layer.is_blended() && layer.blend == Blend::Paint => {
            format!("{weight}\nit paints, and leaves the value alone")
        }
        None => format!("mask {gate:.3}\nit counts only where it is named"),
    };
    ui.monospace(format!(
        "value {value:+.5}{}\n{effect}",
        if layer.curve.points().is_empty() { "" } else { ", after its curve" }
    ));
}

fn explain_noise(ui: &mut Ui, trace: &NoiseTrace, chosen: &mut usize) {
    if let Some(warped) = trace.warped {
        note(ui, format!("The warp moves the place to {}.", triple(warped, 3)));
    }
    explain_sum(ui, trace, chosen);
    if !trace.shaping.is_empty() {
        note(ui, format!("Shaping ({}) then turns the sum into the value.", trace.shaping.join(", then ")));
    }
    ui.label(theme::title(format!("Value {:+.5}", trace.value), 15.0));
    ui.separator();
    if let Some(octave) = trace.octaves.get(*chosen) {
        ui.label(theme::title(format!("Inside octave {}", *chosen + 1), 13.0));
        explain_octave(ui, trace, octave);
    }
}

fn explain_sum(ui: &mut Ui, trace: &NoiseTrace, chosen: &mut usize) {
    let octaves = trace
        .octaves
        .iter()
        .enumerate()
        .map(|(number, octave)| (number, format!("Octave {}", number + 1), Some(octave.contribution)));
    bars(
        ui,
        &octaves.collect::<Vec<_>>(),
        ("Sum", trace.octaves.iter().map(|octave| octave.contribution).sum()),
        chosen,
    );
}

/// Parts that can be chosen by their numbers, and their total. One that adds nothing has no value.
fn bars(ui: &mut Ui, parts: &[(usize, String, Option<f64>)], (total_name, total): (&str, f64), chosen: &mut usize) {
    let largest = parts.iter().filter_map(|(.., value)| *value).chain([total]).map(f64::abs).fold(1e-9, f64::max);
    ui.scope(|ui| {
        let spacing = ui.spacing_mut();
        spacing.item_spacing.y = 1.0;
        spacing.interact_size.y = 20.0;
        spacing.button_padding = vec2(2.0, 1.0);
        for (number, name, value) in parts {
            if bar(ui, Button::selectable(number == chosen, name).truncate(), *value, largest) {
                *chosen = *number;
            }
        }
        bar(ui, Button::new(theme::title(total_name, 13.0)).frame(false).sense(Sense::hover()), Some(total), largest);
    });
}

/// Says whether its name was clicked.
fn bar(ui: &mut Ui, name: Button, value: Option<f64>, largest: f64) -> bool {
    let row = ui.horizontal(|ui| {
        let is_clicked = ui.add_sized([84.0, 20.0], name).clicked();
        let Some(value) = value else {
            note(ui, "adds nothing to the value");
            return is_clicked;
        };
        ui.monospace(format!("{value:+.5}"));
        let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
        let end = room.center_bottom() + vec2((value / largest) as f32 * room.width() / 2.0, 0.0);
        ui.painter().rect_filled(Rect::from_two_pos(room.center_top(), end), 1, theme::accent_ink(ui.visuals()));
        ui.painter().vline(room.center().x, room.y_range().expand(6.0), (1.0, ui.visuals().weak_text_color()));
        is_clicked
    });
    row.inner
}

fn explain_octave(ui: &mut Ui, trace: &NoiseTrace, traced: &OctaveTrace) {
    let OctaveTrace { octave, place, parts, value, contribution } = traced;
    let mut rows = vec![
        vec!["cell".into(), triple(place.map(|axis| axis.cell), 0)],
        vec!["fraction".into(), triple(place.map(|axis| axis.fraction), 3)],
    ];
    if trace.basis.blends_corners() {
        rows.push(vec!["fade".into(), triple(place.map(|axis| fade(axis.fraction)), 3)]);
    }
    table(ui, "place", &["", "x, y, z"], rows.into_iter());

    match parts {
        Parts::Corners(corners) => explain_corners(ui, trace.basis, corners_that_count(trace.basis, traced, corners)),
        Parts::Points(points) => explain_points(ui, trace.worley, points),
    }
    let folded = trace.fractal.fold(*value);
    let fold = match trace.fractal {
        Fractal::Fbm => String::new(),
        Fractal::Worn => {
            format!("worn    n / (1 + slope²) = {:+.5}\n", contribution / octave.amplitude.max(f64::MIN_POSITIVE))
        }
        Fractal::Billow => format!("billow  2|n| − 1 = {folded:+.5}\n"),
        Fractal::Ridged => format!("ridged  2(1 − |n|)² − 1 = {folded:+.5}\n"),
    };
    ui.monospace(format!("noise n = {value:+.5}\n{fold}× amplitude {:.4} = {contribution:+.5}", octave.amplitude));
}

fn corners_that_count<'a>(
    basis: Basis,
    octave: &OctaveTrace,
    corners: &'a [Corner],
) -> impl Iterator<Item = &'a Corner> {
    // On a layer of the lattice, the layer behind it weighs nothing.
    let is_flat = basis == Basis::UnitGradient || octave.place[2].fraction == 0.0;
    corners.iter().filter(move |corner| match basis {
        Basis::Simplex => corner.weight > 0.0,
        _ => !is_flat || corner.side[2] == 0,
    })
}

fn explain_corners<'a>(ui: &mut Ui, basis: Basis, corners: impl Iterator<Item = &'a Corner>) {
    let height = if basis == Basis::Value { "value" } else { "dot" };
    let headings = ["corner", "hash", "gradient", height, "weight", "adds"];
    table(ui, "corners", &headings, corners.map(|corner| corner_row(corner, basis)));
    let how = match basis {
        Basis::Value => "Each corner's hash is a value, with no gradient. Its weight is the product of the fades.",
        Basis::Simplex => "Only the corners within reach count. A weight falls with distance alone.",
        Basis::UnitGradient => {
            "Each corner has a random angle, which z turns. Its weight is the product of the fades in x and y."
        }
        _ => {
            "The hash picks a gradient: one of twelve arrows in 3D, whose x, y and z are each 1, 0 or -1. Its dot product with the offset is weighted by the product of the fades."
        }
    };
    note(ui, how);
}

fn explain_points(ui: &mut Ui, output: WorleyOutput, points: &[WorleyPoint; 2]) {
    let row = |(name, near): (&str, &WorleyPoint)| {
        vec![name.into(), triple(near.offset, 2), format!("{:.3}", near.distance), format!("{:+.3}", near.value)]
    };
    table(
        ui,
        "points",
        &["point", "offset", "distance", "value"],
        ["nearest", "second"].into_iter().zip(points).map(row),
    );
    let how = match output {
        WorleyOutput::Nearest => "The noise is 2 × the nearest distance − 1, and at most 1.",
        WorleyOutput::Second => "The noise is 2 × the second distance / 1.4 − 1, and at most 1.",
        WorleyOutput::Edges => "The noise is 2 × the gap between the distances − 1, and at most 1.",
        WorleyOutput::Cell => "The noise is the nearest point's own value.",
    };
    note(ui, how);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        plan::Plan,
        testing::{assert_close, scene},
    };

    #[test]
    fn the_explained_parts_add_up_to_the_rendered_value() {
        for &basis in Basis::ALL {
            for extra in [
                "",
                "view.time=0.37 noise.fractal=ridged noise.warp=0.8 export.sampling=vertices",
                "mode=planet noise.stagger=true",
            ] {
                let scene =
                    scene("", &format!("canvas.width=40 canvas.height=30 noise.basis={} {extra}", basis.name()));
                let Ok(rendered) = scene.render_values() else { continue };
                let plan = Plan::of(&scene);
                let (pixel, uv) = pixel_at(&scene, DVec2::new(0.61, 0.33));
                let trace = plan.source.build().trace(plan.values.surface.point_at(uv).unwrap());
                let contribution = |traced: &OctaveTrace| {
                    let value = match &traced.parts {
                        Parts::Corners(all) => {
                            corners_that_count(basis, traced, all).map(|it| it.height * it.weight).sum()
                        }
                        Parts::Points([nearest, _]) => 2.0 * nearest.distance.min(1.0) - 1.0,
                    };
                    traced.octave.amplitude * scene.noise.fractal.fold(value)
                };
                assert_close(
                    rendered[(pixel.y * 40 + pixel.x) as usize],
                    trace.noise(0).unwrap().octaves.iter().map(contribution).sum(),
                    1e-5,
                );
            }
        }
    }
}
