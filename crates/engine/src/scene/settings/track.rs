//! A track, which is an item of `[[tracks]]` and gives one key's values through time.

use crate::{
    base::geometry::smoothstep,
    values::param::{Item, Rule, Value, choice, table},
};

pub const MAX_TRACKS: usize = 32;

choice! {
    /// The manner in which a value moves from one stop to the next.
    Ease {
        Linear = "linear", "Linear";
        Smooth = "smooth", "Smooth";
        Hold = "hold", "Hold";
    }
}

table! {
    /// An animation of one key, which overrides the key's own value.
    Track {
        "key" => key: String = String::new(), Rule::Text,
            "Key", "The number, point, color or palette that the track animates.";
        "stops" => stops: Vec<(f64, Value)> = Vec::new(), Rule::Stops,
            "Stops", "The key's value at some steps. It is level before the first and after the last.";
        "ease" => ease: Ease = Ease::Linear, Rule::Choice(Ease::CHOICES),
            "Ease", "Between two stops, the value moves evenly, sets off and arrives gently, or waits and then jumps.";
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
    pub fn value_at(&self, step: f64, rule: &Rule) -> Option<Value> {
        let step = self.within_round(step);
        let next = self.stops.partition_point(|(stop_step, _)| *stop_step <= step);
        let (start, from) = self.stops.get(next.saturating_sub(1))?;
        let (end, to) = &self.stops[next.min(self.stops.len() - 1)];
        let fraction = if end > start { (step - start) / (end - start) } else { 0.0 };
        let eased = match self.ease {
            Ease::Linear => fraction,
            Ease::Smooth => smoothstep(fraction),
            Ease::Hold => 0.0,
        };
        Some(rule.between(from, to, eased))
    }

    /// Returns the steps in one round of the track, or `None` if it does not repeat or its value never changes.
    pub fn period(&self) -> Option<f64> {
        let (last_step, _) = self.stops.last()?;
        (self.repeats && self.end() > 0.0).then_some(*last_step)
    }

    /// Returns a step counted from the start of its round, if the track repeats.
    pub fn within_round(&self, step: f64) -> f64 {
        self.period().map_or(step, |period| step.rem_euclid(period))
    }

    /// Returns the step of the first round after which the value stays the same.
    pub fn end(&self) -> f64 {
        self.stops.windows(2).rfind(|pair| pair[0].1 != pair[1].1).map_or(0.0, |pair| pair[1].0)
    }

    /// Adds a stop, or replaces the value of the stop that is at that step.
    pub fn set_stop(&mut self, step: f64, value: Value) {
        match self.stops.binary_search_by(|(stop_step, _)| stop_step.total_cmp(&step)) {
            Ok(index) => self.stops[index].1 = value,
            Err(index) => self.stops.insert(index, (step, value)),
        }
    }
}
