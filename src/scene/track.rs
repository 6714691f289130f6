//! An item of `[[tracks]]`: one key's values through time.

use crate::{
    geometry::smoothstep,
    param::{Item, Rule, Value, choice, table},
};

pub const MAX_TRACKS: usize = 32;

choice! {
    Ease {
        Linear = "linear", "Linear";
        Smooth = "smooth", "Smooth";
        Hold = "hold", "Hold";
    }
}

table! {
    /// Overrides one key.
    Track {
        "key" => key: String = String::new(), Rule::Text,
            "Key", "The number, point, color or palette that it animates.";
        "stops" => stops: Vec<(f64, Value)> = Vec::new(), Rule::Stops,
            "Stops", "The key's value at some steps. It is level before the first and after the last.";
        "ease" => ease: Ease = Ease::Linear, Ease::RULE,
            "Ease", "From one stop to the next it moves evenly, sets off and arrives gently, or waits and then jumps.";
    }
}

impl Item for Track {
    const MOST: usize = MAX_TRACKS;
}

impl Track {
    /// `rule` is its key's. `None` if it has no stops.
    pub fn value_at(&self, step: f64, rule: &Rule) -> Option<Value> {
        let next = self.stops.partition_point(|(at, _)| *at <= step);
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

    /// The step from which on it is level.
    pub fn end(&self) -> f64 {
        self.stops.windows(2).rfind(|pair| pair[0].1 != pair[1].1).map_or(0.0, |pair| pair[1].0)
    }

    /// Replaces a stop that is there.
    pub fn put(&mut self, step: f64, value: Value) {
        match self.stops.binary_search_by(|(at, _)| at.total_cmp(&step)) {
            Ok(place) => self.stops[place].1 = value,
            Err(place) => self.stops.insert(place, (step, value)),
        }
    }
}
