//! Runs a plan's stages, and redoes each only if its inputs have changed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Alpha, Edits, Inked,
    ink::{InkInputs, InkStage},
    planet::{self, PlanetPainter},
    supersample::Supersampling,
    terrain::{self, HeightField, HeightFieldInputs},
    texture::{self, TexturePainter},
    tiles::{KeptValues, Tile, Tiling, ValuesStage},
};
use crate::{
    flow::{Field, InkLayer, Shortfall},
    geometry::{Region, Size},
    memo::Memo,
    plan::{ColorPlan, NormalsPlan, Plan, Surface, TerrainColors, ValuesPlan},
    progress::Abort,
    source::{Sea, Source},
    stack::{Land, LayerSet, SourcePlan, Stack},
};

/// Renders one plan after another.
///
/// [`Self::prepare`] it, [`Self::advance`] it until its ink is laid, and then [`Self::paint`].
#[derive(Default)]
pub struct Renderer {
    source: Memo<SourcePlan, Arc<dyn Source>>,
    last_stack: Option<Arc<Stack>>,
    /// The source without its paint, whose edits then leave the ink alone.
    unpainted: Memo<SourcePlan, Arc<dyn Source>>,
    sea_level: Memo<(SourcePlan, Sea), f64>,
    painter: Memo<ColorPlan, Arc<Painter>>,
    /// Held, so that building a source finds it baked.
    land: Option<Arc<Land>>,
    height_field: Option<Arc<HeightField>>,
    ink: Option<InkStage>,
    kept_values: Option<KeptValues>,
    /// Whether any of the values is only a draft.
    has_drafts: bool,
    prepared: Option<Prepared>,
}

struct Prepared {
    source_plan: SourcePlan,
    values: ValuesStage,
    painter: Arc<Painter>,
    height_field: Option<Arc<HeightField>>,
    sea_level: Option<f64>,
    samples: usize,
    dithers: bool,
}

enum Painter {
    Texture(TexturePainter),
    Planet(PlanetPainter),
    Normals(NormalsPlan),
    Terrain(TerrainColors),
}

/// The stages that start again for a plan. Colors always do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Redone {
    pub source: bool,
    pub values: bool,
    /// Whether some layers were kept, though the values were redone.
    pub has_kept_layers: bool,
    pub field: bool,
    pub ink: bool,
}

impl Renderer {
    /// One that keeps each pixel's value, so that new colors cost no noise. Its memory grows with the picture.
    pub fn keeping_values() -> Self {
        Self { kept_values: Some(KeptValues::default()), ..Self::default() }
    }

    fn keeps_values_for(&self, plan: &Plan) -> bool {
        self.kept_values.is_some()
            && !matches!(plan.color, ColorPlan::Terrain(_))
            && (plan.tolerance.is_some() || !self.has_drafts)
    }

    pub fn has_drafts(&self) -> bool {
        self.has_drafts
    }

    /// Whether it keeps the values of this plan at this size.
    pub fn has_values(&self, plan: &Plan, size: Size) -> bool {
        let is_same = |Prepared { source_plan, values, .. }: &Prepared| {
            *source_plan == plan.source && values.plan == plan.values && values.size == size
        };
        self.keeps_values_for(plan) && self.prepared.as_ref().is_some_and(is_same)
    }

    /// The layers of this plan whose own values it keeps, at this size.
    pub fn kept_layers(&self, plan: &Plan, size: Size) -> LayerSet {
        let Some(Prepared { source_plan, values, .. }) = &self.prepared else { return LayerSet::default() };
        let [old, new] = [values.plan, plan.values];
        let timeless = |plan: ValuesPlan| ValuesPlan { surface: plan.surface.at_z(0.0), seconds: 0.0, ..plan };
        if !self.keeps_values_for(plan) || values.size != size || timeless(old) != timeless(new) {
            return LayerSet::default();
        }
        plan.source.unchanged_since(source_plan, |noise| {
            old.surface != new.surface || noise.moves() && old.seconds != new.seconds
        })
    }

    /// The next plan gets its values afresh, and has to be prepared.
    pub fn forget_values(&mut self) {
        self.prepared = None;
    }

