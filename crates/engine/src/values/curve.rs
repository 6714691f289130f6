//! A monotone cubic curve through a list of points. It is flat beyond the first and the last.

use serde::{Deserialize, Serialize};

use crate::base::simd::{Floats, LANES, Portable, Select, Simd, SimdBase, Words, pick, pick_of_eight, saturate};

/// The limit on a curve's points, which is as many as one SIMD vector holds.
pub const MAX_POINTS: usize = LANES;
/// The smallest distance between the inputs of two points.
const MIN_GAP: f64 = 1e-6;

/// A curve that maps an input to an output. With no points, it returns its input unchanged.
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
    /// The coefficients of a cubic in the fraction of the width, from the constant term up.
    coefficients: [f64; 4],
}

impl Curve {
    /// Returns the curve through points in any order, or `None` if there are too many or two share an input.
    pub fn through(mut points: Vec<[f64; 2]>) -> Option<Self> {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let are_apart = points.array_windows().all(|[a, b]| b[0] - a[0] >= MIN_GAP);
        (are_apart && points.len() <= MAX_POINTS).then_some(Self { points })
    }

    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    pub fn at(&self, input: f64) -> f64 {
        if self.points.is_empty() {
            return input;
        }
        let index = self.points.partition_point(|point| point[0] <= input).saturating_sub(1);
        let Piece { start, width, coefficients: [a, b, c, d] } = self.piece(index);
        let t = ((input - start) / width).clamp(0.0, 1.0);
        a + t * (b + t * (c + t * d))
    }

    /// Returns the cubic Hermite piece that starts at a point. The piece after the last point is constant.
    fn piece(&self, index: usize) -> Piece {
        let [start, from] = self.points[index];
        let Some(&[end, to]) = self.points.get(index + 1) else {
            return Piece { start, width: 1.0, coefficients: [from, 0.0, 0.0, 0.0] };
        };
        let width = end - start;
        let rise = to - from;
        let start_tangent = self.slope(index) * width;
        let end_tangent = self.slope(index + 1) * width;
        let coefficients = [
            from,
            start_tangent,
            3.0 * rise - 2.0 * start_tangent - end_tangent,
            start_tangent + end_tangent - 2.0 * rise,
        ];
        Piece { start, width, coefficients }
    }

    /// Returns the slope at a point, after Fritsch and Butland (1984): gentle enough that no piece overshoots its ends.
    /// The curve must have at least two points.
    pub fn slope(&self, index: usize) -> f64 {
        let chord = |first: usize| {
            let [[x0, y0], [x1, y1]] = [self.points[first], self.points[first + 1]];
            (x1 - x0, (y1 - y0) / (x1 - x0))
        };
        let last = self.points.len() - 1;
        match index {
            _ if last == 1 => chord(0).1,
            0 => end_slope(chord(0), chord(1)),
            _ if index == last => end_slope(chord(last - 1), chord(last - 2)),
            _ => inner_slope(chord(index - 1), chord(index)),
        }
    }

    /// Returns the curve in the form for SIMD, or `None` if it has no points.
    pub fn table(&self) -> Option<CurveTable> {
        let last = self.points.len().checked_sub(1)?;
        let pieces: [Piece; LANES] = std::array::from_fn(|index| self.piece(index.min(last)));
        Some(CurveTable {
            count: last + 1,
            starts: pieces.map(|piece| piece.start as f32),
            inverse_widths: pieces.map(|piece| (1.0 / piece.width) as f32),
            coefficients: [0, 1, 2, 3].map(|power| pieces.map(|piece| piece.coefficients[power] as f32)),
        })
    }
}

/// Returns the slope between two chords, each given as a width and a slope. It is their weighted harmonic mean, or 0
/// at a peak or a trough.
fn inner_slope((left_width, left): (f64, f64), (right_width, right): (f64, f64)) -> f64 {
    if left * right <= 0.0 {
        return 0.0;
    }
    let left_weight = 2.0 * right_width + left_width;
    let right_weight = right_width + 2.0 * left_width;
    (left_weight + right_weight) / (left_weight / left + right_weight / right)
}

/// Returns the slope at an end: that of a parabola through the three nearest points, clamped to between 0 and three
/// times the slope of the end chord.
fn end_slope((width, slope): (f64, f64), (next_width, next): (f64, f64)) -> f64 {
    let parabola = ((2.0 * width + next_width) * slope - width * next) / (width + next_width);
    parabola.clamp((3.0 * slope).min(0.0), (3.0 * slope).max(0.0))
}

/// A curve in a form that evaluates sixteen inputs at a time. Each array has one entry for each piece.
pub struct CurveTable {
    count: usize,
    starts: [f32; LANES],
    inverse_widths: [f32; LANES],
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
        let t = saturate((input - self.entry(&self.starts, piece)) * self.entry(&self.inverse_widths, piece));
        let mut output = self.entry(&self.coefficients[3], piece);
        for power in (0..3).rev() {
            output = output.fused(t, self.entry(&self.coefficients[power], piece));
        }
        output
    }

    /// Returns each piece's entry in one of the arrays.
    #[inline(always)]
    fn entry<S: Simd>(&self, entries: &[f32; LANES], piece: Words<S>) -> Floats<S> {
        let entries = Floats::load_array_ref(piece.simd, entries);
        if self.count <= 8 { pick_of_eight(entries, piece) } else { pick(entries, piece) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        base::simd::{splat, vectorized},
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
            for (input, expected) in answers {
                assert_close(curve.at(input), expected, 1e-6);
                assert_close(vectorized!(simd => table.at(splat(simd, input as f32))[0]), expected, 2e-6);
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
