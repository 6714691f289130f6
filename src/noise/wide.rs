//! The steps that both fast kernels share, sixteen samples at a time.

use fearless_simd::f64x8;

use super::{
    Fractal, Scale,
    domain::TABLE_PERIOD,
    lattice::{ANGLES_SIDE, Lattice},
};
use crate::simd::{
    ByteTable, Bytes, Floats, LANES, Portable, Select, Simd, SimdBase, SimdFloat, SimdNarrow, Words, add_bytes,
    floats_from, gather, math, one_minus, scale_and_bias, spread_bytes,
};

/// A fraction is kept to this many steps of a cell: all that an f32 below 1 can hold.
pub const FRACTION_STEPS: f64 = (1 << 24) as f64;

/// [`locate_near`] is exact for lattice coordinates below this.
pub const NEAR: f64 = (1 << 26) as f64;

/// Adding this to a whole number leaves it in the low bits.
pub const TO_BITS: f64 = (1u64 << 52) as f64;

/// Sixteen coordinates, split into cells and fractions.
#[derive(Clone, Copy)]
pub struct Places<S: Simd> {
    /// Table indices. Byte 0 is the cell's, byte 1 the next cell's, byte 2 the previous cell's. Or else [whole](super::whole) indices.
    pub cells: Words<S>,
    pub fraction: Floats<S>,
}

/// The low 32 bits of sixteen doubles.
#[inline(always)]
pub fn low_words<S: Simd>([first, second]: [f64x8<S>; 2]) -> Words<S> {
    first.bitcast::<Words<S>>().unzip_low(second.bitcast::<Words<S>>())
}

#[inline(always)]
pub fn halves<S: Simd>(simd: S, coordinates: &[f64; LANES]) -> [f64x8<S>; 2] {
    [f64x8::from_slice(simd, &coordinates[..8]), f64x8::from_slice(simd, &coordinates[8..])]
}

/// For any coordinate and any period.
#[inline(always)]
pub fn locate<S: Simd>(simd: S, coordinates: &[f64; LANES], scale: &Scale) -> Places<S> {
    let zero = f64x8::splat(simd, 0.0);
    let [mut fraction, mut this, mut next, mut previous] = [halves(simd, coordinates); 4];
    for half in 0..2 {
        // Rounding first gives coordinates that are one period apart the very same bits.
        let on_lattice = fraction[half] * scale.frequency + scale.offset;
        let on_lattice = (on_lattice * FRACTION_STEPS).round_ties_even() * (1.0 / FRACTION_STEPS);
        let cell = on_lattice.floor();
        fraction[half] = on_lattice - cell;
        let cell = (cell / scale.period).floor().mul_add(-scale.period, cell);
        this[half] = cell + TO_BITS;
        next[half] = (cell + 1.0).simd_eq(scale.period).select(zero, cell + 1.0) + TO_BITS;
        previous[half] = cell.simd_eq(0.0).select(zero + scale.period, cell) + (TO_BITS - 1.0);
    }
    let cells = (low_words(this) & 255) | (low_words(next) & 255) << 8 | (low_words(previous) & 255) << 16;
    Places { cells, fraction: fraction[0].narrow(fraction[1]) }
}

/// Whether [`locate_near`] will do for coordinates of at most `reach`.
pub fn is_near(scale: &Scale, reach: f64) -> bool {
    scale.period == TABLE_PERIOD && reach * scale.frequency + scale.offset.abs() < NEAR
}

/// Adding 1.5 * 2^28 makes a double's last bit worth 2^-24, so that its low word holds the cell
/// mod 256 and the fraction, in fixed point.
#[inline(always)]
pub fn locate_near<S: Simd>(simd: S, coordinates: &[f64; LANES], scale: &Scale) -> Places<S> {
    let offset = scale.offset + 1.5 * f64::from(1 << 28);
    let [first, second] = halves(simd, coordinates);
    let fixed =
        low_words([scale_and_bias(first, scale.frequency, offset), scale_and_bias(second, scale.frequency, offset)]);
    Places {
        cells: add_bytes(spread_bytes(fixed, [3; 4]), u32::from_le_bytes([0, 1, 255, 0])),
        fraction: floats_from(fixed & 0x00ff_ffff) * (1.0 / FRACTION_STEPS as f32),
    }
}

#[inline(always)]
pub fn fade<S: Simd>(t: Floats<S>) -> Floats<S> {
    t * t * t * t.fused(6.0, -15.0).fused(t, 10.0)
}

#[inline(always)]
pub fn fold<S: Simd>(fractal: Fractal, value: Floats<S>) -> Floats<S> {
    match fractal {
        Fractal::Fbm | Fractal::Worn => value,
        Fractal::Billow => value.abs().fused(2.0, -1.0),
        Fractal::Ridged => {
            let crest = one_minus(value.abs());
            (crest * crest).fused(2.0, -1.0)
        }
    }
}

/// A lattice, loaded into registers.
pub struct WideLattice<'a, S: Simd> {
    pub plain: &'a Lattice,
    pub table: ByteTable<S>,
    pub gradients: [Floats<S>; 3],
    /// Each axis's slide, in all four bytes.
    pub slide: [u32; 3],
}

impl<'a, S: Simd> WideLattice<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, plain: &'a Lattice) -> Self {
        let [x, y, z] = plain.gradients;
        Self {
            plain,
            table: ByteTable::new(simd, &plain.table),
            gradients: [Floats::load_array(simd, x), Floats::load_array(simd, y), Floats::load_array(simd, z)],
            slide: plain.slide.map(|slide| u32::from_le_bytes([slide; 4])),
        }
    }

    /// The first round of hashing. Bytes 0 and 2 are the left corners', 1 and 3 the right corners'.
    #[inline(always)]
    pub fn hash_columns(&self, cells: Words<S>) -> Words<S> {
        self.table.look_up(add_bytes(spread_bytes(cells, [0, 1, 0, 1]), self.slide[0]))
    }

    /// A further round, with the corners' indices along `axis`.
    #[inline(always)]
    pub fn hash_on(&self, hashes: Words<S>, axis: usize, indices: Words<S>) -> Words<S> {
        self.table.look_up(add_bytes(hashes, add_bytes(indices, self.slide[axis])))
    }

    /// The unit gradients at the columns and rows in the low bytes of `i` and `j`.
    #[inline(always)]
    pub fn unit_gradients(&self, i: Words<S>, j: Words<S>, turn: Floats<S>) -> [Floats<S>; 2] {
        let side = ANGLES_SIDE as u32;
        let angles = gather(&self.plain.angles, (j & (side - 1)) * side + (i & (side - 1)));
        let [first, second] = halves(turn.simd, &angles);
        math::direction(first.narrow(second) + turn)
    }
}

/// Value noise's heights for the hashes in the low bytes.
#[inline(always)]
pub fn corner_values<S: Simd>(hashes: Words<S>) -> Floats<S> {
    floats_from(hashes & 255).fused(1.0 / 127.5, -1.0)
}
