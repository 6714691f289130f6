//! Plays a slide in a document of its own, using the studio's viewer and tools.

use egui::{Align, Color32, Context, CursorIcon, Frame, Layout, ProgressBar, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    base::error::Result,
    deck::{Formula, Glide, MATCH_THRESHOLD, Overlay, Slide, likeness},
    scene::Scene,
    values::param::{Key, Value},
    work::jobs::{Jobs, Latest, Priority},
};

use super::transition::Transition;
use crate::app::{
    actions::action::Action,
    bars::comparison_bar,
    canvas::{live_view::LiveView, stage::Stage, viewer::Viewer},
    document::{Document, key_edits, origin::Origin, track_edits},
    inspect::{Inspector, Tool},
    learn::lessons::lesson::Handover,
    storage::saved_state::Answers,
    widgets::{
        fields::{checkbox, row},
        form::Form,
        icons::Icon,
        marks, primary_button,
    },
    window::theme,
};

/// The uv at which the probe starts on each slide.
const INITIAL_PROBE: DVec2 = dvec2(0.55, 0.45);

/// The live state of the slide in view.
pub struct Player {
    pub slide: Slide,
    /// The slide's scenes, as the user has changed them.
    pub document: Document,
    pub viewer: Viewer,
    /// The key under which the student's answer is kept, if the slide is an exercise.
    exercise_key: Option<String>,
    /// The uv at which the formula samples the picture.
    probe: DVec2,
    formula: Latest<Formula, String>,
    likeness: Latest<[Scene; 2], f64>,
    transition: Transition,
}

/// Shows the control for `keys[index]`. A heading comes first if it belongs to another layer than the previous control.
pub fn control(form: &mut Form, keys: &[String], index: usize) {
    let Some(key) = Key::find(form.scene, &keys[index]) else { return };
    let layer_name = |key: &str| Some(key.strip_prefix("layers.")?.split_once('.')?.0.to_owned());
    let owner = layer_name(&key);
    let previous_owner = index.checked_sub(1).and_then(|previous| layer_name(&keys[previous]));
    if owner != previous_owner {
        form.ui.weak(owner.map_or("Of the whole picture".into(), |owner| format!("Of the layer {owner}")));
    }
    form.control(&key);
}

