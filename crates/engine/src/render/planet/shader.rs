//! Shades a planet's pixels: ground, paint, lines, light, air and sky, in that order.

use std::f32::consts::TAU;

use super::{
    ground::{Ground, Vectors},
    mapping::{Mapping, Row},
};
use crate::{
    base::{
        geometry::CANVAS_WIDTH,
        hash::MULTIPLIERS,
        simd::{
            Floats, Portable, Select, Simd, SimdBase, SimdFloat, SimdMask, Words, dot, floats_from, lane_numbers,
            length, math, mix, one_minus, saturate, splat, words_from,
        },
    },
    model::planet::{PlanetSettings, Projection, Sky},
    plan::PlanetColors,
    render::{Alpha, pack::pack_translucent, paints::Paints},
    values::color::{
        Rgb,
        shading::{self, Colors, Ramp},
    },
};

/// The unit vector toward the sun. Its components point rightward, upward and toward the viewer.
const SUN: [f32; 3] = [-0.62, 0.42, 0.662_722];
const ICE: Rgb = Rgb([0xee, 0xf4, 0xf9]);
const COAST: Rgb = Rgb([0x1c, 0x24, 0x2c]);
const GRATICULE: Rgb = Rgb([0x70, 0x7c, 0x8a]);
/// The width of the lines of latitude and longitude, in canvas units.
const GRATICULE_WIDTH: f32 = 0.7;
/// The side of the squares that hold one star each, in canvas units.
const STAR_CELL: f32 = 14.0;
/// The height that the air's glow reaches, in radii of the globe.
const AIR_HEIGHT: f32 = 0.09;

/// A planet's palettes and paints, ready for looking up colors.
pub struct Ramps {
    pub land: Ramp,
    pub sea: Ramp,
    /// The paints beneath the ice, the relief and the coastline.
    pub beneath: Paints,
    /// The paints above the ice, the relief and the coastline.
    pub above: Paints,
}

/// The inputs for shading one tile of a planet.
pub struct Shader<'a> {
    plan: &'a PlanetColors,
    planet: &'a PlanetSettings,
    ramps: &'a Ramps,
    sea_level: f32,
    mapping: &'a Mapping<'a>,
    alpha: Alpha,
    is_globe: bool,
    /// The direction of the sun from the sphere's center.
    sun: [f32; 3],
    /// The number of pixels in a canvas unit.
    pixels_per_unit: f32,
}

/// Returns the dot product of each vector with `direction`.
#[inline(always)]
fn along<S: Simd>(vectors: Vectors<S>, direction: [f32; 3]) -> Floats<S> {
    vectors[0].fused(direction[0], vectors[1].fused(direction[1], vectors[2] * direction[2]))
}

impl<'a> Shader<'a> {
    pub fn new(plan: &'a PlanetColors, ramps: &'a Ramps, sea_level: f64, mapping: &'a Mapping, alpha: Alpha) -> Self {
        Self {
            plan,
            planet: &plan.settings,
            ramps,
            sea_level: sea_level as f32,
            mapping,
            alpha,
            is_globe: mapping.chart.projection == Projection::Globe,
            sun: [0, 1, 2].map(|component| (0..3).map(|axis| SUN[axis] * mapping.frame[axis][component]).sum()),
            pixels_per_unit: (mapping.stage.size.width as f64 / CANVAS_WIDTH) as f32,
        }
    }

    /// Returns sixteen finished pixels. `coverage` is the fraction of each that the planet covers, and `ground` is
    /// `None` if it covers none of them.
    #[inline(always)]
    pub fn pixels<S: Simd>(
        &self,
        row: &Row,
        column: isize,
        coverage: Floats<S>,
        ground: Option<&Ground<S>>,
    ) -> Words<S> {
        let simd = coverage.simd;
        let zero = splat(simd, 0.0);
        let x = self.mapping.xs(simd, column);
        let mut colors = [zero; 3];
        let mut opacity = zero;
        let mut dither_input = x.fused(x, row.y * row.y);
        if coverage.simd_lt(1.0).any_true() && !self.plan.is_paint_alone {
            (colors, opacity) = self.surroundings(row, column, x);
        }
        if let Some(ground) = ground
            && self.plan.is_paint_alone
        {
            let (paint, paint_opacity) = self.ramps.beneath.lay_over(([zero; 3], zero), ground.values, ground.pixel);
            colors = shading::scale(paint, coverage);
            opacity = paint_opacity * coverage;
        } else if let Some(ground) = ground {
            colors = shading::mix(colors, self.surface(ground), coverage);
            opacity = one_minus(opacity).fused(coverage, opacity);
            dither_input = coverage.simd_gt(0.0).select(ground.height, dither_input);
        }
        let thresholds = if self.plan.dither { shading::dither(dither_input) } else { splat(simd, 0.5) };
        pack_translucent(colors, opacity, thresholds, self.alpha)
    }

