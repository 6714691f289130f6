//! The fast kernel for scattered points: planets, warps, and the bases that have no grid kernel.
//!
//! A point's four xy-corners are hashed together, in the four bytes of its lane.

use fearless_simd::f64x8;

use super::{
    Basis, Noise, Octave, WorleyOutput,
    lattice::JITTER,
    plain::{SECOND_REACH, SIMPLEX_GAIN, SIMPLEX_REACH, SIMPLEX_SHIFTS, SIMPLEX_SLIDES},
    wide::{self, Places, WideLattice},
};
use crate::simd::{
    Floats, LANES, Line, Select, Simd, SimdBase, SimdFloat, Words, add_bytes, dot, floats_from, lerp, mix, pick, splat,
    spread_bytes, store, vectorized,
};

const BLOCK_VECTORS: usize = 16;
type Coordinates = [[[f64; LANES]; BLOCK_VECTORS]; 3];
type Sums = [Line; BLOCK_VECTORS];

/// A few hundred points: enough to pay for an octave's set-up, and few enough to stay in cache.
#[derive(Clone)]
#[repr(align(64))]
pub struct PointBlock(Coordinates);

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

    /// Moves the points along one axis by `strength` times `pushes`.
    #[inline(always)]
    pub(super) fn push(&mut self, axis: usize, strength: f64, pushes: &[f32]) {
        for (coordinate, &push) in self.axis_mut(axis).iter_mut().zip(pushes) {
            *coordinate += strength * f64::from(push);
        }
    }
}

impl Noise {
    /// Fills `out` with the values at `point(0)`, `point(1)` and so on, asked for in that order.
    pub fn fill_points(&self, out: &mut [f32], mut point: impl FnMut(usize) -> [f64; 3]) {
        let mut block = PointBlock::default();
        for (number, out) in out.chunks_mut(PointBlock::CAPACITY).enumerate() {
            for index in 0..out.len() {
                let point = point(number * PointBlock::CAPACITY + index);
                for axis in 0..3 {
                    block.axis_mut(axis)[index] = point[axis];
                }
            }
            self.fill_block(&block, out);
        }
    }

    /// Fills `out` with the values at the block's first `out.len()` points.
    pub fn fill_block(&self, block: &PointBlock, out: &mut [f32]) {
        if self.pushers.is_empty() {
            self.sum_octaves(block, out);
        } else {
            let mut warped = block.clone();
            for (axis, pusher) in self.pushers.iter().enumerate() {
                pusher.sum_octaves(block, out);
                warped.push(axis, self.settings.warp, out);
            }
            self.sum_octaves(&warped, out);
        }
        self.shape(block, out);
    }

    pub(super) fn sum_octaves(&self, block: &PointBlock, out: &mut [f32]) {
        vectorized!(simd => sum_octaves(simd, self, &block.0, out));
    }

    /// Shapes the sums in `values`, which belong to the block's points.
    pub(super) fn shape(&self, block: &PointBlock, values: &mut [f32]) {
        if self.is_shaped() {
            vectorized!(simd => for (vector, values) in values.chunks_mut(LANES).enumerate() {
                let sums = crate::simd::load(simd, values);
                store(self.shaping.apply_wide(sums, [&block.0[0][vector], &block.0[1][vector]]).to_array(), values);
            });
        }
    }
}

#[inline(always)]
fn sum_octaves<S: Simd>(simd: S, noise: &Noise, points: &Coordinates, out: &mut [f32]) {
    let vectors = out.len().div_ceil(LANES).min(BLOCK_VECTORS);
    let lattice = WideLattice::new(simd, &noise.lattice);
    let reach = reach(simd, points, vectors);
    let (basis, fractal) = (noise.settings.basis, noise.settings.fractal);
    let mut sums: Sums = [Line::default(); BLOCK_VECTORS];
    let mut values = sums;
    let mut places = [[Places { cells: Words::splat(simd, 0), fraction: splat(simd, 0.0) }; 3]; BLOCK_VECTORS];

    for octave in &noise.octaves {
        let layers = if basis == Basis::Simplex { 2 } else { 1 };
        for layer in 0..layers {
            let shift = if basis == Basis::Simplex { SIMPLEX_SHIFTS[layer] } else { [0.0; 3] };
            locate(simd, &octave.shifted(shift), points, reach, &mut places[..vectors]);
            let each = places[..vectors].iter().zip(&mut values);
            // One loop a basis, so that each keeps its tables in registers.
            match basis {
                Basis::Worley => {
                    for (place, value) in each {
                        value.store(worley(lattice.plain.salt, noise.settings.worley, place));
                    }
                }
                Basis::Simplex => {
                    for (place, value) in each {
                        let earlier = if layer == 0 { splat(simd, 0.0) } else { value.load(simd) };
                        value.store(earlier + simplex_layer(&lattice, SIMPLEX_SLIDES[layer], place));
                    }
                }
                Basis::UnitGradient => {
                    for (place, value) in each {
                        value.store(unit_gradient(&lattice, place));
                    }
                }
                Basis::Value => {
                    for (place, value) in each {
                        value.store(blend_cell::<S, false>(&lattice, place));
                    }
                }
                _ => {
                    for (place, value) in each {
                        value.store(blend_cell::<S, true>(&lattice, place));
                    }
                }
            }
        }
        for (sum, value) in sums[..vectors].iter_mut().zip(&values) {
            sum.store(wide::fold(fractal, value.load(simd)).mul_add(octave.amplitude as f32, sum.load(simd)));
        }
    }
    for (out, sum) in out.chunks_mut(LANES).zip(&sums) {
        store(sum.0, out);
    }
}

