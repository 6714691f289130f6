//! Holds the scene that the user is editing, with its undo history, its playback state and its comparison.

pub mod history;
pub mod key_edits;
pub mod layer_edits;
mod modes;
mod opt_ins;
pub mod origin;
pub mod track_edits;

use std::{cell::RefCell, path::Path, rc::Rc};

use noisefield_engine::{
    base::error::{Error, Result},
    model::stack::LayerId,
    scene::{Map, Mode, Scene, keys},
    values::{
        media::{Font, Imported},
        param::{Key, Value, path},
    },
};

use super::{
    actions::{
        action::{ComparisonEdit, TrackEdit},
        layer_edit::LayerEdit,
    },
    layers::recipes,
    storage::work::Item,
};
use history::{HasScenes, History};
use key_edits::apply_overrides;
use layer_edits::Selection;
use modes::Concession;
use opt_ins::OptIns;
use origin::Origin;

/// One state of the document in the undo history.
#[derive(Clone)]
struct Version {
    scene: Scene,
    pinned: Option<Pin>,
    /// The origin of the scene. Undo can lead back to another file's scene, which must then be saved to that file.
    origin: Rc<RefCell<Origin>>,
}

impl HasScenes for Version {
    fn scenes(&self) -> impl Iterator<Item = &Scene> {
        [&self.scene].into_iter().chain(self.pinned.as_ref().map(|pin| &pin.scene))
    }
}

/// A scene that is pinned for comparison.
#[derive(Clone)]
pub struct Pin {
    pub scene: Scene,
    /// The origin of the scene. It may come from another file, and must be saved to that file if it is restored.
    origin: Rc<RefCell<Origin>>,
    lineage: u32,
}

/// The scene before and after a key was set.
#[derive(Clone)]
struct LastEdit {
    key: Key,
    before: Scene,
    after: Scene,
}

/// The scene that is being edited, and the state that belongs to it.
#[derive(Clone)]
pub struct Document {
    pub scene: Scene,
    /// The scene that `scene` is being compared with, if any.
    pub pinned: Option<Pin>,
    /// The position of the wipe between the two scenes, as a fraction of the width. `None` shows them side by side.
    pub wipe: Option<f64>,
    pub is_playing: bool,
    /// A counter that is incremented to make the canvas redraw the scene from scratch, exactly as it would be exported.
    pub replay_count: u32,
    /// The [lineage](Item::lineage) of the scene.
    lineage: u32,
    /// What the last change of mode had to change besides, so that leaving that mode can change it back.
    concession: Option<Concession>,
    last_edit: Option<LastEdit>,
    selection: Selection,
    /// The fonts that the user has chosen, newest first.
    opened_fonts: Vec<Font>,
    opt_ins: OptIns,
    history: History<Version>,
}

impl Document {
    pub fn new(scene: Scene, origin: Origin, is_playing: bool) -> Self {
        let first_version = Version { scene: scene.clone(), pinned: None, origin: Rc::new(origin.into()) };
        Self {
            scene,
            pinned: None,
            wipe: None,
            is_playing,
            replay_count: 0,
            lineage: rand::random(),
            concession: None,
            last_edit: None,
            selection: Selection::default(),
            opened_fonts: Vec::new(),
            opt_ins: OptIns::ALL,
            history: History::new(first_version),
        }
    }

    pub fn origin(&self) -> Origin {
        self.history.baseline.origin.borrow().clone()
    }

    /// Returns the scene and any pinned one, for the store to keep.
    pub fn items(&self) -> (Item, Option<Item>) {
        let item = |scene: &Scene, origin: &RefCell<Origin>, lineage| Item {
            lineage,
            name: origin.borrow().name.clone(),
            work: scene.clone().into(),
        };
        let pinned = self.pinned.as_ref().map(|pin| item(&pin.scene, &pin.origin, pin.lineage));
        (item(&self.scene, &self.history.baseline.origin, self.lineage), pinned)
    }

    /// Takes note that other work has taken the scene's place.
    fn begin_lineage(&mut self) {
        self.lineage = rand::random();
        self.concession = None;
    }

