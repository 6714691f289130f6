//! One octave at a block of points, with the quick hash.
//!
//! Along each axis, a point first becomes a [`Cell`]: its keys, and its offset from the cell's center. A corner's hash
//! then takes one multiplication. Simplex noise visits only the four corners that count, and Worley noise skips the
//! cells that can't hold a nearer point.

use super::{
    BLOCK_VECTORS, Coordinates,
    blend::{Sample, add_falloff, blend_cell, blend_ramps, scaled},
    nearest::{Nearest, for_output},
    octave_sum::{Stored, store_sample},
};
use crate::{
    Algorithm, CornerRule, Noise, Octave, WorleyOutput,
    domain::ENDLESS_PERIOD,
    full_index::{self, Wrapping},
    hash::{MULTIPLIERS, QUICK_REACH, QUICK_STEPS, quick_salt},
    lattice::{JITTER, Lattice},
    plain::{SIMPLEX_FLIPS, SIMPLEX_GAIN, SIMPLEX_REACH, SIMPLEX_SHIFTS},
    simd::{
        Floats, GradientTable, LANES, Portable, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, Words,
        floats_from, load, outlined, splat,
    },
};

/// The points of a block.
#[derive(Clone, Copy)]
pub enum Points<'a> {
    /// Any points, with the lowest and the highest coordinate along each axis.
    Doubles(&'a Coordinates, [[f64; 2]; 3]),
    /// Points within [`Noise::central_reach`], by axis.
    Floats([&'a [f32]; 3]),
}

/// Sixteen points, located along one axis of an octave's lattice.
#[derive(Clone, Copy)]
pub struct Cell<S: Simd> {
    /// The distance from the center of the cell, from -0.5 to 0.5.
    offset: Floats<S>,
    /// The keys of the cell, of the next one and of the previous one.
    keys: [Words<S>; 3],
}

impl<S: Simd> Cell<S> {
    #[inline(always)]
    pub fn scratch(simd: S) -> [[Self; 3]; BLOCK_VECTORS] {
        [[Self { offset: splat(simd, 0.0), keys: [Words::splat(simd, 0); 3] }; 3]; BLOCK_VECTORS]
    }

    /// Builds cells whose neighbors lie in the same stretch as they do.
    #[inline(always)]
    fn in_stretch(axis: usize, indices: Words<S>, salt: u32, offset: Floats<S>) -> Self {
        let key = indices * QUICK_STEPS[axis] + salt;
        Self { offset, keys: [key, key + QUICK_STEPS[axis], key - QUICK_STEPS[axis]] }
    }
}

/// Writes one octave, which must have no twist, into `values`. `cells` is scratch space.
#[inline(always)]
pub fn fill<S: Simd, const N: usize>(
    simd: S,
    noise: &Noise,
    octave: &Octave,
    points: Points,
    cells: &mut [[Cell<S>; 3]],
    values: &mut [Stored<N>],
) {
    let algorithm = noise.settings.basis.traits().algorithm;
    let octave = if algorithm == Algorithm::Simplex { &octave.shifted(SIMPLEX_SHIFTS[1]) } else { octave };
    let cells = &mut cells[..values.len()];
    for axis in 0..3 {
        locate(simd, &noise.lattice, octave, axis, points, cells);
    }
    let table = GradientTable::new(simd, &noise.lattice.hashed_gradient_bytes);
    let each = cells.iter().zip(values);
    match algorithm {
        Algorithm::Cell(CornerRule::Gradient) => {
            for (cell, value) in each {
                store_sample(value, perlin(&table, cell));
            }
        }
        Algorithm::Cell(CornerRule::Value) => {
            for (cell, value) in each {
                store_sample(value, value_noise(cell));
            }
        }
        Algorithm::Cell(CornerRule::UnitGradient) => unreachable!("unit gradients take no other hash"),
        Algorithm::Simplex => {
            for (cell, value) in each {
                store_sample(value, simplex(&table, cell));
            }
        }
        Algorithm::Worley => {
            let output = noise.settings.worley;
            for_output!(output => for (cell, value) in each {
                store_sample(value, worley(output, cell));
            });
        }
    }
}

/// Locates all the points along one axis.
#[inline(always)]
fn locate<S: Simd>(
    simd: S,
    lattice: &Lattice,
    octave: &Octave,
    axis: usize,
    points: Points,
    cells: &mut [[Cell<S>; 3]],
) {
    let scale = &octave.scales[axis];
    match points {
        Points::Floats(coordinates) => {
            // Adding this rounds a float to an integer, and leaves that integer in its low bits.
            const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
            // The offset's whole cells go into the salt, where they cost no digits.
            let whole = scale.offset as u32;
            let skipped = whole.wrapping_sub(ROUNDER.to_bits()).wrapping_mul(QUICK_STEPS[axis]);
            let salt = lattice.central_salts[axis].wrapping_add(skipped);
            let [frequency, shift] = [scale.frequency as f32, (scale.offset - f64::from(whole) - 0.5) as f32];
            let mut rest = coordinates[axis];
            for cell in cells {
                let from_center = load(simd, rest).fused(frequency, shift);
                let rounded = from_center + ROUNDER;
                cell[axis] = Cell::in_stretch(axis, rounded.to_bits(), salt, from_center - (rounded - ROUNDER));
                rest = rest.get(LANES..).unwrap_or_default();
            }
        }
        Points::Doubles(coordinates, bounds) => {
            let [lowest, highest] = bounds[axis];
            let is_near = full_index::is_near(scale, highest.max(-lowest));
            let [first, last] = [(lowest, -2.0), (highest, 2.0)]
                .map(|(bound, margin)| (bound * scale.frequency + scale.offset + margin) as i64);
            let stretch = |index: i64| index.saturating_add(QUICK_REACH.into()) >> 16;
            let is_endless = scale.period == ENDLESS_PERIOD && scale.first == 0.0;
            // The points of a plane or of a grid's slice all have the same z, so one vector stands for the others.
            let (cells, copies) = cells.split_at_mut(if lowest == highest { 1 } else { cells.len() });
            let each = cells.iter_mut().zip(&coordinates[axis]);
            if is_endless && stretch(first) == stretch(last) {
                let salt = quick_salt(lattice.axis_salts[axis], first as u32);
                for (cell, coordinates) in each {
                    let position = full_index::locate_untwisted(simd, coordinates, scale, is_near);
                    cell[axis] = Cell::in_stretch(axis, position.cells, salt, position.fraction - 0.5);
                }
            } else {
                let wrapping = Wrapping::of(octave);
                for (cell, coordinates) in each {
                    let position = full_index::locate_untwisted(simd, coordinates, scale, is_near);
                    cell[axis] =
                        Cell { offset: position.fraction - 0.5, keys: wrapping.keys(lattice, axis, position.cells) };
                }
            }
            for copy in copies {
                copy[axis] = cells[0][axis];
            }
        }
    }
}

/// Returns the fade of each fraction. About the cell's center the curve has only odd powers, which saves a step.
#[inline(always)]
fn weights<S: Simd>(cell: &[Cell<S>; 3]) -> [Floats<S>; 3] {
    let mut weights = [cell[0].offset; 3];
    for axis in 0..3 {
        let squared = cell[axis].offset * cell[axis].offset;
        weights[axis] = squared.fused(6.0, -5.0).fused(squared, 1.875).fused(cell[axis].offset, 0.5);
    }
    weights
}

#[inline(always)]
fn perlin<S: Simd, const N: usize>(table: &GradientTable<S>, cell @ [x, y, z]: &[Cell<S>; 3]) -> Sample<S, N> {
    blend_ramps(
        #[inline(always)]
        |k, corner| table.look_up((x.keys[corner % 2] ^ (y.keys[corner / 2] ^ z.keys[k])) * MULTIPLIERS[0]),
        [[x.offset + 0.5, x.offset - 0.5], [y.offset + 0.5, y.offset - 0.5], [z.offset + 0.5, z.offset - 0.5]],
        weights(cell),
    )
}

#[inline(always)]
fn value_noise<S: Simd, const N: usize>(cell @ [x, y, z]: &[Cell<S>; 3]) -> Sample<S, N> {
    // Flipping the top bit of a key flips that of the hash. As a signed number, the top byte is then 128 less.
    let layers = [z.keys[0] ^ 1 << 31, z.keys[1] ^ 1 << 31];
    let mut heights = [[x.offset; 4]; 2];
    for k in 0..2 {
        for corner in 0..4 {
            let word = (x.keys[corner % 2] ^ (y.keys[corner / 2] ^ layers[k])) * MULTIPLIERS[0];
            heights[k][corner] = floats_from(word & 0xff00_0000);
        }
    }
    let blended = blend_cell(heights, [x.offset + 0.5, y.offset + 0.5, z.offset + 0.5], weights(cell));
    let unit = 1.0 / (127.5 * (1 << 24) as f32);
    let mut sample = scaled(blended, unit);
    sample[0] = blended[0].fused(unit, 0.5 / 127.5);
    sample
}

/// Returns simplex noise, from a cell of its second lattice. The first lattice has a corner at that cell's center.
///
/// Four corners count. Two are that center, and its neighbor along the axis of the longest offset. The others are the
/// cell's nearest corner, and its neighbor along the axis of the shortest offset.
#[inline(always)]
fn simplex<S: Simd, const N: usize>(table: &GradientTable<S>, cell @ [x, y, z]: &[Cell<S>; 3]) -> Sample<S, N> {
    let simd = x.offset.simd;
    let [a, b, c] = [x.offset.abs(), y.offset.abs(), z.offset.abs()];
    let [x_over_y, y_over_z, x_over_z] = [a.simd_ge(b), b.simd_ge(c), a.simd_ge(c)];
    let is_longest = [x_over_y & x_over_z, !x_over_y & y_over_z, !x_over_z & !y_over_z];
    let is_shortest = [!x_over_y & !x_over_z, x_over_y & !y_over_z, x_over_z & y_over_z];

    let none = Words::splat(simd, 0);
    let mut offsets = [[x.offset, y.offset, z.offset]; 4];
    let mut keys = [none, none, none + SIMPLEX_FLIPS[1], none];
    for axis in 0..3 {
        let Cell { offset, keys: [own, next, previous] } = cell[axis];
        let is_past_center = offset.to_bits().cast_signed().simd_ge(0);
        let step = splat(simd, 1.0).copysign(offset);
        offsets[1][axis] = offset - Floats::from_bits(is_longest[axis].select(step.to_bits(), none));
        offsets[2][axis] = step.mul_add(-0.5, offset);
        offsets[3][axis] = offsets[2][axis] + Floats::from_bits(is_shortest[axis].select(step.to_bits(), none));
        // The second key of each pair first gathers only what differs from the first.
        keys[0] ^= own;
        keys[1] ^= is_longest[axis].select(own ^ is_past_center.select(next, previous), none);
        keys[2] ^= is_past_center.select(next, own);
        keys[3] ^= is_shortest[axis].select(own ^ next, none);
    }
    keys = [keys[0], keys[0] ^ keys[1], keys[2], keys[2] ^ keys[3]];

    let mut sum = [splat(simd, 0.0); N];
    for corner in 0..4 {
        let mut closeness = splat(simd, SIMPLEX_REACH as f32);
        for axis in 0..3 {
            closeness = (-offsets[corner][axis]).fused(offsets[corner][axis], closeness);
        }
        add_falloff(&mut sum, table.look_up(keys[corner] * MULTIPLIERS[0]), offsets[corner], closeness);
    }
    scaled(sum, (SIMPLEX_GAIN / 2.0) as f32)
}

/// Computes [`crate::lattice::quick_point_bits`] in every lane, from the XOR of a cell's keys.
#[inline(always)]
pub fn point_bits<S: Simd>(keys: Words<S>) -> Words<S> {
    let word = keys * MULTIPLIERS[0];
    word ^ (word >> 16)
}

/// The 27 cells around a sample, in the order of their search. Along each axis, 0 is the sample's own cell, 1 the
/// neighbor on the sample's side of it, and 2 the neighbor on the far side.
///
/// The first eight have no far side. Then come four for the far side of each axis alone, and then the other seven.
#[rustfmt::skip]
pub const WORLEY_CELLS: [[u8; 3]; 27] = [
    [0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1],
    [2, 0, 0], [2, 1, 0], [2, 0, 1], [2, 1, 1],
    [0, 2, 0], [1, 2, 0], [0, 2, 1], [1, 2, 1],
    [0, 0, 2], [1, 0, 2], [0, 1, 2], [1, 1, 2],
    [2, 2, 0], [2, 2, 1], [2, 0, 2], [2, 1, 2], [0, 2, 2], [1, 2, 2], [2, 2, 2],
];
/// The least distance from a cell's center to a neighbor's point along one axis, less a margin for rounding.
pub const WORLEY_GAP: f64 = 1.0 - JITTER / 2.0 - 1e-5;

#[inline(always)]
fn worley<S: Simd, const N: usize>(output: WorleyOutput, cell: &[Cell<S>; 3]) -> Sample<S, N> {
    outlined!(cell[0].offset.simd, {
        let simd = cell[0].offset.simd;
        let mut keys = [cell[0].keys; 3];
        let mut from_lowest = [[cell[0].offset; 3]; 3];
        // No point on the far side of an axis is nearer than the root of this.
        let mut far_side = from_lowest[0];
        for axis in 0..3 {
            let Cell { offset, keys: [own, next, previous] } = cell[axis];
            let is_past_center = offset.to_bits().cast_signed().simd_ge(0);
            keys[axis] = [own, is_past_center.select(next, previous), is_past_center.select(previous, next)];
            let step = splat(simd, 1.0).copysign(offset);
            let own = offset + (JITTER / 2.0) as f32;
            from_lowest[axis] = [own, own - step, own + step];
            let gap = offset.abs() + WORLEY_GAP as f32;
            far_side[axis] = gap * gap;
        }

        let mut nearest = Nearest::none(simd);
        let search = &Search { keys, from_lowest, output };
        search.visit::<N>(&mut nearest, &WORLEY_CELLS[..8]);
        if search.may_improve(&nearest, far_side[0]) {
            search.visit::<N>(&mut nearest, &WORLEY_CELLS[8..12]);
        }
        if search.may_improve(&nearest, far_side[1]) {
            search.visit::<N>(&mut nearest, &WORLEY_CELLS[12..16]);
        }
        if search.may_improve(&nearest, far_side[2]) {
            search.visit::<N>(&mut nearest, &WORLEY_CELLS[16..20]);
        }
        let [x, y, z] = far_side;
        if search.may_improve(&nearest, (x + y).at_most(x + z).at_most(y + z)) {
            search.visit::<N>(&mut nearest, &WORLEY_CELLS[20..]);
        }
        nearest.sample(output)
    })
}

/// The cells around sixteen samples, by axis and by their numbers in [`WORLEY_CELLS`].
struct Search<S: Simd> {
    keys: [[Words<S>; 3]; 3],
    /// The offset from the lowest position that a cell's point can have to the sample.
    from_lowest: [[Floats<S>; 3]; 3],
    output: WorleyOutput,
}

impl<S: Simd> Search<S> {
    // WebAssembly has one instruction set, and is downloaded, so it gets one copy of this.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn visit<const N: usize>(&self, nearest: &mut Nearest<S>, cells: &[[u8; 3]]) {
        let Self { keys: [x, y, z], from_lowest: [dx, dy, dz], .. } = self;
        for &[i, j, k] in cells {
            let [i, j, k] = [usize::from(i), usize::from(j), usize::from(k)];
            nearest.consider::<N>(point_bits(x[i] ^ (y[j] ^ z[k])), [dx[i], dy[j], dz[k]]);
        }
    }

    /// Returns whether a point at this squared distance would change the output in any lane.
    #[inline(always)]
    fn may_improve(&self, nearest: &Nearest<S>, squared: Floats<S>) -> bool {
        squared.simd_lt(if self.output.needs_second() { nearest.second } else { nearest.first }).any_true()
    }
}
