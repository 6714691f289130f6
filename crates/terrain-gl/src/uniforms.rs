//! Turns a view of a terrain into the uniforms of the shaders. Each is explained where a shader declares it.

use glam::{DVec2, DVec3, dvec2};
use noisefield_engine::{
    base::geometry::Size,
    model::land::Camera,
    render::{BASE_DEPTH, Lighting, TerrainView},
};

use crate::{
    Quality,
    gl::Uniform::{self, Flag, Integer, Number, Pair, Sides, Triple},
    mesh::Mesh,
};

/// A list of uniforms, by their names.
pub type Uniforms = Vec<(&'static str, Uniform)>;

/// The sizes of the textures that hold a land's light.
#[derive(Clone, Copy, PartialEq)]
pub struct LightSizes {
    pub shadows: Size,
    pub lit_ground: Size,
}

impl LightSizes {
    pub fn new(view: &TerrainView, quality: Quality) -> Self {
        let full = view.maps.size;
        let at_most = |width: usize| full.scaled((width as f64 / full.width as f64).min(1.0));
        if quality.is_fine {
            return Self { shadows: full, lit_ground: full };
        }
        let width = view.size.scaled(1.0 / quality.shrink).width.next_power_of_two().max(256);
        Self { shadows: at_most((width.min(full.width) / 2).max(256)), lit_ground: at_most(width) }
    }
}

/// Returns the uniforms that the light on the ground depends on. They do not depend on the camera.
pub fn of_land(view: &TerrainView, quality: Quality) -> Uniforms {
    let TerrainView { maps, settings, .. } = view;
    let Lighting { sun, sunlight, skylight, deep_water, .. } = Lighting::new(settings);
    let [lowest, highest] = view.height_range();
    let sea = view.ground().sea;
    let sizes = LightSizes::new(view, quality);
    vec![
        ("texels", Sides(maps.size)),
        ("texel_size", Pair(maps.texel_size())),
        ("tiles", Flag(maps.tiles)),
        ("lowest", Number(lowest)),
        ("highest", Number(highest)),
        ("has_sea", Flag(sea.is_some())),
        ("floor_height", Number(sea.unwrap_or(lowest - BASE_DEPTH))),
        ("murkiness", Number(settings.width / settings.clarity)),
        ("sun", Triple(sun.as_vec3())),
        ("sunlight", Triple(sunlight)),
        ("skylight", Triple(skylight)),
        ("deep_water", Triple(deep_water)),
        ("shadow_texels", Sides(sizes.shadows)),
        ("lit_texels", Sides(sizes.lit_ground)),
        ("shadow_steps", Integer(if quality.is_fine { 64 } else { 16 })),
    ]
}

/// Returns the further uniforms of a picture of `size`. `origin` is where the scene's origin lies on the maps.
pub fn of_picture(view: &TerrainView, camera: &Camera, origin: DVec2, mesh: &Mesh, size: Size) -> Uniforms {
    let TerrainView { maps, settings, .. } = view;
    let Lighting { horizon, zenith, .. } = Lighting::new(settings);
    let vector = |vector: DVec3| Triple(vector.as_vec3());
    let wires = f64::from(settings.wireframe);
    let wires_per_width = dvec2(wires, (wires * maps.extent.y).round().max(1.0) / maps.extent.y);
    vec![
        ("eye", vector(camera.eye)),
        ("forward", vector(camera.forward)),
        ("rightward", vector(camera.right)),
        ("downward", vector(camera.down)),
        ("nearest", Number((0.1 * mesh.eye_above_land).max(0.0005))),
        ("farthest", Number(if maps.tiles { camera.farthest } else { 60.0 })),
        ("detail", Number(mesh.detail)),
        ("eye_above_land", Number(mesh.eye_above_land)),
        ("horizon", Triple(horizon)),
        ("zenith", Triple(zenith)),
        ("haze", Number(settings.haze)),
        ("wires_per_width", Pair(wires_per_width)),
        ("wire_origin", Pair(origin.rem_euclid(maps.extent))),
        ("pixel_width", Number(1000.0 / size.width as f64)),
    ]
}
