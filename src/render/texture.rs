//! Paints the noise plane: as a texture, or as the backdrop beneath a flow's ink.

use super::{
    Alpha, Stage,
    patch::{Patch, Tile, pack_normals, pack_translucent, put},
};
use crate::{
    color::{
        ColorSettings,
        shading::{self, Colors, Ramp},
    },
    flow::InkLayer,
    geometry::{Axis, CANVAS_WIDTH},
    scene::{Map, Mode, Sampling, Scene},
    simd::{Floats, LANES, Select, Simd, SimdBase, SimdFloat, Words, length, one_minus, splat, vectorized},
};

pub struct TexturePainter {
    ramp: Ramp,
    /// How strongly the texture shows.
    strength: f32,
    pub needs_slopes: bool,
}

fn axes(stage: &Stage) -> [Axis; 2] {
    // Ink is laid on pixels, and its backdrop has to lie beneath it.
    let has_ink = stage.scene.mode() == Mode::Flow && stage.scene.export.map == Map::Color;
    stage.scene.viewport().plane_from_pixels(stage.size, stage.scene.export.sampling == Sampling::Vertices && !has_ink)
}

pub fn measure(stage: &Stage, Tile { region, out, stride, scratch }: Tile<f32>) {
    stage.noise.fill_grid(&axes(stage), stage.scene.z(), region, out, stride, &mut scratch.grid);
}

impl TexturePainter {
    pub fn new(scene: &Scene) -> Self {
        let color = &scene.color;
        let is_normal_map = scene.export.map == Map::Normal;
        let strength = match scene.mode() {
            Mode::Flow if !is_normal_map && scene.export.transparent => 0.0,
            Mode::Flow if !is_normal_map => scene.flow.backdrop as f32,
            _ => 1.0,
        };
        let needs_slopes =
            is_normal_map || (strength > 0.0 && (color.bands > 0 || color.relief > 0.0 || color.contours > 0));
        Self { ramp: Ramp::new(&color.palette, color.bands), strength, needs_slopes }
    }

    pub fn paint(
        &self,
        stage: &Stage,
        ink: Option<&InkLayer>,
        alpha: Alpha,
        Tile { region, out, stride, scratch }: Tile<u32>,
    ) {
        let scene = &stage.scene;
        let axes = axes(stage);
        let border = usize::from(self.needs_slopes);
        let values = scratch.values.reset(region, border);
        if self.strength > 0.0 {
            stage.noise.fill_grid(&axes, scene.z(), region.grown(border), values, Patch::STRIDE, &mut scratch.grid);
        }
        let [low, high] = scene.color.range;
        let (sin, cos) = scene.color.light.to_radians().sin_cos();
        let shader = Shader {
            painter: self,
            settings: &scene.color,
            values: &scratch.values,
            low: low as f32,
            per_value: (1.0 / (high - low)) as f32,
            pixels_per_unit: axes.map(|axis| (1.0 / axis.step()) as f32),
            toward_light: [sin as f32, -cos as f32],
            contour_width: (scene.color.contour_width * stage.size.width as f64 / CANVAS_WIDTH) as f32,
        };
        let is_normal_map = scene.export.map == Map::Normal;

        vectorized!(simd => for row in 0..region.height {
            // The plainest case gets a loop of its own: it is the one that has to be fastest.
            if ink.is_none() && !self.needs_slopes {
                for column in (0..region.width).step_by(LANES) {
                    let values = shader.values.at(simd, [column, row]);
                    let colors = self.ramp.colors(shader.positions(values), values);
                    let pixels = shading::pack(colors, splat(simd, 1.0), shader.thresholds(values));
                    put(out, stride, region, [column, row], pixels.to_array());
                }
                continue;
            }
            for column in (0..region.width).step_by(LANES) {
                let pixels = if is_normal_map {
                    let [right, down] = shader.slopes(shader.values.changes(simd, [column, row]));
                    pack_normals([right, -down], &scene.export)
                } else if let Some(ink) = ink {
                    let ink = ink.read(simd, region.left + column as isize, region.top + row as isize);
                    shader.under_ink(scene, ink, [column, row], alpha)
                } else {
                    let (colors, thresholds) = shader.colors(simd, [column, row]);
                    shading::pack(colors, splat(simd, 1.0), thresholds)
                };
                put(out, stride, region, [column, row], pixels.to_array());
            }
        });
    }
}

/// Colors the values of one tile.
struct Shader<'a> {
    painter: &'a TexturePainter,
    settings: &'a ColorSettings,
    values: &'a Patch,
    low: f32,
    per_value: f32,
    pixels_per_unit: [f32; 2],
    toward_light: [f32; 2],
    /// In pixels.
    contour_width: f32,
}

impl Shader<'_> {
    #[inline(always)]
    fn positions<S: Simd>(&self, values: Floats<S>) -> Floats<S> {
        (values - self.low) * self.per_value
    }

    #[inline(always)]
    fn thresholds<S: Simd>(&self, values: Floats<S>) -> Floats<S> {
        if self.settings.dither { shading::dither(values) } else { splat(values.simd, 0.5) }
    }

    /// Per noise unit, so that they are the same at any resolution.
    #[inline(always)]
    fn slopes<S: Simd>(&self, [right, down]: [Floats<S>; 2]) -> [Floats<S>; 2] {
        [right * self.pixels_per_unit[0], down * self.pixels_per_unit[1]]
    }

    /// The texture's colors, and the thresholds to round them by.
    #[inline(always)]
    fn colors<S: Simd>(&self, simd: S, pixel: [usize; 2]) -> (Colors<S>, Floats<S>) {
        let values = self.values.at(simd, pixel);
        let changes = if self.painter.needs_slopes { self.values.changes(simd, pixel) } else { [splat(simd, 0.0); 2] };
        let position = self.positions(values);
        let change = length(changes) * self.per_value.abs();
        let mut colors = self.painter.ramp.colors(position, change);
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
            let is_bold = ((nearest * 0.2).round_ties_even() * 5.0).simd_eq(nearest);
            let width = is_bold.select(splat(simd, 2.0), splat(simd, 1.0)) * self.contour_width;
            let on_line = shading::line_coverage(position * count - nearest, change * count, width);
            // Flat ground that happens to lie at a contour's value is no line.
            let on_line = change.simd_gt(0.0).select(on_line, splat(simd, 0.0));
            colors = shading::mix(colors, shading::solid(simd, self.settings.contour_color), on_line);
        }
        (colors, self.thresholds(values))
    }

    #[inline(always)]
    fn under_ink<S: Simd>(
        &self,
        scene: &Scene,
        [r, g, b, opacity]: [Floats<S>; 4],
        pixel: [usize; 2],
        alpha: Alpha,
    ) -> Words<S> {
        let simd = opacity.simd;
        let mut beneath = shading::solid(simd, scene.flow.paper);
        let mut thresholds = splat(simd, 0.5);
        if scene.export.transparent {
            return pack_translucent([r, g, b], opacity, thresholds, alpha);
        }
        if self.painter.strength > 0.0 {
            let texture;
            (texture, thresholds) = self.colors(simd, pixel);
            beneath = shading::mix(beneath, texture, splat(simd, self.painter.strength));
        }
        let bare = one_minus(opacity);
        let colors = [beneath[0].mul_add(bare, r), beneath[1].mul_add(bare, g), beneath[2].mul_add(bare, b)];
        shading::pack(colors, splat(simd, 1.0), thresholds)
    }
}
