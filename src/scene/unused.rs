//! Settings that other settings override. An export warns of them, and the window shows what is used.

use super::{Map, Mode, Sampling, Scene};
use crate::{
    flow::{InkBy, Schedule},
    noise::{Basis, Hash},
    param::Value,
    planet::Sky,
};

impl Scene {
    /// Perlin's own table is never shuffled, but much else is random.
    pub(crate) fn uses_seed(&self) -> bool {
        let is_used_by_mode = match self.mode {
            Mode::Texture | Mode::Terrain => false,
            Mode::Flow => {
                let flow = &self.flow;
                let has_random_shapes = flow.variety > 0.0 || flow.shortest < 1.0 || flow.blocks > 0;
                !self.is_lines()
                    || flow.ink_by == InkBy::Particle
                    || has_random_shapes
                    || !flow.density.is_empty() && !flow.follows_field()
            }
            Mode::Planet => self.planet.sky == Sky::Stars,
        };
        is_used_by_mode
            || self.noises().any(|noise| noise.basis != Basis::PerlinClassic || noise.stagger || noise.warp > 0.0)
    }

    pub(crate) const OVERRIDABLE: [&str; 2] = ["flow.spacing", "flow.lifetime"];

    /// The value that is used in place of a key's own, and why.
    pub(crate) fn overridden(&self, key: &str) -> Option<(f64, &'static str)> {
        let flow = &self.flow;
        let (used, why) = match key {
            "flow.spacing" if self.is_lines() && flow.has_spacing() => match flow.used_spacing() {
                used if used > flow.width => (used, "lines keep 2.5 widths apart"),
                used => (used, "lines keep one width apart"),
            },
            "flow.lifetime" if self.is_stream() && self.view.period > 0 && flow.lifetime > 0 => {
                (Schedule::fitted(flow.lifetime, self.view.period).into(), "a loop holds a whole number of lives")
            }
            _ => return None,
        };
        (self.param(key).1 != Value::Number(used)).then_some((used, why))
    }

    /// Each starts with its key.
    pub(crate) fn unused_settings(&self) -> Vec<String> {
        let has_ink = self.mode == Mode::Flow && self.export.map() == Map::Color;
        let transparent = match self.mode {
            _ if self.export.map() != Map::Color => "export.transparent is ignored: heights and normals are opaque",
            Mode::Planet => "export.transparent is ignored on a planet; planet.sky = \"clear\" leaves out its sky",
            Mode::Terrain => "export.transparent is ignored on a terrain",
            _ => "export.transparent is ignored on a texture; give the colors of color.palette an alpha, as #rrggbbaa",
        };
        let ignored = [
            (
                self.mode == Mode::Terrain
                    && self.terrain.square
                    && self.export.map() != Map::Color
                    && self.uncut().0.canvas.size().tallness() != 1.0,
                "terrain.square is stretched to fill this map; give the canvas equal sides",
            ),
            (self.export.flat_sea && self.sea().is_none(), "export.flat_sea is ignored: this scene has no sea"),
            (
                self.noises().any(|noise| noise.hash == Hash::Integer && !noise.is_endless()),
                "noise.hash is ignored by a basis with a table of its own; perlin, value, simplex and worley take it",
            ),
            (self.export.transparent && !has_ink, transparent),
            (
                self.export.sampling == Sampling::Vertices && has_ink,
                "export.sampling is ignored: ink is always laid on pixels",
            ),
            (
                self.noise.seed != 0 && !self.uses_seed(),
                "noise.seed is ignored by the basis \"perlin-classic\"; \"perlin\" is the same noise with a seed",
            ),
        ];
        let overridden = Self::OVERRIDABLE.into_iter().filter(|_| has_ink).filter_map(|key| {
            let (used, why) = self.overridden(key)?;
            Some(format!("{key} is taken as {}: {why}", used as f32))
        });
        ignored.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).chain(overridden).collect()
    }
}
