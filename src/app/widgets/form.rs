//! Controls for a scene's parameters, built from their declarations.

use egui::{
    Align, CollapsingHeader, Color32, ComboBox, DragValue, Label, Layout, Response, RichText, Sense, Slider,
    SliderClamping, Ui, vec2,
};
use toml::Value;

use super::{gradient, segments, swatch::swatch};
use crate::{
    app::{actions::Action, document::edit, theme},
    color::{Palette, Rgb},
    param::{Param, Range, Rule, Setting, as_number},
    scene::Scene,
};

const LABEL_WIDTH: f32 = 96.0;
const VALUE_WIDTH: f32 = 54.0;

pub struct Form<'a> {
    pub ui: &'a mut Ui,
    pub scene: &'a mut Scene,
    /// What a control asks for, beyond a new value.
    pub action: Option<Action>,
}

pub fn param(key: &str) -> &'static Param {
    Scene::params().iter().find(|param| param.key == key).expect("controls name declared keys")
}

/// A label in the left column, and whatever `add` puts beside it.
pub fn row<R>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> R) -> (Response, R) {
    let row = ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(label).truncate().sense(Sense::CLICK))
        });
        (label.inner, add(ui))
    });
    row.inner
}

/// Its name is for screen readers. The row's label shows it.
pub fn checkbox(ui: &mut Ui, name: &str, is_on: &mut bool) -> Response {
    ui.add(egui::Checkbox::without_text(is_on)).accessible_name(name)
}

/// A field that takes any allowed value, typed or dragged.
fn field(ui: &mut Ui, number: &mut f64, range: Range, is_whole: bool, name: &str, least_width: f32) -> Response {
    let speed = if range.logarithmic {
        number.abs().max(range.slider[0]) / 100.0
    } else {
        (range.slider[1] - range.slider[0]) / 300.0
    };
    let short = move |number: f64, _| match number {
        _ if is_whole => format!("{number:.0}"),
        _ if number.abs() >= 1e6 => format!("{number:.3e}"),
        _ => egui::emath::format_with_decimals_in_range(number, if number.abs() < 10.0 { 2..=3 } else { 0..=1 }),
    };
    let field = DragValue::new(number)
        .range(range.min..=range.max)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(short);
    let field = field.max_decimals(if is_whole { 0 } else { 4 }).min_size(vec2(least_width, 0.0));
    ui.spacing_mut().button_padding.x = 4.0;
    ui.add(field).accessible_name(name)
}

fn track(ui: &mut Ui, number: &mut f64, range: Range, is_whole: bool, name: &str) -> Response {
    ui.spacing_mut().slider_width = ui.available_width();
    // The handle's size follows the row's height.
    ui.spacing_mut().interact_size.y = 16.0;
    let slider =
        Slider::new(number, range.slider[0]..=range.slider[1]).show_value(false).logarithmic(range.logarithmic);
    ui.add(if is_whole { slider.integer() } else { slider }.clamping(SliderClamping::Edits)).accessible_name(name)
}

/// A slider and its field, on one line. They need not belong to a scene.
pub fn number(ui: &mut Ui, number: &mut f64, range: Range, is_whole: bool, name: &str) -> Response {
    let both = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        field(ui, number, range, is_whole, &format!("{name} value"), VALUE_WIDTH);
        track(ui, number, range, is_whole, name)
    });
    both.inner
}

impl<'a> Form<'a> {
    pub fn new(ui: &'a mut Ui, scene: &'a mut Scene) -> Self {
        Self { ui, scene, action: None }
    }

    fn current(&self, key: &str) -> Value {
        self.scene.value(key).expect("controls name declared keys")
    }

    fn set(&mut self, key: &str, value: &Value) {
        // A control can pass through a value that is not allowed, such as an empty range. It is skipped.
        if *value != self.current(key) {
            _ = edit(self.scene, key, value);
        }
    }

    /// Gives a control its tooltip, and its ways back to the default.
    fn explain(&mut self, param: &Param, label: Response, control: Option<Response>) {
        let default = || Scene::default().value(param.key).expect("the key is declared");
        let mut resets = label.double_clicked();
        for response in [Some(label), control].into_iter().flatten() {
            response.context_menu(|ui| resets |= ui.button("Reset to the default").clicked());
            response.on_hover_ui(|ui| {
                ui.label(param.help);
                ui.label(
                    RichText::new(format!("{}. Double-click the name to reset it to {}.", param.key, default()))
                        .small()
                        .weak(),
                );
            });
        }
        if resets {
            self.set(param.key, &default());
        }
    }

    pub fn controls(&mut self, keys: &[&str]) {
        for key in keys {
            self.control(key);
        }
    }

    pub fn control_if(&mut self, matters: bool, key: &str) {
        if matters {
            self.control(key);
        }
    }

    pub fn control(&mut self, key: &str) {
        self.control_with(key, |_, _| {});
    }

