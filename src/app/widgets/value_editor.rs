//! Chooses the widget that edits a value, by the rule of its key.

use egui::{Response, TextEdit, Ui};
use noisefield_engine::values::{
    media::Outline,
    param::{LONGEST_NAME, LONGEST_TEXT, Range, Rule, Value, range},
};

use super::{
    fields::{NumberControl, checkbox, drop_down, field, line},
    segments,
    swatch::swatch,
};
use crate::app::actions::{action::Action, input};

pub fn number_control(name: &str, rule: Rule) -> Option<NumberControl<'_>> {
    match rule {
        Rule::Real(range) => Some(NumberControl::new(name, range, false)),
        Rule::Integer(range) => Some(NumberControl::new(name, range, true)),
        Rule::Count(range) => Some(NumberControl { has_steps: true, ..NumberControl::new(name, range, false) }),
        _ => None,
    }
}

/// Shows the widget that edits a value. Returns the response that should show the tooltip, if there is a single one.
/// If typed text is invalid, `error_action` receives the action that reports it.
pub fn value_editor(
    ui: &mut Ui,
    name: &str,
    rule: Rule,
    value: &mut Value,
    error_action: &mut Option<Action>,
) -> Option<Response> {
    match (rule, value) {
        (_, Value::Number(value)) => return Some(number_control(name, rule)?.slider(ui, value)),
        (_, Value::Flag(is_on)) => return Some(checkbox(ui, name, is_on)),
        (_, Value::Color(color)) => return Some(swatch(ui, name, color)),
        (Rule::Point(ranges), Value::Pair(numbers)) => pair_fields(ui, name, numbers, ranges, ["x", "y"], false),
        (Rule::Interval(range), Value::Pair(numbers)) => {
            pair_fields(ui, name, numbers, [range; 2], ["low", "high"], false);
        }
        (Rule::Grid, Value::Pair(counts)) => {
            pair_fields(ui, name, counts, [range(1.0, 100.0); 2], ["columns", "rows"], true);
        }
        (Rule::Name | Rule::JoinedNames, Value::Text(text)) => {
            *text = line(ui, name, text, LONGEST_NAME)?;
        }
        (Rule::Text, Value::Text(text)) => {
            let field = TextEdit::multiline(text).char_limit(LONGEST_TEXT).desired_rows(2).desired_width(f32::INFINITY);
            input::undo_in_document(&ui.add(field).accessible_name(name));
        }
        (_, Value::Outline(outline)) => match Outline::from_data(&line(ui, name, outline.data(), usize::MAX)?) {
            Ok(typed) => *outline = typed,
            Err(error) => *error_action = Some(Action::ShowError(error)),
        },
        (Rule::Choice(choices), Value::Text(chosen)) => {
            let labels: Vec<&str> = choices.iter().map(|(_, label)| *label).collect();
            let index = choices.iter().position(|(choice, _)| choice == chosen)?;
            let fits_in_a_row = labels.len() <= 4 && labels.iter().all(|label| label.len() * labels.len() <= 26);
            let clicked = if fits_in_a_row {
                segments(ui, &labels, Some(index))
            } else {
                drop_down(ui, name, labels[index], &labels)
            };
            *chosen = choices[clicked?].0.into();
        }
        _ => unreachable!("a value is of its rule's kind, and the rest have editors of their own"),
    }
    None
}

/// Shows two number fields side by side.
fn pair_fields(
    ui: &mut Ui,
    name: &str,
    numbers: &mut [f64; 2],
    ranges: [Range; 2],
    part_names: [&str; 2],
    is_integer: bool,
) {
    let width = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).floor();
    for ((number, range), part_name) in numbers.iter_mut().zip(ranges).zip(part_names) {
        let slider_span = range.slider[1] - range.slider[0];
        let drag_span = if slider_span > 10_000.0 { 2.0 } else { slider_span.min(300.0) };
        field(ui, number, range.slider(0.0, drag_span), is_integer, &format!("{name} {part_name}"), width);
    }
}
