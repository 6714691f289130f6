//! Paints a planet: finds each pixel's point on the sphere, samples the noise there, and shades it.

mod mapping;
mod shader;

use super::{
    Alpha, Stage,
    patch::{Tile, put},
};
use crate::{
    color::shading::Ramp,
    noise::Noise,
    scene::Scene,
    simd::{LANES, Select, SimdBase, splat, vectorized},
};
use mapping::Mapping;
use shader::Shader;

pub struct PlanetPainter {
    land: Ramp,
    sea: Ramp,
    pub sea_level: f64,
}

impl PlanetPainter {
    pub fn new(scene: &Scene, noise: &Noise) -> Self {
        let planet = &scene.planet;
        Self {
            land: Ramp::new(&planet.land, planet.bands),
            sea: Ramp::new(&planet.sea, planet.bands),
            sea_level: planet.find_sea_level(noise),
        }
    }

    pub fn paint(&self, stage: &Stage, alpha: Alpha, Tile { region, out, stride, scratch }: Tile<u32>) {
        let mapping = Mapping::new(stage);
        let has_ground = mapping.touches(region);
        if has_ground {
            mapping.sample(region, 1, scratch);
        }
        let shader = Shader::new(self, stage, &mapping, scratch, alpha);
        vectorized!(simd => for row in 0..region.height {
            let line = mapping.line(region.top + row as isize);
            for column in (0..region.width).step_by(LANES) {
                let pixels = shader.pixels(simd, &line, region.left + column as isize, has_ground.then_some([column, row]));
                put(out, stride, region, [column, row], pixels.to_array());
            }
        });
    }
}

pub fn measure(stage: &Stage, Tile { region, out, stride, scratch }: Tile<f32>) {
    let mapping = Mapping::new(stage);
    mapping.sample(region, 0, scratch);
    vectorized!(simd => for row in 0..region.height {
        let line = mapping.line(region.top + row as isize);
        for column in (0..region.width).step_by(LANES) {
            let is_inside = mapping.depth_inside(&line, mapping.xs(simd, region.left + column as isize)).simd_gt(-0.5);
            let heights = is_inside.select(scratch.values.at(simd, [column, row]), splat(simd, f32::NAN));
            put(out, stride, region, [column, row], heights.to_array());
        }
    });
}
