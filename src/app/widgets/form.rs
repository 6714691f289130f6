//! Controls for a scene's parameters, built from their declarations. Drawing a control never edits the scene: when the
//! user changes a control, the form records an action that asks for the edit.

use egui::{Align, Layout, Response, RichText, Ui, UiBuilder, vec2};
use noisefield_engine::{
    model::view::{MAX_STEPS, STEPS_PER_SECOND},
    scene::{Scene, brief, keys},
    values::param::{Key, Param, Range, Rule, Value, path, range, split_names},
};

use super::{
    fields::{NumberControl, checkbox, drop_down, number, row},
    menu, menu_button, palette_editor, spotlight,
    toolbar::{self, Entry},
    value_editor::{number_control, value_editor},
    wave_button,
};
use crate::app::{
    actions::action::{Action, TrackEdit},
    document::key_edits::edit,
    window::theme,
};

const NOTHING: &str = "(nothing)";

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
    has_waves: bool,
    /// The keys whose controls have been drawn.
    drawn_keys: Vec<Key>,
}

impl<'a> Form<'a> {
    fn filled(ui: &'a mut Ui, scene: &'a Scene, has_waves: bool, add_contents: impl FnOnce(&mut Form)) -> Self {
        let mut form = Form { ui, scene, actions: Vec::new(), has_waves, drawn_keys: Vec::new() };
        add_contents(&mut form);
        form
    }
}

