//! The two layers of a lattice with [whole](crate::noise::whole) indices that a grid lies between.

use crate::{
    noise::{
        Located, Octave,
        whole::Wrapping,
        wide::{Places, WideLattice},
    },
    simd::{Simd, SimdBase, Words, splat},
};

pub struct Layers {
    wrapping: Wrapping,
    fraction: f32,
    /// For the near and the far layer: the indices of the corner (0, 0). A twist slides all the others alike.
    origins: [[u32; 3]; 2],
}

impl Layers {
    pub fn at(octave: &Octave, z: f64) -> Self {
        let origin = Located { cell: 0.0, fraction: 0.0 };
        let place = [origin, origin, octave.scales[2].locate(z)];
        let origins = [0, 1].map(|layer| octave.corner(&place, [0, 0, layer]));
        Self { wrapping: Wrapping::of(octave), fraction: place[2].fraction as f32, origins }
    }

    #[inline(always)]
    pub fn place<S: Simd>(&self, simd: S) -> Places<S> {
        Places { cells: Words::splat(simd, 0), fraction: splat(simd, self.fraction) }
    }

    #[inline(always)]
    fn key<S: Simd>(&self, lattice: &WideLattice<S>, axis: usize, layer: usize, indices: Words<S>) -> Words<S> {
        lattice.key(axis, self.wrapping.advanced(axis, indices, Words::splat(indices.simd, self.origins[layer][axis])))
    }

    /// Here and in [`Self::row_keys`], corner (i, k) is i + 2k.
    #[inline(always)]
    pub fn column_keys<S: Simd>(&self, lattice: &WideLattice<S>, cells: Words<S>) -> [Words<S>; 4] {
        let next = self.wrapping.advanced(0, cells, Words::splat(cells.simd, 1));
        [
            self.key(lattice, 0, 0, cells),
            self.key(lattice, 0, 0, next),
            self.key(lattice, 0, 1, cells),
            self.key(lattice, 0, 1, next),
        ]
    }

    /// Along y, and along z.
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
