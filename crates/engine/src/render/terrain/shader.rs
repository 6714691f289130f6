//! Lights a terrain with sun and shadow, the sky's own light, water and haze.
//!
//! The shaders of the crate `noisefield-terrain-gl` repeat these formulas, and its tests compare the two pictures.

use glam::{DVec2, DVec3, Vec3, dvec2, vec3};

use super::{
    HeightField,
    lighting::{Lighting, squared},
    rays::{Hit, Ray, Rays},
};
use crate::{
    base::{
        geometry::smoothstep,
        hash::{hash, unit},
    },
    model::land::{Camera, Ground, TerrainSettings},
    plan::TerrainColors,
    render::tiles::{Tile, ValuesStage},
};

/// The distance over which a shadow or a reflection is followed, in widths of the land.
const SECONDARY_RAY_LENGTH: f64 = 1.5;
/// The width of the ray of a shadow or a reflection, at a distance of 1.
const SECONDARY_SPREAD: f64 = 0.01;
/// The number of rows whose rays are cast together.
const BATCH_ROWS: usize = 8;
/// The linear color of the sides of a land that does not repeat.
const CUT_SIDE: Vec3 = vec3(0.13, 0.095, 0.07);
/// The linear color of the wireframe.
const WIRE: Vec3 = vec3(0.004, 0.005, 0.01);
/// The slope at which the sea's floor falls beyond the land's edge.
const SHELF_SLOPE: f64 = 1.0;

/// The inputs for shading one tile of a terrain. Positions and distances are in widths of the land.
struct Shader<'a> {
    field: &'a HeightField,
    settings: &'a TerrainSettings,
    camera: Camera,
    cells_per_width: DVec2,
    /// The height of the water, if there is any.
    sea: Option<f64>,
    lighting: Lighting,
    /// A pixel's width at a distance of 1.
    spread: f64,
}

/// What a ray from the eye meets. The indices are those of its secondary rays.
enum Sight {
    Sky,
    Land { spot: Spot, shadow_ray: Option<usize> },
    Water { distance: f64, shadow_ray: usize, mirrored_ray: usize },
}

/// A point on the land that a ray hits.
struct Spot {
    position: DVec3,
    /// The full length of the path from the eye, which for a reflection is more than that of the hit.
    distance: f64,
    /// The axis that the land's cut side faces, if the point lies on such a side.
    side: Option<usize>,
    normal: DVec3,
    /// The offset by which a ray that leaves the point clears the surface.
    lift: DVec3,
}

/// Paints a tile of a terrain, with one ray from the camera for each pixel.
///
/// Rays are quick only in batches. So each batch of rows casts its rays from the eye, then the secondary rays of their
/// shadows and reflections, and is then colored.
pub fn paint(
    field: &HeightField,
    colors: &TerrainColors,
    stage: &ValuesStage,
    Tile { region, out, stride, .. }: Tile<u32>,
) {
    let shader = Shader::new(field, &colors.settings, stage);
    let caster = Rays::new(field);
    let [mut eye_rays, mut secondary_rays] = [Vec::new(), Vec::new()];
    let (mut hits, mut sights) = (Vec::new(), Vec::new());
    for top in (0..region.height).step_by(BATCH_ROWS) {
        let batch = region.rows(top, BATCH_ROWS);
        eye_rays.clear();
        for y in (batch.top..).take(batch.height) {
            let uv = |x: isize| (dvec2(x as f64, y as f64) + 0.5) / stage.size.as_vector();
            eye_rays.extend((batch.left..batch.left + batch.width as isize).map(|x| shader.eye_ray(uv(x))));
        }
        caster.cast_all(&eye_rays, shader.spread, &mut hits);

        secondary_rays.clear();
        sights.clear();
        sights.extend(eye_rays.iter().zip(&hits).map(|(ray, &hit)| shader.sight(ray, hit, &mut secondary_rays)));
        caster.cast_all(&secondary_rays, SECONDARY_SPREAD, &mut hits);

        for row in 0..batch.height {
            for (column, pixel) in out[(top + row) * stride..][..batch.width].iter_mut().enumerate() {
                let index = row * batch.width + column;
                let light = shader.light_of(&sights[index], eye_rays[index].direction, &secondary_rays, &hits);
                let position = [(batch.left + column as isize) as u32, (batch.top + row as isize) as u32];
                let threshold = if colors.ground.settings.dither { unit(hash(position)) as f32 } else { 0.5 };
                *pixel = pack(light, threshold);
            }
        }
    }
}

