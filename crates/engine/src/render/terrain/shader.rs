//! Lights a terrain with sun and shadow, the sky's own light, water and haze.
//!
//! Light is added as the squares of sRGB values, which is near enough to linear.

use glam::{DVec2, DVec3, Vec3, dvec2, vec3};

use super::{
    HeightField,
    rays::{Hit, Rays},
};
use crate::{
    base::{
        geometry::smoothstep,
        hash::{hash, unit},
    },
    model::land::{Camera, Ground, TerrainSettings},
    plan::TerrainColors,
    render::tiles::{Tile, ValuesStage},
    values::color::Rgb,
};

/// The distance over which a shadow or a reflection is followed, in widths of the land.
const SECONDARY_RAY_LENGTH: f64 = 1.5;
/// The light of a sun that stands 45 degrees high or more.
const HIGH_SUN: Vec3 = vec3(1.25, 1.18, 1.04);
/// The light of a sun on the horizon.
const LOW_SUN: Vec3 = vec3(1.9, 1.15, 0.6);
/// The strength of the sky's light on open, level ground.
const AMBIENT: f32 = 0.58;
/// The linear color of the sides of a land that does not repeat.
const CUT_SIDE: Vec3 = vec3(0.13, 0.095, 0.07);
/// The linear color of the wireframe.
const WIRE: Vec3 = vec3(0.004, 0.005, 0.01);
/// The slope at which the sea's floor falls beyond the land's edge.
const SHELF_SLOPE: f64 = 1.0;

/// Converts an sRGB color to nearly linear light.
fn linear_light(color: Rgb) -> Vec3 {
    squared(Vec3::from(color.levels()) / 255.0)
}

fn squared(color: Vec3) -> Vec3 {
    color * color
}

/// The inputs for shading one tile of a terrain. Positions and distances are in widths of the land.
struct Shader<'a> {
    field: &'a HeightField,
    rays: Rays<'a>,
    settings: &'a TerrainSettings,
    camera: Camera,
    cells_per_width: DVec2,
    /// The height of the water, if there is any.
    sea: Option<f64>,
    /// The unit vector toward the sun.
    sun: DVec3,
    sunlight: Vec3,
    skylight: Vec3,
    horizon: Vec3,
    zenith: Vec3,
    /// A pixel's width at a distance of 1.
    spread: f64,
}

/// Paints a tile of a terrain, with one ray from the camera for each pixel.
pub fn paint(
    field: &HeightField,
    colors: &TerrainColors,
    stage: &ValuesStage,
    Tile { region, out, stride, .. }: Tile<u32>,
) {
    let shader = Shader::new(field, &colors.settings, stage);
    for row in 0..region.height {
        for (column, pixel) in out[row * stride..][..region.width].iter_mut().enumerate() {
            let [x, y] = [region.left + column as isize, region.top + row as isize];
            let uv = (dvec2(x as f64, y as f64) + 0.5) / stage.size.as_vector();
            let light = shader.light_along(shader.camera.ray(uv));
            // Highlights are compressed rather than clipped, so that bright snow keeps some of its shading.
            let light =
                light.map(|channel| if channel < 0.7 { channel.max(0.0) } else { 1.0 - 0.09 / (channel - 0.4) });
            let threshold = if colors.ground.settings.dither { unit(hash([x as u32, y as u32])) as f32 } else { 0.5 };
            let [r, g, b] = light.to_array().map(|channel| (255.0 * channel.sqrt() + threshold) as u8);
            *pixel = u32::from_le_bytes([r, g, b, u8::MAX]);
        }
    }
}

