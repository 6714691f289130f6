//! One octave of Worley noise, at sixteen points whose cells are known.

use super::{
    blend::Sample,
    nearest::{Nearest, for_output, offset_from_point},
};
#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::{
    Hashing, WorleyOutput,
    full_index::NeighborKeys,
    lattice::{JITTER, Lattice},
    simd::{Floats, LANES, Select, Simd, SimdBase, SimdMask, Words, dot, lane_numbers, mix, outlined, splat},
    wide::Positions,
};

/// The steps along one axis from a cell to itself and to its neighbors, in the order of [`NeighborKeys`].
const STEPS: [f64; 3] = [0.0, 1.0, -1.0];
/// The largest number of runs of samples for which [`search_by_runs`] is quicker than [`search_all`].
const MAX_RUNS: u32 = 3;

/// Returns the keys of the cells around each sample, from table indices. Adding a cell's three keys gives the `key`
/// of [`Lattice::point_bits`].
#[inline(always)]
pub fn table_neighbors<S: Simd>(salt: u32, position: &[Positions<S>; 3]) -> NeighborKeys<S> {
    let mut keys = [[position[0].cells; 3]; 3];
    for axis in 0..3 {
        for byte in 0..3 {
            keys[axis][byte] = ((position[axis].cells >> (8 * byte as u32)) & 255) * ((salt | 1) << (8 * axis));
        }
    }
    NeighborKeys { layers: keys[2], faces: [[keys[0], keys[1]]; 3] }
}

/// Does what [`table_neighbors`] does, for full indices. With the table, `keys` have their index in the top byte.
/// With another hash they are already right.
#[inline(always)]
pub fn full_index_neighbors<S: Simd>(lattice: &Lattice, mut keys: NeighborKeys<S>) -> NeighborKeys<S> {
    if lattice.hashing == Hashing::Table {
        for layer in 0..3 {
            keys.layers[layer] = (keys.layers[layer] >> 8) * (lattice.salt | 1);
            for step in 0..3 {
                keys.faces[layer][0][step] = (keys.faces[layer][0][step] >> 24) * (lattice.salt | 1);
                keys.faces[layer][1][step] = (keys.faces[layer][1][step] >> 16) * (lattice.salt | 1);
            }
        }
    }
    keys
}

/// Returns the lowest coordinate that the point of a neighboring cell can have, measured from the sample's own cell.
pub const fn lowest_position(step: usize) -> f32 {
    (STEPS[step] + 0.5 - JITTER / 2.0) as f32
}

/// Returns Worley noise with the table or the integer hash. See [`crate::plain::worley_value`].
#[inline(always)]
pub fn worley<S: Simd, const N: usize>(
    salt: u32,
    output: WorleyOutput,
    keys: &NeighborKeys<S>,
    position: &[Positions<S>; 3],
) -> Sample<S, N> {
    outlined!(position[0].cells.simd, {
        let mut changes = 0;
        for axis in position {
            changes |= axis.cells.simd_ne(axis.cells.shift_elements_right::<1>(axis.cells[0])).to_bitmask();
        }
        if N == 1 && changes.count_ones() < MAX_RUNS {
            return search_by_runs(salt, output, keys, position, changes).sample(output);
        }
        for_output!(output => {
            search_all::<S, N>(keys, position, #[inline(always)] |x, y, z| mix(x + (y + z + salt))).sample(output)
        })
    })
}

/// Finds the nearest points by measuring from every sample to the points of all 27 cells around it. `point_bits` takes
/// a cell's three keys.
// WebAssembly has one instruction set, and is downloaded, so it gets one copy of this for each hash.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn search_all<S: Simd, const N: usize>(
    keys: &NeighborKeys<S>,
    [x, y, z]: &[Positions<S>; 3],
    point_bits: impl Fn(Words<S>, Words<S>, Words<S>) -> Words<S>,
) -> Nearest<S> {
    let mut nearest = Nearest::none(x.cells.simd);
    for k in 0..3 {
        for j in 0..3 {
            for i in 0..3 {
                let offsets =
                    [x.fraction - lowest_position(i), y.fraction - lowest_position(j), z.fraction - lowest_position(k)];
                nearest.consider::<N>(point_bits(keys.faces[k][0][i], keys.faces[k][1][j], keys.layers[k]), offsets);
            }
        }
    }
    nearest
}

