//! The worn fractal, after Inigo Quilez (2008): the steeper the octaves so far, the less the next one adds.

use crate::{Domain, Fractal, Noise, Octave, PointBlock, simd::vectorized};

/// The step, in cells, over which a slope is measured. A finite difference works for every basis.
const SLOPE_STEP: f64 = 1.0 / 8.0;

impl Noise {
    /// Returns the number of axes along which slopes are measured. On a plane z is time, and does not count.
    fn slope_axes(&self) -> usize {
        if matches!(self.domain, Domain::Sphere { .. }) { 3 } else { 2 }
    }

    /// Adds an octave's slope to `slope`, the total so far, and returns the octave's `value` damped by that total.
    pub(super) fn worn(&self, octave: &Octave, point: [f64; 3], value: f64, slope: &mut [f64; 3]) -> f64 {
        for axis in 0..self.slope_axes() {
            slope[axis] += (self.octave_value(&stepped_along(octave, axis), point) - value) / SLOPE_STEP;
        }
        value / (1.0 + slope.iter().map(|part| part * part).sum::<f64>())
    }

    /// Sums the worn octaves at a block of points. This is the fast version of [`Self::worn`].
    pub(super) fn sum_worn(&self, block: &PointBlock, out: &mut [f32]) {
        let count = out.len();
        let [mut values, mut stepped] = [[0.0; PointBlock::CAPACITY]; 2];
        let mut slopes = [[0.0; PointBlock::CAPACITY]; 3];
        out.fill(0.0);
        for octave in &self.octaves {
            let alone = Octave { amplitude: 1.0, ..*octave };
            self.sum_of(&[alone], Fractal::Fbm, block, &mut values[..count]);
            for axis in 0..self.slope_axes() {
                self.sum_of(&[stepped_along(&alone, axis)], Fractal::Fbm, block, &mut stepped[..count]);
                vectorized!(_simd => {
                    for ((slope, stepped), value) in slopes[axis].iter_mut().zip(&stepped).zip(&values) {
                        *slope += (stepped - value) / SLOPE_STEP as f32;
                    }
                });
            }
            let [x, y, z] = &slopes;
            vectorized!(_simd => for index in 0..count.min(PointBlock::CAPACITY) {
                let steepness = x[index] * x[index] + y[index] * y[index] + z[index] * z[index];
                out[index] += octave.amplitude as f32 * values[index] / (1.0 + steepness);
            });
        }
    }
}

/// Returns an octave that is sampled [`SLOPE_STEP`] farther along an axis.
fn stepped_along(octave: &Octave, axis: usize) -> Octave {
    octave.shifted([0, 1, 2].map(|other| if other == axis { SLOPE_STEP } else { 0.0 }))
}
