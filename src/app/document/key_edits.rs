//! Sets a key as a control does: related keys are adjusted too, so that the picture does not jump.

use noisefield_engine::{
    base::error::Result,
    model::{
        noise::{Basis, Scale},
        planet::Place,
        view::COORDINATE,
    },
    render::analysis::range_in_view,
    scene::{Mode, Scene, keys},
    values::{
        media::Font,
        param::{Key, Value, path},
    },
    work::jobs::{Jobs, Priority, Ticket},
};

use super::{layer_edits, track_edits};
use crate::app::actions::action::Action;

/// Sets a key as a control does, whether it is animated, names a layer or is plain. `fonts` are those that a text may
/// be set in. If another key had to change for the edit to show, returns a message that says so.
pub fn set(scene: &mut Scene, key: &Key, value: Value, fonts: &[Font]) -> Result<Option<&'static str>> {
    if scene.track_of(key).is_some() {
        return track_edits::set_alone(scene, key, value).map(|()| None);
    }
    if let Some(outcome) = layer_edits::set(scene, key, &value, fonts) {
        return outcome;
    }
    let old_length = track_edits::tracked_length(scene);
    edit(scene, key, value);
    if [keys::view::LOOP, keys::flow::STEPS].contains(&key) {
        track_edits::stretch_tracks(scene, old_length);
    }
    put_to_use(scene, key)
}

/// Changes another key if the picture would otherwise ignore `key`, and then returns a message that says so.
pub fn put_to_use(scene: &mut Scene, key: &Key) -> Result<Option<&'static str>> {
    if key == keys::noise::SEED { Ok(ensure_seed_is_used(scene)) } else { ensure_octaves_to_compare(scene, key) }
}

/// Switches to the Perlin basis if the scene ignores its seed, and then returns a message that says so.
fn ensure_seed_is_used(scene: &mut Scene) -> Option<&'static str> {
    if scene.uses_seed() {
        return None;
    }
    scene.set_value(&scene.main_noise().noise_key(keys::noise::BASIS), Basis::Perlin).ok()?;
    Some("The classic table has no seed, so the basis is now Perlin. Undo brings it back.")
}

/// Adds a second octave if `key` is the persistence or the lacunarity of a noise that has only one, and then returns a
/// message that says so.
fn ensure_octaves_to_compare(scene: &mut Scene, key: &Key) -> Result<Option<&'static str>> {
    let Some(numbered_key) = path::numbered(scene, key) else { return Ok(None) };
    for layer_id in scene.layer_ids() {
        let ratio_keys = [keys::noise::PERSISTENCE, keys::noise::LACUNARITY].map(|ratio| layer_id.noise_key(ratio));
        let is_ratio = ratio_keys.iter().any(|ratio_key| numbered_key == *ratio_key);
        if is_ratio && scene.noise_of(layer_id).octaves == 1.0 {
            scene.set_value(&layer_id.noise_key(keys::noise::OCTAVES), 2.0)?;
            return Ok(Some("This setting compares one octave with the next, so the noise now has two."));
        }
    }
    Ok(None)
}

/// Sets a key, and adjusts related keys to keep the picture steady.
///
/// A value that is not allowed is ignored, because a control can pass through one, such as an empty range.
pub fn edit(scene: &mut Scene, key: &Key, value: Value) {
    let step = scene.view.step;
    let was_finished = scene.view.step >= scene.flow.steps.into();
    let old_timeline = scene.timeline();
    if scene.set_value(key, value).is_err() {
        return;
    }
    scene.typeset_changed_texts();
    let new_timeline = scene.timeline();
    let is_loop = key == keys::view::LOOP;
    if is_loop && scene.mode == Mode::Planet {
        let turns = new_timeline.phase_at(step) - old_timeline.phase_at(step);
        scene.planet.facing[0] = Place::new(scene.planet.facing[0], 0.0).turned(360.0 * turns).lon;
    } else if is_loop && scene.noise.is_endless() && !scene.is_drawing() {
        // Without a table, a loop can start anywhere, so it starts on the current picture.
        scene.view.time = COORDINATE.clamp(old_timeline.at(step).z);
        scene.view.step = 0.0;
    } else if (is_loop || key == keys::view::RATE) && !scene.is_drawing() {
        // A drawing needs no adjustment: it starts at `time` wherever the playhead is, and it is redrawn anyway.
        // A loop stretches the lattice to fit its length, so the position in lattice cells is what has to stay.
        let [old_frequency, new_frequency] = [old_timeline, new_timeline].map(|timeline| {
            let period = if scene.noise.is_endless() { None } else { timeline.z_period() };
            Scale::new(1.0, 0.0, period).frequency
        });
        let z = old_timeline.at(step).z * old_frequency / new_frequency;
        scene.view.time = COORDINATE.clamp(scene.view.time + (z - new_timeline.at(step).z));
    } else if key == keys::flow::STEPS && was_finished {
        scene.view.step = scene.view.step.max(scene.flow.steps.into());
    }
}

/// Prepares a copy of a scene for export: each key that is overridden or ignored gets the value that is really used,
/// which is the value that the window shows.
pub fn apply_overrides(scene: &mut Scene) {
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

/// A background job that fits a range to the values in view, with the key of that range. The default has no job.
#[derive(Default)]
pub struct RangeFit(Option<(Key, Ticket<[f64; 2]>)>);

impl RangeFit {
    pub fn start(jobs: &Jobs, scene: &Scene, key: Key) -> Self {
        let ticket =
            jobs.submit(Priority::Answer, scene.clone(), |scene, progress| range_in_view(scene, &progress.abort()));
        Self(Some((key, ticket)))
    }

    /// Returns the action that sets the range or reports a failure, if the job has just finished.
    pub fn take(&self) -> Option<Action> {
        let (key, ticket) = self.0.as_ref()?;
        Some(ticket.take()?.map_or_else(Action::ShowError, |range| Action::set(key, range)))
    }
}