/// The largest size of any coordinate.
#[inline(always)]
fn reach<S: Simd>(simd: S, points: &Coordinates, vectors: usize) -> f64 {
    let mut largest = f64x8::splat(simd, 0.0);
    for axis in points {
        for half in axis[..vectors].as_flattened().chunks_exact(8) {
            largest = largest.max(f64x8::from_slice(simd, half).abs());
        }
    }
    largest.reduce_max()
}

#[inline(always)]
fn locate<S: Simd>(simd: S, octave: &Octave, points: &Coordinates, reach: f64, places: &mut [[Places<S>; 3]]) {
    for (axis, scale) in octave.scales.iter().enumerate() {
        if wide::is_near(scale, reach) {
            for (place, coordinates) in places.iter_mut().zip(&points[axis]) {
                place[axis] = wide::locate_near(simd, coordinates, scale);
            }
        } else {
            for (place, coordinates) in places.iter_mut().zip(&points[axis]) {
                place[axis] = wide::locate(simd, coordinates, scale);
            }
        }
    }
}

/// The hashes of the cell's near and far faces. In each, corner (i, j) is byte i + 2j.
#[inline(always)]
fn hash_cell<S: Simd>(lattice: &WideLattice<S>, [x, y, z]: [Words<S>; 3]) -> [Words<S>; 2] {
    let face = lattice.hash_on(lattice.hash_columns(x), 1, spread_bytes(y, [0, 0, 1, 1]));
    [lattice.hash_on(face, 2, spread_bytes(z, [0; 4])), lattice.hash_on(face, 2, spread_bytes(z, [1; 4]))]
}

#[inline(always)]
fn ramp<S: Simd>(lattice: &WideLattice<S>, hashes: Words<S>, offset: [Floats<S>; 3]) -> Floats<S> {
    let [x, y, z] = lattice.gradients;
    dot([pick(x, hashes), pick(y, hashes), pick(z, hashes)], offset)
}

/// Blends the heights of a square's corners, which come in the order i + 2j.
#[inline(always)]
fn blend_face<S: Simd>(heights: [Floats<S>; 4], [u, v]: [Floats<S>; 2]) -> Floats<S> {
    lerp(lerp(heights[0], heights[1], u), lerp(heights[2], heights[3], u), v)
}

/// Gradient noise or, without `GRADIENTS`, value noise.
#[inline(always)]
fn blend_cell<S: Simd, const GRADIENTS: bool>(lattice: &WideLattice<S>, [x, y, z]: &[Places<S>; 3]) -> Floats<S> {
    let hashes = hash_cell(lattice, [x.cells, y.cells, z.cells]);
    let offsets = [[x.fraction, x.fraction - 1.0], [y.fraction, y.fraction - 1.0], [z.fraction, z.fraction - 1.0]];
    let weights = [wide::fade(x.fraction), wide::fade(y.fraction)];
    let mut faces = [x.fraction; 2];
    for k in 0..2 {
        let mut heights = [x.fraction; 4];
        for corner in 0..4 {
            let hashes = hashes[k] >> (8 * corner as u32);
            heights[corner] = if GRADIENTS {
                ramp(lattice, hashes, [offsets[0][corner % 2], offsets[1][corner / 2], offsets[2][k]])
            } else {
                wide::corner_values(hashes)
            };
        }
        faces[k] = blend_face(heights, weights);
    }
    lerp(faces[0], faces[1], wide::fade(z.fraction))
}

#[inline(always)]
fn unit_gradient<S: Simd>(lattice: &WideLattice<S>, [x, y, z]: &[Places<S>; 3]) -> Floats<S> {
    let mut heights = [x.fraction; 4];
    for corner in 0..4 {
        let (i, j) = (corner as u32 % 2, corner as u32 / 2);
        let [gx, gy] = lattice.unit_gradients(x.cells >> (8 * i), y.cells >> (8 * j), z.fraction);
        heights[corner] = gx.mul_add(x.fraction - i as f32, gy * (y.fraction - j as f32));
    }
    blend_face(heights, [wide::fade(x.fraction), wide::fade(y.fraction)])
}

