//! Blends the corners around sixteen points into an octave's values and slopes, whichever hash chose the corners.

use crate::{
    simd::{Floats, Portable, Simd, dot, lerp, one_minus, outlined, splat},
    wide,
};

/// A value in each lane and, if `N` is 4, its slopes along x, y and z. Otherwise `N` is 1, and no slope is computed.
pub type Sample<S, const N: usize> = [Floats<S>; N];

#[inline(always)]
pub fn scaled<S: Simd, const N: usize>(mut sample: Sample<S, N>, factor: f32) -> Sample<S, N> {
    for part in 0..N {
        sample[part] *= factor;
    }
    sample
}

/// Blends the heights of a square's corners, which come in the order i + 2j.
#[inline(always)]
pub fn blend_face<S: Simd>(heights: [Floats<S>; 4], [u, v]: [Floats<S>; 2]) -> Floats<S> {
    lerp(lerp(heights[0], heights[1], u), lerp(heights[2], heights[3], u), v)
}

/// Blends the heights of a cell's eight corners: along x, then y, then z. The weights are the fades of the fractions.
/// The slopes take the heights to be constants.
#[inline(always)]
pub fn blend_cell<S: Simd, const N: usize>(
    [near, far]: [[Floats<S>; 4]; 2],
    fractions: [Floats<S>; 3],
    [u, v, w]: [Floats<S>; 3],
) -> Sample<S, N> {
    outlined!(u.simd, {
        let edges =
            [lerp(near[0], near[1], u), lerp(near[2], near[3], u), lerp(far[0], far[1], u), lerp(far[2], far[3], u)];
        let faces = [lerp(edges[0], edges[1], v), lerp(edges[2], edges[3], v)];
        let mut sample = [lerp(faces[0], faces[1], w); N];
        if N > 1 {
            let rises = [
                blend_face([near[1] - near[0], near[3] - near[2], far[1] - far[0], far[3] - far[2]], [v, w]),
                lerp(edges[1] - edges[0], edges[3] - edges[2], w),
                faces[1] - faces[0],
            ];
            for axis in 0..N - 1 {
                sample[1 + axis] = rises[axis] * wide::fade_slope(fractions[axis]);
            }
        }
        sample
    })
}

/// Returns Perlin noise. `doubled_gradient(k, i + 2j)` is twice the gradient of corner (i, j, k), and `offsets` lead
/// from the cell's lower and upper side to the sample, along each axis.
#[inline(always)]
pub fn blend_ramps<S: Simd, const N: usize>(
    doubled_gradient: impl Fn(usize, usize) -> [Floats<S>; 3],
    [xs, ys, zs]: [[Floats<S>; 2]; 3],
    weights @ [u, v, w]: [Floats<S>; 3],
) -> Sample<S, N> {
    let [along_x, along_y, along_z] = [[one_minus(u), u], [one_minus(v), v], [one_minus(w), w]];
    let mut heights = [[u; 4]; 2];
    let mut mean_gradient = [splat(u.simd, 0.0); 3];
    for k in 0..2 {
        for corner in 0..4 {
            let gradient = doubled_gradient(k, corner);
            heights[k][corner] = dot(gradient, [xs[corner % 2], ys[corner / 2], zs[k]]);
            for axis in 0..N - 1 {
                let weight = along_x[corner % 2] * along_y[corner / 2] * along_z[k];
                mean_gradient[axis] = gradient[axis].fused(weight, mean_gradient[axis]);
            }
        }
    }
    let mut sample: Sample<S, N> = blend_cell(heights, [xs[0], ys[0], zs[0]], weights);
    for axis in 0..N - 1 {
        sample[1 + axis] += mean_gradient[axis];
    }
    scaled(sample, 0.5)
}

/// Adds one corner of simplex noise to `sum`: its ramp, times the cube of its closeness if that is positive.
#[inline(always)]
pub fn add_falloff<S: Simd, const N: usize>(
    sum: &mut Sample<S, N>,
    gradient: [Floats<S>; 3],
    offset: [Floats<S>; 3],
    closeness: Floats<S>,
) {
    let closeness = closeness.at_least(0.0);
    let squared = closeness * closeness;
    let ramp = dot(gradient, offset);
    sum[0] = (squared * closeness).fused(ramp, sum[0]);
    for axis in 0..N - 1 {
        let from_weight = offset[axis].fused(squared * ramp * -6.0, sum[1 + axis]);
        sum[1 + axis] = gradient[axis].fused(squared * closeness, from_weight);
    }
}
