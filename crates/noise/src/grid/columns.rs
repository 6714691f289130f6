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
    pub cells: [u32; CHUNK_WIDTH + 2 * LANES],
    pub cell_count: usize,
    /// Whether no cell is skipped. A cell's right corner is then the next one's left, and the list ends with one cell
    /// more than the columns lie in.
    pub are_adjacent: bool,
}

impl Default for Columns {
    fn default() -> Self {
        Self {
            vectors: [ColumnVector::default(); _],
            vector_count: 0,
            cells: [0; _],
            cell_count: 0,
            are_adjacent: false,
        }
    }
}

impl Columns {
    #[inline(always)]
    pub fn vectors(&self) -> &[ColumnVector] {
        &self.vectors[..self.vector_count]
    }

    /// Returns whether every column lies in a cell of its own.
    pub fn has_a_cell_for_each(&self) -> bool {
        self.cell_count - usize::from(self.are_adjacent) == self.vector_count * LANES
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

        let period = scale.period as u64 as u32;
        let next = |cell: u32| match cell.wrapping_add(1) {
            _ if !has_full_indices => cell >> 8 & 255,
            next if next == period => 0,
            next => next,
        };
        let own = if has_full_indices { u32::MAX } else { 255 };
        let cells = &self.cells[..self.cell_count];
        self.are_adjacent = cells.iter().zip(&cells[1..]).fold(true, |all, (&a, &b)| all & (next(a) == b & own));
        if self.are_adjacent {
            self.cells[self.cell_count] = next(self.cells[self.cell_count - 1]);
            self.cell_count += 1;
        }
    }
}