    /// Returns the opaque colors of the planet's surface.
    #[inline(always)]
    fn surface<S: Simd>(&self, ground: &Ground<S>) -> Colors<S> {
        let planet = self.planet;
        let simd = ground.height.simd;
        let altitude = ground.height - self.sea_level;
        let change = length(ground.changes);
        let inverse_peaks = (1.0 / planet.peaks) as f32;
        let inverse_depths = (1.0 / planet.depths) as f32;
        let land_coverage = shading::coverage_above(altitude, change);
        let mut colors = [altitude; 3];
        if land_coverage.simd_lt(1.0).any_true() {
            colors = self.ramps.sea.colors(altitude * -inverse_depths, change * inverse_depths);
        }
        if land_coverage.simd_gt(0.0).any_true() {
            let land = self.ramps.land.colors(altitude * inverse_peaks, change * inverse_peaks);
            let mixed = shading::mix(colors, land, land_coverage);
            for channel in 0..3 {
                colors[channel] = land_coverage.simd_lt(1.0).select(mixed[channel], land[channel]);
            }
        }

        let opaque = splat(simd, 1.0);
        colors = self.ramps.beneath.lay_over((colors, opaque), ground.values, ground.pixel).0;

        let mut roughness = land_coverage;
        if planet.ice > 0.0 {
            // Ice reaches farther over high ground, which gives the caps a coast of their own.
            let coldness = altitude.fused(0.12 * inverse_peaks, ground.point[2].abs()) - (1.0 - planet.ice) as f32;
            let frozen = shading::coverage_above(coldness, change.fused(0.12 * inverse_peaks, 0.004));
            colors = shading::mix(colors, shading::solid(simd, ICE), frozen);
            roughness = frozen.fused(-roughness + 0.4, roughness);
        }
        if planet.relief > 0.0 {
            colors =
                shading::scale(colors, self.hillshade(ground, roughness * (planet.relief / planet.stretch) as f32));
        }
        if planet.coastline > 0.0 {
            let on_coast =
                shading::line_coverage(altitude, change, splat(simd, planet.coastline as f32 * self.pixels_per_unit));
            colors = shading::mix(colors, shading::solid(simd, COAST), on_coast);
        }
        colors = self.ramps.above.lay_over((colors, opaque), ground.values, ground.pixel).0;
        if planet.graticule > 0 {
            colors = shading::mix(colors, shading::solid(simd, GRATICULE), self.on_graticule(ground) * 0.8);
        }
        if self.is_globe { self.lit(colors, ground) } else { colors }
    }

    /// Returns the brightness of the slopes. A globe is lit by the sun. A map is lit from the northwest, and less so
    /// toward the poles, where northwest is every direction at once.
    #[inline(always)]
    fn hillshade<S: Simd>(&self, ground: &Ground<S>, exaggeration: Floats<S>) -> Floats<S> {
        let gradient = shading::scale(ground.gradient(), exaggeration);
        let [east, north] = ground.compass(gradient);
        let fall = if self.is_globe {
            along(gradient, self.sun) * -1.5
        } else {
            (east - north) * std::f32::consts::FRAC_1_SQRT_2
        };
        shading::hillshade(fall, dot(gradient, gradient))
    }

    /// Returns the fraction of each pixel that a line of latitude or longitude covers.
    #[inline(always)]
    fn on_graticule<S: Simd>(&self, ground: &Ground<S>) -> Floats<S> {
        let [x, y, z] = ground.point;
        let [right, down] = ground.point_changes;
        let cos_lat = ground.cos_lat();
        let lines_per_turn = 4.0 * self.planet.graticule as f32;
        let width = splat(x.simd, GRATICULE_WIDTH * self.pixels_per_unit);
        let lon = math::angle([x, y]) * lines_per_turn;
        let lat = math::angle([cos_lat, z]) * lines_per_turn;
        let lon_change = length([x * right[1] - y * right[0], x * down[1] - y * down[0]]) / (cos_lat * cos_lat);
        let lat_change = length([right[2], down[2]]) / cos_lat;
        let meridian = shading::line_coverage(lon - lon.round_ties_even(), lon_change * (lines_per_turn / TAU), width);
        let parallel = shading::line_coverage(lat - lat.round_ties_even(), lat_change * (lines_per_turn / TAU), width);
        meridian.max(parallel)
    }

