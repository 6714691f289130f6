//! The steps that both fast kernels share. "Wide" means sixteen samples at a time, one in each SIMD lane.

use fearless_simd::f64x8;

use crate::{
    Fractal, Scale,
    domain::TABLE_PERIOD,
    lattice::{ANGLES_SIDE, Lattice},
    simd::{
        ByteTable, Bytes, Floats, LANES, Portable, Select, Simd, SimdBase, SimdFloat, SimdNarrow, Words, add_bytes,
        floats_from, gather, math, one_minus, outlined, scale_and_bias, splat, spread_bytes,
    },
};

/// The number of steps into which a cell is divided when a fraction is rounded. An f32 near 1 can hold no finer step.
pub const FRACTION_STEPS: f64 = (1 << 24) as f64;

/// The bound on lattice coordinates below which [`locate_near`] is exact.
pub const NEAR_LIMIT: f64 = (1 << 26) as f64;

/// Adding this to an f64 that holds an integer from 0 to 2^32 leaves that integer in the f64's low 32 bits.
pub const TO_BITS: f64 = (1u64 << 52) as f64;

/// Sixteen coordinates along one axis, each split into a cell and a fraction. See [`crate::Located`].
#[derive(Clone, Copy)]
pub struct Positions<S: Simd> {
    /// Three table indices in each lane: byte 0 is the cell's, byte 1 the next cell's, and byte 2 the previous cell's.
    /// With [full indices](crate::full_index), the lane instead holds the cell's index alone.
    pub cells: Words<S>,
    pub fraction: Floats<S>,
}

/// Returns the low 32 bits of each of sixteen f64s.
#[inline(always)]
pub fn low_words<S: Simd>([first, second]: [f64x8<S>; 2]) -> Words<S> {
    first.bitcast::<Words<S>>().unzip_low(second.bitcast::<Words<S>>())
}

/// Loads sixteen f64s as two vectors of eight.
#[inline(always)]
pub fn halves<S: Simd>(simd: S, coordinates: &[f64; LANES]) -> [f64x8<S>; 2] {
    [f64x8::from_slice(simd, &coordinates[..8]), f64x8::from_slice(simd, &coordinates[8..])]
}

/// Computes [`Scale::locate`] in every lane. It works for any coordinate and any period.
#[inline(always)]
pub fn locate<S: Simd>(simd: S, coordinates: &[f64; LANES], scale: &Scale) -> Positions<S> {
    outlined!(simd, {
        let zero = f64x8::splat(simd, 0.0);
        let [mut fraction, mut current, mut next, mut previous] = [halves(simd, coordinates); 4];
        for half in 0..2 {
            // Rounding first gives exactly the same bits to coordinates that are one period apart.
            let on_lattice = fraction[half] * scale.frequency + scale.offset;
            let on_lattice = (on_lattice * FRACTION_STEPS).round_ties_even() * (1.0 / FRACTION_STEPS);
            let cell = on_lattice.floor();
            fraction[half] = on_lattice - cell;
            let cell = (cell / scale.period).floor().mul_add(-scale.period, cell);
            current[half] = cell + TO_BITS;
            next[half] = (cell + 1.0).simd_eq(scale.period).select(zero, cell + 1.0) + TO_BITS;
            previous[half] = cell.simd_eq(0.0).select(zero + scale.period, cell) + (TO_BITS - 1.0);
        }
        let cells = (low_words(current) & 255) | (low_words(next) & 255) << 8 | (low_words(previous) & 255) << 16;
        Positions { cells, fraction: fraction[0].narrow(fraction[1]) }
    })
}

/// Returns whether [`locate_near`] works for all coordinates whose magnitude is at most `max_coordinate`.
pub fn is_near(scale: &Scale, max_coordinate: f64) -> bool {
    scale.period == TABLE_PERIOD && max_coordinate * scale.frequency + scale.offset.abs() < NEAR_LIMIT
}

