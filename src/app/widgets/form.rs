//! Controls for a scene's parameters, built from their declarations. Drawing a control never edits the scene: when the
//! user changes a control, the form records an action that asks for the edit.

use egui::{
    Align, CollapsingHeader, Color32, Layout, Response, RichText, TextEdit, Ui, collapsing_header::CollapsingState,
};
use noisefield_engine::{
    model::view::{MAX_STEPS, STEPS_PER_SECOND},
    scene::{Scene, keys},
    values::{
        media::Outline,
        param::{Key, LONGEST_NAME, LONGEST_TEXT, Param, Range, Rule, Value, path, range},
    },
};

use super::{
    fields::{LargeSlider, checkbox, count, drop_down, field, line, number, row},
    palette_editor, segments,
    swatch::swatch,
    sweep_button::{self, Placement},
};
use crate::app::{
    actions::action::{Action, TrackEdit},
    document::key_edits::edit,
    window::theme,
};

/// The allowed lengths of a loop, in seconds.
pub const LOOP_SECONDS: Range = range(0.1, (MAX_STEPS / STEPS_PER_SECOND).floor()).slider(1.0, 60.0).logarithmic();

/// Returns the action that sets the length of the loop, where 0 means no loop. The length is rounded to a tenth of a
/// second, which holds a whole number of frames at the usual frame rates.
pub fn set_loop(seconds: f64) -> Action {
    Action::set(keys::view::LOOP, (seconds * 10.0).round() * (STEPS_PER_SECOND / 10.0))
}

/// A column of controls for the keys of one scene.
pub struct Form<'a> {
    pub ui: &'a mut Ui,
    pub scene: &'a Scene,
    /// The actions that the user has asked for during this frame.
    pub actions: Vec<Action>,
    /// Whether each control has a button that animates its key.
    offers_sweeps: bool,
}

