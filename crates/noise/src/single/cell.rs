//! The lattice cell around one point, and the random numbers at the corners near it.

use fearless_simd::{f64x4, u32x8};

use crate::{
    Hashing, Located, Octave,
    domain::{ENDLESS_PERIOD, TABLE_PERIOD},
    hash::{MULTIPLIERS, QUICK_STEPS},
    lattice::{Lattice, joined, quick_point_bits},
    plain::CELL_SIDES,
    simd::{Bytes, Simd, SimdBase},
};

/// A cell of one octave's lattice. A corner is named by its `steps` from the cell's lowest corner.
pub trait Cell<'a, S: Simd> {
    /// Finds the cell around a point, after moving that by `shift` cells.
    fn around(simd: S, lattice: &'a Lattice, octave: &'a Octave, shift: [f64; 3], point: [f64; 3]) -> Self;

    /// Returns the vector from the cell's center to the point. Its last lane is 0.
    fn offset(&self) -> f64x4<S>;

    /// Returns [`Lattice::hash`] of a corner, once the bits of `flip` are flipped in its x key.
    fn hash(&self, steps: [i8; 3], flip: u32) -> u8;

    /// Returns the hashes of the cell's own corners, in the order of [`CELL_SIDES`].
    fn hashes(&self) -> [u32; 8];

    /// Returns [`Self::hashes`] in a vector.
    #[inline(always)]
    fn hash_vector(&self, simd: S) -> u32x8<S> {
        u32x8::load_array(simd, self.hashes())
    }

    /// Returns [`Lattice::point_bits`] of a corner.
    fn point_bits(&self, steps: [i8; 3]) -> u32;

    /// Returns [`Lattice::angle`] of a corner.
    fn angle(&self, steps: [i8; 3]) -> f64;
}

/// A cell in the central stretch of the quick hash, where a neighbor's key is one addition away.
pub struct CentralCell<S: Simd> {
    /// The keys along x, y and z are in lanes 0, 2 and 4, which are the low halves of an `f64x4`'s lanes.
    keys: u32x8<S>,
    offset: f64x4<S>,
}

impl<S: Simd> CentralCell<S> {
    #[inline(always)]
    fn keys(&self, steps: [i8; 3]) -> [u32; 3] {
        let key = |axis: usize| self.keys[2 * axis].wrapping_add((steps[axis] as u32).wrapping_mul(QUICK_STEPS[axis]));
        [key(0), key(1), key(2)]
    }
}

impl<S: Simd> Cell<'_, S> for CentralCell<S> {
    #[inline(always)]
    fn around(simd: S, lattice: &Lattice, octave: &Octave, shift: [f64; 3], point: [f64; 3]) -> Self {
        // Adding this rounds a number to an integer, and leaves that integer in its low 32 bits.
        const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
        let frequencies = by_axis(simd, |axis| octave.scales[axis].frequency);
        let offsets = by_axis(simd, |axis| octave.scales[axis].offset) + by_axis(simd, |axis| shift[axis] - 0.5);
        let from_center = by_axis(simd, |axis| point[axis]) * frequencies + offsets;
        let rounded = from_center + ROUNDER;
        let spaced = |[x, y, z]: [u32; 3]| [x, 0, y, 0, z, 0, 0, 0];
        let [steps, salts] = [spaced(QUICK_STEPS), spaced(lattice.central_salts)];
        let keys = rounded.bitcast::<u32x8<S>>() * u32x8::load_array(simd, steps) + u32x8::load_array(simd, salts);
        Self { keys, offset: from_center - (rounded - ROUNDER) }
    }

    #[inline(always)]
    fn offset(&self) -> f64x4<S> {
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
    fn hash_vector(&self, simd: S) -> u32x8<S> {
        let mut joined = u32x8::splat(simd, 0);
        for axis in 0..3 {
            joined ^= u32x8::from_fn(simd, |corner| CELL_SIDES[corner][axis] as u32 * QUICK_STEPS[axis])
                + self.keys[2 * axis];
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
pub struct AnyCell<'a, S> {
    simd: S,
    lattice: &'a Lattice,
    octave: &'a Octave,
    position: [Located; 3],
    /// The indices of the lowest corner, if no period or twist can lie between it and its neighbors.
    lowest: Option<[u32; 3]>,
}

impl<S> AnyCell<'_, S> {
    #[inline(always)]
    fn corner(&self, steps: [i8; 3]) -> [u32; 3] {
        match self.lowest {
            Some(lowest) => [0, 1, 2].map(|axis| lowest[axis].wrapping_add(steps[axis] as u32)),
            None => self.octave.corner(&self.position, steps),
        }
    }
}

impl<'a, S: Simd> Cell<'a, S> for AnyCell<'a, S> {
    #[inline(always)]
    fn around(simd: S, lattice: &'a Lattice, octave: &'a Octave, shift: [f64; 3], point: [f64; 3]) -> Self {
        let position = octave.shifted(shift).locate(point);
        // A hash wraps around by itself at its own period.
        let own_period = if lattice.hashing == Hashing::Table { TABLE_PERIOD } else { ENDLESS_PERIOD };
        let is_plain = octave.twist == [0.0; 2] && octave.scales.iter().all(|scale| scale.period == own_period);
        Self {
            simd,
            lattice,
            octave,
            position,
            lowest: is_plain.then(|| position.map(|located| located.cell as i64 as u32)),
        }
    }

    #[inline(always)]
    fn offset(&self) -> f64x4<S> {
        by_axis(self.simd, |axis| self.position[axis].fraction - 0.5)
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

/// Returns a vector with one lane for each axis, and then a 0.
#[inline(always)]
fn by_axis<S: Simd>(simd: S, part: impl Fn(usize) -> f64) -> f64x4<S> {
    f64x4::load_array(simd, [part(0), part(1), part(2), 0.0])
}
