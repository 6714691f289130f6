//! The plan of a land that is baked on a grid, and the maps that come from it.

use std::sync::Arc;

use super::{Canvas, Content, SourcePlan};
use crate::{
    model::{
        land::{COARSEST, Erosion, Nodes, Routing},
        source::Sea,
    },
    values::param::choice,
};

choice! {
    /// A map that is computed on a grid, from the heights.
    Derived {
        /// The amount by which erosion changes the heights.
        Erosion = "erosion", "Erosion";
        Slope = "slope", "Slope";
        Occlusion = "occlusion", "Occlusion";
        Drainage = "drainage", "Drainage";
        /// The depth of the water in hollows.
        Lake = "lake", "Lake";
        /// The thickness that erosion has taken away.
        Wear = "wear", "Wear";
        /// The thickness that erosion has laid down.
        Sediment = "sediment", "Sediment";
    }
}

impl Derived {
    /// The maps that can be read by name.
    pub const NAMED: &[Self] = Self::ALL.split_at(1).1;

    /// Returns whether the map shows what erosion left behind. Layers that lie on the erosion don't change it.
    pub fn is_left_by_erosion(self) -> bool {
        matches!(self, Self::Lake | Self::Sediment | Self::Wear)
    }

    /// Returns the thickness at which the map is 0, if it is a map of a thickness. It is -1 where there is none, and
    /// nears 1 where there is much.
    pub fn usual_thickness(self) -> Option<f32> {
        match self {
            Self::Lake | Self::Sediment => Some(0.004),
            Self::Wear => Some(0.04),
            Self::Erosion | Self::Slope | Self::Occlusion | Self::Drainage => None,
        }
    }
}

/// Everything that a land is baked from: the heights over the canvas at one moment, and their erosion.
#[derive(Debug, Clone, PartialEq)]
pub struct LandPlan {
    /// The heights. Where layers are laid on eroded land, these include another land.
    pub heights: SourcePlan,
    /// The values that say where erosion acts, or `None` if it acts everywhere.
    pub mask: Option<SourcePlan>,
    pub canvas: Canvas,
    pub z: f64,
    pub seconds: f64,
    pub nodes: Nodes,
    pub erosion: Option<Erosion>,
    pub routing: Routing,
    /// The height of a value of 1, in widths of the land.
    pub steepness: f64,
    pub sea: Option<Sea>,
}

impl LandPlan {
    pub fn has_lakes(&self) -> bool {
        self.erosion.is_some_and(|erosion| erosion.lakes > 0.0)
    }

    /// Returns whether the grid is treated as a sphere. With the steepest routing, a planet's map counts as flat.
    pub(super) fn is_sphere(&self) -> bool {
        self.routing == Routing::Winding && matches!(self.canvas, Canvas::Sphere { .. })
    }
}

impl SourcePlan {
    /// Returns each derived map that the plan uses, with the land that it comes from.
    pub fn baked(&self) -> impl Iterator<Item = (&Arc<LandPlan>, Derived)> {
        self.in_use().filter_map(|(_, layer)| {
            if let Content::Baked(land, derived) = &layer.content { Some((land, *derived)) } else { None }
        })
    }

    /// Adds to `lands` those that the plan needs and the list lacks. Each comes after those that it needs itself.
    pub fn list_lands(&self, lands: &mut Vec<Arc<LandPlan>>) {
        for (land, _) in self.baked() {
            if !lands.contains(land) {
                land.heights.list_lands(lands);
                lands.push(land.clone());
            }
        }
    }

    /// Changes the plan's lands to the coarsest grid. Returns whether that changed anything.
    pub fn coarsen_land(&mut self) -> bool {
        let mut has_changed = false;
        for layer in self.layers.iter_mut().flatten() {
            if let Content::Baked(land, _) = &mut layer.content
                && land.nodes.cells[0] > COARSEST
            {
                let land = Arc::make_mut(land);
                land.nodes = Nodes::new(COARSEST, land.nodes.height_over_width, land.nodes.wraps);
                land.heights.coarsen_land();
                has_changed = true;
            }
        }
        has_changed
    }
}
