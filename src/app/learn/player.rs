//! Plays a slide on a document of its own, with the studio's picture and tools.

use egui::{
    Align, CentralPanel, Context, CursorIcon, Frame, Layout, ProgressBar, Rect, Role, Sense, Ui, Vec2, WidgetInfo,
};
use glam::{DVec2, dvec2};

use super::lesson::HandedOver;
use crate::{
    app::{
        action::Action,
        comparison,
        document::Document,
        inspect::Inspector,
        live_view::LiveView,
        origin::Origin,
        theme, track_edits,
        viewer::Viewer,
        widgets::{form::Form, icons::Icon, marks, primary_button},
    },
    deck::{Formula, MATCHED, Slide, likeness},
    jobs::{Jobs, Latest, Priority},
    param::Value,
    scene::Scene,
};

const FIRST_PROBE: DVec2 = dvec2(0.55, 0.45);

pub struct Player {
    pub(super) slide: Slide,
    pub document: Document,
    pub viewer: Viewer,
    /// The exercises that have been left, each with the scene that the student had reached.
    answers: Vec<(Slide, Scene)>,
    probe: DVec2,
    formula: Latest<Formula, String>,
    likeness: Latest<[Scene; 2], f64>,
}

/// The controls of a slide, and whose they are.
pub fn control(form: &mut Form, keys: &[String], place: usize) {
    let layer = |key: &str| Some(key.strip_prefix("layers.")?.split_once('.')?.0.to_owned());
    let owner = layer(&keys[place]);
    if owner != place.checked_sub(1).and_then(|before| layer(&keys[before])) {
        form.ui.weak(owner.map_or("Of the whole".into(), |owner| format!("Of the layer {owner}")));
    }
    form.control(&keys[place]);
}

