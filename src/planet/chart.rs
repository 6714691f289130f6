//! A projection, turned and fitted to a picture.

use glam::{DVec2, dvec2};

use super::{Place, PlanetSettings, Projection};
use crate::geometry::Viewport;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chart {
    pub projection: Projection,
    /// The place in the middle of the picture.
    pub facing: Place,
    /// The part of the projection's plane that the picture shows. Its y extent is negative,
    /// because north is up.
    pub window: Viewport,
}

impl Chart {
    /// `tallness` is the picture's height over its width, and `spin` is in turns to the east.
    pub fn new(settings: &PlanetSettings, tallness: f64, spin: f64) -> Self {
        // The largest shape that is `wideness` times as wide as it is tall fits from -1 to 1.
        let fit = |wideness: f64| [(1.0 / (tallness * wideness)).max(1.0), (tallness * wideness).max(1.0)];
        let [width, height] = match settings.projection {
            Projection::Equirectangular | Projection::CubeFace => [1.0; 2],
            Projection::Globe => fit(1.0).map(|side| side / settings.zoom),
            _ => fit(2.0),
        };
        Self {
            projection: settings.projection,
            facing: Place::new(settings.facing[0], settings.facing[1]).turned(-360.0 * spin),
            window: Viewport { center: DVec2::ZERO, extent: dvec2(2.0 * width, -2.0 * height) },
        }
    }

    /// `None` on the far side of the globe.
    pub fn uv_from_place(&self, place: Place) -> Option<DVec2> {
        Some(self.window.uv_from_plane(self.projection.project(place, self.facing)?))
    }

    pub fn place_from_uv(&self, uv: DVec2) -> Option<Place> {
        self.projection.unproject(self.window.plane_from_uv(uv), self.facing)
    }
}
