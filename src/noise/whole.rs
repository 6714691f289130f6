//! The kernels' steps for lattices whose indices don't fit in a byte: those of the integer hash, and those that a
//! loop twists. A cell's index takes its whole lane, and each corner is hashed from three keys.

use fearless_simd::f64x8;

use super::{
    Octave, Scale,
    domain::ENDLESS_PERIOD,
    lattice::Lattice,
    wide::{FRACTION_STEPS, NEAR, Places, TO_BITS, WideLattice, halves, low_words},
};
use crate::{
    hash::MULTIPLIERS,
    simd::{Bytes, LANES, Select, Simd, SimdBase, SimdFloat, SimdNarrow, Words, floats_from, mix, scale_and_bias},
};

/// Sixteen doubles.
pub type Doubles<S> = [f64x8<S>; 2];

/// For any coordinate and any period. `slide` is in cells. Also gives how many periods lie before each place.
#[inline(always)]
pub fn locate<S: Simd>(coordinates: &[f64; LANES], scale: &Scale, slide: Doubles<S>) -> (Places<S>, Doubles<S>) {
    let [mut fraction, mut index, mut rounds] = [halves(slide[0].simd, coordinates); 3];
    for half in 0..2 {
        // Rounding first gives coordinates that are one period apart the very same bits.
        let on_lattice = fraction[half] * scale.frequency + scale.offset;
        let on_lattice = (on_lattice * FRACTION_STEPS).round_ties_even() * (1.0 / FRACTION_STEPS);
        let cell = on_lattice.floor();
        fraction[half] = on_lattice - cell;
        let counted = cell - scale.first + slide[half];
        rounds[half] = (counted / scale.period).floor();
        index[half] = rounds[half].mul_add(-scale.period, counted) + TO_BITS;
    }
    (Places { cells: low_words(index), fraction: fraction[0].narrow(fraction[1]) }, rounds)
}

/// Whether [`locate_near`] will do for coordinates of at most `reach`.
pub fn is_near(scale: &Scale, reach: f64) -> bool {
    scale.period == ENDLESS_PERIOD && scale.first == 0.0 && reach * scale.frequency + scale.offset.abs() < NEAR
}

/// As [`super::wide::locate_near`], with the rest of the cell from the double's high word.
#[inline(always)]
pub fn locate_near<S: Simd>(simd: S, coordinates: &[f64; LANES], scale: &Scale) -> Places<S> {
    const BIAS: f64 = 1.5 * (1 << 28) as f64;
    let [first, second] = halves(simd, coordinates);
    let first = scale_and_bias(first, scale.frequency, scale.offset + BIAS).bitcast::<Words<S>>();
    let second = scale_and_bias(second, scale.frequency, scale.offset + BIAS).bitcast::<Words<S>>();
    let low = first.unzip_low(second);
    Places {
        cells: (first.unzip_high(second) << 8 | low >> 24) - (BIAS.to_bits() >> 24) as u32,
        fraction: floats_from(low & 0x00ff_ffff) * (1.0 / FRACTION_STEPS as f32),
    }
}

/// Along one axis that no twist slides.
#[inline(always)]
pub fn locate_alone<S: Simd>(simd: S, coordinates: &[f64; LANES], scale: &Scale, is_near: bool) -> Places<S> {
    if is_near {
        locate_near(simd, coordinates, scale)
    } else {
        locate(coordinates, scale, [f64x8::splat(simd, 0.0); 2]).0
    }
}

/// How an octave's indices wrap. A period of 2^32 is 0 here, and all sums are mod 2^32.
pub struct Wrapping {
    periods: [u32; 3],
    first_layer: u32,
    /// Each within its period.
    twist: [u32; 2],
}

/// The keys around a cell. Along each axis they are its own, the next and the one before.
pub struct Neighbors<S: Simd> {
    pub layers: [Words<S>; 3],
    /// For each of those layers, along x and along y.
    pub faces: [[[Words<S>; 3]; 2]; 3],
}

impl Wrapping {
    pub fn of(octave: &Octave) -> Self {
        Self {
            periods: octave.scales.map(|scale| scale.period as u64 as u32),
            first_layer: octave.scales[2].first as i64 as u32,
            twist: [0, 1].map(|axis| octave.twist[axis].rem_euclid(octave.scales[axis].period) as u64 as u32),
        }
    }

    /// By at most one period.
    #[inline(always)]
    pub fn advanced<S: Simd>(&self, axis: usize, indices: Words<S>, by: Words<S>) -> Words<S> {
        let sum = indices + by;
        sum.min(sum - self.periods[axis])
    }

