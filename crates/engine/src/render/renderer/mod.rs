//! Runs the stages of a plan, and recomputes each only if its inputs have changed.
//!
//! | Cache | Becomes stale when | Its states |
//! |---|---|---|
//! | source, sea level, painter | its part of the plan changes | a [`Memo`] is empty, stale or current |
//! | height field | its inputs change, or its resolution is wrong | listed in [`TerrainStage`] |
//! | values | the source, the view or the size changes, or drafts must be exact | [`CacheState`] and [`Precision`] |
//! | field and ink | [`InkStage::resume`] fails | listed in [`super::ink_stage`] |

mod description;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use description::{Description, SentBefore};

use super::{
    Alpha, Inked, OnEdit,
    ink_stage::{InkInputs, InkStage},
    prepared::{Painter, Prepared},
    terrain::{HeightFieldInputs, TerrainMaps, TerrainStage},
    tiles::{CacheState, Strip, ValueCache, ValuesStage},
};
use crate::{
    base::{
        geometry::{Region, Size},
        memo::Memo,
        platform::IS_PAGE,
        progress::Abort,
    },
    model::{
        flow::{Field, Shortfall},
        noise::Tolerance,
        source::{Sea, Source},
        stack::{Land, LayerSet, SourcePlan, Stack},
    },
    plan::{ColorPlan, Plan, ValuesPlan},
};

/// A renderer of one plan after another, which reuses what they have in common.
///
/// For each plan, call [`Self::prepare`], then [`Self::advance`] until the ink is laid, and then [`Self::paint`].
#[derive(Default)]
pub struct Renderer {
    source: Memo<SourcePlan, Arc<dyn Source>>,
    /// The stack of the last source, whose unchanged parts the next source reuses.
    last_stack: Option<Arc<Stack>>,
    /// The source without the layers that paint. A flow reads this one, so that edits of the paint leave its ink alone.
    unpainted_source: Memo<SourcePlan, Arc<dyn Source>>,
    sea_level: Memo<(SourcePlan, Sea, Precision), f64>,
    painter: Memo<ColorPlan, Arc<Painter>>,
    /// The lands of the last plan, in its order. Holding them lets a source that is built find them baked.
    lands: Vec<Arc<Land>>,
    terrain: TerrainStage,
    ink: Option<InkStage>,
    /// The values of each [`Strip`], or `None` in a renderer that does not cache values.
    value_caches: Option<Vec<ValueCache>>,
    precision: Precision,
    /// The picture to paint. It also records which plan the cached values belong to.
    prepared: Option<Prepared>,
}

/// The precision of the values of the picture that was last prepared, whether they are cached or still to be computed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Precision {
    #[default]
    Exact,
    /// The values of at least one layer are approximate, so only another draft may reuse the cache.
    Draft,
}

/// The stages that a new plan has to compute again. Coloring is not listed, because it always runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecomputedStages {
    pub source: bool,
    pub values: bool,
    /// Whether the values are recomputed only in part, because some layers are cached.
    pub has_cached_layers: bool,
    pub field: bool,
    pub ink: bool,
}

impl Renderer {
    /// Returns a renderer that caches each pixel's value, so that new colors cost no noise. Its memory grows with the
    /// picture.
    pub fn caching_values() -> Self {
        Self { value_caches: Some(Vec::new()), ..Self::default() }
    }

    /// Returns whether the prepared picture has any value or height that an export of the same size would not have.
    pub fn has_drafts(&self) -> bool {
        let is_approximate = |Prepared { height_field, values, size, has_draft_sea, .. }: &Prepared| {
            *has_draft_sea
                || values.size != *size
                || height_field.as_ref().is_some_and(|field| field.cells != field.inputs.cells_for(*size))
        };
        self.precision == Precision::Draft || self.prepared.as_ref().is_some_and(is_approximate)
    }

    /// Returns whether the cache is of any use to `plan`. A terrain reads its height field instead, and an exact plan
    /// can't use drafts.
    fn may_use_cache_for(&self, plan: &Plan) -> bool {
        self.value_caches.is_some()
            && !matches!(plan.color, ColorPlan::Terrain(_))
            && (plan.tolerance.is_some() || self.precision == Precision::Exact)
    }

    /// Returns whether all the cached values are valid for `plan` at `size`.
    pub fn has_values(&self, plan: &Plan, size: Size) -> bool {
        let is_same = |Prepared { source_plan, values, .. }: &Prepared| {
            *source_plan == plan.source && values.plan == plan.values && values.size == plan.values_size(size)
        };
        self.may_use_cache_for(plan) && self.prepared.as_ref().is_some_and(is_same)
    }

