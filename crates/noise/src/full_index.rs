//! Locating and hashing with *full indices*, where a cell's index fills its 32-bit lane.
//!
//! The kernels usually keep only the low byte of an index, which is all that the permutation table reads. That is not
//! enough for a hash without a table, or for a lattice that a loop twists (see [`crate::motion`]). There each index becomes
//! a key, and each corner is hashed from its three keys, as in [`Lattice::hash`].
//!
//! A *layer* is the plane of corners at one index along z. A cell lies between its near and its far layer.

use fearless_simd::f64x8;

#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::{
    Hashing, Octave, Scale,
    domain::ENDLESS_PERIOD,
    hash::{MULTIPLIERS, QUICK_REACH, QUICK_STEPS},
    lattice::Lattice,
    simd::{
        Bytes, LANES, Select, Simd, SimdBase, SimdFloat, SimdNarrow, Words, floats_from, mix, outlined, scale_and_bias,
    },
    wide::{FRACTION_STEPS, NEAR_LIMIT, Positions, TO_BITS, WideLattice, halves, low_words},
};

/// Sixteen f64s, as two vectors of eight.
pub type Doubles<S> = [f64x8<S>; 2];

/// Splits coordinates into full indices and fractions, after moving them by `shift` cells. It works for any coordinate
/// and any period. An index is counted from the start of its period.
///
/// The second result is the number of times that each index has wrapped around.
#[inline(always)]
pub fn locate<S: Simd>(coordinates: &[f64; LANES], scale: &Scale, shift: Doubles<S>) -> (Positions<S>, Doubles<S>) {
    outlined!(shift[0].simd, {
        let [mut fraction, mut index, mut wraps] = [halves(shift[0].simd, coordinates); 3];
        for half in 0..2 {
            // Rounding first gives exactly the same bits to coordinates that are one period apart.
            let on_lattice = fraction[half] * scale.frequency + scale.offset;
            let on_lattice = (on_lattice * FRACTION_STEPS).round_ties_even() * (1.0 / FRACTION_STEPS);
            let cell = on_lattice.floor();
            fraction[half] = on_lattice - cell;
            let unwrapped = cell - scale.first + shift[half];
            wraps[half] = (unwrapped / scale.period).floor();
            index[half] = wraps[half].mul_add(-scale.period, unwrapped) + TO_BITS;
        }
        (Positions { cells: low_words(index), fraction: fraction[0].narrow(fraction[1]) }, wraps)
    })
}

/// Returns whether [`locate_near`] works for all coordinates whose magnitude is at most `max_coordinate`.
pub fn is_near(scale: &Scale, max_coordinate: f64) -> bool {
    scale.period == ENDLESS_PERIOD
        && scale.first == 0.0
        && max_coordinate * scale.frequency + scale.offset.abs() < NEAR_LIMIT
}

/// Does what [`locate`] does, but faster, for coordinates near the origin of an endless lattice. It works like
/// [`crate::wide::locate_near`], and takes the rest of the index from the f64's high word.
#[inline(always)]
pub fn locate_near<S: Simd>(simd: S, coordinates: &[f64; LANES], scale: &Scale) -> Positions<S> {
    const BIAS: f64 = 1.5 * (1 << 28) as f64;
    let [first, second] = halves(simd, coordinates);
    let first = scale_and_bias(first, scale.frequency, scale.offset + BIAS).bitcast::<Words<S>>();
    let second = scale_and_bias(second, scale.frequency, scale.offset + BIAS).bitcast::<Words<S>>();
    let low = first.unzip_low(second);
    Positions {
        cells: (first.unzip_high(second) << 8 | low >> 24) - (BIAS.to_bits() >> 24) as u32,
        fraction: floats_from(low & 0x00ff_ffff) * (1.0 / FRACTION_STEPS as f32),
    }
}

/// Locates coordinates along an axis that no twist shifts. `is_near` is the result of [`is_near`].
#[inline(always)]
pub fn locate_untwisted<S: Simd>(simd: S, coordinates: &[f64; LANES], scale: &Scale, is_near: bool) -> Positions<S> {
    if is_near {
        locate_near(simd, coordinates, scale)
    } else {
        locate(coordinates, scale, [f64x8::splat(simd, 0.0); 2]).0
    }
}

