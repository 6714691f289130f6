//! The methods that sample a noise.
//!
//! Each public method is generic over the dimensions, and so is compiled in the caller's crate. It only hands its
//! arguments to a function that is not generic, so that the kernels are compiled here, once.

use super::{Grid, NoiseBuilder, in_3d, is_valid};
use crate::{Fractal, Noise, PointBlock, simd::vectorized};

impl Noise {
    /// Starts from the studio's defaults: six octaves of Perlin noise, with the seed 0.
    pub fn builder() -> NoiseBuilder {
        NoiseBuilder::default()
    }

    /// Returns the value at `[x, y, z]`, or at `[x, y]`, where z is 0. It is computed in f64.
    ///
    /// The value is NaN if a coordinate is NaN, infinite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[must_use]
    pub fn get<const D: usize>(&self, point: [f64; D]) -> f64 {
        self.value_at(in_3d(point, 0.0))
    }

    /// Returns what [`Self::get`] does, and the gradient: how fast the value rises along each axis.
    ///
    /// The gradient is analytic. On a crease it is that of either side, and a step such as the edge of a Worley cell
    /// adds nothing to it.
    #[must_use]
    pub fn get_with_gradient<const D: usize>(&self, point: [f64; D]) -> (f64, [f64; D]) {
        let [value, gradient @ ..] = self.value_and_slopes_at(in_3d(point, 0.0));
        (value, core::array::from_fn(|axis| gradient[axis]))
    }

    /// Fills `values` with the value at each point of a grid. For Perlin and value noise without a warp, this is many
    /// times quicker than the other fills.
    ///
    /// An empty grid writes nothing. If the origin, the spacing or the last point is one for which [`Self::get`] gives
    /// NaN, all the values are NaN.
    ///
    /// # Panics
    /// Panics if the length of `values` is not the grid's.
    #[track_caller]
    pub fn fill_grid<const D: usize>(&self, grid: &Grid<D>, values: &mut [f32]) {
        assert_lengths(grid.len(), &[values.len()]);
        self.fill_values(&grid.in_3d(0.0), values);
    }

    /// Does what [`Self::fill_grid`] does, and fills `gradients` with the gradient's component along each axis.
    ///
    /// # Panics
    /// Panics if the length of any slice is not the grid's.
    #[track_caller]
    pub fn fill_grid_with_gradients<const D: usize>(
        &self,
        grid: &Grid<D>,
        values: &mut [f32],
        gradients: [&mut [f32]; D],
    ) {
        let mut outputs = [values, &mut [], &mut [], &mut []];
        for (output, gradients) in outputs[1..].iter_mut().zip(gradients) {
            *output = gradients;
        }
        assert_lengths(grid.len(), &outputs.each_ref().map(|output| output.len())[..=D]);
        self.fill_values_and_slopes(&grid.in_3d(0.0), &mut outputs[..=D]);
    }

    /// Fills `values` with the value at each of `points`. The points are located in f64, so they are exact far from the
    /// origin. A point for which [`Self::get`] gives NaN does so here too.
    ///
    /// # Panics
    /// Panics if the two slices differ in length.
    #[track_caller]
    pub fn fill_points<const D: usize>(&self, points: &[[f64; D]], values: &mut [f32]) {
        assert_lengths(points.len(), &[values.len()]);
        self.fill_interleaved(points.as_flattened(), in_3d([false; D], true)[2], values);
    }

    /// Fills `values` with the value at each point whose coordinates are in `axes`. With the quick hash, this is the
    /// quickest way to sample scattered points.
    ///
    /// Points may be located in f32, so each can be off by 1.2e-7 of its distance from the origin. A point
    /// for which [`Self::get`] gives NaN does so here too.
    ///
    /// # Panics
    /// Panics if the slices differ in length.
    #[track_caller]
    pub fn fill_axes<const D: usize>(&self, axes: [&[f32]; D], values: &mut [f32]) {
        assert_lengths(values.len(), &axes.map(<[f32]>::len));
        self.fill_planar(in_3d(axes.map(Some), None), values);
    }

    #[inline(never)]
    fn value_at(&self, point: [f64; 3]) -> f64 {
        if is_valid(point) { self.at::<1>(point)[0] } else { f64::NAN }
    }

