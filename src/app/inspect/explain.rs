//! The panel that explains one pixel. It shows the sums behind the pixel's value, from a trace of the source.

use egui::{Button, Grid, Label, Rect, RichText, Sense, Ui, Widget, vec2};
use glam::{DVec2, UVec2};
use noisefield_engine::{
    base::geometry::Viewport,
    model::{
        noise::{
            Basis, CornerRule, Fractal, NoiseTrace, OctaveTrace, Parts,
            plain::{Corner, WorleyPoint, fade},
        },
        source::{LayerTrace, Trace},
        stack::{GulliesTrace, LayerId},
    },
    plan::Surface,
    scene::{Map, Scene},
};

use crate::app::{
    widgets::{closable_title, touch},
    window::{focus, theme},
};

/// The width of the panel, in points.
pub const WIDTH: f32 = 344.0;

/// Everything that the panel needs to explain one pixel.
pub struct Explanation<'a> {
    pub scene: &'a Scene,
    pub surface: Surface,
    /// The trace of the pixel's value, or `None` until a job has computed it.
    pub trace: Option<&'a Trace>,
    pub uv: DVec2,
}

impl Explanation<'_> {
    /// Shows the panel, and returns whether the user closed it. A click on a bar selects another layer or octave.
    pub fn show(&self, ui: &mut Ui, layer_id: &mut LayerId, octave: &mut usize) -> bool {
        let (pixel, uv) = pixel_at(self.scene, self.uv);
        let title = theme::title(format!("Pixel {}, {}", pixel.x, pixel.y), 15.0);
        let is_closed = closable_title(ui, title, "Close the explanation");
        match (self.surface.point_at(uv), self.trace) {
            (None, _) => note(ui, "This pixel lies beside the planet."),
            (Some(point), Some(trace)) => {
                touch::scroll_area().auto_shrink(false).show(ui, |ui| {
                    note(ui, format!("It samples the noise at {}.", format_triple(point, 3)));
                    if trace.layers.iter().any(|layer| layer.layer_id != LayerId::NOISE) {
                        explain_layers(ui, self.scene, trace, layer_id);
                    } else {
                        *layer_id = LayerId::NOISE;
                    }
                    if let Some(noise) = trace.noise(*layer_id) {
                        explain_noise(ui, noise, octave);
                    }
                    let selected = trace.layers.iter().find(|layer| layer.layer_id == *layer_id);
                    if let Some(gullies) = selected.and_then(|layer| layer.gullies.as_ref()) {
                        explain_gullies(ui, gullies);
                    }
                    focus::scroll_to_focused(ui);
                });
            }
            (Some(_), None) => {}
        }
        is_closed
    }
}

/// Returns the export's pixel that contains `uv`, and the exact `uv` at which that pixel is sampled.
pub fn pixel_at(scene: &Scene, uv: DVec2) -> (UVec2, DVec2) {
    let size = scene.canvas.drawing_size();
    let pixel = (uv * size.as_vector()).floor().min(size.as_vector() - 1.0);
    let unit_square = Viewport { center: DVec2::splat(0.5), extent: DVec2::ONE };
    let [x, y] = unit_square.plane_from_pixels(size, scene.samples_vertices(Map::Color));
    (pixel.as_uvec2(), DVec2::new(x.at(pixel.x), y.at(pixel.y)))
}

/// Shows what each layer adds to the value, and the details of the selected layer.
fn explain_layers(ui: &mut Ui, scene: &Scene, trace: &Trace, selected: &mut LayerId) {
    let shares = trace.layers.iter().map(|layer| (layer.layer_id, scene.name_of(layer.layer_id), layer.share));
    bars(ui, &shares.collect::<Vec<_>>(), ("Value", trace.value), selected);
    ui.separator();
    let Some(&LayerTrace { layer_id, value, gate, share, .. }) =
        trace.layers.iter().find(|layer| layer.layer_id == *selected)
    else {
        return note(ui, "Click a layer to look inside it.");
    };
    ui.label(theme::title(format!("Inside {}", scene.name_of(layer_id)), 13.0));
    let Some(layer) = scene.layer(layer_id) else { return };
    let weight = format!("amount {:.3} × mask {gate:.3}", layer.amount);
    let effect = match share {
        Some(share) => format!("{weight}\n{} changes the stack by {share:+.5}", layer.blend.name()),
        None if layer.is_blended() && layer.blend.paints() => {
            format!("{weight}\nit paints, and leaves the value alone")
        }
        None => format!("mask {gate:.3}\nit only helps other layers"),
    };
    ui.monospace(format!(
        "value {value:+.5}{}\n{effect}",
        if layer.curve.points().is_empty() { "" } else { ", after its curve" }
    ));
}

