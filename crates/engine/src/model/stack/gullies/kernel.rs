//! Computes gullies at sixteen points at a time. [`Gullies::carve`] says what the steps mean.

use super::{BRANCHING, CELL_SHIFT, FULL_SLOPE, Gullies, PROBE_DISTANCE, STRIPE_HEIGHT, STRIPES_PER_CELL};
use crate::{
    base::{
        hash::{MULTIPLIERS, QUICK_STEPS},
        simd::{
            Floats, LANES, Portable, Simd, SimdBase, SimdFloat, Words, floats_from, load, one_minus, saturate, splat,
            store, vectorized, words_from,
        },
    },
    model::noise::PointBlock,
};

const CAPACITY: usize = PointBlock::CAPACITY;

/// The state of sixteen points between two octaves, on a lattice of `D` axes.
#[derive(Clone, Copy)]
struct Carving<S: Simd, const D: usize> {
    cells: [Words<S>; D],
    fractions: [Floats<S>; D],
    /// The direction away from a sphere's center. A plane does not read it.
    up: [Floats<S>; D],
    uphill: [Floats<S>; D],
    height: Floats<S>,
    mask: Floats<S>,
    sum: Floats<S>,
}

/// A block's coordinates along one axis, and where they lie among the largest cells.
struct Located {
    coordinates: [f32; CAPACITY],
    cells: [u32; CAPACITY],
    fractions: [f32; CAPACITY],
}

impl Gullies {
    /// Fills `out` with the values at the block's first points. `heights` has the land at each of the plan's offsets.
    pub fn fill(&self, block: &mut PointBlock, heights: &[&[f32]], out: &mut [f32]) {
        if self.plan.is_sphere {
            vectorized!(simd => self.fill_with::<_, 3>(simd, block, heights, out));
        } else {
            vectorized!(simd => self.fill_with::<_, 2>(simd, block, heights, out));
        }
    }

    #[inline(always)]
    fn fill_with<S: Simd, const D: usize>(&self, simd: S, block: &mut PointBlock, heights: &[&[f32]], out: &mut [f32]) {
        let mut axes =
            [const { Located { coordinates: [0.0; CAPACITY], cells: [0; CAPACITY], fractions: [0.0; CAPACITY] } }; D];
        for (axis, located) in axes.iter_mut().enumerate() {
            self.locate(axis, &block.axis_mut(axis)[..out.len()], located);
        }
        let mut all = arrayvec::ArrayVec::<_, { CAPACITY / LANES }>::new();
        for first in (0..out.len()).step_by(LANES) {
            all.push(self.start(simd, &axes, heights, first));
        }

        // One octave is a long chain of steps. Taking all the points through it in turn lets the chains overlap.
        let settings = &self.plan.settings;
        let mut amplitude = settings.depth * settings.size;
        let mut periods = self.plan.tile_cells().extend(0.0).to_array().map(|cells| cells as u32);
        for octave in 0..settings.octaves {
            let salts = self.plan.salts(octave);
            for carving in &mut all {
                self.add_octave(carving, salts, periods, amplitude as f32);
            }
            amplitude *= settings.detail;
            periods = periods.map(|period| 2 * period);
        }
        for (carving, out) in all.iter().zip(out.chunks_mut(LANES)) {
            store(carving.sum.to_array(), out);
        }
    }

    /// Locates coordinates in f64, so that points far from the origin lose nothing.
    #[inline(always)]
    fn locate(&self, axis: usize, coordinates: &[f64], located: &mut Located) {
        /// Adding this to an integer leaves its low 32 bits in the low bits of the sum.
        const LOW_BITS: f64 = 6_755_399_441_055_744.0;
        let period = self.plan.tile_cells().extend(0.0)[axis];
        let per_period = if period > 0.0 { 1.0 / period } else { 0.0 };
        let (shift, frequency) = (self.shift[axis], self.plan.frequency()[axis]);
        for (index, &coordinate) in coordinates.iter().enumerate().take(CAPACITY) {
            let position = (coordinate - shift) * frequency;
            let cell = position.floor();
            let wrapped = cell - period * ((cell + 0.5) * per_period).floor();
            located.coordinates[index] = coordinate as f32;
            located.cells[index] = (wrapped + LOW_BITS).to_bits() as u32;
            located.fractions[index] = (position - cell) as f32;
        }
    }

    /// Returns the state of the sixteen points from `first` on, before the first octave.
    #[inline(always)]
    fn start<S: Simd, const D: usize>(
        &self,
        simd: S,
        axes: &[Located; D],
        heights: &[&[f32]],
        first: usize,
    ) -> Carving<S, D> {
        let zero = splat(simd, 0.0);
        let mut carving = Carving {
            cells: [Words::splat(simd, 0); D],
            fractions: [zero; D],
            up: [zero; D],
            uphill: [zero; D],
            height: zero,
            mask: zero,
            sum: zero,
        };
        let probes = self.plan.probes();
        let per_distance = D as f64 / (probes.len() as f64 * PROBE_DISTANCE * self.plan.settings.size);
        let mut bulge = zero;
        for (probe, probed) in probes.iter().zip(&heights[1..]) {
            let rise = load(simd, &probed[first..]) - load(simd, &heights[0][first..]);
            bulge = rise.fused((-per_distance * 2.0 / PROBE_DISTANCE) as f32, bulge);
            for axis in 0..D {
                carving.uphill[axis] = rise.fused((probe[axis] * per_distance) as f32, carving.uphill[axis]);
            }
        }
        for (axis, located) in axes.iter().enumerate() {
            carving.cells[axis] = Words::from_slice(simd, &located.cells[first..][..LANES]);
            carving.fractions[axis] = load(simd, &located.fractions[first..]);
            carving.up[axis] = load(simd, &located.coordinates[first..]);
        }
        if D == 3 {
            carving.up = normalized(carving.up);
            let outward = dot(carving.up, carving.uphill);
            for axis in 0..D {
                carving.uphill[axis] = carving.up[axis].fused(-outward, carving.uphill[axis]);
            }
        }
        let slope = dot(carving.uphill, carving.uphill).sqrt();
        carving.uphill = normalized(carving.uphill);
        carving.height = bulge / bulge.fused(bulge, 1.0).sqrt();
        carving.mask = self.openings(slope * (1.0 / FULL_SLOPE) as f32, carving.height);
        carving
    }

