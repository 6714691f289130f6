//! Identifies the steps of the built-in lessons, by names such as `4.3`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::{
    error::{Error, Result, excerpt},
    words::same_name,
};

/// The number of steps in each lesson, followed by the number of exercises.
///
/// Saved decks refer to steps by their numbers, so no step may be moved or removed.
pub const STEP_COUNTS: [usize; 13] = [4, 4, 4, 4, 4, 4, 4, 6, 5, 5, 6, 5, 7];
/// The numbers of steps that the lessons' names mean in a deck of version 1. Steps that were added later are left out.
const FIRST_STEP_COUNTS: [usize; 13] = [4, 4, 4, 4, 4, 4, 4, 6, 5, 5, 5, 5, 7];
/// The index of the lesson on motion, which needs none of the others.
pub const MOTION_LESSON: usize = 11;
/// The lesson index of the exercises, which follow the numbered lessons.
pub const EXERCISES: usize = 12;
/// The index that the window's saved state has for the exercises. The lessons from this index on are one higher there.
const SAVED_EXERCISES: usize = 11;

/// One step of a built-in lesson. Both fields count from 0, although the step's name counts from 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub lesson: usize,
    pub number: usize,
}

impl Step {
    /// Parses the name of one step, such as `4.3`, or of an entire lesson, such as `4` or `exercises`.
    /// Returns all the steps that the name covers.
    pub fn parse(text: &str) -> Result<Vec<Self>> {
        let parse_ordinal =
            |text: &str, max: usize| text.trim().parse::<usize>().ok().filter(|number| (1..=max).contains(number));
        let (name, number) = text.split_once('.').map_or((text, None), |(name, number)| (name, Some(number)));
        let lesson = if same_name(name, "exercises") {
            Some(EXERCISES)
        } else {
            parse_ordinal(name, EXERCISES).map(|number| number - 1)
        };
        let lesson = lesson.ok_or_else(|| {
            Error::invalid(format!(
                "there is no lesson \"{}\"; there are 1 to {EXERCISES} and exercises, with steps such as 4.3",
                excerpt(text)
            ))
        })?;
        let count = STEP_COUNTS[lesson];
        let Some(number) = number else { return Ok((0..count).map(|number| Self { lesson, number }).collect()) };
        let missing = || Error::invalid(format!("there is no step {}; that lesson has {count}", excerpt(text)));
        Ok(vec![Self { lesson, number: parse_ordinal(number, count).ok_or_else(missing)? - 1 }])
    }

    /// Parses a name as a deck of version 1 means it.
    pub(super) fn parse_in_first_version(text: &str) -> Result<Vec<Self>> {
        let mut steps = Self::parse(text)?;
        steps.truncate(FIRST_STEP_COUNTS[steps[0].lesson]);
        Ok(steps)
    }

    /// Parses a name as [`Self::parse`] does, and returns the first step that it covers.
    pub fn parse_first(text: &str) -> Result<Self> {
        Self::parse(text).map(|steps| steps[0])
    }

    /// Returns the step with these indices, after clamping them to a step that exists.
    pub fn nearest(lesson: usize, number: usize) -> Self {
        let lesson = lesson.min(EXERCISES);
        Self { lesson, number: number.min(STEP_COUNTS[lesson] - 1) }
    }

    /// Returns the two indices that stand for this step in the window's saved state.
    pub fn to_saved(self) -> [usize; 2] {
        let lesson = match self.lesson {
            EXERCISES => SAVED_EXERCISES,
            lesson => lesson + usize::from(lesson >= SAVED_EXERCISES),
        };
        [lesson, self.number]
    }

    /// Reverses [`Self::to_saved`], and gives the nearest step that exists.
    pub fn from_saved([lesson, number]: [usize; 2]) -> Self {
        let lesson = if lesson == SAVED_EXERCISES { EXERCISES } else { lesson - usize::from(lesson > SAVED_EXERCISES) };
        Self::nearest(lesson, number)
    }

    /// Returns every step of every lesson, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).zip(STEP_COUNTS).flat_map(|(lesson, count)| (0..count).map(move |number| Self { lesson, number }))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lesson {
            EXERCISES => write!(f, "exercises.{}", self.number + 1),
            lesson => write!(f, "{}.{}", lesson + 1, self.number + 1),
        }
    }
}
