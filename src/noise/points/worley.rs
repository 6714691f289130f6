//! One octave of Worley noise, at sixteen points whose cells are known.

use crate::{
    noise::{
        WorleyOutput,
        lattice::{JITTER, Lattice},
        plain::SECOND_REACH,
        whole::Neighbors,
        wide::Places,
    },
    simd::{
        Floats, LANES, Portable, Select, Simd, SimdBase, SimdFloat, SimdMask, Words, dot, floats_from, lane_numbers,
        mix, splat,
    },
};

/// Along each axis, from a cell to its neighbors, in the order of their keys.
const STEPS: [f64; 3] = [0.0, 1.0, -1.0];
/// Samples that lie in more cells than this are quicker to take all at once.
const MOST_CELLS: u32 = 3;

/// The keys that Worley noise adds up, for table indices.
#[inline(always)]
pub fn table_neighbors<S: Simd>(salt: u32, place: &[Places<S>; 3]) -> Neighbors<S> {
    let mut keys = [[place[0].cells; 3]; 3];
    for axis in 0..3 {
        for byte in 0..3 {
            keys[axis][byte] = ((place[axis].cells >> (8 * byte as u32)) & 255) * ((salt | 1) << (8 * axis));
        }
    }
    Neighbors { layers: keys[2], faces: [[keys[0], keys[1]]; 3] }
}

/// The same for whole indices, whose keys have the table's index in their top byte.
#[inline(always)]
pub fn whole_neighbors<S: Simd>(lattice: &Lattice, mut keys: Neighbors<S>) -> Neighbors<S> {
    if lattice.axis_salts.is_none() {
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

/// The squares of the two least distances so far, and the nearest point's bits.
#[derive(Clone, Copy)]
struct Nearest<S: Simd> {
    first: Floats<S>,
    second: Floats<S>,
    bits: Words<S>,
}

impl<S: Simd> Nearest<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        Self { first: splat(simd, 9.0), second: splat(simd, 9.0), bits: Words::splat(simd, 0) }
    }

    #[inline(always)]
    fn consider(&mut self, bits: Words<S>, offsets: [Floats<S>; 3]) {
        let squared = squared_distance(bits, offsets);
        self.bits = squared.simd_lt(self.first).select(bits, self.bits);
        self.second = self.second.at_most(squared.at_least(self.first));
        self.first = self.first.at_most(squared);
    }
}

/// `offsets` are those of the sample from the lowest place that the cell's point can have.
#[inline(always)]
fn squared_distance<S: Simd>(bits: Words<S>, mut offsets: [Floats<S>; 3]) -> Floats<S> {
    for axis in 0..3 {
        // A power of two scales exactly, which spares a shift.
        let jitter = -(JITTER / 1023.0) as f32 / (1 << (10 * axis)) as f32;
        offsets[axis] = floats_from(bits & (1023 << (10 * axis))).fused(jitter, offsets[axis]);
    }
    dot(offsets, offsets)
}

const fn lowest_place(step: usize) -> f32 {
    (STEPS[step] + 0.5 - JITTER / 2.0) as f32
}

#[inline(always)]
pub fn worley<S: Simd>(salt: u32, output: WorleyOutput, keys: &Neighbors<S>, place: &[Places<S>; 3]) -> Floats<S> {
    let mut changes = 0;
    for axis in place {
        changes |= axis.cells.simd_ne(axis.cells.shift_elements_right::<1>(axis.cells[0])).to_bitmask();
    }
    // Each arm is compiled by itself, and so leaves out whatever its output does not read.
    let distance = match output {
        _ if changes.count_ones() < MOST_CELLS => distance(output, among_few(salt, output, keys, place, changes)),
        WorleyOutput::Nearest => distance(WorleyOutput::Nearest, among_all(salt, keys, place)),
        WorleyOutput::Cell => distance(WorleyOutput::Cell, among_all(salt, keys, place)),
        WorleyOutput::Second | WorleyOutput::Edges => {
            let nearest = among_all(salt, keys, place);
            distance(output, Nearest { bits: place[0].cells, ..nearest })
        }
    };
    distance.at_most(1.0).fused(2.0, -1.0)
}

