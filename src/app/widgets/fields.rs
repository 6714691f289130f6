//! Labeled rows, text fields, sliders and drop-down lists for plain values.

use egui::{
    Align, DragValue, Label, Layout, Response, Role, Sense, Slider, SliderClamping, TextEdit, Ui, WidgetText, vec2,
};
use noisefield_engine::values::param::Range;

use super::{
    menu, menu_button,
    toolbar::{Entry, show_in_menu},
    touch,
};

const LABEL_WIDTH: f32 = 92.0;
pub const VALUE_WIDTH: f32 = 56.0;

/// Shows a label in the left column, and whatever `add` puts beside it. Returns the label's response and the result of
/// `add`.
pub fn row<R>(ui: &mut Ui, label: impl Into<WidgetText>, add: impl FnOnce(&mut Ui) -> R) -> (Response, R) {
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

/// Reads a typed number, whose decimal mark is a point or a comma. In an integer, either may group the thousands.
pub fn parse_number(text: &str, is_integer: bool) -> Option<f64> {
    let text = text.replace(char::is_whitespace, "").replace('−', "-");
    let groups: Vec<_> = text.split([',', '.']).collect();
    let is_thousands = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = groups[0] != "0" && (is_integer || groups.len() > 2) && groups[1..].iter().all(is_thousands);
    let has_one_kind_of_mark = !(text.contains(',') && text.contains('.'));
    let plain = match groups.split_last()? {
        (last, rest) if rest.is_empty() || is_grouped && has_one_kind_of_mark => rest.concat() + last,
        (fraction, integer) => format!("{}.{fraction}", integer.concat()),
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Returns a getter and setter of `number` for egui, which ignores new values unless `may_edit` is set.
fn guarded(number: &mut f64, may_edit: bool) -> impl FnMut(Option<f64>) -> f64 {
    move |new_number| {
        if may_edit && let Some(new_number) = new_number {
            *number = new_number;
        }
        *number
    }
}

/// The controls for one number: a field that takes any allowed value, typed or dragged, and a slider.
#[derive(Clone, Copy)]
pub struct NumberControl<'a> {
    pub name: &'a str,
    pub range: Range,
    pub is_integer: bool,
    /// Whether the slider moves in integer steps. The field still takes fractions unless `is_integer` is set.
    pub has_steps: bool,
    /// Whether the picture depends on the value. An unused value is shown as a dash.
    pub is_in_use: bool,
}

impl<'a> NumberControl<'a> {
    pub fn new(name: &'a str, range: Range, is_integer: bool) -> Self {
        Self { name, range, is_integer, has_steps: is_integer, is_in_use: true }
    }

    /// Shows the slider and the field on one line, as wide as the available space. Returns the slider's response.
    pub fn slider(self, ui: &mut Ui, number: &mut f64) -> Response {
        let line = ui.horizontal(|ui| {
            let track = ui.scope(|ui| self.track(ui, number)).inner;
            NumberControl { name: &format!("{} value", self.name), ..self }.field(ui, number, VALUE_WIDTH);
            track
        });
        line.inner
    }

    fn track(self, ui: &mut Ui, number: &mut f64) -> Response {
        let Range { slider: [low, high], logarithmic, .. } = self.range;
        ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x;
        // The handle's size follows the row's height.
        ui.spacing_mut().interact_size.y = 18.0;
        ui.visuals_mut().slider_trailing_fill = self.is_in_use;
        let slider = Slider::from_get_set(low..=high, guarded(number, touch::may_edit(ui.ctx())));
        let slider = slider.show_value(false).logarithmic(logarithmic).clamping(SliderClamping::Edits);
        let response = ui.add(if self.has_steps { slider.integer() } else { slider }).accessible_name(self.name);
        touch::scroll_with(ui, &response);
        response
    }

    /// Shows only the field. A number that is too long for `width` is written with an exponent.
    pub fn field(self, ui: &mut Ui, number: &mut f64, width: f32) -> Response {
        let Self { name, range, is_integer, has_steps, is_in_use } = self;
        let speed = if range.logarithmic {
            number.abs().max(range.slider[0]) / 100.0
        } else {
            (range.slider[1] - range.slider[0]) / 300.0
        };
        let is_typing = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
        let format_briefly = move |number: f64, _| match number {
            _ if !is_in_use && !is_typing => "–".into(),
            _ if number.abs() >= 1e6 && !(is_integer && is_typing) => format!("{number:.1e}"),
            _ if is_integer => format!("{number:.0}"),
            _ if has_steps => ((number * 100.0).round() / 100.0).to_string(),
            _ => egui::emath::format_with_decimals_in_range(number, if number.abs() < 10.0 { 2..=3 } else { 0..=1 }),
        };
        let decimals = if has_steps { 2 } else { 4 };
        // A finger that comes down elsewhere ends the typing, and that number must be kept.
        let may_edit = touch::may_edit(ui.ctx()) || !ui.ctx().is_being_dragged(ui.next_auto_id());
        let field = DragValue::from_get_set(guarded(number, may_edit))
            .range(range.min..=range.max)
            .clamp_existing_to_range(false)
            .speed(speed)
            .update_while_editing(false)
            .custom_formatter(format_briefly)
            .custom_parser(move |text| parse_number(text, is_integer))
            .max_decimals(if is_integer { 0 } else { decimals })
            .min_size(vec2(width, 0.0));
        let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 2.0);
        let response = ui.add(field).accessible_name(name);
        ui.spacing_mut().button_padding.x = padding;
        touch::scroll_with(ui, &response);
        response
    }
}

/// Shows a number field without a slider.
pub fn field(ui: &mut Ui, number: &mut f64, range: Range, is_integer: bool, name: &str, width: f32) -> Response {
    NumberControl::new(name, range, is_integer).field(ui, number, width)
}

/// Shows a slider and its number field on one line. Returns the slider's response.
pub fn number(ui: &mut Ui, number: &mut f64, range: Range, is_integer: bool, name: &str) -> Response {
    NumberControl::new(name, range, is_integer).slider(ui, number)
}

/// Shows a drop-down list as wide as the available space. Returns the index of the entry that was clicked.
pub fn drop_down(ui: &mut Ui, name: &str, current_label: &str, labels: &[&str]) -> Option<usize> {
    let width = ui.available_width();
    let button = ui.push_id(name, |ui| menu_button(ui, name, current_label, width)).inner;
    ui.ctx().accesskit_node_builder(button.id, |node| {
        node.set_role(Role::ComboBox);
        node.set_value(current_label);
    });
    let entries =
        labels.iter().enumerate().map(|(index, &label)| Entry::new(label, "", index).on(label == current_label));
    menu(&button, |ui| show_in_menu(ui, entries.collect())).flatten()
}

#[cfg(test)]
mod tests {
    use super::parse_number;

    #[test]
    fn a_number_is_read_as_people_type_it() {
        for (text, number) in [("0,7", 0.7), (" −1.5", -1.5), ("1,250", 1.25), ("1.234,5", 1234.5), ("1,234.5", 1234.5)]
        {
            assert_eq!(parse_number(text, false), Some(number), "{text}");
        }
        for (text, number) in [("20,000", 2e4), ("20.000", 2e4), ("1 500", 1500.0), ("2,5", 2.5), ("1.5e6", 1.5e6)] {
            assert_eq!(parse_number(text, true), Some(number), "{text}");
        }
        assert!(["", "seven", "nan", ","].iter().all(|text| parse_number(text, false).is_none()));
    }
}
