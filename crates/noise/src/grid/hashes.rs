//! The hashes of the corners that a chunk needs, in the two layers of one octave's lattice that a slice lies between.

use alloc::vec::Vec;

use super::columns::Columns;
#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::{
    CornerRule, Located, Noise, Octave, Scale,
    full_index::{Wrapping, key},
    simd::{LANES, Simd, SimdBase, Words, spread_bytes},
    wide::{self, FRACTION_STEPS, WideLattice},
};

/// Returns the near layer of a slice, and how far the slice is from that layer to the next.
#[inline(always)]
pub fn locate_slice(scale: &Scale, z: f64, has_full_indices: bool) -> (f64, f32) {
    let mut on_lattice = z * scale.frequency + scale.offset;
    if !has_full_indices {
        on_lattice = (on_lattice * FRACTION_STEPS).round_ties_even() * (1.0 / FRACTION_STEPS);
    }
    let layer = on_lattice.floor();
    (layer, (on_lattice - layer) as f32)
}

#[derive(Default)]
pub struct Hashes {
    /// One word for each cell of each lattice row, and then a spare vector. Byte i + 2k is the hash of the row's corner
    /// (i, k). Unit gradients have no hashes: the bytes are then the left and the right column, and the row.
    pub words: Vec<u32>,
    /// How far the slice is from the near layer to the far one.
    pub fraction: f32,
    /// The near layer, or `None` if the words belong to another chunk.
    pub layer: Option<f64>,
    /// The y key of each lattice row, in the near and in the far layer.
    row_keys: [Vec<u32>; 2],
}

impl Hashes {
    /// Locates a slice. Returns whether it lies between other layers than the last, so that the words are out of date.
    #[inline(always)]
    pub fn move_to(&mut self, scale: &Scale, z: f64, has_full_indices: bool) -> bool {
        let layer;
        (layer, self.fraction) = locate_slice(scale, z, has_full_indices);
        self.layer.replace(layer) != Some(layer)
    }

    /// Hashes the corners of every cell in `columns`, on each of the lattice's `rows`.
    #[inline(always)]
    pub fn compute<S: Simd>(
        &mut self,
        lattice: &WideLattice<S>,
        noise: &Noise,
        octave: &Octave,
        z: f64,
        columns: &Columns,
        rows: &[u32],
    ) {
        let simd = lattice.simd;
        let count = columns.cell_count;
        self.words.resize(self.words.len().max(rows.len() * count + LANES), 0);
        let layers = if noise.has_full_indices { Some(Layers::at(octave, z)) } else { None };
        let mut table_layers = Words::splat(simd, 0);
        if let Some(layers) = &layers {
            layers.find_row_keys(lattice, rows, &mut self.row_keys);
        } else {
            table_layers = spread_bytes(wide::locate(simd, &[z; LANES], &octave.scales[2]).cells, [0, 0, 1, 1]);
        }

        // The last vector of a row spills into the next row, so it is written first.
        for first in (0..count).step_by(LANES).rev() {
            let cells = Words::from_slice(simd, &columns.cells[first..][..LANES]);
            let words = &mut self.words[first..];
            if let Some(layers) = &layers {
                let xs = layers.column_keys(lattice, cells);
                let [near_z, far_z] =
                    [Words::splat(simd, layers.key(lattice, 0)), Words::splat(simd, layers.key(lattice, 1))];
                let [near_ys, far_ys] = &self.row_keys;
                for (number, (&near, &far)) in near_ys[..rows.len()].iter().zip(far_ys).enumerate() {
                    let [near, far] = [Words::splat(simd, near), Words::splat(simd, far)];
                    let hashes = lattice.hash_four([xs, [near, near, far, far], [near_z, near_z, far_z, far_z]]);
                    hashes.store_slice(&mut words[number * count..][..LANES]);
                }
            } else if noise.settings.basis.corner_rule() == Some(CornerRule::UnitGradient) {
                for (number, &row) in rows.iter().enumerate() {
                    ((cells & 0xffff) | row << 16).store_slice(&mut words[number * count..][..LANES]);
                }
            } else {
                let of_columns = lattice.hash_columns(cells);
                for (number, &row) in rows.iter().enumerate() {
                    let row = Words::splat(simd, u32::from_le_bytes([row as u8; 4]));
                    let hashes = lattice.hash_round(lattice.hash_round(of_columns, 1, row), 2, table_layers);
                    hashes.store_slice(&mut words[number * count..][..LANES]);
                }
            }
        }
    }
}

/// The near and the far layer of a lattice with [full indices](crate::full_index).
struct Layers {
    wrapping: Wrapping,
    /// The indices of corner (0, 0) in each layer. A twist shifts all the other corners by the same amount.
    origins: [[u32; 3]; 2],
}

impl Layers {
    fn at(octave: &Octave, z: f64) -> Self {
        let origin = Located { cell: 0.0, fraction: 0.0 };
        let position = [origin, origin, octave.scales[2].locate(z)];
        let origins = [octave.corner(&position, [0; 3]), octave.corner(&position, [0, 0, 1])];
        Self { wrapping: Wrapping::of(octave), origins }
    }

    /// Returns the z key of a layer.
    #[inline(always)]
    fn key<S: Simd>(&self, lattice: &WideLattice<S>, layer: usize) -> u32 {
        lattice.plain.key(2, self.origins[layer][2])
    }

    /// Returns the keys of some indices along x or y, in the near and in the far layer.
    #[inline(always)]
    fn keys<S: Simd>(&self, lattice: &WideLattice<S>, axis: usize, indices: Words<S>) -> [Words<S>; 2] {
        let [near, far] = [self.origins[0][axis], self.origins[1][axis]];
        let near_keys =
            key(lattice.plain, axis, self.wrapping.add_wrapped(axis, indices, Words::splat(lattice.simd, near)));
        if near == far {
            return [near_keys; 2];
        }
        [near_keys, key(lattice.plain, axis, self.wrapping.add_wrapped(axis, indices, Words::splat(lattice.simd, far)))]
    }

    /// Returns the x keys of four corners on a lattice row. Corner (i, k) is entry i + 2k.
    #[inline(always)]
    fn column_keys<S: Simd>(&self, lattice: &WideLattice<S>, cells: Words<S>) -> [Words<S>; 4] {
        let left = self.keys(lattice, 0, cells);
        let right = self.keys(lattice, 0, self.wrapping.add_wrapped(0, cells, Words::splat(cells.simd, 1)));
        [left[0], right[0], left[1], right[1]]
    }

    #[inline(always)]
    fn find_row_keys<S: Simd>(&self, lattice: &WideLattice<S>, rows: &[u32], [near, far]: &mut [Vec<u32>; 2]) {
        near.clear();
        near.extend_from_slice(rows);
        near.resize(rows.len().next_multiple_of(LANES), 0);
        far.resize(near.len(), 0);
        for (near, far) in near.chunks_exact_mut(LANES).zip(far.chunks_exact_mut(LANES)) {
            let keys = self.keys(lattice, 1, Words::from_slice(lattice.simd, near));
            keys[0].store_slice(near);
            keys[1].store_slice(far);
        }
    }
}
