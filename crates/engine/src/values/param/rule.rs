//! Rules, which say what values a parameter allows.

use std::fmt;

use super::Value;
use crate::values::{
    color::MAX_STOPS,
    curve::MAX_POINTS,
    media::{MAX_COLOR_SIDE, MAX_GRAY_SIDE, MAX_PATH_BYTES},
};

/// The most characters in a layer's name.
pub const LONGEST_NAME: usize = 40;
/// The most characters in a text layer.
pub const LONGEST_TEXT: usize = 2000;
const MAX_NAMES: usize = 16;
const MAX_JOINED_NAMES: usize = 40;
const MAX_WEIGHTS: usize = 256;
pub const MAX_TRACK_STOPS: usize = 256;
/// The most pictures in a series.
pub const MAX_SERIES: usize = 10_000;
/// The most bytes in a variation, which may list a value for each picture of a series.
const LONGEST_VARIATION: usize = 50 * MAX_SERIES;
/// The steps at which a track can have a stop.
pub const STOP_STEP: Range = range(0.0, 1e9);

/// The range of a noise's values. It is wide enough for sixteen unnormalized octaves at the highest persistence.
pub const NOISE_VALUE: Range = range(-1e6, 1e6).slider(-1.0, 1.0);
/// The range of an angle in degrees, in which a track can make a hundred turns.
pub const ANGLE: Range = Range { is_angle: true, ..range(-36_000.0, 36_000.0).slider(-180.0, 180.0) };
pub const WEIGHT: Range = range(0.0, 1000.0).slider(0.0, 20.0);
pub const BANDS: Range = range(0.0, 256.0).slider(0.0, 24.0);
pub const RELIEF: Range = range(0.0, 16.0).slider(0.0, 3.0);

/// The kind of value that a parameter takes, and its limits.
#[derive(Debug, Clone, Copy)]
pub enum Rule {
    Real(Range),
    Integer(Range),
    /// A number that is usually an integer. It is then written as one, and its slider moves in steps of 1.
    Count(Range),
    /// Two numbers, each with its own range.
    Point([Range; 2]),
    /// Two different numbers.
    Interval(Range),
    Flag,
    /// One of several choices, each given as its name in a file and its label on screen.
    Choice(&'static [(&'static str, &'static str)]),
    Color,
    Palette {
        has_alpha: bool,
    },
    /// A palette with alpha, or an image's own colors.
    Paint,
    /// The name of a layer, or an empty text for none.
    Name,
    /// The names of any number of layers, as one text with commas between them.
    JoinedNames,
    Text,
    /// A list of numbers, none below 0.
    Weights,
    /// The numbers of columns and rows, or `[0, 0]` for no grid.
    Grid,
    /// Up to two variations, such as `noise.seed=1..20`.
    Variations,
    /// A short list of layers' names or numbers.
    Names,
    /// A list of indices into a series.
    Picks,
    /// The stops of a track. The scene checks that their values suit the track's key.
    Stops,
    Curve,
    Outline,
    Image,
}

impl Rule {
    /// Returns whether the rule allows a value.
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Real(range) | Self::Count(range), Value::Number(number)) => range.contains(*number),
            (Self::Integer(range), Value::Number(number)) => range.contains(*number) && number.fract() == 0.0,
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
            (Self::JoinedNames, Value::Text(names)) => {
                names.split(',').count() <= MAX_JOINED_NAMES
                    && names.split(',').all(|name| Self::Name.admits(&name.trim().to_owned().into()))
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
                    && stops.iter().all(|stop| STOP_STEP.contains(stop.step))
                    && stops.is_sorted_by(|a, b| a.step < b.step)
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

    /// Describes the allowed values, in words that complete the sentence "It must be…".
    pub fn allowed(&self) -> String {
        match self {
            Self::Real(range) | Self::Count(range) => format!("a number {range}"),
            Self::Integer(range) => format!("a whole number {range}"),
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
            Self::JoinedNames => format!("a name, or up to {MAX_JOINED_NAMES} with commas between them"),
            Self::Text => format!("a text of up to {LONGEST_TEXT} characters"),
            Self::Weights => format!("a list of up to {MAX_WEIGHTS} numbers, each {WEIGHT}"),
            Self::Grid => format!("two whole numbers [columns, rows], each from 1 to {MAX_SERIES}, or [0, 0]"),
            Self::Variations => "a list of up to two texts such as \"noise.seed=1..20\"".into(),
            Self::Names => format!("a list of up to {MAX_NAMES} names"),
            Self::Picks => format!("a list of whole numbers from 0 to {}", MAX_SERIES - 1),
            Self::Stops => {
                format!(
                    "a list of up to {MAX_TRACK_STOPS} stops [step, value] or [step, value, ease], each at a step of \
                     its own {STOP_STEP}"
                )
            }
            Self::Curve => format!("a list of up to {MAX_POINTS} points [in, out], no two with the same in"),
            Self::Outline => format!("SVG path data of up to {} MB", MAX_PATH_BYTES / 1_000_000),
            Self::Image => format!(
                "a PNG, JPEG, WebP or TIFF in base64, of up to {MAX_COLOR_SIDE} pixels a side, or {MAX_GRAY_SIDE} if it is gray"
            ),
        }
    }
}

fn is_in_series(index: f64) -> bool {
    (0.0..MAX_SERIES as f64).contains(&index) && index.fract() == 0.0
}

/// Returns whether a character is allowed in a name. Others mean something in a key, a list of names or a file's name.
pub fn suits_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_')
}

/// Returns the names in a text that has commas between them. An empty text has none.
pub fn split_names(names: &str) -> impl Iterator<Item = &str> {
    names.split(',').map(str::trim).filter(|name| !name.is_empty())
}

/// The limits of a number, and how its slider moves.
#[derive(Debug, Clone, Copy)]
pub struct Range {
    pub min: f64,
    pub max: f64,
    /// The part of the range that a slider covers. The rest can be typed.
    pub slider: [f64; 2],
    pub logarithmic: bool,
    /// Whether numbers that are 360 apart mean the same.
    pub is_angle: bool,
}

pub const fn range(min: f64, max: f64) -> Range {
    Range { min, max, slider: [min, max], logarithmic: false, is_angle: false }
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

    /// Returns whether a number is in the range, which NaN and infinity never are.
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
