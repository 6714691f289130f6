//! One octave of each basis at one point, with its slopes per cell. [`crate::plain`] explains the bases.

use core::f64::consts::TAU;

use fearless_simd::{f32x8, f64x4};

use super::{Sample, cell::Cell};
#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::{
    Algorithm, CornerRule, Fractal, Noise, Octave, WorleyOutput,
    hash::{mix, unit},
    lattice::{JITTER, Lattice},
    plain::{CELL_SIDES, SECOND_REACH, SIMPLEX_FLIPS, SIMPLEX_GAIN, SIMPLEX_REACH, SIMPLEX_SHIFTS, dot, fade_slope},
    points::{WORLEY_CELLS, WORLEY_GAP},
    simd::{Simd, SimdBase, SimdFloat, SimdInt, SimdSplit, SimdWiden},
};

/// Returns the sum of `octaves` at a point, each folded by `fractal`.
#[inline(always)]
pub fn sum<'a, S: Simd, C: Cell<'a, S>, const N: usize>(
    simd: S,
    noise: &'a Noise,
    octaves: &'a [Octave],
    fractal: Fractal,
    point: [f64; 3],
) -> Sample<N> {
    let lattice = &*noise.lattice;
    match noise.settings.basis.traits().algorithm {
        Algorithm::Cell(CornerRule::Gradient) => add_up(
            octaves,
            fractal,
            #[inline(always)]
            |octave| perlin(simd, lattice, &C::around(simd, lattice, octave, [0.0; 3], point)),
        ),
        Algorithm::Cell(CornerRule::Value) => add_up(
            octaves,
            fractal,
            #[inline(always)]
            |octave| value_noise(simd, &C::around(simd, lattice, octave, [0.0; 3], point)),
        ),
        Algorithm::Cell(CornerRule::UnitGradient) => add_up(
            octaves,
            fractal,
            #[inline(always)]
            |octave| unit_gradients(&C::around(simd, lattice, octave, [0.0; 3], point)),
        ),
        Algorithm::Simplex => add_up(
            octaves,
            fractal,
            #[inline(always)]
            |octave| simplex(simd, lattice, &C::around(simd, lattice, octave, SIMPLEX_SHIFTS[1], point)),
        ),
        Algorithm::Worley if noise.settings.is_border() => {
            add_up(octaves, fractal, |octave| border(lattice, octave, point))
        }
        Algorithm::Worley => add_up(
            octaves,
            fractal,
            #[inline(always)]
            |octave| worley(noise.settings.worley, &C::around(simd, lattice, octave, [0.0; 3], point)),
        ),
    }
}

#[inline(always)]
fn add_up<'a, const N: usize>(
    octaves: &'a [Octave],
    fractal: Fractal,
    basis: impl Fn(&'a Octave) -> Sample<N>,
) -> Sample<N> {
    let mut sum = [0.0; N];
    for octave in octaves {
        let sample = basis(octave);
        sum[0] += octave.amplitude * fractal.fold(sample[0]);
        for axis in 0..N - 1 {
            let factor = octave.amplitude * fractal.fold_slope(sample[0]) * octave.scales[axis].frequency;
            sum[1 + axis] += factor * sample[1 + axis];
        }
    }
    sum
}

/// Returns the fade of the fraction along each axis, given the offset from the cell's center. About there the curve has
/// only odd powers.
#[inline(always)]
fn weights<S: Simd>(offset: f64x4<S>) -> f64x4<S> {
    let squared = offset * offset;
    offset * (squared * (squared * 6.0 - 5.0) + 1.875) + 0.5
}

/// Blends a cell's corners along z, then y, then x. `corner` gives each one's height, with that height's own slopes.
#[inline(always)]
fn blend<S: Simd, const N: usize>(offset: f64x4<S>, corner: impl Fn(usize) -> Sample<N>) -> Sample<N> {
    let weights = weights(offset);
    let mut samples: [Sample<N>; 8] = core::array::from_fn(corner);
    for axis in [2, 1, 0] {
        for low in 0..1 << axis {
            let [from, to] = [samples[low], samples[low + (1 << axis)]];
            for part in 0..N {
                samples[low][part] += (to[part] - from[part]) * weights[axis];
            }
            if let Some(slope) = samples[low].get_mut(1 + axis) {
                *slope += (to[0] - from[0]) * fade_slope(offset[axis] + 0.5);
            }
        }
    }
    samples[0]
}

/// Returns the lanes of a vector that stand for x, y and z.
#[inline(always)]
fn axes<S: Simd>(vector: f64x4<S>) -> [f64; 3] {
    [vector[0], vector[1], vector[2]]
}

/// Returns as much of a value and its slopes as a sample has room for.
#[inline(always)]
fn sample<const N: usize>(value: f64, slopes: [f64; 3]) -> Sample<N> {
    core::array::from_fn(|part| if part == 0 { value } else { slopes[part - 1] })
}

