//! The maps between the sphere and the square in which x and y run from -1 to 1, with y up.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, dvec2};

use super::Place;
use crate::values::param::choice;

choice! {
    /// A method of laying the sphere on a plane.
    Projection {
        Globe = "globe", "Globe";
        Ellipse = "ellipse", "Ellipse";
        Sinusoidal = "sinusoidal", "Sinusoidal";
        Equirectangular = "equirectangular", "Equirectangular";
        Mollweide = "mollweide", "Mollweide";
        CubeFace = "cube-face", "Cube face";
    }
}

impl Projection {
    pub fn fills_picture(self) -> bool {
        matches!(self, Self::Equirectangular | Self::CubeFace)
    }

    /// Returns the latitude of the row at `y`, and the x at which that row ends. On a map, longitude runs evenly
    /// along the row.
    pub fn row(self, y: f64) -> (f64, f64) {
        let clamped = y.clamp(-1.0, 1.0);
        let oval = (1.0 - clamped * clamped).sqrt();
        match self {
            Self::Equirectangular | Self::CubeFace => (90.0 * y, 1.0),
            Self::Sinusoidal => (90.0 * clamped, (FRAC_PI_2 * clamped).cos()),
            Self::Ellipse => (90.0 * clamped, oval),
            Self::Globe => (clamped.asin().to_degrees(), oval),
            Self::Mollweide => {
                // The oval and the sphere have the same share of their area between the equator and this row.
                let fraction = 2.0 * (clamped.asin() + clamped * oval) / PI;
                (fraction.clamp(-1.0, 1.0).asin().to_degrees(), oval)
            }
        }
    }

    /// Returns a place's position in the square, or `None` if it is behind the globe or off the cube's face.
    pub fn project(self, place: Place, facing: Place) -> Option<DVec2> {
        if self == Self::Globe {
            let local = facing.local_position(place);
            return (local.z > -1e-12).then_some(local.truncate());
        }
        if self == Self::CubeFace {
            let local = facing.local_position(place);
            return (local.z >= local.x.abs().max(local.y.abs())).then(|| local.truncate() / local.z);
        }
        let y = if self == Self::Mollweide { self.search_row(place.lat) } else { place.lat / 90.0 };
        let (_, end) = self.row(y);
        Some(dvec2(place.turned(-facing.lon).lon / 180.0 * end, y))
    }

    /// Returns the place at a position in the square, or `None` outside the outline.
    pub fn unproject(self, DVec2 { x, y }: DVec2, facing: Place) -> Option<Place> {
        let (lat, end) = self.row(y);
        if y.abs() > 1.0 || x.abs() > end {
            return None;
        }
        Some(if matches!(self, Self::Globe | Self::CubeFace) {
            let [east, north, up] = facing.frame();
            let depth = if self == Self::Globe { (end * end - x * x).sqrt() } else { 1.0 };
            Place::of_point(x * east + y * north + depth * up)
        } else {
            Place::new(180.0 * x / end.max(f64::MIN_POSITIVE), lat).turned(facing.lon)
        })
    }

    /// Finds the y of a latitude by bisection, because Mollweide's projection has no formula for it. Bisection always
    /// converges, while Newton's method stalls at the poles.
    fn search_row(self, lat: f64) -> f64 {
        if lat.abs() >= 90.0 {
            return lat.signum();
        }
        let mut low = -1.0;
        let mut high = 1.0;
        for _ in 0..52 {
            let middle = f64::midpoint(low, high);
            if self.row(middle).0 < lat {
                low = middle;
            } else {
                high = middle;
            }
        }
        f64::midpoint(low, high)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{
        testing::{assert_close, number, rows, seeded},
        values::param::{Setting, Value},
    };

    #[test]
    fn projections_match_the_reference_table() {
        for row in rows(include_str!("../../../tests/data/projections.csv")) {
            let projection = Projection::from_value(&Value::Text(row[0].into())).unwrap();
            let DVec2 { x, y } =
                projection.project(Place::new(number(row[1]), number(row[2])), Place::new(0.0, 0.0)).unwrap();
            assert_close(x, number(row[3]), 1e-6);
            assert_close(y, number(row[4]), 1e-6);
        }
    }

    #[test]
    fn every_projection_round_trips() {
        let mut rng = seeded(4);
        for case in 0..5000 {
            let [place, facing] =
                [(); 2].map(|()| Place::new(rng.random_range(-180.0..180.0), rng.random_range(-89.9..89.9)));
            let projection = Projection::ALL[case % Projection::ALL.len()];
            match projection.project(place, facing) {
                Some(spot) => assert_close(projection.unproject(spot, facing).unwrap().arc(place, 1.0), 0.0, 1e-7),
                None if projection == Projection::CubeFace => assert!(place.arc(facing, 1.0) > FRAC_PI_2 / 2.0),
                None => assert!(projection == Projection::Globe && place.arc(facing, 1.0) > FRAC_PI_2),
            }
        }
    }
}
