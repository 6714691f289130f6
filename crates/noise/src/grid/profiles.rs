//! The profile of each lattice row: the noise along that row, once its corners are blended along z and then along x.
//!
//! Corners are blended along z once for each cell. Columns then pick their cell's results with a shuffle.

use super::{
    CHUNK_VECTORS,
    columns::Columns,
    corners::{BATCH_CELLS, Corners, LayerWeights},
};
use crate::{
    Noise,
    simd::{LANES, Lanes, Portable, Simd, lerp, vectorized},
    wide,
};

/// One vector of a profile: the four terms of [`super::product`] between one lattice row and the next. The first two are
/// the row's level and slope: the noise on the row, and how fast its ramps rise along y.
pub type Terms = [Lanes; 4];

/// Returns the number of [`Terms`] from one profile to the next, in a chunk of `width` columns.
///
/// Vectors may be read in pairs. The widest profiles have a spare one, because a stride of a large power of two would
/// crowd a few sets of the cache.
pub fn profile_length(width: usize) -> usize {
    let vectors = width.div_ceil(LANES).next_multiple_of(2);
    vectors + usize::from(vectors == CHUNK_VECTORS)
}

/// What one octave's profiles are built from.
pub struct Builder<'a> {
    pub noise: &'a Noise,
    pub columns: &'a Columns,
    /// The [`profile_length`].
    pub length: usize,
    /// The hashes of the cells on every lattice row.
    pub words: &'a [u32],
    /// The octave's frequency along x, if the profiles are to hold the slope along x and not the value.
    pub slope_frequency: Option<f32>,
}

impl Builder<'_> {
    /// Builds a profile for each lattice row. `profiles` starts with a spare one, which comes before those.
    ///
    /// If the corners have `levels_only`, the terms that come from slopes are not written.
    #[inline(never)]
    pub fn build(
        &self,
        row_count: usize,
        weights: &LayerWeights,
        levels_only: bool,
        corners: &mut Corners,
        profiles: &mut [Terms],
    ) {
        let count = self.columns.cell_count;
        let mut first = 0;
        vectorized!(simd => while first < row_count {
            let remaining = row_count - first;
            let rows = if remaining * count <= BATCH_CELLS { remaining } else { BATCH_CELLS / count };
            corners.blend(simd, self.noise, weights, &self.words[first * count..][..(rows * count).next_multiple_of(LANES)]);
            let batch = &mut profiles[first * self.length..(first + rows + 1) * self.length];
            match (self.slope_frequency.is_some(), levels_only) {
                (false, false) => self.spread::<_, false, false>(simd, corners, batch),
                (false, true) => self.spread::<_, false, true>(simd, corners, batch),
                (true, false) => self.spread::<_, true, false>(simd, corners, batch),
                (true, true) => self.spread::<_, true, true>(simd, corners, batch),
            }
            first += rows;
        });
    }

    /// Blends each column between the left and the right corner of its cell. Each row also completes the profile of
    /// the row before it.
    #[inline(always)]
    fn spread<S: Simd, const IS_SLOPE_ALONG_X: bool, const LEVELS_ONLY: bool>(
        &self,
        simd: S,
        Corners([left, right]): &Corners,
        profiles: &mut [Terms],
    ) {
        let frequency = self.slope_frequency.unwrap_or_default();
        let count = self.columns.cell_count;
        for (vector, column) in self.columns.vectors().iter().enumerate() {
            let [fraction, faded] = [column.fraction.load(simd), column.faded.load(simd)];
            let fading = wide::fade_slope(fraction) * frequency;
            let cells = column.cells;
            let mut base = 0;
            let mut rows = profiles[vector..].iter_mut().step_by(self.length);
            let Some(mut above) = rows.next() else { return };
            for own in rows {
                let mut ends = [cells.read(simd, &left[2], base), cells.read(simd, &right[2], base)];
                let [level, slope] = if LEVELS_ONLY {
                    [if IS_SLOPE_ALONG_X { (ends[1] - ends[0]) * fading } else { lerp(ends[0], ends[1], faded) }; 2]
                } else {
                    let along_x = [cells.read(simd, &left[0], base), cells.read(simd, &right[0], base)];
                    let along_y = [cells.read(simd, &left[1], base), cells.read(simd, &right[1], base)];
                    ends = [along_x[0].fused(fraction, ends[0]), along_x[1].fused(fraction - 1.0, ends[1])];
                    if IS_SLOPE_ALONG_X {
                        let of_ramps = lerp(along_x[0], along_x[1], faded) * frequency;
                        [(ends[1] - ends[0]).fused(fading, of_ramps), (along_y[1] - along_y[0]) * fading]
                    } else {
                        [lerp(ends[0], ends[1], faded), lerp(along_y[0], along_y[1], faded)]
                    }
                };
                above[2].store(if LEVELS_ONLY { level } else { level - slope } - above[0].load(simd));
                own[0].store(level);
                if !LEVELS_ONLY {
                    above[3].store(slope - above[1].load(simd));
                    own[1].store(slope);
                }
                above = own;
                base += count;
            }
        }
    }
}
