//! A tile of a planet: its colors, its normals or its heights.

use super::{
    ground::Ground,
    mapping::Mapping,
    shader::{Ramps, Shader},
};
use crate::{
    color::shading::Ramp,
    plan::{NormalsPlan, PlanetColors},
    render::{
        Alpha,
        pack::pack_normals,
        paints::Paints,
        tiles::{Tile, ValuesStage, put},
    },
    simd::{LANES, Select, SimdBase, SimdMask, splat, vectorized},
};

pub struct PlanetPainter {
    plan: PlanetColors,
    ramps: Ramps,
}

impl PlanetPainter {
    pub fn new(plan: &PlanetColors) -> Self {
        let planet = &plan.settings;
        let [beneath, above] = Paints::of(&plan.paints);
        let ramps = Ramps {
            land: Ramp::new(&planet.land, planet.bands),
            sea: Ramp::new(&planet.sea, planet.bands),
            beneath,
            above,
        };
        Self { plan: plan.clone(), ramps }
    }

    pub fn paint(&self, stage: &ValuesStage, sea_level: f64, alpha: Alpha, tile: Tile<u32>) {
        let Tile { region, out, stride, values, scratch } = tile;
        let mapping = Mapping::new(stage);
        let has_ground = mapping.touches(region);
        if has_ground {
            mapping.sample(region, 1, values, scratch);
        }
        let shader = Shader::new(&self.plan, &self.ramps, sea_level, &mapping, alpha);
        vectorized!(simd => for number in 0..region.height {
            let row = mapping.row(region.top + number as isize);
            for column in (0..region.width).step_by(LANES) {
                let left = region.left + column as isize;
                let covered = mapping.coverage(&row, mapping.xs(simd, left));
                let mut ground = None;
                if has_ground && covered.simd_gt(0.0).any_true() {
                    ground = Some(Ground::at(simd, values, &scratch.points, [column, number]));
                }
                let pixels = shader.pixels(&row, left, covered, ground.as_ref());
                put(out, stride, region, [column, number], pixels.to_array());
            }
        });
    }
}

pub fn paint_normals(stage: &ValuesStage, plan: NormalsPlan, Tile { region, out, stride, values, scratch }: Tile<u32>) {
    let mapping = Mapping::new(stage);
    let has_ground = mapping.touches(region);
    if has_ground {
        mapping.sample(region, 1, values, scratch);
    }
    vectorized!(simd => for number in 0..region.height {
        let row = mapping.row(region.top + number as isize);
        for column in (0..region.width).step_by(LANES) {
            let covered = mapping.coverage(&row, mapping.xs(simd, region.left + column as isize));
            let mut slopes = [splat(simd, 0.0); 2];
            if has_ground && covered.simd_gt(0.0).any_true() {
                let ground = Ground::at(simd, values, &scratch.points, [column, number]);
                let [east, north] = ground.compass(ground.gradient());
                let scale = covered / (ground.cos_lat() * mapping.radius as f32);
                slopes = [east * scale, north * scale];
            }
            put(out, stride, region, [column, number], pack_normals(slopes, plan).to_array());
        }
    });
}

pub fn measure(stage: &ValuesStage, Tile { region, out, stride, values, scratch }: Tile<f32>) {
    let mapping = Mapping::new(stage);
    mapping.sample(region, 0, values, scratch);
    vectorized!(simd => for number in 0..region.height {
        let row = mapping.row(region.top + number as isize);
        for column in (0..region.width).step_by(LANES) {
            let is_inside = mapping.depth_inside(&row, mapping.xs(simd, region.left + column as isize)).simd_gt(-0.5);
            let heights = is_inside.select(values.heights.at(simd, [column, number]), splat(simd, f32::NAN));
            put(out, stride, region, [column, number], heights.to_array());
        }
    });
}