#[inline(always)]
fn distance<S: Simd>(output: WorleyOutput, Nearest { first, second, bits }: Nearest<S>) -> Floats<S> {
    match output {
        WorleyOutput::Nearest => first.sqrt(),
        WorleyOutput::Second => second.sqrt() * (1.0 / SECOND_REACH) as f32,
        WorleyOutput::Edges => second.sqrt() - first.sqrt(),
        WorleyOutput::Cell => floats_from(mix(bits) >> 8) * (1.0 / (1 << 24) as f32),
    }
}

/// Each sample meets the points of all 27 cells around it.
#[inline(always)]
fn among_all<S: Simd>(salt: u32, keys: &Neighbors<S>, [x, y, z]: &[Places<S>; 3]) -> Nearest<S> {
    let mut nearest = Nearest::none(x.cells.simd);
    for k in 0..3 {
        for j in 0..3 {
            let row_key = keys.faces[k][1][j] + keys.layers[k] + salt;
            for i in 0..3 {
                let offsets =
                    [x.fraction - lowest_place(i), y.fraction - lowest_place(j), z.fraction - lowest_place(k)];
                nearest.consider(mix(keys.faces[k][0][i] + row_key), offsets);
            }
        }
    }
    nearest
}

/// Neighboring pixels share a cell, and few of its 27 points can be nearest to any of them. The result has the very
/// same bits. `changes` has a bit for each sample that is not in the cell of the one before.
#[inline(always)]
fn among_few<S: Simd>(
    salt: u32,
    output: WorleyOutput,
    keys: &Neighbors<S>,
    place: &[Places<S>; 3],
    changes: u64,
) -> Nearest<S> {
    let simd = place[0].cells.simd;
    let needs_second = matches!(output, WorleyOutput::Second | WorleyOutput::Edges);
    let mut all = Nearest::none(simd);
    let mut first = 0;
    while first < LANES {
        let end = first + 1 + ((changes | 1 << LANES) >> (first + 1)).trailing_zeros() as usize;
        let is_in_run = lane_numbers(simd).simd_ge(first as f32) & lane_numbers(simd).simd_lt(end as f32);
        let middle = first.midpoint(end - 1);
        let from_middle = [0, 1, 2].map(|axis| place[axis].fraction[middle]);
        let apart = [
            place[0].fraction - from_middle[0],
            place[1].fraction - from_middle[1],
            place[2].fraction - from_middle[2],
        ];
        let radius = is_in_run.select(dot(apart, apart), splat(simd, 0.0)).reduce_max().sqrt();

        let (bits, mut candidates) = candidates(simd, salt, keys, middle, from_middle, radius, needs_second);
        let mut nearest = Nearest::none(simd);
        while candidates != 0 {
            let cell = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            let offsets = [
                place[0].fraction - LOWEST[0][cell],
                place[1].fraction - LOWEST[1][cell],
                place[2].fraction - LOWEST[2][cell],
            ];
            nearest.consider(Words::splat(simd, bits[cell]), offsets);
        }
        all.first = is_in_run.select(nearest.first, all.first);
        all.second = is_in_run.select(nearest.second, all.second);
        all.bits = is_in_run.select(nearest.bits, all.bits);
        first = end;
    }
    all
}

/// [`lowest_place`] along each axis for the 27 cells, and then for five that are far from everything.
const LOWEST: [[f32; 2 * LANES]; 3] = {
    let mut lowest = [[9.0; 2 * LANES]; 3];
    let mut cell = 0;
    while cell < 27 {
        lowest[0][cell] = lowest_place(cell % 3);
        lowest[1][cell] = lowest_place(cell / 3 % 3);
        lowest[2][cell] = lowest_place(cell / 9);
        cell += 1;
    }
    lowest
};

/// The bits of the 27 points around the sample in one lane, and a mask of those that can matter within `radius` of it.
#[inline(always)]
fn candidates<S: Simd>(
    simd: S,
    salt: u32,
    keys: &Neighbors<S>,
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
            offsets[axis] = -Floats::from_slice(simd, &LOWEST[axis][cells.clone()]) + fraction[axis];
        }
        squares[half] = squared_distance(mixed, offsets);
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
    // The rest is for rounding.
    let farthest = (least.sqrt() + 2.0 * radius + 1e-4).powi(2);
    (bits, squares[0].simd_le(farthest).to_bitmask() | squares[1].simd_le(farthest).to_bitmask() << LANES)
}
