//! The colors of a terrain's light. They are the squares of sRGB values, which is near enough to linear.

use glam::{DVec3, Vec3, vec3};

use crate::{
    base::geometry::smoothstep,
    model::land::{Camera, TerrainSettings},
    values::color::Rgb,
};

/// The light of a sun that stands 45 degrees high or more.
const HIGH_SUN: Vec3 = vec3(1.25, 1.18, 1.04);
/// The light of a sun on the horizon.
const LOW_SUN: Vec3 = vec3(1.9, 1.15, 0.6);
/// The strength of the sky's light on open, level ground.
const AMBIENT: f32 = 0.58;

/// The sun, the sky and the water of a terrain.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lighting {
    /// The unit vector toward the sun.
    pub sun: DVec3,
    pub sunlight: Vec3,
    pub skylight: Vec3,
    pub horizon: Vec3,
    pub zenith: Vec3,
    /// The color of water that is too deep to see through.
    pub deep_water: Vec3,
}

impl Lighting {
    pub fn new(settings: &TerrainSettings) -> Self {
        let linear = |color: Rgb| squared(Vec3::from(color.levels()) / 255.0);
        let [horizon, zenith] = [settings.haze_color, settings.sky_color].map(linear);
        Self {
            sun: Camera::sun(settings),
            sunlight: LOW_SUN.lerp(HIGH_SUN, smoothstep(settings.sun_height / 45.0) as f32),
            skylight: horizon.lerp(zenith, 0.5) * AMBIENT,
            horizon,
            zenith,
            deep_water: linear(settings.water_color),
        }
    }
}

/// Converts an sRGB color, with channels from 0 to 1, to light.
pub fn squared(color: Vec3) -> Vec3 {
    color * color
}
