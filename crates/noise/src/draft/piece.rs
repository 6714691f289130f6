//! The pixels of a piece that are needed. Much of a piece can lie beyond the edge of a sheet or the rim of a planet, and
//! it is at a rim that the most octaves have to be sampled at every pixel.

use super::nodes::{COLUMNS, MAX_ROWS, ROWS_PER_BLOCK};
use crate::{
    PointBlock,
    geometry::{Region, Size},
    simd::{LANES, vectorized},
};

const VECTORS_PER_ROW: usize = COLUMNS / LANES;
const VECTORS_PER_BLOCK: usize = PointBlock::CAPACITY / LANES;

/// The size of a piece, and a list of its vectors that are needed. A vector is sixteen pixels of one row.
pub struct Piece {
    pub size: Size,
    /// The numbers of the needed vectors, counted row by row. Only the first `count` are in use.
    needed: [u8; MAX_ROWS * VECTORS_PER_ROW],
    count: usize,
}

impl Piece {
    pub fn new(region: Region, is_needed: &dyn Fn(Region) -> bool) -> Self {
        let mut piece = Self { size: region.size(), needed: [0; _], count: 0 };
        for top in (0..region.height).step_by(ROWS_PER_BLOCK) {
            let rows = region.rows(top, ROWS_PER_BLOCK);
            let columns: [bool; VECTORS_PER_ROW] = std::array::from_fn(|vector| {
                vector * LANES < rows.width && is_needed(rows.columns(vector * LANES, LANES))
            });
            for vector in top * VECTORS_PER_ROW..(top + rows.height) * VECTORS_PER_ROW {
                if columns[vector % VECTORS_PER_ROW] {
                    piece.needed[piece.count] = vector as u8;
                    piece.count += 1;
                }
            }
        }
        piece
    }

    /// Adds what `fill` gives at the needed `points` to their `sums`.
    pub fn add_exactly(&self, points: &[PointBlock], sums: &mut [f32], fill: impl Fn(&PointBlock, &mut [f32])) {
        let is_all_needed = self.count == self.size.height * VECTORS_PER_ROW;
        let mut gathered = PointBlock::default();
        let mut values = [0.0; PointBlock::CAPACITY];
        for (number, vectors) in self.needed[..self.count].chunks(VECTORS_PER_BLOCK).enumerate() {
            if !is_all_needed {
                for (slot, &vector) in vectors.iter().enumerate() {
                    let vector = usize::from(vector);
                    gathered.copy_vector(slot, &points[vector / VECTORS_PER_BLOCK], vector % VECTORS_PER_BLOCK);
                }
            }
            fill(if is_all_needed { &points[number] } else { &gathered }, &mut values[..vectors.len() * LANES]);
            vectorized!(_simd => for (&vector, values) in vectors.iter().zip(values.as_chunks::<LANES>().0) {
                let sums = &mut sums.as_chunks_mut::<LANES>().0[usize::from(vector)];
                for lane in 0..LANES {
                    sums[lane] += values[lane];
                }
            });
        }
    }
}
