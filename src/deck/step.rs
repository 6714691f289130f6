//! The steps of the built-in lessons, as people name them: `4.3`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result, excerpt},
    words::same_name,
};

/// Of each lesson, and last of the exercises. Decks name these steps, so none may move or go.
pub const STEP_COUNTS: [usize; 12] = [4, 4, 4, 4, 4, 4, 4, 6, 5, 5, 5, 7];
/// The first so many draw figures of their own. The others are decks.
pub const DRAWN_LESSONS: usize = 7;
pub const EXERCISES: usize = 11;

/// Both count from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub lesson: usize,
    pub number: usize,
}

impl Step {
    /// One step, such as `4.3`, or all those of a lesson, such as `4` or `exercises`.
    pub fn parse(text: &str) -> Result<Vec<Self>> {
        let counted =
            |text: &str, most: usize| text.trim().parse::<usize>().ok().filter(|number| (1..=most).contains(number));
        let (name, number) = text.split_once('.').map_or((text, None), |(name, number)| (name, Some(number)));
        let lesson = if same_name(name, "exercises") {
            Some(EXERCISES)
        } else {
            counted(name, EXERCISES).map(|number| number - 1)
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
        Ok(vec![Self { lesson, number: counted(number, count).ok_or_else(missing)? - 1 }])
    }

    pub fn first_of(text: &str) -> Result<Self> {
        Self::parse(text).map(|steps| steps[0])
    }

    /// The nearest that there is.
    pub fn near(lesson: usize, number: usize) -> Self {
        let lesson = lesson.min(EXERCISES);
        Self { lesson, number: number.min(STEP_COUNTS[lesson] - 1) }
    }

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