/// Converts light to a pixel. `threshold` decides how each color is rounded.
fn pack(light: Vec3, threshold: f32) -> u32 {
    // Highlights are compressed rather than clipped, so that bright snow keeps some of its shading.
    let light = light.map(|channel| if channel < 0.7 { channel.max(0.0) } else { 1.0 - 0.09 / (channel - 0.4) });
    let level = |channel: f32| (255.0 * channel.sqrt() + threshold) as u8;
    u32::from_le_bytes([level(light.x), level(light.y), level(light.z), u8::MAX])
}

impl<'a> Shader<'a> {
    fn new(field: &'a HeightField, settings: &'a TerrainSettings, stage: &ValuesStage) -> Self {
        let ground = Ground::new(settings, field.extent, field.tiles);
        let cells_per_width = field.cells_per_width();
        let height = |position: DVec2| ground.height(position, || field.height(position * cells_per_width));
        let camera = Camera::new(settings, field.extent.y, stage.size.height_over_width(), height);
        Self {
            field,
            settings,
            camera,
            cells_per_width,
            sea: ground.sea,
            lighting: Lighting::new(settings),
            spread: camera.right.length() / stage.size.width as f64,
        }
    }

    /// Returns the farthest distance at which anything shows.
    fn farthest(&self) -> f64 {
        if self.field.tiles { self.camera.farthest } else { f64::MAX }
    }

    /// Returns the ray from the eye through a point of the picture. It ends at the water.
    fn eye_ray(&self, uv: DVec2) -> Ray {
        let origin = self.camera.eye;
        let direction = self.camera.ray(uv);
        let to_water = match self.sea {
            Some(sea) if direction.z < 0.0 => (sea - origin.z) / direction.z,
            _ => f64::MAX,
        };
        Ray { origin, direction, farthest: to_water.min(self.farthest()) }
    }

    /// Returns what a ray from the eye meets, and adds the secondary rays that its light depends on.
    fn sight(&self, ray: &Ray, hit: Option<Hit>, secondary_rays: &mut Vec<Ray>) -> Sight {
        let sun = self.lighting.sun;
        let mut add_ray = |origin: DVec3, direction: DVec3| {
            secondary_rays.push(Ray { origin, direction, farthest: SECONDARY_RAY_LENGTH });
            secondary_rays.len() - 1
        };
        if let Some(hit) = hit {
            let spot = self.spot(ray, hit, hit.distance);
            let faces_sun = spot.side.is_none() && spot.normal.dot(sun) > 0.0;
            let shadow_ray = if faces_sun { Some(add_ray(spot.position + spot.lift, sun)) } else { None };
            return Sight::Land { spot, shadow_ray };
        }
        let ends_at_water = ray.farthest < self.farthest().min(1e4);
        if !ends_at_water {
            return Sight::Sky;
        }
        let above_water = ray.origin + ray.direction * ray.farthest + DVec3::Z * 0.5 / self.cells_per_width.x;
        Sight::Water {
            distance: ray.farthest,
            shadow_ray: add_ray(above_water, sun),
            mirrored_ray: add_ray(above_water, ray.direction.with_z(-ray.direction.z)),
        }
    }

    /// Returns the light that reaches the eye from `direction`, given the secondary rays and their hits.
    fn light_of(&self, sight: &Sight, direction: DVec3, rays: &[Ray], hits: &[Option<Hit>]) -> Vec3 {
        match *sight {
            Sight::Sky => self.sky(direction),
            Sight::Land { ref spot, shadow_ray } => {
                let is_shaded = shadow_ray.is_some_and(|ray| hits[ray].is_some());
                self.hazed(self.land(spot, direction, is_shaded), direction, spot.distance)
            }
            Sight::Water { distance, shadow_ray, mirrored_ray } => {
                let mirrored = &rays[mirrored_ray];
                let reflection = match hits[mirrored_ray] {
                    Some(hit) => {
                        self.land(&self.spot(mirrored, hit, distance + hit.distance), mirrored.direction, false)
                    }
                    None => self.sky(mirrored.direction),
                };
                // This is Schlick's approximation of the Fresnel reflectance, less what small waves scatter.
                let reflectance = 0.02 + 0.7 * (1.0 - mirrored.direction.z as f32).powi(5);
                let depths = self.depths(self.camera.eye + direction * distance, hits[shadow_ray].is_some());
                self.hazed(depths.lerp(reflection, reflectance), direction, distance)
            }
        }
    }

