//! Where the columns of a chunk lie in one octave's lattice.

use super::{CHUNK_VECTORS, CHUNK_WIDTH};
use crate::{
    Scale, full_index,
    simd::{LANES, Lanes, Simd, SimdBase, SimdMask, Window},
    wide,
};

/// One vector of sixteen columns.
#[derive(Clone, Copy, Default)]
pub struct ColumnVector {
    /// The cell that each column lies in, as a position in [`Columns::cells`].
    pub cells: Window,
    pub fraction: Lanes,
    pub faded: Lanes,
}

/// The columns of a chunk, and the cells that they lie in.
pub struct Columns {
    vectors: [ColumnVector; CHUNK_VECTORS],
    vector_count: usize,
    /// The indices of the cells from left to right, as in [`wide::Positions::cells`].
    pub cells: [u32; CHUNK_WIDTH + LANES],
    pub cell_count: usize,
}

impl Default for Columns {
    fn default() -> Self {
        Self { vectors: [ColumnVector::default(); _], vector_count: 0, cells: [0; _], cell_count: 0 }
    }
}

impl Columns {
    #[inline(always)]
    pub fn vectors(&self) -> &[ColumnVector] {
        &self.vectors[..self.vector_count]
    }

    /// Finds the cell and the fraction of each column.
    #[inline(always)]
    pub fn locate<S: Simd>(&mut self, simd: S, xs: &[[f64; LANES]], scale: &Scale, has_full_indices: bool) {
        let max_coordinate = xs[0][0].abs().max(xs[xs.len() - 1][LANES - 1].abs());
        self.vector_count = xs.len();
        self.cell_count = 0;
        for (xs, vector) in xs.iter().zip(&mut self.vectors) {
            let x = if has_full_indices {
                full_index::locate_untwisted(simd, xs, scale, full_index::is_near(scale, max_coordinate))
            } else if wide::is_near(scale, max_coordinate) {
                wide::locate_near(simd, xs, scale)
            } else {
                wide::locate(simd, xs, scale)
            };
            // A column opens a cell if its neighbor to the left lies in a different one.
            let last = if self.cell_count == 0 { !x.cells[0] } else { self.cells[self.cell_count - 1] };
            let opens = x.cells.simd_ne(x.cells.shift_elements_right::<1>(last));
            let steps = opens.to_bitmask();
            vector.cells = Window::new(simd, self.cell_count + (steps & 1) as usize - 1, steps);
            vector.fraction.store(x.fraction);
            vector.faded.store(wide::fade(x.fraction));
            x.cells.compress(opens).store_slice(&mut self.cells[self.cell_count..][..LANES]);
            self.cell_count += steps.count_ones() as usize;
        }
    }
}