impl Form<'_> {
    /// Shows the controls that `add_contents` adds, and returns the actions that the user asked for.
    pub fn show(ui: &mut Ui, scene: &Scene, add_contents: impl FnOnce(&mut Form)) -> Vec<Action> {
        Form { ui, scene, actions: Vec::new(), offers_sweeps: false }.collect_actions(add_contents)
    }

    /// Shows a form like [`Self::show`], with a button beside each control that animates its key.
    pub fn with_sweeps(ui: &mut Ui, scene: &Scene, add_contents: impl FnOnce(&mut Form)) -> Vec<Action> {
        Form { ui, scene, actions: Vec::new(), offers_sweeps: true }.collect_actions(add_contents)
    }

    fn collect_actions(mut self, add_contents: impl FnOnce(&mut Form)) -> Vec<Action> {
        add_contents(&mut self);
        self.actions
    }

    /// Shows a form for a scene that a view owns, and applies each `Action::Set` to that scene at once. Returns all
    /// other actions.
    pub fn edit(ui: &mut Ui, scene: &mut Scene, add_contents: impl FnOnce(&mut Form)) -> Vec<Action> {
        let mut other_actions = Vec::new();
        for action in Form::show(ui, scene, add_contents) {
            ui.ctx().request_repaint();
            match action {
                Action::Set(key, value) => edit(scene, &key, value),
                other => other_actions.push(other),
            }
        }
        other_actions
    }

    /// Records an action that sets `key` to `value`.
    pub fn set(&mut self, key: &Key, value: impl Into<Value>) {
        self.actions.push(Action::set(key, value));
    }

    pub fn controls(&mut self, keys: &[&Key]) {
        for key in keys {
            self.control(key);
        }
    }

    pub fn control_if(&mut self, is_relevant: bool, key: &Key) {
        if is_relevant {
            self.control(key);
        }
    }

    /// Shows the control for `key`. Returns whether the user changed it.
    pub fn control(&mut self, key: &Key) -> bool {
        self.control_with(key, |_| None)
    }

    /// Shows a slider labeled `name` for the x of a point whose y has no effect.
    pub fn x_of(&mut self, key: &Key, name: &str) {
        let (&Param { rule: Rule::Point([range, _]), .. }, Value::Pair([before, y])) = self.scene.param(key) else {
            return;
        };
        let mut x = before;
        let (label, slider) = row(self.ui, name, |ui| number(ui, &mut x, range, false, name));
        if x != before {
            self.set(key, [x, y]);
        }
        self.add_help_and_menu(key, label, Some(slider));
    }

    /// Shows a list of the layer names that `key` may take. Returns the name that the user has just chosen, if any.
    pub fn name_list(&mut self, key: &Key, names: &[String]) -> Option<String> {
        const NOTHING: &str = "(nothing)";
        let (param, Value::Text(current)) = self.scene.param(key) else { return None };
        let labels: Vec<&str> = [NOTHING].into_iter().chain(names.iter().map(String::as_str)).collect();
        let current_label = if current.is_empty() { NOTHING } else { &current };
        let (label, chosen) = row(self.ui, param.label, |ui| drop_down(ui, param.label, current_label, &labels));
        self.add_help_and_menu(key, label, None);
        let chosen = chosen?.checked_sub(1).map(|index| names[index].clone());
        self.set(key, chosen.clone().unwrap_or_default());
        chosen
    }

    /// Shows a length in millimeters. `key` holds it in canvas units, each of which prints as `scale` millimeters.
    pub fn in_millimeters(&mut self, key: &Key, scale: f64) {
        let (&Param { rule: Rule::Real(unit_range), label, .. }, Value::Number(units)) = self.scene.param(key) else {
            return;
        };
        let before = scale * self.scene.overridden(key).map_or(units, |(used, _)| used);
        let millimeter_range = Range {
            min: unit_range.min * scale,
            max: unit_range.max * scale,
            slider: unit_range.slider.map(|end| end * scale),
            ..unit_range
        };
        let name = format!("{label}, mm");
        let mut millimeters = before;
        let (label, slider) = row(self.ui, &name, |ui| number(ui, &mut millimeters, millimeter_range, false, &name));
        if millimeters != before {
            self.set(key, unit_range.clamp(millimeters / scale));
        }
        self.add_help_and_menu(key, label, Some(slider));
    }

    /// Shows the control for a range of values, with a button that sets it once from the values in view.
    pub fn fitted_range(&mut self, key: &Key) {
        self.control_with(key, |ui| {
            let button = ui.button("Fit").on_hover_text("Set it once, from the lowest and highest values in view");
            button.clicked().then(|| Action::FitRange(key.clone()))
        });
    }

    /// Shows the control for `key`, and returns whether the user changed it. `extra` may add a button at the right end
    /// of the row.
    fn control_with(&mut self, key: &Key, extra: impl FnOnce(&mut Ui) -> Option<Action>) -> bool {
        let (param, stored_value) = self.scene.param(key);
        let before = self.scene.overridden(key).map_or(stored_value, |(used, _)| used.into());
        let mut value = before.clone();
        let mut action = None;
        let scope = self.ui.push_id(key, |ui| {
            if let Value::Palette(palette) = &mut value {
                let has_alpha = !matches!(param.rule, Rule::Palette { has_alpha: false });
                let (label, wants_import) = palette_editor::editor(ui, param.label, palette, has_alpha);
                if wants_import {
                    action = Some(Action::AskForPalette(key.clone()));
                }
                return (label, None);
            }
            row(ui, param.label, |ui| {
                let from_the_right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    action = extra(ui);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        value_editor(ui, param, &mut value, &mut action)
                    })
                    .inner
                });
                from_the_right.inner
            })
        });
        let (label, control) = scope.inner;
        let is_changed = value != before;
        if is_changed {
            self.set(key, value);
        }
        self.actions.extend(action);
        self.add_help_and_menu(key, label, control);
        is_changed
    }

    /// Shows a [`LargeSlider`] for `key`. `extra` may add buttons beside the value.
    pub fn large_slider(&mut self, key: &Key, is_in_use: bool, extra: impl FnOnce(&mut Ui)) {
        let (param, Value::Number(before)) = self.scene.param(key) else { return };
        let (Rule::Real(range) | Rule::Integer(range) | Rule::Count(range)) = param.rule else { return };
        let is_integer = matches!(param.rule, Rule::Integer(_));
        let mut number = before;
        let [label, track] = LargeSlider {
            name: param.label,
            range,
            is_integer,
            has_steps: !matches!(param.rule, Rule::Real(_)),
            is_in_use,
        }
        .show(self.ui, &mut number, extra);
        if number != before {
            self.set(key, number);
        }
        self.add_help_and_menu_at(key, label, Some(track), Placement::AfterLabel);
    }

    /// Shows `view.loop` as a checkbox and a length in seconds. Returns whether the user has just turned the loop on.
    pub fn loop_in_seconds(&mut self) -> bool {
        const DEFAULT_SECONDS: f64 = 8.0;
        let before = f64::from(self.scene.view.period) / STEPS_PER_SECOND;
        let mut loops = before > 0.0;
        let (label, switch) = row(self.ui, "Loop", |ui| checkbox(ui, "Loop", &mut loops));
        label.on_hover_text("Makes the last frame lead to the first. It sets view.loop.");
        let mut seconds = before;
        if switch.changed() {
            seconds = if loops { DEFAULT_SECONDS } else { 0.0 };
        } else if loops {
            row(self.ui, "Seconds", |ui| number(ui, &mut seconds, LOOP_SECONDS, false, "Seconds"));
        }
        if seconds != before {
            self.actions.push(set_loop(seconds));
        }
        switch.changed() && loops
    }

    /// Shows a collapsible section of the form.
    pub fn section(&mut self, title: &str, add_contents: impl FnOnce(&mut Form)) {
        self.section_that_opens(title, false, add_contents);
    }

    /// Shows a collapsible section, and forces it open if `must_open` is set. Returns whether it is open.
    pub fn section_that_opens(&mut self, title: &str, must_open: bool, add_contents: impl FnOnce(&mut Form)) -> bool {
        self.ui.separator();
        // Only a framed header takes clicks across its full width. The frame is visible only under the pointer.
        let style = self.ui.style().clone();
        let visuals = self.ui.visuals_mut();
        visuals.collapsing_header_frame = true;
        visuals.widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        let header = CollapsingHeader::new(theme::title(title, 13.0)).open(must_open.then_some(true));
        let section = header.show_unindented(self.ui, |ui| {
            ui.set_style(style.clone());
            let form = Form { ui, scene: self.scene, actions: Vec::new(), offers_sweeps: self.offers_sweeps };
            self.actions.extend(form.collect_actions(add_contents));
            ui.add_space(4.0);
        });
        self.ui.set_style(style);
        CollapsingState::load(self.ui.ctx(), section.header_response.id).is_some_and(|state| state.is_open())
    }

    /// Gives a control its tooltip, its context menu and its sweep button, and resets the key when its label is
    /// double-clicked. The sweep button goes in the margin.
    fn add_help_and_menu(&mut self, key: &Key, label: Response, control: Option<Response>) {
        self.add_help_and_menu_at(key, label, control, Placement::Margin);
    }

    /// Does the same as [`Self::add_help_and_menu`], with the sweep button at `placement`.
    fn add_help_and_menu_at(&mut self, key: &Key, label: Response, control: Option<Response>, placement: Placement) {
        let offers_sweep = self.offers_sweeps && self.scene.param(key).0.rule.blends();
        let is_animated = offers_sweep && self.scene.track_of(key).is_some();
        let mut should_toggle_track =
            offers_sweep && sweep_button::show(self.ui, self.scene, key, &label, placement, is_animated);
        let mut should_reset = label.double_clicked();
        let default = || path::default(self.scene, key).expect("the key is declared");
        for response in [Some(label), control].into_iter().flatten() {
            response.context_menu(|ui| {
                should_reset |= ui.button("Reset to the default").clicked();
                should_toggle_track |=
                    offers_sweep && ui.button(if is_animated { "Stop animating" } else { "Animate" }).clicked();
            });
            response.on_hover_ui(|ui| {
                let default = Scene::text_of(&default(), self.scene.param(key).0);
                ui.label(self.scene.param(key).0.help);
                if let Some((_, why)) = self.scene.overridden(key) {
                    ui.label(format!("This is the value in use: {why}."));
                }
                ui.label(
                    RichText::new(format!("{key}. Double-click the name to reset it to {default}.")).small().weak(),
                );
            });
        }
        if should_toggle_track {
            self.actions.push(Action::EditTracks(TrackEdit::Toggle(key.clone())));
        }
        if should_reset {
            self.set(key, default());
        }
    }
}

