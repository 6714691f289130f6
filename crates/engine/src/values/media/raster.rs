//! A picture's pixels, and the ways to read them between and across their centers.

use std::sync::OnceLock;

use glam::{DVec2, Vec4, dvec2};
use serde::{Deserialize, Serialize};

use super::pixel_runs::PixelRuns;
use crate::base::geometry::Size;

/// The pixels of a picture at one size.
#[derive(Serialize, Deserialize)]
pub struct Raster {
    pub size: Size,
    pub pixels: PixelRuns,
    /// The same picture at half the size. It is computed when it is first needed.
    #[serde(skip)]
    half: OnceLock<Box<Raster>>,
}

impl Raster {
    pub fn new(size: Size, pixels: PixelRuns) -> Self {
        Self { size, pixels, half: OnceLock::new() }
    }

    /// Returns the premultiplied blend of the four pixels around a position.
    #[inline]
    pub fn at(&self, position: DVec2) -> Vec4 {
        let Self { size, pixels, .. } = self;
        let last = size.as_vector() - 1.0;
        let clamped = (position - 0.5).max(DVec2::ZERO).min(last);
        let first = clamped.as_uvec2();
        let next = (first + 1).min(last.as_uvec2());
        let fraction = (clamped - first.as_dvec2()).as_vec2();
        let premultiplied = |column: u32, row: u32| {
            let pixel = Vec4::from(pixels.get(row as usize * size.width + column as usize).map(f32::from)) / 65_535.0;
            pixel.with_w(1.0) * pixel.w
        };
        let blend_row = |row| premultiplied(first.x, row).lerp(premultiplied(next.x, row), fraction.x);
        blend_row(first.y).lerp(blend_row(next.y), fraction.y)
    }

    /// Blends the two halvings of the picture whose pixels are nearest to `side` in size, as a mipmap does.
    pub fn mean_around(&self, position: DVec2, side: f64) -> Vec4 {
        // Half a halving more removes most of the detail that is only just too fine.
        let mut halvings = side.log2() + side.log2().min(0.5);
        let mut finer = self;
        while halvings >= 1.0 && finer.size.area() > 1 {
            finer = finer.half();
            halvings -= 1.0;
        }
        let uv = position / self.size.as_vector();
        let [fine, coarse] = [finer, finer.half()].map(|raster| raster.at(uv * raster.size.as_vector()));
        fine.lerp(coarse, halvings.min(1.0) as f32)
    }

    fn half(&self) -> &Self {
        self.half.get_or_init(|| {
            let size = Size::new(self.size.width.div_ceil(2), self.size.height.div_ceil(2));
            let channels = if self.pixels.is_gray() { 1 } else { 4 };
            let spacing = self.size.as_vector() / size.as_vector();
            let pixel = |index: usize| {
                let center = (dvec2((index % size.width) as f64, (index / size.width) as f64) + 0.5) * spacing;
                let corners = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];
                let sum: Vec4 = corners.map(|corner| self.at(center + DVec2::from(corner))).iter().sum();
                let straight = (sum / sum.w.max(1e-9)).with_w(sum.w / 4.0);
                straight.to_array().map(|level| (level * 65_535.0 + 0.5) as u16).into_iter().take(channels)
            };
            let levels: Vec<u16> = (0..size.area()).flat_map(pixel).collect();
            Box::new(Self::new(size, PixelRuns::new(&levels, channels)))
        })
    }
}