    /// Makes Save write to `new`, if it wrote to `old`, which has been renamed.
    pub fn follow_rename(&mut self, old: &Path, new: &Path) {
        let mut origin = self.history.baseline.origin.borrow_mut();
        if origin.file.as_deref() == Some(old) {
            origin.name = new.file_stem().unwrap_or_default().to_string_lossy().into();
            origin.file = Some(new.into());
        }
    }

    /// Returns whether the scene has no unsaved changes.
    pub fn is_saved(&self) -> bool {
        self.history.baseline.origin.borrow().matches_saved(&self.scene)
    }

    /// Records that the scene has just been saved to `path`.
    pub fn mark_saved(&mut self, path: &Path) {
        self.history.baseline.origin.replace(Origin::file(path, &self.scene));
    }

    /// Records all changes since the last call as one undo step.
    pub fn end_gesture(&mut self) {
        self.record_version(self.history.baseline.origin.clone());
    }

    /// Records the current state in the history. It is an undo step only if more than the playhead has changed.
    fn record_version(&mut self, origin: Rc<RefCell<Origin>>) {
        let current = Version { scene: self.scene.clone(), pinned: self.pinned.clone(), origin };
        self.history.record(current, |old, new| {
            let [old_pin, new_pin] = [old, new].map(|version| version.pinned.as_ref().map(|pin| &pin.scene));
            old.scene.without_playhead() != new.scene.without_playhead() || old_pin != new_pin
        });
    }

    /// Merges all changes since the last undo step into that step.
    pub fn amend_last_undo_step(&mut self) {
        self.history.baseline.scene = self.scene.clone();
        self.history.baseline.pinned.clone_from(&self.pinned);
    }

    /// Reverts the current gesture if it has led to values that conflict, and returns the error that describes them.
    pub fn revert_if_invalid(&mut self) -> Option<Error> {
        let conflict = self.scene.check().err()?;
        self.scene = self.history.baseline.scene.clone();
        Some(conflict)
    }

    /// Replaces the scene with another, as one undo step. A drawing starts to play even if `should_play` is false.
    pub fn open(&mut self, scene: Scene, origin: Origin, should_play: bool) {
        self.end_gesture();
        self.is_playing = should_play || scene.is_drawing();
        self.selection = Selection::default();
        self.scene = scene;
        self.opt_ins = OptIns::ALL;
        self.begin_lineage();
        self.replay_count += 1;
        self.record_version(Rc::new(origin.into()));
    }

    /// Keeps edits from turning on newer settings, because the scene is one that an author has set up.
    pub fn decline_opt_ins(&mut self) {
        self.opt_ins = OptIns::NONE;
    }

