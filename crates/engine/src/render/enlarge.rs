//! Enlarges the values of a draft that are computed on a coarser grid than its pixels.
//!
//! Noise is most of a frame's work, and most of it is smooth. So a late draft computes its noises small, and
//! interpolates them. Crisp shapes, curves, masks, palettes, bands, contours and relief are still applied at every
//! pixel, and keep their edges.

use super::tiles::{ValueCache, ValuesStage};
use crate::{
    base::{
        geometry::{Axis, CANVAS_WIDTH, Region, Size},
        simd::{
            Floats, LANES, Lanes, Simd, SimdBase, SimdFloat, Words, lane_numbers, pick, splat, vectorized, words_from,
        },
    },
    model::{
        noise::CHUNK_WIDTH,
        source::{Patch, TileValues},
        stack::{LayerId, LayerSet, SourcePlan},
    },
};

/// The number of coarse values beyond each edge of the picture, which the cubics of the outermost pixels read.
const MARGIN: usize = 3;
const VECTORS: usize = CHUNK_WIDTH / LANES;

/// The mapping from a picture's pixels to its coarse values.
pub struct Enlargement {
    /// The region of all the coarse values.
    region: Region,
    /// The position among the coarse values of each column and each row of pixels.
    axes: [Axis; 2],
    /// The layers that are interpolated, or `None` if the source is a lone noise.
    layers: Option<LayerSet>,
}

/// The four coarse values that each of sixteen pixels in a row is interpolated from.
#[derive(Clone, Copy)]
struct Taps<S: Simd> {
    /// The first value of the first pixel, counted from that of the tile's first pixel.
    leftmost: usize,
    /// The first value of each pixel, counted from `leftmost`.
    firsts: Words<S>,
    weights: [Floats<S>; 4],
}

/// Returns the Catmull-Rom weights of four values, at a fraction `t` of the distance from the second to the third.
#[inline(always)]
fn cubic_weights<S: Simd>(t: Floats<S>) -> [Floats<S>; 4] {
    let square = t * t;
    [
        t * t.mul_add(-0.5, 1.0).mul_add(t, -0.5),
        square.mul_add(t.mul_add(1.5, -2.5), 1.0),
        t * t.mul_add(-1.5, 2.0).mul_add(t, 0.5),
        square * t.mul_add(0.5, -0.5),
    ]
}

impl Enlargement {
    /// Maps a picture of `size` to the values of the `coarse` stage, which must be no larger.
    pub fn new(source: &SourcePlan, coarse: &ValuesStage, size: Size) -> Self {
        let axis = |values: usize, pixels: usize| {
            let Axis { middle, steps, .. } = Axis::new(0.0, 1.0, values, coarse.plan.on_edges);
            Axis::new(middle, steps, pixels, coarse.plan.on_edges)
        };
        let spacing = CANVAS_WIDTH / coarse.size.width as f64;
        Self {
            region: coarse.size.full_region().grown(MARGIN),
            axes: [axis(coarse.size.width, size.width), axis(coarse.size.height, size.height)],
            layers: source.lone_noise().is_none().then(|| source.smooth_layers(spacing)),
        }
    }

    /// Returns the rows of coarse values that some rows of `pixels` and their border are interpolated from.
    pub fn rows_for(&self, pixels: Region) -> Region {
        let row_at = |y: isize| self.axes[1].at(y as f64).floor() as isize - self.region.top;
        let first = (row_at(pixels.top - 1) - 1).max(0);
        let last = row_at(pixels.top + pixels.height as isize) + 2;
        self.region.rows(first as usize, (last + 1 - first) as usize)
    }

    /// Puts the interpolated values of a tile and its border into `values`, so that the source need not compute them.
    /// `cache` holds the coarse values.
    pub fn fill(&self, cache: &ValueCache, region: Region, border: usize, values: &mut TileValues) {
        let bordered = region.grown(border);
        let Some(layers) = self.layers else {
            return self.interpolate(
                cache,
                &|tile| Some(&tile.heights),
                bordered,
                values.heights.reset(region, border),
            );
        };
        for layer_id in layers.iter() {
            let out = values.layer_mut(layer_id).own.reset(region, border);
            self.interpolate(cache, &|tile| own_values(tile, layer_id), bordered, out);
        }
    }

    /// Fills `out`, the rows of a patch, from one patch of each coarse tile. It goes along the coarse rows first,
    /// because they are fewer, and then down the columns.
    fn interpolate(
        &self,
        cache: &ValueCache,
        patch_of: &dyn Fn(&TileValues) -> Option<&Patch>,
        region: Region,
        out: &mut [f32],
    ) {
        let [across, down] = self.axes;
        let start = across.at(region.left as f64);
        let step = across.step() as f32;
        let vectors = region.width.div_ceil(LANES);
        let mut coarse_row = [0.0; CHUNK_WIDTH + 2 * LANES];
        let coarse_width = (region.width as f32 * step) as usize + 5;
        // These are the last four coarse rows, interpolated at every column. Row `n` is at the index `n % 4`.
        let mut lines = [[Lanes::default(); VECTORS]; 4];
        let mut next_line = isize::MIN;
        vectorized!(simd => {
            let mut columns = [Taps { leftmost: 0, firsts: Words::splat(simd, 0), weights: [splat(simd, 0.0); 4] }; VECTORS];
            for (vector, taps) in columns[..vectors].iter_mut().enumerate() {
                let positions = (lane_numbers(simd) + (vector * LANES) as f32).mul_add(step, (start - start.floor()) as f32);
                let firsts = words_from(positions);
                let weights = cubic_weights(positions - positions.floor());
                *taps = Taps { leftmost: firsts[0] as usize, firsts: firsts - firsts[0], weights };
            }
            for (row, out) in out.chunks_mut(Patch::STRIDE).enumerate() {
                let position = down.at((region.top + row as isize) as f64);
                let first_line = position.floor() as isize - 1;
                for line in next_line.max(first_line)..first_line + 4 {
                    cache.copy_row(patch_of, [start.floor() as isize - 1, line], &mut coarse_row[..coarse_width]);
                    for (taps, interpolated) in columns[..vectors].iter().zip(&mut lines[line as usize % 4]) {
                        let mut sum = splat(simd, 0.0);
                        for tap in 0..4 {
                            let values = Floats::from_slice(simd, &coarse_row[taps.leftmost + tap..][..LANES]);
                            sum = pick(values, taps.firsts).mul_add(taps.weights[tap], sum);
                        }
                        interpolated.store(sum);
                    }
                }
                next_line = first_line + 4;
                let weights = cubic_weights(splat(simd, (position - position.floor()) as f32));
                for vector in 0..vectors {
                    let mut sum = splat(simd, 0.0);
                    for tap in 0..4 {
                        sum = lines[(first_line + tap as isize) as usize % 4][vector].load(simd).mul_add(weights[tap], sum);
                    }
                    sum.store_slice(&mut out[vector * LANES..][..LANES]);
                }
            }
        });
    }
}

fn own_values(tile: &TileValues, layer_id: LayerId) -> Option<&Patch> {
    Some(&tile.layers.get(layer_id.slot())?.own)
}
