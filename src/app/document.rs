//! The scene that is being worked on, and its history.

use std::{cell::RefCell, path::Path, rc::Rc};

use super::{
    action::{ComparisonEdit, TrackEdit},
    editing::{edit, settle_overrides},
    history::History,
    layer_edit::LayerEdit,
    layers::{
        edits::{self, Selection},
        recipes,
    },
    origin::Origin,
    track_edits,
};
use crate::{
    error::{Error, Result},
    land::TerrainSettings,
    media::{Artwork, Font},
    noise::Basis,
    param::{NOISE_VALUE, Value, path},
    scene::{Map, Mode, Scene},
    source::Sea,
};

/// Undo leads back through other files, and must then save to those.
#[derive(Clone)]
struct Version {
    scene: Scene,
    pinned: Option<Pin>,
    origin: Rc<RefCell<Origin>>,
}

/// It may be another file's, and must then save to that if it is taken back.
#[derive(Clone)]
pub struct Pin {
    pub scene: Scene,
    origin: Rc<RefCell<Origin>>,
}

pub struct Document {
    pub scene: Scene,
    /// What the scene is being compared with.
    pub pinned: Option<Pin>,
    /// Where the two meet, if they share one picture.
    pub wipe: Option<f64>,
    pub is_playing: bool,
    /// Raised whenever the canvas has to show just what the scene renders.
    pub replays: u32,
    selection: Selection,
    /// Those that the user has chosen, from the newest.
    fonts: Vec<Font>,
    history: History<Version>,
}

impl Document {
    pub fn new(scene: Scene, origin: Origin, is_playing: bool) -> Self {
        let before = Version { scene: scene.clone(), pinned: None, origin: Rc::new(origin.into()) };
        Self {
            scene,
            pinned: None,
            wipe: None,
            is_playing,
            replays: 0,
            selection: Selection::default(),
            fonts: Vec::new(),
            history: History::new(before),
        }
    }

    pub fn origin(&self) -> Origin {
        self.history.before.origin.borrow().clone()
    }

    pub fn is_saved(&self) -> bool {
        self.history.before.origin.borrow().holds(&self.scene)
    }

    pub fn note_saved(&mut self, path: &Path) {
        self.history.before.origin.replace(Origin::file(path, &self.scene));
    }

    /// Makes one undo step of all that has changed since the last call.
    pub fn end_gesture(&mut self) {
        self.begin_version(self.history.before.origin.clone());
    }

    fn begin_version(&mut self, origin: Rc<RefCell<Origin>>) {
        let now = Version { scene: self.scene.clone(), pinned: self.pinned.clone(), origin };
        self.history.record(now, |before, now| {
            let [old_pin, new_pin] = [before, now].map(|version| version.pinned.as_ref().map(|pin| &pin.scene));
            before.scene.timeless() != now.scene.timeless() || old_pin != new_pin
        });
    }

    /// Adds all that has changed since to the last undo step.
    pub fn join_gesture(&mut self) {
        self.history.before.scene = self.scene.clone();
        self.history.before.pinned.clone_from(&self.pinned);
    }

    /// Takes back the gesture in hand if it has led to values that don't go together.
    pub fn refuse_conflicts(&mut self) -> Option<Error> {
        let conflict = self.scene.check().err()?;
        self.scene = self.history.before.scene.clone();
        Some(conflict)
    }

    /// As one undo step.
    pub fn open(&mut self, scene: Scene, origin: Origin, plays: bool) {
        self.end_gesture();
        self.is_playing = plays || scene.is_drawing();
        self.selection = Selection::default();
        self.scene = scene;
        self.replays += 1;
        self.begin_version(Rc::new(origin.into()));
    }

