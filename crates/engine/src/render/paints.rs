//! Blends the layers that paint over a picture's colors.

use crate::{
    base::simd::{Floats, Portable, Simd, SimdBase, SimdFloat, SimdMask, one_minus, outlined, splat},
    model::{source::TileValues, stack::LayerId},
    plan::PaintPlan,
    values::color::shading::{self, Colors, Ramp},
};

/// The colors of sixteen pixels, and their opacity. The colors are premultiplied unless a function says otherwise.
pub type Coat<S> = (Colors<S>, Floats<S>);

/// A list of layers that paint, from the bottom up.
pub struct Paints(Vec<Paint>);

/// One layer that paints.
struct Paint {
    layer_id: LayerId,
    /// The layer's palette, or `None` if it paints an image's own colors.
    ramp: Option<Ramp>,
    is_light: bool,
}

impl Paints {
    /// Returns the paints that lie beneath the lighting, and then those that lie above it.
    pub fn of(plans: &[PaintPlan]) -> [Self; 2] {
        let paint = |plan: &PaintPlan| Paint {
            layer_id: plan.layer_id,
            ramp: plan.palette.as_ref().map(|palette| Ramp::new(palette, 0)),
            is_light: plan.is_light,
        };
        [false, true].map(|is_above| Self(plans.iter().filter(|plan| plan.is_above == is_above).map(paint).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lays every paint over the premultiplied colors of the sixteen pixels that start at `pixel`.
    #[inline(always)]
    pub fn lay_over<S: Simd>(
        &self,
        (mut colors, mut opacity): Coat<S>,
        values: &TileValues,
        pixel: [usize; 2],
    ) -> Coat<S> {
        let simd = opacity.simd;
        outlined!(simd, {
            for Paint { layer_id, ramp, is_light } in &self.0 {
                let mut coverage = values.paints[layer_id.slot()].opacity.at(simd, pixel);
                if !coverage.simd_gt(0.0).any_true() {
                    continue;
                }
                let mut paint = if let Some(ramp) = ramp {
                    let position = values.paints[layer_id.slot()].shade.at(simd, pixel).fused(0.5, 0.5);
                    let (paint, alpha) = ramp.translucent_colors(position, splat(simd, 0.0));
                    coverage *= alpha;
                    paint
                } else {
                    let [red, green, blue] = &values.layers[layer_id.slot()].colors;
                    [red.at(simd, pixel), green.at(simd, pixel), blue.at(simd, pixel)]
                };
                if *is_light {
                    // A screen blend adds the light only to the part of each channel that is still dark.
                    for (light, beneath) in paint.iter_mut().zip(colors) {
                        *light = light.mul_add(one_minus(beneath * (1.0 / 255.0)).max(0.0), beneath);
                    }
                }
                colors = shading::mix(colors, paint, coverage);
                opacity = one_minus(opacity).mul_add(coverage, opacity);
            }
            (colors, opacity)
        })
    }

    /// Does the same as [`Self::lay_over`], but takes and returns colors that are not premultiplied.
    #[inline(always)]
    pub fn lay_over_straight<S: Simd>(
        &self,
        (colors, opacity): Coat<S>,
        values: &TileValues,
        pixel: [usize; 2],
    ) -> Coat<S> {
        if self.is_empty() {
            return (colors, opacity);
        }
        let (colors, opacity) = self.lay_over((shading::scale(colors, opacity), opacity), values, pixel);
        (shading::scale(colors, splat(opacity.simd, 1.0) / opacity.max(1e-6)), opacity)
    }
}