/// Shows the widget that edits a value. Returns the response that should show the tooltip, if there is a single one.
/// If typed text is invalid, `error_action` receives the action that reports it.
fn value_editor(ui: &mut Ui, param: &Param, value: &mut Value, error_action: &mut Option<Action>) -> Option<Response> {
    let name = param.label;
    match (param.rule, value) {
        (Rule::Real(range), Value::Number(value)) => return Some(number(ui, value, range, false, name)),
        (Rule::Count(range), Value::Number(value)) => return Some(count(ui, value, range, name)),
        (Rule::Integer(range), Value::Number(value)) => return Some(number(ui, value, range, true, name)),
        (_, Value::Flag(is_on)) => return Some(checkbox(ui, name, is_on)),
        (_, Value::Color(color)) => return Some(swatch(ui, name, color)),
        (Rule::Point(ranges), Value::Pair(numbers)) => pair_fields(ui, name, numbers, ranges, ["x", "y"], false),
        (Rule::Interval(range), Value::Pair(numbers)) => {
            pair_fields(ui, name, numbers, [range; 2], ["low", "high"], false);
        }
        (Rule::Grid, Value::Pair(counts)) => {
            pair_fields(ui, name, counts, [range(1.0, 100.0); 2], ["columns", "rows"], true);
        }
        (Rule::Name, Value::Text(text)) => {
            *text = line(ui, name, text, LONGEST_NAME)?;
        }
        (Rule::Text, Value::Text(text)) => {
            ui.add(TextEdit::multiline(text).char_limit(LONGEST_TEXT).desired_rows(2).desired_width(f32::INFINITY))
                .accessible_name(name);
        }
        (_, Value::Outline(outline)) => match Outline::from_data(&line(ui, name, outline.data(), usize::MAX)?) {
            Ok(typed) => *outline = typed,
            Err(error) => *error_action = Some(Action::ShowError(error)),
        },
        (Rule::Choice(choices), Value::Text(chosen)) => {
            let labels: Vec<&str> = choices.iter().map(|(_, label)| *label).collect();
            let index = choices.iter().position(|(choice, _)| choice == chosen)?;
            let fits_in_a_row = labels.len() <= 3;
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
