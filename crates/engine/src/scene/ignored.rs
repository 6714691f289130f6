//! Finds the settings that other settings override. An export warns of them, and the window shows what is used.

use super::{Map, Mode, Named, Sampling, Scene, keys};
use crate::{
    model::{
        flow::{InkBy, Schedule},
        land::{MAX_NODES, Routing},
        noise::Seeding,
        planet::Sky,
        stack::{Derived, Kind},
    },
    values::param::{Key, Value},
};

impl Scene {
    /// Returns whether the seed changes the picture. Perlin's classic table is never shuffled, but particles, stars,
    /// staggering and warping all use the seed.
    pub fn uses_seed(&self) -> bool {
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
            || self.layers.iter().any(|layer| layer.kind == Kind::Gullies)
            || self
                .noises()
                .any(|noise| noise.basis.traits().seeding != Seeding::None || noise.stagger || noise.warp > 0.0)
    }

    /// The keys for which [`Self::overridden`] can return a value.
    pub const OVERRIDABLE: [&Key; 2] = [keys::flow::SPACING, keys::flow::LIFETIME];

    /// Returns the value that is used in place of a key's own, and the reason. Returns `None` if its own is used.
    pub fn overridden(&self, key: &str) -> Option<(f64, &'static str)> {
        let flow = &self.flow;
        let (used, why) = if key == keys::flow::SPACING && self.is_lines() && flow.has_spacing() {
            let used = flow.used_spacing();
            (used, if used > flow.width { "lines keep 2.5 widths apart" } else { "lines keep one width apart" })
        } else if key == keys::flow::LIFETIME && self.is_stream() && self.view.period > 0 && flow.lifetime > 0 {
            (Schedule::fitted(flow.lifetime, self.view.period).into(), "a loop holds a whole number of lives")
        } else {
            return None;
        };
        (self.param(key).1 != Value::Number(used)).then_some((used, why))
    }

    /// Returns a warning for each setting that is ignored or overridden. Each warning starts with its key.
    pub fn unused_settings(&self) -> Vec<String> {
        let has_ink = self.has_ink(self.map());
        let transparent = match self.mode {
            _ if self.map() != Map::Color => "export.transparent is ignored: heights and normals are opaque",
            Mode::Planet => "export.transparent is ignored on a planet; planet.sky = \"clear\" leaves out its sky",
            Mode::Terrain => "export.transparent is ignored on a terrain",
            _ => "export.transparent is ignored on a texture; give the colors of color.palette an alpha, as #rrggbbaa",
        };
        let has_lakes =
            self.erosion.lakes > 0.0 && self.erosion.amount > 0.0 && self.erosion.routing == Routing::Winding;
        let maps_lakes = self.mapped_layer().and_then(|name| self.look_up(name)) == Some(Named::Derived(Derived::Lake));
        let ignored = [
            (
                self.mode == Mode::Terrain
                    && self.terrain.square
                    && self.map() != Map::Color
                    && self.uncut().canvas.height_over_width() != 1.0,
                "terrain.square is stretched to fill this map; give the canvas equal sides",
            ),
            (self.export.flat_sea && self.sea().is_none(), "export.flat_sea is ignored: this scene has no sea"),
            (
                self.noises().any(|noise| noise.hash != noise.hashing()),
                "noise.hash is ignored by a basis with a table of its own; perlin, value, simplex and worley take it",
            ),
            (
                self.erosion.lakes > 0.0 && !has_lakes,
                "erosion.lakes is ignored: lakes need an erosion.amount above 0, and erosion.routing = \"winding\"",
            ),
            (
                maps_lakes && !has_lakes,
                "export.map \"lake\" is empty: this land has no lakes, which erosion.lakes makes",
            ),
            (self.export.transparent && !has_ink, transparent),
            (
                self.export.sampling == Sampling::Vertices && !self.samples_vertices(self.map()),
                "export.sampling is ignored: ink is always laid on pixels",
            ),
            (
                self.noise.seed != 0 && !self.uses_seed(),
                "noise.seed is ignored by the basis \"perlin-classic\"; \"perlin\" is the same noise with a seed",
            ),
        ];
        let mut warnings: Vec<String> =
            ignored.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect();
        let nodes_across = self.land_nodes().cells[0] + 1;
        if self.erosion.amount > 0.0 && nodes_across < self.erosion.grid {
            warnings.push(format!(
                "erosion.grid is taken as {nodes_across}: a land this tall would have over {MAX_NODES} nodes down"
            ));
        }
        if has_ink {
            for key in Self::OVERRIDABLE {
                if let Some((used, why)) = self.overridden(key) {
                    warnings.push(format!("{key} is taken as {}: {why}", used as f32));
                }
            }
        }
        warnings
    }
}
