//! The camera that views a terrain. Positions are in widths of the land, with x and y as on its map and z up.

use glam::{DVec2, DVec3, dvec2};

use super::TerrainSettings;

/// The camera's smallest height above the ground.
const CLEARANCE: f64 = 0.004;

/// A perspective camera.
#[derive(Debug, Clone, Copy)]
pub struct Camera {
    pub eye: DVec3,
    pub forward: DVec3,
    /// The vector from the picture's left edge to its right edge, at a distance of 1.
    pub right: DVec3,
    /// The vector from the picture's top edge to its bottom edge, at a distance of 1.
    pub down: DVec3,
    /// The farthest distance that the camera sees. Land that repeats has faded away by then.
    pub farthest: f64,
}

/// Returns the unit vector for `heading` degrees clockwise from the top of the map and `rise` above the horizon.
pub fn direction(heading: f64, rise: f64) -> DVec3 {
    let (east, north) = heading.to_radians().sin_cos();
    let (up, level) = rise.to_radians().sin_cos();
    (dvec2(east, -north) * level).extend(up)
}

impl Camera {
    /// Positions the camera as the settings say. `ground` returns the height of the land, or of its sea, at a position.
    pub fn new(
        settings: &TerrainSettings,
        land_height_over_width: f64,
        picture_height_over_width: f64,
        ground: impl Fn(DVec2) -> f64,
    ) -> Self {
        let extent = dvec2(1.0, land_height_over_width);
        let target = (DVec2::from(settings.look_at) * extent).extend(settings.sea_level * settings.steepness());
        let mut eye = target - settings.distance * direction(settings.heading, -settings.elevation);
        eye.z = eye.z.max(ground(eye.truncate()) + CLEARANCE);
        let rise = settings.look_up - settings.elevation;
        let across = 2.0 * (settings.lens / 2.0).to_radians().tan();
        Self {
            eye,
            forward: direction(settings.heading, rise),
            right: direction(settings.heading + 90.0, 0.0) * across,
            down: direction(settings.heading, rise - 90.0) * across * picture_height_over_width,
            farthest: 3.0 * settings.distance.max(2.0),
        }
    }

    /// Returns the unit vector toward the sun.
    pub fn sun(settings: &TerrainSettings) -> DVec3 {
        direction(settings.sun_from, settings.sun_height)
    }

    /// Returns the unit vector from the eye through a point of the picture.
    pub fn ray(&self, uv: DVec2) -> DVec3 {
        (self.forward + (uv.x - 0.5) * self.right + (uv.y - 0.5) * self.down).normalize()
    }

    /// Returns where a position appears in the picture, or `None` if it is behind the camera.
    pub fn uv_from_position(&self, position: DVec3) -> Option<DVec2> {
        let offset = position - self.eye;
        let depth = offset.dot(self.forward);
        let along = |axis: DVec3| offset.dot(axis) / axis.length_squared();
        (depth > 1e-6).then(|| dvec2(along(self.right), along(self.down)) / depth + 0.5)
    }

    /// Returns where the ray through `uv` first meets the ground, by small steps and then bisection. The renderer has
    /// a faster method, which is tested against this one.
    pub fn hit(&self, uv: DVec2, ground: impl Fn(DVec2) -> f64) -> Option<DVec3> {
        let ray = self.ray(uv);
        let is_under = |distance: &f64| {
            let position = self.eye + distance * ray;
            position.z <= ground(position.truncate())
        };
        let mut steps = std::iter::successors(Some(0.0), |distance| Some(distance * 1.004 + 0.001))
            .take_while(|&distance| distance < self.farthest);
        let mut far = steps.find(is_under)?;
        let mut near = (far - 0.001) / 1.004;
        for _ in 0..16 {
            let middle = f64::midpoint(near, far);
            if is_under(&middle) {
                far = middle;
            } else {
                near = middle;
            }
        }
        Some(self.eye + far * ray)
    }
}
