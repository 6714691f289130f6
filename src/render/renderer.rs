//! Runs a plan's stages, and redoes each only if its inputs have changed.

use std::sync::Arc;

use super::{
    Alpha, Edits, Inked,
    ink::{InkInputs, InkStage},
    planet::{self, PlanetPainter},
    texture::{self, TexturePainter},
    tiles::{KeptValues, Tiling, ValuesStage},
};
use crate::{
    flow::Field,
    geometry::{Region, Size},
    memo::Memo,
    plan::{ColorPlan, NormalsPlan, Plan, Surface, ValuesPlan},
    planet::Sea,
    progress::Abort,
    source::{Source, SourcePlan},
};

/// Renders one plan after another.
///
/// [`Self::prepare`] it, [`Self::advance`] it until its ink is laid, and then [`Self::paint`].
#[derive(Default)]
pub struct Renderer {
    source: Memo<SourcePlan, Arc<dyn Source>>,
    sea_level: Memo<(SourcePlan, Sea), f64>,
    painter: Memo<ColorPlan, Arc<Painter>>,
    ink: Option<InkStage>,
    kept_values: Option<KeptValues>,
    prepared: Option<Prepared>,
}

struct Prepared {
    source_plan: SourcePlan,
    values: ValuesStage,
    painter: Arc<Painter>,
    sea_level: Option<f64>,
}

enum Painter {
    Texture(TexturePainter),
    Planet(PlanetPainter),
    Normals(NormalsPlan),
}

/// The stages that start again for a plan. Colors always do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Redone {
    pub source: bool,
    pub values: bool,
    pub field: bool,
    pub ink: bool,
}

impl Renderer {
    /// One that keeps each pixel's value, so that new colors cost no noise. Its memory grows with the picture.
    pub fn keeping_values() -> Self {
        Self { kept_values: Some(KeptValues::default()), ..Self::default() }
    }

    /// Whether it keeps the values of this plan at this size.
    pub fn has_values(&self, plan: &Plan, size: Size) -> bool {
        let is_same = |Prepared { source_plan, values, .. }: &Prepared| {
            *source_plan == plan.source && values.plan == plan.values && values.size == size
        };
        self.kept_values.is_some() && self.prepared.as_ref().is_some_and(is_same)
    }

    /// The next plan gets its values afresh, and has to be prepared.
    pub fn forget_values(&mut self) {
        self.prepared = None;
    }

    /// Makes `region` of the plan, drawn at `size`, the picture to be painted.
    pub fn prepare(&mut self, plan: &Plan, size: Size, region: Region, edits: Edits) -> Redone {
        let mut redone = Redone {
            source: !self.source.is_for(&plan.source),
            values: !self.has_values(plan, size),
            ..Redone::default()
        };
        let source = self.source.get(&plan.source, SourcePlan::build).clone();
        if let Some(kept) = self.kept_values.as_mut().filter(|_| redone.values) {
            kept.forget();
        }

        let mut old_ink = self.ink.take();
        self.ink = plan.flow.as_ref().map(|flow| {
            let inputs = InkInputs { source: &source, plan: flow, size, region };
            redone.field = !old_ink.as_ref().is_some_and(|ink| ink.field().is_made_from(&source, &flow.field));
            let resumed = old_ink.take_if(|ink| ink.resume(inputs, edits));
            redone.ink = resumed.is_none();
            resumed.unwrap_or_else(|| InkStage::new(old_ink, inputs))
        });

        let sea_level = match &plan.color {
            ColorPlan::Planet(colors) => {
                let inputs = (plan.source.clone(), Sea::of(&colors.settings));
                Some(*self.sea_level.get(&inputs, |(_, sea)| sea.level(&*source)))
            }
            _ => None,
        };
        self.prepared = Some(Prepared {
            source_plan: plan.source.clone(),
            values: ValuesStage { source, plan: plan.values, size },
            painter: self.painter.get(&plan.color, |color| Arc::new(Painter::new(color))).clone(),
            sea_level,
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

    pub fn sea_level(&self) -> Option<f64> {
        self.prepared.as_ref()?.sea_level
    }

    /// Fills `out` with the RGBA bytes of `region`, which lies within the one that was prepared.
    pub fn paint(&mut self, region: Region, out: &mut [u32], alpha: Alpha, abort: Abort) {
        let Prepared { values, painter, sea_level, .. } = self.prepared.as_ref().expect("it is prepared first");
        let ink = self.ink.as_ref().map(InkStage::layer);
        let has_border = !matches!(&**painter, Painter::Texture(texture) if !texture.needs_slopes);
        let tiling = Tiling { region, has_border, kept: self.kept_values.as_mut() };
        tiling.for_each(out, abort, |tile| match (&**painter, values.plan.surface) {
            (Painter::Texture(texture), _) => texture.paint(values, ink, alpha, tile),
            (Painter::Planet(planet), _) => planet.paint(values, sea_level.unwrap_or_default(), alpha, tile),
            (Painter::Normals(normals), Surface::Plane { .. }) => texture::paint_normals(values, *normals, tile),
            (Painter::Normals(normals), Surface::Sphere { .. }) => planet::paint_normals(values, *normals, tile),
        });
    }

    /// Fills `out` with the values in `region`, and NaN outside a planet's outline.
    pub fn measure(&self, region: Region, out: &mut [f32], abort: Abort) {
        self.prepared.as_ref().expect("it is prepared first").values.measure(region, out, abort);
    }

    /// The finished picture, all at once.
    pub fn picture(&mut self, plan: &Plan, size: Size, region: Region, alpha: Alpha, abort: Abort) -> Vec<u32> {
        self.prepare(plan, size, region, Edits::Replay);
        self.advance(&mut |_| false, abort);
        let mut pixels = vec![0; region.size().area()];
        self.paint(region, &mut pixels, alpha, abort);
        pixels
    }

    /// The values behind a picture, all at once.
    pub fn values(source: Arc<dyn Source>, plan: ValuesPlan, size: Size, abort: Abort) -> Vec<f32> {
        let mut values = vec![0.0; size.area()];
        ValuesStage { source, plan, size }.measure(size.whole(), &mut values, abort);
        values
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
        }
    }
}
