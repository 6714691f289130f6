//! Bakes forces, edges and obstacles into a grid, so that a particle reads one velocity however many there are.

use glam::{DMat2, DVec2};
use rayon::prelude::*;

use super::{
    force::Effect,
    velocities::{Quantity, Velocities},
};
use crate::{
    base::simd::{Floats, LANES, Lanes, Portable, Simd, SimdBase, length, store, vectorized},
    model::flow::{FieldKind, FieldPlan, ForceKind, Guides},
};

/// The number of batches in a task: enough to be worth sending to another thread.
const TASK_BATCHES: usize = 256;

/// Everything that the velocities at sixteen nodes depend on, except the noise.
#[derive(Clone, Copy, Default)]
struct Batch {
    /// The position at which the noise is read, after the detour round the obstacles.
    read_at: [Lanes; 2],
    /// The fraction of the noise's velocity that is kept.
    kept: Lanes,
    /// The velocity that forces and edges add.
    added: [Lanes; 2],
    /// The amount that forces add to the stream function.
    added_stream: Lanes,
    /// The columns of the matrix that brings a velocity back from where it was read.
    pull_back: [Lanes; 4],
}

/// The steered velocities, with the parts of them that stay the same while the noise changes.
pub struct Steering {
    batches: Vec<Batch>,
    velocities: Velocities,
}

impl Steering {
    /// Bakes the forces and the guides at each node. The velocities are zero until [`Self::apply`] is called.
    pub fn new(plan: &FieldPlan, guides: &Guides) -> Self {
        let nodes = plan.steering_nodes();
        let forces: Vec<_> = plan.forces.iter().map(|force| force.on(plan.viewport.canvas_extent())).collect();
        let bake_node = |batch: &mut Batch, lane: usize, node: usize| {
            let position = nodes.position(node);
            let (read_at, pull_back) = guides.detour().map_or((position, DMat2::IDENTITY), |detour| detour.at(node));
            let total = forces.iter().map(|force| force(read_at)).fold(Effect::default(), |sum, effect| Effect {
                velocity: sum.velocity + effect.velocity,
                stream: sum.stream + effect.stream,
            });
            let along_edge = guides.tangents().map_or(DVec2::ZERO, |tangents| tangents.at(position));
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
            let batch_nodes = (number * LANES..nodes.count()).take(LANES);
            batch_nodes.enumerate().for_each(|(lane, node)| bake_node(batch, lane, node));
        });

        let has_divergence =
            guides.tangents().is_some() || plan.forces.iter().any(|force| force.kind == ForceKind::Attract);
        let quantity =
            if plan.kind == FieldKind::Curl && !has_divergence { Quantity::Stream } else { Quantity::Vector };
        Self { batches, velocities: Velocities::new(nodes, quantity, 1.0) }
    }

    pub fn velocities(&self) -> &Velocities {
        &self.velocities
    }

    /// Computes the steered velocities from those of the noise.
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
    /// Returns the steered stream function at the batch's nodes.
    #[inline(always)]
    fn stream<S: Simd>(&self, simd: S, noise: &Velocities) -> Floats<S> {
        let read_at = [self.read_at[0].load(simd), self.read_at[1].load(simd)];
        noise.nodes.spline_wide(&noise.numbers, read_at)[0].fused(noise.gain as f32, self.added_stream.load(simd))
    }

    /// Returns the steered velocity at the batch's nodes. The detour changes its direction but not its speed.
    #[inline(always)]
    fn velocity<S: Simd>(&self, simd: S, noise: &Velocities) -> [Floats<S>; 2] {
        let [u, v] = noise.at_wide([self.read_at[0].load(simd), self.read_at[1].load(simd)]);
        let u = u.fused(self.kept.load(simd), self.added[0].load(simd));
        let v = v.fused(self.kept.load(simd), self.added[1].load(simd));
        let [a, b, c, d] = &self.pull_back;
        let pulled_back = [u.fused(a.load(simd), v * c.load(simd)), u.fused(b.load(simd), v * d.load(simd))];
        let scale = length([u, v]) / length(pulled_back).max(1e-6);
        [pulled_back[0] * scale, pulled_back[1] * scale]
    }
}
