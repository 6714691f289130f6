//! A spectrum on log axes, and the straight line that persistence and lacunarity predict.

use serde::{Deserialize, Serialize};

use crate::{noise::NoiseSettings, plan::Plan, render::analysis::Spectrum};

/// The least power that is plotted, as a power of ten. Below it lies rounding error.
const FLOOR: f64 = -12.0;

#[derive(Serialize, Deserialize)]
pub struct LogSpectrum {
    pub measured: Vec<[f64; 2]>,
    /// Its slope, and its ends.
    pub predicted: Option<(f64, [[f64; 2]; 2])>,
}

impl LogSpectrum {
    pub fn of(plan: &Plan) -> Self {
        let Spectrum(rings) = Spectrum::of_source(&*plan.build_source(), &plan.values.surface);
        let measured: Vec<_> =
            rings.iter().map(|[frequency, power]| [frequency.log10(), power.log10().max(FLOOR)]).collect();
        let predicted = plan.source.lone_noise().and_then(|noise| Self::predict(&measured, &noise.settings));
        Self { measured, predicted }
    }

    /// The slope is the prediction. Only the line's height is fitted, over the octaves' frequencies.
    fn predict(measured: &[[f64; 2]], settings: &NoiseSettings) -> Option<(f64, [[f64; 2]; 2])> {
        let slope = Spectrum::predicted_slope(settings)?;
        let finest = (settings.octaves.ceil() - 1.0) * settings.lacunarity.log10();
        let within: Vec<_> = measured.iter().filter(|[x, _]| (-0.15..=finest).contains(x)).collect();
        // Rings crowd together on a log axis, so each weighs by its width there.
        let total =
            |term: &dyn Fn(f64, f64) -> f64| within.iter().map(|[x, y]| term(*x, *y) / 10f64.powf(*x)).sum::<f64>();
        let height = total(&|x, y| y - slope * x) / total(&|_, _| 1.0);
        Some((slope, [within.first()?[0], within.last()?[0]].map(|x| [x, (height + slope * x).max(FLOOR)])))
    }
}

/// The label of a power of ten, and none between them.
pub fn power_of_ten(exponent: f64) -> String {
    match exponent {
        _ if exponent.fract() != 0.0 => String::new(),
        -2.0..=3.0 => format!("{}", 10f64.powi(exponent as i32)),
        _ => format!("1e{exponent}"),
    }
}
