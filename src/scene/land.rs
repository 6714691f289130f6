//! A scene's heights as land.

use super::{Mode, Named, Scene};
use crate::{
    error::{Error, Result},
    land::{MAX_NODES, Nodes},
    source::Sea,
};

impl Scene {
    /// Whether it is eroded, or anything names what is derived from its heights.
    pub(crate) fn uses_land(&self) -> bool {
        let layers = self.layers.iter().flat_map(|layer| [layer.mask.as_str(), layer.push.as_str()]);
        let mut names = layers.chain(self.flow.layer_names().map(|(_, name)| name)).filter(|name| !name.is_empty());
        self.erosion.amount > 0.0 || names.any(|name| matches!(self.look_up(name), Some(Named::Derived(_))))
    }

    /// A land too tall for its grid gets fewer nodes across, but [`Self::check`] refuses to erode one.
    pub(crate) fn land_nodes(&self) -> Nodes {
        let extent = self.canvas_extent();
        let tallness = extent.y / extent.x;
        let wraps = if self.mode == Mode::Planet { [true, false] } else { [self.noise.tile; 2] };
        let across = (self.erosion.grid - 1).min(((MAX_NODES - 1) as f64 / tallness) as usize).max(2);
        let Nodes { cells: [across, down], .. } = Nodes::new(across, tallness, wraps);
        Nodes { cells: [across, down.min(MAX_NODES - 1)], wraps, tallness }
    }

    pub(super) fn check_land(&self) -> Result<()> {
        let most = self.land_nodes().cells[0] + 1;
        if self.erosion.amount > 0.0 && most < self.erosion.grid {
            return Err(Error::invalid(format!(
                "erosion.grid can be at most {most} for a canvas this tall: it takes {MAX_NODES} nodes down"
            )));
        }
        Ok(())
    }

    pub(crate) fn sea(&self) -> Option<Sea> {
        let [low, high] = self.color.range;
        match self.mode {
            Mode::Planet => Some(self.planet.sea()),
            Mode::Terrain => self.terrain.water.then_some(Sea::AtHeight(self.terrain.sea_level)),
            Mode::Texture | Mode::Flow => {
                (self.color.water > 0.0).then_some(Sea::AtHeight(low + self.color.water * (high - low)))
            }
        }
    }

    /// The meters from the low end of `export.range` up to a value.
    pub(crate) fn meters_at(&self, value: f64) -> f64 {
        (value - self.export.range[0]) * self.terrain.height / 2.0
    }
}
