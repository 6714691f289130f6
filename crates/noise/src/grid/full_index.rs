//! The grid kernel's keys for a lattice with [full indices](crate::full_index).

use crate::{
    Located, Octave,
    full_index::Wrapping,
    simd::{Simd, SimdBase, Words, splat},
    wide::{Positions, WideLattice},
};

/// The two layers of an octave's lattice that a grid lies between: the near one and the far one.
pub struct Layers {
    wrapping: Wrapping,
    /// How far the grid is from the near layer to the far one.
    fraction: f32,
    /// The indices of corner (0, 0) in each layer. A twist shifts all the other corners by the same amount.
    origins: [[u32; 3]; 2],
}

impl Layers {
    pub fn at(octave: &Octave, z: f64) -> Self {
        let origin = Located { cell: 0.0, fraction: 0.0 };
        let position = [origin, origin, octave.scales[2].locate(z)];
        let origins = [0, 1].map(|layer| octave.corner(&position, [0, 0, layer]));
        Self { wrapping: Wrapping::of(octave), fraction: position[2].fraction as f32, origins }
    }

    /// Returns the grid's position along z. Only its fraction has a meaning.
    #[inline(always)]
    pub fn position<S: Simd>(&self, simd: S) -> Positions<S> {
        Positions { cells: Words::splat(simd, 0), fraction: splat(simd, self.fraction) }
    }

    #[inline(always)]
    fn key<S: Simd>(&self, lattice: &WideLattice<S>, axis: usize, layer: usize, indices: Words<S>) -> Words<S> {
        lattice
            .key(axis, self.wrapping.add_wrapped(axis, indices, Words::splat(indices.simd, self.origins[layer][axis])))
    }

    /// Returns the x keys of four corners on a lattice row. Corner (i, k) is entry i + 2k.
    #[inline(always)]
    pub fn column_keys<S: Simd>(&self, lattice: &WideLattice<S>, cells: Words<S>) -> [Words<S>; 4] {
        let next = self.wrapping.add_wrapped(0, cells, Words::splat(cells.simd, 1));
        [
            self.key(lattice, 0, 0, cells),
            self.key(lattice, 0, 0, next),
            self.key(lattice, 0, 1, cells),
            self.key(lattice, 0, 1, next),
        ]
    }

    /// Returns the y keys and the z keys of the same four corners as [`Self::column_keys`].
    #[inline(always)]
    pub fn row_keys<S: Simd>(&self, lattice: &WideLattice<S>, row: u32) -> [[Words<S>; 4]; 2] {
        let simd = lattice.gradients[0].simd;
        let near = self.key(lattice, 1, 0, Words::splat(simd, row));
        let far = self.key(lattice, 1, 1, Words::splat(simd, row));
        let near_layer = Words::splat(simd, lattice.plain.key(2, self.origins[0][2]));
        let far_layer = Words::splat(simd, lattice.plain.key(2, self.origins[1][2]));
        [[near, near, far, far], [near_layer, near_layer, far_layer, far_layer]]
    }
}