    /// Returns the layers whose cached values are valid for `plan` at `size`.
    pub fn cached_layers(&self, plan: &Plan, size: Size) -> LayerSet {
        let Some(Prepared { source_plan, values, .. }) = &self.prepared else { return LayerSet::default() };
        let [old, new] = [values.plan, plan.values];
        let without_time = |plan: ValuesPlan| ValuesPlan { surface: plan.surface.at_z(0.0), seconds: 0.0, ..plan };
        if !self.may_use_cache_for(plan)
            || values.size != plan.values_size(size)
            || without_time(old) != without_time(new)
        {
            return LayerSet::default();
        }
        // Only the time can differ here. A new z changes every noise, and new seconds change the noises that move.
        plan.source.unchanged_since(source_plan, |noise| {
            old.surface != new.surface || noise.moves() && old.seconds != new.seconds
        })
    }

    /// Returns how much of the value cache is valid for `plan` at `size`.
    fn cache_state(&self, plan: &Plan, size: Size) -> CacheState {
        if self.value_caches.is_none() || self.prepared.is_none() {
            return CacheState::Empty;
        }
        if self.has_values(plan, size) {
            return CacheState::Complete;
        }
        let layers = self.cached_layers(plan, size);
        if layers == LayerSet::default() { CacheState::Stale } else { CacheState::Partial(layers) }
    }

    /// Makes the next plan compute all of its values. Nothing can be painted until that plan is prepared.
    pub fn forget_values(&mut self) {
        self.prepared = None;
    }

    /// Does the slow parts of [`Self::prepare`] beforehand: baking the land, and a terrain's height field. Unlike
    /// `prepare` it can be aborted, and then it returns `false`.
    pub fn bake(&mut self, plan: &Plan, size: Size, abort: Abort) -> bool {
        let mut sources = plan.clone();
        let Some(_baked) = sources.sources_mut().map(|source| source.bake(abort)).collect::<Option<Vec<_>>>() else {
            return false;
        };
        self.lands = sources.lands().iter().filter_map(|land| Land::cached(land)).collect();
        let Some(inputs) = HeightFieldInputs::of(plan) else {
            self.terrain = TerrainStage::default();
            return true;
        };
        let Some(cells) = self.terrain.cells_to_bake(&inputs, inputs.cells_for(size), plan.is_draft) else {
            return true;
        };
        // The prepared picture holds the stale height field, whose memory the new one takes over.
        self.prepared = None;
        // A draft's height field is always finished, or a drag that never pauses would show nothing.
        let abort = if plan.is_draft { &|| false } else { abort };
        let source = self.source_for(plan);
        self.terrain.bake(inputs, source, cells, self.value_caches.is_some(), abort)
    }

    /// Returns the maps of the baked terrain, and whether they are those of an exact picture of `size`.
    pub fn terrain_maps(&mut self, size: Size) -> Option<(Arc<TerrainMaps>, bool)> {
        let field = self.terrain.field.as_ref()?;
        let is_exact = field.cells == field.inputs.cells_for(size);
        Some((self.terrain.maps()?, is_exact))
    }

    /// Returns the source of `plan`, and builds it unless it is cached.
    fn source_for(&mut self, plan: &Plan) -> Arc<dyn Source> {
        self.source.get(&plan.source, |source_plan| source_plan.build_from(&mut self.last_stack)).clone()
    }

