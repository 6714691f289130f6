//! A scene in time: its timeline, its playhead, and the tracks that animate its keys.

use std::borrow::Cow;

use super::{
    Mode, Scene, Track, keys,
    storage::{toml_table, toml_value},
};
use crate::{
    base::error::{Error, Result, as_sentence},
    model::stack::Layer,
    model::{
        noise::NoiseSettings,
        view::{LAST_STEP, Timeline, ViewSettings},
    },
    values::param::{Ease, ItemKey, Key, TrackStop, Value, path},
};

impl Scene {
    /// Returns the timeline, which turns a step into a moment of the noise.
    pub fn timeline(&self) -> Timeline {
        let loops_through_z = self.view.period > 0 && self.view.rate != 0.0 && self.mode != Mode::Planet;
        self.view.timeline(self.drifts() || loops_through_z && self.noises().any(NoiseSettings::is_endless))
    }

    /// Returns whether any layer drifts.
    pub fn drifts(&self) -> bool {
        // On a planet a layer can only turn about the axis, so its drift along y has no effect.
        self.layers.iter().any(|layer| layer.drifts() && (self.mode != Mode::Planet || layer.drift[0] != 0.0))
    }

    /// Returns the step that the rendered picture shows. A drawing is always rendered to its end.
    pub fn shown_step(&self) -> f64 {
        match self.mode {
            Mode::Flow if self.is_drawing() => self.flow.steps.into(),
            // Particles move only at integer steps.
            Mode::Flow => self.view.step.floor(),
            Mode::Texture | Mode::Planet | Mode::Terrain => self.view.step,
        }
    }

    /// Returns the step that the window shows. There, a drawing grows until its end.
    pub fn playhead(&self) -> f64 {
        if self.is_drawing() { self.shown_step().min(self.view.step.floor()) } else { self.shown_step() }
    }

