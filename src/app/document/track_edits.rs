//! Edits a scene's animation tracks.

use noisefield_engine::{
    base::error::{Error, Result},
    model::view::COORDINATE,
    scene::{MAX_TRACKS, Scene, Track},
    values::param::{Ease, Key, MAX_TRACK_STOPS, STOP_STEP, TrackStop, Value, path},
};

use crate::app::{actions::action::TrackEdit, widgets::suggestions};

/// The length of a new sweep, in steps, when the scene has no length yet.
const SWEEP_STEPS: u32 = 480;

pub fn apply(scene: &mut Scene, edit: TrackEdit) -> Result<()> {
    match edit {
        TrackEdit::Toggle(key) => match scene.track_of(&key) {
            Some(track) => {
                scene.tracks.remove(track);
            }
            None => add_sweep(scene, &key)?,
        },
        TrackEdit::SetKey(key) => set_key(scene, &key)?,
        TrackEdit::Put { track, step, value } => put_stop(scene, track, step, value)?,
        TrackEdit::Move { track, stop, step } => {
            let stops = &mut scene.tracks[track].stops;
            let is_after_previous = stop.checked_sub(1).is_none_or(|previous| stops[previous].step < step);
            let is_before_next = stops.get(stop + 1).is_none_or(|next| step < next.step);
            if is_after_previous && is_before_next {
                stops[stop].step = STOP_STEP.clamp(step);
            }
        }
        TrackEdit::SetEase { track, stop, ease } => scene.tracks[track].stops[stop].ease = ease,
        TrackEdit::Delete { track, stop } => {
            scene.tracks[track].stops.remove(stop);
            scene.tracks.retain(|track| !track.stops.is_empty());
        }
    }
    Ok(())
}

/// Sets a key and no other. If the key is animated, puts a stop with the value at the playhead instead.
pub fn set_alone(scene: &mut Scene, key: &Key, value: Value) -> Result<()> {
    let Some(track) = scene.track_of(key) else {
        // A value that is not allowed is ignored, because a control can pass through one, such as an empty range.
        _ = path::set(scene, key, &value);
        scene.typeset_changed_texts();
        return Ok(());
    };
    let (param, shown_value) = scene.at_playhead().param(key);
    if value == shown_value || !param.rule.admits(&value) {
        return Ok(());
    }
    put_stop_at_playhead(scene, track, value)
}

fn put_stop_at_playhead(scene: &mut Scene, track: usize, value: Value) -> Result<()> {
    let step = scene.tracks[track].within_round(scene.timeline().within_loop(scene.playhead()));
    put_stop(scene, track, step, value)
}

/// Puts a stop with a key's current value at the playhead, on a new track if the key has none.
fn set_key(scene: &mut Scene, key: &Key) -> Result<()> {
    let (_, value) = scene.at_playhead().param(key);
    if let Some(track) = scene.track_of(key) {
        return put_stop_at_playhead(scene, track, value);
    }
    // A scene without a length may have played for minutes, so its first animation starts the clock again.
    let mut step = scene.timeline().within_loop(scene.playhead());
    let restarts = scene.tracks.is_empty() && loop_or_drawing_steps(scene).is_none();
    if restarts {
        step = 0.0;
    }
    add_track(scene, key, vec![(step, value)], false)?;
    if restarts {
        scene.view.time = COORDINATE.clamp(scene.timeline().at(scene.playhead()).z);
        scene.view.step = 0.0;
    }
    Ok(())
}

fn add_track(scene: &mut Scene, key: &Key, stops: Vec<(f64, Value)>, repeats: bool) -> Result<()> {
    if let Some(reason) = scene.why_not_animated(key) {
        return Err(Error::invalid(format!("{} can't be animated: {reason}", scene.label_of(key))));
    }
    if scene.tracks.len() == MAX_TRACKS {
        return Err(Error::invalid(format!("A scene can animate {MAX_TRACKS} controls. Delete a track first.")));
    }
    let key = path::named(scene, key).unwrap_or_default();
    let stops = stops.into_iter().map(|(step, value)| TrackStop::new(step, value)).collect();
    scene.tracks.push(Track { key, stops, ease: Ease::Smooth, repeats });
    Ok(())
}

/// Adds a track that sweeps a key from one value to another and back, again and again. A round is as long as the
/// scene's loop or drawing, if it is one.
fn add_sweep(scene: &mut Scene, key: &Key) -> Result<()> {
    let length = tracked_length(scene).unwrap_or_else(|| scene.tracks_end().max(SWEEP_STEPS.into())).max(2.0);
    let stops =
        suggestions::sweep(scene, key).map(|[from, to]| vec![(0.0, from.clone()), (length / 2.0, to), (length, from)]);
    add_track(scene, key, stops.unwrap_or_default(), true)?;
    if scene.is_drawing() {
        scene.view.step = 0.0;
    }
    Ok(())
}

/// Returns the length in steps of the scene's loop or drawing, or `None` if the scene is neither.
pub fn loop_or_drawing_steps(scene: &Scene) -> Option<f64> {
    let steps = if scene.is_drawing() && scene.view.period == 0 { scene.flow.steps } else { scene.view.period };
    (steps > 0).then_some(steps.into())
}

/// Returns the length in steps that the tracks fill: that of the loop or the drawing, or else of their own round.
pub fn tracked_length(scene: &Scene) -> Option<f64> {
    loop_or_drawing_steps(scene).or_else(|| scene.tracks_round())
}

/// Sets a track's value at a step. The stops at the two ends of a round change together, as long as they are equal.
fn put_stop(scene: &mut Scene, track: usize, step: f64, value: Value) -> Result<()> {
    let period = scene.tracks[track].period().unwrap_or(scene.view.period.into());
    let track = &mut scene.tracks[track];
    let stop_value = |step: f64| track.stops.iter().find(|stop| stop.step == step).map(|stop| &stop.value);
    if stop_value(step).is_none() && track.stops.len() == MAX_TRACK_STOPS {
        return Err(Error::invalid(format!("A track can have {MAX_TRACK_STOPS} keys. Delete one first.")));
    }
    if [0.0, period].contains(&step) && stop_value(0.0).is_some() && stop_value(0.0) == stop_value(period) {
        track.set_stop(period - step, value.clone());
    }
    track.set_stop(STOP_STEP.clamp(step), value);
    Ok(())
}

/// Scales the times of all stops to fit the scene's loop or drawing, which was `old_length` steps long before an edit.
pub fn stretch_tracks(scene: &mut Scene, old_length: Option<f64>) {
    let (Some(old_length), Some(new_length)) = (old_length, loop_or_drawing_steps(scene)) else { return };
    if old_length == new_length {
        return;
    }
    for track in &mut scene.tracks {
        for TrackStop { step, .. } in &mut track.stops {
            *step = STOP_STEP.clamp(*step * new_length / old_length);
        }
        track.stops.dedup_by_key(|stop| stop.step);
    }
}
