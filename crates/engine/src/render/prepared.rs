//! A picture whose inputs are ready, and the painting of its tiles.

use std::sync::Arc;

use super::{
    Alpha,
    enlarge::Enlargement,
    planet::{self, PlanetPainter},
    supersample::Supersampling,
    terrain::{self, HeightField},
    texture::{self, TexturePainter},
    tiles::{Tile, Tiling, ValueCache, ValuesStage},
};
use crate::{
    base::{
        geometry::{Region, Size},
        progress::Abort,
        simd,
    },
    model::{flow::InkLayer, stack::SourcePlan},
    plan::{ColorPlan, NormalsPlan, Surface, TerrainColors},
};

/// Everything that painting needs, except the ink.
pub struct Prepared {
    pub source_plan: SourcePlan,
    /// The size of the picture. The values may be computed at a smaller one.
    pub size: Size,
    pub values: ValuesStage,
    pub painter: Arc<Painter>,
    pub height_field: Option<Arc<HeightField>>,
    pub sea_level: Option<f64>,
    /// Whether the sea level is only an estimate.
    pub has_draft_sea: bool,
    /// Whether the values are approximate, so that their arithmetic may be too.
    pub is_draft: bool,
    /// The number of samples along each side of a pixel.
    pub samples: usize,
    pub dithers: bool,
}

/// A [`ColorPlan`] that is ready to color tiles.
pub enum Painter {
    Texture(TexturePainter),
    Planet(PlanetPainter),
    Normals(NormalsPlan),
    Terrain(TerrainColors),
}

impl Prepared {
    /// Returns the mapping from the pixels to the values, if those are coarser.
    fn enlargement(&self) -> Option<Enlargement> {
        (self.values.size != self.size).then(|| Enlargement::new(&self.source_plan, &self.values, self.size))
    }

    /// Computes the values for some rows of `pixels` that `cache` lacks, if they are coarser than the pixels.
    pub fn compute_coarse_values(&self, pixels: Region, cache: Option<&mut ValueCache>, abort: Abort) {
        let Some(enlargement) = self.enlargement() else { return };
        let _rounding = simd::Rounding::relax_if(self.is_draft);
        let region = enlargement.rows_for(pixels);
        let no_output = &mut vec![(); region.size().area()];
        Tiling { region, has_border: false, cache }.for_each(no_output, abort, |tile| match self.values.plan.surface {
            Surface::Plane { .. } => texture::fill_values(&self.values, tile.region, 0, tile.values),
            Surface::Sphere { .. } => planet::fill_values(&self.values, tile),
        });
    }

    /// Fills `out` with the pixels of `region`. Coarse values must be in the `cache` already.
    pub fn paint(
        &self,
        region: Region,
        out: &mut [u32],
        cache: Option<&mut ValueCache>,
        ink: Option<&InkLayer>,
        alpha: Alpha,
        abort: Abort,
    ) {
        let _rounding = simd::Rounding::relax_if(self.is_draft);
        if self.samples > 1 {
            let supersampling = Supersampling { samples: self.samples, alpha, dither: self.dithers };
            let values = self.values.supersampled(self.samples);
            Tiling { region, has_border: true, cache: None }.for_each(out, abort, |tile| {
                supersampling.fill(tile, abort, |piece| self.paint_tile(&values, ink, Alpha::Straight, piece));
            });
            return;
        }
        let has_border = match &*self.painter {
            Painter::Texture(texture) => texture.needs_slopes,
            Painter::Planet(_) | Painter::Normals(_) | Painter::Terrain(_) => true,
        };
        if let Some(enlargement) = self.enlargement() {
            let cache = &*cache.expect("only a renderer that caches values gets coarse ones");
            let values =
                ValuesStage { source: self.values.source.clone(), size: self.size, tolerance: None, ..self.values };
            Tiling { region, has_border, cache: None }.for_each(out, abort, |tile| {
                if values.plan.surface.chart().is_none() || planet::shows_in(&values, tile.region) {
                    enlargement.fill(cache, tile.region, has_border.into(), tile.values);
                }
                self.paint_tile(&values, ink, alpha, tile);
            });
            return;
        }
        // A terrain reads its height field, so its tiles have no values to cache.
        let cache = if self.height_field.is_none() { cache } else { None };
        Tiling { region, has_border, cache }
            .for_each(out, abort, |tile| self.paint_tile(&self.values, ink, alpha, tile));
    }

    /// Colors one tile.
    fn paint_tile(&self, values: &ValuesStage, ink: Option<&InkLayer>, alpha: Alpha, tile: Tile<u32>) {
        match (&*self.painter, values.plan.surface) {
            (Painter::Texture(texture), _) => texture.paint(values, ink, alpha, tile),
            (Painter::Planet(planet), _) => planet.paint(values, self.sea_level.unwrap_or_default(), alpha, tile),
            (Painter::Terrain(colors), _) => {
                terrain::paint(self.height_field.as_ref().expect("it is baked first"), colors, values, tile);
            }
            (Painter::Normals(normals), Surface::Plane { .. }) => texture::paint_normals(values, *normals, tile),
            (Painter::Normals(normals), Surface::Sphere { .. }) => planet::paint_normals(values, *normals, tile),
        }
    }
}

impl ValuesStage {
    /// Fills `out` with the values in `region`, and with NaN outside a planet's outline.
    pub fn measure(&self, region: Region, out: &mut [f32], abort: Abort) {
        Tiling { region, has_border: false, cache: None }.for_each(out, abort, |tile| match self.plan.surface {
            Surface::Plane { .. } => texture::measure(self, tile),
            Surface::Sphere { .. } => planet::measure(self, tile),
        });
    }
}

impl Painter {
    pub fn new(plan: &ColorPlan) -> Self {
        match plan {
            ColorPlan::Texture(colors) => Self::Texture(TexturePainter::new(colors)),
            ColorPlan::Planet(colors) => Self::Planet(PlanetPainter::new(colors)),
            ColorPlan::Normals(normals) => Self::Normals(*normals),
            ColorPlan::Terrain(colors) => Self::Terrain(colors.clone()),
        }
    }
}
