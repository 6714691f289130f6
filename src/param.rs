//! How a parameter is declared. Its control, tooltip, validation and reference entry all come from
//! that one declaration.

use toml::Value;

use crate::error::excerpt;

#[derive(Debug)]
pub struct Param {
    /// As in the scene file, with its table: `noise.seed`.
    pub key: &'static str,
    pub label: &'static str,
    /// What it does to the picture.
    pub help: &'static str,
    pub rule: Rule,
}

/// The values that a parameter takes.
#[derive(Debug, Clone, Copy)]
pub enum Rule {
    Real(Range),
    Whole(Range),
    /// Two numbers.
    Point([Range; 2]),
    /// Two different numbers.
    Interval(Range),
    Flag,
    /// Pairs of a name in the file and a label on screen.
    Choice(&'static [(&'static str, &'static str)]),
    Color,
    Palette,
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
    fn admit(self, value: &Value) -> Option<f64> {
        as_number(value).filter(|number| (self.min..=self.max).contains(number))
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let short = |end: f64| if end.abs() >= 1e10 { format!("{end:e}") } else { end.to_string() };
        write!(f, "from {} to {}", short(self.min), short(self.max))
    }
}

impl Rule {
    /// Completes the sentence "It must be…".
    pub fn allowed(&self) -> String {
        match self {
            Self::Real(range) => format!("a number {range}"),
            Self::Whole(range) => format!("a whole number {range}"),
            Self::Point([x, y]) if x.max == y.max => format!("two numbers [x, y], each {x}"),
            Self::Point([x, y]) => format!("two numbers [x, y], {x} and {y}"),
            Self::Interval(range) => format!("two different numbers [low, high], each {range}"),
            Self::Flag => "true or false".into(),
            Self::Choice(choices) => {
                let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
                format!("one of {}", names.join(", "))
            }
            Self::Color => "a color such as \"#1a2b3c\"".into(),
            Self::Palette => "a built-in name, or a list of 1 to 256 colors or of [position, color] stops".into(),
        }
    }

    pub fn refusal(&self, value: &Value) -> String {
        format!("must be {}, not {}", self.allowed(), excerpt(&value.to_string()))
    }
}

/// TOML tells 2 from 2.0; people don't.
pub fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

/// Names match whatever their case, and whether their words are joined by `-`, `_` or a space.
pub fn same_name(typed: &str, name: &str) -> bool {
    let plain = |c: char| if matches!(c, '_' | ' ') { '-' } else { c.to_ascii_lowercase() };
    typed.trim().chars().map(plain).eq(name.chars().map(plain))
}

/// A type that a parameter can have.
pub trait Setting: Sized {
    /// The error completes a sentence that starts with the key.
    fn read(value: &Value, rule: &Rule) -> Result<Self, String>;
    fn write(&self) -> Value;
}

impl Setting for f64 {
    fn read(value: &Value, rule: &Rule) -> Result<Self, String> {
        match rule {
            Rule::Real(range) => range.admit(value),
            Rule::Whole(range) => range.admit(value).filter(|number| number.fract() == 0.0),
            _ => None,
        }
        .ok_or_else(|| rule.refusal(value))
    }

    fn write(&self) -> Value {
        Value::Float(*self)
    }
}

macro_rules! whole_settings {
    ($($whole:ty),*) => {$(
        impl Setting for $whole {
            fn read(value: &Value, rule: &Rule) -> Result<Self, String> {
                f64::read(value, rule).map(|number| number as Self)
            }

            fn write(&self) -> Value {
                Value::Integer(*self as i64)
            }
        }
    )*};
}
whole_settings!(u32, u64, usize);

impl Setting for bool {
    fn read(value: &Value, rule: &Rule) -> Result<Self, String> {
        let spelled = || value.as_str()?.to_lowercase().parse().ok();
        value.as_bool().or_else(spelled).ok_or_else(|| rule.refusal(value))
    }

    fn write(&self) -> Value {
        Value::Boolean(*self)
    }
}

impl Setting for [f64; 2] {
    fn read(value: &Value, rule: &Rule) -> Result<Self, String> {
        let admit = |[x, y]: [Range; 2]| match value.as_array()?.as_slice() {
            [first, second] => Some([x.admit(first)?, y.admit(second)?]),
            _ => None,
        };
        match *rule {
            Rule::Point(ranges) => admit(ranges),
            Rule::Interval(range) => admit([range; 2]).filter(|[low, high]| (high - low).abs() >= 1e-9),
            _ => None,
        }
        .ok_or_else(|| rule.refusal(value))
    }

    fn write(&self) -> Value {
        self.to_vec().into()
    }
}

/// One table of the scene file, reached by key.
pub trait Section {
    fn params(&self) -> &'static [Param];
    fn get(&self, key: &str) -> Option<Value>;
    /// Gives `None` for a key that is not its own.
    fn set(&mut self, key: &str, value: &Value) -> Option<Result<(), String>>;
}

/// Declares a struct of settings, each as `"key" => field: Type = default, rule, "Label", "Help";`.
macro_rules! section {
    (
        $(#[$doc:meta])*
        $name:ident {
            $($key:literal => $field:ident: $type:ty = $default:expr, $rule:expr, $label:literal, $help:literal;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $name {
            $(#[doc = $help] pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::param::Section for $name {
            fn params(&self) -> &'static [$crate::param::Param] {
                const { &[$($crate::param::Param { key: $key, label: $label, help: $help, rule: $rule },)*] }
            }

            fn get(&self, key: &str) -> Option<toml::Value> {
                match key {
                    $($key => Some($crate::param::Setting::write(&self.$field)),)*
                    _ => None,
                }
            }

            fn set(&mut self, key: &str, value: &toml::Value) -> Option<Result<(), String>> {
                match key {
                    $($key => Some($crate::param::Setting::read(value, &$rule).map(|read| self.$field = read)),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use section;

/// Declares an enum that a parameter chooses from, each as `Variant = "name", "Label";`.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal, $label:literal;)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            pub const RULE: $crate::param::Rule = $crate::param::Rule::Choice(&[$(($text, $label),)*]);

            pub fn name(self) -> &'static str {
                [$($text,)*][self as usize]
            }
        }

        impl $crate::param::Setting for $name {
            fn read(value: &toml::Value, rule: &$crate::param::Rule) -> Result<Self, String> {
                let typed = value.as_str().unwrap_or_default();
                let found = Self::ALL.iter().find(|choice| $crate::param::same_name(typed, choice.name()));
                found.copied().ok_or_else(|| rule.refusal(value))
            }

            fn write(&self) -> toml::Value {
                self.name().into()
            }
        }
    };
}
pub(crate) use choice;
