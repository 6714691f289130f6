//! A spectrum on log axes, and the straight line that persistence and lacunarity predict.

use noisefield_engine::{model::noise::NoiseSettings, plan::Plan, render::analysis::Spectrum};
use serde::{Deserialize, Serialize};

/// The smallest power that is plotted, as a power of ten. Anything smaller is rounding error.
const MIN_LOG_POWER: f64 = -12.0;

/// A power spectrum whose points are the base-10 logarithms of frequency and power.
#[derive(Serialize, Deserialize)]
pub struct LogSpectrum {
    pub measured: Vec<[f64; 2]>,
    /// The slope and the two ends of the predicted line, if the source is a single noise that has such a slope.
    pub predicted: Option<(f64, [[f64; 2]; 2])>,
}

impl LogSpectrum {
    pub fn of(plan: &Plan) -> Self {
        let Spectrum(rings) = Spectrum::of_source(&*plan.build_source(), &plan.values.surface);
        let measured: Vec<_> =
            rings.iter().map(|[frequency, power]| [frequency.log10(), power.log10().max(MIN_LOG_POWER)]).collect();
        let predicted = plan.source.lone_noise().and_then(|noise| Self::predict(&measured, &noise.settings));
        Self { measured, predicted }
    }

    /// Returns the slope and the ends of the predicted line. The slope comes from the settings alone. Only the line's
    /// height is fitted to the measured points, over the frequencies of the octaves.
    fn predict(measured: &[[f64; 2]], settings: &NoiseSettings) -> Option<(f64, [[f64; 2]; 2])> {
        let slope = Spectrum::predicted_slope(settings)?;
        let max_log_frequency = (settings.octaves.ceil() - 1.0) * settings.lacunarity.log10();
        let in_range: Vec<_> = measured.iter().filter(|[x, _]| (-0.15..=max_log_frequency).contains(x)).collect();
        // The rings crowd together on a log axis, so each is weighted by its width on that axis.
        let weighted_sum =
            |term: &dyn Fn(f64, f64) -> f64| in_range.iter().map(|[x, y]| term(*x, *y) / 10f64.powf(*x)).sum::<f64>();
        let intercept = weighted_sum(&|x, y| y - slope * x) / weighted_sum(&|_, _| 1.0);
        Some((
            slope,
            [in_range.first()?[0], in_range.last()?[0]].map(|x| [x, (intercept + slope * x).max(MIN_LOG_POWER)]),
        ))
    }
}

/// Returns the axis label for 10 to the power of `exponent`. The label is empty if the exponent is not an integer.
pub fn power_of_ten(exponent: f64) -> String {
    match exponent {
        _ if exponent.fract() != 0.0 => String::new(),
        -2.0..=3.0 => format!("{}", 10f64.powi(exponent as i32)),
        _ => format!("1e{exponent}"),
    }
}
