//! A monotone cubic through some points, level beyond them.

use serde::{Deserialize, Serialize};

use crate::simd::{Floats, LANES, Portable, Select, Simd, SimdBase, Words, pick, saturate};

/// As many as one register holds.
pub const MAX_POINTS: usize = LANES;
/// Between the inputs of two points.
const LEAST_GAP: f64 = 1e-6;

/// With no points it changes nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// Pairs of an input and an output, in order of input.
    points: Vec<[f64; 2]>,
}

/// The part from one point to the next.
#[derive(Clone, Copy)]
struct Piece {
    start: f64,
    width: f64,
    /// Of the fraction of the width, from the constant up.
    coefficients: [f64; 4],
}

impl Curve {
    /// Takes them in any order. `None` if there are too many, or two have one input.
    pub fn through(mut points: Vec<[f64; 2]>) -> Option<Self> {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let are_apart = points.array_windows().all(|[a, b]| b[0] - a[0] >= LEAST_GAP);
        (are_apart && points.len() <= MAX_POINTS).then_some(Self { points })
    }

    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    pub fn at(&self, input: f64) -> f64 {
        if self.points.is_empty() {
            return input;
        }
        let number = self.points.partition_point(|point| point[0] <= input).saturating_sub(1);
        let Piece { start, width, coefficients: [a, b, c, d] } = self.piece(number);
        let t = ((input - start) / width).clamp(0.0, 1.0);
        a + t * (b + t * (c + t * d))
    }

    fn piece(&self, number: usize) -> Piece {
        let [start, from] = self.points[number];
        let Some(&[end, to]) = self.points.get(number + 1) else {
            return Piece { start, width: 1.0, coefficients: [from, 0.0, 0.0, 0.0] };
        };
        let width = end - start;
        let rise = to - from;
        let leaving = self.slope(number) * width;
        let arriving = self.slope(number + 1) * width;
        let coefficients = [from, leaving, 3.0 * rise - 2.0 * leaving - arriving, leaving + arriving - 2.0 * rise];
        Piece { start, width, coefficients }
    }

    /// After Fritsch and Butland (1984): gentle enough that no piece overshoots its ends.
    pub fn slope(&self, number: usize) -> f64 {
        let chord = |first: usize| {
            let [[x0, y0], [x1, y1]] = [self.points[first], self.points[first + 1]];
            (x1 - x0, (y1 - y0) / (x1 - x0))
        };
        let last = self.points.len() - 1;
        match number {
            _ if last == 1 => chord(0).1,
            0 => end_slope(chord(0), chord(1)),
            _ if number == last => end_slope(chord(last - 1), chord(last - 2)),
            _ => inner_slope(chord(number - 1), chord(number)),
        }
    }

    /// `None` if it changes nothing.
    pub fn table(&self) -> Option<CurveTable> {
        let last = self.points.len().checked_sub(1)?;
        let pieces: [Piece; LANES] = std::array::from_fn(|number| self.piece(number.min(last)));
        Some(CurveTable {
            count: last + 1,
            starts: pieces.map(|piece| piece.start as f32),
            per_width: pieces.map(|piece| (1.0 / piece.width) as f32),
            coefficients: [0, 1, 2, 3].map(|power| pieces.map(|piece| piece.coefficients[power] as f32)),
        })
    }
}

/// A chord is a width and a slope. This is a harmonic mean of two, or level at a peak or a trough.
fn inner_slope((left_width, left): (f64, f64), (right_width, right): (f64, f64)) -> f64 {
    if left * right <= 0.0 {
        return 0.0;
    }
    let left_weight = 2.0 * right_width + left_width;
    let right_weight = right_width + 2.0 * left_width;
    (left_weight + right_weight) / (left_weight / left + right_weight / right)
}

/// That of a parabola through the three last points, held to the last chord's direction.
fn end_slope((width, slope): (f64, f64), (next_width, next): (f64, f64)) -> f64 {
    let parabola = ((2.0 * width + next_width) * slope - width * next) / (width + next_width);
    parabola.clamp((3.0 * slope).min(0.0), (3.0 * slope).max(0.0))
}

/// A curve, for sixteen inputs at a time.
pub struct CurveTable {
    count: usize,
    starts: [f32; LANES],
    per_width: [f32; LANES],
    coefficients: [[f32; LANES]; 4],
}

impl CurveTable {
    #[inline(always)]
    pub fn at<S: Simd>(&self, input: Floats<S>) -> Floats<S> {
        let simd = input.simd;
        let mut piece = Words::splat(simd, 0);
        for &start in &self.starts[1..self.count] {
            piece = input.simd_ge(start).select(piece + 1, piece);
        }
        let start = pick(Floats::load_array_ref(simd, &self.starts), piece);
        let t = saturate((input - start) * pick(Floats::load_array_ref(simd, &self.per_width), piece));
        let mut output = pick(Floats::load_array_ref(simd, &self.coefficients[3]), piece);
        for power in (0..3).rev() {
            output = output.fused(t, pick(Floats::load_array_ref(simd, &self.coefficients[power]), piece));
        }
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        simd::{splat, vectorized},
        testing::{assert_close, at_every_level},
    };

    /// The outputs are those of SciPy's `PchipInterpolator`, between the ends.
    #[test]
    fn it_is_the_usual_monotone_cubic_and_level_beyond_its_ends() {
        let curve = Curve::through(vec![[0.2, 0.1], [-1.0, -0.5], [0.3, 0.9], [1.0, 0.4], [-0.2, -0.4]]).unwrap();
        let table = curve.table().unwrap();
        let answers = [
            (-3.0, -0.5),
            (-0.7, -0.485_938),
            (-0.05, -0.316_152),
            (0.27, 0.743_149),
            (0.3, 0.900_000),
            (0.8, 0.717_784),
            (7.0, 0.4),
        ];
        at_every_level(|| {
            for (input, right) in answers {
                assert_close(curve.at(input), right, 1e-6);
                assert_close(vectorized!(simd => table.at(splat(simd, input as f32))[0]), right, 2e-6);
            }
        });
    }

    #[test]
    fn few_points_make_a_line_a_constant_or_no_change() {
        let at = |points: &[[f64; 2]]| Curve::through(points.to_vec()).map(|curve| curve.at(0.25));
        assert_eq!([at(&[[0.0, 1.0], [1.0, 3.0]]), at(&[[5.0, 2.0]]), at(&[])], [Some(1.5), Some(2.0), Some(0.25)]);
        assert_eq!(at(&[[0.0, 1.0], [0.0, 3.0]]), None);
    }
}