    /// Returns the brightness, up to 1 in full day, given the cosine of the angle to the sun.
    #[inline(always)]
    fn daylight<S: Simd>(&self, toward_sun: Floats<S>) -> Floats<S> {
        let day = math::smoothstep(toward_sun.fused(0.8, 0.28));
        one_minus(day).fused(-self.planet.night as f32, 1.0)
    }

    /// Adds the haze that thickens toward the rim, and darkens the night side.
    #[inline(always)]
    fn lit<S: Simd>(&self, colors: Colors<S>, ground: &Ground<S>) -> Colors<S> {
        let slant = one_minus(saturate(along(ground.point, self.mapping.frame[2])));
        let haze = (slant * slant).fused(slant * 0.9, 0.05) * self.planet.atmosphere as f32;
        let hazy = shading::mix(colors, shading::solid(slant.simd, self.planet.air_color), haze);
        shading::scale(hazy, self.daylight(along(ground.point, self.sun)))
    }

    /// Returns the premultiplied colors of the sky and the air's glow, and their opacity.
    #[inline(always)]
    fn surroundings<S: Simd>(&self, row: &Row, column: isize, x: Floats<S>) -> (Colors<S>, Floats<S>) {
        let planet = self.planet;
        let simd = x.simd;
        let (mut colors, mut opacity) = match planet.sky {
            Sky::Clear => ([splat(simd, 0.0); 3], splat(simd, 0.0)),
            _ => (shading::solid(simd, planet.sky_color), splat(simd, 1.0)),
        };
        if planet.sky == Sky::Stars {
            colors = shading::mix(colors, shading::solid(simd, ICE), self.stars(simd, column, row.index));
        }
        let air_radius = 1.0 + 1.01 * AIR_HEIGHT;
        let is_near_globe = x.fused(x, row.y * row.y).simd_lt(air_radius * air_radius).any_true();
        if self.is_globe && planet.atmosphere > 0.0 && is_near_globe {
            let radius = length([x, splat(simd, row.y)]).max(1.0);
            let density = saturate(one_minus((radius - 1.0) * (1.0 / AIR_HEIGHT)));
            let daylight = self.daylight(x.fused(SUN[0], row.y * SUN[1]) / radius);
            let glow = density * density * density * density * daylight * (0.8 * planet.atmosphere as f32);
            colors = shading::mix(colors, shading::solid(simd, planet.air_color), glow);
            opacity = one_minus(opacity).fused(glow, opacity);
        }
        (colors, opacity)
    }

    /// Returns the brightness of the stars at each pixel. The stars are the same at any size of the picture. A star
    /// that would be smaller than a pixel is dimmer instead.
    #[inline(always)]
    fn stars<S: Simd>(&self, simd: S, column: isize, row: isize) -> Floats<S> {
        let cell_pixels = STAR_CELL * self.pixels_per_unit;
        let cell_pos =
            [(lane_numbers(simd) + (column as f32 + 0.5)) / cell_pixels, splat(simd, (row as f32 + 0.5) / cell_pixels)];
        let bits = mix(words_from(cell_pos[0]) * MULTIPLIERS[0] + mix(words_from(cell_pos[1]) + self.plan.star_seed));
        let mut offset = cell_pos;
        for axis in 0..2 {
            let star = floats_from((bits >> (8 * axis as u32)) & 255).fused(0.7 / 255.0, 0.15);
            offset[axis] = (cell_pos[axis] - cell_pos[axis].floor() - star) * cell_pixels;
        }
        let largest_radius = (1.41 * self.pixels_per_unit).max(1.0);
        if !offset[0].abs().max(offset[1].abs()).simd_lt(largest_radius).any_true() {
            return splat(simd, 0.0);
        }
        // Most stars are faint, and a few are bright.
        let rank = floats_from(bits >> 16) * (1.0 / 65_536.0);
        let brightness = math::power(rank, 10.0);
        let radius = brightness.fused(0.7, 0.7) * self.pixels_per_unit;
        let drawn_radius = radius.max(1.0);
        math::smoothstep(one_minus(length(offset) / drawn_radius))
            * brightness
            * (radius * radius / (drawn_radius * drawn_radius))
    }
}
