//! One octave of each basis but Worley's, at sixteen points whose cells are known.
//!
//! A point's four xy-corners are hashed together, in the four bytes of its lane. Corner (i, j, k) is 0 or 1 steps
//! along each axis from the cell's lowest corner. The near layer has k = 0, and the far layer k = 1.

use core::f32::consts::TAU;

use super::{
    blend::{Sample, add_falloff, blend_cell, blend_face, blend_ramps, scaled},
    runs::Runs,
};
use crate::{
    Octave,
    domain::TABLE_PERIOD,
    plain::{SIMPLEX_GAIN, SIMPLEX_REACH},
    simd::{
        ByteTable, CoarseTable, Floats, Portable, Select, Simd, SimdBase, SimdFloat, SimdMask, Words, add_bytes, dot,
        has_wide_registers, lerp, outlined, splat, spread_bytes,
    },
    wide::{self, Positions, WideLattice},
};

/// Runs the x and y rounds of the table hash for the cell's four xy-corners. Corner (i, j) is byte i + 2j.
#[inline(always)]
fn hash_face<S: Simd>(lattice: &WideLattice<S>, x: Words<S>, y: Words<S>) -> Words<S> {
    lattice.hash_round(lattice.hash_columns(x), 1, spread_bytes(y, [0, 0, 1, 1]))
}

/// Returns whether every lane of `a` lies in the same cell as that lane of `b`.
#[inline(always)]
pub fn have_same_cells<S: Simd>(a: &[Positions<S>; 3], b: &[Positions<S>; 3]) -> bool {
    ((a[0].cells ^ b[0].cells) | (a[1].cells ^ b[1].cells) | (a[2].cells ^ b[2].cells)).simd_eq(0).all_true()
}

/// Finds the numbers of the eight gradients of each position's cell, and packs them into one word. Corner (i, j, k)
/// has the four bits from bit 8i + 16j + 4k. `x_offset` is added to the x indices, for simplex noise.
#[inline(always)]
pub fn find_gradients<S: Simd>(
    lattice: &WideLattice<S>,
    octave: &Octave,
    x_offset: u8,
    positions: &[[Positions<S>; 3]],
    gradients: &mut [Words<S>],
) {
    outlined!(positions[0][0].cells.simd, {
        let simd = lattice.simd;
        let hasher = Hasher {
            lattice,
            pairs: ByteTable::new(simd, &lattice.plain.gradient_pairs),
            x_offset,
            loops: octave.scales[2].period != TABLE_PERIOD,
        };
        let tiles = octave.scales[..2].iter().any(|scale| scale.period != TABLE_PERIOD);
        // With wide registers, hashing is so quick that looking for runs would not save time.
        if has_wide_registers(simd) || tiles || !Runs::are_long(&positions[0]) {
            for ([x, y, z], gradients) in positions.iter().zip(gradients) {
                *gradients = hasher.gradients([x.cells, y.cells, z.cells]);
            }
            return;
        }
        let mut runs = Runs::of(positions);
        for cells in runs.cells_mut() {
            hasher.gradients(Runs::unpacked(Words::load_array_ref(simd, cells))).store_array(cells);
        }
        runs.spread(gradients);
    });
}

/// The tables and settings that turn a cell's indices into the numbers of its gradients.
struct Hasher<'a, S: Simd> {
    lattice: &'a WideLattice<'a, S>,
    /// The lattice's `gradient_pairs`, which give the near and the far layer in one look-up.
    pairs: ByteTable<S>,
    x_offset: u8,
    /// Whether z has a period other than the table's.
    loops: bool,
}

impl<S: Simd> Hasher<'_, S> {
    #[inline(always)]
    fn gradients(&self, [x, y, z]: [Words<S>; 3]) -> Words<S> {
        let face = hash_face(self.lattice, add_bytes(x, u32::from_le_bytes([self.x_offset; 4])), y);
        let face = add_bytes(face, self.lattice.slide[2]);
        let near = self.pairs.look_up(add_bytes(face, spread_bytes(z, [0; 4])));
        if !self.loops {
            return near;
        }
        // In a loop, the far layer is not always the next entry of the table.
        let far = self.pairs.look_up(add_bytes(face, spread_bytes(z, [1; 4])));
        (near & 0x0f0f_0f0f) | (far & 0x0f0f_0f0f) << 4
    }
}

/// Returns twice the gradient whose number is in the low four bits of `numbers`.
#[inline(always)]
fn doubled_gradient<S: Simd>([x, y, z]: &[CoarseTable<S>; 3], numbers: Words<S>) -> [Floats<S>; 3] {
    [x.look_up(numbers), y.look_up(numbers), z.look_up(numbers)]
}

/// Returns the fractions of a position, and the weights that the fade curve gives to them.
#[inline(always)]
fn fractions_and_weights<S: Simd>([x, y, z]: &[Positions<S>; 3]) -> [[Floats<S>; 3]; 2] {
    [[x.fraction, y.fraction, z.fraction], [wide::fade(x.fraction), wide::fade(y.fraction), wide::fade(z.fraction)]]
}

