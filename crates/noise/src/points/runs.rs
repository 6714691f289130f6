//! Runs of consecutive samples that lie in the same cell. Neighboring pixels mostly share their cells, so it pays to
//! hash a cell once for each run, and not once for each sample.

use super::BLOCK_VECTORS;
use crate::{
    simd::{Bytes, LANES, Simd, SimdBase, SimdMask, Words, add_bytes, outlined, pick, running_count, spread_bytes},
    wide::Positions,
};

/// The runs in one block of points.
pub struct Runs {
    /// One word for each run. It starts as the cell's [`packed`] indices, and the caller replaces it by their hash.
    cells: [u32; (BLOCK_VECTORS + 1) * LANES],
    count: usize,
    /// One mask for each vector, with a bit for each lane at which a run starts.
    starts: [u64; BLOCK_VECTORS],
}

/// Packs a cell's table indices into one word. From the lowest byte, they are x, y, z and the next z.
#[inline(always)]
fn packed<S: Simd>([x, y, z]: &[Positions<S>; 3]) -> Words<S> {
    (x.cells & 255) | (y.cells & 255) << 8 | z.cells << 16
}

impl Runs {
    /// Guesses from one vector whether neighboring samples mostly share a cell.
    #[inline(always)]
    pub fn are_long<S: Simd>(position: &[Positions<S>; 3]) -> bool {
        let cells = packed(position);
        cells.simd_eq(cells.shift_elements_right::<1>(0)).to_bitmask().count_ones() > 3
    }

    #[inline(always)]
    pub fn of<S: Simd>(positions: &[[Positions<S>; 3]]) -> Self {
        outlined!(positions[0][0].cells.simd, {
            let mut runs = Self { cells: [0; _], count: 0, starts: [0; _] };
            let mut last = !packed(&positions[0])[0];
            for (position, starts) in positions.iter().zip(&mut runs.starts) {
                let cells = packed(position);
                let is_start = cells.simd_ne(cells.shift_elements_right::<1>(last));
                *starts = is_start.to_bitmask();
                if *starts != 0 {
                    cells.compress(is_start).store_slice(&mut runs.cells[runs.count..][..LANES]);
                    runs.count += starts.count_ones() as usize;
                    last = cells[LANES - 1];
                }
            }
            runs
        })
    }

    /// Turns packed indices back into the `cells` of [`Positions`]. The lattice must not tile along x or y.
    #[inline(always)]
    pub fn unpacked<S: Simd>(cells: Words<S>) -> [Words<S>; 3] {
        let to_next = u32::from_le_bytes([0, 1, 0, 0]);
        [add_bytes(spread_bytes(cells, [0; 4]), to_next), add_bytes(spread_bytes(cells, [1; 4]), to_next), cells >> 16]
    }

    /// Returns the runs' words, sixteen at a time.
    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [[u32; LANES]] {
        &mut self.cells.as_chunks_mut().0[..self.count.div_ceil(LANES)]
    }

    /// Gives each sample the word of its run.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, out: &mut [Words<S>]) {
        let mut runs_started = 0;
        for (out, &starts) in out.iter_mut().zip(&self.starts) {
            let first = runs_started + (starts & 1) as usize - 1;
            *out = if starts <= 1 {
                Words::splat(out.simd, self.cells[first])
            } else {
                let words = Words::from_slice(out.simd, &self.cells[first..][..LANES]);
                pick(words.bitcast(), running_count(out.simd, starts & !1)).bitcast()
            };
            runs_started += starts.count_ones() as usize;
        }
    }
}
