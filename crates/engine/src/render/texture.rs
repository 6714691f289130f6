//! Paints the noise plane: as a texture, as normals, or as the backdrop beneath a flow's ink.

use super::{
    Alpha,
    pack::{pack_normals, pack_translucent},
    paints::Paints,
    tiles::{Tile, ValuesStage, store_pixels},
};
use crate::{
    base::{
        geometry::{CANVAS_WIDTH, PlaneGrid, Region},
        simd::{
            Floats, LANES, Select, Simd, SimdBase, SimdFloat, Words, length, one_minus, outlined, pick, splat,
            vectorized,
        },
    },
    model::{
        flow::InkLayer,
        source::{Draft, Points, Sites, TileValues},
    },
    plan::{NormalsPlan, Paper, Surface, TextureColors},
    scene::ColorSettings,
    values::color::shading::{self, Colors, Ramp},
};

/// Returns the grid of noise positions at which `region` is sampled.
fn grid(stage: &ValuesStage, region: Region) -> PlaneGrid {
    let Surface::Plane { viewport, z } = stage.plan.surface else { unreachable!("a texture lies on a plane") };
    PlaneGrid { axes: stage.axes(viewport), z, region }
}

/// Computes the values of `region` and its border, except those that `values` already holds.
pub fn fill_values(stage: &ValuesStage, region: Region, border: usize, values: &mut TileValues) {
    let PlaneGrid { axes, z, .. } = grid(stage, region);
    let draft = stage.tolerance.map(|tolerance| Draft { tolerance, is_needed: &|_| true });
    stage.source.fill_tile(&Sites { region, border, points: Points::Grid { axes, z }, draft }, values);
}

/// Returns the pixels per noise unit along x and y. These factors turn a change across a pixel into a slope that is the
/// same at any resolution.
fn pixels_per_unit(stage: &ValuesStage) -> [f32; 2] {
    grid(stage, Region::default()).axes.map(|axis| (1.0 / axis.step()) as f32)
}

/// Fills a tile with its exact values.
pub fn measure(stage: &ValuesStage, Tile { region, out, stride, .. }: Tile<f32>) {
    stage.source.fill_plane(&grid(stage, region), out, stride);
}

/// Paints a tile of a normal map.
pub fn paint_normals(stage: &ValuesStage, plan: NormalsPlan, Tile { region, out, stride, values, .. }: Tile<u32>) {
    fill_values(stage, region, 1, values);
    let per_unit = pixels_per_unit(stage);
    vectorized!(simd => for row in 0..region.height {
        for column in (0..region.width).step_by(LANES) {
            let [right, down] = values.heights.changes(simd, [column, row]);
            let pixels = pack_normals([right * per_unit[0], -(down * per_unit[1])], plan);
            store_pixels(out, stride, region, [column, row], pixels.to_array());
        }
    });
}

/// The painter of a texture or of a flow, with its palettes turned into ramps.
pub struct TexturePainter {
    plan: TextureColors,
    ramp: Ramp,
    /// The paints beneath the lighting, or beneath a flow's ink.
    beneath: Paints,
    /// The paints above the lighting and the ink.
    above: Paints,
    /// Whether bands, relief or contours need the change across each pixel, and so a border around each tile.
    pub needs_slopes: bool,
}

impl TexturePainter {
    pub fn new(plan: &TextureColors) -> Self {
        let ColorSettings { ref palette, bands, relief, contours, .. } = plan.settings;
        let needs_slopes = plan.strength > 0.0 && (bands > 0 || relief > 0.0 || contours > 0);
        let [beneath, above] = Paints::of(&plan.paints);
        Self { plan: plan.clone(), ramp: Ramp::new(palette, bands), beneath, above, needs_slopes }
    }