    /// Says what else had to change for the edit to show, if anything did.
    pub fn set(&mut self, key: &str, value: Value) -> Result<Option<&'static str>> {
        if self.scene.track_of(key).is_some() {
            // A drag would otherwise leave a stop at every step.
            let before = self.scene.tracks.clone();
            track_edits::set(&mut self.scene, key, value)?;
            self.is_playing &= self.scene.tracks == before;
            return Ok(None);
        }
        if let Some(outcome) = edits::set(&mut self.scene, key, &value, &self.fonts) {
            return outcome;
        }
        let round = track_edits::loop_or_drawing_steps(&self.scene);
        self.play_if_it_sets_moving(|document| edit(&mut document.scene, key, value));
        if ["view.loop", "flow.steps"].contains(&key) {
            track_edits::stretch(&mut self.scene, round);
        }
        Ok(match key.rsplit_once('.') {
            Some(("noise", "seed")) => self.make_seed_count(),
            Some((noise, "persistence" | "lacunarity"))
                if self.scene.param(&format!("{noise}.octaves")).1 == 1.0.into() =>
            {
                self.scene.set_value(&format!("{noise}.octaves"), 2.0)?;
                Some("It compares one octave with the next, so there are now two.")
            }
            _ => None,
        })
    }

    pub fn edit_tracks(&mut self, edit: TrackEdit) -> Result<()> {
        let count = self.scene.tracks.len();
        track_edits::apply(&mut self.scene, edit)?;
        self.is_playing |= self.scene.tracks.len() > count;
        Ok(())
    }

    pub fn delete_force(&mut self, number: usize) {
        let before = self.scene.clone();
        self.scene.forces.remove(number);
        self.scene.follow_removal(&before, "forces", number);
    }

    pub fn pin(&mut self, scene: Option<Scene>) {
        self.pinned = scene.map(|scene| Pin { scene, origin: self.history.before.origin.clone() });
    }

    pub fn pinned_scene(&self) -> Option<&Scene> {
        self.pinned.as_ref().map(|pin| &pin.scene)
    }

    /// The pinned scene, at the same playhead as the other.
    pub fn pinned_now(&self) -> Option<Scene> {
        let mut pinned = self.pinned_scene()?.clone();
        pinned.view.step = self.scene.view.step;
        Some(pinned)
    }

    pub fn edit_comparison(&mut self, edit: ComparisonEdit) -> Result<()> {
        let Some((pinned, pin)) = self.pinned_now().zip(self.pinned.clone()) else { return Ok(()) };
        match edit {
            ComparisonEdit::Wipe(wipe) => self.wipe = wipe,
            ComparisonEdit::TakeBack(key) => {
                if let Some((_, value)) = path::get(&*pinned.at_playhead(), &key) {
                    track_edits::set(&mut self.scene, &key, value)?;
                }
            }
            ComparisonEdit::Swap | ComparisonEdit::Restore => {
                self.end_gesture();
                let other = std::mem::replace(&mut self.scene, pinned);
                self.pin(matches!(edit, ComparisonEdit::Swap).then_some(other));
                self.begin_version(pin.origin);
            }
        }
        Ok(())
    }

    pub fn moves(&self) -> bool {
        self.scene.moves() || self.pinned_scene().is_some_and(Scene::moves)
    }

    pub fn can_advance(&self) -> bool {
        self.scene.can_advance() || self.pinned_now().is_some_and(|pinned| pinned.can_advance())
    }

    fn play_if_it_sets_moving<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let moved = self.scene.moves();
        let outcome = change(self);
        self.is_playing |= self.scene.moves() && !moved;
        outcome
    }

    /// Undo may have taken the selected layer away.
    pub fn selection(&self) -> Selection {
        let count = self.scene.layers.len();
        Selection { place: self.selection.place.min(count), is_alone: self.selection.is_alone && count > 0 }
    }

    /// Says what else had to change, if anything did.
    pub fn edit_layers(&mut self, edit: LayerEdit) -> Result<Option<&'static str>> {
        let color = self.scene.color.clone();
        self.selection = self.selection();
        self.play_if_it_sets_moving(|document| edits::apply(&mut document.scene, &mut document.selection, edit))?;
        Ok((color != self.scene.color)
            .then_some("The picture now has the colors and the scale of a map. Undo brings your own back."))
    }

    /// Into the layer at a place, or else into a new one of this name.
    pub fn take_artwork(&mut self, artwork: Artwork, name: &str, place: Option<usize>) -> Result<()> {
        match place.and_then(|place| self.scene.layers.get_mut(place - 1)) {
            Some(layer) => layer.take_artwork(artwork),
            None => {
                self.selection =
                    Selection { place: recipes::add_artwork(&mut self.scene, name, artwork)?, is_alone: false }
            }
        }
        Ok(())
    }

    pub fn take_font(&mut self, font: Font, place: usize) -> Result<()> {
        self.scene.layers.get_mut(place - 1).map_or(Ok(()), |layer| layer.set_in(&font))?;
        self.fonts.insert(0, font);
        Ok(())
    }

    fn make_seed_count(&mut self) -> Option<&'static str> {
        (!self.scene.uses_seed()).then(|| {
            self.scene.noise.basis = Basis::Perlin;
            "The classic table has no seed, so the basis is now Perlin. Undo brings it back."
        })
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn steps(&self) -> [bool; 2] {
        self.history.steps()
    }

    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    fn travel(&mut self, step: impl FnOnce(&mut History<Version>) -> Option<&Version>) {
        self.end_gesture();
        if let Some(version) = step(&mut self.history) {
            self.replays += 1;
            self.scene = version.scene.clone();
            self.pinned.clone_from(&version.pinned);
        }
    }

    /// Never fails. Says what else had to change, if anything did.
    pub fn set_mode(&mut self, mode: Mode) -> Option<&'static str> {
        let scene = &mut self.scene;
        if mode == Mode::Terrain
            && scene.terrain == TerrainSettings::default()
            && let Some(Sea::AtHeight(level)) = scene.sea()
        {
            scene.terrain.sea_level = NOISE_VALUE.clamp(level);
        }
        scene.mode = mode;
        if scene.is_drawing() && !self.is_playing {
            scene.view.step = scene.view.step.max(scene.flow.steps.into());
        }
        scene.check().err()?;
        Some(if mode == Mode::Planet {
            for noise in scene.layers.iter_mut().map(|layer| &mut layer.noise).chain([&mut scene.noise]) {
                if noise.basis == Basis::UnitGradient {
                    noise.basis = Basis::Perlin;
                }
            }
            "Unit gradients are flat, so the planet uses Perlin noise. Undo brings them back."
        } else {
            scene.canvas.height = scene.canvas.width;
            "The canvas was too tall for a flow, and is now square. Undo brings it back."
        })
    }

    pub fn toggle_play(&mut self) {
        if self.moves() && !self.can_advance() {
            self.is_playing = true;
            return self.restart();
        }
        self.is_playing ^= self.moves();
    }

    pub fn step(&mut self) {
        self.is_playing = false;
        self.scene.view.step += f64::from(self.can_advance());
    }

    pub fn restart(&mut self) {
        self.scene.view.step = 0.0;
        self.replays += 1;
        self.is_playing |= self.scene.is_drawing();
    }

    /// Within the slider's reach, and never the same again.
    pub fn roll_seed(&mut self) -> Result<Option<&'static str>> {
        let seed = (self.scene.noise.seed % 1000 + rand::random_range(1..1000)) % 1000;
        self.set("noise.seed", seed.into())
    }

    /// A scene that renders what the canvas shows, which the canvas then shows exactly.
    pub fn as_shown(&mut self) -> Scene {
        self.replays += 1;
        let mut scene = self.scene.so_far();
        scene.export.set_map(Map::Color);
        scene.export.clear_series();
        scene.export.clear_parts();
        settle_overrides(&mut scene);
        scene
    }
}
