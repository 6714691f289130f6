//! Sets a key as a control does: other keys follow, so that the picture does not jump.

use super::action::Action;
use crate::{
    jobs::{Jobs, Priority, Ticket},
    noise::Scale,
    param::Value,
    planet::Place,
    render::analysis::range_in_view,
    scene::{Mode, Scene},
    view::COORDINATE,
};

/// A control can pass through a value that is not allowed, such as an empty range. That is skipped.
pub fn edit(scene: &mut Scene, key: &str, value: Value) {
    let step = scene.view.step;
    let was_finished = scene.view.step >= scene.flow.steps.into();
    let before = scene.timeline();
    if scene.set_value(key, value).is_err() {
        return;
    }
    scene.set_changed_texts();
    let after = scene.timeline();
    match key {
        "view.loop" if scene.mode == Mode::Planet => {
            let turns = after.phase_at(step) - before.phase_at(step);
            scene.planet.facing[0] = Place::new(scene.planet.facing[0], 0.0).turned(360.0 * turns).lon;
        }
        // With the integer hash, a loop starts on the picture that is there.
        "view.loop" if scene.noise.is_endless() && !scene.is_drawing() => {
            scene.view.time = COORDINATE.clamp(before.at(step).z);
            scene.view.step = 0.0;
        }
        // A drawing starts at `time` whatever the playhead, and is redrawn anyway.
        "view.rate" | "view.loop" if !scene.is_drawing() => {
            // A loop bends the lattice to fit it, so it is the place on the lattice that has to stay.
            let [cells_before, cells_after] = [before, after]
                .map(|it| Scale::new(1.0, 0.0, it.z_period().filter(|_| !scene.noise.is_endless())).frequency);
            let z = before.at(step).z * cells_before / cells_after;
            scene.view.time = COORDINATE.clamp(scene.view.time + (z - after.at(step).z));
        }
        "flow.steps" if was_finished => scene.view.step = scene.view.step.max(scene.flow.steps.into()),
        _ => {}
    }
}

/// For a copy that is exported: its keys get the values that the window shows, which are those in use.
pub fn settle_overrides(scene: &mut Scene) {
    scene.export.transparent &= scene.mode == Mode::Flow;
    if !scene.uses_seed() {
        scene.noise.seed = 0;
    }
    for key in Scene::OVERRIDABLE {
        if let Some((used, _)) = scene.overridden(key) {
            edit(scene, key, used.into());
        }
    }
}

/// A range that is being fitted to the values in view.
#[derive(Default)]
pub struct Fit(Option<(String, Ticket<[f64; 2]>)>);

impl Fit {
    pub fn start(jobs: &Jobs, scene: &Scene, key: String) -> Self {
        let range =
            jobs.submit(Priority::Answer, scene.clone(), |scene, progress| range_in_view(scene, &progress.abort()));
        Self(Some((key, range)))
    }

    /// The edit, once it is known.
    pub fn take(&self) -> Option<Action> {
        let (key, range) = self.0.as_ref()?;
        Some(range.take()?.map_or_else(Action::Complain, |range| Action::set(key, range)))
    }
}
