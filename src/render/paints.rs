//! The layers that paint.

use crate::{
    color::shading::{self, Colors, Ramp},
    plan::PaintPlan,
    simd::{Floats, Portable, Simd, SimdBase, SimdFloat, SimdMask, one_minus, splat},
    source::TileValues,
};

/// Premultiplied colors, and their opacity.
pub type Coat<S> = (Colors<S>, Floats<S>);

/// From the bottom up.
pub struct Paints(Vec<Paint>);

struct Paint {
    place: usize,
    /// `None` for an image's own colors.
    ramp: Option<Ramp>,
}

impl Paints {
    /// Those beneath the lighting, and those above it.
    pub fn of(plans: &[PaintPlan]) -> [Self; 2] {
        let paint = |plan: &PaintPlan| Paint {
            place: plan.place,
            ramp: plan.palette.as_ref().map(|palette| Ramp::new(palette, 0)),
        };
        [false, true].map(|is_above| Self(plans.iter().filter(|plan| plan.is_above == is_above).map(paint).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn lay_over<S: Simd>(
        &self,
        (mut colors, mut opacity): Coat<S>,
        values: &TileValues,
        pixel: [usize; 2],
    ) -> Coat<S> {
        let simd = opacity.simd;
        for Paint { place, ramp } in &self.0 {
            let mut cover = values.paints[*place].opacity.at(simd, pixel);
            if !cover.simd_gt(0.0).any_true() {
                continue;
            }
            let paint = if let Some(ramp) = ramp {
                let position = values.paints[*place].shade.at(simd, pixel).fused(0.5, 0.5);
                let (paint, alpha) = ramp.translucent_colors(position, splat(simd, 0.0));
                cover *= alpha;
                paint
            } else {
                let [red, green, blue] = &values.layers[*place].colors;
                [red.at(simd, pixel), green.at(simd, pixel), blue.at(simd, pixel)]
            };
            colors = shading::mix(colors, paint, cover);
            opacity = one_minus(opacity).mul_add(cover, opacity);
        }
        (colors, opacity)
    }

    /// For colors that are not premultiplied.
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
