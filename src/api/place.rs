//! Places on a planet's sphere.

use noisefield_engine::model::planet;

/// A place on a sphere.
///
/// ```
/// use noisefield::Place;
///
/// let (equator, pole) = (Place::new(0.0, 0.0), Place::new(0.0, 90.0));
/// assert!((equator.arc(pole, 2.0) - std::f64::consts::PI).abs() < 1e-12);
/// assert!((equator.chord(3.0, pole, 4.0) - 5.0).abs() < 1e-12);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The longitude, in degrees east.
    pub lon: f64,
    /// The latitude, in degrees north.
    pub lat: f64,
}

impl Place {
    /// Returns the place at a longitude and a latitude, in degrees.
    #[must_use]
    pub const fn new(lon: f64, lat: f64) -> Self {
        Self { lon, lat }
    }

    /// Returns the length of the great circle's shorter arc to `other`.
    #[must_use]
    pub fn arc(self, other: Self, radius: f64) -> f64 {
        self.inner().arc(other.inner(), radius)
    }

    /// Returns the straight distance from this place at `radius` to `other` at `other_radius`.
    #[must_use]
    pub fn chord(self, radius: f64, other: Self, other_radius: f64) -> f64 {
        self.inner().chord(radius, other.inner(), other_radius)
    }

    pub(super) fn inner(self) -> planet::Place {
        planet::Place::new(self.lon, self.lat)
    }
}
