//! The tiles that a picture is painted in, and the values behind one.

use std::cell::RefCell;

use crate::{
    color::shading::{self, Colors},
    geometry::Region,
    noise::{CHUNK_WIDTH, GridScratch, PointBlock},
    scene::{ExportSettings, Normals},
    simd::{Floats, LANES, Simd, SimdBase, SimdFloat, Words, splat, store},
};

use super::Alpha;

/// Slopes need a border of one pixel, which has to fit in the kernels' tile too.
pub const fn tile_width(has_border: bool) -> usize {
    if has_border { CHUNK_WIDTH - LANES } else { CHUNK_WIDTH }
}

/// Part of a picture, and where its pixels go.
pub struct Tile<'a, T> {
    pub region: Region,
    pub out: &'a mut [T],
    pub stride: usize,
    pub scratch: &'a mut Scratch,
}

/// Stores sixteen pixels of a tile, or as many as its row has left.
#[inline(always)]
pub fn put<T: Copy>(out: &mut [T], stride: usize, region: Region, [column, row]: [usize; 2], lanes: [T; LANES]) {
    store(lanes, &mut out[row * stride..][column..region.width]);
}

/// One quantity over a tile and its border.
#[derive(Default)]
pub struct Patch {
    values: Vec<f32>,
    border: usize,
}

impl Patch {
    pub const STRIDE: usize = CHUNK_WIDTH + LANES;

    /// Makes room for `region` and a border, and gives the rows to fill, border included.
    pub fn reset(&mut self, region: Region, border: usize) -> &mut [f32] {
        self.border = border;
        let count = Self::STRIDE * (region.height + 2 * border);
        self.values.resize(count.max(self.values.len()), 0.0);
        &mut self.values[..count]
    }

    #[inline(always)]
    fn index(&self, [column, row]: [usize; 2]) -> usize {
        (row + self.border) * Self::STRIDE + column + self.border
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, index: usize) -> Floats<S> {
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

#[derive(Default)]
pub struct Scratch {
    pub values: Patch,
    /// A planet's points on the unit sphere.
    pub points: [Patch; 3],
    pub grid: GridScratch,
    pub block: Box<PointBlock>,
}

/// Each thread keeps its scratch, so that a steady frame allocates nothing.
pub fn with_scratch(work: impl FnOnce(&mut Scratch)) {
    thread_local! {
        static SCRATCH: RefCell<Scratch> = RefCell::default();
    }
    SCRATCH.with_borrow_mut(work);
}

/// Packs premultiplied colors.
#[inline(always)]
pub fn pack_translucent<S: Simd>(
    colors: Colors<S>,
    opacity: Floats<S>,
    threshold: Floats<S>,
    alpha: Alpha,
) -> Words<S> {
    let colors = match alpha {
        Alpha::Premultiplied => colors,
        Alpha::Straight => shading::scale(colors, splat(opacity.simd, 1.0) / opacity.max(1e-6)),
    };
    shading::pack(colors, opacity, threshold)
}

/// The pixels of a normal map, for the noise's slopes rightward and upward.
#[inline(always)]
pub fn pack_normals<S: Simd>([right, up]: [Floats<S>; 2], export: &ExportSettings) -> Words<S> {
    let simd = right.simd;
    let strength = export.strength as f32;
    let x = right * -strength;
    let y = up * if export.normals == Normals::OpenGl { -strength } else { strength };
    let scale = splat(simd, 127.5) / x.mul_add(x, y.mul_add(y, 1.0)).sqrt();
    shading::pack([x.mul_add(scale, 127.5), y.mul_add(scale, 127.5), scale + 127.5], splat(simd, 1.0), splat(simd, 0.5))
}