    /// Computes a tile's values if they show, and colors them. A flow's `ink` is laid on top.
    pub fn paint(&self, stage: &ValuesStage, ink: Option<&InkLayer>, alpha: Alpha, tile: Tile<u32>) {
        let Tile { region, out, stride, values, .. } = tile;
        if self.plan.strength > 0.0 || !self.plan.paints.is_empty() {
            fill_values(stage, region, self.needs_slopes.into(), values);
        }
        let settings = &self.plan.settings;
        let [low, high] = settings.range;
        let (sin, cos) = settings.light.to_radians().sin_cos();
        let shader = Shader {
            painter: self,
            settings,
            values,
            has_ink: ink.is_some(),
            low: low as f32,
            inverse_range: (1.0 / (high - low)) as f32,
            pixels_per_unit: pixels_per_unit(stage),
            toward_light: [sin as f32, -cos as f32],
            contour_width: (settings.contour_width * stage.size.width as f64 / CANVAS_WIDTH) as f32,
        };

        // The simplest case has its own loop, because it has to be the fastest.
        let is_plain = !self.needs_slopes && settings.bands == 0 && !self.ramp.has_alpha();
        if is_plain && ink.is_none() && self.plan.paints.is_empty() {
            for row in 0..region.height {
                let out = &mut out[row * stride..][..region.width];
                self.ramp.paint_row(values.heights.row(row), [shader.low, shader.inverse_range], settings.dither, out);
            }
            return;
        }
        vectorized!(simd => for row in 0..region.height {
            for column in (0..region.width).step_by(LANES) {
                let pixels = if let Some(ink) = ink {
                    let position = [region.left + column as isize, region.top + row as isize];
                    let ink = read_ink(simd, ink, position, stage.samples);
                    shader.under_ink(ink, [column, row], alpha)
                } else {
                    shader.without_ink(simd, [column, row], alpha)
                };
                store_pixels(out, stride, region, [column, row], pixels.to_array());
            }
        });
    }
}

/// Reads the premultiplied ink at sixteen samples. All the samples of one pixel have the same ink.
#[inline(always)]
fn read_ink<S: Simd>(simd: S, ink: &InkLayer, [left, top]: [isize; 2], samples: usize) -> [Floats<S>; 4] {
    if samples == 1 {
        return ink.read(simd, left, top);
    }
    let [r, g, b, a] = ink.read(simd, left / samples as isize, top / samples as isize);
    let pixels = Words::from_fn(simd, |lane| ((left as usize % samples + lane) / samples) as u32);
    [pick(r, pixels), pick(g, pixels), pick(b, pixels), pick(a, pixels)]
}

/// The inputs for coloring the values of one tile.
struct Shader<'a> {
    painter: &'a TexturePainter,
    settings: &'a ColorSettings,
    values: &'a TileValues,
    /// Whether the picture is a flow. Its paint is then no part of the backdrop, and does not fade with it.
    has_ink: bool,
    /// The value at the start of the palette.
    low: f32,
    /// The reciprocal of the range of values that the palette spans.
    inverse_range: f32,
    pixels_per_unit: [f32; 2],
    /// The unit vector toward the light, with x rightward and y downward.
    toward_light: [f32; 2],
    /// The width of a thin contour, in pixels.
    contour_width: f32,
}

