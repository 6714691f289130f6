//! Buffers of values over a tile and its border.

use crate::{
    base::{
        geometry::Region,
        simd::{Floats, LANES, Simd, SimdBase},
    },
    model::{noise::CHUNK_WIDTH, stack::LayerId},
};

/// Everything that a source computes for a tile.
#[derive(Default)]
pub struct TileValues {
    pub heights: Patch,
    /// The values of each layer, indexed by [`LayerId::slot`].
    pub layers: Vec<LayerValues>,
    /// The paint of each layer, indexed by [`LayerId::slot`].
    pub paints: Vec<PaintValues>,
}

/// A layer's own values, before its curve and its mask. Only an image has `alpha` and `colors`.
#[derive(Default)]
pub struct LayerValues {
    pub own: Patch,
    pub alpha: Patch,
    pub colors: [Patch; 3],
}

/// The values with which a layer paints a tile.
#[derive(Default)]
pub struct PaintValues {
    /// The position in the palette, from -1 to 1.
    pub shade: Patch,
    pub opacity: Patch,
}

impl TileValues {
    /// Returns a layer's values, and makes room for them if need be.
    pub fn layer_mut(&mut self, layer_id: LayerId) -> &mut LayerValues {
        self.layers.resize_with(self.layers.len().max(layer_id.slot() + 1), LayerValues::default);
        &mut self.layers[layer_id.slot()]
    }

    /// Marks the values as out of date, except the own values of the layers that `keeps` accepts. No memory is freed.
    pub fn forget(&mut self, keeps: impl Fn(LayerId) -> bool) {
        self.heights.region = None;
        for (layer_id, layer) in LayerId::slots().zip(&mut self.layers) {
            if !keeps(layer_id) {
                layer.own.region = None;
            }
        }
    }
}

/// One value for each pixel of a tile and of a border around it.
#[derive(Default)]
pub struct Patch {
    values: Vec<f32>,
    border: usize,
    /// The tile that the values belong to, or `None` if they are out of date.
    region: Option<Region>,
}

impl Patch {
    /// The distance from one row to the next, in values.
    pub const STRIDE: usize = CHUNK_WIDTH + LANES;

    /// Makes room for `region` and a border, and returns the rows to fill, border included.
    pub fn reset(&mut self, region: Region, border: usize) -> &mut [f32] {
        self.border = border;
        self.region = Some(region);
        let count = Self::STRIDE * (region.height + 2 * border);
        self.values.resize(count.max(self.values.len()), 0.0);
        &mut self.values[..count]
    }

    /// Resets the patch like [`Self::reset`], or returns `None` if it already holds this region with this border.
    pub fn reset_unless_held(&mut self, region: Region, border: usize) -> Option<&mut [f32]> {
        if self.holds(region, border) { None } else { Some(self.reset(region, border)) }
    }

    pub fn holds(&self, region: Region, border: usize) -> bool {
        self.region == Some(region) && self.border == border
    }

    #[inline(always)]
    fn index(&self, [column, row]: [usize; 2]) -> usize {
        (row + self.border) * Self::STRIDE + column + self.border
    }

    /// Returns all the rows, border included.
    pub fn rows(&self) -> &[f32] {
        &self.values
    }

    /// Returns the values of a row, from its first pixel on.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[self.index([0, row])..]
    }

    pub fn get(&self, pixel: [usize; 2]) -> f32 {
        self.values[self.index(pixel)]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> Floats<S> {
        Floats::from_slice(simd, &self.values[index..index + LANES])
    }

    /// Returns the values of sixteen pixels in a row, starting at `pixel`.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, pixel: [usize; 2]) -> Floats<S> {
        self.load(simd, self.index(pixel))
    }

    /// Returns the change across a pixel, rightward and downward, by central differences. The patch needs a border.
    #[inline(always)]
    pub fn changes<S: Simd>(&self, simd: S, pixel: [usize; 2]) -> [Floats<S>; 2] {
        let index = self.index(pixel);
        [
            (self.load(simd, index + 1) - self.load(simd, index - 1)) * 0.5,
            (self.load(simd, index + Self::STRIDE) - self.load(simd, index - Self::STRIDE)) * 0.5,
        ]
    }
}
