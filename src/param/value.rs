//! The value of a parameter, and the types that can hold one.

use serde::{Deserialize, Serialize};

use crate::{
    color::{Palette, Rgb},
    curve::Curve,
    media::{Image, Outline},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Number(f64),
    Pair([f64; 2]),
    Numbers(Vec<f64>),
    Texts(Vec<String>),
    /// Pairs of a step and a value, in the order of the steps.
    Stops(Vec<(f64, Value)>),
    Flag(bool),
    /// Also the name of a choice.
    Text(String),
    Color(Rgb),
    Palette(Palette),
    Curve(Curve),
    Outline(Outline),
    Image(Image),
}

/// A type that a parameter can have.
pub trait Setting: Sized {
    /// `None` for a value of another kind.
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
plain_settings!(Texts: Vec<String>, Stops: Vec<(f64, Value)>);

macro_rules! whole_settings {
    ($($whole:ty),*) => {$(
        impl Setting for $whole {
            fn from_value(value: &Value) -> Option<Self> {
                f64::from_value(value).map(|number| number as Self)
            }

            fn to_value(&self) -> Value {
                Value::Number(*self as f64)
            }
        }
    )*};
}
whole_settings!(u32, u64, usize);

/// Declares an enum that a parameter chooses from, each as `Variant = "name", "Label";`.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal, $label:literal;)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            #[allow(dead_code, reason = "a key may take its choices among other names")]
            pub const RULE: $crate::param::Rule = $crate::param::Rule::Choice(&[$(($text, $label),)*]);

            pub fn name(self) -> &'static str {
                [$($text,)*][self as usize]
            }

            #[allow(dead_code, reason = "most are shown only through their rule")]
            pub fn label(self) -> &'static str {
                [$($label,)*][self as usize]
            }
        }

        impl $crate::param::Setting for $name {
            fn from_value(value: &$crate::param::Value) -> Option<Self> {
                let name = String::from_value(value)?;
                Self::ALL.iter().copied().find(|choice| choice.name() == name)
            }

            fn to_value(&self) -> $crate::param::Value {
                $crate::param::Value::Text(self.name().into())
            }
        }
    };
}
pub(crate) use choice;
