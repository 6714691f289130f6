//! Resolves the name of the map that a scene exports.

use super::{Map, Scene};
use crate::{
    base::{error::Result, words::same_name},
    model::stack::{Layer, LayerId},
};

/// The names of the splat maps. Each has four weights, and the very first is the bare ground's.
pub const SPLAT_NAMES: [&str; 3] = ["splat", "splat2", "splat3"];
/// The name of [`Variant::Ground`].
pub const GROUND_NAME: &str = "ground";
/// The end of the name of a [`Variant::Paint`], which starts with the layer's name.
const PAINT_SUFFIX: &str = "-paint";

/// A special form of a kind of map. Its name is not reserved, so a layer of that name wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// The splat map with this index in [`SPLAT_NAMES`], which is not the first.
    LaterSplat(usize),
    /// The albedo without the paint that lies above the light, such as clouds.
    Ground,
    /// The color and alpha of one layer that paints.
    Paint(LayerId),
}

impl Scene {
    /// Returns the kind of map that is written. A layer's values are written as heights are.
    pub fn map(&self) -> Map {
        self.export.builtin_map().unwrap_or_else(|| match self.map_variant() {
            Some(Variant::LaterSplat(_)) => Map::Splat,
            Some(Variant::Ground | Variant::Paint(_)) => Map::Albedo,
            None => Map::Height,
        })
    }

    /// Returns the variant that `export.map` names, if it names one.
    pub fn map_variant(&self) -> Option<Variant> {
        if self.export.builtin_map().is_some() { None } else { self.variant_named(&self.export.map_name) }
    }

    fn variant_named(&self, name: &str) -> Option<Variant> {
        if self.look_up(name).is_some() {
            return None;
        }
        if same_name(name, GROUND_NAME) {
            return Some(Variant::Ground);
        }
        let splat = (1..SPLAT_NAMES.len()).find(|&index| same_name(name, SPLAT_NAMES[index]));
        let paint = || self.painting_layers().find(|&(id, _)| same_name(name, &self.paint_map_name(id)));
        splat.map(Variant::LaterSplat).or_else(|| Some(Variant::Paint(paint()?.0)))
    }

    /// Returns the name of the layer whose values are exported, if the export is of a layer.
    pub fn mapped_layer(&self) -> Option<&str> {
        (self.export.builtin_map().is_none() && self.map_variant().is_none()).then_some(&self.export.map_name)
    }

    /// Returns the layers that paint, from the bottom up.
    pub fn painting_layers(&self) -> impl Iterator<Item = (LayerId, &Layer)> {
        LayerId::items().zip(&self.layers).filter(|(_, layer)| layer.is_blended() && layer.blend.paints())
    }

    /// Returns the name of the map that holds a layer's paint alone.
    pub fn paint_map_name(&self, layer_id: LayerId) -> String {
        format!("{}{PAINT_SUFFIX}", self.name_of(layer_id))
    }

    /// Returns whether a splat map is among the exported maps.
    pub fn exports_splats(&self) -> bool {
        let is_splat = |name: &String| {
            same_name(name, Map::Splat.name()) || matches!(self.variant_named(name), Some(Variant::LaterSplat(_)))
        };
        if self.export.maps.is_empty() { self.map() == Map::Splat } else { self.export.maps.iter().any(is_splat) }
    }

    /// Returns the number of splat maps whose weights together sum to 255.
    pub fn splat_count(&self) -> usize {
        let names = self.export.maps.iter().chain([&self.export.map_name]);
        let counts = names.filter_map(|name| match self.variant_named(name)? {
            Variant::LaterSplat(index) => Some(index + 1),
            _ => None,
        });
        counts.fold(self.export.splats, usize::max)
    }

    /// Returns the number of splat maps that would give each layer that paints a channel of its own.
    pub fn splats_needed(&self) -> usize {
        (1 + self.painting_layers().count()).div_ceil(4)
    }

    /// Checks that `export.map` names a kind of map or a layer.
    pub(super) fn check_map(&self) -> Result<()> {
        if let Some(name) = self.mapped_layer() {
            self.output(name).map_err(|error| {
                error.at("export.map must be color, height, normal, albedo, ground, splat, splat2, splat3, orm, flow, \
                          a layer's name, or NAME-paint for a layer that paints")
            })?;
        }
        Ok(())
    }
}
