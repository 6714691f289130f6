//! A gradient of colors.

use super::Rgb;
use crate::words::same_name;

pub const MAX_STOPS: usize = 256;
const BUILTINS: &str = include_str!("../../assets/palettes.txt");
const REVERSED: &str = "-reversed";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stop {
    /// From 0 to 1.
    pub position: f64,
    pub color: Rgb,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Palette {
    /// Kept for as long as the stops are a built-in's, so that scene files stay short.
    name: Option<String>,
    /// At least one, in order of position.
    stops: Vec<Stop>,
}

fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILTINS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

impl Palette {
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        builtins().map(|(name, _)| name)
    }

    /// For names that are written in our own code.
    pub fn builtin(name: &str) -> Self {
        Self::named(name).expect("the name is in assets/palettes.txt")
    }

    /// A built-in, or one reversed.
    pub fn named(typed: &str) -> Option<Self> {
        builtins().find_map(|(name, colors)| {
            let palette = || Self {
                name: Some(name.into()),
                ..Self::even(&colors.split(' ').filter_map(Rgb::from_hex).collect::<Vec<_>>())
            };
            let is_reversed = || same_name(typed, &format!("{name}{REVERSED}"));
            same_name(typed, name).then(palette).or_else(|| is_reversed().then(|| palette().reversed()))
        })
    }

    /// Spreads one or more colors evenly.
    pub fn even(colors: &[Rgb]) -> Self {
        let last = (colors.len() - 1).max(1) as f64;
        Self::from_stops(
            colors.iter().enumerate().map(|(index, &color)| Stop { position: index as f64 / last, color }).collect(),
        )
    }

    /// Takes one or more stops, in any order.
    pub fn from_stops(mut stops: Vec<Stop>) -> Self {
        stops.sort_by(|a, b| a.position.total_cmp(&b.position));
        Self { name: None, stops }
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn stops(&self) -> &[Stop] {
        &self.stops
    }

    pub fn reversed(&self) -> Self {
        let Some(name) = &self.name else {
            let mirrored = self.stops.iter().rev().map(|stop| Stop { position: 1.0 - stop.position, ..*stop });
            return Self::from_stops(mirrored.collect());
        };
        let name = name.strip_suffix(REVERSED).map_or_else(|| format!("{name}{REVERSED}"), str::to_owned);
        Self { name: Some(name), ..Self::even(&self.stops.iter().rev().map(|stop| stop.color).collect::<Vec<_>>()) }
    }

    /// The color at a position from 0 to 1, in levels from 0 to 255, blended in sRGB.
    pub fn levels_at(&self, position: f64) -> [f64; 3] {
        let next = self.stops.partition_point(|stop| stop.position <= position);
        let before = self.stops[next.saturating_sub(1)];
        let after = self.stops[next.min(self.stops.len() - 1)];
        let gap = after.position - before.position;
        let fraction = if gap > 0.0 { (position - before.position) / gap } else { 0.0 };
        [0, 1, 2].map(|channel| {
            let from = f64::from(before.color.0[channel]);
            let to = f64::from(after.color.0[channel]);
            from + (to - from) * fraction
        })
    }

    pub fn color_at(&self, position: f64) -> Rgb {
        Rgb(self.levels_at(position).map(|level| (level + 0.5) as u8))
    }

    /// `count` colors from one end to the other.
    pub fn swatches(&self, count: usize) -> Vec<Rgb> {
        (0..count)
            .map(|index| self.color_at(if count == 1 { 0.5 } else { index as f64 / (count - 1) as f64 }))
            .collect()
    }

    /// Whether its stops are evenly spaced, so that their colors alone describe it.
    pub fn is_even(&self) -> bool {
        let colors: Vec<Rgb> = self.stops.iter().map(|stop| stop.color).collect();
        self.stops == Self::even(&colors).stops
    }
}