    /// Does the slow parts of [`Self::prepare`] beforehand, in a way that can be aborted. Says whether they are done.
    pub fn bake(&mut self, plan: &Plan, size: Size, abort: Abort) -> bool {
        for source in plan.clone().sources_mut().filter(|source| source.baked().next().is_some()) {
            let Some(land) = source.bake(abort) else { return false };
            self.land = Some(land);
        }
        let ColorPlan::Terrain(colors) = &plan.color else {
            self.height_field = None;
            return true;
        };
        let inputs = HeightFieldInputs::of(plan, colors);
        let cells = inputs.cells_for(size);
        // The window keeps a finer one while its picture is coarse.
        let is_fine = |height_field: &HeightField| {
            height_field.cells == cells || self.kept_values.is_some() && height_field.cells[0] > cells[0]
        };
        if !self
            .height_field
            .as_ref()
            .is_some_and(|height_field| height_field.inputs == inputs && is_fine(height_field))
        {
            self.prepared = None;
            self.height_field = None;
            let source = self.source.get(&plan.source, |plan| plan.build_from(&mut self.last_stack)).clone();
            self.height_field = Some(HeightField::new(inputs, source, cells, abort)).filter(|_| !abort()).map(Arc::new);
        }
        self.height_field.is_some()
    }

    /// Makes `region` of the plan, drawn at `size`, the picture to be painted.
    pub fn prepare(&mut self, plan: &Plan, size: Size, region: Region, edits: Edits) -> Redone {
        if matches!(plan.color, ColorPlan::Terrain(_)) {
            self.bake(plan, size, &|| false);
        }
        let mut redone = Redone {
            source: !self.source.is_for(&plan.source),
            values: !self.has_values(plan, size),
            ..Redone::default()
        };
        let kept_layers = self.kept_layers(plan, size);
        if redone.values {
            let adds_drafts = plan.tolerance.is_some()
                && plan.color.shows_values()
                && plan.source.has_drafts(plan.values.surface.chart().is_none(), kept_layers);
            self.has_drafts = adds_drafts || self.has_drafts && kept_layers != LayerSet::default();
        }
        if let Some(kept) = self.kept_values.as_mut().filter(|_| redone.values) {
            kept.forget_all_but(kept_layers);
            redone.has_kept_layers = kept_layers != LayerSet::default();
        }
        let source = self.source.get(&plan.source, |plan| plan.build_from(&mut self.last_stack)).clone();
        let unpainted_plan = plan.source.without_paint();
        let unpainted =
            self.unpainted.get(&unpainted_plan, |it| if *it == plan.source { source.clone() } else { it.build() });

        let mut old_ink = self.ink.take();
        self.ink = plan.flow.as_ref().map(|flow| {
            let inputs = InkInputs { source: unpainted, plan: flow, tracked: plan.tracked.as_ref(), size, region };
            redone.field = !old_ink.as_ref().is_some_and(|ink| ink.field().is_made_from(unpainted, &flow.field));
            let resumed = old_ink.take_if(|ink| ink.resume(inputs, edits));
            redone.ink = resumed.is_none();
            resumed.unwrap_or_else(|| InkStage::new(old_ink, inputs))
        });

        let sea_level = match &plan.color {
            ColorPlan::Planet(colors) => {
                let inputs = (unpainted_plan, colors.settings.sea());
                Some(*self.sea_level.get(&inputs, |(_, sea)| sea.level(&*source)))
            }
            _ => None,
        };
        self.prepared = Some(Prepared {
            source_plan: plan.source.clone(),
            values: ValuesStage {
                tolerance: plan.tolerance.filter(|_| self.has_drafts),
                ..ValuesStage::new(source, plan.values, size)
            },
            samples: plan.samples,
            dithers: plan.color.dithers(),
            painter: self.painter.get(&plan.color, |color| Arc::new(Painter::new(color))).clone(),
            sea_level,
            height_field: self.height_field.clone(),
        });
        redone
    }

    /// Replays a flow that edits have bent, so that it shows just what its plan renders.
    pub fn unbend(&mut self) {
        self.ink = self.ink.take().map(InkStage::unbent);
    }

