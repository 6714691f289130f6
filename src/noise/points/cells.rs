//! One octave of each basis, at sixteen points whose cells are known.
//!
//! A point's four xy-corners are hashed together, in the four bytes of its lane.

use crate::{
    noise::{
        Octave, WorleyOutput,
        domain::TABLE_PERIOD,
        lattice::{JITTER, Lattice},
        plain::{SECOND_REACH, SIMPLEX_GAIN, SIMPLEX_REACH},
        whole::Neighbors,
        wide::{self, Places, WideLattice},
    },
    simd::{
        ByteTable, CoarseTable, Floats, Select, Simd, SimdBase, SimdFloat, SimdMask, Words, add_bytes, dot,
        floats_from, has_wide_registers, lerp, mix, splat, spread_bytes,
    },
};

/// The hashes of the cell's x and y. Corner (i, j) is byte i + 2j.
#[inline(always)]
fn hash_face<S: Simd>(lattice: &WideLattice<S>, x: Words<S>, y: Words<S>) -> Words<S> {
    lattice.hash_on(lattice.hash_columns(x), 1, spread_bytes(y, [0, 0, 1, 1]))
}

#[inline(always)]
fn have_same_cells<S: Simd>(a: &[Places<S>; 3], b: &[Places<S>; 3]) -> bool {
    ((a[0].cells ^ b[0].cells) | (a[1].cells ^ b[1].cells) | (a[2].cells ^ b[2].cells)).simd_eq(0).all_true()
}

/// The numbers of each cell's gradients. Corner (i, j, k) has the four bits from 8i + 16j + 4k.
#[inline(always)]
pub fn find_gradients<S: Simd>(
    lattice: &WideLattice<S>,
    octave: &Octave,
    slide: u8,
    places: &[[Places<S>; 3]],
    gradients: &mut [Words<S>],
) {
    let pairs = ByteTable::new(lattice.gradients[0].simd, &lattice.plain.gradient_pairs);
    for (vector, place @ [x, y, z]) in places.iter().enumerate() {
        // Neighboring pixels mostly share their cells. With wide registers, hashing is too quick to skip.
        if !has_wide_registers(x.cells.simd) && vector > 0 && have_same_cells(place, &places[vector - 1]) {
            gradients[vector] = gradients[vector - 1];
            continue;
        }
        let gradients = &mut gradients[vector];
        let face = hash_face(lattice, add_bytes(x.cells, u32::from_le_bytes([slide; 4])), y.cells);
        let face = add_bytes(face, lattice.slide[2]);
        *gradients = pairs.look_up(add_bytes(face, spread_bytes(z.cells, [0; 4])));
        // In a loop, the far layer is not always the next entry of the table.
        if octave.scales[2].period != TABLE_PERIOD {
            let far = pairs.look_up(add_bytes(face, spread_bytes(z.cells, [1; 4])));
            *gradients = (*gradients & 0x0f0f_0f0f) | (far & 0x0f0f_0f0f) << 4;
        }
    }
}

/// Twice the dot product of `offset` and the gradient whose number is in the low four bits.
#[inline(always)]
fn double_ramp<S: Simd>([x, y, z]: &[CoarseTable<S>; 3], numbers: Words<S>, offset: [Floats<S>; 3]) -> Floats<S> {
    dot([x.look_up(numbers), y.look_up(numbers), z.look_up(numbers)], offset)
}

/// Blends the heights of a square's corners, which come in the order i + 2j.
#[inline(always)]
fn blend_face<S: Simd>(heights: [Floats<S>; 4], [u, v]: [Floats<S>; 2]) -> Floats<S> {
    lerp(lerp(heights[0], heights[1], u), lerp(heights[2], heights[3], u), v)
}

#[inline(always)]
fn blend_cell<S: Simd>([near, far]: [[Floats<S>; 4]; 2], [x, y, z]: &[Places<S>; 3]) -> Floats<S> {
    let weights = [wide::fade(x.fraction), wide::fade(y.fraction)];
    lerp(blend_face(near, weights), blend_face(far, weights), wide::fade(z.fraction))
}

#[inline(always)]
pub fn gradient_cell<S: Simd>(
    doubled: &[CoarseTable<S>; 3],
    gradients: Words<S>,
    place @ [x, y, z]: &[Places<S>; 3],
) -> Floats<S> {
    let offsets = [[x.fraction, x.fraction - 1.0], [y.fraction, y.fraction - 1.0], [z.fraction, z.fraction - 1.0]];
    let mut heights = [[x.fraction; 4]; 2];
    for k in 0..2 {
        for corner in 0..4 {
            let numbers = gradients >> (8 * corner + 4 * k) as u32;
            heights[k][corner] =
                double_ramp(doubled, numbers, [offsets[0][corner % 2], offsets[1][corner / 2], offsets[2][k]]);
        }
    }
    blend_cell(heights, place) * 0.5
}

