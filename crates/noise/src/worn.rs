//! The worn fractal, after Inigo Quilez (2008): the steeper the octaves so far, the less the next one adds.

use crate::{
    Domain, Fractal, Noise, Octave, PointBlock,
    points::{Buffer, Outputs},
    simd::vectorized,
};

/// The step, in cells, over which a slope is measured. A finite difference works for every basis.
pub const SLOPE_STEP: f64 = 1.0 / 8.0;

impl Noise {
    /// Returns the number of axes along which slopes are measured. On a plane z is time, and does not count.
    pub(crate) fn slope_axes(&self) -> usize {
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
    pub(super) fn sum_worn<const N: usize>(&self, block: &PointBlock, out: &mut Outputs<N>) {
        let count = out[0].len().min(PointBlock::CAPACITY);
        let [mut values, mut stepped] = <[Buffer<N>; 2]>::default();
        // Each of these slopes has slopes of its own, if `N` is 4.
        let mut slopes = <[Buffer<N>; 3]>::default();
        for part in out.iter_mut() {
            part.fill(0.0);
        }
        for octave in &*self.octaves {
            let alone = Octave { amplitude: 1.0, ..*octave };
            self.sum_of(&[alone], Fractal::Fbm, block, &mut values.outputs(count));
            for axis in 0..self.slope_axes() {
                self.sum_of(&[stepped_along(&alone, axis)], Fractal::Fbm, block, &mut stepped.outputs(count));
                vectorized!(_simd => for part in 0..N {
                    for index in 0..count {
                        slopes[axis].0[part][index] += (stepped.0[part][index] - values.0[part][index]) / SLOPE_STEP as f32;
                    }
                });
            }
            let [Buffer(x), Buffer(y), Buffer(z)] = &slopes;
            let Buffer(values) = &values;
            vectorized!(_simd => for part in 0..N {
                for (index, sum) in out[part][..count].iter_mut().enumerate() {
                    let along = |part: usize| {
                        x[0][index] * x[part][index] + y[0][index] * y[part][index] + z[0][index] * z[part][index]
                    };
                    let damping = 1.0 + along(0);
                    let mut value = values[part][index];
                    if part > 0 {
                        value -= 2.0 * along(part) * values[0][index] / damping;
                    }
                    *sum += octave.amplitude as f32 * value / damping;
                }
            });
        }
    }
}

/// Returns an octave that is sampled [`SLOPE_STEP`] farther along an axis.
pub fn stepped_along(octave: &Octave, axis: usize) -> Octave {
    octave.shifted([0, 1, 2].map(|other| if other == axis { SLOPE_STEP } else { 0.0 }))
}
