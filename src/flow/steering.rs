//! Bakes forces, edges and obstacles into a grid, so that a particle reads one velocity however many there are.

use glam::{DMat2, DVec2};
use rayon::prelude::*;

use super::{
    FieldKind, FieldPlan, ForceKind, Guides,
    force::Effect,
    velocities::{Quantity, Velocities},
};
use crate::simd::{Floats, LANES, Lanes, Portable, Simd, SimdBase, length, store, vectorized};

/// Enough batches to be worth handing to another thread.
const TASK_BATCHES: usize = 256;

/// All that sixteen nodes need beside the noise.
#[derive(Clone, Copy, Default)]
struct Batch {
    /// Where the detour round the obstacles has the noise read.
    read_at: [Lanes; 2],
    /// How much of the noise's velocity is kept, and what is added to it or to its stream function.
    kept: Lanes,
    added: [Lanes; 2],
    added_stream: Lanes,
    /// The columns of the matrix that brings a velocity back from where it was read.
    pull_back: [Lanes; 4],
}

pub struct Steering {
    batches: Vec<Batch>,
    velocities: Velocities,
}

impl Steering {
    pub fn new(plan: &FieldPlan, guides: &Guides) -> Self {
        let nodes = plan.steering_nodes();
        let forces: Vec<_> = plan.forces.iter().map(|force| force.on(plan.viewport.canvas_extent())).collect();
        let set = |batch: &mut Batch, lane: usize, node: usize| {
            let place = nodes.place(node);
            let (read_at, pull_back) = guides.detour().map_or((place, DMat2::IDENTITY), |detour| detour.at(node));
            let total = forces.iter().map(|force| force(read_at)).fold(Effect::default(), |sum, effect| Effect {
                velocity: sum.velocity + effect.velocity,
                stream: sum.stream + effect.stream,
            });
            let along_edge = guides.tangents().map_or(DVec2::ZERO, |tangents| tangents.at(place));
            let kept = 1.0 - along_edge.length();
            let added = (kept * total.velocity + along_edge) * plan.speed;

            batch.kept.0[lane] = kept as f32;
            batch.added_stream.0[lane] = (total.stream * plan.speed) as f32;
            for axis in 0..2 {
                batch.read_at[axis].0[lane] = read_at[axis] as f32;
                batch.added[axis].0[lane] = added[axis] as f32;
            }
            for (lanes, entry) in batch.pull_back.iter_mut().zip(pull_back.to_cols_array()) {
                lanes.0[lane] = entry as f32;
            }
        };
        let mut batches = vec![Batch::default(); nodes.count().div_ceil(LANES)];
        batches.par_iter_mut().with_min_len(TASK_BATCHES).enumerate().for_each(|(number, batch)| {
            (number * LANES..nodes.count()).take(LANES).enumerate().for_each(|(lane, node)| set(batch, lane, node));
        });

        let diverges = guides.tangents().is_some() || plan.forces.iter().any(|force| force.kind == ForceKind::Attract);
        let quantity = if plan.kind == FieldKind::Curl && !diverges { Quantity::Stream } else { Quantity::Vector };
        Self { batches, velocities: Velocities::new(nodes, quantity, 1.0) }
    }

    pub fn velocities(&self) -> &Velocities {
        &self.velocities
    }

    /// Makes its velocities from those of the noise.
    pub fn apply(&mut self, noise: &Velocities) {
        let quantity = self.velocities.quantity;
        let per_batch = quantity.numbers() * LANES;
        let tasks = self.velocities.numbers.par_chunks_mut(TASK_BATCHES * per_batch);
        tasks.zip(self.batches.par_chunks(TASK_BATCHES)).for_each(|(numbers, batches)| {
            vectorized!(simd => for (out, batch) in numbers.chunks_mut(per_batch).zip(batches) {
                if quantity == Quantity::Stream {
                    store(batch.stream(simd, noise).to_array(), out);
                    continue;
                }
                let [x, y] = batch.velocity(simd, noise);
                let (first, second) = x.interleave(y);
                for (out, pairs) in out.chunks_mut(LANES).zip([first, second]) {
                    store(pairs.to_array(), out);
                }
            });
        });
    }
}

impl Batch {
    #[inline(always)]
    fn stream<S: Simd>(&self, simd: S, noise: &Velocities) -> Floats<S> {
        let read_at = [self.read_at[0].load(simd), self.read_at[1].load(simd)];
        noise.nodes.spline_wide(&noise.numbers, read_at)[0].fused(noise.gain as f32, self.added_stream.load(simd))
    }

    /// The detour changes only its heading.
    #[inline(always)]
    fn velocity<S: Simd>(&self, simd: S, noise: &Velocities) -> [Floats<S>; 2] {
        let [u, v] = noise.at_wide([self.read_at[0].load(simd), self.read_at[1].load(simd)]);
        let u = u.fused(self.kept.load(simd), self.added[0].load(simd));
        let v = v.fused(self.kept.load(simd), self.added[1].load(simd));
        let [a, b, c, d] = &self.pull_back;
        let bent = [u.fused(a.load(simd), v * c.load(simd)), u.fused(b.load(simd), v * d.load(simd))];
        let scale = length([u, v]) / length(bent).max(1e-6);
        [bent[0] * scale, bent[1] * scale]
    }
}
