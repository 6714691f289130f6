//! The ground of a terrain: its land, the water over it, and what lies beyond its edges.

use glam::DVec2;

use super::TerrainSettings;

/// The outline of a terrain and the level of its water. Positions and heights are in widths of the land.
///
/// The renderer and the pointer both place the camera over this ground, so that they agree on what is where.
#[derive(Debug, Clone, Copy)]
pub struct Ground {
    /// The size of the land along x and y.
    pub extent: DVec2,
    /// Whether the land repeats without end.
    pub tiles: bool,
    /// The height of the water, if there is any.
    pub sea: Option<f64>,
}

impl Ground {
    pub fn new(settings: &TerrainSettings, extent: DVec2, tiles: bool) -> Self {
        Self { extent, tiles, sea: settings.water.then(|| settings.sea_level * settings.steepness()) }
    }

    /// Returns whether there is land at a position.
    pub fn contains(&self, position: DVec2) -> bool {
        self.tiles || position.cmpge(DVec2::ZERO).all() && position.cmple(self.extent).all()
    }

    /// Returns the height of the land at a position, or of the water above it. Where there is neither, it returns
    /// `f64::MIN`. `land_height` is called only if there is land.
    pub fn height(&self, position: DVec2, land_height: impl FnOnce() -> f64) -> f64 {
        let land = if self.contains(position) { land_height() } else { f64::MIN };
        land.max(self.sea.unwrap_or(f64::MIN))
    }
}
