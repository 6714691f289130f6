//! Controls for a scene's parameters, built from their declarations. Drawing one never edits: it
//! asks for an edit when the hand changes it.

use egui::{
    Align, CollapsingHeader, Color32, Layout, Response, RichText, TextEdit, Ui, collapsing_header::CollapsingState,
};

use super::{
    fields::{LargeSlider, checkbox, count, drop_down, field, line, number, row},
    gradient, segments,
    swatch::swatch,
    sweep_button::{self, Spot},
};
use crate::{
    app::{
        action::{Action, TrackEdit},
        editing::edit,
        theme,
    },
    media::Outline,
    param::{LONGEST_NAME, LONGEST_TEXT, Param, Range, Rule, Value, path, range},
    scene::Scene,
    view::{MAX_STEPS, STEPS_PER_SECOND},
};

pub const LOOP_SECONDS: Range = range(0.1, (MAX_STEPS / STEPS_PER_SECOND).floor()).slider(1.0, 60.0).logarithmic();

/// To a tenth of a second, which holds whole frames at the usual rates. 0 is no loop.
pub fn set_loop(seconds: f64) -> Action {
    Action::set("view.loop", (seconds * 10.0).round() * (STEPS_PER_SECOND / 10.0))
}

pub struct Form<'a> {
    pub ui: &'a mut Ui,
    pub scene: &'a Scene,
    pub actions: Vec<Action>,
    /// Whether its controls have a button that animates them.
    offers_sweeps: bool,
}