impl<'a> Shader<'a> {
    fn new(field: &'a HeightField, settings: &'a TerrainSettings, stage: &ValuesStage) -> Self {
        let ground = Ground::new(settings, field.extent, field.tiles);
        let cells_per_width = field.cells_per_width();
        let height = |position: DVec2| ground.height(position, || field.height(position * cells_per_width));
        let camera = Camera::new(settings, field.extent.y, stage.size.height_over_width(), height);
        let [horizon, zenith] = [settings.haze_color, settings.sky_color].map(linear_light);
        Self {
            field,
            rays: Rays::new(field),
            settings,
            camera,
            cells_per_width,
            sea: ground.sea,
            sun: Camera::sun(settings),
            sunlight: LOW_SUN.lerp(HIGH_SUN, smoothstep(settings.sun_height / 45.0) as f32),
            skylight: horizon.lerp(zenith, 0.5) * AMBIENT,
            horizon,
            zenith,
            spread: camera.right.length() / stage.size.width as f64,
        }
    }

    /// Returns the light that reaches the eye from `direction`.
    fn light_along(&self, direction: DVec3) -> Vec3 {
        let eye = self.camera.eye;
        let to_water = match self.sea {
            Some(sea) if direction.z < 0.0 => Some((sea - eye.z) / direction.z),
            _ => None,
        };
        let farthest = if self.field.tiles { self.camera.farthest } else { f64::MAX };
        let hit = self.rays.cast(eye, direction, to_water.unwrap_or(f64::MAX).min(farthest), self.spread);
        match (hit, to_water) {
            (Some(hit), _) => self.hazed(self.land(eye, direction, hit, hit.distance, true), direction, hit.distance),
            (None, Some(distance)) if distance < farthest.min(1e4) => {
                self.hazed(self.water(direction, distance), direction, distance)
            }
            (None, _) => self.sky(direction),
        }
    }

    /// Returns the light of the sky in `direction`, with the sun's glow.
    fn sky(&self, direction: DVec3) -> Vec3 {
        // Beneath a land with no sea there is a darker haze.
        let overhead = if direction.z > 0.0 { self.zenith } else { self.horizon.lerp(self.zenith, 0.3) * 0.35 };
        let height = if direction.z > 0.0 || !self.field.tiles && self.sea.is_none() {
            1.0 - (1.0 - direction.z.abs()).powi(6)
        } else {
            0.0
        };
        let toward_sun = direction.dot(self.sun).max(0.0) as f32;
        self.horizon.lerp(overhead, height as f32)
            + self.sunlight * (0.1 * toward_sun.powi(8) + 0.5 * toward_sun.powi(256))
    }

    /// Fades the light of something at `distance` into the sky behind it.
    fn hazed(&self, light: Vec3, direction: DVec3, distance: f64) -> Vec3 {
        let farthest = if self.field.tiles { self.camera.farthest } else { 60.0 };
        let thickness = self.settings.haze * distance;
        let transmittance = (1.0 - smoothstep(1.5 * distance / farthest - 0.5))
            / (1.0 + 0.15 * thickness + thickness.powi(3) + thickness.powi(8));
        self.sky(direction.with_z(direction.z.max(0.0))).lerp(light, transmittance as f32)
    }

    /// Returns whether land hides the sun. The ray starts at `position + lift`, to clear the surface that it leaves.
    fn is_shaded(&self, position: DVec3, lift: DVec3) -> bool {
        self.rays.cast(position + lift, self.sun, SECONDARY_RAY_LENGTH, 0.01).is_some()
    }

