//! The color spaces in which two colors can be blended.

use std::f32::consts::{PI, TAU};

use csscolorparser::Color;

use super::Rgb;
use crate::values::param::choice;

/// The chroma below which a color counts as a gray, which has no hue of its own.
const GRAY_CHROMA: f32 = 0.02;

choice! {
    /// A color space in which colors are blended. Oklab is Björn Ottosson's (2020), and Oklch is its polar form.
    ColorSpace {
        Srgb = "srgb", "sRGB";
        Oklab = "oklab", "Oklab";
        Oklch = "oklch", "Round the hues";
    }
}

impl ColorSpace {
    /// Returns the color that lies the fraction `t` of the way between two colors, in sRGB levels from 0 to 255.
    pub fn levels_between(self, from: Rgb, to: Rgb, t: f64) -> [f64; 3] {
        if self == Self::Srgb || t <= 0.0 || t >= 1.0 || from == to {
            let [from, to] = [from, to].map(|color| color.0.map(f64::from));
            return [0, 1, 2].map(|channel| from[channel] + (to[channel] - from[channel]) * t);
        }
        let [from, to] = [from, to].map(|Rgb([r, g, b])| Color::from_rgba8(r, g, b, u8::MAX));
        let t = t as f32;
        let [lightness, a, b] = mixed_oklab(&from, &to, t);
        let (mut chroma, mut hue) = (a.hypot(b), b.atan2(a));
        let ([_, from_chroma, from_hue, _], [_, to_chroma, to_hue, _]) = (from.to_oklcha(), to.to_oklcha());
        if self == Self::Oklch && from_chroma.min(to_chroma) > GRAY_CHROMA {
            chroma = from_chroma + (to_chroma - from_chroma) * t;
            hue = from_hue + ((to_hue - from_hue + PI).rem_euclid(TAU) - PI) * t;
        }
        let Color { r, g, b, .. } = Color::from_oklcha(lightness, chroma, hue, 1.0);
        [r, g, b].map(|level| 255.0 * f64::from(level.clamp(0.0, 1.0)))
    }
}

fn mixed_oklab(from: &Color, to: &Color, t: f32) -> [f32; 3] {
    let [from, to] = [from, to].map(Color::to_oklaba);
    [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * t)
}