/// How an octave's indices wrap around. All sums are mod 2^32, so a period of 2^32 is stored as 0.
pub struct Wrapping {
    periods: [u32; 3],
    first_layer: u32,
    /// The octave's twist along x and y, each reduced modulo its period.
    twist: [u32; 2],
}

/// The keys of a cell and of its neighbors. Along each axis the order is: the cell, the next one, the previous one.
pub struct NeighborKeys<S: Simd> {
    /// The keys along z.
    pub layers: [Words<S>; 3],
    /// The keys along x and y, as `faces[layer][axis][neighbor]`. Only a twist makes them differ between layers.
    pub faces: [[[Words<S>; 3]; 2]; 3],
}

impl Wrapping {
    pub fn of(octave: &Octave) -> Self {
        let twist = |axis: usize| octave.twist[axis].rem_euclid(octave.scales[axis].period) as u64 as u32;
        Self {
            periods: octave.scales.map(|scale| scale.period as u64 as u32),
            first_layer: octave.scales[2].first as i64 as u32,
            twist: if octave.twist == [0.0; 2] { [0; 2] } else { [0, 1].map(twist) },
        }
    }

    /// Adds `by` to indices along `axis`, and wraps the sums into the period. `by` must be at most one period.
    #[inline(always)]
    pub fn add_wrapped<S: Simd>(&self, axis: usize, indices: Words<S>, by: Words<S>) -> Words<S> {
        let sum = indices + by;
        // Within the period the subtraction underflows to a huge number, so the minimum is the sum itself.
        sum.min(sum - self.periods[axis])
    }

    /// Returns the indices themselves, the next ones and the previous ones.
    #[inline(always)]
    fn with_neighbors<S: Simd>(&self, axis: usize, indices: Words<S>) -> [Words<S>; 3] {
        let back = Words::splat(indices.simd, self.periods[axis].wrapping_sub(1));
        [indices, self.add_wrapped(axis, indices, Words::splat(indices.simd, 1)), self.add_wrapped(axis, indices, back)]
    }

    /// Returns the keys of the indices themselves, the next ones and the previous ones.
    #[inline(always)]
    pub fn keys<S: Simd>(&self, lattice: &Lattice, axis: usize, indices: Words<S>) -> [Words<S>; 3] {
        outlined!(indices.simd, {
            let [current, next, previous] = self.with_neighbors(axis, indices);
            let first = if axis == 2 { self.first_layer } else { 0 };
            [
                key(lattice, axis, current + first),
                key(lattice, axis, next + first),
                key(lattice, axis, previous + first),
            ]
        })
    }

    /// Returns the salts for [`Self::untwisted_hashes`], or None if the lattice is twisted or has another hash.
    pub fn untwisted_salts(&self, lattice: &Lattice) -> Option<[u32; 3]> {
        if self.twist != [0; 2] || lattice.hashing != Hashing::Integer {
            return None;
        }
        let [x, y, z] = lattice.axis_salts;
        Some([x, y, z.wrapping_add(self.first_layer)])
    }

    /// Returns the same as [`NeighborKeys::corner_hashes`], for the integer hash with no twist. It has no branches,
    /// so its work stays in registers.
    #[inline(always)]
    pub fn untwisted_hashes<S: Simd>(&self, salts: [u32; 3], position: &[Positions<S>; 3], flip: u32) -> [Words<S>; 2] {
        let mut keys = [[position[0].cells; 2]; 3];
        for axis in 0..3 {
            let next = self.add_wrapped(axis, position[axis].cells, Words::splat(position[0].cells.simd, 1));
            keys[axis] = [mix(position[axis].cells + salts[axis]), mix(next + salts[axis])];
        }
        let [[left, right], [top, bottom], mut layers] = keys;
        for layer in &mut layers {
            let [upper, lower] = [top ^ *layer ^ flip, bottom ^ *layer ^ flip];
            let multiplier = MULTIPLIERS[0];
            *layer = top_bytes([
                (left ^ upper) * multiplier,
                (right ^ upper) * multiplier,
                (left ^ lower) * multiplier,
                (right ^ lower) * multiplier,
            ]);
        }
        layers
    }

