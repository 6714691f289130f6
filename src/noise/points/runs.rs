//! Neighboring pixels mostly share their cells, so a cell is hashed once for each run of samples in it.

use crate::{
    noise::wide::Places,
    simd::{Bytes, LANES, Simd, SimdBase, SimdMask, Words, add_bytes, pick, running_count, spread_bytes},
};

/// Of a block.
const VECTORS: usize = 16;

pub struct Runs {
    /// A word for each run. At first that is its table indices: x, y, z and the next z.
    cells: [u32; (VECTORS + 1) * LANES],
    count: usize,
    /// For each vector, a bit for each lane at which a run starts.
    starts: [u64; VECTORS],
}

#[inline(always)]
fn packed<S: Simd>([x, y, z]: &[Places<S>; 3]) -> Words<S> {
    (x.cells & 255) | (y.cells & 255) << 8 | z.cells << 16
}

impl Runs {
    /// Going by one vector.
    #[inline(always)]
    pub fn are_long<S: Simd>(place: &[Places<S>; 3]) -> bool {
        let cells = packed(place);
        cells.simd_eq(cells.shift_elements_right::<1>(0)).to_bitmask().count_ones() > 3
    }

    #[inline(always)]
    pub fn of<S: Simd>(places: &[[Places<S>; 3]]) -> Self {
        let mut runs = Self { cells: [0; _], count: 0, starts: [0; _] };
        let mut last = !packed(&places[0])[0];
        for (place, starts) in places.iter().zip(&mut runs.starts) {
            let cells = packed(place);
            let is_start = cells.simd_ne(cells.shift_elements_right::<1>(last));
            *starts = is_start.to_bitmask();
            if *starts != 0 {
                cells.compress(is_start).store_slice(&mut runs.cells[runs.count..][..LANES]);
                runs.count += starts.count_ones() as usize;
                last = cells[LANES - 1];
            }
        }
        runs
    }

    /// As [`Places`] has them, for a lattice that does not tile.
    #[inline(always)]
    pub fn unpacked<S: Simd>(cells: Words<S>) -> [Words<S>; 3] {
        let to_next = u32::from_le_bytes([0, 1, 0, 0]);
        [add_bytes(spread_bytes(cells, [0; 4]), to_next), add_bytes(spread_bytes(cells, [1; 4]), to_next), cells >> 16]
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [[u32; LANES]] {
        &mut self.cells.as_chunks_mut().0[..self.count.div_ceil(LANES)]
    }

    /// Gives each sample the word of its run.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, out: &mut [Words<S>]) {
        let mut begun = 0;
        for (out, &starts) in out.iter_mut().zip(&self.starts) {
            let first = begun + (starts & 1) as usize - 1;
            *out = if starts <= 1 {
                Words::splat(out.simd, self.cells[first])
            } else {
                let words = Words::from_slice(out.simd, &self.cells[first..][..LANES]);
                pick(words.bitcast(), running_count(out.simd, starts & !1)).bitcast()
            };
            begun += starts.count_ones() as usize;
        }
    }
}
