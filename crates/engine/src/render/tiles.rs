//! Cuts a picture into tiles, hands them to the threads, and caches their values between pictures.
//!
//! The [`ValueCache`] is filled lazily. For each new plan, the renderer finds its [`CacheState`] and discards what is
//! stale. Painting a tile then computes whatever that tile lacks.

use std::{cell::RefCell, ops::Range, sync::Arc};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        geometry::{Axis, Region, Size, Viewport},
        platform::IS_PAGE,
        progress::Abort,
        simd::{LANES, store},
    },
    model::{
        noise::{CHUNK_WIDTH, Tolerance},
        source::{Patch, Source, TileValues},
        stack::LayerSet,
    },
    plan::ValuesPlan,
};

/// The stage that gives each pixel its value: a source, and where to read it.
pub struct ValuesStage {
    pub source: Arc<dyn Source>,
    pub plan: ValuesPlan,
    /// The size of the full picture, in samples.
    pub size: Size,
    /// The number of samples along each side of a pixel.
    pub samples: usize,
    /// The error that is allowed in a draft, or `None` for exact values.
    pub tolerance: Option<Tolerance>,
}

impl ValuesStage {
    /// Returns a stage with exact values, and one sample for each pixel.
    pub fn new(source: Arc<dyn Source>, plan: ValuesPlan, size: Size) -> Self {
        Self { source: source.after(plan.seconds), plan, size, samples: 1, tolerance: None }
    }

    /// Returns this stage with exact values, and `samples` samples along each side of a pixel.
    pub fn supersampled(&self, samples: usize) -> Self {
        Self {
            source: self.source.clone(),
            plan: self.plan,
            size: self.size.scaled(samples as f64),
            samples,
            tolerance: None,
        }
    }

    /// Returns the axes that map samples to the plane of `viewport`. A pixel's samples are spread evenly around it.
    pub fn axes(&self, viewport: Viewport) -> [Axis; 2] {
        let samples = self.samples as f64;
        let axes = viewport.plane_from_pixels(self.size.scaled(1.0 / samples), self.plan.on_edges);
        axes.map(|axis| Axis { middle: (axis.middle + 0.5) * samples - 0.5, steps: axis.steps * samples, ..axis })
    }
}

/// Full rows of a region, which one worker of a pool paints. Without helpers, the region is a single strip.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Strip {
    /// The strip's position among all the strips, from the top.
    pub index: usize,
    pub region: Region,
}

impl Strip {
    /// Returns the indices of this strip's pixels among those of `region`.
    pub fn range_in(self, region: Region) -> Range<usize> {
        let start = (self.region.top - region.top) as usize * region.width;
        start..start + self.region.size().area()
    }

    /// Returns this strip's cache, if there are any caches.
    pub fn cache_in(self, caches: &mut Option<Vec<ValueCache>>) -> Option<&mut ValueCache> {
        let caches = caches.as_mut()?;
        caches.resize_with(caches.len().max(self.index + 1), ValueCache::default);
        Some(&mut caches[self.index])
    }
}

/// The part of a picture that a thread paints at once, with the memory that it works in.
pub struct Tile<'a, T> {
    pub region: Region,
    /// The output, starting at the tile's top left pixel.
    pub out: &'a mut [T],
    /// The distance from one row of `out` to the next, in pixels.
    pub stride: usize,
    /// The memory for the tile's values. If it comes from the cache, it may hold some or all of them already.
    pub values: &'a mut TileValues,
    pub scratch: &'a mut Scratch,
}

/// Stores sixteen pixels of a tile, or as many as its row has left.
#[inline(always)]
pub fn store_pixels<T: Copy>(
    out: &mut [T],
    stride: usize,
    region: Region,
    [column, row]: [usize; 2],
    lanes: [T; LANES],
) {
    store(lanes, &mut out[row * stride..][column..region.width]);
}

/// Memory that a thread reuses from one tile to the next.
#[derive(Default)]
pub struct Scratch {
    /// The x, y and z of each pixel's point on a planet's unit sphere.
    pub points: [Patch; 3],
}

/// How much of a [`ValueCache`] a new plan can use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CacheState {
    /// No values belong to a known plan: the renderer caches none, has prepared none, or has forgotten them.
    Empty,
    /// The values belong to another plan, and none is of use.
    Stale,
    /// The values of these layers are valid. The other layers, and the blend of all, have to be computed again.
    Partial(LayerSet),
    /// Every value is valid. Only tiles that have not been painted yet need any computing.
    Complete,
}

