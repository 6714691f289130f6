//! The points under a tile's pixels.

use super::Patch;
use crate::{
    geometry::{Axis, Grid, Region},
    noise::{Fractal, Noise, PointBlock, Sheet, Tolerance},
    simd::vectorized,
};

#[derive(Clone, Copy)]
pub struct Sites<'a> {
    /// With its border, it is at most a block wide.
    pub region: Region,
    pub border: usize,
    pub points: Points<'a>,
    /// `None` for exact values.
    pub draft: Option<Draft<'a>>,
}

#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub tolerance: Tolerance,
    /// Whether any of these pixels is shown.
    pub is_needed: &'a dyn Fn(Region) -> bool,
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
        let whole = self.whole();
        let grid =
            if let Points::Grid { axes, z } = self.points { Some(Grid { axes, z, region: whole }) } else { None };
        let gains = grid.is_none() && noise.settings().fractal != Fractal::Worn || noise.settings().gains_by_drafts();
        if let Some(Draft { tolerance, is_needed }) = self.draft.filter(|_| gains) {
            let is_needed =
                |part: Region| is_needed(Region { left: whole.left + part.left, top: whole.top + part.top, ..part });
            let sheet = Sheet {
                size: whole.size(),
                load_row: &|row, block| self.load_row(row, block),
                grid,
                is_needed: &is_needed,
            };
            return noise.fill_draft(&sheet, tolerance, out, Patch::STRIDE);
        }
        match grid {
            Some(grid) => noise.fill_grid(&grid, out, Patch::STRIDE),
            None => self.for_each_row(|block, row| noise.fill_block(block, &mut out[row])),
        }
    }
}
