//! Why a flow shows less than one would expect.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A reason to warn that ink is missing from a flow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shortfall {
    Blank,
    TooIntricate,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Blank => {
                "the flow lays no ink: nothing moves or crosses a level, or its margin and its layers leave no room"
            }
            Self::TooIntricate => {
                "the contours are too intricate, so the higher ones are left out; use fewer levels or octaves"
            }
        })
    }
}
