//! Fills a tile of a planet with its colors, its normals or its heights.

use super::{
    ground::Ground,
    mapping::Mapping,
    shader::{Ramps, Shader},
};
use crate::{
    base::{
        geometry::Region,
        simd::{LANES, Select, SimdBase, SimdMask, splat, vectorized},
    },
    model::planet::Projection,
    plan::{NormalsPlan, PlanetColors},
    render::{
        Alpha,
        pack::pack_normals,
        paints::Paints,
        tiles::{Tile, ValuesStage, store_pixels},
    },
    values::color::shading::Ramp,
};

/// The painter of a planet, with its palettes turned into ramps.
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

    /// Paints a tile of the planet and of the sky around it.
    pub fn paint(&self, stage: &ValuesStage, sea_level: f64, alpha: Alpha, tile: Tile<u32>) {
        let Tile { region, out, stride, values, scratch } = tile;
        let mapping = Mapping::new(stage);
        let has_ground = mapping.touches(region);
        if has_ground {
            mapping.sample(region, 1, values, scratch);
        }
        let shader = Shader::new(&self.plan, &self.ramps, sea_level, &mapping, alpha);
        vectorized!(simd => for row_index in 0..region.height {
            let row = mapping.row(region.top + row_index as isize);
            for column in (0..region.width).step_by(LANES) {
                let left = region.left + column as isize;
                let coverage = if has_ground { mapping.coverage(&row, mapping.xs(simd, left)) } else { splat(simd, 0.0) };
                let mut ground = None;
                if coverage.simd_gt(0.0).any_true() {
                    ground = Some(Ground::at(simd, values, &scratch.points, [column, row_index]));
                }
                let pixels = shader.pixels(&row, left, coverage, ground.as_ref());
                store_pixels(out, stride, region, [column, row_index], pixels.to_array());
            }
        });
    }
}

/// Returns whether any of the planet shows in a region.
pub fn shows_in(stage: &ValuesStage, region: Region) -> bool {
    Mapping::new(stage).touches(region)
}

/// Computes the values of a tile, without a border, if any of the planet shows in it.
pub fn fill_values(stage: &ValuesStage, Tile { region, values, scratch, .. }: Tile<()>) {
    if shows_in(stage, region) {
        Mapping::new(stage).sample(region, 0, values, scratch);
    }
}

/// Paints a tile of a normal map, with x to the east and y to the north. The top and the bottom of a cube have no one
/// north, so there y points up the face. The map is flat outside the outline.
pub fn paint_normals(stage: &ValuesStage, plan: NormalsPlan, Tile { region, out, stride, values, scratch }: Tile<u32>) {
    let mapping = Mapping::new(stage);
    let has_ground = mapping.touches(region);
    if has_ground {
        mapping.sample(region, 1, values, scratch);
    }
    let is_polar_face = mapping.chart.projection == Projection::CubeFace && mapping.chart.facing.lat != 0.0;
    vectorized!(simd => for row_index in 0..region.height {
        let row = mapping.row(region.top + row_index as isize);
        for column in (0..region.width).step_by(LANES) {
            let coverage = mapping.coverage(&row, mapping.xs(simd, region.left + column as isize));
            let mut slopes = [splat(simd, 0.0); 2];
            if has_ground && coverage.simd_gt(0.0).any_true() {
                let ground = Ground::at(simd, values, &scratch.points, [column, row_index]);
                let gradient = ground.gradient();
                let ([east, north], cos_lat) = if is_polar_face {
                    ground.compass_toward(mapping.frame[1], gradient)
                } else {
                    (ground.compass(gradient), ground.cos_lat())
                };
                let scale = coverage / (cos_lat * mapping.radius as f32);
                slopes = [east * scale, north * scale];
            }
            store_pixels(out, stride, region, [column, row_index], pack_normals(slopes, plan).to_array());
        }
    });
}

/// Fills a tile with its heights, and with NaN outside the planet's outline.
pub fn measure(stage: &ValuesStage, Tile { region, out, stride, values, scratch }: Tile<f32>) {
    let mapping = Mapping::new(stage);
    mapping.sample(region, 0, values, scratch);
    vectorized!(simd => for row_index in 0..region.height {
        let row = mapping.row(region.top + row_index as isize);
        for column in (0..region.width).step_by(LANES) {
            let is_inside = mapping.depth_inside(&row, mapping.xs(simd, region.left + column as isize)).simd_gt(-0.5);
            let heights = is_inside.select(values.heights.at(simd, [column, row_index]), splat(simd, f32::NAN));
            store_pixels(out, stride, region, [column, row_index], heights.to_array());
        }
    });
}