impl Player {
    /// The one in `slot`, which starts afresh if it holds another slide. It keeps its worker.
    pub fn loaded<'a>(slot: &'a mut Option<Self>, ctx: &Context, slide: &Slide) -> &'a mut Self {
        let player = slot.get_or_insert_with(|| Self::new(slide, Viewer::new(LiveView::start(ctx), false)));
        let earlier = std::mem::replace(&mut player.slide, slide.clone());
        if (&earlier.scene, &earlier.beside, &earlier.overlays, &earlier.formula)
            != (&slide.scene, &slide.beside, &slide.overlays, &slide.formula)
        {
            if earlier.target().is_some() && player.document.scene != earlier.scene {
                player.answers.push((earlier, player.document.scene.clone()));
            }
            player.reset();
            if let Some(place) = player.answers.iter().position(|(known, _)| known == slide) {
                player.document.scene = player.answers.swap_remove(place).1;
            }
        }
        player
    }

    pub(super) fn new(slide: &Slide, viewer: Viewer) -> Self {
        let document = Document::new(Scene::default(), Origin::untitled(), false);
        let mut player = Self {
            slide: slide.clone(),
            document,
            viewer,
            answers: Vec::new(),
            probe: FIRST_PROBE,
            formula: Latest::default(),
            likeness: Latest::default(),
        };
        player.reset();
        player
    }

    pub fn reset(&mut self) {
        let Slide { scene, beside, overlays, .. } = &self.slide;
        let replays = self.document.replays + 1;
        self.document = Document::new(scene.clone(), Origin::untitled(), true);
        self.document.replays = replays;
        self.document.pin(beside.as_ref().map(|beside| beside.scene.clone()));
        self.document.wipe = beside.as_ref().and_then(|beside| beside.wipe);
        self.viewer.inspector = Inspector::for_slide(overlays, scene.mode);
        self.probe = FIRST_PROBE;
        self.formula = Latest::new(Priority::Answer);
        self.likeness = Latest::default();
    }

    pub fn toggle_play(&mut self) {
        self.document.toggle_play();
    }

    pub fn take_answer(&mut self, scene: &Scene) -> bool {
        let is_answer = self.slide.target().is_some() && self.slide.leads_to(scene);
        if is_answer {
            self.document.scene = scene.clone();
        }
        is_answer
    }

    /// An exercise keeps its target to itself.
    pub fn hand_over(&self) -> HandedOver {
        let pinned = self.document.pinned_scene().cloned().filter(|_| self.slide.target().is_none());
        HandedOver {
            pinned,
            wipe: self.document.wipe,
            is_paused: !self.document.is_playing,
            ..self.document.scene.clone().into()
        }
    }

    fn formula_as_it_stands(&self) -> Formula {
        let beside = self.document.pinned_now().filter(|_| self.slide.target().is_none());
        Formula { text: self.slide.formula.clone(), scene: self.document.scene.clone(), beside, probe: self.probe }
    }

    pub fn formula(&mut self, jobs: &Jobs) -> String {
        if self.slide.formula.is_empty() {
            return String::new();
        }
        let formula = self.formula_as_it_stands();
        // Blank lines hold its room until the numbers are there.
        let blank = || " \n".repeat(self.slide.formula.lines().count() - 1) + " ";
        self.formula.get(jobs, &formula, |formula, _| formula.filled_in()).cloned().unwrap_or_else(blank)
    }

    fn set(&mut self, key: &str, value: Value) -> Option<Action> {
        if let Some(mut pinned) = self.document.pinned_now().filter(|_| self.slide.shares(key))
            && track_edits::set(&mut pinned, key, value.clone()).and_then(|()| pinned.check()).is_ok()
        {
            self.document.pin(Some(pinned));
        }
        let refusal = self.document.set(key, value).err().or_else(|| self.document.refuse_conflicts());
        self.document.join_gesture();
        refusal.map(Action::Complain)
    }

    pub(super) fn form(&mut self, ui: &mut Ui, control: impl Fn(&mut Form, &[String], usize)) -> Vec<Action> {
        let keys = &self.slide.controls;
        let edits = Form::show(ui, &self.document.scene.at_playhead(), |form| {
            (0..keys.len()).for_each(|place| control(form, keys, place));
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

    pub(super) fn play_button(&mut self, ui: &mut Ui) {
        let is_playing = self.document.is_playing && self.document.can_advance();
        let (icon, name) = if is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        if icon.button(ui, name).clicked() {
            self.document.toggle_play();
        }
    }

    pub fn controls(&mut self, ui: &mut Ui, jobs: &Jobs) -> Vec<Action> {
        let mut actions = self.form(ui, control);
        if self.document.moves() {
            ui.horizontal(|ui| {
                self.play_button(ui);
                ui.weak("Space plays and pauses.");
            });
        }
        actions.extend(self.score(ui, jobs));
        actions
    }

    fn score(&mut self, ui: &mut Ui, jobs: &Jobs) -> Option<Action> {
        // Both are judged at the step that the slide opens on, so that the number holds still.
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
        let is_matched = likeness.is_some_and(|likeness| likeness >= MATCHED);
        let color = if is_matched { theme::SUCCESS } else { theme::ACCENT };
        ui.add_space(6.0);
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
        ui.add(ProgressBar::new(likeness.unwrap_or_default() as f32).desired_height(10.0).fill(color));
        ui.add_space(2.0);
        row.inner.clicked().then_some(Action::HandIn)
    }

    fn labels(&self) -> [String; 2] {
        let Some((beside, pinned)) = self.slide.beside.as_ref().zip(self.document.pinned_scene()) else {
            return Default::default();
        };
        let usual = if beside.is_target {
            ["Target", "Yours"].map(Into::into)
        } else {
            comparison::labels(pinned, &self.document.scene)
        };
        [0, 1].map(|side| if beside.labels[side].is_empty() { &usual } else { &beside.labels }[side].clone())
    }

    pub fn figure(&mut self, ui: &mut Ui, page: Frame, jobs: &Jobs) {
        self.viewer.inspector.panels(ui, &self.document.scene.at_playhead(), jobs);
        CentralPanel::default().frame(page).show(ui, |ui| {
            let is_playing = self.document.is_playing && ui.memory(|memory| memory.top_modal_layer().is_none());
            let (placements, actions) = self.viewer.interact(ui, &self.document, is_playing);
            for action in actions {
                match action {
                    Action::Seek(step) => self.document.scene.view.step = step,
                    Action::EditComparison(edit) => _ = self.document.edit_comparison(edit),
                    // A picture that has been panned could never match its target.
                    Action::Set(key, value) if self.slide.target().is_none() => _ = self.set(&key, value),
                    _ => {}
                }
            }
            let labels = self.labels();
            self.viewer.show(ui, &placements, &self.document, is_playing, labels.each_ref().map(String::as_str), jobs);
            if self.formula_as_it_stands().has_probe() {
                let pinned = placements.pinned.filter(|_| self.document.wipe.is_none());
                self.drag_probe(ui, placements.own.rect, "The probe");
                pinned.inspect(|pinned| self.drag_probe(ui, pinned.rect, "The probe on the left"));
            }
        });
    }

    fn drag_probe(&mut self, ui: &Ui, picture: Rect, name: &str) {
        let spot = Rect::from_center_size(marks::screen_from_uv(picture, self.probe), Vec2::splat(30.0));
        let grip = ui.interact(spot, ui.make_persistent_id(name), Sense::DRAG);
        grip.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        if let Some(pointer) = grip.on_hover_cursor(CursorIcon::Grab).interact_pointer_pos() {
            self.probe = marks::uv_from_screen(picture, picture.clamp(pointer));
        }
        marks::handle(ui.painter(), marks::screen_from_uv(picture, self.probe));
    }
}
