//! Bakes a land from its plan. That can take seconds, so all callers with the same plan share one land.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use glam::DVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Canvas, Derived, LandPlan};
use crate::{
    base::{
        geometry::{self, Size},
        progress::Abort,
    },
    model::{
        land::{self, Bedrock, Heightmap, Mesh, Nodes, Worn},
        source::{Patch, Source},
    },
};

/// The size of the largest land that stays in the cache when nobody holds it.
const MAX_RETAINED_NODES: usize = 1100 * 1100;
/// The number of such lands that stay. The oldest is dropped first.
const MAX_RETAINED_LANDS: usize = 4;

/// The index among a land's maps of the thickness of its fans and fillings. The [`Derived`] maps come before it.
const DEPOSITS: usize = Derived::ALL.len();
const SLOTS: usize = DEPOSITS + 1;

/// A grid of finished heights, and the maps that have been derived from it.
#[derive(Debug)]
pub struct Land {
    pub(super) plan: LandPlan,
    heights: Heightmap,
    /// The sea level, or `f32::MIN` if there is no sea.
    sea: f32,
    /// The maps, indexed by [`Derived`]. Two threads may both compute the same one, because waiting for the other
    /// thread could block the pool that it needs.
    derived: [OnceLock<Heightmap>; SLOTS],
}

/// A copy of what has been baked into a [`Land`], for another worker.
#[derive(Serialize, Deserialize)]
pub struct LandGrids {
    heights: Heightmap,
    sea: f32,
    derived: [Option<Heightmap>; SLOTS],
}

struct Cache {
    /// Every land that may still be alive.
    all: Vec<Weak<Land>>,
    /// The newest small lands, which this list keeps alive.
    retained: Vec<Arc<Land>>,
}

static CACHE: Mutex<Cache> = Mutex::new(Cache { all: Vec::new(), retained: Vec::new() });

impl Land {
    /// Returns the land of a plan, if it is in the cache.
    pub fn cached(plan: &LandPlan) -> Option<Arc<Self>> {
        CACHE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .all
            .iter()
            .filter_map(Weak::upgrade)
            .find(|land| land.plan == *plan)
    }

    /// Returns the cached land of a plan, or bakes it. Returns `None` after an `abort`.
    pub(super) fn get_or_bake(plan: &LandPlan, abort: Abort) -> Option<Arc<Self>> {
        if let Some(cached) = Self::cached(plan) {
            return Some(cached);
        }
        let source = plan.heights.build();
        let sea = plan.sea.map_or(f32::MIN, |sea| sea.level(&*source) as f32);
        let source = source.after(plan.seconds);
        let sampled = |nodes| sample(&*source, plan, nodes, abort);
        let derived: [OnceLock<Heightmap>; _] = Default::default();
        let heights = match plan.erosion {
            None => sampled(plan.nodes),
            Some(erosion) => {
                let gates = gates_of(plan, abort);
                let gates = gates.as_ref().map(|gates| gates as _);
                let bedrock = Bedrock { nodes: plan.nodes, is_sphere: plan.is_sphere(), sea, heights: &sampled, gates };
                let Worn { heights, change, deposits } = erosion.wear(&bedrock, abort);
                _ = derived[Derived::Erosion as usize].set(change);
                if let Some(deposits) = deposits {
                    _ = derived[DEPOSITS].set(deposits);
                }
                heights
            }
        };
        if abort() {
            return None;
        }
        Some(Self { plan: plan.clone(), heights, sea, derived }.add_to_cache())
    }

    pub fn grids(&self) -> LandGrids {
        let derived = self.derived.each_ref().map(|map| map.get().cloned());
        LandGrids { heights: self.heights.clone(), sea: self.sea, derived }
    }

    /// Returns the land that another worker has baked from `plan`, and adds it to the cache.
    pub fn from_grids(plan: &LandPlan, grids: &LandGrids) -> Arc<Self> {
        let derived = grids.derived.clone().map(|map| map.map(OnceLock::from).unwrap_or_default());
        Self { plan: plan.clone(), heights: grids.heights.clone(), sea: grids.sea, derived }.add_to_cache()
    }

