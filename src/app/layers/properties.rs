//! The controls of the selected layer. One that would do nothing is left out.

use crate::{
    app::{
        action::Action,
        widgets::{curve_editor, fields::row, form::Form, segments},
    },
    color::Palette,
    curve::Curve,
    geometry::Size,
    jobs::{Jobs, Latest},
    render::analysis::{Histogram, values_in_view},
    scene::{Mode, Scene},
    stack::{Blend, Kind, Layer},
};

/// Longer path data is for no hand to edit.
const LONGEST_SHOWN_PATH: usize = 2000;
/// For a layer that has just been given something to push it.
const USUAL_PUSH: [f64; 2] = [60.0, 60.0];

#[derive(Default)]
pub struct Properties {
    histogram: Latest<Scene, Histogram>,
}

/// A layer, and its keys.
#[derive(Clone, Copy)]
struct Selected<'a> {
    layer: &'a Layer,
    place: usize,
}

impl Selected<'_> {
    fn key(self, name: &str) -> String {
        format!("layers.{}.{name}", self.place - 1)
    }

    fn controls(self, form: &mut Form, names: &[&str]) {
        for name in names {
            form.control(&self.key(name));
        }
    }
}

impl Properties {
    pub fn show(&mut self, form: &mut Form, place: usize, jobs: &Jobs) {
        let Some(layer) = form.scene.layer(place) else { return };
        let selected = Selected { layer, place };
        form.ui.add_space(2.0);
        content(form, selected);
        form.ui.add_space(6.0);
        blending(form, selected);
        form.ui.add_space(6.0);
        self.curve(form, selected, jobs);
        selected.controls(form, &["invert"]);
        let names = form.scene.names_for(place);
        if form.name_list(&selected.key("mask"), &names).is_some() || !layer.mask.is_empty() {
            selected.controls(form, &["mask_range"]);
        }
        if form.name_list(&selected.key("push"), &names).is_some() && layer.push_by == [0.0; 2] {
            form.set(&selected.key("push_by"), USUAL_PUSH);
        }
        if !layer.push.is_empty() {
            selected.controls(form, &["push_by"]);
        }
        form.ui.add_space(6.0);
        selected.controls(form, &["name", "kind"]);
    }

    fn curve(&mut self, form: &mut Form, selected: Selected, jobs: &Jobs) {
        let key = selected.key("curve");
        let mut curve = selected.layer.curve.clone();
        let has_curve = !curve.points().is_empty();
        let (label, chosen) = row(form.ui, "Curve", |ui| segments(ui, &["Straight", "Curved"], Some(has_curve.into())));
        label.on_hover_text(form.scene.param(&key).0.help);
        if has_curve {
            let uncurved = uncurved(form.scene, selected.place);
            let histogram = self
                .histogram
                .get(jobs, &uncurved, |scene, progress| Histogram::of(&values_in_view(scene, &progress.abort()), 48));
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

/// A scene that exports what goes into a layer's curve.
fn uncurved(scene: &Scene, place: usize) -> Scene {
    let mut scene = scene.timeless();
    let layer = &mut scene.layers[place - 1];
    *layer = Layer { curve: Curve::default(), invert: false, mask: String::new(), ..layer.clone() };
    scene.export.map_name = (place - 1).to_string();
    scene
}

fn content(form: &mut Form, selected: Selected) {
    let layer = selected.layer;
    match layer.kind {
        Kind::Noise if form.scene.mode == Mode::Planet => {
            selected.controls(form, &["frequency", "offset"]);
            form.x_of(&selected.key("drift"), "Drift");
        }
        Kind::Noise => selected.controls(form, &["frequency", "offset", "drift"]),
        Kind::Text => {
            selected.controls(form, &["text"]);
            if layer.text.trim().contains('\n') {
                selected.controls(form, &["align", "leading"]);
            }
            file_row(form, "Font", "", Action::AskForFont(selected.place));
        }
        Kind::Path => {
            form.control_if(layer.path.data().len() <= LONGEST_SHOWN_PATH, &selected.key("path"));
            file_row(form, "SVG", "", Action::AskForArtwork(Some(selected.place)));
        }
        Kind::Image => {
            let size =
                layer.image.size().map_or("none yet".into(), |Size { width, height }| format!("{width} × {height}"));
            file_row(form, "Image", &size, Action::AskForArtwork(Some(selected.place)));
        }
        Kind::Below | Kind::Ellipse | Kind::Box | Kind::Ramp => {}
    }
    if layer.kind == Kind::Ramp {
        selected.controls(form, &["at", "angle"]);
        form.x_of(&selected.key("size"), "Width");
    } else if layer.kind.lies_on_canvas() {
        selected.controls(form, &["at", "size", "angle", "soft"]);
    }
}

fn file_row(form: &mut Form, label: &str, remark: &str, action: Action) {
    let (_, is_clicked) = row(form.ui, label, |ui| {
        let button = ui.button("Choose a file…");
        ui.weak(remark);
        button.clicked()
    });
    form.actions.extend(is_clicked.then_some(action));
}

fn blending(form: &mut Form, selected: Selected) {
    let layer = selected.layer;
    selected.controls(form, &["blend"]);
    form.control_if(layer.blend != Blend::None, &selected.key("amount"));
    if layer.blend != Blend::Paint {
        return;
    }
    let has_own_colors = layer.kind == Kind::Image && layer.palette.is_own();
    if layer.kind == Kind::Image {
        let (_, chosen) =
            row(form.ui, "Colors", |ui| segments(ui, &["Its own", "A palette"], Some((!has_own_colors).into())));
        if chosen.is_some_and(|chosen| (chosen == 0) != has_own_colors) {
            form.set(&selected.key("palette"), if has_own_colors { Palette::builtin("gray") } else { Palette::own() });
        }
    }
    form.control_if(!has_own_colors, &selected.key("palette"));
    let color = &form.scene.color;
    let has_something_above = form.scene.mode != Mode::Texture || color.relief > 0.0 || color.contours > 0;
    form.control_if(has_something_above || layer.above, &selected.key("above"));
}
