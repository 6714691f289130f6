//! Cuts a picture into tiles, and hands them to the threads.

use std::{cell::RefCell, sync::Arc};

use rayon::prelude::*;

use crate::{
    geometry::{Axis, Region, Size, Viewport},
    noise::{CHUNK_WIDTH, Tolerance},
    plan::ValuesPlan,
    progress::Abort,
    simd::{LANES, store},
    source::{Patch, Source, TileValues},
    stack::LayerSet,
};

/// All that gives each pixel its value.
pub struct ValuesStage {
    pub source: Arc<dyn Source>,
    pub plan: ValuesPlan,
    /// In samples, of which a pixel has `samples` along each side.
    pub size: Size,
    pub samples: usize,
    /// `None` for exact values.
    pub tolerance: Option<Tolerance>,
}

impl ValuesStage {
    pub fn new(source: Arc<dyn Source>, plan: ValuesPlan, size: Size) -> Self {
        Self { source: source.after(plan.seconds), plan, size, samples: 1, tolerance: None }
    }

    pub fn supersampled(&self, samples: usize) -> Self {
        Self {
            source: self.source.clone(),
            plan: self.plan,
            size: self.size.scaled(samples as f64),
            samples,
            tolerance: None,
        }
    }

    /// From samples to the plane that a viewport lies in. A pixel's samples are spread evenly around it.
    pub fn axes(&self, viewport: Viewport) -> [Axis; 2] {
        let samples = self.samples as f64;
        let axes = viewport.plane_from_pixels(self.size.scaled(1.0 / samples), self.plan.on_edges);
        axes.map(|axis| Axis { middle: (axis.middle + 0.5) * samples - 0.5, steps: axis.steps * samples, ..axis })
    }
}

/// Part of a picture, and where its pixels go.
pub struct Tile<'a, T> {
    pub region: Region,
    pub out: &'a mut [T],
    pub stride: usize,
    /// It may hold this tile's values already.
    pub values: &'a mut TileValues,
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
}

/// The values of every tile, band by band.
#[derive(Default)]
pub struct KeptValues(Vec<Vec<TileValues>>);

impl KeptValues {
    pub fn forget_all_but(&mut self, layers: LayerSet) {
        self.0.iter_mut().flatten().for_each(|tile| tile.forget(|place| layers.contains(place)));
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
            static SCRATCH: RefCell<(TileValues, Scratch)> = RefCell::default();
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
            kept.resize_with(kept.len().max(kept_per_band), TileValues::default);
            SCRATCH.with_borrow_mut(|(unkept, scratch)| {
                for (number, left) in (0..region.width).step_by(columns).enumerate().take_while(|_| !abort()) {
                    unkept.forget(|_| false);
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
