//! Adds a print's bleed to a stream of rows. The bleed mirrors the edges, so trimming it leaves exactly the picture.

use std::collections::VecDeque;

use crate::base::{error::Result, geometry::Size};

type Pixel = [u8; 4];

/// The state that is needed to add a bleed to one picture.
pub struct Bleed {
    /// The size of the picture without its bleed.
    size: Size,
    /// The width of the bleed in pixels, which is no more than either side of the picture.
    margin: usize,
    rows_seen: usize,
    /// The latest rows, up to `margin` of them, with the bleed added at both ends.
    last_rows: VecDeque<Vec<Pixel>>,
}

impl Bleed {
    pub fn new(size: Size, margin: usize) -> Self {
        Self { size, margin, rows_seen: 0, last_rows: VecDeque::new() }
    }

    /// Takes full rows of the picture, and passes full rows of the print to `sink`.
    pub fn add_to_rows(&mut self, pixels: &[Pixel], mut sink: impl FnMut(&[Pixel]) -> Result<()>) -> Result<()> {
        if self.margin == 0 {
            return sink(pixels);
        }
        for row in pixels.chunks(self.size.width) {
            let left = row[..self.margin].iter().rev();
            let right = row.iter().rev().take(self.margin);
            self.last_rows.push_back(left.chain(row).chain(right).copied().collect());
            self.rows_seen += 1;
            if self.rows_seen == self.margin {
                // The top bleed can be written only now. The rows that were held back follow it.
                self.last_rows.iter().rev().chain(&self.last_rows).try_for_each(|row| sink(row))?;
            } else if self.rows_seen > self.margin {
                self.last_rows.pop_front();
                sink(&self.last_rows[self.margin - 1])?;
            }
            if self.rows_seen == self.size.height {
                self.last_rows.iter().rev().try_for_each(|row| sink(row))?;
            }
        }
        Ok(())
    }
}