/// Does what [`locate`] does, but faster, for coordinates near the origin of a lattice that has the table's period.
///
/// Adding 1.5 * 2^28 makes an f64's last bit worth 2^-24. Its low word then holds the cell mod 256 and the fraction,
/// in fixed point.
#[inline(always)]
pub fn locate_near<S: Simd>(simd: S, coordinates: &[f64; LANES], scale: &Scale) -> Positions<S> {
    outlined!(simd, {
        let offset = scale.offset + 1.5 * f64::from(1 << 28);
        let [first, second] = halves(simd, coordinates);
        let fixed = low_words([
            scale_and_bias(first, scale.frequency, offset),
            scale_and_bias(second, scale.frequency, offset),
        ]);
        Positions {
            cells: add_bytes(spread_bytes(fixed, [3; 4]), u32::from_le_bytes([0, 1, 255, 0])),
            fraction: floats_from(fixed & 0x00ff_ffff) * (1.0 / FRACTION_STEPS as f32),
        }
    })
}

/// Computes [`crate::plain::fade`] in every lane.
#[inline(always)]
pub fn fade<S: Simd>(t: Floats<S>) -> Floats<S> {
    outlined!(t.simd, { t * t * t * t.fused(6.0, -15.0).fused(t, 10.0) })
}

/// Computes [`crate::plain::fade_slope`] in every lane.
#[inline(always)]
pub fn fade_slope<S: Simd>(t: Floats<S>) -> Floats<S> {
    let bump = t * one_minus(t);
    bump * bump * 30.0
}

/// Computes [`Fractal::fold_slope`] in every lane.
#[inline(always)]
pub fn fold_slope<S: Simd>(fractal: Fractal, value: Floats<S>) -> Floats<S> {
    outlined!(value.simd, {
        match fractal {
            Fractal::Fbm | Fractal::Worn => splat(value.simd, 1.0),
            Fractal::Billow => splat(value.simd, 2.0).copysign(value),
            Fractal::Ridged => splat(value.simd, 4.0).copysign(value) * (value.abs() - 1.0),
        }
    })
}

/// Computes [`Fractal::fold`] in every lane.
#[inline(always)]
pub fn fold<S: Simd>(fractal: Fractal, value: Floats<S>) -> Floats<S> {
    outlined!(value.simd, {
        match fractal {
            Fractal::Fbm | Fractal::Worn => value,
            Fractal::Billow => value.abs().fused(2.0, -1.0),
            Fractal::Ridged => {
                let crest = one_minus(value.abs());
                (crest * crest).fused(2.0, -1.0)
            }
        }
    })
}

/// A lattice, loaded into registers.
pub struct WideLattice<'a, S: Simd> {
    pub simd: S,
    pub plain: &'a Lattice,
    pub table: ByteTable<S>,
    /// The [`Lattice::slide`] of each axis, repeated in all four bytes.
    pub slide: [u32; 3],
}

impl<'a, S: Simd> WideLattice<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, plain: &'a Lattice) -> Self {
        Self {
            simd,
            plain,
            table: ByteTable::new(simd, &plain.table),
            slide: plain.slide.map(|slide| u32::from_le_bytes([slide; 4])),
        }
    }

    /// Runs the first round of the table hash, on x. Bytes 0 and 2 of the result belong to the cell's left corners,
    /// and bytes 1 and 3 to its right corners.
    #[inline(always)]
    pub fn hash_columns(&self, cells: Words<S>) -> Words<S> {
        self.table.look_up(add_bytes(spread_bytes(cells, [0, 1, 0, 1]), self.slide[0]))
    }

    /// Runs one round of the table hash on four corners at once. Each byte of `indices` is a corner's index along
    /// `axis`.
    #[inline(always)]
    pub fn hash_round(&self, hashes: Words<S>, axis: usize, indices: Words<S>) -> Words<S> {
        self.table.look_up(add_bytes(hashes, add_bytes(indices, self.slide[axis])))
    }
}

/// Returns the unit gradients at the columns and rows in the low bytes of `i` and `j`, rotated by `turn` turns.
#[inline(always)]
pub fn unit_gradients<S: Simd>(lattice: &Lattice, i: Words<S>, j: Words<S>, turn: Floats<S>) -> [Floats<S>; 2] {
    let side = ANGLES_SIDE as u32;
    let angles = gather(&lattice.angles, (j & (side - 1)) * side + (i & (side - 1)));
    let [first, second] = halves(turn.simd, &angles);
    math::direction(first.narrow(second) + turn)
}

/// Returns the heights of value noise's corners, for the hash in the low byte of each lane.
#[inline(always)]
pub fn corner_values<S: Simd>(hashes: Words<S>) -> Floats<S> {
    floats_from(hashes & 255).fused(1.0 / 127.5, -1.0)
}
