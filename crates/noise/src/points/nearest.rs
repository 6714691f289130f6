//! The two Worley points that are nearest to each of sixteen samples, and the noise that they give.

use super::blend::Sample;
use crate::{
    WorleyOutput,
    lattice::JITTER,
    plain::SECOND_REACH,
    simd::{Floats, Portable, Select, Simd, SimdBase, SimdFloat, Words, dot, floats_from, mix, outlined, splat},
};

/// What a search has found so far. The compiler leaves out whichever fields a caller does not read.
#[derive(Clone, Copy)]
pub struct Nearest<S: Simd> {
    /// The squared distance to the nearest point.
    pub first: Floats<S>,
    /// The squared distance to the second nearest point.
    pub second: Floats<S>,
    /// The nearest point's random bits.
    pub bits: Words<S>,
    /// The vectors from the two points to the sample.
    offsets: [[Floats<S>; 3]; 2],
}

impl<S: Simd> Nearest<S> {
    /// Returns the state before any point is found. A squared distance of 9 stands for "far away".
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let far = splat(simd, 9.0);
        Self { first: far, second: far, bits: Words::splat(simd, 0), offsets: [[far; 3]; 2] }
    }

    /// Takes one more point into account. The arguments are those of [`offset_from_point`].
    #[inline(always)]
    pub fn consider<const N: usize>(&mut self, bits: Words<S>, from_lowest: [Floats<S>; 3]) {
        let offset = offset_from_point(bits, from_lowest);
        let squared = dot(offset, offset);
        let is_first = squared.simd_lt(self.first);
        let [first, second] = &mut self.offsets;
        for axis in 0..N - 1 {
            second[axis] =
                is_first.select(first[axis], squared.simd_lt(self.second).select(offset[axis], second[axis]));
            first[axis] = is_first.select(offset[axis], first[axis]);
        }
        self.bits = is_first.select(bits, self.bits);
        self.second = self.second.at_most(squared.at_least(self.first));
        self.first = self.first.at_most(squared);
    }

    /// Returns Worley noise. See [`crate::plain::worley_value`].
    #[inline(always)]
    pub fn sample<const N: usize>(self, output: WorleyOutput) -> Sample<S, N> {
        let zero = splat(self.first.simd, 0.0);
        // The second result says how much each of the two distances counts.
        let (distance, weights) = match output {
            WorleyOutput::Nearest => (self.first.sqrt(), [1.0, 0.0]),
            WorleyOutput::Second => {
                (self.second.sqrt() * (1.0 / SECOND_REACH) as f32, [0.0, (1.0 / SECOND_REACH) as f32])
            }
            WorleyOutput::Edges => (self.second.sqrt() - self.first.sqrt(), [-1.0, 1.0]),
            WorleyOutput::Border => unreachable!("the border has a kernel of its own"),
            WorleyOutput::Cell => (floats_from(mix(self.bits) >> 8) * (1.0 / (1 << 24) as f32), [0.0; 2]),
        };
        let mut sample = [zero; N];
        sample[0] = distance.at_most(1.0).fused(2.0, -1.0);
        for (point, squared) in [(0, self.first), (1, self.second)] {
            if N > 1 && weights[point] != 0.0 {
                let per_length = splat(zero.simd, 2.0 * weights[point]) / squared.sqrt().at_least(1e-12);
                let per_length = distance.simd_lt(1.0).select(per_length, zero);
                for axis in 0..N - 1 {
                    sample[1 + axis] = self.offsets[point][axis].fused(per_length, sample[1 + axis]);
                }
            }
        }
        sample
    }
}

/// Returns the vector from a cell's point, which `bits` position, to the sample. `from_lowest` leads to the sample from
/// the lowest position that the point can have.
#[inline(always)]
pub fn offset_from_point<S: Simd>(bits: Words<S>, mut from_lowest: [Floats<S>; 3]) -> [Floats<S>; 3] {
    outlined!(bits.simd, {
        for axis in 0..3 {
            // Dividing by a power of two is exact, so the bits need not be shifted down.
            let jitter = -(JITTER / 1023.0) as f32 / (1 << (10 * axis)) as f32;
            from_lowest[axis] = floats_from(bits & (1023 << (10 * axis))).fused(jitter, from_lowest[axis]);
        }
        from_lowest
    })
}

/// Runs `$search` with `$output` as a constant, so that it leaves out whatever that output does not read.
macro_rules! for_output {
    ($output:ident => $search:expr) => {
        match $output {
            WorleyOutput::Nearest => {
                let $output = WorleyOutput::Nearest;
                $search
            }
            WorleyOutput::Cell => {
                let $output = WorleyOutput::Cell;
                $search
            }
            WorleyOutput::Second | WorleyOutput::Edges | WorleyOutput::Border => {
                let $output = if $output == WorleyOutput::Second { WorleyOutput::Second } else { WorleyOutput::Edges };
                $search
            }
        }
    };
}
pub(super) use for_output;
