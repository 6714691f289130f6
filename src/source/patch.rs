//! Quantities over a tile and its border.

use crate::{
    geometry::Region,
    noise::CHUNK_WIDTH,
    simd::{Floats, LANES, Simd, SimdBase},
};

/// All that a source gives for a tile.
#[derive(Default)]
pub struct TileValues {
    pub heights: Patch,
    /// Both by place in the stack.
    pub layers: Vec<LayerValues>,
    pub paints: Vec<PaintValues>,
}

/// A layer's own values, before its curve and its mask. Only an image has the others.
#[derive(Default)]
pub struct LayerValues {
    pub own: Patch,
    pub alpha: Patch,
    pub colors: [Patch; 3],
}

#[derive(Default)]
pub struct PaintValues {
    /// From -1 to 1 across the palette.
    pub shade: Patch,
    pub opacity: Patch,
}

impl TileValues {
    /// All but the own values of the layers that it `keeps`. Their memory stays.
    pub fn forget(&mut self, keeps: impl Fn(usize) -> bool) {
        self.heights.region = None;
        for (_, layer) in self.layers.iter_mut().enumerate().filter(|(place, _)| !keeps(*place)) {
            layer.own.region = None;
        }
    }
}

#[derive(Default)]
pub struct Patch {
    values: Vec<f32>,
    border: usize,
    /// The tile that it was last made ready for, unless that is forgotten.
    region: Option<Region>,
}

impl Patch {
    pub const STRIDE: usize = CHUNK_WIDTH + LANES;

    /// Makes room for `region` and a border, and gives the rows to fill, border included.
    pub fn reset(&mut self, region: Region, border: usize) -> &mut [f32] {
        self.border = border;
        self.region = Some(region);
        let count = Self::STRIDE * (region.height + 2 * border);
        self.values.resize(count.max(self.values.len()), 0.0);
        &mut self.values[..count]
    }

    /// As [`Self::reset`], but `None` if it holds just these values.
    pub fn reset_unless_held(&mut self, region: Region, border: usize) -> Option<&mut [f32]> {
        (!self.holds(region, border)).then(|| self.reset(region, border))
    }

    pub fn holds(&self, region: Region, border: usize) -> bool {
        self.region == Some(region) && self.border == border
    }

    #[inline(always)]
    fn index(&self, [column, row]: [usize; 2]) -> usize {
        (row + self.border) * Self::STRIDE + column + self.border
    }

    pub fn get(&self, pixel: [usize; 2]) -> f32 {
        self.values[self.index(pixel)]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> Floats<S> {
        Floats::from_slice(simd, &self.values[index..index + LANES])
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, pixel: [usize; 2]) -> Floats<S> {
        self.load(simd, self.index(pixel))
    }

    /// The change across a pixel, rightward and downward. Needs a border.
    #[inline(always)]
    pub fn changes<S: Simd>(&self, simd: S, pixel: [usize; 2]) -> [Floats<S>; 2] {
        let index = self.index(pixel);
        [
            (self.load(simd, index + 1) - self.load(simd, index - 1)) * 0.5,
            (self.load(simd, index + Self::STRIDE) - self.load(simd, index - Self::STRIDE)) * 0.5,
        ]
    }
}
