//! The distance to the border of a Worley cell, at sixteen points. See [`crate::plain::border_distance`].

use super::{blend::Sample, nearest::offset_from_point, quick, worley::lowest_position};
use crate::{
    Hashing,
    full_index::NeighborKeys,
    lattice::Lattice,
    plain::MIN_BORDER_GAP,
    simd::{Portable, Select, Simd, SimdBase, SimdFloat, dot, mix, outlined, splat},
    wide::Positions,
};

/// Returns Worley noise whose output is the border, with any hash.
#[inline(always)]
pub fn border<S: Simd, const N: usize>(
    lattice: &Lattice,
    keys: &NeighborKeys<S>,
    [x, y, z]: &[Positions<S>; 3],
) -> Sample<S, N> {
    outlined!(x.cells.simd, {
        let far = splat(x.cells.simd, 9.0);
        let mut points = [([far; 3], far); 27];
        let (mut nearest, mut least) = points[0];
        for (number, point) in points.iter_mut().enumerate() {
            let [i, j, k] = [number % 3, number / 3 % 3, number / 9];
            let [key_x, key_y, key_z] = [keys.faces[k][0][i], keys.faces[k][1][j], keys.layers[k]];
            let bits = if lattice.hashing == Hashing::Quick {
                quick::point_bits(key_x ^ key_y ^ key_z)
            } else {
                mix(key_x + key_y + key_z + lattice.salt)
            };
            let from_lowest =
                [x.fraction - lowest_position(i), y.fraction - lowest_position(j), z.fraction - lowest_position(k)];
            let offset = offset_from_point(bits, from_lowest);
            let squared = dot(offset, offset);
            *point = (offset, squared);
            for axis in 0..3 {
                nearest[axis] = squared.simd_lt(least).select(offset[axis], nearest[axis]);
            }
            least = least.at_most(squared);
        }

        let z_share = if lattice.is_sliced { 0.0 } else { 1.0 };
        let mut sample = [splat(far.simd, 0.0); N];
        let mut doubled = splat(far.simd, 1.0);
        for (offset, squared) in &points {
            let apart = [offset[0] - nearest[0], offset[1] - nearest[1], offset[2] - nearest[2]];
            let gap = dot([apart[0], apart[1], apart[2] * z_share], apart).sqrt();
            let per_gap = splat(far.simd, 1.0) / gap.at_least(MIN_BORDER_GAP as f32);
            let candidate = (*squared - least) * per_gap;
            let is_nearer = candidate.simd_lt(doubled) & gap.simd_gt(MIN_BORDER_GAP as f32);
            doubled = is_nearer.select(candidate, doubled);
            for axis in 0..N - 1 {
                sample[1 + axis] = is_nearer.select(apart[axis] * per_gap * 4.0, sample[1 + axis]);
            }
        }
        sample[0] = doubled.fused(2.0, -1.0);
        sample
    })
}
