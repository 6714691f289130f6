//! Interpolation between two values of a parameter, for tracks and for series.

use super::{Range, Rule, Value};
use crate::values::color::{ColorSpace, Palette, Rgb, Rgba, Stop};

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

    /// Returns the value that lies `fraction` of the way from one to the other. Colors blend in `space`, and integers
    /// are rounded.
    pub fn between(&self, from: &Value, to: &Value, fraction: f64, space: ColorSpace) -> Value {
        match (self.adopt(from), self.adopt(to)) {
            (from, _) if fraction <= 0.0 => from,
            (_, to) if fraction >= 1.0 => to,
            (Value::Number(from), Value::Number(to)) => {
                let number = lerp(from, to, fraction);
                if matches!(self, Self::Integer(_)) { number.round() } else { number }.into()
            }
            (Value::Pair(from), Value::Pair(to)) => [0, 1].map(|axis| lerp(from[axis], to[axis], fraction)).into(),
            (Value::Color(from), Value::Color(to)) => color_between(from.into(), to.into(), fraction, space).0.into(),
            (Value::Palette(from), Value::Palette(to)) => palette_between(&from, &to, fraction, space).into(),
            (from, _) => from,
        }
    }

    /// Returns the allowed value that is nearest to one or two numbers, or `None` if the rule takes no numbers.
    pub fn nearest_to(&self, [x, y]: [f64; 2]) -> Option<Value> {
        Some(match self {
            Self::Real(range) | Self::Count(range) => range.clamp(x).into(),
            Self::Integer(range) => range.clamp(x.round()).into(),
            Self::Point([across, down]) => [across.clamp(x), down.clamp(y)].into(),
            Self::Interval(range) => [range.clamp(x), range.clamp(y)].into(),
            _ => return None,
        })
    }

    /// Returns whether two values draw the same, as angles do that differ by full turns.
    pub fn is_equivalent(&self, first: &Value, second: &Value) -> bool {
        let is_same = |range: &Range, a: f64, b: f64| a == b || range.is_angle && (a - b) % 360.0 == 0.0;
        match (self, first, second) {
            (Self::Real(range), Value::Number(a), Value::Number(b)) => is_same(range, *a, *b),
            (Self::Point(ranges), Value::Pair(a), Value::Pair(b)) => {
                (0..2).all(|axis| is_same(&ranges[axis], a[axis], b[axis]))
            }
            _ => self.adopt(first) == self.adopt(second),
        }
    }
}

/// Interpolates linearly. The result is clamped, because rounding could take it out of the parameter's range.
fn lerp(from: f64, to: f64, fraction: f64) -> f64 {
    (from + (to - from) * fraction).clamp(from.min(to), from.max(to))
}

fn color_between(from: Rgba, to: Rgba, fraction: f64, space: ColorSpace) -> Rgba {
    let levels = space.levels_between(from.0, to.0, fraction);
    Rgba(Rgb(levels.map(|level| level.round() as u8)), lerp(from.1.into(), to.1.into(), fraction).round() as u8)
}

fn palette_between(from: &Palette, to: &Palette, fraction: f64, space: ColorSpace) -> Palette {
    let [mut from, mut to] = [from, to].map(|palette| palette.in_space(space));
    if from.stops().len() != to.stops().len() {
        from = from.resampled(COMMON_STOPS);
        to = to.resampled(COMMON_STOPS);
    }
    let stop = |(from, to): (&Stop, &Stop)| Stop {
        position: lerp(from.position, to.position, fraction),
        color: color_between(from.color, to.color, fraction, space),
    };
    Palette::from_stops(from.stops().iter().zip(to.stops()).map(stop).collect())
}