/// One of simplex noise's two cubic lattices. Only two of its corners can be within reach: the
/// nearest, and that one's neighbor along the axis on which the sample lies farthest from it.
#[inline(always)]
fn simplex_layer<S: Simd>(lattice: &WideLattice<S>, slide: u8, [x, y, z]: &[Places<S>; 3]) -> Floats<S> {
    let simd = x.fraction.simd;
    let [near, far] = hash_cell(lattice, [add_bytes(x.cells, u32::from_le_bytes([slide; 4])), y.cells, z.cells]);
    // Corner (i, j, k) has its gradient in the four bits from 8i + 16j + 4k.
    let gradients = (near & 0x0f0f_0f0f) | (far & 0x0f0f_0f0f) << 4;
    let bit_steps = [8, 16, 4];

    let none = Words::splat(simd, 0);
    let (mut offset, mut bit) = ([x.fraction, y.fraction, z.fraction], none);
    for axis in 0..3 {
        let past_middle = offset[axis].simd_ge(0.5);
        offset[axis] = past_middle.select(offset[axis] - 1.0, offset[axis]);
        bit |= past_middle.select(none + bit_steps[axis], none);
    }
    let sizes = [offset[0].abs(), offset[1].abs(), offset[2].abs()];
    let along_x = sizes[0].simd_ge(sizes[1].max(sizes[2]));
    let along_y = !along_x & sizes[1].simd_ge(sizes[2]);
    let along = [along_x, along_y, !(along_x | along_y)];
    let (mut other_offset, mut other_bit) = (offset, bit);
    for axis in 0..3 {
        other_offset[axis] = along[axis].select(offset[axis] - splat(simd, 1.0).copysign(offset[axis]), offset[axis]);
        other_bit = along[axis].select(bit ^ bit_steps[axis], other_bit);
    }

    let mut sum = splat(simd, 0.0);
    for (offset, bit) in [(offset, bit), (other_offset, other_bit)] {
        let closeness = (-dot(offset, offset) + SIMPLEX_REACH as f32).max(0.0);
        sum = (closeness * closeness * closeness).mul_add(ramp(lattice, gradients >> bit, offset), sum);
    }
    sum * SIMPLEX_GAIN as f32
}

#[inline(always)]
fn worley<S: Simd>(salt: u32, output: WorleyOutput, place: &[Places<S>; 3]) -> Floats<S> {
    let simd = place[0].fraction.simd;
    // For each axis and each of its three cells: its part of the hash's key, and the offset of the
    // sample from the lowest place that the cell's point can have.
    let mut keys = [[place[0].cells; 3]; 3];
    let mut offsets = [[place[0].fraction; 3]; 3];
    for axis in 0..3 {
        for (byte, step) in [0.0, 1.0, -1.0].into_iter().enumerate() {
            let index = (place[axis].cells >> (8 * byte as u32)) & 255;
            keys[axis][byte] = index * ((salt | 1) << (8 * axis));
            offsets[axis][byte] = place[axis].fraction - (step + 0.5 - JITTER / 2.0) as f32;
        }
    }

    let (mut nearest, mut second, mut nearest_bits) = (splat(simd, 9.0), splat(simd, 9.0), keys[0][0]);
    let jitter = -(JITTER / 1023.0) as f32;
    for row in 0..9 {
        let (j, k) = (row % 3, row / 3);
        let row_key = keys[1][j] + keys[2][k] + salt;
        for i in 0..3 {
            let bits = mix(keys[0][i] + row_key);
            let offset = [
                floats_from(bits & 1023).mul_add(jitter, offsets[0][i]),
                floats_from((bits >> 10) & 1023).mul_add(jitter, offsets[1][j]),
                floats_from((bits >> 20) & 1023).mul_add(jitter, offsets[2][k]),
            ];
            let squared = dot(offset, offset);
            nearest_bits = squared.simd_lt(nearest).select(bits, nearest_bits);
            second = second.min(squared.max(nearest));
            nearest = nearest.min(squared);
        }
    }
    let share = match output {
        WorleyOutput::Nearest => nearest.sqrt(),
        WorleyOutput::Second => second.sqrt() * (1.0 / SECOND_REACH) as f32,
        WorleyOutput::Edges => second.sqrt() - nearest.sqrt(),
        WorleyOutput::Cell => floats_from(mix(nearest_bits) >> 8) * (1.0 / (1 << 24) as f32),
    };
    share.min(1.0).mul_add(2.0, -1.0)
}
