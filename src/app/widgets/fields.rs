//! Rows, fields and sliders for plain values.

use egui::{Align, ComboBox, DragValue, Label, Layout, Response, Sense, Slider, SliderClamping, Ui, vec2};

use crate::param::Range;

const LABEL_WIDTH: f32 = 96.0;
pub const VALUE_WIDTH: f32 = 54.0;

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
pub fn field(ui: &mut Ui, number: &mut f64, range: Range, is_whole: bool, name: &str, least_width: f32) -> Response {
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
        .clamp_existing_to_range(false)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(short);
    let field = field.max_decimals(if is_whole { 0 } else { 4 }).min_size(vec2(least_width, 0.0));
    ui.spacing_mut().button_padding.x = 4.0;
    ui.add(field).accessible_name(name)
}

pub fn track(ui: &mut Ui, number: &mut f64, range: Range, is_whole: bool, name: &str) -> Response {
    ui.spacing_mut().slider_width = ui.available_width();
    // The handle's size follows the row's height.
    ui.spacing_mut().interact_size.y = 16.0;
    let slider =
        Slider::new(number, range.slider[0]..=range.slider[1]).show_value(false).logarithmic(range.logarithmic);
    ui.add(if is_whole { slider.integer() } else { slider }.clamping(SliderClamping::Edits)).accessible_name(name)
}

/// A slider and its field, on one line.
pub fn number(ui: &mut Ui, number: &mut f64, range: Range, is_whole: bool, name: &str) -> Response {
    let both = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        field(ui, number, range, is_whole, &format!("{name} value"), VALUE_WIDTH);
        track(ui, number, range, is_whole, name)
    });
    both.inner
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
