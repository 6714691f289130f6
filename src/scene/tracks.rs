//! What a scene's tracks do to it, and which keys they may take.

use std::borrow::Cow;

use super::{Ease, Scene, Track, toml_table, toml_value};
use crate::{
    error::{Error, Result},
    param::{Value, path},
};

impl Scene {
    /// With every animated key at its value for this step. It keeps its tracks, so it can be posed again.
    pub(crate) fn posed(&self, step: f64) -> Cow<'_, Self> {
        let step = self.timeline().within_loop(step);
        let mut posed = Cow::Borrowed(self);
        for track in &self.tracks {
            let key = track.key.trim();
            let value = path::get(self, key).and_then(|(param, _)| track.value_at(step, &param.rule));
            // The ends of a range may cross on their way, and it is then left as it is.
            _ = value.is_some_and(|value| path::set(posed.to_mut(), key, &value));
        }
        posed
    }

    /// Lets a key keep the value that it is given.
    pub(crate) fn remove_track(&mut self, key: &str) {
        if let Some(track) = self.track_of(key) {
            self.tracks.remove(track);
        }
    }

    /// The place of a key's track.
    pub(crate) fn track_of(&self, key: &str) -> Option<usize> {
        let numbered = |key: &str| path::numbered(self, key.trim());
        let wanted = numbered(self.tracks.first().and(Some(key))?)?;
        self.tracks.iter().position(|track| numbered(&track.key).as_ref() == Some(&wanted))
    }

    /// The step from which on no track changes anything.
    pub(crate) fn tracks_end(&self) -> f64 {
        self.tracks.iter().map(Track::end).fold(0.0, f64::max)
    }

    /// A key's own value, or else those of its track.
    pub(super) fn values_of(&self, key: &str) -> Vec<Value> {
        match self.track_of(key) {
            Some(place) => self.tracks[place].stops.iter().map(|(_, value)| value.clone()).collect(),
            None => vec![self.param(key).1],
        }
    }

    /// For a key that there is.
    pub(crate) fn why_not_animated(&self, key: &str) -> Option<&'static str> {
        let spelled = path::numbered(self, key)?;
        Some(match spelled.split('.').collect::<Vec<_>>()[..] {
            ["canvas" | "export", _] => "it shapes the file, which all frames share",
            ["view", "time" | "rate" | "step" | "loop"] => "it is part of the clock that tracks run by",
            ["erosion", "grid"] => "the land would jump from one grid to the next",
            ["layers", _, "drift"] => "it is a speed already; animate the layer's offset",
            ["layers", _, "leading" | "path_stamp"] => "a text is set only once",
            ["flow", "particles" | "steps" | "fade" | "lifetime"] => {
                "a flow needs its counts of particles and steps before it starts"
            }
            _ if !self.param(key).0.rule.blends() => "only numbers, points, colors and palettes can",
            _ => return None,
        })
    }

    pub(super) fn check_tracks(&self) -> Result<()> {
        let check =
            |(place, track)| self.check_track(place, track).map_err(|error| error.at(format_args!("tracks.{place}")));
        self.tracks.iter().enumerate().try_for_each(check)
    }

    fn check_track(&self, place: usize, track: &Track) -> Result<()> {
        let key = track.key.trim();
        if key.is_empty() {
            return Err(Error::invalid("it needs a key, such as key = \"noise.persistence\""));
        }
        let (param, _) = path::get(self, key).ok_or_else(|| toml_table::unknown_key(self, key))?;
        let unsuited = track.stops.iter().find(|(_, value)| !param.rule.admits(&param.rule.adopt(value)));
        let refusal = if let Some(why) = self.why_not_animated(key) {
            format!("{key} can't be animated: {why}")
        } else if self.track_of(key) != Some(place) {
            format!("{key} has a track already")
        } else if let Some((step, value)) = unsuited {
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

    /// The keys whose tracks glide, and yet jump where the loop closes, or that it cuts short.
    pub(crate) fn unclosed_tracks(&self) -> impl Iterator<Item = &str> {
        self.tracks.iter().filter_map(|track| {
            let rule = &path::get(self, track.key.trim())?.0.rule;
            let jumps = track.value_at(0.0, rule) != track.value_at(self.view.period.into(), rule);
            (jumps && track.ease != Ease::Hold || track.end() > self.view.period.into()).then_some(track.key.as_str())
        })
    }

    /// After the items of a list have been renamed, moved or deleted since `before`, each track is that of the same
    /// item. `moved` gives an item's new place.
    pub(crate) fn follow_items(&mut self, before: &Self, list: &str, moved: impl Fn(usize) -> Option<usize>) {
        let followed = |track: &Track| {
            let key = path::numbered(before, track.key.trim())?;
            let Some((place, rest)) = key.strip_prefix(list).and_then(|rest| rest[1..].split_once('.')) else {
                return Some(track.clone());
            };
            let key = path::named(self, &format!("{list}.{}.{rest}", moved(place.parse().ok()?)?))?;
            Some(Track { key, ..track.clone() })
        };
        self.tracks = before.tracks.iter().filter_map(followed).collect();
    }

    pub(crate) fn follow_removal(&mut self, before: &Self, list: &str, removed: usize) {
        self.follow_items(before, list, |place| (place != removed).then(|| place - usize::from(place > removed)));
    }
}
