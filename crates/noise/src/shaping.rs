//! What happens to the sum of the octaves: a pattern, then equalizing, then a power curve.

use alloc::sync::Arc;
use core::f64::consts::PI;

#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::{
    Distribution, Domain, NoiseSettings, Scale, Shape,
    geometry::smoothstep,
    simd::{Floats, LANES, Portable, Select, Simd, SimdBase, SimdFloat, math, one_minus, saturate, splat},
    wide,
};

/// The fraction of a wood ring over which it darkens slowly. Over the rest it lightens quickly.
const RING_RISE: f64 = 0.8;
/// The fraction of a terrace that is slope.
const TERRACE_SLOPE: f64 = 0.25;
/// The slant of marble's veins: this many cross a unit of y for each one that crosses a unit of x.
const VEIN_SLANT: f64 = 0.6;

/// The steps that turn the sum of the octaves into the noise's value.
#[derive(Debug, Clone)]
pub struct Shaping {
    shape: Shape,
    repeats: f64,
    /// The scales that count marble's straight veins along x and y, if there are any veins.
    pub veins: Option<[Scale; 2]>,
    pub equalizer: Option<Arc<Distribution>>,
    pub power: f64,
}

impl Shaping {
    /// Builds a shaping that has only the pattern, with no equalizing and no power curve.
    pub fn pattern(settings: &NoiseSettings, domain: &Domain) -> Self {
        let along = |axis, slant: f64| Scale::new(settings.veins * slant, 0.0, domain.period(axis));
        let has_veins = settings.shape == Shape::Marble && settings.veins > 0.0;
        let veins = has_veins.then(|| [along(0, 1.0), along(1, VEIN_SLANT)]);
        Self { shape: settings.shape, repeats: settings.repeats, veins, equalizer: None, power: 1.0 }
    }

    pub fn later(&self, seconds: f64) -> Self {
        Self { veins: self.veins.map(|veins| veins.map(|scale| scale.later(seconds))), ..self.clone() }
    }

    pub fn is_identity(&self) -> bool {
        self.shape == Shape::None && self.equalizer.is_none() && self.power == 1.0
    }

    /// Turns the sum of the octaves at a point into the value. Only marble's veins depend on the point itself.
    pub fn apply(&self, sum: f64, point: [f64; 3]) -> f64 {
        self.apply_with_slope(sum, point).0
    }

    /// Returns the value, and its derivative with respect to the sum.
    #[inline]
    pub fn apply_with_slope(&self, sum: f64, [x, y, _]: [f64; 3]) -> (f64, f64) {
        let phase = sum * self.repeats;
        let fraction = phase - phase.floor();
        let (mut value, mut slope) = match self.shape {
            Shape::None => (sum, 1.0),
            Shape::Marble => {
                let straight = self.veins.map_or(0.0, |[u, v]| u.locate(x).fraction + v.locate(y).fraction);
                let (sin, cos) = (PI * (straight + phase)).sin_cos();
                (2.0 * sin.abs() - 1.0, (2.0 * PI).copysign(sin) * cos * self.repeats)
            }
            Shape::Wood => {
                let rising = fraction / RING_RISE;
                let falling = (1.0 - fraction) / (1.0 - RING_RISE);
                let darkness = smoothstep(rising.min(falling));
                let rate = if rising < falling { 1.0 / RING_RISE } else { -1.0 / (1.0 - RING_RISE) };
                let darkening = smoothstep_slope(rising.min(falling)) * rate * self.repeats;
                (1.0 - 2.0 * darkness.powi(2), -4.0 * darkness * darkening)
            }
            Shape::Terraces => {
                let progress = (fraction - 0.5) / TERRACE_SLOPE + 0.5;
                ((phase.floor() + smoothstep(progress)) / self.repeats, smoothstep_slope(progress) / TERRACE_SLOPE)
            }
        };
        if let Some(equalizer) = &self.equalizer {
            slope *= 2.0 * equalizer.density(value);
            value = 2.0 * equalizer.rank(value) - 1.0;
        }
        if self.power != 1.0 && value.abs() < 1.0 {
            let base = f64::midpoint(value, 1.0);
            let curved = base.powf(self.power);
            slope *= self.power * curved / base;
            value = 2.0 * curved - 1.0;
        }
        (value, slope)
    }

    /// Returns the gradient that the sum would need in order to move the pattern as marble's straight veins do.
    pub fn gradient_of_veins(&self) -> [f64; 3] {
        self.veins.map_or([0.0; 3], |[u, v]| [u.frequency / self.repeats, v.frequency / self.repeats, 0.0])
    }

    /// Computes [`Self::apply_with_slope`] in every lane.
    #[inline(always)]
    pub fn apply_wide<S: Simd>(&self, sum: Floats<S>, [x, y]: [&[f64; LANES]; 2]) -> (Floats<S>, Floats<S>) {
        let simd = sum.simd;
        let repeats = self.repeats as f32;
        let phase = sum * repeats;
        let fraction = phase - phase.floor();
        let (mut value, mut slope) = match self.shape {
            Shape::None => (sum, splat(simd, 1.0)),
            Shape::Marble => {
                let mut phase = phase;
                if let Some([u, v]) = &self.veins {
                    phase += wide::locate(simd, x, u).fraction + wide::locate(simd, y, v).fraction;
                }
                let [cos, sin] = math::direction(phase * 0.5);
                (sin.abs().fused(2.0, -1.0), splat(simd, 2.0 * PI as f32 * repeats).copysign(sin) * cos)
            }
            Shape::Wood => {
                let rise = (1.0 / RING_RISE) as f32;
                let fall = (1.0 / (1.0 - RING_RISE)) as f32;
                let [rising, falling] = [fraction * rise, one_minus(fraction) * fall];
                let darkness = math::smoothstep(rising.min(falling));
                let rate = rising.simd_lt(falling).select(splat(simd, rise), splat(simd, -fall));
                let darkening = math::smoothstep_slope(rising.min(falling)) * rate * repeats;
                ((darkness * darkness).fused(-2.0, 1.0), darkness * darkening * -4.0)
            }
            Shape::Terraces => {
                let steepness = (1.0 / TERRACE_SLOPE) as f32;
                let progress = (fraction - 0.5).fused(steepness, 0.5);
                ((phase.floor() + math::smoothstep(progress)) / repeats, math::smoothstep_slope(progress) * steepness)
            }
        };
        if let Some(equalizer) = &self.equalizer {
            slope *= equalizer.densities(value) * 2.0;
            value = equalizer.ranks(value).fused(2.0, -1.0);
        }
        if self.power != 1.0 {
            let base = saturate(value.fused(0.5, 0.5));
            let curved = math::power(base, self.power as f32);
            let is_curved = value.abs().simd_lt(1.0);
            slope = is_curved.select(slope * self.power as f32 * curved / base.at_least(f32::EPSILON / 4.0), slope);
            value = is_curved.select(curved.fused(2.0, -1.0), value);
        }
        (value, slope)
    }
}

/// Computes the derivative of [`smoothstep`].
fn smoothstep_slope(fraction: f64) -> f64 {
    let t = fraction.clamp(0.0, 1.0);
    6.0 * t * (1.0 - t)
}
