//! The points under a tile's pixels.

use super::Patch;
use crate::{
    geometry::{Axis, Grid, Region},
    noise::{Noise, PointBlock},
    simd::vectorized,
};

#[derive(Clone, Copy)]
pub struct Sites<'a> {
    /// With its border, it is at most a block wide.
    pub region: Region,
    pub border: usize,
    pub points: Points<'a>,
}

#[derive(Clone, Copy)]
pub enum Points<'a> {
    Grid {
        axes: [Axis; 2],
        z: f64,
    },
    /// Puts the points of a row into a block. Rows count from the top of the border.
    Rows(&'a dyn Fn(usize, &mut PointBlock)),
}

impl Sites<'_> {
    /// With the border.
    pub fn whole(&self) -> Region {
        self.region.grown(self.border)
    }

    pub fn load_row(&self, row: usize, block: &mut PointBlock) {
        match self.points {
            Points::Rows(load) => load(row, block),
            Points::Grid { axes: [across, down], z } => {
                let Region { left, top, width, .. } = self.whole();
                vectorized!(_simd => for (column, x) in block.axis_mut(0)[..width].iter_mut().enumerate() {
                    *x = across.at((left as i32 + column as i32).into());
                });
                block.axis_mut(1).fill(down.at((top + row as isize) as f64));
                block.axis_mut(2).fill(z);
            }
        }
    }

    /// Hands over the points of each row, and where that row lies in a patch.
    pub fn for_each_row(&self, mut work: impl FnMut(&mut PointBlock, std::ops::Range<usize>)) {
        let whole = self.whole();
        let mut block = PointBlock::default();
        for row in 0..whole.height {
            self.load_row(row, &mut block);
            work(&mut block, row * Patch::STRIDE..row * Patch::STRIDE + whole.width);
        }
    }

    /// Fills the rows of a patch.
    pub fn fill(&self, noise: &Noise, out: &mut [f32]) {
        match self.points {
            Points::Grid { axes, z } => noise.fill_grid(&Grid { axes, z, region: self.whole() }, out, Patch::STRIDE),
            Points::Rows(_) => self.for_each_row(|block, row| noise.fill_block(block, &mut out[row])),
        }
    }
}