/// Shows how the octaves of some gullies add up to their value.
fn explain_gullies(ui: &mut Ui, trace: &GulliesTrace) {
    note(ui, format!("The land beneath has a slope of {:.3}. The first stripes run down it.", trace.slope));
    let rows = trace.octaves.iter().zip(1..).map(|(octave, number): (_, u32)| {
        let [stripe, mask] = [format!("{:+.3}", octave.stripe), format!("{:.3}", octave.mask)];
        vec![number.to_string(), stripe, mask, format!("{:+.5}", octave.change)]
    });
    table(ui, "gullies", &["octave", "stripe", "shows", "adds"], rows);
    note(
        ui,
        "A stripe is 1 on a ridge and -1 in a crease. Each octave runs down the sides of the one before, and fades out \
         where those are level.",
    );
}

/// Shows how a noise's octaves add up to its value, and the details of the selected octave.
fn explain_noise(ui: &mut Ui, trace: &NoiseTrace, selected: &mut usize) {
    if let Some(warped) = trace.warped {
        note(ui, format!("The warp moves the place to {}.", format_triple(warped, 3)));
    }
    explain_sum(ui, trace, selected);
    if !trace.shaping.is_empty() {
        note(ui, format!("Shaping ({}) then turns the sum into the value.", trace.shaping.join(", then ")));
    }
    ui.label(theme::title(format!("Value {:+.5}", trace.value), 15.0));
    ui.separator();
    if let Some(octave) = trace.octaves.get(*selected) {
        ui.label(theme::title(format!("Inside octave {}", *selected + 1), 13.0));
        explain_octave(ui, trace, octave);
    }
}

fn explain_sum(ui: &mut Ui, trace: &NoiseTrace, selected: &mut usize) {
    let octaves = trace
        .octaves
        .iter()
        .enumerate()
        .map(|(number, octave)| (number, format!("Octave {}", number + 1), Some(octave.contribution)));
    let sum: f64 = trace.octaves.iter().map(|octave| octave.contribution).sum();
    bars(ui, &octaves.collect::<Vec<_>>(), ("Sum", sum), selected);
}

/// Shows a bar for each part of a sum, and one for the total. A part is an id, a name and a value, which is `None`
/// if the part adds nothing. A click on a part stores its id in `selected`.
fn bars<Id: Copy + PartialEq>(
    ui: &mut Ui,
    parts: &[(Id, String, Option<f64>)],
    (total_name, total): (&str, f64),
    selected: &mut Id,
) {
    let max_magnitude = parts.iter().filter_map(|(.., value)| *value).chain([total]).map(f64::abs).fold(1e-9, f64::max);
    ui.scope(|ui| {
        let spacing = ui.spacing_mut();
        spacing.item_spacing.y = 1.0;
        spacing.interact_size.y = 20.0;
        spacing.button_padding = vec2(2.0, 1.0);
        for (id, name, value) in parts {
            if bar(ui, Button::selectable(*id == *selected, name).truncate(), *value, max_magnitude) {
                *selected = *id;
            }
        }
        bar(ui, Label::new(theme::title(total_name, 13.0)), Some(total), max_magnitude);
    });
}

