//! Between a terrain's picture and its map.

use glam::DVec2;

use super::Surface;
use crate::{
    land::Camera,
    scene::{Mode, Scene},
    source::Source,
};

pub struct Perspective<'a> {
    camera: Camera,
    ground: Ground<'a>,
}

#[derive(Clone, Copy)]
struct Ground<'a> {
    /// With none, it is level with the sea.
    source: Option<&'a dyn Source>,
    surface: Surface,
    extent: DVec2,
    steepness: f64,
    sea_level: f64,
    has_water: bool,
    tiles: bool,
}

impl Ground<'_> {
    fn holds(&self, uv: DVec2) -> bool {
        self.tiles || uv.cmpge(DVec2::ZERO).all() && uv.cmple(DVec2::ONE).all()
    }

    fn height(&self, place: DVec2) -> f64 {
        let Some(source) = self.source else { return self.sea_level * self.steepness };
        let uv = place / self.extent;
        let uv = if self.tiles { uv.rem_euclid(DVec2::ONE) } else { uv };
        let land = self.surface.point_at(uv).filter(|_| self.holds(uv)).map_or(f64::MIN, |point| source.sample(point));
        self.steepness * if self.has_water { land.max(self.sea_level) } else { land }
    }
}

impl<'a> Perspective<'a> {
    /// `None` for any other mode. `source` gives the scene's heights, as they are at the playhead.
    pub fn of(scene: &Scene, source: Option<&'a dyn Source>) -> Option<Self> {
        let terrain = Some(&scene.terrain).filter(|_| scene.mode == Mode::Terrain)?;
        let extent = scene.canvas_extent() / scene.canvas_extent().x;
        let ground = Ground {
            source,
            surface: Surface::Plane { viewport: scene.viewport(), z: scene.timeline().at(scene.playhead()).z },
            extent,
            steepness: terrain.steepness(),
            sea_level: terrain.sea_level,
            has_water: terrain.water,
            tiles: scene.noise.tile,
        };
        Some(Self {
            camera: Camera::new(terrain, extent.y, scene.canvas.size().tallness(), |place| ground.height(place)),
            ground,
        })
    }

    /// `None` for the sky. It may lie beyond the map.
    pub fn map_from_picture(&self, uv: DVec2) -> Option<DVec2> {
        Some(self.camera.hit(uv, |place| self.ground.height(place))?.truncate() / self.ground.extent)
    }

    pub fn is_on_land(&self, uv: DVec2) -> bool {
        self.ground.holds(uv)
    }

    pub fn picture_from_map(&self, uv: DVec2) -> Option<DVec2> {
        let place = uv * self.ground.extent;
        self.camera.uv_from_place(place.extend(self.ground.height(place)))
    }
}
