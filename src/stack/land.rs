//! A land, baked from its plan. That can take seconds, so all who ask for the same one share it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use glam::DVec2;
use rayon::prelude::*;

use super::{Canvas, Derived, LandPlan};
use crate::{
    geometry::{self, Size},
    land::{self, Heightmap, Nodes},
    progress::Abort,
    source::Source,
};

/// The newest lands of up to this many nodes are kept even if nobody holds them.
const MOST_KEPT_NODES: usize = 1100 * 1100;
const KEPT: usize = 3;

#[derive(Debug)]
pub struct Land {
    plan: LandPlan,
    heights: Heightmap,
    sea: f32,
    /// By [`Derived`]. Two threads may both work one out: waiting for the other could block the pool that it needs.
    derived: [OnceLock<Heightmap>; Derived::ALL.len()],
}

struct Known {
    all: Vec<Weak<Land>>,
    kept: Vec<Arc<Land>>,
}

static KNOWN: Mutex<Known> = Mutex::new(Known { all: Vec::new(), kept: Vec::new() });

impl Land {
    pub fn known(plan: &LandPlan) -> Option<Arc<Self>> {
        KNOWN
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .all
            .iter()
            .filter_map(Weak::upgrade)
            .find(|land| land.plan == *plan)
    }

    /// `source` builds the plan's heights. `None` after an `abort`.
    pub(super) fn of(plan: &LandPlan, source: impl FnOnce() -> Arc<dyn Source>, abort: Abort) -> Option<Arc<Self>> {
        if let Some(known) = Self::known(plan) {
            return Some(known);
        }
        let source = source();
        let sea = plan.sea.map_or(f32::MIN, |sea| sea.level(&*source) as f32);
        let source = source.after(plan.seconds);
        let sampled = |nodes| sample(&*source, plan, nodes, abort);
        let derived: [OnceLock<Heightmap>; _] = Default::default();
        let heights = match plan.erosion {
            None => sampled(plan.nodes),
            Some(erosion) => {
                let [original, worn] = erosion.wear(plan.nodes, sampled, sea, abort);
                _ = derived[Derived::Erosion as usize].set(worn.clone().less(&original));
                worn
            }
        };
        if abort() {
            return None;
        }
        let land = Arc::new(Self { plan: plan.clone(), heights, sea, derived });
        let Known { all, kept } = &mut *KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|land| land.strong_count() > 0);
        all.push(Arc::downgrade(&land));
        kept.extend((plan.nodes.count() <= MOST_KEPT_NODES).then(|| land.clone()));
        kept.drain(..kept.len().saturating_sub(KEPT));
        Some(land)
    }

    /// `None` after an `abort`.
    pub(super) fn derive(&self, derived: Derived, abort: Abort) -> Option<&Heightmap> {
        let slot = &self.derived[derived as usize];
        if slot.get().is_none() {
            let grid = match derived {
                Derived::Erosion => unreachable!("only an eroded land is asked for it"),
                Derived::Slope => land::slope(&self.heights, self.plan.steepness),
                Derived::Occlusion => land::occlusion(&self.heights, self.plan.steepness, abort),
                Derived::Drainage => land::drainage(&self.heights, self.sea, abort),
            };
            _ = slot.set(Some(grid).filter(|_| !abort())?);
        }
        slot.get()
    }

    /// For one that has been derived, at a place on the canvas.
    #[inline]
    pub(super) fn at(&self, derived: Derived, canvas_pos: DVec2) -> f32 {
        let grid = self.derived[derived as usize].get().expect("it was derived when the stack was built");
        let value = grid.at(canvas_pos / self.plan.canvas.extent());
        if derived == Derived::Erosion { value } else { value.clamp(-1.0, 1.0) }
    }
}

fn sample(source: &dyn Source, plan: &LandPlan, nodes: Nodes, abort: Abort) -> Heightmap {
    const ROWS: usize = 32;
    let [columns, rows] = nodes.counts();
    let mut values = vec![0.0; nodes.count()];
    values.par_chunks_mut(ROWS * columns).enumerate().filter(|_| !abort()).for_each(|(band, out)| match plan.canvas {
        Canvas::Plane { viewport, .. } => {
            let axes = viewport.plane_from_pixels(Size::new(nodes.cells[0] + 1, nodes.cells[1] + 1), true);
            let region = Size::new(columns, rows).whole().rows(band * ROWS, ROWS);
            source.fill_grid(&geometry::Grid { axes, z: plan.z, region }, out, columns);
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