    /// Returns the light of the sky in `direction`, with the sun's glow.
    fn sky(&self, direction: DVec3) -> Vec3 {
        let Lighting { sun, sunlight, horizon, zenith, .. } = self.lighting;
        // Beneath a land with no sea there is a darker haze.
        let overhead = if direction.z > 0.0 { zenith } else { horizon.lerp(zenith, 0.3) * 0.35 };
        let height = if direction.z > 0.0 || !self.field.tiles && self.sea.is_none() {
            1.0 - (1.0 - direction.z.abs()).powi(6)
        } else {
            0.0
        };
        let toward_sun = direction.dot(sun).max(0.0) as f32;
        horizon.lerp(overhead, height as f32) + sunlight * (0.1 * toward_sun.powi(8) + 0.5 * toward_sun.powi(256))
    }

    /// Fades the light of something at `distance` into the sky behind it.
    fn hazed(&self, light: Vec3, direction: DVec3, distance: f64) -> Vec3 {
        let farthest = if self.field.tiles { self.camera.farthest } else { 60.0 };
        let thickness = self.settings.haze * distance;
        let transmittance = (1.0 - smoothstep(1.5 * distance / farthest - 0.5))
            / (1.0 + 0.15 * thickness + thickness.powi(3) + thickness.powi(8));
        self.sky(direction.with_z(direction.z.max(0.0))).lerp(light, transmittance as f32)
    }

    /// Returns the point at which a ray hits the land. `distance` is the full length of the path from the eye.
    fn spot(&self, ray: &Ray, hit: Hit, distance: f64) -> Spot {
        let position = ray.origin + ray.direction * hit.distance;
        let in_cells = position.truncate() * self.cells_per_width;
        // Slopes are taken across a pixel, if that is wider than a cell.
        let run = (0.7 * self.spread * distance * self.cells_per_width).max(DVec2::splat(0.75));
        let rise = |axis: DVec2| self.field.height(in_cells + axis * run) - self.field.height(in_cells - axis * run);
        let normal =
            (-dvec2(rise(DVec2::X), rise(DVec2::Y)) * self.cells_per_width / (2.0 * run)).extend(1.0).normalize();
        Spot { position, distance, side: hit.side, normal, lift: normal * 1.2 * run.x / self.cells_per_width.x }
    }

    /// Returns the light of a point on the land, which a ray reaches along `direction`.
    fn land(&self, &Spot { position, distance, side, normal, .. }: &Spot, direction: DVec3, is_shaded: bool) -> Vec3 {
        let Lighting { sun, sunlight, skylight, .. } = self.lighting;
        let in_cells = position.truncate() * self.cells_per_width;
        if let Some(axis) = side {
            let facing = -direction[axis].signum() * sun[axis];
            let depth = (self.field.height(in_cells) - position.z) as f32;
            return CUT_SIDE * (1.4 - (12.0 * depth).min(0.7)) * (sunlight * facing.max(0.0) as f32 + 1.5 * skylight);
        }
        let facing = if is_shaded { 0.0 } else { normal.dot(sun).max(0.0) as f32 };
        let color = self.field.color(in_cells);
        let sky = skylight * color.w * color.w * (0.55 + 0.45 * normal.z as f32);
        // The sunlit slopes around throw some of their light back.
        let bounce = sunlight * 0.07 * (1.0 - normal.z as f32 + 0.3);
        let light = squared(color.truncate()) * (sunlight * facing + sky + bounce);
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

    /// Returns the light that comes up from beneath the water's surface at `position`.
    fn depths(&self, position: DVec3, is_shaded: bool) -> Vec3 {
        let Lighting { sun, sunlight, skylight, deep_water, .. } = self.lighting;
        let in_cells = position.truncate() * self.cells_per_width;
        let beyond = if self.field.tiles {
            0.0
        } else {
            (-position.truncate()).max(position.truncate() - self.field.extent).max(DVec2::ZERO).length()
        };
        let meters = ((position.z - self.field.height(in_cells)).max(0.0) + SHELF_SLOPE * beyond) * self.settings.width;
        let transmittance = (-meters / self.settings.clarity).exp() as f32;
        let body = deep_water.lerp(squared(self.field.color(in_cells).truncate()), transmittance);
        let sun_share = if is_shaded { 0.25 } else { 1.0 } * (0.3 + 0.7 * sun.z) as f32;
        body * (sunlight * sun_share + skylight)
    }
}
