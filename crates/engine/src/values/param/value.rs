//! The value of a parameter, and the types that can hold one.

use serde::{Deserialize, Serialize};

use super::TrackStop;
use crate::values::{
    color::{Palette, Rgb},
    curve::Curve,
    media::{Image, Outline},
};

/// The value of any parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Number(f64),
    Pair([f64; 2]),
    Numbers(Vec<f64>),
    Texts(Vec<String>),
    /// A track's stops, in the order of their steps.
    Stops(Vec<TrackStop>),
    Flag(bool),
    /// A text, a layer's name or the name of a choice.
    Text(String),
    Color(Rgb),
    Palette(Palette),
    Curve(Curve),
    Outline(Outline),
    Image(Image),
}

/// A type that a parameter can have.
pub trait Setting: Sized {
    /// Converts a value to this type. Returns `None` for a value of another kind.
    fn from_value(value: &Value) -> Option<Self>;
    fn to_value(&self) -> Value;
}

impl<T: Setting> From<T> for Value {
    fn from(setting: T) -> Self {
        setting.to_value()
    }
}

macro_rules! plain_settings {
    ($($variant:ident: $type:ty),*) => {$(
        impl Setting for $type {
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(held) = value { Some(held.to_owned()) } else { None }
            }

            fn to_value(&self) -> Value {
                Value::$variant(self.to_owned())
            }
        }
    )*};
}
plain_settings!(Number: f64, Pair: [f64; 2], Flag: bool, Text: String, Color: Rgb, Palette: Palette);
plain_settings!(Numbers: Vec<f64>, Curve: Curve, Outline: Outline, Image: Image);
plain_settings!(Texts: Vec<String>, Stops: Vec<TrackStop>);

macro_rules! integer_settings {
    ($($integer:ty),*) => {$(
        impl Setting for $integer {
            fn from_value(value: &Value) -> Option<Self> {
                f64::from_value(value).map(|number| number as Self)
            }

            fn to_value(&self) -> Value {
                Value::Number(*self as f64)
            }
        }
    )*};
}
integer_settings!(u32, u64, usize);

/// Lets parameters hold enums that `named_enum!` has declared. Their rule is `Rule::Choice(Enum::CHOICES)`.
macro_rules! choice_settings {
    ($($name:ident),*) => {$(
        impl $crate::values::param::Setting for $name {
            fn from_value(value: &$crate::values::param::Value) -> Option<Self> {
                let name = String::from_value(value)?;
                Self::ALL.iter().copied().find(|choice| choice.name() == name)
            }

            fn to_value(&self) -> $crate::values::param::Value {
                $crate::values::param::Value::Text(self.name().into())
            }
        }
    )*};
}
pub(crate) use choice_settings;

/// Declares an enum that a parameter chooses from. Each variant is written as `Variant = "name", "Label";`.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variants:tt)* }) => {
        noisefield_noise::named_enum! {
            $(#[$doc])*
            #[derive(serde::Serialize, serde::Deserialize)]
            $name { $($variants)* }
        }
        $crate::values::param::choice_settings!($name);
    };
}
pub(crate) use choice;
