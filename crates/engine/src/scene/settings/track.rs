//! A track, which is an item of `[[tracks]]` and gives one key's values through time.

use glam::DVec2;

use crate::values::{
    color::ColorSpace,
    param::{Ease, Item, Rule, TrackStop, Value, table},
};

pub const MAX_TRACKS: usize = 32;

table! {
    /// An animation of one key, which overrides the key's own value.
    Track {
        "key" => key: String = String::new(), Rule::Text,
            "Key", "The number, point, color or palette that the track animates.";
        "stops" => stops: Vec<TrackStop> = Vec::new(), Rule::Stops,
            "Stops", "The key's value at some steps. It is level before the first and after the last. A stop may name the \
             ease that leads on from it.";
        "ease" => ease: Ease = Ease::Linear, Rule::Choice(Ease::CHOICES),
            "Ease", "From a stop that names no ease, the value moves evenly, gently at both ends, gently at the start or \
             at the end, through the stops without halting, or in one jump.";
        "repeat" => repeats: bool = false, Rule::Flag,
            "Repeat", "The track starts again after its last stop. Unlike a loop, that leaves the noise as it is.";
    }
    keys track_keys: ItemKey in "tracks.";
}

impl Item for Track {
    const MAX_LENGTH: usize = MAX_TRACKS;
}

impl Track {
    /// Returns the value at a step, or `None` if the track has no stops. `rule` is the rule of the animated key.
    pub fn value_at(&self, step: f64, rule: &Rule, space: ColorSpace) -> Option<Value> {
        let step = self.within_round(step);
        let next = self.stops.partition_point(|stop| stop.step <= step);
        let from = self.stops.get(next.saturating_sub(1))?;
        let to = &self.stops[next.min(self.stops.len() - 1)];
        let time = if to.step > from.step { (step - from.step) / (to.step - from.step) } else { 0.0 };
        let ease = self.ease_from(from);
        if ease == Ease::Flowing
            && time > 0.0
            && let Some(value) = self.flow_from(next - 1, time, rule)
        {
            return Some(value);
        }
        Some(rule.between(&from.value, &to.value, ease.progress(time), space))
    }

    /// Returns the ease that leads from a stop to the next.
    pub fn ease_from(&self, stop: &TrackStop) -> Ease {
        stop.ease.unwrap_or(self.ease)
    }

    /// Evaluates the cubic curve from the stop at `index` to the next, after a fraction of its time. Returns `None` if
    /// the values are not numbers.
    fn flow_from(&self, index: usize, time: f64, rule: &Rule) -> Option<Value> {
        let [from, to] = [&self.stops[index], &self.stops[index + 1]];
        let [start, end] = [numbers_of(&from.value)?, numbers_of(&to.value)?];
        let third = (to.step - from.step) / 3.0;
        let leaving = start + third * self.velocity_at(index, rule)?;
        let arriving = end - third * self.velocity_at(index + 1, rule)?;
        let middle = leaving.lerp(arriving, time);
        let [first, second] =
            [start.lerp(leaving, time).lerp(middle, time), middle.lerp(arriving.lerp(end, time), time)];
        rule.nearest_to(first.lerp(second, time).into())
    }

    /// Returns the change in one step with which a flowing value passes through the stop at `index`.
    fn velocity_at(&self, index: usize, rule: &Rule) -> Option<DVec2> {
        let last = self.stops.len() - 1;
        let slope_from = |index: usize| {
            let [from, to] = [&self.stops[index], &self.stops[index + 1]];
            Some((numbers_of(&to.value)? - numbers_of(&from.value)?) / (to.step - from.step))
        };
        // A track that ends as it began flows through its ends too.
        let is_closed = rule.is_equivalent(&self.stops[0].value, &self.stops[last].value);
        let before = slope_from(index.checked_sub(1).unwrap_or(if is_closed { last - 1 } else { 0 }))?;
        let after = slope_from(if index < last {
            index
        } else if is_closed {
            0
        } else {
            last - 1
        })?;
        if matches!(rule, Rule::Point(_)) {
            return Some(before.midpoint(after));
        }
        // With the harmonic mean, a number never overshoots its stops (Fritsch and Butland, 1984).
        let mean =
            |before: f64, after: f64| if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 };
        Some(DVec2::new(mean(before.x, after.x), mean(before.y, after.y)))
    }

    /// Returns the steps in one round of the track, or `None` if it does not repeat or its value never changes.
    pub fn period(&self) -> Option<f64> {
        (self.repeats && self.end() > 0.0).then_some(self.stops.last()?.step)
    }

    /// Returns a step counted from the start of its round, if the track repeats.
    pub fn within_round(&self, step: f64) -> f64 {
        self.period().map_or(step, |period| step.rem_euclid(period))
    }

    /// Returns the step of the first round after which the value stays the same.
    pub fn end(&self) -> f64 {
        self.stops.windows(2).rfind(|pair| pair[0].value != pair[1].value).map_or(0.0, |pair| pair[1].step)
    }

    /// Replaces the value of the stop at a step, or adds a stop that goes on with the ease of the one before it.
    pub fn set_stop(&mut self, step: f64, value: Value) {
        match self.stops.binary_search_by(|stop| stop.step.total_cmp(&step)) {
            Ok(index) => self.stops[index].value = value,
            Err(index) => {
                let ease = self.stops[..index].last().and_then(|stop| stop.ease);
                self.stops.insert(index, TrackStop { step, value, ease });
            }
        }
    }
}

/// Returns a pair of numbers as a vector, and a single number as its x.
fn numbers_of(value: &Value) -> Option<DVec2> {
    match value {
        Value::Number(number) => Some(DVec2::new(*number, 0.0)),
        Value::Pair(pair) => Some((*pair).into()),
        _ => None,
    }
}
