//! The lattice cell around one point, and the random numbers at the corners near it.

use fearless_simd::u32x8;

use crate::{
    Hashing, Located, Octave,
    domain::{ENDLESS_PERIOD, TABLE_PERIOD},
    hash::{MULTIPLIERS, QUICK_STEPS},
    lattice::{Lattice, joined, quick_point_bits},
    plain::CELL_SIDES,
    simd::{Simd, SimdBase},
};

/// A cell of one octave's lattice. A corner is named by its `steps` from the cell's lowest corner.
pub trait Cell<'a> {
    /// Finds the cell around a point, after moving that by `shift` cells.
    fn around(lattice: &'a Lattice, octave: &'a Octave, shift: [f64; 3], point: [f64; 3]) -> Self;

    /// Returns the vector from the cell's center to the point.
    fn offset(&self) -> [f64; 3];

    /// Returns [`Lattice::hash`] of a corner, once the bits of `flip` are flipped in its x key.
    fn hash(&self, steps: [i8; 3], flip: u32) -> u8;

    /// Returns the hashes of the cell's own corners, in the order of [`CELL_SIDES`].
    fn hashes(&self) -> [u32; 8];

    /// Returns [`Self::hashes`] in a vector.
    #[inline(always)]
    fn hash_vector<S: Simd>(&self, simd: S) -> u32x8<S> {
        u32x8::load_array(simd, self.hashes())
    }

    /// Returns [`Lattice::point_bits`] of a corner.
    fn point_bits(&self, steps: [i8; 3]) -> u32;

    /// Returns [`Lattice::angle`] of a corner.
    fn angle(&self, steps: [i8; 3]) -> f64;
}

/// A cell in the central stretch of the quick hash, where a neighbor's key is one addition away.
pub struct CentralCell {
    keys: [u32; 3],
    offset: [f64; 3],
}

impl CentralCell {
    #[inline(always)]
    fn keys(&self, steps: [i8; 3]) -> [u32; 3] {
        let key = |axis: usize| self.keys[axis].wrapping_add((steps[axis] as u32).wrapping_mul(QUICK_STEPS[axis]));
        [key(0), key(1), key(2)]
    }
}

impl Cell<'_> for CentralCell {
    #[inline(always)]
    fn around(lattice: &Lattice, octave: &Octave, shift: [f64; 3], point: [f64; 3]) -> Self {
        // Adding this rounds a number to an integer, and leaves that integer in its low 32 bits.
        const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
        let mut cell = Self { keys: lattice.central_salts, offset: point };
        for axis in 0..3 {
            let scale = &octave.scales[axis];
            let from_center = point[axis] * scale.frequency + (scale.offset + (shift[axis] - 0.5));
            let rounded = from_center + ROUNDER;
            cell.keys[axis] = cell.keys[axis].wrapping_add((rounded.to_bits() as u32).wrapping_mul(QUICK_STEPS[axis]));
            cell.offset[axis] = from_center - (rounded - ROUNDER);
        }
        cell
    }

    #[inline(always)]
    fn offset(&self) -> [f64; 3] {
        self.offset
    }

    #[inline(always)]
    fn hash(&self, steps: [i8; 3], flip: u32) -> u8 {
        let [x, y, z] = self.keys(steps);
        (joined([x ^ flip, y, z]) >> 24) as u8
    }

    #[inline(always)]
    fn hashes(&self) -> [u32; 8] {
        let mut hashes = [0; 8];
        for corner in 0..8 {
            hashes[corner] = self.hash(CELL_SIDES[corner], 0).into();
        }
        hashes
    }

    #[inline(always)]
    fn hash_vector<S: Simd>(&self, simd: S) -> u32x8<S> {
        let mut joined = u32x8::splat(simd, 0);
        for axis in 0..3 {
            joined ^=
                u32x8::from_fn(simd, |corner| CELL_SIDES[corner][axis] as u32 * QUICK_STEPS[axis]) + self.keys[axis];
        }
        (joined * MULTIPLIERS[0]) >> 24
    }

    #[inline(always)]
    fn point_bits(&self, steps: [i8; 3]) -> u32 {
        quick_point_bits(self.keys(steps))
    }

    fn angle(&self, _: [i8; 3]) -> f64 {
        unreachable!("unit gradients take no other hash")
    }
}

/// A cell of any lattice.
pub struct AnyCell<'a> {
    lattice: &'a Lattice,
    octave: &'a Octave,
    position: [Located; 3],
    /// The indices of the lowest corner, if no period or twist can lie between it and its neighbors.
    lowest: Option<[u32; 3]>,
}

impl AnyCell<'_> {
    #[inline(always)]
    fn corner(&self, steps: [i8; 3]) -> [u32; 3] {
        match self.lowest {
            Some(lowest) => [0, 1, 2].map(|axis| lowest[axis].wrapping_add(steps[axis] as u32)),
            None => self.octave.corner(&self.position, steps),
        }
    }
}

impl<'a> Cell<'a> for AnyCell<'a> {
    #[inline(always)]
    fn around(lattice: &'a Lattice, octave: &'a Octave, shift: [f64; 3], point: [f64; 3]) -> Self {
        let position = octave.shifted(shift).locate(point);
        // A hash wraps around by itself at its own period.
        let own_period = if lattice.hashing == Hashing::Table { TABLE_PERIOD } else { ENDLESS_PERIOD };
        let is_plain = octave.twist == [0.0; 2] && octave.scales.iter().all(|scale| scale.period == own_period);
        Self { lattice, octave, position, lowest: is_plain.then(|| position.map(|located| located.cell as i64 as u32)) }
    }

    #[inline(always)]
    fn offset(&self) -> [f64; 3] {
        self.position.map(|located| located.fraction - 0.5)
    }

    fn hash(&self, steps: [i8; 3], flip: u32) -> u8 {
        let [x, y, z] = self.lattice.keys(self.corner(steps));
        self.lattice.hash([x ^ flip, y, z])
    }

    fn hashes(&self) -> [u32; 8] {
        // The corners of a layer share two keys along each axis.
        let mut hashes = [0; 8];
        for (k, hashes) in hashes.chunks_mut(4).enumerate() {
            let keys = [0, 1].map(|step| self.lattice.keys(self.corner([step, step, k as i8])));
            for (corner, hash) in hashes.iter_mut().enumerate() {
                *hash = self.lattice.hash([keys[corner % 2][0], keys[corner / 2][1], keys[0][2]]).into();
            }
        }
        hashes
    }

    fn point_bits(&self, steps: [i8; 3]) -> u32 {
        self.lattice.point_bits(self.corner(steps))
    }

    fn angle(&self, steps: [i8; 3]) -> f64 {
        let [i, j, _] = self.corner(steps);
        self.lattice.angle(i, j)
    }
}