    fn add_to_cache(self) -> Arc<Self> {
        let land = Arc::new(self);
        let Cache { all, retained } = &mut *CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|land| land.strong_count() > 0);
        all.push(Arc::downgrade(&land));
        if land.plan.nodes.count() <= MAX_RETAINED_NODES {
            retained.push(land.clone());
        }
        retained.drain(..retained.len().saturating_sub(MAX_RETAINED_LANDS));
        land
    }

    /// Returns a derived map, and computes it on first use. Returns `None` after an `abort`.
    pub fn derive(&self, derived: Derived, abort: Abort) -> Option<&Heightmap> {
        let slot = &self.derived[derived as usize];
        if slot.get().is_none() {
            let mesh = || Mesh::new(self.heights.nodes, self.plan.is_sphere());
            let grid = match derived {
                Derived::Erosion => unreachable!("only an eroded land is asked for it"),
                Derived::Slope => land::slope(&self.heights, self.plan.steepness, self.plan.is_sphere()),
                Derived::Occlusion => land::occlusion(&self.heights, self.plan.steepness, abort),
                Derived::Drainage => land::drainage(&mesh(), &self.heights, self.sea, self.plan.routing, abort),
                Derived::Lake if self.plan.has_lakes() => land::lakes(&mesh(), &self.heights, self.sea, abort),
                Derived::Lake => Heightmap::from_rows(self.heights.nodes, |_, _| {}),
                Derived::Wear => self.thickness(abort, |change, sediment| sediment - change),
                Derived::Sediment => self.thickness(abort, |_, sediment| sediment),
            };
            if abort() {
                return None;
            }
            // This fails only if another thread has stored the same map meanwhile.
            _ = slot.set(grid);
        }
        slot.get()
    }

    /// Returns a map of what erosion has done. `part` gets the change in height and the sediment's thickness.
    fn thickness(&self, abort: Abort, part: impl Fn(f32, f32) -> f32 + Sync) -> Heightmap {
        let gates = gates_of(&self.plan, abort).map(|gates| gates(self.heights.nodes));
        Heightmap::from_fn(self.heights.nodes, |column, row| {
            let at = |map: &Heightmap| map.get(column as isize, row as isize);
            let [change, deposit] =
                [Derived::Erosion as usize, DEPOSITS].map(|slot| self.derived[slot].get().map_or(0.0, at));
            part(change, deposit.max(change).max(0.0)) * gates.as_ref().map_or(1.0, at)
        })
    }

    /// Returns the level of the lake that reaches the cell around a `uv`, if one does. The lakes must have been derived.
    pub fn lake_level(&self, uv: DVec2) -> Option<f32> {
        let [column, row] = [0, 1].map(|axis| (uv[axis] * self.heights.nodes.cells[axis] as f64) as isize);
        let level_at = |[x, y]: [isize; 2]| {
            let depth = self.map(Derived::Lake).get(column + x, row + y);
            (depth > 0.0).then(|| self.heights.get(column + x, row + y) + depth)
        };
        [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().filter_map(level_at).reduce(f32::max)
    }

    /// Returns a map's value at a position on the canvas. The map must have been derived already.
    #[inline]
    pub(super) fn at(&self, derived: Derived, canvas_pos: DVec2) -> f32 {
        limited(derived, self.map(derived).at(canvas_pos / self.plan.canvas.extent()))
    }

    /// Fills the rows of a patch with what [`Self::at`] gives at every pair of an x and a y on the canvas.
    pub(super) fn fill_grid(&self, derived: Derived, xs: &[f64], ys: &[f64], out: &mut [f32]) {
        let extent = self.plan.canvas.extent();
        let fractions = |positions: &[f64], side: f64| positions.iter().map(|position| position / side).collect();
        let (us, vs): (Vec<_>, Vec<_>) = (fractions(xs, extent.x), fractions(ys, extent.y));
        self.map(derived).fill_grid(&us, &vs, out, Patch::STRIDE);
        for value in out {
            *value = limited(derived, *value);
        }
    }

    fn map(&self, derived: Derived) -> &Heightmap {
        self.derived[derived as usize].get().expect("it was derived when the stack was built")
    }
}

/// Brings an interpolated value into its map's range. A cubic can overshoot that, and a thickness has none of its own.
#[inline]
fn limited(derived: Derived, value: f32) -> f32 {
    match derived.usual_thickness() {
        Some(usual) => (value.max(0.0) - usual) / (value.max(0.0) + usual),
        None if derived == Derived::Erosion => value,
        None => value.clamp(-1.0, 1.0),
    }
}

/// Returns a function that samples how much erosion may act, from 0 to 1, or `None` if the erosion has no mask.
fn gates_of(plan: &LandPlan, abort: Abort) -> Option<impl Fn(Nodes) -> Heightmap> {
    let mask = plan.mask.as_ref()?.build().after(plan.seconds);
    Some(move |nodes| {
        let mut gates = sample(&*mask, plan, nodes, abort);
        for gate in &mut gates.values {
            *gate = geometry::smoothstep(f64::from(*gate) / 2.0 + 0.5) as f32;
        }
        gates
    })
}

/// Samples a source at every node of a grid, in parallel bands of rows. The result is incomplete after an `abort`.
fn sample(source: &dyn Source, plan: &LandPlan, nodes: Nodes, abort: Abort) -> Heightmap {
    const ROWS: usize = 32;
    let [columns, rows] = nodes.counts();
    let mut values = vec![0.0; nodes.count()];
    values.par_chunks_mut(ROWS * columns).enumerate().filter(|_| !abort()).for_each(|(band, out)| match plan.canvas {
        Canvas::Plane { viewport, .. } => {
            let axes = viewport.plane_from_pixels(Size::new(nodes.cells[0] + 1, nodes.cells[1] + 1), true);
            let region = Size::new(columns, rows).full_region().rows(band * ROWS, ROWS);
            source.fill_plane(&geometry::PlaneGrid { axes, z: plan.z, region }, out, columns);
        }
        Canvas::Sphere { radius } => {
            let point = |index: usize| {
                (Canvas::point_on_map(nodes.uv(index % columns, band * ROWS + index / columns)) * radius).into()
            };
            source.fill_points(&(0..out.len()).map(point).collect::<Vec<_>>(), out);
        }
    });
    Heightmap { nodes, values }
}