    #[inline(always)]
    fn around<S: Simd>(&self, axis: usize, indices: Words<S>) -> [Words<S>; 3] {
        let back = Words::splat(indices.simd, self.periods[axis].wrapping_sub(1));
        [indices, self.advanced(axis, indices, Words::splat(indices.simd, 1)), self.advanced(axis, indices, back)]
    }

    #[inline(always)]
    fn keys<S: Simd>(&self, lattice: &WideLattice<S>, axis: usize, indices: Words<S>) -> [Words<S>; 3] {
        let [own, next, before] = self.around(axis, indices);
        let first = if axis == 2 { self.first_layer } else { 0 };
        [lattice.key(axis, own + first), lattice.key(axis, next + first), lattice.key(axis, before + first)]
    }

    /// The salts of the integer hash, if both layers of every cell have the same keys.
    pub fn untwisted_salts(&self, lattice: &Lattice) -> Option<[u32; 3]> {
        let [x, y, z] = lattice.axis_salts.filter(|_| self.twist == [0; 2])?;
        Some([x, y, z.wrapping_add(self.first_layer)])
    }

    /// What [`Neighbors::corner_hashes`] gives with such salts. With no choices to make, it stays in registers.
    #[inline(always)]
    pub fn untwisted_hashes<S: Simd>(&self, salts: [u32; 3], place: &[Places<S>; 3], flip: u32) -> [Words<S>; 2] {
        let mut keys = [[place[0].cells; 2]; 3];
        for axis in 0..3 {
            let next = self.advanced(axis, place[axis].cells, Words::splat(place[0].cells.simd, 1));
            keys[axis] = [mix(place[axis].cells + salts[axis]), mix(next + salts[axis])];
        }
        let [[left, right], [top, bottom], mut layers] = keys;
        for layer in &mut layers {
            let [upper, lower] = [top ^ *layer ^ flip, bottom ^ *layer ^ flip];
            let odd = MULTIPLIERS[0];
            *layer =
                top_bytes([(left ^ upper) * odd, (right ^ upper) * odd, (left ^ lower) * odd, (right ^ lower) * odd]);
        }
        layers
    }

    #[inline(always)]
    pub fn neighbors<S: Simd>(&self, lattice: &WideLattice<S>, [x, y, z]: &[Places<S>; 3]) -> Neighbors<S> {
        let mut faces = [[self.keys(lattice, 0, x.cells), self.keys(lattice, 1, y.cells)]; 3];
        if self.twist != [0; 2] {
            let none = Words::splat(z.cells.simd, 0);
            let comes_round = [self.around(2, z.cells)[1].simd_eq(0), z.cells.simd_eq(0)];
            for (axis, cells) in [(0, x.cells), (1, y.cells)] {
                let slides = [self.twist[axis], self.periods[axis].wrapping_sub(self.twist[axis])];
                for way in 0..2 {
                    let slide = comes_round[way].select(none + slides[way], none);
                    faces[way + 1][axis] = self.keys(lattice, axis, self.advanced(axis, cells, slide));
                }
            }
        }
        Neighbors { layers: self.keys(lattice, 2, z.cells), faces }
    }
}

impl<S: Simd> Neighbors<S> {
    /// Of the cell's near and far layer. Corner (i, j) is byte i + 2j.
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

#[inline(always)]
fn top_bytes<S: Simd>([a, b, c, d]: [Words<S>; 4]) -> Words<S> {
    a >> 24 | (b >> 16) & 0xff00 | (c >> 8) & 0x00ff_0000 | d & 0xff00_0000
}

impl<S: Simd> WideLattice<'_, S> {
    /// [`super::lattice::Lattice::key`] in every lane.
    #[inline(always)]
    pub fn key(&self, axis: usize, indices: Words<S>) -> Words<S> {
        if let Some(salts) = self.plain.axis_salts { mix(indices + salts[axis]) } else { indices << 24 }
    }

    /// Four corners, from their keys along each axis, into the four bytes of each lane.
    #[inline(always)]
    pub fn hash_four(&self, [xs, ys, zs]: [[Words<S>; 4]; 3]) -> Words<S> {
        if self.plain.axis_salts.is_none() {
            let columns = self.hash_on(Words::splat(xs[0].simd, 0), 0, top_bytes(xs));
            return self.hash_on(self.hash_on(columns, 1, top_bytes(ys)), 2, top_bytes(zs));
        }
        let mut hashes = xs;
        for corner in 0..4 {
            hashes[corner] = (xs[corner] ^ ys[corner] ^ zs[corner]) * MULTIPLIERS[0];
        }
        top_bytes(hashes)
    }
}