    #[inline(always)]
    fn add_octave<S: Simd, const D: usize>(
        &self,
        carving: &mut Carving<S, D>,
        salts: [u32; 3],
        periods: [u32; 3],
        amplitude: f32,
    ) {
        let Carving { cells, fractions, up, uphill, height, mask, sum } = carving;
        let unit = normalized(*uphill);
        let mut across = unit;
        if D == 2 {
            [across[0], across[1]] = [-unit[1], unit[0]];
        } else {
            for axis in 0..D {
                let [next, last] = [(axis + 1) % D, (axis + 2) % D];
                across[axis] = up[next].fused(unit[last], -(up[last] * unit[next]));
            }
        }
        let [stripe, side] = stripes(cells, fractions, &across, salts, periods);
        *height = stripe.fused(STRIPE_HEIGHT as f32, -*height).fused(*mask, *height);
        *sum = height.fused(amplitude, *sum);
        *mask *= mask.fused(-0.5, 1.5) * self.openings(side.abs() * 1.25, stripe);
        let turn = splat(side.simd, BRANCHING as f32).copysign(-side);
        for axis in 0..D {
            uphill[axis] = across[axis].fused(turn, uphill[axis]);
            let position = fractions[axis].fused(2.0, CELL_SHIFT as f32);
            let carry = words_from(position);
            fractions[axis] = position - floats_from(carry);
            cells[axis] = wrapped(cells[axis] + cells[axis] + carry, 2 * periods[axis]);
        }
    }

    /// Computes [`Self::opening`] in every lane.
    #[inline(always)]
    fn openings<S: Simd>(&self, steepness: Floats<S>, height: Floats<S>) -> Floats<S> {
        let settings = &self.plan.settings;
        let roundness =
            saturate(height + 0.5).fused((settings.ridges - settings.creases) as f32, settings.creases as f32);
        let opened = (steepness.fused(steepness, roundness * roundness).sqrt() - roundness).at_most(1.0);
        opened * (-opened + 2.0)
    }
}

/// Computes [`Gullies::stripes`] in every lane.
#[inline(always)]
fn stripes<S: Simd, const D: usize>(
    cells: &[Words<S>; D],
    fractions: &[Floats<S>; D],
    across: &[Floats<S>; D],
    salts: [u32; 3],
    periods: [u32; 3],
) -> [Floats<S>; 2] {
    let zero = splat(cells[0].simd, 0.0);
    let mut keys = [[cells[0]; 2]; D];
    let mut weights = [[zero; 2]; D];
    let mut phase_steps = [zero; D];
    let mut first_phase = zero;
    for axis in 0..D {
        let fraction = fractions[axis];
        keys[axis] = [
            cells[axis] * QUICK_STEPS[axis] + salts[axis],
            wrapped(cells[axis] + 1, periods[axis]) * QUICK_STEPS[axis] + salts[axis],
        ];
        let fade = fraction * fraction * fraction.fused(-2.0, 3.0);
        weights[axis] = [one_minus(fade), fade];
        phase_steps[axis] = across[axis] * STRIPES_PER_CELL as f32;
        first_phase = fraction.fused(phase_steps[axis], first_phase);
    }
    let [mut cosine, mut sine] = [zero; 2];
    for corner in 0..1 << D {
        let (mut key, mut weight, mut phase) = (keys[0][corner & 1], weights[0][corner & 1], first_phase);
        for axis in 0..D {
            let side = corner >> axis & 1;
            if axis > 0 {
                key ^= keys[axis][side];
                weight *= weights[axis][side];
            }
            if side == 1 {
                phase -= phase_steps[axis];
            }
        }
        phase = floats_from((key * MULTIPLIERS[0]) >> 8).fused(1.0 / (1 << 24) as f32, phase);
        let turns = phase - phase.round_ties_even();
        let size = turns.abs();
        cosine = (size * size).fused(size.fused(32.0, -24.0), 1.0).fused(weight, cosine);
        sine = (turns * size.fused(-16.0, 8.0)).fused(weight, sine);
    }
    let per_length = splat(zero.simd, 1.0) / cosine.fused(cosine, sine * sine).sqrt().at_least(0.5);
    [cosine * per_length, sine * per_length]
}

/// Wraps indices that are below twice the period. A period of 0 leaves them as they are.
#[inline(always)]
fn wrapped<S: Simd>(indices: Words<S>, period: u32) -> Words<S> {
    indices.min(indices - period)
}

#[inline(always)]
fn dot<S: Simd, const D: usize>(a: [Floats<S>; D], b: [Floats<S>; D]) -> Floats<S> {
    let mut sum = a[0] * b[0];
    for axis in 1..D {
        sum = a[axis].fused(b[axis], sum);
    }
    sum
}

#[inline(always)]
fn normalized<S: Simd, const D: usize>(mut vector: [Floats<S>; D]) -> [Floats<S>; D] {
    let per_length = splat(vector[0].simd, 1.0) / dot(vector, vector).sqrt().at_least(1e-12);
    for part in &mut vector {
        *part *= per_length;
    }
    vector
}
