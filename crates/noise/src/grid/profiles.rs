//! The profile of each lattice row: the noise along that row, once its corners are blended along z and then along x.
//!
//! Corners are blended along z once for each cell. Columns then pick their cell's results with a shuffle.

use super::{
    CHUNK_VECTORS, CHUNK_WIDTH,
    columns::Columns,
    corners::{BATCH_CELLS, Corners, LayerWeights},
};
use crate::{
    CornerRule, Noise,
    simd::{
        Floats, GradientTable, LANES, Lanes, Portable, Simd, SimdBase, Words, has_wide_registers, lerp, vectorized,
    },
    wide,
};

/// Two of the four terms of [`super::product`] between one lattice row and the next, at one vector of columns.
///
/// The first half of a profile holds the row's level and slope: the noise on the row, and how fast its ramps rise
/// along y. The second half holds their [`differences`] from the next row's.
pub type Terms = [Lanes; 2];

/// Returns the number of [`Terms`] in a profile, in a chunk of `width` columns.
///
/// Vectors may be read in pairs. The widest profiles have spare ones, because a stride of a large power of two would
/// crowd a few sets of the cache.
#[inline(always)]
pub fn profile_length(width: usize) -> usize {
    let vectors = width.min(CHUNK_WIDTH).div_ceil(LANES).next_multiple_of(2);
    2 * (vectors + usize::from(vectors == CHUNK_VECTORS))
}

/// Computes the last two terms of a profile, from its first two and from the level and the slope of the next row.
#[inline(always)]
pub fn differences<S: Simd, const LEVELS_ONLY: bool>(
    above: &Terms,
    level: Floats<S>,
    slope: Floats<S>,
) -> [Floats<S>; 2] {
    let simd = level.simd;
    [if LEVELS_ONLY { level } else { level - slope } - above[0].load(simd), slope - above[1].load(simd)]
}

/// Returns whether the last two terms are stored. Wide registers have room to compute them where they are used, which
/// halves the memory of a fine octave. Slabs are mixed from stored terms.
#[inline(always)]
pub fn stores_differences<S: Simd>(simd: S, is_deep: bool) -> bool {
    is_deep || !has_wide_registers(simd)
}

/// What one octave's profiles are built from.
pub struct Builder<'a> {
    pub noise: &'a Noise,
    pub columns: &'a Columns,
    /// The [`profile_length`].
    pub length: usize,
    /// Whether the grid has enough slices for slabs.
    pub is_deep: bool,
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
        let is_perlin = self.noise.settings.basis.corner_rule() == Some(CornerRule::Gradient);
        if is_perlin && !levels_only && self.slope_frequency.is_none() && self.columns.has_a_cell_for_each() {
            return self.build_fine(weights, &mut profiles[..(row_count + 1) * self.length]);
        }
        let sides = if self.columns.are_adjacent { 1 } else { 2 };
        let mut first = 0;
        vectorized!(simd => while first < row_count {
            let remaining = row_count - first;
            let rows = if remaining * count <= BATCH_CELLS { remaining } else { BATCH_CELLS / count };
            let words = &self.words[first * count..][..(rows * count).next_multiple_of(LANES)];
            corners.blend(simd, self.noise, weights, sides, words);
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

    /// Builds the profiles of Perlin noise that is so fine that no two columns share a cell, and none has to pick.
    fn build_fine(&self, weights: &LayerWeights, profiles: &mut [Terms]) {
        vectorized!(simd => {
            let table = GradientTable::new(simd, &self.noise.lattice.hashed_gradient_bytes);
            let weights = weights.of_doubled_gradients();
            let mut rows = profiles.chunks_exact_mut(self.length);
            let Some(mut above) = rows.next() else { return };
            for (row, own) in rows.enumerate() {
                let words = self.words[row * self.columns.cell_count..].as_chunks().0;
                for (vector, (column, words)) in self.columns.vectors().iter().zip(words).enumerate() {
                    let words = Words::load_array_ref(simd, words);
                    let corners = [table.blend(words, 0, weights), table.blend(words, 1, weights)];
                    let terms = blend_along_x::<_, false, false>(corners, column.fraction.load(simd), column.faded.load(simd), 0.0);
                    self.store::<_, false>(terms, vector, above, own);
                }
                above = own;
            }
        });
    }

    /// Lets each column of a batch of lattice rows pick its cell's corners, and blends them.
    #[inline(always)]
    fn spread<S: Simd, const IS_SLOPE_ALONG_X: bool, const LEVELS_ONLY: bool>(
        &self,
        simd: S,
        corners: &Corners,
        profiles: &mut [Terms],
    ) {
        let sides = corners.sides(self.columns.are_adjacent);
        let frequency = self.slope_frequency.unwrap_or_default();
        let count = self.columns.cell_count;
        for (vector, column) in self.columns.vectors().iter().enumerate() {
            let [fraction, faded] = [column.fraction.load(simd), column.faded.load(simd)];
            let cells = column.cells;
            let mut rows = profiles.chunks_exact_mut(self.length);
            let Some(mut above) = rows.next() else { return };
            for (row, own) in rows.enumerate() {
                let mut corners = [[fraction; 3]; 2];
                for side in 0..2 {
                    for part in 0..3 {
                        corners[side][part] = cells.read(simd, sides[side][part], row * count);
                    }
                }
                let terms = blend_along_x::<S, IS_SLOPE_ALONG_X, LEVELS_ONLY>(corners, fraction, faded, frequency);
                self.store::<S, LEVELS_ONLY>(terms, vector, above, own);
                above = own;
            }
        }
    }

    /// Stores one vector of a row's level and slope, and completes the profile of the row above it.
    #[inline(always)]
    fn store<S: Simd, const LEVELS_ONLY: bool>(
        &self,
        terms: [Floats<S>; 2],
        vector: usize,
        above: &mut [Terms],
        own: &mut [Terms],
    ) {
        let differences = differences::<S, LEVELS_ONLY>(&above[vector], terms[0], terms[1]);
        for term in 0..if LEVELS_ONLY { 1 } else { 2 } {
            own[vector][term].store(terms[term]);
            if stores_differences(terms[0].simd, self.is_deep) {
                above[above.len() / 2 + vector][term].store(differences[term]);
            }
        }
    }
}

/// Returns a row's level and slope between the left and the right corner of a cell, or their derivatives along x.
#[inline(always)]
fn blend_along_x<S: Simd, const IS_SLOPE_ALONG_X: bool, const LEVELS_ONLY: bool>(
    [left, right]: [[Floats<S>; 3]; 2],
    fraction: Floats<S>,
    faded: Floats<S>,
    frequency: f32,
) -> [Floats<S>; 2] {
    let ends = if LEVELS_ONLY {
        [left[2], right[2]]
    } else {
        [left[0].fused(fraction, left[2]), right[0].fused(fraction - 1.0, right[2])]
    };
    if !IS_SLOPE_ALONG_X {
        return [lerp(ends[0], ends[1], faded), lerp(left[1], right[1], faded)];
    }
    let fading = wide::fade_slope(fraction) * frequency;
    let of_fade = (ends[1] - ends[0]) * fading;
    let level = if LEVELS_ONLY { of_fade } else { lerp(left[0], right[0], faded).fused(frequency, of_fade) };
    [level, (right[1] - left[1]) * fading]
}
