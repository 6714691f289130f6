//! Renders the textures that a mesh can carry.

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use super::surface::{PLANET_RELIEF, unrolled};
use crate::{
    base::{
        error::{Error, Result},
        geometry::Size,
        progress::Abort,
    },
    plan::{ColorPlan, NormalsPlan, Plan},
    render::{Alpha, Renderer},
    scene::{GROUND_NAME, Map, Mode, Sampling, Scene},
};

/// The two PNG files of a material.
pub struct Material {
    pub albedo: Vec<u8>,
    /// The land's full slopes, relative to level ground and not to the mesh's own triangles.
    pub normals: Vec<u8>,
}

impl Material {
    /// Renders the textures at the size that `export.texture` asks for.
    pub fn of(scene: &Scene, abort: Abort) -> Result<Self> {
        let mut scene = unrolled(scene);
        scene.export.map_name = GROUND_NAME.into();
        scene.export.sampling = Sampling::Vertices;
        let longer_side = scene.export.texture.max(2);
        let size = scene.canvas.size().fitted_in(Size::new(longer_side, longer_side));
        let mut renderer = Renderer::default();
        let mut png_of = |mut plan: Plan| {
            // The UVs reach the edges of the outermost pixels.
            plan.values.on_edges = false;
            let pixels = renderer.picture(&plan, size, size.full_region(), Alpha::Straight, abort);
            let rgb: Vec<u8> = pixels.into_iter().flat_map(|pixel| pixel.to_ne_bytes().into_iter().take(3)).collect();
            let mut file = Vec::new();
            let written = PngEncoder::new(&mut file).write_image(
                &rgb,
                size.width as u32,
                size.height as u32,
                ExtendedColorType::Rgb8,
            );
            written.map(|()| file).map_err(Error::system)
        };
        let strength = if scene.mode == Mode::Planet {
            PLANET_RELIEF * scene.export.strength * scene.planet.stretch
        } else {
            scene.terrain.steepness() * scene.view.span
        };
        let color = ColorPlan::Normals(NormalsPlan { strength: strength as f32, is_green_up: true });
        let plan_of = |map| Plan::at(&scene, map, scene.shown_step());
        Ok(Self { albedo: png_of(plan_of(Map::Albedo))?, normals: png_of(Plan { color, ..plan_of(Map::Normal) })? })
    }
}
