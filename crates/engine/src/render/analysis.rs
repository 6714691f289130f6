//! Statistics of a picture's values: their range, their histogram and their spectrum.

use std::f64::consts::TAU;

use glam::DVec2;
use rustfft::{Fft, FftDirection, algorithm::Radix4, num_complex::Complex};
use serde::{Deserialize, Serialize};

use super::Renderer;
use crate::{
    base::{
        geometry::{PlaneGrid, Size, Viewport},
        progress::Abort,
    },
    model::{noise::NoiseSettings, planet::Projection, source::Source},
    plan::{Plan, Surface},
    scene::Scene,
    values::param::NOISE_VALUE,
};

/// Samples the values in view, or those of the exported layer, on a coarse grid. A planet is sampled over its entire
/// sphere, evenly by area.
pub fn values_in_view(scene: &Scene, abort: Abort) -> Vec<f32> {
    let mut scene = scene.uncut();
    scene.planet.projection = Projection::Mollweide;
    let plan = Plan::of_values(&scene);
    // Odd sides keep the samples off the lattice, where gradient noise is always 0.
    let mut values = Renderer::values(&plan, Size::new(251, 149), abort);
    values.retain(|value| !value.is_nan());
    values
}

/// Returns the lowest and the highest value in view, with some headroom. Both are rounded outward, to three significant
/// digits of their difference.
pub fn range_in_view(scene: &Scene, abort: Abort) -> [f64; 2] {
    // Peaks lie between the coarse samples, and a height map must not clip them.
    const HEADROOM: f64 = 0.04;
    let [low, high] = extremes(&values_in_view(scene, abort));
    let headroom = HEADROOM * (high - low);
    let low = low - headroom;
    let high = high + headroom;
    let per_unit = 10f64.powf(2.0 - (high - low).max(1e-6).log10().floor());
    let [low, high] = [(low * per_unit).floor(), (high * per_unit).floor() + 1.0].map(|end| end / per_unit);
    // Values can lie at the limit of a range, which leaves room on one side only.
    [NOISE_VALUE.clamp(low).min(NOISE_VALUE.max - 1.0), NOISE_VALUE.clamp(high).max(NOISE_VALUE.min + 1.0)]
}

/// Returns the minimum and the maximum, or zeros if there are no values.
fn extremes(values: &[f32]) -> [f64; 2] {
    let extreme = |pick: fn(f32, f32) -> f32| values.iter().copied().reduce(pick).unwrap_or_default().into();
    [extreme(f32::min), extreme(f32::max)]
}

/// The distribution of values over bins of equal width.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// The lowest value, where the first bin begins.
    pub low: f64,
    pub bin_width: f64,
    /// The fraction of the values in each bin.
    pub fractions: Vec<f64>,
}

impl Histogram {
    /// Sorts `values` into `bins` bins that span their range.
    pub fn of(values: &[f32], bins: usize) -> Self {
        let [low, high] = extremes(values);
        let bin_width = (high - low).max(1e-6) / bins as f64;
        let mut fractions = vec![0.0; bins];
        for &value in values {
            let bin = (((f64::from(value) - low) / bin_width) as usize).min(bins - 1);
            fractions[bin] += 1.0 / values.len() as f64;
        }
        Self { low, bin_width, fractions }
    }
}

/// The mean power in rings of the 2D Fourier transform. Each pair is a frequency, in cycles per noise unit, and a power
/// density.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum(pub Vec<[f64; 2]>);

impl Spectrum {
    /// The number of samples along each side of the square that is transformed.
    const SIDE: usize = 512;

    /// Measures a source on a square. On a plane the square is as wide as the picture. On a sphere it cuts through the
    /// center, and is twice as wide as the sphere.
    pub fn of_source(source: &dyn Source, surface: &Surface) -> Self {
        let (center, span, z) = match *surface {
            Surface::Plane { viewport, z } => (viewport.center, viewport.extent.x, z),
            Surface::Sphere { radius, .. } => (DVec2::ZERO, 4.0 * radius, 0.0),
        };
        let size = Size::new(Self::SIDE, Self::SIDE);
        let axes = Viewport { center, extent: DVec2::splat(span) }.plane_from_pixels(size, false);
        let mut values = vec![0.0; size.area()];
        source.fill_plane(&PlaneGrid { axes, z, region: size.full_region() }, &mut values, size.width);
        Self::of_square(&values, Self::SIDE, span)
    }

