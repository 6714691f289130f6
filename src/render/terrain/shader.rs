//! The light on a terrain: sun and shadow, the sky's own light, water and haze.
//!
//! Light is added as the squares of sRGB values, which is near enough to linear.

use glam::{DVec2, DVec3, Vec3, dvec2, vec3};

use super::{
    HeightField,
    rays::{Hit, Rays},
};
use crate::{
    color::Rgb,
    geometry::smoothstep,
    hash::{hash, unit},
    land::{Camera, TerrainSettings},
    plan::TerrainColors,
    render::tiles::{Tile, ValuesStage},
};

/// How far a shadow or a reflection is followed, in widths of the land.
const SECOND_RAY: f64 = 1.5;
const HIGH_SUN: Vec3 = vec3(1.25, 1.18, 1.04);
const LOW_SUN: Vec3 = vec3(1.9, 1.15, 0.6);
/// The sky's light on level ground in the open.
const AMBIENT: f32 = 0.58;
const CUT_SIDE: Vec3 = vec3(0.13, 0.095, 0.07);
const WIRE: Vec3 = vec3(0.004, 0.005, 0.01);
/// How steeply the sea's floor falls beyond the land's edge.
const SHELF: f64 = 1.0;

fn light_of(color: Rgb) -> Vec3 {
    squared(Vec3::from(color.levels()) / 255.0)
}

fn squared(color: Vec3) -> Vec3 {
    color * color
}

struct Shader<'a> {
    field: &'a HeightField,
    rays: Rays<'a>,
    settings: &'a TerrainSettings,
    camera: Camera,
    cells_per_width: DVec2,
    sea: Option<f64>,
    sun: DVec3,
    sunlight: Vec3,
    skylight: Vec3,
    horizon: Vec3,
    zenith: Vec3,
    /// A pixel's width at a distance of 1.
    spread: f64,
}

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
            let light = shader.seen(shader.camera.ray((dvec2(x as f64, y as f64) + 0.5) / stage.size.as_vector()));
            // Bright snow keeps some of its shading.
            let light = light.map(|part| if part < 0.7 { part.max(0.0) } else { 1.0 - 0.09 / (part - 0.4) });
            let threshold = if colors.ground.settings.dither { unit(hash([x as u32, y as u32])) as f32 } else { 0.5 };
            let [r, g, b] = light.to_array().map(|part| (255.0 * part.sqrt() + threshold) as u8);
            *pixel = u32::from_le_bytes([r, g, b, u8::MAX]);
        }
    }
}

impl<'a> Shader<'a> {
    fn new(field: &'a HeightField, settings: &'a TerrainSettings, stage: &ValuesStage) -> Self {
        let sea = settings.water.then(|| settings.sea_level * settings.steepness());
        let cells_per_width = field.cells_per_width();
        let ground = |place: DVec2| {
            let is_on_land = field.tiles || place.cmpge(DVec2::ZERO).all() && place.cmple(field.extent).all();
            let land = if is_on_land { field.height(place * cells_per_width) } else { f64::MIN };
            land.max(sea.unwrap_or(f64::MIN))
        };
        let camera = Camera::new(settings, field.extent.y, stage.size.tallness(), ground);
        let [horizon, zenith] = [settings.haze_color, settings.sky_color].map(light_of);
        Self {
            field,
            rays: Rays::new(field),
            settings,
            camera,
            cells_per_width,
            sea,
            sun: Camera::sun(settings),
            sunlight: LOW_SUN.lerp(HIGH_SUN, smoothstep(settings.sun_height / 45.0) as f32),
            skylight: horizon.lerp(zenith, 0.5) * AMBIENT,
            horizon,
            zenith,
            spread: camera.right.length() / stage.size.width as f64,
        }
    }

    fn seen(&self, way: DVec3) -> Vec3 {
        let eye = self.camera.eye;
        let to_water = self.sea.filter(|_| way.z < 0.0).map(|sea| (sea - eye.z) / way.z);
        let farthest = if self.field.tiles { self.camera.farthest } else { f64::MAX };
        match (self.rays.cast(eye, way, to_water.unwrap_or(f64::MAX).min(farthest), self.spread), to_water) {
            (Some(hit), _) => self.hazed(self.land(eye, way, hit, hit.distance, true), way, hit.distance),
            (None, Some(distance)) if distance < farthest.min(1e4) => {
                self.hazed(self.water(way, distance), way, distance)
            }
            (None, _) => self.sky(way),
        }
    }

