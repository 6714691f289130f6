//! A gradient of colors.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ColorSpace, Rgb, Rgba};
use crate::base::words::same_name;

pub const MAX_STOPS: usize = 8192;
const BUILTINS: &str = include_str!("../../../assets/palettes.txt");
/// The suffix that names a built-in palette in reverse.
const REVERSED: &str = "-reversed";
/// The name of the palette that stands for an image's own colors.
const OWN: &str = "own";

/// One color of a palette, and where it lies.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// The position in the palette, from 0 to 1.
    pub position: f64,
    pub color: Rgba,
}

/// A gradient through one or more stops.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Palette {
    /// The name, which is kept as long as the stops are those of a built-in palette, so that scene files stay short.
    name: Option<String>,
    /// The stops, in order of position. There is at least one.
    stops: Arc<[Stop]>,
    /// The space in which the stops blend. A scene's own palettes leave it at sRGB, and its plans apply `color.space`.
    space: ColorSpace,
}

/// Returns the name of each built-in palette, with its colors as text.
fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILTINS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

fn lerp(from: u8, to: u8, t: f64) -> f64 {
    f64::from(from) + (f64::from(to) - f64::from(from)) * t
}

impl Palette {
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        builtins().map(|(name, _)| name)
    }

    /// Returns the built-in palette with a name that is written in our own code. Panics if there is none.
    pub fn builtin(name: &str) -> Self {
        Self::named(name).expect("the name is in assets/palettes.txt")
    }

    /// Returns the palette that stands for an image's own colors. It draws anything else in gray.
    pub fn own() -> Self {
        Self { name: Some(OWN.into()), ..Self::builtin("gray") }
    }

    pub fn is_own(&self) -> bool {
        self.name() == Some(OWN)
    }

    /// Returns the built-in palette with this name, which may end in `-reversed`.
    pub fn named(typed: &str) -> Option<Self> {
        builtins().find_map(|(name, colors)| {
            let palette = || Self {
                name: Some(name.into()),
                ..Self::even(&colors.split(' ').filter_map(Rgb::from_hex).collect::<Vec<_>>())
            };
            if same_name(typed, name) {
                Some(palette())
            } else if same_name(typed, &format!("{name}{REVERSED}")) {
                Some(palette().reversed())
            } else {
                None
            }
        })
    }

    /// Spreads one or more colors evenly.
    pub fn even(colors: &[impl Into<Rgba> + Copy]) -> Self {
        let last = (colors.len() - 1).max(1) as f64;
        Self::from_stops(
            colors
                .iter()
                .enumerate()
                .map(|(index, &color)| Stop { position: index as f64 / last, color: color.into() })
                .collect(),
        )
    }

    /// Makes a palette from one or more stops, in any order.
    pub fn from_stops(mut stops: Vec<Stop>) -> Self {
        stops.sort_by(|a, b| a.position.total_cmp(&b.position));
        Self { name: None, stops: stops.into(), space: ColorSpace::Srgb }
    }

    /// Returns the same stops, blended in another space.
    pub fn in_space(&self, space: ColorSpace) -> Self {
        Self { space, ..self.clone() }
    }

    pub fn space(&self) -> ColorSpace {
        self.space
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn stops(&self) -> &[Stop] {
        &self.stops
    }

    /// Returns the palette in reverse. A built-in palette gains or loses the suffix `-reversed`.
    pub fn reversed(&self) -> Self {
        let name = match &self.name {
            Some(name) if !self.is_own() => name,
            _ => {
                let mirrored = self.stops.iter().rev().map(|stop| Stop { position: 1.0 - stop.position, ..*stop });
                return Self::from_stops(mirrored.collect());
            }
        };
        let name = name.strip_suffix(REVERSED).map_or_else(|| format!("{name}{REVERSED}"), str::to_owned);
        Self { name: Some(name), ..Self::even(&self.stops.iter().rev().map(|stop| stop.color).collect::<Vec<_>>()) }
    }

    /// Returns the color at a position from 0 to 1, in sRGB levels from 0 to 255.
    pub fn levels_at(&self, position: f64) -> [f64; 3] {
        let ([Rgba(from, from_alpha), Rgba(to, to_alpha)], mut t) = self.colors_around(position);
        // The more transparent color counts for less. Otherwise a transparent black would darken its neighbors.
        let alpha = 255.0 * self.opacity_at(position);
        if from_alpha != to_alpha && alpha > 0.0 {
            t *= f64::from(to_alpha) / alpha;
        }
        self.space.levels_between(from, to, t)
    }

    /// Returns the opacity at a position, from 0 to 1.
    pub fn opacity_at(&self, position: f64) -> f64 {
        let ([from, to], t) = self.colors_around(position);
        lerp(from.1, to.1, t) / 255.0
    }

    /// Returns the colors on either side of a position, and its fraction of the distance from the first to the second.
    fn colors_around(&self, position: f64) -> ([Rgba; 2], f64) {
        let next = self.stops.partition_point(|stop| stop.position <= position);
        let before = self.stops[next.saturating_sub(1)];
        let after = self.stops[next.min(self.stops.len() - 1)];
        let gap = after.position - before.position;
        ([before.color, after.color], if gap > 0.0 { (position - before.position) / gap } else { 0.0 })
    }

    pub fn has_alpha(&self) -> bool {
        self.stops.iter().any(|stop| stop.color.opaque().is_none())
    }

    /// Returns an opaque palette. Fully transparent stops are left out, unless there are no others.
    pub fn without_alpha(&self) -> Self {
        if !self.has_alpha() {
            return self.clone();
        }
        let is_all_clear = self.stops.iter().all(|stop| stop.color.1 == 0);
        let kept = self.stops.iter().filter(|stop| stop.color.1 > 0 || is_all_clear);
        let stops: Vec<Stop> = kept.map(|stop| Stop { color: stop.color.0.into(), ..*stop }).collect();
        let colors: Vec<Rgba> = stops.iter().map(|stop| stop.color).collect();
        let opaque = if self.is_even() { Self::even(&colors) } else { Self::from_stops(stops) };
        opaque.in_space(self.space)
    }

    pub fn rgba_at(&self, position: f64) -> Rgba {
        Rgba(self.color_at(position), (255.0 * self.opacity_at(position) + 0.5) as u8)
    }

    pub fn color_at(&self, position: f64) -> Rgb {
        Rgb(self.levels_at(position).map(|level| (level + 0.5) as u8))
    }

    /// Returns `count` evenly spaced colors, from one end to the other.
    pub fn swatches(&self, count: usize) -> Vec<Rgb> {
        self.resampled(count).stops.iter().map(|stop| stop.color.0).collect()
    }

    /// Returns an approximation of the palette with `count` evenly spaced stops.
    pub fn resampled(&self, count: usize) -> Self {
        let position = |index: usize| if count == 1 { 0.5 } else { index as f64 / (count - 1) as f64 };
        Self::even(&(0..count).map(|index| self.rgba_at(position(index))).collect::<Vec<_>>())
    }

    /// Returns whether the stops are evenly spaced, so that their colors alone describe the palette.
    pub fn is_even(&self) -> bool {
        let colors: Vec<Rgba> = self.stops.iter().map(|stop| stop.color).collect();
        self.stops == Self::even(&colors).stops
    }
}