    /// Measures a square of values, `side` samples and `span` noise units wide. `side` must be a power of two. The
    /// density is scaled so that its integral over the frequency plane is the variance of the values.
    pub fn of_square(values: &[f32], side: usize, span: f64) -> Self {
        // Without a window, the jump from one edge to the other would leak into every frequency.
        let hann: Vec<f32> =
            (0..side).map(|index| (0.5 - 0.5 * (TAU * index as f64 / side as f64).cos()) as f32).collect();
        let mean = (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64) as f32;
        let windowed =
            |(index, value): (usize, &f32)| Complex::from((value - mean) * hann[index % side] * hann[index / side]);
        let mut rows: Vec<_> = values.iter().enumerate().map(windowed).collect();

        let transform = Radix4::new(side, FftDirection::Forward);
        transform.process(&mut rows);
        // The values are real, so the other half of the plane mirrors this one.
        let mut columns: Vec<_> = (0..side * side / 2).map(|index| rows[index % side * side + index / side]).collect();
        transform.process(&mut columns);

        let mut rings = vec![(0.0, 0.0); side / 2];
        for (index, coefficient) in columns.iter().enumerate() {
            let frequency_x = index / side;
            let frequency_y = (index % side).min(side - index % side);
            let ring = (((frequency_x * frequency_x + frequency_y * frequency_y) as f64).sqrt() + 0.5) as usize;
            if let Some((power, count)) = rings.get_mut(ring) {
                // Every column but the first also stands for its mirror image.
                let weight = if frequency_x == 0 { 1.0 } else { 2.0 };
                *power += weight * f64::from(coefficient.norm_sqr());
                *count += weight;
            }
        }
        // The window keeps 3/8 of the power along each axis.
        let scale = (span / (side * side) as f64 / (3.0 / 8.0)).powi(2);
        Self(
            rings
                .iter()
                .enumerate()
                .skip(1)
                .map(|(ring, (power, count))| [ring as f64 / span, power / count * scale])
                .collect(),
        )
    }

    /// Predicts the slope of log density over log frequency, or returns `None` if the octaves form no slope.
    ///
    /// From one octave to the next the variance is multiplied by persistence², and spreads over lacunarity² times the
    /// area of the frequency plane.
    pub fn predicted_slope(settings: &NoiseSettings) -> Option<f64> {
        let has_slope = settings.octaves > 1.0 && settings.persistence > 0.0 && settings.lacunarity > 1.05;
        has_slope.then(|| 2.0 * settings.persistence.ln() / settings.lacunarity.ln() - 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        model::noise::{Domain, Noise},
        testing::assert_close,
    };

    #[test]
    fn a_wave_has_all_its_power_at_its_own_frequency() {
        // 12 and 16 cycles across 4 units make 5 cycles per unit. An amplitude of 3 is a variance of 4.5.
        let wave = |index: usize| (3.0 * (TAU * (12 * (index % 128) + 16 * (index / 128)) as f64 / 128.0).sin()) as f32;
        let Spectrum(rings) = Spectrum::of_square(&(0..128 * 128).map(wave).collect::<Vec<_>>(), 128, 4.0);
        assert_eq!(rings.iter().max_by(|a, b| a[1].total_cmp(&b[1])).unwrap()[0], 5.0);
        let variance =
            |rings: &[[f64; 2]]| rings.iter().map(|[frequency, density]| TAU * frequency * density / 4.0).sum::<f64>();
        assert_close(variance(&rings[17..22]), 4.5, 0.5);
        assert_close(variance(&rings[..17]) + variance(&rings[22..]), 0.0, 1e-6);
    }

    #[test]
    fn octaves_fall_off_at_the_predicted_slope() {
        for (persistence, expected) in [(0.5, -4.0), (0.5f64.sqrt(), -3.0)] {
            let settings = NoiseSettings { persistence, stagger: true, ..NoiseSettings::default() };
            let plane =
                Surface::Plane { viewport: Viewport { center: DVec2::ZERO, extent: DVec2::splat(8.0) }, z: 0.3 };
            let Spectrum(rings) = Spectrum::of_source(&Noise::new(&settings, Domain::FLAT), &plane);
            let octave_from = |ring: usize| {
                rings[ring - 1..2 * ring - 1].iter().map(|[_, density]| density).sum::<f64>() / ring as f64
            };
            assert_close(Spectrum::predicted_slope(&settings).unwrap(), expected, 1e-5);
            assert_close((octave_from(64) / octave_from(16)).log2() / 2.0, expected, 0.25);
        }
    }

    #[test]
    fn a_histogram_counts_each_value_once() {
        let histogram = Histogram::of(&[0.0, 0.1, 0.6, 1.0], 4);
        assert_eq!(histogram, Histogram { low: 0.0, bin_width: 0.25, fractions: vec![0.5, 0.0, 0.25, 0.25] });
    }
}