    /// Sets a key as a control does. If another key had to change for the edit to show, returns a message that says so.
    pub fn set(&mut self, key: &Key, value: Value) -> Result<Option<&'static str>> {
        let before = self.scene.clone();
        let is_animated = before.track_of(key).is_some();
        // A key that is put straight back takes with it whatever else was changed for its sake.
        let takes_back =
            |last: &mut LastEdit| last.key == *key && last.after == before && last.before.param(key).1 == value;
        if !is_animated && let Some(last) = self.last_edit.take_if(takes_back) {
            self.scene = last.before;
            return Ok(None);
        }
        let message = self
            .play_if_motion_starts(|document| key_edits::set(&mut document.scene, key, value, &document.opened_fonts));
        self.opt_ins.apply(&before, &mut self.scene);
        // Playback pauses, because a drag would otherwise leave a stop at every step.
        if is_animated && self.scene.tracks != before.tracks {
            self.is_playing = false;
        }
        if path::get(&before, key).is_some() {
            self.last_edit = Some(LastEdit { key: key.clone(), before, after: self.scene.clone() });
        }
        message
    }

    /// Applies an edit to the tracks. A new sweep starts playback, and a key that is set pauses it.
    ///
    /// If another key had to change for the animation to show, returns a message that says so.
    pub fn edit_tracks(&mut self, edit: TrackEdit) -> Result<Option<&'static str>> {
        let is_sweep = matches!(edit, TrackEdit::Toggle(_));
        let (TrackEdit::Toggle(key) | TrackEdit::SetKey(key)) = &edit else {
            return track_edits::apply(&mut self.scene, edit).map(|()| None);
        };
        let (key, before) = (key.clone(), self.scene.clone());
        track_edits::apply(&mut self.scene, edit)?;
        if self.scene.track_of(&key).is_some() {
            self.is_playing = is_sweep;
            let message = key_edits::put_to_use(&mut self.scene, &key)?;
            self.last_edit = message.map(|_| LastEdit { key, before, after: self.scene.without_playhead() });
            return Ok(message);
        }
        // An animation that is stopped straight away takes with it whatever else was changed for its sake.
        if let Some(last) = self.last_edit.take_if(|last| last.key == key && last.after == before.without_playhead())
            && last.before.track_of(&key).is_none()
        {
            self.scene = last.before;
        }
        Ok(None)
    }

    /// Pins a scene for comparison. `None` ends the comparison.
    pub fn pin(&mut self, scene: Option<Scene>) {
        self.pinned =
            scene.map(|scene| Pin { scene, origin: self.history.baseline.origin.clone(), lineage: rand::random() });
    }

    /// Pins the scene of an earlier run, which is no undo step.
    pub fn restore_pin(&mut self, scene: Scene, origin: Origin) {
        self.pinned = Some(Pin { scene, origin: Rc::new(origin.into()), lineage: rand::random() });
        self.amend_last_undo_step();
    }

    pub fn pinned_scene(&self) -> Option<&Scene> {
        self.pinned.as_ref().map(|pin| &pin.scene)
    }

    /// Returns a copy of the pinned scene, with its playhead at the same step as the edited scene's.
    pub fn pinned_at_current_step(&self) -> Option<Scene> {
        let mut pinned = self.pinned_scene()?.clone();
        pinned.view.step = self.scene.view.step;
        Some(pinned)
    }

    pub fn edit_comparison(&mut self, edit: ComparisonEdit) -> Result<()> {
        let Some((pinned, pin)) = self.pinned_at_current_step().zip(self.pinned.clone()) else { return Ok(()) };
        match edit {
            ComparisonEdit::Wipe(wipe) => self.wipe = wipe,
            ComparisonEdit::RevertKey(key) => {
                if let Some(key) = Key::find(&self.scene, &key)
                    && let Some((_, value)) = path::get(&*pinned.at_playhead(), &key)
                {
                    track_edits::set_alone(&mut self.scene, &key, value)?;
                }
            }
            ComparisonEdit::Swap | ComparisonEdit::Restore => {
                self.end_gesture();
                let edited = std::mem::replace(&mut self.scene, pinned);
                self.pin(matches!(edit, ComparisonEdit::Swap).then_some(edited));
                self.begin_lineage();
                self.record_version(pin.origin);
            }
        }
        Ok(())
    }

    /// Returns whether playing changes the edited scene's picture or the pinned scene's picture.
    pub fn moves(&self) -> bool {
        self.scene.moves() || self.pinned_scene().is_some_and(Scene::moves)
    }

    /// Returns whether the playhead of either scene can move forward.
    pub fn can_advance(&self) -> bool {
        self.scene.can_advance() || self.pinned_at_current_step().is_some_and(|pinned| pinned.can_advance())
    }

    /// Applies a change, and starts playback if the change makes a still scene move.
    fn play_if_motion_starts<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let was_moving = self.scene.moves();
        let outcome = change(self);
        if self.scene.moves() && !was_moving {
            self.is_playing = true;
        }
        outcome
    }

    pub fn selection(&self) -> Selection {
        self.selection.within(&self.scene)
    }

    /// Returns a number that changes whenever other work takes the scene's place.
    pub fn lineage(&self) -> u32 {
        self.lineage
    }

    /// Applies an edit to the layers or the forces. If anything else had to change, returns a message that says so.
    pub fn edit_layers(&mut self, edit: LayerEdit) -> Result<Option<String>> {
        self.selection = self.selection();
        let before = self.scene.clone();
        let message = self
            .play_if_motion_starts(|document| layer_edits::apply(&mut document.scene, &mut document.selection, edit));
        self.opt_ins.apply(&before, &mut self.scene);
        message
    }

    /// Puts artwork into the layer `layer_id`. If there is no such layer, adds and selects a new one called `name`.
    pub fn import_artwork(&mut self, imported: Imported, name: &str, layer_id: Option<LayerId>) -> Result<()> {
        match layer_id.and_then(|id| self.scene.layer_mut(id)) {
            Some(layer) => layer.take_artwork(imported.artwork),
            None => self.selection = Selection::of_layer(recipes::add_artwork(&mut self.scene, name, imported)?),
        }
        Ok(())
    }

    /// Typesets a text layer in `font`, and remembers the font for later edits of the text.
    pub fn import_font(&mut self, font: Font, layer_id: LayerId) -> Result<()> {
        let before = self.scene.clone();
        if let Some(layer) = self.scene.layer_mut(layer_id) {
            layer.adopt_font(&font)?;
        }
        self.opt_ins.apply(&before, &mut self.scene);
        self.opened_fonts.insert(0, font);
        Ok(())
    }

    /// Returns the fonts that the user has opened from files, newest first.
    pub fn opened_fonts(&self) -> &[Font] {
        &self.opened_fonts
    }

    /// Returns whether there is a step to undo, and whether there is a step to redo.
    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        let has_open_gesture = self.scene.without_playhead() != self.history.baseline.scene.without_playhead();
        if has_open_gesture { [true, false] } else { self.history.can_undo_and_redo() }
    }

    pub fn undo(&mut self) {
        self.move_in_history(History::undo);
    }

    pub fn redo(&mut self) {
        self.move_in_history(History::redo);
    }

    fn move_in_history(&mut self, undo_or_redo: impl FnOnce(&mut History<Version>) -> Option<&Version>) {
        self.end_gesture();
        let before = self.history.baseline.clone();
        let Some(version) = undo_or_redo(&mut self.history).cloned() else { return };
        let is_other_work = !Rc::ptr_eq(&before.origin, &version.origin)
            || before.pinned.map(|pin| pin.lineage) != version.pinned.as_ref().map(|pin| pin.lineage);
        if is_other_work {
            self.begin_lineage();
        }
        self.replay_count += 1;
        self.scene = version.scene;
        self.pinned = version.pinned;
    }

    /// Switches the mode, which never fails. If a setting had to change to suit it, returns a message that says so.
    pub fn set_mode(&mut self, mode: Mode) -> Option<&'static str> {
        modes::switch(&mut self.scene, mode, self.is_playing, &mut self.concession)
    }

    /// Plays or pauses a scene that moves. If the playhead is at the end, plays from the start.
    pub fn toggle_play(&mut self) {
        if !self.moves() {
            return;
        }
        if self.can_advance() {
            self.is_playing = !self.is_playing;
        } else {
            self.is_playing = true;
            self.restart();
        }
    }

    /// Pauses, and moves the playhead forward by one step if it is not at the end.
    pub fn step(&mut self) {
        self.is_playing = false;
        if self.can_advance() {
            self.scene.view.step += 1.0;
        }
    }

    /// Moves the playhead to the start. A drawing also starts to play, because it is blank there.
    pub fn restart(&mut self) {
        self.scene.view.step = 0.0;
        self.replay_count += 1;
        if self.scene.is_drawing() {
            self.is_playing = true;
        }
    }

    /// Sets a random seed that is within the slider's range and differs from the current seed.
    pub fn roll_seed(&mut self) -> Result<Option<&'static str>> {
        let seed = (self.scene.noise.seed % 1000 + rand::random_range(1..1000)) % 1000;
        self.set(keys::noise::SEED, seed.into())
    }

    /// Returns a scene that renders what the canvas shows, and redraws the canvas so that the two match exactly.
    pub fn scene_as_shown(&mut self) -> Scene {
        self.replay_count += 1;
        let mut scene = self.scene.up_to_playhead();
        scene.export.set_map(Map::Color);
        scene.export.clear_series();
        scene.export.clear_parts();
        apply_overrides(&mut scene);
        scene
    }
}
