//! Places on a sphere, and the distances between them.

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};

/// A place on a sphere.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The longitude, in degrees east.
    pub lon: f64,
    /// The latitude, in degrees north.
    pub lat: f64,
}

impl Place {
    /// Returns the place at a longitude and a latitude, in degrees.
    pub const fn new(lon: f64, lat: f64) -> Self {
        Self { lon, lat }
    }

    /// Returns the length of the great circle's shorter arc to `other`.
    pub fn arc(self, other: Self, radius: f64) -> f64 {
        // The arccosine of the dot product would lose every digit for places that are close.
        let apart = self.chord(1.0, other, 1.0);
        let from_opposite = self.chord(1.0, other, -1.0);
        2.0 * radius * apart.atan2(from_opposite)
    }

    /// Returns the straight distance from this place at `radius` to `other` at `other_radius`.
    pub fn chord(self, radius: f64, other: Self, other_radius: f64) -> f64 {
        self.point(radius).distance(other.point(other_radius))
    }

    /// Returns this place as a point in space, on a sphere around the origin whose north pole is on the z axis.
    pub fn point(self, radius: f64) -> DVec3 {
        let (sin_lon, cos_lon) = self.lon.to_radians().sin_cos();
        let (sin_lat, cos_lat) = self.lat.to_radians().sin_cos();
        dvec3(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat) * radius
    }

    /// Returns the place that lies in the direction of a point, as seen from the origin.
    pub fn of_point(DVec3 { x, y, z }: DVec3) -> Self {
        Self::new(y.atan2(x).to_degrees(), z.atan2(x.hypot(y)).to_degrees())
    }

    /// Returns the unit vectors that point east, north and up.
    pub fn frame(self) -> [DVec3; 3] {
        [Self::new(self.lon + 90.0, 0.0), Self::new(self.lon, self.lat + 90.0), self].map(|place| place.point(1.0))
    }

    /// Returns this place moved east by `degrees`, with its longitude wrapped to between -180 and 180.
    pub fn turned(self, degrees: f64) -> Self {
        let lon = self.lon + degrees;
        Self::new(if lon.abs() <= 180.0 { lon } else { (lon + 180.0).rem_euclid(360.0) - 180.0 }, self.lat)
    }

    /// Returns the position of `other` on the unit sphere, along this place's east, north and up axes.
    pub fn local_position(self, other: Self) -> DVec3 {
        self.frame().map(|axis| axis.dot(other.point(1.0))).into()
    }

    /// Returns the end of a walk along a great circle. Both angles are in radians, the bearing clockwise from north.
    pub fn walked(self, bearing: f64, arc: f64) -> Self {
        let [east, north, up] = self.frame();
        let (sin, cos) = arc.sin_cos();
        let heading = bearing.sin() * east + bearing.cos() * north;
        Self::of_point(cos * up + sin * heading)
    }

    /// Returns the place at a `fraction` of the great circle's arc to `other`. The arc to the opposite place starts
    /// northward.
    pub fn toward(self, other: Self, fraction: f64) -> Self {
        let [eastward, northward, _] = self.local_position(other).into();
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
        for row in rows(include_str!("../../../tests/data/sphere-distances.csv")) {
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