/// Finds exactly what [`search_all`] does, with less work. A run of neighboring pixels shares a cell, and few of the
/// 27 points around it can be nearest to any of them.
///
/// `changes` has a bit for each sample that is not in the same cell as the sample before it.
#[inline(always)]
fn search_by_runs<S: Simd>(
    salt: u32,
    output: WorleyOutput,
    keys: &NeighborKeys<S>,
    position: &[Positions<S>; 3],
    changes: u64,
) -> Nearest<S> {
    let simd = position[0].cells.simd;
    let needs_second = output.needs_second();
    let mut all = Nearest::none(simd);
    let mut first = 0;
    while first < LANES {
        let end = first + 1 + ((changes | 1 << LANES) >> (first + 1)).trailing_zeros() as usize;
        let is_in_run = lane_numbers(simd).simd_ge(first as f32) & lane_numbers(simd).simd_lt(end as f32);
        let middle = first.midpoint(end - 1);
        let middle_fraction = [0, 1, 2].map(|axis| position[axis].fraction[middle]);
        let from_middle = [
            position[0].fraction - middle_fraction[0],
            position[1].fraction - middle_fraction[1],
            position[2].fraction - middle_fraction[2],
        ];
        let radius = is_in_run.select(dot(from_middle, from_middle), splat(simd, 0.0)).reduce_max().sqrt();

        let (bits, mut candidates) = candidates(simd, salt, keys, middle, middle_fraction, radius, needs_second);
        let mut nearest = Nearest::none(simd);
        while candidates != 0 {
            let cell = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            let offsets = [
                position[0].fraction - LOWEST_POSITIONS[0][cell],
                position[1].fraction - LOWEST_POSITIONS[1][cell],
                position[2].fraction - LOWEST_POSITIONS[2][cell],
            ];
            nearest.consider::<1>(Words::splat(simd, bits[cell]), offsets);
        }
        all.first = is_in_run.select(nearest.first, all.first);
        all.second = is_in_run.select(nearest.second, all.second);
        all.bits = is_in_run.select(nearest.bits, all.bits);
        first = end;
    }
    all
}

/// The [`lowest_position`] along each axis for the 27 cells. Five far-away entries pad them to two vectors.
const LOWEST_POSITIONS: [[f32; 2 * LANES]; 3] = {
    let mut lowest = [[9.0; 2 * LANES]; 3];
    let mut cell = 0;
    while cell < 27 {
        lowest[0][cell] = lowest_position(cell % 3);
        lowest[1][cell] = lowest_position(cell / 3 % 3);
        lowest[2][cell] = lowest_position(cell / 9);
        cell += 1;
    }
    lowest
};

/// Returns the random bits of the 27 points around the sample in `lane`, and a mask of the points that can be the
/// nearest (or, if `needs_second`, the second nearest) to any sample within `radius` of that one.
#[inline(always)]
fn candidates<S: Simd>(
    simd: S,
    salt: u32,
    keys: &NeighborKeys<S>,
    lane: usize,
    fraction: [f32; 3],
    radius: f32,
    needs_second: bool,
) -> ([u32; 2 * LANES], u64) {
    let mut bits = [0; 2 * LANES];
    for k in 0..3 {
        for j in 0..3 {
            let row_key = keys.faces[k][1][j][lane].wrapping_add(keys.layers[k][lane]).wrapping_add(salt);
            for i in 0..3 {
                bits[9 * k + 3 * j + i] = keys.faces[k][0][i][lane].wrapping_add(row_key);
            }
        }
    }
    let mut squares = [splat(simd, 0.0); 2];
    for half in 0..2 {
        let cells = half * LANES..(half + 1) * LANES;
        let mixed = mix(Words::from_slice(simd, &bits[cells.clone()]));
        mixed.store_slice(&mut bits[cells.clone()]);
        let mut offsets = [splat(simd, 0.0); 3];
        for axis in 0..3 {
            offsets[axis] = -Floats::from_slice(simd, &LOWEST_POSITIONS[axis][cells.clone()]) + fraction[axis];
        }
        let offsets = offset_from_point(mixed, offsets);
        squares[half] = dot(offsets, offsets);
    }
    let mut least = squares[0].min(squares[1]).reduce_min();
    if needs_second {
        let far = splat(simd, 9.0);
        least = squares[0]
            .simd_gt(least)
            .select(squares[0], far)
            .min(squares[1].simd_gt(least).select(squares[1], far))
            .reduce_min();
    }
    // A move by `radius` changes every distance by at most `radius`, so a point that is behind by more than twice
    // that can't overtake. The 1e-4 allows for rounding.
    let farthest = (least.sqrt() + 2.0 * radius + 1e-4).powi(2);
    (bits, squares[0].simd_le(farthest).to_bitmask() | squares[1].simd_le(farthest).to_bitmask() << LANES)
}