    /// Returns the light of the land where a ray hits it. `distance` is the full length of the path from the eye, which
    /// for a reflection is more than that of the hit.
    fn land(&self, origin: DVec3, direction: DVec3, hit: Hit, distance: f64, has_shadows: bool) -> Vec3 {
        let position = origin + direction * hit.distance;
        let in_cells = position.truncate() * self.cells_per_width;
        if let Some(axis) = hit.side {
            let facing = -direction[axis].signum() * self.sun[axis];
            let depth = (self.field.height(in_cells) - position.z) as f32;
            return CUT_SIDE
                * (1.4 - (12.0 * depth).min(0.7))
                * (self.sunlight * facing.max(0.0) as f32 + 1.5 * self.skylight);
        }
        // Slopes are taken across a pixel, if that is wider than a cell.
        let run = (0.7 * self.spread * distance * self.cells_per_width).max(DVec2::splat(0.75));
        let rise = |axis: DVec2| self.field.height(in_cells + axis * run) - self.field.height(in_cells - axis * run);
        let normal =
            (-dvec2(rise(DVec2::X), rise(DVec2::Y)) * self.cells_per_width / (2.0 * run)).extend(1.0).normalize();
        let facing = normal.dot(self.sun);
        let is_lit =
            facing > 0.0 && !(has_shadows && self.is_shaded(position, normal * 1.2 * run.x / self.cells_per_width.x));
        let color = self.field.color(in_cells);
        let sky = self.skylight * color.w * color.w * (0.55 + 0.45 * normal.z as f32);
        // The sunlit slopes around throw some of their light back.
        let bounce = self.sunlight * 0.07 * (1.0 - normal.z as f32 + 0.3);
        let light =
            squared(color.truncate()) * (self.sunlight * if is_lit { facing as f32 } else { 0.0 } + sky + bounce);
        light.lerp(WIRE, self.wire(position, direction, normal, distance))
    }

    /// Returns the opacity of the wireframe over a pixel.
    fn wire(&self, position: DVec3, direction: DVec3, normal: DVec3, distance: f64) -> f32 {
        if self.settings.wireframe == 0 {
            return 0.0;
        }
        let lines_across = f64::from(self.settings.wireframe);
        let per_width =
            dvec2(lines_across, (lines_across * self.field.extent.y).round().max(1.0) / self.field.extent.y);
        // These are the moves of the hit over the ground, in cells of the wireframe, when the pixel moves rightward or
        // downward by a thousandth of the picture's width.
        let moves = [self.camera.right, self.camera.down.normalize() * self.camera.right.length()].map(|axis| {
            (axis - direction * normal.dot(axis) / normal.dot(direction).min(-0.02)).truncate() * distance / 1000.0
                * per_width
        });
        let width = (moves[0] * moves[0] + moves[1] * moves[1]).map(f64::sqrt).max(DVec2::splat(1e-9));
        let grid_pos = position.truncate() * per_width;
        let pixel = 1000.0 * self.spread / self.camera.right.length();
        let coverage = (0.45 - (grid_pos - grid_pos.round()).abs() / width) / pixel + 0.5;
        0.85 * coverage.max_element().clamp(0.0, (0.9 / pixel).min(1.0)) as f32
    }

    /// Returns the light of the water that a ray from the eye meets at `distance`: its depths, and its reflection.
    fn water(&self, direction: DVec3, distance: f64) -> Vec3 {
        let position = self.camera.eye + direction * distance;
        let in_cells = position.truncate() * self.cells_per_width;
        let beyond = if self.field.tiles {
            0.0
        } else {
            (-position.truncate()).max(position.truncate() - self.field.extent).max(DVec2::ZERO).length()
        };
        let meters = ((position.z - self.field.height(in_cells)).max(0.0) + SHELF_SLOPE * beyond) * self.settings.width;
        let transmittance = (-meters / self.settings.clarity).exp() as f32;
        let body =
            linear_light(self.settings.water_color).lerp(squared(self.field.color(in_cells).truncate()), transmittance);
        let lift = DVec3::Z * 0.5 / self.cells_per_width.x;
        let sun = if self.is_shaded(position, lift) { 0.25 } else { 1.0 } * (0.3 + 0.7 * self.sun.z) as f32;

        let mirrored = direction.with_z(-direction.z);
        let reflection = match self.rays.cast(position + lift, mirrored, SECONDARY_RAY_LENGTH, 0.01) {
            Some(hit) => self.land(position + lift, mirrored, hit, distance + hit.distance, false),
            None => self.sky(mirrored),
        };
        // This is Schlick's approximation of the Fresnel reflectance, less what small waves scatter.
        let reflectance = 0.02 + 0.7 * (1.0 - mirrored.z as f32).powi(5);
        (body * (self.sunlight * sun + self.skylight)).lerp(reflection, reflectance)
    }
}