/// Shows one value with its name and its bar. Returns whether the name was clicked.
fn bar(ui: &mut Ui, name: impl Widget, value: Option<f64>, max_magnitude: f64) -> bool {
    let row = ui.horizontal(|ui| {
        let is_clicked = ui.add_sized([84.0, 20.0], name).clicked();
        let Some(value) = value else {
            note(ui, "adds nothing to the value");
            return is_clicked;
        };
        ui.monospace(format!("{value:+.5}"));
        let (bar_rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
        let end = bar_rect.center_bottom() + vec2((value / max_magnitude) as f32 * bar_rect.width() / 2.0, 0.0);
        ui.painter().rect_filled(Rect::from_two_pos(bar_rect.center_top(), end), 1, theme::accent_ink(ui.visuals()));
        ui.painter().vline(bar_rect.center().x, bar_rect.y_range().expand(6.0), (1.0, ui.visuals().weak_text_color()));
        is_clicked
    });
    row.inner
}

/// Shows how one octave gets its value: the cell, its corners or points, and then the fold and the amplitude.
fn explain_octave(ui: &mut Ui, trace: &NoiseTrace, octave_trace: &OctaveTrace) {
    let OctaveTrace { octave, place, parts, value, contribution } = octave_trace;
    let mut rows = vec![
        vec!["cell".into(), format_triple(place.map(|axis| axis.cell), 0)],
        vec!["fraction".into(), format_triple(place.map(|axis| axis.fraction), 3)],
    ];
    if trace.basis.corner_rule().is_some() {
        rows.push(vec!["fade".into(), format_triple(place.map(|axis| fade(axis.fraction)), 3)]);
    }
    table(ui, "place", &["", "x, y, z"], rows.into_iter());

    match parts {
        Parts::Corners(corners) => {
            explain_corners(ui, trace.basis, contributing_corners(trace.basis, octave_trace, corners));
        }
        Parts::Points(points) => explain_points(ui, trace, points),
    }
    let fold = trace.fractal.formula().map_or(String::new(), |formula| {
        let is_worn = trace.fractal == Fractal::Worn;
        let folded =
            if is_worn { contribution / octave.amplitude.max(f64::MIN_POSITIVE) } else { trace.fractal.fold(*value) };
        format!("{:<7} {formula} = {folded:+.5}\n", trace.fractal.name())
    });
    ui.monospace(format!("noise n = {value:+.5}\n{fold}× amplitude {:.4} = {contribution:+.5}", octave.amplitude));
}

/// Returns the corners that can add to an octave's value, and leaves out those that have no weight.
fn contributing_corners<'a>(
    basis: Basis,
    octave: &OctaveTrace,
    corners: &'a [Corner],
) -> impl Iterator<Item = &'a Corner> {
    // If the sample lies exactly on a z plane of the lattice, the corners on the next plane have no weight.
    let is_flat = basis.traits().is_flat || octave.place[2].fraction == 0.0;
    corners.iter().filter(move |corner| match basis.corner_rule() {
        Some(_) => !is_flat || corner.side[2] == 0,
        None => corner.weight > 0.0,
    })
}

fn explain_corners<'a>(ui: &mut Ui, basis: Basis, corners: impl Iterator<Item = &'a Corner>) {
    let height = if basis.corner_rule() == Some(CornerRule::Value) { "value" } else { "dot" };
    let headings = ["corner", "hash", "gradient", height, "weight", "adds"];
    table(ui, "corners", &headings, corners.map(|corner| corner_row(corner, basis)));
    note(ui, basis.traits().explanation);
}

/// Shows the two nearest points of Worley noise, and how they give its value.
fn explain_points(ui: &mut Ui, trace: &NoiseTrace, points: &[WorleyPoint; 2]) {
    let row = |(name, point): (&str, &WorleyPoint)| {
        vec![
            name.into(),
            format_triple(point.offset, 2),
            format!("{:.3}", point.distance),
            format!("{:+.3}", point.value),
        ]
    };
    table(
        ui,
        "points",
        &["point", "offset", "distance", "value"],
        ["nearest", "second"].into_iter().zip(points).map(row),
    );
    note(ui, format!("{} {}", trace.basis.traits().explanation, trace.worley.explanation()));
}

fn corner_row(corner: &Corner, basis: Basis) -> Vec<String> {
    let gradient = match basis.corner_rule() {
        Some(CornerRule::Value) => "none".into(),
        Some(CornerRule::UnitGradient) => format!("{:+.2} {:+.2}", corner.gradient[0], corner.gradient[1]),
        Some(CornerRule::Gradient) | None => corner.gradient.map(|part| format!("{part:2}")).join(" "),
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

fn format_triple(numbers: [f64; 3], decimals: usize) -> String {
    // Adding zero turns -0 into 0.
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
    use noisefield_engine::{
        plan::Plan,
        sampling::values_of,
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
                let Ok(rendered) = values_of(&scene) else { continue };
                let plan = Plan::of(&scene);
                let (pixel, uv) = pixel_at(&scene, DVec2::new(0.61, 0.33));
                let trace = plan.source.build().trace(plan.values.surface.point_at(uv).unwrap());
                let contribution = |octave_trace: &OctaveTrace| {
                    let value = match &octave_trace.parts {
                        Parts::Corners(corners) => contributing_corners(basis, octave_trace, corners)
                            .map(|corner| corner.height * corner.weight)
                            .sum(),
                        Parts::Points([nearest, _]) => 2.0 * nearest.distance.min(1.0) - 1.0,
                    };
                    octave_trace.octave.amplitude * scene.noise.fractal.fold(value)
                };
                assert_close(
                    rendered[(pixel.y * 40 + pixel.x) as usize],
                    trace.noise(LayerId::NOISE).unwrap().octaves.iter().map(contribution).sum(),
                    1e-5,
                );
            }
        }
    }
}
