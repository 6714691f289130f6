//! Labeled rows, text fields, sliders and drop-down lists for plain values.

use egui::{Align, ComboBox, DragValue, Label, Layout, Response, Sense, Slider, SliderClamping, TextEdit, Ui, vec2};
use noisefield_engine::values::param::Range;

use crate::app::window::theme;

const LABEL_WIDTH: f32 = 96.0;
const VALUE_WIDTH: f32 = 54.0;

/// Shows a label in the left column, and whatever `add` puts beside it. Returns the label's response and the result of
/// `add`.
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

/// Shows a checkbox without text, for use in a labeled [`row`]. `name` is for screen readers.
pub fn checkbox(ui: &mut Ui, name: &str, is_on: &mut bool) -> Response {
    ui.add(egui::Checkbox::without_text(is_on)).accessible_name(name)
}

/// Shows a one-line text field. Returns the trimmed text when the field loses focus, unless Escape canceled the edit.
pub fn line(ui: &mut Ui, name: &str, text: &str, max_chars: usize) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let mut typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| text.into());
    let response = ui
        .add(TextEdit::singleline(&mut typed).char_limit(max_chars).desired_width(f32::INFINITY))
        .accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let is_finished = response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    is_finished.then(|| typed.trim().into())
}

/// Shows a number field that takes any allowed value, typed or dragged.
pub fn field(ui: &mut Ui, number: &mut f64, range: Range, is_integer: bool, name: &str, min_width: f32) -> Response {
    ui.spacing_mut().button_padding.x = 4.0;
    ui.add(drag_value(number, range, is_integer).min_size(vec2(min_width, 0.0))).accessible_name(name)
}

fn drag_value(number: &mut f64, range: Range, is_integer: bool) -> DragValue<'_> {
    let speed = if range.logarithmic {
        number.abs().max(range.slider[0]) / 100.0
    } else {
        (range.slider[1] - range.slider[0]) / 300.0
    };
    let format_briefly = move |number: f64, _| match number {
        _ if is_integer => format!("{number:.0}"),
        _ if number.abs() >= 1e6 => format!("{number:.3e}"),
        _ => egui::emath::format_with_decimals_in_range(number, if number.abs() < 10.0 { 2..=3 } else { 0..=1 }),
    };
    let field = DragValue::new(number)
        .range(range.min..=range.max)
        .clamp_existing_to_range(false)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(format_briefly);
    field.max_decimals(if is_integer { 0 } else { 4 })
}

/// Shows a slider without a number field, as wide as the available space.
fn track(ui: &mut Ui, number: &mut f64, range: Range, is_integer: bool, name: &str) -> Response {
    ui.spacing_mut().slider_width = ui.available_width();
    // The handle's size follows the row's height.
    ui.spacing_mut().interact_size.y = 16.0;
    let slider =
        Slider::new(number, range.slider[0]..=range.slider[1]).show_value(false).logarithmic(range.logarithmic);
    let slider = if is_integer { slider.integer() } else { slider };
    ui.add(slider.clamping(SliderClamping::Edits)).accessible_name(name)
}

/// Shows a slider and its number field on one line. Returns the slider's response.
pub fn number(ui: &mut Ui, number: &mut f64, range: Range, is_integer: bool, name: &str) -> Response {
    let layout = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        field(ui, number, range, is_integer, &format!("{name} value"), VALUE_WIDTH);
        track(ui, number, range, is_integer, name)
    });
    layout.inner
}

/// Shows a slider that moves in integer steps, and a field that also takes fractions. Returns the slider's response.
pub fn count(ui: &mut Ui, number: &mut f64, range: Range, name: &str) -> Response {
    let layout = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        ui.add(formatted_as_count(drag_value(number, range, false)).min_size(vec2(VALUE_WIDTH, 0.0)))
            .accessible_name(format!("{name} value"));
        track(ui, number, range, true, name)
    });
    layout.inner
}

/// Makes a field show at most two decimals, without trailing zeros.
fn formatted_as_count(field: DragValue<'_>) -> DragValue<'_> {
    field.max_decimals(2).custom_formatter(|number, _| ((number * 100.0).round() / 100.0).to_string())
}

/// A slider that takes the full width, with its name and its value on a line above it.
pub struct LargeSlider<'a> {
    pub name: &'a str,
    pub range: Range,
    pub is_integer: bool,
    /// Whether the track moves in integer steps. The field still takes fractions unless `is_integer` is set.
    pub has_steps: bool,
    /// Whether the picture depends on the value. An unused value is shown as a dash.
    pub is_in_use: bool,
}

impl LargeSlider<'_> {
    /// Shows the slider, and returns the responses of its label and its track. `extra` may add buttons beside the
    /// value.
    pub fn show(&self, ui: &mut Ui, number: &mut f64, extra: impl FnOnce(&mut Ui)) -> [Response; 2] {
        let Self { name, range, is_integer, has_steps, is_in_use } = *self;
        let layout = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let label = ui.horizontal(|ui| {
                let label = ui.add(Label::new(theme::title(name, 13.5)).sense(Sense::CLICK));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let mut value = drag_value(number, range, is_integer).min_size(vec2(VALUE_WIDTH, 0.0));
                    if has_steps && !is_integer {
                        value = formatted_as_count(value);
                    }
                    if !is_in_use {
                        value = value.custom_formatter(|_, _| "–".into());
                    }
                    ui.spacing_mut().button_padding.x = 4.0;
                    ui.add(value).accessible_name(format!("{name} value"));
                    extra(ui);
                });
                label
            });
            ui.visuals_mut().slider_trailing_fill = is_in_use;
            [label.inner, track(ui, number, range, has_steps, name)]
        });
        layout.inner
    }
}

/// Shows a drop-down list as wide as the available space. Returns the index of the entry that was clicked.
pub fn drop_down(ui: &mut Ui, name: &str, current_label: &str, labels: &[&str]) -> Option<usize> {
    let list = ComboBox::from_id_salt(name)
        .selected_text(current_label)
        .width(ui.available_width())
        .truncate()
        .show_ui(ui, |ui| {
            ui.spacing_mut().button_padding = vec2(8.0, 3.0);
            let mut clicked = None;
            for (index, &label) in labels.iter().enumerate() {
                if ui.selectable_label(label == current_label, label).clicked() && clicked.is_none() {
                    clicked = Some(index);
                }
            }
            clicked
        });
    list.response.accessible_name(name);
    list.inner.flatten()
}
