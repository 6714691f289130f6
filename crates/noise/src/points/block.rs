//! The block of points that the point kernel works on.

use fearless_simd::f64x8;

use crate::simd::{LANES, Simd, SimdBase, vectorized};

/// The number of vectors in a block.
pub const BLOCK_VECTORS: usize = 16;
/// The coordinates of a block's points, as `[axis][vector][lane]`.
pub type Coordinates = [[[f64; LANES]; BLOCK_VECTORS]; 3];

/// A block of 256 points: enough to pay for an octave's set-up, and few enough to stay in cache.
#[derive(Clone)]
#[repr(align(64))]
pub struct PointBlock(pub(crate) Coordinates);

impl Default for PointBlock {
    fn default() -> Self {
        Self([[[0.0; LANES]; BLOCK_VECTORS]; 3])
    }
}

impl PointBlock {
    pub const CAPACITY: usize = BLOCK_VECTORS * LANES;

    #[inline(always)]
    pub fn axis_mut(&mut self, axis: usize) -> &mut [f64] {
        self.0[axis].as_flattened_mut()
    }

    #[inline(always)]
    pub fn axes_mut(&mut self) -> [&mut [f64]; 3] {
        self.0.each_mut().map(|axis| axis.as_flattened_mut())
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.0[axis].as_flattened()[number])
    }

    #[inline(always)]
    pub fn set(&mut self, number: usize, point: [f64; 3]) {
        for axis in 0..3 {
            self.axis_mut(axis)[number] = point[axis];
        }
    }

    /// Replaces the sixteen points of one vector by those of a vector of another block.
    #[inline(always)]
    pub fn copy_vector(&mut self, vector: usize, from: &Self, from_vector: usize) {
        for axis in 0..3 {
            self.0[axis][vector] = from.0[axis][from_vector];
        }
    }

    /// Replaces each of the first `count` points by `moved(number, point)`.
    #[inline(always)]
    #[cfg(feature = "internals")]
    pub fn map(&mut self, count: usize, moved: impl Fn(usize, glam::DVec3) -> glam::DVec3) {
        let [xs, ys, zs] = self.axes_mut();
        for number in 0..count.min(Self::CAPACITY) {
            [xs[number], ys[number], zs[number]] =
                moved(number, glam::dvec3(xs[number], ys[number], zs[number])).into();
        }
    }

    /// Passes `points` to `fill` one block at a time, together with the matching part of `out`.
    pub fn for_each(points: &[[f64; 3]], out: &mut [f32], mut fill: impl FnMut(&Self, &mut [f32])) {
        let mut block = Self::default();
        for (points, out) in points.chunks(Self::CAPACITY).zip(out.chunks_mut(Self::CAPACITY)) {
            let [xs, ys, zs] = block.axes_mut();
            vectorized!(_simd => for (((point, x), y), z) in points.iter().zip(xs).zip(ys).zip(zs) {
                [*x, *y, *z] = *point;
            });
            fill(&block, out);
        }
    }

    /// Sets the coordinates along one axis to those of `from`, plus `strength` times `displacements`.
    #[inline(always)]
    pub fn take_pushed(&mut self, from: &Self, axis: usize, strength: f64, displacements: &[f32]) {
        for ((coordinate, from), &push) in
            self.axis_mut(axis).iter_mut().zip(from.0[axis].as_flattened()).zip(displacements)
        {
            *coordinate = from + strength * f64::from(push);
        }
    }

    /// Moves the points along one axis by `strength` times `displacements`.
    #[inline(always)]
    pub fn push(&mut self, axis: usize, strength: f64, displacements: &[f32]) {
        for (coordinate, &push) in self.axis_mut(axis).iter_mut().zip(displacements) {
            *coordinate += strength * f64::from(push);
        }
    }

    /// Returns the lowest and the highest coordinate along each axis, in the first `vectors` vectors.
    #[inline(always)]
    pub(super) fn bounds<S: Simd>(&self, simd: S, vectors: usize) -> [[f64; 2]; 3] {
        let mut bounds = [[0.0; 2]; 3];
        for axis in 0..3 {
            let [mut lowest, mut highest] = [f64x8::splat(simd, self.0[axis][0][0]); 2];
            for half in self.0[axis][..vectors].as_flattened().chunks_exact(8) {
                lowest = lowest.min(f64x8::from_slice(simd, half));
                highest = highest.max(f64x8::from_slice(simd, half));
            }
            bounds[axis] = [lowest.reduce_min(), highest.reduce_max()];
        }
        bounds
    }
}
