//! Adds a print's bleed to its rows as they come. It mirrors the edges, so what is left after trimming is just the picture.

use std::collections::VecDeque;

use crate::{error::Result, geometry::Size};

type Pixel = [u8; 4];

pub struct Bleed {
    size: Size,
    /// In pixels, and no more than either side.
    breadth: usize,
    rows_seen: usize,
    /// Up to `breadth` of them, with the bleed at their ends.
    last_rows: VecDeque<Vec<Pixel>>,
}

impl Bleed {
    pub fn new(size: Size, breadth: usize) -> Self {
        Self { size, breadth, rows_seen: 0, last_rows: VecDeque::new() }
    }

    /// Takes whole rows of the picture, and hands on whole rows of the print.
    pub fn pass(&mut self, pixels: &[Pixel], mut sink: impl FnMut(&[Pixel]) -> Result<()>) -> Result<()> {
        if self.breadth == 0 {
            return sink(pixels);
        }
        for row in pixels.chunks(self.size.width) {
            let left = row[..self.breadth].iter().rev();
            let right = row.iter().rev().take(self.breadth);
            self.last_rows.push_back(left.chain(row).chain(right).copied().collect());
            self.rows_seen += 1;
            if self.rows_seen == self.breadth {
                self.last_rows.iter().rev().chain(&self.last_rows).try_for_each(|row| sink(row))?;
            } else if self.rows_seen > self.breadth {
                self.last_rows.pop_front();
                sink(&self.last_rows[self.breadth - 1])?;
            }
            if self.rows_seen == self.size.height {
                self.last_rows.iter().rev().try_for_each(|row| sink(row))?;
            }
        }
        Ok(())
    }
}
