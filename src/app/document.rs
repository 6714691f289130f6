//! The scene that is being worked on, and its history.

use std::collections::VecDeque;

use toml::Value;

use crate::{
    error::{Error, Result},
    noise::{Basis, Scale},
    planet::Place,
    scene::{Map, Mode, Scene},
    view::COORDINATE,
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

/// Sets a key as a control does: other keys follow, so that the picture does not jump.
pub fn edit(scene: &mut Scene, key: &str, value: &Value) -> Result<()> {
    let step = scene.view.step as i64;
    let was_finished = scene.view.step >= scene.flow.steps.into();
    // A loop bends the lattice to fit it, so it is the place on the lattice that has to stay.
    let cells_per_z = |scene: &Scene| Scale::new(1.0, 0.0, scene.view.z_period()).frequency;
    let on_lattice = scene.view.z_at(step) * cells_per_z(scene);
    let phase = scene.view.loop_phase();
    scene.set_value(key, value)?;
    match key {
        "view.loop" if scene.mode() == Mode::Planet => {
            scene.planet.facing[0] =
                Place::new(scene.planet.facing[0], 0.0).turned(360.0 * (scene.view.loop_phase() - phase)).lon;
        }
        // A drawing starts at `time` whatever the playhead, and is redrawn anyway.
        "view.rate" | "view.loop" if !scene.is_drawing() => {
            let z = on_lattice / cells_per_z(scene);
            scene.view.time = COORDINATE.clamp(scene.view.time + (z - scene.view.z_at(step)));
        }
        "flow.steps" if was_finished => scene.view.step = scene.view.step.max(scene.flow.steps.into()),
        _ => {}
    }
    Ok(())
}

/// The scene in color, as the window shows it whatever it was last exported as.
pub fn in_color(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.export.map = Map::Color;
    scene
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
        scene.top.mode = mode;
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

    /// Whether the playhead has anywhere to go.
    pub fn can_advance(&self) -> bool {
        self.scene.moves() && !(self.scene.is_drawing() && self.scene.view.step >= self.scene.flow.steps.into())
    }
}