    /// `extra` may add a button at the right end of the row.
    pub fn control_with(&mut self, key: &str, extra: impl FnOnce(&mut Ui, &mut Scene)) {
        let param = param(key);
        let before = self.current(key);
        let mut value = before.clone();
        let scene = &mut *self.scene;
        let mut wants_import = false;
        let (label, control) = self
            .ui
            .push_id(key, |ui| {
                if let (Rule::Palette, Ok(mut palette)) = (param.rule, Palette::read(&value, &param.rule)) {
                    let label = gradient::editor(ui, param.label, &mut palette, &mut wants_import);
                    value = palette.write();
                    return (label, None);
                }
                row(ui, param.label, |ui| {
                    let inner = |ui: &mut Ui| {
                        extra(ui, scene);
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| input(ui, param, &mut value)).inner
                    };
                    ui.with_layout(Layout::right_to_left(Align::Center), inner).inner
                })
            })
            .inner;
        if wants_import {
            self.action = Some(Action::ImportPalette(param.key));
        }
        if value != before {
            self.set(key, &value);
        }
        self.explain(param, label, control);
    }

    /// One of the main sliders: its name and value above, and the whole width to drag in. `extra`
    /// may add buttons beside the value.
    pub fn large_slider(&mut self, key: &str, disabled_because: Option<&str>, extra: impl FnOnce(&mut Ui)) {
        let param = param(key);
        let (Rule::Real(range) | Rule::Whole(range)) = param.rule else { return };
        let is_whole = matches!(param.rule, Rule::Whole(_));
        let mut number = as_number(&self.current(key)).unwrap_or_default();
        let before = number;
        let shown = self.ui.add_enabled_ui(disabled_because.is_none(), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let label = ui.horizontal(|ui| {
                let label = ui.add(Label::new(theme::title(param.label, 13.5)).sense(Sense::CLICK));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    field(ui, &mut number, range, is_whole, &format!("{} value", param.label), VALUE_WIDTH);
                    extra(ui);
                });
                label
            });
            (label.inner, track(ui, &mut number, range, is_whole, param.label))
        });
        let (label, slider) = shown.inner;
        let reason = disabled_because.unwrap_or_default();
        if number != before {
            self.set(key, &number.into());
        }
        self.explain(param, label.on_disabled_hover_text(reason), Some(slider.on_disabled_hover_text(reason)));
    }

    /// A part that folds away.
    pub fn section(&mut self, title: &str, add: impl FnOnce(&mut Form)) {
        self.ui.separator();
        // Only a framed header takes clicks across its whole width. Its frame shows under the pointer.
        let style = self.ui.style().clone();
        let visuals = self.ui.visuals_mut();
        visuals.collapsing_header_frame = true;
        visuals.widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        CollapsingHeader::new(theme::title(title, 13.0)).show_unindented(self.ui, |ui| {
            ui.set_style(style.clone());
            let mut inner = Form::new(ui, self.scene);
            add(&mut inner);
            self.action = self.action.or(inner.action);
            ui.add_space(4.0);
        });
        self.ui.set_style(style);
    }
}

/// The widget for a value. Gives the part that should show the tooltip, if one part should.
fn input(ui: &mut Ui, param: &Param, value: &mut Value) -> Option<Response> {
    let name = param.label;
    match param.rule {
        Rule::Real(range) | Rule::Whole(range) => {
            let before = as_number(value)?;
            let is_whole = matches!(param.rule, Rule::Whole(_));
            let mut after = before;
            let response = number(ui, &mut after, range, is_whole, name);
            if after != before {
                *value = after.into();
            }
            Some(response)
        }
        Rule::Point(ranges) => pair(ui, param, value, ranges, ["x", "y"]),
        Rule::Interval(range) => pair(ui, param, value, [range; 2], ["low", "high"]),
        Rule::Flag => {
            let mut is_on = value.as_bool()?;
            let response = checkbox(ui, name, &mut is_on);
            *value = is_on.into();
            Some(response)
        }
        Rule::Color => {
            let mut color = Rgb::read(value, &param.rule).ok()?;
            let response = swatch(ui, name, &mut color);
            *value = color.write();
            Some(response)
        }
        Rule::Choice(choices) => {
            let labels: Vec<&str> = choices.iter().map(|(_, label)| *label).collect();
            let chosen = choices.iter().position(|(choice, _)| Some(*choice) == value.as_str());
            let fits_in_a_row = labels.len() <= 3;
            let clicked = if fits_in_a_row {
                segments(ui, &labels, chosen)
            } else {
                drop_down(ui, name, labels[chosen?], &labels)
            };
            *value = choices[clicked?].0.into();
            None
        }
        Rule::Palette => None,
    }
}

fn pair(ui: &mut Ui, param: &Param, value: &mut Value, ranges: [Range; 2], parts: [&str; 2]) -> Option<Response> {
    let mut numbers = <[f64; 2]>::read(value, &param.rule).ok()?;
    let width = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).floor();
    for axis in 0..2 {
        let range = ranges[axis].slider(0.0, if ranges[axis].max > 1000.0 { 2.0 } else { 150.0 });
        field(ui, &mut numbers[axis], range, false, &format!("{} {}", param.label, parts[axis]), width);
    }
    *value = numbers.write();
    None
}

/// As wide as there is room for. Gives the entry that was clicked.
pub fn drop_down(ui: &mut Ui, name: &str, shown: &str, labels: &[&str]) -> Option<usize> {
    let list =
        ComboBox::from_id_salt(name).selected_text(shown).width(ui.available_width()).truncate().show_ui(ui, |ui| {
            ui.spacing_mut().button_padding = vec2(8.0, 3.0);
            let clicks: Vec<bool> =
                labels.iter().map(|&label| ui.selectable_label(label == shown, label).clicked()).collect();
            clicks.iter().position(|&is_clicked| is_clicked)
        });
    list.response.accessible_name(name);
    list.inner.flatten()
}
