//! Converts between positions in a terrain's picture and positions on its map.

use glam::DVec2;

use super::Surface;
use crate::{
    model::{
        land::{Camera, Ground},
        source::Source,
    },
    scene::{Mode, Scene},
};

/// A terrain's camera, with the ground that it looks at.
pub struct Perspective<'a> {
    camera: Camera,
    terrain: SampledTerrain<'a>,
}

/// A terrain whose heights are sampled directly from its source.
struct SampledTerrain<'a> {
    ground: Ground,
    /// The source of the heights. Without one, the ground is level with the sea.
    source: Option<&'a dyn Source>,
    surface: Surface,
    steepness: f64,
    sea_level: f64,
}

impl SampledTerrain<'_> {
    /// Returns the height of the ground. Both it and `position` are in widths of the land.
    fn height(&self, position: DVec2) -> f64 {
        let Some(source) = self.source else { return self.sea_level * self.steepness };
        self.ground.height(position, || {
            let uv = position / self.ground.extent;
            let uv = if self.ground.tiles { uv.rem_euclid(DVec2::ONE) } else { uv };
            self.surface.point_at(uv).map_or(f64::MIN, |point| self.steepness * source.sample(point))
        })
    }
}

impl<'a> Perspective<'a> {
    /// Returns the scene's perspective, or `None` if it is no terrain. `source` gives its heights at the playhead.
    pub fn of(scene: &Scene, source: Option<&'a dyn Source>) -> Option<Self> {
        if scene.mode != Mode::Terrain {
            return None;
        }
        let settings = &scene.terrain_as_seen();
        let extent = scene.canvas_extent() / scene.canvas_extent().x;
        let terrain = SampledTerrain {
            ground: Ground::new(settings, extent, scene.noise.tile),
            source,
            surface: Surface::Plane { viewport: scene.viewport(), z: scene.timeline().at(scene.playhead()).z },
            steepness: settings.steepness(),
            sea_level: settings.sea_level,
        };
        let picture_height_over_width = scene.canvas.height_over_width();
        let camera = Camera::new(settings, extent.y, picture_height_over_width, |position| terrain.height(position));
        Some(Self { camera, terrain })
    }

    /// Returns the uv on the map that shows at a uv of the picture, or `None` for the sky. It may lie beyond the map.
    pub fn map_from_picture(&self, uv: DVec2) -> Option<DVec2> {
        Some(self.camera.hit(uv, |position| self.terrain.height(position))?.truncate() / self.terrain.ground.extent)
    }

    /// Returns whether a uv lies within the map. A land that repeats is everywhere.
    pub fn is_on_land(&self, uv: DVec2) -> bool {
        self.terrain.ground.contains(uv * self.terrain.ground.extent)
    }

    /// Returns the uv of the picture at which a uv of the map shows, or `None` if it lies behind the camera.
    pub fn picture_from_map(&self, uv: DVec2) -> Option<DVec2> {
        let position = uv * self.terrain.ground.extent;
        self.camera.uv_from_position(position.extend(self.terrain.height(position)))
    }
}
