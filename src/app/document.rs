//! The scene that is being worked on, and its history.

use std::{cell::RefCell, collections::VecDeque, path::Path, rc::Rc};

use super::{
    editing::{edit, settle_overrides},
    origin::Origin,
};
use crate::{
    error::Error,
    noise::Basis,
    param::Value,
    scene::{Map, Mode, Scene},
};

const MOST_UNDOS: usize = 500;

/// Undo leads back through other files, and must then save to those.
#[derive(Clone)]
struct Version {
    scene: Scene,
    origin: Rc<RefCell<Origin>>,
}

pub struct Document {
    pub scene: Scene,
    pub is_playing: bool,
    /// Raised whenever the canvas has to show just what the scene renders.
    pub replays: u32,
    /// As the gesture in hand found it.
    before: Version,
    undos: VecDeque<Version>,
    redos: Vec<Version>,
}

impl Document {
    pub fn new(scene: Scene, origin: Origin, is_playing: bool) -> Self {
        let before = Version { scene: scene.clone(), origin: Rc::new(origin.into()) };
        Self { scene, is_playing, replays: 0, before, undos: VecDeque::new(), redos: Vec::new() }
    }

    pub fn origin(&self) -> Origin {
        self.before.origin.borrow().clone()
    }

    pub fn is_saved(&self) -> bool {
        self.before.origin.borrow().holds(&self.scene)
    }

    pub fn note_saved(&mut self, path: &Path) {
        self.before.origin.replace(Origin::file(path, &self.scene));
    }

    /// Makes one undo step of all that has changed since the last call.
    pub fn end_gesture(&mut self) {
        self.begin_version(self.before.origin.clone());
    }

    fn begin_version(&mut self, origin: Rc<RefCell<Origin>>) {
        let before = std::mem::replace(&mut self.before, Version { scene: self.scene.clone(), origin });
        if before.scene.timeless() != self.scene.timeless() {
            self.undos.push_back(before);
            self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
            self.redos.clear();
        }
    }

    /// Takes back the gesture in hand if it has led to values that don't go together.
    pub fn refuse_conflicts(&mut self) -> Option<Error> {
        let conflict = self.scene.check().err()?;
        self.scene = self.before.scene.clone();
        Some(conflict)
    }

    /// As one undo step.
    pub fn open(&mut self, scene: Scene, origin: Origin, plays: bool) {
        self.end_gesture();
        self.is_playing = plays || scene.is_drawing();
        self.scene = scene;
        self.replays += 1;
        self.begin_version(Rc::new(origin.into()));
    }

    /// Says what else had to change for the edit to show, if anything did.
    pub fn set(&mut self, key: &str, value: Value) -> Option<&'static str> {
        let moved = self.scene.moves();
        edit(&mut self.scene, key, value);
        self.is_playing |= self.scene.moves() && !moved;
        match key {
            "noise.seed" => self.make_seed_count(),
            "noise.persistence" | "noise.lacunarity" if self.scene.noise.octaves == 1 => {
                self.scene.noise.octaves = 2;
                Some("It compares one octave with the next, so there are now two.")
            }
            _ => None,
        }
    }

    fn make_seed_count(&mut self) -> Option<&'static str> {
        (!self.scene.uses_seed()).then(|| {
            self.scene.noise.basis = Basis::Perlin;
            "The classic table has no seed, so the basis is now Perlin. Undo brings it back."
        })
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.undos.pop_back() {
            let later = self.swap_for(earlier);
            self.redos.push(later);
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(later) = self.redos.pop() {
            let earlier = self.swap_for(later);
            self.undos.push_back(earlier);
        }
    }

    fn swap_for(&mut self, version: Version) -> Version {
        self.replays += 1;
        self.scene = version.scene.clone();
        std::mem::replace(&mut self.before, version)
    }

    /// Never fails. Says what else had to change, if anything did.
    pub fn set_mode(&mut self, mode: Mode) -> Option<&'static str> {
        let scene = &mut self.scene;
        scene.mode = mode;
        if scene.is_drawing() && !self.is_playing {
            scene.view.step = scene.view.step.max(scene.flow.steps.into());
        }
        scene.check().err()?;
        Some(if mode == Mode::Planet {
            scene.noise.basis = Basis::Perlin;
            "Unit gradients are flat, so the planet uses Perlin noise. Undo brings them back."
        } else {
            scene.canvas.height = scene.canvas.width;
            "The canvas was too tall for a flow, and is now square. Undo brings it back."
        })
    }

    pub fn toggle_play(&mut self) {
        if self.scene.moves() && !self.scene.can_advance() {
            return self.restart();
        }
        self.is_playing ^= self.scene.moves();
    }

    pub fn step(&mut self) {
        self.is_playing = false;
        self.scene.view.step += u64::from(self.scene.can_advance());
    }

    pub fn restart(&mut self) {
        self.scene.view.step = 0;
        self.replays += 1;
        self.is_playing |= self.scene.is_drawing();
    }

    /// Within the slider's reach, and never the same again.
    pub fn roll_seed(&mut self) -> Option<&'static str> {
        let seed = (self.scene.noise.seed % 1000 + rand::random_range(1..1000)) % 1000;
        self.set("noise.seed", seed.into())
    }

    /// A scene that renders what the canvas shows, which the canvas then shows exactly.
    pub fn as_shown(&mut self) -> Scene {
        self.replays += 1;
        let mut scene = self.scene.so_far();
        scene.export.map = Map::Color;
        settle_overrides(&mut scene);
        scene
    }
}
