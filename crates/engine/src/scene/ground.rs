//! Treats a scene's heights as land, with a grid of nodes, a sea and a scale in meters.

use super::{Mode, Named, Scene, keys};
use crate::{
    base::error::{Error, Result, excerpt},
    model::{
        land::{MAX_NODES, Nodes, TerrainSettings},
        source::Sea,
        stack::LayerId,
    },
};

impl Scene {
    /// Returns whether the scene is eroded, or names a map that is derived from its heights.
    pub fn uses_land(&self) -> bool {
        let layers = self.layers.iter().flat_map(|layer| [layer.mask.as_str(), layer.push.as_str()]);
        let mut names = layers.chain(self.flow.layer_names().map(|(_, name)| name)).filter(|name| !name.is_empty());
        self.erosion.amount > 0.0 || names.any(|name| matches!(self.look_up(name), Some(Named::Derived(_))))
    }

    /// Returns the lowest layer that is laid on the eroded land. If there is none, it is the first id above the top.
    pub fn first_after_erosion(&self) -> LayerId {
        match self.look_up(&self.erosion.before) {
            Some(Named::Layer(layer_id)) if layer_id != LayerId::NOISE => layer_id,
            _ => LayerId::of_item(self.layers.len()),
        }
    }

    /// Returns the layer that says where erosion acts, if there is one that it can use.
    pub fn erosion_mask(&self) -> Option<LayerId> {
        let Named::Layer(layer_id) = self.look_up(&self.erosion.mask)? else { return None };
        (layer_id < self.first_after_erosion()).then_some(layer_id)
    }

    /// Returns the names that `erosion.mask` or `erosion.before` can take, starting with the top layer.
    pub fn names_for_erosion(&self, key: &str) -> Vec<String> {
        let is_valid = |name: &String| {
            let mut changed = self.clone();
            changed.set_value(key, name.clone()).is_ok() && changed.check_layers().is_ok()
        };
        let named = self.layers.iter().rev().map(|layer| layer.name.clone()).filter(|name| !name.is_empty());
        named.chain(["noise".into()]).filter(is_valid).collect()
    }

    /// Checks the names that the erosion uses.
    pub(super) fn check_erosion(&self) -> Result<()> {
        let [mask, before] = [&self.erosion.mask, &self.erosion.before];
        let (key, name, why) = if !before.is_empty() && self.layer(self.first_after_erosion()).is_none() {
            (keys::erosion::BEFORE, before, "names no layer above the scene's own noise")
        } else if mask.is_empty() || self.erosion_mask().is_some() {
            return Ok(());
        } else if matches!(self.look_up(mask), Some(Named::Layer(_))) {
            (keys::erosion::MASK, mask, "has to lie beneath the layers that come after the erosion")
        } else {
            (keys::erosion::MASK, mask, "names no layer")
        };
        let name = excerpt(name);
        Err(Error::invalid(format!("{key} \"{name}\" {why}"))
            .in_plain_words(format!("\"{}\" is set to {name}, which {why}.", self.param(key).0.label)))
    }

    /// Returns the terrain's settings, with the camera that its picture really has.
    pub fn terrain_as_seen(&self) -> TerrainSettings {
        let extent = self.canvas_extent();
        self.terrain.as_seen(extent.y / extent.x, self.canvas.height_over_width())
    }

    /// Returns the grid that the land is baked on. A land that is too tall for `erosion.grid` gets fewer nodes across.
    pub fn land_nodes(&self) -> Nodes {
        let extent = self.canvas_extent();
        let height_over_width = extent.y / extent.x;
        let wraps = if self.mode == Mode::Planet { [true, false] } else { [self.noise.tile; 2] };
        let across = (self.erosion.grid - 1).min(((MAX_NODES - 1) as f64 / height_over_width) as usize).max(2);
        let Nodes { cells: [across, down], .. } = Nodes::new(across, height_over_width, wraps);
        Nodes { cells: [across, down.min(MAX_NODES - 1)], wraps, height_over_width }
    }

    /// Returns the sea of the scene's mode, or `None` if it has no water.
    pub fn sea(&self) -> Option<Sea> {
        let [low, high] = self.color.range;
        match self.mode {
            Mode::Planet => Some(self.planet.sea()),
            Mode::Terrain => self.terrain.water.then_some(Sea::AtHeight(self.terrain.sea_level)),
            Mode::Texture | Mode::Flow => {
                (self.color.water > 0.0).then_some(Sea::AtHeight(low + self.color.water * (high - low)))
            }
        }
    }

    /// Returns the height of a value in meters, above the low end of `export.range`.
    pub fn meters_at(&self, value: f64) -> f64 {
        (value - self.export.range[0]) * self.terrain.height / 2.0
    }
}
