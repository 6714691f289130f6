//! Packs finished colors into the bytes of pixels.

use serde::{Deserialize, Serialize};

use crate::{
    base::simd::{Floats, Simd, SimdBase, SimdFloat, Words, splat},
    plan::NormalsPlan,
    values::color::shading::{self, Colors},
};

/// How the colors of transparent pixels are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Alpha {
    /// The colors are independent of the opacity, as files need them.
    Straight,
    /// The colors are multiplied by the opacity, as screens need them.
    Premultiplied,
}

/// Packs premultiplied colors into pixels of the form `alpha`. `threshold` decides how each color is rounded.
#[inline(always)]
pub fn pack_translucent<S: Simd>(
    colors: Colors<S>,
    opacity: Floats<S>,
    threshold: Floats<S>,
    alpha: Alpha,
) -> Words<S> {
    let colors = match alpha {
        Alpha::Premultiplied => colors,
        Alpha::Straight => shading::scale(colors, splat(opacity.simd, 1.0) / opacity.max(1e-6)),
    };
    shading::pack(colors, opacity, threshold)
}

/// Returns the pixels of a normal map, given the noise's rightward and upward slopes.
#[inline(always)]
pub fn pack_normals<S: Simd>([right, up]: [Floats<S>; 2], plan: NormalsPlan) -> Words<S> {
    let simd = right.simd;
    let strength = plan.strength;
    let x = right * -strength;
    let y = up * if plan.is_green_up { -strength } else { strength };
    let scale = splat(simd, 127.5) / x.mul_add(x, y.mul_add(y, 1.0)).sqrt();
    shading::pack([x.mul_add(scale, 127.5), y.mul_add(scale, 127.5), scale + 127.5], splat(simd, 1.0), splat(simd, 0.5))
}