#[inline(always)]
pub fn corner_hashes<S: Simd>(lattice: &WideLattice<S>, [x, y, z]: &[Places<S>; 3]) -> [Words<S>; 2] {
    let face = hash_face(lattice, x.cells, y.cells);
    [lattice.hash_on(face, 2, spread_bytes(z.cells, [0; 4])), lattice.hash_on(face, 2, spread_bytes(z.cells, [1; 4]))]
}

/// From the hashes of the cell's near and far layer.
#[inline(always)]
pub fn value_cell<S: Simd>(hashes: [Words<S>; 2], place: &[Places<S>; 3]) -> Floats<S> {
    let mut heights = [[place[0].fraction; 4]; 2];
    for k in 0..2 {
        for corner in 0..4 {
            heights[k][corner] = wide::corner_values(hashes[k] >> (8 * corner as u32));
        }
    }
    blend_cell(heights, place)
}

#[inline(always)]
pub fn unit_gradient<S: Simd>(lattice: &WideLattice<S>, [x, y, z]: &[Places<S>; 3]) -> Floats<S> {
    let mut heights = [x.fraction; 4];
    for corner in 0..4 {
        let i = corner as u32 % 2;
        let j = corner as u32 / 2;
        let [gx, gy] = lattice.unit_gradients(x.cells >> (8 * i), y.cells >> (8 * j), z.fraction);
        heights[corner] = gx.mul_add(x.fraction - i as f32, gy * (y.fraction - j as f32));
    }
    blend_face(heights, [wide::fade(x.fraction), wide::fade(y.fraction)])
}

/// One of simplex noise's two cubic lattices. Only two of its corners can be within reach: the
/// nearest, and that one's neighbor along the axis on which the sample lies farthest from it.
#[inline(always)]
pub fn simplex_layer<S: Simd>(
    doubled: &[CoarseTable<S>; 3],
    gradients: Words<S>,
    [x, y, z]: &[Places<S>; 3],
) -> Floats<S> {
    let simd = x.fraction.simd;
    let bit_steps = [8, 16, 4];

    let none = Words::splat(simd, 0);
    let mut offset = [x.fraction, y.fraction, z.fraction];
    let mut bit = none;
    for axis in 0..3 {
        let past_middle = offset[axis].simd_ge(0.5);
        offset[axis] = past_middle.select(offset[axis] - 1.0, offset[axis]);
        bit |= past_middle.select(none + bit_steps[axis], none);
    }
    let sizes = [offset[0].abs(), offset[1].abs(), offset[2].abs()];
    let along_x = sizes[0].simd_ge(sizes[1].max(sizes[2]));
    let along_y = !along_x & sizes[1].simd_ge(sizes[2]);
    let along = [along_x, along_y, !(along_x | along_y)];
    let mut other_offset = offset;
    let mut other_bit = bit;
    for axis in 0..3 {
        other_offset[axis] = along[axis].select(offset[axis] - splat(simd, 1.0).copysign(offset[axis]), offset[axis]);
        other_bit = along[axis].select(bit ^ bit_steps[axis], other_bit);
    }

    let mut sum = splat(simd, 0.0);
    for (offset, bit) in [(offset, bit), (other_offset, other_bit)] {
        let closeness = (-dot(offset, offset) + SIMPLEX_REACH as f32).max(0.0);
        sum = (closeness * closeness * closeness).mul_add(double_ramp(doubled, gradients >> bit, offset), sum);
    }
    sum * (SIMPLEX_GAIN / 2.0) as f32
}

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

#[inline(always)]
pub fn worley<S: Simd>(salt: u32, output: WorleyOutput, keys: &Neighbors<S>, place: &[Places<S>; 3]) -> Floats<S> {
    let simd = place[0].fraction.simd;
    // For each axis and each of its three cells: the offset of the sample from the lowest place that the cell's
    // point can have.
    let mut offsets = [[place[0].fraction; 3]; 3];
    for axis in 0..3 {
        for (cell, step) in [0.0, 1.0, -1.0].into_iter().enumerate() {
            offsets[axis][cell] = place[axis].fraction - (step + 0.5 - JITTER / 2.0) as f32;
        }
    }

    let mut nearest = splat(simd, 9.0);
    let mut second = splat(simd, 9.0);
    let mut nearest_bits = keys.layers[0];
    let jitter = -(JITTER / 1023.0) as f32;
    for row in 0..9 {
        let j = row % 3;
        let k = row / 3;
        let row_key = keys.faces[k][1][j] + keys.layers[k] + salt;
        for i in 0..3 {
            let bits = mix(keys.faces[k][0][i] + row_key);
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
    let distance = match output {
        WorleyOutput::Nearest => nearest.sqrt(),
        WorleyOutput::Second => second.sqrt() * (1.0 / SECOND_REACH) as f32,
        WorleyOutput::Edges => second.sqrt() - nearest.sqrt(),
        WorleyOutput::Cell => floats_from(mix(nearest_bits) >> 8) * (1.0 / (1 << 24) as f32),
    };
    distance.min(1.0).mul_add(2.0, -1.0)
}