impl Player {
    /// Loads a slide into the player in `slot`, and creates that player if there is none.
    ///
    /// The player changes over if the slide's scenes, overlays or formula have changed, and that takes `seconds`. A
    /// student who comes back to an exercise finds it as they left it.
    pub fn load<'a>(
        slot: &'a mut Option<Self>,
        ctx: &Context,
        slide: &Slide,
        seconds: f64,
        answers: &Answers,
    ) -> &'a mut Self {
        let player = slot.get_or_insert_with(|| Self::new(&Slide::default(), Viewer::new(LiveView::start(ctx), false)));
        let previous = std::mem::replace(&mut player.slide, slide.clone());
        if (&previous.scene, &previous.beside, &previous.overlays, &previous.formula)
            != (&slide.scene, &slide.beside, &slide.overlays, &slide.formula)
        {
            player.change_over(ctx, seconds);
            player.restore_answer(answers);
        }
        player
    }

    /// Turns what is on screen into the slide's picture, in `seconds`. Its keys glide if they can.
    fn change_over(&mut self, ctx: &Context, seconds: f64) {
        if seconds == 0.0 || self.viewer.live.request_in_view().is_none() && !self.transition.is_under_way() {
            return self.reset();
        }
        let old = self.replace_document();
        let is_single = old.pinned.is_none() && self.slide.beside.is_none();
        let glide = if is_single { Glide::between(&old.scene, &self.slide.scene) } else { None };
        match glide {
            Some(glide) => {
                // The clock goes on, and without a replay the particles do too.
                self.document.scene.view.step = old.scene.view.step;
                self.document.replay_count = old.replay_count;
                self.transition.begin_glide(ctx, glide, seconds);
            }
            None => self.transition.begin_fade(ctx, &mut self.viewer, old, seconds),
        }
        self.reset_tools();
    }

    /// Returns whether the slide before is still turning into this one.
    pub fn is_arriving(&self) -> bool {
        self.transition.is_under_way()
    }

    fn restore_answer(&mut self, answers: &Answers) {
        let Some(answer) = self.exercise_key.as_ref().and_then(|key| answers.get(key)) else { return };
        let mut scene = self.document.scene.clone();
        let settings = answer.iter().filter_map(|setting| setting.split_once('='));
        for (key, value) in settings.filter(|(key, _)| self.slide.controls.iter().any(|control| control == key)) {
            _ = scene.set(key, value);
        }
        if scene.check().is_ok() {
            self.document.scene = scene;
            self.document.amend_last_undo_step();
        }
    }

    /// Records the controls that the student has moved, if the slide is an exercise.
    pub fn record_answer(&self, answers: &mut Answers) {
        let Some(exercise_key) = &self.exercise_key else { return };
        let moved = |key: &String| {
            let value = self.document.scene.get(key).ok()?;
            (self.slide.scene.get(key).ok()? != value).then(|| format!("{key}={value}"))
        };
        let answer: Vec<_> = self.slide.controls.iter().filter_map(moved).collect();
        if answer.is_empty() {
            answers.remove(exercise_key);
        } else {
            answers.insert(exercise_key.clone(), answer);
        }
    }

    pub fn new(slide: &Slide, viewer: Viewer) -> Self {
        let document = Document::new(Scene::default(), Origin::untitled(), false);
        let mut player = Self {
            slide: slide.clone(),
            document,
            viewer,
            exercise_key: None,
            probe: INITIAL_PROBE,
            formula: Latest::default(),
            likeness: Latest::default(),
            transition: Transition::default(),
        };
        player.reset();
        player
    }

    /// Restores the scenes, the tools and the probe to the state in which the slide opens.
    pub fn reset(&mut self) {
        self.transition.cut();
        self.replace_document();
        self.reset_tools();
    }

    /// Starts a new document with the slide's scenes, and returns the old one.
    fn replace_document(&mut self) -> Document {
        let Slide { scene, beside, .. } = &self.slide;
        let mut document = Document::new(scene.clone(), Origin::untitled(), true);
        document.decline_opt_ins();
        document.replay_count = self.document.replay_count + 1;
        document.pin(beside.as_ref().map(|beside| beside.scene.clone()));
        document.wipe = beside.as_ref().and_then(|beside| beside.wipe);
        std::mem::replace(&mut self.document, document)
    }

    fn reset_tools(&mut self) {
        self.viewer.inspector = Inspector::for_slide(&self.slide.overlays, self.slide.scene.mode);
        self.exercise_key = self.slide.exercise_key();
        self.probe = INITIAL_PROBE;
        self.formula = Latest::new(Priority::Answer);
        self.likeness = Latest::default();
    }

    pub fn toggle_play(&mut self) {
        self.document.toggle_play();
    }

    /// Loads `scene` if the slide is an exercise whose controls can reach it. Returns whether it was loaded.
    pub fn take_answer(&mut self, scene: &Scene) -> bool {
        let is_answer = self.slide.target().is_some() && self.slide.controls_can_reach(scene);
        if is_answer {
            self.document.scene = scene.clone();
        }
        is_answer
    }

    /// Returns the current scenes, for opening in the studio. The target of an exercise is left out, to keep it secret.
    pub fn hand_over(&self) -> Handover {
        let pinned = if self.slide.target().is_some() { None } else { self.document.pinned_scene().cloned() };
        Handover {
            pinned,
            wipe: self.document.wipe,
            is_paused: !self.document.is_playing,
            ..self.document.scene.clone().into()
        }
    }

    /// Returns the formula with the current scenes and probe. It can't read the target of an exercise.
    fn current_formula(&self) -> Formula {
        let beside = if self.slide.target().is_some() { None } else { self.document.pinned_at_current_step() };
        Formula { text: self.slide.formula.clone(), scene: self.document.scene.clone(), beside, probe: self.probe }
    }

    /// Returns the formula's text with its latest numbers, which a job computes.
    pub fn formula(&mut self, jobs: &Jobs) -> String {
        if self.slide.formula.is_empty() {
            return String::new();
        }
        let formula = self.current_formula();
        // Blank lines reserve the formula's space until its numbers arrive.
        let blank = || " \n".repeat(self.slide.formula.lines().count() - 1) + " ";
        self.formula.get(jobs, &formula, |formula, _| formula.filled_in()).cloned().unwrap_or_else(blank)
    }

    /// Sets a key in the main scene, and in the second scene too if the control moves both.
    /// Returns an action that reports the error if the main scene refuses the value.
    fn set(&mut self, key: &Key, value: Value) -> Option<Action> {
        if self.slide.target().is_some() {
            return self.set_in_exercise(key, value).err().map(Action::ShowError);
        }
        self.transition.release(key);
        if self.slide.control_moves_both(key)
            && let Some(mut pinned) = self.document.pinned_at_current_step()
            && key_edits::set(&mut pinned, key, value.clone(), &[]).and_then(|_| pinned.check()).is_ok()
        {
            self.document.pin(Some(pinned));
        }
        let refusal = self.document.set(key, value).err().or_else(|| self.document.revert_if_invalid());
        self.document.amend_last_undo_step();
        refusal.map(Action::ShowError)
    }

    /// Sets a key and no other, because the target can be reached only through the slide's controls.
    fn set_in_exercise(&mut self, key: &Key, value: Value) -> Result<()> {
        let mut scene = self.document.scene.clone();
        track_edits::set_alone(&mut scene, key, value)?;
        scene.check()?;
        self.document.scene = scene;
        // Trails that an edit has only bent would not look like the target's, even with its very settings.
        self.document.replay_count += 1;
        Ok(())
    }

    /// Shows each of the slide's controls with `control`, and applies their edits. Returns actions that report errors.
    pub fn form(&mut self, ui: &mut Ui, control: impl Fn(&mut Form, &[String], usize)) -> Vec<Action> {
        self.form_of(ui, &self.slide.controls.clone(), control)
    }

    /// Shows the slide's controls or, if it has none, the main sliders. Returns actions that report errors.
    pub fn main_sliders(&mut self, ui: &mut Ui) -> Vec<Action> {
        let keys =
            if self.slide.controls.is_empty() { self.slide.scene.main_keys() } else { self.slide.controls.clone() };
        self.form_of(ui, &keys, control)
    }

    fn form_of(&mut self, ui: &mut Ui, keys: &[String], control: impl Fn(&mut Form, &[String], usize)) -> Vec<Action> {
        let edits = Form::show(ui, &self.document.scene.at_playhead(), |form| {
            for index in 0..keys.len() {
                control(form, keys, index);
            }
        });
        let mut actions = Vec::new();
        for action in edits {
            ui.ctx().request_repaint();
            if let Action::Set(key, value) = action {
                actions.extend(self.set(&key, value));
            }
        }
        actions
    }

    pub fn play_button(&mut self, ui: &mut Ui) {
        let is_playing = self.document.is_playing && self.document.can_advance();
        let (icon, name) = if is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        if icon.button(ui, name).clicked() {
            self.document.toggle_play();
        }
    }

    /// Shows the slide's controls, a play button if the scene moves, and the score if the slide is an exercise.
    pub fn controls(&mut self, ui: &mut Ui, jobs: &Jobs) -> Vec<Action> {
        // The score comes first, because a control's tooltip opens beneath that control.
        let mut actions = Vec::from_iter(self.score(ui, jobs));
        actions.extend(self.form(ui, control));
        if self.slide.overlays.contains(&Overlay::Lattice) {
            let mut shows_lattice = self.viewer.inspector.is_on(Tool::Lattice);
            if row(ui, "Lattice", |ui| checkbox(ui, "Lattice", &mut shows_lattice)).1.changed() {
                self.viewer.inspector.toggle(Tool::Lattice);
            }
        }
        if self.document.moves() {
            ui.horizontal(|ui| {
                self.play_button(ui);
                ui.weak("Space plays and pauses.");
            });
        }
        actions
    }

    /// Shows how closely an exercise is matched. Returns an action if the student clicks "Hand in".
    fn score(&mut self, ui: &mut Ui, jobs: &Jobs) -> Option<Action> {
        // Both scenes are compared at the step that the slide opens on, so that the score stays steady during playback.
        let target = self.slide.target()?;
        let at_start = |scene: &Scene| {
            let mut scene = scene.clone();
            scene.view.step = self.slide.scene.view.step;
            scene
        };
        let likeness = self
            .likeness
            .get(jobs, &[&self.document.scene, target].map(at_start), |pair, progress| {
                likeness(pair, &progress.abort())
            })
            .copied();
        let is_matched = likeness.is_some_and(|likeness| likeness >= MATCH_THRESHOLD);
        let color = if is_matched { theme::SUCCESS } else { theme::ACCENT };
        ui.add_space(6.0);
        ui.add(ProgressBar::new(likeness.unwrap_or_default() as f32).desired_height(10.0).fill(color));
        let row = ui.horizontal(|ui| {
            let percent =
                likeness.map_or("…".into(), |likeness| format!("{:.0}% alike", (100.0 * likeness + 1e-6).floor()));
            ui.label(theme::title(if is_matched { format!("Matched: {percent}") } else { percent }, 17.0));
            let hand_in = |ui: &mut Ui| {
                ui.add(primary_button("Hand in"))
                    .on_hover_text("Write your picture as a PNG, which holds your settings")
            };
            ui.with_layout(Layout::right_to_left(Align::Center), hand_in).inner
        });
        ui.add_space(6.0);
        row.inner.clicked().then_some(Action::HandIn)
    }

    /// Returns the labels of the left and right pictures, with a default for each one that the slide leaves empty.
    fn labels(&self) -> [String; 2] {
        let Some((beside, pinned)) = self.slide.beside.as_ref().zip(self.document.pinned_scene()) else {
            return Default::default();
        };
        let default_labels = if beside.is_target {
            ["Target", "Yours"].map(Into::into)
        } else {
            comparison_bar::labels(pinned, &self.document.scene)
        };
        [0, 1].map(|side| {
            let label = &beside.labels[side];
            if label.is_empty() { default_labels[side].clone() } else { label.clone() }
        })
    }

    /// Shows the slide's picture with its tools and probe, and handles gestures on it.
    pub fn figure(&mut self, ui: &mut Ui, frame: Frame, is_bare: bool, jobs: &Jobs) {
        let replays_in_view = self.viewer.live.request_in_view().map(|request| request.replays);
        let has_picture = replays_in_view == Some(self.document.replay_count);
        self.transition.advance(ui.ctx(), &mut self.document.scene, has_picture);
        self.viewer.inspector.panels(ui, &self.document.scene.at_playhead(), jobs);
        Stage::show(ui, frame, is_bare, |ui, stage| {
            let leaving = self.transition.lay_out(ui, stage.is_bare);
            self.viewer.is_bare = stage.is_bare;
            let is_playing = self.document.is_playing && ui.memory(|memory| memory.top_modal_layer().is_none());
            let (mut placements, actions) = self.viewer.interact(ui, &self.document, is_playing);
            placements.edited.is_click_taken = is_bare;
            for action in actions {
                match action {
                    Action::Seek(step) => self.document.scene.view.step = step,
                    Action::EditComparison(edit) => _ = self.document.edit_comparison(edit),
                    // An exercise ignores these edits, because a panned picture could never match its target.
                    Action::Set(key, value) if self.slide.target().is_none() => _ = self.set(&key, value),
                    _ => {}
                }
            }
            let labels = self.labels();
            self.viewer.show(ui, &placements, &self.document, is_playing, labels.each_ref().map(String::as_str), jobs);
            if self.current_formula().has_probe() {
                self.drag_probe(ui, placements.edited.rect, "The probe");
                if self.document.wipe.is_none()
                    && let Some(pinned) = placements.pinned
                {
                    self.drag_probe(ui, pinned.rect, "The probe on the left");
                }
            }
            self.transition.paint(ui.ctx(), leaving, if stage.is_bare { Color32::BLACK } else { frame.fill }, jobs);
            stage.mirror(ui);
        });
    }

    /// Draws the probe on a picture, and moves it when it is dragged.
    fn drag_probe(&mut self, ui: &Ui, picture: Rect, name: &str) {
        let grip_rect = Rect::from_center_size(marks::screen_from_uv(picture, self.probe), Vec2::splat(30.0));
        let grip = ui.interact(grip_rect, ui.make_persistent_id(name), Sense::DRAG);
        grip.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        if let Some(pointer) = grip.on_hover_cursor(CursorIcon::Grab).interact_pointer_pos() {
            self.probe = marks::uv_from_screen(picture, picture.clamp(pointer));
        }
        marks::handle(ui.painter(), marks::screen_from_uv(picture, self.probe));
    }
}