    /// Sets the picture to paint: `region` of `plan`, drawn at `size`. Returns the stages that can't be reused.
    pub fn prepare(&mut self, plan: &Plan, size: Size, region: Region, on_edit: OnEdit) -> RecomputedStages {
        if matches!(plan.color, ColorPlan::Terrain(_)) {
            self.bake(plan, size, &|| false);
        }
        let cache_state = self.cache_state(plan, size);
        let mut recomputed = RecomputedStages {
            source: !self.source.is_for(&plan.source),
            values: cache_state != CacheState::Complete,
            has_cached_layers: matches!(cache_state, CacheState::Partial(_)),
            ..RecomputedStages::default()
        };
        match cache_state {
            CacheState::Empty | CacheState::Stale => self.invalidate_values(plan, LayerSet::default()),
            CacheState::Partial(valid_layers) => self.invalidate_values(plan, valid_layers),
            CacheState::Complete => {}
        }

        let source = self.source_for(plan);
        let unpainted_plan = plan.source.without_paint();
        let build_unpainted =
            |unpainted: &SourcePlan| if *unpainted == plan.source { source.clone() } else { unpainted.build() };
        let unpainted = self.unpainted_source.get(&unpainted_plan, build_unpainted).clone();

        if let Some(flow) = &plan.flow {
            recomputed.field = !self.field().is_some_and(|field| field.is_made_from(&unpainted, &flow.field));
            let inputs = InkInputs { source: &unpainted, plan: flow, tracked: plan.tracked.as_ref(), size, region };
            let was_resumed = self.resume_or_restart_ink(inputs, on_edit);
            recomputed.ink = !was_resumed;
        } else {
            self.ink = None;
        }

        let (sea_level, sea_precision) = match &plan.color {
            ColorPlan::Planet(colors) => {
                let (level, precision) = self.find_sea(unpainted_plan, colors.settings.sea(), &*source, plan.is_draft);
                (Some(level), precision)
            }
            _ => (None, Precision::Exact),
        };
        let values_size = plan.values_size(size);
        let tolerance = match self.precision {
            Precision::Exact => None,
            Precision::Draft => {
                plan.tolerance.map(|tolerance| Tolerance { is_enlarged: values_size != size, ..tolerance })
            }
        };
        self.prepared = Some(Prepared {
            source_plan: plan.source.clone(),
            size,
            values: ValuesStage { tolerance, ..ValuesStage::new(source, plan.values, values_size) },
            is_draft: self.precision == Precision::Draft,
            samples: plan.samples,
            dithers: plan.color.dithers(),
            painter: self.painter.get(&plan.color, |color| Arc::new(Painter::new(color))).clone(),
            sea_level,
            has_draft_sea: sea_precision == Precision::Draft,
            height_field: self.terrain.field.clone(),
        });
        recomputed
    }

    /// Returns the level of a planet's sea. A draft estimates it, unless the exact level is cached or takes no work.
    fn find_sea(&mut self, heights: SourcePlan, sea: Sea, source: &dyn Source, is_draft: bool) -> (f64, Precision) {
        let mut inputs = (heights, sea, Precision::Exact);
        if is_draft && matches!(sea, Sea::Covering(_)) && !self.sea_level.is_for(&inputs) {
            inputs.2 = Precision::Draft;
        }
        let level = self.sea_level.get(&inputs, |(_, sea, precision)| match precision {
            Precision::Exact => sea.level(source),
            Precision::Draft => sea.draft_level(source),
        });
        (*level, inputs.2)
    }

    /// Discards the cached values except those of `valid_layers`, and notes the precision that `plan` will have.
    fn invalidate_values(&mut self, plan: &Plan, valid_layers: LayerSet) {
        let is_on_grid = plan.values.surface.chart().is_none();
        // In a page, every draft gains by its quicker multiply-adds.
        let gains_by_drafts = IS_PAGE || plan.source.has_drafts(is_on_grid, valid_layers);
        let adds_drafts = plan.tolerance.is_some() && plan.color.shows_values() && gains_by_drafts;
        let keeps_drafts = self.precision == Precision::Draft && valid_layers != LayerSet::default();
        self.precision = if adds_drafts || keeps_drafts { Precision::Draft } else { Precision::Exact };
        for cache in self.value_caches.iter_mut().flatten() {
            cache.forget_all_but(valid_layers);
        }
    }

    /// Goes on with the cached ink and returns `true`, or starts the flow again if that ink is missing or stale.
    fn resume_or_restart_ink(&mut self, inputs: InkInputs, on_edit: OnEdit) -> bool {
        let was_resumed = match &mut self.ink {
            Some(ink) => ink.resume(inputs, on_edit),
            None => false,
        };
        if !was_resumed {
            let stale_ink = self.ink.take();
            self.ink = Some(InkStage::new(stale_ink, inputs));
        }
        was_resumed
    }

    /// Restarts a flow that edits have bent, so that it will show exactly what its plan renders.
    pub fn replay_if_bent(&mut self) {
        self.ink = self.ink.take().map(InkStage::restarted_if_bent);
    }

    /// Lays more of a flow's ink, and returns how much is laid. A picture without a flow is complete at once.
    ///
    /// Between steps it calls `pause` with its progress from 0 to 1, and stops if that returns `true`. `abort` can also
    /// stop it in the middle of a step, and the next [`Self::prepare`] then starts the flow again.
    pub fn advance(&mut self, pause: &mut dyn FnMut(f64) -> bool, abort: Abort) -> Inked {
        match &mut self.ink {
            Some(ink) => ink.advance(pause, abort),
            None => Inked::All,
        }
    }

