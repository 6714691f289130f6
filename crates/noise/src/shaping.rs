//! What happens to the sum of the octaves: a pattern, then equalizing, then a power curve.

use std::f64::consts::PI;

use crate::{
    Distribution, Domain, Motion, NoiseSettings, Scale, Shape,
    geometry::smoothstep,
    simd::{Floats, LANES, Portable, Select, Simd, SimdBase, SimdFloat, math, one_minus, saturate},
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
    pub equalizer: Option<Distribution>,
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

    /// Makes the veins drift along with the octaves.
    pub fn set_moving(&mut self, motion: &Motion) {
        for (axis, scale) in self.veins.iter_mut().flatten().enumerate() {
            motion.drift_along(axis, scale);
        }
    }

    pub fn later(&self, seconds: f64) -> Self {
        Self { veins: self.veins.map(|veins| veins.map(|scale| scale.later(seconds))), ..self.clone() }
    }

    pub fn is_identity(&self) -> bool {
        self.shape == Shape::None && self.equalizer.is_none() && self.power == 1.0
    }

    /// Turns the sum of the octaves at a point into the value. Only marble's veins depend on the point itself.
    pub fn apply(&self, sum: f64, [x, y, _]: [f64; 3]) -> f64 {
        let phase = sum * self.repeats;
        let fraction = phase - phase.floor();
        let mut value = match self.shape {
            Shape::None => sum,
            Shape::Marble => {
                let straight = self.veins.map_or(0.0, |[u, v]| u.locate(x).fraction + v.locate(y).fraction);
                2.0 * (PI * (straight + phase)).sin().abs() - 1.0
            }
            Shape::Wood => {
                let rising = fraction / RING_RISE;
                let falling = (1.0 - fraction) / (1.0 - RING_RISE);
                let darkness = smoothstep(rising.min(falling));
                1.0 - 2.0 * darkness.powi(2)
            }
            Shape::Terraces => {
                let climbed = smoothstep((fraction - 0.5) / TERRACE_SLOPE + 0.5);
                (phase.floor() + climbed) / self.repeats
            }
        };
        if let Some(equalizer) = &self.equalizer {
            value = 2.0 * equalizer.rank(value) - 1.0;
        }
        if self.power != 1.0 && value.abs() < 1.0 {
            value = 2.0 * f64::midpoint(value, 1.0).powf(self.power) - 1.0;
        }
        value
    }

    /// Computes [`Self::apply`] in every lane.
    #[inline(always)]
    pub fn apply_wide<S: Simd>(&self, sum: Floats<S>, [x, y]: [&[f64; LANES]; 2]) -> Floats<S> {
        let phase = sum * self.repeats as f32;
        let fraction = phase - phase.floor();
        let mut value = match self.shape {
            Shape::None => sum,
            Shape::Marble => {
                let mut phase = phase;
                if let Some([u, v]) = &self.veins {
                    phase += wide::locate(sum.simd, x, u).fraction + wide::locate(sum.simd, y, v).fraction;
                }
                math::direction(phase * 0.5)[1].abs().fused(2.0, -1.0)
            }
            Shape::Wood => {
                let rise = (1.0 / RING_RISE) as f32;
                let fall = (1.0 / (1.0 - RING_RISE)) as f32;
                let darkness = math::smoothstep((fraction * rise).min(one_minus(fraction) * fall));
                (darkness * darkness).fused(-2.0, 1.0)
            }
            Shape::Terraces => {
                let climbed = math::smoothstep((fraction - 0.5).fused((1.0 / TERRACE_SLOPE) as f32, 0.5));
                (phase.floor() + climbed) / self.repeats as f32
            }
        };
        if let Some(equalizer) = &self.equalizer {
            value = equalizer.ranks(value).fused(2.0, -1.0);
        }
        if self.power != 1.0 {
            let curved = math::power(saturate(value.fused(0.5, 0.5)), self.power as f32).fused(2.0, -1.0);
            value = value.abs().simd_lt(1.0).select(curved, value);
        }
        value
    }
}
