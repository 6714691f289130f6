//! Switches a scene's mode. Whatever had to change to suit one mode is changed back on leaving it.

use noisefield_engine::{
    base::geometry::Size,
    model::{land::TerrainSettings, noise::Basis, source::Sea, view::COORDINATE},
    scene::{Mode, ModeConflict, Scene},
    values::param::{NOISE_VALUE, path},
};

/// A scene in its new mode, before and after it was made to suit that mode.
#[derive(Clone)]
pub struct Concession {
    before: Scene,
    after: Scene,
}

impl Concession {
    /// Changes back each key that still has the value that it was given.
    fn withdraw(&self, scene: &mut Scene) {
        for key in path::keys(&self.after) {
            let [before, after, now] =
                [&self.before, &self.after, &*scene].map(|scene| path::get(scene, &key).map(|(_, value)| value));
            if before != after
                && now == after
                && let Some(before) = before
            {
                _ = path::set(scene, &key, &before);
            }
        }
    }
}

/// Switches the mode, which never fails. If a setting had to change to suit it, returns a message that says so.
///
/// `concession` holds what the last switch changed, and is replaced by what this one changes.
pub fn switch(
    scene: &mut Scene,
    mode: Mode,
    is_playing: bool,
    concession: &mut Option<Concession>,
) -> Option<&'static str> {
    if let Some(concession) = concession.take().filter(|concession| concession.after.mode == scene.mode) {
        concession.withdraw(scene);
    }
    let becomes_land = mode == Mode::Terrain && scene.mode != Mode::Terrain;
    // Only a terrain reads its sea level, so that can stay.
    if becomes_land
        && scene.terrain == TerrainSettings::default()
        && let Some(Sea::AtHeight(level)) = scene.sea()
    {
        scene.terrain.sea_level = NOISE_VALUE.clamp(level);
    }
    scene.mode = mode;
    let before = scene.clone();
    // A drawing that is not playing would be blank or half done.
    if scene.is_drawing() && !is_playing {
        scene.view.step = scene.view.step.max(scene.flow.steps.into());
    }
    let stillness = if becomes_land { stop_changing(scene) } else { None };
    let message = scene.mode_conflict().map(|conflict| resolve(scene, conflict)).or(stillness);
    *concession = Some(Concession { before, after: scene.clone() });
    message
}

/// Holds the noise at the slice that is in view, and returns a message if that changed anything.
///
/// Land that changes in every frame is baked in every frame, and so is never sharp. A loop or a track shows that the user
/// wants the motion, so a scene that has one is left alone.
fn stop_changing(scene: &mut Scene) -> Option<&'static str> {
    let view = &scene.view;
    if view.rate == 0.0 || view.period > 0 || !scene.tracks.is_empty() {
        return None;
    }
    let z = view.timeline(false).at(view.step).z;
    scene.view.time = COORDINATE.clamp(z);
    scene.view.rate = 0.0;
    Some("The land stands still, so that it is sharp. Time rate, in the Motion tab, makes it change.")
}

/// Changes the setting that does not suit the scene's mode, and returns a message that says so.
fn resolve(scene: &mut Scene, conflict: ModeConflict) -> &'static str {
    match conflict {
        ModeConflict::FlatNoiseOnPlanet(_) => {
            for noise in scene.layers.iter_mut().map(|layer| &mut layer.noise).chain([&mut scene.noise]) {
                if noise.basis.traits().is_flat {
                    noise.basis = Basis::Perlin;
                }
            }
            "Unit gradients are flat, so the planet uses Perlin noise. The other views bring them back."
        }
        ModeConflict::TooTallForFlow => {
            scene.canvas.reshape(Size::new(scene.canvas.width, scene.canvas.width));
            "The canvas was too tall for a flow, and is now square. The other views bring it back."
        }
    }
}
