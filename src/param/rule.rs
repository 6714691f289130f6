//! The values that a parameter takes.

use std::fmt;

use super::Value;
use crate::{
    color::MAX_STOPS,
    curve::MAX_POINTS,
    media::{MAX_IMAGE_SIDE, MAX_PATH_BYTES},
};

pub const LONGEST_NAME: usize = 40;
pub const LONGEST_TEXT: usize = 2000;
const MAX_NAMES: usize = 16;
const MAX_WEIGHTS: usize = 256;
pub const MAX_TRACK_STOPS: usize = 256;
pub const MAX_SERIES: usize = 10_000;
/// A variation may list each of a series' values.
const LONGEST_VARIATION: usize = 50 * MAX_SERIES;
pub const STOP_STEP: Range = range(0.0, 1e9);

/// Wide enough for sixteen unnormalized octaves at the highest persistence.
pub const NOISE_VALUE: Range = range(-1e6, 1e6).slider(-1.0, 1.0);
pub const WEIGHT: Range = range(0.0, 1000.0).slider(0.0, 20.0);
pub const BANDS: Range = range(0.0, 256.0).slider(0.0, 24.0);
pub const RELIEF: Range = range(0.0, 16.0).slider(0.0, 3.0);

#[derive(Debug, Clone, Copy)]
pub enum Rule {
    Real(Range),
    Whole(Range),
    /// A number that is usually whole. It is then written so, and its slider moves in whole steps.
    Count(Range),
    /// Two numbers.
    Point([Range; 2]),
    /// Two different numbers.
    Interval(Range),
    Flag,
    /// Pairs of a name in the file and a label on screen.
    Choice(&'static [(&'static str, &'static str)]),
    Color,
    Palette {
        has_alpha: bool,
    },
    /// A palette with alpha, or an image's own colors.
    Paint,
    /// A layer's, or none.
    Name,
    Text,
    /// A list of numbers, none below 0.
    Weights,
    /// Columns and rows, or none.
    Grid,
    /// One or two texts, such as `noise.seed=1..20`, or none.
    Variations,
    /// A few of what [`Self::Name`] takes, or numbers.
    Names,
    /// A list of places in a series.
    Picks,
    /// A track's. Their values have to suit its key, which the scene checks.
    Stops,
    Curve,
    Outline,
    Image,
}

impl Rule {
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Real(range) | Self::Count(range), Value::Number(number)) => range.contains(*number),
            (Self::Whole(range), Value::Number(number)) => range.contains(*number) && number.fract() == 0.0,
            (Self::Point([across, down]), Value::Pair([x, y])) => across.contains(*x) && down.contains(*y),
            (Self::Interval(range), Value::Pair([low, high])) => {
                range.contains(*low) && range.contains(*high) && (high - low).abs() >= 1e-9
            }
            (Self::Choice(choices), Value::Text(chosen)) => choices.iter().any(|(name, _)| name == chosen),
            (Self::Palette { has_alpha }, Value::Palette(palette)) => {
                palette.stops().len() <= MAX_STOPS && (*has_alpha || !palette.has_alpha())
            }
            (Self::Paint, Value::Palette(palette)) => palette.stops().len() <= MAX_STOPS,
            (Self::Name, Value::Text(name)) => {
                name.chars().count() <= LONGEST_NAME && name.chars().all(suits_a_name) && name.trim() == name
            }
            (Self::Text, Value::Text(text)) => text.chars().count() <= LONGEST_TEXT,
            (Self::Weights, Value::Numbers(weights)) => {
                weights.len() <= MAX_WEIGHTS && weights.iter().all(|&weight| WEIGHT.contains(weight))
            }
            (Self::Grid, Value::Pair(counts)) => {
                *counts == [0.0; 2] || counts.iter().all(|&count| is_in_series(count - 1.0))
            }
            (Self::Variations, Value::Texts(texts)) => {
                texts.len() <= 2 && texts.iter().all(|text| text.len() <= LONGEST_VARIATION)
            }
            (Self::Names, Value::Texts(names)) => {
                let suits = |name: &String| {
                    (1..=4 * LONGEST_NAME).contains(&name.len())
                        && (Self::Name.admits(&name.clone().into()) || name.parse::<f64>().is_ok())
                };
                names.len() <= MAX_NAMES && names.iter().all(suits)
            }
            (Self::Picks, Value::Numbers(picks)) => {
                picks.len() <= MAX_SERIES && picks.iter().copied().all(is_in_series)
            }
            (Self::Stops, Value::Stops(stops)) => {
                stops.len() <= MAX_TRACK_STOPS
                    && stops.iter().all(|(step, _)| STOP_STEP.contains(*step))
                    && stops.is_sorted_by(|a, b| a.0 < b.0)
            }
            (Self::Curve, Value::Curve(curve)) => {
                curve.points().as_flattened().iter().all(|&number| NOISE_VALUE.contains(number))
            }
            (Self::Flag, Value::Flag(_))
            | (Self::Color, Value::Color(_))
            | (Self::Outline, Value::Outline(_))
            | (Self::Image, Value::Image(_)) => true,
            _ => false,
        }
    }

    /// Completes the sentence "It must be…".
    pub fn allowed(&self) -> String {
        match self {
            Self::Real(range) | Self::Count(range) => format!("a number {range}"),
            Self::Whole(range) => format!("a whole number {range}"),
            Self::Point([x, y]) if x.max == y.max => format!("two numbers [x, y], each {x}"),
            Self::Point([x, y]) => format!("two numbers [x, y], {x} and {y}"),
            Self::Interval(range) => format!("two different numbers [low, high], each {range}"),
            Self::Flag => "true or false".into(),
            Self::Choice(choices) => {
                let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
                format!("one of {}", names.join(", "))
            }
            Self::Color => "an opaque color such as \"#1a2b3c\"".into(),
            Self::Palette { has_alpha } => {
                let colors = if *has_alpha { "colors" } else { "opaque colors" };
                format!("a built-in name, or a list of 1 to {MAX_STOPS} {colors} or of [position, color] stops")
            }
            Self::Paint => {
                format!("{}; or \"own\", for an image's colors", Self::Palette { has_alpha: true }.allowed())
            }
            Self::Name => format!("a name of up to {LONGEST_NAME} letters, digits, spaces, - and _"),
            Self::Text => format!("a text of up to {LONGEST_TEXT} characters"),
            Self::Weights => format!("a list of up to {MAX_WEIGHTS} numbers, each {WEIGHT}"),
            Self::Grid => format!("two whole numbers [columns, rows], each from 1 to {MAX_SERIES}, or [0, 0]"),
            Self::Variations => "a list of up to two texts such as \"noise.seed=1..20\"".into(),
            Self::Names => format!("a list of up to {MAX_NAMES} names"),
            Self::Picks => format!("a list of whole numbers from 0 to {}", MAX_SERIES - 1),
            Self::Stops => {
                format!("a list of up to {MAX_TRACK_STOPS} stops [step, value], each at a step of its own {STOP_STEP}")
            }
            Self::Curve => format!("a list of up to {MAX_POINTS} points [in, out], no two with the same in"),
            Self::Outline => format!("SVG path data of up to {} MB", MAX_PATH_BYTES / 1_000_000),
            Self::Image => format!("a PNG, JPEG, WebP or TIFF in base64, of up to {MAX_IMAGE_SIDE} pixels a side"),
        }
    }
}

fn is_in_series(place: f64) -> bool {
    (0.0..MAX_SERIES as f64).contains(&place) && place.fract() == 0.0
}

/// Others would mean something in a key path, a list of names or a file's name.
pub fn suits_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_')
}

#[derive(Debug, Clone, Copy)]
pub struct Range {
    pub min: f64,
    pub max: f64,
    /// The part that a slider drags over. The rest can be typed.
    pub slider: [f64; 2],
    pub logarithmic: bool,
}

pub const fn range(min: f64, max: f64) -> Range {
    Range { min, max, slider: [min, max], logarithmic: false }
}

impl Range {
    pub const fn slider(self, from: f64, to: f64) -> Self {
        Self { slider: [from, to], ..self }
    }

    pub const fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
    }

    pub fn clamp(self, number: f64) -> f64 {
        number.clamp(self.min, self.max)
    }

    /// NaN and infinity lie in no range.
    fn contains(self, number: f64) -> bool {
        (self.min..=self.max).contains(&number)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |end: f64| if end.abs() >= 1e10 { format!("{end:e}") } else { end.to_string() };
        write!(f, "from {} to {}", short(self.min), short(self.max))
    }
}