    fn sky(&self, way: DVec3) -> Vec3 {
        // Beneath a land with no sea there is a darker haze.
        let overhead = if way.z > 0.0 { self.zenith } else { self.horizon.lerp(self.zenith, 0.3) * 0.35 };
        let height = if way.z > 0.0 || !self.field.tiles && self.sea.is_none() {
            1.0 - (1.0 - way.z.abs()).powi(6)
        } else {
            0.0
        };
        let toward_sun = way.dot(self.sun).max(0.0) as f32;
        self.horizon.lerp(overhead, height as f32)
            + self.sunlight * (0.1 * toward_sun.powi(8) + 0.5 * toward_sun.powi(256))
    }

    fn hazed(&self, light: Vec3, way: DVec3, distance: f64) -> Vec3 {
        let farthest = if self.field.tiles { self.camera.farthest } else { 60.0 };
        let thickness = self.settings.haze * distance;
        let clear = (1.0 - smoothstep(1.5 * distance / farthest - 0.5))
            / (1.0 + 0.15 * thickness + thickness.powi(3) + thickness.powi(8));
        self.sky(way.with_z(way.z.max(0.0))).lerp(light, clear as f32)
    }

    fn is_shaded(&self, place: DVec3, lift: DVec3) -> bool {
        self.rays.cast(place + lift, self.sun, SECOND_RAY, 0.01).is_some()
    }

    /// `distance` is the whole way from the eye.
    fn land(&self, from: DVec3, way: DVec3, hit: Hit, distance: f64, has_shadows: bool) -> Vec3 {
        let place = from + way * hit.distance;
        let in_cells = place.truncate() * self.cells_per_width;
        if let Some(axis) = hit.side {
            let facing = -way[axis].signum() * self.sun[axis];
            let depth = (self.field.height(in_cells) - place.z) as f32;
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
            facing > 0.0 && !(has_shadows && self.is_shaded(place, normal * 1.2 * run.x / self.cells_per_width.x));
        let color = self.field.color(in_cells);
        let sky = self.skylight * color.w * color.w * (0.55 + 0.45 * normal.z as f32);
        // The sunlit slopes around throw some of their light back.
        let bounce = self.sunlight * 0.07 * (1.0 - normal.z as f32 + 0.3);
        let light =
            squared(color.truncate()) * (self.sunlight * if is_lit { facing as f32 } else { 0.0 } + sky + bounce);
        light.lerp(WIRE, self.wire(place, way, normal, distance))
    }

    /// How much of a pixel the wireframe covers.
    fn wire(&self, place: DVec3, way: DVec3, normal: DVec3, distance: f64) -> f32 {
        if self.settings.wireframe == 0 {
            return 0.0;
        }
        let across = f64::from(self.settings.wireframe);
        let per_width = dvec2(across, (across * self.field.extent.y).round().max(1.0) / self.field.extent.y);
        // How far the ray's end moves over the ground, for a thousandth of the picture's width either way.
        let moves = [self.camera.right, self.camera.down.normalize() * self.camera.right.length()].map(|axis| {
            (axis - way * normal.dot(axis) / normal.dot(way).min(-0.02)).truncate() * distance / 1000.0 * per_width
        });
        let width = (moves[0] * moves[0] + moves[1] * moves[1]).map(f64::sqrt).max(DVec2::splat(1e-9));
        let on_net = place.truncate() * per_width;
        let pixel = 1000.0 * self.spread / self.camera.right.length();
        let covered = (0.45 - (on_net - on_net.round()).abs() / width) / pixel + 0.5;
        0.85 * covered.max_element().clamp(0.0, (0.9 / pixel).min(1.0)) as f32
    }

    fn water(&self, way: DVec3, distance: f64) -> Vec3 {
        let place = self.camera.eye + way * distance;
        let in_cells = place.truncate() * self.cells_per_width;
        let beyond = if self.field.tiles {
            0.0
        } else {
            (-place.truncate()).max(place.truncate() - self.field.extent).max(DVec2::ZERO).length()
        };
        let meters = ((place.z - self.field.height(in_cells)).max(0.0) + SHELF * beyond) * self.settings.width;
        let clear = (-meters / self.settings.clarity).exp() as f32;
        let body = light_of(self.settings.water_color).lerp(squared(self.field.color(in_cells).truncate()), clear);
        let lift = DVec3::Z * 0.5 / self.cells_per_width.x;
        let sun = if self.is_shaded(place, lift) { 0.25 } else { 1.0 } * (0.3 + 0.7 * self.sun.z) as f32;

        let mirrored = way.with_z(-way.z);
        let reflection = match self.rays.cast(place + lift, mirrored, SECOND_RAY, 0.01) {
            Some(hit) => self.land(place + lift, mirrored, hit, distance + hit.distance, false),
            None => self.sky(mirrored),
        };
        // Schlick's approximation of Fresnel's share, less what small waves scatter.
        let mirroring = 0.02 + 0.7 * (1.0 - mirrored.z as f32).powi(5);
        (body * (self.sunlight * sun + self.skylight)).lerp(reflection, mirroring)
    }
}
