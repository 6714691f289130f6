//! Builds a source from its plan, and implements [`Source`] for a stack.

use std::sync::Arc;

use super::{Canvas, Input, Land, SourcePlan, Stack, scratch::Scratch};
use crate::{
    base::{
        geometry::{PlaneGrid, Region, Size},
        hash::even_point,
        progress::Abort,
    },
    model::{
        noise::{CHUNK_WIDTH, Domain, PointBlock},
        source::{Patch, Points, Sites, Source, TileValues, Trace},
    },
};

/// The number of a grid's rows that are computed at once. It is small enough that each layer's values are still in the
/// CPU's cache when they are blended.
const BAND_ROWS: usize = 64;

impl SourcePlan {
    /// Builds the source. This can be too slow for the window's own thread.
    pub fn build(&self) -> Arc<dyn Source> {
        self.build_from(&mut None)
    }

    /// Bakes the lands, which is the slow part of building. Building is then quick for as long as they are held.
    ///
    /// Returns `None` after an `abort`.
    pub fn bake(&self, abort: Abort) -> Option<Vec<Arc<Land>>> {
        let mut lands: Vec<Arc<Land>> = Vec::new();
        for (plan, derived) in self.baked() {
            if !lands.iter().any(|land| land.plan == **plan) {
                lands.extend(plan.heights.bake(abort)?);
            }
            let land = Land::get_or_bake(plan, abort)?;
            land.derive(derived, abort)?;
            lands.push(land);
        }
        Some(lands)
    }

    /// Builds the source, or returns `None` after an `abort`.
    pub fn build_unless_aborted(&self, abort: Abort) -> Option<Arc<dyn Source>> {
        // Holding the lands lets `build` find them in the cache.
        let _lands = self.bake(abort);
        if abort() { None } else { Some(self.build()) }
    }

    /// Builds the source, reusing what is still valid of the `last` stack, and stores the new stack in `last`.
    pub fn build_from(&self, last: &mut Option<Arc<Stack>>) -> Arc<dyn Source> {
        if let Some(noise) = self.lone_noise() {
            *last = None;
            return Arc::new(noise.build());
        }
        let lands = self.bake(&|| false).unwrap_or_default();
        let mut stack = Stack::without_sea(self, last.as_deref(), &lands);
        let mut inputs = self.in_use().flat_map(|(_, layer)| layer.inputs()).chain([self.output]);
        if let Some((sea, land)) = self.sea.zip(inputs.find(|input| input.needs_sea())) {
            // The sea level is measured on the heights, so they are the output for a moment.
            stack.plan.output = Input::Sum(land.layer_id());
            stack.sea_level = sea.level(&stack);
            stack.plan.output = self.output;
        }
        let stack = Arc::new(stack);
        *last = Some(stack.clone());
        stack
    }
}

impl Stack {
    /// Computes the output at some sites, and passes the rows of that patch to `consume`. No layer's values are cached.
    fn with_values(&self, sites: &Sites, consume: impl FnOnce(&[f32])) {
        let values = &mut *Scratch::borrow();
        let rows = values.heights.reset(sites.region, 0);
        self.fill(sites, self.plan.output, &mut values.layers, None, rows);
        consume(rows);
    }
}

impl Source for Stack {
    fn sample(&self, point: [f64; 3]) -> f64 {
        self.value(self.plan.output, point.into())
    }

    fn trace(&self, point: [f64; 3]) -> Trace {
        self.explain(point.into())
    }

    fn fill_plane(&self, &PlaneGrid { axes, z, region }: &PlaneGrid, out: &mut [f32], stride: usize) {
        for top in (0..region.height).step_by(BAND_ROWS) {
            for left in (0..region.width).step_by(CHUNK_WIDTH) {
                let region = region.rows(top, BAND_ROWS).columns(left, CHUNK_WIDTH);
                self.with_values(
                    &Sites { region, border: 0, points: Points::Grid { axes, z }, draft: None },
                    |values| {
                        for (row, values) in (top..).zip(values.chunks(Patch::STRIDE)) {
                            out[row * stride + left..][..region.width].copy_from_slice(&values[..region.width]);
                        }
                    },
                );
            }
        }
    }

    fn fill_block(&self, block: &PointBlock, out: &mut [f32]) {
        let region: Region = Size::new(out.len(), 1).full_region();
        let sites = Sites { region, border: 0, points: Points::Rows(&|_, row| row.clone_from(block)), draft: None };
        self.with_values(&sites, |values| out.copy_from_slice(&values[..region.width]));
    }

    fn fill_tile(&self, sites: &Sites, values: &mut TileValues) {
        if sites.draft.is_some_and(|draft| draft.tolerance.is_enlarged) {
            // The layers are blended after they have been enlarged.
            self.fill_layers(sites, &self.plan.order(self.plan.roots()), &mut values.layers);
        } else if let Some(rows) = values.heights.reset_unless_held(sites.region, sites.border) {
            self.fill(sites, self.plan.output, &mut values.layers, Some(&mut values.paints), rows);
        }
    }

    /// Spreads the points over the canvas if any layer uses it, because a shape exists only there. Otherwise they are
    /// spread over the domain of the lowest noise.
    fn even_points(&self, count: usize) -> Vec<[f64; 3]> {
        let noise = self.plan.in_use().find_map(|(_, layer)| layer.noise());
        let domain = match (self.plan.canvas, noise) {
            (Some(Canvas::Sphere { radius }), _) => Domain::Sphere { radius },
            (None, Some(noise)) => noise.domain.scaled(1.0 / noise.frequency),
            (_, noise) => noise.map_or(Domain::FLAT, |noise| noise.domain),
        };
        let mut points = domain.even_points(count);
        if let Some(Canvas::Plane { viewport, .. }) = self.plan.canvas {
            for (index, [x, y, _]) in points.iter_mut().enumerate() {
                [*x, *y] = viewport.plane_from_uv(glam::DVec3::from(even_point(index)).truncate()).into();
            }
        }
        points
    }

    fn after(self: Arc<Self>, seconds: f64) -> Arc<dyn Source> {
        if seconds == 0.0 { self } else { Arc::new(self.later(seconds)) }
    }
}
