//! Interpolation between two values of a parameter, for tracks and for series.

use super::{Rule, Value};
use crate::values::color::{Palette, Rgb, Rgba, Stop};

/// The number of stops at which two palettes are blended if they have different numbers of stops.
const COMMON_STOPS: usize = 256;

impl Rule {
    /// Returns whether values under this rule can be interpolated.
    pub fn blends(&self) -> bool {
        matches!(
            self,
            Self::Real(_)
                | Self::Integer(_)
                | Self::Count(_)
                | Self::Point(_)
                | Self::Interval(_)
                | Self::Color
                | Self::Palette { .. }
                | Self::Paint
        )
    }

    /// Converts a color to a palette, or a palette to a color, if this rule takes the other. "gray" names both.
    pub fn adopt(&self, value: &Value) -> Value {
        match (self, value) {
            (Self::Palette { .. } | Self::Paint, Value::Color(color)) => Palette::even(&[*color]).into(),
            (Self::Color, Value::Palette(palette)) => {
                palette.name().and_then(Rgba::parse).and_then(Rgba::opaque).map_or_else(|| value.clone(), Value::Color)
            }
            _ => value.clone(),
        }
    }

    /// Returns the value that lies `fraction` of the way from one to the other. Colors blend in sRGB, and integers are
    /// rounded.
    pub fn between(&self, from: &Value, to: &Value, fraction: f64) -> Value {
        match (self.adopt(from), self.adopt(to)) {
            (from, _) if fraction <= 0.0 => from,
            (_, to) if fraction >= 1.0 => to,
            (Value::Number(from), Value::Number(to)) => {
                let number = lerp(from, to, fraction);
                if matches!(self, Self::Integer(_)) { number.round() } else { number }.into()
            }
            (Value::Pair(from), Value::Pair(to)) => [0, 1].map(|axis| lerp(from[axis], to[axis], fraction)).into(),
            (Value::Color(from), Value::Color(to)) => color_between(from.into(), to.into(), fraction).0.into(),
            (Value::Palette(from), Value::Palette(to)) => palette_between(from, to, fraction).into(),
            (from, _) => from,
        }
    }
}

/// Interpolates linearly. The result is clamped, because rounding could take it out of the parameter's range.
fn lerp(from: f64, to: f64, fraction: f64) -> f64 {
    (from + (to - from) * fraction).clamp(from.min(to), from.max(to))
}

fn color_between(from: Rgba, to: Rgba, fraction: f64) -> Rgba {
    let level = |from: u8, to: u8| lerp(from.into(), to.into(), fraction).round() as u8;
    Rgba(Rgb([0, 1, 2].map(|channel| level(from.0.0[channel], to.0.0[channel]))), level(from.1, to.1))
}

fn palette_between(mut from: Palette, mut to: Palette, fraction: f64) -> Palette {
    if from.stops().len() != to.stops().len() {
        from = from.resampled(COMMON_STOPS);
        to = to.resampled(COMMON_STOPS);
    }
    let stop = |(from, to): (&Stop, &Stop)| Stop {
        position: lerp(from.position, to.position, fraction),
        color: color_between(from.color, to.color, fraction),
    };
    Palette::from_stops(from.stops().iter().zip(to.stops()).map(stop).collect())
}