    /// Takes a flow toward its picture. Between steps it asks `pause`, with its progress from 0 to 1.
    /// `abort` can also cut a step short, and the next [`Self::prepare`] then starts afresh.
    pub fn advance(&mut self, pause: &mut dyn FnMut(f64) -> bool, abort: Abort) -> Inked {
        self.ink.as_mut().map_or(Inked::All, |ink| ink.advance(pause, abort))
    }

    pub fn field(&self) -> Option<&Field> {
        self.ink.as_ref().map(InkStage::field)
    }

    pub fn has_ink(&self) -> bool {
        self.ink.as_ref().is_some_and(|ink| !ink.layer().is_blank())
    }

    /// Once all the ink is laid.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.ink.as_ref()?.shortfall()
    }

    pub fn sea_level(&self) -> Option<f64> {
        self.prepared.as_ref()?.sea_level
    }

    /// Fills `out` with the RGBA bytes of `region`, which lies within the one that was prepared.
    pub fn paint(&mut self, region: Region, out: &mut [u32], alpha: Alpha, abort: Abort) {
        let prepared = self.prepared.as_ref().expect("it is prepared first");
        let Prepared { ref values, samples, dithers, .. } = *prepared;
        let ink = self.ink.as_ref().map(InkStage::layer);
        if samples > 1 {
            let supersampling = Supersampling { samples, alpha, dither: dithers };
            let values = values.supersampled(samples);
            return Tiling { region, has_border: true, kept: None }.for_each(out, abort, |tile| {
                supersampling.fill(tile, abort, |piece| prepared.paint(&values, ink, Alpha::Straight, piece));
            });
        }
        let has_border = !matches!(&*prepared.painter, Painter::Texture(texture) if !texture.needs_slopes);
        let tiling =
            Tiling { region, has_border, kept: self.kept_values.as_mut().filter(|_| prepared.height_field.is_none()) };
        tiling.for_each(out, abort, |tile| prepared.paint(values, ink, alpha, tile));
    }

    /// Fills `out` with the values in `region`, and NaN outside a planet's outline.
    pub fn measure(&self, region: Region, out: &mut [f32], abort: Abort) {
        self.prepared.as_ref().expect("it is prepared first").values.measure(region, out, abort);
    }

    /// The finished picture, all at once.
    pub fn picture(&mut self, plan: &Plan, size: Size, region: Region, alpha: Alpha, abort: Abort) -> Vec<u32> {
        let mut pixels = vec![0; region.size().area()];
        if self.bake(plan, size, abort) {
            self.prepare(plan, size, region, Edits::Replay);
            self.advance(&mut |_| false, abort);
            self.paint(region, &mut pixels, alpha, abort);
        }
        pixels
    }

    /// The values behind a picture, all at once.
    pub fn values(plan: &Plan, size: Size, abort: Abort) -> Vec<f32> {
        let values_of = |source| Self::values_in(source, plan.values, size, size.whole(), abort);
        plan.source.build_unless(abort).map_or_else(|| vec![0.0; size.area()], values_of)
    }

    pub fn values_in(source: Arc<dyn Source>, plan: ValuesPlan, size: Size, region: Region, abort: Abort) -> Vec<f32> {
        let mut values = vec![0.0; region.size().area()];
        ValuesStage::new(source, plan, size).measure(region, &mut values, abort);
        values
    }
}

impl Prepared {
    fn paint(&self, values: &ValuesStage, ink: Option<&InkLayer>, alpha: Alpha, tile: Tile<u32>) {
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
    fn measure(&self, region: Region, out: &mut [f32], abort: Abort) {
        Tiling { region, has_border: false, kept: None }.for_each(out, abort, |tile| match self.plan.surface {
            Surface::Plane { .. } => texture::measure(self, tile),
            Surface::Sphere { .. } => planet::measure(self, tile),
        });
    }
}

impl Painter {
    fn new(plan: &ColorPlan) -> Self {
        match plan {
            ColorPlan::Texture(colors) => Self::Texture(TexturePainter::new(colors)),
            ColorPlan::Planet(colors) => Self::Planet(PlanetPainter::new(colors)),
            ColorPlan::Normals(normals) => Self::Normals(*normals),
            ColorPlan::Terrain(colors) => Self::Terrain(colors.clone()),
        }
    }
}