#[inline(always)]
fn from_corner([x, y, z]: [f64; 3], [i, j, k]: [i8; 3]) -> [f64; 3] {
    [x + (0.5 - f64::from(i)), y + (0.5 - f64::from(j)), z + (0.5 - f64::from(k))]
}

#[inline(always)]
fn perlin<'a, S: Simd, const N: usize>(simd: S, lattice: &Lattice, cell: &impl Cell<'a, S>) -> Sample<N> {
    let offset = cell.offset();
    let hashes = cell.hashes();
    let ramp = |corner: usize| &lattice.ramps[corner][hashes[corner] as usize % 16];
    let at_offset = |[gradient @ .., at_center]: [f64; 4]| sample(dot(gradient, axes(offset)) + at_center, gradient);
    if N > 1 {
        return blend(offset, |corner| at_offset(*ramp(corner)));
    }
    // A ramp is linear, so the ramps can be blended first, four coefficients at a time, and evaluated once.
    let weights = weights(offset);
    let mut ramps = [f64x4::splat(simd, 0.0); 8];
    for corner in 0..8 {
        ramps[corner] = f64x4::load_array_ref(simd, ramp(corner));
    }
    for axis in [2, 1, 0] {
        for low in 0..1 << axis {
            ramps[low] += (ramps[low + (1 << axis)] - ramps[low]) * weights[axis];
        }
    }
    at_offset(ramps[0].to_array())
}

#[inline(always)]
fn value_noise<'a, S: Simd, const N: usize>(simd: S, cell: &impl Cell<'a, S>) -> Sample<N> {
    let offset = cell.offset();
    let (near, far) = cell.hash_vector(simd).cast_signed().to_float::<f32x8<S>>().widen();
    let blended: Sample<N> = if N > 1 {
        let heights = [near.to_array(), far.to_array()];
        blend(offset, |corner| sample(heights[corner / 4][corner % 4], [0.0; 3]))
    } else {
        let [x, y, z] = axes(weights(offset));
        let (top, bottom) = (near + (far - near) * z).split();
        let [left, right] = (top + (bottom - top) * y).to_array();
        [left + (right - left) * x; N]
    };
    let mut scaled = blended.map(|part| part * (1.0 / 127.5));
    scaled[0] -= 1.0;
    scaled
}

#[inline(always)]
fn unit_gradients<'a, S: Simd, const N: usize>(cell: &impl Cell<'a, S>) -> Sample<N> {
    let [x, y, z] = axes(cell.offset());
    let ramps: [Sample<N>; 4] = core::array::from_fn(|corner| {
        let (sin, cos) = (TAU * (cell.angle(CELL_SIDES[corner]) + z + 0.5)).sin_cos();
        let [dx, dy, _] = from_corner([x, y, z], CELL_SIDES[corner]);
        sample(cos * dx + sin * dy, [cos, sin, TAU * (cos * dy - sin * dx)])
    });
    // The lattice is flat, so both of its layers are the same.
    blend(cell.offset(), |corner| ramps[corner % 4])
}

/// Returns simplex noise from the four corners that count, which `points::quick` explains.
#[inline(always)]
#[allow(clippy::needless_bitwise_bool, reason = "a branch on these would be taken at random")]
fn simplex<'a, S: Simd, const N: usize>(simd: S, lattice: &Lattice, cell: &impl Cell<'a, S>) -> Sample<N> {
    let from_center = cell.offset();
    let offset = axes(from_center);
    let [a, b, c] = offset.map(f64::abs);
    let [x_over_y, y_over_z, x_over_z] = [a >= b, b >= c, a >= c];
    let is_longest = [x_over_y & x_over_z, !x_over_y & y_over_z, !x_over_z & !y_over_z];
    let is_shortest = [!x_over_y & !x_over_z, x_over_y & !y_over_z, x_over_z & y_over_z];
    let nearest = offset.map(|part| i8::from(part >= 0.0));
    let beyond = [0, 1, 2].map(|axis| i8::from(is_longest[axis]) * (2 * nearest[axis] - 1));
    let beside = [0, 1, 2].map(|axis| nearest[axis] ^ i8::from(is_shortest[axis]));

    // Each corner has a vector, whose lanes are the three axes and a 0.
    let outward = f64x4::load_array(simd, [1.0, 1.0, 1.0, 0.0]).copysign(from_center);
    let axis_of = |[_, y, z]: [bool; 3]| &AXES[(usize::from(y) + 2 * usize::from(z)).min(2)];
    let from_nearest = from_center - outward * 0.5;
    let offsets = [
        from_center,
        from_center - outward * f64x4::load_array_ref(simd, axis_of(is_longest)),
        from_nearest,
        from_nearest + outward * f64x4::load_array_ref(simd, axis_of(is_shortest)),
    ];
    let [mut gradients, mut squares, mut products] = [offsets; 3];
    for (corner, steps) in [[0; 3], beyond, nearest, beside].into_iter().enumerate() {
        let hash = cell.hash(steps, SIMPLEX_FLIPS[corner / 2]);
        gradients[corner] = f64x4::load_array_ref(simd, &lattice.ramps[0][usize::from(hash % 16)]);
        squares[corner] *= offsets[corner];
        products[corner] *= gradients[corner];
    }

    // From here on the lanes are the four corners. `doubled` is twice the closeness if that is positive, and otherwise 0.
    let closeness = f64x4::splat(simd, SIMPLEX_REACH) - sum_each(squares);
    let doubled = closeness + closeness.abs();
    let ramps = sum_each(products);
    let [a, b, c, d] = (doubled * doubled * (doubled * ramps)).to_array();
    let mut slopes = f64x4::splat(simd, 0.0);
    for corner in 0..if N > 1 { 4 } else { 0 } {
        let [doubled, ramp] = [doubled[corner], ramps[corner]];
        slopes += (gradients[corner] * doubled - offsets[corner] * (12.0 * ramp)) * (doubled * doubled);
    }
    sample((a + c) + (b + d), [slopes[0], slopes[1], slopes[2]]).map(|part| part * (SIMPLEX_GAIN / 8.0))
}

