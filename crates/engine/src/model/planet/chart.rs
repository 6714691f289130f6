//! A projection, turned and fitted to a picture.

use glam::{DVec2, dvec2};

use super::{Place, PlanetSettings, Projection};
use crate::base::geometry::Viewport;

/// The mapping between places on the sphere and positions in a picture.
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
    /// Fits a projection to a picture with the given proportions. `spin` is in turns to the east.
    pub fn new(settings: &PlanetSettings, height_over_width: f64, spin: f64) -> Self {
        // Gives the half extents of the smallest window that holds a map `aspect` times as wide as it is tall.
        let fit = |aspect: f64| [(1.0 / (height_over_width * aspect)).max(1.0), (height_over_width * aspect).max(1.0)];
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

    /// Returns where a place appears in the picture, or `None` if it is behind the globe or off the cube's face.
    pub fn uv_from_position(&self, place: Place) -> Option<DVec2> {
        Some(self.window.uv_from_plane(self.projection.project(place, self.facing)?))
    }

    /// Returns the place that a point of the picture shows, or `None` outside the planet's outline.
    pub fn place_from_uv(&self, uv: DVec2) -> Option<Place> {
        self.projection.unproject(self.window.plane_from_uv(uv), self.facing)
    }
}
