//! The points under a tile's pixels.

use super::Patch;
use crate::{
    base::{
        geometry::{Axis, PlaneGrid, Region},
        simd::vectorized,
    },
    model::noise::{Fractal, Noise, PointBlock, Sheet, Tolerance},
};

/// A tile's pixels, with the point in noise space at which each one is sampled.
#[derive(Clone, Copy)]
pub struct Sites<'a> {
    /// The tile's pixels. Together with the border, they are at most one block wide.
    pub region: Region,
    pub border: usize,
    pub points: Points<'a>,
    /// The settings for a draft, or `None` for exact values.
    pub draft: Option<Draft<'a>>,
}

/// The settings for approximate values, which are faster to compute.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub tolerance: Tolerance,
    /// Returns whether any pixel of a region is shown.
    pub is_needed: &'a dyn Fn(Region) -> bool,
}

/// The mapping from pixels to points in noise space.
#[derive(Clone, Copy)]
pub enum Points<'a> {
    /// The points form a regular grid at one z.
    Grid { axes: [Axis; 2], z: f64 },
    /// A function puts the points of a row into a block. Rows count from the top of the border.
    Rows(&'a dyn Fn(usize, &mut PointBlock)),
}

impl Sites<'_> {
    /// Returns the tile's region together with its border.
    pub fn full_region(&self) -> Region {
        self.region.grown(self.border)
    }

    /// Puts the points of a row into a block. Rows count from the top of the border.
    pub fn load_row(&self, row: usize, block: &mut PointBlock) {
        match self.points {
            Points::Rows(load) => load(row, block),
            Points::Grid { axes: [across, down], z } => {
                let Region { left, top, width, .. } = self.full_region();
                vectorized!(_simd => for (column, x) in block.axis_mut(0)[..width].iter_mut().enumerate() {
                    *x = across.at((left as i32 + column as i32).into());
                });
                block.axis_mut(1).fill(down.at((top + row as isize) as f64));
                block.axis_mut(2).fill(z);
            }
        }
    }

    /// Calls `work` with the points of each row, and with the range of that row in a patch.
    pub fn for_each_row(&self, mut work: impl FnMut(&mut PointBlock, std::ops::Range<usize>)) {
        let full = self.full_region();
        let mut block = PointBlock::default();
        for row in 0..full.height {
            self.load_row(row, &mut block);
            work(&mut block, row * Patch::STRIDE..row * Patch::STRIDE + full.width);
        }
    }

    /// Fills the rows of a patch with a noise's values. Uses a draft if one is allowed and would be faster.
    pub fn fill(&self, noise: &Noise, out: &mut [f32]) {
        let full = self.full_region();
        let grid =
            if let Points::Grid { axes, z } = self.points { Some(PlaneGrid { axes, z, region: full }) } else { None };
        let is_draft_faster =
            grid.is_none() && noise.settings().fractal != Fractal::Worn || noise.settings().gains_by_drafts();
        if is_draft_faster && let Some(Draft { tolerance, is_needed }) = self.draft {
            let is_needed =
                |part: Region| is_needed(Region { left: full.left + part.left, top: full.top + part.top, ..part });
            let sheet = Sheet {
                size: full.size(),
                load_row: &|row, block| self.load_row(row, block),
                grid,
                is_needed: &is_needed,
            };
            return noise.fill_draft(&sheet, tolerance, out, Patch::STRIDE);
        }
        match grid {
            Some(grid) => noise.fill_plane(&grid, out, Patch::STRIDE),
            None => self.for_each_row(|block, row| noise.fill_block(block, &mut out[row])),
        }
    }
}