    /// Returns the keys of each position's cell and of the cells around it.
    #[inline(always)]
    pub fn neighbors<S: Simd>(&self, lattice: &Lattice, [x, y, z]: &[Positions<S>; 3]) -> NeighborKeys<S> {
        let mut faces = [[self.keys(lattice, 0, x.cells), self.keys(lattice, 1, y.cells)]; 3];
        if self.twist != [0; 2] {
            // Where z wraps around, the next layer is shifted by the twist, and the previous layer by its opposite.
            let zero = Words::splat(z.cells.simd, 0);
            let wraps_around = [self.with_neighbors(2, z.cells)[1].simd_eq(0), z.cells.simd_eq(0)];
            for (axis, cells) in [(0, x.cells), (1, y.cells)] {
                let shifts = [self.twist[axis], self.periods[axis].wrapping_sub(self.twist[axis])];
                for direction in 0..2 {
                    let shift = wraps_around[direction].select(zero + shifts[direction], zero);
                    faces[direction + 1][axis] = self.keys(lattice, axis, self.add_wrapped(axis, cells, shift));
                }
            }
        }
        NeighborKeys { layers: self.keys(lattice, 2, z.cells), faces }
    }
}

impl<S: Simd> NeighborKeys<S> {
    /// Returns the hashes of the cell's near and far layer. In each, corner (i, j) is byte i + 2j.
    /// The bits of `flip` are flipped in the x keys: see [`crate::plain::SIMPLEX_FLIPS`].
    #[inline(always)]
    pub fn corner_hashes(&self, lattice: &WideLattice<S>, flip: u32) -> [Words<S>; 2] {
        let mut hashes = [self.layers[0]; 2];
        for layer in 0..2 {
            let [[left, right, _], [top, bottom, _]] = self.faces[layer];
            let [left, right] = [left ^ flip, right ^ flip];
            hashes[layer] =
                lattice.hash_four([[left, right, left, right], [top, top, bottom, bottom], [self.layers[layer]; 4]]);
        }
        hashes
    }
}

/// Packs the top bytes of four words into one word, with the first in the lowest byte.
#[inline(always)]
fn top_bytes<S: Simd>([a, b, c, d]: [Words<S>; 4]) -> Words<S> {
    outlined!(a.simd, { a >> 24 | (b >> 16) & 0xff00 | (c >> 8) & 0x00ff_0000 | d & 0xff00_0000 })
}

/// Computes [`Lattice::key`] in every lane.
#[inline(always)]
pub fn key<S: Simd>(lattice: &Lattice, axis: usize, indices: Words<S>) -> Words<S> {
    let salt = lattice.axis_salts[axis];
    outlined!(indices.simd, {
        match lattice.hashing {
            Hashing::Table => indices << 24,
            Hashing::Integer => mix(indices + salt),
            Hashing::Quick => indices * QUICK_STEPS[axis] + mix(((indices + QUICK_REACH) >> 16) + salt),
        }
    })
}

impl<S: Simd> WideLattice<'_, S> {
    /// Hashes four corners, given their keys along each axis. The hashes are the four bytes of each lane.
    #[inline(always)]
    pub fn hash_four(&self, [xs, ys, zs]: [[Words<S>; 4]; 3]) -> Words<S> {
        outlined!(xs[0].simd, {
            if self.plain.hashing == Hashing::Table {
                let columns = self.hash_round(Words::splat(xs[0].simd, 0), 0, top_bytes(xs));
                return self.hash_round(self.hash_round(columns, 1, top_bytes(ys)), 2, top_bytes(zs));
            }
            let mut hashes = xs;
            for corner in 0..4 {
                hashes[corner] = (xs[corner] ^ ys[corner] ^ zs[corner]) * MULTIPLIERS[0];
            }
            top_bytes(hashes)
        })
    }
}
