//! The scene that is being worked on, and its history.

use std::collections::VecDeque;

use crate::{
    error::Error,
    noise::Basis,
    scene::{Map, Mode, Scene},
};

const MOST_UNDOS: usize = 500;

pub struct Document {
    pub scene: Scene,
    pub is_playing: bool,
    /// Raised whenever the canvas has to show just what the scene renders.
    pub replays: u32,
    /// The scene as the gesture in hand found it.
    before: Scene,
    undos: VecDeque<Scene>,
    redos: Vec<Scene>,
}

impl Document {
    pub fn new(scene: Scene, is_playing: bool) -> Self {
        Self { before: scene.clone(), scene, is_playing, replays: 0, undos: VecDeque::new(), redos: Vec::new() }
    }

    /// Makes one undo step of all that has changed since the last call.
    pub fn end_gesture(&mut self) {
        let before = std::mem::replace(&mut self.before, self.scene.clone());
        if before.timeless() != self.scene.timeless() {
            self.undos.push_back(before);
            self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
            self.redos.clear();
        }
    }

    /// Takes back the gesture in hand if it has led to values that don't go together.
    pub fn refuse_conflicts(&mut self) -> Option<Error> {
        let conflict = self.scene.check().err()?;
        self.scene = self.before.clone();
        Some(conflict)
    }

    /// As one undo step.
    pub fn open(&mut self, scene: Scene, plays: bool) {
        self.end_gesture();
        self.is_playing = plays || scene.is_drawing();
        self.scene = scene;
        self.replays += 1;
        self.end_gesture();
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

    fn swap_for(&mut self, scene: Scene) -> Scene {
        self.replays += 1;
        self.before = scene.clone();
        std::mem::replace(&mut self.scene, scene)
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
    pub fn roll_seed(&mut self) {
        let seed = &mut self.scene.noise.seed;
        *seed = (*seed % 1000 + rand::random_range(1..1000)) % 1000;
    }

    /// A scene that renders what the canvas shows, which the canvas then shows exactly.
    pub fn as_shown(&mut self) -> Scene {
        self.replays += 1;
        let mut scene = self.scene.so_far();
        scene.export.map = Map::Color;
        scene
    }
}