    /// Returns the scene with its animated keys as the window shows them.
    pub fn at_playhead(&self) -> Cow<'_, Self> {
        self.posed(self.playhead())
    }

    /// Returns the scene with a drawing cut off at the playhead.
    pub fn up_to_playhead(&self) -> Self {
        let mut scene = self.clone();
        if self.is_drawing() {
            scene.flow.steps = self.playhead() as u32;
        }
        scene
    }

    /// Returns the scene with its playhead at 0. The result changes only with an edit, and not with playing.
    pub fn without_playhead(&self) -> Self {
        Self { view: ViewSettings { step: 0.0, ..self.view }, ..self.clone() }
    }

    /// Returns whether moving the playhead forward can still change the picture.
    pub fn can_advance(&self) -> bool {
        let is_finished = self.is_drawing() && self.playhead() == self.shown_step();
        let has_tracks_left = self.tracks_end() > if self.view.period > 0 { 0.0 } else { self.view.step };
        let goes_on = self.moves_without_tracks() || has_tracks_left || self.tracks_period().is_some();
        goes_on && !is_finished && self.view.step < LAST_STEP
    }

    /// Returns the scene with every animated key at its value for a step. The tracks stay, so it can be posed again.
    pub fn posed(&self, step: f64) -> Cow<'_, Self> {
        let step = self.timeline().within_loop(step);
        let mut posed = Cow::Borrowed(self);
        for track in &self.tracks {
            let key = track.key.trim();
            let value = path::get(self, key).and_then(|(param, _)| track.value_at(step, &param.rule, self.color.space));
            if let Some(value) = value {
                // The ends of a range may cross while they move. The value is then refused, and the key keeps its own.
                _ = path::set(posed.to_mut(), key, &value);
            }
        }
        posed
    }

    /// Removes a key's track, if it has one, so that the key's own value applies.
    pub fn remove_track(&mut self, key: &str) {
        if let Some(index) = self.track_of(key) {
            self.tracks.remove(index);
        }
    }

    /// Returns the index of the track that animates a key. A layer's name and its number count as the same.
    pub fn track_of(&self, key: &str) -> Option<usize> {
        if self.tracks.is_empty() {
            return None;
        }
        let numbered = |key: &str| path::numbered(self, key.trim());
        let target = numbered(key)?;
        self.tracks.iter().position(|track| numbered(&track.key).as_ref() == Some(&target))
    }

    /// Returns the steps in one round of the longest track that repeats, if there is such a track.
    pub fn tracks_period(&self) -> Option<f64> {
        self.tracks.iter().filter_map(Track::period).reduce(f64::max)
    }

    /// Returns the steps in one round of the tracks, if every track that moves also repeats.
    pub fn tracks_round(&self) -> Option<f64> {
        self.tracks_period()
            .filter(|&period| self.tracks.iter().all(|track| track.repeats || track.end() == 0.0) && period >= 1.0)
    }

    /// Returns the step after which no track changes anything, unless it repeats.
    pub fn tracks_end(&self) -> f64 {
        self.tracks.iter().map(Track::end).fold(0.0, f64::max)
    }

    /// Returns the values at the stops of a key's track, or the key's own value if it has no track.
    pub(super) fn values_of(&self, key: &str) -> Vec<Value> {
        match self.track_of(key) {
            Some(index) => self.tracks[index].stops.iter().map(|stop| stop.value.clone()).collect(),
            None => vec![self.param(key).1],
        }
    }

    /// Says why a key can't be animated, or returns `None` if it can. The key must exist.
    pub fn why_not_animated(&self, key: &str) -> Option<&'static str> {
        let numbered_key = path::numbered(self, key)?;
        let is_one_of = |known: &[&Key]| known.iter().any(|&known| numbered_key == *known);
        let is_in_a_layer = |setting: ItemKey| setting.index_in(&numbered_key).is_some();
        if numbered_key.starts_with("canvas.") || numbered_key.starts_with("export.") {
            Some("it shapes the file, which all frames share")
        } else if is_one_of(&[keys::view::TIME, keys::view::RATE, keys::view::STEP, keys::view::LOOP]) {
            Some("it is part of the clock that tracks run by")
        } else if is_one_of(&[keys::erosion::GRID]) {
            Some("the land would jump from one grid to the next")
        } else if is_in_a_layer(keys::layers::DRIFT) {
            Some("it is a speed already; animate the layer's offset")
        } else if Layer::TYPESETTING_KEYS.into_iter().any(is_in_a_layer) || is_in_a_layer(keys::layers::PATH_STAMP) {
            Some("a text is set only once")
        } else if is_one_of(&[keys::flow::PARTICLES, keys::flow::STEPS, keys::flow::FADE, keys::flow::LIFETIME]) {
            Some("a flow needs its counts of particles and steps before it starts")
        } else if !self.param(key).0.rule.blends() {
            Some("only numbers, points, colors and palettes can")
        } else {
            None
        }
    }

    pub(super) fn check_tracks(&self) -> Result<()> {
        for (index, track) in self.tracks.iter().enumerate() {
            self.check_track(index, track).map_err(|error| {
                let sentence = as_sentence(&self.with_labels(&error.to_string()));
                error.at(format_args!("tracks.{index}")).in_plain_words(sentence)
            })?;
        }
        Ok(())
    }

    fn check_track(&self, index: usize, track: &Track) -> Result<()> {
        let key = track.key.trim();
        if key.is_empty() {
            return Err(Error::invalid("it needs a key, such as key = \"noise.persistence\""));
        }
        let (param, _) = path::get(self, key).ok_or_else(|| toml_table::unknown_key(self, key))?;
        let unsuited = track.stops.iter().find(|stop| !param.rule.admits(&param.rule.adopt(&stop.value)));
        let refusal = if let Some(why) = self.why_not_animated(key) {
            format!("{key} can't be animated: {why}")
        } else if self.track_of(key) != Some(index) {
            format!("{key} has a track already")
        } else if let Some(TrackStop { step, value, .. }) = unsuited {
            format!(
                "at step {step}, {key} {}",
                toml_value::refusal(&toml_value::write(value, &param.rule), &param.rule)
            )
        } else if track.stops.is_empty() {
            "it needs stops, such as stops = [[0, 0.2], [240, 0.8]]".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid(refusal))
    }

    /// Returns the keys whose tracks don't fit the loop: they move gradually but jump where the loop closes, or they
    /// run on past its end.
    pub fn unclosed_tracks(&self) -> impl Iterator<Item = &str> {
        self.tracks.iter().filter_map(|track| {
            let rule = &path::get(self, track.key.trim())?.0.rule;
            let period = f64::from(self.view.period);
            let value_at = |step| track.value_at(step, rule, self.color.space);
            let last = track.stops.last()?;
            let ends_with_loop = track.period() == Some(last.step) && period % last.step == 0.0;
            let value_at_end = if ends_with_loop { last.value.clone() } else { value_at(period)? };
            let jumps = !rule.is_equivalent(&value_at(0.0)?, &value_at_end);
            let is_gradual = track.stops.iter().rev().skip(1).any(|stop| track.ease_from(stop) != Ease::Hold);
            (jumps && is_gradual || track.end() > period).then_some(track.key.as_str())
        })
    }

    /// Updates the tracks after the items of a list have been renamed, moved or deleted since `before`, so that each
    /// track still animates the same item. `new_index` maps an item's old index to its new one, or to `None` if the
    /// item was deleted. The tracks of a deleted item are dropped.
    pub fn follow_items(&mut self, before: &Self, list: &str, new_index: impl Fn(usize) -> Option<usize>) {
        let followed = |track: &Track| {
            let key = path::numbered(before, track.key.trim())?;
            let Some((index, rest)) = key.strip_prefix(list).and_then(|rest| rest[1..].split_once('.')) else {
                return Some(track.clone());
            };
            let key = path::named(self, &format!("{list}.{}.{rest}", new_index(index.parse().ok()?)?))?;
            Some(Track { key, ..track.clone() })
        };
        self.tracks = before.tracks.iter().filter_map(followed).collect();
    }

    /// Updates the tracks after the item at the index `removed` has been deleted from a list.
    pub fn follow_removal(&mut self, before: &Self, list: &str, removed: usize) {
        self.follow_items(before, list, |index| (index != removed).then(|| index - usize::from(index > removed)));
    }
}
