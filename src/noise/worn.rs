//! The worn fractal, after Inigo Quilez (2008): the steeper the octaves so far, the less the next one adds.

use super::{Domain, Fractal, Noise, Octave, PointBlock};
use crate::simd::vectorized;

/// A slope is the change over this fraction of a cell, so that every basis has one.
const RUN: f64 = 1.0 / 8.0;

impl Noise {
    /// On a plane, z is time.
    fn axes(&self) -> usize {
        if matches!(self.domain, Domain::Sphere { .. }) { 3 } else { 2 }
    }

    /// An octave's `value`, damped. Its own slope is added to the `slope` so far.
    pub(super) fn worn(&self, octave: &Octave, point: [f64; 3], value: f64, slope: &mut [f64; 3]) -> f64 {
        for axis in 0..self.axes() {
            slope[axis] += (self.octave_value(&ahead(octave, axis), point) - value) / RUN;
        }
        value / (1.0 + slope.iter().map(|part| part * part).sum::<f64>())
    }

    pub(super) fn sum_worn(&self, block: &PointBlock, out: &mut [f32]) {
        let count = out.len();
        let [mut values, mut further] = [[0.0; PointBlock::CAPACITY]; 2];
        let mut slopes = [[0.0; PointBlock::CAPACITY]; 3];
        out.fill(0.0);
        for octave in &self.octaves {
            let alone = Octave { amplitude: 1.0, ..*octave };
            self.sum_of(&[alone], Fractal::Fbm, block, &mut values[..count]);
            for axis in 0..self.axes() {
                self.sum_of(&[ahead(&alone, axis)], Fractal::Fbm, block, &mut further[..count]);
                vectorized!(_simd => for ((slope, further), value) in slopes[axis].iter_mut().zip(&further).zip(&values) {
                    *slope += (further - value) / RUN as f32;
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

fn ahead(octave: &Octave, axis: usize) -> Octave {
    octave.shifted([0, 1, 2].map(|other| if other == axis { RUN } else { 0.0 }))
}
