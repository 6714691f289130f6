//! The controls of the selected layer. A control that would have no effect is left out.

use noisefield_engine::{
    base::geometry::Size,
    model::stack::{Blend, Kind, Layer, LayerId},
    render::analysis::{Histogram, values_in_view},
    scene::{Mode, Scene, keys},
    values::{
        color::Palette,
        curve::Curve,
        param::{ItemKey, Key},
    },
    work::jobs::{Jobs, Latest},
};

use super::{font_picker::FontPicker, pen};
use crate::app::{
    actions::action::Action,
    sidebar::PanelInput,
    widgets::{curve_editor, fields::row, form::Form, segments},
};

/// The longest path data that gets a text field. Nobody would edit longer data by hand.
const MAX_EDITABLE_PATH_LENGTH: usize = 2000;
/// The `push_by` that a layer gets when the user chooses something to push it, and its own `push_by` is still zero.
const DEFAULT_PUSH: [f64; 2] = [60.0, 60.0];

#[derive(Default)]
pub struct Properties {
    /// The histogram of the values that go into the layer's curve.
    histogram: Latest<Scene, Histogram>,
    font_picker: FontPicker,
}

/// The selected layer with its id, from which the layer's keys are built.
#[derive(Clone, Copy)]
struct SelectedLayer<'a> {
    layer: &'a Layer,
    layer_id: LayerId,
}

impl SelectedLayer<'_> {
    /// Returns the full key of one of the layer's settings, such as `layers.3.amount`.
    fn key(self, setting: ItemKey) -> Key {
        self.layer_id.key(setting)
    }

    fn controls(self, form: &mut Form, settings: &[ItemKey]) {
        for &setting in settings {
            form.control(&self.key(setting));
        }
    }
}

impl Properties {
    pub fn show(&mut self, form: &mut Form, layer_id: LayerId, input: PanelInput) {
        let Some(layer) = form.scene.layer(layer_id) else { return };
        let selected = SelectedLayer { layer, layer_id };
        selected.controls(form, &[keys::layers::NAME]);
        self.content_controls(form, selected, input);
        form.heading("How it joins the picture");
        blend_controls(form, selected);
        form.heading("Where it shows");
        self.curve_controls(form, selected, input.jobs);
        selected.controls(form, &[keys::layers::INVERT]);
        let names = form.scene.names_for(layer_id);
        let chosen_mask = form.name_list(&selected.key(keys::layers::MASK), &names);
        if chosen_mask.is_some() || !layer.mask.is_empty() {
            selected.controls(form, &[keys::layers::MASK_RANGE]);
        }
        let chosen_push = form.name_list(&selected.key(keys::layers::PUSH), &names);
        if chosen_push.is_some() && layer.push_by == [0.0; 2] {
            form.set(&selected.key(keys::layers::PUSH_BY), DEFAULT_PUSH);
        }
        if !layer.push.is_empty() {
            selected.controls(form, &[keys::layers::PUSH_BY]);
        }
        form.heading("What it is");
        selected.controls(form, &[keys::layers::KIND]);
    }

    /// Shows the controls that depend on the layer's kind.
    fn content_controls(&mut self, form: &mut Form, selected: SelectedLayer, input: PanelInput) {
        let layer = selected.layer;
        match layer.kind {
            Kind::Noise if form.scene.mode == Mode::Planet => {
                selected.controls(form, &[keys::layers::FREQUENCY, keys::layers::OFFSET]);
                form.x_of(&selected.key(keys::layers::DRIFT), "Drift");
            }
            Kind::Noise => {
                selected.controls(form, &[keys::layers::FREQUENCY, keys::layers::OFFSET, keys::layers::DRIFT]);
            }
            Kind::Text => {
                selected.controls(form, &[keys::layers::TEXT]);
                if layer.text.trim().contains('\n') {
                    selected.controls(form, &[keys::layers::ALIGN, keys::layers::LEADING]);
                }
                self.font_picker.show(form, selected.layer_id, input);
                selected.controls(form, &[keys::layers::TRACKING]);
            }
            Kind::Gullies => {
                use keys::gullies::{CREASES, DEPTH, DETAIL, OCTAVES, RIDGES, SIZE};
                for key in [SIZE, DEPTH, OCTAVES, DETAIL, RIDGES, CREASES] {
                    form.control_if(key != DETAIL || layer.gullies.octaves > 1, &selected.layer_id.noise_key(key));
                }
            }
            Kind::Path => {
                closing_row(form, selected);
                form.control_if(layer.path.data().len() <= MAX_EDITABLE_PATH_LENGTH, &selected.key(keys::layers::PATH));
                file_row(form, "SVG", "", Action::AskForArtwork(Some(selected.layer_id)));
            }
            Kind::Image => {
                let size = layer
                    .image
                    .size()
                    .map_or("none yet".into(), |Size { width, height }| format!("{width} × {height}"));
                file_row(form, "Image", &size, Action::AskForArtwork(Some(selected.layer_id)));
                levels_row(form, selected);
                selected.controls(form, &[keys::layers::SMOOTH]);
            }
            Kind::Below | Kind::Ellipse | Kind::Box | Kind::Ramp => {}
        }
        form.control_if(matches!(layer.kind, Kind::Text | Kind::Path), &selected.key(keys::layers::STROKE));
        form.control_if(matches!(layer.kind, Kind::Image | Kind::Path), &selected.key(keys::layers::FIT));
        if layer.kind == Kind::Ramp {
            selected.controls(form, &[keys::layers::AT, keys::layers::ANGLE]);
            form.x_of(&selected.key(keys::layers::SIZE), "Width");
        } else if layer.has_frame() {
            selected.controls(form, &[keys::layers::AT, keys::layers::SIZE, keys::layers::ANGLE, keys::layers::SOFT]);
        } else if layer.kind == Kind::Path {
            selected.controls(form, &[keys::layers::SOFT]);
        }
    }

