//! Adds up the octaves at a block of points, whichever kernel computes them.

use super::{BLOCK_VECTORS, Outputs, blend::Sample};
use crate::{
    Fractal, Octave,
    simd::{LANES, Lanes, Portable, Simd, store},
    wide,
};

/// A [`Sample`] in memory.
pub type Stored<const N: usize> = [Lanes; N];

#[inline(always)]
pub fn store_sample<S: Simd, const N: usize>(stored: &mut Stored<N>, sample: Sample<S, N>) {
    for part in 0..N {
        stored[part].store(sample[part]);
    }
}

/// Stores the share of one of simplex noise's two lattices. The second is added to the first.
#[inline(always)]
pub fn add_to<S: Simd, const N: usize>(stored: &mut Stored<N>, sample: Sample<S, N>, sublattice: usize) {
    for part in 0..N {
        let earlier = if sublattice == 0 { Lanes::default() } else { stored[part] };
        stored[part].store(earlier.load(sample[part].simd) + sample[part]);
    }
}

/// Returns the number of vectors that hold the points which `out` has room for.
#[inline(always)]
pub fn vector_count<const N: usize>(out: &Outputs<N>) -> usize {
    out[0].len().div_ceil(LANES).clamp(1, BLOCK_VECTORS)
}

/// Writes the sum of `octaves`, each folded by `fractal`. `fill` computes one octave, with its slopes per cell.
#[inline(always)]
pub fn sum<S: Simd, const N: usize>(
    simd: S,
    octaves: &[Octave],
    fractal: Fractal,
    out: &mut Outputs<N>,
    mut fill: impl FnMut(&Octave, &mut [Stored<N>]),
) {
    let vectors = vector_count(out);
    let mut sums = [[Lanes::default(); N]; BLOCK_VECTORS];
    let mut values = sums;
    for octave in octaves {
        fill(octave, &mut values[..vectors]);
        let amplitude = octave.amplitude as f32;
        for (sum, sample) in sums[..vectors].iter_mut().zip(&values) {
            let value = sample[0].load(simd);
            sum[0].store(wide::fold(fractal, value).fused(amplitude, sum[0].load(simd)));
            for axis in 0..N - 1 {
                let factor = wide::fold_slope(fractal, value) * (amplitude * octave.scales[axis].frequency as f32);
                sum[1 + axis].store(sample[1 + axis].load(simd).fused(factor, sum[1 + axis].load(simd)));
            }
        }
    }
    for part in 0..N {
        for (out, sum) in out[part].chunks_mut(LANES).zip(&sums) {
            store(sum[part].0, out);
        }
    }
}
