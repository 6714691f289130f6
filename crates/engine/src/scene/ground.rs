//! Treats a scene's heights as land, with a grid of nodes, a sea and a scale in meters.

use super::{Mode, Named, Scene};
use crate::model::{
    land::{MAX_NODES, Nodes},
    source::Sea,
};

impl Scene {
    /// Returns whether the scene is eroded, or names a map that is derived from its heights.
    pub fn uses_land(&self) -> bool {
        let layers = self.layers.iter().flat_map(|layer| [layer.mask.as_str(), layer.push.as_str()]);
        let mut names = layers.chain(self.flow.layer_names().map(|(_, name)| name)).filter(|name| !name.is_empty());
        self.erosion.amount > 0.0 || names.any(|name| matches!(self.look_up(name), Some(Named::Derived(_))))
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
