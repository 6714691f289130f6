//! Cuts a picture into tiles, and hands them to the threads.

use std::{cell::RefCell, sync::Arc};

use rayon::prelude::*;

use super::patch::Patch;
use crate::{
    geometry::{Region, Size},
    noise::{CHUNK_WIDTH, PointBlock},
    plan::ValuesPlan,
    progress::Abort,
    simd::{LANES, store},
    source::Source,
};

/// All that gives each pixel its value.
pub struct ValuesStage {
    pub source: Arc<dyn Source>,
    pub plan: ValuesPlan,
    pub size: Size,
}

/// Part of a picture, and where its pixels go.
pub struct Tile<'a, T> {
    pub region: Region,
    pub out: &'a mut [T],
    pub stride: usize,
    /// It may hold this tile's values already.
    pub values: &'a mut Patch,
    pub scratch: &'a mut Scratch,
}

/// Stores sixteen pixels of a tile, or as many as its row has left.
#[inline(always)]
pub fn put<T: Copy>(out: &mut [T], stride: usize, region: Region, [column, row]: [usize; 2], lanes: [T; LANES]) {
    store(lanes, &mut out[row * stride..][column..region.width]);
}

#[derive(Default)]
pub struct Scratch {
    /// A planet's points on the unit sphere.
    pub points: [Patch; 3],
    pub block: Box<PointBlock>,
}

/// The values of every tile, band by band.
#[derive(Default)]
pub struct KeptValues(Vec<Vec<Patch>>);

impl KeptValues {
    /// Keeps their memory.
    pub fn forget(&mut self) {
        self.0.iter_mut().flatten().for_each(Patch::forget);
    }
}

pub struct Tiling<'a> {
    pub region: Region,
    /// Slopes need a border of one pixel, which has to fit in the kernels' chunk too.
    pub has_border: bool,
    pub kept: Option<&'a mut KeptValues>,
}

impl Tiling<'_> {
    /// Each thread takes a band of rows a tile at a time, so that a tile's values are still in cache
    /// when they are colored.
    pub fn for_each<T: Send>(self, out: &mut [T], abort: Abort, work: impl Fn(Tile<T>) + Sync) {
        thread_local! {
            // Kept, so that a steady frame allocates nothing.
            static SCRATCH: RefCell<(Patch, Scratch)> = RefCell::default();
        }
        let region = self.region;
        let rows = region.height.div_ceil(8 * rayon::current_num_threads()).next_multiple_of(16).min(128);
        let columns = if self.has_border { CHUNK_WIDTH - LANES } else { CHUNK_WIDTH };
        let kept_per_band = if self.kept.is_some() { region.width.div_ceil(columns) } else { 0 };

        let mut none_kept = KeptValues::default();
        let KeptValues(kept) = self.kept.unwrap_or(&mut none_kept);
        kept.resize_with(kept.len().max(region.height.div_ceil(rows)), Vec::new);
        let bands = out.par_chunks_mut(rows * region.width).zip(kept).with_max_len(1);
        bands.enumerate().for_each(|(band, (out, kept))| {
            kept.resize_with(kept.len().max(kept_per_band), Patch::default);
            SCRATCH.with_borrow_mut(|(unkept, scratch)| {
                for (number, left) in (0..region.width).step_by(columns).enumerate().take_while(|_| !abort()) {
                    unkept.forget();
                    work(Tile {
                        region: region.rows(band * rows, rows).columns(left, columns),
                        out: &mut out[left..],
                        stride: region.width,
                        values: kept.get_mut(number).unwrap_or(unkept),
                        scratch,
                    });
                }
            });
        });
    }
}