    #[inline(never)]
    fn value_and_slopes_at(&self, point: [f64; 3]) -> [f64; 4] {
        if is_valid(point) { self.at(point) } else { [f64::NAN; 4] }
    }

    #[inline(never)]
    fn fill_values(&self, grid: &Grid, values: &mut [f32]) {
        match grid.volume() {
            Some(volume) => self.fill_volume::<1>(&volume, &mut [values]),
            None => values.fill(f32::NAN),
        }
    }

    #[inline(never)]
    fn fill_values_and_slopes(&self, grid: &Grid, outputs: &mut [&mut [f32]]) {
        match grid.volume() {
            Some(volume) => self.fill_volume::<4>(&volume, outputs),
            None => outputs.iter_mut().for_each(|output| output.fill(f32::NAN)),
        }
    }

    /// Samples points whose two or three coordinates follow each other.
    #[inline(never)]
    fn fill_interleaved(&self, coordinates: &[f64], is_flat: bool, values: &mut [f32]) {
        let mut block = PointBlock::default();
        let chunks = coordinates.chunks(PointBlock::CAPACITY * if is_flat { 2 } else { 3 });
        for (coordinates, values) in chunks.zip(values.chunks_mut(PointBlock::CAPACITY)) {
            let [xs, ys, zs] = block.axes_mut();
            vectorized!(_simd => if is_flat {
                for ((point, x), y) in coordinates.as_chunks().0.iter().zip(xs).zip(ys) {
                    [*x, *y] = *point;
                }
            } else {
                for (((point, x), y), z) in coordinates.as_chunks().0.iter().zip(xs).zip(ys).zip(zs) {
                    [*x, *y, *z] = *point;
                }
            });
            self.fill_checked(&mut block, values);
        }
    }

    /// Samples points whose coordinates are in one slice for each axis. A missing axis is all 0.
    #[inline(never)]
    fn fill_planar(&self, axes: [Option<&[f32]>; 3], values: &mut [f32]) {
        static ZEROS: [f32; PointBlock::CAPACITY] = [0.0; _];
        let is_plain_sum = self.warp_noises.is_empty() && self.settings.fractal != Fractal::Worn;
        let has_veins = self.shaping.veins.is_some();
        let mut block = PointBlock::default();
        for (number, values) in values.chunks_mut(PointBlock::CAPACITY).enumerate() {
            let axes = axes
                .map(|axis| &axis.map_or(&ZEROS[..], |axis| &axis[number * PointBlock::CAPACITY..])[..values.len()]);
            // As integers, the magnitudes keep their order, and NaN is the greatest.
            let largest = vectorized!(_simd => {
                let mut largest = 0;
                for axis in axes {
                    largest = axis.iter().fold(largest, |largest, coordinate| coordinate.abs().to_bits().max(largest));
                }
                f32::from_bits(largest)
            });
            if is_plain_sum && !has_veins && f64::from(largest) < self.central_reach {
                self.sum_central(axes, values);
                self.shape(&block, &mut [values]);
                continue;
            }
            vectorized!(_simd => for axis in 0..3 {
                for (double, &float) in block.axis_mut(axis).iter_mut().zip(axes[axis]) {
                    *double = float.into();
                }
            });
            self.fill_checked(&mut block, values);
        }
    }

    /// Does what [`Self::fill_block`] does, but gives NaN at each point that is not valid, and moves that to the origin.
    fn fill_checked(&self, block: &mut PointBlock, values: &mut [f32]) {
        let are_all_valid =
            vectorized!(_simd => (0..PointBlock::CAPACITY).fold(true, |all, number| all & is_valid(block.get(number))));
        if are_all_valid {
            return self.fill_block(block, values);
        }
        let validity: [bool; PointBlock::CAPACITY] = core::array::from_fn(|number| is_valid(block.get(number)));
        let invalid = || (0..PointBlock::CAPACITY).filter(|&number| !validity[number]);
        invalid().for_each(|number| block.set(number, [0.0; 3]));
        self.fill_block(block, values);
        invalid().for_each(|number| values[number] = f32::NAN);
    }
}

#[track_caller]
fn assert_lengths(expected: usize, lengths: &[usize]) {
    for &length in lengths {
        assert!(length == expected, "a slice has the length {length}, but there are {expected} points");
    }
}
