//! Places on a sphere, and the distances between them.

use glam::{DVec3, dvec3};

use crate::wire::crosses_as;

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

crosses_as!(Place, [f64; 2], |place| [place.lon, place.lat], |[lon, lat]| Place { lon, lat });

impl Place {
    /// The place at a longitude and a latitude, in degrees.
    #[must_use]
    pub const fn new(lon: f64, lat: f64) -> Self {
        Self { lon, lat }
    }

    /// The length of the great circle's shorter arc to `other`.
    #[must_use]
    pub fn arc(self, other: Self, radius: f64) -> f64 {
        // The arccosine of the dot product would lose every digit for places that are close.
        let apart = self.chord(1.0, other, 1.0);
        let from_opposite = self.chord(1.0, other, -1.0);
        2.0 * radius * apart.atan2(from_opposite)
    }

    /// The straight distance from this place at `radius` to `other` at `other_radius`.
    #[must_use]
    pub fn chord(self, radius: f64, other: Self, other_radius: f64) -> f64 {
        self.point(radius).distance(other.point(other_radius))
    }

    pub(crate) fn point(self, radius: f64) -> DVec3 {
        let (sin_lon, cos_lon) = self.lon.to_radians().sin_cos();
        let (sin_lat, cos_lat) = self.lat.to_radians().sin_cos();
        dvec3(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat) * radius
    }

    pub(crate) fn of_point(DVec3 { x, y, z }: DVec3) -> Self {
        Self::new(y.atan2(x).to_degrees(), z.atan2(x.hypot(y)).to_degrees())
    }

    /// The unit vectors that point east, north and up.
    pub(crate) fn frame(self) -> [DVec3; 3] {
        [Self::new(self.lon + 90.0, 0.0), Self::new(self.lon, self.lat + 90.0), self].map(|place| place.point(1.0))
    }

    /// With its longitude moved by `degrees`, and brought back to between -180 and 180.
    pub(crate) fn turned(self, degrees: f64) -> Self {
        let lon = self.lon + degrees;
        Self::new(if lon.abs() <= 180.0 { lon } else { (lon + 180.0).rem_euclid(360.0) - 180.0 }, self.lat)
    }

    /// Where `other` lies to the east, the north and above the center, as seen from here.
    pub(crate) fn sight(self, other: Self) -> DVec3 {
        self.frame().map(|axis| axis.dot(other.point(1.0))).into()
    }

    /// The end of a walk along a great circle. Both angles are in radians, the bearing clockwise from north.
    pub(crate) fn walked(self, bearing: f64, arc: f64) -> Self {
        let [east, north, up] = self.frame();
        let (sin, cos) = arc.sin_cos();
        let heading = bearing.sin() * east + bearing.cos() * north;
        Self::of_point(cos * up + sin * heading)
    }

    /// The place `fraction` of the way along the great circle to `other`. Opposite places are joined
    /// by way of the north.
    pub(crate) fn toward(self, other: Self, fraction: f64) -> Self {
        let [eastward, northward, _] = self.sight(other).into();
        let bearing = if eastward.hypot(northward) < 1e-12 { 0.0 } else { eastward.atan2(northward) };
        self.walked(bearing, self.arc(other, 1.0) * fraction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, number, rows};

    #[test]
    fn distances_match_the_reference_table() {
        for row in rows(include_str!("../../tests/data/sphere-distances.csv")) {
            let [lon1, lat1, r1, lon2, lat2, r2, chord] = std::array::from_fn(|column| number(row[column]));
            let from = Place::new(lon1, lat1);
            let to = Place::new(lon2, lat2);
            assert_close(from.chord(r1, to, r2), chord, 1e-6 * chord);
            if !row[7].is_empty() {
                let arc = number(row[7]);
                assert_close(from.arc(to, r1), arc, 1e-6 * arc);
                // A place on the great circle splits the arc, and adds nothing to it.
                let between = from.toward(to, 0.25);
                assert_close(from.arc(between, r1), 0.25 * arc, 1e-9);
                assert_close(between.arc(to, r1), 0.75 * arc, 1e-9);
            }
        }
    }
}