impl Shader<'_> {
    /// Maps values to positions in the palette, which runs from 0 to 1.
    #[inline(always)]
    fn palette_positions<S: Simd>(&self, values: Floats<S>) -> Floats<S> {
        (values - self.low) * self.inverse_range
    }

    /// Returns the thresholds at which colors are rounded up to the next byte.
    #[inline(always)]
    fn thresholds<S: Simd>(&self, values: Floats<S>) -> Floats<S> {
        if self.settings.dither { shading::dither(values) } else { splat(values.simd, 0.5) }
    }

    /// Converts changes across a pixel to slopes per noise unit.
    #[inline(always)]
    fn slopes<S: Simd>(&self, [right, down]: [Floats<S>; 2]) -> [Floats<S>; 2] {
        [right * self.pixels_per_unit[0], down * self.pixels_per_unit[1]]
    }

    /// Returns the texture's colors, which are not premultiplied, and their opacity.
    #[inline(always)]
    fn colors<S: Simd>(&self, simd: S, pixel: [usize; 2]) -> (Colors<S>, Floats<S>) {
        outlined!(simd, {
            let values = self.values.heights.at(simd, pixel);
            let changes = if self.painter.needs_slopes {
                self.values.heights.changes(simd, pixel)
            } else {
                [splat(simd, 0.0); 2]
            };
            let position = self.palette_positions(values);
            let change =
                if self.painter.needs_slopes { length(changes) * self.inverse_range.abs() } else { changes[0] };
            let (mut colors, mut opacity) = self.painter.ramp.translucent_colors(position, change);
            if !self.has_ink {
                (colors, opacity) = self.painter.beneath.lay_over_straight((colors, opacity), self.values, pixel);
            }
            if self.settings.relief > 0.0 {
                let [right, down] = self.slopes(changes);
                let mut relief = splat(simd, self.settings.relief as f32);
                if self.settings.water > 0.0 {
                    relief *= shading::coverage_above(position - self.settings.water as f32, change);
                }
                let right = right * relief;
                let down = down * relief;
                let fall = right.mul_add(-self.toward_light[0], down * -self.toward_light[1]);
                colors = shading::scale(colors, shading::hillshade(fall, right.mul_add(right, down * down)));
            }
            if self.settings.contours > 0 {
                let count = self.settings.contours as f32;
                let nearest = (position * count).round_ties_even();
                // Every fifth contour is bold.
                let is_bold = ((nearest * 0.2).round_ties_even() * 5.0).simd_eq(nearest);
                let width = is_bold.select(splat(simd, 2.0), splat(simd, 1.0)) * self.contour_width;
                let on_line = shading::line_coverage(position * count - nearest, change * count, width);
                // Flat ground that happens to lie at a contour's value gets no line.
                let mut on_line = change.simd_gt(0.0).select(on_line, splat(simd, 0.0));
                if self.painter.ramp.has_alpha() {
                    opacity = one_minus(opacity).mul_add(on_line, opacity);
                    on_line /= opacity.max(1e-6);
                }
                colors = shading::mix(colors, shading::solid(simd, self.settings.contour_color), on_line);
            }
            (colors, opacity)
        })
    }

    /// Returns the finished pixels of a picture that has no flow.
    #[inline(always)]
    fn without_ink<S: Simd>(&self, simd: S, pixel: [usize; 2], alpha: Alpha) -> Words<S> {
        let (mut colors, opacity) = self.painter.above.lay_over_straight(self.colors(simd, pixel), self.values, pixel);
        if alpha == Alpha::Premultiplied && self.painter.ramp.has_alpha() {
            colors = shading::scale([colors[0].min(255.0), colors[1].min(255.0), colors[2].min(255.0)], opacity);
        }
        shading::pack(colors, opacity, self.thresholds(self.values.heights.at(simd, pixel)))
    }

    /// Returns the finished pixels of a flow: paper, backdrop, lower paints, ink and upper paints, in that order.
    #[inline(always)]
    fn under_ink<S: Simd>(&self, [r, g, b, opacity]: [Floats<S>; 4], pixel: [usize; 2], alpha: Alpha) -> Words<S> {
        let simd = opacity.simd;
        let mut thresholds = splat(simd, 0.5);
        let mut beneath = ([splat(simd, 0.0); 3], splat(simd, 0.0));
        if let Paper::Solid(paper) = self.painter.plan.paper {
            beneath = (shading::solid(simd, paper), splat(simd, 1.0));
        }
        if self.painter.plan.strength > 0.0 {
            let (texture, texture_opacity) = self.colors(simd, pixel);
            beneath.0 = shading::mix(beneath.0, texture, texture_opacity * self.painter.plan.strength);
            thresholds = self.thresholds(self.values.heights.at(simd, pixel));
        }
        let (ground, ground_opacity) = self.painter.beneath.lay_over(beneath, self.values, pixel);
        let uncovered = one_minus(opacity);
        let inked = [ground[0].mul_add(uncovered, r), ground[1].mul_add(uncovered, g), ground[2].mul_add(uncovered, b)];
        let (colors, opacity) =
            self.painter.above.lay_over((inked, ground_opacity.mul_add(uncovered, opacity)), self.values, pixel);
        match self.painter.plan.paper {
            Paper::Solid(_) => shading::pack(colors, splat(simd, 1.0), thresholds),
            Paper::Clear => pack_translucent(colors, opacity, thresholds, alpha),
        }
    }
}