    /// Returns the cached height field, so that a test can tell what has been baked again.
    #[cfg(test)]
    pub(super) fn height_field(&mut self) -> &mut super::terrain::HeightField {
        self.prepared = None;
        Arc::get_mut(self.terrain.field.as_mut().unwrap()).unwrap()
    }

    /// Returns the land that the renderer keeps alive, so that a test can tell whether it is freed.
    #[cfg(test)]
    pub(super) fn land(&self) -> Option<Arc<Land>> {
        self.lands.first().cloned()
    }

    /// Returns the field of the prepared flow, if there is one.
    pub fn field(&self) -> Option<&Field> {
        self.ink.as_ref().map(InkStage::field)
    }

    /// Returns whether `plan` is a flow of lines that would have to be traced anew.
    pub fn must_trace(&self, plan: &Plan) -> bool {
        let Some(flow) = plan.flow.as_ref().filter(|flow| flow.has_lines()) else { return false };
        let has_lines = self.ink.as_ref().is_some_and(|ink| ink.has_lines_of(flow));
        !(has_lines && self.unpainted_source.is_for(&plan.source.without_paint()))
    }

    /// Returns whether there is a flow whose ink layer is not blank.
    pub fn has_ink(&self) -> bool {
        self.ink.as_ref().is_some_and(|ink| !ink.layer().is_blank())
    }

    /// Returns how a flow's ink falls short of its plan, if it does. Call it after all the ink is laid.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.ink.as_ref()?.shortfall()
    }

    /// Returns the height of the sea, if the prepared picture is a planet in color.
    pub fn sea_level(&self) -> Option<f64> {
        self.prepared.as_ref()?.sea_level
    }

    /// Computes a strip's values, in a draft that has fewer of them than pixels. Such a strip needs this before it is
    /// painted.
    pub(super) fn compute_coarse_values(&mut self, strip: Strip, abort: Abort) {
        let prepared = self.prepared.as_ref().expect("it is prepared first");
        prepared.compute_coarse_values(strip.region, strip.cache_in(&mut self.value_caches), abort);
    }

    /// Fills `out` with the RGBA pixels of `region`, which must lie within the prepared region.
    pub fn paint(&mut self, region: Region, out: &mut [u32], alpha: Alpha, abort: Abort) {
        let strip = Strip { index: 0, region };
        self.compute_coarse_values(strip, abort);
        self.paint_strip(strip, out, alpha, abort);
    }

    /// Fills `out` with the RGBA pixels of a strip.
    pub(super) fn paint_strip(&mut self, strip: Strip, out: &mut [u32], alpha: Alpha, abort: Abort) {
        let prepared = self.prepared.as_ref().expect("it is prepared first");
        let ink = self.ink.as_ref().map(InkStage::layer);
        prepared.paint(strip.region, out, strip.cache_in(&mut self.value_caches), ink, alpha, abort);
    }

    /// Fills `out` with the values in `region`, and with NaN outside a planet's outline.
    pub fn measure(&self, region: Region, out: &mut [f32], abort: Abort) {
        self.prepared.as_ref().expect("it is prepared first").values.measure(region, out, abort);
    }

    /// Runs all the stages, and returns the finished pixels of `region`.
    pub fn picture(&mut self, plan: &Plan, size: Size, region: Region, alpha: Alpha, abort: Abort) -> Vec<u32> {
        let mut pixels = vec![0; region.size().area()];
        if self.bake(plan, size, abort) {
            self.prepare(plan, size, region, OnEdit::Replay);
            self.advance(&mut |_| false, abort);
            self.paint(region, &mut pixels, alpha, abort);
        }
        pixels
    }

    /// Returns the value at each pixel of a picture, without coloring it.
    pub fn values(plan: &Plan, size: Size, abort: Abort) -> Vec<f32> {
        match plan.source.build_unless_aborted(abort) {
            Some(source) => Self::values_in(source, plan.values, size, size.full_region(), abort),
            None => vec![0.0; size.area()],
        }
    }

    /// Returns the value of `source` at each pixel of `region`, in a picture of `size`.
    pub fn values_in(source: Arc<dyn Source>, plan: ValuesPlan, size: Size, region: Region, abort: Abort) -> Vec<f32> {
        let mut values = vec![0.0; region.size().area()];
        ValuesStage::new(source, plan, size).measure(region, &mut values, abort);
        values
    }
}