    fn curve_controls(&mut self, form: &mut Form, selected: SelectedLayer, jobs: &Jobs) {
        let key = selected.key(keys::layers::CURVE);
        let mut curve = selected.layer.curve.clone();
        let has_curve = !curve.points().is_empty();
        let (label, chosen) = row(form.ui, "Curve", |ui| segments(ui, &["Straight", "Curved"], Some(has_curve.into())));
        form.explain(&key, label, form.scene.param(&key).0.help);
        if has_curve {
            let input_scene = curve_input_scene(form.scene, selected.layer_id);
            let histogram = self.histogram.get(jobs, &input_scene, |scene, progress| {
                Histogram::of(&values_in_view(scene, &progress.abort()), 48)
            });
            curve_editor::show(form.ui, &mut curve, histogram);
        }
        match chosen {
            Some(0) => curve = Curve::default(),
            Some(_) if !has_curve => {
                curve = Curve::through(vec![[-1.0, -1.0], [0.0, 0.0], [1.0, 1.0]]).unwrap_or_default();
            }
            _ => {}
        }
        if curve != selected.layer.curve {
            form.set(&key, curve);
        }
    }
}

/// Returns a copy of the scene that exports the values that go into a layer's curve.
fn curve_input_scene(scene: &Scene, layer_id: LayerId) -> Scene {
    let mut scene = scene.without_playhead();
    let index = layer_id.item_index().expect("only an item of [[layers]] has a curve");
    let layer = &mut scene.layers[index];
    *layer = Layer { curve: Curve::default(), invert: false, mask: String::new(), ..layer.clone() };
    scene.export.map_name = index.to_string();
    scene
}

/// Shows the choice between an open and a closed curve, if the pen has drawn one that can be closed.
fn closing_row(form: &mut Form, SelectedLayer { layer, layer_id }: SelectedLayer) {
    let Some(mut curve) = pen::curve_of(layer).filter(|curve| curve.points.len() >= 3) else { return };
    let (_, chosen) = row(form.ui, "Ends", |ui| segments(ui, &["Open", "Closed"], Some(curve.is_closed.into())));
    if let Some(chosen) = chosen {
        curve.is_closed = chosen == 1;
        form.actions.extend(pen::edits(layer_id, layer, &curve));
    }
}

/// Shows a button that spreads a gray image's levels from black to white, if they don't reach that far.
fn levels_row(form: &mut Form, selected: SelectedLayer) {
    let Some(curve) = selected.layer.fitting_curve() else { return };
    let percent = (50.0 * (curve.points()[1][0] - curve.points()[0][0])).max(1.0);
    let (_, is_clicked) = row(form.ui, "Levels", |ui| {
        let button =
            ui.add_enabled(curve != selected.layer.curve, egui::Button::new("Fit")).accessible_name("Fit the levels");
        ui.add(egui::Label::new(egui::RichText::new(format!("{percent:.0}% of the range")).weak()).truncate());
        button.on_hover_text("Sets the curve so that the lowest level is -1 and the highest is 1").clicked()
    });
    if is_clicked {
        form.set(&selected.key(keys::layers::CURVE), curve);
    }
}

/// Shows a row with a button that chooses a file. A click on the button records `action`.
fn file_row(form: &mut Form, label: &str, remark: &str, action: Action) {
    let (_, is_clicked) = row(form.ui, label, |ui| {
        let button = ui.button("Choose a file…");
        ui.add(egui::Label::new(egui::RichText::new(remark).weak()).truncate());
        button.clicked()
    });
    if is_clicked {
        form.actions.push(action);
    }
}

fn blend_controls(form: &mut Form, selected: SelectedLayer) {
    let layer = selected.layer;
    selected.controls(form, &[keys::layers::BLEND]);
    form.control_if(layer.blend != Blend::None, &selected.key(keys::layers::AMOUNT));
    if !layer.blend.paints() {
        return;
    }
    let has_own_colors = layer.kind == Kind::Image && layer.palette.is_own();
    if layer.kind == Kind::Image {
        let (_, chosen) =
            row(form.ui, "Colors", |ui| segments(ui, &["Its own", "A palette"], Some((!has_own_colors).into())));
        if chosen.is_some_and(|chosen| (chosen == 0) != has_own_colors) {
            form.set(
                &selected.key(keys::layers::PALETTE),
                if has_own_colors { Palette::builtin("gray") } else { Palette::own() },
            );
        }
    }
    form.control_if(!has_own_colors, &selected.key(keys::layers::PALETTE));
    let color = &form.scene.color;
    let has_something_above = form.scene.mode != Mode::Texture || color.relief > 0.0 || color.contours > 0;
    form.control_if(has_something_above || layer.above, &selected.key(keys::layers::ABOVE));
}
