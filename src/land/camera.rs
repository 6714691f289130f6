//! The view of a terrain. Places are in widths of the land: x and y as on its map, and z up.

use glam::{DVec2, DVec3, dvec2};

use super::TerrainSettings;

/// How far it stays above the ground.
const CLEARANCE: f64 = 0.004;

#[derive(Debug, Clone, Copy)]
pub struct Camera {
    pub eye: DVec3,
    pub forward: DVec3,
    /// Across the whole picture, at a distance of 1.
    pub right: DVec3,
    pub down: DVec3,
    /// How far it sees. Land that repeats has faded away by then.
    pub farthest: f64,
}

/// The unit vector for degrees clockwise from the top of the map, and degrees above the horizon.
pub fn direction(heading: f64, rise: f64) -> DVec3 {
    let (east, north) = heading.to_radians().sin_cos();
    let (up, level) = rise.to_radians().sin_cos();
    (dvec2(east, -north) * level).extend(up)
}

impl Camera {
    /// Both are heights over widths. `ground` gives the height of the land, or of its sea, at a place.
    pub fn new(
        settings: &TerrainSettings,
        land_tallness: f64,
        picture_tallness: f64,
        ground: impl Fn(DVec2) -> f64,
    ) -> Self {
        let extent = dvec2(1.0, land_tallness);
        let target = (DVec2::from(settings.look_at) * extent).extend(settings.sea_level * settings.steepness());
        let mut eye = target - settings.distance * direction(settings.heading, -settings.elevation);
        eye.z = eye.z.max(ground(eye.truncate()) + CLEARANCE);
        let rise = settings.look_up - settings.elevation;
        let across = 2.0 * (settings.lens / 2.0).to_radians().tan();
        Self {
            eye,
            forward: direction(settings.heading, rise),
            right: direction(settings.heading + 90.0, 0.0) * across,
            down: direction(settings.heading, rise - 90.0) * across * picture_tallness,
            farthest: 3.0 * settings.distance.max(2.0),
        }
    }

    pub fn sun(settings: &TerrainSettings) -> DVec3 {
        direction(settings.sun_from, settings.sun_height)
    }

    pub fn ray(&self, uv: DVec2) -> DVec3 {
        (self.forward + (uv.x - 0.5) * self.right + (uv.y - 0.5) * self.down).normalize()
    }

    /// `None` behind the camera.
    pub fn uv_from_place(&self, place: DVec3) -> Option<DVec2> {
        let away = place - self.eye;
        let depth = away.dot(self.forward);
        let along = |axis: DVec3| away.dot(axis) / axis.length_squared();
        (depth > 1e-6).then(|| dvec2(along(self.right), along(self.down)) / depth + 0.5)
    }

    /// Where a ray first meets the ground, by small plain steps. The picture finds it faster, and is tested against this.
    pub fn hit(&self, uv: DVec2, ground: impl Fn(DVec2) -> f64) -> Option<DVec3> {
        let ray = self.ray(uv);
        let is_under = |distance: &f64| {
            let place = self.eye + distance * ray;
            place.z <= ground(place.truncate())
        };
        let mut steps = std::iter::successors(Some(0.0), |distance| Some(distance * 1.004 + 0.001))
            .take_while(|&it| it < self.farthest);
        let mut far = steps.find(is_under)?;
        let mut near = (far - 0.001) / 1.004;
        for _ in 0..16 {
            let middle = f64::midpoint(near, far);
            *(if is_under(&middle) { &mut far } else { &mut near }) = middle;
        }
        Some(self.eye + far * ray)
    }
}