/// The values of every tile of a region.
#[derive(Default)]
pub struct ValueCache {
    /// The bands from the top, each with its tiles from the left.
    bands: Vec<Vec<TileValues>>,
    /// The region that was last cut into these tiles.
    region: Region,
    /// The width and the height of a full tile.
    tile_size: [usize; 2],
}

impl ValueCache {
    /// Copies a part of a row of values, which starts at `[x, y]`, out of the patches that `patch_of` picks. The patches
    /// must have no border. Values that have not been computed count as 0.
    pub fn copy_row(&self, patch_of: &dyn Fn(&TileValues) -> Option<&Patch>, [x, y]: [isize; 2], mut out: &mut [f32]) {
        let [tile_width, tile_height] = self.tile_size;
        let row = ((y - self.region.top).max(0) as usize).min(self.region.height - 1);
        let mut column = (x - self.region.left).max(0) as usize;
        let band = row / tile_height;
        while !out.is_empty() && column < self.region.width {
            let index = column / tile_width;
            let tile = self.region.rows(band * tile_height, tile_height).columns(index * tile_width, tile_width);
            let first = column - index * tile_width;
            let (part, rest) = out.split_at_mut(out.len().min(tile.width - first));
            match patch_of(&self.bands[band][index]).filter(|patch| patch.holds(tile, 0)) {
                Some(patch) => part.copy_from_slice(&patch.row(row - band * tile_height)[first..][..part.len()]),
                None => part.fill(0.0),
            }
            column += part.len();
            out = rest;
        }
    }

    /// Discards the blended values of every tile, and the values of every layer that is not in `layers`. The memory
    /// stays allocated.
    pub fn forget_all_but(&mut self, layers: LayerSet) {
        for tile in self.bands.iter_mut().flatten() {
            tile.forget(|layer_id| layers.contains(layer_id));
        }
    }
}

/// A division of a region into tiles.
pub struct Tiling<'a> {
    pub region: Region,
    /// Whether each tile is computed with a border of one pixel, as slopes need. The tiles are then narrower, so that
    /// the border fits in the kernels' chunk too.
    pub has_border: bool,
    /// The cache for the tiles' values. Without one, every tile starts empty.
    pub cache: Option<&'a mut ValueCache>,
}

impl Tiling<'_> {
    /// Calls `work` for every tile, in parallel. `out` has one element for each pixel of the region.
    ///
    /// Each thread takes a band of rows and works through it a tile at a time, so that a tile's values are still in the
    /// CPU's cache when they are colored.
    pub fn for_each<T: Send>(self, out: &mut [T], abort: Abort, work: impl Fn(Tile<T>) + Sync) {
        thread_local! {
            // This memory outlives the call, so that a steady stream of frames allocates nothing.
            static SCRATCH: RefCell<(TileValues, Scratch)> = RefCell::default();
        }
        let region = self.region;
        // Threads finish together only if each has several bands. A page's worker is a single thread.
        let least_bands = if IS_PAGE { 1 } else { 8 * rayon::current_num_threads() };
        let tile_height = region.height.div_ceil(least_bands).next_multiple_of(16).min(128);
        let tile_width = if self.has_border { CHUNK_WIDTH - LANES } else { CHUNK_WIDTH };
        let cached_per_band = if self.cache.is_some() { region.width.div_ceil(tile_width) } else { 0 };

        // Without a cache, every band gets an empty list, and all of its tiles use the thread's own memory.
        let mut no_cache = ValueCache::default();
        let cache = self.cache.unwrap_or(&mut no_cache);
        cache.region = region;
        cache.tile_size = [tile_width, tile_height];
        let cached_bands = &mut cache.bands;
        cached_bands.resize_with(cached_bands.len().max(region.height.div_ceil(tile_height)), Vec::new);
        let bands = out.par_chunks_mut(tile_height * region.width).zip(cached_bands).with_max_len(1);
        bands.enumerate().for_each(|(band, (out, cached_tiles))| {
            cached_tiles.resize_with(cached_tiles.len().max(cached_per_band), TileValues::default);
            SCRATCH.with_borrow_mut(|(uncached, scratch)| {
                for (index, left) in (0..region.width).step_by(tile_width).enumerate().take_while(|_| !abort()) {
                    uncached.forget(|_| false);
                    work(Tile {
                        region: region.rows(band * tile_height, tile_height).columns(left, tile_width),
                        out: &mut out[left..],
                        stride: region.width,
                        values: cached_tiles.get_mut(index).unwrap_or(uncached),
                        scratch,
                    });
                }
            });
        });
    }
}