impl Form<'_> {
    pub fn show(ui: &mut Ui, scene: &Scene, add: impl FnOnce(&mut Form)) -> Vec<Action> {
        Form { ui, scene, actions: Vec::new(), offers_sweeps: false }.filled(add)
    }

    pub fn with_sweeps(ui: &mut Ui, scene: &Scene, add: impl FnOnce(&mut Form)) -> Vec<Action> {
        Form { ui, scene, actions: Vec::new(), offers_sweeps: true }.filled(add)
    }

    fn filled(mut self, add: impl FnOnce(&mut Form)) -> Vec<Action> {
        add(&mut self);
        self.actions
    }

    /// For a view's own scene. Gives the actions that are not edits.
    pub fn edit(ui: &mut Ui, scene: &mut Scene, add: impl FnOnce(&mut Form)) -> Vec<Action> {
        let mut others = Vec::new();
        for action in Form::show(ui, scene, add) {
            ui.ctx().request_repaint();
            match action {
                Action::Set(key, value) => edit(scene, &key, value),
                other => others.push(other),
            }
        }
        others
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.actions.push(Action::set(key, value));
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

    /// Says whether it was changed.
    pub fn control(&mut self, key: &str) -> bool {
        self.control_with(key, |_| None)
    }

    /// For a point whose y does nothing.
    pub fn x_of(&mut self, key: &str, name: &str) {
        let (&Param { rule: Rule::Point([range, _]), .. }, Value::Pair([before, y])) = self.scene.param(key) else {
            return;
        };
        let mut x = before;
        let (label, slider) = row(self.ui, name, |ui| number(ui, &mut x, range, false, name));
        if x != before {
            self.set(key, [x, y]);
        }
        self.explain(key, label, Some(slider));
    }

    /// Offers the names of layers that a key may take. Gives the one that was chosen.
    pub fn name_list(&mut self, key: &str, names: &[String]) -> Option<String> {
        const NOTHING: &str = "(nothing)";
        let (param, Value::Text(current)) = self.scene.param(key) else { return None };
        let labels: Vec<&str> = [NOTHING].into_iter().chain(names.iter().map(String::as_str)).collect();
        let shown = if current.is_empty() { NOTHING } else { &current };
        let (label, chosen) = row(self.ui, param.label, |ui| drop_down(ui, param.label, shown, &labels));
        self.explain(key, label, None);
        let chosen = chosen?.checked_sub(1).map(|index| names[index].clone());
        self.set(key, chosen.clone().unwrap_or_default());
        chosen
    }

    /// For a length in canvas units, each of which prints as `scale` millimeters.
    pub fn in_millimeters(&mut self, key: &str, scale: f64) {
        let (&Param { rule: Rule::Real(own), label, .. }, Value::Number(units)) = self.scene.param(key) else { return };
        let before = scale * self.scene.overridden(key).map_or(units, |(used, _)| used);
        let scaled =
            Range { min: own.min * scale, max: own.max * scale, slider: own.slider.map(|end| end * scale), ..own };
        let name = format!("{label}, mm");
        let mut millimeters = before;
        let (label, slider) = row(self.ui, &name, |ui| number(ui, &mut millimeters, scaled, false, &name));
        if millimeters != before {
            self.set(key, own.clamp(millimeters / scale));
        }
        self.explain(key, label, Some(slider));
    }

    /// A range of values, with a button that sets it once from what is in view.
    pub fn fitted_range(&mut self, key: &str) {
        self.control_with(key, |ui| {
            let button = ui.button("Fit").on_hover_text("Set it once, from the lowest and highest values in view");
            button.clicked().then(|| Action::Fit(key.into()))
        });
    }

    /// `extra` may add a button at the right end of the row.
    fn control_with(&mut self, key: &str, extra: impl FnOnce(&mut Ui) -> Option<Action>) -> bool {
        let (param, own) = self.scene.param(key);
        let before = self.scene.overridden(key).map_or(own, |(used, _)| used.into());
        let mut value = before.clone();
        let mut action = None;
        let shown = self.ui.push_id(key, |ui| {
            if let Value::Palette(palette) = &mut value {
                let has_alpha = !matches!(param.rule, Rule::Palette { has_alpha: false });
                let (label, wants_import) = gradient::editor(ui, param.label, palette, has_alpha);
                action = wants_import.then(|| Action::ImportPalette(key.into()));
                return (label, None);
            }
            row(ui, param.label, |ui| {
                let from_the_right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    action = extra(ui);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| input(ui, param, &mut value, &mut action))
                        .inner
                });
                from_the_right.inner
            })
        });
        let (label, control) = shown.inner;
        let is_changed = value != before;
        if is_changed {
            self.set(key, value);
        }
        self.actions.extend(action);
        self.explain(key, label, control);
        is_changed
    }

    /// `extra` may add buttons beside the value.
    pub fn large_slider(&mut self, key: &str, is_in_use: bool, extra: impl FnOnce(&mut Ui)) {
        let (param, Value::Number(before)) = self.scene.param(key) else { return };
        let (Rule::Real(range) | Rule::Whole(range) | Rule::Count(range)) = param.rule else { return };
        let is_whole = matches!(param.rule, Rule::Whole(_));
        let mut number = before;
        let [label, track] = LargeSlider {
            name: param.label,
            range,
            is_whole,
            has_steps: !matches!(param.rule, Rule::Real(_)),
            is_in_use,
        }
        .show(self.ui, &mut number, extra);
        if number != before {
            self.set(key, number);
        }
        self.explain_beside(key, label, Some(track), Spot::AfterLabel);
    }

    /// `view.loop`, as a switch and a length. Says whether it was turned on.
    pub fn loop_in_seconds(&mut self) -> bool {
        const USUAL_SECONDS: f64 = 8.0;
        let before = f64::from(self.scene.view.period) / STEPS_PER_SECOND;
        let mut loops = before > 0.0;
        let (label, switch) = row(self.ui, "Loop", |ui| checkbox(ui, "Loop", &mut loops));
        label.on_hover_text("Makes the last frame lead to the first. It sets view.loop.");
        let mut seconds = before;
        if switch.changed() {
            seconds = if loops { USUAL_SECONDS } else { 0.0 };
        } else if loops {
            row(self.ui, "Seconds", |ui| number(ui, &mut seconds, LOOP_SECONDS, false, "Seconds"));
        }
        if seconds != before {
            self.actions.push(set_loop(seconds));
        }
        switch.changed() && loops
    }

    /// A part of the form that folds away.
    pub fn section(&mut self, title: &str, add: impl FnOnce(&mut Form)) {
        self.section_that_opens(title, false, add);
    }

    /// Says whether it is open.
    pub fn section_that_opens(&mut self, title: &str, must_open: bool, add: impl FnOnce(&mut Form)) -> bool {
        self.ui.separator();
        // Only a framed header takes clicks across its whole width. Its frame shows under the pointer.
        let style = self.ui.style().clone();
        let visuals = self.ui.visuals_mut();
        visuals.collapsing_header_frame = true;
        visuals.widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        let header = CollapsingHeader::new(theme::title(title, 13.0)).open(must_open.then_some(true));
        let shown = header.show_unindented(self.ui, |ui| {
            ui.set_style(style.clone());
            self.actions.extend(
                Form { ui, scene: self.scene, actions: Vec::new(), offers_sweeps: self.offers_sweeps }.filled(add),
            );
            ui.add_space(4.0);
        });
        self.ui.set_style(style);
        CollapsingState::load(self.ui.ctx(), shown.header_response.id).is_some_and(|state| state.is_open())
    }

    /// Gives a control its tooltip, and its ways back to the default.
    fn explain(&mut self, key: &str, label: Response, control: Option<Response>) {
        self.explain_beside(key, label, control, Spot::Margin);
    }

    fn explain_beside(&mut self, key: &str, label: Response, control: Option<Response>, spot: Spot) {
        let offers_sweep = self.offers_sweeps && self.scene.param(key).0.rule.blends();
        let is_animated = offers_sweep && self.scene.track_of(key).is_some();
        let mut toggles = offers_sweep && sweep_button::show(self.ui, self.scene, key, &label, spot, is_animated);
        let mut resets = label.double_clicked();
        let default = || path::default(self.scene, key).expect("the key is declared");
        for response in [Some(label), control].into_iter().flatten() {
            response.context_menu(|ui| {
                resets |= ui.button("Reset to the default").clicked();
                toggles |= offers_sweep && ui.button(if is_animated { "Stop animating" } else { "Animate" }).clicked();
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
        if toggles {
            self.actions.push(Action::EditTracks(TrackEdit::Toggle(key.into())));
        }
        if resets {
            self.set(key, default());
        }
    }
}

/// The widget for a value. Gives the part that should show the tooltip, if one part should.
fn input(ui: &mut Ui, param: &Param, value: &mut Value, complaint: &mut Option<Action>) -> Option<Response> {
    let name = param.label;
    match (param.rule, value) {
        (Rule::Real(range), Value::Number(value)) => return Some(number(ui, value, range, false, name)),
        (Rule::Count(range), Value::Number(value)) => return Some(count(ui, value, range, name)),
        (Rule::Whole(range), Value::Number(value)) => return Some(number(ui, value, range, true, name)),
        (_, Value::Flag(is_on)) => return Some(checkbox(ui, name, is_on)),
        (_, Value::Color(color)) => return Some(swatch(ui, name, color)),
        (Rule::Point(ranges), Value::Pair(numbers)) => pair(ui, name, numbers, ranges, ["x", "y"], false),
        (Rule::Interval(range), Value::Pair(numbers)) => pair(ui, name, numbers, [range; 2], ["low", "high"], false),
        (Rule::Grid, Value::Pair(counts)) => {
            pair(ui, name, counts, [range(1.0, 100.0); 2], ["columns", "rows"], true);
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
            Err(error) => *complaint = Some(Action::Complain(error)),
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

fn pair(ui: &mut Ui, name: &str, numbers: &mut [f64; 2], ranges: [Range; 2], parts: [&str; 2], is_whole: bool) {
    let width = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).floor();
    for ((number, range), part) in numbers.iter_mut().zip(ranges).zip(parts) {
        let slid = range.slider[1] - range.slider[0];
        let dragged_across = if slid > 10_000.0 { 2.0 } else { slid.min(300.0) };
        field(ui, number, range.slider(0.0, dragged_across), is_whole, &format!("{name} {part}"), width);
    }
}
