//! The fast kernel for one point, in f64. It gives what [`Noise::sample`] does, and can give the gradient too.
//!
//! A constant `N` says whether a function computes the value alone (1) or its slopes along x, y and z too (4).

mod bases;
mod cell;

use crate::{
    Fractal, Noise, Octave,
    plain::dot,
    simd::vectorized,
    worn::{SLOPE_STEP, stepped_along},
};
use cell::{AnyCell, CentralCell};

/// A value and, if `N` is 4, its slopes.
pub type Sample<const N: usize> = [f64; N];

impl Noise {
    /// Warps the point, sums the octaves there, and shapes the sum.
    pub(crate) fn at<const N: usize>(&self, point: [f64; 3]) -> Sample<N> {
        let mut sum = if self.warp_noises.is_empty() { self.sum_at(point) } else { self.warped_sum_at::<N>(point) };
        if self.is_shaped() {
            let (value, slope) = self.shaping.apply_with_slope(sum[0], point);
            sum[0] = value;
            for (part, of_veins) in sum[1..].iter_mut().zip(self.shaping.gradient_of_veins()) {
                *part = (*part + of_veins) * slope;
            }
        }
        sum
    }

    fn warped_sum_at<const N: usize>(&self, point: [f64; 3]) -> Sample<N> {
        let mut pushes = [[0.0; N]; 3];
        for (push, warp_noise) in pushes.iter_mut().zip(&*self.warp_noises) {
            *push = warp_noise.sum_at(point).map(|part| self.settings.warp * part);
        }
        let warped: Sample<N> = self.sum_at([0, 1, 2].map(|axis| point[axis] + pushes[axis][0]));
        // By the chain rule, a step along one axis also changes the push along every axis.
        let mut sum = warped;
        for part in 1..N {
            sum[part] += warped[1..].iter().zip(&pushes).map(|(slope, push)| slope * push[part]).sum::<f64>();
        }
        sum
    }

    fn sum_at<const N: usize>(&self, point: [f64; 3]) -> Sample<N> {
        let fractal = self.settings.fractal;
        if fractal == Fractal::Worn {
            self.worn_sum_at(point)
        } else {
            self.folded_sum_at(&self.octaves, fractal, point)
        }
    }

    fn folded_sum_at<const N: usize>(&self, octaves: &[Octave], fractal: Fractal, point: [f64; 3]) -> Sample<N> {
        let is_central = point.iter().all(|coordinate| coordinate.abs() < self.central_reach);
        // Nothing here is fused, so every instruction set gives the same value.
        vectorized!(simd => if is_central {
            bases::sum::<_, CentralCell<_>, N>(simd, self, octaves, fractal, point)
        } else {
            bases::sum::<_, AnyCell<_>, N>(simd, self, octaves, fractal, point)
        })
    }

    /// Computes the sum of [`Self::worn`]. The slopes that damp an octave have slopes of their own.
    fn worn_sum_at<const N: usize>(&self, point: [f64; 3]) -> Sample<N> {
        let mut sum = [0.0; N];
        let mut slopes = [[0.0; 3]; N];
        for octave in &*self.octaves {
            let alone = Octave { amplitude: 1.0, ..*octave };
            let here: Sample<N> = self.folded_sum_at(&[alone], Fractal::Fbm, point);
            for axis in 0..self.slope_axes() {
                let stepped: Sample<N> = self.folded_sum_at(&[stepped_along(&alone, axis)], Fractal::Fbm, point);
                for part in 0..N {
                    slopes[part][axis] += (stepped[part] - here[part]) / SLOPE_STEP;
                }
            }
            let damping = 1.0 + dot(slopes[0], slopes[0]);
            sum[0] += octave.amplitude * here[0] / damping;
            for part in 1..N {
                let from_damping = 2.0 * dot(slopes[0], slopes[part]) * here[0] / damping;
                sum[part] += octave.amplitude * (here[part] - from_damping) / damping;
            }
        }
        sum
    }
}