/// Returns Perlin noise, given the cell's gradients as [`find_gradients`] packs them.
#[inline(always)]
pub fn gradient_cell<S: Simd, const N: usize>(
    doubled_gradients: &[CoarseTable<S>; 3],
    gradients: Words<S>,
    position: &[Positions<S>; 3],
) -> Sample<S, N> {
    let [[x, y, z], weights] = fractions_and_weights(position);
    blend_ramps(
        #[inline(always)]
        |k, corner| doubled_gradient(doubled_gradients, gradients >> (8 * corner + 4 * k) as u32),
        [[x, x - 1.0], [y, y - 1.0], [z, z - 1.0]],
        weights,
    )
}

/// Returns the hashes of the cell's near and far layer. In each, corner (i, j) is byte i + 2j.
#[inline(always)]
pub fn corner_hashes<S: Simd>(lattice: &WideLattice<S>, [x, y, z]: &[Positions<S>; 3]) -> [Words<S>; 2] {
    let face = hash_face(lattice, x.cells, y.cells);
    [
        lattice.hash_round(face, 2, spread_bytes(z.cells, [0; 4])),
        lattice.hash_round(face, 2, spread_bytes(z.cells, [1; 4])),
    ]
}

/// Returns value noise, given the hashes of the cell's near and far layer.
#[inline(always)]
pub fn value_cell<S: Simd, const N: usize>(hashes: [Words<S>; 2], position: &[Positions<S>; 3]) -> Sample<S, N> {
    let mut heights = [[position[0].fraction; 4]; 2];
    for k in 0..2 {
        for corner in 0..4 {
            heights[k][corner] = wide::corner_values(hashes[k] >> (8 * corner as u32));
        }
    }
    let [fractions, weights] = fractions_and_weights(position);
    blend_cell(heights, fractions, weights)
}

/// Returns two-dimensional Perlin noise with unit gradients, which z rotates.
#[inline(always)]
pub fn unit_gradient<S: Simd, const N: usize>(lattice: &WideLattice<S>, position: &[Positions<S>; 3]) -> Sample<S, N> {
    let [[x, y, z], [u, v, _]] = fractions_and_weights(position);
    // These are each corner's height, and that height's slopes along x, y and z.
    let mut ramps = [[x; 4]; 4];
    for corner in 0..4 {
        let [i, j] = [corner as u32 % 2, corner as u32 / 2];
        let [gx, gy] =
            wide::unit_gradients(lattice.plain, position[0].cells >> (8 * i), position[1].cells >> (8 * j), z);
        let [dx, dy] = [x - i as f32, y - j as f32];
        ramps[0][corner] = gx.fused(dx, gy * dy);
        ramps[1][corner] = gx;
        ramps[2][corner] = gy;
        ramps[3][corner] = gx.fused(dy, -gy * dx) * TAU;
    }
    let mut sample = [x; N];
    for part in 0..N {
        sample[part] = blend_face(ramps[part], [u, v]);
    }
    let [a, b, c, d] = ramps[0];
    let from_weights = [lerp(b - a, d - c, v) * wide::fade_slope(x), lerp(c - a, d - b, u) * wide::fade_slope(y)];
    for axis in 0..2.min(N - 1) {
        sample[1 + axis] += from_weights[axis];
    }
    sample
}

/// Returns what one of simplex noise's two cubic lattices adds. Only two of its corners can be within reach: the
/// nearest, and that corner's neighbor along the axis on which the sample lies farthest from it.
#[inline(always)]
pub fn simplex_sublattice<S: Simd, const N: usize>(
    doubled_gradients: &[CoarseTable<S>; 3],
    gradients: Words<S>,
    [x, y, z]: &[Positions<S>; 3],
) -> Sample<S, N> {
    let simd = x.fraction.simd;
    // A step along x, y or z moves this many bits along `gradients`.
    let bit_steps = [8, 16, 4];

    let zero = Words::splat(simd, 0);
    let mut offset = [x.fraction, y.fraction, z.fraction];
    let mut bit = zero;
    for axis in 0..3 {
        let past_middle = offset[axis].simd_ge(0.5);
        offset[axis] = past_middle.select(offset[axis] - 1.0, offset[axis]);
        bit |= past_middle.select(zero + bit_steps[axis], zero);
    }
    let distances = [offset[0].abs(), offset[1].abs(), offset[2].abs()];
    let along_x = distances[0].simd_ge(distances[1].at_least(distances[2]));
    let along_y = !along_x & distances[1].simd_ge(distances[2]);
    let along = [along_x, along_y, !(along_x | along_y)];
    let mut other_offset = offset;
    let mut other_bit = bit;
    for axis in 0..3 {
        other_offset[axis] = along[axis].select(offset[axis] - splat(simd, 1.0).copysign(offset[axis]), offset[axis]);
        other_bit = along[axis].select(bit ^ bit_steps[axis], other_bit);
    }

    let mut sum = [splat(simd, 0.0); N];
    for (offset, bit) in [(offset, bit), (other_offset, other_bit)] {
        let closeness = -dot(offset, offset) + SIMPLEX_REACH as f32;
        add_falloff(&mut sum, doubled_gradient(doubled_gradients, gradients >> bit), offset, closeness);
    }
    scaled(sum, (SIMPLEX_GAIN / 2.0) as f32)
}
