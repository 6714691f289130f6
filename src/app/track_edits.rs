//! Edits of a scene's tracks.

use super::{action::TrackEdit, editing::edit, suggestions};
use crate::{
    error::{Error, Result},
    param::{MAX_TRACK_STOPS, STOP_STEP, Value, path},
    scene::{Ease, MAX_TRACKS, Mode, Scene, Track},
};

const SWEEP_STEPS: u32 = 480;
/// A planet turns once in its loop, and should not whirl.
const PLANET_SWEEP_STEPS: u32 = 1200;

pub fn apply(scene: &mut Scene, edit: TrackEdit) -> Result<()> {
    match edit {
        TrackEdit::Toggle(key) => match scene.track_of(&key) {
            Some(track) => _ = scene.tracks.remove(track),
            None => sweep(scene, &key)?,
        },
        TrackEdit::Put { track, step, value } => put(scene, track, step, value)?,
        TrackEdit::Move { track, stop, step } => {
            let stops = &mut scene.tracks[track].stops;
            let is_after_the_last = stop.checked_sub(1).is_none_or(|before| stops[before].0 < step);
            if is_after_the_last && stops.get(stop + 1).is_none_or(|next| step < next.0) {
                stops[stop].0 = STOP_STEP.clamp(step);
            }
        }
        TrackEdit::Delete { track, stop } => {
            scene.tracks[track].stops.remove(stop);
            scene.tracks.retain(|track| !track.stops.is_empty());
        }
    }
    Ok(())
}

/// As [`edit`], but an animated key gets a stop at the playhead.
pub fn set(scene: &mut Scene, key: &str, value: Value) -> Result<()> {
    let Some(track) = scene.track_of(key) else {
        if path::get(scene, key).is_some() {
            edit(scene, key, value);
        }
        return Ok(());
    };
    let (param, shown) = scene.at_playhead().param(key);
    if value == shown || !param.rule.admits(&value) {
        return Ok(());
    }
    put(scene, track, scene.timeline().within_loop(scene.playhead()), value)
}

/// There and back in one loop, or in one drawing.
fn sweep(scene: &mut Scene, key: &str) -> Result<()> {
    let key = path::named(scene, key).unwrap_or_default();
    let ends = suggestions::sweep(scene, &key).filter(|_| scene.why_not_animated(&key).is_none());
    let Some([from, to]) = ends else {
        return Err(Error::invalid(format!(
            "{key} can't be animated: {}",
            scene.why_not_animated(&key).unwrap_or_default()
        )));
    };
    if scene.tracks.len() == MAX_TRACKS {
        return Err(Error::invalid(format!("a scene can have {MAX_TRACKS} tracks")));
    }
    if scene.is_drawing() {
        scene.view.step = 0.0;
    } else if scene.view.period == 0 && scene.tracks.is_empty() {
        edit(scene, "view.loop", if scene.mode == Mode::Planet { PLANET_SWEEP_STEPS } else { SWEEP_STEPS }.into());
    }
    let length = loop_or_drawing_steps(scene).unwrap_or_else(|| scene.tracks_end().max(SWEEP_STEPS.into())).max(2.0);
    let stops = vec![(0.0, from.clone()), (length / 2.0, to), (length, from)];
    scene.tracks.push(Track { key, stops, ease: Ease::Smooth });
    Ok(())
}

/// The steps of the drawing or of the loop, if the scene is either.
pub fn loop_or_drawing_steps(scene: &Scene) -> Option<f64> {
    let steps = if scene.is_drawing() && scene.view.period == 0 { scene.flow.steps } else { scene.view.period };
    (steps > 0).then_some(steps.into())
}

/// The two ends of a loop are one stop, for as long as they agree.
fn put(scene: &mut Scene, track: usize, step: f64, value: Value) -> Result<()> {
    let period = f64::from(scene.view.period);
    let track = &mut scene.tracks[track];
    let at = |step: f64| track.stops.iter().find(|(at, _)| *at == step).map(|(_, value)| value);
    if at(step).is_none() && track.stops.len() == MAX_TRACK_STOPS {
        return Err(Error::invalid(format!("a track can have {MAX_TRACK_STOPS} stops")));
    }
    if [0.0, period].contains(&step) && at(0.0).is_some() && at(0.0) == at(period) {
        track.put(period - step, value.clone());
    }
    track.put(STOP_STEP.clamp(step), value);
    Ok(())
}

/// Keeps the tracks in step with a loop or a drawing that was `before` steps long.
pub fn stretch(scene: &mut Scene, before: Option<f64>) {
    let Some((before, after)) = before.zip(loop_or_drawing_steps(scene)).filter(|(before, after)| before != after)
    else {
        return;
    };
    for track in &mut scene.tracks {
        track.stops.iter_mut().for_each(|(step, _)| *step = STOP_STEP.clamp(*step * after / before));
        track.stops.dedup_by_key(|(step, _)| *step);
    }
}