/// The unit vector along each axis.
static AXES: [[f64; 4]; 3] = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];

/// Returns a vector whose lane `n` is the sum of the lanes of vector `n`.
#[inline(always)]
fn sum_each<S: Simd>([a, b, c, d]: [f64x4<S>; 4]) -> f64x4<S> {
    let [(a_and_b, more_a_and_b), (c_and_d, more_c_and_d)] = [a.deinterleave(b), c.deinterleave(d)];
    let (firsts, seconds) = (a_and_b + more_a_and_b).deinterleave(c_and_d + more_c_and_d);
    firsts + seconds
}

/// One of Worley noise's points: its squared distance, its random bits, and the vector from it to the sample.
type Found = (f64, u32, [f64; 3]);

#[inline(never)]
fn worley<'a, S: Simd, const N: usize>(output: WorleyOutput, cell: &impl Cell<'a, S>) -> Sample<N> {
    let offset = axes(cell.offset());
    let steps = offset.map(|part| if part >= 0.0 { [0, 1, -1] } else { [0, -1, 1] });
    let [x, y, z] = offset.map(|part| (part.abs() + WORLEY_GAP).powi(2));
    let groups = [(0..8, 0.0), (8..12, x), (12..16, y), (16..20, z), (20..27, (x + y).min(x + z).min(y + z))];

    let mut points: [Found; 27] = [(9.0, 0, [0.0; 3]); 27];
    // A squared distance keeps its order as an integer, and its lowest bits can hold the number of its cell.
    let [mut first, mut second] = [9f64.to_bits(); 2];
    for (numbers, least) in groups {
        if least >= f64::from_bits(if output.needs_second() { second } else { first }) {
            continue;
        }
        for number in numbers {
            let steps = [0, 1, 2].map(|axis| steps[axis][usize::from(WORLEY_CELLS[number][axis])]);
            let bits = cell.point_bits(steps);
            let jitter = |axis: usize| f64::from(bits >> (10 * axis) & 1023) * (JITTER / 1023.0);
            let from_point = [0, 1, 2].map(|axis| offset[axis] + JITTER / 2.0 - f64::from(steps[axis]) - jitter(axis));
            points[number] = (dot(from_point, from_point), bits, from_point);
            let ranked = points[number].0.to_bits() & !31 | number as u64;
            second = second.min(first.max(ranked));
            first = first.min(ranked);
        }
    }

    let distance_to = |ranked: u64| -> Sample<N> {
        let (squared, _, from_point) = points[(ranked & 31) as usize];
        let distance = squared.sqrt();
        sample(distance, from_point.map(|part| part / distance.max(f64::MIN_POSITIVE)))
    };
    let distance = match output {
        WorleyOutput::Nearest => distance_to(first),
        WorleyOutput::Second => distance_to(second).map(|part| part / SECOND_REACH),
        WorleyOutput::Edges => {
            let [near, far] = [first, second].map(distance_to);
            core::array::from_fn(|part| far[part] - near[part])
        }
        WorleyOutput::Border => unreachable!("the border has a function of its own"),
        WorleyOutput::Cell => sample(unit(mix(points[(first & 31) as usize].1)), [0.0; 3]),
    };
    let mut value = if distance[0] < 1.0 { distance } else { sample(1.0, [0.0; 3]) }.map(|part| 2.0 * part);
    value[0] -= 1.0;
    value
}

/// Returns Worley noise that gives its cells' borders, by way of the plain definition.
fn border<const N: usize>(lattice: &Lattice, octave: &Octave, point: [f64; 3]) -> Sample<N> {
    let points = crate::plain::worley_points(WorleyOutput::Border, lattice, octave, point);
    let (distance, gradient) = crate::plain::border_distance(points, lattice.is_sliced);
    if distance < 0.5 { sample(4.0 * distance - 1.0, gradient.map(|part| 4.0 * part)) } else { sample(1.0, [0.0; 3]) }
}