impl Form<'_> {
    /// Shows the controls that `add_contents` adds, and returns the actions that the user asked for.
    pub fn show(ui: &mut Ui, scene: &Scene, add_contents: impl FnOnce(&mut Form)) -> Vec<Action> {
        Form::filled(ui, scene, false, add_contents).actions
    }

    /// Shows a form like [`Self::show`], with a button in the margin beside each control that animates its key.
    pub fn with_waves(ui: &mut Ui, scene: &Scene, add_contents: impl FnOnce(&mut Form)) -> Vec<Action> {
        Form::filled(ui, scene, true, add_contents).actions
    }

    /// Returns whether a form would have a control for `key`. It lays the form out invisibly, and takes no space.
    pub fn would_show(ui: &mut Ui, scene: &Scene, key: &Key, add_contents: impl FnOnce(&mut Form)) -> bool {
        let mut trial_ui = ui.new_child(UiBuilder::new().id_salt(ui.next_auto_id()).invisible());
        Form::filled(&mut trial_ui, scene, false, add_contents).drawn_keys.contains(key)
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
        self.control_with(key, self.scene.param(key).0.label, |_| None)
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
        self.attach(key, label, Some(slider));
    }

    /// Shows a list of the layer names that `key` may take. Returns the name that the user has just chosen, if any.
    pub fn name_list(&mut self, key: &Key, names: &[String]) -> Option<String> {
        let (param, Value::Text(current)) = self.scene.param(key) else { return None };
        let labels: Vec<&str> = [NOTHING].into_iter().chain(names.iter().map(String::as_str)).collect();
        let current_label = if current.is_empty() { NOTHING } else { &current };
        let (label, chosen) = row(self.ui, param.label, |ui| drop_down(ui, param.label, current_label, &labels));
        self.attach(key, label, None);
        let chosen = chosen?.checked_sub(1).map(|index| names[index].clone());
        self.set(key, chosen.clone().unwrap_or_default());
        chosen
    }

    /// Shows a menu in which any number of layer names can be ticked for `key`.
    pub fn name_checklist(&mut self, key: &Key, names: &[String]) {
        let (param, Value::Text(current)) = self.scene.param(key) else { return };
        let mut ticked: Vec<&str> = split_names(&current).collect();
        let (label, ()) = row(self.ui, param.label, |ui| {
            let text = if current.is_empty() { NOTHING } else { &current };
            let width = ui.available_width();
            menu(&menu_button(ui, param.label, text, width), |ui| {
                for name in names {
                    let position = ticked.iter().position(|ticked| ticked.eq_ignore_ascii_case(name));
                    match (ui.checkbox(&mut position.is_some(), name).clicked(), position) {
                        (true, Some(position)) => _ = ticked.remove(position),
                        (true, None) => ticked.push(name),
                        (false, _) => {}
                    }
                }
            });
        });
        self.attach(key, label, None);
        if !split_names(&current).eq(ticked.iter().copied()) {
            self.set(key, ticked.join(", "));
        }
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
        let (label, slider) =
            row(self.ui, name.as_str(), |ui| number(ui, &mut millimeters, millimeter_range, false, &name));
        if millimeters != before {
            self.set(key, unit_range.clamp(millimeters / scale));
        }
        self.attach(key, label, Some(slider));
    }

    /// Shows the control for a range of values, with a button that sets it once from the values in view.
    pub fn fitted_range(&mut self, key: &Key) {
        self.control_with(key, self.scene.param(key).0.label, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            let button = ui.button("Fit").on_hover_text("Set the range to the lowest and the highest value in view");
            button.clicked().then(|| Action::FitRange(key.clone()))
        });
    }

    /// Shows the control for `key` under another label than its own.
    pub fn control_labeled(&mut self, key: &Key, label: &str) {
        self.control_with(key, label, |_| None);
    }

    /// Shows the control for `key`, and returns whether the user changed it. `extra` may add a button at the right end
    /// of the row.
    fn control_with(&mut self, key: &Key, name: &str, extra: impl FnOnce(&mut Ui) -> Option<Action>) -> bool {
        let (param, stored_value) = self.scene.param(key);
        let before = self.scene.overridden(key).map_or(stored_value, |(used, _)| used.into());
        let mut value = before.clone();
        let mut action = None;
        let scope = self.ui.push_id(key, |ui| {
            if let Value::Palette(palette) = &mut value {
                let has_alpha = !matches!(param.rule, Rule::Palette { has_alpha: false });
                // The bar shows the colors as the picture blends them, but the scene stores only the stops.
                let mut shown = palette.in_space(self.scene.color.space);
                let (label, wants_import) = palette_editor::editor(ui, name, &mut shown, has_alpha);
                *palette = shown.in_space(palette.space());
                if wants_import {
                    action = Some(Action::AskForPalette(key.clone()));
                }
                return (label, None);
            }
            row(ui, name, |ui| {
                let from_the_right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    action = extra(ui);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        value_editor(ui, name, param.rule, &mut value, &mut action)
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
        self.attach(key, label, control);
        is_changed
    }

    /// Shows a number's slider with a bold label. If the number is not in use, it is shown as a dash.
    pub fn main_slider(&mut self, key: &Key, is_in_use: bool) {
        let (param, Value::Number(before)) = self.scene.param(key) else { return };
        let Some(control) = number_control(param.label, param.rule) else { return };
        let mut number = before;
        let (label, track) = row(self.ui, theme::title(param.label, 13.0), |ui| {
            NumberControl { is_in_use, ..control }.slider(ui, &mut number)
        });
        if number != before {
            self.set(key, number);
        }
        self.attach(key, label, Some(track));
    }

    /// Shows `view.loop` as a checkbox and a length in seconds. Returns whether the user has just turned the loop on.
    pub fn loop_in_seconds(&mut self) -> bool {
        const DEFAULT_SECONDS: f64 = 8.0;
        let before = f64::from(self.scene.view.period) / STEPS_PER_SECOND;
        let mut loops = before > 0.0;
        let (label, switch) = row(self.ui, "Loop", |ui| checkbox(ui, "Loop", &mut loops));
        self.explain(keys::view::LOOP, label, "Makes the last frame of the animation lead to the first.");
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

    /// Shows the title of the group of controls that follows.
    pub fn heading(&mut self, title: &str) {
        if !self.drawn_keys.is_empty() {
            self.ui.add_space(8.0);
        }
        self.ui.label(RichText::new(title).font(theme::bold(12.0)).weak());
    }

    /// Declares that the row with this label edits `key`, in terms of its own that `help` explains.
    pub fn explain(&mut self, key: &Key, label: Response, help: &str) {
        self.note_drawn(key, &label);
        label.on_hover_text(help);
    }

    /// Counts the controls for `key` that the form has so far.
    pub fn count_controls(&self, key: &Key) -> usize {
        self.drawn_keys.iter().filter(|drawn| *drawn == key).count()
    }

    fn note_drawn(&mut self, key: &Key, label: &Response) {
        self.drawn_keys.push(key.clone());
        let row = label.rect.expand2(vec2(0.0, 4.0)).with_max_x(self.ui.max_rect().right());
        spotlight::visit(self.ui, key, row);
    }

    /// Gives a control its tooltip, its context menu and its wave, and resets the key when its label is double-clicked.
    fn attach(&mut self, key: &Key, label: Response, control: Option<Response>) {
        self.note_drawn(key, &label);
        let scene = self.scene;
        let default = || path::default(scene, key).expect("the key is declared");
        let may_animate = self.has_waves && scene.why_not_animated(key).is_none();
        let is_animated = may_animate && scene.track_of(key).is_some();
        let show_menu = |ui: &mut Ui| {
            let mut entries = if may_animate { animation_entries(key, is_animated) } else { Vec::new() };
            entries.push(Entry::new("Reset to the default", "", Action::set(key, default())));
            toolbar::show_in_menu(ui, entries)
        };
        if may_animate {
            let wave = wave_button::show(self.ui, &scene.label_of(key), &label, is_animated);
            self.actions.extend(menu(&wave, show_menu).flatten());
        }
        if label.double_clicked() {
            self.set(key, default());
        }
        for response in [Some(label), control].into_iter().flatten() {
            response.context_menu(|ui| self.actions.extend(show_menu(ui)));
            response.on_hover_ui(|ui| {
                let param = scene.param(key).0;
                ui.label(param.help);
                if let Some((_, why)) = scene.overridden(key) {
                    ui.label(format!("This is the value in use: {why}."));
                }
                let default = brief(&default(), param);
                let path = path::named(scene, key).unwrap_or_default();
                let footnote = format!("Double-click the name to reset it to {default}. In a scene file it is {path}.");
                ui.label(RichText::new(footnote).small().weak());
            });
        }
    }
}

/// Returns the entries of a control's menu that start, continue or end the animation of its key.
fn animation_entries(key: &Key, is_animated: bool) -> Vec<Entry<Action>> {
    let toggle = Action::EditTracks(TrackEdit::Toggle(key.clone()));
    let set_key = Entry::new(
        "Set a key here",
        "Holds this value at the playhead. Then move the playhead and the control, and the value moves between the two.",
        Action::EditTracks(TrackEdit::SetKey(key.clone())),
    );
    if is_animated {
        vec![set_key, Entry::new("Stop animating", "Deletes all the keys of this control.", toggle)]
    } else {
        vec![Entry::new("Sweep back and forth", "Plays through the control's range, again and again.", toggle), set_key]
    }
}

/// Returns whether [`Form::control`] can edit a key with this rule. The other keys have editors of their own.
pub fn has_control(rule: Rule) -> bool {
    !matches!(
        rule,
        Rule::Weights | Rule::Variations | Rule::Names | Rule::Picks | Rule::Stops | Rule::Curve | Rule::Image
    )
}
